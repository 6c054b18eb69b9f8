"""What a message holds besides its text: files, documents and sources."""

from ctxport.browser.dom import Element
from ctxport.content.copy_run import shortened
from ctxport.content.page_reader.code import code_of, is_code_block, language_of
from ctxport.content.page_reader.editors import EDITOR
from ctxport.content.page_reader.markdown import Converter
from ctxport.content.page_reader.nodes import address, find_all, first_words, fits, outermost, texts_in, words_of
from ctxport.core.hooks import Warn
from ctxport.core.manifest.dom import DomSource
from ctxport.core.model import Message, Part, Source, unknown_part
from ctxport.core.notices import notice
from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.links import host_of, one_line

LONGEST_NAME = 120
_FILE_NAME = Regex(r"^[^\n]{1,200}\.[a-z][a-z\d]{0,7}$", "i")


def attachment_of(card: Element, warn: Warn) -> Part:
    """A file is known by its name, without its type and size. A paste's card has the start of its text instead."""
    texts = [text.data.strip() for text in texts_in(card)]
    described = [node.getAttribute("title") or node.alt or "" for node in find_all(card, "[title], img[alt]")]
    names = [name for name in described + texts[:1] if _FILE_NAME.test(name)]
    labels = [text for text in texts if len(text) <= LONGEST_NAME]
    preview = "\n".join([text for text in texts if len(text) > LONGEST_NAME])
    if preview:
        warn(notice("paste_cut"))
    name = names[0] if names else " ".join(labels or described)
    return {"type": "attachment", "text": preview and preview + "…", "name": shortened(one_line(name), LONGEST_NAME)}


def document_of(holder: Element, converter: Converter) -> Part:
    """From a card or a panel. Its text is empty if the page does not hold it."""
    spec = converter.dom["documents"]
    titles = find_all(holder, spec.get("title_selector"))
    title = shortened(first_words(titles[0] if titles else holder), LONGEST_NAME)
    bodies = [holder] if fits(holder, spec.get("text_selector")) else find_all(holder, spec.get("text_selector"))
    if not bodies or not bodies[0].textContent.strip():
        return {"type": "document", "name": title, "text": ""}
    body = bodies[0]
    blocks = [node for node in [body] + find_all(body, f"pre, code, {EDITOR}") if is_code_block(node, converter.dom)]
    if blocks and blocks[0].textContent.strip() == body.textContent.strip():
        code, is_whole = code_of(blocks[0], converter.dom, converter.unrolled)
        if is_whole:
            return {
                "type": "document",
                "name": title,
                "text": code,
                "language": language_of(blocks[0], converter.dom),
            }
    text = "\n\n".join([converter.convert(body) for body in outermost(bodies)])
    return {"type": "document", "name": title, "text": text, "language": "markdown"}


def placeholder_for(document: Part) -> Part:
    return unknown_part(f"document “{document['name']}”")


def with_document(messages: list[Message], document: Part, sources: list[Source]) -> None:
    """Put the panel's document in the place of its card."""
    replies = [message for message in messages if message["role"] == "assistant"]
    if not (document["text"] and replies):
        return
    wanted = placeholder_for(document)["name"].lower()
    owner, place = replies[-1], len(replies[-1]["parts"])
    for reply in replies:
        for index, part in enumerate(reply["parts"]):
            if part["type"] == "unknown" and part["name"].lower() == wanted:
                owner, place = reply, index
    owner["parts"] = owner["parts"][:place] + [document] + owner["parts"][place + 1 :]
    owner["sources"] = owner["sources"] + sources


def sources_in(root: Element, dom: DomSource) -> list[Source]:
    """In the page's order and with its repeats, since citations count them."""
    if "sources" not in dom:
        return []
    sources: list[Source] = []
    for link in find_all(root, dom["sources"]["link_selector"]):
        titles = find_all(link, dom["sources"].get("title_selector"))
        url = address(link.getAttribute("href"))
        sources.append({"title": words_of(titles[0] if titles else link), "url": url if host_of(url) else ""})
    return sources
