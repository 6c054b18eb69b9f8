"""What is asked when the pointer reaches a copy button, so that the click needs only the read. On CPython."""

import asyncio
import contextlib

import pytest

from ctxport.core.errors import CtxPortError
from ctxport.core.http.shared_fetch import SPECULATION_MS
from every_site.engine import STANDINS, Tab
from standins import faults


def prepare(tab):
    with contextlib.suppress(CtxPortError):  # the click tells of it
        asyncio.run(tab.adapter.prepare())


def paths_of(site, work):
    site.log.clear()
    work()
    return [request.path for request in site.log]


@pytest.mark.parametrize("site_id", [one for one, kind in STANDINS.items() if not hasattr(kind, "app_calls")])
def test_the_first_read_then_sends_no_more_than_the_second(site_id):
    site = STANDINS[site_id]()
    if site_id == "github":
        assert paths_of(site, lambda: prepare(Tab(site))) == []  # its reads need a DOM, and nothing beforehand
        return
    chat = site.add_chat("Tides")
    tab = Tab(site)
    tab.host.address = url = site.url_of(chat)
    early = paths_of(site, lambda: prepare(tab))
    first, second = paths_of(site, lambda: tab.read(url)), paths_of(site, lambda: tab.read(url))
    assert first == second
    assert not set(early) & set(first)


def test_a_visitor_s_pointer_does_not_ask_at_each_move_and_the_click_still_asks():
    site = STANDINS["chatgpt"]()
    url = site.url_of(site.add_chat("Tides"))
    site.signed_in = False
    tab = Tab(site)
    assert paths_of(site, lambda: [prepare(tab) for _ in range(3)]) == ["/api/auth/session"]
    tab.host.clock += SPECULATION_MS
    assert paths_of(site, lambda: prepare(tab)) == ["/api/auth/session"]
    site.signed_in = True
    assert tab.read(url)["title"] == "Tides"


def test_a_pointer_that_passed_long_ago_does_not_decide_the_account():
    site = STANDINS["aistudio"]()
    tab = Tab(site)
    prepare(tab)
    site.switch_user("bob")
    url = site.url_of(site.add_chat("Tides"))
    tab.host.clock += SPECULATION_MS
    assert tab.read(url)["account"] == Tab(site).read(url)["account"]


def test_a_token_that_a_read_has_used_is_kept_as_any_other():
    site = STANDINS["chatgpt"]()
    url = site.url_of(site.add_chat("Tides"))
    tab = Tab(site)
    prepare(tab)
    tab.read(url)
    tab.host.clock += 2 * SPECULATION_MS
    tab.read(url)
    assert len(site.requests("session")) == 1


@pytest.mark.parametrize("site_id", ["chatgpt", "gemini"])
@pytest.mark.parametrize("fault", [faults.rate_limit(), faults.status(500)])
@pytest.mark.parametrize("is_joined", [False, True])
def test_a_failure_costs_one_request_and_does_not_hold_up_the_click(site_id, fault, is_joined):
    site = STANDINS[site_id]()
    url = site.url_of(site.add_chat("Tides"))
    tab = Tab(site)
    if not is_joined:
        site.inject("", fault)
        assert len(paths_of(site, lambda: prepare(tab))) == 1
        site.heal()
        assert tab.read(url)["title"] == "Tides"
    else:
        site.inject("", fault, times=1)

        async def both():
            reading = tab.adapter.parse({"type": "ext", "url": url})
            return await asyncio.gather(tab.adapter.prepare(), reading, return_exceptions=True)

        early, conversation = asyncio.run(both())
        assert isinstance(early, CtxPortError)
        assert conversation["title"] == "Tides"
    assert (tab.host.holds, tab.host.sleeps) == ([], [])
