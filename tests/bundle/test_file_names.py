import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sites.both_runtimes import seeded

CHAT = {"source": "site", "id": "c-1", "created": "2026-01-02T03:04:05.000Z", "updated": ""}


@pytest.fixture
def name(both):
    return lambda title, pattern="{title}": both("file_name", pattern, CHAT | {"title": title}, "md")


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("../../etc/passwd", "etc passwd.md"),
        ("C:\\Users\\a", "C Users a.md"),
        ("con", "_con.md"),
        ("NUL.txt", "_NUL.txt.md"),
        ("..", "Untitled.md"),
        ("-rf a. ", "rf a.md"),
        ("a\u202egnp\n{id}", "agnp {id}.md"),
        ("😀" * 100, "😀" * 22 + ".md"),
        ("潮" * 100, "潮" * 30 + ".md"),
    ],
)
def test_titles(name, title, expected):
    assert name(title) == expected


def test_a_pattern_names_a_file_and_never_a_folder(name):
    assert name("T", "../{site}/{date}_{title}-{id} {other}") == "site 2026-01-02_T-c-1 {other}.md"


@seeded(80)
@given(st.text(max_size=300))
def test_any_name_is_safe(both, name, text):
    for safe in (name(text, "{title}{title}{title}"), both("safe_name", text)):
        assert re.fullmatch(r'(?![. ])[^<>:"/\\|?*\x00-\x1f]+(?<![. ])', safe)
        assert len(safe.encode()) < 200


def test_names_are_unique_whatever_their_case(both):
    names = ["a.md", "A.md", "a (2).md", "a.md", "__proto__", "ß.md", "SS.md"]
    unique = ["a.md", "A (2).md", "a (2) (2).md", "a (3).md", "__proto__", "ß.md", "SS (2).md"]
    assert both("claim_all", names) == unique
