"""Whether each adapter tool is off, asks first, or is allowed."""

from collections.abc import Callable
from typing import Any

from ctxport.core.runtime.boundary import to_json
from ctxport.worker.clients.records import Record
from ctxport.worker.tools.catalog import Adapter, installed_adapters

LEVELS = ["off", "ask", "allow"]

# A row for each tool that has been seen or set: its `adapter`, `edition`, `tool`, `description` and `level`.
_tools = Record("tools")


def edition_of(adapter: Adapter) -> str:
    """What a permission is given to: this script, on these hosts."""
    return " ".join([adapter["sha256"]] + sorted(adapter["match"]))


async def _current(edit: Callable[[list[Any]], list[Any]]) -> list[Any]:
    """A new edition loses what the old one was allowed. A tool that is off stays off."""
    adapters = await installed_adapters()
    editions = {adapter["id"]: edition_of(adapter) for adapter in adapters}

    def update(rows: list[Any]) -> list[Any]:
        edited = [row for row in edit(rows) if row["level"] == "off" or row["edition"] == editions.get(row["adapter"])]
        return rows if to_json(edited) == to_json(rows) else edited

    return await _tools.change(update)


async def tools_of(adapter: Adapter) -> list[Any]:
    rows = await _current(lambda rows: rows)
    return [row for row in rows if row["adapter"] == adapter["id"]]


async def level_of(adapter: Adapter, tool: str) -> str:
    rows = await tools_of(adapter)
    levels = [
        row["level"]
        for row in rows
        if row["tool"] == tool and (row["level"] == "off" or row["edition"] == edition_of(adapter))
    ]
    return levels[0] if levels else "ask"


def _with(rows: list[Any], adapter_id: str, tool: str, changes: dict[str, str]) -> list[Any]:
    def is_it(row: Any) -> bool:
        return bool(row["adapter"] == adapter_id and row["tool"] == tool)

    if any(is_it(row) for row in rows):
        return [row | changes if is_it(row) else row for row in rows]
    return rows + [{"adapter": adapter_id, "tool": tool, "description": "", "level": "ask"} | changes]


async def set_level(adapter_id: str, edition: str, tool: str, level: str) -> None:
    """`edition` is the one that the user was shown."""
    if level in LEVELS:
        await _current(lambda rows: _with(rows, adapter_id, tool, {"edition": edition, "level": level}))


async def note_tools(seen: Any) -> None:
    """Remember a page's tools, so that the options can list them once its tab has closed."""
    adapters = await installed_adapters()
    editions = [edition_of(a) for a in adapters if a["id"] == seen["adapter"] and a["sha256"] == seen["sha256"]]

    def add(rows: list[Any]) -> list[Any]:
        for tool in seen["tools"]:
            known = [row for row in rows if row["adapter"] == seen["adapter"] and row["tool"] == tool["name"]]
            # An existing row keeps its edition: seeing a tool must never carry a permission over.
            changes = {"description": tool["description"]} | ({} if known else {"edition": editions[0]})
            rows = _with(rows, seen["adapter"], tool["name"], changes)
        return rows

    if editions:
        await _current(lambda rows: rows)  # first drop an older edition's rows, or they would count as known
        await _current(add)


async def describe_adapters() -> list[Any]:
    described = []
    for adapter in await installed_adapters():
        rows = await tools_of(adapter)
        tools = [{"tool": row["tool"], "description": row["description"], "level": row["level"]} for row in rows]
        about = {"adapter": adapter["id"], "name": adapter["name"], "hosts": adapter["match"]}
        described.append(about | {"edition": edition_of(adapter), "tools": tools})
    return described
