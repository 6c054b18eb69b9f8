"""What may be the answer keeps its words, on the sites that are known only from their fact sheets."""

import json

import pytest

LETTER = "Dear landlord, the boiler has failed again."
GIVEN = json.dumps({"body": LETTER})


def mistral(*chunks, canvases=(), content=""):
    prompt = {"id": "u", "role": "user", "content": "Write it", "turn": 0}
    answer = {"id": "a", "role": "assistant", "content": content, "turn": 0, "parentId": "u", "contentChunks": chunks}
    payloads = [{"items": [answer, prompt], "nextCursor": None}, {"title": "T"}, {"items": canvases}]
    return [{"result": {"data": {"json": payload}}} for payload in payloads]


def mistral_tool(name, result=None):
    call = {"type": "tool_call", "name": name, "publicArguments": GIVEN, "publicResult": result}
    return mistral({"type": "text", "text": "Here."}, call)


def kimi_tool(name):
    blocks = [{"text": {"content": "Here."}}, {"tool": {"name": name, "args": GIVEN}}]
    prompt = {"id": "u", "role": "user", "blocks": [{"text": {"content": "Write it"}}]}
    return {"messages": [{"id": "a", "parentId": "u", "role": "assistant", "blocks": blocks}, prompt]}


@pytest.mark.parametrize(("site", "reply"), [("mistral", mistral_tool), ("kimi", kimi_tool)])
@pytest.mark.parametrize("name", ["draft_letter", "deep_research_report"])
def test_an_unknown_tool_keeps_its_words(copy, site, reply, name):
    assert copy(reply(name), site).reply == f"Here.\n\n[Tool: {name}]\n```\n{LETTER}\n```"


@pytest.mark.parametrize(("site", "reply"), [("mistral", mistral_tool), ("kimi", kimi_tool)])
@pytest.mark.parametrize("name", ["web_search", "open_url", "update_memory"])
def test_searching_and_memory_stay_out(copy, site, reply, name):
    copied = copy(reply(name), site)
    assert (copied.reply, copied.warnings) == ("Here.", [])


def test_a_shown_result_keeps_its_figures_and_loses_its_addresses(copy):
    assert "42" in copy(mistral_tool("run_code", {"stdout": 42}), "mistral").reply
    signed = copy(mistral_tool("make_file", {"url": "https://a.example/f?sig=s", "note": "Two pages"}), "mistral")
    assert signed.reply.endswith("[Output]\n```\nTwo pages\n```")


def test_a_canvas_of_another_version_gives_its_newest_text_and_says_so(copy):
    canvases = [{"id": "k", "version": n, "title": "Plan", "content": f"Draft {n}"} for n in (2, 1)]
    copied = copy(mistral({"type": "canva", "id": "k", "version": 0}, canvases=canvases), "mistral")
    assert copied.code == [("", "Draft 2\n")]
    assert "the canvas Plan" in copied.warnings[0]


def test_a_table_s_title_is_not_taken_for_the_whole_answer(copy):
    title = {"type": "custom_element", "element": {"type": "table-metadata", "attributes": {"title": "Rents"}}}
    assert copy(mistral(title, content=LETTER), "mistral").reply == f"**Rents**\n\n{LETTER}"


@pytest.mark.parametrize(
    ("answer", "final", "shown"),
    [("One.", "Two.", "One.\n\nTwo."), ("One.", "One.", "One."), ("One.", "One. Two.", "One. Two.")],
)
def test_perplexity_s_final_text_is_kept_once(copy, answer, final, shown):
    texts = [{"text": answer, "variant": "answer"}, {"text": final, "variant": "text_final"}]
    block = {"workflow_block": {"steps": [{"items": [{"payload": {"text_payload": text}} for text in texts]}]}}
    assert copy({"entries": [{"query_str": "Why?", "blocks": [block]}]}, "perplexity").reply == shown


@pytest.mark.parametrize("query", ["key=secret", "size=2&key=secret"])
def test_qwen_s_access_key_stays_out_wherever_it_stands_in_the_query(copy, query):
    answer = {"role": "assistant", "content": f"![A cat](https://cdn.qwenlm.ai/a.png?{query})"}
    reply = {"data": {"chat": {"messages": [{"role": "user", "content": "Draw"}, answer]}}}
    assert copy(reply, "qwen").reply == "[Image: A cat]"
