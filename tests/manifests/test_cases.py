"""Replies written from public bug reports, each with what a right copy holds and lacks. Skipped without them."""

import asyncio
import json

import pytest

from ctxport.toolchain.sites import load_site_modules
from ctxport.toolchain.transpiler.linker import module_key
from manifests.in_browser import copy_saved


def test_every_case_holds_on_both_runtimes(corpus, chromium):
    paths = sorted((corpus.parent / "cases").glob("*--*.json"))
    if not paths:
        pytest.skip("no cases beside the corpus")
    faults, sites = [], load_site_modules()
    for path in paths:
        case, module = json.loads(path.read_text(encoding="utf-8")), "ctxport.sites." + path.name.partition("--")[0]
        in_chromium = chromium.call("manifests.in_browser", "copy_saved_of", module_key(module), case["reply"])
        copied = asyncio.run(copy_saved(sites[module]["manifest"], sites[module]["hooks"], case["reply"]))
        faults += [f"{path.name} differs in Chromium"] * (copied != in_chromium)
        faults += [f"{path.name} lacks {words!r}" for words in case["must"] if words not in copied]
        faults += [f"{path.name} has {words!r}" for words in case["must_not"] if words in copied]
    assert faults == []
