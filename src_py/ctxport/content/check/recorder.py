"""A host that notes what the engine asked, and what came back."""

from typing_extensions import TypedDict

from ctxport.content.page_host import PageHost
from ctxport.core.host import Job, Reply, Request
from ctxport.core.manifest import AdapterManifest


class Exchange(TypedDict):
    request: Request
    reply: Reply | None


class Recorder(PageHost):
    def __init__(self, manifest: AdapterManifest) -> None:
        super().__init__(manifest)
        self.exchanges: list[Exchange] = []

    async def send(self, request: Request, job: Job) -> Reply:
        exchange: Exchange = {"request": request, "reply": None}
        self.exchanges.append(exchange)
        reply = await PageHost.send(self, request, job)
        exchange["reply"] = reply
        return reply
