"""Finds the code blocks of a Markdown text as a CommonMark parser would, in lists and quotes too."""

from typing_extensions import TypedDict

from ctxport.core.runtime.boundary import Regex

_LINE = Regex(r"([^\r\n]*)(?:\r\n?|\n|$)")
_MAY_OPEN = Regex(r"(?:^|[\r\n])([ \t>*+\-\d.)]*)(```|~~~|<)")
_TIDY_BLOCK = Regex(r"\n( *)```[^`\r\n]*\n(?:(?=\1|\n)(?![ \t]*```)[^\r\n]*\n)*\1```(?![^\n])")
_FENCE = Regex(r"^( {0,3})(`{3,}(?=[^`]*$)|~{3,})([\s\S]*)")
_CLOSING = Regex(r"^ {0,3}(`{3,}|~{3,})[ \t]*$")
_CLOSING_LINE = Regex(r"[\r\n] {0,3}(`{3,}|~{3,})[ \t]*(?![^\r\n])")
_LEAD = Regex(r"^[ \t>*+\-\d.)]*")
_INDENT = Regex(r"^ *")
_BLANK = Regex(r"^[ \t]*$")
_QUOTE = Regex(r"^ {0,3}> ?")
_ITEM = Regex(r"^ {0,3}(?:[-+*]|(\d{1,9})[.)])(?: {1,4}(?=[^ ])| |$)")
_RULE_OR_HEADING = Regex(r"^ {0,3}(?:([-*_])[ \t]*\1[ \t]*\1(?:\1|[ \t])*$|#{1,6}(?:[ \t]|$))")
_UNDERLINE = Regex(r"^ {0,3}(?:=+|-+)[ \t]*$")
_RAW_HTML = Regex(r"^ {0,3}<(?:(script|pre|style|textarea)(?:[ \t>]|$)|(!--)|(\?)|(!\[CDATA\[)|(![a-z]))", "i")
_RAW_HTML_ENDS = [Regex(end, "i") for end in ["</(?:script|pre|style|textarea)>", "-->", r"\?>", r"\]\]>", ">"]]
_BLOCK_TAG = Regex(
    r"^ {0,3}</?(?:address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog"
    r"|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend"
    r"|li|link|main|menu|menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td"
    r"|tfoot|th|thead|title|tr|track|ul)(?:[ \t>]|/>|$)",
    "i",
)
_LONE_TAG = Regex(
    r"^ {0,3}<(?:[a-z][a-z\d-]*(?:[ \t]+[a-z_:][\w.:-]*(?:[ \t]*=[ \t]*(?:[^\s\x22'=<>`]+|'[^']*'|\x22[^\x22]*\x22))?)*"
    r"[ \t]*/?|/[a-z][a-z\d-]*[ \t]*)>[ \t]*$",
    "i",
)
_MOST_CONTAINERS = 20
_IN_QUOTE = 0


class CodeBlock(TypedDict):
    start: int
    end: int
    """The block's lines in the text, fences included."""
    fence: str
    """Empty for an indented block."""
    info: str
    code: str
    """Without the indentation and markers of the lists and quotes around it."""
    closer: str
    """The line that would close a fence left open, else `""`."""


def may_open_block(text: str) -> bool:
    """False for most texts, and then there is no fence and no raw HTML to scan for."""
    return ("```" in text or "~~~" in text or "<" in text) and _MAY_OPEN.test(text)


def may_leave_block_open(text: str) -> bool:
    """False too where each fence is closed at its own indentation, which holds in any list and needs no scan."""
    if "```" not in text:
        return may_open_block(text)
    return may_open_block(_TIDY_BLOCK.sub("\n" + text if text[0] in " `" else text, ""))  # it starts at a line end


