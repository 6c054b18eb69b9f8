"""Fetch the planned chats and their files one by one, storing each as it arrives."""

from collections.abc import Callable
from typing import Any

from ctxport.browser.site_tabs import SiteTab
from ctxport.browser.window import now, win
from ctxport.bundle.file_names import UniqueNames, file_name, safe_name
from ctxport.bundle.markdown import render
from ctxport.bundle.options import file_key
from ctxport.core.errors import Failure, as_failure, stops_the_rest
from ctxport.core.host import Job
from ctxport.core.model import Conversation, Part, Summary
from ctxport.core.runtime.boundary import Regex, iso_time
from ctxport.pages.export.store import Plan, Progress, Store
from ctxport.pages.export.zip_file import pack
from ctxport.protocol.tab import FETCH_FILE, READ_CHAT

INDEX = "index.md"
_HAS_EXTENSION = Regex(r"\.[a-zA-Z\d]{1,10}$")
_IMAGE_TYPE = Regex(r"^image/([a-z]+)")
_IMAGE_BY_BASE64 = {"iVBORw0KGgo": "png", "/9j/": "jpg", "R0lGOD": "gif", "UklGR": "webp"}


class Run:
    def __init__(self, plan: Plan, store: Store, tab: SiteTab, earlier: list[Progress]) -> None:
        self.plan = plan
        self.progress = {progress["id"]: progress for progress in earlier}
        self._store = store
        self._tab = tab
        self._stumbled_on = ""
        self._pausing: Exception | None = None
        self._names = UniqueNames()
        for name in [INDEX] + [progress["name"] for progress in earlier]:
            self._names.claim(name)

    def remaining(self) -> list[Summary]:
        return [
            chat for chat in self.plan["chats"] if self.progress.get(chat["id"], _begun(chat))["state"] == "fetched"
        ]

    async def go_on(self, job: Job, on_done: Callable[[], None]) -> None:
        """Raises when there is no use in going on for now. Calling it again resumes."""
        for chat in self.remaining():
            progress = self.progress.get(chat["id"]) or _begun(chat)
            try:
                await self._export(chat, progress, job)
                progress["state"] = "saved"
            except Exception as error:
                progress["failure"] = self._survivable(error, chat["id"])
                progress["state"] = "empty" if progress["failure"]["kind"] == "empty" else "failed"
            progress.pop("conversation", None)
            await self._keep(progress)
            on_done()

    def _survivable(self, error: Exception, subject: str) -> Failure:
        """A lost connection pauses the export, unless it was lost on this very thing last time too."""
        failure = as_failure(error)
        lost = failure["kind"] in ("offline", "tab_gone")
        if error is not self._pausing and (stops_the_rest(failure["kind"]) or (lost and subject != self._stumbled_on)):
            self._stumbled_on = subject
            self._pausing = error
        if error is self._pausing:  # also as it passes from a file up through its chat
            raise error
        return failure

    async def _keep(self, progress: Progress) -> None:
        await self._store.keep(progress)
        self.progress[progress["id"]] = progress

    async def _export(self, chat: Summary, progress: Progress, job: Job) -> None:
        if "conversation" not in progress:
            fetched: Conversation = await self._tab.ask(READ_CHAT.of({"id": chat["id"]}), job)
            progress["conversation"] = fetched
            progress["name"] = self._names.claim(file_name(self.plan["pattern"], fetched, "md"))
            progress["updated"] = chat["updated"] or fetched["updated"]
        conversation = progress["conversation"]
        if self.plan["with_files"]:
            await self._save_files(conversation, progress, job)
        lost = [f"The file {name} could not be saved. {failure['message']}" for name, failure in progress["lost_files"]]
        conversation["warnings"] += lost
        bundle = render(conversation, self.plan["options"] | {"file_links": progress["links"]}, iso_time(now()))
        progress["packed"].append(await pack(progress["name"], bundle["text"]))

    async def _save_files(self, conversation: Conversation, progress: Progress, job: Job) -> None:
        folder = f"files/{progress['name'].removesuffix('.md')}/"
        names = UniqueNames()
        for packed in progress["packed"]:
            names.claim(packed["path"].removeprefix(folder))
        for part in [part for message in conversation["messages"] for part in message["parts"] if "file" in part]:
            key = file_key(part["file"])
            if key in progress["links"]:
                continue
            await self._keep(progress)
            try:
                reply = await self._tab.ask(FETCH_FILE.of({"id": progress["id"], "file": part["file"]}), job)
                content = await (await win.fetch("data:;base64," + reply["base64"])).blob()
                progress["links"][key] = folder + names.claim(_name_of(part, reply))
                progress["packed"].append(await pack(progress["links"][key], content))
            except Exception as error:
                progress["lost_files"].append((part.get("name") or part["type"], self._survivable(error, key)))
                progress["links"][key] = ""


def _begun(chat: Summary) -> Progress:
    return {
        "id": chat["id"],
        "state": "fetched",
        "name": "",
        "updated": chat["updated"],
        "packed": [],
        "links": {},
        "lost_files": [],
    }


def _name_of(part: Part, reply: Any) -> str:
    """An image often has no name, or none that tells a viewer what it is."""
    name = part.get("name") or part["type"]
    if part["type"] == "image" and not _HAS_EXTENSION.test(name):
        declared = _IMAGE_TYPE.search(reply["headers"].get("content-type", ""))
        kinds = [kind for start, kind in _IMAGE_BY_BASE64.items() if reply["base64"].startswith(start)]
        name += "." + (kinds[0] if kinds else declared.groups[1] if declared else "bin")
    return safe_name(name)
