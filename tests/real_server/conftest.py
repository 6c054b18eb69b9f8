"""A real Open WebUI, offline and on loopback. docs/self-hosted.md says how to install it and run these."""

import os
import secrets
import socket
import subprocess
import time
from pathlib import Path

import pytest

from every_site.options_page import add_server
from real_server.model import Model
from real_server.open_webui import RealServer
from standins.chats import new_id
from standins.chrome import Options, launch

THE_APPS_OWN = ("/manifest.json - Manifest:", "svelte.dev/e/derived_inert")  # warnings in the console
OFFLINE = {
    "OFFLINE_MODE": "true",
    "HF_HUB_OFFLINE": "1",
    "ENABLE_OLLAMA_API": "false",
    "ENABLE_TITLE_GENERATION": "false",
    "ENABLE_TAGS_GENERATION": "false",
    "ENABLE_FOLLOW_UP_GENERATION": "false",
    "ENABLE_VERSION_UPDATE_CHECK": "false",
    "ANONYMIZED_TELEMETRY": "false",
    "RAG_EMBEDDING_MODEL": "",
}


@pytest.fixture(scope="session")
def model():
    with Model() as model:
        yield model


@pytest.fixture(scope="session")
def real(tmp_path_factory, model):
    program = os.environ.get("CTXPORT_OPEN_WEBUI") or pytest.skip("set CTXPORT_OPEN_WEBUI to the open-webui program")
    folder = tmp_path_factory.mktemp("open-webui")
    with socket.create_server(("127.0.0.1", 0)) as free:
        real = RealServer(free.getsockname()[1])
    command = [Path(program).resolve(), "serve", "--host", "127.0.0.1", "--port", str(real.port)]
    environment = os.environ | OFFLINE | {"DATA_DIR": str(folder), "WEBUI_SECRET_KEY": secrets.token_hex(32)}
    environment |= {"OPENAI_API_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
    log = folder / "server.log"
    with (
        log.open("wb") as out,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=out) as process,
    ):
        try:
            while not real.is_up():
                assert process.poll() is None, log.read_text(encoding="utf-8")
                time.sleep(0.5)
            account = {"name": "Demo", "email": "demo@example.org", "password": f"Aa1-{new_id()}"}
            real.token = real.call("/api/v1/auths/signup", account)["token"]
            version = real.call("/api/version")["version"]
            real.call("/api/v1/users/user/settings/update", {"ui": {"version": version, "showChangelog": False}})
            yield real
        finally:
            process.kill()


@pytest.fixture(scope="session")
def owner(real, server, extension):
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with launch(server, extension, Options(flags=(only_loopback,))) as user:
        add_server(user, real.origin)
        user.open(real.origin + "/robots.txt")
        user.run("localStorage.token = arguments[0]; localStorage.sidebar = 'true'", real.token)
        yield user


@pytest.fixture(autouse=True)
def last_screen(owner, tmp_path):
    yield
    owner.screenshot(tmp_path / "last-screen.png")
    assert [message for message in owner.errors() if not any(mark in message for mark in THE_APPS_OWN)] == []
