"""Replies that other people captured, served and drawn by the stand-ins and copied by a real click.

ChatGPT's and Claude's are in `page/test_corpus.py`, GitHub's in `github/`, and saved pages in `dom/`.
"""

import json
import re
from dataclasses import replace

import pytest

from every_site.options_page import add_server
from page.steps import body, front_matter, visit
from standins.chats import Turn, new_id
from standins.sites.gemini import framed

UNFINISHED = "A reply is unfinished: it was still being written, or was stopped."
MARKS = re.compile(r"http://googleusercontent\S+|\[citation:\d+\]")  # which a page draws as something else
LISTS = {"gemini/batchexecute-MaZiqc-2026-01.txt", "deepseek/chat-sessions.json", "grok/conversations-list.json"}


def serve(site, pattern, *replies):
    """In place of the stand-in's own replies, once it has accepted the request."""
    left = list(replies)

    def fault(answer):
        response, reply = answer(), left.pop(0)
        assert b"Question about" in response.body or reply is not replies[0]  # a later cursor is the capture's own
        return replace(response, status=200, body=reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    site.inject(pattern, fault, len(replies))
    return site.url_of(site.add_chat("Captured"))


def drawn(texts):
    return [Turn("assistant" if at % 2 else "user", MARKS.sub("", text), new_id()) for at, text in enumerate(texts)]


def gemini(site, text):
    is_raw = text.startswith(")]}'")
    pages = (
        [json.loads(json.loads(text[text.index("[[") :].split("\n")[0])[0][2])]
        if is_raw
        else json.loads(text)["history"]
    )
    frames = [text.encode()] if is_raw else [framed(["wrb.fr", "hNvQHb", json.dumps(page)]).body for page in pages]
    turns = [turn for page in pages for turn in page[0]][::-1]
    texts = [words for turn in turns for words in (turn[2][0][0], turn[3][0][0][1][0])]
    return serve(site, "hNvQHb", *frames), texts


def deepseek(site, text):
    data = json.loads(text)["data"]["biz_data"]
    messages, key, texts = (
        {one["message_id"]: one for one in data["chat_messages"]},
        data["chat_session"]["current_message_id"],
        [],
    )
    while key:
        texts[:0] = [one["content"] for one in messages[key]["fragments"] if one["type"] in ("REQUEST", "RESPONSE")]
        key = messages[key]["parent_id"]
    return serve(site, "history_messages", text.encode()), texts


def grok(site, text):
    chat = site.add(json.loads(text) | {"title": "Captured"})
    return site.url_of(chat), [turn.text.split("\n")[0][:40] for turn in site.turns_of(site.chats[chat])]


def perplexity(site, text):
    entry = json.loads(text)
    answer = next(one["markdown_block"]["answer"] for one in entry["blocks"] if one["intended_usage"] == "ask_text")
    return serve(site, "/rest/thread/", {"entries": [entry], "has_next_page": False}), [entry["query_str"], answer]


def poe(site, text):
    edges = json.loads(text)["props"]["pageProps"]["data"]["mainQuery"]["chatShare"]["messagesConnection"]["edges"]
    serve(site, "/s/", f'<script id="__NEXT_DATA__" type="application/json">{text}</script>'.encode())
    return site.share(next(iter(site.chats))), [edge["node"]["text"] for edge in edges]


def open_webui(site, text):
    chat = json.loads(text)
    return serve(site, "/api/v1/chats/", {"chat": chat}), [message["content"] for message in chat["messages"]]


SERVERS = {
    "gemini": gemini,
    "deepseek": deepseek,
    "grok": grok,
    "perplexity": perplexity,
    "poe": poe,
    "open-webui": open_webui,
}
# Both were captured while their last answer was unwritten.
TRUE_WARNINGS = {"response-node-inflight-2026-02.json": [UNFINISHED], "history-search-think.json": [UNFINISHED]}


@pytest.mark.parametrize("site_id", SERVERS)
def test_every_capture_reaches_the_clipboard_with_no_false_warning(user, sites, corpus, monkeypatch, site_id):
    site = sites[site_id]
    paths = [path for path in sorted((corpus / site_id).iterdir()) if path.suffix in (".json", ".txt")]
    paths = [path for path in paths if f"{site_id}/{path.name}" not in LISTS]
    assert paths
    if site_id == "open-webui":
        add_server(user, site.origin)
    for path in paths:
        url, texts = SERVERS[site_id](site, path.read_text(encoding="utf-8"))
        if site_id != "grok":  # whose stand-in draws a capture by itself
            monkeypatch.setattr(site, "turns_of", lambda _, texts=texts: drawn(texts))
        visit(user, url)
        user.click("copy-button")
        state, bundle = user.outcome().state, user.clipboard()
        expected = TRUE_WARNINGS.get(path.name, [])
        assert (state, front_matter(bundle).get("warnings", [])) == ("warning" if expected else "success", expected), (
            path
        )
        position = 0
        assert texts
        for words in [piece for whole in texts for piece in MARKS.split(whole)]:
            position = body(bundle).find(words.strip(), position)
            assert position >= 0, f"{path.name}: {words[:60]!r} is missing or out of order"
