"""Accounts that change while they are exported, under faults, restarts and switches. Seeded, on CPython.

The sites' real manifests run against their stand-ins. The sink is a folder, as the export and `convert` name it.
"""

import asyncio
import json
import os
import random
import re
from collections import Counter
from functools import cache

import pytest

from ctxport.bundle.folder.contents import Folder
from ctxport.bundle.folder.entries import entry_in
from ctxport.bundle.renderers import MARKDOWN
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.history.checkpoint import is_missing
from ctxport.history.compare import wanted
from ctxport.history.fetching import Fetch
from ctxport.history.listing import list_chats
from every_site.engine import STANDINS, Tab, declaring
from standins.chats import Turn, new_id
from standins.sites.perplexity import WORK
from standins.standin import NEWEST

SEEDS = int(os.environ.get("CTXPORT_SEEDS", "2"))
NOW = "2027-01-01T00:00:00.000Z"
HAS_ARCHIVE = ("chatgpt", "claude", "librechat", "open-webui")
HAS_WORKSPACES = ("chatgpt", "claude", "perplexity")
FAULTS = ["offline", "timeout", 503, 429, "challenge", "killed", "disk_full"]
read_once = cache(entry_in)  # the whole folder is read at each of hundreds of restarts


class Killed(BaseException):
    """The browser stops. Only what was stored is left."""


