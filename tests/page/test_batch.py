"""Selecting several rows and copying them as one bundle."""

import json
import re

import pytest
from selenium.webdriver import Keys

from page.steps import (
    UNTOUCHED,
    clear_screen,
    copied,
    copy,
    copy_all,
    double_click,
    every_layout,
    expect_count,
    front_matter,
    is_ticked,
    named,
    on_chatgpt,
    open_chats,
    refusal,
    select,
    settle,
    titles,
)
from standins import faults

FOCUS_BOX = """
const [box] = arguments;
if (box[0] === ".") return [...document.querySelectorAll(box)].find((node) => node.checkVisibility()).focus();
const node = document.body.appendChild(document.createElement(box.match(/\\w+/)[0]));
if (box.includes("search")) node.type = "search";
node.focus();
"""
SCROLL_BY_STEPS = """
const list = document.querySelector(".s-list:not([hidden] *)"), seen = { bare: 0, moves: 0 };
const isBox = (node) => node.dataset?.place == "checkbox";
new MutationObserver((records) => (seen.moves += records.some((record) => [...record.addedNodes].some(isBox))))
  .observe(list, { childList: true, subtree: true });
for (let step = 0; step < 20; step++) {
  list.scrollTop += 250;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const inView = [...list.querySelectorAll("a")].filter((link) => {
    const { top, bottom } = link.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  seen.bare += inView.filter((link) => ![...link.children].some(isBox)).length;
}
return seen;
"""
SCROLL_AS_BATCH_MODE_STARTS = """
const list = document.querySelector(".s-list:not([hidden] *)");
new MutationObserver((_, observer) => {
  observer.disconnect();
  list.scrollTop += 1;
  for (const until = Date.now() + 150; Date.now() < until; );  // a frame is overdue now, and goes ahead of any timer
}).observe(list, { subtree: true, attributeFilter: ["data-selecting"] });
"""
PIN = """
const [row] = arguments, section = document.createElement("div");
row.parentElement.before(section);
const twin = section.appendChild(row.cloneNode(true));
Object.assign(twin.querySelector("a"), row.querySelector("a")); // React's marks
return twin;
"""


@every_layout
def test_ticked_rows_are_copied_in_sidebar_order(user, site):
    chats = open_chats(user, site, 7)
    select(user, chats[6], chats[1])
    assert len(user.controls("batch-checkbox")) == 7
    user.click_in_row(chats[4], "batch-checkbox", shift=True)
    expect_count(user, 5)
    user.click_in_row(chats[2], "batch-checkbox")
    expect_count(user, 4)
    assert user.driver.current_url == site.url_of(chats[0])

    user.run("standin.remountSidebar(); standin.redrawHeader()")
    assert [number for number, chat in enumerate(chats) if is_ticked(user, chat)] == [1, 3, 4, 6]
    bundle = copy(user, "batch-copy")
    assert titles(bundle) == named(1, 3, 4, 6)
    assert re.findall(r"Answer about (.*)", bundle) == named(1, 3, 4, 6)
    assert front_matter(bundle).items() >= {"bundle": "merged", "conversations": 4, "total_messages": 8}.items()


@on_chatgpt
def test_the_selection_survives_scrolling_through_recycled_rows(user, site):
    site.virtual_rows = True
    chats = open_chats(user, site, 300)
    select(user, chats[250], chats[1], chats[120])
    expect_count(user, 3)
    for number in (1, 2, 120, 121, 250, 251):
        user.wait(lambda n=number: is_ticked(user, chats[n]) == (n in (1, 120, 250)), f"the tick of row {number}")
    assert titles(copy(user, "batch-copy")) == named(1, 120, 250)


def test_ticks_stay_with_their_chats_through_recycling_and_navigation(user, claude):
    chats = open_chats(user, claude, 4)
    select(user, chats[1])
    user.run("standin.recycleRows()")
    user.wait(lambda: [is_ticked(user, chat) for chat in chats] == [False, True, False, False], "the tick to move")
    user.run("return standin.navigate(arguments[0])", claude.url_of(chats[3]))
    user.click_in_row(chats[0], "batch-checkbox")
    assert titles(copy(user, "batch-copy")) == named(1, 0)


@pytest.mark.parametrize("virtual", [False, True], ids=["drawn", "virtual"])
def test_ranges_and_select_all_reach_rows_out_of_view(user, chatgpt, virtual):
    chatgpt.virtual_rows = virtual
    chats = open_chats(user, chatgpt, 120)
    select(user, chats[10])
    user.click_in_row(chats[99], "batch-checkbox", shift=True)
    expect_count(user, 90)
    user.click("batch-all")
    expect_count(user, 120)
    assert is_ticked(user, chats[119])


def test_the_controls_keep_up_with_a_long_list_and_seldom_change_it(user, claude):
    chats = open_chats(user, claude, 300)
    select(user, chats[5])
    assert user.run(SCROLL_BY_STEPS) == {"bare": 0, "moves": pytest.approx(3, abs=2)}
    under_pointer = user.run("return document.querySelector('.s-rows > :hover')")
    user.control("list-icon", under_pointer)


