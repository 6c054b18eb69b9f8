"""Read a site whose replies are pages, which takes a DOM. The test answers each request. This runs in Chromium."""

from typing import TYPE_CHECKING

from ctxport.browser.window import deferred
from ctxport.content.page_reader.fetched_page import read_fetched
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.runtime.boundary import spawn

if TYPE_CHECKING:
    globalThis = None

_waiting = {}


class AskingHost:
    def __init__(self, origin):
        self._origin = origin
        self.slept = 0

    def now(self):
        return self.slept

    def origin(self):
        return self._origin

    def location(self):
        return self._origin + "/"

    def stored(self, store, key):
        return None

    async def send(self, request, job):
        _waiting["answer"] = deferred()
        _waiting["step"].resolve({"request": request})
        answer = await _waiting["answer"].promise
        if "error" in answer:
            raise CtxPortError(answer["error"])
        return answer

    async def sleep(self, milliseconds, job):
        self.slept += milliseconds

    async def take_turn(self, site, job):
        return None

    def hold(self, site, until):
        return None


async def _read(module, origin, chat_id):
    site = globalThis.ctxport[module]
    host = AskingHost(origin)
    adapter = ManifestAdapter(site["MANIFEST"], site["HOOKS"], host)
    adapter.read_html = lambda client, endpoint, ctx, job: read_fetched(adapter, client, endpoint, ctx, job)
    try:
        outcome = {"conversation": await adapter.fetch_by_id(chat_id)}
    except CtxPortError as error:
        outcome = {"kind": error.kind, "detail": error.detail}
    except Exception as error:
        outcome = {"kind": "internal", "detail": str(error)}
    _waiting["step"].resolve(outcome | {"slept": host.slept})


def begin(module, origin, chat_id):
    """Gives the next step, as `answer` does: a `request`, or at the end a `conversation` or an error `kind`."""
    _waiting["step"] = deferred()
    spawn(_read(module, origin, chat_id))
    return _waiting["step"].promise


def answer(reply):
    _waiting["step"] = deferred()
    _waiting["answer"].resolve(reply)
    return _waiting["step"].promise
