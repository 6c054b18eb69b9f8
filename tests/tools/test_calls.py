import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from selenium.common import WebDriverException

from ctxport.core.errors import CtxPortError
from tools.lab import named

SHOP = "shop.test"
pytestmark = pytest.mark.usefixtures("shop")


def in_page(lab, name):
    return lab.user.run("return document.documentElement.dataset[arguments[0]]", name)


def test_an_adapter_runs_once_per_document_and_asks_the_network_for_nothing(lab, shop):
    lab.user.wait(lambda: in_page(lab, "runs"), "the adapter to run by itself")
    assert lab.call(SHOP, "by_hash") == "#cart"
    lab.user.run("history.pushState(null, '', '/next')")
    assert lab.call(SHOP, "shop.test.where") == "https://www.shop.test/next"
    assert in_page(lab, "runs") == "1"
    assert shop.log == []


def test_results_take_a_json_round_trip(lab):
    awkward = {"z": '");alert(1)//\u2028</script>', "__proto__": {"a": [1.5, None]}, "half": "\ud83d", "error": None}
    assert json.dumps(lab.call(SHOP, "echo", awkward)) == json.dumps(awkward)
    assert lab.call(SHOP, "echo") == {}
    assert lab.call(SHOP, "ends", {"how": "nothing"}) is None
    assert lab.call(SHOP, "ends", {"how": "view"}) is True


def test_megabytes_cross_the_real_link_both_ways(lab):
    large = {"text": '"' * 600_000}
    assert lab.call(SHOP, "echo", large) == large
    # One of the two runs has a chunk's edge inside an emoji.
    assert lab.call(SHOP, "ends", {"how": "large"}) == "x".join(["😀" * 600_000] * 2)


def test_failures_are_failures(lab):
    assert lab.failure(SHOP, "ends", {"how": "throw"}) == ("tool_failed", "out of stock")
    assert lab.failure(SHOP, "ends", {"how": "reject"}) == ("tool_failed", "no reason")
    assert "circular" in lab.failure(SHOP, "ends", {"how": "circular"})[1]
    assert "200 levels" in lab.failure(SHOP, "ends", {"how": "deep"})[1]
    for returned in [{"error": "no", "available": ["a"]}, {"status": "error", "message": "no"}]:
        code, message = lab.failure(SHOP, "echo", returned)
        assert (code, json.loads(message)) == ("tool_failed", returned)


def test_a_call_that_cannot_be_made_says_why(lab):
    assert lab.failure(SHOP, "order", {"count": 0.5, "tags": [1]}) == (
        "invalid_arguments",
        "arguments.item is required. arguments.count must be of type integer, not number. "
        "arguments.tags[0] must be of type string, not integer.",
    )
    assert lab.failure(SHOP, "echo", [1])[0] == "invalid_arguments"
    assert lab.failure("nothing", "echo")[0] == "not_installed"
    assert lab.failure(SHOP, "echo", sha256="0" * 64)[0] == "changed"
    with pytest.raises(CtxPortError, match="has no method"):
        lab.ask("tools.try")
    lab.user.open("https://notshop.test/")
    assert lab.failure(SHOP, "echo") == ("no_tab", "No tab is open on shop.test. Open one, then call again.")


def test_a_missing_tool_is_waited_for_and_then_named(lab):
    async def scenario():
        async with lab.linked() as browser:
            missing = asyncio.create_task(browser.request(named("test.call", [SHOP, "pay_now", {}, {}])))
            while not missing.done():
                await browser.request(named("test.skip", 1000))
            with pytest.raises(
                CtxPortError, match=r"has no tool pay_now on https://www\.shop\.test\. Its tools there: "
            ):
                await missing
            early = asyncio.create_task(browser.request(named("test.call", [SHOP, "pay_now", {}, {}])))
            await asyncio.to_thread(lab.user.open, "https://pay.shop.test/")
            assert await early == "paid"

    asyncio.run(scenario())


def test_calls_take_turns_and_a_cancelled_one_never_runs(lab):
    async def scenario():
        async with lab.linked() as browser:
            lab.user.run("document.documentElement.dataset.hold = 'yes'")
            calls = {
                label: asyncio.create_task(browser.request(named("test.call", [SHOP, "work", {"label": label}, {}])))
                for label in "abcd"
            }
            await asyncio.to_thread(lab.user.wait, lambda: in_page(lab, "log"))
            for label in "ac":
                calls[label].cancel()
            await asyncio.wait([calls["a"], calls["c"]])
            await browser.request(named("adapters.status"))
            lab.user.run("delete document.documentElement.dataset.hold")
            return [await calls[label] for label in "bd"]

    assert asyncio.run(scenario()) == [{"label": "b", "overlapping": 0}, {"label": "d", "overlapping": 0}]
    assert in_page(lab, "log") == "abd"


