"""Start Chrome with the extension, in a world where the stand-ins are the only sites."""

import base64
import contextlib
import hashlib
import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from standins.installation import ensure_browser, is_root
from standins.server import Server
from standins.user import User

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,OptimizationHints,Translate",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
)
# To save processor time: frames are drawn in software, so a toolbar or an animation costs a lot.
# The network service must keep its own process: without one, a tab's requests fail once the extension is reloaded.
FRUGAL = (
    "--animation-duration-scale=0",  # of the browser's own views, not of pages
    "--force-prefers-reduced-motion",
    "--in-process-gpu",
    "--kiosk",
)
# Chromedriver passes these unless told not to, and a hidden tab then runs at full speed.
UNTHROTTLED = (
    "disable-background-timer-throttling",
    "disable-backgrounding-occluded-windows",
    "disable-renderer-backgrounding",
)
TOOLBAR_PX = 87  # a kiosk has none, and its pages are to be as high as a window's
_is_branded: dict[str, bool] = {}


@dataclass(frozen=True)
class Options:
    profile: Path | None = None  # launch twice with one folder to restart the browser
    downloads: Path | None = None
    language: str = "en-US"
    headed: bool = False
    frugal: bool = True  # if it is headless
    throttle_timers: bool = False
    size: tuple[int, int] = (1280, 900)
    flags: tuple[str, ...] = ()
    install_by: Literal["flag", "devtools", "bidi"] = "flag"  # the first way to try; branded Chrome needs a later one


def extension_id(extension: Path) -> str:
    """Chrome takes it from the manifest's key, or else from the folder's path."""
    key = json.loads((extension / "manifest.json").read_text(encoding="utf-8")).get("key")
    path = str(extension.resolve()).encode("utf-16-le" if os.name == "nt" else "utf-8")
    digest = hashlib.sha256(base64.b64decode(key) if key else path).hexdigest()
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digest[:32])


def launch(server: Server, extension: Path | None, options: Options | None = None) -> User:
    """A browser with one tab. Close it with `quit()`, or use it in a `with` block."""
    options = options or Options()
    first_run = options.profile is None or not (options.profile / "Default").exists()
    user = User(_start(server, extension, options), extension_id(extension) if extension else "")
    if extension is None:
        return user
    with contextlib.ExitStack() as on_failure:
        on_failure.enter_context(user)
        if _install(user, extension, options):
            user.open_extension_page()
            if first_run and any(extension.rglob("welcome*.html")):
                with contextlib.suppress(TimeoutError):
                    user.wait(user.other_tabs, "the welcome tab", 5)
            user.close_other_tabs()
            on_failure.pop_all()
            return user
    # BiDi comes last: it needs a new browser, and a service worker that it has seen stop does not start again.
    return launch(server, extension, replace(options, install_by="bidi"))


def _install(user: User, extension: Path, options: Options) -> bool:
    path = str(extension.resolve())
    if options.install_by == "bidi":
        user.driver.webextension.install(path=path)
        return True
    if options.install_by == "flag" and not _ignores_load_extension(user):
        return True
    return "result" in user.ask_browser("Extensions.loadUnpacked", path=path)


def _ignores_load_extension(user: User) -> bool:
    """Branded Chrome does since version 137. Its path does not give it away, but its brand list does."""
    browser = ensure_browser().browser
    if browser not in _is_branded:  # the page is a seventh of a browser's start, so only the first loads it
        user.driver.get("chrome://version")
        _is_branded[browser] = user.run("return navigator.userAgentData.brands.some((b) => b.brand == 'Google Chrome')")
    return _is_branded[browser] and int(user.driver.capabilities["browserVersion"].partition(".")[0]) >= 137


def _start(server: Server, extension: Path | None, options: Options) -> webdriver.Chrome:
    installation = ensure_browser()
    rules = [f"MAP {host} 127.0.0.1:{server.port}" for host in server.hosts]
    flags = [
        *QUIET,
        "--enable-unsafe-extension-debugging",
        f"--host-resolver-rules={', '.join(rules)}, MAP * ~NOTFOUND",
        f"--ignore-certificate-errors-spki-list={server.key_pin}",
        f"--window-size={options.size[0]},{options.size[1]}",
        f"--lang={options.language}",
        *options.flags,
    ]
    if not options.headed:
        flags += ["--headless", "--disable-gpu"]
        if options.frugal:
            flags += [*FRUGAL, f"--screen-info={{{options.size[0]}x{options.size[1] - TOOLBAR_PX}}}"]
    if is_root():
        flags.append("--no-sandbox")
    if options.profile:
        flags.append(f"--user-data-dir={options.profile}")
    if extension and options.install_by == "flag":
        flags.append(f"--load-extension={extension.resolve()}")

    chrome = webdriver.ChromeOptions()
    chrome.binary_location = installation.browser
    for flag in flags:
        chrome.add_argument(flag)
    preferences: dict[str, object] = {"intl.accept_languages": options.language, "extensions.ui.developer_mode": True}
    # A page that is being fetched while an extension with `webRequest` is loaded may hang, and a new tab's page is one.
    preferences |= {"session.restore_on_startup": 4, "session.startup_urls": ["about:blank"]}
    if options.downloads:
        preferences["download.default_directory"] = str(options.downloads)
    chrome.add_experimental_option("prefs", preferences)
    if options.throttle_timers:
        chrome.add_experimental_option("excludeSwitches", list(UNTHROTTLED))
    chrome.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    if options.install_by == "bidi":
        chrome.enable_bidi = chrome.enable_webextensions = True

    # On Linux, Chrome takes its language from the environment and ignores --lang.
    environment = {**os.environ, "LANGUAGE": options.language.replace("-", "_")}
    return webdriver.Chrome(chrome, Service(installation.driver, env=environment))
