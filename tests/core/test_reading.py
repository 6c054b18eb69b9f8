import pytest

from core.example import parse, site, texts

TREE = {"id_path": "id", "parent_path": "up", "leaf_path": "leaf", "root_ids": ["root"]}


def read_tree(links, leaf):
    """`links` is like "a:root b:a", oldest first."""
    pairs = [link.split(":") for link in links.split()]
    nodes = [{"id": key, "up": up, "role": "user", "content": key, "at": 1 + at} for at, (key, up) in enumerate(pairs)]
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
