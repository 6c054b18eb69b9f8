"""Small exports, and the command that converts them."""

import io
import json
import zipfile
from pathlib import Path

from typer.testing import CliRunner

from ctxport.desktop.cli import make_app
from sites.replies import chatgpt_reply, node


def chat(number, text="Hello 潮", title="A chat"):
    return chatgpt_reply(node("user", text), node("assistant", "Hi"), title=title, chat_id=f"c-{number}")


def _encoded(value):
    return value if isinstance(value, bytes) else json.dumps(value).encode()


def save(name, value):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(_encoded(value))
    return name


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, value in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, _encoded(value))
    return packed.getvalue()


def convert(*arguments):
    return CliRunner().invoke(make_app(), ["convert", *arguments], catch_exceptions=False)


def written(folder="out"):
    return {path.name: path.read_text(encoding="utf-8") for path in Path(folder).glob("*")}
