"""Staging, step three: rewrite what Transcrypt would give JavaScript's meaning, so that it keeps Python's.

The `__helpers__` named here are in `runtime_patches.js`.
"""

import ast
import copy
import functools
from collections.abc import Iterator
from typing import Any

from ctxport.toolchain.transpiler.keywords import own_keywords

# Transcrypt prefixes these with `py_`, which hides them on the DOM's objects.
RENAMED_ATTRIBUTES = {"name", "type", "selector", "default", "next", "case", "new", "switch", "arguments", "TypeError"}
_RENAMED_METHODS = {"get", "keys", "items", "values", "pop", "update", "clear", "copy", "split", "replace", "sort"}
_JAVASCRIPT_ROOTS = {"chrome", "win"}
_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitOr: "or", ast.BitAnd: "and"}
_QUICK_TESTS = {"list": "isList", "dict": "isDict"}
_PRIMITIVES = {"str": "string", "bool": "boolean", "float": "number"}
_TESTS = ("isinstance", "bool", "any", "all", "__eq__", "__t__", *_QUICK_TESTS.values())
PLAIN = "__plain__"
"""Marks a value for which JavaScript's own test, `===` and `+` are right. See `shortcuts.py`."""
COUNTER = "__at"
"""Of a loop over a list, which must reread its bound to see the list grow."""
_LOOSE = (ast.Await, ast.BinOp, ast.BoolOp, ast.Compare, ast.UnaryOp)


def _call(helper: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(helper), list(arguments), [])


