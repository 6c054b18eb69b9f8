"""Packs as a user meets them: a site breaks, and a pack mends it from the options page or the command line."""

import json
import random

import pytest
from selenium.webdriver import Keys

from check.test_popup import check, open_popup, report
from ctxport.core.validation.consistency import fields_in
from every_site.options_page import consent, registered
from packs.packing import (
    BUILT_IN,
    PAGE_ONLY,
    WITH_API,
    Parley,
    edited,
    exported,
    faults_of,
    standing_of,
    with_messages_moved,
)
from page.steps import settle
from standins import faults
from standins.server import Server
from standins.sites.claude import Claude
from standins.wire import Response
from tools.lab import Lab

NOTICE = "const n = document.getElementById('pack-notice'); return !n.hidden && [n.className, n.innerText]"
# `Input.insertText` would lay the field out again for each of a pack's hundreds of lines.
FILL = """document.getElementById('pack-notice').hidden = true;
document.getElementById('pack-text').value = arguments[0]"""
TRY_PACK = """const ask = (kind, payload) => chrome.runtime.sendMessage({kind, payload});
return ask('packs.install', arguments[0]).then(async ({value}) => {
  if (!value.faults.length) await ask('packs.remove', value.id);
  return JSON.stringify(value);
})"""
ASK_TAB = """const [url, kind, payload] = arguments;
return chrome.tabs.query({url}).then(([tab]) => chrome.tabs.sendMessage(tab.id, {kind, payload}))"""
ODD_VALUES = [None, True, 0, 3, 1.5, "", "x", "(", "a b", [], ["x"], [{}], {}, {"constructor": 1}, {"__proto__": []}]
MENDED = {"parsing__content__messages_path": "turns"}
TURNS = "## User\n\nWhich tide?\n\n## Assistant\n\nThe **neap** tide.\n"


@pytest.fixture(scope="module")
def world():
    with Server([Claude(), Parley()]) as server:
        yield server


@pytest.fixture(scope="module")
def unlinked(tmp_path_factory, built_extension, world):
    lab = Lab(tmp_path_factory.mktemp("packs"), built_extension)
    with lab.start(world):
        yield lab


@pytest.fixture
def lab(unlinked, world):
    world.reset()
    yield unlinked
    unlinked.user.close_other_tabs()
    unlinked.user.open_extension_page()
    for site in ("claude", "parley"):
        unlinked.user.run("return chrome.runtime.sendMessage({kind: 'packs.remove', payload: arguments[0]})", site)
    assert world.crashes == []


def find(user, selector):
    return user.wait(lambda: user.run("return document.querySelector(arguments[0])", selector), selector)


def row_text(user, site):
    return user.wait(lambda: find(user, f"[data-pack={site}]").text, "the row")


def paste(user, text):
    """The tone and the text of the page's answer."""
    find(user, "#pack-site option")
    user.run(FILL, text)
    user.click(find(user, "#pack-form [type=submit]"))
    return user.wait(lambda: user.run(NOTICE), "an answer")


def in_options(user, text):
    with user.another_tab():
        user.open_extension_page("options.html")
        return paste(user, text)


def remove(user, site):
    with user.another_tab():
        user.open_extension_page("options.html")
        user.wait(lambda: user.click(find(user, f"[data-pack={site}] [name=remove]")) or True)
        user.wait(lambda: not user.run("return document.querySelector('[data-pack]')"), "the row to go")


def allow(user):
    with user.another_tab():
        consent(user, "https://parley.test")
        user.open_extension_page("options.html")
        assert "until you allow access to parley.test" in row_text(user, "parley")
        user.click(find(user, "[data-pack=parley] [name=allow]"))
        user.wait(lambda: "In use on parley.test" in row_text(user, "parley"), "the grant")
        assert find(user, "#sites [data-site=parley] a").get_property("host") == "parley.test"


def copied(user):
    user.click("copy-button")
    toast = user.outcome()
    user.dismiss_toast()  # at once, since later it may go by itself while it is being aimed at
    return toast


def open_broken_claude(user, world):
    claude = world.sites["claude"]
    chat = claude.add_chat("Tides", ["Which tide?", "The **neap** tide."])
    claude.inject(f"/chat_conversations/{chat}", faults.edited(with_messages_moved))
    user.open(claude.url_of(chat))
    return claude


def installed(lab, text, exit_code=0):
    (lab.folder / "pack.json").write_text(text, encoding="utf-8")
    return lab.cli("site", "install", lab.folder / "pack.json", exit_code=exit_code).output


