"""The actions beside copying: saving a file, and continuing in another site."""

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.elements import element
from ctxport.browser.i18n import counted, t
from ctxport.browser.javascript import Deferred
from ctxport.browser.messaging import ask, failure_of
from ctxport.browser.window import deferred, detach, new, now, win
from ctxport.bundle.file_names import DEFAULT_PATTERN, file_name
from ctxport.bundle.options import Bundle, Options
from ctxport.bundle.renderers import Renderer
from ctxport.content.controls.toast import Toast
from ctxport.content.copy_run import FetchedChats, Outcome
from ctxport.content.copying import bundle_of, headline
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.runtime.boundary import iso_time
from ctxport.protocol.handover import CANCEL_HANDOVER, START_HANDOVER, Destination, Handover, HandoverWanted

_BLOB_LIFE_MS = 600_000  # the user may leave a "Save as" dialog open


def save_bundle(fetched: FetchedChats, bundle: Bundle, pattern: str, renderer: Renderer) -> Outcome:
    named = fetched["conversations"][0]
    if fetched["batch"]:
        title = counted("merged_file_title", len(fetched["conversations"]))
        named = named | {"title": title, "id": "merged", "created": iso_time(now())}
    name = file_name(pattern or DEFAULT_PATTERN, named, renderer["extension"])
    url = win.URL.createObjectURL(new(win.Blob, [bundle["text"]], {"type": renderer["media_type"]}))
    element("a", {"href": url, "download": name}).click()
    win.setTimeout(lambda: win.URL.revokeObjectURL(url), _BLOB_LIFE_MS)
    return {"title": t("downloading", name), "bundle": bundle}


async def continue_in(site: Destination, fetched: FetchedChats, options: Options, toast: Toast) -> Outcome:
    bundle = bundle_of(fetched, options)
    text = t("lead_in_many" if fetched["batch"] else "lead_in") + "\n\n" + bundle["text"]
    toast.show_busy(t("handover_opening", site["name"]), fetched["job"].cancel, True)
    handover: Handover = {"id": win.crypto.randomUUID(), "text": text, "notes": fetched["notes"]}
    result = await _hand_over({"site": site["id"], "handover": handover}, fetched["job"])
    if result in ("filled", "attached"):
        return {"title": t("handover_done", site["name"]), "bundle": bundle}
    if result == "cancelled" or fetched["job"].cancelled:
        raise CtxPortError("cancelled")
    if result == "unreached":  # otherwise the new tab has done this
        await write_clipboard(text)
    note = t("about", site["name"], t("handover_" + result))
    return {"title": headline("copied", fetched), "bundle": bundle, "note": note}


async def _hand_over(request: HandoverWanted, job: Job) -> str:
    """See `worker/handover.py`. Cancel does not wait for a tab that may be slow to load."""
    ended: Deferred[str] = deferred()

    def cancel() -> None:
        detach(ask(CANCEL_HANDOVER.of(request["handover"]["id"])))
        ended.resolve("cancelled")

    def fail(error: Exception) -> None:
        if failure_of(error)["kind"] == "too_large":  # for a message, but not for the clipboard
            ended.resolve("unreached")
        else:
            ended.reject(error)

    job.interrupts.append(cancel)
    win.Promise.resolve(ask(START_HANDOVER.of(request))).then(ended.resolve, fail)
    return await ended.promise
