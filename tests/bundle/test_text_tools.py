import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ctxport.core.text.fences import fenced_blocks
from sites.both_runtimes import COMMONMARK, seeded

MARGINS = ["", "", "", " ", "  ", "   ", "    ", "- ", "* ", "1. ", "10) ", "> ", ">", "  - ", "> - ", "- > ", "\t"]
CONTENTS = [
    "```",
    "```",
    "````",
    "~~~",
    "```py",
    "~~~ a`b",
    "``` `",
    "text",
    "",
    "",
    "\tx",
    "# h",
    "---",
    "<div>",
    "<b>",
]
LINES = st.builds(str.__add__, st.sampled_from(MARGINS), st.sampled_from(CONTENTS))
DOCUMENTS = st.lists(LINES, max_size=10).map(lambda lines: "".join(line + "\n" for line in lines))


def as_a_parser_reads(text):
    return [(token.info, token.content) for token in COMMONMARK.parse(text) if token.type == "fence"]


def comparable(text):
    """markdown-it departs from the specification for a quote mark indented by four, and for tabs after one."""
    return not (">" in text and "\t" in text)


@seeded(1500)
@given(DOCUMENTS.filter(comparable))
@example("1. a\n\n   ```js\n   x\n     y\n   ```\n2. b\n")
@example("````md\n```py\nx\n```\n````\n")
@example("- ```make\n  a:\n  \tb\n  ```\n")
def test_fences_are_those_of_a_commonmark_parser(text):
    assert [(block["info"], block["code"]) for block in fenced_blocks(text)] == as_a_parser_reads(text)


@seeded(150)
@given(DOCUMENTS, st.sampled_from(["\n", "\r\n"]))
def test_no_text_reaches_into_the_next_turn(both, text, line_end):
    text = text.replace("\n", line_end).removesuffix(line_end)
    contained = both("contained", text)
    assert text in contained
    last = COMMONMARK.parse(contained + "\n\n## Next\n")[-3]
    assert (last.type, last.level) == ("heading_open", 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"So \( a^2 \) costs $5, not $10.", "So $a^2$ costs $5, not $10."),
        ("\\[\na \\\\[2pt] b\n\\]", "$$\na \\\\[2pt] b\n$$"),
        (r"\[x\]", "$$x$$"),
        (r"\(f\left(x\right) = $5\)", r"$f\left(x\right) = \$5$"),
        ("- item\n\n    \\(x\\)", "- item\n\n    $x$"),
        (r"a ` b \(x\)", "a ` b $x$"),
        (r"\`\(x\)`", r"\`$x$`"),
        (r"See \[1\] and \[sic\].", None),
        (r"`\(x\)` and ``a ` \(x\)``", None),
        ("```\n\\(x\\)\n```", None),
        ("1. a\n   ~~~\n   \\(x\\)\n   ~~~", None),
        ("Run:\n\n    sed 's/\\(a\\)/b/'", None),
        (r"C:\\(x\\) and \(unclosed", None),
    ],
)
def test_maths(both, text, expected):
    assert both("dollar_maths", text) == (expected or text)


@seeded(150)
@given(st.text("ab1 _*`[]()<>&#;!\\~|\n中", max_size=14), st.text('a ()<>\\\n"`中', max_size=6))
def test_any_label_and_address_make_one_link(both, label, path):
    written = both("link", "x" + label, "https://a.example/" + path)
    opening, *inside, closing = COMMONMARK.parseInline(written)[0].children
    assert (opening.type, closing.type) == ("link_open", "link_close")
    assert [(child.type, child.content) for child in inside] == [("text", " ".join(("x" + label).split()))]
