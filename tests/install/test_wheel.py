"""The wheel, with this environment's libraries and so without a download."""

import ast
import re
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

from ctxport.locations import CHECKOUT, PACKAGE
from install.installed import Installed, contents, succeed

NEWER_MODULES = ["compression"]  # of the standard library, since Python 3.14


def test_the_wheel_works_away_from_the_checkout(tmp_path, built_extension):
    succeed(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=CHECKOUT)
    unpacked = tmp_path / "site packages é"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(unpacked)
    assert list(unpacked.glob("*.dist-info/licenses/LICENSE"))
    for name in ("extension_template", "hub"):
        assert contents(unpacked / "ctxport" / "data" / name) == contents(CHECKOUT / name)
    command = [sys.executable, "-c", "from ctxport.desktop.cli import main; main()"]
    # The encoding is the one that Windows gives a pipe in western Europe.
    ctxport = Installed(command, tmp_path, PYTHONPATH=str(unpacked), PYTHONIOENCODING="cp1252")
    ctxport.check_build(built_extension)
    ctxport.check_convert()
    ctxport.check_adapter_install()


def imported_by(path):
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    return (
        {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {"ctxport", "standins", *NEWER_MODULES}
    )


def names_of(requirements):
    return {re.sub(r"[._]", "-", re.match(r"[\w.-]+", requirement)[0].lower()) for requirement in requirements}


def test_every_imported_library_is_declared_and_pinned():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    always, demo = names_of(project["dependencies"]), names_of(project["optional-dependencies"]["demo"])
    providers = packages_distributions()
    for path in PACKAGE.parent.rglob("*.py"):
        declared = always if path.is_relative_to(PACKAGE) else always | demo
        assert [name for name in imported_by(path) if not names_of(providers[name]) & declared] == [], path
    pinned = names_of((CHECKOUT / "constraints.txt").read_text(encoding="utf-8").splitlines()[1:])
    assert (always | demo | names_of(project["optional-dependencies"]["test"])) - pinned == {"ctxport"}
