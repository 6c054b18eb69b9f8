"""Load the libraries for HTML. The build puts them in one script, which no page loads before it needs it."""

from typing import Any

from ctxport.browser.elements import element
from ctxport.browser.i18n import t, warnings_of
from ctxport.browser.javascript import Deferred
from ctxport.browser.messaging import ask
from ctxport.browser.window import deferred, listen, win
from ctxport.bundle.html.kit import Kit
from ctxport.core.errors import CtxPortError
from ctxport.protocol.worker import LOAD_SCRIPT

_KEY = "libraries"
_LARGEST_SIZE = [20, 200]  # in em and pt, of a `\rule` or a space


async def load_kit() -> Kit:
    """For a content script or an extension page."""
    if _KEY not in win.ctxport:
        await (_add_script() if win.location.origin.startswith("chrome-extension:") else ask(LOAD_SCRIPT.of(_KEY)))
    kit = loaded_kit()
    if kit is None:
        raise CtxPortError("no_libraries")
    return kit


def loaded_kit() -> Kit | None:
    """None also in a build that was made offline."""
    libraries: Any = win.ctxport[_KEY]
    if libraries is None:
        return None

    def mathml(tex: str, is_displayed: bool) -> str:
        options = {"displayMode": is_displayed, "throwOnError": True, "maxSize": _LARGEST_SIZE}
        return str(libraries.temml.renderToString(tex, options))

    def highlighted(code: str, language: str) -> str:
        is_known = libraries.hljs.getLanguage(language) is not None
        return str(libraries.hljs.highlight(code, {"language": language}).value) if is_known else ""

    return {
        "new_parser": lambda options: libraries.markdownit(options).use(libraries.footnotes),
        "mathml": mathml,
        "highlighted": highlighted,
        "sheets": libraries.sheets,
        "say": t,
        "warnings_of": warnings_of,
    }


async def _add_script() -> None:
    ended: Deferred[None] = deferred()
    script = element("script", {"src": f"on_demand/{_KEY}.js"})
    for kind in ["load", "error"]:
        listen(script, kind, lambda _: ended.resolve(None))
    win.document.documentElement.append(script)
    await ended.promise
