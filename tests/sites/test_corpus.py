"""Conversations that other people captured."""

import json
import re

import pytest


def load(corpus, name):
    return json.loads((corpus / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("site", ["chatgpt", "claude"])
def test_every_capture_copies_cleanly(copy, corpus, site):
    for path in sorted((corpus / site).glob("*.json")):
        copied = copy(load(corpus, path), site)
        if "blank" in path.name:
            assert copied.error == "empty"
            continue
        assert len([one for one in copied.headings if one in ("User", "Assistant")]) == copied.front["nodes"], path
        assert not re.search("[\ue200-\ue204]|†source|<ant[AT]|<<ImageDisplayed|sediment://", copied.body), path
        unreadable = any(word in path.name for word in ("redacted-canvas", "unknown-block"))
        assert bool(copied.warnings) == unreadable, path


@pytest.mark.parametrize("pattern", ["search-*", "share-*", "browser-*"])
def test_every_cited_page_is_a_link(copy, corpus, pattern):
    (path,) = (corpus / "chatgpt").glob(pattern)
    reply = load(corpus, path)
    metadata = [(node.get("message") or {}).get("metadata", {}) for node in reply["mapping"].values()]
    references = json.dumps([[one.get("content_references"), one.get("citations")] for one in metadata])
    cited = {url.split("?")[0] for url in re.findall(r'"url": "(http[^"]+)"', references)}
    assert cited
    assert cited <= {url.split("?")[0] for url in copy(reply).links}
