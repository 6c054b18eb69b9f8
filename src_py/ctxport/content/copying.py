"""The usual action: onto the clipboard."""

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.i18n import counted, t
from ctxport.browser.window import now
from ctxport.bundle.merged import render_many
from ctxport.bundle.options import Bundle, Options
from ctxport.bundle.renderers import MARKDOWN, Renderer
from ctxport.content.copy_run import FetchedChats, Outcome
from ctxport.core.runtime.boundary import iso_time


def bundle_of(fetched: FetchedChats, options: Options, renderer: Renderer = MARKDOWN) -> Bundle:
    """Only Markdown can hold a batch."""
    if fetched["batch"]:
        return render_many(fetched["conversations"], fetched["missing"], options, iso_time(now()))
    return renderer["render"](fetched["conversations"][0], options, iso_time(now()))


def headline(verb: str, fetched: FetchedChats) -> str:
    """Such as "Copied", "Copied 3 conversations" or "Copied 2 of 3 conversations"."""
    count = len(fetched["conversations"])
    if fetched["missing"]:
        return t(f"{verb}_some", count, count + len(fetched["missing"]))
    return counted(f"{verb}_many", count) if fetched["batch"] else t(verb)


async def copy_fetched(fetched: FetchedChats, options: Options) -> Outcome:
    fetched["job"].raise_if_cancelled()
    bundle = bundle_of(fetched, options)
    await write_clipboard(bundle["text"])
    return {"title": headline("copied", fetched), "bundle": bundle}
