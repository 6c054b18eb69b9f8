"""What a stand-in stores, whatever the site's own format."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
Item = TypeVar("Item")


class Turn(NamedTuple):
    role: str  # "user" or "assistant"
    text: str
    id: str = ""


@dataclass
class Chat:
    id: str
    raw: Any  # in the site's own format
    title: str
    updated: float
    archived: bool = False
    pinned: bool = False
    temporary: bool = False
    project: str | None = None
    workspace: str | None = None  # None is the personal one


class File(NamedTuple):
    name: str
    content: bytes
    media_type: str


def new_id() -> str:
    return str(uuid.uuid4())


def is_uuid(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(UUID, value) is not None


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def epoch(moment: str | float | None) -> float:
    return datetime.fromisoformat(moment).timestamp() if isinstance(moment, str) else moment or 0.0


def filler(count: int) -> list[str]:
    """Numbered texts, 400 characters long on average, for a conversation of any size."""
    prose = "A cache trades memory for time, so measure both before and after you add one. "
    code = "```python\ndef fetch(key):\n    return cache.get(key) or load(key)\n```"
    return [
        f"Answer {number}. {prose * 7}\n\n{code}" if number % 2 == 0 else f"Question {number}. {prose * 2}".strip()
        for number in range(1, count + 1)
    ]


def page_of(items: Sequence[Item], start: int, size: int) -> tuple[Sequence[Item], int | None]:
    """One page, and where the next starts if there is one."""
    return items[start : start + size], start + size if start + size < len(items) else None


def branch(nodes: dict[str, Any], leaf: str | None, parent_key: str) -> list[Any]:
    """The nodes from the root down to `leaf`."""
    chain: list[Any] = []
    while leaf in nodes and len(chain) < len(nodes):
        chain.append(nodes[leaf])
        leaf = nodes[leaf].get(parent_key)
    return chain[::-1]
