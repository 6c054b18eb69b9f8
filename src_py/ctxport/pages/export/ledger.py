"""What each account has exported: conversation ids and their update times, and nothing else."""

from ctxport.browser.window import chrome
from ctxport.core.model import Summary

_VERSION = 1


def _key(site_id: str, account: str) -> str:
    return f"ledger:{site_id}:{account}"


async def read_ledger(site_id: str, account: str) -> dict[str, str]:
    stored = await chrome.storage.local.get(_key(site_id, account))
    times: dict[str, str] = stored.get(_key(site_id, account), {}).get("chats", {})
    return times


async def add_to_ledger(site_id: str, account: str, times: dict[str, str]) -> None:
    chats = await read_ledger(site_id, account) | times
    await chrome.storage.local.set({_key(site_id, account): {"version": _VERSION, "chats": chats}})


def is_new_or_changed(chat: Summary, ledger: dict[str, str]) -> bool:
    """A chat with no time cannot be shown to be unchanged."""
    return chat["updated"] == "" or chat["updated"] > ledger.get(chat["id"], "")
