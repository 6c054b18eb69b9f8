"""Carries a change in the data folder to the unpacked extension, and on to the browsers that run it."""

import json
from importlib.metadata import version
from pathlib import Path

from ctxport import locations
from ctxport.core.errors import CtxPortError
from ctxport.desktop.link.client import Browser, Link
from ctxport.desktop.tool_adapters.in_extension import add_adapters
from ctxport.desktop.tool_adapters.store import AdapterError, installed_adapters
from ctxport.extension_id import EXTENSION_ID
from ctxport.protocol.tools import RELOAD_ADAPTERS, AdaptersStatus

ALLOW_USER_SCRIPTS = (
    f'Open chrome://extensions/?id={EXTENSION_ID} and turn on "Allow user scripts" '
    '(before Chrome 138: turn on "Developer mode" at chrome://extensions).'
)
_RESTART_SECONDS = 15


def built_version() -> str | None:
    try:
        return str(json.loads((locations.extension_folder() / "manifest.json").read_text(encoding="utf-8"))["version"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None


def ready_extension() -> Path:
    """The unpacked extension, built first if it is missing or from another release."""
    if built_version() != version("ctxport"):
        from ctxport.desktop.extension import build_extension

        build_extension(locations.extension_folder())
    return locations.extension_folder()


def update_extension() -> None:
    """With no extension yet there is nothing to do: the build adds the adapters."""
    if built_version():
        add_adapters(ready_extension())


def runs_what_is_installed(status: AdaptersStatus) -> bool:
    wanted = {adapter.id: [adapter.sha256, adapter.match] for adapter in installed_adapters()}
    running = {adapter["id"]: [adapter["sha256"], adapter["match"]] for adapter in status["adapters"]}
    return running == wanted and not status["needs_restart"]


async def reload_browsers() -> list[tuple[str, AdaptersStatus | Exception]]:
    """Each browser's name with its status once the change is live there, or with the error that prevented it."""
    outcomes: list[tuple[str, AdaptersStatus | Exception]] = []
    async with Link() as link:
        for browser in await link.browsers():
            try:
                outcomes.append((browser.name, await _reload(link, browser)))
            except (AdapterError, CtxPortError) as error:
                outcomes.append((browser.name, error))
    return outcomes


async def _reload(link: Link, browser: Browser) -> AdaptersStatus:
    status = await browser.request(RELOAD_ADAPTERS.of(None))
    if status["needs_restart"]:  # the hosts changed, and Chrome reads those only when an extension starts
        try:
            back = await link.browser(
                _RESTART_SECONDS, lambda new: new is not browser and new.profile == browser.profile
            )
        except CtxPortError:
            raise AdapterError(
                "The extension did not come back. Turn on Developer mode at chrome://extensions, then enable CtxPort."
            ) from None
        status = await back.request(RELOAD_ADAPTERS.of(None))
    if not runs_what_is_installed(status):
        raise AdapterError(f"It has loaded CtxPort from another folder. Load {locations.extension_folder()} instead.")
    return status
