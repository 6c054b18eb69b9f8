"""Find Chrome or Chromium and its driver, or get them."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.selenium_manager import SeleniumManager

COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC_APPS = ("Chromium", "Google Chrome for Testing", "Google Chrome")
WINDOWS_FOLDERS = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")


class NoBrowserError(RuntimeError):
    pass


class Installation(NamedTuple):
    browser: str
    driver: str


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def find_browser() -> str | None:
    if chosen := os.environ.get("CTXPORT_CHROME"):
        if found := shutil.which(chosen):
            return found
        raise NoBrowserError(f"CTXPORT_CHROME is {chosen}, which is not a program. Correct it or unset it.")
    candidates = list(COMMANDS)
    if sys.platform == "darwin":
        folders = (Path("/Applications"), Path.home() / "Applications")
        candidates += [f"{folder}/{app}.app/Contents/MacOS/{app}" for app in MAC_APPS for folder in folders]
    if sys.platform == "win32":
        roots = [os.environ[name] for name in WINDOWS_FOLDERS if name in os.environ]
        candidates += [
            rf"{root}\{app}\Application\chrome.exe" for app in ("Chromium", r"Google\Chrome") for root in roots
        ]
    return next(filter(None, map(shutil.which, candidates)), None)


@functools.cache
def ensure_browser() -> Installation:
    """What is installed, else Debian's packages when root, else what Selenium Manager downloads."""
    found = _installed()
    if not found and is_root() and shutil.which("apt-get") and _debian_would_do():
        _install_packages("chromium", "chromium-driver", "fonts-dejavu-core")
        found = _installed()
    return found or _download()


def ensure_unzip() -> None:
    """The tests unpack exports as users do. Where it cannot be had, they skip."""
    if not shutil.which("unzip") and is_root() and shutil.which("apt-get"):
        _install_packages("unzip")


def _installed() -> Installation | None:
    browser, driver = find_browser(), shutil.which("chromedriver")
    # A distribution updates its Chromium and its driver together. Google Chrome updates alone.
    if browser and driver and (_is_chromium(browser) or _major_version(browser) == _major_version(driver)):
        return Installation(browser, driver)
    return None


def _is_chromium(browser: str) -> bool:
    return Path(browser).name.startswith("chromium")


def _debian_would_do() -> bool:
    browser = find_browser()
    return browser is None or _is_chromium(browser)


def _major_version(program: str) -> str:
    if sys.platform == "win32":
        return program  # chrome.exe prints no version; Selenium Manager knows how to ask
    words = subprocess.run([program, "--version"], capture_output=True, encoding="utf-8", check=False).stdout.split()
    return next((word.partition(".")[0] for word in words if word[0].isdigit()), program)


def _install_packages(*names: str) -> None:
    print(f"Installing Debian's {', '.join(names)} ...", flush=True)
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    install = ["install", "--yes", "--no-install-recommends", *names]
    for arguments in (["update"], install):
        subprocess.run(["apt-get", "-qq", *arguments], env=environment, stdout=subprocess.DEVNULL, check=False)


def _download() -> Installation:
    browser = find_browser()
    arguments = ["--browser", "chrome", "--avoid-stats", "--skip-driver-in-path"]
    try:
        paths = SeleniumManager().binary_paths(arguments + (["--browser-path", browser] if browser else []))
    except WebDriverException as error:
        missing = f"a chromedriver for {browser}" if browser else "Chrome"
        raise NoBrowserError(
            f"Could not download {missing}. Install Chrome or Chromium, put a matching chromedriver on PATH, "
            f"and set CTXPORT_CHROME if the browser is in an unusual place.\n{error.msg}"
        ) from error
    return Installation(paths["browser_path"], paths["driver_path"])
