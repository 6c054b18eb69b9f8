"""A piece of an unknown kind is kept or told of, and a known piece with no content gives no warning."""

import asyncio
import json

import pytest

from ctxport.core.adapter import ManifestAdapter
from every_site.engine import ENTRIES, parts
from manifests.fixtures import deepseek, doubao, librechat, yuanbao

SEA = {"title": "Sea", "url": "https://sea.example/"}


def in_doubao(*blocks):
    return "doubao", doubao.chain(
        doubao.message(10, 2, content_block=[*blocks, doubao.text("Twice a day")]), doubao.ASK
    )


def doubao_results(*results):
    return in_doubao(doubao.block(10025, "search_query_result_block", {"results": results}))


def doubao_tag(**info):
    return in_doubao(doubao.text("The moon pulls", meta_info=[{"type": 2, "info": json.dumps(info)}]))


def in_yuanbao(block):
    return "yuanbao", yuanbao.page(yuanbao.turn(2, block, yuanbao.text("Twice a day")), yuanbao.ASK)


def yuanbao_step(**step):
    return in_yuanbao({"type": "deepSearchAgent", "contents": [step]})


def in_deepseek(fragment):
    answer = deepseek.said(2, 1, "ASSISTANT", fragment, deepseek.piece("RESPONSE", "Twice a day"))
    return "deepseek", deepseek.history(2, deepseek.said(1, None, "USER", deepseek.piece("REQUEST", "Why?")), answer)


def in_librechat(**fields):
    answer = librechat.ANSWER | {"content": [{"type": "text", "text": "Twice a day"}], "attachments": []} | fields
    return "librechat", {"title": "Tides", "messages": [librechat.ASK, answer]}


def in_open_webui(piece):
    output = [{"type": "message", "content": [{"type": "output_text", "text": "Twice a day"}, piece]}]
    messages = [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": "", "output": output}]
    return "open-webui", {"title": "Tides", "chat": {"messages": messages}}


def read(site, reply):
    adapter = ManifestAdapter(ENTRIES[site]["manifest"], ENTRIES[site]["hooks"])
    conversation = asyncio.run(adapter.read_reply(json.loads(json.dumps(reply))))
    assert "Twice a day" in "".join(part["text"] for part in parts(conversation, "text"))
    return conversation


@pytest.mark.parametrize(
    ("case", "name"),
    [
        (doubao_results({"weather_card": {"outlook": "Rain by noon"}}), "a search result"),
        (doubao_results({"map_card": {"zoom": 3}}), "a search result"),
        (doubao_tag(caption="A film about tides"), "a tag in the text"),
        (yuanbao_step(type="chart", label="Tide heights"), "chart"),
        (yuanbao_step(type="chart", label="Tide heights", msg="", docs=[]), "chart"),
        (yuanbao_step(type="text", thought="The moon pulls"), "text"),
        (yuanbao_step(type="searchGuid", pages=[SEA]), "searchGuid"),
        (in_yuanbao({"type": "searchGuid", "docs": [{"index": 1, "heading": "Sea"}]}), "a source"),
        (in_librechat(attachments=[{"type": "ui_resources", "ui_resources": [{"uri": "ui://a"}]}]), "ui_resources"),
        (in_open_webui({"type": "output_image"}), "output_image"),
    ],
)
def test_it_has_a_placeholder_and_a_warning(case, name):
    conversation = read(*case)
    assert [part["name"] for part in parts(conversation, "unknown")] == [name]
    assert [name in warning for warning in conversation["warnings"]] == [True]


@pytest.mark.parametrize(
    "case",
    [
        doubao_results({"index": 1, "product_card": SEA}),
        doubao_results(SEA),
        yuanbao_step(type="toolCall", docs=[], items=[{"bubbles": [{"text": "Sea", "link": SEA["url"]}]}]),
        doubao_tag(**SEA, insert_text="(the sea)"),
        yuanbao_step(type="toolCall", items=[{"bubbles": [{"text": "Sea", "link": SEA["url"]}, {"text": "tides"}]}]),
    ],
)
def test_a_page_is_a_source_whatever_holds_it(case):
    conversation = read(*case)
    assert (conversation["messages"][-1]["sources"], conversation["warnings"]) == ([SEA], [])


@pytest.mark.parametrize(
    "case",
    [
        in_doubao(doubao.block(10091, "elapsed_block", {})),
        in_doubao(doubao.block(10101, "loading_block", {"text_loading": {"text": "Searching now"}})),
        in_doubao(
            doubao.block(10040, "thinking_block", {}, block_id="t"),
            doubao.block(10000, "text_block", {"text": "", "summary": "Thinking it over"}, parent_id="t"),
        ),
        doubao_tag(text="The moon"),
        yuanbao_step(type="text", msg=""),
        yuanbao_step(type="searchGuid", docs=[]),
        in_deepseek(deepseek.piece("CONTENT_RISK", "This answer was made by an AI")),
        in_deepseek(deepseek.piece("PARTIAL_FILE_READ", ratio=42)),
        in_librechat(attachments=[{"type": "memory", "memory": {"value": "Lives by the sea"}}]),
    ],
)
def test_furniture_gives_no_warning(case):
    assert read(*case)["warnings"] == []


def test_a_refusal_is_text():
    conversation = read(*in_open_webui({"type": "refusal", "refusal": ", and no more."}))
    assert parts(conversation, "text")[-1]["text"] == "Twice a day, and no more."
