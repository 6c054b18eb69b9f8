import json
import re

import pytest

from ctxport.sites.chatgpt import prose
from sites.replies import call, chatgpt_reply, marker, node

ASK = node("user", "Go on.")
CITE = marker("cite", "turn0search1")
PAGE = {"title": "Tides [2026]", "url": "https://sea.example/a_(b)?utm_source=chatgpt.com"}
URL = "https://sea.example/a_%28b%29"
GROUP = {"type": "grouped_webpages", "matched_text": CITE, "items": [PAGE]}


@pytest.fixture
def answer(copy):
    return lambda *nodes, **options: copy(chatgpt_reply(ASK, *nodes), **options)


def test_a_citation_is_a_link_and_the_text_after_it_is_kept(answer):
    more = GROUP | {"items": [PAGE | {"supporting_websites": [{"title": "B", "url": "https://b.example/"}]}]}
    footnote = {
        "type": "sources_footnote",
        "matched_text": " ",
        "sources": [{"title": "C", "url": "https://c.example/"}],
    }
    copied = answer(node("assistant", f"\ue203潮水 很高\ue204{CITE}然后退去", content_references=[more, footnote]))
    assert copied.reply == (
        f"潮水 很高 ([sea.example]({URL}), [b.example](https://b.example/))然后退去\n\n"
        f"Sources:\n- [Tides \\[2026\\]]({URL})\n- [B](https://b.example/)\n- [C](https://c.example/)"
    )
    assert copied.links[0] == URL
    assert copied.warnings == []


@pytest.mark.parametrize("options", [{"format": "compact"}, {"sources": False}])
def test_citations_can_be_left_out(answer, options):
    text = f"High {CITE}. See ([mine](https://mine.example/))."
    copied = answer(node("assistant", text, content_references=[GROUP]), **options)
    assert copied.reply == "High. See ([mine](https://mine.example/))."


@pytest.mark.parametrize(
    ("written", "reference", "shown"),
    [
        (marker("entity", '["city","Łódź","Poland"]'), None, "Łódź"),
        (marker("entity", "[]"), {"type": "entity", "name": "AT&T"}, "AT&T"),
        (marker("product_entity", '["p1","Kettle"]'), None, "Kettle"),
        (marker("products", "{}"), {"type": "products", "alt": "[Kettle]() and [Pot]()"}, "\n\nKettle and Pot\n\n"),
        (marker("products", '{"selections":[["p1","Kettle"]]}'), None, "\n\n- Kettle\n\n"),
        (marker("url", "Docs", "https://d.example/"), None, "[Docs](https://d.example/)"),
        (marker("url", "Click", "javascript:alert(1)"), None, "Click"),
        (marker("filecite", "turn0file0", "L1-L4"), {"type": "file", "name": "plan.pdf"}, " (source: plan.pdf)"),
        (CITE, {"type": "hidden"}, ""),
        (CITE, {"type": "webpage"} | PAGE, f" ([sea.example]({URL}))"),
        (CITE, {"type": "grouped_webpages", "items": [], "fallback_items": [PAGE]}, f" ([sea.example]({URL}))"),
        ("【7†source】", {"type": "webpage_extended"} | PAGE, f" ([sea.example]({URL}))"),
        ("【7†not a citation】", None, "【7†not a citation】"),
        (marker("image_group", '{"query":["red fox"]}'), None, "\n\n[Image: red fox]\n\n"),
        (marker("i", "turn0image2"), {"images": [{"image_result": PAGE}]}, f"\n\n[Image: Tides \\[2026\\]]({URL})\n\n"),
        (marker("navlist", "News", "turn0news1"), {"items": [PAGE]}, f"\n\nNews\n- [Tides \\[2026\\]]({URL})\n\n"),
        ("\ue200cite\ue202turn0sea", None, ""),
        (":contentReference[oaicite:2]{index=2}", {"type": "hidden"}, ""),
        (marker("url", "Docs", "turn0search1"), {"type": "url", "item": PAGE}, f"[Docs]({URL})"),
        (marker("video", "A film", "turn0search1"), {"type": "video"} | PAGE, f"[A film]({URL})"),
        (marker("time", "turn0time0"), {"type": "time", "alt": "It is noon."}, "It is noon."),
    ],
)
def test_markers(answer, written, reference, shown):
    references = [reference | {"matched_text": written}] if reference else []
    copied = answer(node("assistant", f"前{written}后", content_references=references))
    assert copied.reply.split("\n\nSources:")[0] == f"前{shown}后"
    assert copied.warnings == []


