"""Rules about the source itself, which neither mypy nor import-linter can state."""

import ast
import re
from collections import Counter
from functools import cache

import pytest

from ctxport.locations import PACKAGE

BROWSER_SIDE = ("browser", "content", "worker", "pages")
# The transpiler would run a dict's method in their place.
DICT_METHODS = {"get", "keys", "items", "values", "pop", "update", "clear", "copy", "setdefault"}


@cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def modules(*folders):
    paths = [path for folder in folders for path in (PACKAGE / folder).rglob("*.py")]
    assert paths
    return {path.relative_to(PACKAGE).as_posix(): parsed(path) for path in paths}


def names_chrome(node):
    match node:
        case ast.Name(id="chrome") | ast.Attribute(attr="chrome") | ast.alias(name="chrome"):
            return True
        case ast.Subscript(slice=ast.Constant("chrome")) | ast.Call(args=[_, ast.Constant("chrome"), *_]):
            return True
    return False


def uses_of_chrome(tree):
    return [node.lineno for node in ast.walk(tree) if names_chrome(node)]


def has_any(*annotations):
    """Also inside a type, or in quotes."""
    for node in (node for annotation in annotations if annotation for node in ast.walk(annotation)):
        match node:
            case ast.Name(id="Any") | ast.Attribute(attr="Any"):
                return True
            case ast.Constant(str(text)) if re.search(r"\bAny\b", text):
                return True
    return False


def signatures(tree):
    """Whether each has `Any`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            parameters = [part.annotation for part in ast.walk(node.args) if isinstance(part, ast.arg)]
            yield has_any(node.returns, *parameters)


def without_protocols(tree):
    """Their methods are declarations, and would flatter the count."""
    kept = [node for node in tree.body if "Protocol" not in str([*map(ast.unparse, getattr(node, "bases", []))])]
    return ast.Module(kept, [])


def untyped_exports_of_chrome(tree):
    for node in tree.body:
        match node:
            case ast.Assign(targets=[ast.Name(name)], value=value) if uses_of_chrome(value):
                yield name
            case ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value) if uses_of_chrome(value):
                yield from [name] * has_any(node.annotation)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) if uses_of_chrome(node):
                yield from [name] * has_any(node.returns)
            case ast.ImportFrom(names=names):
                yield from (alias.asname for alias in names if alias.name == "chrome" and alias.asname)


def test_only_browser_uses_chrome():
    others = modules("content", "worker", "pages", "core", "bundle", "history", "protocol", "sites")
    assert [f"{name}:{line}" for name, tree in others.items() for line in uses_of_chrome(tree)] == []


def test_browser_passes_nothing_of_chrome_on_untyped():
    found = [(name, export) for name, tree in modules("browser").items() for export in untyped_exports_of_chrome(tree)]
    assert [pair for pair in found if not pair[1].startswith("_")] == [("browser/window.py", "chrome")]


def test_no_protocol_over_chrome_has_a_dict_s_method():
    classes = [node for tree in modules("browser/api").values() for node in tree.body if isinstance(node, ast.ClassDef)]
    methods = {(node.name, getattr(member, "name", "")) for node in classes for member in node.body}
    assert {pair for pair in methods if pair[1] in DICT_METHODS} == {("_ObjectStore", "get")}  # IndexedDB's is no dict


def test_indexed_db_has_one_wrapper():
    def opens_it(tree):
        return any(isinstance(node, ast.Attribute) and node.attr == "indexedDB" for node in ast.walk(tree))

    assert [name for name, tree in modules(*BROWSER_SIDE).items() if opens_it(tree)] == ["browser/api/database.py"]


def test_any_is_in_under_15_percent_of_the_browser_side_signatures():
    found = {name: list(signatures(without_protocols(tree))) for name, tree in modules(*BROWSER_SIDE).items()}
    loose = Counter({name: sum(flags) for name, flags in found.items()})
    total = sum(map(len, found.values()))
    assert loose.total() < 0.15 * total, f"{loose.total()} of {total}; most in {loose.most_common(15)}"


def test_no_folder_has_over_15_modules():
    paths = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py") if path.name != "__init__.py"]
    sizes = Counter(path.parent for path in paths if path.parts[0] != "sites")
    assert {folder.as_posix(): size for folder, size in sizes.items() if size > 15} == {}


@pytest.mark.parametrize(
    "source",
    [
        "from ctxport.browser.window import chrome as api",
        "win.chrome.tabs.query({})",
        'win["chrome"]',
        'getattr(win, "chrome")',
    ],
)
def test_each_way_to_chrome_is_seen(source):
    assert uses_of_chrome(ast.parse(source))


def test_each_way_to_pass_it_on_is_seen():
    source = "a = chrome.tabs\nb: Any = win.chrome\nc: Tabs = chrome.tabs\ndef d() -> 'list[Any]': return [chrome]"
    assert list(untyped_exports_of_chrome(ast.parse(source))) == ["a", "b", "d"]
