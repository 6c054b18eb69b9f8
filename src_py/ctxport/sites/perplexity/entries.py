"""An entry keeps its answer in one of three layouts. This gathers them into one."""

from typing import Any

from ctxport.core.boundary import Regex, decode_component, parse_json
from ctxport.core.hooks import HookContext
from ctxport.core.parts_manifest import PartRule
from ctxport.core.paths import as_text, get_by_path, list_at, text_at
from ctxport.core.text.fences import outside_code

_ACTION_LINK = Regex(r"\[([^\[\]]*)\]\(pplx://(?:(?!\]\()[^)])*\)")
_ANSWER_BLOCK = Regex(r"^ask_text_\d+_markdown$")

PARTS: list[PartRule] = [
    {
        "each": "uploads",
        "type": "attachment",
        "name": "",
        "image_when": {"field": "", "matches_pattern": r"\.(png|jpe?g|gif|webp)$"},
    },
    {"type": "thinking", "text": "thoughts", "separator": "\n\n"},
    {"type": "text", "text": "text"},
    {"each": "reports", "type": "document", "name": "name", "label": "Report", "text": "text", "language": "language"},
    {"when": {"field": "lacks_report", "equals": True}, "type": "unknown", "label": "the research report"},
    {"each": "images", "type": "image", "name": "name", "url": "url"},
    {"each": "results", "type": "source", "name": "name", "url": "url", "key": "number"},
]


def gather(entry: Any, ctx: HookContext) -> dict[str, Any]:
    if entry["role"] == "user":
        return {"text": entry.get("query_str"), "uploads": [_file_name(url) for url in list_at(entry, "attachments")]}
    blocks = list_at(entry, "blocks")
    items = list_at(blocks, "*.workflow_block.steps.*.items.*")
    text = _from_blocks(blocks) or "\n\n".join(_texts(items, ["answer"]) or _texts(items, ["text_final"]))
    # The steps repeat the blocks at great length, so they are parsed only for what the blocks lack.
    final = None if text else _final_step(entry)
    text = text or text_at(final, "answer")
    results = (
        list_at(blocks, "*.web_result_block.web_results.*")
        or list_at(blocks, "*.sources_mode_block.web_results.*")
        or list_at(items, "*.payload.sources_payload.sources.*")
        or list_at(final, "web_results")
    )
    reports = [
        {"name": text_at(report, "name|title"), "text": text_at(report, "source_content"), "language": "markdown"}
        for report in list_at(blocks, "*.unified_assets_block.assets.*.research_report")
        if text_at(report, "source_content")
    ]
    steps = list_at(blocks, "*.plan_block.steps.*.step_type")
    return {
        "status": entry.get("status"),
        "locked_reason": entry.get("locked_reason"),
        "thoughts": list_at(blocks, "*.plan_block.goals.*.description") + _texts(items, ["thought"]),
        "text": _without_actions(text) or None,
        "reports": reports,
        "lacks_report": not reports and ("RESEARCH_ANSWER" in steps or '"RESEARCH_ANSWER"' in text_at(entry, "text")),
        "images": _images(blocks),
        "results": [_result(result, index + 1) for index, result in enumerate(results)],
    }


def _file_name(url: Any) -> str:
    return decode_component(as_text(url).split("?")[0].split("/")[-1])


def _whole(block: Any, path: str) -> str:
    """Chunks can have stale citation numbers, so they serve only where the whole text is missing."""
    return text_at(block, path) or "".join([as_text(chunk) for chunk in list_at(block, "chunks")])


def _from_blocks(blocks: list[Any]) -> str:
    """`ask_text` holds the same as the numbered blocks together."""
    whole = [block for block in blocks if text_at(block, "intended_usage") == "ask_text"]
    pieces = [block for block in blocks if _ANSWER_BLOCK.test(text_at(block, "intended_usage"))]
    for path in ["*.markdown_block.answer", ""]:
        for choice in [whole[:1], pieces]:
            texts = (
                list_at(choice, path)
                if path
                else [_whole(one, "answer") for one in list_at(choice, "*.markdown_block")]
            )
            if any(texts):
                return "\n\n".join(texts)
    return ""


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


def _without_actions(text: str) -> str:
    if "pplx://" not in text:
        return text
    return outside_code(text, lambda prose: _ACTION_LINK.sub(prose, lambda link: link.groups[1]))


def _images(blocks: list[Any]) -> list[dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for block in blocks:
        generated = text_at(block, "intended_usage") == "answer_generated_image"
        images = list_at(block, "*.media_items.*") + list_at(block, "*.*.media_items.*") + list_at(block, "media_items")
        for image in images or ([{"name": "Generated image"}] if generated else []):
            url = text_at(image, "image")
            found[url] = {"name": text_at(image, "name"), "url": "" if generated else url}  # a generated one is signed
    return list(found.values())


def _result(result: Any, number: int) -> dict[str, Any]:
    is_private = get_by_path(result, "is_attachment") or get_by_path(result, "is_memory")
    return {"name": text_at(result, "name"), "url": "" if is_private else text_at(result, "url"), "number": number}
