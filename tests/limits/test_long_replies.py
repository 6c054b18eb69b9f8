"""Many messages, calls or cards in one of Claude's or Grok's replies take a time in proportion to their number."""

import json

import pytest

from ctxport.bundle.markdown import render
from ctxport.core.adapter import ManifestAdapter
from ctxport.sites import claude, grok
from limits.growth import Line, is_steep
from sites.replies import claude_reply, said, use

PIECE = "The tide keeps rising. " * 20
GROK_CARD = json.dumps({"id": "c", "cardType": "citation_card", "url": "https://a.example/"})


def answered(*blocks):
    return claude_reply(said("human", "Go on."), said("assistant", *blocks))


def from_grok(text):
    return {"responses": [{"sender": "assistant", "message": text, "cardAttachmentsJson": [GROK_CARD]}]}


REPLIES = {
    "continuations": lambda count: claude_reply(*[said("assistant", PIECE, stop_reason="max_tokens")] * count),
    "prompted continuations": lambda count: claude_reply(
        *[said("human", "Continue"), said("assistant", PIECE, stop_reason="max_tokens")] * count
    ),
    "calls without results": lambda count: answered(*[use("view", f"c{n}", path=PIECE) for n in range(count)]),
    "inline artifacts": lambda count: answered(f'{PIECE}<antArtifact title="a">```\n</antArtifact>\n' * count),
    "a long card": lambda count: answered(use("step_card_display_v0", steps=[{"title": PIECE}] * count)),
    "grok's artifacts": lambda count: from_grok(f'{PIECE}<xaiArtifact title="a">1</xaiArtifact>\n' * count),
    "grok's citations": lambda count: from_grok(f'{PIECE}<grok:render card_id="c"/>' * count),
}


@pytest.mark.parametrize("name", REPLIES)
def test_a_thousand_take_linear_time(name):
    def copy(count):
        reply = REPLIES[name](count)
        site = grok if "responses" in reply else claude
        with pytest.raises(StopIteration) as finished:  # nothing waits, so no event loop is needed
            ManifestAdapter(site.MANIFEST, site.HOOKS).read_reply(reply).send(None)
        return render(finished.value.value, {}, "2026-01-01T00:00:00.000Z")["text"]

    assert copy(1000).count(PIECE.strip()) == 1000
    assert not is_steep(lambda text: copy(len(text)), Line("a"), 1000)
