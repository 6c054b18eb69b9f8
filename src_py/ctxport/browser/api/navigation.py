"""Which document a tab shows. Unlike a script, this can tell on any host, and while the page is busy or asleep."""

from typing import Protocol

from ctxport.browser.window import chrome


class TopFrame(Protocol):
    documentId: str
    errorOccurred: bool
    """The document is Chrome's own page about an address that did not load."""


async def top_frame(tab_id: int) -> TopFrame | None:
    frame: TopFrame | None = await chrome.webNavigation.getFrame({"tabId": tab_id, "frameId": 0}).catch(lambda: None)
    return frame
