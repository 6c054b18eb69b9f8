import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ctxport.desktop.cli import make_app
from ctxport.desktop.imports import stream
from sites.replies import chatgpt_reply, node


def chat(text):
    return chatgpt_reply(node("user", text), chat_id=text[:9])


def convert(path):
    return CliRunner().invoke(make_app("convert"), ["convert", str(path), "-o", str(path.parent / "out")])


def pack(path, members, method=zipfile.ZIP_DEFLATED, declared=None):
    with zipfile.ZipFile(path, "w", method) as archive:
        for number, data in enumerate(members):
            archive.writestr(f"conversations-{number}.json", data)
            archive.filelist[-1].file_size = declared or len(data)
    return path


@pytest.mark.parametrize(
    ("count", "size", "options", "cause"),
    [
        (2, 33 << 20, {}, "would unpack to 66 MB, over 200 times its size"),
        (1, 10, {"declared": 33 << 30}, "would unpack to over 32 GB"),
        (1, 1 << 20, {"declared": 10}, "Bad CRC"),
        (1, 10, {"method": zipfile.ZIP_BZIP2}, "another method than Deflate"),
    ],
    ids=["in pieces", "huge", "lying about its size", "bzip2"],
)
def test_a_zip_bomb_is_refused(tmp_path, count, size, options, cause):
    result = convert(pack(tmp_path / "a.zip", [b" " * size] * count, **options))
    assert result.exit_code == 1
    assert cause in result.stderr


def test_a_small_export_may_pack_very_well(tmp_path):
    assert convert(pack(tmp_path / "a.zip", [json.dumps(chat("a" * 1_000_000))])).exit_code == 0


def test_the_limit_is_on_one_conversation_and_keeps_those_before(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "MOST_CONVERSATION_MB", 1)
    chats = [chat(letter * 700_000) for letter in "ab"] + [chat("c" * 2_000_000)]
    (tmp_path / "a.json").write_text(json.dumps(chats), encoding="utf-8")
    result = convert(tmp_path / "a.json")
    assert (result.exit_code, len(list((tmp_path / "out").glob("*).md")))) == (1, 2)
    assert "a conversation of over 1 MB" in result.stderr


_ONE_LONG_STRING = """
import io
from ctxport.desktop.imports.stream import read_items
from limits.growth import Line, is_steep

def read(text):
    assert list(read_items(io.BytesIO(f'["{text}"]'.encode()))) == [text]

print([unit for unit in ["a", "a "] if is_steep(read, Line(unit), 8_000_000)])
"""


def test_one_long_string_is_read_in_linear_time():
    """In a new process. In this one, the short text would reuse freed memory, and only the long one pay for pages."""
    steep = subprocess.check_output([sys.executable, "-c", _ONE_LONG_STRING], cwd=Path(__file__).parents[1], text=True)
    assert steep == "[]\n"
