"""Canvas edits are Python's `re.sub` with DOTALL. This gives them that meaning on a JavaScript regex."""

from ctxport.core.hook_tools import Match, Regex

_LEADING_FLAGS = Regex(r"^\(\?([ims]+)\)")
_TOKEN = Regex(r"\\[\s\S]|\[\^?\]?(?:\\[\s\S]|[^\]\\])*\]?|\(\?P<\w+>|\(\?[:=!]|\(\?<[=!]|\(\??|\{,|[*+?]\+|\$")
_UNSUPPORTED = Regex(r"^(?:\(\?$|\\[aNUpPckz]|[*+?]\+|\[\^?\])")
# A repeated group that itself repeats or branches can take for ever to fail.
_EXPLOSIVE = Regex(r"[*+}]\??\)+[*+{]|\((?:\?:)?(?:\.\|[^()]*|[^()]*\|\.)\)[*+{]")
_ESCAPED = Regex(r"\\[\s\S]")
_WILDCARD = Regex(r"\.[*+]")
_MOST_WILDCARDS = 6
_LETTERS = r"\w\xaa\xb5\xba\xc0-\xd6\xd8-\xf6\xf8-\u02c1\u0370-\u1fff\u3041-\ud7ff"
_REFERENCE = Regex(r"\\(?:g<(\w+)>|([1-9]\d?)|([\s\S]))")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "f": "\f", "v": "\v", "b": "\b"}


def substitute(text: str, pattern: str, replacement: str, everywhere: bool) -> str | None:
    """None if the pattern does not match, or cannot be run faithfully and in good time."""
    names = ["0"]
    if pattern.startswith(".*") and "|" not in pattern and not everywhere:
        pattern = r"\A" + pattern  # the same match, without trying again from every character
    regex = _compile(pattern, names)
    first = None if regex is None else regex.search(text)
    if regex is None or first is None:
        return None
    if everywhere:
        return regex.sub(text, lambda found: _expand(replacement, found, names))
    return text[: first.start] + _expand(replacement, first, names) + text[first.end :]


def _compile(pattern: str, names: list[str]) -> Regex | None:
    """Also lists the groups' names, by number."""
    leading = _LEADING_FLAGS.search(pattern)
    flags = "" if leading is None else leading.groups[1].replace("s", "")
    pattern = _LEADING_FLAGS.sub(pattern, "").replace(r"(?:.|\n)", ".").replace(r"(.|\n)", "(.)")
    bare = _ESCAPED.sub(pattern, "x")
    if _EXPLOSIVE.test(bare) or len(_WILDCARD.find_all(bare)) > _MOST_WILDCARDS:
        return None
    if [token for token in _TOKEN.find_all(pattern) if _UNSUPPORTED.test(token.groups[0])]:
        return None
    meanings = {
        r"\A": r"(?<![\s\S])",
        r"\Z": r"(?![\s\S])",
        r"\w": f"[{_LETTERS}]",
        r"\W": f"[^{_LETTERS}]",
        "{,": "{0,",
        "$": "$" if "m" in flags else r"(?=\n?$)",
    }

    def translate(found: Match) -> str:
        token = found.groups[0]
        if token == "(" or token.startswith("(?P<"):
            names.append(token[4:-1])
            return "("
        if token.startswith("["):
            return _ESCAPED.sub(token, lambda escape: _LETTERS if escape.groups[0] == r"\w" else escape.groups[0])
        return meanings.get(token) or token

    try:
        return Regex(_TOKEN.sub(pattern, translate), flags + "s")
    except Exception:
        return None


def _expand(replacement: str, found: Match, names: list[str]) -> str:
    def fill(reference: Match) -> str:
        wanted = reference.groups[1] or reference.groups[2]
        for number, name in enumerate(names):
            if wanted and wanted in (name, str(number)):
                return found.groups[number]
        return _ESCAPES.get(reference.groups[3]) or reference.groups[0]

    return _REFERENCE.sub(replacement, fill)
