"""Asking the user about a call, one at a time, in a window of the extension's own that no site can reach."""

from collections.abc import Awaitable, Callable
from typing import Literal

from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import close_tab, close_window, find_window, tabs, windows
from ctxport.browser.dom import AbortSignal
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import deferred, detach, win
from ctxport.core.errors import CtxPortError
from ctxport.protocol.client_problems import DENIED, TOO_MANY_PROMPTS, UNANSWERED
from ctxport.protocol.clients import ANSWER, QUESTION, Answer, Question, Verdict

_Ending = Verdict | Literal["unanswered", "cancelled"]

_PAGE = "approve.html"
_PATIENCE_SECONDS = 120
_MOST_WAITING = 10


class _Prompt:
    def __init__(self, question: Question) -> None:
        self.id: str = win.crypto.randomUUID()
        self.question = question
        self.window_id: int | None = None
        self.answer: _Ending | None = None
        self.answered = deferred()
        self.gone = deferred()

    def settle(self, answer: _Ending) -> None:
        self.answer = self.answer or answer
        self.answered.resolve()

    async def show(self) -> None:
        url = f"{_PAGE}#{self.id}"
        window = await windows.create({"url": url, "type": "popup", "width": 480, "height": 560})
        self.window_id = window.id
        if await find_window(window.id) is None:  # closed before its id was known
            self.settle("deny")
        await self.answered.promise
        await close_window(window.id)


_waiting: list[_Prompt] = []


async def ask_user(
    question: Question,
    signal: AbortSignal,
    is_open: Callable[[], Awaitable[bool]],
    remember: Callable[[], Awaitable[None]],
) -> None:
    """Returns once the user has agreed, or if at its turn the question is no longer open. Else raises."""
    if len(_waiting) >= _MOST_WAITING:
        raise TOO_MANY_PROMPTS.error(_MOST_WAITING)
    prompt = _Prompt(question)
    ahead = win.Promise.all([each.gone.promise for each in _waiting])
    _waiting.append(prompt)
    timer = win.setTimeout(lambda: prompt.settle("unanswered"), _PATIENCE_SECONDS * 1000)
    signal.addEventListener("abort", lambda: prompt.settle("cancelled"))
    try:
        await win.Promise.race([ahead, prompt.answered.promise])
        if prompt.answer is None and not signal.aborted and await is_open():
            await prompt.show()
        if prompt.answer == "always":
            await remember()  # before the next prompt looks whether it is still needed
    finally:
        win.clearTimeout(timer)
        _waiting.remove(prompt)
        prompt.gone.resolve()
    if signal.aborted:
        raise CtxPortError("cancelled")
    if prompt.answer == "deny":
        raise DENIED.error()
    if prompt.answer == "unanswered":
        raise UNANSWERED.error(_PATIENCE_SECONDS)


def _question(prompt_id: str) -> Question | None:
    found = [prompt.question for prompt in _waiting if prompt.id == prompt_id]
    return found[0] if found else None


def _on_answer(reply: Answer, sender: Sender) -> None:
    for prompt in _waiting:
        if prompt.id == reply["id"]:
            prompt.settle(reply["answer"] if reply["answer"] in ("once", "always") else "deny")


def _on_window_closed(window_id: int) -> None:
    for prompt in _waiting:
        if prompt.window_id == window_id:
            prompt.settle("deny")


async def _close_abandoned() -> None:
    """Their calls ended when the worker was stopped."""
    for tab in await tabs.query({}):
        page, _, prompt_id = (tab.url or "").partition("#")
        if page == runtime.getURL(_PAGE) and _question(prompt_id) is None:
            await close_tab(tab.id)


def install() -> None:
    answer(QUESTION, lambda prompt_id, sender: _question(prompt_id))
    answer(ANSWER, _on_answer)
    windows.onRemoved.addListener(_on_window_closed)
    detach(_close_abandoned())
