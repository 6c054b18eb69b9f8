"""What to put in each MCP client so that it starts this server."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from ctxport import locations
from ctxport.desktop.mcp.claude_desktop import files_in_use


def _command() -> list[str]:
    """In full, because a client has a PATH of its own."""
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))]
    script = shutil.which("ctxport", path=os.pathsep.join(folders))
    return (
        [str(Path(script).absolute()), "mcp"] if script else [sys.executable, "-P", "-m", "ctxport.desktop.cli", "mcp"]
    )


def _environment() -> dict[str, str]:
    """Clients pass on little of their own environment, so whatever moves a folder is spelled out."""
    moved = {}
    if os.environ.get("CTXPORT_HOME") or os.environ.get("XDG_DATA_HOME"):
        moved["CTXPORT_HOME"] = str(locations.data_folder())
    if os.environ.get("CTXPORT_EXTENSION"):
        moved["CTXPORT_EXTENSION"] = str(locations.extension_folder())
    return moved


def client_configurations(platform: str = sys.platform) -> str:
    command, environment = _command(), _environment()
    files = " and ".join(map(str, files_in_use(platform))) or "claude_desktop_config.json"
    variables = [word for name, value in environment.items() for word in ("--env", f"{name}={value}")]
    words = ["claude", "mcp", "add", *variables, "--scope", "user", "ctxport", "--", *command]
    entry = {"command": command[0], "args": command[1:], **({"env": environment} if environment else {})}
    return "\n".join(
        [
            "For Claude Code, run:",
            "",
            subprocess.list2cmdline(words) if platform == "win32" else shlex.join(words),
            "",
            f"For Claude Desktop ({files}) or Cursor (~/.cursor/mcp.json), add:",
            "",
            json.dumps({"mcpServers": {"ctxport": entry}}, indent=2, ensure_ascii=False),
            "",
            'Then tick "AI clients may read" for each site that you want to open, under Sites in CtxPort\'s options.',
        ]
    )