@pytest.mark.parametrize("written", [CITE, marker("hologram", "{}")])
def test_a_marker_that_cannot_be_read_is_not_dropped_silently(answer, written):
    copied = answer(node("assistant", f"Look {written}"))
    assert copied.reply.startswith("Look [Not copied: a ")
    assert len(copied.warnings) == 1


def test_older_citations_find_their_pages(answer):
    pages = [{"metadata": {"url": f"https://{n}.example/", "extra": {"cited_message_idx": n}}} for n in (9, 11)]
    copied = answer(node("assistant", "😀 a【11†source】 b【9†source】", citations=pages))
    assert copied.reply.startswith("😀 a ([11.example](https://11.example/)) b ([9.example](https://9.example/))")


def test_a_citation_that_the_site_refused_leaves_nothing(answer):
    copied = answer(node("assistant", "High【1†source】.", citations=[{"invalid_reason": "Not a quote."}]))
    assert (copied.reply, copied.warnings) == ("High.", [])


def test_a_page_that_is_cited_at_several_passages_is_one_source(answer):
    markers = ["【2†L1-L2】", "【2†L7-L9】", "【2†L20-L21】"]
    references = [
        {"type": "webpage_extended", "matched_text": one, "title": "T", "url": f"https://a.example/t#:~:text={one}"}
        for one in markers
    ]
    reply = node("assistant", f"One{markers[0]}{markers[1]}. Two{markers[2]}.", content_references=references)
    cited = " ([a.example](https://a.example/t))."
    assert answer(reply).reply == f"One{cited} Two{cited}\n\nSources:\n- [T](https://a.example/t)"
    assert answer(reply, format="compact").reply == "One. Two."


def test_a_picture_in_a_report_links_to_its_page(answer):
    picture = {"type": "image_inline", "clicked_from_url": "https://a.example/", "clicked_from_title": "Weirs"}
    copied = answer(
        node(
            "assistant",
            "【3†embed_image】 A weir.",
            content_references=[picture | {"matched_text": "【3†embed_image】"}],
        )
    )
    assert copied.reply.startswith("[Image: Weirs](https://a.example/)\n\nA weir.")
    assert copied.warnings == []


def test_an_authors_link_never_passes_for_a_citation(answer):
    text = f"Visit ({marker('url', 'sea.example', PAGE['url'])}).{CITE}"
    copied = answer(node("assistant", text, content_references=[GROUP]), format="compact")
    assert copied.links == [URL]


def test_an_exports_references_are_paired_by_their_order(answer):
    text = f"A{marker('filecite', 'turn0file1', 'L1-L2')} B{marker('filecite', 'turn0file0', 'L4-L5')}"
    files = [{"type": "file", "name": name} for name in ("late.pdf", "early.pdf")]
    copied = answer(node("assistant", text, content_references=[*files, {"type": "sources_footnote", "sources": []}]))
    assert (copied.reply, copied.warnings) == ("A (source: late.pdf) B (source: early.pdf)", [])
    assert "without its source" in answer(node("assistant", text, content_references=files[:1])).warnings[0]


def test_an_agents_file_is_named_and_can_be_fetched(answer):
    text = "Take {{file:file-7}}."
    made = {"type": "file", "matched_text": "{{file:file-7}}", "file_id": "file-7", "file_name": "bus *1*.csv"}
    copied = answer(node("assistant", text, x1y2_crefs=[made]))
    assert copied.reply == "Take bus \\*1\\*.csv.\n\n[File: bus \\*1\\*.csv]"
    assert copied.files == [{"route": "file", "variables": {"file_id": "file-7"}}]
    assert "a file without its name" in answer(node("assistant", text)).warnings[0]


def test_a_prompt_keeps_the_passage_that_it_quotes(copy):
    copied = copy(chatgpt_reply(node("user", "Why?", targeted_reply="Two bulges,\ntwo tides")))
    assert copied.headings == ["User"]
    assert copied.body.endswith("> Two bulges,\n> two tides\n\nWhy?\n")


@pytest.mark.parametrize(
    ("usual", "metadata", "model"), [("gpt-a", {}, "gpt-a"), ("gpt-a", {"model_slug": "b"}, "b"), ("auto", {}, None)]
)
def test_the_chats_usual_model_serves_where_no_message_has_one(copy, usual, metadata, model):
    reply = chatgpt_reply(ASK, node("assistant", "Hello.", **metadata)) | {"default_model_slug": usual}
    assert copy(reply).front.get("model") == model


