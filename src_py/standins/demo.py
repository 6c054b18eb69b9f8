"""Try the extension without an account."""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from selenium.common.exceptions import WebDriverException

from ctxport.toolchain.sites import load_sites
from standins import samples
from standins.chrome import Options
from standins.linked import CAN_LINK, CTXPORT, linked, run, turn_sync_on
from standins.server import Server
from standins.user import User

INVITATION = """\
Chrome is open on local stand-ins with sample chats. It cannot reach any other site.
{addresses}

Click the copy button in the header, or hover over a chat in the sidebar. Tick its box to copy several at once.
{library}
Close the window, or press Ctrl+C here, to finish."""
SYNCED = ("chatgpt", "claude", "gemini")


def has_display() -> bool:
    return sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def run_demo(extension: Path) -> int:
    """Returns the exit code."""
    headed = has_display()
    with Server() as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # A self-hosted site shows no controls until its address is added in the settings.
        hosted = [key for key, entry in load_sites().items() if not entry["manifest"]["urls"].get("self_hosted")]
        shown = [site for site in server.sites.values() if site.id in hosted]
        shown.sort(key=lambda site: site.id not in SYNCED)
        first_chats = {site.name: site.url_of(samples.fill(site)[0]) for site in shown}
        for site in server.sites.values():
            site.theme = "system"
        try:
            with linked(server, extension, Path(folder), Options(headed=headed, throttle_timers=True)) as user:
                if CAN_LINK:
                    turn_sync_on(user, *(server.sites[site] for site in SYNCED))
                user.open(next(iter(first_chats.values())))
                return _invite(user, first_chats) if headed else _copy_one(user) or _search_library(Path(folder))
        except (RuntimeError, subprocess.CalledProcessError, TimeoutError, WebDriverException) as error:
            print(f"The demo failed: {error}", file=sys.stderr)
            return 1


def _invite(user: User, first_chats: dict[str, str]) -> int:
    addresses = "\n".join(f"  {name}: {url}" for name, url in first_chats.items())
    library = "The demo has no library on Windows."
    if CAN_LINK:
        user.cdp("Target.createTarget", url=f"chrome-extension://{user.extension_id}/library.html", background=True)
        library = "The second tab is the library, which sync is filling. The popup opens it beside a chat."
    print(INVITATION.format(addresses=addresses, library=library), flush=True)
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


def _search_library(folder: Path) -> int:
    for command in (["sync"], ["search", "how long to wait before a retry", "--limit", "3"]) if CAN_LINK else []:
        print(f"$ {shlex.join(['ctxport', *command])}\n{run(folder, *CTXPORT, *command)}")
    return 0
