"""Read, fill and empty a message box. Nothing here presses a key or a button, so nothing is ever sent."""

from ctxport.browser.dom import Element, Parent
from ctxport.browser.elements import element
from ctxport.browser.window import delay, new, win

_BLOCKS = "p, div, li, ul, ol, pre, blockquote, h1, h2, h3, h4, h5, h6"
_SELECTION_MS = 50  # editors learn of a new selection from an event


def _is_textarea(box: Element) -> bool:
    return box.localName == "textarea"


def is_prosemirror(box: Element) -> bool:
    """Tiptap is too."""
    return box.matches(".ProseMirror")


def is_editable(box: Element) -> bool:
    return box.matches(":read-write")


def text_of(box: Element) -> str:
    return box.value if _is_textarea(box) else "\n".join(_lines_in(box))


def _lines_in(block: Element) -> list[str]:
    """`innerText` would add blank lines between paragraphs, and take spacing from the style."""
    lines: list[str] = []
    line = ""

    def read(parent: Element) -> None:
        nonlocal line
        for node in parent.childNodes:
            if node.nodeType == win.Node.TEXT_NODE:
                line += node.data
            elif node.nodeType != win.Node.ELEMENT_NODE or node.matches(".ProseMirror-widget"):
                continue
            elif node.localName == "br":
                lines.append(line)
                line = ""
            elif node.matches(_BLOCKS):
                for inner in ([line] if line else []) + _lines_in(node):
                    lines.append(inner)
                line = ""
            else:
                read(node)

    read(block)
    return lines + [line] if line or not lines else lines


async def paste(box: Element, text: str) -> None:
    """As the browser would: offer the text to the site, and write it in if the site leaves that to the browser."""
    box.focus()
    data = new(win.DataTransfer)
    data.setData("text/plain", text)
    html = _html_for(box, text)
    if html:
        data.setData("text/html", html)
    event = new(win.ClipboardEvent, "paste", {"clipboardData": data, "bubbles": True, "cancelable": True})
    if box.dispatchEvent(event):
        await delay(_SELECTION_MS)  # Quill 1 takes the focus away for a moment
        box.focus()
        if not text_of(box).strip() and _allows(box, {"inputType": "insertFromPaste", "dataTransfer": data}):
            write(box, text)


def _html_for(box: Element, text: str) -> str:
    """Two editors alter plain text, and take HTML as it is. For the others it is the other way round."""
    holder = element("div")
    if is_prosemirror(box):
        holder.append(_paragraphs(text))
        # The mark of ProseMirror's own clipboard: spacing is kept, and Tiptap does not read stars as emphasis.
        holder.firstChild.dataset.pmSlice = "1 1 []"
    elif box.matches("[data-lexical-editor]"):
        holder.append(element("span", {}, text))  # one paragraph: Lexical's text has a blank line between two
        holder.firstChild.style.whiteSpace = "pre-wrap"
    return holder.innerHTML


def _paragraphs(text: str) -> Parent:
    fragment = new(win.DocumentFragment)
    for line in text.split("\n"):
        fragment.append(element("p", {}, line or element("br")))
    return fragment


def _allows(box: Element, change: dict[str, object]) -> bool:
    """False if the editor makes the change itself, or refuses it."""
    return box.dispatchEvent(new(win.InputEvent, "beforeinput", change | {"bubbles": True, "cancelable": True}))


def write(box: Element, text: str) -> None:
    """Replace what the box holds, past the site's paste rules. An editor then reads its own DOM again."""
    if _is_textarea(box):
        box.value = text[: box.maxLength] if box.maxLength >= 0 else text
    else:
        box.replaceChildren(_paragraphs(text))
        win.getSelection().collapse(box.lastChild, 1 if box.lastChild.textContent else 0)
    kind = "insertFromPaste" if text else "deleteContentBackward"
    box.dispatchEvent(new(win.InputEvent, "input", {"bubbles": True, "inputType": kind}))
    box.scrollTop = box.scrollHeight


async def empty(box: Element) -> None:
    box.focus()
    if not _is_textarea(box):
        win.getSelection().selectAllChildren(box)
        await delay(_SELECTION_MS)
    if _allows(box, {"inputType": "deleteContentBackward"}):
        write(box, "")
