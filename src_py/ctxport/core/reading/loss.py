"""The checks for loss. They rest on the shape of a dialogue and of a tree, so they notice changes that nobody foresaw.

A healthy reply costs next to nothing: only a message without text, and the nodes off the branch, are searched.
"""

from collections.abc import Callable
from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import Content, HookContext
from ctxport.core.manifest import AdapterManifest, Parsing, Tree
from ctxport.core.manifest.paths import any_has, as_text, get_by_path, text_at
from ctxport.core.model import NO_TEXT, Message, Part, unknown_part
from ctxport.core.notices import notice
from ctxport.core.reading.stray_words import StrayWords, field_name, path_to
from ctxport.core.runtime.boundary import Regex, field
from ctxport.core.text.prose import is_plumbing

UNREAD_TEXT = "text in a field that is not known"
_MOST_FIELDS_NAMED = 3
_LIKE_A_TITLE = Regex(r"^(?![\[{])(?=.{2,200}$)(?:[A-Z][a-z]+$|.*(?:\S \S|[^\x00-\x7f]))")
_SAYS_HIDDEN = Regex("delet|remov|trash|hidden", "i")

# The tree


def check_tree(manifest: AdapterManifest, found: Any, raws: list[Any], ctx: HookContext) -> None:
    """A tree whose fields have moved would pass for a plain list, or for an empty chat."""
    parsing = manifest["parsing"]
    tree = parsing["tree"]
    nodes = found if isinstance(found, list) else list(found.values())
    if not nodes and text_at(ctx.reply, tree.get("leaf_path")):
        raise CtxPortError("changed", manifest["name"], "its reply names a last message, but has no messages")
    if len(nodes) < 2:
        return
    if not any_has(nodes, tree["parent_path"]):
        # Some replies are plain lists by design. There, an answer never follows an answer.
        answers = [_is_answer(raw, parsing) for raw in raws]
        if any(answers[index] and answers[index - 1] for index in range(1, len(answers))):
            ctx.warn(notice("unlinked"))
    elif isinstance(found, list) and not any_has(nodes, tree["id_path"]):
        raise CtxPortError("changed", manifest["name"], f"no message has `{tree['id_path']}`")


def check_branch(parsing: Parsing, ctx: HookContext) -> None:
    """`ctx.branch` leads up from the leaf. No other node may belong above it, below it or within it."""
    tree = parsing["tree"]
    top = ctx.nodes[ctx.branch[-1]]
    above = text_at(top, tree["parent_path"])
    on_branch = set(ctx.branch) if above or len(ctx.branch) < len(ctx.nodes) else set()
    others = [node for key, node in ctx.nodes.items() if key not in on_branch] if on_branch else []
    if above in on_branch:
        ctx.warn(notice("chain_broken_above"))
    elif not _may_be_root(top, tree) or _is_cut_off(top, others, parsing, ctx.nodes):
        ctx.warn(notice("link_broken_above", tree["parent_path"]))
    elif any(child in on_branch for node in others for child in _children(node)):
        ctx.warn(notice("link_broken_above", tree["parent_path"]))  # it names a child that names another parent
    if others and ctx.nodes.get("") is not None:
        ctx.warn(notice("link_broken", tree["id_path"]))
    if "children_path" in tree and any(text_at(node, tree["parent_path"]) == ctx.branch[0] for node in others):
        ctx.warn(notice("link_broken", tree["children_path"]))


def _children(node: Any) -> list[str]:
    lists = [node[name] for name in node if name.startswith("child")] if isinstance(node, dict) else []
    return [as_text(child) for children in lists if isinstance(children, list) for child in children]


def _may_be_root(node: Any, tree: Tree) -> bool:
    above = text_at(node, tree["parent_path"])
    return not above or above in tree.get("root_ids", []) or bool(tree.get("unlisted_root"))


def _is_cut_off(top: Any, others: list[Any], parsing: Parsing, nodes: dict[str, Any]) -> bool:
    """An edit of the first prompt makes a second root, of the same form as the first. A lost link does not."""
    tree = parsing["tree"]
    roots = [node for node in others if text_at(node, tree["parent_path"]) not in nodes and _may_be_root(node, tree)]
    if not roots:
        return False
    if _is_answer(top, parsing) and not all(_is_answer(root, parsing) for root in roots):
        return True
    form = _root_form(top, tree)
    ids = {text_at(node, tree["id_path"]) for node in others} if form == 0 else set()
    return form < max([_root_form(root, tree) for root in roots]) or _names_any(top, ids - set(_children(top)), 2)


def _root_form(node: Any, tree: Tree) -> int:
    """How firmly it says that nothing is above it: by an id that means none, by a null, not at all, or garbled."""
    owner_path, _, key = tree["parent_path"].rpartition(".")
    owner = get_by_path(node, owner_path)
    if not isinstance(owner, dict) or key not in owner:
        return 0
    return 1 if owner[key] is None else 2 if as_text(owner[key]) else -1


