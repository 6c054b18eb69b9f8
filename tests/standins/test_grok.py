import json

import pytest

API = "/rest/app-chat"


def load(grok, chat, ids):
    body = json.dumps({"responseIds": ids}).encode()
    url = f"{API}/conversations/{chat}/load-responses"
    return grok.fetch(url, "POST", {"Content-Type": "application/json"}, body).json()["responses"]


def test_a_capture_is_served_as_it_is(sites):
    grok = sites["grok"]
    ask = {"responseId": "q", "sender": "human", "message": "Why?", "novel": 1}
    old, new = ({"responseId": key, "parentResponseId": "q", "sender": "ASSISTANT", "message": key} for key in "ab")
    chat = grok.add({"responses": [ask, old, new]})
    assert load(grok, chat, ["q", "b"]) == [new, ask]
    assert [turn.text for turn in grok.turns_of(grok.chats[chat])] == ["Why?", "b"]

    tree = {"responseNodes": [{"responseId": "q", "sender": "human"}], "inflightResponses": [{"responseId": "a"}]}
    meta = {"conversation": {"title": "Tides", "novel": 1}}
    chat = grok.add({"meta": meta, "nodes": tree, "responses": {"responses": [ask]}})
    assert grok.fetch(f"{API}/conversations/{chat}/response-node").json() == tree
    assert grok.fetch(f"{API}/conversations_v2/{chat}").json()["conversation"].items() >= meta["conversation"].items()

    with pytest.raises(ValueError, match="no chat"):
        grok.add({"conversations": []})