@pytest.mark.parametrize("lost", ["n1", "n3", "n4"])
def test_a_node_without_its_message_leaves_a_placeholder(copy, lost):
    reply = chatgpt_reply(ASK, node("assistant", "One."), ASK, node("assistant", "Two."))
    reply["mapping"]["abandoned"] = {"id": "abandoned", "parent": "n1", "message": None}
    assert copy(reply).warnings == []
    del reply["mapping"][lost]["message"]
    copied = copy(reply)
    assert copied.body.count("[Not copied: a node without its \\`message\\`]") == len(copied.warnings) == 1


def test_code_keeps_its_glyphs_and_gets_no_links(answer):
    copied = answer(node("assistant", f"```\nicon = '\ue203' {CITE}\n```", content_references=[GROUP]))
    assert copied.code == [("", "icon = '\ue203'\n")]
    assert copied.links == [URL]


def test_what_the_page_hides_stays_out(answer):
    nodes = [
        node("system", "SECRET"),
        node("user", content={"content_type": "user_editable_context", "user_profile": "SECRET"}),
        node("assistant", content={"content_type": "model_editable_context", "model_set_context": "SECRET"}),
        node("assistant", "SECRET", is_visually_hidden_from_conversation=True),
        node("user", "SECRET", is_user_system_message=True),
        node("assistant", "Hello."),
    ]
    assert answer(*nodes, thinking=True, tools=True).body == "## User\n\nGo on.\n\n## Assistant\n\nHello.\n"


def test_thinking_and_tool_traffic_come_on_request_in_one_turn(answer):
    nodes = [
        node("assistant", content={"content_type": "thoughts", "thoughts": [{"summary": "Plan", "content": "a\nb"}]}),
        node("assistant", "Searching now.", is_thinking_preamble_message=True),
        node("assistant", '{"q":"tides"}', recipient="web.run"),
        node("tool", name="web.run", content={"content_type": "tether_quote", "text": "page text"}),
        node("tool", "Early musing.", name="a8km123", finished_text="Thought for 6 seconds"),
        node("assistant", content={"content_type": "reasoning_recap", "content": "Thought for 8s"}),
        node("assistant", "High."),
    ]
    assert answer(*nodes).reply == "High."
    assert answer(*nodes, thinking=True).reply == (
        "[Thinking: Plan]\n> a\n> b\n\n[Thinking]\n> Searching now.\n\n"
        "[Thinking: Thought for 6 seconds]\n> Early musing.\n\n[Thinking: Thought for 8s]\n\nHigh."
    )
    with_tools = answer(*nodes, tools=True)
    assert with_tools.code == [("", '{"q":"tides"}\n'), ("", "page text\n")]
    assert with_tools.headings == ["User", "Assistant"]


def test_code_that_ran_with_its_output_plot_and_files(answer):
    plot = {"messages": [{"message_type": "image", "image_url": "file-service://file-9"}]}
    output = {"content_type": "execution_output", "text": "42\n<<ImageDisplayed>>"}
    copied = answer(
        call("python", "print(6 * 7)"),
        node("tool", name="python", content=output, aggregate_result=plot),
        node("assistant", "[Get it](sandbox:/mnt/data/my%20table(1).csv)"),
    )
    assert copied.code == [("python", "print(6 * 7)\n"), ("", "42\n")]
    assert "[Image: plot drawn by the code above]" in copied.reply
    assert copied.files == [
        {"route": "file", "variables": {"file_id": "file-9"}},
        {"route": "sandbox", "variables": {"message_id": "n4", "path": "/mnt/data/my table(1).csv"}},
    ]


def test_uploads_images_and_voice(copy):
    def multimodal(role, *parts, **rest):
        return node(role, content={"content_type": "multimodal_text", "parts": list(parts)}, **rest)

    image = {"content_type": "image_asset_pointer", "asset_pointer": "sediment://file_1?shared_conversation_id=s"}
    audio = {"content_type": "audio_asset_pointer"}
    reply = chatgpt_reply(
        multimodal("user", image, attachments=[{"id": "file_1", "name": "cat.png"}, {"id": "f2", "name": "a_b.pdf"}]),
        multimodal("tool", "file text", image, name="file_search"),
        multimodal("tool", image | {"metadata": {"dalle": {"prompt": "A cat"}}}, name="t2u", image_gen_title="Cat"),
        call("t2u", {"prompt": "A dog"}),
        multimodal("tool", image, name="t2u"),
        multimodal("user", {"content_type": "audio_transcription", "text": "Thanks"}, audio),
        multimodal("assistant", audio),
    )
    copied = copy(reply)
    assert copied.body == (
        "## User\n\n[Image: cat.png]\n\n[File: a_b.pdf]\n\n## Assistant\n\n[Image: Cat - A cat]\n\n"
        "[Image: A dog]\n\n## User\n\nThanks\n\n## Assistant\n\n[Not copied: a recording without a transcript]\n"
    )
    linked = copy(reply, file_links={"file|file_id=file_1": "files/cat (1).png", "file|file_id=f2": "files/#.pdf"})
    assert linked.images == ["files/cat%20%281%29.png"] * 3
    assert linked.links == ["files/%23.pdf"]


