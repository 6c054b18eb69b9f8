"""Save as HTML and as PDF."""

from ctxport.browser.rendering import album
from everyday.doing import choose, saved
from page.steps import UNTOUCHED, select, visit
from sending.chats import add_illustrated, ask_tab, choose_for_batch, embedded, png, print_tabs, run_in
from standins import faults

STORED = """Promise.all([chrome.storage.local.get(), chrome.storage.session.get(), indexedDB.databases(), caches.keys(),
  localStorage, sessionStorage, history.state, location.href]).then(JSON.stringify)"""
SHOWN = """[document.title, [...document.images].map((image) => image.naturalWidth), document.body.innerText]"""


def test_html_holds_the_images_and_names_what_it_lacks_and_can_be_cancelled(user, chatgpt, downloads):
    pictures = {"file_a": png(3), "file_gone": None, "file_page": b"<html>Sign in</html>", "file_b": png(4)}
    others = {"file_x": None, "file_c": png(5), "file_y": None}
    chats = [add_illustrated(chatgpt, "Tides", pictures), add_illustrated(chatgpt, "Moon", others)]
    visit(user, chatgpt.url_of(chats[0]))
    gate = faults.Gate()
    chatgpt.inject("file_gone", gate, 1)
    choose(user, "save-as", "save-html")
    assert gate.reached.wait(10)
    assert "2 of 4" in user.text("toast")
    user.click("toast-cancel")
    assert user.outcome().kind == "cancelled"
    gate.release()
    user.dismiss_toast()
    assert not chatgpt.requests("file_page")

    choose(user, "save-as", "save-html")
    toast, file = user.outcome(), saved(user, downloads)
    html = file.read_text(encoding="utf-8")
    assert (toast.state, file.name.endswith(" Tides.html"), embedded(html)) == ("warning", True, [png(3), png(4)])
    for text in (toast.text, html):
        assert ("2 images are not included" in text, "“#2”: ChatGPT no longer has it" in text) == (True, True)
    assert (html.count('class="part absent"'), "<script" in html) == (2, False)

    user.dismiss_toast()
    select(user, *chats)
    choose_for_batch(user, "save-as", "save-html")
    file = saved(user, downloads)
    assert file.name.endswith(" 2 conversations.html")
    html = file.read_text(encoding="utf-8")
    assert sorted(embedded(html)) == [png(3), png(4), png(5)]
    assert ("Moon: 2 images are missing. The first is “#1”: " in html, html.count("no longer has it")) == (True, 2)
    assert user.clipboard() == UNTOUCHED


def test_pdf_is_printed_from_a_page_of_its_own_that_keeps_nothing(user, chatgpt):
    chats = [add_illustrated(chatgpt, title, {f"file_{title}": png(len(title))}) for title in ("Tides", "Moon")]
    user.store({"settings": {"version": 1, "file_name": "{site}: {title}"}})
    visit(user, chatgpt.url_of(chats[0]))
    choose(user, "save-as", "save-pdf")
    toast = user.outcome()
    assert (toast.state, toast.text.split("\n")[0]) == ("success", "Opened for printing, in a new tab")
    (tab,) = print_tabs(user)
    title, widths, text = run_in(user, tab, SHOWN)
    assert (title, widths, "Dover" in text) == ("chatgpt Tides", [5], True)
    # Without a screen, the dialog that the page has opened shows only in this way.
    assert "already being printed" in ask_tab(user, tab, "Page.printToPDF")["error"]["message"]
    assert not [word for word in ("Tides", "Dover", "print:") if word in run_in(user, tab, STORED)]
    ask_tab(user, tab, "Page.reload")
    user.wait(lambda: "keeps no conversation" in run_in(user, tab, "document.body?.innerText ?? ''"), "the reload")

    user.cdp("Page.bringToFront")
    user.dismiss_toast()
    select(user, *chats)
    choose_for_batch(user, "save-as", "save-pdf")
    assert user.outcome().state == "success"
    (tab,) = print_tabs(user)  # an open dialog in the first would have kept it from loading
    title, widths, _ = run_in(user, tab, SHOWN)
    assert (title, sorted(widths)) == ("chatgpt 2 conversations", [4, 5])


def test_a_pdf_of_nothing_says_why_and_leaves_no_tab(user, chatgpt):
    user.store({"settings": {"version": 1, "format": "code-only"}})
    visit(user, chatgpt.url_of(chatgpt.add_chat("No code")))
    choose(user, "save-as", "save-pdf")
    assert (user.outcome().kind, print_tabs(user)) == ("nothing_in_format", [])


def test_images_past_the_limit_are_left_out(monkeypatch):
    monkeypatch.setattr(album, "MOST_MB", 1)
    pictures = album.Album()
    for name, kilobytes in {"a": 1000, "b": 24, "c": 1, "d": 0}.items():
        pictures.add({"file": {"route": name, "variables": {}}}, "A" * (kilobytes * 4096 // 3))
    assert (list(pictures.urls), pictures.is_overfull()) == (["a", "b"], True)
