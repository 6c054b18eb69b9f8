import asyncio

import pytest

from core.example import URL, parse, reply, site, texts

TREE = {"id_path": "id", "parent_path": "up", "leaf_path": "leaf", "root_ids": ["root"]}


def read_tree(links, leaf):
    """`links` is like "a:root b:a", oldest first."""
    pairs = [link.split(":") for link in links.split()]
    nodes = [{"id": key, "up": up, "role": "user", "content": key, "at": 1 + at} for at, (key, up) in enumerate(pairs)]
    nodes = [node | {"role": "assistant"} if node["id"] in "bd" else node for node in nodes]
    changes = {"parsing__tree": TREE, "parsing__content__message_time_path": "at"}
    conversation = parse(site({"messages": nodes, "leaf": leaf}, **changes)[0])
    return "".join(texts(conversation)), bool(conversation["warnings"])


@pytest.mark.parametrize(
    ("links", "leaf", "branch", "warned"),
    [
        ("a:root b:a c:a d:c", "b", "ab", False),
        ("c:b b:a a:root", "c", "abc", False),
        ("a:root b:a c:root", "c", "c", False),
        ("a:root b:a c:a", None, "ac", True),
        ("a:root b:a c:a", "gone", "ac", True),
        ("b:a a:root", None, "ab", False),
        ("a:root b:x c:b", None, "abc", False),
        ("a:root c:b d:c", "d", "cd", True),
        ("a:b b:a", "b", "ab", True),
        ("a: b: c:", "b", "abc", False),
    ],
)
def test_the_visible_branch(links, leaf, branch, warned):
    assert read_tree(links, leaf) == (branch, warned)


@pytest.mark.parametrize(("order", "expected"), [("asc", ["b", "c", "a"]), ("desc", ["a", "b", "c"])])
def test_a_flat_list_is_sorted_stably(order, expected):
    times = {"a": "2024-01-02T00:00:00Z", "b": "2024-01-01T00:00:00Z", "c": "2024-01-01T08:00:00+08:00"}
    messages = [{"role": "user", "content": text, "at": at} for text, at in times.items()]
    changes = {"parsing__content__sort_field": "index|at", "parsing__content__sort_order": order}
    assert texts(parse(site({"messages": messages}, **changes)[0])) == expected


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ({"equals": True}, ["1", "abc", "None"]),
        ({"exists": True}, ["None"]),
        ({"exists": False}, ["True", "1", "abc"]),
        ({"matches_pattern": "^a"}, ["True", "1", "None"]),
    ],
)
def test_skip_rules(rule, kept):
    messages = [{"role": "user", "content": str(flag), "m": {"flag": flag}} for flag in (True, 1, "abc", None)]
    filters = {"skip_when": [{"field": "m.flag"} | rule]}
    assert texts(parse(site({"messages": messages}, filters=filters)[0])) == kept


def test_a_skipped_role_is_silent_and_an_unknown_one_is_not():
    messages = [{"role": role, "content": role} for role in ("system", "user", "critic")]
    conversation = parse(site({"messages": messages}, parsing__role__mapping={"user": "user", "system": "skip"})[0])
    assert texts(conversation) == ["user", "unknown"]
    assert "critic" in conversation["warnings"][0]


@pytest.mark.parametrize("key", ["children", "childrenIds"])
def test_a_link_that_only_the_parent_has_is_warned_of(key):
    links = [("a", "root", ["b"]), ("b", "a", ["c"]), ("c", None, ["d"]), ("d", "c", [])]
    nodes = [{"id": name, "up": up, key: below, "role": "user", "content": name} for name, up, below in links]
    conversation = parse(site({"messages": nodes, "leaf": "d"}, parsing__tree=TREE)[0])
    assert texts(conversation) == ["c", "d"]
    assert "earlier messages may be missing" in conversation["warnings"][0]


@pytest.mark.parametrize("time", ["1790000000", "1790000000.000", "1790000000000", "1790000000000000", 1790000000])
def test_a_time_may_be_a_string_of_digits(time):
    conversation = parse(site(reply("Hi") | {"at": time}, parsing__content__created_path="at")[0])
    assert conversation["created"] == "2026-09-21T14:13:20.000Z"


