import asyncio

import pytest

from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.history.search import search_chats
from history.shifting import ShiftingSite


def searched(site, query):
    finding = asyncio.run(search_chats(site.adapter, query, Job()))
    return [row["id"] for row in finding["rows"]], finding


def with_own_search(site, *pages):
    """Each page is a list of ids, or the kind of error that it fails with."""

    async def search_page(query, cursor, job):
        number = int(cursor or 0)
        if isinstance(pages[number], str):
            raise CtxPortError(pages[number], "X")
        rows = [{"id": chat, "title": ""} for chat in pages[number]]
        return {"rows": rows, "cursor": str(number + 1) if pages[number + 1 :] else None}

    site.adapter.manifest["search"] = {}
    site.adapter.search_page = search_page
    return site


def test_titles_match_every_word_in_any_case_and_width():
    site = ShiftingSite("offset", 9, 4)
    for title in ["Ｒetry DESIGN", "design of a retry", "retry"]:
        site.add(title)
    ids, finding = searched(site, '"retry design"')
    assert ids == ["design of a retry", "Ｒetry DESIGN"]
    assert (finding["search"], finding["checked"], finding["complete"]) == ("titles", 12, True)


def test_a_chat_deleted_between_pages_hides_no_match():
    for wanted in range(7):
        site = ShiftingSite("offset", 11, 4)
        site.before_request = lambda number, site=site: number == 2 and site.delete("c10")
        assert searched(site, f"c{wanted} c")[0][-1:] == [f"c{wanted}"]


def test_rows_found_before_a_failure_are_kept():
    ids, finding = searched(with_own_search(ShiftingSite("offset", 3, 4), ["a", "b"], ["b"], "server_error"), "c")
    assert (ids, finding["search"], finding["complete"]) == (["a", "b"], "full_text", False)
    assert finding["failure"]["kind"] == "server_error"


@pytest.mark.parametrize(("kind", "ids"), [("not_found", ["c1"]), ("signed_out", []), ("rate_limited", [])])
def test_only_a_broken_search_falls_back_on_titles(kind, ids):
    found, finding = searched(with_own_search(ShiftingSite("offset", 3, 4), kind), "c1")
    assert found == ids
    assert finding["own_search_failure" if ids else "failure"]["kind"] == kind


def test_a_broken_search_is_named_when_the_list_fails_too():
    def cancel(number):
        raise CtxPortError("cancelled")

    site = with_own_search(ShiftingSite("offset", 3, 4), "changed")
    site.before_request = cancel
    _, finding = searched(site, "c1")
    assert (finding["own_search_failure"]["kind"], finding["failure"]["kind"]) == ("changed", "cancelled")
