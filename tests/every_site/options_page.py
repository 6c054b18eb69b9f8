"""Add and remove a self-hosted server on the options page."""

from urllib.parse import urlsplit

from selenium.webdriver import Keys

from every_site.engine import ENTRIES

NOTICE = """const notice = document.querySelector('#servers [role=status]:not([hidden])');
return notice && !notice.textContent.endsWith('…') && [notice.className, notice.textContent]"""
START_AFRESH = """document.querySelectorAll('#servers [role=status]').forEach((notice) => notice.hidden = true);
arguments[0].value = ''"""


def consent(user, origin):
    """Chrome's prompt is outside the page and cannot be clicked, so say yes beforehand on Chrome's extensions page."""
    url = urlsplit(origin)
    pattern = f"{url.scheme}://{url.hostname}:{url.port or {'http': 80, 'https': 443}[url.scheme]}/*"
    user.open_management()
    user.run("return chrome.developerPrivate.addHostPermission(...arguments)", user.extension_id, pattern)


def find(user, selector, app="Open WebUI"):
    inside = f"#servers > :has(input[aria-label*='{app}']) {selector}"
    return user.wait(lambda: user.run("return document.querySelector(arguments[0])", inside), selector)


def enter(user, address, app="Open WebUI"):
    """The tone and the text of the page's answer."""
    field = find(user, "input", app)
    user.run(START_AFRESH, field)
    user.click(field)
    user.cdp("Input.insertText", text=address)  # key by key takes many times as long
    user.press(Keys.ENTER)
    return user.wait(lambda: user.run(NOTICE), "an answer")


def registered(user):
    script = "return chrome.scripting.getRegisteredContentScripts().then((all) => all.flatMap((s) => s.matches))"
    return user.run(script)


def add_server(user, origin, typed=None, app="Open WebUI"):
    consent(user, origin)
    user.open_extension_page("options.html")
    before = len(registered(user))
    tone, text = enter(user, typed or origin, app)
    assert (tone, origin in text) == ("good", True), text
    user.wait(lambda: len(registered(user)) > before, "the script to be registered")


def add_if_self_hosted(user, site):
    if ENTRIES[site.id]["manifest"]["urls"].get("self_hosted"):
        add_server(user, site.origin, app=site.name)
