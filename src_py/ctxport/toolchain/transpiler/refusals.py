"""Staging, step two: refuse the Python that Transcrypt miscompiles and `lowering.py` does not mend."""

import ast
import builtins
from collections.abc import Iterator

from ctxport.toolchain.transpiler.inference import name_bound_by
from ctxport.toolchain.transpiler.keywords import callee_of, hidden_by_built_in
from ctxport.toolchain.transpiler.lowering import RENAMED_ATTRIBUTES

_SYNTAX: dict[type[ast.AST], str] = {
    ast.Match: "`match` compiles to broken JavaScript; use if/elif",
    ast.NamedExpr: "`:=` compiles to broken JavaScript; assign on a line of its own",
    ast.AsyncFor: "`async for` compiles to broken JavaScript; await inside a while loop",
    ast.With: "`with` skips `__exit__` on return; use try/finally",
    ast.AsyncWith: "`async with` is not supported; use try/finally",
    ast.Assert: "`assert` is dropped; use if and raise",
    ast.TryStar: "`except*` is not supported; use except",
    ast.Import: "`import x` is not supported; write `from ctxport.package.module import name`",
    ast.BitXor: "`^` is wrong for sets and for large numbers; write `(a | b) - (a & b)`",
    ast.LShift: "`<<` wraps at 32 bits; multiply by a power of two",
    ast.MatMult: "`@` is not supported; call a function",
}
_BUILTINS = {
    *("abs", "all", "any", "bool", "callable", "chr", "classmethod", "dict", "divmod", "enumerate", "float"),
    *("getattr", "hasattr", "hex", "int", "isinstance", "len", "list", "max", "min", "object", "ord", "print"),
    *("property", "range", "reversed", "round", "set", "setattr", "sorted", "staticmethod", "str", "sum", "super"),
    *("tuple", "zip", "Exception", "ValueError", "KeyError", "IndexError", "TypeError"),
}
_RESERVED = {
    *("catch", "const", "debugger", "delete", "do", "enum", "eval", "export", "extends", "function", "implements"),
    *("instanceof", "interface", "let", "null", "package", "private", "protected", "public", "static", "this"),
    *("throw", "typeof", "var", "void", "dict", "set", "isinstance", "object", "tuple", "Math", "Object"),
    *("str", "range", "isList", "isDict"),
}
_MISSING_METHODS = {
    *("casefold", "center", "expandtabs", "format", "format_map", "fromkeys", "isascii", "isidentifier", "isnumeric"),
    *("isprintable", "istitle", "ljust", "popitem", "rindex", "rjust", "swapcase", "title", "translate"),
    *("isdisjoint", "issubset", "issuperset", "symmetric_difference", "union", "intersection", "difference"),
}
_SPECIAL = {"__init__", "__str__"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def bound_names(nodes: list[ast.AST]) -> set[str]:
    """A module's variables, parameters, functions and classes, but not its methods."""
    methods = _class_members(nodes)
    return {name for node in nodes if node not in methods and (name := name_bound_by(node))}


def _class_members(nodes: list[ast.AST]) -> set[ast.AST]:
    return {member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body}


def _is_fixed(default: ast.expr) -> bool:
    if isinstance(default, ast.Name):
        return default.id.isupper()
    return isinstance(default.operand if isinstance(default, ast.UnaryOp) else default, ast.Constant)


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _free_names(node: ast.AST) -> set[str]:
    return _names(node).difference(map(name_bound_by, ast.walk(node)))


def _has_effects(node: ast.expr) -> bool:
    calls = [ast.unparse(inner.func) for inner in ast.walk(node) if isinstance(inner, ast.Call)]
    return not _BUILTINS.issuperset(calls) or any(isinstance(inner, ast.Await) for inner in ast.walk(node))


def _is_view(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("keys", "items")


def _is_set(node: ast.expr) -> bool:
    return isinstance(node, ast.Set | ast.SetComp) or (isinstance(node, ast.Call) and ast.unparse(node.func) == "set")


def _keys_of(node: ast.AST) -> list[ast.expr | None]:
    match node:
        case ast.Subscript(slice=key) | ast.SetComp(elt=key) | ast.DictComp(key=key):
            return [key]
        case ast.Set(elts=keys) | ast.Call(func=ast.Attribute(attr="add"), args=keys):
            return [*keys]
    return node.keys if isinstance(node, ast.Dict) else []


def _expects_a_failed_lookup(node: ast.Try) -> bool:
    caught = {name for handler in node.handlers if handler.type for name in _names(handler.type)}
    looks_up = any(isinstance(inner, ast.Subscript) for statement in node.body for inner in ast.walk(statement))
    return looks_up and not caught.isdisjoint({"KeyError", "IndexError"})


def _silent_fault(node: ast.AST) -> str | None:
    """What would run, and give another result."""
    match node:
        case _ if any(isinstance(key, ast.Tuple) for key in _keys_of(node)):
            return "a tuple cannot be a key or a set's item; join its parts into a string"
        case ast.AugAssign() if _has_effects(node.target):
            return "the target of an augmented assignment is evaluated twice; make the call on a line of its own"
        case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_]) if any(
            map(_is_set, [node.left, *node.comparators])
        ):
            return "sets are ordered as strings; write `not a - b` for a subset"
        case ast.BinOp() if _is_view(node.left) or _is_view(node.right):
            return "`.keys()` and `.items()` are lists, not sets; write `set(d)`"
        case ast.Call(func=ast.Name(id="sum"), args=[_, _]):
            return "`sum` ignores its start; add it with `+`"
        case ast.Try() if _expects_a_failed_lookup(node):
            return "a missing key or index gives None instead of raising; test with `in` or `len` first"
        case ast.comprehension() if _names(node.target) & _free_names(node.iter):
            return "a comprehension's variable hides what it loops over; choose another name"
        case ast.FunctionDef() | ast.AsyncFunctionDef() if hidden_by_built_in(node):
            return f"this keyword is taken for that of the built-in `{node.name}`; choose another name"
        case ast.FunctionDef(name=name) if name.startswith("__") and name.endswith("__") and name not in _SPECIAL:
            return f"`{name}` is never called in the browser; write a plain method"
    return None


