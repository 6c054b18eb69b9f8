"""Templates: text with `{variable}` in it. `{conversationId}` and `{conversation_id}` are the same variable.

In a URL, values are percent-encoded, but for `{origin}` and `{name:raw}`. In a JSON body, a string that is only
`{name:json}` becomes the number or list that it spells, and `{"$json": value}` becomes that value as JSON text.
"""

from typing import Any

from ctxport.core.runtime.boundary import Match, Regex, encode_component, parse_json, to_json

_VARIABLE = Regex(r"\{([A-Za-z_]\w*)(:raw|:json)?\}")
_TYPED = Regex(r"^\{\w+:json\}$")
_CAPITAL = Regex("[A-Z]")


def snake_case(name: str) -> str:
    return _CAPITAL.sub(name, lambda match: "_" + match.groups[0].lower())


def variables_in(template: str) -> list[str]:
    return [snake_case(match.groups[1]) for match in _VARIABLE.find_all(template)]


def unfilled(template: str, variables: dict[str, str]) -> list[str]:
    return [name for name in variables_in(template) if name not in variables]


def fill_text(template: str, variables: dict[str, str]) -> str:
    return _VARIABLE.sub(template, lambda match: variables.get(snake_case(match.groups[1]), ""))


def resolve_template(template: str, variables: dict[str, str]) -> str:
    """Fill a URL. Values are encoded, so that they stay data."""

    def value_of(match: Match) -> str:
        name = snake_case(match.groups[1])
        return variables[name] if name == "origin" or match.groups[2] == ":raw" else encode_component(variables[name])

    return _VARIABLE.sub(template, value_of)


def fill_each(templates: dict[str, Any], variables: dict[str, str]) -> dict[str, str]:
    """Fill the entries that can be filled, as text, and leave out the rest."""
    filled = fill_json(templates, variables)
    return {key: value if isinstance(value, str) else to_json(value) for key, value in filled.items()}


def fill_query(templates: dict[str, Any], variables: dict[str, str]) -> str:
    filled = fill_each(templates, variables)
    return "&".join([f"{encode_component(key)}={encode_component(value)}" for key, value in filled.items()])


def fill_json(template: Any, variables: dict[str, str]) -> Any:
    """Fill the strings in a JSON value. An object leaves out a member that cannot be filled; a list gets null."""
    if isinstance(template, str):
        if unfilled(template, variables):
            return None
        text = fill_text(template, variables)
        return parse_json(text) if _TYPED.test(template) else text
    if isinstance(template, list):
        return [fill_json(item, variables) for item in template]
    if isinstance(template, dict):
        if "$json" in template:
            return to_json(fill_json(template["$json"], variables))
        filled = {key: fill_json(item, variables) for key, item in template.items()}
        return {key: item for key, item in filled.items() if item is not None or template[key] is None}
    return template
