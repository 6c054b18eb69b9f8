"""Tool calls that are the answer, and those that are not."""

import json

import pytest

from sites.replies import claude_reply, result, said, use

ASK = said("human", "Go on.")
URL = "https://shop.example/p"
DRAFT = {"label": "Firm", "subject": "Fence", "body": "Dear Jo,\n\nMend the *fence*."}
DRAFTED = "[Document: Firm]\n```text\nSubject: Fence\n\nDear Jo,\n\nMend the *fence*.\n```"
PLACE = {"name": "Pier", "latitude": 1.5, "longitude": 2.5, "address": "1 Quay", "notes": "Windy", "place_id": "x"}
PRODUCT = {"blurb": "Light", "price": "$9", "name": "Kite", "url": URL}

CARDS = [
    (
        "message_compose_v1",
        {"kind": "email", "variants": [DRAFT, {"label": "Short", "body": "Fence?"}]},
        DRAFTED + "\n\n[Document: Short]\n```text\nFence?\n```",
    ),
    ("message_compose_v1", {"variants": json.dumps([DRAFT])}, DRAFTED),
    (
        "message_compose_v1",
        {"summary_title": "Firm", "variants": "\n<item>", "subject": "Fence", "body": DRAFT["body"]},
        DRAFTED,
    ),
    (
        "recipe_display_v0",
        {
            "title": "Porridge",
            "base_servings": 2,
            "ingredients": [{"id": "0001", "name": "oats", "amount": 0.5, "unit": "cup"}, {"id": "2", "name": "salt"}],
            "steps": [{"id": "s", "title": "Boil", "content": "Stir {0001} and {2} in {pot}.", "timer_seconds": 90}],
            "notes": "Eat hot.",
        },
        "**Porridge**\n\nBase servings: 2\n\nNotes: Eat hot.\n\nIngredients:\n\n- 0.5 cup oats\n- salt\n\n"
        "Steps:\n\n1. Boil - Stir 0.5 cup oats and salt in {pot}. - Timer seconds: 90",
    ),
    ("places_map_display_v0", {"locations": [PLACE]}, "- Pier - 1 Quay - Notes: Windy"),
    (
        "places_map_display_v0",
        {
            "title": "Coast",
            "narrative": "Go slowly.",
            "days": [{"day_number": 1, "title": "Sea", "locations": [PLACE]}],
        },
        "**Coast**\n\nGo slowly.\n\n- Day 1 - Sea\n  - Pier - 1 Quay - Notes: Windy",
    ),
    (
        "chart_display_v0",
        {
            "style": "bar",
            "title": "Rain",
            "series": [{"name": "A|B", "values": [0, 2.5]}, {"name": "C", "values": [3]}],
            "x_axis": {"title": "Month", "data": ["May", "June"]},
            "y_axis": {"title": "mm"},
        },
        "**Rain**\n\n| Month | A\\|B, mm | C, mm |\n| --- | --- | --- |\n| May | 0 | 3 |\n| June | 2.5 |  |",
    ),
    (
        "chart_display_v0",
        {"style": "scatter", "series": [{"name": "A", "points": [{"x": 1, "y": 4}]}]},
        "|  | x | y |\n| --- | --- | --- |\n| A | 1 | 4 |",
    ),
    (
        "chart_display_v0",
        {"series": [{"name": "A", "values": [7]}], "x_axis": {"ticks": ["May"]}},
        "Series:\n\n|  | A |\n| --- | --- |\n| 1 | 7 |\n\nX axis:\n\n- Ticks:\n  - May",
    ),
    ("chart_display_v0", {"series": [{"name": "A", "figures": [7]}]}, "- A\n  - 7"),
    ("product_carousel_display_v0", {"products": [PRODUCT]}, f"- [Kite]({URL}) - $9 - Light"),
    (
        "comparison_card_display_v0",
        {
            "products": [
                PRODUCT | {"attributes": [{"label": "Span", "value": "1 m"}]},
                {"name": "Ball", "attributes": [{"label": "7", "value": "yes"}, {"label": "Span", "value": 0}]},
            ]
        },
        f"Products:\n\n- [Kite]({URL}) - $9 - Light\n- Ball\n\nComparison:\n\n"
        "|  | Kite | Ball |\n| --- | --- | --- |\n| Span | 1 m | 0 |\n| 7 |  | yes |",
    ),
    (
        "itinerary_display_v0",
        {"days": [{"day_label": "Monday", "stops": [{"name": "Pier", "time": "9:00", "blurb": "Walk"}]}]},
        "- Monday\n  - 9:00 - Pier - Walk",
    ),
    (
        "places_list_display_v0",
        {"summary": "One place.", "places": [{"name": "Pier", "description": "Long", "tips": ["Go early"]}]},
        "One place.\n\n- Pier - Long\n  - Go early",
    ),
    (
        "options_card_display_v0",
        {"title": "Ways", "options": [{"title": "Bus", "description": "Cheap", "bullets": ["Slow", "<b>Full</b>"]}]},
        "**Ways**\n\n- Bus - Cheap\n  - Slow\n  - \\<b>Full\\</b>",
    ),
    (
        "step_card_display_v0",
        {"view": "list", "steps": [{"title": "Tie", "description": "Left\nthen right"}, {"title": "Pull"}]},
        "1. Tie - Left\n   then right\n2. Pull",
    ),
    (
        "link_preview_display_v0",
        {"links": [{"url": URL, "title": "Kites", "domain": "shop.example", "snippet": "All sizes"}]},
        f"- [Kites]({URL}) - All sizes",
    ),
    (
        "quiz_display_v0",
        {
            "title": "Sea",
            "questions": [
                {
                    "id": "q",
                    "prompt": "Tides a day?",
                    "options": [{"id": "a", "text": "One"}, {"id": "b", "text": "Two"}],
                    "correct_option_id": "b",
                    "explanation": "Two bulges.",
                    "hint": "Even",
                }
            ],
        },
        "**Sea**\n\nQuestions:\n\n1. Tides a day? - Hint: Even\n   - One\n   - Two\n\nAnswers:\n\n1. Two - Two bulges.",
    ),
    (
        "translation_display_v0",
        {"source_text": "Sea", "source_language": "English", "translation": "海", "pronunciation": "hǎi"},
        "Source text: Sea\n\nSource language: English\n\nTranslation: 海\n\nPronunciation: hǎi",
    ),
    (
        "ask_user_input_v0",
        {"questions": json.dumps([{"type": "multi_select", "options": ["Red"], "question": "Colour?"}])},
        "- Colour?\n  - Red",
    ),
    (
        "tide_display_v3",
        {"port_id": "p1", "tides": [{"height_m": 4, "more_url": URL, "wind": {"knots": 9}}]},
        f"- Height m: 4 - More url: {URL}\n  - Wind:\n    - Knots: 9",
    ),
    ("show_widget", {"title": "W", "widget_code": "<p>"}, "[Document: W]\n```html\n<p>\n```"),
]


