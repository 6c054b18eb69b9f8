"""The checks behind `ctxport doctor`, in the order that a message travels."""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from typing import Literal, NamedTuple

from ctxport import locations
from ctxport.core.errors import CtxPortError
from ctxport.desktop.library.database import LibraryError, library_path, opened
from ctxport.desktop.link import registration
from ctxport.desktop.link.client import Browser, Link
from ctxport.desktop.tool_adapters import store
from ctxport.desktop.tool_adapters.in_extension import site_hosts
from ctxport.desktop.tool_adapters.live import ALLOW_USER_SCRIPTS, built_version, runs_what_is_installed
from ctxport.desktop.traps import traps
from ctxport.protocol.tools import ADAPTERS_STATUS

_SETUP = "Run `ctxport setup`."
_RELOAD = "Reload CtxPort at chrome://extensions."


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    text: str
    fix: str = ""


def findings(platform: str = sys.platform) -> Iterator[Finding]:
    yield from (Finding("FAIL" if trap.is_certain else "note", trap.text, trap.fix) for trap in traps(platform))
    yield _data_folder()
    yield from _library()
    yield _extension()
    yield from _adapters()
    yield from _registrations(platform)
    yield _launcher()
    yield from asyncio.run(_browsers())


def _data_folder() -> Finding:
    folder = locations.data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        fix = "Make it a folder that you can write to, or set CTXPORT_HOME to another."
        return Finding("FAIL", f"The data folder {folder} cannot be written: {error.strerror}.", fix)
    return Finding("ok", f"The data folder is {folder}.")


def _library() -> Iterator[Finding]:
    path = library_path()
    try:
        if not path.exists():
            return
        with opened() as db:
            [verdict] = db.execute("PRAGMA quick_check(1)").fetchone()
    except (LibraryError, OSError) as error:
        yield Finding("FAIL", str(error))
        return
    if verdict == "ok":
        yield Finding("ok", f"The library at {path} is sound.")
    else:
        yield Finding("FAIL", f"The library at {path} is damaged.", "Move it away, and put a backup in its place.")


def _extension() -> Finding:
    folder, built = locations.extension_folder(), built_version()
    if built == version("ctxport"):
        try:
            site_hosts(folder)
        except (store.AdapterError, OSError):
            return Finding("FAIL", f"The extension in {folder} has a damaged sites.json.", "Run `ctxport build`.")
        return Finding("ok", f"The extension is built in {folder}.")
    state = f"is version {built}, not {version('ctxport')}" if built else "is not built"
    return Finding("FAIL", f"The extension in {folder} {state}.", "Run `ctxport extension-path`.")


def _adapters() -> Iterator[Finding]:
    adapters, faults = store.survey()
    yield Finding("ok", f"Installed adapters: {', '.join(adapter.id for adapter in adapters) or 'none'}.")
    for fault in faults:
        yield Finding("FAIL", fault)


def _registrations(platform: str) -> Iterator[Finding]:
    targets = registration.find_targets(platform)
    if not targets:
        yield Finding("FAIL", "There is no browser to register with.", registration.NONE_FOUND)
    for target in targets:
        yield _registration(target, platform)
    for name in registration.sandboxed_browsers():
        yield Finding("note", f"{name} is confined and cannot start a native host.")


def _registration(target: registration.Target, platform: str) -> Finding:
    try:
        fault = registration.registration_fault(target, platform)
    except PermissionError as error:
        text = f"{target.name} is installed, but cannot be checked: {error.strerror}: {error.filename}."
        return Finding("note", text, registration.access_remedy(platform))
    if fault:
        return Finding("FAIL", f"The host is not registered with {target.name}: {fault}.", _SETUP)
    return Finding("ok", f"The host is registered with {target.name}.")


def _launcher() -> Finding:
    launcher = registration.launcher_path()
    # A browser gives its host a minimal PATH, and none of what a shell's profile sets for Python.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment |= {} if sys.platform == "win32" else {"PATH": os.defpath}
    try:
        run = subprocess.run(
            [launcher, "--check"], stdin=subprocess.DEVNULL, capture_output=True, timeout=20, env=environment
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Finding("FAIL", f"The host {launcher} cannot be started: {getattr(error, 'strerror', error)}.", _SETUP)
    if run.returncode != 0:
        reason = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Finding("FAIL", f"The host stops at once. Has its Python moved? It says: {reason}", _SETUP)
    if run.stdout != os.fsencode(locations.data_folder()):
        return Finding("FAIL", f"The host should print this data folder alone, but prints {run.stdout!r}.", _SETUP)
    return Finding("ok", "The host starts.")


async def _browsers() -> list[Finding]:
    async with Link() as link:
        found = [finding for browser in await link.browsers() for finding in await _browser(browser)]
    fix = (
        f"Once the checks above pass, open the browser, load {locations.extension_folder()} at chrome://extensions, "
        "and click CtxPort's toolbar icon: the popup gives the browser's reason. "
        "A browser started with --user-data-dir needs `ctxport setup --user-data-dir FOLDER`, "
        "and CtxPort from the ZIP or the store needs `ctxport setup --extension-id ID`."
    )
    return found or [Finding("FAIL", "No browser is connected.", fix)]


async def _browser(browser: Browser) -> list[Finding]:
    try:
        status = await browser.request(ADAPTERS_STATUS.of(None), timeout=15)
    except CtxPortError as error:
        if error.kind == "outdated":
            return [Finding("FAIL", f"{browser.name} is connected, but runs another release.", error.message)]
        return [Finding("FAIL", f"{browser.name} is connected, but its extension does not answer. {error}", _RELOAD)]
    found = [Finding("ok", f"{browser.name} is connected and answers.")]
    if browser.extension_version != version("ctxport"):
        found.append(Finding("FAIL", f"It runs version {browser.extension_version} of the extension.", _RELOAD))
    if not runs_what_is_installed(status):
        found.append(Finding("FAIL", "It runs other adapters than are installed.", "Run `ctxport adapter refresh`."))
    if status["user_scripts"]:
        found.append(Finding("ok", "It allows user scripts."))
    else:
        verdict: Literal["FAIL", "note"] = "FAIL" if store.installed_ids() else "note"
        found.append(Finding(verdict, "It does not allow user scripts, which adapters need.", ALLOW_USER_SCRIPTS))
    for page in status["pages"]:
        found += [
            Finding("note", f"{page['adapter']} on {page['origin']}: {problem['message']}")
            for problem in page["problems"]
        ]
    return found
