"""What ChatGPT draws besides text: widgets, interactive replies, apps and unknown tools."""

import json

import pytest

from sites.replies import call, chatgpt_reply, marker, node

ASK = node("user", "Go on.")
FORMULA = marker("genui", json.dumps({"math_block_widget_always_prefetch_v2": {"content": r"\frac{a}{b}"}}))
CHART = {
    "meta": {"title": "Rain", "description": "By month"},
    "xKey": "month",
    "series": [{"dataKey": "mm", "label": "A|B", "valueSuffix": " mm"}],
    "data": [{"month": "May", "mm": 1.5}, {"month": "June"}],
}
TABLE = "**Rain**\n\nBy month\n\n| month | A\\|B |\n| --- | --- |\n| May | 1.5 mm |\n| June |  |"
SKY = {"forecast": {"location_label": "Oslo", "current": {"description": "Sleet", "temperature": {"label_c": "2°"}}}}
SKY_LINE = "Weather: Oslo, Sleet, 2°"
QUOTE = {"current_price_text": "£7", "fallback_summary": {"price_change_text": "+1%", "trade_date_text": "Monday"}}
PLACES = [{"name": "Mill", "latitude": 1, "longitude": 2}, {"name": "Quay"}]
PAGE = {"title": "Tides", "url": "https://sea.example/t"}
CITED = "High. ([sea.example](https://sea.example/t))\n\nSources:\n- [Tides](https://sea.example/t)"


@pytest.fixture
def answer(copy):
    return lambda *nodes, **options: copy(chatgpt_reply(ASK, *nodes), **options)


def drawn(span, name, content, **data):
    data = {"widget_type": name, "content": content} | data
    return {"type": "client_defined_widget", "matched_text": span, "data": data}


def interactive(source, fallback="", results=None, **metadata):
    dil = {"fallbackMarkdown": fallback, "appData": {"opGenui": {"componentResults": results or {}}}}
    return node("assistant", source, model_dil_v2=dil, **metadata)


@pytest.mark.parametrize(
    ("written", "reference", "shown"),
    [
        (FORMULA, None, "$$\n\\frac{a}{b}\n$$"),
        (FORMULA, drawn(FORMULA, None, "x^2") | {"alt": FORMULA}, "$$\nx^2\n$$"),
        ("SPAN", drawn("SPAN", "math_block_widget_always_prefetch_v2", "x^2"), "$$\nx^2\n$$"),
        ("SPAN", drawn("SPAN", None, "x^2"), "$$\nx^2\n$$"),
        ("SPAN", drawn("SPAN", "charts_widget_v2", CHART), TABLE),
        (marker("genui", "x"), drawn(marker("genui", "x"), "charts_widget_v2", json.dumps(CHART)), TABLE),
        (marker("genui", json.dumps({"charts_widget_v2": {"content": CHART}})), None, TABLE),
        (marker("genui", "x"), drawn(marker("genui", "x"), "code_block", "a = 1", language="py"), "```py\na = 1\n```"),
        (marker("genui", "x"), drawn(marker("genui", "x"), "writing_block", "Hi", subject="Re"), "**Re**\n\nHi"),
        ("SPAN", drawn("SPAN", "WeatherWidget", {"props": {"__state": SKY}}), SKY_LINE),
        ("SPAN", {"type": "map", "matched_text": "SPAN", "places": PLACES}, "- Mill\n- Quay"),
        (marker("i", "turn0image0"), {"type": "image_v2", "images": [PAGE]}, "[Image: Tides](https://sea.example/t)"),
        (marker("products", "{}"), {"type": "products", "products": [{"title": "Kettle"}]}, "- Kettle"),
        (f"<WeatherWidget __state='{json.dumps(SKY)}' />", None, SKY_LINE),
        (f"<StockChart __state={{{json.dumps(QUOTE)}}}/>", None, "Price: £7, +1%, Monday"),
        ("<NbaScheduleWidgetWithSource fallback='Two games tonight'/>", None, "Two games tonight"),
        (f"<div data-assistant-map-payload='{json.dumps(PLACES)}'></div>", None, "- Mill\n- Quay"),
        ('<WritingBlock title="A \\"post\\"" variant="social_post">*Hi*</WritingBlock>', None, '**A "post"**\n\n*Hi*'),
    ],
)
def test_a_widget_is_a_paragraph_of_its_own(answer, written, reference, shown):
    references = [{"matched_text": written} | reference] if reference else []
    copied = answer(node("assistant", f"Before {written} after", content_references=references))
    assert copied.reply == f"Before\n\n{shown}\n\nafter"
    assert copied.warnings == []


