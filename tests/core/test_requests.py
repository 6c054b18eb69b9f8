import asyncio
import json

import pytest

from core.example import BEARER, failure, parse, reply, site, texts
from ctxport.core.errors import MESSAGES, CtxPortError
from ctxport.core.host import Job

HELLO = reply("Hi", "Hello")


def bearer_site(auth=BEARER, session=None):
    """Each session request gives a new token, and only tokens from `valid["from"]` on are accepted."""
    valid = {"from": 1, "issued": 0}

    def answer(request):
        if request["url"].endswith("/session"):
            valid["issued"] += 1
            return {"a": {"token": f"t{valid['issued']}"}} | (session or {})
        accepted = int(request["headers"]["Authorization"].removeprefix("Bearer t")) >= valid["from"]
        return HELLO if accepted else (401, {}, {})

    return *site(answer, auth=auth), valid


def five_at_once(adapter):
    async def read():
        return await asyncio.gather(*(adapter.fetch_by_id(str(number)) for number in range(5)))

    return asyncio.run(read())


def test_every_field_of_an_endpoint_reaches_the_request():
    endpoint = {
        "url_template": "https://chat.example/api?v=1",
        "method": "POST",
        "headers": {"X-Chat": "{conversation_id}", "X-Absent": "{absent}"},
        "query_params": {"q": "a&b {conversation_id}", "absent": "{absent}"},
        "body_template": {"ids": ["{conversation_id}"], "size": 5, "absent": "{absent}", "null": None},
        "referrer_template": "https://chat.example/talk/{conversation_id}",
        "credentials": "same-origin",
        "cache": "reload",
    }
    adapter, host = site(HELLO, endpoint=endpoint, variables={"absent": [{"cookie": "none"}]})
    parse(adapter)
    (request,) = host.requests
    assert request["url"] == "https://chat.example/api?v=1&q=a%26b%20abc"
    assert request["headers"] == {"Accept": "application/json", "Content-Type": "application/json", "X-Chat": "abc"}
    assert json.loads(request["body"]) == {"ids": ["abc"], "size": 5, "null": None}
    sent = [request[key] for key in ("method", "referrer", "credentials", "cache")]
    assert sent == ["POST", "https://chat.example/talk/abc", "same-origin", "reload"]


@pytest.mark.parametrize(("method", "credentials"), [("cookie-session", "include"), ("none", "omit")])
def test_cookies_go_only_where_they_are_the_auth(method, credentials):
    adapter, host = site(HELLO, auth={"method": method}, endpoint={"url_template": "https://chat.example/a"})
    parse(adapter)
    assert host.requests[0]["credentials"] == credentials
    assert "Authorization" not in host.requests[0]["headers"]


def test_concurrent_callers_share_one_token_and_one_refresh():
    adapter, _, valid = bearer_site()
    five_at_once(adapter)
    assert valid["issued"] == 1
    valid["from"] = 2
    assert [texts(conversation) for conversation in five_at_once(adapter)] == [["Hi", "Hello"]] * 5
    assert valid["issued"] == 2


def test_a_token_is_refreshed_only_once():
    adapter, host, valid = bearer_site()
    valid["from"] = 99
    assert failure(adapter).kind == "signed_out"
    assert host.paths() == ["/session", "/api/talk/abc"] * 2


@pytest.mark.parametrize(
    ("auth", "life"),
    [({}, 600_000), ({"token_ttl_ms": 5000}, 5000), ({"expires_path": "expires"}, 60_000)],
)
def test_a_token_is_kept_until_it_expires(auth, life):
    adapter, host, valid = bearer_site(BEARER | auth, {"expires": "2027-01-15T08:02:00Z"})
    parse(adapter)
    host.clock += life - 1
    parse(adapter)
    assert valid["issued"] == 1
    host.clock += 1
    parse(adapter)
    assert valid["issued"] == 2


