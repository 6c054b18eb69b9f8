"""The search box and the table: a row for each site, and in it a switch for each column."""

from ctxport.browser.dom import Child, Element
from ctxport.browser.elements import by_id, element
from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import failure_of
from ctxport.browser.packs.store import on_packs
from ctxport.browser.servers import on_servers
from ctxport.browser.settings import on_settings
from ctxport.browser.window import detach, listen, win
from ctxport.core.runtime.boundary import to_json
from ctxport.pages.site_list.columns import Column, Switch
from ctxport.pages.site_list.entries import Entry, all_entries, matches, short_address
from ctxport.pages.widgets import Redrawing


def _link(url: str, *children: Child) -> Element:
    return element("a", {"href": url, "target": "_blank"}, *children)


def _title(entry: Entry) -> list[Child]:
    name, homes = element("b", {}, entry["name"]), entry["homes"]
    if len(homes) == 1:
        return [_link(homes[0], name, " ", element("small", {}, short_address(homes[0])))]
    title: list[Child] = [name]
    for home in homes:
        title.extend([" ", _link(home, element("small", {}, short_address(home)))])
    if not homes:
        target = None if win.location.pathname == "/options.html" else "_blank"
        add = element("small", {}, t("sites_add_server"))
        title.extend([" ", element("a", {"href": "options.html#servers", "target": target}, add)])
    return title


def _switch_id(column: Column, entry: Entry) -> str:
    return f"{column['name']}-{entry['id']}"


class SiteList:
    """Goes at the end of the page's section `sites`, under its `sites-heading`, and keeps itself current."""

    def __init__(self, columns: list[Column]) -> None:
        self._columns = columns
        self._entries: list[Entry] = []
        self._drawn = ""
        self.refresh = Redrawing(self._draw).request
        looks = {"type": "search", "placeholder": t("sites_search"), "spellcheck": "false", "autocomplete": "off"}
        self._search = element("input", {"id": "sites-search", "aria-label": t("sites_search")} | looks)
        self._rows = element("tbody")
        headings = [element("th", {"scope": "col"}, column["heading"]) for column in columns]
        head = element("thead", {}, element("tr", {}, element("th", {"scope": "col"}, t("sites_site")), *headings))
        self._table = element("table", {"aria-labelledby": "sites-heading", "hidden": True}, head, self._rows)
        self._nothing = element("p", {"id": "sites-nothing", "class": "muted", "role": "status"})
        self._problem = element("p", {"id": "sites-problem", "class": "bad", "role": "alert"})
        rows = element("div", {"id": "sites-rows"}, self._table, self._nothing)
        by_id("sites").append(self._search, rows, self._problem)
        listen(self._search, "input", lambda _: self._filter())  # Chrome empties a search field on Escape
        on_settings(lambda _: self.refresh())
        on_servers(self.refresh)
        on_packs(self.refresh)
        self.refresh()

    async def _draw(self) -> None:
        """The rows are made anew only when the sites change, or a click that is under way would be lost."""
        entries = await all_entries()
        switches = []
        for column in self._columns:
            switches.append(await column["read"]([entry["id"] for entry in entries]))
        shape = to_json([entries, [list(by_site) for by_site in switches]])
        if shape != self._drawn:
            self._drawn, self._entries = shape, entries
            focused = win.document.activeElement.id
            self._rows.replaceChildren(*[self._row(entry, switches) for entry in entries])
            self._filter()
            if focused and by_id(focused):
                by_id(focused).focus({"preventScroll": True})
        for column, by_site in zip(self._columns, switches, strict=True):
            for entry in entries:
                if entry["id"] in by_site:
                    _show(_switch_id(column, entry), by_site[entry["id"]])

    def _row(self, entry: Entry, switches: list[dict[str, Switch]]) -> Element:
        cells = [
            element("td", {}, self._switch(column, entry) if entry["id"] in switches[place] else None)
            for place, column in enumerate(self._columns)
        ]
        return element("tr", {"data-site": entry["id"]}, element("th", {"scope": "row"}, *_title(entry)), *cells)

    def _switch(self, column: Column, entry: Entry) -> Element:
        box_id = _switch_id(column, entry)
        note = element("small", {"id": f"note-{box_id}"})
        described = f"{note.id} {column['explained_by']}".strip()
        named = {"aria-label": column["label"](entry["name"]), "aria-describedby": described}
        box = element("input", {"type": "checkbox", "id": box_id, "name": column["name"], "value": entry["id"]} | named)
        listen(box, "change", lambda _: detach(self._save(column, entry["id"], box.checked)))
        return element("label", {}, box, note)

    async def _save(self, column: Column, site_id: str, is_on: bool) -> None:
        """A switch that shows what was not stored would be a lie, so all are read again either way."""
        self._problem.textContent = ""
        try:
            if not await column["write"](site_id, is_on):
                self._problem.textContent = t("clients_desktop_not_told")
        except Exception as error:
            self._problem.textContent = t("clients_not_saved", explain(failure_of(error)))
        self.refresh()

    def _filter(self) -> None:
        query = self._search.value.strip()
        found = [entry["id"] for entry in self._entries if matches(entry, query)]
        for row in self._rows.querySelectorAll("tr"):
            row.hidden = row.dataset.site not in found
        self._table.hidden = not found
        self._nothing.textContent = "" if found else t("sites_no_match", query)


def _show(box_id: str, switch: Switch) -> None:
    by_id(box_id).checked = switch["on"]
    by_id(box_id).disabled = switch["locked"]
    by_id(f"note-{box_id}").textContent = switch["note"]
