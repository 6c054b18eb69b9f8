"""End an export: its ZIP, and then its ledger."""

from ctxport.browser.api.downloads import Download, download
from ctxport.browser.catalog import built_in_sites
from ctxport.browser.messaging import failure_of
from ctxport.browser.window import now, win
from ctxport.bundle.file_names import safe_name
from ctxport.core.model import Account
from ctxport.core.runtime.boundary import iso_time, local_day
from ctxport.pages.export.ledger import save_ledger
from ctxport.pages.export.tally import Tally
from ctxport.pages.export.zip_file import pack, zip_blob


async def save_archive(site_name: str, account: Account, tally: Tally) -> Download | None:
    """None if Chrome would not begin. The ledger changes only once the ZIP is on disk."""
    sites = await built_in_sites()
    site_names = {site["provider"]: site["name"] for site in sites}
    index_name, index, ledger = tally.index_and_ledger(site_names)
    time = iso_time(now())
    marks = ", ".join((["changes"] if tally.only_changes else []) + (["partial"] if tally.is_partial else []))
    name = f"{site_name} export {local_day(time)}" + (f" ({marks})" if marks else "")
    url = win.URL.createObjectURL(zip_blob([await pack(index_name, index, time)] + tally.packed))
    try:
        saved = await download(url, safe_name(name + ".zip"))
    except Exception as error:
        failure_of(error)  # for the bug report
        return None
    finally:
        win.URL.revokeObjectURL(url)
    if saved.state == "complete":
        await save_ledger(account, ledger)
    return saved
