"""What the site draws in a reply, such as a formula, a chart or the weather, as Markdown."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Regex,
    as_text,
    dollar_maths,
    fenced,
    field,
    get_by_path,
    link,
    list_at,
    literal,
    parse_json,
    prose_in,
    text_at,
)
from ctxport.core.notices import notice
from ctxport.sites.chatgpt.sources import web_pages

_FORMULA = Regex("^(?:math|learning_block$|client_defined_widget$)", "i")
_CODE = Regex("^(?:code|app)_?block$", "i")
_DRAFT = Regex("^writing", "i")
_PICTURES = Regex("^(?:i$|image_|asyncimage)", "i")
_QUOTE = [
    "symbol|ticker",
    "current_price_text",
    "fallback_summary.price_change_text",
    "fallback_summary.trade_date_text",
]
_WEATHER = ["location_label", "current.description", "current.temperature.label_c|current.temperature.label_f"]


def widget(name: str, data: Any, ctx: HookContext) -> str:
    """Most are told by their fields, since one widget goes by several names."""
    content = field(data, "content")
    if isinstance(content, str) and content.strip():
        if _FORMULA.test(name):
            return f"$$\n{content.strip()}\n$$"
        if _CODE.test(name):
            return labels_of(data) + fenced(content, text_at(data, "language"))
        if _DRAFT.test(name):
            return labels_of(data) + dollar_maths(content)
        content = parse_json(content)
    state = content if isinstance(content, (dict, list)) else data
    state = get_by_path(state, "props.__state|__state|state") or state
    if _PICTURES.test(name):
        return _pictures(state)
    return (
        _chart(state)
        or _line(field(state, "forecast") or state, _WEATHER, "Weather")
        or _line(state, _QUOTE, "Price")
        or _names(state)
        or text_at(state, "fallbackMarkdown|fallback_text|fallback")
        or not_copied(f"a {name[:40]} widget", ctx, state)
    )


def not_copied(what: str, ctx: HookContext, data: Any = None) -> str:
    """A placeholder, with the words of what it stands for quoted below it."""
    ctx.warn(notice("not_copied", what))
    lines = ["\n> " + literal(line) for line in prose_in(data).split("\n")]
    return f"[Not copied: {literal(what)}]" + ("" if lines == ["\n> "] else "".join(lines))


def labels_of(draft: Any) -> str:
    """A draft's title, subject and recipient, which its body does not repeat."""
    labels = [literal(text_at(draft, key)) for key in ("title", "subject", "recipient")]
    return "".join([f"**{label}**\n\n" for label in labels if label])


def _pictures(state: Any) -> str:
    images = web_pages(list_at(state, "images") or [state])
    queries = [as_text(query) for query in list_at(state, "query")] or [text_at(state, "query|image_fetch")]
    links = [link("Image: " + (image["title"] or "from the web"), image["url"]) for image in images]
    return "\n".join(links) or f"[Image: {literal(', '.join(queries)) or 'from the web'}]"


def _line(state: Any, paths: list[str], label: str) -> str:
    """The first path only says what the line is about."""
    values = [literal(text_at(state, path)) for path in paths]
    return f"{label}: " + ", ".join([value for value in values if value]) if "".join(values[1:]) else ""


def _names(state: Any) -> str:
    """Of the places on a map, or of products."""
    listed = state if isinstance(state, list) else list_at(state, "places+entities+businesses+products")
    names = [text_at(one, "name|title|entity.name") for one in listed]
    names = names or [text_at(one, "1") for one in list_at(state, "selections")]
    return "\n".join(["- " + literal(name) for name in names if name])


def _chart(chart: Any) -> str:
    across = text_at(chart, "xKey|nameKey")
    series = list_at(chart, "series") or [text_at(chart, "valueKey")]
    keys = [text_at(one, "dataKey|key|name") or as_text(one) for one in series]
    rows = [
        [as_text(field(row, across))] + [_value(field(row, key), series[at]) for at, key in enumerate(keys)]
        for row in list_at(chart, "data")
    ]
    if not "".join(["".join(row[1:]) for row in rows]):
        return ""
    head = [across] + [text_at(one, "label|name") or keys[at] for at, one in enumerate(series)]
    table = "\n".join([_row(row) for row in [head, ["---" for _ in head]] + rows])
    about = literal(text_at(chart, "meta.description"))
    return (labels_of(field(chart, "meta")) or labels_of(chart)) + (about + "\n\n" if about else "") + table


def _value(value: Any, series: Any) -> str:
    text = as_text(value)
    return text and text_at(series, "valuePrefix") + text + text_at(series, "valueSuffix")


def _row(cells: list[str]) -> str:
    return "| " + " | ".join([literal(cell).replace("|", "\\|") for cell in cells]) + " |"
