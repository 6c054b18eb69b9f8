"""Read the open conversation from the page, when the site's API cannot give it."""

from ctxport.browser.i18n import t
from ctxport.browser.javascript import Promise
from ctxport.browser.messaging import is_orphaned
from ctxport.browser.window import deferred, delay, now, win
from ctxport.content.any_page.choosing import best_reader
from ctxport.content.any_page.learning import Lesson
from ctxport.content.any_page.reader import GENERAL
from ctxport.content.controls.toast import warn_afterwards
from ctxport.content.departures import SETTLING_MS, departures_of
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.page_reader.scrolling.earlier import stop_watching
from ctxport.content.page_reader.scrolling.scroll_through import ScrollThrough, is_at
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Conversation, Message
from ctxport.core.notices import Notice, notice

_MOST_PASSES = 2
_POLL_MS = 100
_last_in_line: list[Promise[None]] = []


async def read_open(
    adapter: ManifestAdapter, url: str, reason: str, job: Job, lesson: Lesson | None = None
) -> Conversation | None:
    """None if the page has nothing to give. Readings take turns, since each moves the scroll and puts it back."""
    ahead = _last_in_line.pop() if _last_in_line else None
    done = deferred()
    _last_in_line.append(done.promise)
    try:
        if ahead:
            await ahead
        stop_watching()
        return await _read(adapter, url, reason, job, lesson)
    finally:
        done.resolve()


def title_shown(manifest: AdapterManifest, chat_id: str) -> str:
    return MessageReader(manifest.get("dom", GENERAL), win.document, lambda _: None).heading(chat_id)


async def _read(
    adapter: ManifestAdapter, url: str, reason: str, job: Job, lesson: Lesson | None
) -> Conversation | None:
    manifest = adapter.manifest
    departures = departures_of(adapter.manifest)
    for _ in range(_MOST_PASSES):
        ctx = HookContext(None, manifest["provider"], url, adapter.conversation_id(url) or "")
        if "endpoint" in manifest:
            ctx.warn(notice(f"from_page_{reason}", adapter.name))
        by_selectors = MessageReader(manifest.get("dom", GENERAL), win.document, ctx.warn)
        await _until_drawn(adapter, by_selectors, url, job)
        if departures.shows_previous_chat():
            if reason == "partial":  # the API's part is still right
                return None
            raise CtxPortError("previous_chat", adapter.name)
        moved_at = departures.moved_at
        reader = await best_reader(by_selectors, lesson, ctx.warn)
        if job.cancelled or not is_at(url):
            raise CtxPortError("cancelled")
        if reader is None or not reader.elements():
            return None
        scroll = ScrollThrough(reader, url, job)
        await scroll.run()
        if scroll.was_redrawn() or departures.moved_at != moved_at:
            continue
        messages = scroll.transcript.messages()
        if not any(part["type"] != "unknown" for message in messages for part in message["parts"]):
            return None
        messages = reader.completed(messages)
        for doubt in _doubts(scroll, reader, messages):
            ctx.warn(doubt)
        conversation = adapter.placed(_conversation(manifest, ctx, url, reader.heading(ctx.conversation_id), messages))
        if "thread" not in reader.dom:
            _warn_if_more_come(scroll, conversation, ctx)
        return conversation
    return None


def _conversation(
    manifest: AdapterManifest, ctx: HookContext, url: str, title: str, messages: list[Message]
) -> Conversation:
    conversation: Conversation = {
        "id": ctx.conversation_id,
        "source": manifest["provider"],
        "url": url,
        "title": title,
        "created": "",
        "updated": "",
        "model": "",
        "messages": messages,
        "warnings": ctx.warnings,
        "notices": ctx.notices,
        "source_type": "extension-current",
        "adapter_id": manifest["id"],
        "adapter_version": manifest["version"],
    }
    if ctx.partial:
        conversation["partial"] = True
    return conversation


def _warn_if_more_come(scroll: ScrollThrough, conversation: Conversation, ctx: HookContext) -> None:
    """The conversation gets the warning too, since it may still be waiting in Preview."""

    def warn() -> None:
        ctx.warn(notice("scroll_stopped"))
        conversation["partial"] = True
        if not is_orphaned():
            warn_afterwards(t("earlier_came_late"), t("earlier_came_late_detail"))

    scroll.watch_for_earlier(warn)


async def _until_drawn(adapter: ManifestAdapter, reader: MessageReader, url: str, job: Job) -> None:
    """Just after the address has changed, the page may be blank, or still show the previous chat.

    Selectors that find nothing cannot tell the two apart, so a guess too waits until the page has settled.
    """
    departures = departures_of(adapter.manifest)
    deadline = now() + SETTLING_MS
    may_be_loading = now() < departures.moved_at + 2 * SETTLING_MS
    while True:
        if job.cancelled or not is_at(url):
            raise CtxPortError("cancelled")
        is_pending = departures.shows_previous_chat() or (may_be_loading and not reader.elements())
        if not is_pending or now() > deadline:
            return
        await delay(_POLL_MS)


def _doubts(scroll: ScrollThrough, reader: MessageReader, messages: list[Message]) -> list[Notice]:
    """The signs that something is missing."""
    doubts = [notice("gap_not_loaded", gap) for gap in reader.gaps()]
    roles = [message["role"] for message in messages]
    if not scroll.finished:
        doubts.append(notice("scroll_stopped"))
    if scroll.transcript.has_gap:
        doubts.append(notice("scroll_skipped"))
    if roles[0] != "user":
        doubts.append(notice("starts_with_reply"))
    if "assistant" in reader.dom and "assistant" not in roles:
        doubts.append(notice("no_reply"))
    if any(message.get("unfinished") for message in messages):
        doubts.append(notice("unfinished"))
    unread = {part["name"]: True for message in messages for part in message["parts"] if part["type"] == "unknown"}
    titles = [f"“{reader.card_titles[name]}”" for name in unread if name in reader.card_titles]
    if titles:
        doubts.append(notice("card_only", ", ".join(titles)))
    if len(unread) > len(titles):
        doubts.append(notice("placeholders"))
    return doubts
