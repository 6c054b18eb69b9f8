"""Telling browsers where the native host is."""

import contextlib
import json
import os
import shlex
import stat
import sys
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from ctxport import locations
from ctxport.desktop.atomic import write_atomically
from ctxport.desktop.terminal import warn
from ctxport.desktop.tool_adapters.store import AdapterError, parse
from ctxport.extension_id import EXTENSION_ID
from ctxport.protocol.link import HOST_NAME

NONE_FOUND = (
    "Found no Chrome, Chromium, Edge or Brave. Start yours once and run `ctxport setup` again, "
    "or name its folder with --user-data-dir."
)

# Each browser's user data folder on Linux, macOS and Windows, and its key in the Windows registry.
_BROWSERS = {
    "Chrome": ("google-chrome", "Google/Chrome", "Google/Chrome/User Data", r"Google\Chrome"),
    "Chrome Beta": ("google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta/User Data", r"Google\Chrome"),
    "Chrome Dev": ("google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev/User Data", r"Google\Chrome"),
    "Chromium": ("chromium", "Chromium", "Chromium/User Data", "Chromium"),
    "Edge": ("microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data", r"Microsoft\Edge"),
    "Brave": (
        "BraveSoftware/Brave-Browser",
        "BraveSoftware/Brave-Browser",
        "BraveSoftware/Brave-Browser/User Data",
        r"BraveSoftware\Brave-Browser",
    ),
}


@dataclass(frozen=True)
class Target:
    """A browser, with the files and Windows registry keys through which it looks for a host."""

    name: str
    manifests: tuple[Path, ...]
    registry_keys: tuple[str, ...] = ()


class _Remembered(BaseModel):
    """What earlier setups were given."""

    folders: list[Path]
    extension_ids: list[str] = []


def _host_folder() -> Path:
    return locations.data_folder() / "host"


def launcher_path(platform: str = sys.platform) -> Path:
    return _host_folder() / ("ctxport-host.bat" if platform == "win32" else "ctxport-host")


def _manifest_in(user_data: Path) -> Path:
    return user_data / "NativeMessagingHosts" / f"{HOST_NAME}.json"


def _windows_target(name: str, vendor: str) -> Target:
    # Chrome's key as well, which the other browsers fall back on, and which may be the only one that Brave reads.
    vendors = dict.fromkeys([vendor, _BROWSERS["Chrome"][3]])
    keys = tuple(rf"Software\{each}\NativeMessagingHosts\{HOST_NAME}" for each in vendors)
    return Target(name, (_host_folder() / f"{HOST_NAME}.json",), keys)


def custom_target(user_data: Path, platform: str = sys.platform) -> Target:
    """A browser started with `--user-data-dir`."""
    if platform == "win32":
        return _windows_target(str(user_data), _BROWSERS["Chromium"][3])
    return Target(str(user_data), (_manifest_in(user_data),))


def find_targets(platform: str = sys.platform) -> list[Target]:
    """The browsers that this user has run, and the folders that an earlier setup was given."""
    found = []
    for name, (linux, macos, windows, vendor) in _BROWSERS.items():
        if platform == "win32":
            if (Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local") / windows).is_dir():
                found.append(_windows_target(name, vendor))
        elif platform == "darwin":
            base = Path.home() / "Library/Application Support"
            # Brave on macOS looks in Chrome's folder.
            folders = [macos, _BROWSERS["Chrome"][1]] if name == "Brave" else [macos]
            if _is_there(base / macos):
                found.append(Target(name, tuple(_manifest_in(base / folder) for folder in folders)))
        elif (folder := Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / linux).is_dir():
            found.append(Target(name, (_manifest_in(folder),)))
    return found + [custom_target(folder, platform) for folder in _remembered().folders if _is_there(folder)]


def _is_there(folder: Path) -> bool:
    """macOS can refuse other programs a browser's folder, which does not mean that it is not installed."""
    try:
        return stat.S_ISDIR(folder.stat().st_mode)
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)


def access_remedy(platform: str) -> str:
    if platform == "darwin":
        return "Give your terminal Full Disk Access in System Settings, under Privacy & Security, and run this again."
    return "Give your user access to it, and run this again."


