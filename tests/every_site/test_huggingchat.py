"""What is particular to HuggingChat, on its stand-in."""

import asyncio

import pytest

from ctxport.core.errors import CtxPortError
from every_site.engine import Tab
from page.steps import body, copy, settle, visit
from standins import faults

LOG = "\n\n".join(f"潮 line {number}: *a* __b__" for number in range(300))
BOXES = """
const share = [...document.querySelectorAll("[aria-label='Share conversation']")].find((b) => b.checkVisibility());
return [arguments[0].getRootNode().host, share].map((node) => node.getBoundingClientRect().toJSON());
"""
THREAD = "return document.querySelector('.s-scroller').getBoundingClientRect().top"


@pytest.fixture
def site(sites):
    return sites["huggingchat"]


@pytest.fixture
def pasted(site):
    chat = site.add_chat("Pasted")
    site.paste(chat, LOG)
    return chat


def test_the_button_stays_beside_share_and_moves_nothing(user, site):
    def is_beside():
        own, share = user.run(BOXES, user.control("copy-button"))
        return 0 <= share["left"] - own["right"] <= 8 and own["top"] + own["bottom"] == share["top"] + share["bottom"]

    with user.another_tab():
        visit(user, site.url_of(site.add_chat("Tides")))
        for width, thread_top in ((1280, 0), (900, 0), (500, 48), (1100, 0)):
            user.cdp("Emulation.setDeviceMetricsOverride", width=width, height=700, deviceScaleFactor=1, mobile=False)
            settle(user)
            user.wait(is_beside, f"the button to be beside Share at {width} px")
            assert user.run(THREAD) == thread_top


def test_a_copy_while_it_streams_is_marked(user, site):
    chat = site.add_chat("Tides", ["Why?", "The moon pulls. And more."])
    site.stream(chat)
    visit(user, site.url_of(chat))
    user.click("copy-button")
    toast = user.outcome()
    assert (toast.state, "unfinished" in toast.text) == ("warning", True)
    assert body(user.clipboard()).endswith("The moon pul\n\n[This reply is unfinished]")


def test_a_long_paste_is_copied_as_its_text(user, site, pasted):
    visit(user, site.url_of(pasted))
    assert f"[File: Pasted Content]\n```\n{LOG}\n```\n\nQuestion about Pasted" in copy(user)


@pytest.mark.parametrize("fault", [faults.status(404), faults.status(500)])
def test_a_paste_that_cannot_be_had_is_warned_of(site, pasted, fault):
    site.inject("/output/", fault)
    (warning,) = Tab(site).read_by_id(pasted)["warnings"]
    assert "Pasted Content" in warning


def test_a_web_page_is_not_taken_for_the_paste(site, pasted):
    site.inject("/output/", faults.challenge(200))
    with pytest.raises(CtxPortError) as caught:
        Tab(site).read_by_id(pasted)
    assert caught.value.kind == "challenge"


def test_a_saved_reply_says_that_it_lacks_the_paste(site, pasted):
    saved = site.fetch(f"/chat/api/v2/conversations/{pasted}").json()
    (warning,) = asyncio.run(Tab(site).adapter.read_reply(saved))["warnings"]
    assert "Pasted Content" in warning
