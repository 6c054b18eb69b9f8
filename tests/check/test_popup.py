""" "Check this site", from the popup."""

import re
import shutil
from pathlib import Path

import pytest
import selenium_axe_python
from selenium.webdriver import Keys

from page.steps import visit
from standins import faults

READ = "/conversations?/|/chat_conversations/"
LIST = r"/conversations\?"
STAGES = ["url", "auth", "request", "parse", "layer", "list", "header", "sidebar"]
AXE = Path(selenium_axe_python.__file__).parent / "axe-core" / "axe.min.js"


def open_popup(user):
    """In a window of its own, about the tab that was open, which so stays visible."""
    url = user.driver.current_url
    user.driver.switch_to.new_window("window")
    user.open_extension_page()
    tab = user.run("return chrome.tabs.query({}).then((tabs) => tabs.find((tab) => tab.url === arguments[0]).id)", url)
    user.open_extension_page(f"popup.html?tab={tab}")


def find(user, selector):
    return user.wait(lambda: user.run("return document.querySelector(arguments[0])", selector), selector)


def check(user):
    """The stages that are not OK."""
    user.click(find(user, "#check-start"))
    find(user, "#check-report")
    states = user.run(
        "return [...document.querySelectorAll('#check li')].map((row) => [row.dataset.stage, row.dataset.state])"
    )
    assert [name for name, _ in states] == STAGES
    return {name: state for name, state in states if state != "ok"}


def report(user):
    user.click(find(user, "#check-report"))
    user.wait(lambda: find(user, "#check-copied").text.startswith("Copied"), "the report")
    return user.clipboard()


def test_each_fault_is_laid_at_its_own_stage(user, chatgpt):
    visit(user, chatgpt.url_of(chatgpt.add_chat("Quokka plans")))
    open_popup(user)
    assert check(user) == {}
    assert find(user, "#check-status").text == "Everything works."
    assert find(user, "[data-stage=list] p").text == "1 conversation"
    check_each_list(user, chatgpt)
    for pattern, fault, expected, line in [
        ("auth/session", faults.edited(lambda _: {}), ["auth", "request", "parse", "list"], "auth: failed, signed_out"),
        ("auth/session", faults.status(404), ["auth", "request", "parse", "list"], "auth: failed, changed, HTTP 404"),
        (READ, faults.status(400), ["request", "parse"], "request: failed, changed, HTTP 400"),
        (READ, faults.edited(lambda reply: {"data": reply}), ["parse"], "parse: failed, changed"),
    ]:
        chatgpt.inject(pattern, fault)
        assert check(user) == dict.fromkeys(expected, "skipped") | {expected[0]: "failed", "layer": "warning"}
        assert line in report(user)
        chatgpt.heal()
    assert find(user, "#check-status").text == "Failed: Reading the reply"
    assert user.errors() == []


def test_a_page_without_its_anchors_and_one_without_a_conversation(user, claude):
    chat = claude.add_chat("Tides")
    visit(user, claude.serve(f"/chat/{chat}", "<!doctype html><p>A new design"), "floating-button")
    open_popup(user)
    assert check(user) == {"header": "failed", "sidebar": "warning"}
    popup = user.driver.current_window_handle
    user.driver.switch_to.window(user.tab)
    user.open(claude.origin + "/recents")
    user.driver.switch_to.window(popup)
    assert check(user) == {"url": "warning"} | dict.fromkeys(["auth", "request", "parse", "layer", "header"], "skipped")


def test_the_layer_that_served_the_copy_is_named(user, claude):
    texts = ["Why are there tides?", "The moon.", "And in lakes?", "Hardly any."]
    chat = claude.add_chat("Tides", texts)
    visit(user, claude.url_of(chat))
    open_popup(user)
    for given, layer, words in [
        (texts, "ok, by_api", "The site's API served the copy."),
        (texts[:2], "warning, by_screen", "the screen supplied text"),
        (texts[:1], "warning, by_page", "read by the site's selectors"),
        (["What is a neap?", "The weakest tide."], "warning, by_api_alone", "the page shows other text"),
    ]:
        claude.chats[chat].raw = claude.make("Tides", given)
        check(user)
        assert words in find(user, "[data-stage=layer] p").text
        assert f"layer: {layer}\n" in report(user)