@pytest.mark.parametrize("role", ["user", "assistant", "tool"])
@pytest.mark.parametrize(
    "content",
    [{"content_type": "hologram"}, {"content_type": "multimodal_text", "parts": [{"content_type": "hologram"}]}],
)
def test_an_unknown_type_leaves_a_placeholder_and_a_warning(answer, role, content):
    copied = answer(node(role, content=content))
    assert "[Not copied: hologram]" in copied.body
    assert "hologram" in copied.front["warnings"][0]


def test_an_unknown_type_keeps_the_text_it_has(answer):
    copied = answer(node("assistant", content={"content_type": "hologram", "parts": ["Words."]}))
    assert "Words." in copied.reply
    assert "hologram" in copied.warnings[0]


def test_a_streaming_reply_is_marked_and_its_fence_closed(answer):
    copied = answer(node("assistant", "```js\nlet a", status="in_progress"), node("user", "And?"))
    assert "```js\nlet a\n```\n\n[This reply is unfinished]" in copied.body
    assert copied.headings == ["User", "Assistant", "User"]
    assert "unfinished" in copied.warnings[0]


def test_a_continued_reply_is_one_text(answer):
    cut = {"finish_details": {"type": "max_tokens"}}
    copied = answer(
        node("assistant", "```\nre", **cut), node("assistant", "gex = ", **cut), node("assistant", "\\(a\\)\n```")
    )
    assert copied.reply == "```\nregex = \\(a\\)\n```"
    assert copied.warnings == []


def test_continuations_are_read_twice_however_many_there_are(answer, monkeypatch):
    read = []
    monkeypatch.setattr(prose, "dollar_maths", lambda text: read.append(len(text)) or text)
    copied = answer(*[node("assistant", "word-", finish_details={"type": "max_tokens"})] * 1000)
    assert copied.reply == "word-" * 1000 + "\n\n[This reply is unfinished]"
    assert sum(read) == 2 * 5000


def test_each_scheduled_run_is_a_turn(answer):
    thought = node("assistant", "hm", is_thinking_preamble_message=True, automation_id="t")
    run = node("assistant", "News.", automation_id="t")
    assert answer(node("assistant", "Set."), thought, run, thought, run, thinking=True).bundle["messages"] == 4


def test_writing_blocks_and_the_sites_own_markdown(answer):
    writing = ':::writing{variant="email" id="1" subject="Hello"}\nDear Sam,\n```\n:::\n```\n:::\nAfter\n:::'
    assert answer(node("assistant", writing)).reply == "**Hello**\n\nDear Sam,\n```\n:::\n```\nAfter\n:::"
    fallback = {"fallbackMarkdown": "1 <escape><</escape> 2"}
    assert answer(node("assistant", "<Box/>", model_dil_v2=fallback)).reply == "1 < 2"


@pytest.mark.parametrize("stored", [json.dumps, dict])
def test_a_research_report_on_a_hidden_node(answer, stored):
    report = node("assistant", f"# Report\n\nHigh.{CITE}", content_references=[GROUP])
    state = {"widget_state": stored({"status": "completed", "report_message": report})}
    hidden = node("tool", "{}", is_visually_hidden_from_conversation=True, chatgpt_sdk=state)
    copied = answer(hidden, hidden)
    assert copied.headings == ["User", "Assistant", "Report"]
    assert copied.links == [URL, URL]


@pytest.mark.parametrize("state", ['{"status":"completed","report_message":null}', '{"report_message": {"cont'])
def test_a_report_that_is_not_there_is_named(answer, state):
    copied = answer(node("tool", "", is_visually_hidden_from_conversation=True, chatgpt_sdk={"widget_state": state}))
    assert "research report" in copied.reply
    assert copied.warnings


def created(text, document="d1", name="Notes", kind="document"):
    return [call("canmore.create_textdoc", {"name": name, "type": kind, "content": text}), saved(document, 1)]


