"""Seeded properties of both sites, each checked on both runtimes."""

import json
import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sites.both_runtimes import seeded
from sites.replies import call, chatgpt_reply, claude_reply, marker, node, result, said, use

AWKWARD = ["\n", "\n\n", "\r\n", "```", "~~~", "    ", "- ", "> ", "## User", "## Assistant", "---", "<!--", "<?php"]
AWKWARD += ["<pre>", "\\(", "\\)", "$&", "\ue200", "\ue201", "\ue202", "cite", "<antThinking>", "😀", "中", "\u2028"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), min_size=1, max_size=14).map("".join).filter(str.strip)


def exchange(site, prompt, reply):
    if site == "chatgpt":
        return chatgpt_reply(node("user", prompt), node("assistant", reply), node("user", "End."))
    return claude_reply(said("human", prompt), said("assistant", reply), said("human", "End."))


@pytest.mark.parametrize("site", ["chatgpt", "claude"])
@seeded(120)
@given(text=TEXTS, chosen=st.sampled_from(["full", "user-only", "compact"]))
@example(text='{"content":"hi","id":7}', chosen="full")
@example(text="\ufeff", chosen="full")
def test_any_prompt_survives_and_stays_in_its_turn(copy, site, text, chosen):
    copied = copy(exchange(site, text, "Yes."), format=chosen)
    assert text in copied.body
    assert json.loads(copied.bundle["json"])["messages"][0]["parts"] == [{"type": "text", "text": text}]
    turns = [heading for heading in copied.headings if heading in ("User", "Assistant")]
    assert turns == (["User", "User"] if chosen == "user-only" else ["User", "Assistant", "User"])


@pytest.mark.parametrize("site", ["chatgpt", "claude"])
@pytest.mark.parametrize(
    "text", ["const turn1 = x", "robot.turn90(left);", "citeturn0search1", '{"content":"hi","id":7}', "$5 or $10"]
)
def test_text_that_looks_special_is_unchanged(copy, site, text):
    assert copy(exchange(site, text, text)).body == f"## User\n\n{text}\n\n## Assistant\n\n{text}\n\n## User\n\nEnd.\n"


@seeded(60)
@given(data=st.data(), size=st.integers(1, 12))
def test_any_tree_gives_its_visible_branch(copy, data, size):
    parents = [data.draw(st.integers(-1, index - 1)) for index in range(size)]
    order = data.draw(st.permutations(range(size)))
    leaf = data.draw(st.integers(0, size - 1))
    branch = [leaf]
    while parents[branch[0]] >= 0:
        branch.insert(0, parents[branch[0]])
    roles = []
    for parent in parents:
        roles.append("assistant" if parent >= 0 and roles[parent] == "user" else "user")
    mapping = {"n-1": {"id": "n-1"}} | {
        f"n{n}": {
            "id": f"n{n}",
            "parent": f"n{parents[n]}",
            "message": node(roles[n], f"m{n}") | {"create_time": at + 1},
        }
        for at, n in enumerate(order)
    }
    root = "00000000-0000-4000-8000-000000000000"
    listed = [
        said(
            roles[n].replace("user", "human"),
            f"m{n}",
            uuid=f"n{n}",
            index=at,
            parent_message_uuid=f"n{parents[n]}" if parents[n] >= 0 else root,
        )
        for at, n in enumerate(order)
    ]
    for reply in (
        {"mapping": mapping, "current_node": f"n{leaf}"},
        {"chat_messages": listed, "current_leaf_message_uuid": f"n{leaf}"},
    ):
        copied = copy(reply)
        assert copied.body == "\n".join(f"## {roles[n].title()}\n\nm{n}\n" for n in branch)
        assert copied.warnings == []


