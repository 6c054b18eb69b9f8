"""An id is a path, and can come from the command line or an AI client."""

import pytest

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.sites.github import HOOKS, MANIFEST
from ctxport.sites.github.thread import page_of


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a-b/c.js/issues/7#issuecomment-1", "a-b/c.js/issues/7"),
        ("a/b/pull/7/files?w=1", "a/b/pull/7"),
        ("orgs/a/discussions/7", "orgs/a/discussions/7"),
        ("a/b/issues", None),
        ("a/b/issues/7x", None),
        ("a/b/blob/main/issues/7", None),
    ],
)
def test_the_id_in_a_url(path, expected):
    assert ManifestAdapter(MANIFEST, HOOKS).conversation_id("https://github.com/" + path) == expected


@pytest.mark.parametrize("given", ["7", "settings/tokens", "a/../issues/7", "a/b/issues/7?x=1", "a/b/issues/7\n"])
def test_any_other_path_is_refused(given):
    with pytest.raises(CtxPortError, match="no GitHub conversation at this address"):
        page_of(HookContext(None, "github", "", given))
