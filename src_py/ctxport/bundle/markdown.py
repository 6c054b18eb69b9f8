"""One conversation as Markdown."""

from ctxport.bundle.containment import contained
from ctxport.bundle.front_matter import heading_blocks, quoted, word
from ctxport.bundle.options import Bundle, Options, format_of
from ctxport.bundle.part_markdown import render_part
from ctxport.bundle.references import keep_references_apart
from ctxport.bundle.selection import Selection, Turn, bundled
from ctxport.core.model import Conversation
from ctxport.core.text.links import link_list, literal


def render(conversation: Conversation, options: Options, now_iso: str) -> Bundle:
    return bundled(conversation, options, lambda selection: _written(conversation, selection, options, now_iso))


def _written(conversation: Conversation, selection: Selection, options: Options, now_iso: str) -> str:
    fields = front_fields(conversation, selection, options, now_iso)
    blocks = heading_blocks(fields, conversation["warnings"], options.get("front_matter") is not False)
    add_turns(blocks, selection, options)
    return joined(blocks)


def front_fields(conversation: Conversation, selection: Selection, options: Options, now_iso: str) -> list[str]:
    fields = [
        "source: " + word(conversation["source"]),
        "url: " + quoted(conversation["url"]),
        "title: " + quoted(conversation["title"]),
        "date: " + quoted(now_iso),
        f"nodes: {len(selection.turns)}",
        "format: " + format_of(options),
    ]
    project = conversation.get("project")
    for key, value in [
        ("model", conversation["model"]),
        ("created", conversation["created"]),
        ("updated", conversation["updated"]),
        ("project", (project["name"] or project["id"]) if project else ""),
        ("chat_id", "" if conversation["url"] else conversation["id"]),
    ]:
        if value:
            fields.append(f"{key}: {quoted(value)}")
    if conversation.get("partial"):
        fields.append("partial: true")
    if conversation.get("fitted"):
        fields.append(f"fitted: {conversation['fitted']}")
    if selection.omitted:
        fields.append(f"omitted: {len(selection.omitted)}")
    return fields


def joined(blocks: list[str]) -> str:
    keep_references_apart(blocks)
    # Adding the last line end afterwards would make the browser copy the whole text once more.
    blocks.append(blocks.pop() + "\n")
    return "\n\n".join(blocks)


def add_turns(blocks: list[str], selection: Selection, options: Options) -> None:
    file_links = options.get("file_links") or {}
    timed = bool(options.get("timestamps"))
    is_bare = bool(options.get("bare"))
    gaps = selection.gaps()
    for place, turn in enumerate(selection.turns):
        _mark_gap(blocks, gaps[place])
        _add_turn(blocks, turn, timed, file_links, is_bare)
    _mark_gap(blocks, gaps[-1])


def _mark_gap(blocks: list[str], count: int) -> None:
    if count > 0:
        blocks.append("[1 turn left out]" if count == 1 else f"[{count} turns left out]")


def _add_turn(blocks: list[str], turn: Turn, timed: bool, file_links: dict[str, str], is_bare: bool) -> None:
    message = turn["message"]
    heading = "## User" if message["role"] == "user" else "## Assistant"
    author = message.get("author")
    if author or not is_bare:
        blocks.append(f"{heading} ({literal(author)})" if author else heading)
    if timed and message.get("time"):
        blocks.append(f"[Time: {literal(message['time'])}]")
    text = ""
    for part in turn["parts"]:
        if part["type"] != "text":
            text = ""
            blocks.append(render_part(part, file_links))
            continue
        # Indented text would join a list that the text before it ends with, so the two are read as one.
        if text and part["text"][:1] in " \t\r\n":
            blocks.pop()
            text += "\n\n" + part["text"]
        else:
            text = part["text"]
        blocks.append(contained(text))
    if message.get("unfinished"):
        blocks.append("[This reply is unfinished]")
    if turn["sources"]:
        blocks.append("Sources:\n" + link_list(turn["sources"]))
