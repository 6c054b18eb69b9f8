"""What may be the answer keeps its words, on the sites that are known mostly from other programs' descriptions."""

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


def qwen(*phases, **fields):
    answer = {"role": "assistant", "content": "", "done": True, "is_stop": False, "content_list": phases} | fields
    return {"data": {"chat": {"messages": [{"role": "user", "content": "Write it"}, answer]}}}


@pytest.mark.parametrize("phase", ["answer", "ReportGeneration", "deep_research_answer"])
def test_qwen_s_research_report_is_the_answer_and_cites_by_its_own_numbers(copy, phase):
    reference = {"index_number": 7, "title": "Sea", "url": "https://sea.example/"}
    reply = qwen(
        {"phase": "ResearchPlanning", "content": "First, the tables."},
        {"phase": "KeepAlive", "content": ""},
        {"phase": "WebResearch", "content": "", "extra": {"deep_research": [{"query": "tide tables"}]}},
        {
            "phase": phase,
            "content": "Twice [[7]].",
            "extra": {"deep_research": {"references": [reference]}},
        },
    )
    copied = copy(reply, "qwen")
    assert copied.reply == "Twice ([sea.example](https://sea.example/)).\n\nSources:\n- [Sea](https://sea.example/)"
    assert copied.warnings == []


def test_qwen_s_finished_report_names_its_files_without_their_keys(copy):
    def ending_in(files):
        report = {"phase": "answer", "content": "Twice."}
        return copy(qwen(report, {"phase": "PdfMdGen", "extra": {"deep_research": files}}), "qwen")

    file = {"name": "Tides", "link": "https://cdn.qwenlm.ai/a?key=secret"}
    copied = ending_in({"pdf": file, "md": file})
    assert copied.reply == "Twice.\n\n[File: The report as PDF]\n\n[File: The report as Markdown]"
    assert copied.warnings == []
    assert "PdfMdGen" in ending_in({"docx": file}).warnings[0]


@pytest.mark.parametrize("steps", [[{"query": "tide tables"}], {"query": {"query": "tide tables"}}])
def test_qwen_s_research_has_its_steps_in_a_list_or_by_name(copy, steps):
    research = {"phase": "WebResearch", "content": "", "extra": {"deep_research": steps}}
    copied = copy(qwen(research, {"phase": "answer", "content": "Twice."}, {"phase": "finished"}), "qwen", tools=True)
    assert ("tide tables" in copied.reply, copied.warnings) == (True, [])


def test_qwen_s_older_search_and_thinking_are_in_content_and_a_mark_is_not_linked_by_a_guess(copy):
    reply = qwen(
        {"phase": "thinking_summary", "content": "Hmm"},
        {"phase": "web_search", "content": [{"title": "Sea", "url": "https://sea.example/"}]},
        {"phase": "answer", "content": "Twice [[1]]."},
    )
    whole = "[Thinking]\n> Hmm\n\nTwice [[1]].\n\nSources:\n- [Sea](https://sea.example/)"
    assert copy(reply, "qwen", thinking=True).reply == whole


def test_an_answer_of_qwen_s_that_the_user_stopped_is_unfinished(copy):
    assert "unfinished" in copy(qwen({"phase": "answer", "content": "Tw"}, is_stop=True), "qwen").warnings[0]


def test_kimi_s_older_marks_are_linked(copy):
    reply = kimi_tool("web_search")
    chunk = {"id": "3", "base": {"title": "Sea", "url": "https://sea.example/"}}
    reply["messages"][0] |= {"blocks": [{"text": {"content": "Twice[^3^]."}}], "refs": {"searchChunks": [chunk]}}
    assert copy(reply, "kimi").reply.startswith("Twice ([sea.example](https://sea.example/)).")


def test_kimi_s_thinking_in_another_field_is_told_of(copy):
    reply = kimi_tool("web_search")
    reply["messages"][0]["blocks"].insert(0, {"think": {"thought": LETTER}})
    assert "`thought`" in copy(reply, "kimi").warnings[0]


def test_a_source_of_mistral_s_that_is_not_on_the_web_keeps_its_title(copy):
    reply = mistral({"type": "text", "text": "Here."})
    reply[0]["result"]["data"]["json"]["items"][0]["references"] = [{"title": "Lease.pdf"}]
    assert copy(reply, "mistral").reply == "Here.\n\nSources:\n- Lease.pdf"
