"""Staging, step one: remove what exists only for the type checker."""

import ast
import re

_TYPE_FACTORIES = {"TypeVar", "NewType", "ParamSpec", "TypedDict"}
_TYPE_BASES = {"TypedDict", "Protocol"}


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_declaration(node: ast.stmt) -> bool:
    return isinstance(node, ast.AnnAssign) and node.value is None


def _base_name(node: ast.expr) -> str:
    return ast.unparse(node.value if isinstance(node, ast.Subscript) else node)


def _is_type_alias(node: ast.Assign) -> bool:
    if isinstance(node.value, ast.Call):
        return _base_name(node.value.func) in _TYPE_FACTORIES
    camel_case = re.fullmatch(r"_?[A-Z]\w*[a-z]\w*", ast.unparse(node.targets[0]))
    return bool(camel_case) and isinstance(node.value, ast.Subscript | ast.BinOp | ast.Name)


class _Eraser(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if getattr(node, "body", None) == [] and not isinstance(node, ast.Module):
            vars(node)["body"] = [ast.copy_location(ast.Pass(), node)]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if _is_docstring(node) else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.AST]:
        if ast.unparse(node.test) == "TYPE_CHECKING":
            return [kept for statement in node.orelse if (kept := self.visit(statement))]
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        return None if _is_type_alias(node) else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None or ast.unparse(node.annotation) == "TypeAlias":
            return None
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST | None:
        members = [member for member in node.body if not _is_docstring(member)]
        extends_typed_dict = node.bases and members and all(map(_is_declaration, members))
        if extends_typed_dict or _TYPE_BASES & set(map(_base_name, node.bases)):
            return None
        node.bases = [base for base in node.bases if _base_name(base) != "Generic"]
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST | None:
        node.returns = None
        return None if "overload" in map(ast.unparse, node.decorator_list) else self.generic_visit(node)

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST | None:
        return self.visit_FunctionDef(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.args[1] if isinstance(node.func, ast.Name) and node.func.id == "cast" else node


def erase_types(tree: ast.Module) -> None:
    _Eraser().visit(tree)