def test_a_widget_does_not_break_its_table(answer):
    table = f"| a |\n| --- |\n| {FORMULA} |"
    assert answer(node("assistant", table)).reply == "| a |\n| --- |\n| $$ \\frac{a}{b} $$ |"


def test_code_that_is_also_a_widget_appears_once_and_an_app_comes_last(answer):
    fence = "```sh\nls\n```"
    references = [drawn(fence, "code_block", "ls"), drawn("", "app_block", "<p>", title="Timer", language="html")]
    copied = answer(node("assistant", fence, content_references=references))
    assert copied.reply == f"{fence}\n\n**Timer**\n\n```html\n<p>\n```"


@pytest.mark.parametrize(
    ("written", "reference"),
    [
        (marker("genui", '{"quiz":{"id":"q 1","question":"Which *tide*?"}}'), None),
        (marker("quiz", "Which *tide*?", "turn0quiz0"), None),
        (marker("quiz", "turn0quiz0"), {"type": "quiz_v9", "cards": [{"question": "Which *tide*?"}]}),
        ("SPAN", drawn("SPAN", "quiz", {"question": "Which *tide*?"})),
        ("""<Popquiz __state='{"question":"Which *tide*?"}'/>""", None),
    ],
)
def test_an_unknown_widget_is_named_and_keeps_its_words(answer, written, reference):
    references = [{"matched_text": written} | reference] if reference else []
    copied = answer(node("assistant", f"Try:\n\n{written}", content_references=references))
    assert copied.reply.endswith(" widget]\n> Which \\*tide\\*?")
    assert ["quiz" in warning for warning in copied.warnings] == [True]


@pytest.mark.parametrize(
    ("attributes", "metadata"),
    [
        ("", {"genui_components": [{"type": "WeatherWidget", "props": {"__state": SKY}}]}),
        ('__resolutionId="r"', {"opGenui": {"componentResults": {"r": {"__state": SKY}}}}),
        ('__state="' + json.dumps(SKY).replace('"', "&quot;") + '"', {}),
    ],
)
def test_a_tags_state_is_found_wherever_it_is(answer, attributes, metadata):
    assert answer(node("assistant", f"😀<WeatherWidget {attributes}/>", **metadata)).reply == f"😀\n\n{SKY_LINE}"


def test_a_tag_without_its_state_is_named(answer):
    copied = answer(node("assistant", "<CurrencyConverterV2WidgetWithSource/>"))
    assert copied.reply == "[Not copied: a CurrencyConverterV2WidgetWithSource widget]"
    assert len(copied.warnings) == 1


@pytest.mark.parametrize(
    "written",
    [
        ':::writing{id="7" subject="Keys"}\nFirst try\n```\n:::\n```\n:::',
        '<WritingBlock id="7" subject="Keys">First try</WritingBlock>',
        "<WritingBlock id='7' subject='Keys'/>",
    ],
)
def test_a_draft_is_copied_as_the_user_edited_it(answer, written):
    references = [drawn(written, "writing_block", "First try")]
    saved = {"7": {"content": "Under the mat."}}
    copied = answer(
        node("assistant", f"Here:\n\n{written}\n\nSend it.", writing_blocks=saved, content_references=references)
    )
    assert (copied.reply, copied.warnings) == ("Here:\n\n**Keys**\n\nUnder the mat.\n\nSend it.", [])


def test_a_draft_without_its_text_is_named(answer):
    assert "WritingBlock" in answer(node("assistant", "<WritingBlock id='7'/>")).warnings[0]


def test_a_list_of_cards_with_pictures(answer):
    cards = ':::contextList\n【{"image_fetch": "grey seal"}】\n**Seal**\nLarge.\n:::\n\nMore?'
    assert answer(node("assistant", cards)).reply == "[Image: grey seal]\n\n**Seal**\nLarge.\n\nMore?"


def test_a_chart_with_a_tag_and_a_reference_appears_once(answer):
    references = [drawn(marker("genui", "x"), "charts_widget_v2", CHART)]
    assert (
        answer(interactive(f"<Chart content={{{json.dumps(CHART)}}}/>", content_references=references)).reply == TABLE
    )


