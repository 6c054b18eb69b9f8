"""Codex's `sessions/<day>/rollout-<time>-<thread id>.jsonl`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ctxport.core.manifest.paths import get_by_path, text_at, time_at
from ctxport.core.model import Conversation
from ctxport.core.notices import notice
from ctxport.desktop.imports.formats.agents import codex_files, dialogue
from ctxport.desktop.imports.formats.agents.codex_thread import Thread
from ctxport.desktop.imports.formats.agents.dialogue import Dialogue
from ctxport.desktop.imports.formats.format import Format, Sites, warn
from ctxport.desktop.imports.problems import NoChatError

SITE = "codex"

_EVENTS = ("user_message", "agent_message", "agent_reasoning", "entered_review_mode", "turn_aborted")
_CHANGES = ("thread_rolled_back", "thread_name_updated")
_COMPLETED = ("UserMessage", "AgentMessage", "Plan")


def _sign(record: Any) -> bool:
    if text_at(record, "type") == "session_meta":
        return isinstance(record.get("payload"), dict)
    is_oldest = isinstance(record, dict) and record.keys() - {"git"} == {"id", "timestamp", "instructions"}
    return is_oldest or text_at(record, "record_type") == "state"


def _gather(records: Iterator[Any], name: str) -> Iterator[Any]:
    first = next(records)
    meta = first.get("payload", first)
    if get_by_path(meta, "source.subagent") is not None:
        yield NoChatError(dialogue.OF_A_SUBAGENT)
        return
    bases = codex_files.Bases(Path(name), meta)
    lines = list(map(dialogue.Slimmer(), filter(None, map(_wanted, chain(bases.records(), records)))))
    about = {key: text_at(meta, key) for key in ("id", "timestamp", "cwd")}
    title = codex_files.title_of(Path(name), about["id"])
    yield about | {"title": title, "lacks_start": not bases.are_whole, "lines": lines}


def _wanted(record: Any) -> Any:
    """In the newer form. A compaction only repeats earlier lines."""
    kind = text_at(record, "type")
    if not kind:
        return None
    if "payload" not in record:
        return _wanted({"type": "response_item", "payload": record, "timestamp": record.get("timestamp")})
    payload, inner = record["payload"], text_at(record, "payload.type")
    if kind == "response_item" and text_at(payload, "role"):
        is_said = payload["role"] in ("user", "assistant")
        return record | {"payload": payload | {"type": "message"}} if is_said else None
    if kind == "turn_context":
        return record | {"payload": {"model": text_at(payload, "model")}}
    if kind == "response_item" and inner == "image_generation_call":
        return record | {"payload": payload | {"result": ""}}
    if kind == "response_item":
        return record if inner else None
    is_wanted = inner in _EVENTS + _CHANGES or (
        inner == "item_completed" and text_at(payload, "item.type") in _COMPLETED
    )
    return record if kind == "event_msg" and is_wanted else None


async def _read(chat: Any, _: Sites) -> Conversation:
    thread, turns = Thread(), Dialogue()
    for line in chat["lines"]:
        thread.take(line)
    for exchange in thread.exchanges:
        turns.prompt(exchange.prompt, exchange.time)
        for step in exchange.once_each():
            turns.answer([step.part], step.time, step.model)
        if exchange.is_stopped:
            turns.stop("")
    began = time_at(chat, "timestamp")
    title, folder = chat["title"] or thread.title, chat["cwd"] or thread.folder
    conversation = turns.conversation(SITE, chat["id"], title, folder, max(began, thread.updated))
    conversation["created"] = conversation["created"] or began
    if chat["lacks_start"]:
        warn(conversation, notice("transcript_start_absent"))
    return conversation


FORMAT = Format(SITE, SITE, "Codex", _sign, _read, _gather, is_log=True, private=r"(?:^|/)auth\.json$")