class World:
    def __init__(self, site_id, seed):
        self.random = random.Random(f"{site_id} {seed}")
        self.site = STANDINS[site_id]()
        self.site.budget = None
        self.mine, self.versions = self.site.chats, {}
        self.time = NEWEST
        self.unrest = 0
        self.fault, self.fault_left, self.away_for = None, 0, 0
        self.changed, self.reads = set(), 0
        self.seen = Counter()
        self.files, self.names, self.held, self.outcomes = {}, {}, {}, {}
        for _ in range(self.random.choice([3, 40, 110 if site_id in ("chatgpt", "claude") else 25])):
            self.add()
        self.open_tab()
        self.job = Job()
        self.job.account = asyncio.run(self.tab.adapter.identify(Job()))

    # What the user does on the site. Titles repeat, so that names would collide.

    def write(self, chat_id, title):
        self.time += 2
        version = self.versions.get(chat_id, 0) + 1
        turns = [Turn("user", "Mine?", new_id()), Turn("assistant", f"Version {version}.", new_id())]
        chat = self.site.adopt(self.site.compose(title, turns, self.time))
        if chat_id:
            if isinstance(chat.raw, dict):
                chat.raw = json.loads(json.dumps(chat.raw).replace(chat.id, chat_id))
            chat.id = chat_id
        self.mine[chat.id], self.versions[chat.id] = chat, version
        return chat.id

    def add(self):
        self.write(None, self.random.choice(["Notes", "notes", "Plan"]))

    def change(self):
        """A chat changes once in an export: one that hops between lists at every request could never be found."""
        still = [chat for chat in self.mine.values() if chat.id in self.versions and chat.id not in self.changed]
        what = self.random.choice(["add", "edit", "rename", "archive", "delete"]) if len(still) > 1 else "add"
        self.seen[what] += 1
        if what == "add":
            return self.add()
        chat = self.random.choice(still)
        self.changed.add(chat.id)
        if what == "delete":
            del self.mine[chat.id]
        elif what == "archive":
            chat.archived = not chat.archived and self.site.id in HAS_ARCHIVE
        else:
            self.write(chat.id, chat.title + (" again" if what == "rename" else ""))
        return None

    def switch_away(self):
        self.seen["switch"] += 1
        self.away_for = self.random.randint(1, 12)
        if self.site.id in HAS_WORKSPACES:
            self.site.workspace = WORK if self.site.id == "perplexity" else self.site.join_workspace()
        else:
            self.site.switch_user("other")
        self.site.add_chat("Theirs", ["Theirs?", "Theirs."])

    def switch_back(self):
        self.away_for = 0
        if self.site.id in HAS_WORKSPACES:
            self.site.workspace = None
        elif self.site.user != "user":
            self.site.switch_user("user")

    # What happens between any two requests.

    def open_tab(self):
        self.tab = Tab(self.site)
        answer = self.tab.host.reply_to
        self.tab.host.reply_to = lambda request: self.spoilt() or answer(request)

    def spoilt(self):
        if self.away_for:
            self.away_for -= 1
            if not self.away_for:
                self.switch_back()
        elif self.random.random() < self.unrest / 10:
            self.switch_away()
        while self.random.random() < self.unrest:
            self.change()
        if not self.fault_left and self.random.random() < self.unrest / 4:
            self.fault, self.fault_left = self.random.choice(FAULTS), self.random.choice([1, 1, 2, 12])
        if not self.fault_left or self.fault == "disk_full":
            return None
        self.take_fault()
        if self.fault == "challenge":
            return {"status": 403, "headers": {}, "text": "<html>Just a moment...</html>"}
        if isinstance(self.fault, str):
            raise CtxPortError(self.fault)
        return {"status": self.fault, "headers": {"retry-after": "1"}, "text": "{}"}

    def take_fault(self):
        self.fault_left -= 1
        self.seen[self.fault] += 1
        if self.fault == "killed":
            self.fault_left = 0
            raise Killed

    # The sink and the checkpoints.

    def store(self):
        if self.fault_left and self.fault in ("killed", "disk_full"):
            self.take_fault()
            raise CtxPortError("disk_full")

    async def keep(self, conversation, lost_files):
        self.reads += 1
        self.store()
        entry = await self.folder.entry_for(conversation, "{title}", NOW)
        text = MARKDOWN["render"](conversation, {}, entry["date"])["text"]
        assert conversation["id"] in self.versions, "a chat of another account"
        assert self.names.setdefault(conversation["id"], entry["name"]) == entry["name"]
        assert version_in(text) >= version_in(self.files.get(entry["name"], "Version 0."))
        self.folder.add(entry)
        self.files[entry["name"]] = text
        self.spoil_the_checkpoint()

    def spoil_the_checkpoint(self):
        if self.random.random() < self.unrest / 20:
            self.fault, self.fault_left = "killed", 1

    async def note(self, outcome):
        self.store()
        self.outcomes[outcome["id"]] = json.dumps(outcome)

    def until_done(self, work):
        """Press Resume, or start the browser again, for as long as it takes."""
        for _ in range(2000):
            self.folder = Folder()
            for name, text in self.files.items():
                self.folder.add(read_once(name, text))
            try:
                return asyncio.run(work())
            except Killed:
                self.open_tab()
            except CtxPortError as error:
                assert error.kind not in ("internal", "changed", "not_found"), error
                self.seen["pause"] += 1
                if hasattr(self.site, "app_calls"):  # an app that lent nothing of use is left alone for two minutes
                    self.tab.host.clock += 120_000
                if self.random.random() < 0.5:
                    self.switch_back()
        raise AssertionError("the export never ends")

    def export(self, unrest):
        """Gives the ids that it names as missing, or None if it says that the list broke off."""
        self.unrest, self.changed, self.outcomes, self.reads = unrest, set(), {}, 0
        listing = self.until_done(lambda: list_chats(self.tab.adapter, self.job))
        plan = wanted(listing["chats"], self.held, False)
        assert len({chat["id"] for chat in plan}) == len(plan)

        def earlier():
            return [json.loads(outcome) for outcome in self.outcomes.values()]

        self.until_done(
            lambda: Fetch(self.tab.adapter, plan, self, self, earlier=earlier(), held=self.held).run(self.job)
        )
        self.unrest = self.fault_left = 0
        self.switch_back()
        outcomes = {outcome["id"]: outcome for outcome in earlier()}
        self.held |= {chat: outcome["held"] for chat, outcome in outcomes.items() if "held" in outcome}
        return None if listing["failure"] else {chat["id"] for chat in plan if is_missing(outcomes.get(chat["id"]))}

    def behind(self, versions):
        """The chats, still on the site, of which the folder lacks that version."""
        held = {chat: version_in(self.files[name]) for chat, name in self.names.items()}
        return {chat for chat, version in versions.items() if chat in self.mine and held.get(chat, 0) < version}


def version_in(text):
    return int(re.search(r"Version (\d+)\.", text)[1])


@pytest.mark.parametrize("site_id", declaring("lists", STANDINS))
def test_every_chat_ends_whole_and_once_or_is_named_as_missing(site_id):
    seen, wanted = Counter(), ["whole list", "delete", "rename", "switch", "killed", "pause"]
    for seed in range(SEEDS + 5):
        if seed >= SEEDS and all(seen[event] for event in wanted):  # the spare seeds are for a site's bad luck
            break
        world = World(site_id, seed)
        for unrest in (0.3, 0.1, 0.5):
            for _ in range(world.random.randint(0, 10)):
                world.change()
            at_the_start = dict(world.versions)
            missing = world.export(unrest)
            if missing is not None:
                seen["whole list"] += 1
                assert world.behind(at_the_start) <= missing, seed

        assert world.export(0) == set(), seed
        assert world.behind(world.versions) == set(), seed
        assert len({name.lower() for name in world.files}) == len(world.names), seed
        assert (world.export(0), world.reads) == (set(), 0), seed
        seen += world.seen
    assert all(seen[event] for event in wanted), seen
