"""What an error says, wherever it is shown."""

import re

import pytest

from ctxport.core.errors import MESSAGES, PHRASES, CtxPortError, as_error, as_failure
from ctxport.locations import TEMPLATES
from ctxport.toolchain.locales import read_locales
from parity import InChromium

WAITS = {
    "0": "a second",
    "1": "a second",
    "2": "2 seconds",
    "119": "119 seconds",
    "120": "2 minutes",
    "121": "3 minutes",
    "3600": "60 minutes",
    "7201": "3 hours",
    "86400": "24 hours",
    "1798218260": "a while",
    "1e+21": "a while",
    "Infinity": "a while",
    "NaN": "a while",
    "": "a while",
    "the site's own words": "a while",
}


@pytest.mark.parametrize(("detail", "wait"), WAITS.items())
def test_a_wait_is_given_in_words_and_kept_in_seconds(detail, wait):
    error = CtxPortError("rate_limited", "Poe", detail)
    assert (error.message, error.detail) == (f"Poe is limiting requests. Wait {wait}, then try again.", detail)


def test_the_browser_words_a_wait_alike(user):
    user.open("about:blank")
    chromium = InChromium(user.driver, "ctxport.core.errors")
    for detail in WAITS:
        failure = as_failure(CtxPortError("rate_limited", "Poe", detail))
        assert chromium.call("ctxport.core.errors", "as_error", failure)["message"] == failure["message"]


def test_an_exception_s_words_are_kept_out_of_the_message():
    failure = as_failure(KeyError("mapping"))
    assert (failure["kind"], failure["cause"], failure["detail"]) == ("internal", "'mapping'", "")
    assert "mapping" not in failure["message"]
    assert as_failure(as_error(failure).about("Poe")) == failure | {"site": "Poe"}


def test_a_programmer_s_mistake_is_named_in_the_traceback_only():
    error = CtxPortError("internal", "Poe", "it has no host")
    assert ("no host" in str(error), "no host" in error.message) == (True, False)


@pytest.mark.parametrize("kind", ["forbidden", "not_found", "too_large"])
@pytest.mark.parametrize("subject", ["list", "file"])
def test_a_list_or_a_file_is_not_called_a_conversation(kind, subject):
    error = as_error(as_failure(CtxPortError(kind).about("Poe", subject)))
    assert (error.kind, subject in error.message) == (kind, True)
    assert not re.search(r"conversation\b|\(\)", error.message)


def test_no_message_assumes_a_copy():
    texts = read_locales(TEMPLATES / "locales")
    for key in [*MESSAGES, *PHRASES]:
        for language in texts.values():
            assert not re.search("copy|复制", language[f"error_{key}"]["message"], re.IGNORECASE), key
