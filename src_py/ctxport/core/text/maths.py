"""LaTeX delimiters as the dollars that Markdown readers know."""

from ctxport.core.runtime.boundary import Match, Regex
from ctxport.core.text.fences import outside_code

IN_DOLLARS = r"\$\$[^$]+\$\$|\$(?![\s\d])[^$\n]*[^\s$]\$(?!\d)"
"""A formula. Inline dollars are told from prices as Pandoc tells them."""

# A formula holds no second opener, so no stretch of text is searched twice.
_FORMULA = Regex(r"\\\\|\\\(([^\\]*(?:\\[^()][^\\]*)*)\\\)|\\\[([^\\]*(?:\\[^\[\]][^\\]*)*)\\\](\(?)")
_BLANK_LINE = Regex(r"\n[ \t\r]*\n")
_LOOKS_LIKE_MATHS = Regex(r"^\s|[\\^_=+<>{|*/(]")
_DOLLAR = Regex(r"\\[\s\S]|\$")


def dollar_maths(text: str) -> str:
    r"""`\(x\)` becomes `$x$` and `\[x\]` becomes `$$x$$`. Code, prices and escaped brackets like `\[1\]` stay."""
    if "\\" not in text or not ("\\(" in text or "\\[" in text):
        return text
    return outside_code(text, lambda prose: _FORMULA.sub(prose, lambda found: _in_dollars(found, prose)))


def _in_dollars(found: Match, text: str) -> str:
    inline = found.groups[1].strip()
    display = found.groups[2]
    if inline and not _BLANK_LINE.test(inline):
        return "$" + _escape_dollars(inline) + ("{}$" if inline.endswith("\\") else "$")
    alone = text[max(found.start - 1, 0) : found.start] in "\n" and text[found.end : found.end + 1] in "\r\n"
    if display.strip() and not found.groups[3] and (alone or _LOOKS_LIKE_MATHS.test(display)):
        return "$$" + _escape_dollars(display) + "$$"
    return found.groups[0]


def _escape_dollars(formula: str) -> str:
    return _DOLLAR.sub(formula, lambda found: "\\$" if found.groups[0] == "$" else found.groups[0])
