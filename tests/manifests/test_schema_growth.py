"""The fields that several sites share, at their edges, and the mistakes that an author can make with them."""

import asyncio
import copy
import re

import pytest

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.manifest.conditions import is_permitted
from ctxport.core.manifest.paths import get_by_path, set_by_path
from ctxport.core.manifest.templates import fill_json
from ctxport.core.manifest.validation import find_faults
from ctxport.core.reading.markup import SpanFinder, with_citations
from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.citations import citation
from ctxport.sites import open_webui, qwen
from ctxport.toolchain.sites import load_sites
from manifests.examples import Example
from manifests.fixtures import mistral, perplexity
from manifests.replay import Replay, replay

BOX = "http://box.example:3000"


@pytest.mark.parametrize(
    ("url", "permitted"),
    [
        (BOX + "/api", True),
        ("http://box.example/api", False),
        ("http://box.example:30001/api", False),
        ("https://box.example:3000/api", False),
        ("http://box.example:3000@other.example/", False),
    ],
)
def test_a_self_hosted_origin_is_exact(url, permitted):
    assert is_permitted(url, [BOX + "/*"]) == permitted


def test_a_self_hosted_site_claims_and_asks_only_its_own_origin():
    example = Example(BOX + "/c/a", []).as_data()
    adapter = ManifestAdapter(open_webui.MANIFEST, {}, Replay(example))
    assert [adapter.can_handle({"type": "ext", "url": home + "/c/a"}) for home in (BOX, "https://other.example")] == [
        True,
        False,
    ]
    elsewhere = {"build_request_url": lambda ctx: "https://other.example/api"}
    outcome = asyncio.run(replay(open_webui.MANIFEST, elsewhere, example))
    assert (outcome["error"], outcome["faults"]) == ("invalid_manifest", [])


@pytest.mark.parametrize(
    ("site", "saved", "warned"),
    [
        ("perplexity", perplexity.SAVED, True),
        ("perplexity", perplexity.SAVED | {"has_next_page": False}, False),
        ("mistral", mistral.result({"items": mistral.LATER, "nextCursor": "n"}), True),
        ("mistral", mistral.SAVED, False),
    ],
)
def test_one_saved_page_of_several_says_so(site, saved, warned):
    conversation = asyncio.run(ManifestAdapter(**load_sites()[site]).read_reply(saved))
    assert any("one page of a longer" in warning for warning in conversation["warnings"]) == warned


def test_joined_paths():
    data = {"a": [1], "b": {"x": 2}, "c": []}
    assert [get_by_path(data, path) for path in ("a+b", "a+none", "none+gone", "none+gone|a", "c+none|a")] == [
        [1, 2],
        [1],
        None,
        [1],
        [],
    ]


def test_a_value_stays_text_unless_the_template_types_it():
    template = {"text": "{q}", "typed": "{n:json}", "nested": {"$json": ["{q}", "{none}"]}, "absent": "{none:json}"}
    assert fill_json(template, {"q": '"{n:json}', "n": "7"}) == {
        "text": '"{n:json}',
        "typed": 7,
        "nested": r'["\"{n:json}",null]',
    }


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("<t>", 0),
        ("`<t>` <t>", 6),
        ("```\n<t>\n```\n<t>", 12),
        ("- ```\n  <t>\n  ```", None),
        ("a ` stray <t>", 10),
        ("```\nx\n```<t>", 9),
    ],
)
def test_a_span_does_not_start_in_code(text, start):
    found = SpanFinder(text, [Regex("<t>")]).first_from(0)
    assert (found and found[1].start) == start


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("$5[1] or $6[1]", "$5 CITED or $6 CITED"),
        ("$a[1]$, $$b[1]$$ and \\[c[1]\\]", "$a[1]$, $$b[1]$$ and \\[c[1]\\]"),
        ("x [1][1][7]", "x CITED [7]"),
        ("```\na[1]\n```", "```\na[1]\n```"),
    ],
)
def test_citation_marks(text, cited):
    sources = {"1": {"title": "", "url": "https://a.example/"}}
    marked = citation(["https://a.example/"]).strip()
    assert with_citations(text, r"\[(\d+)\]", sources) == cited.replace("CITED", marked)


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        ("auth", {"method": "bearer-from-storage"}, "auth.token: "),
        ("auth", {"method": "cookie-session", "app_url": "{origin}/"}, "auth.app_url: applies only to"),
        ("auth.app_url", "https://other.example/", "auth.app_url: is not on one of the site's hosts"),
        ("auth.app_url", "{origin}/{conversation_id}", "auth.app_url: nothing fills {conversation_id}"),
        ("urls.regions", ["https://other.example"], "urls.regions.0: is not one of the site's hosts"),
        ("urls.regions", ["https://chat.qwen.ai"], "injection.composer.new_chat_url: would lead every user"),
        ("urls.self_hosted", True, "urls.host_permissions: "),
        ("urls.host_permissions", [], "urls.host_permissions: "),
        ("errors", [{"kind": "changed"}], "errors.0: would fit every reply"),
        ("endpoint.form", {"a": "b"}, "endpoint.form: a GET has no body"),
        ("endpoint.query_params", {"input": {"id": "{ids:json}"}}, "endpoint.query_params: nothing fills {ids}"),
        ("parsing.parts", [{"kinds": {"a": [{"text": "b"}]}}], "parsing.parts.0.kinds.a.0: does not say what it makes"),
        ("parsing.parts", [{"type": "image", "file": {"route": "r", "variables": {}}}], "parsing.parts.0.file.route: "),
        (
            "parsing.parts",
            [{"type": "text", "otherwize": []}],
            "parsing.parts.0.otherwize: unknown field; did you mean",
        ),
        ("parsing.markup", {"citation_pattern": "x"}, "parsing.markup.citation_pattern: has no capture group"),
    ],
)
def test_a_mistake_is_named(path, value, fault):
    faults = find_faults({"manifest": set_by_path(copy.deepcopy(qwen.MANIFEST), path, value)})
    assert any(found.startswith(fault) for found in faults), faults


def test_a_manifest_is_built_once_and_a_page_loads_none_of_the_reading(built_extension):
    scripts = {path.name: path.read_text(encoding="utf-8") for path in built_extension.rglob("*.js")}
    for entry in load_sites().values():
        manifest = entry["manifest"]
        assert f"hooks.{manifest['id']}.js" in scripts
        field = re.compile(r"coverage\W+" + re.escape(manifest["meta"]["coverage"]))
        assert field.search((built_extension / "sites.json").read_text(encoding="utf-8"))
        assert [name for name, text in scripts.items() if field.search(text)] == []
    assert [name for name, text in scripts.items() if "its reply is not an object" in text] != []
    assert not any(words in scripts["engine.js"] for words in ("its reply is not an object", "kind_path", "## User"))
    assert len(scripts["engine.js"].encode()) < 130_000
