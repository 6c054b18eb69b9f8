"""An installed CtxPort, used away from the checkout."""

import json
import os
import subprocess
import sys

from sites.replies import chatgpt_reply, node

BIN = "Scripts" if os.name == "nt" else "bin"
PYTHON = os.environ.get("CTXPORT_PYTHON", sys.executable)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def succeed(*command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


class Installed:
    def __init__(self, command, folder, **environment):
        self.command = command
        self.folder = folder
        self.home = folder / "données 潮"
        own = ("CTXPORT", "WEBMCP", "PYTHONDONTWRITEBYTECODE")
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(own)}
        self._options = {"cwd": folder, "env": inherited | environment | {"CTXPORT_HOME": str(self.home)}}

    def run(self, *arguments):
        return succeed(*self.command, *arguments, **self._options)

    def check_build(self, expected):
        assert "Load unpacked" in self.run("build")
        assert self.run("extension-path").strip() == str(self.home.resolve() / "chrome")
        assert contents(self.home / "chrome") == contents(expected)

    def check_convert(self):
        (self.folder / "a.json").write_text(json.dumps(chatgpt_reply(node("user", "Hello 潮"))), encoding="utf-8")
        assert self.run("convert", "a.json").endswith("## User\n\nHello 潮\n")

    def check_adapter_install(self):
        adapter = self.run("adapter", "list", "--hub").split()[0]
        self.run("adapter", "install", adapter)
        assert list((self.home / "chrome" / "adapters").glob(f"adapter-{adapter}.*.js"))

    def check_mcp(self):
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen([*self.command, "mcp"], **pipes, **self._options) as server:

            def send(**message):
                print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
                return "id" in message and json.loads(server.stdout.readline())["result"]

            send(id=1, method="initialize", params=hello)
            send(method="notifications/initialized")
            assert send(id=2, method="tools/list")["tools"]
        assert server.returncode == 0
