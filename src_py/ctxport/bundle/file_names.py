"""File names that are safe on Windows, macOS and Linux and in Obsidian's links, whatever a title holds."""

from ctxport.core.model import Conversation, Message
from ctxport.core.runtime.boundary import Regex, composed, encode_component, field, local_day, sha256_hex, to_json
from ctxport.core.text.links import one_line, well_formed

DEFAULT_PATTERN = "{date} {title}"

_VARIABLE = Regex(r"\{(title|site|date|local_date|id)\}")
# What Windows refuses, then what breaks a link in Obsidian.
_FORBIDDEN = Regex(r"[<>:\x22/\\|?*#^\[\]]|%{2,}")
_INVISIBLE = Regex(r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufff9-\ufffb\ufffe\uffff]")
_DEVICE = Regex(r"^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d\xb9\xb2\xb3]) *(?:\.|$)", "i")
_EXTENSION = Regex(r"\.[a-zA-Z\d]{1,10}$")
# File systems allow 255 bytes. The rest is room for a suffix, and for the folders above on Windows.
_MOST_BYTES = 150
_MOST_TITLE_BYTES = 90
_MOST_COMPOSED_BYTES = 200
_ASCII = Regex(r"^[\x00-\x7f]*$")
_UNMISTAKABLE_ID = Regex(r"^[\w-]{16,}$")


def file_name(pattern: str, conversation: Conversation, extension: str) -> str:
    """Fill the pattern. `{date}` is the day the chat began, in UTC. The extension is given without its dot."""
    began = conversation["created"] or conversation["updated"]
    values = {
        "title": _shortened(_cleaned(conversation["title"]), _MOST_TITLE_BYTES) or "Untitled",
        "site": conversation["source"],
        "date": began[:10],
        "local_date": local_day(began) if "{local_date}" in pattern else "",
        "id": conversation["id"],
    }
    return _safe_stem(_VARIABLE.sub(pattern, lambda found: field(values, found.groups[1]))) + "." + extension


async def own_name(pattern: str, conversation: Conversation, extension: str) -> str:
    """The name in a folder of chats, which no other chat has: it holds the id, or else ends with the id's hash."""
    plain = file_name(pattern, conversation, extension).removesuffix("." + extension)
    stem = _shortened(composed(plain), _MOST_COMPOSED_BYTES)
    if "{id}" in pattern and _UNMISTAKABLE_ID.test(conversation["id"]) and conversation["id"] in stem:
        return f"{stem}.{extension}"
    return f"{stem} ({await id_hash(conversation)}).{extension}"


async def id_hash(conversation: Conversation) -> str:
    """A chat with no id is told by how it starts."""
    told_by = conversation["id"] or to_json([conversation["created"], _as_first_hashed(conversation["messages"][0])])
    return (await sha256_hex(well_formed(told_by)))[:8]


def _as_first_hashed(message: Message) -> dict[str, object]:
    """Without the fields that came later, which would change the names in existing folders."""
    parts = [{key: value for key, value in part.items() if key != "citations"} for part in message["parts"]]
    return {key: parts if key == "parts" else value for key, value in message.items() if key != "id"}


def safe_name(name: str) -> str:
    """Any name, such as an upload's, as one step of a path. Its extension is kept."""
    name = composed(name)
    cut = _extension_start(name)
    return _safe_stem(name[:cut]) + name[cut:]


def with_suffix(name: str, suffix: str) -> str:
    cut = _extension_start(name)
    return f"{name[:cut]} ({suffix}){name[cut:]}"


class UniqueNames:
    """The names of one folder. Two that differ only in case or in Unicode normalisation count as the same."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def free(self, name: str) -> str:
        """The name itself if it is free, else with ` (2)`, ` (3)` and so on before the extension."""
        key = _folded(name)
        unique = name
        while _folded(unique) in self._uses:
            unique = with_suffix(name, str(self._uses[key] + 1))
            if _folded(unique) in self._uses:
                self._uses[key] += 1
        return unique

    def reserve(self, name: str) -> None:
        self._uses.setdefault(_folded(name), 1)

    def release(self, name: str) -> None:
        self._uses.pop(_folded(name), None)

    def claim(self, name: str) -> str:
        unique = self.free(name)
        self.reserve(unique)
        return unique


def _folded(name: str) -> str:
    return composed(composed(name).upper().lower())


def extension_of(name: str) -> str:
    """With its dot, or `""`."""
    found = _EXTENSION.search(name)
    return "" if found is None else found.groups[0]


def _extension_start(name: str) -> int:
    return len(name) - len(extension_of(name))


def _cleaned(text: str) -> str:
    return one_line(_FORBIDDEN.sub(_INVISIBLE.sub(well_formed(text), ""), " ")).strip(". ")


def _safe_stem(text: str) -> str:
    stem = _shortened(_cleaned(text).lstrip("-~. "), _MOST_BYTES) or "Untitled"
    return "_" + stem if _DEVICE.test(stem) else stem


def _shortened(text: str, most_bytes: int) -> str:
    if len(text if _ASCII.test(text) else encode_component(text)) <= most_bytes:
        return text.rstrip(". ")
    kept = []
    for character in text:
        most_bytes -= max(1, len(encode_component(character)) // 3)
        if most_bytes < 0:
            break
        kept.append(character)
    return "".join(kept).rstrip(". ")
