"""Gemini's records in "My Activity". Each is one exchange, or something else that the user did."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ctxport.core.manifest.paths import as_text, list_at, text_at, time_at
from ctxport.core.model import NO_TEXT, Conversation, Message, Part, Source, text_part, unknown_part
from ctxport.core.text.fences import fenced_blocks
from ctxport.core.text.links import host_of
from ctxport.desktop.imports.formats.format import (
    Sites,
    abridge,
    conversation_of,
    in_the_export,
    made_up_id,
    note_unread,
    title_of,
    warn,
)
from ctxport.desktop.imports.formats.grouping import GROUPED_BY_TIME, grouped
from ctxport.desktop.imports.problems import InputError

# The ending of a stored file is not always the one that its record gives.
UPLOADS = r"(?:(?:gemini|bard)[^/]*/|(?:^|/)(?![^/]*\.(?:jsonl?|zip)))([^/]*-[\da-f]{16}(?:\(\d+\))?)(?:\.\w+)?$"
PRODUCT = re.compile(r"Gemini|Bard")
CHAT = re.compile(r"https://gemini\.google\.com/(?:u/\d+/)?(?:app|gem/[\w-]+)/(?:c_)?(\w+)")
PROMPT = re.compile(
    r"(?:Prompted|Branched|Asked|Said|送信したメッセージ:|Eingegebener Prompt:|Has dicho:|Hiciste la petición"
    r"|Υποβλήθηκε το ερώτημα)(?:\s|$)"
)
_AFTER_A_PROMPT = " 항목을 검색함"
_OPENING = re.compile(r"[^\n:：\xa0]{1,40}(?:[:：]\s?|\xa0)")
_FEWEST_TO_LEARN_FROM = 5
_CANVAS = re.compile(r"Created Gemini Canvas titled\s*")
_NO_MESSAGE = re.compile(r"Used |Gave feedback|Cleared |Selected |Answered survey")
_STORED = re.compile(r"(.*)-[\da-f]{16}(?=(?:\.\w+)?$)")
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|webp|heic|avif)$", re.IGNORECASE)
_LONGEST_NOTE = 120
_KNOWN = re.compile(
    "header|title|titleUrl|products|activityControls|safeHtmlItem|subtitles|details|attachedFiles|imageFile|audioFiles"
    "|locationInfos|doubt"
)


def gather(records: Iterator[Any], name: str) -> Iterator[Any]:
    """In a language that is not known, prompts are told by the opening that they share, and events by repeating."""
    openings: Counter[str] = Counter()
    bare_titles: Counter[str] = Counter()

    def placed() -> Iterator[tuple[str, str, Any]]:
        for record in records:
            title, product = text_at(record, "title"), text_at(record, "products.0|header")
            if product and not PRODUCT.search(product):
                continue
            if list_at(record, "safeHtmlItem"):
                openings[_opening_of(title)] += 1
            elif _NO_MESSAGE.match(title):
                continue
            elif len(title) < _LONGEST_NOTE:
                bare_titles[title] += 1
            links = map(CHAT.match, [*map(as_text, list_at(record, "details.*.url")), text_at(record, "titleUrl")])
            for chat_id in {found[1] for found in links if found} or [""]:  # branches share their earlier exchanges
                yield chat_id, time_at(record, "time"), record

    shared = None
    for chat in grouped(placed()):
        if isinstance(chat, InputError):
            yield chat
            continue
        if shared is None:
            shared = next((one for one, count in openings.items() if count >= _enough(openings.total())), "")
        kept = [
            each for each in chat[1] if chat[0] or bare_titles[text_at(each, "title")] < 2 or _has_content(each, shared)
        ]
        if kept:
            yield {"id": chat[0], "opening": shared, "records": kept}


def _opening_of(title: str) -> str:
    """What may be the words for "Prompted" in a language that is not known."""
    if PROMPT.match(title):
        return ""
    opening = _OPENING.match(title)
    return opening[0] if opening else title[:40].partition(" ")[0] + " "


def _enough(answered: int) -> float:
    return max(_FEWEST_TO_LEARN_FROM, 0.9 * answered)


def _has_content(record: Any, opening: str) -> bool:
    return _prompt(record, opening) is not None or bool(list_at(record, "subtitles+attachedFiles"))


def _prompt(record: Any, opening: str) -> str | None:
    title = text_at(record, "title").lstrip()
    if known := PROMPT.match(title):
        return title[known.end() :]
    is_prompt = (opening and title.startswith(opening)) or title.endswith(_AFTER_A_PROMPT)
    if is_prompt or list_at(record, "safeHtmlItem"):
        return title.removeprefix(opening).removesuffix(_AFTER_A_PROMPT)
    return None


async def read(chat: Any, sites: Sites) -> Conversation:
    records = {str(number): record for number, record in enumerate(chat["records"], 1)}
    messages: list[Message] = []
    for number, record in records.items():
        time = time_at(record, "time")
        for message in _messages(record, chat["opening"]):
            messages.append(message | {"id": number} | ({"time": time} if time else {}))
    first = chat["records"][0]
    to_the_second = time_at(first, "time")[:19]  # as the page has it
    chat_id = chat["id"] or made_up_id(to_the_second or text_at(first, "title"))
    url = chat["id"] and f"https://gemini.google.com/app/{chat_id}"
    conversation = conversation_of("gemini", chat_id, title_of(messages), messages, url)
    abridge(conversation, "the title, the model and thinking, and may have prompts that were replaced")
    if not chat["id"] and len(records) > 1:
        warn(conversation, GROUPED_BY_TIME)
    for doubt in list_at(chat, "records.*.doubt")[:1]:
        warn(conversation, doubt)
    note_unread(conversation, records, _KNOWN)
    for message in messages:
        del message["id"]  # not the site's
    return conversation


def _messages(record: Any, opening: str) -> list[Message]:
    from ctxport.desktop.imports.formats.takeout.answers import parts_of  # or every run would load an HTML parser

    prompt = _prompt(record, opening)
    if prompt is None:
        return [{"role": "assistant", "parts": [_without_a_prompt(record)], "sources": []}]
    answer: list[Part] = []
    for item in list_at(record, "safeHtmlItem"):
        answer += parts_of(item["html"], _picture) if isinstance(item.get("html"), str) else [unknown_part(NO_TEXT)]
    asked: list[Part] = []
    names = {text_at(each, "url"): text_at(each, "name").lstrip("- \xa0") for each in list_at(record, "subtitles")}
    for stored in [*list_at(record, "attachedFiles+audioFiles"), text_at(record, "imageFile")]:
        file = _file(stored, names.get(stored, ""))
        if stored and file["file"] not in list_at(asked + answer, "*.file"):
            is_generated = stored not in names and stored.partition("-")[0].isdecimal()
            (answer if is_generated else asked).append(file)
    asked += [text_part(prompt.strip())] if prompt.strip() else []
    sources: list[Source] = []
    for note in list_at(record, "subtitles"):
        name, url = text_at(note, "name"), text_at(note, "url")
        if host_of(url) not in ("", "gemini.google.com"):
            sources.append({"title": name.lstrip("- \xa0"), "url": url})
        elif not url and len(name) > _LONGEST_NOTE:  # the short ones count files, or name a Gem
            answer.append(unknown_part("a note in the record") | {"text": name})
    messages: list[Message] = [{"role": "user", "parts": asked or [unknown_part(NO_TEXT)], "sources": []}]
    return [*messages, {"role": "assistant", "parts": answer, "sources": sources}] if answer or sources else messages


def _without_a_prompt(record: Any) -> Part:
    title = text_at(record, "title")
    text = "\n".join(map(as_text, list_at(record, "subtitles.*.name"))).strip()
    if not (text or _CANVAS.match(title)):
        return unknown_part("a record of another kind") | {"text": title}
    name = _CANVAS.sub("", title, count=1).strip() or "Canvas"
    if not text or re.fullmatch(r"https?://\S+", text):  # a card, such as a video's, of which only the name is left
        return {"type": "attachment", "text": "", "name": name}
    blocks = fenced_blocks(text)
    if len(blocks) == 1 and not (text[: blocks[0]["start"]] + text[blocks[0]["end"] :]).strip():
        return {"type": "document", "name": name, "text": blocks[0]["code"], "language": blocks[0]["info"].strip()}
    return {"type": "document", "name": name, "text": text, "language": "markdown"}


def _file(stored: str, name: str) -> Part:
    found = _STORED.match(stored)
    return {
        "type": "image" if _IMAGE.search(stored) else "attachment",
        "text": "",
        "name": name or (found[1] + stored[found.end() :] if found else stored),
        "file": in_the_export(found[0] if found else stored),
    }


def _picture(source: str, description: str) -> Part:
    """One that was found on the web is only described."""
    if _STORED.match(source) and not host_of(source):
        return _file(source, "") | {"type": "image", "text": description}
    is_public = host_of(source) and not host_of(source).endswith("googleusercontent.com")
    return (
        {"type": "image", "text": description, "url": source} if is_public else {"type": "image", "text": description}
    )
