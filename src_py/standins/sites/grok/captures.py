"""Replies that were captured from grok.com, as a chat that the stand-in serves unchanged."""

import re
from dataclasses import dataclass
from typing import Any

from standins.chats import branch, epoch
from standins.scripted import Message, Script

NOT_CAPTURED = "The capture does not hold this text"
NODE_FIELDS = ("responseId", "sender", "parentResponseId")
CARD = re.compile(r"<grok:render\b[^>]*?(?:/>|>.*?</grok:render>)", re.DOTALL)


@dataclass
class Capture(Script):
    summary: dict[str, Any]
    tree: dict[str, Any]
    responses: dict[str, Any]  # by id


def read_capture(raw: dict[str, Any]) -> Capture:
    """Takes one reply, or `{meta, nodes, responses}` with all three. Those that are missing are derived from it."""
    summary = raw.get("meta", raw).get("conversation", {})
    loaded = raw.get("responses", [])
    loaded = loaded["responses"] if isinstance(loaded, dict) else loaded
    tree = raw.get("nodes", raw)
    if "responseNodes" not in tree:
        nodes = [{key: one[key] for key in NODE_FIELDS if key in one} for one in loaded]
        tree = {"responseNodes": nodes, "inflightResponses": []}
    if not tree["responseNodes"]:
        raise ValueError("The capture holds no chat.")
    responses = {node["responseId"]: node | {"message": NOT_CAPTURED} for node in tree["responseNodes"]}
    visible = {one["responseId"] for one in branch(responses, list(responses)[-1], "parentResponseId")}
    responses |= {one["responseId"]: one for one in loaded}
    messages = [
        Message(
            key,
            one.get("parentResponseId"),
            "user" if one["sender"].lower() == "human" else "assistant",
            CARD.sub("", one["message"]),
            epoch(one.get("createTime")),
            key in visible,
        )
        for key, one in responses.items()
    ]
    title = raw.get("title") or summary.get("title", "")
    return Capture(title, epoch(summary.get("modifyTime")) or messages[-1].time, messages, summary, tree, responses)
