"""A writer of folders, in portable code, so that the tests run it on CPython and in Chromium."""

from ctxport.bundle.file_names import own_name
from ctxport.bundle.folder.contents import Folder
from ctxport.bundle.folder.entries import entry_in, may_replace
from ctxport.bundle.folder.files import ChatFiles
from ctxport.bundle.folder.index import index_text, note, notes_in
from ctxport.bundle.markdown import render


async def topped_up(files, chats, pattern, now, missing):
    """The folder's files by name, once the chats are written to it."""
    folder = Folder()
    for name, text in files.items():
        folder.read(name, text)
    written = []
    for chat in chats:
        entry = await folder.entry_for(chat, pattern, now)
        if may_replace(await folder.held(chat), entry):
            files[entry["name"]] = render(chat, {}, entry["date"])["text"]
            folder.add(entry)
            written.append(entry["url"])
    notes = notes_in(files.get(folder.index_name(), ""), written)
    notes["missing"] += [note(*gap) for gap in missing]
    files[folder.index_name()] = index_text(folder.entries(), notes, {"chatgpt": "ChatGPT", "claude": "Claude"})
    return files


def placed(chat_name, earlier, files):
    paths = ChatFiles(chat_name, earlier)
    return [paths.place(*file) for file in files]


FUNCTIONS = {"entry_in": entry_in, "own_name": own_name, "placed": placed, "topped_up": topped_up}


async def call(name, given):
    return await FUNCTIONS[name](*given) if name in ("own_name", "topped_up") else FUNCTIONS[name](*given)