def test_strings_of_digits_sort_as_numbers():
    messages = [{"role": "user", "content": place, "at": place} for place in ("10", "9", "0")]
    assert texts(parse(site({"messages": messages}, parsing__content__sort_field="at")[0])) == ["0", "9", "10"]


def said(text):
    return {"role": "user" if text == "a" else "assistant", "content": text}


@pytest.mark.parametrize(
    ("path", "first", "second"),
    [
        ("data.items|items", {"items": [said("a")]}, {"items": [said("b")]}),
        ("data.items|items", {"data": {"items": [said("a")]}}, {"data": {"items": [said("b")]}}),
        ("data.items|items", {"items": [said("a")]}, {"data": {"items": [said("b")]}}),
        ("pinned+rest", {"rest": [said("a")]}, {"pinned": [said("b")], "rest": []}),
        ("pages.-1", {"pages": [[], [said("a")]]}, {"pages": [[said("b")]]}),
        ("edges.*.node", {"edges": [{"node": said("a")}]}, {"edges": [{"node": said("b")}]}),
    ],
)
def test_every_page_is_joined_whatever_the_path(path, first, second):
    changes = {"endpoint__paging": {"items_path": path, "cursor_path": "next"}, "parsing__content__messages_path": path}
    conversation = parse(site([first | {"next": "2"}, second], **changes)[0])
    assert (texts(conversation), conversation["warnings"]) == (["a", "b"], [])


def by_rules(text, **parsing):
    changes = {f"parsing__{name}": value for name, value in parsing.items()}
    return parse(site(reply("Hi", text), **changes)[0])["messages"][1]["parts"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask <who>Ada</who> about <who>tides</who>.", [("text", "Ask Ada about tides.")]),
        ("One<mark/>, two.", [("text", "One, two.")]),
        ("One.\n\n<mark/>\n\nTwo.", [("text", "One."), ("text", "Two.")]),
        ("<think>Hm</think>\n\nAsk <who>Ada</who>.", [("thinking", "Hm"), ("text", "Ask Ada.")]),
    ],
)
def test_a_span_of_text_stays_in_its_sentence(text, expected):
    spans = [
        {"pattern": "<who>([^<]*)</who>", "parts": [{"type": "text", "text": "1"}]},
        {"pattern": "<think>([^<]*)</think>", "parts": [{"type": "thinking", "text": "1"}]},
        {"pattern": "<mark/>", "parts": []},
    ]
    parts = by_rules(text, parts=[{"type": "text", "text": "content"}], markup={"spans": spans})
    assert [(part["type"], part["text"]) for part in parts] == expected


def test_a_kind_that_is_not_known_keeps_its_words_and_not_its_plumbing():
    card = {"kind": "letter", "id": "x 1", "signUrl": "https://files.example/a?key=1", "sentAt": "noon today"}
    card |= {"subject": "Leak", "drafts": [{"v": "The tap drips."}, {"v": '{"body": "水龙头"}'}], "tone": "firm"}
    rules = [{"each": "content", "kind_path": "kind", "kinds": {"text": [{"type": "text", "text": "text"}]}}]
    parts = by_rules([{"kind": "text", "text": "Here:"}, card], parts=rules)
    assert parts[1] == {"type": "unknown", "name": "letter", "text": "Leak\n\nThe tap drips.\n\n水龙头"}


def test_a_row_s_link_picks_its_route():
    routes = [
        {"url_pattern": r"\?owner=", "endpoint": {"url_template": "https://chat.example/shared/{conversation_id}"}}
    ]
    adapter, host = site(reply("Hi"), routes=routes, conversation_url_template=URL)
    links = [URL + "?owner=2", URL, "https://chat.example/talk/other?owner=2"]
    assert [asyncio.run(adapter.fetch_by_id("abc", None, link))["url"] for link in links] == [links[0], URL, URL]
    assert host.paths() == ["/shared/abc", "/api/talk/abc", "/api/talk/abc"]
