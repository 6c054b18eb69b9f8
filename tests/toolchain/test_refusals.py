import pytest

from ctxport.toolchain.problems import BuildError
from ctxport.toolchain.transpiler.staging import stage


def problems(folder, **modules):
    for name, code in modules.items():
        (folder / f"{name}.py").write_text(code, encoding="utf-8")
    with pytest.raises(BuildError) as refusal:
        stage(["main"], [folder])
    return str(refusal.value)


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("x = {**a}", "a | b"),
        ("x = [*a, 1]", "use `+`"),
        ("a, *b = c", "slices"),
        ("f(x=1)", "by position"),
        ("f(**x)", "by position"),
        ("f(x=1)\ndef f(x): pass", "after a `*`"),
        ("a.f(x=1)\ndef f(*, x): pass\nclass A:\n def f(self, x): pass", "every function of that name"),
        ("def f(*a, x): pass", "plain parameters"),
        ("def f(**x): pass", "plain parameters"),
        ("def f(*, x=[]): pass", "constant"),
        ("f = lambda *, x: x", "use a def"),
        ("def sort(items, *, reverse=False): pass", "built-in `sort`"),
        ("def f(): from ctxport.content.x import y", "top-level"),
        ("async def f(): from ctxport.content.x import _y", "top-level"),
        ("x = isinstance(y, TEXT)\nTEXT: TypeAlias = str", "annotations only"),
        ("x = Alias()\nAlias = Real", "annotations only"),
        ("x = Shape()\nclass Shape(TypedDict): pass", "annotations only"),
        ("def f(x=[]): pass", "constant"),
        ("f = lambda x=1: x", "use a def"),
        ("if (x := 1): pass", "line of its own"),
        ("match x:\n case 1: pass", "if/elif"),
        ("with x: pass", "try/finally"),
        ("assert x", "raise"),
        ("try: pass\nexcept ValueError: pass\nelse: x()", "below the try"),
        ("x = f'{y:.2f}'", "format the value"),
        ("x = f'{y!r}'", "format the value"),
        ("x = '%s' % y", "f-string"),
        ("x = y.title()", "f-string"),
        ("x = next(y)", "comprehension"),
        ("x = (1, 2) < y", "one by one"),
        ("function = 1", "choose another"),
        ("class A:\n def name(self): pass", "another name"),
        ("async def f(): return [await x for x in y]", "for loop"),
        ("x = a ^ b", "(a | b) - (a & b)"),
        ("x = 1 << 40", "multiply"),
        ("x = a[1, 2]", "into a string"),
        ("x = {(1, 2)}", "into a string"),
        ("x = {(a, b): 1 for a, b in y}", "into a string"),
        ("seen.add((1, 2))", "into a string"),
        ("x[y.pop()] += 1", "evaluated twice"),
        ("x = set(a) <= b", "subset"),
        ("x = a.keys() - b", "set(d)"),
        ("x = a.union([1])", "missing or wrong"),
        ("x = sum(y, 10)", "its start"),
        ("try: x = y[1]\nexcept KeyError: pass", "instead of raising"),
        ("x = [y + 1 for y in y]", "another name"),
        ("def __eq__(self, other): pass", "plain method"),
        ("def f(str): pass", "choose another"),
        ("import json", "from ctxport"),
        ("from . import x", "absolute"),
        ("from dataclasses import dataclass\nx = dataclass", "boundary"),
        ("x = (", "never closed"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_fix(tmp_path, code, fix):
    message = problems(tmp_path, main=f'"""Doc."""\n\n{code}\n')
    assert "main.py:3: " in message
    assert fix in message


def test_a_type_cannot_be_used_at_run_time(tmp_path):
    other = "from typing import TypedDict\nclass Shape(TypedDict):\n    x: int\n"
    assert "defines no `Shape` at run time" in problems(tmp_path, main="from other import Shape\nShape()", other=other)


def test_a_class_is_erased_only_if_it_descends_from_a_typed_dict(tmp_path):
    (tmp_path / "shapes.py").write_text("class Shape(TypedDict):\n x: int\nclass Real:\n pass\n")
    (tmp_path / "between.py").write_text("from shapes import Shape as Figure\n")
    classes = "class Square(Figure):\n y: int\nclass Cube(Square):\n z: int\nclass Kept(Real):\n y: int\n"
    (tmp_path / "main.py").write_text("from between import Figure\nfrom shapes import Real\n" + classes)
    assert stage(["main"], [tmp_path])["main"].defined == {"Kept"}


def test_an_import_cycle_is_shown(tmp_path):
    message = problems(tmp_path, main="from other import b\na = b", other="from main import a\nb = a")
    assert "main -> other -> main" in message
