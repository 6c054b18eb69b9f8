"""Tokens that expire, regions and accounts, by real clicks."""

import json
import shutil

import pytest

from everyday.doing import choose, find, go_to_tab, item, open_export, press, screen, unzipped, words
from everyday.test_export import exported_titles
from page.steps import UNTOUCHED, clear_screen, copied, copy, front_matter, refusal, select, titles, visit
from standins import faults
from standins.sites.perplexity import WORK

BUTTONS = {"qwen": "copy-button", "kimi": "floating-button"}
either = pytest.mark.parametrize("site", BUTTONS, indirect=True)
only_qwen = pytest.mark.parametrize("site", ["qwen"], indirect=True)


@pytest.fixture
def site(request, sites):
    return sites[request.param]


@pytest.fixture
def kimi(sites):
    return sites["kimi"]


def add_plain_chat(site, title):
    """Without abandoned branches, of which Kimi's copy would warn."""
    chat = site.add_chat(title)
    script = site.chats[chat].raw
    script.messages = [message for message in script.messages if message.shown]
    return chat


def leave_idle(user, site):
    """Open a chat in a tab whose token has run out."""
    chat = add_plain_chat(site, "Tides")
    site.token_life = -60
    visit(user, site.url_of(chat), BUTTONS[site.id])
    site.token_life = 900
    return chat


def wait_until_alone(user):
    user.wait(lambda: not user.other_tabs(), "the background tabs to close")


def export_all(user, site, downloads):
    open_export(user, site)
    press(user, "#start")
    screen(user, "done")
    return unzipped(user, downloads)


@either
def test_a_copy_from_an_idle_tab_has_the_app_renew_the_token_elsewhere(user, site):
    chat = leave_idle(user, site)
    site.renewal_ms = 700
    user.click(find(user, ".s-editor"))
    user.press("half a thought")
    assert "Answer about Tides" in copy(user, BUTTONS[site.id])
    wait_until_alone(user)
    assert "Answer about Tides" in copy(user, BUTTONS[site.id])
    assert site.opened == [site.url_of(chat), site.origin + "/"]
    assert (user.run("return standin.draft()"), site.requests("(?i)refresh"), user.errors()) == (
        "half a thought",
        [],
        [],
    )


def test_a_batch_outlives_its_token(user, kimi):
    chats = [add_plain_chat(kimi, f"Chat {number}") for number in range(4)]
    visit(user, kimi.url_of(chats[0]), "floating-button")
    kimi.inject("ListMessages", lambda answer: kimi.revoke() or answer(), times=1, after=2)
    select(user, *chats)
    user.click("batch-copy")
    assert titles(copied(user, 20)) == [f"Chat {number}" for number in range(4)]
    assert kimi.opened[1:] == [kimi.origin + "/"]


@either
def test_an_export_with_no_tab_open_renews_the_token(user, site, downloads):
    leave_idle(user, site)
    assert exported_titles(export_all(user, site, downloads)) == ["Tides"]
    assert site.opened.count(site.origin + "/") == 1
    wait_until_alone(user)


@either
def test_signed_out_is_said_once_the_app_has_shown_it(user, site):
    leave_idle(user, site)
    clear_screen(user)
    site.signed_in = False
    user.click(BUTTONS[site.id])
    assert (refusal(user).kind, site.opened[1:]) == ("signed_out", [site.origin + "/"])
    wait_until_alone(user)


@only_qwen
def test_an_app_that_does_not_load_is_not_taken_for_being_signed_out(user, site, monkeypatch):
    visit(user, site.url_of(site.add_chat("Tides")))
    site.revoke()
    monkeypatch.setattr(site, "page_with", lambda *_: faults.challenge(503)(None))
    user.click("copy-button")
    assert refusal(user, 20).kind == "server_error"


