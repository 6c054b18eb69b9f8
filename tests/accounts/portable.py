"""What the tests here run on CPython and in Chromium."""

from ctxport.bundle.markdown import render
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.http.lookups import claims_in, stored_values
from ctxport.sites.kimi import HOOKS as KIMI_HOOKS
from ctxport.sites.kimi import MANIFEST as KIMI
from ctxport.sites.perplexity import HOOKS as PERPLEXITY_HOOKS
from ctxport.sites.perplexity import MANIFEST as PERPLEXITY
from ctxport.sites.qwen import MANIFEST as QWEN
from manifests.replay import Replay

SITES = {"kimi": [KIMI, KIMI_HOOKS], "perplexity": [PERPLEXITY, PERPLEXITY_HOOKS], "qwen": [QWEN, {}]}


async def last_reply(site, reply, options):
    conversation = await ManifestAdapter(SITES[site][0], SITES[site][1]).read_reply(reply)
    bundle = render(conversation, options, "2026-01-01T00:00:00.000Z")
    return {"text": bundle["text"].rpartition("## Assistant\n\n")[2].strip(), "warnings": conversation["warnings"]}


class ReleasedHost:
    def __init__(self, stores):
        self.stores = stores

    def stored(self, store, key):
        return self.stores.get(store, {}).get(key)


class ListingHost(ReleasedHost):
    def stored_keys(self, store):
        return list(self.stores.get(store, {}))


async def look_up(lookup, stores, lists_keys):
    try:
        return stored_values(ListingHost(stores) if lists_keys else ReleasedHost(stores), lookup, {})
    except CtxPortError as error:
        return error.cause


async def claims(token):
    return claims_in(token)


async def pinned_list(manifest, example):
    """The account that a job begins in, and the rows or the error that it then gets."""
    host = Replay(example)
    adapter = ManifestAdapter(manifest, {}, host)
    job = Job()
    job.account = await adapter.identify(job)
    try:
        page = await adapter.list_page(None, job)
        outcome = [row["id"] for row in page["rows"]]
    except CtxPortError as error:
        outcome = error.kind
    return [job.account["id"], outcome, host.faults + host.left]
