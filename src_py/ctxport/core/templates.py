"""Templates: text with `{variable}` in it. `{conversationId}` and `{conversation_id}` are the same variable."""

from collections.abc import Callable
from typing import Any

from ctxport.core.boundary import Regex, encode_component

_VARIABLE = Regex(r"\{([A-Za-z_]\w*)\}")
_CAPITAL = Regex("[A-Z]")


def snake_case(name: str) -> str:
    return _CAPITAL.sub(name, lambda match: "_" + match.groups[0].lower())


def variables_in(template: str) -> list[str]:
    return [snake_case(match.groups[1]) for match in _VARIABLE.find_all(template)]


def unfilled(template: str, variables: dict[str, str]) -> list[str]:
    return [name for name in variables_in(template) if name not in variables]


def _fill(template: str, value_of: Callable[[str], str]) -> str:
    return _VARIABLE.sub(template, lambda match: value_of(snake_case(match.groups[1])))


def fill_text(template: str, variables: dict[str, str]) -> str:
    return _fill(template, lambda name: variables.get(name, ""))


def resolve_template(template: str, variables: dict[str, str]) -> str:
    """Fill a URL. Values are encoded, so that they stay data; only `{origin}` is structure."""
    return _fill(template, lambda name: variables[name] if name == "origin" else encode_component(variables[name]))


def fill_each(templates: dict[str, str], variables: dict[str, str]) -> dict[str, str]:
    """Fill the entries that can be filled, and leave out the rest."""
    return {key: fill_text(value, variables) for key, value in templates.items() if not unfilled(value, variables)}


def fill_json(template: Any, variables: dict[str, str]) -> Any:
    """Fill the strings in a JSON value. An object leaves out a member that cannot be filled; a list gets null."""
    if isinstance(template, str):
        return None if unfilled(template, variables) else fill_text(template, variables)
    if isinstance(template, list):
        return [fill_json(item, variables) for item in template]
    if isinstance(template, dict):
        filled = {key: fill_json(item, variables) for key, item in template.items()}
        return {key: item for key, item in filled.items() if item is not None or template[key] is None}
    return template
