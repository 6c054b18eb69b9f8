"""A table, or elements with a table's roles, as a Markdown table."""

from collections.abc import Callable

from ctxport.browser.dom import Element
from ctxport.content.page_reader.nodes import find_all, fits

TABLE = "table, [role=table]"
_CELL = "th, td, [role=cell], [role=columnheader], [role=rowheader]"
_RULES = {"center": ":---:", "right": "---:"}


def holds_data(table: Element) -> bool:
    """Any other table is read as plain blocks: a Markdown cell has room for one line only."""
    is_layout = fits(table, "[role=presentation]") or table.querySelector("pre, " + TABLE)
    return not is_layout and table.querySelector(_CELL) is not None


def table_markdown(table: Element, render: Callable[[Element], str]) -> str:
    rows = [find_all(row, _CELL) for row in find_all(table, "tr, [role=row]")] or [find_all(table, _CELL)]
    rows = [row for row in rows if row]
    grid: list[list[str]] = []
    spanned: set[str] = set()
    for row_index, cells in enumerate(rows):
        line: list[str] = []
        for cell in cells:
            while f"{row_index} {len(line)}" in spanned:
                line.append("")
            text = render(cell).replace("|", "\\|").replace("  \n", "\n").replace("\n\n", "\n").replace("\n", "<br>")
            for across in range(cell.colSpan or 1):
                for down in range(1, min(cell.rowSpan or 1, len(rows))):
                    spanned.add(f"{row_index + down} {len(line)}")
                line.append(text if across == 0 else "")
        grid.append(line)
    width = max([len(line) for line in grid])
    rules = [_RULES.get(cell.style.textAlign or cell.getAttribute("align") or "", "---") for cell in rows[0]]
    grid.insert(1, rules + ["---"] * (width - len(rules)))
    return "\n".join(["| " + " | ".join(line + [""] * (width - len(line))) + " |" for line in grid])
