"""Code in an editor that draws only some of its lines is whole, or the copy says that it is not."""

from pathlib import Path

import pytest

from dom.reading import DOM, text_of
from javascript import bundle

LONG = "\n".join("" if number % 9 == 0 else "    same" if number % 2 else f"x = {number}" for number in range(1, 500))
CUT = "[Not copied: part of this code]"


@pytest.fixture
def show(read, shared_user):
    """Puts real CodeMirror editors in a reply, and scrolls to the end."""

    def show(*codes, height=None):
        read('<main style="height: 600px; overflow: auto"><p class="prompt">Code</p><div class="reply"></div></main>')
        shared_user.run(bundle(Path(__file__).with_name("codemirror.js")))
        shared_user.run(
            """for (const code of arguments[0]) editor(document.querySelector(".reply"), code, arguments[1]);
            const frame = () => new Promise(requestAnimationFrame);
            return frame().then(() => document.querySelector("main").scrollBy(0, 1e6)).then(frame).then(frame)""",
            codes,
            height,
        )

    return show


@pytest.mark.parametrize("height", [None, "200px"])
def test_long_codemirror_blocks_are_scrolled_through(show, page_reader, shared_user, height):
    show(LONG, "a\n\n\tb", height=height)
    assert shared_user.run("return document.querySelector('.cm-gap') !== null")
    found = page_reader.call("dom.in_page", "read_by_scrolling", DOM)
    assert text_of(found["messages"][1]) == f"```python\n{LONG}\n```\n\n```python\na\n\n\tb\n```"
    assert found["warnings"] == []
    assert shared_user.run("return document.querySelector('.cm-scroller').scrollTop") == 0


def test_a_line_too_long_to_be_drawn_is_warned_of(show, page_reader):
    show("first\n" + "word " * 9000)
    found = page_reader.call("dom.in_page", "read_by_scrolling", DOM)
    assert text_of(found["messages"][1]).endswith(CUT)
    assert "Part of a code block is missing" in found["warnings"][0]


def monaco(rows, view=60, total=60, scrolled=0):
    """`rows` has each drawn row's place, line number and text."""
    numbers = "".join(f'<div style="top:{top}px"><div class="line-numbers">{n}</div></div>' for top, n, _ in rows if n)
    lines = "".join(f'<div class="view-line" style="top:{top}px;height:20px">{text}</div>' for top, _, text in rows)
    return (
        f'<div class="reply"><pre><div>Ruby</div><div class="monaco-editor" style="height:{view}px">'
        f'<div class="margin-view-overlays">{numbers}</div><div style="top:-{scrolled}px">'
        f'<div class="view-lines" style="height:{total}px">{lines}</div></div></div></pre></div>'
    )


def test_monaco(read):
    rows = [(40, 2, "&nbsp;&nbsp;end"), (0, 1, "puts&nbsp;"), (20, None, "&nbsp;&nbsp;1")]
    whole = "```ruby\nputs 1\n  end\n```"
    cases = {
        monaco(rows): whole,
        monaco(rows, view=200, total=240): whole,
        monaco(rows, total=900): f"{whole}\n\n{CUT}",
        monaco([(100, 6, "end")], view=20, total=120, scrolled=100): f"```ruby\nend\n```\n\n{CUT}",
    }
    for markup, expected in cases.items():
        found = read(markup)
        assert (text_of(found["messages"][0]), bool(found["warnings"])) == (expected, CUT in expected)
