"""What is asked when the pointer reaches a copy button, so that the click needs only the read. On CPython."""

import asyncio
import contextlib

import pytest

from ctxport.core.errors import CtxPortError
from every_site.engine import STANDINS, Tab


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


def test_a_visitor_s_pointer_asks_once_a_minute_and_the_click_still_asks():
    site = STANDINS["chatgpt"]()
    url = site.url_of(site.add_chat("Tides"))
    site.signed_in = False
    tab = Tab(site)
    assert paths_of(site, lambda: [prepare(tab) for _ in range(3)]) == ["/api/auth/session"]
    tab.host.clock += 60_000
    assert paths_of(site, lambda: prepare(tab)) == ["/api/auth/session"]
    site.signed_in = True
    assert tab.read(url)["title"] == "Tides"
