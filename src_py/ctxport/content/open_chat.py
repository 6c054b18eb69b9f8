"""Read a conversation by its URL, which may be the one that this tab shows."""

from ctxport.browser.window import win
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.host import Job
from ctxport.core.model import Conversation


async def read_url(adapter: ManifestAdapter, url: str, job: Job) -> Conversation:
    document = win.document if url == win.location.href else None
    return await adapter.parse({"type": "ext", "url": url, "document": document}, job)