@pytest.fixture
def answer(copy):
    return lambda *blocks, **options: copy(claude_reply(ASK, said("assistant", *blocks)), **options)


@pytest.mark.parametrize(("name", "given", "shown"), CARDS, ids=[card[0] for card in CARDS])
def test_a_card_is_content_in_every_format_and_under_its_newer_name(answer, name, given, shown):
    server = "visualize" if name == "show_widget" else "widgets"
    for called, form in [(name, "full"), (f"mcp__{server}__{name}", "compact")]:
        copied = answer(use(called, **given), result("The card was shown."), format=form)
        assert (copied.reply, copied.warnings) == (shown, [])


@pytest.mark.parametrize(
    ("name", "given", "kept"),
    [
        ("recipe_display_v0", {}, ""),
        ("message_compose_v1", {"variants": [{"words": "Mend the fence."}]}, "Mend the fence."),
        ("visualize:show_widget", {"markup": "<p>A fence</p>"}, "<p>A fence</p>"),
    ],
)
def test_a_card_that_cannot_be_read_keeps_its_words_and_warns(answer, name, given, kept):
    copied = answer(use(name, **given))
    assert copied.reply.startswith("[Not copied: ")
    assert (kept in copied.reply, len(copied.warnings)) == (True, 1)


@pytest.mark.parametrize("odd", [None, 7, "words", [None, 7, "words", [], {}], {"a": [[{}]]}])
def test_no_shape_of_a_field_breaks_a_card(answer, odd):
    for name, given, _ in CARDS:
        copied = answer(use(name, **dict.fromkeys(given, odd)), "Still here.")
        assert copied.reply.endswith("Still here.")


def test_the_weather_is_in_the_result(answer):
    call = use("weather_fetch", location_name="Bergen", latitude=60.4)
    copied = answer(call, result(json.dumps({"temperature": 4, "days": [{"day": "Mon", "rain_mm": 12}]})))
    assert copied.reply == "[Tool: weather_fetch - Bergen]\n\nTemperature: 4\n\n- Day: Mon - Rain mm: 12"
    assert copied.warnings == []
    assert "the figures of weather_fetch" in answer(call, result()).warnings[0]