def test_the_options_page_mends_an_open_tab_with_no_command_line(lab, world):
    user = lab.user
    open_broken_claude(user, world)
    assert copied(user).state != "success"
    with user.another_tab():
        user.open_extension_page("options.html")
        find(user, "#pack-site option")
        find(user, "#pack-site").send_keys("Claude", Keys.TAB)
        user.click(find(user, "#pack-start"))
        shown = find(user, "#pack-text").get_property("value")
        assert json.loads(shown) == json.loads(lab.cli("site", "export", "claude").stdout)
        tone, text = paste(user, edited(shown, **MENDED))
        assert (tone, "in place of the built-in version" in text) == ("good", True), text
        user.click(find(user, "[data-pack=claude] [name=show]"))
        assert user.wait(lambda: find(user, "#pack-text").get_property("value")) == edited(shown, **MENDED)
        assert "packs" not in json.dumps(user.run("return chrome.storage.local.get()"))
    assert user.wait(lambda: copied(user).state == "success", "the pack to take effect")
    assert user.clipboard().endswith(TURNS)
    remove(user, "claude")
    assert user.wait(lambda: copied(user).state != "success", "the built-in site to be back")


def test_a_running_browser_with_no_link_has_the_command_line_s_pack_on_its_next_page(lab, world):
    open_broken_claude(lab.user, world)
    lab.user.control("copy-button")
    installed(lab, edited(exported("claude"), **MENDED))
    lab.user.driver.refresh()
    assert (copied(lab.user).state, lab.user.clipboard().endswith(TURNS)) == ("success", True)
    lab.cli("site", "remove", "claude")


def test_the_options_page_names_the_fields_that_the_command_line_names_and_keeps_the_text(lab):
    lab.user.open_extension_page("options.html")
    for text in [
        edited(exported("claude"), endpoint__url_template="https://elsewhere.test/{conversation_id}"),
        edited(exported("claude"), endpoint__queryParams={}, pacing__interval_ms="1", auth__method=1),
        edited(exported("claude"), dom__user__selector="p:contains(a)", dom__title_pattern="(a+)+$"),
        edited(WITH_API, theme={}, headers={"a/b ~é": 1}, urls__host_patterns=["(?P<a>b)"]),
        edited(WITH_API, endpoint__url_template="https://parley.test/{team}", filters={"skip_when": [{"field": "a"}]}),
    ]:
        tone, said = paste(lab.user, text)
        named = {line.partition(": ")[0] for line in said.splitlines()[1:] if line}
        assert (tone, named) == ("bad", {fault.partition(": ")[0] for fault in faults_of(text)})
        assert json.loads(text)["name"] in said.split("\n")[0]
        assert find(lab.user, "#pack-text").get_property("value") == text
    assert "(line 2 column 1)" in paste(lab.user, "{\n'id': 1}")[1]
    assert lab.user.run("return document.querySelector('[data-pack]')") is None


def mutants(count):
    """Built-in sites' packs, each with an odd value in one field."""
    chance = random.Random(14)
    for _ in range(count):
        site = chance.choice(BUILT_IN)
        places = [field["where"] for field in fields_in(site)[1:] if not set(field["where"]) & set("|+*")]
        yield edited(site, **{chance.choice(places): chance.choice(ODD_VALUES)})


def test_the_browser_and_the_command_line_take_the_same_packs(lab):
    def verdict(standing):
        return standing["state"], standing["manifest"], {one["field"] for one in standing["faults"]}

    lab.user.open_extension_page()
    lab.user.stop_worker()  # a worker that starts again loads the validator in another way than a new one
    states = set()
    for text in [*mutants(60), *(exported(site["id"]) for site in BUILT_IN), edited(PAGE_ONLY)]:
        standing = json.loads(lab.user.run(TRY_PACK, text))
        assert verdict(standing) == verdict(standing_of(text))
        states.add(standing["state"])
    assert states == {"in_use", "faulty"}
    assert json.loads(lab.user.run(TRY_PACK, edited(PAGE_ONLY | {"\ud800": 1})))["state"] == "faulty"


def test_a_build_without_the_validator_takes_packs_from_the_command_line_only(tmp_path, built_extension, world):
    lab = Lab(tmp_path, built_extension)
    (tmp_path / "chrome" / "validator.js").write_bytes(b"")
    installed(lab, edited(exported("claude"), **MENDED))
    with lab.start(world) as user:
        open_broken_claude(user, world)
        assert (copied(user).state, user.clipboard().endswith(TURNS)) == ("success", True)
        assert "could not fetch a library" in in_options(user, edited(PAGE_ONLY))[1]


def test_an_older_or_a_damaged_pack_leaves_the_built_in_site_working_and_says_so(lab, world):
    user, claude = lab.user, world.sites["claude"]
    url = claude.url_of(claude.add_chat("Tides"))
    assert "is later than its 0.9" in installed(lab, edited(exported("claude"), version="0.9", **MENDED))
    listing = lab.folder / "chrome" / "packs.json"
    [stored] = json.loads(listing.read_text(encoding="utf-8"))
    for content, said in [
        (json.dumps([stored]), "is later."),
        (json.dumps([None, stored | {"text": stored["text"][:900]}]), "The built-in version is used."),
        (json.dumps([stored | {"text": edited(exported("claude"), injection__copy_button=5)}]), "copy_button: is not"),
        ("[{", None),
    ]:
        listing.write_text(content, encoding="utf-8")
        user.open(url)
        assert copied(user).state == "success"
        if said:
            user.open_extension_page("options.html")
            assert said in row_text(user, "claude")
    lab.cli("site", "remove", "claude")


