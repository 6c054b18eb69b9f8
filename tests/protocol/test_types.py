"""A mistake in a message fails the type check, at either end."""

import re
import subprocess
import sys
from collections import Counter

from ctxport.locations import CHECKOUT, PACKAGE

HEAD = """
from ctxport.browser.messaging import Sender, answer, ask, ask_tab
from ctxport.protocol import tab, worker


def turn(wanted: worker.TurnWanted, sender: Sender) -> worker.Turn:
    return {"granted": True, "held_ms": 0}


async def use() -> None:
"""
RIGHT = [
    '(await ask_tab(1, tab.READ_CHAT.of({"id": "a"})))["title"].strip()',
    'await ask(worker.TAKE_TURN.of({"site": "a", "paced": True}))',
    "answer(worker.TAKE_TURN, turn)",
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
]


def test_mypy_refuses_each_mistake_and_nothing_else(tmp_path):
    lines = HEAD.split("\n")[:-1] + [f"    {line}" for line in RIGHT + WRONG]
    (tmp_path / "uses.py").write_text("\n".join(lines) + "\n", encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path / "cache", tmp_path / "uses.py"]
    output = subprocess.run(command, cwd=CHECKOUT, capture_output=True, encoding="utf-8").stdout
    refused = {lines[int(number) - 1].strip() for number in re.findall(r"uses\.py:(\d+): error", output)}
    assert refused == set(WRONG), output


def test_each_message_is_declared_once_and_only_in_the_protocol():
    declared = Counter()
    for path in PACKAGE.rglob("*.py"):
        names = re.findall(r'\bMethod\(\s*"([^"]+)"', path.read_text(encoding="utf-8"))
        assert not names or path.parent.name == "protocol", path
        declared.update(names)
    assert len(declared) > 30
    assert max(declared.values()) == 1
