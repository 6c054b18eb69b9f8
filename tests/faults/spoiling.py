"""Run a copy against a stand-in that spoils some of its replies, and judge how it ends."""

import json
import re
from dataclasses import replace

from ctxport.core.errors import CtxPortError
from every_site.engine import STANDINS, Tab, in_turns, said
from standins.chats import filler

TEXTS = [text[:40] + "." for text in filler(10)]
PAGE_SIZES = {"gemini": 2, "perplexity": 2, "poe": 50}  # two page by exchanges, and Poe has no second page
MOST_REQUESTS = 60
LONGEST_WAIT_MS = 120_000
MISLEADING = ("empty", "internal", "not_a_conversation", "no_id_yet", "cancelled")


class Run:
    """A chat that takes several pages wherever the site pages."""

    def __init__(self, site_id):
        self.site = STANDINS[site_id]()
        self.site.page_size = PAGE_SIZES.get(site_id, 5)
        self.chat = self.site.add_chat("Tides", TEXTS)
        self.replies = []
        self.site.inject("", self._record)
        whole = Tab(self.site).read_by_id(self.chat)
        assert said(whole) == in_turns(TEXTS)
        self._usual_warnings = set(whole["warnings"])

    def _record(self, answer):
        self.replies.append(answer())
        return self.replies[-1]

    def misbehaviour(self, fault, times=None, after=0):
        """What is wrong with how the copy ends, or None."""
        self.site.heal()
        self.site.inject("", _hang, after=MOST_REQUESTS)
        self.site.inject("", fault, times, after)
        tab = Tab(self.site)
        try:
            conversation = tab.read_by_id(self.chat)
        except CtxPortError as error:
            conversation = None
            if error.kind in MISLEADING:
                return f"the error {error.kind}: {error.detail}"
        if len(tab.host.requests) > MOST_REQUESTS or sum(tab.host.sleeps) > LONGEST_WAIT_MS:
            return f"a hang: {len(tab.host.requests)} requests, {sum(tab.host.sleeps)} ms of waiting"
        if conversation and said(conversation) != in_turns(TEXTS) and not self._warns(conversation):
            return f"a wrong success: {[text[:12] for _, text in said(conversation)]}"
        return None

    def _warns(self, conversation):
        return set(conversation["warnings"]) - self._usual_warnings


def _hang(answer):
    raise TimeoutError


def keys_in(replies):
    return sorted({key for reply in replies for key in re.findall(r'"([A-Za-z_]\w{0,30})\\*": ?', reply.text)})


def renamed(key):
    """Wherever the key stands: in JSON, in JSON inside a string, or in a page."""

    def fault(answer):
        response = answer()
        return replace(response, body=re.sub(rf'"{key}(\\*":)', rf'"{key}_v2\1', response.text).encode())

    return fault


def repeating(reply):
    """The site ignores the cursor, and gives the same page again."""
    return lambda answer: reply


def positions_in(value, path=()):
    for index, item in enumerate(value if isinstance(value, list) and len(path) < 7 else []):
        if item is not None:
            yield (*path, index)
            yield from positions_in(item, (*path, index))


def payload_of(reply):
    """The arrays inside a batchexecute reply, which have positions in place of keys."""
    lines = reply.text.split("\n")
    return json.loads(json.loads(lines[3])[0][2]) if lines[0] == ")]}'" else None


def emptied(path):
    def fault(answer):
        response = answer()
        holder = payload = payload_of(response)
        if path not in positions_in(payload):
            return response
        for index in path[:-1]:
            holder = holder[index]
        holder[path[-1]] = None
        lines = response.text.split("\n")
        entry = json.loads(lines[3])[0]
        lines[3] = json.dumps([[*entry[:2], json.dumps(payload), *entry[3:]]])
        return replace(response, body="\n".join(lines).encode())

    return fault
