"""What the limit tests run in Chromium."""

from ctxport.browser.messaging import ask_tab
from ctxport.browser.network import send
from ctxport.browser.window import chrome, new, win
from ctxport.core.errors import CtxPortError
from ctxport.protocol.tab import READ_CHAT


async def download(size):
    """The length of a file of that size as base64, or why it was refused."""
    url = win.URL.createObjectURL(new(win.Blob, [new(win.ArrayBuffer, size)]))
    request = {"url": url, "method": "GET", "headers": {}, "timeout_ms": 60_000, "binary": True}
    try:
        return len((await send(request))["base64"])
    except CtxPortError as error:
        return f"{error.kind}: {error.detail}"
    finally:
        win.URL.revokeObjectURL(url)


async def read_through_tab(pattern, chat_id):
    tabs = await chrome.tabs.query({"url": pattern})
    await ask_tab(tabs[0].id, READ_CHAT.of({"id": chat_id, "job": {"id": "1", "paced": False, "patience_ms": 0}}))
