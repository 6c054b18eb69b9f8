"""Cards: tool calls that the page draws as the answer.

Every card is printed by one outline, so a new card, or a new field of an old one, is copied too. The few whose
fields only make sense together are first rearranged.
"""

from collections.abc import Callable
from typing import Any

from ctxport.core.hook_tools import Part, Regex, as_text, field, list_at, parse_json, prose_in, text_at, text_part
from ctxport.sites.claude.outline import Card, joined, outline

_JSON = Regex(r"^\s*[\[{]")
_IN_THE_TABLE = {"title": None, "data": None, "min": None, "max": None, "scale": None, "format": None}
_PLACED = {"label": None, "body": None, "summary_title": None}
_INGREDIENT = Regex(r"\{([\w-]+)\}")


def read_card(name: str, given: Any) -> list[Part]:
    """Nothing if the card holds nothing to print."""
    card = {key: unpacked(value) for key, value in given.items()} if isinstance(given, dict) else {"text": given}
    if name.startswith("message_compose_"):
        return _drafts(card)
    arrange = _ARRANGEMENTS.get(name.split("_display_")[0])
    text = outline(arrange(card) if arrange else card)
    return [text_part(text)] if text else []


def unpacked(value: Any) -> Any:
    """The model sometimes writes a list as a string of JSON."""
    parsed = parse_json(value) if isinstance(value, str) and _JSON.test(value) else None
    return value if parsed is None else parsed


def _drafts(card: Card) -> list[Part]:
    parts: list[Part] = []
    for variant in list_at(card, "variants") or [card]:
        subject = text_at(variant, "subject")
        body = as_text(variant) or text_at(variant, "body")
        if not body:
            return []
        name = joined([text_at(card, "summary_title"), text_at(variant, "label")], " - ") or "Draft"
        others = prose_in(variant | _PLACED) if text_at(variant, "body") else ""
        text = joined([f"Subject: {subject}" if subject else others, body], "\n\n")
        parts.append({"type": "document", "text": text, "name": name, "language": "text"})
    return parts


def _recipe(card: Card) -> Card:
    """A step names an ingredient by its id, in braces."""
    amounts: dict[str, str] = {}

    def measured(one: Any) -> Any:
        amount = joined([text_at(one, key) for key in ["amount", "unit", "name"]], " ")
        amounts[text_at(one, "id")] = amount
        return one | {"name": amount, "amount": None, "unit": None} if amount else one

    def filled(step: Any) -> Any:
        text = _INGREDIENT.sub(text_at(step, "content"), lambda found: amounts.get(found.groups[1], found.groups[0]))
        return step | {"content": text} if text else step

    return _each(_each(card, "ingredients", measured), "steps", filled)


def _quiz(card: Card) -> Card:
    """The answers follow all the questions, so that the quiz can still be taken."""
    answers: list[Any] = []

    def asked(question: Any) -> Any:
        right = text_at(question, "correct_option_id")
        texts = [text_at(option, "text") for option in list_at(question, "options") if text_at(option, "id") == right]
        answers.append({"name": joined(texts, ", ") or right or "?", "text": field(question, "explanation")})
        return question | {"explanation": None} if isinstance(question, dict) else question

    return _each(card, "questions", asked) | {"answers": answers}


def _chart(card: Card) -> Card:
    series = list_at(card, "series")
    across = text_at(card, "x_axis.title|xAxis.title")
    up = text_at(card, "y_axis.title|yAxis.title")
    points = [
        [field(one, "name"), field(point, "x"), field(point, "y")] for one in series for point in list_at(one, "points")
    ]
    columns = [list_at(one, "values") for one in series]
    height = max([0] + [len(column) for column in columns])
    if bool(points) == bool(height):
        return card
    rows = [["", across or "x", up or "y"]] + points
    if height:
        labels = list_at(card, "x_axis.data|xAxis.data") or list(range(1, height + 1))
        rows = [[across] + [joined([text_at(one, "name"), up], ", ") for one in series]]
        rows.extend([[text_at(column, str(row)) for column in [labels] + columns] for row in range(height)])
    axes = {key: value | _IN_THE_TABLE for key, value in card.items() if isinstance(value, dict)}
    return card | axes | {"series": rows}


def _comparison(card: Card) -> Card:
    """The products are listed, with their prices and links, above the table of what they differ in."""
    products = list_at(card, "products")
    rows: dict[str, list[str]] = {}
    for column, product in enumerate(products):
        for attribute in list_at(product, "attributes"):
            label = text_at(attribute, "label")
            if not label:
                return card
            rows.setdefault("row " + label, [label] + ["" for _ in products])[column + 1] = text_at(attribute, "value")
    if not rows:
        return card
    table = [[""] + [text_at(product, "name") for product in products]] + list(rows.values())
    listed = _each(card, "products", lambda one: one | {"attributes": None} if field(one, "attributes") else one)
    return listed | {"comparison": table}


_ARRANGEMENTS: dict[str, Callable[[Card], Card]] = {
    "recipe": _recipe,
    "quiz": _quiz,
    "chart": _chart,
    "comparison_card": _comparison,
}


def _each(card: Card, key: str, change: Callable[[Any], Any]) -> Card:
    return card | {key: [change(item) for item in card[key]]} if list_at(card, key) else card