def test_a_call_ends_after_sixty_seconds_and_frees_the_tab(lab):
    lab.ask("test.shorten", {"60000": 500})
    assert lab.failure(SHOP, "never") == ("timeout", "never did not finish within 60 s. It may still be running.")
    lab.ask("test.shorten", {})
    assert lab.call(SHOP, "echo") == {}


def test_a_closed_tab_ends_its_call(lab):
    with ThreadPoolExecutor() as pool:
        with lab.user.another_tab():
            lab.user.open("https://cart.shop.test/")
            pending = pool.submit(lab.failure, SHOP, "never", tab_id=lab.active_tab())
            lab.user.wait(lambda: in_page(lab, "waiting"))
        assert pending.result()[0] == "tab_closed"


def test_a_crash_ends_its_call(lab):
    lab.user.open("https://other.test/")
    with ThreadPoolExecutor() as pool, lab.user.another_tab():
        lab.user.open("https://cart.shop.test/")
        pending = pool.submit(lab.failure, SHOP, "never", tab_id=lab.active_tab())
        lab.user.wait(lambda: in_page(lab, "waiting"))
        with pytest.raises(WebDriverException, match="crashed"):
            lab.user.cdp("Page.crash")
        code, message = pending.result()
    assert (code, "crashed" in message) == ("page_lost", True)


def test_a_flow_crosses_subdomains_in_one_background_tab(lab):
    lab.call(SHOP, "echo")
    with lab.user.another_tab():
        lab.user.open("https://shop.test/in-front")
        in_front = lab.active_tab()

        assert lab.call(SHOP, "by_timer", {"url": "https://cart.shop.test/"})["status"] == "navigating"
        assert lab.call(SHOP, "shop.test.where") == "https://cart.shop.test/"
        arrived = lab.call(SHOP, "by_href", {"url": "https://pay.shop.test/pay?sid=secret#token"})
        assert (arrived["status"], arrived["url"]) == ("navigated", "https://pay.shop.test/pay")
        assert lab.call(SHOP, "pay_now") == "paid"

        assert lab.call(SHOP, "shop.test.where") == "https://shop.test/in-front"  # the only tab left with that tool
        assert lab.active_tab() == in_front


@pytest.mark.parametrize("url", ["https://www.shop.test/", "https://www.shop.test/again", "https://other.test/"])
def test_a_handler_that_dies_with_its_page_has_navigated(lab, url):
    assert lab.call(SHOP, "by_href", {"url": url})["url"] == url


@pytest.mark.parametrize(
    ("origin", "path"),
    [
        ("https://gone.shop.test", "/"),
        ("https://gone.test", "/"),
        ("https://www.shop.test", "/dropped"),
        ("https://other.test", "/empty"),
    ],
)
def test_a_page_that_fails_to_load_is_no_arrival(lab, origin, path):
    assert lab.failure(SHOP, "by_href", {"url": origin + path}) == (
        "page_lost",
        f"The tab left for {origin}, which could not be loaded.",
    )


def test_a_page_that_leaves_before_the_call_is_not_the_tools_doing(lab):
    lab.ask("test.reload_at_next_look")
    assert lab.failure(SHOP, "work", {"label": "a"})[0] == "page_changed"
    assert in_page(lab, "log") is None


def test_a_discarded_tab_is_revived_and_a_frozen_one_is_named(lab):
    tab = lab.chrome("tabs", "create", {"url": "https://cart.shop.test/", "active": False})["id"]
    lab.call(SHOP, "echo", tab_id=tab)
    discarded = lab.chrome("tabs", "discard", tab)["id"]
    assert lab.call(SHOP, "shop.test.where", tab_id=discarded) == "https://cart.shop.test/"
    lab.chrome("tabs", "remove", discarded)

    with lab.user.another_tab():
        lab.user.open("https://shop.test/")
        lab.user.cdp("Page.setWebLifecycleState", state="frozen")
        code, message = lab.failure(SHOP, "echo", tab_id=lab.active_tab())
        lab.user.cdp("Page.setWebLifecycleState", state="active")
    assert (code, "open its tab" in message) == ("page_lost", True)
