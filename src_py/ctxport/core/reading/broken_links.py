"""Notice a tree whose links have moved or disagree. Its branch would pass for a shorter chat."""

from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.manifest import AdapterManifest, Parsing, Tree
from ctxport.core.manifest.paths import any_has, as_text, get_by_path, role_at, text_at
from ctxport.core.notices import notice

# How firmly a node says that nothing is above it.
_GARBLED = 0
_UNSAID = 1
_BY_A_BLANK = 2
_BY_AN_ID = 3


def check_tree(manifest: AdapterManifest, nodes: list[Any], is_keyed: bool, raws: list[Any], ctx: HookContext) -> None:
    """A tree whose fields have moved would pass for a plain list, or for an empty chat."""
    parsing = manifest["parsing"]
    tree = parsing["tree"]
    if not nodes and text_at(ctx.reply, tree.get("leaf_path")):
        raise CtxPortError("changed", manifest["name"], "its reply names a last message, but has no messages")
    if len(nodes) < 2:
        return
    if not any_has(nodes, tree["parent_path"]):
        # Some replies are plain lists by design. There, an answer never follows an answer.
        answers = [_is_answer(raw, parsing) for raw in raws]
        if any(answers[index] and answers[index - 1] for index in range(1, len(answers))):
            ctx.warn(notice("unlinked"))
    elif not is_keyed and not any_has(nodes, tree["id_path"]):
        raise CtxPortError("changed", manifest["name"], f"no message has `{tree['id_path']}`")


def check_branch(parsing: Parsing, ctx: HookContext) -> None:
    """`ctx.branch` leads up from the leaf. No other node may belong above it, below it or within it."""
    tree = parsing["tree"]
    top = ctx.nodes[ctx.branch[-1]]
    if text_at(top, tree["parent_path"]) in ctx.branch:  # a cycle, which is no one link's fault
        ctx.warn(notice("chain_broken_above"))
    elif not _is_root(top, tree, ctx):
        ctx.warn(notice("link_broken_above", tree["parent_path"]))
    elif ctx.has_other_nodes:
        _check_others(top, parsing, ctx)


def _check_others(top: Any, parsing: Parsing, ctx: HookContext) -> None:
    tree = parsing["tree"]
    on_branch = set(ctx.branch)
    others = [node for key, node in ctx.nodes.items() if key not in on_branch]
    roots = [node for node in others if _is_root(node, tree, ctx)]
    is_one_sided = any(child in on_branch for node in others for child in _children(node))
    if is_one_sided or _is_cut_off(top, roots, others, parsing):
        ctx.warn(notice("link_broken_above", tree["parent_path"]))
    elif any(_form(root, tree) == _GARBLED for root in roots):
        ctx.warn(notice("link_broken", tree["parent_path"]))
    elif "" in ctx.nodes:
        ctx.warn(notice("link_broken", tree["id_path"]))
    elif "children_path" in tree and any(text_at(node, tree["parent_path"]) == ctx.branch[0] for node in others):
        ctx.warn(notice("link_broken", tree["children_path"]))


def _is_root(node: Any, tree: Tree, ctx: HookContext) -> bool:
    above = text_at(node, tree["parent_path"])
    return (
        not above or above in tree.get("root_ids", []) or (bool(tree.get("unlisted_root")) and above not in ctx.nodes)
    )


def _is_cut_off(top: Any, roots: list[Any], others: list[Any], parsing: Parsing) -> bool:
    """An edit of the first prompt makes a second root, of the same role and form as the first. A lost link does not."""
    tree = parsing["tree"]
    form = _form(top, tree)
    if form == _GARBLED or any(form < _form(root, tree) for root in roots):
        return True
    if _is_answer(top, parsing):
        return form == _UNSAID or not all(_is_answer(root, parsing) for root in roots)
    # The link may be under another name. A first prompt has no cause to name an answer but its own.
    own = text_at(top, tree["id_path"])
    answers = [node for node in others if _is_answer(node, parsing) and text_at(node, tree["parent_path"]) != own]
    return bool(roots) and _names_any(top, {text_at(node, tree["id_path"]) for node in answers}, 2)


def _form(root: Any, tree: Tree) -> int:
    owner_path, _, key = tree["parent_path"].rpartition(".")
    owner = get_by_path(root, owner_path)
    if not isinstance(owner, dict) or key not in owner:
        return _UNSAID
    return _BY_AN_ID if as_text(owner[key]) else _GARBLED if owner[key] else _BY_A_BLANK


def _children(node: Any) -> list[str]:
    lists = [node[name] for name in node if name.startswith("child")] if isinstance(node, dict) else []
    return [as_text(child) for children in lists if isinstance(children, list) for child in children]


def _names_any(data: Any, ids: set[str], depth: int) -> bool:
    if isinstance(data, dict):
        return depth > 0 and any(_names_any(member, ids, depth - 1) for member in data.values())
    return isinstance(data, str) and data != "" and data in ids


def _is_answer(raw: Any, parsing: Parsing) -> bool:
    return parsing["role"]["mapping"].get(role_at(raw, parsing["role"]["field"])) == "assistant"
