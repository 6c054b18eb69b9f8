"""The sending end of Continue in."""

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.i18n import t
from ctxport.browser.javascript import Deferred
from ctxport.browser.messaging import ask, check_extension, failure_of
from ctxport.browser.window import deferred, detach, win
from ctxport.bundle.budget.fitting import fit
from ctxport.bundle.budget.splitting import split
from ctxport.bundle.options import Bundle, Options
from ctxport.bundle.tokens import estimate_tokens
from ctxport.content.budget.fitting import losses_of
from ctxport.content.budget.parts import PartsGuide, choices
from ctxport.content.controls.toast import Toast
from ctxport.content.copy_run import FetchedChats, Outcome, size_of
from ctxport.content.copying import bundle_of, headline
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.model import Conversation
from ctxport.protocol.handover import CANCEL_HANDOVER, START_HANDOVER, Destination, Handover, HandoverWanted


async def continue_in(site: Destination, fetched: FetchedChats, options: Options, toast: Toast) -> Outcome:
    def write(conversations: list[Conversation]) -> Bundle:
        bundle = bundle_of(fetched | {"conversations": conversations}, options)
        text = t("lead_in_many" if fetched["batch"] else "lead_in") + "\n\n" + bundle["text"]
        return bundle | {"text": text, "tokens": estimate_tokens(text)}

    whole = write(fetched["conversations"])
    budget = site["max_tokens"]
    parts = [whole] if whole["tokens"] <= budget else split(whole, budget)
    wish = "whole" if len(parts) == 1 else await _wish(site, whole, len(parts), fetched["job"], toast)
    _check(fetched["job"])
    if not wish:  # the question was closed, or another message took its place
        return {"title": "", "bundle": whole, "show": lambda notes, offers: None}
    if wish != "fit":
        return await _send(site, parts if wish == "parts" else [whole], "", fetched, toast)
    fitted = fit(fetched["conversations"], options, budget, write)
    return await _send(site, [fitted["bundle"]], losses_of(fitted, budget), fetched, toast)


async def _wish(site: Destination, whole: Bundle, parts: int, job: Job, toast: Toast) -> str:
    _check(job)
    answered: Deferred[str] = deferred()
    row = choices(
        [
            ("fit", t("preview_fit", site["max_tokens"]), lambda: answered.resolve("fit")),
            ("parts", t("too_long_parts", parts), lambda: answered.resolve("parts")),
            ("whole", t("too_long_whole"), lambda: answered.resolve("whole")),
        ]
    )
    shown = toast.show("warning", t("too_long", site["name"]), size_of(whole), [], {}, row)
    row.firstChild.focus({"preventScroll": True})
    shown.addEventListener("abort", lambda: answered.resolve(""))
    job.interrupts.append(lambda: answered.resolve(""))
    return await answered.promise


def _check(job: Job) -> None:
    check_extension()
    job.raise_if_cancelled()


async def _send(site: Destination, parts: list[Bundle], losses: str, fetched: FetchedChats, toast: Toast) -> Outcome:
    job = fetched["job"]
    toast.show_busy(t("handover_opening", site["name"]), job.cancel, True)
    toast.set_progress(size_of(parts[0]))
    texts = [part["text"] for part in parts]
    notes = ([losses] if losses else []) + fetched["notes"]
    handover: Handover = {"id": win.crypto.randomUUID(), "text": texts[0], "notes": notes, "later_parts": texts[1:]}
    result = await _hand_over({"site": site["id"], "handover": handover}, job)
    has_arrived = result in ("filled", "attached")
    if not has_arrived and (result == "cancelled" or job.cancelled):
        raise CtxPortError("cancelled")
    if result == "unreached":  # otherwise the new tab has done this
        await write_clipboard(texts[0])
    why = "" if has_arrived else t("about", site["name"], t("handover_" + result))
    title = t("handover_done", site["name"]) if has_arrived else headline("copied", fetched)
    outcome: Outcome = {"title": title, "bundle": parts[0], "note": " ".join([why, losses]).strip()}
    if len(parts) > 1:  # the new tab has the parts too, but loses them if its page reloads
        placed = t("parts_handed_over", len(parts), site["name"]) if has_arrived else ""
        outcome["show"] = lambda notes, offers: PartsGuide(toast, texts).start(placed, notes, offers, False)
    return outcome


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
