"""Borrowing from an app that nobody here wrote. docs/self-hosted.md says how to install it."""

import json

import pytest

from borrowing.stripped import stripped_build
from every_site.options_page import add_server
from everyday.doing import press, screen, unzipped
from everyday.test_export import exported_titles
from page.steps import UNTOUCHED, body, copied, refusal, transcript
from real_server.open_webui import open_chat
from real_server.test_open_webui import click_in_row, hover_row
from standins.chrome import Options, launch

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(600)]

DROP_COOKIES = """return chrome.declarativeNetRequest.updateSessionRules({addRules: [{id: 1, condition: {},
    action: {type: "modifyHeaders", requestHeaders: [{header: "cookie", operation: "remove"}]}}]})"""


def test_it_copies_and_exports_with_the_apps_token(real, server, extension, tmp_path):
    """The server also takes its token from a cookie, so the browser is made to send none."""
    folder, downloads = stripped_build(extension, tmp_path / "chrome"), tmp_path / "downloads"
    downloads.mkdir()
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    manifest["permissions"].append("declarativeNetRequest")
    (folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    first, second, gone = (real.add_chat(title) for title in ("First", "Second", "Gone"))
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with launch(server, folder, Options(flags=(only_loopback,), downloads=downloads)) as user:
        add_server(user, real.origin)
        user.run(DROP_COOKIES)
        user.open(real.origin + "/robots.txt")
        user.run("localStorage.token = arguments[0]; localStorage.sidebar = 'true'", real.token)
        open_chat(user, real, first)
        hover_row(user, gone)
        assert user.run("return fetch('/api/v1/chats/' + arguments[0]).then((reply) => reply.status)", second) == 401

        click_in_row(user, second, "list-icon")
        assert body(copied(user, 60)) == transcript(["Question about Second", "Answer about Second"])
        user.set_clipboard(UNTOUCHED)
        real.call(f"/api/v1/chats/{gone}", method="DELETE")
        click_in_row(user, gone, "list-icon")
        assert refusal(user, 60).kind == "not_found"

        user.open_extension_page(f"export.html?site={real.id}")  # with no tab of the site
        screen(user, "choose", 60)
        press(user, "#start")
        screen(user, "done", 120)
        assert {"First", "Second"} <= set(exported_titles(unzipped(user, downloads)))
        assert [message for message in user.errors() if not message.startswith(real.origin)] == []  # the app's own
