"""Fetch a file for a tab from one of its site's file hosts, which send no CORS headers."""

from ctxport.browser.catalog import all_sites
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.network import send
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Reply, Request
from ctxport.core.manifest.conditions import is_permitted
from ctxport.protocol.worker import FETCH_FROM_FILE_HOST


async def _fetch(request: Request, sender: Sender) -> Reply:
    for site in await all_sites():
        from_site = is_permitted(sender.url, site["urls"]["host_permissions"])
        if from_site and is_permitted(request["url"], site.get("file_hosts", [])):
            return await send(request | {"method": "GET", "body": None, "referrer": None})
    raise CtxPortError("forbidden")


def install() -> None:
    answer(FETCH_FROM_FILE_HOST, _fetch)
