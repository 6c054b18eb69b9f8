from standins.chats import File
from standins.sites.claude import API_ONLY, PERSONAL

ORG = f"/api/organizations/{PERSONAL}"
EVERYTHING = "tree=True&rendering_mode=messages&render_all_tools=true"


def test_a_chat_belongs_to_one_organisation(claude):
    team = claude.join_workspace()
    chat = claude.add_chat("Tides")
    listed = [organization["uuid"] for organization in claude.fetch("/api/organizations").json()]
    statuses = [claude.fetch(f"/api/organizations/{uuid}/chat_conversations/{chat}").status for uuid in listed]
    assert dict(zip(listed, statuses, strict=True)) == {API_ONLY: 403, PERSONAL: 404, team: 200}
    claude.signed_in = False
    assert claude.fetch(f"/api/organizations/{team}/chat_conversations/{chat}").status == 401


def test_each_missing_parameter_silently_loses_something(claude):
    raw = claude.make("Tides", ["Why?", "The Moon."])
    answer = raw["chat_messages"][1]
    raw["chat_messages"].append({**answer, "uuid": "abandoned"})
    answer["content"].append({"type": "tool_use", "name": "web_search", "input": {}})
    url = f"{ORG}/chat_conversations/{claude.add(raw)}?"

    def messages(without="nothing"):
        return claude.fetch(url + EVERYTHING.replace(without, "")).json()["chat_messages"]

    assert messages() == raw["chat_messages"]
    assert len(messages("tree=True")) == 2
    assert "content" not in messages("rendering_mode=messages")[1]
    assert "not supported" in messages("render_all_tools=true")[1]["content"][1]["text"]


def test_a_snapshot_has_its_own_id_and_no_leaf(claude):
    share = claude.share(claude.add_chat("Tides")).rsplit("/", 1)[1]
    snapshot = claude.fetch(f"/api/chat_snapshots/{share}?{EVERYTHING}").json()
    assert snapshot["snapshot_name"] == "Tides"
    assert "current_leaf_message_uuid" not in snapshot
    assert claude.fetch(f"{ORG}/chat_conversations/{share}").status == 404


def test_both_lists_page_by_offset(claude):
    chats = [claude.add_chat(title) for title in "ABC"]
    claude.add_chat("Incognito", temporary=True)
    page = claude.fetch(f"{ORG}/chat_conversations_v2?limit=2").json()
    assert ([item["uuid"] for item in page["data"]], page["has_more"]) == (chats[:2], True)
    assert [item["uuid"] for item in claude.fetch(f"{ORG}/chat_conversations?offset=2").json()] == chats[2:]


def test_search_takes_get_or_json(claude):
    claude.add_chat("Tides", ["Why?", "The Moon."])
    url, body = f"{ORG}/conversation/search/v2", b'{"query": "moon"}'
    posted = claude.fetch(url, "POST", {"Content-Type": "application/json"}, body).json()
    assert posted["data"][0]["matched_snippet"] == {"text": "The Moon."}
    assert claude.fetch(url + "?query=moon").json() == posted
    assert claude.fetch(url, "POST", body=body).status == 415


def test_file_routes_differ_in_their_prefix(claude):
    claude.files["f1"] = File("a.png", b"pixels", "image/png")
    assert claude.fetch(f"/api/{PERSONAL}/files/f1/preview").body == b"pixels"
    assert claude.fetch(f"{ORG}/files/f1/contents").body == b"pixels"
    assert claude.fetch(f"{ORG}/files/f1/preview").status == 404


def test_a_merged_account_compacts_with_an_empty_message_that_the_page_does_not_draw(claude):
    claude.layout = "merged"
    chat = claude.add_chat("Tides", ["Why?", "The Moon."])
    claude.compact(chat)
    reply = claude.fetch(f"{ORG}/chat_conversations/{chat}?{EVERYTHING}").json()
    prompt, answer, last = reply["chat_messages"]
    assert (last["sender"], last["content"], last["parent_message_uuid"]) == ("assistant", [], answer["uuid"])
    assert (reply["current_leaf_message_uuid"], reply["platform"]) == (last["uuid"], "CLAUDE_AI")
    assert [turn.id for turn in claude.turns_of(claude.chats[chat])] == [prompt["uuid"], prompt["uuid"] + "-hub-reply"]


def test_a_task_has_a_page_but_is_no_chat(claude):
    task = claude.add_task("Tides", ["Why?", "The Moon."])
    assert b"The Moon." in claude.fetch(claude.url_of(task)).body
    assert claude.fetch(f"{ORG}/chat_conversations/{task}").status == 404
    assert claude.fetch(f"{ORG}/chat_conversations").json() == []
