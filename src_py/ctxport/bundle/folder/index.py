"""A folder's `index.md`. The same entries and notes give the same bytes."""

from typing_extensions import TypedDict

from ctxport.bundle.folder.entries import Entry, body_of
from ctxport.bundle.front_matter import quoted, word
from ctxport.core.runtime.boundary import encode_component
from ctxport.core.text.links import link, link_target, literal

_MISSING = "## Missing"
_EMPTY = "## Empty conversations"


class Notes(TypedDict):
    """What has no file, as lines from `note`. Only the index holds these, so each writer carries them over."""

    missing: list[str]
    empty: list[str]


def note(title: str, url: str, reason: str = "", file: str = "") -> str:
    """About a chat, or about one of its files."""
    subject = (f"The file {literal(file)} in " if file else "") + link(title or "Untitled", url)
    return f"- {subject}: {literal(reason)}" if reason else "- " + subject


def notes_in(index: str, settled_urls: list[str]) -> Notes:
    """An earlier index's notes, less those about the chats at these addresses."""
    settled = {link_target(url) for url in settled_urls if url}
    sections: dict[str, list[str]] = {_MISSING: [], _EMPTY: []}
    lines: list[str] = []
    for line in body_of(index).split("\n"):
        if line.startswith("#"):
            lines = sections.get(line.strip(), [])
        elif line.startswith("- ") and not any(rest.split(")")[0] in settled for rest in line.split("](")[1:]):
            lines.append(line)
    return {"missing": sections[_MISSING], "empty": sections[_EMPTY]}


def index_text(entries: list[Entry], notes: Notes, site_names: dict[str, str]) -> str:
    """`site_names` are by `source`."""
    sources = sorted({entry["source"] for entry in entries})
    names = {source: literal(site_names.get(source, source)) for source in sources}
    is_partial = bool(notes["missing"]) or any(entry["partial"] for entry in entries)
    lines = ["---", "ctxport: v2", "bundle: index"]
    if len(sources) == 1:
        lines.append("source: " + word(sources[0]))
    if entries:
        lines.append("date: " + quoted(sorted([entry["date"] for entry in entries])[-1]))
    lines += [f"conversations: {len(entries)}", "partial: " + ("true" if is_partial else "false"), "---", ""]
    lines.append(f"# {names[sources[0]]} export" if len(sources) == 1 else "# Chat export")
    if notes["missing"]:
        lines += ["", _MISSING, "", "This export is partial.", ""] + _once_each(notes["missing"])
    lines += ["", "## Conversations"]
    newest_first = sorted(entries, key=lambda entry: entry["updated"] + " " + _target(entry))[::-1]
    for source in sources:
        lines += ["", "### " + names[source], ""] if len(sources) > 1 else [""]
        lines += [_line(entry) for entry in newest_first if entry["source"] == source]
    if notes["empty"]:
        lines += ["", _EMPTY, ""] + _once_each(notes["empty"])
    return "\n".join(lines) + "\n"


def _target(entry: Entry) -> str:
    return link_target(encode_component(entry["name"]))


def _line(entry: Entry) -> str:
    line = f"- [{literal(entry['title']) or 'Untitled'}]({_target(entry)}) {entry['updated'][:10]}".rstrip()
    return line + " (some messages are missing)" if entry["partial"] else line


def _once_each(lines: list[str]) -> list[str]:
    # Encoded, because the runtimes order emoji differently.
    return sorted(set(lines), key=encode_component)