@only_qwen
def test_cancelling_leaves_the_app_to_finish_and_a_stopped_worker_leaves_no_tab(user, site):
    leave_idle(user, site)
    site.renewal_ms = 60_000
    user.click("copy-button")
    user.wait(lambda: len(site.opened) == 2, "the app to load")
    user.click("toast-cancel")
    user.wait(lambda: (toast := user.toast()) is None or toast.state != "busy", "the copy to end")
    assert (user.clipboard(), len(user.other_tabs())) == (UNTOUCHED, 1)
    user.stop_worker()
    site.renewal_ms = 0
    user.click("copy-button")
    user.wait(lambda: (toast := user.toast()) and toast.state == "success", "the second copy")
    wait_until_alone(user)


@only_qwen
def test_a_token_under_an_unknown_key_of_session_storage_reaches_a_fresh_tab(new_user, extension, site, tmp_path):
    folder = shutil.copytree(extension, tmp_path / "chrome")
    manifests = {one["id"]: one for one in json.loads((folder / "sites.json").read_text(encoding="utf-8"))}
    manifests["qwen"]["auth"]["token"] = {"key_pattern": "^grant-"}
    (folder / "sites.json").write_text(json.dumps([*manifests.values()]), encoding="utf-8")
    site.add_chat("Tides")
    site.serve("/", f"<!doctype html><script>sessionStorage['Grant-7'] = '{site.issue('user')[0]}'</script>")
    user = new_user(extension=folder, throttle_timers=True)
    open_export(user, site)
    assert "1 conversation" in words(user, "#choose")


def test_qwens_guest_page_has_no_button(user, sites):
    visit(user, sites["qwen"].url_of(sites["qwen"].add_chat("Tides")))
    user.run("return standin.navigate('/c/guest')")
    user.wait(lambda: not user.controls("copy-button") + user.controls("floating-button"), "the button to go")


def test_kimi_stays_in_the_region_of_the_last_chat(user, kimi, claude, downloads):
    abroad = kimi.abroad
    abroad.signed_in, kimi.signed_in = True, False
    chat = add_plain_chat(abroad, "Tides")
    visit(user, abroad.url_of(chat), "floating-button")
    user.open(kimi.origin + "/")  # as a link might lead there
    files = export_all(user, kimi, downloads)
    assert [front_matter(text.decode())["url"] for name, text in files.items() if name != "index.md"] == [
        abroad.url_of(chat)
    ]

    user.open_extension_page("welcome.html")
    assert find(user, "#sites a[href*=kimi]").get_property("href") == abroad.origin + "/"
    visit(user, claude.url_of(claude.add_chat("Soup")))
    choose(user, "continue", "continue-kimi")
    go_to_tab(user, abroad.origin)
    user.wait(lambda: "Answer about Soup" in user.run("return window.standin?.draft() ?? ''"), "the draft")
    assert (kimi.opened, kimi.log) == ([kimi.origin + "/"], [])


def test_kimi_opens_neither_region_until_it_knows_which(user, kimi, claude):
    open_export(user, kimi, "failed")
    assert "www.kimi.com, www.kimi.ai" in words(user, "#detail")
    visit(user, claude.url_of(claude.add_chat("Soup")))
    choose(user, "continue")
    offered = [item(user, f"continue-kimi {site.origin}").text for site in (kimi, kimi.abroad)]
    assert (offered, kimi.opened + kimi.abroad.opened) == (["Kimi (www.kimi.com)", "Kimi (www.kimi.ai)"], [])


@pytest.mark.parametrize("site", ["kimi", "perplexity"], indirect=True)
def test_a_visitors_export_says_signed_out(user, site):
    site.add_chat("Tides")
    site.signed_in = False
    user.open(site.origin + "/")
    open_export(user, site, "failed")
    assert "signed out" in words(user, "#detail")


@pytest.mark.parametrize("site", ["perplexity"], indirect=True)
def test_perplexity_exports_the_account_last_used_from_a_fresh_tab(user, site, downloads):
    site.add_chat("Home")
    site.workspace, site.quotes_account = WORK, True
    visit(user, site.url_of(site.add_chat("Office")))
    user.run("sessionStorage.clear()")
    assert exported_titles(export_all(user, site, downloads)) == ["Office"]
