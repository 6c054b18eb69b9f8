"""Put text into a new chat's composer. Nothing here presses a key or a button, so nothing is ever sent."""

from typing import Any

from ctxport.browser.i18n import t
from ctxport.browser.window import delay, new, now, win
from ctxport.content.header_slot import first_shown
from ctxport.content.page import Page

_APPEAR_MS = 8000
_STEADY_MS = 500  # a site may swap its editor, or restore a draft into it, just after it appears
_POLL_MS = 50
_MOST_TYPED = 200_000  # characters; beyond this, inserting as if typed freezes the page


async def fill(page: Page, text: str) -> str:
    """`filled`, or why not: `no_composer`, `draft` or `unconfirmed`."""
    composer = await _steady_composer(page.adapter.manifest["injection"]["composer"]["selectors"])
    result = (
        "no_composer" if composer is None else "draft" if _text_of(composer).strip() else await _insert(composer, text)
    )
    if result == "filled":
        page.toast.show("success", t("handover_filled"), t("handover_filled_detail"))
    return result


def explain_clipboard(page: Page, result: str) -> None:
    page.toast.show("warning", t("handover_copied"), t(f"handover_{result}"))


async def _steady_composer(selectors: list[str]) -> Any:
    deadline = now() + _APPEAR_MS
    composer = None
    since = now()
    while now() < deadline:
        found = first_shown(selectors)
        if found is not composer:
            composer = found
            since = now()
        if composer and now() - since >= _STEADY_MS:
            break
        await delay(_POLL_MS)
    return composer


def _text_of(composer: Any) -> str:
    text: str = composer.value if composer.localName == "textarea" else composer.textContent
    return text


def _letters(text: Any) -> Any:
    """An editor may respace the text, or render its Markdown."""
    return text.js_replace(win.RegExp(r"[^\p{L}\p{N}]+", "gu"), "")


async def _insert(composer: Any, text: str) -> str:
    composer.focus()
    if composer.localName == "textarea":
        composer.value = text
        composer.dispatchEvent(new(win.InputEvent, "input", {"bubbles": True, "inputType": "insertFromPaste"}))
    else:
        data = new(win.DataTransfer)
        data.setData("text/plain", text)
        paste = new(win.ClipboardEvent, "paste", {"clipboardData": data, "bubbles": True, "cancelable": True})
        ignored = composer.dispatchEvent(paste)
        if ignored and len(text) <= _MOST_TYPED and composer.contains(win.document.activeElement):
            win.document.execCommand("insertText", False, text)
    await delay(_STEADY_MS)
    return "filled" if composer.isConnected and _letters(_text_of(composer)) == _letters(text) else "unconfirmed"
