"""Mistral's stand-in, in each form that is reported of the site."""

import pytest

from every_site.engine import STANDINS, Tab, in_turns, said
from standins.chats import filler


@pytest.mark.parametrize("marks", ["status", "next_version", "none"])
@pytest.mark.parametrize("dated_messages", [False, True])
def test_a_long_chat_is_whole_however_versions_and_cursors_come(marks, dated_messages):
    tab = Tab(STANDINS["mistral"]())
    tab.site.marks, tab.site.dated_messages = marks, dated_messages
    conversation = tab.read_by_id(tab.site.add_chat("Long", filler(34)))
    assert (said(conversation), conversation["warnings"]) == (in_turns(filler(34)), [])


def test_the_list_has_the_chats_of_both_apps():
    tab = Tab(STANDINS["mistral"]())
    chats = {tab.site.add_chat(f"Chat {n}", project="old" if n % 2 else None) for n in range(50)}
    assert {row["id"] for row in tab.rows()} == chats
