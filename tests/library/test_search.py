"""What is typed finds its chat, the turn and a snippet, and is never syntax."""

import json
from datetime import date

import pytest

from ctxport import Library
from library.keeping import SITE, chat, ctxport, found, keep

FILLER = "Something else entirely, at some length. " * 12


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("我想了解潮汐是怎么形成的", "潮汐"),
        ("我想了解潮汐是怎么形成的", "潮汐的成因是什么"),
        ("用Python画图", "python"),
        ("明日は東京で会議があります", "東京"),
        ("서울에서 만나요", "서울"),
        ("ฉันชอบกินข้าวผัด", "ข้าวผัด"),
        ("call read_saved_page(x)", "read_saved_page"),
        ("call read_saved_page(x)", "saved_page"),
        ("un café crème à Łódź", "creme"),
        ("un café crème à Łódź", "lodz"),
        ("a plain cafe", "Cafe\u0301"),
        ("die Schlussstraße", "schlussstrasse"),
        ("in der Strasse", "Straße"),
        ("au cœur des œuvres", '"coeur des oeuvres"'),
        ("un coeur", "CŒUR"),
        ("an encyclopædia", "encyclopaed*"),
        ("Tiếng Việt", "viet"),
        ("Καλημέρα σας", "καλημερα"),
        ("كَتَبَ الدرس", "كتب"),
        ("मुझे हिन्दी पसंद है", "हिन्दी"),
        ("ＧＰＵを使う", "gpu"),
        ("❤️lovely", "lovely"),
        ("1️⃣lovely🥰", "lovely"),
        ("a party🎉", "🎉"),
        ("well done👍🏽", '"👍"'),
        ("за 100₽", "100"),
        ("قال أحمد", "احمد"),
        ("co\xadoperate", "cooperate"),
        ("She was painting sunrises", "When did Ann's friend paint a sunrise?"),
        ("a sourdough starter", "sourd*"),
        ("to be or not to be", "to be"),
    ],
)
def test_it_is_found_with_its_turn_and_a_snippet_as_written(written, typed):
    keep(chat("other", "汐, 潮, 京東: the page that was saved"))
    keep(chat("a", "Hello", f"{FILLER}潮\n\n{FILLER}{written} {FILLER}"))
    hit = Library().search(typed)[0]
    assert (hit["url"], hit["turn"], written in hit["snippet"]) == (SITE + "a", 2, True)
    assert len(hit["snippet"]) <= 202


@pytest.mark.parametrize(
    "typed",
    ['"tide', 'tide"" OR', "NOT tide", "tide* AND (", "title:tide", "-tide^", "NEAR(tide", "tide\0\ud83d", "{tide}"],
)
def test_nothing_is_syntax(typed):
    keep(chat("a", "title: tide"))
    assert found(typed) == ["a"]


def test_a_snippet_has_no_marks_of_layout_but_keeps_code():
    code = "f(**a, **b) + g(**a,**b) + x**2 + y**2 # done"
    keep(chat("a", f"## Tides\n\n**Spring** tides, **大潮**是:\n\n| a | b |\n| :-- | --- |\n\n```python\n{code}\n```"))
    assert Library().search("tides")[0]["snippet"] == f"Tides Spring tides, 大潮是: | a | b | {code}"


def test_languages_that_differ_by_a_sign_are_told_apart():
    keep(chat("c", "In C: acc++ doc#1"), chat("cpp", "用C++17写"), chat("cs", "c#, mostly"))
    assert [found(typed) for typed in ("c++", "C#?", '"C++17"', "acc")] == [["cpp"], ["cs"], ["cpp"], ["c"]]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Tide at the crème cafés", "tides creme"),
        ("a cat in the tide", "cats tide"),
        ("In Łódź", "lodz"),
        ("Le cœur", "coeur"),
    ],
)
def test_the_turn_is_found_in_a_long_chat(written, typed):
    keep(chat("a", *[f"Tide {number}" for number in range(600)], written))
    assert Library().search(typed)[0]["turn"] == 601


