"""Which images are content, and how one is written."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.page_reader.nodes import address, fits
from ctxport.core.text.links import host_of, link_target, literal

_ICON_PX = 48


def is_icon(image: Element) -> bool:
    """An avatar or a favicon. A picture that has not loaded is as small as its description, so its place decides."""
    if image.naturalWidth > 0 or image.hasAttribute("width"):
        return 0 < image.width <= _ICON_PX and image.height <= _ICON_PX
    labelled = image.closest("a, button")
    return fits(image, "[role=presentation]") or bool(labelled and labelled.textContent.strip() and not image.alt)


def is_layer(image: Element) -> bool:
    """Sites draw a picture twice, such as over a blurred copy of itself."""
    around = image.parentElement
    while around and not around.textContent.strip():
        for other in around.querySelectorAll("img"):
            if other is image:
                break
            if image.src and other.src == image.src and other.alt in (image.alt, ""):
                return other.ownerDocument is win.document and other.checkVisibility()
        around = around.parentElement
    return False


def image_markdown(image: Element) -> str:
    description = literal(image.getAttribute("alt") or "")
    if fits(image, ".emoji"):
        return description
    if is_icon(image) or is_layer(image):
        return ""
    label = f"[Image: {description}]" if description else "[Image]"
    url = address(image.getAttribute("data-canonical-src") or image.getAttribute("src"))
    # A chat's pictures are private, and a query is how a link is signed.
    is_public = image.ownerDocument is not win.document and host_of(url) and "?" not in url
    return f"!{label}({link_target(url)})" if is_public else label
