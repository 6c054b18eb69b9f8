"""Where the types are known, use JavaScript's own operators in place of the helpers that `lowering.py` would call.

Reading a long chat is mostly small tests and look-ups, each of which costs less than a call around it.
Python has no way to write some of these operators. They go through Transcrypt as marks, which `unmarked` replaces.
"""

import ast
import re
from types import NoneType
from typing import Any, TypeGuard

from ctxport.core.runtime.boundary import field
from ctxport.toolchain.transpiler.inference import SCALARS, Scope, items_of, kinds_of, values_of
from ctxport.toolchain.transpiler.lowering import COUNTER, PLAIN, only_tested
from ctxport.toolchain.transpiler.shortening import STRING

_MARKS = {f"{PLAIN} (": "(", "__v__ (": "(", ".__or_else__ (": " ?? (", ".__is_in__ (": " in ("}
_MARK = re.compile("|".join([STRING, *map(re.escape, _MARKS), r"\.__maybe__ \['(?P<key>\w+)'\]"]))
# A dict inherits no such key. Where a list or a text has one, it is a method, which `__data__` passes over.
_OWN_KEY = re.compile(r"(?!constructor$|length$|py_)[a-z][a-z\d_]*")
_SEARCHES = {"any": "some", "all": "every"}


def unmarked(javascript: str) -> str:
    return _MARK.sub(lambda found: f"?.{found['key']}" if found["key"] else _MARKS.get(found[0], found[0]), javascript)


def _plain(node: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(PLAIN), [node], [])


def _method(owner: ast.expr, name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(owner, name), list(arguments), [])


def _is_own_key(node: ast.expr) -> TypeGuard[ast.Constant]:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and bool(_OWN_KEY.fullmatch(node.value))


def _calls_nothing(node: ast.expr) -> bool:
    return not any(isinstance(inner, ast.Call | ast.Await) for inner in ast.walk(node))


def _function_of(variable: ast.Name, body: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [ast.arg(variable.id)], None, [], [], None, []), body)


