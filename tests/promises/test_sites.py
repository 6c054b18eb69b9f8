"""The released manifest schema, the released sites with their examples, and the site that `site new` wrote.

`stored/sites.zip` holds them as the package `released`. They take the offered modules from today's `ctxport.core`.
The helpers that the release called internal are in the archive too.
"""

import asyncio
import importlib
import json
import re
import shutil
import zipfile
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

import parity
from ctxport.core.manifest import AdapterManifest
from ctxport.core.notices import in_english, notice
from ctxport.toolchain.sites import load_site_modules
from every_site.engine import STANDINS, said
from faults.spoiling import ChromiumTab
from manifests.replay import replay
from promises.storage import STORED
from standins.sites.github.threads import Comment, Thread

ARCHIVE = STORED / "sites.zip"
FIXTURES = [path.stem for path in zipfile.Path(ARCHIVE, "released/fixtures/").iterdir()]
# The release called these whole, although it warned of missing messages.
NOW_PARTIAL = {("huggingchat", "a child that the reply lacks"), ("open_webui", "a cycle")}
# Here it warned without naming the field.
NOW_NAMED = {("qwen", "an answer whose text has moved"): "contents"}


def narrowings(old, new, schemas, where, seen):
    """Each place where the schema `new` refuses what `old` took."""
    if (references := (old.get("$ref"), new.get("$ref"))) != (None, None):
        if references in seen:
            return []
        old, new = (
            schema["$defs"][reference.rpartition("/")[2]] if reference else own
            for schema, reference, own in zip(schemas, references, (old, new), strict=True)
        )
        seen = seen | {references}

    def inner(old, new, name=""):
        return narrowings(old, new, schemas, f"{where}.{name}".strip("."), seen)

    if "anyOf" in old:
        return [fault for choice in old["anyOf"] for fault in inner(choice, new)]
    if "anyOf" in new:
        return min((inner(old, choice) for choice in new["anyOf"]), key=len)
    faults = [f"{where} requires {name}" for name in new.get("required", []) if name not in old.get("required", [])]
    if new.get("type") not in (None, old.get("type"), old.get("type") == "integer" and "number"):
        faults.append(f"{where} has another type")
    if "enum" in new and not set(old.get("enum", [old.get("const")])) <= set(new["enum"]):
        faults.append(f"{where} has fewer values")
    for name, field in old.get("properties", {}).items():
        found = new.get("properties", {}).get(name)
        faults += [f"{where}.{name} is gone"] if found is None else inner(field, found, name)
    for key in ("items", "additionalProperties"):
        faults += inner(old[key], new[key]) if all(isinstance(each.get(key), dict) for each in (old, new)) else []
    return faults


def test_every_released_field_is_still_taken():
    old = json.loads((STORED / "manifest_schema.json").read_text(encoding="utf-8"))
    new = TypeAdapter(AdapterManifest).json_schema()
    assert narrowings(old, new, (old, new), "", set()) == []
    del new["$defs"]["Paging"]["properties"]["prepend"]
    assert "endpoint.paging.prepend is gone" in narrowings(old, new, (old, new), "", set())


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The folder, and the sites once they have been validated."""
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(ARCHIVE, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield folder, load_site_modules(importlib.import_module("released.sites"))


def examples(site):
    stated = importlib.import_module(f"released.fixtures.{site}").EXAMPLES
    return [_as_it_is_now(one, (site, name)) for name, one in stated.items()]


def _as_it_is_now(example, key):
    if key in NOW_NAMED:
        named = in_english(notice("text_unread", NOW_NAMED[key]))
        markdown = re.sub(r"( *)warnings:\n", rf'\g<0>\1  - "{named}"\n', example.markdown)
        return replace(example, markdown=markdown)
    return replace(example, partial=True) if key in NOW_PARTIAL else example


def on_cpython(sites, site, example):
    entry = sites[f"released.sites.{site}"]
    return json.loads(json.dumps(asyncio.run(replay(entry["manifest"], entry["hooks"], example.as_data()))))


@pytest.mark.parametrize("site", FIXTURES)
def test_a_released_site_passes_its_released_examples(released, site):
    for example in examples(site):
        example.check(on_cpython(released[1], site, example))


@pytest.fixture(scope="module")
def chromium(released, shared_user):
    folder, sites = released
    for tools in ("manifests", "faults"):
        shutil.copytree(parity.TESTS / tools, folder / tools)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parity, "TESTS", folder)
        return parity.InChromium(shared_user.driver, "manifests.in_browser", "faults.in_chromium", *sites)


def test_the_released_sites_build_and_read_alike_in_chromium(released, chromium):
    sites = released[1]
    for site in FIXTURES:
        for example in examples(site):
            copied = chromium.call("manifests.in_browser", "replay_site", f"released.sites.{site}", example.as_data())
            assert copied == on_cpython(sites, site, example)


@pytest.mark.parametrize("kind", ["issues", "pull"])
def test_the_released_site_whose_replies_are_pages(chromium, shared_user, kind):
    """An issue takes the `follow_up` hook, and a pull request `dom.gaps`."""
    shared_user.open("https://github.com/robots.txt")
    github, texts = STANDINS["github"](), [f"Comment {number}." for number in range(30)]
    chat = github.add(Thread(kind, "Tides", Comment("ada", "Start"), [Comment("grace", text) for text in texts]))
    conversation = ChromiumTab(github, chromium, "released.sites.github").read_by_id(chat)
    assert (conversation["title"], conversation["warnings"], len(github.log)) == ("Tides", [], 2)
    assert [text for _, text in said(conversation)[1:]] == texts
