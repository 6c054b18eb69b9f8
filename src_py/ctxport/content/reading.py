"""Read the site's conversations from this tab, the open one too. This loads at the first use, with the site's hooks."""

from collections.abc import Awaitable, Callable

from ctxport.browser.window import win
from ctxport.content.loading import load_module
from ctxport.content.page_host import PageHost
from ctxport.content.screen.open_chat import Screen
from ctxport.core.adapter import AdapterInput, ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.host import Host, Job
from ctxport.core.http.client import Client
from ctxport.core.http.stored_token import StoredToken
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.manifest.paths import text_at
from ctxport.core.model import Conversation, lacks_title, with_title
from ctxport.core.screen.branches import Drawn
from ctxport.core.text.links import host_of
from ctxport.protocol.tab import TokenState
from ctxport.protocol.worker import Chat

_REASONS = {
    "changed": "changed",
    "empty": "changed",
    "not_found": "not_found",
    "signed_out": "refused",
    "forbidden": "refused",
    "no_id_yet": "no_id_yet",
    "not_a_conversation": "no_id_yet",
    "page_only": "page_only",
}
"""The kinds of error after which the page is read instead, and how the name of the copy's `from_page_` notice ends."""
_WITHOUT_A_CHAT = ("empty", "not_a_conversation")
"""These are believed unless the manifest's own selectors find turns."""
_REFUSALS = ("not_found", "signed_out", "forbidden")
"""These are believed if the app too has not got the chat, and still shows the one before."""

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


async def prepare_to_read(site: AdapterManifest) -> None:
    await (await adapter_of(site)).prepare()


def token_state(site: AdapterManifest) -> TokenState:
    token = StoredToken(site, PageHost(site))
    return {
        "origin": PageHost(site).origin(),
        "status": win.performance.getEntriesByType("navigation")[0].responseStatus,
        "token": token.read(),
        "signed_out": token.is_marked_signed_out(),
    }


async def read_chat(site: AdapterManifest, chat: Chat, job: Job) -> Conversation:
    adapter = await adapter_of(site)
    if not chat["id"]:
        return await read_url(adapter, chat["url"], job)

    def ask(drawn: Drawn | None) -> Awaitable[Conversation]:
        return adapter.fetch_by_id(chat["id"], job, chat["url"], drawn)

    url = win.location.href
    reading = read_shown(adapter, url, job, ask) if adapter.conversation_id(url) == chat["id"] else ask(None)
    return with_title(await reading, chat["title"])


async def read_url(adapter: ManifestAdapter, url: str, job: Job) -> Conversation:
    if url != win.location.href:
        return await adapter.parse({"type": "ext", "url": url}, job)
    page: AdapterInput = {"type": "ext", "url": url, "document": win.document}
    return await read_shown(adapter, url, job, lambda drawn: adapter.parse(page, job, drawn))


async def read_shown(
    adapter: ManifestAdapter, url: str, job: Job, ask: Callable[[Drawn], Awaitable[Conversation]]
) -> Conversation:
    """The open chat: what `ask` gets from the site, checked against the screen, or else the page."""
    screen = Screen(adapter.manifest, url)
    try:
        given = await ask(screen.turns)
    except CtxPortError as error:
        is_shown = bool(await screen.turns())
        is_believed = (error.kind in _WITHOUT_A_CHAT and not is_shown) or (
            error.kind in _REFUSALS and screen.is_stale()
        )
        shown = await _from_page(adapter, url, "" if is_believed else _reason(error, adapter.manifest, url), job)
        if shown is None:
            raise
        return shown
    if lacks_title(given) and not screen.is_stale():
        from ctxport.content.page_reader.open_page import title_shown

        given = with_title(given, title_shown(adapter.manifest, given["id"]))
    conversation = await screen.checked(given)
    is_short = conversation.get("partial") or screen.starts_earlier
    shown = await _from_page(adapter, url, "differs" if screen.disagrees else "partial" if is_short else "", job)
    if shown is None:
        return conversation
    has_both_roles = len({message["role"] for message in shown["messages"]}) > 1
    gain = len(shown["messages"]) - len(conversation["messages"])
    # Of two as long, the site's has more in it, unless it is called partial and owes its length to the screen.
    is_longer = gain > 0 or (gain == 0 and "partial" in given and len(shown["messages"]) > len(given["messages"]))
    if not (has_both_roles if screen.disagrees else is_longer):
        return conversation
    conversation.pop("partial", None)  # unless the page too gave only a part
    return conversation | shown | {"title": conversation["title"] or shown["title"]}


def _reason(error: CtxPortError, site: AdapterManifest, url: str) -> str:
    """Chrome reports another host's refusal of this page as a lost connection."""
    if error.kind == "offline" and host_of(text_at(site, "endpoint.url_template")) not in ("", host_of(url)):
        return "unreached"
    return _REASONS.get(error.kind, "")


async def _from_page(adapter: ManifestAdapter, url: str, reason: str, job: Job) -> Conversation | None:
    if not reason or url != win.location.href or win.document.hidden:
        return None
    from ctxport.content.page_reader.open_page import read_open

    return await read_open(adapter, url, reason, job)
