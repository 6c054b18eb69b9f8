"""Read the site's conversations from this tab, the open one too. This loads at the first use, with the site's hooks."""

from ctxport.browser.window import win
from ctxport.content.loading import load_module
from ctxport.content.page_host import PageHost
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.host import Host, Job
from ctxport.core.http.client import Client
from ctxport.core.http.stored_token import StoredToken
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.model import Conversation
from ctxport.protocol.tab import TokenState
from ctxport.protocol.worker import Chat

_adapters: dict[str, ManifestAdapter] = {}


async def adapter_of(site: AdapterManifest) -> ManifestAdapter:
    """The tab's own, which keeps its tokens until a pack brings another manifest."""

    def is_lacking() -> bool:
        return site["id"] not in _adapters or _adapters[site["id"]].manifest is not site

    made = await new_adapter(site, PageHost(site)) if is_lacking() else None
    if made and is_lacking():
        _adapters[site["id"]] = made
    return _adapters[site["id"]]


async def new_adapter(site: AdapterManifest, host: Host) -> ManifestAdapter:
    adapter = ManifestAdapter(site, await load_module("hooks." + site["id"]), host)

    async def read_html(client: Client, endpoint: Endpoint, ctx: HookContext, job: Job) -> object:
        from ctxport.content.page_reader.fetched_page import read_fetched

        return await read_fetched(adapter, client, endpoint, ctx, job)

    adapter.read_html = read_html
    return adapter


def token_state(site: AdapterManifest) -> TokenState:
    token = StoredToken(site, PageHost(site))
    return {
        "origin": win.location.origin,
        "status": win.performance.getEntriesByType("navigation")[0].responseStatus,
        "token": token.read(),
        "signed_out": token.is_marked_signed_out(),
    }


async def read_chat(site: AdapterManifest, chat: Chat, job: Job) -> Conversation:
    adapter = await adapter_of(site)
    if not chat["id"]:
        return await read_url(adapter, chat["url"], job)
    conversation = await adapter.fetch_by_id(chat["id"], job, chat["url"])
    url = win.location.href
    is_open = adapter.conversation_id(url) == conversation["id"]
    return await _completed(adapter, url, conversation, job) if is_open else conversation


async def read_url(adapter: ManifestAdapter, url: str, job: Job) -> Conversation:
    """From the site's API, or from the page where that has changed, needs an id or gives only a part."""
    document = win.document if url == win.location.href else None
    try:
        conversation = await adapter.parse({"type": "ext", "url": url, "document": document}, job)
    except CtxPortError as error:
        unlisted = (
            error.kind == "not_found" and "dom" in adapter.manifest and adapter.manifest["dom"].get("when_not_found")
        )
        readable = unlisted or error.kind in ("changed", "no_id_yet", "page_only")
        shown = await _from_page(adapter, url, error.kind, job) if readable else None
        if shown is None:
            raise
        return shown
    return await _completed(adapter, url, conversation, job)


async def _completed(adapter: ManifestAdapter, url: str, conversation: Conversation, job: Job) -> Conversation:
    shown = await _from_page(adapter, url, "partial", job) if conversation.get("partial") else None
    if shown and len(shown["messages"]) > len(conversation["messages"]):
        del conversation["partial"]  # unless the page too gave only a part
        return conversation | shown | {"title": conversation["title"] or shown["title"]}
    return conversation


async def _from_page(adapter: ManifestAdapter, url: str, reason: str, job: Job) -> Conversation | None:
    if "dom" not in adapter.manifest or url != win.location.href or win.document.hidden:
        return None
    from ctxport.content.page_reader.open_page import read_open

    return await read_open(adapter, url, reason, job)
