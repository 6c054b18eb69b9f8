"""Run a copy against a stand-in that spoils some of its replies, and judge how it ends."""

import json
import re
from collections import Counter
from dataclasses import replace

from ctxport.core.errors import CtxPortError
from every_site.engine import STANDINS, Tab, TabHost, in_turns, said
from standins.chats import filler
from standins.scripted import HIDDEN
from standins.sites.github.threads import Comment, Event, Review, ReviewThread, Thread

TEXTS = [text[:40] + "." for text in filler(10)]
PAGE_SIZES = {"gemini": 2, "perplexity": 2, "poe": 50}  # two page by exchanges, and Poe has no second page
MOST_REQUESTS = 60
LONGEST_WAIT_MS = 120_000

# The codes of the warnings that tell of each harm.
MESSAGES_MISSING = {"partial", "maybe_partial", "named_but_absent", "pages_cut_short", "gap_not_fetched"}
MESSAGES_MISSING |= {"chain_broken", "chain_broken_above", "chain_broken_below", "comments_missing"}
MESSAGES_MISSING |= {"issue_cut_short", "issue_cut_short_by", "link_broken", "link_broken_above", "no_answers"}
OTHER_MESSAGES = {"branch_unknown", "version_unknown", "leaf_absent", "unlinked", "unlinked_answers", "without_ids"}
OTHER_MESSAGES |= {"flag_unknown"}


class Run:
    """A chat that takes several pages wherever the site pages."""

    text_missing = frozenset({"placeholder", "text_unread"})
    other_messages = frozenset(OTHER_MESSAGES)

    def __init__(self, site_id):
        self.site = STANDINS[site_id]()
        self.site.page_size = PAGE_SIZES.get(site_id, 5)
        self.chat = self.site.add_chat("Tides", TEXTS)
        self._read_whole(in_turns(TEXTS))

    def _read_whole(self, turns):
        self.replies = []
        self.site.inject("", self._record)
        whole = self.new_tab().read_by_id(self.chat)
        assert self.turns_of(whole) == turns
        self._turns, self._usual = turns, codes(whole)

    def _record(self, answer):
        self.replies.append(answer())
        return self.replies[-1]

    def new_tab(self):
        return Tab(self.site)

    def turns_of(self, conversation):
        return said(conversation)

    def misbehaviour(self, fault, kinds, times=None, after=0, *, is_understood=False):
        """What is wrong with how the copy ends, or None. It may end in an error of one of the `kinds`.

        A fault that `is_understood`, such as a status, must be told of even where it costs only the title.
        """

        def counted(answer):
            self.times_met += 1
            return fault(answer)

        self.times_met = 0
        self.site.heal()
        self.site.inject("", _hang, after=MOST_REQUESTS)
        self.site.inject("", counted, times, after)
        tab = self.new_tab()
        try:
            wrong = self._untold_harm(tab.read_by_id(self.chat), is_understood)
        except CtxPortError as error:
            wrong = None if error.kind in kinds else f"{error.kind} ({error.detail}), not {sorted(kinds) or 'a copy'}"
        if len(tab.host.requests) > MOST_REQUESTS or sum(tab.host.sleeps) > LONGEST_WAIT_MS:
            return f"a hang: {len(tab.host.requests)} requests, {sum(tab.host.sleeps)} ms of waiting"
        return wrong

    def _untold_harm(self, conversation, is_understood):
        turns, told = self.turns_of(conversation), codes(conversation) - self._usual
        if is_understood and conversation["title"] != "Tides" and "lacks_title" not in told:
            return "no title, and no warning of it"
        if turns == self._turns:
            return None
        if any(HIDDEN in text or (role, text) in self._turns for role, text in Counter(turns) - Counter(self._turns)):
            needed = self.other_messages
        elif len(turns) == len(self._turns) or not all(text for _, text in turns):
            needed = self.text_missing
        else:
            needed = MESSAGES_MISSING
        return None if told & needed else f"{[text[:12] for _, text in turns]} with the warnings {sorted(told)}"


class GitHubRun(Run):
    """A thread that takes further requests. Its replies are pages, so the engine runs in Chromium."""

    def __init__(self, kind, chromium):
        self._chromium = chromium
        self.site = STANDINS["github"]()
        comments = [Comment("grace", f"Comment {number}.") for number in range(14)]
        items = [item for comment in comments[1:-1] for item in (comment, Event())]
        resolved = ReviewThread("a.py", ["+b"], comments[-1:], True)
        items.append(Review(Comment("grace", ""), threads=[resolved]) if kind == "pull" else comments[-1])
        self.chat = self.site.add(Thread(kind, "Tides", comments[0], items))
        self._read_whole([("user", comment.body) for comment in comments])

    def new_tab(self):
        return ChromiumTab(self.site, self._chromium)

    def turns_of(self, conversation):
        """Without the labels and diffs that lead a comment."""
        return [(role, "".join(re.findall(r"Comment \d+\.", text))) for role, text in said(conversation)]


class ChromiumTab:
    def __init__(self, site, chromium, module="sites.github"):
        self.host = TabHost(site)
        self._chromium, self._module = chromium, module

    def read_by_id(self, chat_id):
        step = self._chromium.call("faults.in_chromium", "begin", self._module, self.host.origin(), chat_id)
        while "request" in step:
            self.host.requests.append(step["request"])
            try:
                reply = self.host.reply_to(step["request"])
            except CtxPortError as error:
                reply = {"error": error.kind}
            step = self._chromium.call("faults.in_chromium", "answer", reply)
        self.host.sleeps.append(step["slept"])
        if "conversation" not in step:
            raise CtxPortError(step["kind"], "GitHub", step["detail"])
        return step["conversation"]


def codes(conversation):
    return {notice["code"] for notice in conversation.get("notices", {}).values()}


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
