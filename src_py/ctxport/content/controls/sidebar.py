"""Read the sidebar. Rows are recycled, so nothing about one is remembered: ask again when it is used."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.visibility import is_shown
from ctxport.core.manifest import Injection
from ctxport.core.runtime.boundary import Regex, decode_component
from ctxport.protocol.worker import Chat

_MOST_IN_ROW = 6
_ROW_DEPTH = 4


class Sidebar:
    def __init__(self, injection: Injection) -> None:
        self.injection = injection
        item = injection["list_item"]
        self._link = item["link_selector"]
        self._row = item.get("row_selector")
        self._id_pattern = Regex(item["id_pattern"])
        self.id_attributes = ["href"] + item.get("id_attributes", [])
        self.container = item.get("container_selector") or injection.get("sidebar_selector") or "body"

    def id_of(self, link: Element) -> str:
        for attribute in self.id_attributes:
            found = self._id_pattern.search(link.getAttribute(attribute) or "")
            if found and found.groups[1]:
                return decode_component(found.groups[1])
        return ""

    def chat_of(self, link: Element) -> Chat:
        return {"id": self.id_of(link), "url": link.href or "", "title": " ".join(link.textContent.split())}

    def links(self) -> list[Element]:
        """The links that may be rows, in the page's order. Ask `is_row` of those that are used."""
        containers = [node for node in win.document.querySelectorAll(self.container) if is_shown(node)]
        outermost = [
            node for node in containers if not any(other is not node and other.contains(node) for other in containers)
        ]
        links: list[Element] = []
        for container in outermost:
            for link in container.querySelectorAll(self._link):
                if links and links[-1].contains(link):  # a row and the link in it can both match
                    links.pop()
                links.append(link)
        return [link for link in links if link.checkVisibility()]

    def is_row(self, link: Element) -> bool:
        return is_shown(link) and self.id_of(link) != ""

    def link_at(self, node: Element) -> Element | None:
        """The link of the row that a node is in, or None."""
        if node.nodeType != 1 or node.closest(self.container) is None:
            return None
        link = node.closest(self._link)
        if link:
            link = link.querySelector(self._link) or link
        elif self._row:
            row = node.closest(self._row)
            link = row and row.querySelector(self._link)
        else:  # perhaps on the site's own button beside the link
            beside = node.closest("button")
            link = beside and self._link_beside(beside)
        return link if link and self.id_of(link) else None

    def _link_beside(self, control: Element) -> Element | None:
        node = control
        for _ in range(_ROW_DEPTH):
            node = node.parentElement
            link = node and node.querySelector(self._link)
            if link or node is None:
                return link if link and self.row_of(link).contains(control) else None
        return None

    def row_of(self, link: Element) -> Element:
        """The one that the manifest names, or else the outermost element that holds little but the link.

        Told by structure, because measuring would force a layout of the whole list.
        """
        named = self._row and link.closest(self._row)
        if named:
            return named
        row = link
        for _ in range(_ROW_DEPTH):
            parent = row.parentElement
            if parent is None or parent.childElementCount > _MOST_IN_ROW or parent.matches(self.container):
                break
            if any(child is not row and self._holds_more(child) for child in parent.children):
                break
            row = parent
        return row

    def _holds_more(self, node: Element) -> bool:
        """Whether it is another row or a heading, rather than a button or an icon of this row."""
        others = f"{self._link}, h1, h2, h3, h4, h5, h6"
        return bool(node.matches(others) or node.querySelector(others))
