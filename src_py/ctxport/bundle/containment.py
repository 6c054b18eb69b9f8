"""Keep a message's text from reaching into the turns after it, or posing as one, in Markdown or once it is HTML."""

from ctxport.core.runtime.boundary import Match, Regex
from ctxport.core.text.blocks import Scanner, may_leave_block_open
from ctxport.core.text.fences import fenced, with_line_end, without_blocks, without_code

# Two quick tests for what may be one of our headings, whatever is wrapped around its words.
_HASHES = Regex(r"#[ \t][^a-zA-Z\r\n]{0,40}?(?:[UA&<]|\d/)")
_UNDERLINE = Regex(r"\n(?<!\n\n)[ \t>]*(?:-+|=+)[ \t]*(?![^\r\n])")
_HEADING = Regex(
    r"(?:^|[\r\n])[ \t>*+\-\d.)]{0,80}"
    r"(?:(#{1,2})[ \t]([^\r\n]*)|([^\r\n]{1,300})(?:\r\n?|\n)[ \t>]*([-=])\4*[ \t]*(?![^\r\n]))"
)
_HTML_HEADING = Regex(r"<h([12])(?:\s[^<>]*)?>([\s\S]{0,300}?)</h[12]", "i")
_MARKUP = Regex(r"</?[a-zA-Z][^<>]*>|\]\([^()]*\)|[*_~`\\\[\]\u200b-\u200f\u2060\ufeff]|&#(x?)([\da-fA-F]{1,6});")
_TURN = Regex(r"^\s*(?:User|Assistant)(?: \(.*\))?[\s#]*$")
_CHAT = Regex(r"^\s*\\?\[\d+/\d+\\?\] ")

# A browser hides, or takes for text, all that follows one of these until it is closed.
_HIDES = "script|style|textarea|title|xmp|iframe|noembed|noframes|noscript|plaintext|template|select|datalist|object"
_HIDES += "|applet|audio|video|canvas|svg|meter|progress|details|dialog|rp"
_MAY_HIDE = Regex(rf"<(?:(?:{_HIDES})[\s/>]|[a-z][^<>]*\s(?:hidden|style|popover)\b)", "i")
_TAG = Regex(
    r"\\[\s\S]|<!--(?:-?>|[\s\S]*?(?:-->|$))|<(/?)([a-z][a-z\d-]*)(?=[\s/>])(?:[^<>\"']|\"[^\"]*\"|'[^']*')*>", "i"
)
# In a paragraph, a comment that does not end there is only text, and the tags after it count.
_DOUBTFUL_COMMENT = Regex(r"<!(?=--)(?![^\r\n]{0,300}?-->)")
_EMPTY_TAGS = ("img", "br", "hr", "input", "col", "source", "path", "circle", "rect", "line")
_DECLARATION = Regex(r"<[!?][^<>]+>")
_UNFINISHED_TAG = Regex("<[a-z!?/]", "i")


def contained(text: str) -> str:
    """The text, unchanged: as it is, with its open fence closed, or whole in a fence of its own."""
    if _poses_as_turn(text):
        return fenced(text, "markdown")
    if "<" in text and _MAY_HIDE.test(text):
        html = without_code(text)
        if _hides_what_follows(html) or _hides_what_follows(_DOUBTFUL_COMMENT.sub(html, "")):
            return fenced(text, "text")
    if not may_leave_block_open(text):
        return text
    scanner = Scanner(text)
    if scanner.open_html or _is_broken_html("\n".join(scanner.html_lines)):
        return fenced(text, "text")
    last = scanner.blocks[-1] if scanner.blocks else None
    if last is not None and last["closer"] and text[last["end"] :] in ("", "\n", "\r\n", "\r"):
        return with_line_end(text) + last["closer"]
    return text


def _poses_as_turn(text: str) -> bool:
    may_be_underlined = "\r" in text or _UNDERLINE.test(text)
    if not (may_be_underlined or ("#" in text and _HASHES.test(text)) or ("<" in text and _HTML_HEADING.test(text))):
        return False
    return _has_our_heading(text) and _has_our_heading(without_blocks(text))


def _has_our_heading(text: str) -> bool:
    for found in _HEADING.find_all(text):
        hashes, title, above, underline = found.groups[1:]
        if _is_ours(hashes == "#" or underline == "=", title or above):
            return True
    html = without_code(text) if "<" in text else ""
    return any(_is_ours(found.groups[1] == "1", found.groups[2]) for found in _HTML_HEADING.find_all(html))


def _is_ours(is_first_level: bool, title: str) -> bool:
    return _CHAT.test(title) if is_first_level else _TURN.test(_MARKUP.sub(title, _as_shown))


def _as_shown(markup: Match) -> str:
    code = int(markup.groups[2], 16) if markup.groups[1] else int(markup.groups[2]) if markup.groups[2].isdigit() else 0
    return chr(code) if 0 < code < 128 else ""


def _hides_what_follows(html: str) -> bool:
    depths: dict[str, int] = {}
    for tag in _TAG.find_all(html):
        name = tag.groups[2].lower()
        depth = depths.get(name, 0)
        if tag.groups[1] and name != "plaintext":  # which nothing closes
            depths[name] = max(depth - 1, 0)
        elif name and name not in _EMPTY_TAGS and (depth or _MAY_HIDE.test(tag.groups[0])):
            depths[name] = depth + 1
    return any(depths.values())


def _is_broken_html(html: str) -> bool:
    """Lines of raw HTML reach the browser as they are, so there nothing is quoted, and half a tag takes the next."""
    html = html.replace("\\", "")
    rest = _TAG.sub(html, lambda tag: "" if tag.groups[2] or tag.groups[0].endswith("-->") else "<!")
    return _hides_what_follows(html) or _UNFINISHED_TAG.test(_DECLARATION.sub(rest, ""))
