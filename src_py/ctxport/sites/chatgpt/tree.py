"""Either route's reply as a tree of nodes."""

from typing import Any

from ctxport.core.hook_tools import HookContext, Transformed, field

ROOT = "client-created-root"
_LOST = {"author": {"role": "assistant"}, "content": {"content_type": "a node without its `message`"}}


def as_tree(reply: Any, ctx: HookContext) -> Transformed | None:
    mapping = field(reply, "mapping")
    if isinstance(mapping, dict):
        return _with_gaps_marked(reply, mapping)
    # The paged route gives the visible messages bare.
    messages = field(reply, "messages")
    if mapping is not None or not isinstance(messages, list):
        return None
    nodes = [
        {"id": str(at + 1), "parent": str(at) if at else None, "message": one or _LOST}
        for at, one in enumerate(messages)
    ]
    return {
        "data": reply | {"mapping": nodes, "current_node": nodes[-1]["id"] if nodes else field(reply, "current_node")}
    }


def _with_gaps_marked(reply: Any, mapping: dict[str, Any]) -> Transformed | None:
    """Only a root has no message. Where no node has one, the field has moved, and the engine says so."""
    empty = [key for key in mapping if field(mapping[key], "message") is None]
    gaps = {key: mapping[key] | {"message": _LOST} for key in empty if key != ROOT and field(mapping[key], "parent")}
    return {"data": reply | {"mapping": mapping | gaps}} if gaps and len(empty) < len(mapping) else None