def check_each_list(user, chatgpt):
    def undated(reply):
        return reply | {"items": [{"id": row["id"], "title": row["title"]} for row in reply["items"]]}

    for pattern, fault, state, line in [
        (LIST, faults.status(404), "failed", "list: failed, not_found, HTTP 404"),
        (LIST + ".*is_archived=true", faults.edited(lambda reply: {"data": reply}), "failed", "list: failed, changed"),
        (LIST, faults.edited(lambda reply: reply | {"items": [], "total": 0}), "warning", "list: warning, list_empty"),
        (LIST, faults.edited(undated), "warning", "list: warning, list_undated"),
    ]:
        chatgpt.inject(pattern, fault)
        assert check(user) == {"list": state}
        text = report(user)
        assert line in text
        assert "chatgpt.com/backend-api/conversations?" in text
        assert "quokka" not in text.lower()
        assert "this conversation" not in find(user, "[data-stage=list] p").text
        chatgpt.heal()


def test_a_site_that_is_turned_off_is_named_as_that_and_checked_once_it_is_on(user, claude):
    user.store({"settings": {"version": 1, "disabled_sites": ["claude"]}})
    user.open(claude.url_of(claude.add_chat("Tides")))
    open_popup(user)
    user.click(find(user, "#check-start"))
    user.wait(lambda: find(user, "#check-status").text.startswith("CtxPort is turned off for Claude."), "the cause")
    user.click(find(user, "#turn-on"))
    find(user, "#copy")
    assert find(user, "#check-status").text == ""
    assert check(user) == {}


def strings_in(value):
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize("site_id", ["chatgpt", "claude"])
def test_the_report_has_shapes_and_nothing_private(user, sites, site_id):
    site = sites[site_id]
    chat = site.add_chat("Quokka plans", ["My quokka is ill", "Take the quokka to a vet"])
    replies = []

    def with_text_in_keys(reply):
        replies.append(reply)
        return reply | {"quokka": {"quokka_diet": 1, "My quokka is ill": [{chat: 4815162342}]}}

    site.inject(READ, faults.edited(with_text_in_keys))
    visit(user, site.url_of(chat) + "?quokka=1#quokka")
    open_popup(user)
    assert check(user) == {}
    text = report(user)
    assert re.search(r"^  (mapping: object|chat_messages: list\(2\))$", text, re.MULTILINE)
    tokens = [request.headers.get("authorization", "").removeprefix("Bearer ") for request in site.log]
    ids = [value for value in strings_in(replies) if re.search(r"\d", value) and len(value) > 11]
    private = [value for value in [chat, "quokka", "4815162342", *tokens, *ids, *site.cookies().values()] if value]
    assert len(ids) > 2
    assert [value for value in private if value.lower() in text.lower()] == []
    assert not re.search("[0-9a-f]{8}", text)


def test_it_is_not_offered_on_other_pages(user):
    user.open_extension_page("popup.html")
    user.run("return new Promise((done) => chrome.tabs.query({}, () => setTimeout(done, 100)))")
    assert find(user, "#check").get_property("hidden")


def test_in_chinese_by_keyboard_and_readable_in_both_themes(new_user, claude):
    user = new_user(language="zh-CN")
    claude.inject(READ, faults.status(404))
    user.open(claude.url_of(claude.add_chat("Tides")))
    user.control("copy-button")
    user.run("document.querySelector('.s-rows').remove()")
    open_popup(user)
    user.run("arguments[0].focus()", find(user, "#check-start"))
    user.press(Keys.ENTER)
    find(user, "#check-report")
    user.press(Keys.TAB, Keys.ENTER)
    user.wait(lambda: find(user, "#check-copied").text.startswith("已复制"), "the report")
    assert find(user, "#check-status").text == "失败：请求"
    user.cdp("Runtime.evaluate", expression=AXE.read_text(encoding="utf-8"))
    for theme in ("light", "dark"):
        user.cdp("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": theme}])
        assert user.run("return axe.run('#check').then((found) => found.violations)") == []


def test_the_report_has_the_cause_of_a_hook_s_exception(new_user, extension, tmp_path, claude):
    broken = shutil.copytree(extension, tmp_path / "chrome")
    script = broken / "on_demand" / "hooks.claude.js"
    text, count = re.subn(r"""(["']?after_parse["']?:)""", r"\1 (m) => m.quokka.parts, was:", script.read_text("utf-8"))
    assert count == 1
    script.write_text(text, "utf-8")
    user = new_user(extension=broken)
    visit(user, claude.url_of(claude.add_chat("Tides")))
    user.click("copy-button")
    assert (user.outcome().state, "TypeError" in user.outcome().text) == ("warning", False)
    open_popup(user)
    assert check(user) == {"parse": "failed", "layer": "warning"}
    assert "after_parse: TypeError: Cannot read properties of undefined (reading 'parts')" in report(user)