@pytest.mark.parametrize(
    "blocks",
    [
        [use("poem_writer", stanza="The tide comes in.", poem_id="a b"), result("ok")],
        [use("oracle", topic="sea"), result("The tide comes in.")],
        [use("packing_list") | {"display_content": {"type": "text", "text": "Packing"}}, result("The tide comes in.")],
        [use("Board:get_note", id=1) | {"is_mcp_app": True}, result("The tide comes in.")],
        [use("ferry_search", to="Mull") | {"integration_name": "Dynamic Widget"}, result("The tide comes in.")],
        [{"type": "verse", "lines": [{"words": "The tide comes in."}], "signature": "a b"}],
    ],
)
def test_what_is_unknown_and_may_be_the_answer_keeps_its_text(answer, blocks):
    for form in ("full", "compact"):
        copied = answer(*blocks, "Enjoy.", format=form)
        assert "The tide comes in." in copied.reply
        assert ("a b" in copied.reply, len(copied.warnings)) == (False, 1)


@pytest.mark.parametrize("name", ["get_tide_card", "search_results_widget", "TaskPlanCard"])
def test_a_card_is_not_taken_for_plumbing_by_the_rest_of_its_name(answer, name):
    assert "The tide comes in." in answer(use(name, body="The tide comes in."), "Enjoy.").reply
    assert answer(use("Board:" + name, body="The tide comes in."), "Enjoy.").warnings == []


def test_an_unknown_tool_without_words_keeps_its_input_unless_one_line_says_it_all(answer):
    copied = answer(use("dice", rolls=[3]) | {"message": "Rolling the dice now"}, result("ok"))
    assert (json.loads(copied.code[0][1]), len(copied.warnings)) == ({"rolls": [3]}, 1)
    copied = answer(use("ponder", query="spring tides"), result("ok"))
    assert (copied.reply, copied.warnings) == ("[Tool: ponder - spring tides]", [])


def test_an_unknown_tool_keeps_the_table_that_it_displayed(answer):
    copied = answer(use("tally"), result(display_content={"type": "table", "table": [["n"], ["12"]]}))
    assert copied.reply == "[Not copied: the tool tally]\n\n| n |\n| --- |\n| 12 |"


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (use("view", path="/a.md", description="Read the notes"), "view - /a.md"),
        (use("Skill", skill="slides") | {"message": "Loaded a skill"}, "Skill - slides"),
        (use("memory_user_edits", control="Likes green tea"), "memory_user_edits"),
        (use("conversation_search", query="green tea"), "conversation_search - green tea"),
        (use("launch_extended_search_task", command="Look into tea"), "launch_extended_search_task"),
        (use("mcp__widgets__places_search", queries=["tea rooms"]), "places_search"),
        (use("Notes:add_page", body="Green tea") | {"message": "add_page"}, "Notes:add_page"),
        (use("add_page", body="Green tea") | {"integration_name": "Notes", "message": "Add page"}, "add_page"),
        (use("Notes:rename", title="Plan"), "Notes:rename - Plan"),
        (use("user_time_v0") | {"message": "Generating user_time_v0..."}, "user_time_v0"),
    ],
)
def test_plumbing_is_one_line_that_names_the_tool_once(answer, call, line):
    blocks = [call, result("Words for the model only."), "Done."]
    assert (answer(*blocks).reply, answer(*blocks).warnings) == (f"[Tool: {line}]\n\nDone.", [])
    with_traffic = answer(*blocks, tools=True).reply
    assert with_traffic.startswith(f"[Tool: {line}]\n```json\n")
    assert with_traffic.count("[Tool") == 1


@pytest.mark.parametrize(
    "call",
    [
        use("mcp__visualize__read_me", modules=["a chart"]),
        use("oracle", about="the deep sea") | {"hidden_in_chat": True},
        use("Bash", command="ls") | {"hidden_in_chat": True},
        {"type": "text", "text": "A note to self.", "hidden_in_chat": True},
    ],
)
def test_what_the_page_hides_stays_out(answer, call):
    copied = answer(call, result("Words for the model only."), "Done.")
    assert (copied.reply, copied.warnings) == ("Done.", [])


def test_found_images_are_links_under_the_newer_name_too(answer):
    gallery = {"type": "image_gallery", "images": [{"title": "Kite", "page_url": URL}], "spare_images": [{"url": "x"}]}
    copied = answer(use("mcp__claude_ai__image_search", query="kite"), result(gallery), format="compact")
    assert (copied.reply, copied.warnings) == (f"- [Image: Kite]({URL})", [])


def test_a_published_file_is_linked(answer):
    displayed = {"type": "file", "title": "Plan", "published_url": URL}
    assert answer(use("Artifact"), result(display_content=displayed)).reply == f"[File: Plan]({URL})"


def test_a_delivered_file_is_fetched_by_its_id(answer):
    delivered = result(file_deliveries=[{"file_uuid": "f", "path": "/home/a.xlsx"}])
    copied = answer(use("SendUserFile", files=["a.xlsx"]), delivered)
    assert (copied.reply, copied.files) == ("[File: a.xlsx]", [{"route": "original", "variables": {"file_id": "f"}}])


def test_a_message_sent_through_a_tool_is_text(answer):
    assert answer(use("SendUserMessage", message="It is **done**.")).reply == "It is **done**."
