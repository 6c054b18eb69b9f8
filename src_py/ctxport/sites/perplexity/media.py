"""What an answer shows besides its text: images, files, widgets, and blocks that we do not know."""

from typing import Any

from ctxport.core.hook_tools import Part, Regex, field, host_of, list_at, text_at, unknown_block
from ctxport.sites import file_part

_SIGNED = Regex("[?&](?:Signature|AWSAccessKeyId|X-Amz-Signature)=")
_WIDGET = Regex("widget|map|shopping|places|hotel")
# Read elsewhere, or the app's own tabs and suggestions.
_KNOWN_BLOCK = Regex(
    r"^(?:plan|pro_search_steps|web_results|sources_answer_mode|workflow_root|unified_assets|answer_tabs"
    r"|pending_followups|media_items|(?:image|video|assets)_answer_mode|answer_generated_image)$"
)
_STEPS_AND_SOURCES = ["plan_block", "web_result_block", "sources_mode_block", "workflow_block"]
_KNOWN_PAYLOADS = _STEPS_AND_SOURCES + ["unified_assets_block"]
_PLAIN_PAYLOADS = _STEPS_AND_SOURCES + ["markdown_block"]
_ANSWER_TEXT = Regex(r"^ask_text(?:_\d+_markdown)?$")
_KNOWN_VARIANTS = ("answer", "text_final", "thought", "worker")


def is_signed(url: str) -> bool:
    return _SIGNED.test(url)


def _media_items(block: Any) -> list[Any]:
    return list_at(block, "*.media_items.*") + list_at(block, "*.*.media_items.*") + list_at(block, "media_items")


def images_in(blocks: list[Any]) -> list[Part]:
    found: dict[str, Part] = {}
    for block in blocks:
        generated = text_at(block, "intended_usage") == "answer_generated_image"
        for image in _media_items(block) or ([{"name": "Generated image"}] if generated else []):
            url = text_at(image, "image")
            part = file_part(text_at(image, "name"), True)
            if host_of(url) and not generated and not is_signed(url):
                part["url"] = url
            found[url] = part
    return list(found.values())


def other_blocks(entry: Any, items: list[Any], answer: str) -> list[Part]:
    """Most unknown blocks are the app's furniture. One that says more than the answer may be the real answer."""
    in_answer = list_at(entry, "structured_answer_block_usages")
    parts: list[Part] = []

    def keep(name: str, data: Any, is_shown: bool) -> None:
        part = unknown_block(name, data)
        if is_shown or len(part["text"]) > len(answer):
            parts.append(part)

    for block in list_at(entry, "blocks"):
        usage = text_at(block, "intended_usage")
        if not _is_read(block, usage, answer):
            keep(usage or _first_key(block), block, usage in in_answer or _WIDGET.test(usage))
    for item in items:
        if not _is_read_item(item):
            keep(text_at(item, "payload.text_payload.variant|type") or "a step", field(item, "payload"), False)
    for asset in list_at(entry, "blocks.*.unified_assets_block.assets.*"):
        if field(asset, "research_report") is None and not _repeats_an_image(asset, entry):
            keep(text_at(asset, "asset_type") or _first_key(asset), asset, True)
    return parts


def is_plain(block: Any) -> bool:
    """Text, steps or sources, and so no report."""
    return any(field(block, key) is not None for key in _PLAIN_PAYLOADS)


def _is_read(block: Any, usage: str, answer: str) -> bool:
    if not isinstance(block, dict):
        return False
    if _ANSWER_TEXT.test(usage):
        return answer != "" and field(block, "markdown_block") is not None
    has_known_payload = any(field(block, key) is not None for key in _KNOWN_PAYLOADS)
    return _KNOWN_BLOCK.test(usage) or has_known_payload or bool(_media_items(block))


def _is_read_item(item: Any) -> bool:
    is_search = text_at(item, "type") in ("WORKFLOW_ITEM_SOURCES", "WORKFLOW_ITEM_QUERIES")
    return is_search or text_at(item, "payload.text_payload.variant|variant") in _KNOWN_VARIANTS


def _repeats_an_image(asset: Any, entry: Any) -> bool:
    return field(asset, "generated_image") is not None and bool(images_in(list_at(entry, "blocks")))


def _first_key(data: Any) -> str:
    keys = [key for key in data if isinstance(data[key], dict)] if isinstance(data, dict) else []
    return keys[0] if keys else "a block of no known kind"
