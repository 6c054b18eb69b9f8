"""ChatGPT's chats that an id alone does not reach: another member's in a shared project, and a visitor's."""

from page.steps import body, clear_screen, copied, copy, front_matter, on, refusal, select, titles, transcript, visit
from standins import faults
from standins.chats import filler


def test_a_members_chat_is_read_to_its_first_page_and_keeps_its_link(user, chatgpt):
    texts = filler(210)
    chat = chatgpt.add_members_chat("Programme", chatgpt.add_project("Choir"), texts)
    visit(user, chatgpt.url_of(chat))
    text = copy(user)
    assert (front_matter(text)["url"], body(text)) == (chatgpt.url_of(chat), transcript(texts))
    chatgpt.inject(f"/conversation/{chat}", faults.status(404))
    assert body(copy(user)) == transcript(texts)
    assert chatgpt.requests(f"{chat}/messages")


@on("chatgpt/shell", "chatgpt/classic")
def test_a_members_chat_from_its_row_and_in_a_batch(user, site):
    own = site.add_chat("Mine")
    chats = [site.add_members_chat(title, site.add_project(title)) for title in ("Choir", "Allotment")]
    visit(user, site.url_of(chats[0]))
    user.click_in_row(chats[1], "list-icon")
    front = front_matter(copied(user))
    assert (front["title"], front["url"]) == ("Allotment", site.url_of(chats[1]))
    select(user, own, *chats)
    merged = copy(user, "batch-copy")
    assert titles(merged) == ["Mine", "Choir", "Allotment"]
    assert all(f"URL: {site.url_of(chat)}\n" in merged for chat in [own, *chats])
    assert not [request for request in site.requests(own) if "chatgpt-conv-owner-id" in request.headers]


def test_a_members_link_without_its_owner_is_refused(user, chatgpt):
    chat = chatgpt.add_members_chat("Programme", chatgpt.add_project("Choir"))
    visit(user, chatgpt.url_of(chat).split("?")[0])
    clear_screen(user)
    user.click("copy-button")
    assert "could not find" in refusal(user).text


@on("chatgpt/shell", "chatgpt/classic")
def test_a_visitors_chat_is_read_from_the_page(user, site):
    texts = ["Is rhubarb a fruit?", "It is a stalk."]
    chat = site.add_visitors_chat("Rhubarb", texts)
    visit(user, site.url_of(chat))
    user.click("copy-button")
    toast = user.outcome()
    assert (toast.state, "Read from the page" in toast.text) == ("warning", True)
    assert body(user.clipboard()) == transcript(texts)
    assert site.requests("api/") == []
