"""Which branch of a reply's tree the page has drawn. On many sites the version arrows change nothing but the page."""

from collections.abc import Awaitable, Callable
from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.model import Conversation
from ctxport.core.notices import notice
from ctxport.core.runtime.boundary import to_json
from ctxport.core.screen.comparison import Comparison
from ctxport.core.screen.turns import Turn, absent, weight_of

_MOST_TRIES = 3

Drawn = Callable[[], Awaitable[list[Turn]]]
"""Gives the turns that the open page shows."""


async def read_drawn_branch(
    ctx: HookContext, read: Callable[[HookContext], Awaitable[Conversation]], drawn: Drawn | None
) -> tuple[Conversation, HookContext]:
    """The branch that the reply names, unless another fits the page better, and the context that it was read with."""
    unread = ctx.again()
    usual = await read(ctx)
    turns = await drawn() if drawn and ctx.has_other_nodes else []
    if not turns:
        return usual, ctx
    comparison = Comparison(turns, usual["messages"])
    named = _named_by_page(turns, ctx)
    best, least = (usual, ctx), comparison.misfit()
    for key in named or _worded_like_page(comparison, ctx):
        own = unread.again()
        own.drawn_node = key
        try:
            other = await read(own)
        except CtxPortError:  # the comparison that follows will find what the usual branch lacks
            continue
        rival = Comparison(turns, other["messages"])
        # Where a link is broken, the messages above it pass for a whole branch.
        if (ctx.partial and not own.partial) or rival.gives_up_a_turn_of(comparison):
            continue
        misfit = rival.misfit()
        if misfit < least or (named and misfit == least):
            best, least = (other, own), misfit
    if comparison.ends_alike():
        ctx.withdraw(notice("branch_unknown"))
    return best


def _named_by_page(turns: list[Turn], ctx: HookContext) -> list[str]:
    """The last node that the page names, if it is off the branch. Answers side by side leave the choice to the site."""
    keys: list[str] = []
    for turn in reversed(turns):
        if keys and turn.role != turns[-1].role:
            break
        keys += [key for key in turn.id_words() if ctx.nodes.get(key) is not None][:1]
    return [] if any(key in ctx.branch for key in keys) else keys[:1]


def _worded_like_page(comparison: Comparison, ctx: HookContext) -> list[str]:
    """The nodes off the branch that hold most of what it lacks of a turn, the last turn's first."""
    doubtful = [lost for lost in reversed(comparison.lost) if lost][:_MOST_TRIES]
    if not doubtful:
        return []
    on_branch = set(ctx.branch)
    others: dict[str, Any] = {key: to_json(node) for key, node in ctx.nodes.items() if key not in on_branch}
    keys: list[str] = []
    for lost in doubtful:
        left = {key: weight_of(absent(lost, text)) for key, text in others.items()}
        fitting = [key for key in left if 2 * left[key] < weight_of(lost) and key not in keys]
        keys += sorted(fitting, key=lambda key: left[key])
    return keys[:_MOST_TRIES]
