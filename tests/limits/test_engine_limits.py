"""The limits of docs/limits.md that hold in the browser."""

import gzip
import itertools
import json
import re

import pytest

from core.example import MANIFEST, failure, reply, site
from ctxport.bundle.containment import contained
from ctxport.locations import PACKAGE
from ctxport.toolchain.transpiler.linker import Program, module_key
from page.steps import clear_screen, open_chats, refusal
from parity import TESTS, InChromium
from sites.replies import claude_reply, said, use
from standins.wire import Response

MB = 1 << 20
DOM = {"user": {"selector": ".prompt"}, "assistant": {"selector": ".reply"}}


def answer_with(site, chat, body, **headers):
    site.inject(chat, lambda _: Response(200, body, {"Content-Type": "application/json"} | headers))


def test_a_reply_that_unpacks_to_too_much(user, claude):
    chats = open_chats(user, claude)
    answer_with(claude, chats[0], gzip.compress(b" " * (257 * MB), 1), **{"Content-Encoding": "gzip"})
    user.click("copy-button")
    toast = refusal(user, 60)
    assert (toast.kind, "over 256 MB" in toast.text, len(claude.requests(chats[0]))) == ("too_large", True, 1)


def test_the_largest_file_fits_in_a_message_and_a_larger_one_is_refused(user):
    user.open("about:blank")
    chromium = InChromium(user.driver, "limits.in_browser")
    assert 53 * MB < chromium.call("limits.in_browser", "download", 40 * MB) < 64 * MB
    assert chromium.call("limits.in_browser", "download", 40 * MB + 1) == "too_large: over 40 MB"


def test_a_conversation_too_long_for_a_message_between_tab_and_worker(user, claude):
    chats = open_chats(user, claude)
    answer_with(claude, chats[0], json.dumps(claude_reply(said("human", "a" * (65 * MB)))).encode())
    script = Program(["limits.in_browser"], (PACKAGE.parent, TESTS)).link(["limits.in_browser"]).code
    read = f"$['{module_key('limits.in_browser')}'].read_through_tab(...arguments)"
    with user.another_tab():
        user.open_extension_page()
        script = f"const $ = (globalThis.ctxport = {{}});\n{script}\nreturn {read}.catch((e) => [e.kind, e.detail])"
        assert user.run(script, claude.origin + "/*", chats[0]) == ["too_large", "over 64 MB"]


def test_pages_without_end():
    numbers = itertools.count()
    paging = {"items_path": "messages", "cursor_path": "next"}
    endpoint = MANIFEST["endpoint"] | {"paging": paging, "query_params": {"after": "{cursor}"}}
    adapter, host = site(lambda _: reply("a") | {"next": str(next(numbers))}, endpoint=endpoint)
    error = failure(adapter)
    assert (error.kind, error.detail, len(host.requests)) == ("too_large", "over 5000 pages", 5000)


def test_json_nested_past_the_stack_costs_one_message(user, claude):
    chats = open_chats(user, claude)
    raw = claude_reply(said("human", "Before"), said("assistant", use("lookup", deep="DEEP")), said("human", "After"))
    answer_with(claude, chats[0], json.dumps(raw).replace('"DEEP"', "[" * 200_000 + "]" * 200_000).encode())
    clear_screen(user)
    user.click("copy-button")
    assert user.outcome().state == "warning"
    assert re.search(r"Before.*Not copied: unreadable message.*After", user.clipboard(), re.DOTALL)


@pytest.mark.parametrize("opener", ["> ", "- "])
def test_markdown_nested_past_the_scanner_is_kept_as_written(opener):
    text = opener * 5000 + "```\nwords"
    assert contained(text) == text


@pytest.mark.parametrize("opener", ["<div>", "<b><i>", "<blockquote>", "<ul><li>", "<table><tr><td>"])
def test_html_nested_as_deep_as_chrome_allows_keeps_its_text(user, chromium, opener):
    user.open("about:blank")
    found = chromium.call("dom.in_page", "read", DOM, f'<div class="reply">{opener * 600}words')
    assert "words" in found["messages"][0]["parts"][0]["text"]


@pytest.fixture(scope="module")
def chromium(shared_user):
    return InChromium(shared_user.driver, "dom.in_page")
