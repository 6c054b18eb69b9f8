"""The copy icon and checkbox that appear on a sidebar row, and turning a site off."""

from selenium.webdriver import Keys

from page.steps import copied, every_layout, expect_count, front_matter, on, on_chatgpt, open_chats, select, settle

FOCUSED = """
let element = document.activeElement;
while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
return element.dataset.ctxport;
"""

WATCH_ARRIVALS = """
window.tookClicksOnArrival = [];
new MutationObserver((records) => {
  for (const host of records.flatMap((record) => [...record.addedNodes])) {
    if (host.dataset?.place != "row") continue;
    const box = host.getBoundingClientRect();
    tookClicksOnArrival.push(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) == host);
  }
}).observe(document, { childList: true, subtree: true });
"""


def copy_row(user, chat):
    user.click_in_row(chat, "list-icon")
    return front_matter(copied(user))["title"]


@every_layout
def test_the_icon_copies_a_row_without_opening_it(user, site):
    chats = open_chats(user, site, 4)
    assert user.controls("list-icon") == []
    assert copy_row(user, chats[1]) == "Chat 1"

    row = user.hover_row(chats[2])
    user.control("list-select", row)
    assert len(user.controls("list-icon")) == len(user.controls("list-select")) == 1
    user.click(user.run("return arguments[0].querySelector('.s-more')", row))
    assert user.run("return standin.menusOpened") == 1

    user.run("standin.remountSidebar()")
    assert copy_row(user, chats[3]) == "Chat 3"
    assert user.driver.current_url == site.url_of(chats[0])


@on("chatgpt/shell-no-links", "claude/2025-12")
def test_a_row_recycled_under_the_pointer_copies_its_new_chat(user, site):
    chats = open_chats(user, site)
    icon = user.control("list-icon", user.hover_row(chats[1]))
    user.hover(icon)
    user.run("standin.recycleRows()")
    user.click(icon)
    assert front_matter(copied(user))["title"] == "Chat 2"


@on("chatgpt/shell-no-links", "chatgpt/classic", "claude/dframe")
def test_the_keyboard_reaches_the_icon(user, site):
    chats = open_chats(user, site)
    row = user.row(chats[1])
    user.run("(arguments[0].querySelector('a') ?? arguments[0]).focus()", row)
    user.control("list-icon", row)
    for _ in range(4):
        if user.run(FOCUSED) != "list-icon":
            user.press(Keys.TAB)
    assert user.run(FOCUSED) == "list-icon"
    user.press(Keys.ENTER)
    assert front_matter(copied(user))["title"] == "Chat 1"
    assert user.driver.current_url == site.url_of(chats[0])


def test_the_icon_follows_the_pointer_after_a_key_press(user, claude):
    chats = open_chats(user, claude)
    user.click_in_row(chats[1], "list-icon")
    user.outcome()
    user.press(Keys.ESCAPE)
    assert user.control("list-icon", user.hover_row(chats[2]))


def test_rows_work_on_the_home_page_and_for_project_chats(user, chatgpt):
    chatgpt.layout = "classic"
    chat = chatgpt.add_chat("Chapter 1", project=chatgpt.add_project("Thesis"))
    user.open(chatgpt.origin)
    assert copy_row(user, chat) == "Chapter 1"
    assert user.controls("copy-button") == user.controls("floating-button") == []
    user.hover(user.run("return document.querySelector('.s-item')"))
    user.wait(lambda: not user.controls("list-icon"), "the icon to leave with the pointer")


@on_chatgpt
def test_turning_the_site_off_leaves_nothing_behind(user, site):
    snapshot = "return [document.documentElement.outerHTML, document.adoptedStyleSheets.length]"
    chats = open_chats(user, site)
    select(user, chats[1], chats[2])
    expect_count(user, 2)
    user.store({"settings": {"version": 1, "disabled_sites": [site.id]}})
    user.wait(lambda: not user.run("return document.querySelector('ctxport-ui')"), "the controls to go")
    user.hover_row(chats[0])
    after = user.run(snapshot)

    user.run("standin.redrawHeader(); standin.remountSidebar()")
    user.hover_row(chats[1])
    settle(user)
    assert user.run("return document.querySelector('ctxport-ui')") is None

    user.driver.refresh()
    settle(user)
    assert user.run(snapshot) == after
    user.store({"settings": {"version": 1, "disabled_sites": []}})
    user.control("copy-button")


def test_the_control_takes_no_click_before_it_is_in_its_place(user, claude):
    chats = open_chats(user, claude)
    user.move_to(0, 0)
    user.run(WATCH_ARRIVALS)
    user.click_in_row(chats[1], "list-icon")
    assert "Answer about Chat 1" in copied(user)
    assert set(user.run("return tookClicksOnArrival")) == {False}
