"""Leave out the top-level definitions that a name does not need, such as a site's manifest from beside its hooks."""

import ast


def _defines(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return set() if node.decorator_list else {node.name}  # a decorator may enter it in a table
    targets = node.targets if isinstance(node, ast.Assign) else []
    return {target.id for target in targets if isinstance(target, ast.Name)}


def keep_only(tree: ast.Module, name: str) -> None:
    """A statement that is no plain definition always stays."""
    needed = {name}
    while True:
        kept = [node for node in tree.body if not _defines(node) or _defines(node) & needed]
        used = {inner.id for node in kept for inner in ast.walk(node) if isinstance(inner, ast.Name)}
        if used <= needed:
            tree.body = kept
            return
        needed |= used