CITE = marker("cite", "turn0search0")
RICH = {
    "chatgpt": chatgpt_reply(
        node("user", "FIRST", attachments=[{"id": "f", "name": "a.pdf"}]),
        call("canmore.create_textdoc", {"name": "N", "type": "document", "content": "text"}),
        node("tool", "ok", canvas={"textdoc_id": "d", "version": 1}),
        node(
            "assistant", f"SECOND{CITE}", content_references=[{"matched_text": CITE, "items": [{"url": "https://a.b"}]}]
        ),
        node("user", "THIRD"),
    ),
    "claude": claude_reply(
        said("human", "FIRST", files=[{"file_uuid": "f", "file_name": "a.pdf"}]),
        said(
            "assistant",
            use("artifacts", "t", command="create", id="a", content="text"),
            result("OK", call_id="t"),
            {"type": "text", "text": "SECOND", "citations": [{"url": "https://a.b", "end_index": 3}]},
        ),
        said("human", "THIRD"),
    ),
}
NAMES = st.sampled_from(["__proto__", "constructor", "hasOwnProperty", "length", "n2", "n5", "m1", "m2", "py_get"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.just(1.5) | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("site", RICH)
@seeded(200)
@given(data=st.data(), junk=JUNK)
def test_a_malformed_reply_gives_the_same_named_error_or_copy_on_both_runtimes(copy, site, data, junk):
    reply = json.loads(json.dumps(RICH[site]))
    everywhere = list(places(reply))
    owner, key = everywhere[data.draw(st.integers(0, len(everywhere) - 1))]
    owner[key] = junk
    copied = copy(reply, site)
    if copied.error:
        assert copied.error in ("changed", "empty")
    else:
        assert copied.front["nodes"] > 0


@pytest.mark.parametrize("site", RICH)
@pytest.mark.parametrize("junk", [7, True, {"__proto__": "x"}, [["x"]]])
def test_words_of_the_wrong_type_are_not_lost_silently(copy, site, junk):
    whole = json.dumps(RICH[site])
    for words in ("FIRST", "THIRD"):
        assert copy(json.loads(whole.replace(f'"{words}"', json.dumps(junk))), site).warnings


def test_a_cycle_is_warned_of(copy):
    looped = json.loads(json.dumps(RICH))
    looped["chatgpt"]["mapping"]["n1"]["parent"] = "n4"
    looped["claude"]["chat_messages"][0]["parent_message_uuid"] = "m2"
    for reply in looped.values():
        copied = copy(reply)
        assert copied.body.count("FIRST") == 1
        assert "broken" in copied.warnings[0]


@pytest.mark.parametrize("name", ["__proto__", "constructor", "hasOwnProperty"])
def test_special_keys_are_ordinary_ids(copy, name):
    blocks = [
        use("artifacts", name, command="create", id=name, type=name, content="a"),
        use("artifacts", command="update", id=name, old_str="a", new_str="b"),
        use(name),
    ]
    copied = copy(claude_reply(said("assistant", *blocks, uuid=name), said("human", "Hi", parent_message_uuid=name)))
    assert (copied.code, copied.warnings) == ([(name, "b\n")], [])


@pytest.mark.parametrize(
    "piece", ["[", "([", "](", "`", "` ``", "$", "\\(", "\\[", "\\", "<", "<a ", "> ", "- ", "\ue200", "\n ", "【1"]
)
def test_a_long_line_of_punctuation_takes_no_time(both, piece):
    """Processor time, which a busy machine does not stretch. A quadratic pass over this much text exceeds it."""
    began = time.process_time()
    text = f"\\(x\\) {CITE} <ant :::writing sandbox: User\n" + piece * (60_000 // len(piece))
    references = [{"matched_text": CITE, "url": "https://a.b"}]
    for site, reply in [
        ("chatgpt", chatgpt_reply(node("assistant", text, content_references=references), title=text)),
        (
            "claude",
            claude_reply(
                said("assistant", {"type": "text", "text": text, "citations": [{"url": "https://a.b", "end_index": 9}]})
            ),
        ),
    ]:
        assert both("copy_reply", site, reply, {"format": "compact"})["messages"] == 1
    assert time.process_time() - began < 4
