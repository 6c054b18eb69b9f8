"""Tell when a page that a server drew can take our nodes.

An app that finds a foreign node while it hydrates throws the page away, with what the user has typed, and draws it
again. Only the end of `<body>` is safe before that: the floating button, the toast and the menu go there.
"""

from ctxport.browser.dom import Element
from ctxport.browser.window import deferred, delay, detach, new, win
from ctxport.core.manifest.injection import Hydration, Injection

POLL_MS = 50  # hydration changes no node, so there is nothing to observe
_PATIENCE_MS = 15_000  # after the page has loaded; by then it is likelier that the sign has changed
_LONGEST_LOAD_MS = 45_000
_LONGEST_SETTLE_MS = 450
_APP_SCRIPTS = 'script[src], script[type="module"], link[rel="modulepreload"]'  # without one, no app is coming

_wait = {"running": False, "given_up": False}


def is_hydrated(injection: Injection, node: Element) -> bool:
    """Whether a node may be put in or beside this one. If not, ask again in `POLL_MS`."""
    signs = injection.get("hydration")
    if not signs or _wait["given_up"] or _signs_have_come(signs, node):
        return True
    if not _wait["running"]:
        detach(_give_up_if_none_come(signs, node))
    return False


async def _give_up_if_none_come(signs: Hydration, node: Element) -> None:
    """Counted from the first refusal, since some sites draw on the server again at each move within the page."""
    _wait["running"] = True
    if win.document.readyState != "complete":
        loaded = new(win.Promise, lambda resolve: win.addEventListener("load", resolve))
        await win.Promise.race([loaded, delay(_LONGEST_LOAD_MS)])
    await delay(_PATIENCE_MS)
    _wait["given_up"] = node.isConnected and not _signs_have_come(signs, node)
    _wait["running"] = False


def _signs_have_come(signs: Hydration, node: Element) -> bool:
    if "done_selector" in signs and win.document.querySelector(signs["done_selector"]) is None:
        return False
    return not ("react_root" in signs and node.closest(signs["react_root"]) and _awaits_react(node))


def _awaits_react(node: Element) -> bool:
    """React's marks show only in the page's own world, where `react_probe.js` cancels this event until they come."""
    objected = not node.dispatchEvent(new(win.Event, "ctxport-hydrated", {"cancelable": True}))
    return objected and win.document.querySelector(_APP_SCRIPTS) is not None


async def settled(quiet_ms: int) -> None:
    """Wait until the page has been quiet for that long, or for as long as a user can be kept waiting."""
    if not quiet_ms or win.document.readyState == "complete":
        return
    quiet = deferred()
    timer = None

    def wait_again() -> None:
        nonlocal timer
        win.clearTimeout(timer)
        timer = win.setTimeout(quiet.resolve, quiet_ms)

    wait_again()
    win.setTimeout(quiet.resolve, _LONGEST_SETTLE_MS)
    observer = new(win.MutationObserver, wait_again)
    observer.observe(win.document, {"childList": True, "subtree": True})
    await quiet.promise
    observer.disconnect()
