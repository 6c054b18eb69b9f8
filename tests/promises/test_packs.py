"""Site packs of format 1, as the command line and the options page stored them, and the commands for them."""

import json
import shutil

from packs.packing import REPLY
from promises.storage import STORED, restore
from tools.lab import isolate, run_cli

ROWS = "return [...document.querySelectorAll('[data-pack]')].map((row) => [row.dataset.pack, row.innerText])"


def test_the_data_folder_s_packs_are_listed_used_exported_and_removed(tmp_path, monkeypatch):
    """Parley was installed, and a pack for Claude was installed and removed."""
    isolate(monkeypatch, tmp_path)
    shutil.copytree(STORED / "packs", tmp_path / "data" / "packs")
    listed = run_cli("site", "list")
    sources = {words[0]: words[2:] for words in map(str.split, listed.stdout.splitlines())}
    assert (sources["parley"], sources["claude"], listed.stderr) == (["pack"], ["built", "in"], "")
    (tmp_path / "reply.json").write_text(json.dumps(REPLY), encoding="utf-8")
    assert run_cli("convert", tmp_path / "reply.json").stdout.endswith("## Assistant\n\nThe **neap** tide.\n")
    (tmp_path / "pack.json").write_text(run_cli("site", "export", "parley").stdout, encoding="utf-8")
    run_cli("site", "remove", "parley")
    assert "version 1.0.0" in run_cli("site", "install", tmp_path / "pack.json").stdout


def test_the_browser_s_packs_show_in_the_options(user):
    """Parley, with only a `dom`, was pasted. A pack for Claude was pasted and removed."""
    restore(user, "packs.json", {})
    try:
        user.open_extension_page("options.html")
        [(site, text)] = user.wait(lambda: user.run(ROWS), "the packs")
        assert (site, "until you allow access to parley.test" in text) == ("parley", True)
    finally:
        user.run("return chrome.runtime.sendMessage({kind: 'packs.remove', payload: 'parley'})")
