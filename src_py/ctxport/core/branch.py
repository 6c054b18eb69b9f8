"""Which of a reply's messages are on screen, and in what order."""

from collections.abc import Callable
from typing import Any

from ctxport.core.manifest import ContentExtraction, Parsing, Tree
from ctxport.core.paths import as_milliseconds, get_by_path, is_number, text_at

Warn = Callable[[str], None]


def visible_messages(reply: Any, found: list[Any] | dict[str, Any], parsing: Parsing, warn: Warn) -> list[Any]:
    tree = parsing.get("tree")
    everything = found if isinstance(found, list) else list(found.values())
    if tree is None or not _any_links(everything, tree):
        return _in_order(everything, parsing["content"])
    nodes = found if isinstance(found, dict) else {text_at(node, tree["id_path"]): node for node in found}
    leaf = text_at(reply, tree.get("leaf_path"))
    if leaf and nodes.get(leaf) is not None:
        return _chain(nodes, leaf, tree, warn)
    parents = [text_at(node, tree["parent_path"]) for node in everything]
    forked = len(set(parents)) < len(parents)
    if leaf:
        warn("The message on screen is missing from the site's reply. The newest branch was copied.")
    elif forked:
        warn("The site does not say which branch is on screen. The newest was copied.")
    newest = _newest_leaf(nodes, set(parents), parsing["content"])
    if forked:
        return _chain(nodes, newest, tree, warn)
    # With no fork every message is on screen, even where the links between them are broken.
    chain = _chain(nodes, newest, tree, lambda _: None)
    return chain if len(chain) == len(everything) else _in_order(everything, parsing["content"])


def _any_links(nodes: list[Any], tree: Tree) -> bool:
    for node in nodes:  # noqa: SIM110 - stops at the first link in the browser too
        if text_at(node, tree["parent_path"]):
            return True
    return False


def _chain(nodes: dict[str, Any], leaf: str, tree: Tree, warn: Warn) -> list[Any]:
    chain = []
    visited = set()
    key = leaf
    while key and key not in visited and nodes.get(key) is not None:
        visited.add(key)
        chain.append(nodes[key])
        key = text_at(nodes[key], tree["parent_path"])
    if key and key not in tree.get("root_ids", []):
        warn("The chain of messages is broken in the site's reply, so earlier messages may be missing.")
    chain.reverse()
    return chain


def _newest_leaf(nodes: dict[str, Any], parents: set[str], content: ContentExtraction) -> str:
    leaves = [key for key in nodes if key not in parents and nodes[key] is not None] or list(nodes)
    leaves.reverse()  # of leaves with equal times, the last listed
    return max(leaves, key=lambda key: as_milliseconds(get_by_path(nodes[key], content.get("message_time_path"))) or 0)


def _in_order(messages: list[Any], content: ContentExtraction) -> list[Any]:
    sign = -1 if content.get("sort_order") == "desc" else 1
    for path in content["sort_field"].split("|") if "sort_field" in content else []:
        ranks = [_rank(get_by_path(message, path)) for message in messages]
        if None not in ranks:
            return [messages[index] for index in _sorted_indexes(ranks, sign)]
    return messages


def _rank(value: Any) -> Any:
    return value if is_number(value) else as_milliseconds(value)


def _sorted_indexes(ranks: list[float], sign: int) -> list[int]:
    return sorted(range(len(ranks)), key=lambda index: sign * ranks[index])
