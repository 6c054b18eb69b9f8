"""What every site must pass: its own examples on both runtimes, and the checks that need no example."""

import dataclasses
import importlib
import json
from pathlib import Path

import pytest

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.manifest.field_types import Pattern
from ctxport.core.runtime.boundary import parse_json
from ctxport.desktop.imports.detection import Detector
from ctxport.toolchain.schema import values_of_type
from ctxport.toolchain.sites import load_site_modules
from manifests.examples import has_data_replies
from standins.sites import discover

SITES = {name.rpartition(".")[2]: entry for name, entry in load_site_modules().items()}
FIXTURES = {
    path.stem: importlib.import_module(f"manifests.fixtures.{path.stem}")
    for path in sorted((Path(__file__).parent / "fixtures").glob("*.py"))
}
EXAMPLES = [
    pytest.param(site, example, id=f"{site}: {name}")
    for site, module in FIXTURES.items()
    for name, example in module.EXAMPLES.items()
]
each_site = pytest.mark.parametrize("site", SITES)


@each_site
def test_every_site_has_an_example(site):
    if not has_data_replies(SITES[site]["manifest"]):
        pytest.skip("it is read from its pages, which takes a browser")
    assert site in FIXTURES, f"add tests/manifests/fixtures/{site}.py"
    examples = FIXTURES[site].EXAMPLES.values()
    assert any(example.markdown for example in examples)


def test_the_built_in_sites_state_their_whole_copy():
    """A site without a stand-in is somebody's own, and may keep the older form."""
    built_in = {site.id.replace("-", "_") for site in discover()}
    examples = [(param.id, param.values[1]) for param in EXAMPLES if param.values[0] in built_in]
    assert [name for name, example in examples if example.markdown and not example.is_whole] == []


def test_a_whole_copy_allows_no_other_line(on_cpython):
    example = FIXTURES["claude"].EXAMPLES["the visible branch"]
    outcome = on_cpython("claude", example)
    with pytest.raises(AssertionError):
        example.check(outcome | {"markdown": outcome["markdown"].replace("\nformat:", '\nmodel: "x"\nformat:')})


@pytest.mark.parametrize(("site", "example"), EXAMPLES)
def test_example_on_cpython(on_cpython, site, example):
    example.check(on_cpython(site, example))


@pytest.mark.parametrize("site", FIXTURES)
def test_the_examples_are_the_same_in_chromium(on_cpython, chromium, site):
    examples = FIXTURES[site].EXAMPLES
    given = [example.as_data() for example in examples.values()]
    outcomes = chromium.call("manifests.in_browser", "replay_all", f"sites.{site}", given)
    assert dict(zip(examples, outcomes, strict=True)) == {name: on_cpython(site, one) for name, one in examples.items()}


@pytest.mark.parametrize("site", [site for site, module in FIXTURES.items() if hasattr(module, "SAVED")])
def test_convert_tells_a_saved_reply_from_every_other_site(site):
    readers = {entry["manifest"]["provider"]: entry for entry in SITES.values() if "parsing" in entry["manifest"]}
    saved = json.loads(json.dumps(FIXTURES[site].SAVED))
    assert Detector(readers).site_of(saved) == SITES[site]["manifest"]["provider"]


@pytest.mark.parametrize("site", FIXTURES)
def test_no_other_site_claims_its_pages(site):
    for example in FIXTURES[site].EXAMPLES.values():
        claims = [name for name, entry in SITES.items() if ManifestAdapter(entry["manifest"]).is_host(example.url)]
        assert claims == ([] if SITES[site]["manifest"]["urls"].get("self_hosted") else [site])


def spoilt(value):
    """The value with each of its pieces in turn replaced by something of another type."""
    yield from (None, 7)
    if isinstance(value, dict):
        yield from (value | {key: bad} for key in value for bad in spoilt(value[key]))
    elif isinstance(value, list):
        yield from ([*value[:at], bad, *value[at + 1 :]] for at in range(len(value)) for bad in spoilt(value[at]))


@pytest.mark.parametrize("site", FIXTURES)
def test_a_reply_of_another_shape_gives_a_copy_or_a_named_error(on_cpython, site):
    example = next(iter(FIXTURES[site].EXAMPLES.values()))
    for at, exchange in enumerate(example.exchanges):
        for bad in spoilt(parse_json(exchange["text"])):
            exchanges = [*example.exchanges[:at], exchange | {"text": json.dumps(bad)}, *example.exchanges[at + 1 :]]
            outcome = on_cpython(site, dataclasses.replace(example, exchanges=exchanges))
            assert outcome.get("markdown") or outcome["error"] not in ("internal", "invalid_manifest"), bad


def selectors_in(value, name=""):
    if isinstance(value, dict):
        return [found for key, member in value.items() for found in selectors_in(member, key)]
    if isinstance(value, list):
        return [found for member in value for found in selectors_in(member, name)]
    return [value] if name.endswith(("selector", "selectors")) else []


@each_site
def test_chromium_takes_every_regex_and_selector(shared_user, site):
    manifest = SITES[site]["manifest"]
    patterns = list(values_of_type(manifest, Pattern))
    assert set(manifest["urls"]["conversation_url_patterns"]) <= set(patterns)
    refused = shared_user.driver.execute_script(
        """const refused = (all, attempt) => all.filter(one => { try { attempt(one); } catch { return true; } });
        return [...refused(arguments[0], RegExp), ...refused(arguments[1], one => document.querySelector(one))];""",
        [*patterns, "("],
        [*selectors_in(manifest), "a["],
    )
    assert refused == ["(", "a["]


def luminance(colour):
    channels = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@each_site
def test_the_theme_meets_wcag_aa(site):
    theme = SITES[site]["manifest"]["theme"]
    for tokens in (theme["light"], theme.get("dark", theme["light"])):
        for name in ("primary", "secondary"):
            darker, lighter = sorted(luminance(tokens[key]) for key in (name, f"{name}_foreground"))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, f"{name} {tokens[name]}"


@each_site
def test_meta_says_what_the_site_was_tested_against(site):
    assert SITES[site]["manifest"]["meta"]["tested_against"]
