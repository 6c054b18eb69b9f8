"""A site's budget of reads, in the browser. `tests/core/test_pace.py` has the arithmetic."""

import json
import shutil

import pytest

from page.steps import copy, copy_all, open_chats, refusal, titles, visit
from standins.budget import ReadBudget

HOUR = 3600


@pytest.fixture
def six_reads(built_extension, chatgpt, tmp_path):
    chatgpt.budget = ReadBudget(6, HOUR)
    folder = shutil.copytree(built_extension, tmp_path / "chrome")
    manifests = json.loads((folder / "sites.json").read_text(encoding="utf-8"))
    [pacing] = [manifest["pacing"] for manifest in manifests if manifest["id"] == "chatgpt"]
    pacing["interval_ms"] = 1
    pacing["budget"] |= {"reads": 6, "refill_ms": HOUR * 1000}
    (folder / "sites.json").write_text(json.dumps(manifests), encoding="utf-8")
    return folder


def reads(chatgpt):
    return [request.status for request in chatgpt.requests("/conversations?/")]


def test_a_batch_leaves_the_user_a_third_after_a_restart_too(new_user, six_reads, chatgpt, tmp_path):
    user = new_user(extension=six_reads, profile=tmp_path / "profile")
    chats = open_chats(user, chatgpt, 6)
    copy_all(user, chats)
    toast = user.outcome()
    assert toast.state == "warning"
    assert "CtxPort leaves the rest to you. Wait 90 minutes" in toast.text
    assert len(titles(user.clipboard())) == 4
    user.quit()

    user = new_user(extension=six_reads, profile=tmp_path / "profile")
    visit(user, chatgpt.url_of(chats[0]))
    copy_all(user, chats)
    assert "CtxPort leaves the rest to you" in refusal(user).text
    user.dismiss_toast()
    assert "Answer about Chat 0" in copy(user)
    assert reads(chatgpt) == [200] * 5


def test_a_budget_that_the_site_s_own_page_has_spent_stops_bulk_work(new_user, six_reads, chatgpt):
    user = new_user(extension=six_reads)
    chats = open_chats(user, chatgpt, 2)
    while chatgpt.budget.spend() == 0:
        pass
    copy_all(user, chats)
    assert "Wait 60 minutes" in refusal(user).text
    visit(user, chatgpt.url_of(chats[0]))
    copy_all(user, chats)
    assert "CtxPort leaves the rest to you. Wait 5 hours" in refusal(user).text
    assert reads(chatgpt) == [429]
