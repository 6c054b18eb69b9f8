"""Read a conversation by its URL, which may be the one that this tab shows. What reads HTML loads on demand."""

from typing import Any

from ctxport.browser.window import win
from ctxport.content.controls.sidebar import Chat
from ctxport.content.departures import departures_of
from ctxport.content.loading import load_part
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.model import Conversation


async def read_chat(adapter: ManifestAdapter, chat: Chat, job: Job) -> Conversation:
    if not chat["id"]:
        return await read_url(adapter, chat["url"], job)
    conversation = await adapter.fetch_by_id(chat["id"], job, chat["url"])
    url = win.location.href
    return await _completed(adapter, url, conversation, job) if _is_open(adapter, conversation) else conversation


def is_whole_when_open(adapter: ManifestAdapter, conversation: Conversation) -> bool:
    """Whether the site gave only a part, and the conversation's own page could supply the rest."""
    return bool(conversation.get("partial")) and "dom" in adapter.manifest and not _is_open(adapter, conversation)


def _is_open(adapter: ManifestAdapter, conversation: Conversation) -> bool:
    return adapter.conversation_id(win.location.href) == conversation["id"]


async def read_url(adapter: ManifestAdapter, url: str, job: Job) -> Conversation:
    """From the site's API, or from the page where that has changed, needs an id or gives only a part."""
    document = win.document if url == win.location.href else None
    try:
        conversation = await adapter.parse({"type": "ext", "url": url, "document": document}, job)
    except CtxPortError as error:
        unlisted = (
            error.kind == "not_found" and "dom" in adapter.manifest and adapter.manifest["dom"].get("when_not_found")
        )
        readable = unlisted or error.kind in ("changed", "no_id_yet")
        shown = await _from_page(adapter, url, error.kind, job) if readable else None
        if shown is None:
            raise
        return shown
    return await _completed(adapter, url, conversation, job)


async def _completed(adapter: ManifestAdapter, url: str, conversation: Conversation, job: Job) -> Conversation:
    shown = await _from_page(adapter, url, "partial", job) if conversation.get("partial") else None
    if shown and len(shown["messages"]) > len(conversation["messages"]):
        return shown | {"title": conversation["title"] or shown["title"]}
    return conversation


async def _from_page(adapter: ManifestAdapter, url: str, reason: str, job: Job) -> Conversation | None:
    if "dom" not in adapter.manifest or url != win.location.href or win.document.hidden:
        return None
    shown: Conversation | None = await (await load_part("from_html")).read_open_page(adapter, url, reason, job)
    return shown


def allow_html(adapter: ManifestAdapter) -> None:
    """Let the adapter read endpoints that answer with a web page, and get ready to read this one."""

    async def read_html(*arguments: Any) -> Any:
        return await (await load_part("from_html")).read_fetched_page(adapter, *arguments)

    adapter.read_html = read_html
    if "dom" in adapter.manifest:
        departures_of(adapter)
