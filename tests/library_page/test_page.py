"""The library page in Chromium, linked to the real native host."""

import contextlib
import io

from selenium.webdriver import Keys
from selenium_axe_python import Axe

from budget.chats import talk
from ctxport.desktop.library import store
from ctxport.desktop.library.database import library_path, opened, writing
from ctxport.locations import TEMPLATES
from everyday.doing import find, open_popup, press, words
from library.keeping import SITE, chat, keep
from library_page.rig import LibraryPage, SidePanel
from page.steps import UNTOUCHED, titles, visit
from tools.lab import Lab

# Holds back each answer to a search, until `release()`.
HOLD_ANSWERS = """const send = chrome.runtime.sendMessage, held = [];
window.asked = [];
window.release = () => held.shift()?.() ?? false;
chrome.runtime.sendMessage = async (message) => {
  if (message.payload?.method !== "browse.search") return send(message);
  asked.push(message.payload.params.typed);
  const reply = await send(message);
  return new Promise((done) => held.push(() => (done(reply), true)));
}"""
MATCH_IN_VIEW = """const [match] = CSS.highlights.get("match"), { top, bottom } = match.getBoundingClientRect();
const view = thread.getBoundingClientRect();
return [String(match), top >= view.top && bottom <= view.bottom]"""
FROM_A_CONTENT_SCRIPT = """return (async () => {
  const [{ id }] = await chrome.tabs.query({ url: arguments[0] });
  const func = (payload) => chrome.runtime.sendMessage({ kind: "link.relay", payload });
  const args = [{ method: "browse.contents", params: null }];
  return [(await chrome.scripting.executeScript({ target: { tabId: id }, func, args }))[0].result, await func(...args)];
})()"""
VIOLATIONS = """return axe.run({preload: false, resultTypes: ["violations"]})
  .then(({violations}) => violations.map((v) => [v.id, v.nodes.map((n) => n.html)]))"""
ATTACK = '<img src="https://chatgpt.com/leak" onerror="window.ran=1"><script>window.ran=1</script>'


def keep_three():
    sea = {"id": "p", "name": "Sea"}
    keep(
        chat("a", "Why two tides?", "The moon.", title="Tides", day="2026-03-09", project=sea),
        chat("b", "Moon cakes", "Flour.", title="Cakes", day="2026-02-01", source="claude", warnings=["A gap."]),
        chat("c", "潮汐是什么", "引力。", title="潮汐", day="2026-01-01"),
    )


def test_a_transcript_has_its_tools_name_and_no_link(page):
    keep(
        chat("a", "Fix the tides", "Done.", source="claude-code", url="", source_type="file"),
        source="import:claude-code",
    )
    page.open()
    page.read()
    assert page.texts(".hit small")[0].startswith("Claude Code · ")
    page.user.wait(lambda: "Claude Code" in page.texts("#by-site option"), "the filter")
    assert page.user.run("return document.querySelector('#on-site').hidden") is True


def test_search_filters_and_more(page):
    user = page.user
    keep_three()
    keep(*[chat(str(number), "filler", title=f"Old {number}", day="2025-01-01") for number in range(20)])
    page.open()
    assert page.titles()[:3] == ["Tides", "Cakes", "潮汐"]
    press(user, "#more-hits")
    assert len(set(page.titles())) == 23
    assert user.run("return [document.activeElement.className, document.querySelector('#more-hits').hidden]") == [
        "hit",
        True,
    ]
    assert sorted(page.search("moo")) == ["Cakes", "Tides"]
    assert sorted(page.texts("mark")) == ["Moon", "moon"]
    press(user, "#filters summary")
    for name, keys, expected in [
        ("site", "Claude", ["Cakes"]),
        ("project", "Sea", ["Tides"]),
        ("speaker", "User", ["Cakes"]),
        ("after", "03092026", ["Tides"]),
        ("before", "02012026", ["Cakes"]),
    ]:
        press(user, "#clear-filters")
        find(user, f"#by-{name}").send_keys(keys)
        user.wait(lambda: page.titles() == expected, f"the filter by {name}")  # noqa: B023
    assert (page.search("潮汐"), words(user, "#filter-count")) == (["潮汐"], "1")
    assert (page.search("tides"), "with these filters" in words(user, "#tally")) == ([], True)


def test_a_late_answer_is_dropped_and_half_a_character_is_not_searched(page):
    user = page.user
    keep_three()
    page.open()
    user.run(HOLD_ANSWERS)
    user.cdp("Input.insertText", text="cakes")
    user.run("query.select()")
    user.cdp("Input.imeSetComposition", text="chao", selectionStart=4, selectionEnd=4)
    user.cdp("Input.insertText", text="潮汐")
    user.wait(lambda: user.run("return release()"), "the first answer")
    assert page.texts(".hit strong") == ["Tides", "Cakes", "潮汐"]
    user.wait(lambda: user.run("return release()"), "the second answer")
    assert (page.titles(), user.run("return asked")) == (["潮汐"], ["cakes", "潮汐"])