def sandboxed_browsers() -> list[str]:
    """Snap and Flatpak browsers, whose confinement keeps them from starting a host."""
    folders = {
        "Chromium (Snap)": "snap/chromium",
        "Brave (Snap)": "snap/brave",
        "Chrome (Flatpak)": ".var/app/com.google.Chrome",
        "Chromium (Flatpak)": ".var/app/org.chromium.Chromium",
        "Edge (Flatpak)": ".var/app/com.microsoft.Edge",
        "Brave (Flatpak)": ".var/app/com.brave.Browser",
    }
    return [name for name, folder in folders.items() if (Path.home() / folder).is_dir()]


def _remembered() -> _Remembered:
    file = _host_folder() / "folders.json"
    try:
        return parse(_Remembered, file.read_bytes(), file)
    except FileNotFoundError:
        pass
    except (AdapterError, OSError) as error:
        warn(f"{error}. Delete it, and repeat any `ctxport setup --user-data-dir` or `--extension-id`.")
    return _Remembered(folders=[])


def remember(folders: list[Path], extension_ids: list[str]) -> None:
    earlier = _remembered()
    every = {
        "folders": sorted({str(folder) for folder in [*earlier.folders, *folders]}),
        "extension_ids": sorted({*earlier.extension_ids, *extension_ids}),
    }
    write_atomically(_host_folder() / "folders.json", json.dumps({"version": 1, **every}))


def launcher_text(platform: str = sys.platform) -> str:
    """The browser passes on its own environment, so the launcher names the interpreter and the folders."""
    folders = {"CTXPORT_HOME": str(locations.data_folder()), "CTXPORT_EXTENSION": str(locations.extension_folder())}
    arguments = "-P -m ctxport.desktop.link.host"
    if platform == "win32":
        settings = "".join(f'set "{name}={folder}"\r\n'.replace("%", "%%") for name, folder in folders.items())
        python = sys.executable.replace("%", "%%")
        return f'@echo off\r\nchcp 65001 >nul <nul\r\n{settings}"{python}" {arguments} %*\r\n'
    settings = "".join(f"export {name}={shlex.quote(folder)}\n" for name, folder in folders.items())
    return f'#!/bin/sh\n{settings}exec {shlex.quote(sys.executable)} {arguments} "$@"\n'


def _manifest(platform: str) -> dict[str, object]:
    return {
        "name": HOST_NAME,
        "description": "Connects CtxPort's command line and MCP server to the extension",
        "path": str(launcher_path(platform)),
        "type": "stdio",
        "allowed_origins": [f"chrome-extension://{each}/" for each in [EXTENSION_ID, *_remembered().extension_ids]],
    }


def register(target: Target, platform: str = sys.platform) -> None:
    write_atomically(launcher_path(platform), launcher_text(platform))
    launcher_path(platform).chmod(0o700)
    for manifest in target.manifests:
        write_atomically(manifest, json.dumps(_manifest(platform), indent=2))
    for key in target.registry_keys:
        _set_key(key, str(target.manifests[0]))


def unregister(target: Target) -> bool:
    """Whether there was anything to remove."""
    keys = [key for key in target.registry_keys if _read_key(key) is not None]
    files = [manifest for manifest in target.manifests if manifest.exists()]
    for key in keys:
        _set_key(key, None)
    for manifest in files:
        manifest.unlink()
    return bool(keys or files)


def remove_launcher() -> None:
    launcher_path().unlink(missing_ok=True)
    (_host_folder() / "folders.json").unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        _host_folder().rmdir()


def registration_fault(target: Target, platform: str = sys.platform) -> str | None:
    """Raises PermissionError where it may not look."""
    for key in target.registry_keys:
        if _read_key(key) != str(target.manifests[0]):
            return rf"the registry key HKEY_CURRENT_USER\{key} is missing or names another file"
    for manifest in target.manifests:
        try:
            found = json.loads(manifest.read_text(encoding="utf-8"))
        except FileNotFoundError:
            return f"{manifest} is missing"
        except PermissionError:
            raise
        except (OSError, ValueError, RecursionError) as error:
            return f"{manifest} cannot be read ({error})"
        if found != _manifest(platform):
            return f"{manifest} names another data folder or another extension"
    return None


if sys.platform == "win32":
    import winreg

    def _read_key(key: str) -> str | None:
        try:
            return winreg.QueryValue(winreg.HKEY_CURRENT_USER, key)
        except FileNotFoundError:
            return None

    def _set_key(key: str, value: str | None) -> None:
        if value is None:
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
        else:
            winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, value)

else:

    def _read_key(key: str) -> str | None:
        raise OSError("Only Windows has a registry.")

    def _set_key(key: str, value: str | None) -> None:
        raise OSError("Only Windows has a registry.")
