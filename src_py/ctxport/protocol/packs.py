"""Site packs, between the options page, the worker and the desktop."""

from typing_extensions import TypedDict

from ctxport.core.packs import Change, Standing
from ctxport.protocol.method import Method


class Loaded(TypedDict):
    at: float
    """Of the site's last change that this browser knows, or 0."""
    needs_access: bool


# From a page to the worker.
PACK_STANDINGS: Method[None, list[Standing]] = Method("packs.standings", repeatable=True, pages_only=True)
INSTALL_PACK: Method[str, Standing] = Method("packs.install", repeatable=True, pages_only=True)
"""Takes the pack's text. One with faults is not stored."""
REMOVE_PACK: Method[str, None] = Method("packs.remove", repeatable=True, pages_only=True)

# From the command line to the worker. It takes a site's id.
RELOAD_PACK: Method[str, Loaded] = Method("packs.reload", repeatable=True)

# From the worker to the host: the changes that were made in this browser.
KEEP_PACKS: Method[list[Change], None] = Method("packs.keep", repeatable=True)
