"""Read a site's reply as a conversation."""

from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import AdapterHooks, Content, HookContext
from ctxport.core.manifest import AdapterManifest, Condition, Parsing
from ctxport.core.manifest.conditions import any_holds
from ctxport.core.manifest.paths import as_text, get_by_path, is_number, role_at, text_at, time_at
from ctxport.core.model import NO_TEXT, Conversation, Message, Part, Role, text_part, unknown_part
from ctxport.core.notices import notice
from ctxport.core.reading.branch import visible_messages
from ctxport.core.reading.broken_links import check_tree
from ctxport.core.reading.declared_parts import read_declared
from ctxport.core.reading.loss import check_dialogue, check_flags, check_title
from ctxport.core.reading.project import project_in
from ctxport.core.reading.unread_text import check_message, unread_text
from ctxport.core.runtime.boundary import is_pending
from ctxport.core.text.citations import note_citations

_MOST_CAUSES = 5


async def read_reply(
    manifest: AdapterManifest, hooks: AdapterHooks, reply: Any, ctx: HookContext, source_type: str
) -> Conversation:
    """`hooks` are as `hook_guard.guarded` gives them."""
    try:
        return await _read(manifest, hooks, reply, ctx, source_type)
    except CtxPortError:
        raise
    except Exception as error:
        raise CtxPortError("changed", manifest["name"], "its reply could not be read", str(error)) from error


async def _read(
    manifest: AdapterManifest, hooks: AdapterHooks, reply: Any, ctx: HookContext, source_type: str
) -> Conversation:
    content = manifest["parsing"]["content"]
    ctx.reply = reply
    transformed = hooks["transform_response"](reply, ctx)
    if transformed:
        reply = transformed["data"]
        ctx.reply = reply
    found = get_by_path(reply, content["messages_path"])
    if not isinstance(found, (list, dict)):
        raise CtxPortError("changed", manifest["name"], f"no messages at `{content['messages_path']}`")
    keyed = found if isinstance(found, dict) else None
    everything = found if isinstance(found, list) else list(found.values())
    raws = visible_messages(everything, keyed, manifest["parsing"], ctx)
    if "tree" in manifest["parsing"] and source_type != "file":
        check_tree(manifest, everything, keyed is not None, raws, ctx)
    check_flags(manifest, raws, ctx)
    if manifest["parsing"].get("paired"):
        role_field = manifest["parsing"]["role"]["field"]
        raws = [raw | {role_field: role} for raw in raws for role in ("user", "assistant")]
    if any_holds(content.get("partial_when", []), reply):
        ctx.warn(notice("partial"))
    messages = await _read_messages(manifest, hooks, raws, ctx)
    if manifest["parsing"].get("name_models"):
        _name_models(messages)
    finished = hooks["after_parse"](messages, ctx)
    messages = messages if finished is None else finished
    note_citations(messages)
    check_dialogue(manifest, raws, messages, ctx)
    title = (transformed and transformed.get("title")) or text_at(reply, content.get("title_path"))
    if not title and "title_path" in content:
        check_title(content["title_path"], messages, ctx)
    conversation: Conversation = {
        "id": ctx.conversation_id or text_at(reply, content.get("id_path")),
        "source": manifest["provider"],
        "url": ctx.url,
        "title": title,
        "created": time_at(reply, content.get("created_path")),
        "updated": time_at(reply, content.get("updated_path")),
        "model": text_at(reply, content.get("model_path")) or _last_model(messages),
        "messages": messages,
        "warnings": ctx.warnings,
        "notices": ctx.notices,
        "source_type": source_type,
        "adapter_id": manifest["id"],
        "adapter_version": manifest["version"],
    }
    project = project_in(reply, content.get("project"))
    if project:
        conversation["project"] = project
    if ctx.partial:
        conversation["partial"] = True
    if any_holds(content.get("temporary_when", []), reply):
        conversation["temporary"] = True
    if ctx.causes:
        conversation["causes"] = ctx.causes
    return conversation


