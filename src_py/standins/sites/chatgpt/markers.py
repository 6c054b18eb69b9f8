"""What ChatGPT's page draws for the markers in an answer: a pill for a citation, and a name or a link in its place."""

import json
import re
from typing import Any
from urllib.parse import urlsplit

MARKER = re.compile("\ue200([^\ue200\ue201]*)\ue201|【[^【】†]+†[^【】]*】")
AROUND_A_CITED_PASSAGE = re.compile("[\ue203\ue204]")


def drawn(text: str, metadata: dict[str, Any]) -> str:
    """As Markdown, in which the shell makes a pill of each link with the title "citation"."""
    references = {one.get("matched_text"): one for one in metadata.get("content_references") or []}
    older = {text[one["start_ix"] : one["end_ix"]]: one.get("metadata") for one in metadata.get("citations") or []}

    def draw(marker: re.Match[str]) -> str:
        return _drawn((marker[1] or "cite").split("\ue202"), references.get(marker[0]) or older.get(marker[0]) or {})

    return AROUND_A_CITED_PASSAGE.sub("", MARKER.sub(draw, text))


def _drawn(marker: list[str], reference: dict[str, Any]) -> str:
    """Images and widgets have no text, and are not drawn."""
    pages = [page for page in reference.get("items") or [reference] if page.get("url")]
    match marker:
        case ["cite", *_] if pages and reference.get("type") != "hidden":
            label = pages[0].get("attribution") or urlsplit(pages[0]["url"]).hostname
            others = f" +{len(pages) - 1}" if pages[1:] else ""
            return f'[{label}{others}](<{pages[0]["url"]}> "citation")'
        case ["filecite", *_] if reference.get("name"):
            return f'[{reference["name"]}](# "citation")'
        case ["entity" | "product_entity", arguments]:
            return str(reference.get("name") or json.loads(arguments)[1])
        case ["url", label, url]:
            return f"[{label}](<{url}>)"
        case ["navlist", *_]:
            return "".join(f"\n- [{page.get('title')}](<{page['url']}>)" for page in pages)
    return ""
