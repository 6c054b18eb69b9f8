"""Try the extension without an account."""

import contextlib
import os
import sys
import time
from pathlib import Path

from selenium.common.exceptions import WebDriverException

from ctxport.toolchain.sites import load_sites
from standins import samples
from standins.chrome import NoBrowserError, Options, launch
from standins.server import Server
from standins.user import User

INVITATION = """\
Chrome is open on local stand-ins with sample chats. It cannot reach any other site.
{addresses}

Click the copy button in the header, or hover over a chat in the sidebar. Tick its box to copy several at once.
Close the window, or press Ctrl+C here, to finish."""


def has_display() -> bool:
    return sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def run_demo(extension: Path) -> int:
    """Returns the exit code."""
    headed = has_display()
    with Server() as server:
        # A self-hosted site shows no controls until its address is added in the settings.
        hosted = [key for key, entry in load_sites().items() if not entry["manifest"]["urls"].get("self_hosted")]
        shown = [site for site in server.sites.values() if site.id in hosted]
        first_chats = {site.name: site.url_of(samples.fill(site)[0]) for site in shown}
        for site in server.sites.values():
            site.theme = "system"
        try:
            with launch(server, extension, Options(headed=headed, throttle_timers=True)) as user:
                user.open(next(iter(first_chats.values())))
                return _invite(user, first_chats) if headed else _copy_one(user)
        except (NoBrowserError, TimeoutError, WebDriverException) as error:
            print(f"The demo failed: {error}", file=sys.stderr)
            return 1


def _invite(user: User, first_chats: dict[str, str]) -> int:
    addresses = "\n".join(f"  {name}: {url}" for name, url in first_chats.items())
    print(INVITATION.format(addresses=addresses), flush=True)
    with contextlib.suppress(KeyboardInterrupt, WebDriverException):
        while user.driver.window_handles:
            time.sleep(0.5)
    return 0


def _copy_one(user: User) -> int:
    print(f"No display, so a headless Chrome clicks the copy button on a stand-in of {user.driver.current_url}")
    user.click("copy-button")
    toast = user.outcome()
    message = " ".join(toast.text.split())
    if toast.state == "error":
        print(f"The copy failed: {message}", file=sys.stderr)
        return 1
    print(f"The page says: {message}\nThe clipboard holds:\n\n{user.clipboard()}")
    return 0
