"""Foreign names and addresses as Markdown that cannot turn into anything else."""

from ctxport.core.model import Source
from ctxport.core.runtime.boundary import Regex, encode_component

_BREAKS = Regex(r"[\s\x00-\x1f\x7f-\x9f]+")
_MARKUP = Regex(r"[\\`*\[\]<~]|&(?=#?\w+;)|(?<![a-zA-Z\d])_|_(?![a-zA-Z\d])")
_HALF_A_PAIR = Regex(r"[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]")
_WEB_URL = Regex(r"^https?://(?:www\.)?([^/?#\s]+)", "i")
_ENDS_A_TARGET = Regex(r"[\s\x00-\x1f\x7f()<>\\`|]")
_PARENTHESES = {"(": "%28", ")": "%29"}


def well_formed(text: str) -> str:
    """Replaces half an emoji, which UTF-8 cannot hold."""
    return _HALF_A_PAIR.sub(text, "\ufffd")


def one_line(text: str) -> str:
    return _BREAKS.sub(text, " ").strip(" ")


def literal(text: str) -> str:
    """One line of Markdown that reads as this text."""
    return _MARKUP.sub(one_line(text), lambda found: "\\" + found.groups[0])


def host_of(url: str) -> str:
    """`""` for anything but a web address."""
    found = _WEB_URL.search(url)
    return "" if found is None else found.groups[1]


def link_target(url: str) -> str:
    return _ENDS_A_TARGET.sub(url, lambda found: _PARENTHESES.get(found.groups[0]) or encode_component(found.groups[0]))


def link(label: str, url: str) -> str:
    """A link to a web address. With any other, such as `javascript:`, only the label is left."""
    host = host_of(url)
    return f"[{literal(label) or literal(host)}]({link_target(url)})" if host else literal(label)


def link_list(sources: list[Source]) -> str:
    return "\n".join(["- " + (link(source["title"], source["url"]) or literal(source["url"])) for source in sources])
