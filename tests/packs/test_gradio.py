"""The hub's Gradio pack, on a real Gradio. `CTXPORT_GRADIO` names a Python that has it."""

import os
import socket
import subprocess
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from every_site.options_page import consent, registered
from page.steps import body, front_matter, transcript
from tools.lab import Lab

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(600)]

APP = Path(__file__).with_name("gradio_chat.py")
RICH = "**High** water:\n\n```python\nprint(6.2)\n```\n\n| Port | Time |\n| --- | --- |\n| Brest | 06:10 |"
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
OFFLINE = {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_OFFLINE": "1", "PYTHONPATH": ""}
STATE = "return [document.querySelectorAll('.bot-row').length, !!document.querySelector('.stop-button')]"


@pytest.fixture
def origin(tmp_path):
    python = os.environ.get("CTXPORT_GRADIO") or pytest.skip("set CTXPORT_GRADIO to a Python that has gradio")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | OFFLINE | {"GRADIO_TEMP_DIR": str(tmp_path / "gradio")}
    with subprocess.Popen([python, "-u", APP, str(port)], env=environment, stdout=subprocess.PIPE) as process:
        try:
            assert any(b"Running on" in line for line in process.stdout)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def ask(user, prompt, stalls=False):
    answers = user.run(STATE)[0]
    user.wait(lambda: user.run("return document.querySelector('textarea')"), "the app", 90).send_keys(
        prompt, Keys.ENTER
    )
    user.wait(lambda: user.run(STATE) == [answers + 1, stalls], "the answer", 60)


def test_a_chat_interface_is_copied(origin, tmp_path, built_extension, server):
    lab = Lab(tmp_path, built_extension)
    lab.cli("site", "install", "gradio")
    with lab.start(server, flags=(ONLY_LOOPBACK,)) as user:
        consent(user, origin)
        user.open_extension_page("options.html")
        field = user.wait(lambda: user.run("return document.querySelector('#servers input[aria-label*=Gradio]')"))
        field.send_keys(origin, Keys.ENTER)
        user.wait(lambda: registered(user), "the server's script")
        user.open(origin)
        for prompt in ["A *tide* table", "Think", "File"]:
            ask(user, prompt)
        user.click("copy-button")
        assert (user.outcome().state, front_matter(user.clipboard())["title"]) == ("success", "Tides")
        turns = ["A *tide* table", RICH, "Think", "First.\n\nSecond.", "File", "[File: gradio_chat.py]"]
        assert body(user.clipboard()) == transcript(turns)
        user.dismiss_toast()
        ask(user, "Stall", stalls=True)
        user.click("copy-button")
        assert "still being written" in user.outcome().text
