"""Notice a conversation that lacks what every one has: words, answers, a title."""

from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import any_holds
from ctxport.core.manifest.paths import as_text, get_by_path, text_at
from ctxport.core.model import NO_TEXT, Message
from ctxport.core.notices import notice
from ctxport.core.reading.stray_words import field_name, path_to
from ctxport.core.reading.unread_text import UNREAD_TEXT, unread_fields
from ctxport.core.runtime.boundary import Regex, field
from ctxport.core.text.prose import is_plumbing

_MOST_PROMPTS_IN_AN_OUTAGE = 3
_LIKE_A_TITLE = Regex(r"^(?![\[{])(?=.{2,200}$)(?:[A-Z][a-z]+$|.*(?:\S \S|[^\x00-\x7f]))")
_SAYS_HIDDEN = Regex("delet|remov|trash|hidden", "i")


def check_dialogue(manifest: AdapterManifest, raws: list[Any], messages: list[Message], ctx: HookContext) -> None:
    _refuse_if_unread(manifest, raws, messages, ctx)
    _refuse_if_a_role_is_unread(manifest, messages, ctx)
    for message in messages:
        for part in message["parts"]:
            if part["type"] == "unknown" and part.get("name") != UNREAD_TEXT:
                ctx.warn(notice("placeholder", part.get("name", "unknown")))
        if message.get("unfinished"):
            ctx.warn(notice("unfinished"))
    if len(messages) > 1 and messages[-1]["role"] == "user" and all(one["role"] == "user" for one in messages):
        _warn_of_no_answers(manifest, raws, len(messages), ctx)


def _warn_of_no_answers(manifest: AdapterManifest, raws: list[Any], prompts: int, ctx: HookContext) -> None:
    """Unless the site has no answers at all, or says that it hides these, as it does deleted ones."""
    role = manifest["parsing"]["role"]
    hidden = [raw for raw in raws if any_holds(manifest.get("filters", {}).get("skip_when", []), raw)]
    senders = [text_at(raw, role["field"]) for raw in hidden]
    if "assistant" in [role["mapping"].get(sender, role.get("others")) for sender in senders if sender]:
        return
    if "assistant" in list(role["mapping"].values()) + [role.get("others")]:
        ctx.warn(notice("no_answers", prompts, role["field"]))
        ctx.partial = ctx.partial or prompts > _MOST_PROMPTS_IN_AN_OUTAGE


def _refuse_if_unread(manifest: AdapterManifest, raws: list[Any], messages: list[Message], ctx: HookContext) -> None:
    """Tell a chat with nothing in it from a reply whose fields have moved. A lone node may be just a tree's root."""
    role_field = manifest["parsing"]["role"]["field"]
    if any(any(part["type"] != "unknown" for part in message["parts"]) for message in messages):
        return
    if len(raws) > 1 and all(get_by_path(raw, role_field) is None for raw in raws):
        raise CtxPortError("changed", manifest["name"], f"no message has `{role_field}`")
    with_parts = [message for message in messages if message["parts"]]
    if len(with_parts) > 1:
        raise CtxPortError("changed", manifest["name"], "no message could be read" + _hint(ctx), "; ".join(ctx.causes))
    if not with_parts:
        raise CtxPortError("empty", manifest["name"])


def _refuse_if_a_role_is_unread(manifest: AdapterManifest, messages: list[Message], ctx: HookContext) -> None:
    """Many sites keep prompts and answers in different fields, so one can move without the other."""
    for role in ("user", "assistant"):
        if not _has_text(role, messages) and len([one for one in messages if one["role"] == role]) > 1:
            raise CtxPortError("changed", manifest["name"], f"no message of the {role} has text" + _hint(ctx))


def _has_text(role: str, messages: list[Message]) -> bool:
    return any(one["role"] == role and text_at(one, "parts.-1.name") != NO_TEXT for one in messages)


def _hint(ctx: HookContext) -> str:
    fields = unread_fields(ctx)
    return f"; there are words in `{fields[0]}`" if fields else ""


def check_title(title_path: str, messages: list[Message], ctx: HookContext) -> None:
    """For a chat with no title. Many have none, so it takes a sign that one is there."""
    prompt = text_at(messages, "0.parts.-1.text")
    if any(_has_moved(ctx.reply, path.split("."), prompt) for path in title_path.split("|")):
        ctx.warn(notice("lacks_title"))


def _has_moved(reply: Any, steps: list[str], prompt: str) -> bool:
    """Whether the path ends at more than a text, or breaks off at something that holds a title."""
    depth = len(steps)
    while get_by_path(reply, ".".join(steps[:depth])) is None:
        depth -= 1
    owner = get_by_path(reply, ".".join(steps[:depth]))
    if depth == len(steps):
        return isinstance(owner, (list, dict)) and bool(owner)
    if not isinstance(owner, dict):
        return bool(owner)
    if steps[depth] in owner:
        return False
    beside = [as_text(owner[key]) for key in owner if not is_plumbing(key)] if depth == len(steps) - 1 else []
    likely = [text for text in beside if _LIKE_A_TITLE.test(text)]
    within = path_to({"": owner}, lambda one: as_text(field(one, steps[-1])) != "", len(steps) - depth + 1)
    return likely not in ([], [prompt]) or within is not None


def check_flags(manifest: AdapterManifest, raws: list[Any], ctx: HookContext) -> None:
    """Where a flag hides messages, another of that meaning beside it is likely its successor."""
    flags = [one["field"] for one in manifest.get("filters", {}).get("skip_when", []) if one.get("equals") is True]
    for path in {flag.rpartition(".")[0] for flag in flags}:
        for raw in raws:
            owner = get_by_path(raw, path)
            for key in owner if isinstance(owner, dict) else []:
                if owner[key] is True and _SAYS_HIDDEN.test(key) and f"{path}.{key}".lstrip(".") not in flags:
                    ctx.warn(notice("flag_unknown", field_name([key])))
