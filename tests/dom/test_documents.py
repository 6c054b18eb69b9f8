"""A card is a document or a placeholder, in its place, and the panel beside the chat is never a turn."""

from ctxport.toolchain.sites import load_sites
from dom.reading import text_of
from dom.test_fallback import copy_with_warning, open_changed
from page.steps import body, front_matter

PROMPT = '<div class="prompt">Write it</div>'
CARD = '<div class="doc"><h6>Tide notes</h6><p>Jan 5, 9:50</p><pre>A preview that is cut sh</pre></div>'
ABSENT = {"type": "unknown", "text": "", "name": "document “Tide notes”"}


def text(words):
    return {"type": "text", "text": words}


def document(words, language="markdown", name="Tide notes"):
    return {"type": "document", "name": name, "text": words, "language": language}


def replies(read, *markups, panel=""):
    page = "".join(f'{PROMPT}<div class="reply">{markup}</div>' for markup in markups)
    messages = read(page + (panel and f'<div class="panel">{panel}</div>'))["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant"] * len(markups)
    return messages[1::2]


def test_a_card_keeps_its_place(read):
    found = replies(
        read,
        f"<p>Before</p><button>{CARD}</button><p>After</p>",
        f"<ol><li>One<li>{CARD}</ol><p>After</p>",
        '<div class="doc"><h6>Tide notes</h6><div class="text"><h1>Tides</h1></div></div><p>After</p>',
        '<p>Before</p><div class="card"><img alt="Icon"><b title="tides.csv">tides</b>CSV</div><p>After</p>',
    )
    assert [reply["parts"] for reply in found] == [
        [text("Before"), ABSENT, text("After")],
        [text("1. One"), ABSENT, text("After")],
        [document("# Tides"), text("After")],
        [text("Before"), {"type": "attachment", "text": "", "name": "tides.csv"}, text("After")],
    ]


def test_the_panel_takes_the_place_of_the_last_card_with_its_title(read):
    panel = '<h6>Tide notes</h6><div class="text reply"><pre><code class="language-py">a = 1</code></pre></div>'
    found = replies(read, CARD, CARD, "Welcome", panel=panel)
    assert [reply["parts"] for reply in found] == [[ABSENT], [document("a = 1", "py")], [text("Welcome")]]


def test_a_panel_without_a_card_is_kept_and_a_preview_is_no_text(read):
    [reply] = replies(read, CARD, panel='<div class="text"><h1>Other</h1></div>')
    assert reply["parts"] == [ABSENT, document("# Other", name="Other")]
    [reply] = replies(read, CARD, panel='<h6>Tide notes</h6><div class="text"><iframe></iframe></div>')
    assert reply["parts"] == [ABSENT]


def test_a_paste_gives_what_its_card_shows_and_a_warning(read):
    found = read(f'<div class="prompt"><div class="card"><p>{"ebb " * 40}</p><p>pasted</p></div></div>')
    assert found["messages"][0]["parts"] == [{"type": "attachment", "name": "pasted", "text": "ebb " * 39 + "ebb…"}]
    assert "only the start" in found["warnings"][0]


def test_a_report_keeps_its_sources_and_citations(read):
    cite = '<sup data-source="{}"></sup>'.format
    links = "".join(f'<a href="https://{name}.example/">{name}.example <b>On {name}</b></a>' for name in "aab")
    panel = f'<h6>Tide notes</h6><p class="text">Two a day {cite(1)} {cite(3)}. Or one{cite(9)}.</p>'
    [reply] = replies(read, CARD, panel=f'{panel}<div class="used">{links}</div>')
    cited = "Two a day ([a.example](https://a.example/), [b.example](https://b.example/)). Or one."
    citation = {"start": 9, "end": 76, "urls": ["https://a.example/", "https://b.example/"]}
    assert reply["parts"] == [document(cited) | {"citations": [citation]}]
    assert reply["sources"] == [{"title": f"On {name}", "url": f"https://{name}.example/"} for name in "ab"]


def test_a_report_and_its_summary_are_one_turn(read):
    [_, reply] = read(f'{PROMPT}<div class="reply">Report</div><div class="reply">Summary</div>')["messages"]
    assert text_of(reply) == "Report\n\nSummary"


def test_code_in_the_app_shell_has_no_pre(read):
    [reply] = read(
        '<div data-chatgpt-search-unit-key="0:assistant"><p>Run <span data-markdown-copy="inline-code">ls *</span></p>'
        '<div data-markdown-copy="code-block"><div data-markdown-copy="exclude">Bash<button>Copy</button></div>'
        "<div><code>ls *\npwd</code></div></div></div>",
        load_sites()["chatgpt"]["manifest"]["dom"],
    )["messages"]
    assert text_of(reply) == "Run `ls *`\n\n```bash\nls *\npwd\n```"


def test_what_a_turn_shows_beside_its_message_is_kept(read):
    [reply] = read(
        '<article data-turn="assistant"><span>Thought for 3s</span><img alt="A kelp forest"><iframe></iframe>'
        '<div data-message-author-role="assistant">Done.</div></article>',
        load_sites()["chatgpt"]["manifest"]["dom"],
    )["messages"]
    embedded = {"type": "unknown", "text": "", "name": "embedded page"}
    assert reply["parts"] == [{"type": "image", "text": "A kelp forest"}, embedded, text("Done.")]


def test_the_copy_names_a_document_that_it_lacks(user, claude):
    open_changed(user, claude, ["Write it", "Here it is."])
    user.run(
        """const card = Object.assign(document.createElement("div"), {className: "artifact-block-cell"});
        card.append("Tide notes", Object.assign(document.createElement("div"), {textContent: "Document"}));
        document.querySelector(".s-assistant .s-body").append(card)"""
    )
    bundle = copy_with_warning(user)
    assert body(bundle).strip().endswith("Here it is.\n\n[Not copied: document “Tide notes”]")
    [_, warning] = front_matter(bundle)["warnings"]
    assert "only the card of “Tide notes”" in warning


def test_a_long_name_is_not_cut_inside_an_emoji(read):
    [message] = read(f'<div class="reply"><div class="doc"><h6>a{"🌍" * 130}</h6></div></div>')["messages"]
    assert message["parts"][0]["name"] == f"document “a{'🌍' * 119}…”"
