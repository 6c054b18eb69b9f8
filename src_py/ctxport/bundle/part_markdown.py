"""One part of a message as Markdown."""

from ctxport.bundle.containment import contained
from ctxport.bundle.options import file_key
from ctxport.core.model import Part
from ctxport.core.runtime.boundary import Regex, encode_component
from ctxport.core.text.fences import fenced
from ctxport.core.text.links import host_of, link_target, literal

_LINE_END = Regex(r"\r\n?|\n")
_LABELS = {
    "thinking": "Thinking",
    "tool_call": "Tool",
    "tool_result": "Output",
    "document": "Document",
    "image": "Image",
    "attachment": "File",
    "unknown": "Not copied",
}


def render_part(part: Part, file_links: dict[str, str]) -> str:
    """Any part but text: a label in brackets, then its content."""
    kind = part["type"]
    text = part["text"]
    name = literal(part.get("name", ""))
    if kind == "image":
        name = name + " - " + literal(text) if name and text else name or literal(text)
    label = f"[{_LABELS[kind]}: {name}]" if name else f"[{_LABELS[kind]}]"
    target = _target(part, file_links)
    if target:
        label = ("!" if kind == "image" else "") + f"{label}({target})"
    if kind == "image" or (text == "" and kind != "document"):
        return label
    if kind == "thinking":
        return label + "\n> " + _LINE_END.sub(contained(text.strip()), "\n> ")
    code = fenced(text, part.get("language", ""))
    return code if kind == "document" and not name else label + "\n" + code


def saved_path(part: Part, file_links: dict[str, str]) -> str:
    file = part.get("file")
    return "" if file is None else file_links.get(file_key(file), "")


def _target(part: Part, file_links: dict[str, str]) -> str:
    path = saved_path(part, file_links)
    url = part.get("url", "")
    return link_target("/".join([encode_component(step) for step in path.split("/")]) or (url if host_of(url) else ""))
