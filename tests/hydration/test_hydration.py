"""The controls on pages that real React and Svelte draw on the server, and then hydrate."""

import functools
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from everyday.doing import shortcut
from javascript import bundle, run_node
from page.steps import copy

HERE = Path(__file__).parent
DRAFT = "Half a thought"
SITES = {"react": "chatgpt", "svelte": "huggingchat"}
BOTH = pytest.mark.parametrize("app", SITES, indirect=True)


@functools.cache
def drawn(framework):
    return run_node(bundle(next(HERE.glob(f"{framework}_server.*")), server=True), "HREF")


class App:
    """A chat whose script arrives when the test says so."""

    def __init__(self, user, site, framework):
        self.user, self.site, self.framework = user, site, framework
        self.path = site.path_of(site.chats[site.add_chat("Tides")])
        site.serve("/app.js", "")

    def open(self, query=""):
        self.user.open(self.site.serve(self.path, drawn(self.framework).replace("HREF", self.path)) + query)
        self.user.wait(lambda: self.user.controls("floating-button") or self.user.controls("copy-button"), "a button")
        self.user.run("window.served = [...document.querySelectorAll('#row, button, textarea')]")
        self.user.click(self.find("textarea"))
        self.user.press(DRAFT)
        self.user.hover(self.find("#row"), 0.1)

    def find(self, selector):
        return self.user.run("return document.querySelector(arguments[0])", selector)

    def start(self):
        self.user.run(bundle(next(HERE.glob(f"{self.framework}_client.*"))))

    def until_hydrated(self, *parts):
        self.user.wait(lambda: set(parts) <= set(self.user.run("return window.hydrated ?? []")), f"{parts} to hydrate")

    def expect_unharmed(self):
        assert self.user.run("return served.map((node) => node.isConnected)") == [True] * 3
        assert self.find("textarea").get_property("value") == DRAFT
        assert self.user.errors() == []

    def expect_waiting(self, *controls):
        self.user.run("return new Promise((done) => setTimeout(done, 120))")  # two of the extension's looks
        assert [name for name in controls if self.user.controls(name, hidden_too=True)] == []


@pytest.fixture
def app(request, user, sites):
    return App(user, sites[SITES[request.param]], request.param)


@BOTH
def test_a_late_script_finds_the_page_as_the_server_drew_it_even_after_a_copy(user, app):
    app.open()
    user.click("floating-button")  # its toast stays for the hydration
    assert user.outcome().state == "success"
    user.hover(app.find("#row"), 0.1)
    app.start()
    app.until_hydrated("page")
    user.control("list-icon")
    user.press(Keys.ESCAPE)
    user.set_clipboard("")
    assert "Answer about Tides" in copy(user)
    app.expect_unharmed()


@BOTH
def test_batch_mode_by_its_shortcut_waits_for_the_rows(user, app):
    app.open()
    shortcut(user, "S")
    user.control("batch-bar")
    app.expect_waiting("batch-checkbox")
    app.start()
    app.until_hydrated("page")
    user.control("batch-checkbox")
    app.expect_unharmed()


@pytest.mark.parametrize("app", ["react"], indirect=True)
@pytest.mark.parametrize(
    ("held", "waiting", "ready"),
    [
        ("header", "copy-button", "list-icon"),
        ("end of header", "copy-button", "list-icon"),
        ("rows", "list-icon", "copy-button"),
    ],
)
def test_each_place_waits_for_its_own_boundary(user, app, held, waiting, ready):
    """With the end of the header held, React has marked the header's nodes, and will go through them again."""
    app.open(f"?held={held}")
    app.start()
    app.until_hydrated("page")
    user.control(ready)
    app.expect_waiting(waiting)
    user.run("arrive(arguments[0])", held)
    app.until_hydrated("header", "rows")
    user.control(waiting)
    app.expect_unharmed()


def test_the_controls_come_in_the_end_without_a_sign(new_user, sites):
    user = new_user()  # a process never returns to real time, and the shared browser's tabs share theirs

    def pass_seconds(seconds):
        until = user.run("return performance.now()") + seconds * 1000 - 1
        user.cdp("Emulation.setVirtualTimePolicy", policy="advance", budget=seconds * 1000)
        user.wait(lambda: user.run("return performance.now()") >= until, "the time to pass")

    for framework, site_id in SITES.items():
        with user.another_tab():
            App(user, sites[site_id], framework).open()
            pass_seconds(5)
            assert (user.controls("copy-button"), user.controls("list-icon")) == ([], [])
            pass_seconds(11)
            user.control("copy-button")
            user.control("list-icon")
