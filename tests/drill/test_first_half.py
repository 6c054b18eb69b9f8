"""A site changes under an open chat. See `cases.py`."""

from drill.cases import cases, drill


@cases(half=0)
def test_the_copy_is_whole_or_the_message_is_true(case, user, sites, monkeypatch, record_property):
    drill(case, user, sites, monkeypatch, record_property)
