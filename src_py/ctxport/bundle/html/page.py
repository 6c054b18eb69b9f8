"""A page that is one file: it works offline, with no script and no request."""

from ctxport.bundle.front_matter import heading_blocks
from ctxport.bundle.html.chats import Chats, Html
from ctxport.bundle.html.kit import Kit
from ctxport.bundle.html.text import escaped
from ctxport.bundle.markdown import front_fields
from ctxport.bundle.options import Missing, Options
from ctxport.bundle.renderers import Renderer
from ctxport.core.model import Conversation

_POLICY = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'"


def html_file(kit: Kit) -> Renderer:
    return {
        "extension": "html",
        "media_type": "text/html",
        "is_page": True,
        "render": lambda conversation, options, now_iso: render_page(kit, conversation, options, now_iso),
    }


def render_page(kit: Kit, conversation: Conversation, options: Options, now_iso: str) -> Html:
    """Images are handed in as data URLs, in `file_links`."""
    chats = Chats(kit, [conversation], None, options)
    if options.get("front_matter") is False:
        return _written(kit, chats, "")
    fields = front_fields(conversation, chats.selections[0], options, now_iso)
    return _written(kit, chats, in_a_comment(heading_blocks(fields, conversation["warnings"], True)[0], "\\u003e"))


def render_page_of_many(kit: Kit, conversations: list[Conversation], missing: list[Missing], options: Options) -> Html:
    return _written(kit, Chats(kit, conversations, missing, options), "")


def _written(kit: Kit, chats: Chats, comment: str) -> Html:
    return chats.result(page_around(kit, chats.heading(), chats.body(True), comment))


def in_a_comment(markdown: str, angle: str) -> str:
    """By it a folder knows its pages. `angle` spells the `>` that would end the comment."""
    return "<!--\n" + markdown.replace(">", angle) + "\n-->"


def page_around(kit: Kit, title: str, body: str, comment: str) -> str:
    sheets = kit["sheets"]
    lines = [
        "<!doctype html>",
        f'<html lang="{kit["say"]("language")}"><head><meta charset="utf-8">{comment}',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta http-equiv="x-dns-prefetch-control" content="off">',
        '<meta name="referrer" content="no-referrer">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',
        f"<title>{escaped(title)}</title>",
        f"<style>{sheets['maths'] if '<math' in body else ''}{sheets['turns']}{sheets['page']}</style>",
        "</head><body><main>",
        body,
        "</main></body></html>\n",
    ]
    return "\n".join(lines)


def page_of(
    kit: Kit, conversations: list[Conversation], missing: list[Missing] | None, options: Options, now_iso: str
) -> Html:
    """`missing` is None for one chat, and a list for a batch."""
    if missing is None:
        return render_page(kit, conversations[0], options, now_iso)
    return render_page_of_many(kit, conversations, missing, options)
