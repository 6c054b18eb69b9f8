"""What Perplexity's, Qwen's and Kimi's answers hold besides plain text."""

import pytest

ALL = {"thinking": True, "tools": True}
SEA, MOON = "https://sea.example/", "https://moon.example/"
BY_SEA, BY_MOON = f"[sea.example]({SEA})", f"[moon.example]({MOON})"
LETTER = "Dear harbour master, the spring tide will flood the lower quay on Tuesday."


@pytest.fixture
def perplexity(both):
    def read(*blocks, **fields):
        entry = {"uuid": "e", "query_str": "Why?", "status": "COMPLETED", "blocks": blocks} | fields
        return both("last_reply", "perplexity", {"entries": [entry], "has_next_page": False}, {})

    return read


def says(answer):
    return {"intended_usage": "ask_text", "markdown_block": {"answer": answer}}


RESULTS = [{"name": "Sea", "url": SEA}, {"name": "Moon", "url": MOON}]
FOUND = {"intended_usage": "web_results", "web_result_block": {"web_results": RESULTS}}


def rows(*numbers):
    listed = [{"citation": number, "web_result": result} for number, result in zip(numbers, RESULTS, strict=True)]
    return {"intended_usage": "sources_answer_mode", "sources_mode_block": {"rows": listed}}


@pytest.mark.parametrize(
    ("blocks", "line"),
    [
        ([FOUND, rows(2, 1)], f"A ({BY_MOON}) b ({BY_SEA})"),
        ([rows("2", "1")], f"A ({BY_MOON}) b ({BY_SEA})"),
        ([FOUND, rows(None, 1)], f"A ({BY_MOON}) b[2]"),
        ([FOUND, rows(None, None)], f"A ({BY_SEA}) b ({BY_MOON})"),
    ],
)
def test_perplexity_cites_by_the_numbers_that_rows_state(perplexity, blocks, line):
    copy = perplexity(says("A[1] b[2]"), *blocks)
    assert (copy["text"].split("\n")[0], copy["text"].count("\n- "), copy["warnings"]) == (line, 2, [])


@pytest.mark.parametrize(
    "block",
    [
        {"intended_usage": "draft", "draft_block": {"body": LETTER}},
        {"intended_usage": "ask_text", "markdown_block": {"answer_v2": LETTER}},
        {"workflow_block": {"steps": [{"items": [{"type": "WORKFLOW_ITEM_MAIL", "payload": {"body": LETTER}}]}]}},
        {"workflow_block": {"steps": [{"items": [{"payload": {"text_payload": {"text": LETTER, "variant": "new"}}}]}]}},
        {"unified_assets_block": {"assets": [{"asset_type": "NOTE", "note": {"text": LETTER}}]}},
    ],
)
def test_perplexity_keeps_the_words_of_an_unknown_answer(perplexity, block):
    copy = perplexity(block)
    assert (LETTER in copy["text"], len(copy["warnings"])) == (True, 1)


def test_perplexity_keeps_what_a_cover_note_introduces_and_a_widget_but_no_furniture(perplexity):
    furniture = [
        {"intended_usage": "pending_followups", "pending_followups_block": {"followups": [LETTER]}},
        {"intended_usage": "nudge", "nudge_block": {"title": "Try Pro"}},
    ]
    assert perplexity(says("It is below."), *furniture) == {"text": "It is below.", "warnings": []}
    assert LETTER in perplexity(says("It is below."), {"draft_block": {"body": LETTER}})["text"]
    widget = {"intended_usage": "weather_widget", "widget_block": {"title": "Rain"}}
    assert "[Not copied: weather_widget]" in perplexity(says(LETTER), widget)["text"]


def test_perplexity_leaves_signed_addresses_out(perplexity):
    signed = "https://files.example/a.csv?AWSAccessKeyId=k&Signature=s"
    picture = {"intended_usage": "media_items", "media_block": {"media_items": [{"name": "Chart", "image": signed}]}}
    copy = perplexity(says(f"See [the table]({signed}) and [this]({SEA})."), picture)
    assert copy == {"text": f"See the table and [this]({SEA}).\n\n[Image: Chart]", "warnings": []}


@pytest.fixture
def qwen(both):
    def read(*phases, options=None):
        ask = {"id": "u", "role": "user", "content": "Why?"}
        answer = {"id": "a", "parentId": "u", "role": "assistant", "content": "", "content_list": phases}
        return both("last_reply", "qwen", {"data": {"chat": {"messages": [ask, answer]}}}, options or {})

    return read


KEYED = "https://cdn.qwenlm.ai/output/u/tide.png?key=secret"
DONE = {"phase": "answer", "content": "Done."}


@pytest.mark.parametrize(
    "phases",
    [
        [{"phase": "image_gen_tool", "extra": {"image_list": [{"image": KEYED}], "tool_result": [{"image": KEYED}]}}],
        [
            {"phase": "image_edit_tool", "function_call": {"arguments": "{}"}},
            {"phase": "image_edit_tool", "extra": {"tool_result": [{"image": KEYED}]}},
        ],
        [{"phase": "image_gen", "content": KEYED}],
        [{"phase": "answer", "content": f"![Generated image]({KEYED})"}],
    ],
)
def test_qwen_names_a_generated_image_once_without_its_key(qwen, phases):
    assert qwen(*phases, DONE) == {"text": "[Image: Generated image]\n\nDone.", "warnings": []}


