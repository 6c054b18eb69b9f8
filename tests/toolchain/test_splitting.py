"""What goes into which script."""

import ast

import jinja2
import pytest

from ctxport.toolchain.problems import BuildError
from ctxport.toolchain.scripts import Script, render_scripts
from ctxport.toolchain.sites import load_sites
from ctxport.toolchain.transpiler.on_demand import deferred_modules, load_when_reached
from ctxport.toolchain.transpiler.staging import stage


def staged(folder, only=None, **modules):
    for name, code in modules.items():
        (folder / f"{name}.py").write_text(code, encoding="utf-8")
    return stage(["main"], [folder], only and {"main": only})["main"]


def test_a_name_that_is_passed_on_comes_from_where_it_is_defined(tmp_path):
    shims = {"old": "from older import f as f", "older": "from home import f as f", "home": "def f(): pass"}
    (wanted,) = staged(tmp_path, main="from old import f as g\ng()", **shims).imports
    assert (wanted.module, wanted.name, wanted.alias) == ("home", "f", "g")


def test_pruning_keeps_what_the_hooks_need_and_what_registers_itself(tmp_path):
    code = """
from nowhere import only_for_the_manifest
MANIFEST = {"a": only_for_the_manifest}
_TABLE = {}
def _enter(function_): _TABLE["a"] = function_
@_enter
def _rule(): pass
def _unused(): pass
def _read(): return _TABLE
HOOKS = {"read": _read}
"""
    assert staged(tmp_path, "HOOKS", main=code).defined == {"_TABLE", "_enter", "_rule", "_read", "HOOKS"}


@pytest.mark.parametrize("code", ["from other import HOOKS", "if True:\n HOOKS = {}"])
def test_hooks_that_would_be_lost_are_refused(tmp_path, code):
    with pytest.raises(BuildError, match="`HOOKS` would be missing"):
        staged(tmp_path, "HOOKS", main=code, other="HOOKS = {}")


def test_a_sites_script_has_its_hooks_and_no_manifest(built_extension):
    for entry in load_sites().values():
        script = (built_extension / "on_demand" / f"hooks.{entry['manifest']['id']}.js").read_text(encoding="utf-8")
        assert [hook for hook in entry["hooks"] if hook not in script] == []
        assert [field for field in ["MANIFEST", "host_permissions", "injection:"] if field in script] == []


def test_an_import_is_deferred_only_where_it_can_be_awaited():
    tree = ast.parse("""
async def outer():
    if wanted:
        from ctxport.content.late import a as b
    def inner():
        from ctxport.content.never import c
""")
    assert deferred_modules(tree) == {"ctxport.content.late"}
    load_when_reached(tree)
    assert "b = (await load_module('content.late'))['a']" in ast.unparse(tree)


def test_a_modules_style_comes_with_every_script_that_carries_the_module(tmp_path):
    (tmp_path / "look.css").write_text("a {}", encoding="utf-8")
    scripts = [
        Script("engine.js", ["ctxport.protocol.method"]),
        Script("styled.js", ["ctxport.core.errors"], styles=[tmp_path / "look.css"], follows_engine=True),
        Script("importer.js", ["ctxport.core.record"], follows_engine=True),
    ]
    files = render_scripts(scripts, jinja2.Template("{{ styles | join }}"), debug=False)
    assert files == {"engine.js": "", "styled.js": "look", "importer.js": "look"}
