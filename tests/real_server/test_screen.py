"""The comparison with the screen, on pages that a real Open WebUI has drawn."""

import asyncio
import json

import pytest
from selenium.webdriver import Keys

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.screen.turns import prose_of
from every_site.engine import ENTRIES
from page.steps import body, copy, front_matter, transcript
from real_server.open_webui import open_chat
from standins.scripted import HIDDEN

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(900)]

LONG = "The moon pulls the nearer ocean harder than it pulls the earth, so the water rises under it twice a day"
RICH = [
    r"With $F = \frac{G m_1 m_2}{r^2}$ and \(\Delta a \approx 2 G M R / d^3\):" + "\n\n$$\n\\int_0^T h(t)\\,dt = 0\n$$",
    f"| Port | Range |\n| --- | ---: |\n| Fundy | 16 m |\n| {LONG} | 2 m |",
    "```python\n" + "\n".join(f"height_{hour} = tide(hour={hour})" for hour in range(200)) + "\n```",
    "```mermaid\ngraph TD\n  Moon --> Ocean\n  Sun --> Ocean\n```",
    f"> [!NOTE]\n> {LONG}[^1]\n\n- [x] spring\n- [ ] neap\n\n[^1]: A footnote :smile: &amp; <b>tags</b>",
    f"<details>\n<summary>More</summary>\n{LONG}\n</details>\n\n![A chart](data:,) 潮汐是由月亮引起的。",
    r"$$e^{i\pi} + 1 = 0$$",
]


def ask(owner, prompt):
    owner.click(owner.wait(lambda: owner.run("return document.querySelector('#chat-input')"), "the composer", 90))
    owner.press(prompt, Keys.ENTER)


def shows(owner, words):
    owner.wait(lambda: words in owner.run("return document.body.innerText"), words, 60)


def warned(owner):
    owner.click("copy-button")
    assert owner.outcome(30).state == "warning"
    bundle = owner.clipboard()
    owner.dismiss_toast()
    return body(bundle), front_matter(bundle)["warnings"]


def test_the_version_that_the_arrows_show_is_copied(owner, real):
    open_chat(owner, real, real.add_chat("Versions", ["Why?", "The moon.", "Only?", "The sun too."]))
    counters = "return [...document.querySelectorAll('#messages-container button + div + button')]"
    for turn, expected in [(-1, ["Why?", "The moon.", "Only?", HIDDEN]), (0, [HIDDEN, HIDDEN])]:
        forward = owner.run(counters)[turn]
        for arrow in (forward, owner.run("return arguments[0].parentElement.firstElementChild", forward)):
            if not owner.run("return document.body.innerText").count(HIDDEN) >= expected.count(HIDDEN):
                owner.run("arguments[0].click()", arrow)
                owner.run("return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert body(copy(owner)) == transcript(expected)


def test_maths_tables_long_code_and_diagrams_agree(owner, real):
    for answers, words in [(RICH[:3], "Fundy"), (RICH[3:], "neap")]:  # the app draws the last eight messages
        open_chat(owner, real, real.add_chat("Rich", [text for answer in answers for text in (answer, answer)]))
        # They are out of view, where `innerText` does not have them.
        owner.wait(lambda words=words: words in owner.run("return document.body.textContent"), words, 60)
        assert words in copy(owner)


def test_every_captured_conversation_agrees_as_this_app_draws_it(owner, real, corpus):
    count = 0
    for site_id in ("chatgpt", "claude"):
        adapter = ManifestAdapter(ENTRIES[site_id]["manifest"], ENTRIES[site_id]["hooks"])
        for path in sorted((corpus / site_id).glob("*.json")):
            try:
                messages = asyncio.run(adapter.read_reply(json.loads(path.read_text(encoding="utf-8"))))["messages"]
            except CtxPortError:
                continue
            texts = [text for text in map(prose_of, messages) if text]
            if len(texts) > 1:
                open_chat(owner, real, real.add_chat(path.stem, texts))
                copy(owner)
                count += 1
    assert count > 10


def test_a_streaming_reply_with_folded_thinking(owner, real, model):
    model.answers = [f"<think>{LONG[::-1]}</think>{LONG}"]
    model.may_end.clear()
    try:
        owner.open(real.origin)
        ask(owner, "Why are there tides?")
        shows(owner, "and then tide")
        text, warnings = warned(owner)
    finally:
        model.may_end.set()
    assert text.startswith(transcript(["Why are there tides?", LONG]))
    assert warnings == ["A reply is unfinished: it was still being written, or was stopped."]
    owner.wait(lambda: owner.run("return document.querySelector('.copy-response-button')"), "the reply's end", 60)
    assert LONG[::-1] not in copy(owner)
    owner.run(
        "[...document.querySelectorAll('.chat-assistant *')].findLast((e) => /^\\s*Thought/.test(e.innerText)).click()"
    )
    shows(owner, LONG[::-1])
    assert LONG[::-1] not in copy(owner)


def test_a_temporary_chat(owner, real, model):
    model.answers = [LONG]
    owner.open(real.origin + "/?temporary-chat=true")
    ask(owner, "Why are there tides?")
    owner.wait(lambda: owner.run("return document.querySelector('.copy-response-button')"), "the reply's end", 60)
    text, [warning] = warned(owner)
    assert (text, "gives this chat no id" in warning) == (transcript(["Why are there tides?", LONG]), True)
