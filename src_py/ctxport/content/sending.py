"""The actions beside copying: saving a file, and continuing in another site."""

from ctxport.browser.clipboard import write_clipboard
from ctxport.browser.elements import element
from ctxport.browser.i18n import t
from ctxport.browser.messaging import ask
from ctxport.browser.window import detach, new, now, win
from ctxport.bundle.file_names import DEFAULT_PATTERN, file_name
from ctxport.bundle.options import Bundle, Options
from ctxport.content.copying import bundle_of, headline
from ctxport.content.errand import Haul, Outcome
from ctxport.core.boundary import iso_time
from ctxport.core.errors import CtxPortError

_BLOB_LIFE_MS = 600_000  # the user may leave a "Save as" dialog open


def save_bundle(haul: Haul, bundle: Bundle, pattern: str, extension: str) -> Outcome:
    named = haul["conversations"][0]
    if haul["batch"]:
        title = t("merged_file_title", len(haul["conversations"]))
        named = named | {"title": title, "id": "merged", "created": iso_time(now())}
    name = file_name(pattern or DEFAULT_PATTERN, named, extension)
    media_type = "application/json" if extension == "json" else "text/markdown"
    url = win.URL.createObjectURL(new(win.Blob, [bundle["text"]], {"type": media_type}))
    element("a", {"href": url, "download": name}).click()
    win.setTimeout(lambda: win.URL.revokeObjectURL(url), _BLOB_LIFE_MS)
    return {"title": t("downloading", name), "bundle": bundle}


async def continue_in(site: dict[str, str], haul: Haul, options: Options) -> Outcome:
    bundle = bundle_of(haul, options)
    text = t("lead_in_many" if haul["batch"] else "lead_in") + "\n\n" + bundle["text"]
    try:
        handed = await ask("handover.start", {"site": site["id"], "text": text})
    except Exception:  # such as a text too long for a message
        handed = {"result": "no_composer", "tab": None}
    if handed["result"] == "filled":
        return {"title": t("handover_done", site["name"]), "bundle": bundle}
    if haul["job"].cancelled:
        raise CtxPortError("cancelled")
    await write_clipboard(text)
    detach(ask("handover.explain", handed))
    note = f"{site['name']}: {t('handover_' + handed['result'])}"
    return {"title": headline("copied", haul), "bundle": bundle, "note": note}