def test_the_checkboxes_come_although_the_list_is_scrolling(user, claude):
    chats = open_chats(user, claude, 60)
    user.run(SCROLL_AS_BATCH_MODE_STARTS)
    select(user, chats[1])
    user.wait(lambda: len(user.controls("batch-checkbox")) == 60, "the checkboxes")


def test_progress_shows_and_cancel_stops_the_requests(user, chatgpt):
    chats = open_chats(user, chatgpt, 12)
    chatgpt.inject("/conversation/", gate := faults.Gate(), after=2)
    copy_all(user, chats)
    user.wait(gate.reached.is_set)
    user.wait(lambda: re.search(r"\b[23]\D+12\b", user.toast().text), "progress")
    assert user.toast().state == "busy"
    user.click("toast-cancel")
    assert user.outcome().kind == "cancelled"
    gate.release()
    assert user.clipboard() == UNTOUCHED
    user.dismiss_toast()
    copy(user)
    assert chatgpt.requests(chats[-1]) == []


@on_chatgpt
def test_failures_are_named_and_retry_fetches_only_those(user, site):
    chats = open_chats(user, site, 4)
    site.inject(f"{chats[1]}|{chats[3]}", faults.status(404))
    copy_all(user, chats)
    toast, partial = user.outcome(), user.clipboard()
    assert toast.state == "warning"
    assert re.findall(r"Chat \d", toast.text) == named(1, 3)
    assert re.findall(r"Answer about (.*)", partial) == named(0, 2)
    assert "Chat 1" in partial
    assert "Chat 3" in partial

    site.heal()
    site.log.clear()
    user.click("toast-retry")
    user.wait(lambda: user.outcome().state == "success", "the retry to succeed")
    whole = copied(user)
    assert titles(whole) == named(0, 1, 2, 3)
    assert "warnings" not in front_matter(whole)
    assert [len(site.requests(chat)) for chat in chats] == [0, 1, 0, 1]


def test_a_batch_that_fails_entirely_leaves_the_clipboard(user, chatgpt):
    chats = open_chats(user, chatgpt)
    chatgpt.signed_in = False
    clear_screen(user)
    copy_all(user, chats)
    assert refusal(user).kind == "signed_out"
    assert len(chatgpt.requests("session")) <= 2


def test_a_batch_waits_out_a_rate_limit_and_fetches_one_token(user, chatgpt):
    chats = open_chats(user, chatgpt, 4)
    chatgpt.inject(chats[1], faults.rate_limit(1), times=1)
    copy_all(user, chats)
    assert titles(copied(user)) == named(0, 1, 2, 3)
    refused, repeated = chatgpt.requests(chats[1])
    assert repeated.time - refused.time >= 1
    assert len(chatgpt.requests("session")) == 1


def test_a_long_lockout_stops_the_batch_and_keeps_what_it_has(user, chatgpt):
    chats = open_chats(user, chatgpt, 4)
    chatgpt.inject("/conversations?/", faults.rate_limit(3600), after=2)
    copy_all(user, chats)
    toast = user.outcome()
    assert (toast.state, set(re.findall(r"Chat \d", toast.text))) == ("warning", set(named(2, 3)))
    assert re.findall(r"Answer about (.*)", user.clipboard()) == named(0, 1)
    assert [request.status for request in chatgpt.requests("/conversations?/")] == [200, 200, 429]


def test_the_shipped_pacing_spaces_out_requests(new_user, built_extension, chatgpt):
    manifests = json.loads((built_extension / "sites.json").read_text(encoding="utf-8"))
    [pacing] = [manifest["pacing"] for manifest in manifests if manifest["id"] == "chatgpt"]
    interval, burst = pacing["interval_ms"] / 1000, pacing.get("burst", 1)
    assert interval >= 0.5
    user = new_user(extension=built_extension)
    chats = open_chats(user, chatgpt, burst + 2)
    copy_all(user, chats)
    assert len(titles(copied(user, timeout=10 + 4 * interval))) == len(chats)
    times = [request.time for request in chatgpt.requests("/conversation/")]
    # Times are taken at the server, so the first request's own delay shortens the span a little.
    assert times[-1] - times[0] >= 1.75 * interval


def test_a_range_leaves_out_a_row_that_has_gone(user, claude):
    chats = open_chats(user, claude, 5)
    select(user, chats[1])
    user.click_in_row(chats[2], "batch-checkbox")
    user.click_in_row(chats[2], "batch-checkbox")
    user.run("standin.row(arguments[0]).remove()", chats[2])
    user.click_in_row(chats[1], "batch-checkbox")
    user.click_in_row(chats[1], "batch-checkbox")
    user.click_in_row(chats[3], "batch-checkbox", shift=True)
    assert titles(copy(user, "batch-copy")) == ["Chat 1", "Chat 3"]


def test_the_order_holds_when_a_virtual_sidebar_shifts_between_ticks(user, claude):
    claude.virtual_rows = True
    chats = open_chats(user, claude, 200)
    select(user, chats[100])
    user.run("standin.recycleRows(7)")
    user.click_in_row(chats[105], "batch-checkbox")
    user.row(chats[20])
    assert titles(copy(user, "batch-copy")) == ["Chat 100", "Chat 105"]


