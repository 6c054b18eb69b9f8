"""Real installs of the last commit, which download. `CTXPORT_PYTHON` chooses another interpreter to install with."""

import shutil

import pytest

from ctxport.locations import CHECKOUT
from install.installed import BIN, PYTHON, Installed, contents, succeed
from page.steps import copy, open_chats

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(900)]


@pytest.fixture
def clone(tmp_path):
    succeed("git", "clone", "--quiet", CHECKOUT, tmp_path / "a clone é")
    return tmp_path / "a clone é"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_into_a_clean_environment(source, clone, tmp_path, built_extension, new_user, chatgpt):
    succeed(PYTHON, "-m", "venv", tmp_path / "venv")
    pip = [tmp_path / "venv" / BIN / "python", "-m", "pip"]
    if source == "wheel":
        succeed(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
        succeed(*pip, "install", next(tmp_path.glob("*.whl")))
    else:
        succeed(*pip, "install", f"git+{clone.as_uri()}")
    clone.rename(tmp_path / "out of reach")
    ctxport = Installed([tmp_path / "venv" / BIN / "ctxport"], tmp_path)
    ctxport.check_build(built_extension)
    with new_user(extension=ctxport.home / "chrome") as user:
        open_chats(user, chatgpt)
        assert "Answer about Chat 0" in copy(user)
    ctxport.check_convert()
    ctxport.check_adapter_install()
    ctxport.check_mcp()


def test_build_py_after_an_interrupted_start_and_after_a_move(clone, tmp_path, built_extension, monkeypatch):
    monkeypatch.delenv("CTXPORT_EXTENSION", raising=False)
    succeed(PYTHON, "-m", "venv", "--without-pip", clone / ".venv")
    assert "Installing" in succeed(PYTHON, clone / "build.py")
    assert contents(clone / "dist" / "chrome") == contents(built_extension)
    assert "Installing" not in succeed(PYTHON, clone / "build.py", "--help")
    moved = clone.rename(tmp_path / "moved")
    shutil.rmtree(moved / "dist")
    succeed(PYTHON, moved / "build.py")
    assert contents(moved / "dist" / "chrome") == contents(built_extension)
    assert "mypy" in succeed(moved / ".venv" / BIN / "mypy", "--version")
