"""Which configuration file Claude Desktop reads. With the wrong one, a server never appears and nothing is logged."""

import json
import os
from pathlib import Path

from ctxport.core.manifest.paths import get_by_path

_NAME = "claude_desktop_config.json"


def _windows_files() -> tuple[list[Path], Path]:
    """Those of its MSIX packages, and that of the classic install."""
    local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local")
    roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    packages = sorted((local / "Packages").glob("Claude_*/"))
    return [package / "LocalCache/Roaming/Claude" / _NAME for package in packages], roaming / "Claude" / _NAME


def files_in_use(platform: str) -> list[Path]:
    """Several, where several packages qualify."""
    if platform == "darwin":
        return [Path.home() / "Library/Application Support/Claude" / _NAME]
    if platform != "win32":
        return []
    packaged, classic = _windows_files()
    if existing := [file for file in packaged if file.exists()]:
        return existing
    return packaged if packaged and not classic.exists() else [classic]


def ignored_files(platform: str) -> list[Path]:
    if platform != "win32":
        return []
    packaged, classic = _windows_files()
    return [file for file in [*packaged, classic] if file not in files_in_use(platform)]


def command_in(file: Path) -> str | None:
    """The command by which the file starts CtxPort, if it does. A file that is not JSON raises ValueError."""
    try:
        servers = get_by_path(json.loads(file.read_bytes()), "mcpServers")
    except OSError:
        return None
    for name, entry in servers.items() if isinstance(servers, dict) else []:
        command = get_by_path(entry, "command")
        if isinstance(command, str) and (name == "ctxport" or Path(command).stem in ("ctxport", "webmcp")):
            return command
    return None
