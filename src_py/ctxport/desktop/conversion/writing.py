"""The output folder: a file for each chat, and the index."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count, product
from pathlib import Path
from typing import Literal

from ctxport.bundle.file_names import DEFAULT_PATTERN, with_suffix
from ctxport.bundle.folder.contents import Folder
from ctxport.bundle.folder.entries import HEAD_BYTES, Entry, body_of, entry_of, fields_in, may_replace
from ctxport.bundle.folder.files import FILES
from ctxport.bundle.folder.index import index_text, note, notes_in
from ctxport.bundle.folder.links import earlier_paths
from ctxport.bundle.html.pictures import files_in
from ctxport.bundle.options import FORMATS, Bundle, Options
from ctxport.bundle.renderers import JSON_FILE, Renderer
from ctxport.bundle.selection import Selection
from ctxport.core.errors import CtxPortError
from ctxport.core.model import Conversation
from ctxport.core.notices import in_english, notice
from ctxport.desktop.conversion.attaching import Attachments, FileReport, FileSource, replacing
from ctxport.desktop.conversion.copies import ChatFile, guesses_its_branch, json_entry
from ctxport.desktop.coroutines import result_of
from ctxport.desktop.imports.formats import SITE_NAMES, is_abridged
from ctxport.desktop.imports.formats.slugs import thread_of
from ctxport.desktop.imports.problems import Problem
from ctxport.desktop.terminal import encodable

REPLACED = "replaced"
"""The subfolder for files with messages that their successors lack."""
_VARYING_FIELDS = {"date", "created", "updated", "url", "model", "warnings"}
"""Two copies of a chat may differ in these by themselves."""
_OTHER_OPTIONS: list[Options] = [
    {"thinking": thinking, "tools": tools, "timestamps": timestamps}
    for thinking, tools, timestamps in product([False, True], repeat=3)
]


@dataclass(slots=True)
class Saved:
    """What became of a chat."""

    outcome: Literal["written", "unchanged", "older", "partial", "poorer", "starts elsewhere"]
    entry: Entry
    is_new: bool = False
    has_warnings: bool = False
    files: FileReport | None = None
    set_aside: str = ""
    """The path within the folder of the file that it replaced, if that has been kept."""
    has_new_format: bool = False


class Output:
    def __init__(self, path: Path, renderer: Renderer, options: Options, uploads: FileSource, now_iso: str) -> None:
        """Makes the folder, and reads what it holds."""
        self._path = path
        self._renderer = renderer
        self._options = options | {"uncounted": True}
        self._uploads = uploads
        self._folder = Folder(renderer["extension"])
        self._now = now_iso
        self._taken: set[str] = set()
        self.saved: dict[str, Saved] = {}
        path.mkdir(parents=True, exist_ok=True)
        for file in sorted(path.iterdir()):
            self._read(file)
        self._threads = {thread_of(entry["source"], entry["id"]): entry["id"] for entry in self._folder.entries()}
        """The ids under which the folder has the chats that can have two."""

    def save(self, key: str, conversation: Conversation) -> Saved:
        """Each call for one key brings a better copy than the last."""
        is_forced = self._take_back(key)
        held, entry = self._place(conversation)
        self._taken.add(entry["name"])
        if held is None or is_forced:
            saved = self._write(conversation, entry, held, is_forced=is_forced)
        elif self._has_more(held, conversation):
            saved = Saved("poorer", entry)
        elif may_replace(held, entry):
            saved = self._write(conversation, entry, held)
        elif entry["partial"]:
            saved = Saved("partial", entry)
        else:
            is_elsewhere = self._starts_elsewhere(conversation, self._file(held))
            saved = Saved("starts elsewhere" if is_elsewhere else "older", entry)
        self.saved[key] = saved
        return saved

    def overwrite(self, key: str, conversation: Conversation) -> Saved:
        """For a caller that keeps the earlier versions itself."""
        held, entry = self._place(conversation)
        self._taken.add(entry["name"])
        self.saved[key] = self._write(conversation, entry, held, is_forced=True, sets_aside=False)
        return self.saved[key]

    def file_of(self, conversation: Conversation) -> Path | None:
        held, _ = self._place(conversation)
        return self._path / held["name"] if held else None

    def only_adds(self, conversation: Conversation, file: Path) -> bool:
        """Whether the file is this chat's as far as the turns that it counts, with no change of the user's."""
        before = _text_of(file)
        held = ChatFile(before)
        turns = Selection(conversation["messages"], self._options).turns[: held.turns() or None]
        start = conversation | {"messages": [turn["message"] for turn in turns]}
        text = self._render(start, self._now, {"file_links": earlier_paths(start, self._options, held.links)})["text"]
        fields = fields_in(text)
        changed = {key for key, _ in fields_in(before).items() - fields.items()}
        return body_of(text).rstrip() == body_of(before).rstrip() and changed <= _VARYING_FIELDS & fields.keys()

    def doubles(self) -> list[tuple[Entry, Entry]]:
        return self._folder.doubles()

    def write_index(self, unread: list[Problem], site_names: dict[str, str]) -> None:
        if self._renderer is JSON_FILE:
            return
        path, entries = self._path / self._folder.index_name(), self._folder.entries()
        before = _text_of(path).replace("\r\n", "\n") if path.exists() else ""
        written = [saved for saved in self.saved.values() if saved.outcome == "written" or not before]
        has_file = {entry["url"] for entry in entries}
        lacking = [(each.chat, each) for each in unread if each.chat and each.chat.url not in has_file]
        notes = notes_in(before, [saved.entry["url"] for saved in written] + [chat.url for chat, _ in lacking])
        for chat, problem in lacking:
            if problem.loses_something:
                notes["missing"].append(note(chat.title, chat.url, f"It {problem.what}"))
            else:
                notes["empty"].append(note(chat.title, chat.url))
        for saved in written:
            lost = saved.files.lost if saved.files else []
            notes["missing"] += [note(saved.entry["title"], saved.entry["url"], why, name) for name, why in lost]
        text = encodable(index_text(entries, notes, SITE_NAMES | site_names))
        if self._renderer.get("is_page"):
            from ctxport.bundle.html.index import index_page
            from ctxport.desktop.rendering import make_kit

            text = index_page(make_kit(), text)
        if text != before and (entries or before):
            with replacing(path) as unfinished:
                unfinished.write_bytes(text.encode())

    def _read(self, file: Path) -> None:
        head = ""
        with suppress(OSError):  # what cannot be read is left alone, as the user's
            if file.suffix.lower() == "." + self._renderer["extension"] and file.is_file():
                with file.open("rb") as opened:
                    head = opened.read(HEAD_BYTES).decode(errors="replace")
        if self._renderer is JSON_FILE and '"ctxport"' in head and (entry := json_entry(file.name, _text_of(file))):
            self._folder.add(entry)
        else:
            self._folder.read(file.name, head)

    def _file(self, entry: Entry) -> ChatFile:
        return ChatFile(_text_of(self._path / entry["name"]))

    def _has_more(self, held: Entry, conversation: Conversation) -> bool:
        """It knows a branch that this copy guesses. Or this one is abridged, and it is not or has an earlier start."""
        is_guess = guesses_its_branch(conversation) and conversation["updated"][:19] == held["updated"][:19]
        if held["partial"] or not (is_guess or is_abridged(conversation["warnings"])):
            return False
        file = self._file(held)
        if is_guess:
            return not file.guesses_its_branch
        return not file.is_abridged or "" < file.start < conversation["created"][:19]

    def _starts_elsewhere(self, conversation: Conversation, file: ChatFile) -> bool:
        """Then it is no mere earlier state of the file: an agent may go on with a chat in a second transcript."""
        if file.start in ("", conversation["created"][:19]):
            return False
        return not any(file.has_turns_of(each) for each in self._as_it_could_be(conversation, file.format))

    def _as_it_could_be(self, conversation: Conversation, its_format: str) -> Iterator[ChatFile]:
        """With each choice of options, since a file does not say with which it was written."""
        for changes in _OTHER_OPTIONS:
            with suppress(CtxPortError):  # it has nothing in that format
                chosen = changes | {"format": its_format} if its_format in FORMATS else changes
                yield ChatFile(self._render(conversation, "", chosen)["text"])

    def _take_back(self, key: str) -> bool:
        """Removes a file that this run made, so that the better copy names it. True where the run rewrote one."""
        saved = self.saved.pop(key, None)
        if saved is None or not saved.is_new:
            return saved is not None and saved.outcome == "written"
        self._folder.remove(saved.entry)
        (self._path / saved.entry["name"]).unlink(missing_ok=True)
        for path in saved.files.copied if saved.files else []:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
        return False

    def _place(self, conversation: Conversation) -> tuple[Entry | None, Entry]:
        """The chat's present file, and the one that this copy would be."""
        if thread := thread_of(conversation["source"], conversation["id"]):
            conversation = conversation | {"id": self._threads.setdefault(thread, conversation["id"])}
        if conversation["id"] or conversation["created"]:
            held = result_of(self._folder.held(conversation))
        elif held := self._held_by_text(conversation):
            return held, entry_of(held["name"], conversation, held["date"])
        return held, result_of(self._folder.entry_for(conversation, DEFAULT_PATTERN, self._now))

    def _held_by_text(self, conversation: Conversation) -> Entry | None:
        """Of the files that begin as it does, and that no other chat of this run has taken."""
        alike = [each for each in result_of(self._folder.without_id(conversation)) if each["name"] not in self._taken]
        copy = ChatFile(self._render(conversation, "", {})["text"])
        likeness, best = max(
            ((copy.likeness(self._file(each)), each) for each in alike), key=lambda pair: pair[0], default=(0, None)
        )
        return best if likeness else None

    def _write(
        self,
        conversation: Conversation,
        entry: Entry,
        held: Entry | None,
        *,
        is_forced: bool = False,
        sets_aside: bool = True,
    ) -> Saved:
        """Unless it `is_forced`, a file of the same time stays if this copy adds nothing to it."""
        target = self._path / entry["name"]
        before = _text_of(target) if held else ""
        earlier = ChatFile(before).links if FILES + "/" in before else []
        page = files_in(before) if self._renderer.get("is_page") else None
        files = Attachments(self._path, entry["name"], self._uploads, page)
        files.plan(conversation, self._options, earlier)

        def render(changes: Options) -> Bundle:
            lost = [in_english(notice("file_lost", name, why)) for name, why in files.lost]
            warned = conversation | {"warnings": conversation["warnings"] + lost}
            return self._render(warned, entry["date"], changes | {"file_links": files.links})

        bundle = render({})
        stays = bundle["text"] == before
        if held and not (stays or is_forced) and entry["updated"] <= held["updated"]:
            old, others = ChatFile(before), (render(changes)["text"] for changes in _OTHER_OPTIONS)
            stays = entry["partial"] >= held["partial"] and not ChatFile(bundle["text"]).adds_to(old, others)
            if stays and self._starts_elsewhere(conversation, old):
                return Saved("starts elsewhere", entry)
        files.copy([link["path"] for link in earlier] if stays else None)
        report = files.report() if files.links else None
        if stays or (files.faults and render({})["text"] == before):
            return Saved("written" if is_forced else "unchanged", entry, files=report)
        if files.faults or entry["date"] != self._now:
            entry["date"] = self._now
            bundle = render({})
        saved = Saved("written", entry, held is None, bool(bundle["warnings"]), report)
        if held and sets_aside:
            old, new = ChatFile(before), ChatFile(bundle["text"])
            saved.has_new_format = new.format != old.format
            if not any(each.has_turns_of(old) for each in chain([new], self._as_it_could_be(conversation, old.format))):
                saved.set_aside = self._set_aside(target)
        with replacing(target) as unfinished:
            unfinished.write_bytes(bundle["text"].encode())
        self._folder.add(entry)
        return saved

    def _set_aside(self, file: Path) -> str:
        folder = self._path / REPLACED
        folder.mkdir(exist_ok=True)
        names = chain([file.name], (with_suffix(file.name, str(number)) for number in count(2)))
        name = next(name for name in names if not (folder / name).exists())
        with replacing(folder / name) as unfinished:
            shutil.copy2(file, unfinished)
        return f"{REPLACED}/{name}"

    def _render(self, conversation: Conversation, date: str, changes: Options) -> Bundle:
        bundle = self._renderer["render"](conversation, self._options | changes, date)
        bundle["text"] = encodable(bundle["text"])
        return bundle


def _text_of(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", "replace")
