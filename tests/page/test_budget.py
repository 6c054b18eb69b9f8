"""A site's budget of reads, in the browser. `tests/core/test_pace.py` has the arithmetic."""

from page.steps import copy, copy_all, open_chats, refusal, titles, visit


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
