"""What a folder holds, and so which file is a chat's."""

from ctxport.bundle.file_names import UniqueNames, id_hash, own_name
from ctxport.bundle.folder.entries import Entry, entry_in, entry_of, fields_in
from ctxport.bundle.folder.files import FILES
from ctxport.core.identity import chat_key
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.links import host_of

INDEX = "index.md"
_PACKED_UUID = Regex(r"-([A-Za-z0-9_.-]{21}[AQgw])$")
_BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
_HEX = "0123456789abcdef"
_HASH = Regex(r"\(([\da-f]{8})\)(?: \(\d+\))?\.\w+$")


class Folder:
    """Tell it of every file with `read` or `add` before asking it for a name."""

    def __init__(self, extension: str = "md") -> None:
        self._extension = extension
        self._names = UniqueNames()
        self._names.reserve(FILES)
        self._indexes: list[str] = []
        self._files: dict[str, dict[str, Entry]] = {}
        """By chat, then by name. A file that tells no id is kept under the hash in its name."""
        self._keys: dict[str, str] = {}
        """The chat's key, by name."""

    def read(self, name: str, head: str) -> None:
        """Any file or folder at the top level, with its first `HEAD_BYTES` if it is Markdown."""
        entry = entry_in(name, head)
        if entry:
            self.add(entry)
            return
        self._names.reserve(name)
        if fields_in(head).get("bundle") == "index" and name.lower().startswith("index"):
            self._indexes.append(name)

    def add(self, entry: Entry) -> None:
        """A file that is there, or has just been written."""
        self.remove(entry)
        self._names.reserve(entry["name"])
        key = chat_key(entry["source"], entry["id"] or _hash_in(entry["name"]))
        self._files.setdefault(key, {})[entry["name"]] = entry
        self._keys[entry["name"]] = key

    def remove(self, entry: Entry) -> None:
        self._names.release(entry["name"])
        if entry["name"] in self._keys:
            del self._files[self._keys.pop(entry["name"])][entry["name"]]

    def find(self, source: str, chat_id: str, server: str = "") -> Entry | None:
        """A chat's file. `server` tells the servers of a self-hosted site apart."""
        files = self._files.get(chat_key(source, chat_id)) or self._files.get(chat_key(source, _uuid_in(chat_id)), {})
        host = host_of(server)
        return _best([entry for entry in files.values() if not host or host_of(entry["url"]) in ("", host)])

    async def without_id(self, conversation: Conversation) -> list[Entry]:
        """The files that only the hash in their names ties to the chat."""
        return list(self._files.get(chat_key(conversation["source"], "#" + await id_hash(conversation)), {}).values())

    async def held(self, conversation: Conversation) -> Entry | None:
        """With neither an id nor a start, two chats that begin alike may be different ones."""
        found = self.find(conversation["source"], conversation["id"], conversation.get("origin", ""))
        if found or not (conversation["id"] or conversation["created"]):
            return found
        return _best(await self.without_id(conversation))

    async def entry_for(self, conversation: Conversation, pattern: str, now_iso: str) -> Entry:
        """The file that this copy would be. A chat keeps its name, and an unchanged chat its `date` too."""
        held = await self.held(conversation)
        name = held["name"] if held else self._names.free(await own_name(pattern, conversation, self._extension))
        entry = entry_of(name, conversation, now_iso)
        if held and held["date"] and _state(entry) == _state(held):
            entry["date"] = held["date"]
        return entry

    def entries(self) -> list[Entry]:
        """One for each chat."""
        return [ranked[0] for ranked in self._ranked()]

    def doubles(self) -> list[tuple[Entry, Entry]]:
        """Each further file of a chat, with the one that is kept up to date."""
        return [(other, ranked[0]) for ranked in self._ranked() for other in ranked[1:]]

    def index_name(self) -> str:
        """`index.md` or `index.html`, unless the user has a file of that name."""
        ending = ".html" if self._extension == "html" else ".md"
        usual = "index" + ending
        if self._indexes:
            return usual if usual in self._indexes else sorted(self._indexes)[0]
        return usual if self._names.free(usual) == usual else self._names.free("index (CtxPort)" + ending)

    def _ranked(self) -> list[list[Entry]]:
        chats: dict[str, list[Entry]] = {}
        for key, files in self._files.items():
            for entry in files.values():
                apart = host_of(entry["url"]) if entry["id"] else entry["name"]
                chats.setdefault(key + " " + apart, []).append(entry)
        return [_best_first(files) for files in chats.values()]


def _hash_in(name: str) -> str:
    found = _HASH.search(name)
    return "#" + (found.groups[1] if found else name)


def _uuid_in(slug: str) -> str:
    """A site may know a chat by a slug that ends with a UUID in base64, while its data export has only the UUID."""
    found = _PACKED_UUID.search(slug)
    if found is None:
        return ""
    sixes = [_BASE64.find(letter) for letter in found.groups[1].replace(".", "-")]
    twelves = [sixes[at] * 64 + sixes[at + 1] for at in range(0, len(sixes), 2)]
    digits = "".join([_HEX[bits // 256] + _HEX[bits // 16 % 16] + _HEX[bits % 16] for bits in twelves])
    return "-".join([digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:32]])


def _state(entry: Entry) -> list[object]:
    return [entry["updated"], entry["title"], entry["partial"]]


def _best(files: list[Entry]) -> Entry | None:
    return _best_first(files)[0] if files else None


def _best_first(files: list[Entry]) -> list[Entry]:
    """Whole, then newest. Of equals, the one with a hash: a copy that the user made has another ending."""
    if len(files) < 2:
        return files
    return sorted(files, key=_rank)[::-1]


def _rank(entry: Entry) -> str:
    whole, hashed = int(not entry["partial"]), int(_HASH.test(entry["name"]))
    return f"{whole} {entry['updated']} {hashed} {entry['date']} {entry['name']}"
