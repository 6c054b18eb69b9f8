"""The words in data of an unknown shape, so that a new kind of card or tool does not take the answer away."""

from typing import Any

from ctxport.core.model import Part, unknown_part
from ctxport.core.runtime.boundary import Regex, parse_json

_DEEPEST = 12
_PLUMBING_KEY = Regex(
    r"(?:^|_)(?:ids?|uuids?|type|kind|status|token|signature|secret|timestamp|time|at|mime|__typename)$"
    r"|[a-z](?:Ids?|Uuids?|Type|Kind|Status|Token|Signature|Secret|Timestamp|Time|At)$"
)
_TEXT_KEY = Regex("(?:text|content|body|title|subject|answer|question|label|code|markdown|options?)$", "i")
_WORDS = Regex(r"\S\s+\S|[^\x00-\x7f]{2}")
_ADDRESS = Regex(r"^\s*(?:data:|[a-z-]+://)\S*\s*$")  # it may be signed
_JSON = Regex(r"^\s*[\[{]")


def prose_in(data: Any) -> str:
    """Each text in the data once, in order, without its ids, states, tokens and addresses."""
    found: list[str] = []
    _gather(data, "text", 0, found)
    seen: set[str] = set()
    fresh = []
    for text in found:
        if text not in seen:
            seen.add(text)
            fresh.append(text)
    return "\n\n".join(fresh)


def is_plumbing(key: str) -> bool:
    return _PLUMBING_KEY.test(key)


def is_prose(key: str, text: str) -> bool:
    return text.strip() != "" and not _ADDRESS.test(text) and (_TEXT_KEY.test(key) or _WORDS.test(text))


def may_be_json(text: str) -> bool:
    return _JSON.test(text)


def _gather(data: Any, key: str, depth: int, found: list[str]) -> None:
    if depth > _DEEPEST:
        return
    if isinstance(data, list):
        for item in data:
            _gather(item, key, depth + 1, found)
    elif isinstance(data, dict):
        for name, member in data.items():
            if not is_plumbing(name):
                _gather(member, name, depth + 1, found)
    elif isinstance(data, str):
        nested = parse_json(data) if may_be_json(data) else None
        if nested is not None:
            _gather(nested, key, depth + 1, found)
        elif is_prose(key, data):
            found.append(data.strip("\r\n"))


def tool_parts(name: str, given: str, result: str, asides: Regex) -> list[Part]:
    """A call and its result. Any tool that `asides` does not name may have made the answer, so its words show."""
    call: Part = {"type": "tool_call", "text": given}
    output: Part = {"type": "tool_result", "text": result}
    if name:
        call["name"] = name
    if not asides.test(name):
        call["text"] = prose_in(given) or given
        call["shown"] = True
        output["shown"] = True
    return [call, output] if result else [call]


def unknown_block(what: str, data: Any) -> Part:
    """A placeholder that keeps the words of what it stands for. The engine adds the warning."""
    part = unknown_part(what)
    part["text"] = prose_in(data)
    return part
