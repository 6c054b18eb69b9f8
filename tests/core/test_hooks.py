import asyncio

import pytest

from core.example import URL, failure, parse, reply, site, texts
from ctxport.core.errors import CtxPortError
from ctxport.core.model import text_part

WITH_ORG = {"endpoint__url_template": "https://chat.example/{orgId}/{conversation_id}"}


def test_a_manifest_needs_no_hooks():
    adapter, host = site(reply("Hi", "Hello"))
    conversation = parse(adapter)
    assert (conversation["title"], texts(conversation), conversation["url"]) == ("Title", ["Hi", "Hello"], URL)
    assert (conversation["source_type"], conversation["adapter_id"]) == ("extension-current", "example-ext")
    assert host.paths() == ["/api/talk/abc"]


@pytest.mark.parametrize(("template", "url"), [(None, ""), ("https://chat.example/talk/{conversationId}", URL)])
def test_fetch_by_id_makes_up_the_url_when_it_can(template, url):
    adapter, _ = site(reply("Hi"), **({"conversation_url_template": template} if template else {}))
    conversation = asyncio.run(adapter.fetch_by_id("abc"))
    assert (conversation["url"], conversation["source_type"]) == (url, "extension-list")


def test_an_id_stays_one_step_of_the_path():
    adapter, host = site(reply("Hi"))
    asyncio.run(adapter.fetch_by_id("../x?y#{origin}"))
    assert host.requests[0]["url"] == "https://chat.example/api/talk/..%2Fx%3Fy%23%7Borigin%7D"


def test_every_hook_that_returns_none_leaves_it_to_the_manifest():
    names = ["extract_conversation_id", "extract_auth", "extract_auth_headless", "build_request_url"]
    names += ["transform_response", "extract_message_text", "after_parse"]
    adapter, host = site(reply("Hi", "Hello"), dict.fromkeys(names, lambda *_: None))
    assert texts(parse(adapter)) == texts(asyncio.run(adapter.fetch_by_id("abc"))) == ["Hi", "Hello"]
    assert host.paths() == ["/api/talk/abc"] * 2


def test_each_hook_wins_over_the_manifest():
    hooks = {
        "extract_conversation_id": lambda url: "hooked",
        "extract_auth": lambda ctx: {"orgId": ctx.cookie("org") + ctx.local_storage("k") + ctx.session_storage("k")},
        "build_request_url": lambda ctx: f"https://chat.example/{ctx.template_vars['org_id']}/{ctx.conversation_id}",
        "transform_response": lambda raw, ctx: {"data": raw["inner"], "title": ctx.provider},
        "extract_message_text": lambda raw, ctx: raw["content"].upper(),
        "after_parse": lambda messages, ctx: messages[::-1],
    }
    adapter, host = site({"inner": reply("a", "b")}, hooks, variables={"org_id": [{"cookie": "org"}]})
    host.stores = {"cookie": {"org": "c"}, "local_storage": {"k": "l"}, "session_storage": {"k": "s"}}
    conversation = parse(adapter)
    assert (host.paths(), conversation["title"], texts(conversation)) == (["/cls/hooked"], "example", ["B", "A"])


def test_the_headless_hook_serves_fetch_by_id_only():
    async def headless(ctx):
        return {"org_id": "headless"}

    hooks = {"extract_auth": lambda ctx: {"org_id": "page"}}
    adapter, host = site(reply("Hi"), hooks, **WITH_ORG)
    asyncio.run(adapter.fetch_by_id("abc"))
    hooks["extract_auth_headless"] = headless
    asyncio.run(adapter.fetch_by_id("abc"))
    parse(adapter)
    assert host.paths() == ["/page/abc", "/headless/abc", "/page/abc"]


def test_a_variable_that_the_hook_does_not_give_is_named():
    adapter, host = site(reply("Hi"), {"extract_auth": lambda ctx: None}, **WITH_ORG)
    assert "{org_id}" in failure(adapter).message
    assert host.requests == []


