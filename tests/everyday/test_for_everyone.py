"""Accessibility and privacy, over every surface."""

import json
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import Keys
from selenium_axe_python import Axe

from everyday.doing import choose, find, go_to_tab, item, open_export, open_popup, press, screen
from everyday.test_export import with_files
from page.steps import copy, open_chats, select
from standins import faults

AXE = """const options = {preload: false, resultTypes: ["violations"], runOnly: arguments[1] ?? undefined};
return axe.run(arguments[0] ?? document, options).then(({violations, passes}) => [passes.length,
  violations.filter((v) => /serious|critical/.test(v.impact)).map((v) => [v.id, v.nodes.map((n) => n.html)])])"""
COLOUR_RULES = ["color-contrast", "link-in-text-block"]


def audit(user, context=None, rules=None):
    if not user.run("return !!window.axe"):
        Axe(user.driver).inject()
    passed, serious = user.run(AXE, context, rules)
    assert (passed > 0, serious) == (True, [])


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("site_id", ["chatgpt", "claude"])
def test_axe_finds_nothing_serious_in_the_controls(user, sites, site_id, theme):
    site = sites[site_id]
    site.theme = theme
    chats = open_chats(user, site)
    select(user, chats[0], chats[1])
    site.inject(chats[1], faults.status(404))
    user.click("batch-copy")
    user.outcome()
    user.click("menu-button")
    user.control("menu")
    audit(user, "ctxport-ui")
    user.click(item(user, "preview"))
    user.control("preview")
    audit(user, "ctxport-ui")


def audit_both_themes(user, context=None):
    """Only the colours differ."""
    for theme, rules in [("light", None), ("dark", COLOUR_RULES)]:
        user.cdp("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": theme}])
        audit(user, context, rules)


def test_axe_finds_nothing_serious_in_the_pages(user, claude, downloads):
    chats = open_chats(user, claude)
    open_popup(user, claude)
    find(user, "#site-claude")
    audit_both_themes(user)
    for page in ("options.html", "welcome.html"):
        user.open_extension_page(page)
        user.wait(lambda: user.run("return document.querySelector('kbd').textContent"), "the page to fill")
        find(user, "#site-claude")
        audit_both_themes(user)
    open_export(user, claude)
    press(user, "[value=picked]")
    press(user, "#tick-shown")
    audit_both_themes(user)
    gate = faults.Gate()
    claude.inject(chats[0], gate)
    claude.inject(chats[1], faults.status(404))
    press(user, "#start")
    assert gate.reached.wait(10)
    audit_both_themes(user)
    gate.release()
    screen(user, "partial")
    audit_both_themes(user)


def test_toasts_are_announced_focus_shows_and_motion_can_be_reduced(user, claude):
    chats = open_chats(user, claude, 1)
    claude.inject(chats[0], faults.Gate())
    user.run("arguments[0].focus()", user.control("menu-button"))
    user.cdp("Input.dispatchKeyEvent", type="rawKeyDown", key="Tab", windowsVirtualKeyCode=9, modifiers=8)
    assert user.control("copy-button").value_of_css_property("outline-style") == "solid"
    user.press(Keys.ENTER)
    toast = user.control("toast")
    assert user.run("return arguments[0].parentElement.role", toast) == "status"
    spinning = "return getComputedStyle(arguments[0].firstChild).animationName"
    for wish, animation in [("no-preference", "spin"), ("reduce", "none")]:
        user.cdp("Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": wish}])
        assert user.run(spinning, toast) == animation


def test_no_host_is_granted_at_install_but_the_sites_and_their_file_hosts(built_extension):
    manifest = json.loads((built_extension / "manifest.json").read_text(encoding="utf-8"))
    sites = json.loads((built_extension / "sites.json").read_text(encoding="utf-8"))
    declared = {host for site in sites for host in site["urls"]["host_permissions"] + site.get("file_hosts", [])}
    matched = {host for script in manifest["content_scripts"] for host in script["matches"]}
    assert matched <= set(manifest["host_permissions"]) == declared
    assert not [host for host in declared if host == "<all_urls>" or "://*/" in host]
    assert not {"web_accessible_resources", "externally_connectable"} & set(manifest)


def test_no_request_goes_anywhere_but_the_site_in_use_and_its_file_hosts(new_user, chatgpt, tmp_path):
    """By the browser's own network log, which covers tabs, pages and the worker, and requests that fail."""
    log = tmp_path / "net.json"
    with new_user(downloads=tmp_path / "downloads", flags=(f"--log-net-log={log}",)) as user:
        with_files(chatgpt)
        chats = open_chats(user, chatgpt)
        copy(user)
        select(user, chats[1], chats[2])
        copy(user, "batch-copy")
        choose(user, "export")
        go_to_tab(user, f"chrome-extension://{user.extension_id}/export.html")
        screen(user, "choose")
        press(user, "#start")
        screen(user, "partial")
        open_popup(user, chatgpt)
        for page in ("options.html", "welcome.html"):
            user.open_extension_page(page)
    requests = [event.get("params", {}) for event in json.loads(log.read_text(encoding="utf-8"))["events"]]
    # The browser's own housekeeping has no initiating origin; everything that a script asks for has one.
    scripted = [r["url"] for r in requests if r.get("initiator", "not an origin") != "not an origin" and "url" in r]
    assert {urlsplit(url).hostname for url in scripted} == {"chatgpt.com", "files.oaiusercontent.com"}
