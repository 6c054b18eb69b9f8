"""Portable: one module per site, holding its `MANIFEST` and, if it needs any, its `HOOKS`. Here is what many share."""

from typing import Any

from ctxport.core.hook_tools import Part, Source, host_of, to_json


def source_of(title: str, address: str) -> Source:
    """A source whose address is not on the web, such as an upload, keeps its title."""
    return {"title": title, "url": address if host_of(address) else ""}


def is_named(source: Source) -> bool:
    return bool(source["title"] or source["url"])


def file_part(name: str, is_image: bool) -> Part:
    part: Part = {"type": "image" if is_image else "attachment", "text": ""}
    return part | {"name": name} if name else part


def written(value: Any) -> str:
    """What a tool was given or gave, which may be text or data."""
    return "" if value is None else value if isinstance(value, str) else to_json(value, 2)
