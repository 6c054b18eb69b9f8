"""End an export: its index, its ZIP, and its ledger."""

from typing import Any

from ctxport.browser.messaging import failure_of
from ctxport.browser.window import chrome, deferred, now, win
from ctxport.bundle.file_names import safe_name
from ctxport.bundle.front_matter import quoted
from ctxport.core.errors import Failure
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Summary
from ctxport.core.runtime.boundary import encode_component, iso_time
from ctxport.core.text.links import link, link_target, literal
from ctxport.pages.export.ledger import add_to_ledger
from ctxport.pages.export.run import INDEX, Run
from ctxport.pages.export.zip_file import pack, zip_blob

_WILL_NOT_CHANGE = ("not_found", "forbidden", "too_large")


class Tally:
    """What an export holds and lacks. A gap is a chat, the name of its file or `""`, and the reason if there is one."""

    def __init__(self, run: Run) -> None:
        self.saved: list[Summary] = []
        self.empty: list[Summary] = []
        self.gaps: list[tuple[Summary, str, Failure | None]] = []
        for chat in run.plan["chats"]:
            progress = run.progress.get(chat["id"])
            if progress and progress["state"] == "saved":
                self.saved.append(chat)
                self.gaps += [(chat, name, failure) for name, failure in progress["lost_files"]]
            elif progress and progress["state"] == "empty":
                self.empty.append(chat)
            else:
                self.gaps.append((chat, "", progress.get("failure") if progress else None))
        self.is_partial = bool(self.gaps or run.plan["list_failure"])


def _title(chat: Summary) -> str:
    return chat["title"] or "Untitled"


def _index(site: AdapterManifest, run: Run, tally: Tally, date: str) -> str:
    lines = ["---", "ctxport: v2", "bundle: index", f"source: {site['provider']}", f"date: {quoted(date)}"]
    lines += [f"conversations: {len(tally.saved)}", f"partial: {'true' if tally.is_partial else 'false'}", "---"]
    lines += ["", f"# {literal(site['name'])} export"]
    if tally.is_partial:
        lines += ["", "## Missing", "", "This export is partial.", ""]
    if run.plan["list_failure"]:
        lines.append(
            f"- Any chats past where the site's list broke off. {literal(run.plan['list_failure']['message'])}"
        )
    for chat, file, failure in tally.gaps:
        what = (f"The file {literal(file)} in " if file else "") + link(_title(chat), chat["url"])
        lines.append(f"- {what}: {literal(failure['message']) if failure else 'The export was ended before it.'}")
    lines += ["", "## Conversations", ""]
    for chat in tally.saved:
        progress = run.progress[chat["id"]]
        target = link_target(encode_component(progress["name"]))
        lines.append(f"- [{literal(_title(chat))}]({target}) {progress['updated'][:10]}".rstrip())
    if tally.empty:
        lines += ["", "## Empty conversations", ""] + [f"- {link(_title(chat), chat['url'])}" for chat in tally.empty]
    return "\n".join(lines) + "\n"


async def _download(blob: Any, name: str) -> str:
    """`""` once the file is on disk, else Chrome's code for the reason."""
    url = win.URL.createObjectURL(blob)
    changed = deferred()

    def wake() -> None:
        changed.resolve()

    chrome.downloads.onChanged.addListener(wake)
    try:
        download_id = await chrome.downloads.download({"url": url, "filename": name})
        while True:
            changed = deferred()
            found = await chrome.downloads.search({"id": download_id})
            if found[0].state != "in_progress":
                return "" if found[0].state == "complete" else str(found[0].error)
            await changed.promise
    except Exception as error:
        return failure_of(error)["kind"]
    finally:
        chrome.downloads.onChanged.removeListener(wake)
        win.URL.revokeObjectURL(url)


async def save_archive(site: AdapterManifest, run: Run, tally: Tally) -> str:
    """`""` once the ZIP is on disk and its chats are in the ledger, else why it is not."""
    date = iso_time(now())
    entries = [await pack(INDEX, _index(site, run, tally, date))]
    entries += [packed for chat in tally.saved for packed in run.progress[chat["id"]]["packed"]]
    name = safe_name(f"{site['name']} export {date[:10]}{' (partial)' if tally.is_partial else ''}.zip")
    refusal = await _download(zip_blob(entries), name)
    if not refusal:
        worth_retrying = {
            chat["id"] for chat, _, failure in tally.gaps if failure and failure["kind"] not in _WILL_NOT_CHANGE
        }
        whole = [chat["id"] for chat in tally.saved + tally.empty if chat["id"] not in worth_retrying]
        times = {key: run.progress[key]["updated"] for key in whole}
        await add_to_ledger(site["id"], run.plan["account"], times, run.plan["with_files"])
    return refusal
