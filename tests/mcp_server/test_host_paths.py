"""A site that lives under a path does not open the rest of its host."""

from ctxport.core.manifest.conditions import is_permitted, own_hosts

HUB = "https://hub.example"
INSIDE = ["/chat", "/chat?x=1", "/chat#a", "/chat/", "/chat/c/1", "/chat/a..b/...", "/chat/?next=/../x", "/chat/#/../x"]
OUTSIDE = ["", "/", "?/chat/", "#/chat/", "/chatter", "/chat.x/", "/Chat/", "/x/chat/", "//chat/", "/chat%2f"]
STEPS_UP = ["../x", "..", "..?a", "%2e%2e/x", ".%2E/x", "..\\x", "a\\..\\..\\x", ".\t./x", ".. ", "..%2fx", "..;/x"]


def test_a_permission_covers_its_path_alone(browser):
    cases = [(path, "/chat/*", True) for path in INSIDE]
    cases += [(path, "/chat/*", False) for path in OUTSIDE + ["/chat/" + step for step in STEPS_UP]]
    cases += [(path, "/*", True) for path in ["", "?a", "/chat/../x"]]
    cases += [("/a.b/7/c", "/a.b/*/c", True), ("/aXb/7/c", "/a.b/*/c", False), ("/a.b/7/c/d", "/a.b/*/c", False)]
    questions = [(HUB + path, [HUB + allowed]) for path, allowed, _ in cases]
    in_the_worker = browser.ask("test.each", ["core.manifest.conditions", "is_permitted", questions])
    for question, answer, (*_, expected) in zip(questions, in_the_worker, cases, strict=True):
        assert is_permitted(*question) is answer is expected, question


def test_a_sites_own_requests_may_leave_the_path_of_its_pages():
    assert is_permitted(HUB + "/api/1", own_hosts({"urls": {"host_permissions": [HUB + "/chat/*"]}}, HUB))


def test_open_browser_stays_under_the_sites_path(agent, browser, sites):
    site = sites["huggingchat"]
    browser.open_sites(site)
    for path in ["/", "/settings/tokens", "/chatter", "/chat/../settings", "/chat/%2e%2e/settings"]:
        assert "not open to AI clients" in agent.error("open_browser", url=site.origin + path)
    assert browser.tabs_on(site.origin) == {}
    for path in ["/chat", "/chat/"]:
        assert agent.data("open_browser", url=site.origin + path)["origin"] == site.origin
