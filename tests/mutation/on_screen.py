"""A changed reply's copy, checked against a page that still draws the whole conversation."""

from ctxport.core.screen.comparison import Comparison
from ctxport.core.screen.mending import Mended
from ctxport.core.screen.turns import SUBSTANTIAL, Turn, weight_of
from mutation.oracle import said
from screen.drawing import message

_DRAWN = ("text",)  # a document or a paste is behind a card


async def on_screen(subject, data, oracle):
    """`mended` and `told` come with a warning, and the first lacks nothing. The others have none.

    What is lost then is `not drawn`, or `like a label`: a few words of a turn that the copy has. Else it is `silent`.
    """
    drawn = [(one["role"], said(one, _DRAWN)) for one in subject.whole["messages"]]
    turns = [Turn(role, text, [], position) for position, (role, text) in enumerate(drawn)]

    async def look():
        return turns

    messages = (await subject.read(data, look))["messages"]
    mended = Mended(Comparison(turns, messages), lambda turn: (message(*drawn[turn.position]), False))
    if not oracle.lost_text(mended.messages):
        return "mended"
    if mended.taken:
        return "told"
    lost = oracle.lost_text(messages, _DRAWN)
    if not lost:
        return "not drawn"
    is_each_short = all(weight_of([word for word in lost if word in text]) < SUBSTANTIAL for _, text in drawn)
    return "like a label" if is_each_short and len(messages) == len(drawn) else "silent"
