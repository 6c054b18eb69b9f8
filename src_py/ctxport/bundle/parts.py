"""One part of a message as Markdown."""

from ctxport.bundle.options import file_key
from ctxport.core.boundary import Regex, encode_component
from ctxport.core.model import Part
from ctxport.core.text.blocks import Scanner, may_leave_block_open
from ctxport.core.text.fences import fenced, outside_blocks, with_line_end
from ctxport.core.text.links import host_of, link_target, literal

_OUR_HEADING = Regex(
    r"(?:^|[\r\n]) {0,3}(?:##[ \t]+(?:User|Assistant)(?: \([^\r\n]*\))?[ \t#]*|# \[\d+/\d+\] [^\r\n]*"
    r"|(?:User|Assistant)[ \t]*\r?\n {0,3}-+[ \t]*)(?![^\r\n])"
)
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


def contained(text: str) -> str:
    """The text, unchanged, in a form that cannot reach into the turns after it or pose as one."""
    if ("User" in text or "Assistant" in text or "# [" in text) and _poses_as_turn(text):
        return fenced(text, "markdown")
    if not may_leave_block_open(text):
        return text
    scanner = Scanner(text)
    if scanner.open_html:
        return fenced(text, "text")
    last = scanner.blocks[-1] if scanner.blocks else None
    if last is not None and last["closer"] and text[last["end"] :] in ("", "\n", "\r\n", "\r"):
        return with_line_end(text) + last["closer"]
    return text


def _poses_as_turn(text: str) -> bool:
    return _OUR_HEADING.test(text) and _OUR_HEADING.test(outside_blocks(text, lambda prose: prose, lambda _: "code"))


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
        return label + "\n> " + _LINE_END.sub(text.strip(), "\n> ")
    code = fenced(text, part.get("language", ""))
    return code if kind == "document" and not name else label + "\n" + code


def saved_path(part: Part, file_links: dict[str, str]) -> str:
    file = part.get("file")
    return "" if file is None else file_links.get(file_key(file), "")


def _target(part: Part, file_links: dict[str, str]) -> str:
    path = saved_path(part, file_links)
    url = part.get("url", "")
    return link_target("/".join([encode_component(step) for step in path.split("/")]) or (url if host_of(url) else ""))
