"""Render a chat within `--max-tokens`: fitted, or one of its parts."""

from typing import NamedTuple

import typer

from ctxport.bundle.budget.fitting import fit
from ctxport.bundle.budget.splitting import split
from ctxport.bundle.options import Bundle, Options
from ctxport.bundle.renderers import MARKDOWN, Renderer
from ctxport.core.model import Conversation
from ctxport.desktop.terminal import say


class Budget(NamedTuple):
    tokens: int
    part: int | None
    renderer: Renderer

    def render(self, conversation: Conversation, options: Options, now_iso: str) -> Bundle:
        write = self.renderer["render"]
        if self.part:
            return self._part_of(write(conversation, options, now_iso), self.part)
        if not self.renderer.get("is_page"):
            return fit([conversation], options, self.tokens, lambda each: write(each[0], options, now_iso))["bundle"]
        # A page's styles and images are no words to count, so it shows what the Markdown would.
        plain = options | {"file_links": {}}
        fitted = fit([conversation], plain, self.tokens, lambda each: MARKDOWN["render"](each[0], plain, now_iso))
        return write(fitted["conversations"][0], options, now_iso)

    def _part_of(self, whole: Bundle, number: int) -> Bundle:
        parts = split(whole, self.tokens)
        if number > len(parts):
            raise typer.BadParameter(f"The last part of this chat is {len(parts)}.", param_hint="--part")
        say(f"Part {number} of {len(parts)}.", True)
        return parts[number - 1]


def budget_for(tokens: int | None, part: int | None, renderer: Renderer) -> Budget | None:
    if part and not tokens:
        raise typer.BadParameter("Give the size of a part with --max-tokens.", param_hint="--part")
    if part and renderer is not MARKDOWN:
        raise typer.BadParameter("Only Markdown is split into parts.", param_hint="--part")
    return Budget(tokens, part, renderer) if tokens else None
