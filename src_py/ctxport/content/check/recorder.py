"""A host that notes what the engine asked, and what came back."""

from typing_extensions import TypedDict

from ctxport.content.page_host import PageHost
from ctxport.core.host import AppCall, Job, RefusedCall, Reply, Request
from ctxport.core.manifest import AdapterManifest


class Exchange(TypedDict):
    request: Request
    reply: Reply | None


class Recorder(PageHost):
    def __init__(self, manifest: AdapterManifest) -> None:
        super().__init__(manifest)
        self.exchanges: list[Exchange] = []
        self._calls: list[AppCall] = []

    async def calls_of_app(self, refused: RefusedCall, job: Job) -> list[AppCall]:
        """Each list has an adapter of its own, and one run of the app serves them all."""
        self._calls = self._calls or await PageHost.calls_of_app(self, refused, job)
        return self._calls

    async def send(self, request: Request, job: Job) -> Reply:
        exchange: Exchange = {"request": request, "reply": None}
        self.exchanges.append(exchange)
        reply = await PageHost.send(self, request, job)
        exchange["reply"] = reply
        return reply
