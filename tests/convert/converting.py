"""Small exports, and the command that converts them."""

import io
import json
import zipfile
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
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
    return CliRunner().invoke(make_app("convert"), ["convert", *arguments], catch_exceptions=False)


def written(folder="out"):
    """All but the index and the subfolders."""
    paths = [path for path in Path(folder).glob("*") if path.stem not in ("index", "files", "replaced")]
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def state(folder="out"):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns, path.stat().st_ino) for path in files}


def links(path):
    """Of links and images, as a CommonMark parser finds them."""
    tokens = MarkdownIt().parse(Path(path).read_text(encoding="utf-8"))
    inline = [child for token in tokens for child in token.children or []]
    return [unquote(child.attrs[key]) for child in inline for key in ("href", "src") if key in child.attrs]
