"""An import inside an async function loads its module when it is reached, as it does on CPython."""

import ast

_LOADER = "ctxport.content.loading"


def _deferred(parent: ast.AST, may_await: bool = False) -> set[ast.ImportFrom]:
    """Any other import that is not at the top level stays, and is refused."""
    if isinstance(parent, ast.ImportFrom):
        exported = not any(name.name.startswith("_") for name in parent.names)
        return {parent} if may_await and exported and (parent.module or "").startswith("ctxport.content.") else set()
    if isinstance(parent, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        may_await = isinstance(parent, ast.AsyncFunctionDef)
    children = (child for child in ast.iter_child_nodes(parent) if not isinstance(child, ast.expr))
    return {node for child in children for node in _deferred(child, may_await)}


def deferred_modules(tree: ast.Module) -> set[str]:
    return {node.module or "" for node in _deferred(tree)}


def load_when_reached(tree: ast.Module) -> None:
    deferred = _deferred(tree)
    if not deferred:
        return

    class Loader(ast.NodeTransformer):
        def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt | list[ast.stmt]:
            if node not in deferred:
                return node
            module = f"(await load_module({(node.module or '').removeprefix('ctxport.')!r}))"
            loads = ast.parse("\n".join(f"{name.asname or name.name} = {module}[{name.name!r}]" for name in node.names))
            for inner in ast.walk(loads):
                ast.copy_location(inner, node)
            return loads.body

    Loader().visit(tree)
    if not any(isinstance(node, ast.ImportFrom) and node.module == _LOADER for node in tree.body):
        tree.body[:0] = ast.parse(f"from {_LOADER} import load_module").body
