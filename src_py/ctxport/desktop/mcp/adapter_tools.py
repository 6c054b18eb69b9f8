"""The installed adapters' tools, as last seen in a browser. Reading them needs no browser."""

import json
import re
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from mcp import types

from ctxport.desktop.mcp.names import names_for
from ctxport.desktop.mcp.sizes import as_json, shortened
from ctxport.desktop.terminal import encodable
from ctxport.desktop.tool_adapters.store import Installed, Tool, installed_adapters, known_tools

_LONGEST_DESCRIPTION = 2000
_LONGEST_SCHEMA = 20_000
_PROPERTY = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
_NOT_AT_THE_ROOT = {"oneOf", "anyOf", "allOf", "not", "enum", "$ref"}


@dataclass(frozen=True)
class AdapterTool:
    adapter: str
    tool: str
    """As the adapter registers it."""
    listing: types.Tool


class AdapterTools:
    def __init__(self) -> None:
        self.installed: list[tuple[Installed, list[Tool]]] = []
        self.by_name: dict[str, AdapterTool] = {}
        self.refresh()

    def refresh(self) -> None:
        installed = [(adapter, known_tools(adapter)) for adapter in installed_adapters()]
        if installed != self.installed:
            self.installed = installed
            self.by_name = {each.listing.name: each for pair in installed for each in _listed(*pair)}

    def listings(self) -> list[types.Tool]:
        return [each.listing for each in self.by_name.values()]

    def registered_name(self, adapter_id: str, name: str) -> str:
        """A model may give a tool's own name, its name here, or its name without the adapter's prefix."""
        tools = [each for each in self.by_name.values() if each.adapter == adapter_id]
        found = [each for each in tools if each.tool == name]
        found += [each for each in tools if each.listing.name == name or each.tool == f"{adapter_id}.{name}"]
        return found[0].tool if found else name


def _listed(adapter: Installed, tools: list[Tool]) -> list[AdapterTool]:
    names = names_for(adapter.id, [tool.name for tool in tools])
    # Descriptions speak of sibling tools by their dotted names, which no client will have seen.
    dotted = {tool.name: name for tool, name in zip(tools, names, strict=True) if "." in tool.name}
    listed = []
    for tool, name in zip(tools, names, strict=True):
        description = shortened(tool.description, _LONGEST_DESCRIPTION)
        for old in sorted(dotted, key=len, reverse=True):
            description = description.replace(old, dotted[old])
        description = f"{description}\nRuns in the user's open tab of {' or '.join(adapter.match)}.".lstrip()
        schema = json.loads(encodable(as_json(tool.parameters)))
        if not _suits_every_client(schema):
            description += f"\nIts arguments follow this JSON Schema: {shortened(as_json(schema), _LONGEST_SCHEMA)}"
            schema = {"type": "object"}
        listing = types.Tool(name=name, description=encodable(description), input_schema={"properties": {}} | schema)
        listed.append(AdapterTool(adapter.id, tool.name, listing))
    return listed


def _suits_every_client(schema: dict[str, Any]) -> bool:
    """One schema that a client refuses can cost the whole list. The host checks calls against the real one."""
    try:
        Draft202012Validator.check_schema(schema)
    except (SchemaError, RecursionError):
        return False
    properties = schema.get("properties", {})
    return (
        schema.get("type") == "object"
        and not _NOT_AT_THE_ROOT.intersection(schema)
        and all(_PROPERTY.fullmatch(name) and isinstance(value, dict) for name, value in properties.items())
        and len(as_json(schema)) <= _LONGEST_SCHEMA
    )
