"""Gemini's accounts and image hosts."""

import asyncio
import base64

import pytest

from every_site.engine import STANDINS, Tab
from standins.scripted import UPLOAD, shown


@pytest.mark.parametrize("open_in", ["", "/u/1", "/u/2"])
@pytest.mark.parametrize("owner", [None, "/u/1"])
def test_the_account_is_the_one_in_the_chat_s_address(open_in, owner):
    tab = Tab(STANDINS["gemini"]())
    chat = tab.site.add_chat("Tides", workspace=owner)
    tab.host.address, link = f"{tab.site.origin}{open_in}/app", tab.site.url_of(chat)
    for reading in (tab.adapter.parse({"type": "ext", "url": link}), tab.adapter.fetch_by_id(chat, None, link)):
        conversation = asyncio.run(reading)
        assert (conversation["title"], conversation["url"]) == ("Tides", link)


def test_images_are_fetched_through_both_of_their_redirects(user, sites):
    site = sites["gemini"]
    chat = site.add_chat("Charts", ["One", "Yes", "Two", "Yes"])
    for prompt in shown(site.chats[chat])[::2]:
        prompt.upload = UPLOAD
    user.open(site.url_of(chat))
    user.control("copy-button")
    files = [message["parts"][0]["file"] for message in Tab(site).read_by_id(chat)["messages"][::2]]
    user.driver.switch_to.new_window("tab")
    user.open_extension_page()
    for file in files:
        assert base64.b64decode(user.run(FETCH, chat, file)["value"]["base64"]) == UPLOAD.content
    assert {request.host for request in site.requests("gg")} == set(site.hosts[1:])


FETCH = """const [id, file] = arguments;
return chrome.tabs.query({url: "https://gemini.google.com/*"}).then(([tab]) => chrome.tabs.sendMessage(
  tab.id, {kind: "site.file", payload: {id, file, job: {id: "j", paced: false, patience_ms: 0}}}));"""
