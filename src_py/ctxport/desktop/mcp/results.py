"""What a client gets back."""

import json
from collections.abc import Mapping

from mcp import types

from ctxport.desktop.mcp.sizes import PAGE_TOKENS, as_json, page_end
from ctxport.desktop.terminal import encodable

_MOST_TOKENS = 2 * PAGE_TOKENS


def text_block(text: str) -> types.TextContent:
    return types.TextContent(text=encodable(text))


def text_result(text: str, is_error: bool = False) -> types.CallToolResult:
    end = page_end(text, 0, _MOST_TOKENS)
    blocks: list[types.ContentBlock] = [text_block(text[:end])]
    if end < len(text):
        notice = f"[Cut by CtxPort: this is the first {end:,} of {len(text):,} characters. Ask for less at a time.]"
        blocks.append(text_block(notice))
    return types.CallToolResult(content=blocks, is_error=is_error)


def data_result(value: Mapping[str, object], is_error: bool = False) -> types.CallToolResult:
    text = encodable(as_json(value))
    result = text_result(text, is_error)
    if len(result.content) == 1:
        result.structured_content = json.loads(text)
    return result
