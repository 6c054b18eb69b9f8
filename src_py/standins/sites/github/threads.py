"""What the GitHub stand-in stores."""

import itertools
from dataclasses import dataclass, field

from standins.chats import iso

_numbers = itertools.count(1001)


@dataclass
class Comment:
    author: str | None  # None is a deleted account
    body: str
    replies: list["Comment"] = field(default_factory=list)  # in a discussion
    hidden: str | None = None  # the reason
    is_answer: bool = False
    number: int = field(default_factory=lambda: next(_numbers))

    @property
    def time(self) -> str:
        return iso(1_780_000_000 + 60 * self.number)[:19] + "Z"


@dataclass
class Event:
    """Something in a timeline that is not a comment, such as a new label."""

    number: int = field(default_factory=lambda: next(_numbers))


@dataclass
class ReviewThread:
    path: str
    diff: list[str]  # each line starts with +, - or a space
    comments: list[Comment]
    resolved: bool = False  # its content then comes only on request
    number: int = field(default_factory=lambda: next(_numbers))


@dataclass
class Review:
    summary: Comment
    verdict: str = "reviewed"
    threads: list[ReviewThread] = field(default_factory=list)


@dataclass
class Thread:
    kind: str  # "issues", "pull" or "discussions"
    title: str
    opening: Comment
    items: list[Comment | Event | Review] = field(default_factory=list)
    repository: str = "octo/widgets"
    private: bool = False
    labels: list[str] = field(default_factory=list)
    number: int = 0
    updated: float = 0

    @property
    def path(self) -> str:
        return f"/{self.repository}/{self.kind}/{self.number}"

    @property
    def comments(self) -> list[Comment]:
        return [item for item in self.items if isinstance(item, Comment)]
