"""Finding a value in storage, also where its key is not fixed."""

import json

import pytest

from ctxport.sites import perplexity

UUID = "0a0a0a0a-1111-4222-8333-444444444444"
NEWEST_FOR_CHAT = {
    "key_pattern": "accesstoken",
    "path": "",
    "where_all": [{"field": "kind", "equals": "Access"}, {"field": "scope", "matches_pattern": "[Cc]hat"}],
    "greatest": "expires",
    "take": "secret",
}


def grant(secret, expires, kind="Access", scope="mail Chat"):
    return json.dumps({"secret": secret, "expires": expires, "kind": kind, "scope": scope})


def test_the_newest_fitting_entry_of_either_storage_comes_first(both):
    local = {
        "a-AccessToken-1": grant("older", "999"),
        "a-accesstoken-2": grant("for mail", "9999", scope="mail"),
        "a-accesstoken-3": grant("another kind", "9999", kind="Refresh"),
        "a-accesstoken-4": "not JSON",
        "a-accesstoken-5": grant("undated", None),
        "a-idtoken": grant("another key", "9999"),
    }
    stores = {"local_storage": local, "session_storage": {"b-accesstoken": grant("newer", 1000)}}
    assert both("look_up", NEWEST_FOR_CHAT, stores, True) == ["newer", "older", "undated"]


def test_local_storage_comes_before_session_storage_and_keys_go_in_order(both):
    stores = {"local_storage": {"@app:b": "2", "@app:a": "1", "@app:c": ""}, "session_storage": {"@app:0": "3"}}
    assert both("look_up", {"key_pattern": "^@app:"}, stores, True) == ["1", "2", "3"]


def test_a_host_that_cannot_list_keys_serves_fixed_keys_and_names_what_it_lacks(both):
    stores = {"local_storage": {"key": '{"a":["x","y"]}'}}
    assert both("look_up", {"local_storage": "key", "path": "a"}, stores, False) == ["x", "y"]
    assert "no `stored_keys`" in both("look_up", {"key_pattern": "key"}, stores, False)


@pytest.mark.parametrize(
    ("stored", "found"),
    [(UUID, [UUID]), (f'"{UUID}"', [UUID]), ("null", []), ('""', []), (UUID + "\nx: y", []), ("guest-" + UUID, [])],
)
def test_only_a_uuid_is_a_perplexity_account(both, stored, found):
    lookup = perplexity.MANIFEST["variables"]["account"][0]
    assert both("look_up", lookup, {"session_storage": {"pplx-active-account": stored}}, False) == found
