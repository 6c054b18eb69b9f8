from urllib.parse import quote

import pytest

from standins.chats import File, filler


def ask(site, path, **headers):
    token = site.fetch("/api/auth/session").json()["accessToken"]
    return site.fetch(f"/backend-api/{path}", headers={"Authorization": f"Bearer {token}", **headers})


def test_a_read_needs_the_cookie_and_the_current_token(chatgpt):
    url = f"/backend-api/conversation/{chatgpt.add_chat('Tides')}"
    bearer = {"Authorization": f"Bearer {chatgpt.token}"}
    assert chatgpt.fetch(url, headers=bearer).json()["title"] == "Tides"
    assert chatgpt.fetch(url).status == 401
    assert chatgpt.fetch(url, headers={**bearer, "Cookie": ""}).status == 401
    assert chatgpt.fetch(url, "POST", bearer).status == 405
    chatgpt.expire_token()
    assert chatgpt.fetch(url, headers=bearer).json()["detail"]["code"] == "token_expired"


def test_signed_out_is_an_ok_reply_without_a_token(chatgpt):
    chatgpt.signed_in = False
    reply = chatgpt.fetch("/api/auth/session")
    assert (reply.status, reply.json()) == (200, {})


def test_a_workspace_chat_needs_the_account_id_that_the_cookie_leads_to(chatgpt):
    chatgpt.join_workspace()
    path = f"conversation/{chatgpt.add_chat('Tides')}"
    key = chatgpt.cookies()["_account"]
    account = ask(chatgpt, "accounts/check/v4-2023-04-27").json()["accounts"][key]["account"]["account_id"]
    assert ask(chatgpt, path).status == 404
    assert ask(chatgpt, path, **{"ChatGPT-Account-Id": key}).status == 403
    assert ask(chatgpt, path, **{"ChatGPT-Account-Id": account}).status == 200


def test_the_paged_route_goes_back_to_the_first_message(chatgpt):
    chat = chatgpt.add_chat("Long", filler(50))
    page = ask(chatgpt, f"conversations/{chat}?num_turns=10").json()
    messages = page["messages"]
    assert "mapping" not in page
    assert len(messages) == 20
    while page["page_info"]["has_previous_page"]:
        page = ask(chatgpt, f"conversations/{chat}/messages?before={page['page_info']['start_cursor']}").json()
        messages = page["messages"] + messages
    assert [message["content"]["parts"][0] for message in messages] == ["", *filler(50)]


@pytest.mark.parametrize("route", ["conversation", "conversations"])
def test_a_members_chat_needs_the_project_and_its_owner(chatgpt, route):
    project = chatgpt.add_project("Choir")
    chat = chatgpt.add_members_chat("Programme", project)
    named = {"chatgpt-project-id": project, "chatgpt-conv-owner-id": chatgpt.url_of(chat).split("=")[1]}
    assert ask(chatgpt, f"{route}/{chat}", **named).json()["title"] == "Programme"
    for name in named:
        assert ask(chatgpt, f"{route}/{chat}", **named | {name: named[name] + "-notes"}).status == 404
    assert ask(chatgpt, f"{route}/{chat}").status == 404


def test_the_lists_total_is_one_more_than_it_has_given(chatgpt):
    for number in range(7):
        chatgpt.add_chat(f"Chat {number}")
    assert [ask(chatgpt, f"conversations?limit=2&offset={at}").json()["total"] for at in (0, 2, 6)] == [3, 5, 7]


def test_a_share_has_its_own_id(chatgpt):
    chat = chatgpt.add_chat("Tides")
    share = chatgpt.share(chat).rsplit("/", 1)[1]
    assert len(ask(chatgpt, f"share/{share}").json()["linear_conversation"]) == 4
    assert ask(chatgpt, f"conversation/{share}").status == ask(chatgpt, f"share/{chat}").status == 404


def test_the_list_puts_pinned_first_and_leaves_out_the_rest(chatgpt):
    chatgpt.add_chat("Plain")
    chatgpt.add_chat("Pinned", pinned=True)
    chatgpt.add_chat("Archived", archived=True)
    chatgpt.add_chat("Temporary", temporary=True)
    chatgpt.add_chat("In a project", project=chatgpt.add_project("Thesis"))
    for query, titles in [("", ["Pinned", "Plain"]), ("offset=1", ["Plain"]), ("is_archived=true", ["Archived"])]:
        assert [item["title"] for item in ask(chatgpt, f"conversations?{query}").json()["items"]] == titles


@pytest.mark.parametrize(("query", "status"), [("limit=101", 422), ("offset=x", 422), ("order=created", 500)])
def test_the_list_refuses_bad_parameters(chatgpt, query, status):
    assert ask(chatgpt, f"conversations?{query}").status == status


def test_project_chats_page_by_an_opaque_cursor(chatgpt):
    project = chatgpt.add_project("Thesis")
    chats = [chatgpt.add_chat(f"Chapter {number}", project=project) for number in range(25)]
    assert ask(chatgpt, "gizmos/snorlax/sidebar").json()["items"][0]["gizmo"]["gizmo"]["id"] == project
    path = f"gizmos/{project}/conversations?cursor="
    first = ask(chatgpt, path + "0").json()
    second = ask(chatgpt, path + quote(first["cursor"])).json()
    assert [item["id"] for item in first["items"] + second["items"]] == chats
    assert second["cursor"] is None
    assert ask(chatgpt, path + first["cursor"]).status == 400


def test_search_reads_the_messages(chatgpt):
    chatgpt.add_chat("Other")
    chat = chatgpt.add_chat("Tides", ["Why?", "The Moon."])
    [hit] = ask(chatgpt, "conversations/search?query=moon&cursor=").json()["items"]
    assert (hit["conversation_id"], hit["payload"]["snippet"]) == (chat, "The Moon.")


@pytest.mark.parametrize(("on_file_host", "host"), [(False, "chatgpt.com"), (True, "files.oaiusercontent.com")])
def test_a_file_comes_from_a_signed_url(chatgpt, on_file_host, host):
    chatgpt.add_file("file_1", File("a.png", b"pixels", "image/png"), on_file_host)
    url = ask(chatgpt, "files/download/file_1").json()["download_url"]
    assert url.startswith(f"https://{host}/")
    assert chatgpt.fetch(url).body == b"pixels"
    assert chatgpt.fetch(url + "0").status == 403
    assert ask(chatgpt, "files/file_2/download").json()["status"] == "error"