def test_the_menu_waits_for_a_selection_that_is_still_being_read(user, claude):
    claude.virtual_rows = True
    chats = open_chats(user, claude, 300)
    select(user, chats[0])
    chevron = user.control("menu-button", user.control("batch-bar"))
    user.click("batch-all")
    assert user.run(
        "return arguments[0].disabled || arguments[1].textContent.includes('300')", chevron, user.control("batch-count")
    )
    expect_count(user, 300)
    user.wait(lambda: not chevron.get_property("disabled"), "the menu")


def test_escape_in_a_text_box_or_the_site_s_own_dialog_keeps_the_selection(user, claude):
    chats = open_chats(user, claude)
    select(user, chats[1], chats[2])
    for box in ["<textarea></textarea>", "<input>", "<input type=search>", ".s-editor", None]:
        user.run(FOCUS_BOX if box else "document.body.appendChild(document.createElement('dialog')).showModal()", box)
        user.press(Keys.ESCAPE)
        settle(user)
        expect_count(user, 2)


def test_retry_follows_the_present_ticks(user, claude):
    chats = open_chats(user, claude, 5)
    claude.inject(f"{chats[1]}|{chats[2]}", faults.status(404))
    select(user, *chats[:4])
    user.click("batch-copy")
    assert user.outcome().state == "warning"
    for number in (0, 1, 4):
        user.click_in_row(chats[number], "batch-checkbox")
    claude.heal()
    claude.log.clear()
    double_click(user, "toast-retry")
    user.wait(lambda: user.outcome().state == "success", "the retry to succeed")
    assert titles(copied(user)) == named(2, 3, 4)
    assert [len(claude.requests(chat)) for chat in chats] == [0, 0, 1, 0, 1]


def test_when_every_chat_fails_each_is_named_and_retry_needs_a_tick(user, claude):
    chats = open_chats(user, claude)
    claude.inject(chats[1], faults.status(404))
    claude.inject(chats[2], faults.status(413))
    select(user, chats[1], chats[2])
    user.click("batch-copy")
    assert re.search(r"Chat 1.*could not find.*\n.*Chat 2.*too large", refusal(user).text)
    for chat in chats[1:]:
        user.click_in_row(chat, "batch-checkbox")
    user.click("toast-retry")
    user.wait(lambda: "Tick at least one" in user.outcome().text, "the hint")


def pin(user, chat):
    """List a chat a second time, above the others."""
    pinned = user.run(PIN, user.row(chat))
    user.run("document.querySelector('.s-list').scrollTop = 0")
    return pinned


def test_a_range_runs_between_the_rows_that_were_clicked_when_a_chat_is_listed_twice(user, claude):
    chats = open_chats(user, claude, 8)
    pinned = pin(user, chats[5])
    user.hover(pinned, 0.35)
    user.click("list-select")
    user.click_in_row(chats[1], "batch-checkbox", shift=True)
    expect_count(user, 3)
    assert titles(copy(user, "batch-copy")) == named(5, 0, 1)

    user.click(user.control("batch-checkbox", pinned))
    assert not is_ticked(user, chats[5])
    user.click("batch-close")
    select(user, chats[5])
    user.click_in_row(chats[3], "batch-checkbox", shift=True)
    expect_count(user, 3)
    assert titles(copy(user, "batch-copy")) == named(3, 4, 5)


def test_a_pinned_row_does_not_hide_the_undrawn_rows_below_it(user, claude):
    claude.virtual_rows = True
    chats = open_chats(user, claude, 120)
    pin(user, chats[110])
    select(user, chats[10])
    user.click_in_row(chats[99], "batch-checkbox", shift=True)
    expect_count(user, 90)


def test_double_clicks_select_and_escape_or_close_forgets_the_selection(user, claude):
    chats = open_chats(user, claude)
    # The second time, batch mode is loaded and starts between the clicks.
    for leave in (lambda: user.press(Keys.ESCAPE), lambda: user.click("batch-close")):
        double_click(user, user.control("list-select", user.hover_row(chats[1])))
        expect_count(user, 1)
        double_click(user, "batch-all")
        expect_count(user, 3)
        assert all(is_ticked(user, chat) for chat in chats)
        assert (user.driver.current_url, user.controls("menu"), user.toast()) == (claude.url_of(chats[0]), [], None)
        leave()
        user.wait(lambda: not user.controls("batch-bar") and not user.controls("batch-checkbox"), "batch mode to end")
    assert claude.requests("/chat_conversations/") == []


def test_a_few_undrawn_rows_are_not_passed_over(user, claude):
    claude.virtual_rows = True
    drawn = user.run("return Math.ceil(innerHeight / 36)")
    chats = open_chats(user, claude, drawn + 4)
    select(user, chats[0])
    user.click_in_row(chats[-1], "batch-checkbox", shift=True)
    expect_count(user, len(chats))
    user.click("batch-close")
    select(user, chats[0])
    user.click("batch-all")
    expect_count(user, len(chats))
