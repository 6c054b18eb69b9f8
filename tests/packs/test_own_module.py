"""Someone who has only the wheel writes a site with a hook, and uses it."""

import json
import sys
import zipfile

import pytest

from ctxport.locations import CHECKOUT
from install.installed import Installed, succeed
from packs.packing import REPLY, Parley
from standins.chrome import launch
from standins.server import Server

TURNS = "## User\n\nWHICH TIDE?\n\n## Assistant\n\nTHE **NEAP** TIDE.\n"
EDITS = {
    '"field": "role"': '"field": "who"',
    '"user": "user", "assistant"': '"me": "user", "bot"',
    '"messages_path": "messages"': '"messages_path": "lines"',
    '    thinking = text_at(raw, "reasoning")': '    return [text_part(loud(text_at(raw, "said")))]',
    "\n_HOME =": "from ctxport.sites.parley.voice import loud\n\n_HOME =",
}


@pytest.mark.opt_in
def test_a_site_in_the_data_folder_is_converted_built_and_copied(tmp_path):
    succeed(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=CHECKOUT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site-packages")
    command = [sys.executable, "-c", "from ctxport.desktop.cli import main; main()"]
    ctxport = Installed(command, tmp_path, PYTHONPATH=str(tmp_path / "site-packages"))
    ctxport.run("site", "new", "parley", "--host", "parley.test")
    module = ctxport.home / "sites" / "parley.py"
    source = module.read_text(encoding="utf-8")
    for old, new in EDITS.items():
        source = source.replace(old, new)
    module.unlink()
    package = module.with_suffix("")
    package.mkdir()
    (package / "__init__.py").write_text(source, encoding="utf-8")
    (package / "voice.py").write_text("def loud(text: str) -> str:\n    return text.upper()\n", encoding="utf-8")

    (tmp_path / "reply.json").write_text(json.dumps(REPLY), encoding="utf-8")
    assert ctxport.run("convert", "reply.json", "--site", "parley").endswith(TURNS)
    assert "own module" in ctxport.run("site", "list")
    ctxport.run("site", "install", "gradio")
    ctxport.run("build")
    assert '"id": "gradio"' in (ctxport.home / "chrome" / "packs.json").read_text(encoding="utf-8")
    with Server([Parley()]) as server, launch(server, ctxport.home / "chrome") as user:
        user.open("https://parley.test/chat/1")
        user.click("floating-button")
        assert (user.outcome().state, user.clipboard().endswith(TURNS)) == ("success", True)
