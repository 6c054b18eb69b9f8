import importlib
import uuid

import pytest

from core.example import MANIFEST, manifest
from ctxport.core.adapter import ManifestAdapter
from ctxport.toolchain.problems import BuildError
from ctxport.toolchain.sites import load_site_modules


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load_as_sites(*manifests):
        package = tmp_path / f"sites_{uuid.uuid4().hex}"
        package.mkdir()
        (package / "__init__.py").touch()
        for number, one in enumerate(manifests):
            (package / f"site{number}.py").write_text(f"MANIFEST = {one!r}", encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        return load_site_modules(importlib.import_module(package.name))

    return load_as_sites


def test_a_manifest_with_the_base_fields_alone_is_valid(load):
    assert [entry["manifest"] for entry in load(MANIFEST).values()] == [MANIFEST]


@pytest.mark.parametrize(
    ("changes", "field", "fix"),
    [
        ({"endpoint__queryParams": {}}, "endpoint.queryParams", "did you mean `query_params`"),
        ({"urls__host_patterns": ["(a"]}, "urls.host_patterns.0", "correct it"),
        ({"urls__host_patterns": ["(?P<id>a)"]}, "urls.host_patterns.0", "JavaScript reads differently"),
        ({"urls__host_patterns": [r"a\Z"]}, "urls.host_patterns.0", "JavaScript reads differently"),
        ({"urls__conversation_url_patterns": ["/c/.+"]}, "urls.conversation_url_patterns.0", "put parentheses"),
        ({"injection__list_item__id_pattern": "(?:a)"}, "injection.list_item.id_pattern", "put parentheses"),
        ({"endpoint__url_template": "https://chat.example/{org}"}, "endpoint.url_template", "nothing fills {org}"),
        ({"endpoint__headers": {"X": "{cursor}"}}, "endpoint.headers", "nothing fills {cursor}"),
        ({"endpoint__url_template": "https://other.example/"}, "endpoint.url_template", "host_permissions"),
        ({"endpoint__body_template": {}}, "endpoint.body_template", "POST"),
        ({"auth": {"method": "bearer-from-api", "token_path": "t"}}, "auth.session_endpoint", "add it"),
        ({"auth": {"method": "password"}}, "auth.method", "cookie-session"),
        ({"filters": {"skip_when": [{"field": "hidden"}]}}, "filters.skip_when.0", "has no test"),
        ({"errors": [{"when": {"field": "code"}, "kind": "changed"}]}, "errors.0.when", "add one of equals, "),
        ({"parsing__parts": [{"type": "text", "unless": {"field": "a"}}]}, "parsing.parts.0.unless", "has no test"),
        ({"variables": {"a": [{"cookie": "a", "where_all": [{"field": ""}]}]}}, "variables.a.0.where_all.0", "no test"),
        ({"account": {"id_templates": ["{user}"]}}, "account.id_templates", "nothing fills {user}"),
        ({"variables": {"user": [{"claims": True}]}}, "variables.user.0.claims", "bearer-from-storage"),
        ({"errors": [{"when": {"field": "code", "equals": 1}, "kind": "busy"}]}, "errors.0.kind", "signed_out"),
        ({"theme": {}}, "theme.light", "add it"),
    ],
)
def test_a_fault_names_the_file_the_field_and_the_fix(load, changes, field, fix):
    with pytest.raises(BuildError) as refusal:
        load(manifest(**changes))
    (problem,) = refusal.value.problems
    assert f"site0.py: {field}: " in problem
    assert fix in problem


def test_a_duplicate_id_names_both_files(load):
    with pytest.raises(BuildError, match=r"site1\.py: id: 'example-ext' is a duplicate of the one in .*site0\.py"):
        load(MANIFEST, manifest(provider="other"))


@pytest.mark.parametrize(
    ("permission", "claimed", "others"),
    [
        ("https://chat.example/*", ["chat.example", "chat.example/a?b"], ["chatxexample/", "chat.example.org/"]),
        ("https://chat.example/app/*", ["chat.example/app", "chat.example/app/c/1"], ["chat.example/apple"]),
        (
            "https://*.chat.example/*",
            ["chat.example/", "a.b.chat.example/"],
            ["mychat.example/", "a.org/.chat.example/"],
        ),
    ],
)
def test_the_provider_and_the_pages_follow_from_the_id_and_the_permissions(load, permission, claimed, others):
    bare = manifest(urls__host_permissions=[permission])
    del bare["provider"], bare["urls"]["host_patterns"]
    [entry] = load(bare).values()
    adapter = ManifestAdapter(bare)
    assert (entry["manifest"], adapter.manifest["provider"]) == (adapter.manifest, "example-ext")
    assert [page for page in claimed + others if adapter.is_host("https://" + page)] == claimed
