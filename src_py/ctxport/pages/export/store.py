"""Unfinished exports, kept so that they can be resumed: a database for each account, deleted when its export ends."""

from typing import cast

from typing_extensions import TypedDict

from ctxport.browser.api.database import Database, Table, database_names
from ctxport.browser.api.runtime import Context, open_pages
from ctxport.browser.catalog import all_sites, name_at
from ctxport.browser.window import new, win
from ctxport.core.identity import account_key
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Account
from ctxport.core.runtime.boundary import encode_component
from ctxport.pages.export.plan import Plan, Progress
from ctxport.pages.export.released import ReleasedPlan, ReleasedProgress, upgraded_plan, upgraded_progress

_PREFIX = "export:"


class Store:
    def __init__(self, site: AdapterManifest, key: str) -> None:
        """`key` is from `store_key`. In version 1 it was the site's id."""
        self.key = key
        self._site = site
        self._database = Database(_PREFIX + key, ["plan", "chats"])
        self._plan: Table[Plan | ReleasedPlan] = Table(self._database, "plan")
        self._chats: Table[Progress | ReleasedProgress] = Table(self._database, "chats")

    async def plan(self) -> Plan | None:
        stored = await self._plan.load(0) if await self._database.exists() else None
        if stored is None or "version" in stored:
            return cast(Plan | None, stored)
        return upgraded_plan(self._site, stored)

    async def progress(self, plan: Plan) -> list[Progress]:
        chats = {chat["id"]: chat for chat in plan["chats"]}
        everything = await self._chats.load_all()
        return [
            upgraded_progress(plan, chats[stored["id"]], cast(ReleasedProgress, stored))
            if "state" in stored
            else stored
            for stored in everything
        ]

    async def keep_plan(self, plan: Plan) -> None:
        await self._plan.save(0, plan)

    async def keep(self, progress: Progress) -> None:
        await self._chats.save(progress["id"], progress)

    async def discard(self) -> None:
        await self._database.drop()


def store_key(site: AdapterManifest, account: Account) -> str:
    return f"{site['id']} {account_key(account)}"


class UnderWay(TypedDict):
    key: str
    site: str
    label: str
    """The site's name, with the server where it has one."""
    url: str
    """Of the page that resumes it."""
    tab_id: int | None
    """The tab that has it open, running or paused."""


async def export_pages() -> list[Context]:
    return await open_pages("export.html")


async def exports_under_way() -> list[UnderWay]:
    names = await database_names()
    keys = [name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX)]
    pages = await export_pages()
    tab_ids = {new(win.URL, page.documentUrl).searchParams.get("export", ""): page.tabId for page in pages}
    found: list[UnderWay] = []
    for site in await all_sites():
        for key in [key for key in keys if key.split(" ")[0] == site["id"]]:
            plan = await Store(site, key).plan()
            if plan:
                found.append(
                    {
                        "key": key,
                        "site": site["id"],
                        "label": name_at(site, plan["account"]["origin"]),
                        "url": f"export.html?site={site['id']}&export={encode_component(key)}",
                        "tab_id": tab_ids.get(key),
                    }
                )
    return found