def test_a_link_to_a_file_that_code_wrote_can_be_fetched(answer):
    copied = answer(interactive('Done.<Link url="sandbox:/mnt/data/a b.csv" title="Table"/>', "Done."))
    assert [file["variables"]["path"] for file in copied.files] == ["/mnt/data/a b.csv"]


def test_layout_gives_way_to_its_text(answer):
    source = (
        '<box padding={{y: 1}} onClick={() => go("}>")}>\n    <title size="lg">Neaps</title>\n\n'
        '    <row>\n        <text>Low <text color="red">and</text> <bold>slow</bold><badge>new</badge></text>\n'
        "    </row>\n</box>\n\nA `<box>` or List<T>, <escape>{</escape>\n\n```jsx\n<text>x</text>\n```"
    )
    assert answer(interactive(source)).reply == (
        "**Neaps**\n\nLow and **slow** new\n\nA `<box>` or List<T>, {\n\n```jsx\n<text>x</text>\n```"
    )


@pytest.mark.parametrize("text", ["Put <title>Home</title> in a <row>.", "```\n<box>a</box><Cite ref='x'/>\n```"])
def test_tags_in_an_ordinary_reply_are_its_text(answer, text):
    assert answer(node("assistant", text)).reply == text


@pytest.mark.parametrize("fallback", ["", "High." + marker("cite", "turn0search1")])
def test_an_interactive_replys_citation_is_found_by_its_id(answer, fallback):
    results = {"k": {"componentName": "Cite", "state": {"items": [PAGE | {"ref_id": "turn0search1"}]}}}
    reply = interactive('High.<Cite refs={["turn0search1"]}/><MemoryCite/>', fallback, results)
    copied = answer(reply)
    assert (copied.reply, copied.warnings) == (CITED, [])
    assert answer(reply, format="compact").reply == "High."


def test_a_cited_file_is_named(answer):
    results = {"k": {"componentName": "FileCite", "state": {"refid": "turn0file0", "file_name": "log.pdf"}}}
    fallback = "High." + marker("filecite", "turn0file0", "L1-L2")
    assert answer(interactive("High.", fallback, results)).reply == "High. (source: log.pdf)"


def test_what_the_sites_markdown_lacks_is_added_once(answer):
    source = f"Go.<Link url='https://bus.example/' title='Tickets'/><WeatherWidget __state='{json.dumps(SKY)}'/>"
    lacking = interactive(source, "Go.")
    assert answer(lacking, format="compact").reply == f"Go.\n\n[Tickets](https://bus.example/)\n\n{SKY_LINE}"
    whole = "Go. [Tickets](https://bus.example/)\n\nOslo is cold."
    lacking["content"]["parts"].append("")
    lacking["metadata"]["model_dil_v2"]["fallbackMarkdown"] = whole
    assert answer(lacking).reply == whole


def test_what_is_computed_is_kept_as_markup_with_a_warning(answer):
    rows = (
        '{@body const birds = ["Tern", "Skua"]}\n<box>\n  {#each birds as bird}\n\n  <text>{bird}</text>{/each}\n</box>'
    )
    copied = answer(interactive(f"Seen:\n\n{rows}\n\nThat is all.", "Seen:\n\nThat is all."))
    assert copied.reply.startswith("Seen:\n\nThat is all.\n\n[Not copied: ")
    assert copied.code == [("jsx", rows + "\n")]
    assert len(copied.warnings) == 1
    lesson = "Use `{#each a as b}`:\n\n```svelte\n<p>{x}</p>\n\n{#each a as b}\n```\n\n<text>\\(x^{n}\\)</text>"
    assert answer(interactive(lesson, "Words.")).warnings == []


def test_a_citation_after_a_drawing_is_kept(answer):
    found = [{"entries": [PAGE | {"ref_id": {"turn_index": 0, "ref_type": "search", "ref_index": 1}}]}]
    searched = node("tool", "", name="web.run", search_result_groups=found, is_visually_hidden_from_conversation=True)
    reply = interactive('<svg><text x="1">N</text></svg>\n\nHigh.<Cite ref="turn0search1"/>')
    assert answer(searched, reply).reply == f'```svg\n<svg><text x="1">N</text></svg>\n```\n\n{CITED}'
    assert "without its source" in answer(searched, ASK, reply).warnings[0]


def app(text, state=None, pointer="ui://cards", **facts):
    facts |= {"html_asset_pointer": pointer, "widget_state": state and json.dumps(state)}
    return node("tool", text, name="api_tool.call_tool", chatgpt_sdk=facts)


