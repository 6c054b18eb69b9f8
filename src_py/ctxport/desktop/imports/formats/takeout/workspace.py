"""A conversation from the side panel of Docs or Gmail. It is not on Gemini's site, and its file has no id."""

import re
from collections.abc import Iterator
from typing import Any

from ctxport.core.manifest.paths import as_text, list_at, text_at, time_at
from ctxport.core.model import NO_TEXT, Conversation, Message, Part, Role, text_part
from ctxport.core.notices import notice
from ctxport.core.runtime.boundary import field
from ctxport.core.text.prose import unknown_block
from ctxport.desktop.imports.formats.format import (
    Sites,
    conversation_of,
    in_the_export,
    made_up_id,
    note_unread,
    title_of,
    warn,
)

UPLOADS = r"(?:^|/)(conversation_\d+_turn_\d+_images_\d+)(?:\.\w+)?$"

_KNOWN = re.compile("prompt|text|images|model_thoughts|citations|turn_last_modified")
_IN_A_PIECE = ("preamble", "data", "cards")
_ROLES: dict[str, Role] = {"user_turn": "user", "system_turn": "assistant"}


def fits(record: Any) -> bool:
    turns = list_at(record, "conversation_turns")
    return any(field(turn, "user_turn") or field(turn, "system_turn") for turn in turns)


async def read(chat: Any, sites: Sites) -> Conversation:
    turns = list(_turns(chat))
    start = _message(*turns[0])  # even if it has been deleted, so that the id stays
    chat_id = made_up_id([time_at(chat, "creation_time") or start.get("time"), start["parts"][0]["text"]])
    shown = {str(number): turn for number, turn in enumerate(turns, 1) if not field(turn[1], "turn_deleted_time")}
    messages = [_message(*turn) | {"id": number} for number, turn in shown.items()]
    conversation = conversation_of("gemini", chat_id, text_at(chat, "title") or title_of(messages), messages)
    conversation["created"] = time_at(chat, "creation_time") or conversation["created"]
    conversation["updated"] = time_at(chat, "last_modification_time") or conversation["updated"]
    places = [(role, text_at(turn, "turn_index")) for role, turn in shown.values() if text_at(turn, "turn_index")]
    if len(set(places)) < len(places):
        warn(conversation, notice("unlinked"))
    note_unread(conversation, {number: turn for number, (_, turn) in shown.items()}, _KNOWN)
    return conversation


def _turns(chat: Any) -> Iterator[tuple[Role, Any]]:
    for given in chat["conversation_turns"]:
        yield from [(role, given[key]) for key, role in _ROLES.items() if field(given, key)] or [("assistant", given)]


def _message(role: Role, turn: Any) -> Message:
    parts: list[Part] = [{"type": "thinking", "text": _thought(each)} for each in list_at(turn, "model_thoughts")]
    said = [text_part(text_at(turn, "prompt|text"))] + [part for each in list_at(turn, "text") for part in _piece(each)]
    said = [part for part in said if part["type"] != "text" or part["text"].strip()]
    said += [{"type": "image", "text": "", "file": in_the_export(as_text(name))} for name in list_at(turn, "images")]
    cited = [each for each in list_at(turn, "citations") if text_at(each, "url")]
    message: Message = {
        "role": role,
        "parts": parts + (said or [unknown_block(NO_TEXT, turn)]),
        "sources": [{"title": text_at(each, "display_text|title"), "url": text_at(each, "url")} for each in cited],
    }
    time = time_at(turn, "turn_last_modified")
    return message | {"time": time} if time else message


def _thought(thought: Any) -> str:
    headline, text = text_at(thought, "headline"), text_at(thought, "description")
    return f"**{headline}**\n\n{text}" if headline else text


def _piece(piece: Any) -> list[Part]:
    parts = [text_part(text_at(piece, key)) for key in ("preamble", "data")]
    for card in list_at(piece, "cards"):
        parts.append(text_part(text_at(card, "content")) if text_at(card, "content") else unknown_block("card", card))
    others = [unknown_block(key, value) for key, value in piece.items() if value and key not in _IN_A_PIECE]
    return parts + [part for part in others if part["text"] or not piece.keys() & _IN_A_PIECE]