class Scanner:
    """`blocks` in order. `open_html` tells that raw HTML, such as `<!--`, would swallow whatever follows the text."""

    def __init__(self, text: str, with_indented: bool = False) -> None:
        self.blocks: list[CodeBlock] = []
        self.open_html = False
        self.html_lines: list[str] = []
        self._text = text
        start = 0 if with_indented else self._skim()
        if start < len(text):
            self._read_lines(start)

    def _skim(self) -> int:
        """Jump from fence to fence while they stand at the margin. Gives the place where that stops being enough."""
        text = self._text
        position = 0
        while True:
            found = _MAY_OPEN.search(text, position)
            if found is None:
                return len(text)
            start = found.end - len(found.groups[2])
            line = None if found.groups[1] else _LINE.search(text, start)
            opening = None if line is None else _FENCE.search(line.groups[1])
            if line is None or opening is None:
                return position
            fence = opening.groups[2]
            closing = _CLOSING_LINE.search(text, line.end - 1)
            while closing is not None and not closing.groups[1].startswith(fence):
                closing = _CLOSING_LINE.search(text, closing.end)
            position = len(text) if closing is None else closing.end
            code = text[line.end : position if closing is None else closing.start + 1]
            self._add(start, position, fence, opening.groups[3], code, fence if closing is None else "")

    def _add(self, start: int, end: int, fence: str, info: str, code: str, closer: str) -> CodeBlock:
        block: CodeBlock = {"start": start, "end": end, "fence": fence, "info": info, "code": code, "closer": closer}
        self.blocks.append(block)
        return block

    def _read_lines(self, position: int) -> None:
        # Each container is a quote, or a list item given as the width of its indentation.
        self._containers: list[int] = []
        self._fenced: CodeBlock | None = None
        self._lines: list[str] = []
        self._fence_indent = 0
        self._html_end: Regex | None = None
        self._paragraph = False
        self._empty_item = False
        while position < len(self._text):
            line = _LINE.search(self._text, position)
            if line is None:
                break
            self._read_line(line.groups[1], position, line.groups[0][len(line.groups[1]) :])
            position = line.end
        self._leave_leaf()
        self.open_html = self.open_html and len(self._containers) == 0

    def _read_line(self, line: str, start: int, ending: str) -> None:
        spread = _spread_tabs(line)
        rest = spread
        depth = 0
        for width in self._containers:
            taken = _length(_QUOTE, rest) if width == _IN_QUOTE else min(width, _length(_INDENT, rest))
            if width != _IN_QUOTE and _BLANK.test(rest):
                if self._empty_item and depth == len(self._containers) - 1:
                    break
            elif taken < max(width, 1):
                break
            rest = rest[taken:]
            depth += 1
        self._empty_item = False
        inside = depth == len(self._containers)
        block = self._fenced
        if inside and block is not None:
            block["end"] = start + len(line)
            closing = _CLOSING.search(rest)
            if closing is not None and closing.groups[1].startswith(block["fence"]):
                block["closer"] = ""
                self._leave_leaf()
            else:
                columns = len(spread) - len(rest) + min(self._fence_indent, _length(_INDENT, rest))
                self._lines.append(_from_column(line, columns) + ending)
        elif inside and self._html_end is not None:
            self._read_html(rest)
        else:
            self._leave_leaf()
            self._open(rest, depth, start, start + len(line))

    def _read_html(self, rest: str) -> None:
        if self._html_end is not None:
            self.html_lines.append(rest)
        if self._html_end is not None and self._html_end.test(rest):
            self._html_end = None
        self.open_html = self._html_end is not None and self._html_end is not _BLANK

    def _leave_leaf(self) -> None:
        if self._fenced is not None:
            self._fenced["code"] = "".join(self._lines)
        self._fenced = None
        self._html_end = None

    def _open(self, rest: str, depth: int, start: int, end: int) -> None:
        containers = self._containers[:depth]
        interrupts = self._paragraph and depth == len(self._containers)
        after_text = self._paragraph
        while len(containers) < _MOST_CONTAINERS and not _RULE_OR_HEADING.test(rest):
            taken = _length(_QUOTE, rest)
            item = _ITEM.search(rest)
            if taken > 0:
                containers.append(_IN_QUOTE)
                self._empty_item = False
            elif item is None:
                break
            else:
                taken = item.end
                empty = _BLANK.test(rest[taken:])
                if interrupts and (empty or int(item.groups[1] or "1") != 1):
                    break
                containers.append(taken if item.groups[0].endswith(" ") else taken + 1)
                self._empty_item = empty
            rest = rest[taken:]
            interrupts = after_text = False
        self.open_html = False
        self._paragraph = False
        opening = _FENCE.search(rest)
        if opening is not None:
            margin = "".join(["> " if width == _IN_QUOTE else " " * width for width in containers])
            fence = opening.groups[2]
            self._fenced = self._add(start, end, fence, opening.groups[3], "", margin + fence)
            self._fence_indent = len(opening.groups[1])
            self._lines = []
        elif _BLANK.test(rest) or _RULE_OR_HEADING.test(rest) or (interrupts and _UNDERLINE.test(rest)):
            pass
        elif rest.startswith("    ") and not after_text:
            self._add_indented(start, end)
        else:
            self._html_end = _html_end(rest, after_text) if "<" in rest else None
            self._paragraph = self._html_end is None
            self._read_html(rest)
        # A paragraph's next line needs none of its containers' markers.
        if not (after_text and self._paragraph):
            self._containers = containers

    def _add_indented(self, start: int, end: int) -> None:
        last = self.blocks[-1] if self.blocks else None
        if last is not None and not last["fence"] and not self._text[last["end"] : start].strip():
            last["end"] = end
        else:
            self._add(start, end, "", "", "", "")


def _length(pattern: Regex, text: str) -> int:
    found = pattern.search(text)
    return 0 if found is None else found.end


def _html_end(line: str, after_text: bool) -> Regex | None:
    raw = _RAW_HTML.search(line)
    if raw is not None:
        return [end for index, end in enumerate(_RAW_HTML_ENDS) if raw.groups[index + 1]][0]
    return _BLANK if _BLOCK_TAG.test(line) or (not after_text and _LONE_TAG.test(line)) else None


def _spread_tabs(line: str) -> str:
    """Tabs among a line's leading markers count as spaces up to the next fourth column."""
    if "\t" not in line:
        return line
    lead = _length(_LEAD, line)
    pieces = line[:lead].split("\t")
    return "".join([piece + " " * (4 - len(piece) % 4) for piece in pieces[:-1]]) + pieces[-1] + line[lead:]


def _from_column(line: str, wanted: int) -> str:
    """The line from that column on, with the tabs that belong to the code left as tabs."""
    column = 0
    index = 0
    while column < wanted and index < len(line):
        column += 4 - column % 4 if line[index] == "\t" else 1
        index += 1
    return " " * max(column - wanted, 0) + line[index:]
