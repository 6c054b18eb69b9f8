"""A client's call meets a site that wants a new header."""

from drill.changes import LiveSite

SECRET = "k3y-0f-the-app-5f1c9"


def test_a_client_gets_the_chat_and_nothing_that_was_borrowed(agent, browser, claude, monkeypatch):
    LiveSite(claude, monkeypatch).header(403, SECRET)
    url = claude.url_of(claude.add_chat("Tides"))
    browser.open_sites(claude)
    told = str([agent.call("list_conversations", site="claude"), agent.page(url)])
    assert (url in told, "Answer about Tides" in told, SECRET in told) == (True, True, False)
    assert SECRET in [request.headers.get("x-app-key") for request in claude.log]
