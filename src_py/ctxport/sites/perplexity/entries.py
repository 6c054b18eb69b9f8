"""An entry holds a question and its answer, which it keeps in one of three layouts."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    Content,
    HookContext,
    Part,
    Regex,
    Source,
    as_text,
    decode_component,
    dollar_maths,
    field,
    list_at,
    outside_code,
    parse_json,
    text_at,
    text_part,
    to_json,
    unknown_part,
    unread_text,
    with_citations,
)
from ctxport.sites import file_part, is_named, source_of
from ctxport.sites.perplexity.media import images_in, is_plain, is_signed, other_blocks

_LINK = Regex(r"\[([^\[\]]*)\]\(((?:pplx|https)://(?:(?!\]\()[^)\s])*)\)")
_CITATION = r"\[(\d+)\](?!\()"
_ANSWER_BLOCK = Regex(r"^ask_text_\d+_markdown$")
_IMAGE_NAME = Regex(r"\.(?:png|jpe?g|gif|webp)$", "i")


def read_entry(entry: Any, ctx: HookContext) -> Content:
    content = _question(entry) if entry["role"] == "user" else _answer(entry, ctx)
    if not content.get("unfinished") and all(part["type"] == "thinking" for part in content["parts"]):
        content["parts"].append(unknown_part(NO_TEXT))
    return content


def _question(entry: Any) -> Content:
    """An upload's address is signed, so only its name is kept."""
    names = [decode_component(as_text(url).split("?")[0].split("/")[-1]) for url in list_at(entry, "attachments")]
    parts = [file_part(name, _IMAGE_NAME.test(name)) for name in names]
    text = text_at(entry, "query_str")
    if not isinstance(field(entry, "query_str"), str):
        parts.append(unknown_part(NO_TEXT))
    return {"parts": parts + [text_part(text)] if text.strip() else parts}


def _answer(entry: Any, ctx: HookContext) -> Content:
    blocks = list_at(entry, "blocks")
    items = list_at(blocks, "*.workflow_block.steps.*.items.*")
    text = _from_blocks(blocks) or _from_workflow(items)
    # The steps repeat the blocks at great length, so they are parsed only for what the blocks lack.
    final = None if text else _final_step(entry)
    text = text or text_at(final, "answer")
    numbered, sources = _sources(blocks, items, final)

    def finished(markdown: str) -> str:
        return dollar_maths(with_citations(_without_private_links(markdown), _CITATION, numbered))

    goals = [as_text(goal) for goal in list_at(blocks, "*.plan_block.goals.*.description")]
    thoughts = "\n\n".join([thought for thought in goals + _texts(items, ["thought", "worker"]) if thought.strip()])
    parts: list[Part] = [{"type": "thinking", "text": thoughts}] if thoughts else []
    if text.strip():
        parts.append(text_part(finished(text)))
    for block in list_at(blocks, "*.markdown_block") if text else []:
        if isinstance(block, dict) and not text_at(block, "answer") and field(block, "chunks"):
            parts += unread_text(block, ctx, known=["chunks", "media_items", "inline_token_annotations"])
    for report in _reports(entry, blocks):
        report["text"] = finished(report["text"])
        parts.append(report)
    parts += images_in(blocks) + other_blocks(entry, items, text)
    is_stopped = text_at(entry, "status").upper() not in ("", "COMPLETED") or bool(text_at(entry, "locked_reason"))
    return {"parts": parts, "sources": sources, "unfinished": is_stopped}


def _whole(block: Any, path: str) -> str:
    """Chunks can have stale citation numbers, so they serve only where the whole text is missing."""
    return text_at(block, path) or "".join([as_text(chunk) for chunk in list_at(block, "chunks")])


def _from_blocks(blocks: list[Any]) -> str:
    """`ask_text` holds the same as the numbered blocks together."""
    whole = list_at([block for block in blocks if field(block, "intended_usage") == "ask_text"], "*.markdown_block")[:1]
    pieces = list_at([one for one in blocks if _ANSWER_BLOCK.test(text_at(one, "intended_usage"))], "*.markdown_block")
    choices = [choice for choice in [whole, pieces] if any(text_at(one, "answer") for one in choice)] + [whole, pieces]
    for choice in choices:
        texts = [_whole(one, "answer") for one in choice]
        if any(texts):
            return "\n\n".join(texts)
    return ""


def _from_workflow(items: list[Any]) -> str:
    """A final text may repeat the answer, or go on from it."""
    answer = "\n\n".join(_texts(items, ["answer"]))
    final = "\n\n".join(_texts(items, ["text_final"]))
    if final in answer:
        return answer
    return final if answer in final else answer + "\n\n" + final


def _texts(items: list[Any], variants: list[str]) -> list[str]:
    wanted = [item for item in items if text_at(item, "payload.text_payload.variant|variant") in variants]
    return [_whole(payload, "text") for payload in list_at(wanted, "*.payload.text_payload")]


def _final_step(entry: Any) -> Any:
    for step in list_at(parse_json(text_at(entry, "text")), ""):
        if text_at(step, "step_type") == "FINAL":
            answer = text_at(step, "content.answer")
            inner = parse_json(answer)
            return inner if isinstance(inner, dict) else {"answer": answer}
    return None


def _reports(entry: Any, blocks: list[Any]) -> list[Part]:
    reports: list[Part] = [
        {
            "type": "document",
            "name": text_at(report, "name|title") or "Report",
            "text": text_at(report, "source_content"),
            "language": "markdown",
        }
        for report in list_at(blocks, "*.unified_assets_block.assets.*.research_report")
        if text_at(report, "source_content")
    ]
    is_promised = (
        list_at(blocks, "*.unified_assets_block.assets.*.research_report")
        or "RESEARCH_ANSWER" in list_at(blocks, "*.plan_block.steps.*.step_type")
        or '"RESEARCH_ANSWER"' in text_at(entry, "text")
        or any("research_report" in to_json(block) for block in blocks if not is_plain(block))
    )
    return [unknown_part("the research report")] if is_promised and not reports else reports


def _without_private_links(text: str) -> str:
    """Of an action of the app, or a signed address, only the words are kept."""

    def in_prose(prose: str) -> str:
        return _LINK.sub(prose, lambda link: link.groups[1 if _is_private(link.groups[2]) else 0])

    return outside_code(text, in_prose) if _is_private(text) else text


def _is_private(text: str) -> bool:
    return "pplx://" in text or is_signed(text)


def _sources(blocks: list[Any], items: list[Any], final: Any) -> tuple[dict[str, Source], list[Source]]:
    """The results by citation number, and all of them. They count from 1, unless their rows state the numbers."""
    rows = list_at(blocks, "*.sources_mode_block.rows.*")
    results = (
        list_at(blocks, "*.web_result_block.web_results.*")
        or list_at(blocks, "*.sources_mode_block.web_results.*")
        or list_at(items, "*.payload.sources_payload.sources.*")
        or list_at(final, "web_results")
    )
    stated = [(text_at(row, "citation"), field(row, "web_result")) for row in rows if text_at(row, "citation")]
    pairs = stated or [(str(index + 1), result) for index, result in enumerate(results)]
    numbered = {number: _source(result) for number, result in pairs}
    listed = [_source(result) for result in [pair[1] for pair in pairs] + results + list_at(rows, "*.web_result")]
    return {key: one for key, one in numbered.items() if is_named(one)}, [one for one in listed if is_named(one)]


def _source(result: Any) -> Source:
    url = text_at(result, "url")
    is_private = field(result, "is_attachment") or field(result, "is_memory") or is_signed(url)
    return source_of(text_at(result, "name"), "" if is_private else url)
