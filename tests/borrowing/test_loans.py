"""Borrowed headers, on CPython. The host shows the engine what the stand-in's app would send."""

import asyncio
import json

import pytest

from borrowing.stripped import stripped
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError, as_failure
from ctxport.core.host import Job
from ctxport.core.http.app_calls import are_enough, best_call, lendable
from drill.changes import CHALLENGE_ANSWERS, LiveSite, bearer
from every_site.engine import ENTRIES, STANDINS, Tab, TabHost
from standins import faults
from standins.expiring import jwt
from standins.sites.perplexity import PERSONAL, WORK

SECRET = "k3y-0f-the-app-5f1c9"
either = pytest.mark.parametrize("site_id", ["perplexity", "qwen"])


class WatchingHost(TabHost):
    watches = 0

    def note_visitor(self):
        pass

    async def calls_of_app(self, refused, job):
        self.watches += 1
        call = self.live.app_call()
        return [call | {"headers": lendable(call["headers"])}]


@pytest.fixture
def tab_of(monkeypatch):
    def make(site_id, edit=stripped):
        tab = Tab(STANDINS[site_id]())
        tab.host = WatchingHost(tab.site)
        tab.live = tab.host.live = LiveSite(tab.site, monkeypatch)
        tab.adapter = ManifestAdapter(edit(ENTRIES[site_id]["manifest"]), ENTRIES[site_id]["hooks"], tab.host)
        return tab

    return make


def without_headers(manifest):
    return {key: value for key, value in manifest.items() if key != "headers"}


def pinned(tab):
    job = Job(paced=True)
    job.account = asyncio.run(tab.adapter.identify(job))
    return job


def titles(tab, job):
    pages = [asyncio.run(tab.adapter.list_page(None, job))]
    while pages[-1]["cursor"]:
        pages.append(asyncio.run(tab.adapter.list_page(pages[-1]["cursor"], job)))
    return [row["title"] for page in pages for row in page["rows"]]


def failure(work):
    with pytest.raises(CtxPortError) as caught:
        asyncio.run(work) if asyncio.iscoroutine(work) else work()
    return caught.value


@either
def test_one_loan_serves_copies_and_lists(tab_of, site_id):
    tab = tab_of(site_id)
    chat, job = tab.site.add_chat("Tides"), Job()
    conversation = asyncio.run(tab.adapter.fetch_by_id(chat, job))
    assert (conversation["title"], conversation["warnings"]) == ("Tides", [])
    assert job.borrowed
    assert ([row["id"] for row in tab.rows()], tab.host.watches) == ([chat], 1)
    assert not any(name in request.headers for request in tab.site.log for name in CHALLENGE_ANSWERS)


@pytest.mark.parametrize("site_id", ["chatgpt", "claude", "deepseek", "gemini", "grok", "kimi", "mistral"])
@pytest.mark.parametrize("status", [400, 401, 403])
def test_a_new_header_is_borrowed_and_never_kept(tab_of, site_id, status):
    tab = tab_of(site_id)
    chat = tab.site.add_chat("Tides")
    tab.live.header(status, SECRET)
    conversation = tab.read_by_id(chat)
    job = pinned(tab)
    assert (conversation["title"], titles(tab, job)) == ("Tides", ["Tides"])
    assert SECRET not in json.dumps([conversation, job.account])


def test_a_site_that_answers_is_not_watched(tab_of):
    tab, job = tab_of("qwen", dict), Job()
    asyncio.run(tab.adapter.fetch_by_id(tab.site.add_chat("Tides"), job))
    assert (tab.host.watches, job.borrowed) == (0, False)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (faults.status(404), "not_found"),
        (faults.challenge(), "challenge"),
        (faults.status(500), "server_error"),
        (faults.edited(lambda _: {}), "changed"),
    ],
)
def test_what_no_header_can_mend_is_said_at_once(tab_of, fault, kind):
    tab = tab_of("qwen", dict)
    tab.site.inject("", fault)
    assert (failure(lambda: tab.read_by_id(tab.site.add_chat("Tides"))).kind, tab.host.watches) == (kind, 0)


@either
def test_a_visitor_and_a_deleted_chat_get_the_true_message(tab_of, site_id):
    tab = tab_of(site_id)
    chat = tab.site.add_chat("Tides")
    del tab.site.chats[chat]
    assert failure(lambda: tab.read_by_id(chat)).kind == "not_found"
    tab = tab_of(site_id)
    tab.site.signed_in = False
    assert ([failure(tab.rows).kind for _ in range(3)], tab.host.watches) == (["signed_out"] * 3, 1)


