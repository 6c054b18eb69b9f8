"""The reader of large files gives what `json` gives, wherever its chunks end."""

import io
import json

import pytest

from ctxport.desktop.imports import stream
from ctxport.desktop.imports.problems import InputError

ITEMS = [
    {"title": 'a "b" \\ c\n😀 潮', "mapping": {"n": [1.5, -12e-9, 10**20, True, None, {}, []]}, "conversations": 2},
    {},
    [[1], "x y"],
    -12.25,
]


def read(data):
    return list(stream.read_items(io.BytesIO(data)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("spelling", [{}, {"ensure_ascii": False, "indent": "\t"}, {"separators": (",", ":")}])
def test_a_chunk_may_end_anywhere(monkeypatch, encoding, spelling):
    wrapped = {"version": 1.25, "conversations": ITEMS, "more": False}
    for size in range(4, 60):
        monkeypatch.setattr(stream, "_CHUNK", size)
        for whole in (ITEMS, wrapped, [wrapped]):
            assert read(json.dumps(whole, **spelling).encode(encoding)) == ITEMS


def test_an_item_too_deep_for_json_is_read_alike_and_may_be_rescued():
    def innermost(item):
        while "down" in item:
            (item,) = item["down"]
        return item

    data = b'[{"down":[' + b'{"a":1,"down":[' * 5000 + json.dumps({"items": ITEMS}).encode() + b"]}" * 5001 + b",{}]"
    assert list(stream.read_items(io.BytesIO(data), innermost)) == [{"items": ITEMS}, {}]


def test_a_file_that_is_cut_anywhere_ends_too_early():
    data = json.dumps({"conversations": ITEMS, "more": False}).encode()
    for end in range(1, len(data)):
        with pytest.raises(InputError, match=r"^ends too early"):
            read(data[:end])


@pytest.mark.parametrize("text", ['[{"a": 1} {"b": 2}]', '[{"a": 1},]', "{a: 1}", '{"a" 1}', '[{"a": [1,,2]}]', "[1]]"])
def test_a_fault_inside_is_not_taken_for_the_end(text):
    with pytest.raises(InputError, match=r"^is not valid JSON \(Expecting"):
        read(text.encode())


@pytest.mark.parametrize("depth", [501, 5000])
def test_deep_nesting_is_refused(depth):
    assert read(b'{"a":' * 500 + b"1" + b"}" * 500)
    with pytest.raises(InputError, match="nested more than 500"):
        read(b'{"a":' * depth + b"1" + b"}" * depth)
