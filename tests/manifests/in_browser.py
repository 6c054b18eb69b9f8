"""What the generic test runs in Chromium."""

from typing import TYPE_CHECKING

from ctxport.bundle.markdown import render
from ctxport.core.adapter import ManifestAdapter
from manifests.replay import replay

if TYPE_CHECKING:
    globalThis = None


def replay_site(module, example):
    site = globalThis.ctxport[module]
    return replay(site["MANIFEST"], site.get("HOOKS"), example)


async def replay_all(module, examples):
    outcomes = []
    for example in examples:
        outcomes.append(await replay_site(module, example))
    return outcomes


async def copy_saved(manifest, hooks, reply):
    return render(await ManifestAdapter(manifest, hooks).read_reply(reply), {}, "2026-01-01T00:00:00.000Z")["text"]


def copy_saved_of(module, reply):
    site = globalThis.ctxport[module]
    return copy_saved(site["MANIFEST"], site.get("HOOKS"), reply)
