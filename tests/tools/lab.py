"""A browser of its own, with its own data folder, linked through the real native host."""

import asyncio
import contextlib
import json
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ctxport.core.errors import CtxPortError
from ctxport.desktop.cli import make_app
from ctxport.desktop.link.client import Link
from ctxport.protocol.method import Method
from standins.chrome import Options, launch
from standins.mail.mailbox import ChatlessSite
from standins.standin import route
from standins.wire import Response, text_response

HERE = Path(__file__).parent
UNLOADABLE = {"/dropped": lambda: Response(delivery="dropped"), "/empty": lambda: Response(status=500)}

# The product offers no ungated call over the link, so the tests' copy of the worker gets one.
TEST_METHODS = """
{
  const { Method } = ctxport["protocol.method"];
  const provide = (name, handler) => ctxport["worker.native_link"].provide(Method(name), handler);
  const { call_tool } = ctxport["worker.tools.calls"];
  provide("test.call", ([id, tool, args, options], signal) => call_tool(id, tool, args, { ...options, signal }));
  provide("test.chrome", ([api, method, ...args]) => chrome[api][method](...args));
  provide("test.each", async ([module, name, calls]) => calls.map((args) => ctxport[module][name](...args)));
  const [realTimeout, realClear, timers] = [setTimeout, clearTimeout, new Map()];
  provide("test.shorten", async (delays) => {
    timers.clear();
    globalThis.clearTimeout = (id) => (timers.delete(id), realClear(id));
    globalThis.setTimeout = (work, delay) => {
      const id = realTimeout(work, delays[delay] ?? delay);
      if (delay in delays) timers.set(id, work);
      return id;
    };
  });
  provide("test.ring_last", async () => timers.size === 1 && ([...timers.values()][0](), true));
  const { getFrame } = chrome.webNavigation;
  provide("test.reload_at_next_look", async () => {
    chrome.webNavigation.getFrame = async (frame) => {
      chrome.webNavigation.getFrame = getFrame;
      const before = await getFrame(frame);
      await chrome.tabs.reload(frame.tabId);
      while ((await getFrame(frame))?.documentId === before.documentId);
      return getFrame(frame);
    };
  });
  let skipped = 0;
  const realNow = Date.now;
  Date.now = () => realNow() + skipped;
  provide("test.skip", async (milliseconds) => (skipped += milliseconds));
}
"""


class Shop(ChatlessSite):
    id = name = "shop"
    hosts = (
        "shop.test",
        "www.shop.test",
        "cart.shop.test",
        "pay.shop.test",
        "new.shop.test",
        "other.test",
        "notshop.test",
    )

    @route("/.*", "GET POST")
    def page(self, request):
        if request.path in UNLOADABLE:
            return UNLOADABLE[request.path]()
        return text_response("<!doctype html><h1>Shop</h1><script>window.pageSecret = 'hunter2'</script>")


def named(method, params=None):
    """A call of a method that only the tests have, or that they name as a client of another release would."""
    return Method(method).of(params)


def isolate(patch, folder):
    """Keep the command line away from the real data folder, extension and browser profiles."""
    for name, path in {
        "CTXPORT_HOME": "data",
        "CTXPORT_EXTENSION": "chrome",
        "HOME": "user",
        "USERPROFILE": "user",
        "LOCALAPPDATA": "user/AppData/Local",
        "XDG_CONFIG_HOME": "user/.config",
    }.items():
        patch.setenv(name, str(folder / path))
    patch.delenv("WEBMCP_HUB", raising=False)


def run_cli(*arguments, exit_code=0):
    result = CliRunner().invoke(make_app(arguments[0]), [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


class Lab:
    def __init__(self, folder, built_extension):
        if sys.platform == "win32":
            pytest.skip("setup would write to the user's real registry")
        self.folder = folder
        self.profile, self.downloads = folder / "profile", folder / "downloads"
        self.profile.mkdir()
        extension = shutil.copytree(built_extension, folder / "chrome")
        manifest = json.loads((extension / "manifest.json").read_text(encoding="utf-8"))
        with (extension / manifest["background"]["service_worker"]).open("a", encoding="utf-8") as worker:
            worker.write(TEST_METHODS)
        self.popup_page = manifest["action"]["default_popup"]

    def cli(self, *arguments, exit_code=0):
        with pytest.MonkeyPatch.context() as patch:
            isolate(patch, self.folder)
            return run_cli(*arguments, exit_code=exit_code)

    def start(self, server, **options):
        options = Options(profile=self.profile, downloads=self.downloads, **options)
        self.user = launch(server, self.folder / "chrome", options)
        return self.user

    def allow_user_scripts(self, allowed=True):
        with self.user.another_tab():
            self.user.open_management()
            self.user.run(
                "return chrome.developerPrivate.updateExtensionConfiguration(arguments[0])",
                {"extensionId": self.user.extension_id, "userScriptsAccess": allowed},
            )

    @contextlib.asynccontextmanager
    async def linked(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CTXPORT_HOME", str(self.folder / "data"))
            async with Link() as link:
                yield await link.browser(wait=10)

    def ask(self, method, params=None):
        async def ask():
            async with self.linked() as browser:
                return await browser.request(named(method, params), 10)

        return asyncio.run(ask())

    def call(self, adapter, tool, args=None, **options):
        return self.ask("test.call", [adapter, tool, args, options])

    def failure(self, *call, **options):
        with pytest.raises(CtxPortError) as raised:
            self.call(*call, **options)
        return raised.value.kind, str(raised.value)

    def chrome(self, api, method, *args):
        return self.ask("test.chrome", [api, method, *args])

    def active_tab(self):
        return self.chrome("tabs", "query", {"active": True})[0]["id"]

    def badge(self):
        tab = {"tabId": self.active_tab()}
        text = self.chrome("action", "getBadgeText", tab)
        return text and (text, "#" + bytes(self.chrome("action", "getBadgeBackgroundColor", tab)[:3]).hex())

    def await_badge(self, expected):
        self.user.wait(lambda: self.badge() == expected, f"the badge {expected}")

    @contextlib.contextmanager
    def popup(self):
        """The popup's page, in a background tab: like the real one, it then describes the active tab."""
        driver, before = self.user.driver, set(self.user.driver.window_handles)
        self.user.cdp("Target.createTarget", url="about:blank", background=True)
        (handle,) = self.user.wait(lambda: set(driver.window_handles) - before)
        site_tab = self.active_tab()
        driver.switch_to.window(handle)
        try:
            self.chrome("tabs", "update", site_tab, {"active": True})
            self.user.cdp("Emulation.setFocusEmulationEnabled", enabled=True)
            driver.get(f"chrome-extension://{self.user.extension_id}/{self.popup_page}")
            self.user.wait(lambda: self.user.run("return document.querySelector('[data-linked]')"), "the tools section")
            yield driver.find_element("id", "tools")
        finally:
            driver.close()
            driver.switch_to.window(self.user.tab)
