"""The keys of chats and accounts."""

from ctxport.core.identity import account_key, account_origin, chat_key, key_of, server_of
from ctxport.sites import chatgpt, kimi, open_webui

UUID = "6a1f0c3e-52b7-4d19-9c0a-7be41d2f88a5"


def test_a_chat_is_its_site_and_id_and_on_a_self_hosted_site_its_server():
    def key(site, origin):
        return chat_key(site.MANIFEST["id"], "c1", server_of(site.MANIFEST, origin))

    assert key(chatgpt, "https://chatgpt.com") == "chatgpt/c1"
    assert key(kimi, "https://www.kimi.ai") == "kimi/c1"
    assert key(open_webui, "http://nas:3000") == "open-webui@http://nas:3000/c1"
    assert key_of({"source": "open-webui", "id": "c1", "origin": "http://nas:3000"}) == key(
        open_webui, "http://nas:3000"
    )


def test_letter_case_counts_in_every_id_but_a_uuid():
    assert chat_key("claude", UUID.upper()) == f"claude/{UUID}"
    assert chat_key("perplexity", "tides-aB") != chat_key("perplexity", "tides-Ab")


def test_chats_without_an_id_have_no_key():
    assert key_of({"source": "chatgpt", "id": ""}) == ""


def test_an_account_is_its_site_its_server_or_region_and_its_id():
    def key(site, origin):
        return account_key({"site": site.MANIFEST["id"], "origin": account_origin(site.MANIFEST, origin), "id": "u1"})

    assert key(chatgpt, "https://chatgpt.com") == "chatgpt/u1"
    assert key(kimi, "https://kimi.ai") == key(kimi, "https://www.kimi.ai") == "kimi@https://www.kimi.ai/u1"
    assert key(kimi, "https://www.kimi.com") == "kimi@https://www.kimi.com/u1"
    assert key(open_webui, "http://nas:3000") == "open-webui@http://nas:3000/u1"