def _names_any(data: Any, ids: set[str], depth: int) -> bool:
    if isinstance(data, dict):
        return depth > 0 and any(_names_any(member, ids, depth - 1) for member in data.values())
    return isinstance(data, str) and data != "" and data in ids


def _is_answer(raw: Any, parsing: Parsing) -> bool:
    return parsing["role"]["mapping"].get(text_at(raw, parsing["role"]["field"])) == "assistant"


# One message


def check_message(parsing: Parsing, raw: Any, content: Content, ctx: HookContext) -> Content:
    """A message that yields no text while it holds prose gets a placeholder, and a warning that names the field."""
    parts = content["parts"]
    for part in parts:
        if part["type"] in ("text", "document") and part["text"].strip():
            return content
    told = [part.get("name") for part in parts if part["type"] == "unknown"]
    passed = ctx.state.get("passed_over", [])
    # A paired record holds the other role's words too, so only its reader can tell that something is amiss.
    if (told and NO_TEXT not in told) or parsing.get("paired") or (passed and passed[0] is raw):
        return content
    placeholder = _placeholder(StrayWords(raw, parts, passed).field, ctx)
    return content if told else content | {"parts": parts + placeholder}


def unread_text(data: Any, ctx: HookContext) -> list[Part]:
    """For a piece that should have given text and gave none: a placeholder if it holds prose, else nothing."""
    return _placeholder(StrayWords(data, [], []).field, ctx)


def moved_rows(data: Any, fits: Callable[[Any], bool], ctx: HookContext) -> list[Part]:
    """For a list that is not in its place: a placeholder if an object that `fits` it is elsewhere in `data`."""
    path = path_to(data, fits, 4) if isinstance(data, (list, dict)) else None
    return _placeholder(field_name(path[:-1] or path) if path else "", ctx)


def _placeholder(stray: str, ctx: HookContext) -> list[Part]:
    if stray and len(_unread_fields(ctx)) < _MOST_FIELDS_NAMED:
        ctx.warn(notice("text_unread", stray))
    return [unknown_part(UNREAD_TEXT)] if stray else []


def _unread_fields(ctx: HookContext) -> list[str]:
    return [one["args"][0] for one in ctx.notices.values() if one["code"] == "text_unread"]


def check_flags(manifest: AdapterManifest, raws: list[Any], ctx: HookContext) -> None:
    """Where a flag hides messages, another of that meaning beside it is likely its successor."""
    flags = [one["field"] for one in manifest.get("filters", {}).get("skip_when", []) if one.get("equals") is True]
    for path in {flag.rpartition(".")[0] for flag in flags}:
        for raw in raws:
            owner = get_by_path(raw, path)
            for key in owner if isinstance(owner, dict) else []:
                if owner[key] is True and _SAYS_HIDDEN.test(key) and f"{path}.{key}".lstrip(".") not in flags:
                    ctx.warn(notice("flag_unknown", field_name([key])))


# The conversation


def check_dialogue(manifest: AdapterManifest, raws: list[Any], messages: list[Message], ctx: HookContext) -> None:
    role = manifest["parsing"]["role"]
    _refuse_if_unread(manifest, raws, messages, ctx)
    _refuse_if_a_role_is_unread(manifest, messages, ctx)
    has_answers = "assistant" in list(role["mapping"].values()) + [role.get("others")]
    if has_answers and len(messages) > 1 and all(message["role"] == "user" for message in messages):
        ctx.warn(notice("no_answers", len(messages), role["field"]))
    for message in messages:
        for part in message["parts"]:
            if part["type"] == "unknown" and part.get("name") != UNREAD_TEXT:
                ctx.warn(notice("placeholder", part.get("name", "unknown")))
        if message.get("unfinished"):
            ctx.warn(notice("unfinished"))


def _refuse_if_unread(manifest: AdapterManifest, raws: list[Any], messages: list[Message], ctx: HookContext) -> None:
    """Tell a chat with nothing in it from a reply whose fields have moved. A lone node may be just a tree's root."""
    role_field = manifest["parsing"]["role"]["field"]
    for message in messages:
        for part in message["parts"]:
            if part["type"] != "unknown":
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
        ends = [text_at(message, "parts.-1.name") for message in messages if message["role"] == role]
        if len(ends) > 1 and all(name == NO_TEXT for name in ends):
            raise CtxPortError("changed", manifest["name"], f"no message of the {role} has text" + _hint(ctx))


def _hint(ctx: HookContext) -> str:
    fields = _unread_fields(ctx)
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
    return (
        likely not in ([], [prompt])
        or path_to(owner, lambda one: _has_own(one, steps[-1]), len(steps) - depth) is not None
    )


def _has_own(owner: Any, key: str) -> bool:
    return as_text(field(owner, key)) != ""
