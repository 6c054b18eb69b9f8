"""Opening a tab and taking a screenshot, on the sites where the user allows it."""

from typing import Any

from ctxport.browser.site_tabs import open_tab, tab_loaded
from ctxport.browser.window import chrome, delay, new, now, win
from ctxport.worker.clients.call_log import Call, offer
from ctxport.worker.clients.site_access import access_at, every_access, open_site, where_to_allow
from ctxport.worker.clients.tool_access import tools_of
from ctxport.worker.native_link import LinkError
from ctxport.worker.tools.catalog import Adapter, covers, installed_adapters
from ctxport.worker.tools.routing import stay_in
from ctxport.worker.tools.tabs import find_tab, scan

_MOST_TABS_A_MINUTE = 20
_CAPTURE_GAP_MS = 600  # Chrome allows two a second
_WIDTH = 1200
_HEIGHT = 800
_CLICK_FIRST = (
    "A screenshot needs the user's consent. Ask them to show the page, click CtxPort's toolbar icon there, "
    "and stay on that tab; then call again."
)

_opened_at: list[float] = []
_capture = {"free_at": 0.0}


async def _usable_adapters() -> list[Adapter]:
    """Turning off all of an adapter's tools closes its hosts too."""
    usable = []
    for adapter in await installed_adapters():
        rows = await tools_of(adapter)
        if not rows or any(row["level"] != "off" for row in rows):
            usable.append(adapter)
    return usable


async def _check_allowed(url: str) -> None:
    adapters = await _usable_adapters()
    if any(covers(adapter["match"], url) for adapter in adapters):
        return
    access = await access_at(url)
    if access:
        open_site(access)
        return
    accesses = await every_access()
    hosts = [host for adapter in adapters for host in adapter["match"]]
    hosts += [each["site"]["name"] for each in accesses if each["state"] == "open"]
    raise LinkError(
        "not_allowed",
        f"That site is not open to AI clients. Open now: {', '.join(hosts) or 'none'}. The user can install an "
        f"adapter with `ctxport adapter install`, or switch on a chat site or a tool {where_to_allow()}.",
    )


async def _open(params: Any, call: Call) -> Any:
    url = win.URL.parse(params["url"])
    if url is None or url.protocol not in ("http:", "https:") or url.username or url.password:
        raise LinkError("invalid_arguments", "The URL must start with http:// or https://, and hold no user name.")
    call.target = url.origin
    await _check_allowed(url.href)
    _opened_at[:] = [moment for moment in _opened_at if moment > now() - 60_000]
    if len(_opened_at) >= _MOST_TABS_A_MINUTE:
        raise LinkError("busy", f"{_MOST_TABS_A_MINUTE} tabs have been opened within a minute. Wait, then call again.")
    _opened_at.append(now())
    tab_id = await open_tab(url.href, True)
    await tab_loaded(tab_id)
    tab = await find_tab(tab_id)
    if tab is None:
        raise LinkError("tab_closed", "The tab was closed before it had loaded.")
    pages = await scan(tab)
    for page in pages:
        stay_in(page)
    # Where a redirect led may hold a session token, so only the origin is told.
    reached = win.URL.parse(tab.url or url.href)
    return {"origin": reached.origin, "loaded": tab.status == "complete", "pages": pages}


async def _front_tab() -> Any:
    tabs = await chrome.tabs.query({"active": True, "lastFocusedWindow": True})
    url = win.URL.parse(tabs[0].url or "") if tabs else None
    if url is None or url.protocol not in ("http:", "https:"):
        raise LinkError("not_allowed", f"The active tab is not a web page. {_CLICK_FIRST}")
    # The user clicks the icon on a chat site in order to copy, and that must not open its history.
    access = await access_at(url.href)
    if access:
        open_site(access)
    return tabs[0]


async def _fitted(data_url: str) -> Any:
    reply = await win.fetch(data_url)
    picture = await win.createImageBitmap(await reply.blob())
    scale = min(1, _WIDTH / picture.width, _HEIGHT / picture.height)
    width, height = [max(1, win.Math.round(side * scale)) for side in [picture.width, picture.height]]
    canvas = new(win.OffscreenCanvas, width, height)
    pen = canvas.getContext("2d")
    pen.imageSmoothingQuality = "high"
    pen.drawImage(picture, 0, 0, width, height)
    jpeg = await canvas.convertToBlob({"type": "image/jpeg", "quality": 0.8})
    octets = new(win.Uint8Array, await jpeg.arrayBuffer())
    return {"jpeg": win.btoa("".join([chr(octet) for octet in octets])), "width": width, "height": height}


async def _screenshot(params: Any, call: Call) -> Any:
    turn = max(now(), _capture["free_at"])
    _capture["free_at"] = turn + _CAPTURE_GAP_MS
    await delay(turn - now())
    tab = await _front_tab()
    call.target = win.URL.parse(tab.url).origin
    try:
        data_url = await chrome.tabs.captureVisibleTab(tab.windowId, {"format": "png"})
    except Exception as error:
        if "activeTab" in str(error):
            raise LinkError("not_allowed", _CLICK_FIRST) from None
        raise LinkError("capture_failed", "The tab could not be captured. Is it visible?") from None
    still = await _front_tab()
    if still.id != tab.id:
        raise LinkError("capture_failed", "The user changed tabs during the screenshot. Call again.")
    picture = await _fitted(data_url)
    return picture | {"origin": call.target}


def install() -> None:
    offer("clients.open", "open_browser", _open)
    offer("clients.screenshot", "capture_screenshot", _screenshot)
