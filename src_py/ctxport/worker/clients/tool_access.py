"""Whether each adapter tool is off, asks first, or is allowed."""

from collections.abc import Callable

from ctxport.core.runtime.boundary import to_json
from ctxport.protocol.clients import LEVELS, AdapterAccess, Level, ToolChoice
from ctxport.protocol.tools import SeenTools, Tool, ToolAdapter
from ctxport.worker.clients.stored_lists import StoredList
from ctxport.worker.tools.catalog import installed_adapters


class _Row(ToolChoice):
    """There is one for each tool that has been seen or set."""

    description: str


_tools: StoredList[_Row] = StoredList("tools")


def edition_of(adapter: ToolAdapter) -> str:
    """What a permission is given to: this script, on these hosts."""
    return " ".join([adapter["sha256"]] + sorted(adapter["match"]))


async def _current(edit: Callable[[list[_Row]], list[_Row]]) -> list[_Row]:
    """A new edition loses what the old one was allowed. A tool that is off stays off."""
    adapters = await installed_adapters()
    editions = {adapter["id"]: edition_of(adapter) for adapter in adapters}

    def update(rows: list[_Row]) -> list[_Row]:
        edited = [row for row in edit(rows) if row["level"] == "off" or row["edition"] == editions.get(row["adapter"])]
        return rows if to_json(edited) == to_json(rows) else edited

    return await _tools.change(update)


async def tools_of(adapter: ToolAdapter) -> list[_Row]:
    rows = await _current(lambda rows: rows)
    return [row for row in rows if row["adapter"] == adapter["id"]]


async def level_of(adapter: ToolAdapter, tool: str) -> Level:
    rows = await tools_of(adapter)
    levels = [
        row["level"]
        for row in rows
        if row["tool"] == tool and (row["level"] == "off" or row["edition"] == edition_of(adapter))
    ]
    return levels[0] if levels else "ask"


def _edited(rows: list[_Row], blank: _Row, edit: Callable[[_Row], _Row]) -> list[_Row]:
    """With the tool's row edited. `blank` stands in for one that is not there yet."""

    def is_it(row: _Row) -> bool:
        return row["adapter"] == blank["adapter"] and row["tool"] == blank["tool"]

    return [edit(row) if is_it(row) else row for row in (rows if any(is_it(row) for row in rows) else rows + [blank])]


def _blank(adapter_id: str, edition: str, tool: str) -> _Row:
    return {"adapter": adapter_id, "edition": edition, "tool": tool, "description": "", "level": "ask"}


async def set_level(choice: ToolChoice) -> None:
    blank = _blank(choice["adapter"], choice["edition"], choice["tool"])

    def choose(row: _Row) -> _Row:
        return row | {"edition": choice["edition"], "level": choice["level"]}

    if choice["level"] in LEVELS:
        await _current(lambda rows: _edited(rows, blank, choose))


async def note_tools(seen: SeenTools) -> None:
    """Remember a page's tools, so that the options can list them once its tab has closed."""
    adapters = await installed_adapters()
    editions = [edition_of(a) for a in adapters if a["id"] == seen["adapter"] and a["sha256"] == seen["sha256"]]

    def note(rows: list[_Row], tool: Tool) -> list[_Row]:
        # An existing row keeps its edition: seeing a tool must never carry a permission over.
        blank = _blank(seen["adapter"], editions[0], tool["name"])
        return _edited(rows, blank, lambda row: row | {"description": tool["description"]})

    def add(rows: list[_Row]) -> list[_Row]:
        for tool in seen["tools"]:
            rows = note(rows, tool)
        return rows

    if editions:
        await _current(lambda rows: rows)  # first drop an older edition's rows, or they would count as known
        await _current(add)


async def _described(adapter: ToolAdapter) -> AdapterAccess:
    rows = await tools_of(adapter)
    return {
        "adapter": adapter["id"],
        "name": adapter["name"],
        "hosts": adapter["match"],
        "edition": edition_of(adapter),
        "tools": [{"tool": row["tool"], "description": row["description"], "level": row["level"]} for row in rows],
    }


async def describe_adapters() -> list[AdapterAccess]:
    described = []
    for adapter in await installed_adapters():
        described.append(await _described(adapter))
    return described
