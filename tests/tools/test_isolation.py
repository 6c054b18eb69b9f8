"""Each promise in docs/security.md, and two of the limits that it admits to."""

import asyncio

import pytest

from tools.lab import named

pytestmark = pytest.mark.usefixtures("shop")


def errors_besides_refusals(lab):
    provoked = ("/adapters/adapter-probe", "Content Security Policy")
    return [error for error in lab.user.errors() if not any(sign in error for sign in provoked)]


def test_an_adapter_has_the_dom_but_no_page_variables_no_chrome_and_no_neighbours(lab):
    lab.call("shop.test", "echo")
    assert lab.call("probe", "globals") == {
        "pageSecret": "undefined",
        "neighbour": "undefined",
        "chrome": ["undefined"] * 3,
        "chromeInFrame": ["undefined"] * 2,
        "dom": "Shop",
    }
    assert lab.call("probe", "evaluate") == "blocked"
    assert errors_besides_refusals(lab) == []


def test_requests_reach_the_pages_own_origin_only(lab, shop):
    for elsewhere in ["https://other.test/leak", "https://cart.shop.test/leak"]:
        outcomes = lab.call("probe", "request", {"url": elsewhere})
        assert [outcomes[way] for way in ["fetch", "fetchInFrame", "xhr"]] == ["blocked"] * 3
    outcomes = lab.call("probe", "request", {"url": "https://www.shop.test/own"})
    assert [outcomes[way] for way in ["fetch", "xhr"]] == ["worked"] * 2
    lab.user.wait(lambda: len(shop.requests("own")) >= 4)
    assert shop.requests("leak") == []
    assert errors_besides_refusals(lab) == []


def test_an_adapter_cannot_pose_as_another(lab):
    lab.call("probe", "impersonate")
    assert lab.call("shop.test", "shop.test.where") == "https://www.shop.test/"


def test_the_page_can_neither_register_nor_call(lab):
    before = lab.ask("adapters.status")["pages"]
    names = ["__webmcpRegister", "__ctxport", "leftBy"]
    assert lab.user.run("return arguments[0].filter((name) => name in window)", names) == []
    assert lab.user.run("return typeof window.chrome?.runtime?.sendMessage") == "undefined"
    lab.user.run("""
        window.__webmcpRegister = () => {};
        window.__ctxport = { describe: () => "{}", call: () => '{"value": "forged"}' };
        postMessage({ kind: "tools.try", payload: { adapter: "shop.test", tool: "work", args: { label: "x" } } });
    """)
    assert lab.call("shop.test", "work", {"label": "a"})["label"] == "a"
    assert lab.user.run("return document.documentElement.dataset.log") == "a"
    assert lab.ask("adapters.status")["pages"] == before


def test_an_adapter_does_not_run_in_frames_or_on_lookalike_hosts(lab):
    ran = "return (arguments[0]?.contentDocument ?? document).documentElement.dataset.runs ?? null"
    frame = lab.user.run("""
        const frame = Object.assign(document.createElement("iframe"), { src: "/inner" });
        return new Promise((resolve) => (document.body.appendChild(frame).onload = () => resolve(frame)));
    """)
    lab.ask("adapters.status")
    assert (lab.user.run(ran), lab.user.run(ran, frame)) == ("1", None)
    lab.user.open("https://notshop.test/")
    assert lab.ask("adapters.status")["pages"] == []
    assert lab.user.run(ran) is None


def test_the_dom_is_still_a_way_out(lab, shop):
    assert lab.call("probe", "through_the_dom", {"url": "https://other.test/leak"}) == "hunter2"
    lab.user.wait(lambda: shop.requests("leak"))


def test_worlds_of_closed_pages_make_room_for_new_ones(lab):
    async def fill():
        async with lab.linked() as browser:
            for number in range(80):
                world = {"worldId": f"probe https://{number},shop,test", "csp": "default-src 'none'"}
                await browser.request(named("test.chrome", ["userScripts", "configureWorld", world]))

    lab.call("probe", "globals")
    asyncio.run(fill())
    assert len(lab.chrome("userScripts", "getWorldConfigurations")) > 80
    lab.user.open("https://new.shop.test/")
    assert lab.call("probe", "request", {"url": "https://other.test/leak"})["fetch"] == "blocked"
    assert lab.call("probe", "request", {"url": "/own"})["fetch"] == "worked"
    assert len(lab.chrome("userScripts", "getWorldConfigurations")) < 10
    assert errors_besides_refusals(lab) == []
