"""A host for running the engine on CPython, against a stand-in or a function, with a clock that never waits."""

import asyncio
import base64
import json
from urllib.parse import urlsplit

from ctxport.core.errors import CtxPortError


class EngineHost:
    """`answer(request)` gives JSON data, or `(status, data or text, headers)`."""

    def __init__(self, answer=None, origin="https://chat.example"):
        self.answer = answer
        self._origin = origin
        self.clock = 1_800_000_000_000
        self.stores = {"cookie": {}, "local_storage": {}, "session_storage": {}}
        self.requests = []
        self.sleeps = []
        self.turns = 0
        self.holds = []

    def now(self):
        return self.clock

    def origin(self):
        return self._origin

    def stored(self, store, key):
        return self.stores[store].get(key)

    async def send(self, request, job):
        self.requests.append(request)
        await asyncio.sleep(0)
        if job.cancelled:
            raise CtxPortError("cancelled")
        return self.reply_to(request)

    def reply_to(self, request):
        answer = self.answer(request)
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        return {"status": status, "headers": headers, "text": body if isinstance(body, str) else json.dumps(body)}

    async def sleep(self, milliseconds, job):
        self.sleeps.append(milliseconds)
        self.clock += milliseconds

    async def take_turn(self, site, job):
        self.turns += 1

    def hold(self, site, until):
        self.holds.append(until - self.clock)

    def paths(self):
        return [urlsplit(request["url"]).path for request in self.requests]


class StandInHost(EngineHost):
    def __init__(self, site):
        super().__init__(origin=site.origin)
        self.site = site

    def stored(self, store, key):
        return self.site.cookies().get(key) if store == "cookie" else super().stored(store, key)

    def reply_to(self, request):
        headers = request["headers"] | ({"Cookie": ""} if request["credentials"] == "omit" else {})
        try:
            response = self.site.fetch(request["url"], request["method"], headers, (request["body"] or "").encode())
        except TimeoutError:
            raise CtxPortError("timeout") from None
        except ConnectionError:
            raise CtxPortError("offline") from None
        reply = {"status": response.status, "headers": {k.lower(): v for k, v in response.headers.items()}, "text": ""}
        if request["binary"] and response.status == 200:
            return reply | {"base64": base64.b64encode(response.body).decode()}
        return reply | {"text": response.body.decode(errors="replace")}
