"""A dialog that shows exactly what will be copied, and in which turns are chosen."""

from ctxport.browser.i18n import t
from ctxport.browser.messaging import check_extension
from ctxport.bundle.renderers import MARKDOWN
from ctxport.content.budget.parts import copy_parts
from ctxport.content.controls.preview.dialog import Preview
from ctxport.content.controls.preview.draft import Draft
from ctxport.content.copy_run import FetchedChats, Outcome
from ctxport.content.page import Page
from ctxport.content.sending import save_bundle


async def show_preview(page: Page, fetched: FetchedChats) -> Outcome | None:
    check_extension()
    fetched["job"].raise_if_cancelled()
    page.toast.hide()
    preview = Preview(page, fetched["conversations"][0])
    page.preview = preview
    fetched["job"].interrupts.append(lambda: preview.closed.resolve(""))
    wish = await preview.closed.promise
    page.preview = None
    check_extension()
    draft = preview.draft
    if draft is None or not wish:
        return None
    outcome = await _deliver(page, fetched | {"conversations": [draft.conversation]}, draft, wish)
    outcome["note"] = " ".join([draft.losses, outcome.get("note", "")]).strip()
    return outcome


async def _deliver(page: Page, fetched: FetchedChats, draft: Draft, wish: str) -> Outcome:
    if wish == "save":
        return save_bundle(fetched, draft.parts[0], page.settings["file_name"], MARKDOWN)
    if wish == "copy":
        return await copy_parts(draft.parts, t("copied"), page.toast)
    from ctxport.content.html.actions import copy_rich_text, print_pdf, save_html

    action = {"copy-rich": copy_rich_text, "save-html": save_html, "save-pdf": print_pdf}[wish]
    return await action(page, fetched, draft.options)
