"""Read the ticked chats into memory, on the history's engine."""

from collections.abc import Callable

from ctxport.browser.messaging import failure_of
from ctxport.content.reading import adapter_of, read_chat
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError, Failure, as_error, as_failure
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Conversation
from ctxport.history.checkpoint import LostFile, Outcome
from ctxport.history.fetching import Fetch, unlisted
from ctxport.protocol.worker import Chat


async def fetch_batch(
    site: AdapterManifest, chats: list[Chat], job: Job, on_read: Callable[[Conversation], None]
) -> dict[str, Failure]:
    """Why each of the others was not read. The user is waiting, so a chat gets one try."""
    batch = _Batch(await adapter_of(site), on_read)
    plan = [unlisted(chat["id"], chat["url"], chat["title"]) for chat in chats]
    fetch = Fetch(batch, plan, batch, batch, tries_twice=False)
    try:
        await fetch.run(job)
    except Exception as error:
        return batch.failures | {chat["id"]: failure_of(error) for chat in fetch.remaining()}
    return batch.failures


class _Batch:
    """The site, the sink and the checkpoints in one, since nothing has to outlast the tab."""

    def __init__(self, adapter: ManifestAdapter, on_read: Callable[[Conversation], None]) -> None:
        self.manifest = adapter.manifest
        self.list_page = adapter.list_page
        self.fetch_file = adapter.fetch_file
        self.failures: dict[str, Failure] = {}
        self._on_read = on_read

    async def fetch_by_id(self, conversation_id: str, job: Job, url: str) -> Conversation:
        try:
            return await read_chat(self.manifest, {"id": conversation_id, "url": url, "title": ""}, job)
        except Exception as error:
            raise as_error(failure_of(error)) from None

    def wants_file(self, conversation: Conversation, part: object) -> bool:
        return False

    def has_earlier_file(self, conversation: Conversation, part: object) -> bool:
        return False

    async def keep_file(self, conversation: Conversation, part: object, reply: object) -> None:
        """None is wanted."""

    async def keep(self, conversation: Conversation, lost_files: list[LostFile]) -> None:
        self._on_read(conversation)

    async def note(self, outcome: Outcome) -> None:
        if outcome["state"] != "saved":
            self.failures[outcome["id"]] = outcome.get("failure") or as_failure(CtxPortError("empty"))
