"""How the history reaches a site."""

from collections.abc import Awaitable
from typing import Protocol

from ctxport.core.host import Job, Reply
from ctxport.core.http.listing import ListPage
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Conversation, FileRef


class Chats(Protocol):
    """One installation's chats, in the job's account. A `ManifestAdapter` is one, and so is a `SiteTab`."""

    @property
    def manifest(self) -> AdapterManifest: ...

    def list_page(self, cursor: str | None, job: Job) -> Awaitable[ListPage]: ...

    def fetch_by_id(self, conversation_id: str, job: Job, url: str) -> Awaitable[Conversation]: ...

    def fetch_file(self, conversation_id: str, file: FileRef, job: Job) -> Awaitable[Reply]: ...