def _call_fault(node: ast.Call) -> str | None:
    callee = callee_of(node)
    if any(keyword.arg is None for keyword in node.keywords):
        return "`**` in a call is ignored; pass arguments by position, or name each"
    if isinstance(node.func, ast.Attribute) and callee in _MISSING_METHODS:
        return f'`.{callee}()` is missing or wrong in the browser; use an f-string, a Regex, or `x["{callee}"]()` on a JavaScript object'  # noqa: E501
    return None


def _fault(node: ast.AST) -> str | None:
    match node:
        case ast.Call():
            return _call_fault(node)
        case ast.Dict(keys=keys) if None in keys:
            return "`{**d}` does not compile; write `a | b`"
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items) if any(
            isinstance(item, ast.Starred) for item in items
        ):
            return "`*` in a list, tuple or assignment nests instead of unpacking; use `+` or slices"
        case ast.FormattedValue() if node.format_spec or node.conversion != -1:
            return "an f-string's `:spec` and `!r` are ignored; format the value first"
        case ast.BinOp(op=ast.Mod(), left=ast.Constant(value=str()) | ast.JoinedStr()):
            return "`%` does not format; use an f-string"
        case ast.Try(orelse=[_, *_]):
            return "`try/else` swallows errors raised in `else`; move that code below the try"
        case ast.Constant(value=bytes() | complex()):
            return "bytes and complex numbers are not supported; use text and floats"
        case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_]) if any(
            isinstance(side, ast.Tuple | ast.List) for side in [node.left, *node.comparators]
        ):
            return "tuples and lists are ordered as strings; compare their items one by one"
        case ast.Delete(targets=targets) if not all(
            isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice) for target in targets
        ):
            return "`del` works on one key or index only; assign a new value"
        case ast.arguments() if node.kwarg or node.posonlyargs or (node.vararg and node.kwonlyargs):
            return "`**kwargs`, `/` and keywords after `*args` are not supported; use plain parameters"
        case ast.arguments() if not all(map(_is_fixed, filter(None, node.defaults + node.kw_defaults))):
            return "a default is evaluated at each call; use a constant, or None"
        case ast.Lambda(args=ast.arguments(defaults=[_, *_]) | ast.arguments(kwonlyargs=[_, *_])):
            return "a lambda can have neither defaults nor keywords; use a def"
        case ast.AsyncFunctionDef() if any(isinstance(inner, ast.Yield) for inner in ast.walk(node)):
            return "async generators are not supported; return a list"
        case ast.ClassDef() if clash := RENAMED_ATTRIBUTES & set(map(_member_name, node.body)):
            return f"a class member named `{min(clash)}` gets renamed; choose another name"
        case ast.ImportFrom() if node.level or node.col_offset or node.names[0].name == "*":
            return "only top-level, absolute imports of names work; write `from ctxport.package.module import name`"
    if isinstance(node, _COMPREHENSIONS) and any(isinstance(inner, ast.Await) for inner in ast.walk(node)):
        return "`await` in a comprehension compiles to broken JavaScript; use a for loop"
    return _SYNTAX.get(type(node))


def _member_name(node: ast.stmt) -> str:
    return name_bound_by(node.targets[0] if isinstance(node, ast.Assign) else node)


def find_refusals(nodes: list[ast.AST]) -> Iterator[tuple[int, str]]:
    """The line of each fault among a module's nodes, and its fix."""
    known = bound_names(nodes) | _BUILTINS
    methods = _class_members(nodes)
    for parent in nodes:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.expr_context):
                continue
            line = getattr(node, "lineno", getattr(parent, "lineno", 1))
            if fault := _fault(node) or _silent_fault(node):
                yield line, fault
            if (name := name_bound_by(node)) in _RESERVED and node not in methods:
                yield line, f"the name `{name}` is taken in JavaScript; choose another"
            if isinstance(node, ast.Name) and hasattr(builtins, node.id) and node.id not in known:
                yield line, f"`{node.id}` is missing or wrong in the browser; use a loop or a comprehension"
