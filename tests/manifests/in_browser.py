"""What the generic test runs in Chromium."""

from typing import TYPE_CHECKING

from manifests.replay import replay

if TYPE_CHECKING:
    globalThis = None


def replay_site(module, example):
    site = globalThis.ctxport[module]
    return replay(site["MANIFEST"], site.get("HOOKS"), example)