def test_an_app_keeps_its_words(answer):
    copied = answer(
        app('{"token":"a b","tracks":[{"title":"Ebb"}]}', resource_name="Music"), node("assistant", "Enjoy.")
    )
    assert copied.reply == "[Not copied: what the app Music shows]\n```\nEbb\n```\n\nEnjoy."
    assert "Music" in copied.warnings[0]


def test_research_is_its_plan_until_it_has_a_report(answer):
    plan = {"title": "Eels", "steps": [{"id": "s1", "text": "Read surveys.", "status": "pending"}]}
    running = app("{}", {"status": "researching", "plan": plan}, "internal://deep-research")
    copied = answer(running, running, node("assistant", "Started."))
    assert copied.code == [("", "Eels\n\nRead surveys.\n")]
    assert "research report that is not finished" in copied.warnings[0]
    done = app("{}", {"status": "completed", "report_message": node("assistant", "Eels migrate.")})
    for nodes in ([running, done], [done, running]):
        copied = answer(*nodes)
        assert (copied.reply, copied.warnings) == ("Eels migrate.", [])


def test_a_plan_that_the_user_changed_is_gone(answer):
    changed = app(
        "{}", {"status": "waiting", "plan": {"title": "Eels"}, "tombstoned": True}, "internal://deep-research"
    )
    done = app("{}", {"status": "completed", "report_message": node("assistant", "Cod spawn.")})
    copied = answer(changed, node("user", "Cod instead."), done)
    assert ("Eels" in copied.text, copied.reply, copied.warnings) == (False, "Cod spawn.", [])


def test_an_unknown_tool_that_may_be_the_answer_keeps_its_words(answer):
    card = call("cards.recipe", {"card_id": "c 1", "steps": ["Soak the beans overnight."]})
    copied = answer(card, node("tool", "Shown to the user.", name="cards.recipe"), node("assistant", "Enjoy."))
    assert copied.reply == (
        "[Not copied: what the tool cards.recipe may have shown]\n```\nSoak the beans overnight.\n```\n\nEnjoy."
    )
    assert "cards.recipe" in copied.warnings[0]
    assert "Simmer." in answer(node("tool", '{"text":"Simmer."}', name="cards.recipe")).reply


@pytest.mark.parametrize(
    "tool", ["web.run", "bio", "container.exec", "computer.do", "api_tool.call_tool", "shop_com__jit_plugin.find"]
)
@pytest.mark.parametrize("reply", ["Done.", ""])
def test_plumbing_stays_hidden_without_a_warning(answer, tool, reply):
    copied = answer(call(tool, "SECRET words"), node("tool", "SECRET words", name=tool), node("assistant", reply))
    assert ("SECRET" in copied.text, copied.warnings) == (False, [])


def test_an_unknown_tool_behind_a_real_answer_stays_hidden(answer):
    nodes = [call("x9.find", {"q": "my bills"}), node("tool", "SECRET " * 9, name="x9.find")]
    copied = answer(*nodes, node("assistant", "You have two bills."))
    assert (copied.reply, copied.warnings) == ("You have two bills.", [])
    assert answer(*nodes, node("assistant", "You have two bills."), tools=True).reply.count("x9.find") == 1


def test_an_image_that_has_not_come_is_warned_of(answer):
    asked = [call("t2uay3k.sj1i4kz", {"prompt": "A heron"}), node("tool", "Drawing it.", name="t2uay3k.sj1i4kz")]
    copied = answer(*asked)
    assert (copied.code, len(copied.warnings)) == ([("", "A heron\n")], 1)
    assert answer(*asked, node("assistant", "No.")).warnings == []


def test_an_error_that_instructs_the_model_stays_hidden(answer):
    error = node("tool", name="python", content={"content_type": "system_error", "text": "Tell the user to wait."})
    assert "Tell the user" not in answer(call("python", "1"), error, node("assistant", "Please wait.")).text


@pytest.mark.parametrize("wrap", [lambda card: card, lambda card: {"content_type": "multimodal_text", "parts": [card]}])
def test_an_unknown_type_keeps_words_from_any_field(answer, wrap):
    card = {"content_type": "postcard", "sides": [{"greeting": "Wish you were here"}]}
    assert answer(node("assistant", content=wrap(card))).code == [("", "Wish you were here\n")]
