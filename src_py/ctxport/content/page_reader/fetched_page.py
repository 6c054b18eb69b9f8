"""Fetch a conversation's web page, with the pieces that it leaves out, and give it to the engine as data."""

from typing import Any

from ctxport.browser.dom import Document, Element
from ctxport.browser.window import new, win
from ctxport.content.departures import message_selector
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.page_reader.nodes import address, find_all, parse_html, words_of
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.host import Job
from ctxport.core.http.client import Client
from ctxport.core.manifest import Endpoint
from ctxport.core.manifest.conditions import matches_any
from ctxport.core.manifest.dom import DomGap, DomSource
from ctxport.core.notices import Notice, in_english
from ctxport.core.runtime.boundary import Regex, parse_json

_MOST_REQUESTS = 300
_WHOLE_PAGE = Regex(r"<(?:!doctype|html)\b", "i")


async def read_fetched(
    adapter: ManifestAdapter, client: Client, endpoint: Endpoint, ctx: HookContext, job: Job
) -> object:
    """The reply that `HtmlReply` describes."""
    spec = endpoint["html"]
    dom = adapter.manifest["dom"]
    hooks = adapter.guarded_hooks
    document = parse_html(await client.fetch(endpoint, ctx.template_vars, job, hooks["build_request_url"](ctx)))
    extras = _Extras(client, ctx, job)
    await _fill_gaps(document, dom, endpoint, extras)
    warnings: dict[str, Notice] = {}  # the hooks may take the messages from the embedded data instead
    reader = MessageReader(dom, document, lambda what: warnings.update({in_english(what): what}))
    messages = [reader.read(element) for element in reader.elements()]
    ctx.notices.update(warnings)
    asked = [entry.name for entry in win.performance.getEntriesByType("resource")]
    reply: dict[str, Any] = {
        "title": reader.heading(),
        "messages": [message for message in messages if message["parts"]],
        "gaps": reader.gaps(),
        "warnings": list(warnings),
        "embedded": [parse_json(script.textContent) for script in find_all(document, spec.get("embedded_selector"))],
        "texts": {
            name: [words_of(node) for node in find_all(document, selector)]
            for name, selector in spec.get("texts", {}).items()
        },
        "requested": [
            url for url in asked if "requested_pattern" in spec and matches_any([spec["requested_pattern"]], url)
        ],
        "more": [],
    }
    while extras.has_room():
        wanted = hooks["follow_up"](reply, ctx)
        if wanted is None:
            break
        reply["more"].append({"url": wanted["url_template"], "data": await extras.fetch(wanted, None)})
    return reply


class _Extras:
    """Requests whose failure costs a part of the conversation, not all of it."""

    def __init__(self, client: Client, ctx: HookContext, job: Job) -> None:
        self._client = Client(client.manifest, client.host)  # their rate limit must not hold up the next page
        self._variables = ctx.template_vars
        self._job = job
        self._count = 0

    def has_room(self) -> bool:
        return self._count < _MOST_REQUESTS

    async def fetch(self, endpoint: Endpoint, url: str | None) -> Any:
        self._count += 1
        try:
            return await self._client.fetch(endpoint, self._variables, self._job, url)
        except CtxPortError as error:
            if error.kind in ("cancelled", "reload_needed"):
                raise
            return None


async def _fill_gaps(document: Document, dom: DomSource, endpoint: Endpoint, extras: _Extras) -> None:
    """A piece can hold further gaps. One that cannot be filled stays, and is reported."""
    piece: Endpoint = endpoint | {"headers": endpoint.get("headers", {}) | {"X-Requested-With": "XMLHttpRequest"}}
    tried = {""}
    count = 0
    while count != len(tried):
        count = len(tried)
        for gap in [gap for gap in dom.get("gaps", []) if "url_attribute" in gap]:
            for node in find_all(document, gap["selector"]):
                url = _url_of(node, gap["url_attribute"])
                if url not in tried and extras.has_room():
                    tried.add(url)
                    _put(await extras.fetch(piece, url), node, gap, message_selector(dom))


def _url_of(node: Element, attribute: str) -> str:
    url = address(node.getAttribute(attribute)).partition("#")[0]
    fields = new(win.URLSearchParams, new(win.FormData, node)).toString() if node.localName == "form" else ""
    return url + ("&" if "?" in url else "?") + fields if url and fields else url


def _put(html: str | None, node: Element, gap: DomGap, messages: str) -> None:
    """JSON, a whole page such as one to sign in, or messages that we have, are not the piece that was asked for."""
    if not html or not html.lstrip().startswith("<") or _WHOLE_PAGE.test(html):
        return
    piece = parse_html(html).body
    ids = [message.id for message in find_all(piece, messages) if message.id]
    if ids and all(node.ownerDocument.getElementById(key) for key in ids):
        return
    nodes = list(piece.childNodes)
    if gap.get("wraps"):
        node.append(*nodes)
    else:
        node.replaceWith(*nodes)