@pytest.mark.parametrize(("edit", "watches"), [(dict, 1), (stripped, 3)])
def test_an_export_of_500_chats_with_refused_and_deleted_ones_seldom_watches(tab_of, edit, watches):
    """Once for the headers that it lacks, and once for each kind of refusal that they may be the cause of."""
    tab = tab_of("perplexity", edit)
    own, refused, gone = tab.site.add_chat("Home"), tab.site.add_chat("Office", workspace=WORK), tab.site.add_chat("X")
    del tab.site.chats[gone]
    job = pinned(tab)
    for _ in range(167):
        tab.host.clock += 9000
        assert failure(tab.adapter.fetch_by_id(refused, job)).kind == "forbidden"
        assert failure(tab.adapter.fetch_by_id(gone, job)).kind == "not_found"
        assert asyncio.run(tab.adapter.fetch_by_id(own, job))["title"] == "Home"
    assert tab.host.watches == watches


def test_a_refusal_is_tried_again_once(tab_of):
    tab = tab_of("deepseek", dict)
    tab.live.required["x-app-key"] = SECRET
    chat = tab.site.add_chat("Tides")
    tab.site.inject(chat, faults.status(403))
    assert failure(lambda: tab.read_by_id(chat)).kind == "forbidden"
    assert [request.headers.get("x-app-key") for request in tab.site.requests(chat)] == [None, SECRET]


def test_a_chat_that_is_rightly_refused_does_not_cost_the_next_its_headers(tab_of):
    tab = tab_of("perplexity")
    own, refused = tab.site.add_chat("Home"), tab.site.add_chat("Office", workspace=WORK)
    tab.site.inject("/api/auth/session", faults.status(404))  # so that both refusals look alike
    assert failure(lambda: tab.read_by_id(refused)).kind == "forbidden"
    assert (tab.read_by_id(own)["title"], tab.host.watches) == ("Home", 1)


@pytest.mark.parametrize("name", CHALLENGE_ANSWERS)
def test_a_site_that_wants_a_challenge_answered_stays_shut(tab_of, name):
    tab = tab_of("deepseek", dict)
    tab.live.header(403, CHALLENGE_ANSWERS[name], name)
    assert failure(lambda: tab.read_by_id(tab.site.add_chat("Tides"))).kind == "forbidden"
    assert (tab.host.watches, any(name in request.headers for request in tab.site.log)) == (1, False)


def test_a_job_outlives_its_borrowed_token(tab_of):
    tab = tab_of("qwen")
    tab.site.add_chat("Tides")
    job = pinned(tab)
    assert titles(tab, job) == ["Tides"]
    tab.site.revoke()
    assert (titles(tab, job), tab.host.watches) == (["Tides"], 2)


def test_a_pinned_job_does_not_follow_another_users_token(tab_of):
    tab = tab_of("qwen")
    tab.site.add_chat("Mine")
    job = pinned(tab)
    assert (titles(tab, job), job.account["id"]) == (["Mine"], "user")
    tab.site.switch_user("other")
    tab.site.add_chat("Theirs")
    assert failure(lambda: titles(tab, job)).kind == "other_account"
    assert titles(tab, pinned(tab)) == ["Theirs"]
    tab.site.switch_user("user")
    assert failure(lambda: titles(tab, job)).kind == "other_account"  # the loan is still the other's, and ends
    assert titles(tab, job) == ["Mine"]


def test_a_pinned_job_does_not_follow_the_app_into_another_workspace(tab_of):
    tab = tab_of("perplexity", without_headers)
    tab.site.add_chat("Home")
    tab.site.add_chat("Office", workspace=WORK)
    job = pinned(tab)
    assert (titles(tab, job), job.account["id"]) == (["Home"], PERSONAL)
    tab.site.workspace = WORK
    assert titles(tab, job) == ["Home"]
    assert titles(tab, pinned(tab)) == ["Office"]
    tab.site.log.clear()
    assert failure(lambda: titles(tab, job)).kind == "other_account"
    assert WORK not in [request.headers.get("x-pplx-account") for request in tab.site.requests("/rest/")]


def test_a_copy_follows_the_user_into_another_account_whose_chats_the_old_token_cannot_find(tab_of):
    tab = tab_of("qwen")
    tab.read_by_id(tab.site.add_chat("Mine"))
    theirs = tab.site.add_chat("Theirs")
    tab.site.inject(theirs, faults.status(404), times=1)
    tab.site.revoke()
    assert (tab.read_by_id(theirs)["title"], tab.host.watches) == ("Theirs", 2)