def test_qwen_keeps_the_words_of_a_link_with_a_key(qwen):
    assert qwen({"phase": "answer", "content": f"Get [the chart]({KEYED}) now."})["text"] == "Get the chart now."


def test_qwen_lists_search_results_of_either_form_and_warns_of_a_third(qwen):
    docs = [{"title": "Sea", "url": SEA}]
    for extra in ({"web_search_info": docs}, {"tool_result": {"docs": docs}}):
        copy = qwen({"phase": "web_search"}, {"phase": "web_search", "extra": extra}, DONE)
        assert copy == {"text": f"Done.\n\nSources:\n- [Sea]({SEA})", "warnings": []}
    assert qwen({"phase": "web_search", "extra": {"tool_result": {"pages": docs}}}, DONE)["warnings"]


def test_qwen_keeps_an_unknown_phase_but_not_the_memory(qwen):
    copy = qwen({"phase": "bio", "content": "Lives in Hull"}, {"phase": "letter", "content": LETTER}, options=ALL)
    assert (LETTER in copy["text"], "Hull" in copy["text"], len(copy["warnings"])) == (True, False, 1)


def result(number, title, url):
    return {"searchResult": {"base": {"title": title, "url": url}, "refIndex": f"web_search:1#{number}"}}


SEARCH = {"tool": {"name": "web_search", "args": "{}", "contents": [result(0, "Sea", SEA), result(1, "Moon", MOON)]}}


@pytest.fixture
def kimi(both):
    def read(*answers, options=None):
        messages = []
        for blocks in answers:
            for role, held in (("user", [text("Why?")]), ("assistant", blocks)):
                link = {"id": f"m{len(messages)}", "parentId": messages[-1]["id"] if messages else None}
                messages.append(link | {"role": role, "blocks": held})
        return both("last_reply", "kimi", {"messages": messages}, options or {})

    return read


def text(content):
    """`<`, `>` and `|` stand for the private-use characters, and `0` and `1` for the results."""
    signs = {"<": "\ue3a0", ">": "\ue3a8", "|": "\ue3a3", "0": "web_search:1#0", "1": "web_search:1#1"}
    return {"text": {"content": content.translate(str.maketrans(signs))}}


@pytest.mark.parametrize(
    ("marked", "line"),
    [
        ("High<cite🛠1:~:text=at noon> today", f"High ({BY_MOON}) today"),
        ("High<cite|0|1> today", f"High ({BY_SEA}, {BY_MOON}) today"),
        ("High <cite🛠1><cite🛠0> today", f"High ({BY_MOON}, {BY_SEA}) today"),
        ("High<cite🛠1:~:text=at noon🛠 today", f"High ({BY_MOON}) today"),
        ("High<article🛠1🛠0🎨 today", f"High ({BY_MOON}, {BY_SEA}) today"),
        ("High<article🛠1🎨 today, low<cite🛠0> tonight", f"High ({BY_MOON}) today, low ({BY_SEA}) tonight"),
        ("High🛠0🛠 today", f"High ({BY_SEA}) today"),
        ("🛠 Tools and 🎨 paint🛠 stay<cite🛠0>", f"🛠 Tools and 🎨 paint🛠 stay ({BY_SEA})"),
    ],
)
def test_kimi_links_each_form_of_mark(kimi, marked, line):
    copy = kimi([SEARCH, text(marked)])
    assert (copy["text"].split("\n")[0], copy["warnings"]) == (line, [])


def test_kimi_cites_what_an_earlier_reply_found(kimi):
    copy = kimi([SEARCH, text("Yes")], [text("Still<cite🛠1>")])
    assert copy == {"text": f"Still ({BY_MOON})\n\nSources:\n- [Moon]({MOON})", "warnings": []}


@pytest.mark.parametrize(("marked", "words"), [("High<cite🛠1> today", "High today"), ("At<place|Hull>", "Hull")])
def test_kimi_warns_of_a_mark_that_it_cannot_link(kimi, marked, words):
    copy = kimi([text(marked)])
    assert (words in copy["text"], copy["text"].isascii(), len(copy["warnings"])) == (True, True, 1)


@pytest.mark.parametrize(
    "block",
    [
        {"id": "3", "letter": {"body": LETTER}},
        {"text": {"markdown": LETTER}},
        {"tool": {"name": "write_letter", "args": f'{{"body": "{LETTER}"}}'}},
        {"tool": {"name": "write_letter", "contents": [{"text": LETTER}, {"file": "https://files.example/?sig=x"}]}},
    ],
)
def test_kimi_keeps_the_words_of_an_unknown_block_or_tool(kimi, block):
    copied = kimi([block, text("There.")])["text"]
    assert (LETTER in copied, "sig=" in copied) == (True, False)


def test_kimi_leaves_searching_to_the_tools_option_and_the_memory_out(kimi):
    blocks = [{"tool": {"name": "memory_space_edits", "args": "Lives in Hull"}}, SEARCH, text("There.")]
    assert kimi(blocks) == {"text": "There.", "warnings": []}
    with_tools = kimi(blocks, options=ALL)["text"]
    assert (SEA in with_tools, "Hull" in with_tools) == (True, False)
