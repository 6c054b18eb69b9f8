"""Asking the user about a call, one at a time, in a window of the extension's own that no site can reach."""

from collections.abc import Awaitable, Callable
from typing import Any

from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import chrome, deferred, detach, win
from ctxport.protocol.clients import ANSWER, QUESTION
from ctxport.worker.native_link import LinkError

_PAGE = "approve.html"
_PATIENCE_SECONDS = 120
_MOST_WAITING = 10


class _Prompt:
    def __init__(self, question: Any) -> None:
        self.id: str = win.crypto.randomUUID()
        self.question = question
        self.window_id: int | None = None
        self.answer: str | None = None
        self.answered = deferred()
        self.gone = deferred()

    def settle(self, answer: str) -> None:
        self.answer = self.answer or answer
        self.answered.resolve()

    async def show(self) -> None:
        url = f"{_PAGE}#{self.id}"
        window = await chrome.windows.create({"url": url, "type": "popup", "width": 480, "height": 560})
        self.window_id = window.id
        await chrome.windows.get(window.id).catch(lambda: self.settle("deny"))  # closed before its id was known
        await self.answered.promise
        await chrome.windows.remove(window.id).catch(lambda: None)


_waiting: list[_Prompt] = []


async def ask_user(
    question: Any, signal: Any, is_open: Callable[[], Awaitable[bool]], remember: Callable[[], Awaitable[None]]
) -> None:
    """Returns once the user has agreed, or if at its turn the question is no longer open. Else raises."""
    if len(_waiting) >= _MOST_WAITING:
        raise LinkError("busy", f"{_MOST_WAITING} calls are already waiting for the user. Wait for their answers.")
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
        raise LinkError("cancelled", "The call was cancelled.")
    if prompt.answer == "deny":
        raise LinkError("denied", "The user denied this call, and it did not run. Do not repeat it unless they ask.")
    if prompt.answer == "unanswered":
        raise LinkError(
            "unanswered",
            f"The user did not answer CtxPort's prompt within {_PATIENCE_SECONDS} s, so the call did not run. "
            "Tell them to look for it in the browser, then call again.",
        )


def _question(prompt_id: str, sender: Sender | None) -> Any:
    found = [prompt.question for prompt in _waiting if prompt.id == prompt_id]
    return found[0] if found else None


def _on_answer(reply: Any, sender: Sender) -> None:
    for prompt in _waiting:
        if prompt.id == reply["id"]:
            prompt.settle(reply["answer"] if reply["answer"] in ("once", "always") else "deny")


def _on_window_closed(window_id: int) -> None:
    for prompt in _waiting:
        if prompt.window_id == window_id:
            prompt.settle("deny")


async def _close_abandoned() -> None:
    """Their calls ended when the worker was stopped."""
    for tab in await chrome.tabs.query({}):
        page, _, prompt_id = (tab.url or "").partition("#")
        if page == chrome.runtime.getURL(_PAGE) and _question(prompt_id, None) is None:
            await chrome.tabs.remove(tab.id)


def install() -> None:
    answer(QUESTION, _question)
    answer(ANSWER, _on_answer)
    chrome.windows.onRemoved.addListener(_on_window_closed)
    detach(_close_abandoned())
