"""Documents that a conversation writes and then edits. Each appears once, in its final state, where it last changed."""

from ctxport.core.hooks import HookContext
from ctxport.core.model import Part

_LANGUAGES = {"md": "markdown", "txt": "text", "py": "python", "js": "javascript", "ts": "typescript", "sh": "bash"}


def note(label: str) -> Part:
    """One line that says what a tool did."""
    return {"type": "tool_call", "text": "", "name": label, "shown": True}


def language_of(file_name: str) -> str:
    """The extension, or the whole name of a file like `Makefile`."""
    ending = file_name.split("/")[-1].split(".")[-1].lower()
    return _LANGUAGES.get(ending) or ending


def replace_literally(text: str, old: str, new: str, everywhere: bool) -> str | None:
    """None unless `old` occurs exactly once, or at all if it is to be replaced everywhere."""
    pieces = text.split(old) if old else []
    return new.join(pieces) if len(pieces) == 2 or (everywhere and len(pieces) > 2) else None


class Documents:
    """Each call is given the `note` that holds its place in a message, and turns it into what belongs there."""

    def __init__(self) -> None:
        self._latest: dict[str, Part] = {}
        self._failures: dict[str, list[Part]] = {}

    def current(self, key: str) -> Part | None:
        return self._latest.get(key)

    def write(self, place: Part, key: str, name: str, language: str, text: str) -> None:
        """The whole text. An empty name or language keeps the earlier one."""
        for failure in self._failures.get(key, []):
            _supersede(failure, name or key)
        self._failures[key] = []
        self._put(place, key, name, language, text)

    def edit(self, place: Part, key: str, text: str | None, change: str) -> None:
        """The text after an edit, or None if it could not be replayed: then `change` shows what was asked for."""
        earlier = self.current(key)
        if text is not None:
            self._put(place, key, "", "", text)
            return
        name = key if earlier is None else earlier.get("name", key)
        _become(place, {"type": "unknown", "text": change, "name": f"an edit to {name} that could not be replayed"})
        self._failures.setdefault(key, []).append(place)

    def _put(self, place: Part, key: str, name: str, language: str, text: str) -> None:
        earlier = self.current(key)
        if earlier is not None:
            name = name or earlier.get("name", "")
            language = language or earlier.get("language", "")
            if "file" in earlier:
                place["file"] = earlier.pop("file")
            _supersede(earlier, earlier.get("name", key))
        _become(place, {"type": "document", "text": text, "name": name or key, "language": language})
        self._latest[key] = place


def documents_of(ctx: HookContext) -> Documents:
    if "documents" not in ctx.state:
        ctx.state["documents"] = Documents()
    documents: Documents = ctx.state["documents"]
    return documents


def _supersede(part: Part, name: str) -> None:
    _become(part, note(f"worked on {name}; its final version is below"))


def _become(place: Part, part: Part) -> None:
    place.pop("shown", None)
    place.pop("language", None)
    place.update(part)
