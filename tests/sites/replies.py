"""API replies, written small."""

import json


def node(role, *parts, name=None, recipient="all", content=None, status="finished_successfully", **metadata):
    return {
        "author": {"role": role, "name": name},
        "recipient": recipient,
        "status": status,
        "content": content or {"content_type": "text", "parts": list(parts)},
        "metadata": metadata,
    }


def call(recipient, text):
    text = text if isinstance(text, str) else json.dumps(text)
    return node("assistant", recipient=recipient, content={"content_type": "code", "language": "unknown", "text": text})


def marker(*pieces):
    return "\ue200" + "\ue202".join(pieces) + "\ue201"


def chatgpt_reply(*messages, title="A chat", chat_id="c-1"):
    mapping = {"n0": {"id": "n0", "parent": None, "message": None}}
    for index, message in enumerate(messages, 1):
        mapping[f"n{index}"] = {"id": f"n{index}", "parent": f"n{index - 1}", "message": message | {"id": f"n{index}"}}
    times = {"create_time": 1700000000.5, "update_time": 1700000100}
    return {"title": title, "conversation_id": chat_id, "current_node": f"n{len(messages)}", "mapping": mapping} | times


def said(sender, *blocks, **fields):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"sender": sender, "text": "", "content": content} | fields


def use(name, call_id=None, **given):
    return {"type": "tool_use", "id": call_id, "name": name, "input": given}


def result(*items, call_id=None, **fields):
    content = [{"type": "text", "text": item} if isinstance(item, str) else item for item in items]
    return {"type": "tool_result", "tool_use_id": call_id, "content": content} | fields


def claude_reply(*messages, title="A chat", chat_id="c-2"):
    chain = [
        {"uuid": f"m{index}", "index": index, "parent_message_uuid": f"m{index - 1}" if index else None} | message
        for index, message in enumerate(messages)
    ]
    leaf = f"m{len(messages) - 1}" if messages else None
    facts = {"uuid": chat_id, "name": title, "created_at": "2026-01-02T03:04:05Z"}
    return facts | {"current_leaf_message_uuid": leaf, "chat_messages": chain}
