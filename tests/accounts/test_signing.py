"""Accounts and tokens, on CPython: a tab's storage holds only what a test, or the app, has put there."""

import asyncio
import json

import pytest

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from engine_host import StandInHost
from every_site.engine import ENTRIES, STANDINS, Tab
from standins import faults
from standins.sites.perplexity import PERSONAL, WORK
from standins.sites.qwen import MARKER, STATE

either = pytest.mark.parametrize("site_id", ["qwen", "kimi"])


class AppHost(StandInHost):
    runs = 0

    def load_app(self):
        self.stores["local_storage"] = self.site.local_storage()

    async def token_from_app(self, refused, job):
        self.runs += 1
        self.load_app()
        stored = self.stores["local_storage"]
        return stored.get("access_token") or json.loads(stored[STATE] or "{}").get("token", "")


def tab_of(site_id, host=AppHost):
    tab = Tab(STANDINS[site_id]())
    tab.host = host(tab.site)
    tab.adapter = ManifestAdapter(**ENTRIES[site_id], host=tab.host)
    return tab


def failure(work):
    with pytest.raises(CtxPortError) as caught:
        work()
    return caught.value.kind


def accounts_sent(tab):
    return {request.headers.get("x-pplx-account") for request in tab.site.log if "linked" not in request.path}


@pytest.mark.parametrize(
    ("session", "local", "used"),
    [(WORK, PERSONAL, WORK), (None, f'"{WORK}"', WORK), ("undefined", WORK, WORK), (None, None, PERSONAL)],
)
def test_perplexity_sends_the_first_account_that_it_finds_with_every_call(session, local, used):
    tab = tab_of("perplexity")
    tab.host.stores["session_storage"]["pplx-active-account"] = session
    tab.host.stores["local_storage"]["pplx-last-active-account"] = local
    chats = {PERSONAL: tab.site.add_chat("Home"), WORK: tab.site.add_chat("Office", workspace=WORK)}
    assert [row["id"] for row in tab.rows()] == [tab.read_by_id(chats[used])["id"]] == [chats[used]]
    assert tab.rows("nowhere") == []
    assert accounts_sent(tab) == {used} == {asyncio.run(tab.adapter.account(Job()))}


def test_perplexity_reads_a_thread_of_the_other_linked_account():
    tab = tab_of("perplexity")
    tab.host.load_app()
    assert tab.read_by_id(tab.site.add_chat("Office", workspace=WORK))["title"] == "Office"
    assert ["x-pplx-account" in request.headers for request in tab.site.requests("linked")] == [False]


@pytest.mark.parametrize("fault", [None, faults.status(404), faults.status(401), faults.challenge(200)])
def test_an_older_perplexity_account_goes_without_the_header(fault):
    tab = tab_of("perplexity")
    tab.site.migrated = False
    if fault:
        tab.site.inject("linked", fault)
    chat = tab.site.add_chat("Old")
    assert (tab.read_by_id(chat)["title"], len(tab.rows()), accounts_sent(tab)) == ("Old", 1, {None})
    tab.site.signed_in = False
    assert failure(tab.rows) == failure(lambda: tab.read_by_id(chat)) == "signed_out"


def test_perplexity_is_not_called_signed_out_when_its_accounts_could_not_be_asked_for():
    tab = tab_of("perplexity")
    tab.site.inject("linked", faults.status(503))
    assert failure(tab.rows) == "server_error"


@pytest.mark.parametrize("site_id", ["perplexity", "kimi"])
def test_signing_out_between_pages_does_not_end_the_list_in_silence(site_id):
    tab = tab_of(site_id)
    tab.host.load_app()
    assert tab.rows() == []
    for number in range(15):
        tab.site.add_chat(f"Chat {number}")
    cursor = asyncio.run(tab.adapter.list_page(None, Job()))["cursor"]
    tab.site.signed_in = False
    assert failure(lambda: asyncio.run(tab.adapter.list_page(cursor, Job()))) == "signed_out"


@pytest.mark.parametrize("state", [None, "not JSON", '{"version":1}'])
def test_qwen_takes_the_old_key_only_when_the_new_one_has_no_token(state):
    tab = tab_of("qwen")
    tab.site.old_keys = True
    tab.host.load_app()
    tab.host.stores["local_storage"][STATE] = state
    assert (tab.read_by_id(tab.site.add_chat("Old"))["title"], tab.host.runs) == ("Old", 0)


@either
def test_the_app_runs_once_for_each_token_that_ends(site_id):
    tab = tab_of(site_id)
    chat = tab.site.add_chat("Tides")
    for runs in (1, 2):  # at first there is no token at all
        assert [tab.read_by_id(chat)["title"], tab.rows()[0]["title"], tab.host.runs] == ["Tides", "Tides", runs]
        tab.site.revoke()
        tab.host.clock += 900_000


@either
def test_a_signed_out_user_costs_one_run_of_the_app(site_id):
    tab = tab_of(site_id)
    chat = tab.site.add_chat("Tides")
    tab.host.load_app()
    tab.site.signed_in = False
    assert (failure(lambda: tab.read_by_id(chat)), failure(tab.rows), tab.host.runs) == ("signed_out", "signed_out", 1)


def test_qwens_marker_spares_the_app_but_does_not_outweigh_a_live_token():
    tab = tab_of("qwen")
    chat = tab.site.add_chat("Tides")
    tab.host.load_app()
    tab.host.stores["local_storage"][MARKER] = "1"
    assert tab.read_by_id(chat)["title"] == "Tides"
    tab.site.revoke()
    assert (failure(tab.rows), tab.host.runs) == ("signed_out", 0)


@either
def test_a_host_that_cannot_run_the_app_still_reads(site_id):
    tab = tab_of(site_id, StandInHost)
    tab.host.stores["local_storage"] = tab.site.local_storage()
    assert tab.read_by_id(tab.site.add_chat("Tides"))["title"] == "Tides"
    tab.site.revoke()
    assert failure(tab.rows) == "signed_out"