def test_a_long_chat_opens_at_its_match_and_all_of_it_is_in_reach(page):
    user = page.user
    texts = [f"Message {number}" for number in range(1, 10_001)]
    texts[6001] = "Filler.\n\n" * 200 + "The **needles** are here."
    keep(chat("long", *texts))
    page.open(360)
    page.search("needle")
    page.read()
    assert user.run(MATCH_IN_VIEW) == ["needles", True]
    assert len(page.texts(".turn")) == 80
    press(user, "#earlier")
    press(user, "#later")
    assert page.texts(".turn h3 small") == [f"#{number}" for number in range(5922, 6082)]
    user.run("document.querySelector('#go-to').select()")
    user.press("99999", Keys.ENTER)
    assert page.texts(".turn .prose")[-1].strip() == "Message 10000"


def test_a_message_of_megabytes_is_whole_and_opens_at_its_match(page):
    text = "🌊" * 30_000 + "word and more\n" * 100_000 + "needle\n" + "the end\n" * 10_000
    keep(chat("huge", "Hello", text))
    page.open(360)
    page.search("needle")
    page.read()
    page.user.run("return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.user.run(MATCH_IN_VIEW) == ["needle", True]
    assert page.user.run("return document.querySelector('.assistant .typed').textContent.length") == len(text) + 30_000


def test_by_keyboard_a_replaced_version_is_found_read_and_copied(page):
    user = page.user
    keep(
        chat("a", "About herrings", "Fish.", title="Fish"),
        chat("a", "About cod", "Fish.", title="Fish", day="2026-04-01"),
    )
    with opened() as db:
        db.execute("UPDATE holdings SET gone = '2026'")
    page.open(320)
    user.press("herring")
    page.settle()
    assert page.texts(".hit .badge") == ["Deleted on the site", "In a replaced version"]
    user.press(Keys.DOWN, Keys.ENTER)
    assert "About herrings" in find(user, ".turn:focus").text
    assert "no longer has" in words(user, "#read-notes") and "replaced version" in words(user, "#read-notes")
    assert find(user, "#on-site").get_attribute("href") == SITE + "a"
    find(user, "#copy-read").send_keys(Keys.ENTER)
    assert page.outcome()[0] == "warning"
    assert "About herrings" in user.clipboard() and "replaced version" in user.clipboard()
    find(user, "#edition").send_keys(Keys.UP)
    user.wait(lambda: page.texts(".typed") == ["About cod"], "the current version")
    user.press(Keys.ESCAPE)
    find(user, ".hit:focus").send_keys(Keys.ENTER)
    find(user, ".turn:focus")
    find(user, "#in-a-tab").send_keys(Keys.ESCAPE)  # where Tab leads from the chat's end
    find(user, ".hit:focus")
    user.press("/")
    assert find(user, "#query:focus").get_attribute("value") == "herring"


def test_markdown_is_rendered_and_nothing_in_a_chat_runs_or_is_fetched(page, chatgpt):
    user = page.user
    reply = rf"""| a |
|---|
| **b** |

{ATTACK} [x](javascript:ran=1) [y](options.html) <javascript:ran=1> ![far](https://chatgpt.com/leak)
[![in](https://chatgpt.com/leak)](https://example.com/ '"><script>') $\href{{javascript:ran=1}}{{z}}$
$\includegraphics{{https://chatgpt.com/leak}}$ $\text{{<img src=x>}}$ $5 or $6, $HOME/$USER, `$c$`, \(a_1 * b_2 * c\)

$$
x
=
y
- z \label{{outcome}}
$$"""
    hostile = chat("a", "**as typed** " + ATTACK, reply, title=ATTACK, warnings=[ATTACK], url="javascript:ran=1")
    kinds = ["thinking", "tool_call", "document", "image", "attachment", "unknown"]
    parts = [{"type": kind, "text": ATTACK, "name": ATTACK, "url": "javascript:ran=1", "shown": True} for kind in kinds]
    parts += [{"type": "image", "text": "", "file": {"route": key, "variables": {}}} for key in ("png", "svg")]
    sources = [{"title": ATTACK, "url": "javascript:ran=1"}]
    hostile["messages"].append({"role": "assistant", "author": ATTACK, "parts": parts, "sources": sources})
    keep(hostile | {"project": {"id": ATTACK, "name": ATTACK}})
    with opened() as db, writing(db):
        for key, name in [("png", "48.png"), ("svg", "icon.svg")]:
            content = (TEMPLATES / "icons" / name).read_bytes()
            store.keep_file(db, 1, key, name, len(content), io.BytesIO(content))
    page.open()
    user.run("window.blocked = []; addEventListener('securitypolicyviolation', (e) => blocked.push(e.blockedURI))")
    page.tick()
    page.read()
    user.run("thread.scrollTop = thread.scrollHeight")
    assert find(user, ".picture img").get_property("naturalWidth") == 48
    user.wait(lambda: "could not be shown" in page.texts(".picture")[1], "word of the other picture")
    assert (page.texts("td strong"), page.texts(".typed")) == (["b"], ["**as typed** " + ATTACK])
    assert page.texts("math") == ["<img\xa0src=x>", "a1∗b2∗c", "x=y−z"]
    assert ATTACK in page.texts(".prose")[0] and "$5 or $6, $HOME/$USER, $c$" in page.texts(".prose")[0]
    links = user.run("return [...document.querySelectorAll('#turns [href]')].map((a) => a.getAttribute('href'))")
    assert set(links) == {"https://chatgpt.com/leak", "https://example.com/"}
    assert len(page.texts("main :is(img, script), footer :is(img, script)")) == 1
    assert user.run("return [window.ran, blocked, document.querySelector('#on-site').hidden]") == [None, [], True]
    assert (page.texts("#turns [id]"), chatgpt.log) == ([], [])


def test_ticks_outlast_a_search_and_a_copy_says_what_it_lacks(page):
    user = page.user
    keep_three()
    page.open()
    for typed in ("cakes", "潮汐", "tides"):
        page.search(typed)
        page.tick()
    page.search("moon")
    assert len(page.texts("#hits :checked")) == 2
    with opened() as db, writing(db):
        store.remove(db, 3)
    user.run("return chrome.storage.local.set({settings: {format: 'user-only'}})")
    press(user, "#copy-ticked")
    state, said = page.outcome()
    user.run("return chrome.storage.local.remove('settings')")
    copied = user.clipboard()
    assert (state, "Copied 2 of 3" in said, "Missing “潮汐”" in said, "Cakes: A gap." in said) == (
        "warning",
        *[True] * 3,
    )
    assert (titles(copied), "Missing: 潮汐" in copied, "Flour" in copied) == (["Cakes", "Tides"], True, False)
    page.tick()
    assert words(user, "#outcome") == ""
    user.run("navigator.clipboard.writeText = () => Promise.reject(); document.execCommand = () => false")
    press(user, "#copy-ticked")
    user.wait(lambda: "refused to write to the clipboard" in words(user, "#outcome"), "the refusal")
    press(user, "#put-ticked")
    assert "No chat is open" in page.outcome()[1]


def test_the_popup_opens_the_side_panel_which_fills_the_chat_beside_it(page, chatgpt):
    user = page.user
    keep_three()
    visit(user, chatgpt.url_of(chatgpt.add_chat("Open", ["Hello", "Hi"])))
    open_popup(user, chatgpt)
    user.run("window.close = () => {}")
    press(user, "#open-library")
    with contextlib.closing(SidePanel(user)) as panel:
        user.driver.close()
        user.driver.switch_to.window(user.tab)
        assert panel.wait("chrome.runtime.getContexts({contextTypes: ['SIDE_PANEL']}).then((all) => all.length)") == 1
        panel.wait("document.querySelector('.put').textContent === 'Put into ChatGPT' && innerWidth > 300")
        for selector in ("#hits li:nth-child(1) input", "#hits li:nth-child(2) input", "#put-ticked"):
            panel.press(selector)
        assert "A gap." in panel.wait("outcome.innerText.startsWith('Ready to send in ChatGPT') && outcome.innerText")
        assert (titles(user.run("return standin.draft()")), chatgpt.sent) == (["Tides", "Cakes"], [])
        panel.press("#hits li:nth-child(2) input")
        panel.press("#put-ticked")
        panel.wait("outcome.innerText.includes('holds a draft')")
        assert titles(user.run("return standin.draft()")) == ["Tides", "Cakes"]
        user.cdp("Page.bringToFront")
        assert titles(user.clipboard()) == ["Tides"]
        user.open("about:blank")
        panel.wait("document.querySelector('.put').textContent === 'Put into the chat'")


def test_cancel_reaches_the_tab_and_leaves_the_clipboard_alone(page, chatgpt):
    user = page.user
    keep_three()
    visit(user, chatgpt.url_of(chatgpt.add_chat("Open", ["Hello", "Hi"])))
    user.driver.switch_to.new_window("tab")
    page.open()
    page.read()
    user.run("chrome.tabs.update = async () => {}")  # so that this tab stays in front, as a side panel would
    press(user, "#put-read")
    user.wait(lambda: "waiting a moment" in words(user, "#outcome"), "the wait for a draft")
    press(user, "#end-outcome")
    assert words(user, "#outcome") == ""
    user.driver.switch_to.window(user.tab)
    assert (user.outcome().kind, user.run("return standin.draft()"), user.clipboard()) == ("cancelled", "", UNTOUCHED)


def test_a_text_that_is_too_long_for_the_site_s_box_is_put_there_only_as_the_user_wishes(page, sites):
    user, site = page.user, sites["perplexity"]
    keep(chat("long", *talk(90)))
    visit(user, site.url_of(site.add_chat("Open")))
    user.driver.switch_to.new_window("tab")
    page.open(320)
    page.read()
    press(user, "#put-read")
    assert "more than Perplexity takes in one message" in page.outcome()[1]
    assert find(user, "#put-parts:focus").text == "Split into 2 parts"
    press(user, "#end-outcome")
    assert words(user, "#outcome") == ""
    press(user, "#put-read")
    press(user, "#put-parts")
    user.wait(lambda: "Part 1 of 2 went to Perplexity" in words(user, "#outcome"), "the first part to arrive", 20)
    user.driver.switch_to.window(user.tab)
    user.click("toast-next-part")
    user.wait(lambda: user.clipboard().startswith("[Part 2 of 2]"), "the second part")


def test_a_site_can_neither_load_the_page_nor_ask_through_its_content_script(page, claude):
    user = page.user
    keep_three()
    visit(user, claude.url_of(claude.add_chat("Open", ["Hello", "Hi"])))
    fetching = "return fetch(arguments[0]).then(() => 'loaded', () => 'refused')"
    assert user.run(fetching, f"chrome-extension://{user.extension_id}/library.html") == "refused"
    assert all("web_accessible_resources" in error for error in user.errors())
    user.driver.switch_to.new_window("tab")
    page.open()
    of_script, of_page = user.run(FROM_A_CONTENT_SCRIPT, claude.origin + "/*")
    assert "extension pages only" in of_script["failure"]["cause"] and "value" not in of_script
    assert of_page["value"]["sites"] == ["chatgpt", "claude"]
    user.wait(lambda: page.texts("#put-ticked") == ["Put into Claude"], "the last used chat")
    user.run("chrome.tabs.sendMessage = () => Promise.reject(new Error('No receiver'))")
    page.tick()
    press(user, "#put-ticked")
    state, said = page.outcome()
    user.cdp("Page.bringToFront")
    assert (state, "did not answer" in said, titles(user.clipboard())) == ("warning", True, ["Tides"])


def test_axe_finds_nothing_and_nothing_is_wider_than_the_panel(page):
    user = page.user
    keep_three()
    code = f"```\n{'wide ' * 60}\n```\n\n{'| column ' * 20}|\n{'|-' * 20}|\n\nhttps://example.com/{'x' * 200}"
    keep(chat("d", "Moon " + "y" * 200, code, title="z" * 200, day="2026-05-01", warnings=["A gap."]))
    page.open()
    Axe(user.driver).inject()
    page.search("moon zzz")
    press(user, "#filters summary")
    page.tick()
    press(user, "#tick-count")
    page.read()
    press(user, "#copy-ticked")
    page.outcome()
    for width, theme in [(1200, "light"), (1200, "dark"), (320, "light")]:
        page.show_at(width, theme)
        assert user.run(VIOLATIONS) == []
        wide = "return [document.documentElement, found, thread].map((node) => node.scrollWidth > node.clientWidth)"
        assert user.run(wide) == [False] * 3


def test_in_chinese_it_says_how_to_link_how_to_fill_and_what_is_damaged(tmp_path, extension, server, monkeypatch):
    monkeypatch.setenv("CTXPORT_HOME", str(tmp_path / "data"))
    lab = Lab(tmp_path, extension)
    (tmp_path / "chrome" / "on_demand" / "libraries.js").write_text("")  # as in a build that was made offline
    with lab.start(server, language="zh-CN") as user:
        page = LibraryPage(user)
        page.open(360)
        assert (page.texts("#tally code"), "连接" in words(user, "#tally")) == (["ctxport setup"], True)
        lab.cli("setup", "--user-data-dir", lab.profile)
        press(user, "#search-again")
        page.settle()
        assert page.texts("#tally code") == ["ctxport library import"]
        keep(chat("a", "Tides", "**The moon.**"))
        page.search("tides")
        page.read()
        assert page.texts(".typed") == ["Tides", "**The moon.**"]
        user.press(Keys.ESCAPE)
        library_path().write_text("not a database" * 100)
        assert (page.search("moon"), "已损坏（file is not a database）" in words(user, "#tally")) == ([], True)
