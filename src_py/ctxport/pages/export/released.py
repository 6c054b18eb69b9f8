"""Version 1 of the ledger and of an unfinished export, read as today's."""

from typing import NotRequired

from typing_extensions import TypedDict

from ctxport.browser.api.storage import Stored
from ctxport.browser.window import win
from ctxport.bundle.options import Options
from ctxport.core.errors import Failure, as_error, as_failure
from ctxport.core.identity import account_origin
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Summary
from ctxport.history.checkpoint import Outcome
from ctxport.pages.export.ledger import Ledger, empty_ledger
from ctxport.pages.export.plan import VERSION, Plan, Progress
from ctxport.pages.export.zip_file import Packed


class _Ledger(TypedDict):
    chats: dict[str, str]
    without_files: dict[str, str]


class ReleasedPlan(TypedDict):
    account: str
    chats: list[Summary]
    options: Options
    pattern: str
    with_files: bool
    list_failure: Failure | None


class ReleasedProgress(TypedDict):
    id: str
    state: str
    name: str
    updated: str
    packed: list[Packed]
    links: dict[str, str]
    lost_files: list[tuple[str, Failure]]
    failure: NotRequired[Failure]


async def released_ledger(site_id: str, account: str) -> Ledger:
    """The old one is never deleted, since several accounts may share one under the account `""`."""
    own: Stored[_Ledger] = Stored("local", f"ledger:{site_id}:{account}")
    shared: Stored[_Ledger] = Stored("local", f"ledger:{site_id}:")
    old = await own.load() or await shared.load()
    ledger = empty_ledger()
    if old:
        ledger["lacks_names"] = True
        for chat_id in old["chats"] | old["without_files"]:
            whole, bare = old["chats"].get(chat_id, ""), old["without_files"].get(chat_id, "")
            listed = max(whole, bare)
            ledger["held"][chat_id] = {"updated": "", "listed": listed, "partial": False, "lacks_files": bare > whole}
    return ledger


def upgraded_plan(site: AdapterManifest, old: ReleasedPlan) -> Plan:
    """Only its chats' addresses tell which server it was on."""
    address = win.URL.parse(old["chats"][0]["url"])
    origin = account_origin(site, address.origin) if address else ""
    return {
        "version": VERSION,
        "account": {"site": site["provider"], "origin": origin, "id": ""},
        "scope": "fresh",
        "chats": old["chats"],
        "options": old["options"],
        "pattern": old["pattern"],
        "with_files": old["with_files"],
        "list_failure": old["list_failure"],
        "beside": [],
        "released_account": old["account"],
    }


def upgraded_progress(plan: Plan, chat: Summary, old: ReleasedProgress) -> Progress:
    """A chat that had been given its name keeps it, since its files are under it."""
    is_saved = old["state"] == "saved"
    progress: Progress = {
        "id": old["id"],
        "entry": None,
        "text": old["packed"][-1] if is_saved else None,
        "files": old["packed"][:-1] if is_saved else old["packed"],
        "links": {key: path for key, path in old["links"].items() if path},
        "outcome": None if old["state"] == "fetched" else _outcome(plan, old),
    }
    if old["name"]:
        progress["entry"] = {
            "name": old["name"],
            "source": plan["account"]["site"],
            "id": old["id"],
            "url": chat["url"],
            "title": chat["title"],
            "updated": old["updated"],
            "date": old["updated"],
            "partial": False,
        }
    return progress


def _outcome(plan: Plan, old: ReleasedProgress) -> Outcome:
    if old["state"] == "failed":
        return {"id": old["id"], "state": "failed", "failure": old["failure"], "lost_files": []}
    is_saved = old["state"] == "saved"
    may_be_had = [name for name, failure in old["lost_files"] if failure["kind"] != "not_found"]
    lacks_files = is_saved and (len(may_be_had) > 0 or not plan["with_files"])
    return {
        "id": old["id"],
        "state": "saved" if is_saved else "empty",
        "held": {"updated": "", "listed": old["updated"], "partial": False, "lacks_files": lacks_files},
        "lost_files": [{"name": name, "failure": _of_a_file(failure)} for name, failure in old["lost_files"]],
    }


def _of_a_file(failure: Failure) -> Failure:
    """Version 1 worded a file's failure as its conversation's."""
    return as_failure(as_error(failure).about(failure["site"], "file"))