def test_a_query_without_words_finds_nothing_and_none_lists_the_newest():
    keep(chat("old", "One", day="2026-01-01"), chat("new", "Two"))
    assert (found('?! ""'), found("")) == ([], ["new", "old"])


def test_a_phrase_must_occur_and_other_words_rank():
    keep(
        chat("a", "spring tide"), chat("b", "a tide in spring, and the moon"), chat("c", "a spring tide, and the moon")
    )
    keep(*[chat(f"other{number}", "Nothing") for number in range(9)])
    assert found('"spring tide" moon') == found("moon “spring tide”") == ["c", "a"]


def test_a_title_counts_and_a_month_that_is_named_counts():
    keep(chat("a", "tide", day="2025-05-02"), chat("b", "tide", day="2025-06-02"), chat("c", "tide", title="Tides"))
    assert [found(typed)[0] for typed in ["tide", "tide in May 2025", "June tide", "tide 2025年6月"]] == list("cabb")
    assert found("may I see the tide")[0] == "c"


def test_filters():
    keep(
        chat("a", "tide", "moon", day="2025-05-02", project={"id": "p1", "name": "Sea Life"}),
        chat("b", "moon", "tide", day="2025-06-02", updated="2026-02-01T12:00:00.000Z", source="claude"),
    )
    assert found("tide", site="Claude") == found("tide", speaker="assistant") == found("tide", after="2026") == ["b"]
    assert found("tide", project="sea life") == found("", project="p1") == found("tide", before="2025-06") == ["a"]
    assert found("tide", after=date(2025, 7, 1), before="2025/08/01") == ["b"]
    assert found("tide", before="2025-05-02T12:00Z") == []
    assert "no chat of the site clod" in ctxport("search", "tide", "--site", "clod").stderr
    assert Library().search("tide moon", speaker="assistant")[0]["turn"] == 2


@pytest.mark.parametrize(
    ("option", "value", "cause"), [("--after", "03/09/2026", "year first"), ("--limit", "0", "from 1 to")]
)
def test_a_bad_option_is_named(option, value, cause):
    assert cause in ctxport("search", "tide", option, value, code=1).stderr


def test_hidden_parts_are_not_searched():
    thinking = chat("a", "Hi", "Hello")
    thinking["messages"][1]["parts"] += [{"type": kind, "text": "quokka"} for kind in ("thinking", "tool_result")]
    keep(thinking)
    assert found("quokka") == []


def test_the_commands_lead_from_a_question_to_its_exchange():
    assert "is empty" in ctxport("search", "lakes").stderr
    keep(chat("a", "Why tides?", "The moon.", "And lakes?", "Hardly \x1b[2Jany.", title="Tides"))
    assert json.loads(ctxport("search", "what", "about", "lakes", "--json").stdout) == [
        {
            "url": SITE + "a",
            "title": "Tides",
            "site": "chatgpt",
            "updated": "2026-03-09T12:00:00.000Z",
            "turn": 3,
            "snippet": "And lakes?",
        }
    ]
    assert (
        ctxport("search", "hardly").stdout == f"Tides · chatgpt · 2026-03-09 · turn 4\n{SITE}a\n  Hardly ?[2Jany.\n\n"
    )
    shown = ctxport("show", SITE + "a", "--turns", "2-3").stdout
    assert [text in shown for text in ("ctxport: v2", "Why", "moon", "lakes", "Hardly")] == [1, 0, 1, 1, 0]
    assert "within 1-4" in ctxport("show", SITE + "a", "--turns", "5", code=2).stderr


def test_nine_in_ten_questions_of_the_corpus_find_their_chat(corpus):
    ctxport("library", "import", str(corpus / "recall" / "conversations.json"))
    questions = json.loads((corpus / "recall" / "questions.json").read_text(encoding="utf-8"))
    right = [
        any(hit["url"].endswith(tuple(each["chats"])) for hit in Library().search(each["question"], limit=5))
        for each in questions
    ]
    assert sum(right) >= 0.9 * len(right)
