"""An import inside an async function loads its module when it is reached, as it does on CPython."""

import ast

_LOADER = "ctxport.content.loading"


def _deferred(tree: ast.Module) -> set[ast.ImportFrom]:
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.AsyncFunctionDef))
    imports = (node for function in functions for node in ast.walk(function) if isinstance(node, ast.ImportFrom))
    return {node for node in imports if (node.module or "").startswith("ctxport.content.")}


def deferred_modules(tree: ast.Module) -> set[str]:
    return {node.module or "" for node in _deferred(tree)}


def load_when_reached(tree: ast.Module) -> None:
    deferred = _deferred(tree)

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
    if deferred and not any(isinstance(node, ast.ImportFrom) and node.module == _LOADER for node in tree.body):
        tree.body[:0] = ast.parse(f"from {_LOADER} import load_module").body