def test_a_new_site_waits_for_the_grant_and_cannot_be_redirected_to_another_host(lab, world):
    user, parley = lab.user, world.sites["parley"]
    assert 'click "Allow"' in installed(lab, edited(WITH_API))
    user.open("https://parley.test/talk/1")
    settle(user)
    assert user.controls("copy-button") == []
    allow(user)
    assert (copied(user).state, user.clipboard().endswith(TURNS)) == ("success", True)

    for host, state in [("parley.test", "success"), ("elsewhere.test", "error")]:
        in_options(user, edited(WITH_API, endpoint__url_template=f"https://parley.test/via/{host}/api/1"))
        user.driver.refresh()
        user.run("document.querySelector('main').replaceChildren()")  # or the page could stand in
        toast = copied(user)
        assert (toast.state, bool(parley.requests(f"/via/{host}"))) == (state, True)
    assert "a redirect to another host" in toast.text
    assert {request.host for request in parley.log} == {"parley.test"}
    assert all("elsewhere.test" in error for error in user.errors())

    remove(user, "parley")
    user.wait(lambda: not user.controls("copy-button"), "the open tab to lose its button")
    user.open_extension_page()
    assert registered(user) == []
    assert not user.run("return chrome.permissions.contains({origins: ['https://parley.test:443/*']})")


def test_a_download_does_not_take_a_pack_s_headers_through_a_redirect(lab, world):
    user, claude, parley = lab.user, world.sites["claude"], world.sites["parley"]
    chat = claude.add_chat("Tides")
    claude.inject("/preview", lambda *_: Response(302, headers={"Location": "https://elsewhere.test/api/1"}))
    in_options(user, edited(exported("claude"), headers={"X-Told": "{org_id}"}))
    user.open(claude.url_of(chat))
    user.control("copy-button")
    with user.another_tab():
        user.open_extension_page()
        file, job = {"route": "preview", "variables": {"file_id": "a"}}, {"id": "a", "patience_ms": 0}
        failure = user.run(ASK_TAB, "https://claude.ai/*", "site.file", {"id": chat, "file": file, "job": job})
    assert ("a redirect to another host" in json.dumps(failure), parley.log) == (True, []), failure
    assert all("elsewhere.test" in error for error in user.errors())


@pytest.mark.parametrize("urls", [{}, {"conversation_url_patterns": [], "unsaved_url_patterns": ["/talk/"]}])
def test_a_site_with_only_a_dom_is_copied_from_its_page_without_a_warning(lab, world, urls):
    user = lab.user
    user.open("https://parley.test/talk/1")
    assert in_options(user, edited(PAGE_ONLY, urls=PAGE_ONLY["urls"] | urls))[0] == "warn"
    allow(user)
    user.click("floating-button")
    assert (user.outcome().state, world.sites["parley"].log) == ("success", [])
    assert (user.clipboard().endswith(TURNS), "warnings" in user.clipboard()) == (True, False)
    open_popup(user)
    assert (set(check(user).values()), "layer: ok, by_page" in report(user)) == ({"skipped"}, True)
    assert "Site pack: in use" in user.clipboard()
    user.close_other_tabs()
    user.run("document.querySelector('main').replaceChildren()")
    open_popup(user)
    assert (check(user)["layer"], "sees no chat" in find(user, "[data-stage=layer] p").text) == ("warning", True)


def test_the_command_line_and_a_linked_browser_know_each_other_s_packs(tmp_path, built_extension, world):
    lab = Lab(tmp_path, built_extension)
    lab.cli("setup", "--user-data-dir", lab.profile)
    assert "next page that it loads" in installed(lab, edited(exported("claude"), **MENDED))
    with lab.start(world) as user:
        open_broken_claude(user, world)
        assert (copied(user).state, user.clipboard().endswith(TURNS)) == ("success", True)
        in_options(user, edited(WITH_API))
        user.wait(lambda: "parley" in lab.cli("site", "list").stdout, "the desktop to hear of it")
        user.wait(lambda: b"parley" in (tmp_path / "chrome" / "packs.json").read_bytes(), "the host to pass it on")
        assert "Live in Chrom" in lab.cli("site", "remove", "claude").stdout
        assert user.wait(lambda: copied(user).state != "success", "the built-in site to be back")
        assert "waits for your consent" in installed(lab, edited(WITH_API, version="1.1"))
        lab.cli("site", "remove", "parley")
        user.open_extension_page("options.html")
        find(user, "#pack-site option")
        assert user.run("return document.querySelector('[data-pack]')") is None