class _Shortcuts(ast.NodeTransformer):
    """Each `visit_` asks for the types that it needs before it changes the children."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._tested: set[ast.expr] = set()
        self._loops = 0

    def _kinds(self, node: ast.expr) -> set[Any]:
        return kinds_of(self._scope.types_of(node))

    def _is_scalar(self, node: ast.expr) -> bool:
        return set() < self._kinds(node) <= SCALARS

    def visit(self, node: ast.AST) -> Any:
        self._tested.update(only_tested(node))
        if not isinstance(node, ast.expr) or node not in self._tested:
            return super().visit(node)
        if isinstance(node, ast.BoolOp):
            self._tested.update(node.values)
        kinds = set() if isinstance(node, ast.BoolOp | ast.Compare | ast.UnaryOp) else self._kinds(node)
        changed = super().visit(node)
        return _plain(changed) if kinds and not kinds & {list, dict, set} else changed

    def _test(self, node: ast.expr) -> ast.expr:
        """Of a value that is only tested, and so need not survive."""
        match node:
            case ast.BoolOp(op, values):
                return ast.BoolOp(op, list(map(self._test, values)))
            case ast.UnaryOp(ast.Not(), operand):
                return ast.UnaryOp(ast.Not(), self._test(operand))
        is_list = self._kinds(node) == {list}
        self._tested.add(node)
        return _plain(ast.Attribute(self.visit(node), "length")) if is_list else self.visit(node)

    def visit_If(self, node: ast.If | ast.While | ast.IfExp) -> ast.AST:
        test, node.test = self._test(node.test), ast.Constant(True)  # so that it is not visited twice
        self.generic_visit(node)
        node.test = test
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        return self.visit_If(node)

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return self.visit_If(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self._tested.update(node.values[:-1])
        return self.generic_visit(node)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        is_text = self._kinds(node.value) == {str}
        self.generic_visit(node)
        return _plain(node.value) if is_text else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        is_plain = self._is_scalar(node)
        self.generic_visit(node)
        return ast.BinOp(node.left, node.op, _plain(node.right)) if is_plain else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        is_plain = self._is_scalar(ast.BinOp(node.target, node.op, node.value))
        self.generic_visit(node)
        node.value = _plain(node.value) if is_plain else node.value
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        left, right = node.left, node.comparators[0]
        is_scalar, kinds = self._is_scalar(left), self._kinds(right)
        has_scalars = set() < kinds_of(items_of(self._scope.types_of(right))) <= SCALARS
        if isinstance(right, ast.Tuple | ast.List):
            kinds, has_scalars = {list}, all(map(self._is_scalar, right.elts))
        may_swap = _calls_nothing(left) or _calls_nothing(right)
        self.generic_visit(node)
        left, right = node.left, node.comparators[0]
        match node.ops:
            case [ast.Eq() | ast.NotEq()] if (is_scalar or set() < kinds <= SCALARS) and kinds != {NoneType}:
                return node if isinstance(right, ast.Constant) else ast.Compare(left, node.ops, [_plain(right)])
            case [ast.In() | ast.NotIn()] if kinds == {dict} and _is_own_key(left):
                found = _plain(_method(left, "__is_in__", right))
            case [ast.In() | ast.NotIn()] if may_swap and (kinds == {str} or (kinds == {list} and has_scalars)):
                found = _plain(_method(right, "includes", left))
            case _:
                return node
        return found if isinstance(node.ops[0], ast.In) else ast.UnaryOp(ast.Not(), found)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("len"), [sized]) if self._kinds(sized) in ({str}, {list}):
                return _plain(ast.Attribute(self.visit(sized), "length"))
            case ast.Call(ast.Name(name), [ast.GeneratorExp(test, [ast.comprehension(ast.Name() as item, items, [])])]):
                if name in _SEARCHES:
                    return _plain(_method(self._listed(items), _SEARCHES[name], self._predicate(item, test)))
            case ast.Call(callee, [owner, key]) if self._scope.global_value(callee) is field and _is_own_key(key):
                member = ast.Subscript(ast.Attribute(self.visit(owner), "__maybe__"), key)
                return ast.Call(ast.Name("__data__"), [member], [])
            case ast.Call(ast.Attribute(owner, "get"), [key, *given]) if self._may_get(owner, key, given):
                fallback = self.visit(given[0]) if given else ast.Constant(None)
                got = _method(ast.Subscript(self.visit(owner), key), "__or_else__", fallback)
                return ast.Call(ast.Name("__v__"), [got], [])
        return self.generic_visit(node)

    def _may_get(self, owner: ast.expr, key: ast.expr, fallback: list[ast.expr]) -> bool:
        """`??` would put the fallback in the place of a None that is there."""
        is_never_none = NoneType not in (kinds_of(values_of(self._scope.types_of(owner), key)) or {NoneType})
        is_safe = not fallback or (is_never_none and _calls_nothing(fallback[0]))
        return self._kinds(owner) == {dict} and _is_own_key(key) and is_safe

    def _listed(self, node: ast.expr) -> ast.expr:
        is_list = self._kinds(node) == {list} or isinstance(node, ast.Tuple)
        return self.visit(node) if is_list else ast.Call(ast.Name("__listed__"), [self.visit(node)], [])

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        match node.generators:
            case [ast.comprehension(ast.Name() as item, items, [])]:
                return _method(self._listed(items), "map", _function_of(item, self.visit(node.elt)))
            case [ast.comprehension(ast.Name() as item, items, [test])] if ast.unparse(node.elt) == item.id:
                return _method(self._listed(items), "filter", self._predicate(item, test))
        return self.generic_visit(node)

    def _predicate(self, item: ast.Name, test: ast.expr) -> ast.expr:
        return _function_of(item, ast.IfExp(self._test(test), ast.Constant(True), ast.Constant(False)))

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(owner, "append") as method) if self._kinds(owner) == {list}:
                method.attr = "push"
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> ast.AST | list[ast.stmt]:
        """An iterator makes an object at each step, until the function has been optimised. Counting makes none."""
        match node:
            case ast.For(ast.Tuple([index, item]), ast.Call(ast.Name("enumerate"), [items], [])):
                targets = [item, index]
            case _:
                targets, items = [node.target], node.iter
        if len(targets) == 1 and self._kinds(items) != {list}:  # `enumerate` makes a list of anything already
            return self.generic_visit(node)
        self._loops += 1
        listed, counter = ast.Name(f"_items{self._loops}"), ast.Name(f"{COUNTER}{self._loops}")
        hoisted = ast.Assign([listed], ast.Call(ast.Name("__listed__"), [self.visit(items)], []))
        node.target, node.iter = counter, ast.Call(ast.Name("range"), [ast.Attribute(listed, "length")], [])
        self.generic_visit(node)
        steps = zip(targets, [ast.Subscript(listed, counter), counter], strict=False)
        node.body[:0] = [ast.copy_location(ast.Assign([target], value), node) for target, value in steps]
        return [ast.copy_location(hoisted, node), node]


def take_shortcuts(scopes: dict[ast.stmt, Scope]) -> None:
    for function, scope in scopes.items():
        _Shortcuts(scope).visit(function)
