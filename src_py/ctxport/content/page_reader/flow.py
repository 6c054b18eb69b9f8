"""Markdown as it is being written: finished blocks, and the paragraph that is still open."""

from ctxport.core.runtime.boundary import Match, Regex
from ctxport.core.text.citations import citation
from ctxport.core.text.links import literal

_SPACE_BEFORE = Regex(r"^\s")
_SPACE_AFTER = Regex(r"\s$")
_STARTS_A_BLOCK = Regex(r"^(?:(\d{1,9})([.)])(?= |$)|#{1,6}(?= |$)|>|[-+](?= |$)|[-=|:][-=|: ]*$)")


def _defused(start: Match) -> str:
    return f"{start.groups[1]}\\{start.groups[2]}" if start.groups[1] else "\\" + start.groups[0]


class Flow:
    """`typed` text is what a user wrote: it is neither escaped nor respaced."""

    def __init__(self, typed: bool) -> None:
        self.typed = typed
        self.blocks: list[str] = []
        self.open = ""
        self._keeps_indent = False
        self._closer = ""
        self._cited: list[str] = []

    def add_text(self, text: str, preformatted: bool) -> None:
        if text == "\u200b":  # only there to let the line break
            return
        if self.typed:
            self._keeps_indent = self._keeps_indent or preformatted
            self.add_markup(text)
            return
        for index, line in enumerate(text.split("\n") if preformatted else [text]):
            if index > 0:
                self.add_markup("\n")
            self._add_spacing(" " if _SPACE_BEFORE.test(line) else "")
            self.add_markup(literal(line))
            self._add_spacing(" " if _SPACE_AFTER.test(line) else "")

    def add_markup(self, markup: str) -> None:
        if markup.startswith("[") and self.open.endswith("!") and not self.typed:  # or a link turns into an image
            self.open = self.open[:-1] + "\\!"
        if markup:
            self.open += markup
            self._closer = ""

    def add_citation(self, url: str) -> None:
        """Those in a row become one."""
        text = self.open.rstrip(" ")
        last = citation(self._cited)
        joins = bool(last) and text.endswith(last)
        self._cited = self._cited + [url] if joins else [url]
        self.open = (text[: -len(last)] if joins else text) + citation(self._cited)
        self._closer = ""

    def add_wrapped(self, inner: str, opener: str, closer: str) -> None:
        """Emphasis cannot start or end with a space, nor follow itself."""
        core = inner.strip()
        before = inner[: len(inner) - len(inner.lstrip())]
        after = inner[len(inner.rstrip()) :] if core else ""
        if core and closer and opener == self._closer and not before:
            self.open = self.open[: -len(closer)]
            opener = ""
        self._add_spacing(before)
        if core:
            self.add_markup(opener + core + closer)
            self._closer = closer
        self._add_spacing(after)

    def _add_spacing(self, spacing: str) -> None:
        if self.typed or "\n" in spacing or not self.open.endswith(" "):
            self.add_markup(spacing)

    def add_block(self, block: str) -> None:
        self.end_paragraph()
        if block:
            self.blocks.append(block)

    def end_paragraph(self) -> None:
        text = self.open
        if text.strip() and self.typed:
            self.blocks.append(text.strip("\n") if self._keeps_indent else text.strip())
        elif text.strip():
            lines = [_STARTS_A_BLOCK.sub(line.strip(), _defused) for line in text.strip().split("\n")]
            self.blocks.extend([part.strip() for part in "  \n".join(lines).split("  \n  \n") if part.strip()])
        self.open = ""
        self._closer = ""
        self._keeps_indent = False

    def finish(self) -> list[str]:
        self.end_paragraph()
        return self.blocks
