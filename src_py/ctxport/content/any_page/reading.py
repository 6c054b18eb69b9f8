"""Read the open chat with no selectors."""

from ctxport.browser.window import win
from ctxport.content.any_page.guessing import guess
from ctxport.content.any_page.layout import Layout
from ctxport.content.any_page.reader import GENERAL, LayoutReader
from ctxport.content.any_page.survey import Survey
from ctxport.content.page_reader.open_page import read_open
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.hooks import Warn
from ctxport.core.host import Job
from ctxport.core.model import Conversation
from ctxport.core.notices import notice


async def read_any_page(
    adapter: ManifestAdapter, url: str, reason: str, job: Job, taught: Layout | None = None
) -> Conversation | None:
    """As `read_open`. None if it is unsure what the turns are."""

    def reader_of(warn: Warn) -> LayoutReader | None:
        layout = taught or guess(Survey(win.document.body))
        if layout is None:
            return None
        warn(notice("from_page_taught") if taught else notice("from_page_guessed"))
        reader = LayoutReader(layout, warn)
        reader.dom["title_pattern"] = adapter.manifest.get("dom", GENERAL).get("title_pattern", "(.+)")
        return reader

    return await read_open(adapter, url, reason, job, reader_of)
