"""The CSS selectors that a pack may use. Neither the command line nor the worker has a DOM to ask."""

from ctxport.core.runtime.boundary import Regex

_LONGEST = 2000
_STATES = "(?:first|last|only)-(?:child|of-type)|empty|root|scope|checked|disabled|enabled|defined|open|any-link|link"
_STATES += "|read-(?:only|write)|focus(?:-within|-visible)?|hover|active|target|placeholder-shown"
_NAME = r"(?:--|-?[a-zA-Z_\xa0-\uffff])[\w\xa0-\uffff-]*"
_STEP = r"(?:odd|even|[+-]?\d+|[+-]?\d*n(?: *[+-] *\d+)?)"

# Each piece that is understood becomes `%`, from the inside out.
_ESCAPE = Regex(r"\\(?:[0-9a-fA-F]{1,6} ?|[^\n\r\f])")
_ATTRIBUTE = Regex(
    rf"""\[ *{_NAME} *(?:[~|^$*]?= *(?:"[^"\n\r\f]*"(?: *i)?|'[^'\n\r\f]*'(?: *i)?|{_NAME}(?: +i)?) *)?\]"""
)
_SIMPLE = Regex(rf"[.#]{_NAME}|:(?:{_STATES})(?![\w\xa0-\uffff(-])|:nth-(?:last-)?(?:child|of-type)\( *{_STEP} *\)")
_FUNCTION = Regex(r":(not|is|where|has)\(([^()]*)\)")
_COMBINATOR = Regex(r" *[>+~] *| +")
_COMPOUND = Regex(rf"^(?:(?:{_NAME}|\*)[%@]*|[%@]+)$")
_LEADING = Regex(r"^ *[>+~]")
_BLANK = Regex(r"[\t\n\r\f]")
_MARK = Regex("[%@]")
_EDGES = Regex("^ +| +$")


def is_selector(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    rest = _ATTRIBUTE.sub(_MARK.sub(_ESCAPE.sub(text, "z"), "!"), "%")
    rest = _SIMPLE.sub(_BLANK.sub(rest, " "), "%")
    while _FUNCTION.test(rest):
        rest = _FUNCTION.sub(rest, lambda found: _reduced(found.groups[1], found.groups[2]))
    return _is_list(rest, False)


def _reduced(called: str, inside: str) -> str:
    """`@` stands for a piece with `:has()` in it, which another cannot hold, and `!` for a wrong one."""
    if called == "has":
        return "@" if "@" not in inside and _is_list(inside, True) else "!"
    return ("@" if "@" in inside else "%") if _is_list(inside, False) else "!"


def _is_list(text: str, is_relative: bool) -> bool:
    for one in text.split(","):
        chain = _EDGES.sub(_LEADING.sub(one, "") if is_relative else one, "")
        if not all(_COMPOUND.test(compound) for compound in _COMBINATOR.sub(chain, ",").split(",")):
            return False
    return True
