"""Which branch is copied, for a reply in Open WebUI's form and a page that is only a list of turns."""

import asyncio

import pytest

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.hooks import HookContext
from ctxport.core.reading.reply import read_reply
from ctxport.core.screen.branches import read_drawn_branch
from ctxport.core.screen.turns import Turn, prose_of
from every_site.engine import ENTRIES

LONG = "The moon pulls the nearer ocean harder than it pulls the earth, and so the water rises under it twice a day."
TREE = {  # each node's parent and text
    "prompt-1": (None, "Why are there tides?"),
    "answer-1a": ("prompt-1", LONG),
    "answer-1b": ("prompt-1", "It is the moon."),
    "prompt-2": ("answer-1b", "How high?"),
    "answer-2a": ("prompt-2", "$$h = 16$$"),
    "answer-2b": ("prompt-2", "$$h = 2$$"),
}
USUAL = ["Why are there tides?", "It is the moon.", "How high?", "$$h = 2$$"]


def role_of(key):
    return "user" if key.startswith("prompt") else "assistant"


def copied(shown, has_ids, tree=TREE):
    """The texts, and whether the copy is said to be partial. A snapshot leaves maths out."""
    site = ManifestAdapter(ENTRIES["open-webui"]["manifest"], ENTRIES["open-webui"]["hooks"])
    nodes = {
        key: {"id": key, "parentId": up, "role": role_of(key), "content": text, "done": True}
        for key, (up, text) in tree.items()
    }
    reply = {"chat": {"history": {"messages": nodes, "currentId": "answer-2b"}}}

    async def drawn():
        return [
            Turn(role_of(key), tree[key][1].partition("$")[0], [f"message-{key}"] if has_ids else [], position)
            for position, key in enumerate(shown)
        ]

    def read(ctx):
        return read_reply(site.manifest, site.guarded_hooks, reply, ctx, "extension-current")

    conversation, _ = asyncio.run(read_drawn_branch(HookContext(None, "", "", ""), read, drawn))
    return [prose_of(message) for message in conversation["messages"]], conversation.get("partial", False)


@pytest.mark.parametrize("has_ids", [True, False])
def test_the_version_on_screen(has_ids):
    assert copied(["prompt-1", "answer-1a"], has_ids) == ([USUAL[0], LONG], False)


def test_a_version_without_words_is_known_by_its_id():
    assert copied(["prompt-2", "answer-2a"], True) == ([*USUAL[:3], "$$h = 16$$"], False)


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_longer_answer_beside_the_chosen_one_does_not_cut_the_chat_short(has_ids):
    assert copied(["prompt-1", "answer-1a", "answer-1b"], has_ids) == (USUAL, False)


@pytest.mark.parametrize("has_ids", [True, False])
def test_the_piece_above_a_broken_link_is_not_a_whole_branch(has_ids):
    broken = TREE | {"prompt-2": ("gone", "How high?")}
    assert copied(["prompt-1", "answer-1b"], has_ids, broken)[1]
