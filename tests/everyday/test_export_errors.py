"""What the export page says when something fails."""

import pytest

from everyday.doing import keep_a_tab_on, open_export, press, screen, unzipped, words
from standins import faults

BREAK = "const [name] = arguments; %s = () => { throw new DOMException('raw words', name) }"


def test_a_list_that_is_not_found_is_not_called_a_conversation(user, chatgpt):
    chatgpt.inject(r"/conversations\?", faults.status(404))
    open_export(user, chatgpt, "failed")
    assert "no list of conversations" in words(user, "#detail")


@pytest.mark.parametrize(
    ("broken", "error", "ending", "said"),
    [
        ("IDBObjectStore.prototype.put", "DataError", "failed", "failed unexpectedly"),
        ("IDBObjectStore.prototype.put", "QuotaExceededError", "failed", "The disk is full"),
        ("chrome.downloads.download", "DataError", "paused", "could not write the file"),
    ],
)
def test_an_exception_is_explained_and_not_quoted(user, claude, downloads, broken, error, ending, said):
    claude.add_chat("Tides")
    keep_a_tab_on(user, claude)
    open_export(user, claude)
    user.run(BREAK % broken, error)
    press(user, "#start")
    screen(user, ending)
    assert (said in words(user, "#detail"), "raw words" in words(user, "body")) == (True, False)
    if ending == "paused":
        press(user, "#discard")
        press(user, "#discard-yes")
        screen(user, "discarded")


def test_a_disk_that_fills_pauses_and_loses_nothing(user, claude, downloads):
    """With the error that Chromium gave on a disk that really was full."""
    for title in ("Tides", "Soup"):
        claude.add_chat(title)
    keep_a_tab_on(user, claude)
    open_export(user, claude)
    user.run("""window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (value, key) {
        if (value.text) throw new DOMException("Failed to write blobs (IOError)", "DataError");
        return put.call(this, value, key);
      }""")
    press(user, "#start")
    screen(user, "paused")
    assert ("The disk is full" in words(user, "#detail"), words(user, "#count")) == (True, "0 of 2")
    user.run("IDBObjectStore.prototype.put = put")
    press(user, "#resume")
    screen(user, "done")
    assert len(unzipped(user, downloads)) == 3
