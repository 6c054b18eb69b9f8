"""Fetch the images that the HTML is to hold."""

from typing_extensions import TypedDict

from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import check_extension, failure_of
from ctxport.browser.rendering.album import MOST_MB, Album
from ctxport.browser.window import deferred, win
from ctxport.bundle.html.pictures import wanted_images
from ctxport.bundle.options import Missing, Options
from ctxport.content.copy_run import FetchedChats
from ctxport.content.page import Page
from ctxport.content.reading import adapter_of
from ctxport.core.errors import Failure
from ctxport.core.host import Job
from ctxport.core.model import Conversation, Part
from ctxport.core.runtime.boundary import parse_json, to_json
from ctxport.history.fetching import STOPS_AT_A_FILE

_OWN_REASONS = ["not_found", "too_large"]
"""Their usual words are about a conversation."""


class Illustrated(TypedDict):
    conversations: list[Conversation]
    """Each warns of the images that could not be had."""
    missing: list[Missing] | None
    """None for one chat, and a list for a batch."""
    pictures: dict[str, str]
    """Data URLs, by `file_key`."""
    first_loss: list[str]
    """The first such warning, if there is one."""


async def illustrated(page: Page, fetched: FetchedChats, options: Options) -> Illustrated:
    job = fetched["job"]
    conversations = [_own_copy(each) for each in fetched["conversations"]]
    wanted = [(each, wanted_images(each, options)) for each in conversations]
    total = sum([len(parts) for _, parts in wanted])
    album = Album()
    losses: list[str] = []
    _check(job)
    if total:
        page.toast.show_busy(t("fetching_pictures"), job.cancel, True)
    job.paced = True
    cancelled = deferred()  # Cancel does not wait for a file host, which the worker asks
    job.interrupts.append(lambda: cancelled.resolve())
    done = 0
    for conversation, parts in wanted:
        lost: dict[str, list[str]] = {}
        for number, part in enumerate(parts):
            done += 1
            page.toast.set_progress(t("progress", done, total))
            reason = await win.Promise.race([_fetch(page, conversation, part, album, job), cancelled.promise])
            _check(job)
            if reason:
                lost.setdefault(reason, []).append(part.get("name") or f"#{number + 1}")
        warnings = [_warning(names, reason) for reason, names in lost.items()]
        conversation["warnings"].extend(warnings)
        losses.extend(warnings)
    missing = fetched["missing"] if fetched["batch"] else None
    return {"conversations": conversations, "missing": missing, "pictures": album.urls, "first_loss": losses[:1]}


def _warning(names: list[str], reason: str) -> str:
    """One for all of a chat's images that share a reason, since it stands under the page's title."""
    return t("pictures_lost", names[0], len(names), reason) if len(names) > 1 else t("picture_lost", names[0], reason)


def _own_copy(conversation: Conversation) -> Conversation:
    """The run keeps the original, for Retry and the library. Two chats' files may differ in nothing but their chat."""
    copy: Conversation = parse_json(to_json(conversation))
    for message in copy["messages"]:
        for part in message["parts"]:
            if "file" in part:
                part["file"]["variables"]["of_chat"] = copy["id"]
    return copy


def _check(job: Job) -> None:
    check_extension()
    job.raise_if_cancelled()


async def _fetch(page: Page, conversation: Conversation, part: Part, album: Album, job: Job) -> str:
    """Why it is not in the album, or `""`."""
    if not album.is_overfull():
        adapter = await adapter_of(page.site)
        try:
            album.add(part, (await adapter.fetch_file(conversation["id"], part["file"], job))["base64"])
        except Exception as error:
            failure = failure_of(error)
            if failure["kind"] in STOPS_AT_A_FILE:
                raise
            return _reason(failure, page.site["name"])
    return t("picture_past_limit", MOST_MB) if album.is_overfull() else ""


def _reason(failure: Failure, site_name: str) -> str:
    return t("picture_" + failure["kind"], site_name) if failure["kind"] in _OWN_REASONS else explain(failure)
