"""Microsoft Copilot's activity history, a CSV file from the privacy dashboard. It has no ids."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any, TextIO

from ctxport.core.manifest.paths import time_at
from ctxport.core.model import NO_TEXT, Conversation, Message, Part, Role, text_part, unknown_part
from ctxport.core.runtime.boundary import composed
from ctxport.core.text.fences import outside_code
from ctxport.core.text.maths import dollar_maths
from ctxport.desktop.imports import stream
from ctxport.desktop.imports.formats.format import Format, Sites, abridge, conversation_of, made_up_id, title_of, warn
from ctxport.desktop.imports.formats.grouping import GROUPED_BY_TIME, grouped
from ctxport.desktop.imports.problems import InputError
from ctxport.sites.copilot import SUGGESTION

_COLUMNS = {"conversation": "title", "time": "time", "author": "author", "message": "text"}
_COLUMNS |= {"chatname": "title", "createdat": "time", "messagecontent": "text"}
_ROLES: dict[str, Role] = {"human": "user", "user": "user", "ai": "assistant", "copilot": "assistant"}
_LINES_BEFORE_THE_HEADER = 10
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)[T ]+(\d\d?)(:\d\d.*)")
_SPOILT = ("#NAME?", "#VALUE!", "#REF!", "#ERROR!")
_CUT_AT = 100
_NO_TIME = "because they do not start with the year. The CSV as it was downloaded gives this chat another id."


def _header(text: TextIO) -> tuple[str, list[str]] | None:
    """The separator, which a spreadsheet chooses by country, and what each column holds."""
    for line in islice(iter(lambda: text.readline(1000), ""), _LINES_BEFORE_THE_HEADER):
        for separator in ",;\t|":
            names = [name.strip().strip('"').strip().lower() for name in line.split(separator)]
            found = {_COLUMNS[name] for name in names if name in _COLUMNS}
            if "title" in found and len(found) > 2:
                return separator, [_COLUMNS.get(name, name) for name in names]
    return None


def _fits(start: str) -> bool:
    return _header(io.StringIO(start[: 1000 * _LINES_BEFORE_THE_HEADER], newline="")) is not None


def _rows(text: TextIO) -> Iterator[Any]:
    if not (header := _header(text)):
        raise InputError(f"has over {_LINES_BEFORE_THE_HEADER} lines before its header.")
    separator, columns = header
    if lacking := [name for name, column in _COLUMNS.items() if column not in columns]:
        raise InputError(f"lacks the column {lacking[0].title()}. Give the file as it was downloaded.")
    most = stream.MOST_CONVERSATION_MB << 20
    csv.field_size_limit(most)
    reader = csv.reader(iter(lambda: text.readline(most + 1000), ""), delimiter=separator, strict=True)
    try:
        for cells in reader:
            row = dict.fromkeys(_COLUMNS.values(), "") | dict(zip(columns, cells, strict=False))
            if any(map(str.strip, cells)) and _COLUMNS.get(row["author"].strip().lower()) != "author":
                rest = separator.join(cells[len(columns) :]).strip(separator)
                yield row | ({"text": row["text"] + separator + rest} if rest else {})
    except csv.Error as error:
        fault = f"{error}, {reader.line_num:,} lines below the header"
        raise InputError(f"is not valid CSV ({fault}), and was read no further. Download it again.") from error


def _time(row: dict[str, str]) -> str:
    found = _YEAR_FIRST.fullmatch(row["time"].strip())
    return time_at("{}-{:0>2}-{:0>2}T{:0>2}{}".format(*found.groups()), "") if found else ""


def _gather(rows: Iterator[Any], name: str) -> Iterator[Any]:
    """A chat is known by its start, so it stays the same one when it is renamed or goes on."""
    taken: set[str] = set()
    for chat in grouped((row["title"].strip(), _time(row), row) for row in rows):
        if isinstance(chat, InputError):
            yield chat
            continue
        title, its_rows = chat[0], _prompts_first(chat[1])
        start = [_time(its_rows[0]), composed(its_rows[0]["text"]).split()]
        chat_id = made_up_id(start) if made_up_id(start) not in taken else made_up_id([*start, title])
        taken.add(chat_id)
        yield {"id": chat_id, "title": title, "rows": its_rows}


def _prompts_first(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """An answer has its prompt's time, so a spreadsheet may have sorted the two either way."""
    runs = [list(run) for _, run in groupby(rows, _time)]
    return [
        row for run in runs for row in (sorted(run, key=lambda row: _role(row) != "user") if len(run) == 2 else run)
    ]


def _role(row: dict[str, str]) -> Role | None:
    return _ROLES.get(row["author"].strip().lower())


async def _read(chat: Any, sites: Sites) -> Conversation:
    messages = [_message(row) for row in chat["rows"]]
    conversation = conversation_of("copilot", chat["id"], chat["title"] or title_of(messages), messages)
    abridge(conversation, "sources, images and uploads")
    if not chat["title"]:
        warn(conversation, GROUPED_BY_TIME)
    if any(_role(row) == "assistant" and _is_cut(row["text"]) for row in chat["rows"]):
        conversation["partial"] = True
        warn(conversation, f"The export has only the first {_CUT_AT} characters of some answers. Export again.")
    if odd := next((row for row in chat["rows"] if not _time(row)), None):
        warn(conversation, f"Times such as {odd['time'][:40]!r} are left out, {_NO_TIME}")
    return conversation


def _is_cut(text: str) -> bool:
    return text.endswith("...") and _CUT_AT + 3 in (len(text), len(text.encode("utf-16-le")) // 2)


def _message(row: dict[str, str]) -> Message:
    role, text = _role(row), row["text"].replace("\r\n", "\n")
    parts: list[Part] = [text_part(text)]
    if role is None:
        words = [row["title"], row["time"], row["author"], text]
        parts = [unknown_part("a row with no known author") | {"text": "\n".join(filter(None, words))}]
    elif text in _SPOILT:
        parts = [unknown_part("a message that a spreadsheet took for a formula")]
    elif not text.strip():
        parts = [{"type": "attachment", "text": ""} if role == "user" else unknown_part(NO_TEXT)]  # a bare upload
    elif role == "assistant":
        parts = [text_part(dollar_maths(outside_code(text, lambda prose: re.sub(SUGGESTION, r"\1", prose))))]
    for column, cell in row.items():
        if column not in _COLUMNS.values() and " " in cell.strip():
            parts.append(unknown_part(f"the column {column[:40]}") | {"text": cell})
    message: Message = {"role": role or "assistant", "parts": parts, "sources": []}
    return message | {"time": _time(row)} if _time(row) else message


FORMAT = Format(
    id="copilot-csv",
    site="copilot",
    name="Copilot's activity history",
    sign=_fits,
    read=_read,
    gather=_gather,
    records=_rows,
)