async def _read_messages(
    manifest: AdapterManifest, hooks: AdapterHooks, raws: list[Any], ctx: HookContext
) -> list[Message]:
    parsing = manifest["parsing"]
    roles = parsing["role"]
    skip_when: list[Condition] = manifest["filters"].get("skip_when", []) if "filters" in manifest else []
    messages: list[Message] = []
    for raw in raws:
        sender = role_at(raw, roles["field"])
        role = roles["mapping"].get(sender) or (roles.get("others") if sender else None)
        if role == "skip" or any_holds(skip_when, raw):
            if not sender:  # it passes for a mere joint of the tree
                unread_text(raw, ctx)
            continue
        ctx.passed_over = []
        extracted: Any = None
        if role is None:
            extracted = [unknown_part(f"message from {sender or 'an unnamed sender'}")]
        else:
            try:
                extracted = hooks["extract_message_text"](raw, ctx)
                if is_pending(extracted):
                    extracted = await extracted
                if extracted is None and "parts" in parsing:
                    prepared = hooks["prepare_message"](raw, ctx)
                    extracted = read_declared(parsing, raw if prepared is None else prepared, role, ctx)
            except Exception as error:
                extracted = [_unreadable(error, ctx)]
        if extracted is None:
            extracted = _declared_text(get_by_path(raw, parsing["content"].get("text_path")))
        content = _as_content(extracted)
        if not parsing.get("paired"):  # such a record holds the other role's words too, so only its reader can tell
            content = check_message(raw, role or "assistant", content, ctx)
        _add(messages, parsing, raw, role or "assistant", content)
    return messages


def _unreadable(error: Exception, ctx: HookContext) -> Part:
    """Its words stay out: only the hook knew which of them the site shows."""
    known = error if isinstance(error, CtxPortError) else CtxPortError("changed", "", "", str(error))
    if known.cause and known.cause not in ctx.causes and len(ctx.causes) < _MOST_CAUSES:
        ctx.causes.append(known.cause)
    return unknown_part("unreadable message" + (f" ({known.detail})" if known.detail else ""))


def _declared_text(value: Any) -> str | list[Part]:
    if isinstance(value, str) or is_number(value):
        return as_text(value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return [text_part(item) for item in value]
    return [unknown_part(NO_TEXT)]


def _as_content(extracted: str | list[Part] | Content) -> Content:
    if isinstance(extracted, str):
        return {"parts": [text_part(extracted)]}
    return {"parts": extracted} if isinstance(extracted, list) else extracted


def _add(messages: list[Message], parsing: Parsing, raw: Any, role: Role, content: Content) -> None:
    paths = parsing["content"]
    parts = [part for part in content["parts"] if part["type"] != "text" or part["text"].strip()]
    sources = content.get("sources", [])
    joins = parsing.get("join_replies") and role == "assistant" and not content.get("starts_turn")
    if joins and messages and messages[-1]["role"] == role:
        message = messages[-1]
        message["parts"].extend(parts)
    elif parts or sources or content.get("unfinished"):
        message = {"role": role, "parts": parts, "sources": []}
        messages.append(message)
        id_path = paths.get("message_id_path") or (parsing["tree"]["id_path"] if "tree" in parsing else None)
        message_id = text_at(raw, id_path)
        if message_id:
            message["id"] = message_id
        time = time_at(raw, paths.get("message_time_path"))
        if time:
            message["time"] = time
        author = text_at(raw, paths.get("author_path"))
        if author:
            message["author"] = author
    else:
        return
    model = text_at(raw, paths.get("message_model_path")) if role == "assistant" else ""
    if model:
        message["model"] = model
    if content.get("unfinished"):
        message["unfinished"] = True
    elif parts and "unfinished" in message:  # the reply went on after the piece that was cut off
        del message["unfinished"]
    if sources:
        listed = {source["url"] or source["title"] for source in message["sources"]}
        for source in sources:
            key = source["url"] or source["title"]
            if key not in listed:
                listed.add(key)
                message["sources"].append(source)


def _name_models(messages: list[Message]) -> None:
    replies = [message for message in messages if "model" in message]
    if len({reply["model"] for reply in replies}) > 1:
        for reply in replies:
            reply["author"] = reply["model"]


def _last_model(messages: list[Message]) -> str:
    told = [message for message in messages if "model" in message]
    return told[-1]["model"] if told else ""
