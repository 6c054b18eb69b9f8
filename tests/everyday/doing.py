"""What the tests of the menu and the extension's pages do again and again."""

import os
import shutil
import subprocess
import zipfile

import pytest

FIND_ITEM = """return [...document.querySelectorAll("ctxport-ui")]
  .map((host) => host.shadowRoot.querySelector(`[data-item="${arguments[0]}"]`)).find(Boolean)"""
FOCUSED = """let node = document.activeElement;
while (node.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
return node.dataset.item ?? node.dataset.ctxport ?? node.id"""


def item(user, name):
    return user.wait(lambda: user.run(FIND_ITEM, name), f"the menu item {name}")


def choose(user, *names, opener="menu-button"):
    user.click(opener)
    for name in names:
        user.click(item(user, name))


def focused(user):
    return user.run(FOCUSED)


def shortcut(user, letter):
    key = {"modifiers": 9, "key": letter, "code": f"Key{letter}"}
    codes = {"windowsVirtualKeyCode": ord(letter), "nativeVirtualKeyCode": ord(letter)}
    for kind in ("rawKeyDown", "keyUp"):
        user.cdp("Input.dispatchKeyEvent", type=kind, **key, **codes)


def find(user, selector):
    script = "return [...document.querySelectorAll(arguments[0])].find((node) => node.checkVisibility())"
    return user.wait(lambda: user.run(script, selector), selector)


def press(user, selector):
    user.click(find(user, selector))


def words(user, selector):
    return user.run("return document.querySelector(arguments[0]).innerText", selector)


def go_to_tab(user, prefix):
    """Switch to the tab that the extension opened."""

    def opened():
        return [tab for tab, url in user.other_tabs().items() if url.startswith(prefix)]

    tab = user.wait(opened, f"a tab on {prefix}")[0]
    if prefix.startswith("https:"):
        user.driver.switch_to.window(tab)
    else:  # chromedriver cannot enter a page that the extension opened, so it is opened again
        url = user.other_tabs()[tab]
        user.cdp("Target.closeTarget", targetId=tab)
        user.wait(lambda: tab not in user.other_tabs(), "the tab to close")
        user.driver.switch_to.new_window("tab")
        user.open(url)


def open_popup(user, site):
    """As a second tab that speaks of the site's."""
    user.driver.switch_to.new_window("tab")
    user.open_extension_page()
    tab = user.run("return chrome.tabs.query({url: arguments[0]}).then((tabs) => tabs[0].id)", f"{site.origin}/*")
    user.open_extension_page(f"popup.html?tab={tab}")
    user.wait(lambda: words(user, "#status-title"), "the popup's status")


def screen(user, name, timeout=20):
    user.wait(lambda: user.run("return document.body.dataset.screen") == name, f"the screen {name}", timeout)


def keep_a_tab_on(user, site):
    """Or each export opens a tab of its own twice, which is most of its time."""
    user.cdp("Target.createTarget", url=site.origin + "/robots.txt", background=True)


def open_export(user, site, expected="choose"):
    user.open_extension_page(f"export.html?site={site.id}")
    screen(user, expected)


def saved(user, folder):
    """The one finished download, taken out of the folder so that the next can be told from it."""
    (path,) = user.wait(lambda: [p for p in folder.glob("[!.]*") if p.suffix != ".crdownload"], "a download")
    return path.rename(folder.parent / path.name)


def unzipped(user, folder):
    with zipfile.ZipFile(saved(user, folder)) as archive:
        assert archive.testzip() is None
        assert len({name.lower() for name in archive.namelist()}) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def unzip_over(user, downloads, folder):
    """With the system's own program. Gives the names at the ZIP's top."""
    program = shutil.which("unzip") or pytest.skip("unzip is not installed")
    path = saved(user, downloads)
    subprocess.run([program, "-oq", path, "-d", folder], check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    with zipfile.ZipFile(path) as archive:
        return sorted(name for name in archive.namelist() if "/" not in name)


def carry_on_from(user, folder):
    """The picker is the system's and cannot be clicked, so the input that the button opens is given the folder."""
    find(user, "#choose-folder")
    user.run("return document.querySelector('#folder')").send_keys(str(folder))
    return user.wait(lambda: folder.name in (said := words(user, "#folder-status")) and said, "the folder to be read")


def forget_exports(user):
    user.close_other_tabs()
    user.open_extension_page()
    user.run("""return indexedDB.databases().then((all) => Promise.all(all
      .filter(({name}) => /^(export:|ledgers)/.test(name))
      .map(({name}) => new Promise((done) => { indexedDB.deleteDatabase(name).onsuccess = () => done() }))))""")