def updated(pattern, replacement, version=2, multiple=False, document="d1", **reply):
    updates = [{"pattern": pattern, "replacement": replacement, "multiple": multiple}]
    return [call("canmore.update_textdoc", {"updates": updates}), saved(document, version, **reply)]


def saved(document, version, **rest):
    return node("tool", "ok", name="canmore", canvas={"textdoc_id": document, "version": version} | rest)


@pytest.mark.parametrize("multiple", [False, True])
@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ("one", "$& $1 $$"),
        (r"(o)(?P<rest>ne)", r"\2\g<1>\g<rest>\n\\"),
        (r"one.*two", "-"),
        (r".*two", "-"),
        (r"caf(?:.|\n)*?two", "-"),
        (r"\Aone|end$", "-"),
        (r"(?im)^TWO\b", "-"),
        (r"caf\w+", "-"),
        (r"\n*\Z", "!"),
        (r"[(]x\) {,2}", "-"),
    ],
)
def test_canvas_edits_mean_what_python_means(answer, pattern, replacement, multiple):
    text = "one café (x) \ntwo one end\n"
    expected = re.sub(pattern, replacement, text, count=0 if multiple else 1, flags=re.DOTALL)
    copied = answer(*created(text), *updated(pattern, replacement, multiple=multiple))
    assert copied.code == [("markdown", expected.removesuffix("\n") + "\n")]
    assert copied.warnings == []


def test_each_canvas_appears_once_in_its_final_state(answer):
    copied = answer(
        *created("a = 1", name="Script", kind="code/python"),
        *created("```\nx\n```", document="d2"),
        *updated(".*", "a = 2", multiple=True),
        *updated("a", "WRONG", version=3, is_failure=True),
    )
    assert copied.code == [("markdown", "```\nx\n```\n"), ("python", "a = 2\n")]
    assert "[Document: Script]" in copied.reply
    assert copied.warnings == []


@pytest.mark.parametrize("pattern", ["absent", "(", "(a+)+b", "(?P=x)"])
def test_a_failed_replay_keeps_the_document_and_the_edit(answer, pattern):
    nodes = [*created("a" * 60), *updated(pattern, "new words")]
    copied = answer(*nodes)
    assert copied.code[0] == ("markdown", "a" * 60 + "\n")
    assert "new words" in copied.code[1][1]
    assert "an edit to Notes that could not be replayed" in copied.warnings[0]
    assert answer(*nodes, *updated(".*", "whole", version=3)).warnings == []


def test_hand_edits_are_warned_of_unless_rewritten(answer):
    assert "edited by hand" in answer(*created("a"), *updated("a", "b", version=5)).warnings[0]
    assert answer(*created("a"), *updated(".*", "b", version=5)).warnings == []
    later = node("user", "Like so?", canvas={"textdoc_id": "d1", "version": 2})
    assert "edited by hand" in answer(*created("a"), later).warnings[0]


def test_the_users_own_canvas_stays_in_the_prompt_and_can_be_edited(copy):
    pasted = [{"type": "code/sql", "title": title, "content": f"select {title}"} for title in ("one", "two")]
    prompt = node("user", "Tidy it.", canvas={"user_created_textdocs": pasted})
    copied = copy(chatgpt_reply(prompt, *updated("select", "SELECT", title="one")))
    assert copied.code == [("sql", "select one\n"), ("sql", "select two\n"), ("sql", "SELECT one\n")]
    assert copied.warnings == []


def test_canvas_json_with_raw_line_breaks_in_parts(answer):
    text = '{\n"name": "N", "type": "document", "content": "a\n\\"b\\"\tc"}'
    assert answer(node("assistant", text, recipient="canmore.create_textdoc")).code == [("markdown", 'a\n"b"\tc\n')]


@pytest.mark.parametrize("written", [lambda text: call("", text), lambda text: node("assistant", text)])
def test_an_export_without_the_image_keeps_its_prompt(answer, written):
    drawn = written('{"prompt": "A dog", "size": "1024x1024"}')
    del drawn["recipient"]
    assert answer(drawn).reply == "[Image: A dog]"


def test_an_export_without_recipients_or_tool_messages(answer):
    nodes = [created("a")[0], updated("a", "b")[0], call("", '{"search_query":[]}'), call("", "print(1)")]
    for one in nodes:
        del one["recipient"]
    assert answer(*nodes).code == [("markdown", "b\n"), ("python", "print(1)\n")]
