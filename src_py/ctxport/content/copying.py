"""The usual action: onto the clipboard."""

from ctxport.browser.clipboard import write_clipboard
from ctxport.browser.i18n import counted, t
from ctxport.browser.window import now
from ctxport.bundle.markdown import render
from ctxport.bundle.merged import render_many
from ctxport.bundle.options import Bundle, Options
from ctxport.content.errand import Haul, Outcome
from ctxport.core.runtime.boundary import iso_time


def bundle_of(haul: Haul, options: Options) -> Bundle:
    if haul["batch"]:
        return render_many(haul["conversations"], haul["missing"], options, iso_time(now()))
    return render(haul["conversations"][0], options, iso_time(now()))


def headline(verb: str, haul: Haul) -> str:
    """Such as "Copied", "Copied 3 conversations" or "Copied 2 of 3 conversations"."""
    count = len(haul["conversations"])
    if haul["missing"]:
        return t(f"{verb}_some", count, count + len(haul["missing"]))
    return counted(f"{verb}_many", count) if haul["batch"] else t(verb)


async def copy_haul(haul: Haul, options: Options) -> Outcome:
    bundle = bundle_of(haul, options)
    await write_clipboard(bundle["text"])
    return {"title": headline("copied", haul), "bundle": bundle}
