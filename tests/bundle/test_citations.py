"""A citation is data on its part, so dropping citations never takes the author's words."""

import pytest

from sites.replies import claude_reply, said

PAGE = "https://a.example/x"


def cited(text, *ends):
    citations = [{"url": PAGE, "title": "download here", "end_index": end} for end in ends]
    return claude_reply(said("assistant", {"type": "text", "text": text, "citations": citations}))


@pytest.mark.parametrize("link", [f"[download here]({PAGE})", f"[a.example]({PAGE})"])
@pytest.mark.parametrize("options", [{"format": "compact"}, {"sources": False}])
def test_the_author_s_link_stays_though_it_leads_to_a_source(copy, link, options):
    text = f"🌊 High. Get it ({link}) and run it. 🌊 Low."
    assert copy(cited(text, 7, len(text)), **options).reply == text


def test_a_part_says_where_its_citations_are_in_code_points(copy):
    [part] = copy(cited("🌊 High. 🌊 Low.", 7, 14)).bundle["turns"][0]["parts"]
    written = f" ([a.example]({PAGE}))"
    assert part["text"] == f"🌊 High.{written} 🌊 Low.{written}"
    assert [(part["text"][one["start"] : one["end"]], one["urls"]) for one in part["citations"]] == [
        (written, [PAGE])
    ] * 2


def test_a_text_that_holds_the_mark_s_character_keeps_it(copy):
    text = "U+FDD1 is \ufdd1, and (\ufdd1) in brackets."
    assert copy(claude_reply(said("human", text), said("assistant", text))).body.count(text) == 2
