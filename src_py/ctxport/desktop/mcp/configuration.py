"""What to put in each MCP client so that it starts this server."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig

from ctxport import locations

_DESKTOP_FILES = {
    "darwin": "~/Library/Application Support/Claude/claude_desktop_config.json",
    "win32": r"%APPDATA%\Claude\claude_desktop_config.json",
}


def _program() -> str:
    """In full, because a client has a PATH of its own."""
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))]
    return shutil.which("ctxport", path=os.pathsep.join(folders)) or shutil.which("ctxport") or "ctxport"


def _environment() -> dict[str, str]:
    """Clients pass on little of their own environment, so whatever moves a folder is spelled out."""
    moved = {}
    if os.environ.get("CTXPORT_HOME") or os.environ.get("XDG_DATA_HOME"):
        moved["CTXPORT_HOME"] = str(locations.data_folder())
    if os.environ.get("CTXPORT_EXTENSION"):
        moved["CTXPORT_EXTENSION"] = str(locations.extension_folder())
    return moved


def client_configurations(platform: str = sys.platform) -> str:
    program, environment = _program(), _environment()
    variables = [word for name, value in environment.items() for word in ("--env", f"{name}={value}")]
    words = ["claude", "mcp", "add", *variables, "--scope", "user", "ctxport", "--", program, "mcp"]
    entry = {"command": program, "args": ["mcp"], **({"env": environment} if environment else {})}
    return "\n".join(
        [
            "For Claude Code, run:",
            "",
            subprocess.list2cmdline(words) if platform == "win32" else shlex.join(words),
            "",
            f"For Claude Desktop ({_DESKTOP_FILES.get(platform, 'claude_desktop_config.json')}) "
            "or Cursor (~/.cursor/mcp.json), add:",
            "",
            json.dumps({"mcpServers": {"ctxport": entry}}, indent=2, ensure_ascii=False),
            "",
            'Then switch on the sites that clients may read, in CtxPort\'s options under "AI clients".',
        ]
    )
