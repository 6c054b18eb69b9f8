"""Images inside the HTML, and the marks by which a later copy of the chat finds them there."""

from ctxport.bundle.html.text import escaped
from ctxport.bundle.options import Options, file_key
from ctxport.bundle.part_markdown import saved_path
from ctxport.bundle.selection import Selection
from ctxport.bundle.signatures import picture_type
from ctxport.core.model import Conversation, Part
from ctxport.core.runtime.boundary import Regex, decode_component, encode_component

_MARKED = Regex(r'<(?:img|a) data-file="(\d+)" (?:src|href)="([^"]*)"')
_MODULUS = 9_999_999_999_971  # a prime that, times 131, the browser's numbers still hold
_NOT_BASE64 = Regex(r"[^A-Za-z\d+/=]")


def wanted_images(conversation: Conversation, options: Options) -> list[Part]:
    """Those that the HTML would show, once each. Hand them in as data URLs, in `file_links`."""
    parts = [part for turn in Selection(conversation["messages"], options).turns for part in turn["parts"]]
    return list({file_key(part["file"]): part for part in parts if part["type"] == "image" and "file" in part}.values())


def embedded(part: Part, file_links: dict[str, str]) -> str:
    """`""` unless the link is a data URL of a picture."""
    url = saved_path(part, file_links)
    content = url[url.rfind(",") + 1 :] if url.startswith("data:") else ""
    kind = picture_type(content)
    if not kind or _NOT_BASE64.test(content):
        return ""
    return f'<img data-file="{mark_of(part)}" src="data:image/{kind};base64,{content}" alt="{escaped(part["text"])}">'


def mark_of(part: Part) -> str:
    """A hash, since a file's key may hold a private address."""
    mark = 0
    for letter in encode_component(file_key(part["file"])):
        mark = (mark * 131 + ord(letter)) % _MODULUS
    return str(mark)


def files_in(page: str) -> dict[str, str]:
    """By mark: the data URL of each image in a page, and the path of each file that it links."""
    return {found.groups[1]: decode_component(found.groups[2]) for found in _MARKED.find_all(page)}
