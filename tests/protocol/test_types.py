"""A mistake in a message fails the type check, at either end."""

import re
import subprocess
import sys
from collections import Counter

from ctxport.locations import CHECKOUT, PACKAGE

HEAD = """
from ctxport.browser.desktop import ask_desktop
from ctxport.browser.dom import AbortSignal
from ctxport.browser.elements import by_id
from ctxport.browser.messaging import Sender, answer, ask, ask_tab
from ctxport.browser.window import listen, win
from ctxport.desktop.link import answers
from ctxport.desktop.link.client import Browser, Link
from ctxport.protocol import clients, link, tab, tools, worker
from ctxport.worker.native_link import notify, provide


def turn(wanted: worker.TurnWanted, sender: Sender) -> worker.Turn:
    return {"granted": True, "held_ms": 0, "saving": False}


async def opened(wanted: clients.ForUrl, signal: AbortSignal) -> clients.Opened:
    return {"origin": wanted["url"], "loaded": True, "pages": []}


async def about(_: None) -> link.Desktop:
    return {"version": "1", "data_folder": "/"}


async def use(browser: Browser, news: Link) -> None:
"""
RIGHT = [
    '(await ask_tab(1, tab.READ_CHAT.of({"id": "a"})))["title"].strip()',
    'await ask(worker.TAKE_TURN.of({"site": "a", "lane": "read", "paced": True}))',
    "answer(worker.TAKE_TURN, turn)",
    '(await browser.request(clients.READ_HISTORY.of({"client": "a", "url": "b"})))["record"]["version"] + 1',
    "provide(clients.OPEN_TAB, opened)",
    'notify(tools.TOOLS_SEEN.of({"adapter": "a", "sha256": "b", "tools": []}))',
    'news.on(tools.TOOLS_SEEN, lambda seen, browser: seen["adapter"])',
    '(await ask_desktop(link.ABOUT_DESKTOP.of(None)))["version"].strip()',
    "answers.provide(link.ABOUT_DESKTOP, about)",
    'listen(by_id("a"), "keydown", lambda event: event.key)',
]
WRONG = [
    'await ask_tab(1, tab.RAED_CHAT.of({"id": "a"}))',
    'await ask_tab(1, "site.read")',
    'await ask_tab(1, tab.READ_CHAT.of({"idd": "a"}))',
    'await ask_tab(1, tab.READ_CHAT.of({"id": 7}))',
    '(await ask_tab(1, tab.READ_CHAT.of({"id": "a"})))["titel"]',
    'await ask(worker.TAKE_TURN.of({"site": "a"}))',
    "answer(worker.HOLD_SITE, turn)",
    'answer(worker.TAKE_TURN, lambda wanted, sender: wanted["site"])',
    'await browser.request("history.read")',
    'await browser.request(clients.RAED_HISTORY.of({"client": "a", "url": "b"}))',
    'await browser.request(clients.READ_HISTORY.of({"client": "a", "uri": "b"}))',
    '(await browser.request(clients.READ_HISTORY.of({"client": "a", "url": "b"})))["markdown"]',
    'provide("clients.open", opened)',
    "provide(clients.READ_HISTORY, opened)",
    "provide(clients.TAKE_SCREENSHOT, opened)",
    'notify(tools.TOOLS_SEEN.of({"adapter": "a"}))',
    'news.on(tools.TOOLS_SEEN, lambda seen, browser: seen["adaptor"])',
    '(await ask_desktop(link.ABOUT_DESKTOP.of(None)))["folder"]',
    "answers.provide(tools.TOOLS_SEEN, about)",
    'listen(by_id("a"), "click", lambda event: event.key)',
    'by_id("a").textContnet = ""',
    'win.document.body.closest("a").remove()',
]


def test_mypy_refuses_each_mistake_and_nothing_else(tmp_path):
    lines = HEAD.split("\n")[:-1] + [f"    {line}" for line in RIGHT + WRONG]
    (tmp_path / "uses.py").write_text("\n".join(lines) + "\n", encoding="utf-8")
    command = [sys.executable, "-m", "mypy", tmp_path / "uses.py"]  # with the cache that the checks have just filled
    output = subprocess.run(command, cwd=CHECKOUT, capture_output=True, encoding="utf-8").stdout
    refused = {lines[int(number) - 1].strip() for number in re.findall(r"uses\.py:(\d+): error", output)}
    assert refused == set(WRONG), output


def test_each_message_is_declared_once_and_only_in_the_protocol():
    declared = Counter()
    for path in PACKAGE.rglob("*.py"):
        names = re.findall(r'\bMethod\(\s*"([^"]+)"', path.read_text(encoding="utf-8"))
        assert not names or path.is_relative_to(PACKAGE / "protocol"), path
        declared.update(names)
    assert len(declared) > 50
    assert max(declared.values()) == 1