@pytest.mark.parametrize("status", [400, 401])
def test_a_loan_that_makes_things_worse_leaves_the_first_error_and_is_dropped(tab_of, status):
    tab = tab_of("deepseek", dict)
    tab.live.required["x-app-key"] = SECRET
    chat = tab.site.add_chat("Tides")
    tab.site.inject(chat, faults.status(403), times=1)
    tab.site.inject(chat, faults.status(status), times=1)
    assert failure(lambda: tab.read_by_id(chat)).kind == "forbidden"
    assert (tab.read_by_id(chat)["title"], "x-app-key" in tab.site.log[-1].headers) == ("Tides", False)


@pytest.mark.parametrize("fault", [faults.status(404), faults.edited(lambda reply: {"user": reply["user"]})])
def test_a_session_that_no_longer_gives_the_token(tab_of, fault):
    tab = tab_of("chatgpt", dict)
    chat = tab.site.add_chat("Tides")
    tab.site.inject("/api/auth/session", fault)
    assert (tab.read_by_id(chat)["title"], titles(tab, pinned(tab))) == ("Tides", ["Tides"])


@pytest.mark.parametrize(("gone", "kind"), [("/api/auth/session", "changed"), ("/conversation", "not_found")])
def test_only_the_chats_own_404_says_that_it_is_gone(gone, kind):
    tab = Tab(STANDINS["chatgpt"]())
    tab.site.inject(gone, faults.status(404))
    assert failure(lambda: tab.read_by_id(tab.site.add_chat("Tides"))).kind == kind


def test_a_loan_ends_when_someone_else_signs_in(tab_of):
    tab = tab_of("deepseek")
    tab.live.header(400, SECRET)
    tab.read_by_id(tab.site.add_chat("Mine"))
    first = tab.site.token
    tab.site.switch_user("other")
    tab.live.required["x-app-key"] = "the-others-key"
    tab.site.log.clear()
    assert tab.read_by_id(tab.site.add_chat("Theirs"))["title"] == "Theirs"
    sent = json.dumps([request.headers for request in tab.site.log])
    assert (SECRET in sent, first in sent) == (False, False)


def test_a_loan_goes_to_its_own_origin_only_and_follows_no_redirect_away(tab_of):
    tab = tab_of("kimi", dict)
    tab.live.header(400, SECRET)
    tab.read_by_id(tab.site.add_chat("Tides"))
    client = tab.adapter._client()
    tab.host.requests.clear()
    tab.host.reply_to = lambda request: {"status": 200, "headers": {}, "text": "{}"}
    for origin, binary in [(tab.site.origin, False), (tab.site.origin, True), ("https://www.kimi.ai", False)]:
        asyncio.run(client.send(client.request({"url_template": origin + "/a"}, {}) | {"binary": binary}, Job()))
    sent = [("x-app-key" in request["headers"], request.get("confined")) for request in tab.host.requests]
    assert sent == [(True, True), (False, None), (False, None)]


def test_an_error_that_repeats_a_borrowed_header_loses_its_detail(tab_of):
    tab = tab_of("qwen")
    chat = tab.read_by_id(tab.site.add_chat("Tides"))["id"]
    token = tab.site.issue("user")[0]
    tab.site.inject("", faults.status(200, body={"success": False, "data": {"code": f"Bad token {token}"}}))
    error = failure(lambda: tab.read_by_id(chat))
    assert (error.kind, token[:24] in json.dumps(as_failure(error))) == ("changed", False)


def test_which_headers_may_be_borrowed():
    never = "Cookie Accept Content-Type Sec-Fetch-Mode User-Agent If-None-Match X-Request-Id traceparent RSC"
    never += " OpenAI-Sentinel-Proof-Token x-statsig-id x-ds-pow-response bx-v cf-turnstile-response x-aws-waf-token"
    kept = ["Authorization", "X-CSRF-Token", "ChatGPT-Account-Id", "x-pplx-account", "source", "Version"]
    assert list(lendable(dict.fromkeys(never.split() + kept, "1"))) == [name.lower() for name in kept]


def test_the_call_of_an_app_that_has_finished_starting_is_chosen():
    def call(path, headers):
        return {"url": "https://chat.example" + path, "headers": lendable(headers)}

    ours = call("/api/chats/1", {"source": "web"})
    live = call("/api/me", bearer(jwt(2000, "user")))
    others = [call("/api/me", bearer(jwt(1000, "user")) | {"a": "1"}), call("/log", {"a": "1", "b": "2"})]
    assert best_call([live, *others], ours, 1_500_000) is live
    assert best_call([call("/api/me", {"Source": "web"})], ours, 0) is None
    early = [call("/api/config", {"x-version": "2"})]
    assert [are_enough(early, ours | {"signed_out": signed_out}, 0) for signed_out in (False, True)] == [True, False]
