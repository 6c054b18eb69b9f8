"""Write the clipboard, or say that it was not written."""

from ctxport.browser.dom import ClipboardEvent
from ctxport.browser.window import listen, new, win
from ctxport.core.errors import CtxPortError


async def write_clipboard(text: str) -> None:
    try:
        await win.navigator.clipboard.writeText(text)
    except Exception:  # it refuses a tab that is not focused
        if not _write_by_command(text):
            raise CtxPortError("clipboard") from None


def _write_by_command(text: str) -> bool:
    written = False

    def supply(event: ClipboardEvent) -> None:
        nonlocal written
        event.stopImmediatePropagation()
        event.preventDefault()
        event.clipboardData.setData("text/plain", text)
        written = True

    listening = new(win.AbortController)
    listen(win, "copy", supply, listening.signal, True)
    accepted = win.document.execCommand("copy")
    listening.abort()
    return accepted and written
