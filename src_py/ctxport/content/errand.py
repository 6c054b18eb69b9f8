"""Fetch the chats that the user chose, hand them to an action, and report truthfully how it went."""

from collections.abc import Awaitable, Callable
from typing import NotRequired

from typing_extensions import TypedDict

from ctxport.browser.i18n import counted, explain, t
from ctxport.browser.messaging import is_orphaned
from ctxport.browser.window import detach, win
from ctxport.bundle.options import Bundle, Missing
from ctxport.content.open_chat import read_url
from ctxport.content.sidebar import Chat
from ctxport.content.toast import Actions, Toast
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError, Failure, as_error, as_failure, stops_the_rest
from ctxport.core.host import Job
from ctxport.core.model import Conversation

_BATCH_PATIENCE_MS = 300_000


class Choice(TypedDict):
    chats: list[Chat]
    batch: bool


class Haul(TypedDict):
    conversations: list[Conversation]
    missing: list[Missing]
    batch: bool
    job: Job
    """An action that takes long checks it before it writes the clipboard."""


class Outcome(TypedDict):
    title: str
    bundle: Bundle
    note: NotRequired[str]
    """Something that went less well than the user asked for."""


Action = Callable[[Haul], Awaitable[Outcome | None]]
"""Gives None when it has nothing to report."""


def open_page() -> Choice:
    return {"chats": [{"id": "", "url": win.location.href, "title": win.document.title}], "batch": False}


def size_of(bundle: Bundle) -> str:
    return f"{counted('messages', bundle['messages'])} · {t('tokens', bundle['tokens'])}"


class Errand:
    """Running it again fetches only what it does not have yet."""

    def __init__(self, adapter: ManifestAdapter, toast: Toast, choice: Choice, action: Action) -> None:
        self.choice = choice
        self._adapter = adapter
        self._toast = toast
        self.action = action
        self._fetched: dict[str, Conversation] = {}
        self._job: Job | None = None
        self._superseded = False

    def is_running(self) -> bool:
        return self._job is not None

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def supersede(self) -> None:
        """Give way to a newer errand, which now owns the toast and the clipboard."""
        self._superseded = True
        self.cancel()

    async def run(self) -> bool:
        """Whether the action was done."""
        batch = self.choice["batch"]
        self._job = Job(True, _BATCH_PATIENCE_MS) if batch else Job()
        self._job.on_wait = self._show_progress
        retry: Actions = {"retry": lambda: detach(self.run())}
        try:
            if is_orphaned():
                raise CtxPortError("reload_needed")
            self._toast.show_busy(t("reading_many" if batch else "reading"), self.cancel, batch)
            failures = await self._fetch_all(self._job)
            if is_orphaned():  # its texts are gone, so it could not say what it had copied
                raise CtxPortError("reload_needed")
            outcome = await self.action(self._haul(failures, self._job))
            if not self._superseded:
                self._report(outcome, failures, retry)
            return True
        except Exception as error:
            if not self._superseded:
                self._toast.show_failure(as_failure(error), retry if batch else None)
            return False
        finally:
            self._job = None

    async def _fetch_all(self, job: Job) -> dict[str, Failure]:
        failures: dict[str, Failure] = {}
        fatal = None
        for chat in self.choice["chats"]:
            if chat["id"] in self._fetched:
                continue
            if fatal:
                failures[chat["id"]] = fatal
                continue
            self._show_progress(0)
            try:
                self._fetched[chat["id"]] = await self._fetch(chat, job)
            except Exception as error:
                failures[chat["id"]] = as_failure(error)
                fatal = as_failure(error) if stops_the_rest(as_failure(error)["kind"]) else None
        if job.cancelled:
            raise CtxPortError("cancelled")
        if not self._fetched:
            first = fatal or list(failures.values())[0]
            raise as_error(first)
        return failures

    def _fetch(self, chat: Chat, job: Job) -> Awaitable[Conversation]:
        if chat["id"]:
            return self._adapter.fetch_by_id(chat["id"], job, chat["url"])
        return read_url(self._adapter, chat["url"], job)

    def _show_progress(self, held_ms: float) -> None:
        words = [t("progress", len(self._fetched), len(self.choice["chats"]))] if self.choice["batch"] else []
        if held_ms > 0:
            words.append(t("waiting_out_limit", self._adapter.name, win.Math.ceil(held_ms / 1000)))
        if not self._superseded:
            self._toast.set_progress(" · ".join(words))

    def _failed(self, failures: dict[str, Failure]) -> list[Chat]:
        return [chat for chat in self.choice["chats"] if chat["id"] in failures]

    def _haul(self, failures: dict[str, Failure], job: Job) -> Haul:
        return {
            "conversations": [
                self._fetched[chat["id"]] for chat in self.choice["chats"] if chat["id"] in self._fetched
            ],
            "missing": [
                {"title": chat["title"], "url": chat["url"], "reason": failures[chat["id"]]["message"]}
                for chat in self._failed(failures)
            ],
            "batch": self.choice["batch"],
            "job": job,
        }

    def _report(self, outcome: Outcome | None, failures: dict[str, Failure], retry: Actions) -> None:
        if outcome is None:
            self._toast.hide()
            return
        bundle = outcome["bundle"]
        notes = [outcome["note"]] if "note" in outcome else []
        notes += [t("missing_chat", chat["title"], explain(failures[chat["id"]])) for chat in self._failed(failures)]
        notes += bundle["warnings"][len(failures) :]  # a bundle's first warnings name the missing chats again
        self._toast.show(
            "warning" if notes else "success", outcome["title"], size_of(bundle), notes, retry if failures else None
        )
        if not failures:
            self._fetched = {}
