"""What the page tests do again and again."""

import re

import pytest
import yaml

from sampling import sampled

UNTOUCHED = "what the user had copied before"


def on(*layouts):
    """Run a test with the `site` fixture set to each "site/layout"."""
    return pytest.mark.parametrize("site", layouts, indirect=True)


_HEADERS = ["chatgpt/shell", "chatgpt/classic", "claude/dframe", "claude/2025-12"]
every_layout = on(*_HEADERS, "chatgpt/shell-no-links")
every_header = on(*sampled(_HEADERS, "chatgpt/shell", "claude/dframe"))
on_chatgpt = on(*sampled(["chatgpt/shell", "claude/dframe"], "chatgpt/shell"))  # Claude too, with opt_in


def open_chats(user, site, count=3):
    """Fill the sidebar with "Chat 0", "Chat 1" and so on, and open the first."""
    chats = [site.add_chat(f"Chat {number}") for number in range(count)]
    visit(user, site.url_of(chats[0]))
    return chats


def visit(user, url, control="copy-button"):
    user.open(url)
    user.set_clipboard(UNTOUCHED)
    user.control(control)


def clear_screen(user):
    """With no messages in the page to fall back on, a refusal stays an error."""
    user.run("for (const thread of document.querySelectorAll('.s-thread')) thread.replaceChildren()")


def copied(user, timeout=10):
    """The clipboard, after a toast that reports success."""
    toast = user.outcome(timeout)
    assert toast.state == "success", toast
    text = user.clipboard()
    user.dismiss_toast()
    return text


def copy(user, control="copy-button", timeout=10):
    user.click(control)
    return copied(user, timeout)


def refusal(user, timeout=10):
    """The toast, after a copy that failed and left the clipboard alone."""
    toast = user.outcome(timeout)
    assert toast.state == "error", toast
    assert "Copied" not in toast.text
    assert user.clipboard() == UNTOUCHED
    return toast


def select(user, first, *others):
    user.click_in_row(first, "list-select")
    user.control("batch-bar")
    for chat in others:
        user.click_in_row(chat, "batch-checkbox")


def expect_count(user, count):
    user.wait(lambda: re.findall(r"\d+", user.text("batch-count"))[:1] == [str(count)], f"a count of {count}")


def is_ticked(user, chat):
    return user.control("batch-checkbox", user.row(chat)).get_property("checked")


def front_matter(bundle):
    return yaml.safe_load(bundle.split("\n---\n")[0])


def body(bundle):
    return bundle.split("\n---\n", 1)[1].strip()


def transcript(texts):
    return "\n\n".join(f"## {'Assistant' if index % 2 else 'User'}\n\n{text}" for index, text in enumerate(texts))


def titles(merged):
    return re.findall(r"^# \[\d+/\d+\] (.*)$", merged, re.MULTILINE)


def settle(user):
    """Let the page draw twice, before a test looks for something that must not happen."""
    user.run("return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def named(*numbers):
    return [f"Chat {number}" for number in numbers]


def copy_all(user, chats):
    select(user, chats[0])
    user.click("batch-all")
    expect_count(user, len(chats))
    user.click("batch-copy")


def double_click(user, target):
    """The second click lands on whatever is under the pointer by then."""
    x, y = user.hover(target)
    for count in (1, 2):
        for kind in ("mousePressed", "mouseReleased"):
            user.cdp("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=count)
        settle(user)
