"""Read the sidebar. Rows are recycled, so nothing about one is remembered: ask again when it is used."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.browser.window import win
from ctxport.content.header_slot import is_shown
from ctxport.core.boundary import decode_component
from ctxport.core.conditions import first_capture
from ctxport.core.manifest import Injection

_ROW_SLACK_PX = 12
_ROW_DEPTH = 4


class Chat(TypedDict):
    id: str
    """Empty for the open page, which is read by its URL."""
    url: str
    title: str


class Sidebar:
    def __init__(self, injection: Injection) -> None:
        item = injection["list_item"]
        self._link = item["link_selector"]
        self._row = item.get("row_selector")
        self._id_pattern = item["id_pattern"]
        self.id_attributes = ["href"] + item.get("id_attributes", [])
        self.container = item.get("container_selector") or injection.get("sidebar_selector") or "body"

    def id_of(self, link: Any) -> str:
        for attribute in self.id_attributes:
            found = first_capture([self._id_pattern], link.getAttribute(attribute) or "")
            if found:
                return decode_component(found)
        return ""

    def chat_of(self, link: Any) -> Chat:
        return {"id": self.id_of(link), "url": link.href or "", "title": " ".join(link.textContent.split())}

    def links(self) -> list[Any]:
        """Every row's link, in the page's order."""
        containers = [node for node in win.document.querySelectorAll(self.container) if is_shown(node)]
        outermost = [
            node for node in containers if not any(other is not node and other.contains(node) for other in containers)
        ]
        links: list[Any] = []
        for container in outermost:
            for link in container.querySelectorAll(self._link):
                if links and links[-1].contains(link):  # a row and the link in it can both match
                    links.pop()
                links.append(link)
        return [link for link in links if is_shown(link) and self.id_of(link)]

    def link_at(self, node: Any) -> Any:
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

    def _link_beside(self, control: Any) -> Any:
        node = control
        for _ in range(_ROW_DEPTH):
            node = node.parentElement
            link = node and node.querySelector(self._link)
            if link or node is None:
                return link if link and self.row_of(link).contains(control) else None
        return None

    def row_of(self, link: Any) -> Any:
        """The one that the manifest names, or else the outermost element that is no taller than the link."""
        if self._row and link.closest(self._row):
            return link.closest(self._row)
        row = link
        most = link.offsetHeight + _ROW_SLACK_PX
        for _ in range(_ROW_DEPTH):
            parent = row.parentElement
            if parent is None or parent.offsetHeight > most or parent.matches(self.container):
                break
            row = parent
        return row
