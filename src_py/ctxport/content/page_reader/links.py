"""Links, whatever element a page makes them of."""

from ctxport.browser.dom import Element
from ctxport.content.page_reader.flow import Flow
from ctxport.content.page_reader.nodes import address, fits
from ctxport.content.page_reader.pictures import is_icon
from ctxport.core.manifest.dom import DomSource
from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.links import host_of, link_target, literal

_COUNTER = Regex(r"^\s*\+\d{1,2}\s*$")


def written_url(node: Element, dom: DomSource) -> str:
    """`""` for an element that is no link."""
    declared = node.getAttribute(dom["link_attribute"]) if "link_attribute" in dom else None
    scripted = node.title if fits(node, "[role=button], [role=link]") and host_of(node.title) else ""
    return declared or node.getAttribute("href") or scripted


def is_counter(node: Element) -> bool:
    """The "+2" after a source's name in a citation."""
    return _COUNTER.test(node.textContent) and node.previousSibling is not None and node.localName in ("span", "div")


def add_link(node: Element, written: str, label: str, flow: Flow) -> None:
    url = address(written)
    shown = node.textContent.strip()
    picture = node.querySelector("img")
    frames_picture = picture and not shown and not is_icon(picture)
    leads_nowhere = written.startswith("#") or not (host_of(url) or url.startswith("mailto:"))
    was_typed_bare = flow.typed and url.rstrip("/").endswith(shown.rstrip("/"))
    if frames_picture or leads_nowhere or was_typed_bare or (flow.typed and shown == written):
        flow.add_wrapped(label, "", "")
    elif shown in (url, written) and host_of(written):
        flow.add_markup(f"<{link_target(written)}>")
    else:
        flow.add_wrapped(label if label.strip() else literal(host_of(url)), "[", f"]({link_target(url)})")
