"""Start Chrome with the extension, in a world where the stand-ins are the only sites."""

import base64
import contextlib
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from ctxport.standins.installation import NoBrowserError, ensure_browser, is_root
from ctxport.standins.server import Server
from ctxport.standins.user import User

__all__ = ["NoBrowserError", "Options", "ensure_browser", "extension_id", "launch"]

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
)
# Chromedriver passes these unless told not to, and a hidden tab then runs at full speed.
UNTHROTTLED = (
    "disable-background-timer-throttling",
    "disable-backgrounding-occluded-windows",
    "disable-renderer-backgrounding",
)


@dataclass(frozen=True)
class Options:
    profile: Path | None = None  # launch twice with one folder to restart the browser
    downloads: Path | None = None
    language: str = "en-US"
    headed: bool = False
    throttle_timers: bool = False
    size: tuple[int, int] = (1280, 900)
    flags: tuple[str, ...] = ()
    bidi: bool = False  # install the extension over WebDriver BiDi, as branded Chrome needs; chosen by itself there


def extension_id(extension: Path) -> str:
    key = json.loads((extension / "manifest.json").read_text(encoding="utf-8"))["key"]
    digest = hashlib.sha256(base64.b64decode(key)).hexdigest()
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digest[:32])


def launch(server: Server, extension: Path | None, options: Options | None = None) -> User:
    """A browser with one tab. Close it with `quit()`, or use it in a `with` block."""
    options = options or Options()
    first_run = options.profile is None or not (options.profile / "Default").exists()
    with contextlib.ExitStack() as on_failure:
        driver = _start(server, extension, options, options.bidi)
        user = on_failure.enter_context(User(driver, extension_id(extension) if extension else ""))
        if extension and not options.bidi and _ignores_load_extension(user):
            user.quit()
            driver = _start(server, extension, options, bidi=True)
            user = on_failure.enter_context(User(driver, user.extension_id))
        if extension:
            user.open_extension_page()
            if first_run and any(extension.rglob("welcome*.html")):
                with contextlib.suppress(TimeoutError):
                    user.wait(user.other_tabs, "the welcome tab", 5)
            user.close_other_tabs()
        on_failure.pop_all()
    return user


def _ignores_load_extension(user: User) -> bool:
    """Branded Chrome does since version 137. Its path does not give it away, but its brand list does."""
    user.driver.get("chrome://version")
    if not user.run("return navigator.userAgentData.brands.some((entry) => entry.brand === 'Google Chrome')"):
        return False
    return int(user.driver.capabilities["browserVersion"].partition(".")[0]) >= 137


def _start(server: Server, extension: Path | None, options: Options, bidi: bool) -> webdriver.Chrome:
    installation = ensure_browser()
    rules = [f"MAP {host} 127.0.0.1:{server.port}" for host in server.hosts]
    flags = [
        *QUIET,
        f"--host-resolver-rules={', '.join(rules)}, MAP * ~NOTFOUND",
        f"--ignore-certificate-errors-spki-list={server.key_pin}",
        f"--window-size={options.size[0]},{options.size[1]}",
        f"--lang={options.language}",
        *options.flags,
    ]
    if not options.headed:
        flags += ["--headless", "--disable-gpu"]
    if is_root():
        flags.append("--no-sandbox")
    if options.profile:
        flags.append(f"--user-data-dir={options.profile}")
    if extension and not bidi:
        flags.append(f"--load-extension={extension.resolve()}")

    chrome = webdriver.ChromeOptions()
    chrome.binary_location = installation.browser
    for flag in flags:
        chrome.add_argument(flag)
    preferences: dict[str, object] = {"intl.accept_languages": options.language, "extensions.ui.developer_mode": True}
    if options.downloads:
        preferences["download.default_directory"] = str(options.downloads)
    chrome.add_experimental_option("prefs", preferences)
    if options.throttle_timers:
        chrome.add_experimental_option("excludeSwitches", list(UNTHROTTLED))
    chrome.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    if bidi:
        chrome.enable_bidi = chrome.enable_webextensions = True

    # On Linux, Chrome takes its language from the environment and ignores --lang.
    environment = {**os.environ, "LANGUAGE": options.language.replace("-", "_")}
    driver = webdriver.Chrome(chrome, Service(installation.driver, env=environment))
    if extension and bidi:
        try:
            driver.webextension.install(path=str(extension.resolve()))
        except BaseException:
            driver.quit()
            raise
    return driver
