"""A ledger from a folder that the user has chosen, whoever wrote it."""

from collections.abc import Awaitable
from typing import Protocol

from ctxport.bundle.folder.contents import Folder
from ctxport.bundle.folder.entries import HEAD_BYTES, Entry, entry_in
from ctxport.bundle.folder.index import notes_in
from ctxport.bundle.folder.links import Link, lacks_a_file, links_in, worth_keeping
from ctxport.bundle.folder.twins import TWINS, Twin, is_twin_of, twin_path
from ctxport.core.model import Summary
from ctxport.core.runtime.boundary import composed
from ctxport.core.text.links import link_target
from ctxport.history.compare import Held
from ctxport.pages.export.ledger import Ledger, empty_ledger


class File(Protocol):
    webkitRelativePath: str
    """It starts with the folder's own name."""

    def slice(self, start: int, end: int, /) -> "File": ...
    def text(self) -> Awaitable[str]: ...


async def ledger_from(files: list[File], source: str, server: str, chats: list[Summary], old: Ledger) -> Ledger:
    ledger = empty_ledger()
    folder = Folder()
    at_top = {file.webkitRelativePath.split("/")[1]: file for file in files}
    for name, file in at_top.items():
        is_markdown = name.lower().endswith(".md") and file.webkitRelativePath.count("/") == 1
        head = await file.slice(0, HEAD_BYTES).text() if is_markdown else ""
        folder.read(name, head)
        entry = entry_in(name, head)
        if entry:
            ledger["entries"].append(entry)
        else:
            ledger["others"].append(name)
    if folder.index_name() in at_top:
        ledger["index_name"] = folder.index_name()
        ledger["index"] = await at_top[folder.index_name()].text()
    missing = "\n".join(notes_in(ledger["index"], [])["missing"])
    paths = {composed("/".join(file.webkitRelativePath.split("/")[1:])): file for file in files}
    ledger["twins"] = {}
    for chat in chats:
        found = folder.find(source, chat["id"], server)
        if found:
            links = links_in(await at_top[found["name"]].text())
            lacks_files = lacks_a_file(links) or f"({link_target(chat['url'])})" in missing
            # Under another id it is from a data export, which has less than the site however new it is.
            entry = found if found["id"].lower() == chat["id"].lower() else found | {"updated": ""}
            held = _held(entry, lacks_files, old["held"].get(chat["id"]))
            alive: list[Link] = [link if composed(link["path"]) in paths else link | {"path": ""} for link in links]
            ledger["held"][chat["id"]] = held if alive == links else held | {"lacks_files": True}
            twins = await _twins_of(found, paths)
            if held is old["held"].get(chat["id"]):  # the Markdown may since have been written again, with its files
                twins = [twin for twin in twins if twin in old.get("twins", {}).get(chat["id"], [])]
            ledger["twins"][chat["id"]] = twins
            kept = worth_keeping(alive)
            if kept:
                ledger["links"][chat["id"]] = kept
    return ledger


async def _twins_of(entry: Entry, paths: dict[str, File]) -> list[Twin]:
    found: list[Twin] = []
    for twin in TWINS:
        file = paths.get(composed(twin_path(entry["name"], twin)))
        if file and is_twin_of(entry, await file.slice(0, HEAD_BYTES).text()):
            found.append(twin)
    return found


def _held(entry: Entry, lacks_files: bool, known: Held | None) -> Held:
    """The ledger knows more of a copy that was written from here."""
    if known and known["updated"] and [known["updated"], known["partial"]] == [entry["updated"], entry["partial"]]:
        return known
    return {"updated": entry["updated"], "listed": "", "partial": entry["partial"], "lacks_files": lacks_files}
