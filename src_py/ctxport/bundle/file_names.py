"""File names that are safe on Windows, macOS and Linux, whatever a title holds."""

from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import Regex, encode_component, field
from ctxport.core.text.links import one_line, well_formed

DEFAULT_PATTERN = "{date} {title}"

_VARIABLE = Regex(r"\{(title|site|date|id)\}")
_FORBIDDEN = Regex(r"[<>:\x22/\\|?*]")
_INVISIBLE = Regex(r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufff9-\ufffb\ufffe\uffff]")
_DEVICE = Regex(r"^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d\xb9\xb2\xb3]) *(?:\.|$)", "i")
_EXTENSION = Regex(r"\.[a-zA-Z\d]{1,10}$")
# File systems allow 255 bytes. The rest is room for a suffix, and for the folders above on Windows.
_MOST_BYTES = 150
_MOST_TITLE_BYTES = 90


def file_name(pattern: str, conversation: Conversation, extension: str) -> str:
    """Fill `{title}`, `{site}`, `{date}` (when the chat began) and `{id}`. The extension is given without its dot."""
    values = {
        "title": _shortened(_cleaned(conversation["title"]), _MOST_TITLE_BYTES) or "Untitled",
        "site": conversation["source"],
        "date": (conversation["created"] or conversation["updated"])[:10],
        "id": conversation["id"],
    }
    return _safe_stem(_VARIABLE.sub(pattern, lambda found: field(values, found.groups[1]))) + "." + extension


def safe_name(name: str) -> str:
    """Any name, such as an upload's, as one step of a path. Its extension is kept."""
    cut = _extension_start(name)
    return _safe_stem(name[:cut]) + name[cut:]


def with_suffix(name: str, suffix: str) -> str:
    cut = _extension_start(name)
    return f"{name[:cut]} ({suffix}){name[cut:]}"


class UniqueNames:
    """The names of one folder. Two that differ only in case count as the same."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, name: str) -> str:
        """The name itself if it is free, else with ` (2)`, ` (3)` and so on before the extension."""
        key = _folded(name)
        unique = name
        while _folded(unique) in self._uses:
            self._uses[key] += 1
            unique = with_suffix(name, str(self._uses[key]))
        self._uses[_folded(unique)] = 1
        return unique


def _folded(name: str) -> str:
    return name.upper().lower()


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
    kept = []
    for character in text:
        most_bytes -= max(1, len(encode_component(character)) // 3)
        if most_bytes < 0:
            break
        kept.append(character)
    return "".join(kept).rstrip(". ")
