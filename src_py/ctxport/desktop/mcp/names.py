"""Names for adapter tools that every client accepts, and that no two tools share."""

import hashlib
import json
import re

_LONGEST = 50  # clients allow 64, and some count a prefix such as mcp__ctxport__
_DIGITS = 12
_PLAIN_ADAPTER = re.compile(r"[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)*")
_PLAIN_TOOL = re.compile(r"[a-zA-Z0-9_-]+")


def short_name(adapter_id: str, tool: str) -> str:
    return tool.removeprefix(f"{adapter_id}.")


def names_for(adapter_id: str, tools: list[str]) -> list[str]:
    """`mail_163_com__search_emails`, else a shortened name with a hash. Only the first kind holds `__`.

    A name depends on no other adapter and no later tool, so a client's "always allow" never passes to another tool.
    """
    names: list[str] = []
    for tool in tools:
        short = short_name(adapter_id, tool)
        name = f"{adapter_id.replace('.', '_')}__{short}"
        plain = _PLAIN_ADAPTER.fullmatch(adapter_id) and _PLAIN_TOOL.fullmatch(short)
        if not plain or len(name) > _LONGEST or name in names:
            digest = hashlib.sha256(json.dumps([adapter_id, tool]).encode("ascii")).hexdigest()
            words = "_".join(re.findall(r"[a-zA-Z0-9]+", f"{adapter_id[:16]} {short}"))
            name = f"{words[: _LONGEST - _DIGITS - 1]}-{digest[:_DIGITS]}"
        names.append(name)
    return names
