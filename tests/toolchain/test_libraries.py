import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pytest

from ctxport.toolchain.libraries import NODE_WHEEL, fetch_libraries, node
from ctxport.toolchain.problems import BuildError
from javascript import HERE, bundle, run_node

LOCKED = json.loads((HERE / "package-lock.json").read_text(encoding="utf-8"))["packages"]
SMALL = "orderedmap"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def pin(folder, **changes):
    """One small library of the real lock file."""
    entry = LOCKED[f"node_modules/{SMALL}"] | changes
    root = {"dependencies": {SMALL: entry["version"]}}
    lock = {"lockfileVersion": 3, "packages": {"": root, f"node_modules/{SMALL}": entry}}
    (folder / "package.json").write_text(json.dumps(root))
    (folder / "package-lock.json").write_text(json.dumps(lock))
    return folder


def test_every_library_has_an_exact_version_and_a_hash_and_no_address():
    assert all(re.fullmatch(r"(npm:\w+@)?\d+\.\d+\.\d+", version) for version in LOCKED[""]["dependencies"].values())
    for name, entry in LOCKED.items():
        assert not name or (entry["integrity"].startswith("sha512-") and "resolved" not in entry), name


def test_two_that_ask_at_once_get_one_whole_copy(cache, tmp_path):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(fetch_libraries, [pin(tmp_path)] * 2)
    assert first == second
    assert (first / SMALL / "package.json").is_file()
    assert list(cache.iterdir()) == [first.parent]


def test_other_content_than_was_pinned_is_refused(cache, tmp_path):
    with pytest.raises(BuildError, match="EINTEGRITY"):
        fetch_libraries(pin(tmp_path, integrity="sha512-" + "A" * 86 + "=="))
    assert list(cache.iterdir()) == []


def test_react_and_svelte_render_on_the_server(tmp_path):
    (tmp_path / "Tide.svelte").write_text("<script>let { name } = $props()</script><b>{name}</b>")
    (tmp_path / "entry.jsx").write_text(
        """import { renderToString } from "react-dom/server";
        import { render } from "svelte/server";
        import Tide from "./Tide.svelte";
        console.log(renderToString(<i>{given}</i>), render(Tide, { props: { name: given } }).body);"""
    )
    assert re.search("<i>潮</i>.*<b>潮</b>", run_node(bundle(tmp_path / "entry.jsx", server=True), "潮"))


@pytest.mark.opt_in
def test_a_machine_without_node_gets_it_from_the_wheel(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    assert (fetch_libraries(pin(tmp_path)) / SMALL / "package.json").is_file()
    assert subprocess.check_output([node(), "--version"], text=True).strip() == "v" + NODE_WHEEL.split("==")[1]
