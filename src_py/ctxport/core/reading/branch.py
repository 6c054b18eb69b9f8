"""Which of a reply's messages are on screen, and in what order."""

from typing import Any

from ctxport.core.hooks import HookContext, Warn
from ctxport.core.manifest import ContentExtraction, Parsing, Tree
from ctxport.core.manifest.conditions import first_capture
from ctxport.core.manifest.paths import any_has, as_milliseconds, get_by_path, is_number, number_in, text_at
from ctxport.core.notices import notice
from ctxport.core.reading.broken_links import check_branch
from ctxport.core.runtime.boundary import decode_component


def visible_messages(
    everything: list[Any], keyed: dict[str, Any] | None, parsing: Parsing, ctx: HookContext
) -> list[Any]:
    """`keyed` is the same as `everything`, where the reply itself has it by id."""
    warn = ctx.warn
    tree = parsing.get("tree")
    if tree is not None and "+" in parsing["content"]["messages_path"]:
        everything = _merged(everything, tree)
    if tree is None or not any_has(everything, tree["parent_path"]):
        return in_order(everything, parsing["content"])
    nodes = ctx.nodes = keyed or _by_id(everything, tree)
    if ctx.drawn_node:
        return _branch(_newest_below(ctx.drawn_node, nodes, tree), len(everything), parsing, ctx)
    named = [text_at(ctx.reply, path) for path in tree["leaf_path"].split("|")] if "leaf_path" in tree else []
    for key in _named_by_page(tree, ctx) + named:
        if key and nodes.get(key) is not None:
            descends = "children_path" in tree or key not in named
            leaf = _leaf_below(key, nodes, everything, tree, warn) if descends else key
            return _branch(leaf, len(everything), parsing, ctx)
    parents = [text_at(node, tree["parent_path"]) for node in everything]
    forked = len(set(parents)) < len(parents)
    if any(named):
        warn(notice("leaf_absent"))
    elif forked:
        warn(notice("branch_unknown"))
    newest = _newest_leaf(nodes, set(parents), parsing["content"])
    if "children_path" in tree:  # a leaf that names a child shows that the reply stops short
        newest = _leaf_below(newest, nodes, everything, tree, warn)
    if forked:
        return _branch(newest, len(everything), parsing, ctx)
    # With no fork every message is on screen, even where the links between them are broken.
    ctx.branch = list(nodes)
    chain = _chain(nodes, newest, tree)[1]
    return chain if len(chain) == len(everything) else in_order(everything, parsing["content"])


def _by_id(everything: list[Any], tree: Tree) -> dict[str, Any]:
    nodes = {}
    for node in everything:
        nodes[text_at(node, tree["id_path"])] = node
    return nodes


def _merged(nodes: list[Any], tree: Tree) -> list[Any]:
    """A message that is in several of the joined lists counts once, with what each has of it."""
    merged: list[Any] = []
    places: dict[str, int] = {}
    for node in nodes:
        key = text_at(node, tree["id_path"])
        if key and key in places:
            merged[places[key]] = node | {name: value for name, value in merged[places[key]].items() if value}
        else:
            places[key] = len(merged)
            merged.append(node)
    return merged


def _named_by_page(tree: Tree, ctx: HookContext) -> list[str]:
    in_url = None
    if "leaf_param" in tree:  # the tab's address knows the branch, even when the copy starts from the chat's row
        addresses = [ctx.url, ctx.location()]
        found = [first_capture([f"[?&]{tree['leaf_param']}=([^&#]+)"], address) for address in addresses]
        in_url = found[0] or found[1]
    stored = ctx.local_storage(tree["leaf_storage_key"]) if "leaf_storage_key" in tree else None
    return [decode_component(in_url or ""), stored or ""]


def _leaf_below(leaf: str, nodes: dict[str, Any], listed: list[Any], tree: Tree, warn: Warn) -> str:
    family = {leaf}
    if "children_path" not in tree:
        for node in listed:
            if text_at(node, tree["parent_path"]) in family:
                leaf = text_at(node, tree["id_path"])
                family.add(leaf)
        return leaf
    while True:
        child = text_at(nodes[leaf], tree["children_path"] + ".-1")
        if child in family or nodes.get(child) is None:
            if child:
                warn(notice("chain_broken_below"))
            return leaf
        family.add(child)
        leaf = child


def _newest_below(key: str, nodes: dict[str, Any], tree: Tree) -> str:
    """A long page draws only a part of its branch. Below that, apps follow the newest child."""
    newest = {text_at(node, tree["parent_path"]): child for child, node in nodes.items()}
    while key in newest:
        key = newest.pop(key)
    return key


def _chain(nodes: dict[str, Any], leaf: str, tree: Tree) -> tuple[list[str], list[Any]]:
    """The ids from the leaf up, and their nodes from the top down."""
    keys = []
    chain = []
    visited = set()
    key = leaf
    while key and key not in visited:
        node = nodes.get(key)
        if node is None:
            break
        visited.add(key)
        keys.append(key)
        chain.append(node)
        key = text_at(node, tree["parent_path"])
    chain.reverse()
    return keys, chain


def _branch(leaf: str, listed: int, parsing: Parsing, ctx: HookContext) -> list[Any]:
    ctx.branch, chain = _chain(ctx.nodes, leaf, parsing["tree"])
    # The first test spares a chat with no fork the counting of its nodes.
    ctx.has_other_nodes = len(chain) < listed and len(chain) < len(ctx.nodes)
    if chain:
        check_branch(parsing, ctx)
    return chain


def _newest_leaf(nodes: dict[str, Any], parents: set[str], content: ContentExtraction) -> str:
    leaves = [key for key in nodes if key not in parents and nodes[key] is not None] or list(nodes)
    leaves.reverse()  # of leaves with equal times, the last listed
    return max(leaves, key=lambda key: as_milliseconds(get_by_path(nodes[key], content.get("message_time_path"))) or 0)


def in_order(messages: list[Any], content: ContentExtraction) -> list[Any]:
    sign = -1 if content.get("sort_order") == "desc" else 1
    for path in content["sort_field"].split("|") if "sort_field" in content else []:
        ranks = [_rank(get_by_path(message, path)) for message in messages]
        if None not in ranks:
            return [messages[index] for index in _sorted_indexes(ranks, sign)]
    return messages


def _rank(value: Any) -> Any:
    value = number_in(value)
    return value if is_number(value) else as_milliseconds(value)


def _sorted_indexes(ranks: list[float], sign: int) -> list[int]:
    return sorted(range(len(ranks)), key=lambda index: sign * ranks[index])
