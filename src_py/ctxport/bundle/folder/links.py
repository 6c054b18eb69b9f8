"""Which files a chat's Markdown links, so that a later copy of the chat keeps them.

The Markdown has no file's id, and every pasted image is called `image.png`. So a file is known by its label, and by its
place among the parts of that label, the unlinked ones included.
"""

from typing_extensions import TypedDict

from ctxport.bundle.folder.entries import body_of
from ctxport.bundle.folder.files import FILES
from ctxport.bundle.options import Options, file_key
from ctxport.bundle.part_markdown import render_part
from ctxport.bundle.selection import Selection
from ctxport.core.model import Conversation, Part
from ctxport.core.runtime.boundary import Regex, decode_component

_LABEL_LINE = Regex(r"^!?(\[.*\])(?:\(([^\s()]+)\))?$", "m")
_OF_A_FILE = Regex(r"^\[(?:Image|File)[:\]]")


class Link(TypedDict):
    label: str
    path: str
    """Empty where the label links nothing in the folder."""


def label_of(part: Part) -> str:
    """Of any part but text."""
    text = part["text"] if part["type"] == "image" else ""
    return render_part({"type": part["type"], "text": text, "name": part.get("name", "")}, {}).split("\n")[0]


def links_in(text: str) -> list[Link]:
    links: list[Link] = []
    for found in _LABEL_LINE.find_all(body_of(text)):
        path = decode_component(found.groups[2])
        links.append({"label": found.groups[1], "path": path if path.startswith(FILES + "/") else ""})
    return links


def worth_keeping(links: list[Link]) -> list[Link]:
    """Those of the labels that link a file. The others may be a message's own text."""
    labels = {link["label"] for link in links if link["path"]}
    return [link for link in links if link["label"] in labels]


def lacks_a_file(links: list[Link]) -> bool:
    return any(_OF_A_FILE.test(link["label"]) and not link["path"] for link in links)


def earlier_paths(conversation: Conversation, options: Options, earlier: list[Link]) -> dict[str, str]:
    """By `file_key`: where the chat's present file links each of this copy's files."""
    paths: dict[str, list[str]] = {}
    for link in worth_keeping(earlier):
        paths.setdefault(link["label"], []).append(link["path"])
    parts: dict[str, list[Part]] = {}
    for turn in Selection(conversation["messages"], options).turns if paths else []:
        for part in turn["parts"]:
            if part["type"] != "text":
                parts.setdefault(label_of(part), []).append(part)
    found: dict[str, str] = {}
    for label, alike in parts.items():
        before = paths.get(label, [])
        if len(before) <= len(alike):  # with fewer of a label than before, nothing tells which are left
            for part, path in zip(alike, before, strict=False):
                if path and "file" in part and path not in found.values():
                    found.setdefault(file_key(part["file"]), path)
    return found
