"""An answer that cites its sources, on a page that draws pills for them."""

from page.steps import visit
from sites.replies import marker
from turns.choosing import copy_at, turn

CITE, MOON = marker("cite", "turn0search0", "turn0search1"), marker("entity", '["planet","the Moon"]')
PAGES = [{"title": "Sea", "url": "https://sea.example/", "attribution": "Sea News"}, {"url": "https://bay.example/"}]


def test_the_button_on_a_turn_copies_a_cited_answer(user, chatgpt):
    answer = f"Tides come twice a day.{CITE} They follow {MOON} around the earth.{CITE}"
    chat = chatgpt.add_chat("Tides", ["Why are there tides?", answer])
    raw = chatgpt.chats[chat].raw
    references = [{"type": "grouped_webpages", "matched_text": CITE, "items": PAGES}]
    raw["mapping"][raw["current_node"]]["message"]["metadata"] = {"content_references": references}
    visit(user, chatgpt.url_of(chat))
    assert turn(user, 1).text == "Tides come twice a day.Sea News +1 They follow the Moon around the earth.Sea News +1"
    assert user.run("return document.querySelectorAll('[data-testid=webpage-citation-pill]').length") == 2
    assert "Tides come twice a day. ([sea.example](https://sea.example/)" in copy_at(user, 1)