def _is_call_of(node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def _is_scalar(node: ast.expr) -> bool:
    """Whether JavaScript's own operators are sure to be right for it."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add | ast.Sub) and (_is_scalar(node.left) or _is_scalar(node.right))
    return isinstance(node, ast.Constant | ast.UnaryOp) or _is_call_of(node, "len", "str", "int", PLAIN)


def _truth(node: ast.expr) -> ast.expr:
    """A lowered value, made falsy if it is an empty container."""
    if isinstance(node, ast.BoolOp):
        return ast.BoolOp(node.op, [*node.values[:-1], _truth(node.values[-1])])
    plain = isinstance(node, ast.Compare) or _is_scalar(node) or _is_call_of(node, *_TESTS)
    return node if plain else _call("__t__", node)


def _tight(node: ast.expr) -> ast.expr:
    """Transcrypt loses the parentheses in `(a or b)[0]` and `(await a).b`."""
    return _call("__v__", node) if isinstance(node, _LOOSE) else node


def _iterable(node: ast.expr) -> ast.expr:
    return node if isinstance(node, ast.List) or _is_call_of(node, "enumerate", "zip") else _call("__i__", node)


def _listed(node: ast.expr) -> ast.expr:
    """For where Transcrypt reads by index, which misses a dict's or a set's items and splits a character in two."""
    return node if isinstance(node, ast.List) else _call("__listed__", node)


def _and_value(left: ast.expr, right: ast.expr) -> ast.expr:
    """`[] and x` is that list, not the `false` that it tests as."""
    if _truth(left) is left:
        return ast.BoolOp(ast.And(), [left, right])
    return ast.IfExp(_call("__t__", _call("__hold__", left)), right, _call("__held__"))


def only_tested(node: ast.AST) -> list[ast.expr]:
    """The children whose value is dropped when it is false."""
    match node:
        case ast.If(test=test) | ast.While(test=test) | ast.IfExp(test=test) | ast.UnaryOp(ast.Not(), test):
            return [test]
        case ast.comprehension():
            return node.ifs
        case ast.BoolOp(op=ast.Or()):
            return node.values[:-1]
    return []


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    same = isinstance(operator, ast.Eq | ast.Is)
    if not same and not isinstance(operator, ast.NotEq | ast.IsNot):
        return ast.Compare(left, [operator], [right])
    if isinstance(right, ast.Constant) and right.value is None:  # `== null` covers `undefined` too
        return ast.Compare(left, [ast.Eq() if same else ast.NotEq()], [right])
    if isinstance(operator, ast.Is | ast.IsNot) or _is_scalar(left) or _is_scalar(right):
        return ast.Compare(left, [ast.Is() if same else ast.IsNot()], [right])
    return _call("__eq__", left, right) if same else ast.UnaryOp(ast.Not(), _call("__eq__", left, right))


def _union_members(node: ast.expr) -> list[ast.expr]:
    return [*_union_members(node.left), node.right] if isinstance(node, ast.BinOp) else [node]


def _filling(arguments: ast.arguments) -> Iterator[str]:
    """The lines that give a function's parameters their keyword arguments and their defaults."""
    optional = [parameter.arg for parameter in arguments.args[len(arguments.args) - len(arguments.defaults) :]]
    displaced = " or {} is _keywords" if arguments.kwonlyargs else ""
    if arguments.kwonlyargs:
        yield f"_keywords = __keywords_in__({', '.join([*optional, '_keywords'])})"
    for name, default in zip(optional, arguments.defaults, strict=True):
        yield f"if {name} is js_undefined{displaced.format(name)}: {name} = {ast.unparse(default)}"
    for parameter, fallback in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield f"{parameter.arg} = _keywords[{parameter.arg!r}]"
        if fallback is not None:
            yield f"if {parameter.arg} is js_undefined: {parameter.arg} = {ast.unparse(fallback)}"


class _Lowerer(ast.NodeTransformer):
    def __init__(self) -> None:
        self._loops = 0
        self._tested: set[ast.expr] = set()

    def visit(self, node: ast.AST) -> Any:
        self._tested.update(only_tested(node))
        lowered = super().visit(node)
        if isinstance(node, ast.If | ast.While | ast.IfExp):
            node.test = _truth(node.test)
        if isinstance(node, ast.stmt):
            for statement in lowered if isinstance(lowered, list) else [lowered]:
                ast.copy_location(statement, node)
        return lowered

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, str):  # JavaScript has no `\U` escape
            units = [c if c.isprintable() or c <= "\uffff" else _surrogates(c) for c in node.value]
            return ast.Constant("".join(units))
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        text: ast.expr | None = None
        for value in node.values:
            piece = (
                _call("str", self.visit(value.value)) if isinstance(value, ast.FormattedValue) else self.visit(value)
            )
            text = ast.BinOp(text, ast.Add(), piece) if text else piece
        return text or ast.Constant("")

    def visit_Tuple(self, node: ast.Tuple) -> ast.expr:
        self.generic_visit(node)
        return ast.List(node.elts) if isinstance(node.ctx, ast.Load) else node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        return self.generic_visit(ast.ListComp(node.elt, node.generators))

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        return _call("set", self.visit(ast.ListComp(node.elt, node.generators)))

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _iterable(node.iter)
        node.ifs = list(map(_truth, node.ifs))
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        if node in self._tested:
            self._tested.update(node.values)
        self.generic_visit(node)
        if isinstance(node.op, ast.And) and node not in self._tested:
            return functools.reduce(lambda right, left: _and_value(left, right), reversed(node.values))
        return ast.BoolOp(node.op, [*map(_truth, node.values[:-1]), node.values[-1]])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return ast.UnaryOp(node.op, _truth(node.operand)) if isinstance(node.op, ast.Not) else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        lefts, rights = [node.left, *node.comparators], list(node.comparators)
        for index, middle in enumerate(node.comparators[:-1]):
            if not isinstance(middle, ast.Name | ast.Constant):  # it is evaluated once
                rights[index], lefts[index + 1] = _call("__hold__", middle), _call("__held__")
        links = list(map(_compare, lefts, node.ops, rights))
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        helper = _OPERATORS.get(type(node.op))
        return _call(f"__{helper}__", node.left, node.right) if helper and not _is_scalar(node) else node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        if all(isinstance(target, ast.Tuple | ast.List) for target in node.targets):
            node.value = _listed(node.value)
        return node

    def visit_Starred(self, node: ast.Starred) -> ast.expr:
        return ast.Starred(_iterable(self.visit(node.value)))

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.expr:
        return ast.YieldFrom(_iterable(self.visit(node.value)))

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.exc, ast.Name) and node.exc.id.endswith(("Error", "Exception")):
            node.exc = _call(node.exc.id)  # else the class itself is thrown
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        current = copy.deepcopy(node.target)
        vars(current)["ctx"] = ast.Load()
        value = self.visit(ast.BinOp(current, node.op, node.value))
        if _is_call_of(value, "__add__", "__or__"):  # these change a list, set or dict in place
            value.func.id = f"__i{value.func.id[2:]}"
        return ast.Assign([self.visit(node.target)], value)

    def visit_Await(self, node: ast.Await) -> ast.expr:
        return ast.Await(_tight(self.visit(node.value)))

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        native = node.attr in _RENAMED_METHODS and _root(node) in _JAVASCRIPT_ROOTS
        owner = _tight(self.visit(node.value))
        if native or node.attr in RENAMED_ATTRIBUTES:
            return ast.Subscript(owner, ast.Constant(node.attr))
        return ast.Attribute(owner, node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        may_be_negative = isinstance(getattr(node.slice, "op", None), ast.USub | ast.Sub)
        self.generic_visit(node)
        owner = _tight(node.value)
        if not may_be_negative:
            return ast.Subscript(owner, node.slice)
        if isinstance(node.ctx, ast.Load):
            return _call("__at__", owner, node.slice)
        return ast.Subscript(owner, _call("__place__", owner, node.slice))

    def visit_Delete(self, node: ast.Delete) -> list[ast.stmt]:
        targets = [self.visit(target) for target in node.targets]
        return [ast.Expr(_call("__del__", target.value, target.slice)) for target in targets]

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if _is_call_of(node, "isinstance") and isinstance(node.args[1], ast.BinOp):
            node.args[1] = ast.List(_union_members(node.args[1]))
        self.generic_visit(node)
        node.func = _tight(node.func)
        if keywords := own_keywords(node):
            given = ast.Dict(
                [ast.Constant(keyword.arg) for keyword in keywords], [keyword.value for keyword in keywords]
            )
            return ast.Call(node.func, [*node.args, _call("__keywords__", given)], [])
        if _is_call_of(node, "dict"):  # Transcrypt calls `dict` for literals, which need no copy
            return _call("__new_dict__", *node.args)
        if _is_call_of(node, "isinstance") and (test := _QUICK_TESTS.get(ast.unparse(node.args[1]))):
            return _call(test, node.args[0])
        if _is_call_of(node, "isinstance") and (primitive := _PRIMITIVES.get(ast.unparse(node.args[1]))):
            return ast.Compare(_call("__typeof__", _tight(node.args[0])), [ast.Is()], [ast.Constant(primitive)])
        if _is_call_of(node, "zip"):
            return _call("zip", *(each if isinstance(each, ast.Starred) else _listed(each) for each in node.args))
        if _is_call_of(node, "any", "all", "sum") and not isinstance(node.args[0], ast.ListComp | ast.Starred):
            node.args[0] = _iterable(node.args[0])
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        caught = node.type
        node.type = None
        self.generic_visit(node)
        everything = caught is None or "Exception" in [n.id for n in ast.walk(caught) if isinstance(n, ast.Name)]
        node.type = ast.Name("object") if everything else caught  # `Exception` misses JavaScript's errors
        return node

    def visit_For(self, node: ast.For) -> ast.stmt | list[ast.stmt]:
        self.generic_visit(node)
        counts = _is_call_of(node.iter, "range") and not any(isinstance(n, ast.Starred) for n in ast.walk(node.iter))
        if not (isinstance(node.iter, ast.Call) and counts):
            node.iter = _iterable(node.iter)
            return node
        if ast.unparse(node.target).startswith(COUNTER):
            return node
        # Transcrypt's counting loop rereads its bound, and shares its counter with the body.
        self._loops += 1
        counter, bound = ast.Name(f"_n{self._loops}"), ast.Name(f"_end{self._loops}")
        position = min(1, len(node.iter.args) - 1)
        hoisted = ast.Assign([bound], node.iter.args[position])
        node.iter.args[position] = bound
        node.body.insert(0, ast.copy_location(ast.Assign([node.target], counter), node))
        node.target = counter
        return [hoisted, node]

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        # Transcrypt's own test for a default throws on data with a key `hasOwnProperty`.
        self.generic_visit(node)
        prologue = ast.parse("\n".join(_filling(node.args))).body
        for inner in (inner for statement in prologue for inner in ast.walk(statement)):
            ast.copy_location(inner, node)
        node.body[:0] = prologue
        node.args.args += [ast.arg("_keywords")] if node.args.kwonlyargs else []
        node.args.defaults, node.args.kwonlyargs, node.args.kw_defaults = [], [], []
        return node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self.visit_FunctionDef(node)


def _surrogates(character: str) -> str:
    high, low = divmod(ord(character) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def lower(tree: ast.Module) -> None:
    _Lowerer().visit(tree)