def test_one_caller_cancelling_does_not_fail_another_that_waits_for_the_token():
    adapter, _, _ = bearer_site()

    async def race():
        job = Job()
        both = [asyncio.ensure_future(adapter.fetch_by_id("a", one)) for one in (job, Job())]
        await asyncio.sleep(0)
        job.cancel()
        return await asyncio.gather(*both, return_exceptions=True)

    cancelled, kept = asyncio.run(race())
    assert (cancelled.kind, texts(kept)) == ("cancelled", ["Hi", "Hello"])


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ((401, {}, {}), "signed_out"),
        ((403, {}, {}), "forbidden"),
        ((404, {}, {}), "not_found"),
        ((404, "<html>No such page</html>", {}), "not_found"),
        ((413, {}, {}), "too_large"),
        ((422, {}, {}), "changed"),
        ((403, "<!doctype html>", {}), "forbidden"),
        ((403, "<!doctype html>", {"cf-mitigated": "challenge"}), "challenge"),
        ((200, "\n<html><title>Chat</title><script src=/captcha.js></script>", {}), "changed"),
        ((200, "\n<html><title>Verify you are human</title>", {}), "challenge"),
        ((403, "<p>Just a moment...", {}), "challenge"),
        ((404, "<p>Just a moment...", {}), "not_found"),
        ((503, "<title>Just a moment...</title>", {}), "challenge"),
        ((502, "<h1>Bad gateway</h1>", {}), "server_error"),
        ((200, '{"messages": [', {}), "changed"),
        ((200, "", {}), "changed"),
        ({"turns": []}, "changed"),
        ({"messages": [{"from": "user"}, {"from": "assistant"}]}, "changed"),
        ({"messages": [{"role": "user", "body": "a"}, {"role": "assistant", "body": "b"}]}, "changed"),
        ({"messages": []}, "empty"),
        (reply("", " "), "empty"),
    ],
)
def test_each_failure_has_its_name(answer, kind):
    error = failure(site(answer)[0])
    assert (error.kind, error.code) == (kind, "E-PARSE-005")


def test_each_kind_has_a_message_of_its_own():
    assert len({CtxPortError(kind, "Site", "x").message for kind in MESSAGES}) == len(MESSAGES)


def test_a_url_without_an_id():
    adapter, _ = site(HELLO, urls__unsaved_url_patterns=["/draft"])
    errors = [failure(adapter, f"https://chat.example/{path}") for path in ("", "draft")]
    assert [(e.kind, e.code) for e in errors] == [("not_a_conversation", "E-PARSE-001"), ("no_id_yet", "E-PARSE-001")]


def test_an_error_inside_a_success_is_an_error():
    rules = [{"when": {"field": "code", "equals": 7}, "kind": "signed_out"}]
    assert failure(site(HELLO | {"code": 7}, errors=rules)[0]).kind == "signed_out"


def test_server_errors_are_retried_twice():
    adapter, host = site([(500, {}, {}), (503, {}, {"retry-after": "3"}), HELLO])
    assert (texts(parse(adapter)), host.sleeps) == (["Hi", "Hello"], [500, 3000])
    adapter, host = site((500, {}, {}))
    assert (failure(adapter).kind, len(host.requests)) == ("server_error", 3)


@pytest.mark.parametrize("header", ["3", "Fri, 15 Jan 2027 08:00:03 GMT"])
def test_retry_after_is_waited_out_with_a_countdown(header):
    adapter, host = site([(429, {}, {"retry-after": header}), HELLO])
    countdown = []
    parse(adapter, job=Job(False, 15_000, countdown.append))
    assert (countdown, host.holds) == ([3000, 2000, 1000, 0], [3000])


def test_a_long_limit_is_reported_and_no_request_is_sent_during_it():
    adapter, host = site([(429, {}, {"retry-after": "40"}), HELLO])
    assert "40 seconds" in failure(adapter).message
    host.clock += 10_000
    assert "30 seconds" in failure(adapter).message
    assert len(host.requests) == 1


def test_a_limit_that_never_lifts_backs_off_and_ends():
    adapter, host = site((429, {}, {}))
    assert failure(adapter, job=Job(True, 300_000)).kind == "rate_limited"
    assert host.holds == [60_000, 120_000, 240_000, 300_000, 300_000]


def test_cancelling_ends_a_wait():
    adapter, host = site((429, {}, {"retry-after": "10"}))
    job = Job(False, 15_000, lambda _: job.cancel())
    assert (failure(adapter, job=job).kind, len(host.requests)) == ("cancelled", 1)


PAGED = {
    "url_template": "https://chat.example/api",
    "query_params": {"after": "{cursor}"},
    "paging": {"items_path": "messages", "id_path": "content", "cursor_path": "next", "more_path": "more"},
}


def test_pages_are_joined_without_their_overlap():
    pages = [reply("a", "b") | {"next": "x", "more": True}, reply("b", "c") | {"next": "y", "more": False}]
    adapter, host = site(pages, endpoint=PAGED)
    conversation = parse(adapter)
    assert (texts(conversation), conversation["warnings"]) == (["a", "b", "c"], [])
    assert [request["url"] for request in host.requests] == [PAGED["url_template"], PAGED["url_template"] + "?after=x"]


@pytest.mark.parametrize("paging", [{"next": "x", "more": True}, {"more": True}, {}])
def test_pages_that_repeat_or_break_off_give_a_warning(paging):
    conversation = parse(site(reply("a", "b") | paging, endpoint=PAGED)[0])
    assert texts(conversation) == ["a", "b"]
    assert "may be missing" in conversation["warnings"][0]
