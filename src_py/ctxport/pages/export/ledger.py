"""What each account has exported: conversation ids and their update times, and nothing else."""

from typing_extensions import TypedDict

from ctxport.browser.window import chrome
from ctxport.core.model import Summary

_VERSION = 1


class Ledger(TypedDict):
    version: int
    chats: dict[str, str]
    without_files: dict[str, str]
    """Exports that left files out, which do not count towards one that takes them."""


def _key(site_id: str, account: str) -> str:
    return f"ledger:{site_id}:{account}"


async def read_ledger(site_id: str, account: str) -> Ledger:
    """An account starts from what was exported before the site's accounts could be told apart."""
    own, shared = _key(site_id, account), _key(site_id, "")
    stored = await chrome.storage.local.get([own, shared])
    ledger: Ledger = stored.get(own, stored.get(shared, {"version": _VERSION, "chats": {}, "without_files": {}}))
    return ledger


async def add_to_ledger(site_id: str, account: str, times: dict[str, str], with_files: bool) -> None:
    ledger = await read_ledger(site_id, account)
    (ledger["chats"] if with_files else ledger["without_files"]).update(times)
    await chrome.storage.local.set({_key(site_id, account): ledger})


def is_new_or_changed(chat: Summary, ledger: Ledger, with_files: bool) -> bool:
    """A chat with no time cannot be shown to be unchanged."""
    last = max(ledger["chats"].get(chat["id"], ""), "" if with_files else ledger["without_files"].get(chat["id"], ""))
    return chat["updated"] == "" or chat["updated"] > last