@pytest.mark.parametrize(
    "url", ["https://other.example/x", "https://chat.example.other.example/", "https://chat.example@other.example/"]
)
def test_a_hook_cannot_send_a_request_to_another_host(url):
    adapter, host = site(reply("Hi"), {"build_request_url": lambda ctx: url})
    assert (failure(adapter).kind, host.requests) == ("invalid_manifest", [])


def test_a_text_hook_may_be_async_and_give_parts():
    async def extract(raw, ctx):
        return [{"type": "thinking", "text": "hm"}, text_part(raw["content"])]

    assert texts(parse(site(reply("a"), {"extract_message_text": extract})[0])) == ["hm+a"]


def test_a_text_hook_that_throws_leaves_a_placeholder_and_a_warning():
    conversation = parse(
        site(reply("1", "0", "2"), {"extract_message_text": lambda m, _: str(2 // int(m["content"]))})[0]
    )
    assert texts(conversation) == ["2", "unknown", "1"]
    assert len(conversation["warnings"]) == 1


def test_another_hook_that_throws_means_a_changed_reply():
    assert failure(site(reply("a"), {"transform_response": lambda raw, ctx: raw["gone"]})[0]).kind == "changed"


def throwing(*_):
    raise KeyError("gone")


async def throwing_later(*_):
    raise KeyError("gone")


async def seven_later(*_):
    return 7


WHOLE_READ = ["extract_conversation_id", "extract_auth", "build_request_url", "transform_response", "after_parse"]


@pytest.mark.parametrize(
    ("name", "hook", "cause"),
    [(name, throwing, "gone") for name in [*WHOLE_READ, "decode_reply"]]
    + [(name, lambda *_: 7, "wrong type") for name in WHOLE_READ]
    + [
        ("extract_auth", throwing_later, "gone"),
        ("extract_auth", seven_later, "wrong type"),
        ("extract_auth", lambda _: {"org_id": ["a"]}, "wrong type"),
        ("transform_response", lambda raw, _: raw, "wrong type"),
        ("transform_response", lambda raw, _: {"data": raw, "title": ["a"]}, "wrong type"),
        ("after_parse", lambda messages, _: [message | {"parts": ["a"]} for message in messages], "wrong type"),
        ("after_parse", lambda messages, _: [message | {"author": ["a"]} for message in messages], "wrong type"),
    ],
)
def test_a_hook_that_fails_is_named_and_its_cause_is_kept_apart(name, hook, cause):
    error = failure(site("not JSON" if name == "decode_reply" else reply("a"), {name: hook})[0])
    assert (error.kind, f"`{name}`" in error.message, cause in error.message) == ("changed", True, False)
    assert cause in error.cause


@pytest.mark.parametrize(
    "answer",
    [7, ["a"], {"text": "a"}, [{"type": "text"}], [{"type": "prose", "text": "a"}], [text_part("a") | {"name": 7}]]
    + [{"parts": [], "sources": ["https://a.example"]}],
)
def test_a_text_hook_s_wrong_answer_costs_one_message(answer):
    hooks = {"extract_message_text": lambda raw, _: answer if raw["content"] == "b" else None}
    conversation = parse(site(reply("a", "b", "c"), hooks)[0])
    assert texts(conversation) == ["a", "unknown", "c"]
    assert "`extract_message_text`" in conversation["warnings"][0]
    assert conversation["causes"] == ["extract_message_text: its answer has the wrong type"]


def test_the_cause_is_kept_when_no_message_could_be_read():
    assert "gone" in failure(site(reply("a", "b"), {"extract_message_text": throwing_later})[0]).cause


def test_a_hook_s_own_error_stands():
    def signed_out(ctx):
        raise CtxPortError("signed_out", "Example")

    assert failure(site(reply("a"), {"extract_auth": signed_out})[0]).kind == "signed_out"
