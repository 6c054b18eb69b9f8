"""A copy ends whole, with the warning for what it lacks, or in the error for its cause. It never hangs."""

import functools
import itertools
import os
import random
from typing import NamedTuple

import pytest

from every_site.engine import STANDINS
from faults.spoiling import GitHubRun, Run, emptied, keys_in, payload_of, positions_in, renamed, repeating
from parity import InChromium
from standins import faults

SEED = os.environ.get("CTXPORT_SEED", "1")


class Case(NamedTuple):
    fault: object
    kind: str
    passes: bool = False
    """Once is not enough to end a copy."""
    is_understood: bool = True
    """False for JSON of another shape, which can pass for a chat without a title."""


CASES = {
    "dropped": Case(faults.dropped(), "offline"),
    "truncated": Case(faults.truncated(), "offline"),
    "cut short": Case(faults.cut_short(), "changed"),
    "stalled": Case(faults.stalled(), "timeout"),
    "429": Case(faults.rate_limit(), "rate_limited"),
    "429 for a second": Case(faults.rate_limit(1), "rate_limited", passes=True),
    "429 for a day": Case(faults.rate_limit(86_400), "rate_limited"),
    "a challenge": Case(faults.challenge(), "challenge"),
    "HTML in a 200": Case(faults.challenge(200), "challenge"),
    "an error in a 200": Case(faults.status(200), "changed", is_understood=False),
    "an empty object": Case(faults.status(200, body={}), "changed", is_understood=False),
    "an empty list": Case(faults.status(200, body=[]), "changed", is_understood=False),
    "401": Case(faults.status(401), "signed_out"),
    "403": Case(faults.status(403), "forbidden"),
    "404": Case(faults.status(404), "not_found"),
} | {str(code): Case(faults.status(code), "server_error", passes=True) for code in (500, 502, 503)}

# Where a site gives a reply another meaning: by site and case, the other kind that is right.
_NO_TOKEN = dict.fromkeys(["an error in a 200", "an empty object", "an empty list"], "signed_out")
OWN_KINDS = {
    # A visitor's session is a 200 without a token, and a session's route that is gone says nothing of the chat.
    "chatgpt": _NO_TOKEN | {"accessToken": "signed_out", "404": "changed"},
    "gemini": _NO_TOKEN | {"SNlM0e": "signed_out"},  # and so is a visitor's page here
    "grok": {"403": "signed_out"},
    "kimi": {"403": "signed_out"},
    "aistudio": _NO_TOKEN,
    "librechat": {"repeat": "signed_out"},  # its first reply is a refusal, since the token has yet to be borrowed
    "notebooklm": _NO_TOKEN | {"SNlM0e": "signed_out", "repeat": "signed_out"},  # a call's reply, in the page's place
    "perplexity": {"403": "signed_out"},
    "mistral": {"403": "changed", "404": "changed"},  # the fallback is asked next, and the site rejects its form
}
GITHUB = ["issues", "pull", "discussions"]


@pytest.fixture(scope="module")
def chromium(shared_user):
    shared_user.open("https://github.com/robots.txt")  # which a page's links are relative to
    return InChromium(shared_user.driver, "faults.in_chromium", "ctxport.sites.github")


@pytest.fixture(params=[site_id for site_id in STANDINS if site_id != "github"] + [f"github {k}" for k in GITHUB])
def run(request):
    site_id, _, kind = request.param.partition(" ")
    return GitHubRun(kind, request.getfixturevalue("chromium")) if kind else Run(site_id)


def kinds(run, name, usual):
    return {usual, OWN_KINDS.get(run.site.id, {}).get(name, usual)}


def none_of(outcomes):
    found = [f"{case}: {outcome}" for case, outcome in outcomes.items() if outcome]
    assert not found, "\n".join(found)


def test_each_fault_at_each_request(run):
    outcomes = {}
    for (name, case), after in itertools.product(CASES.items(), range(len(run.replies))):
        allowed = kinds(run, name, case.kind)
        attempt = functools.partial(run.misbehaviour, case.fault, after=after, is_understood=case.is_understood)
        outcomes[name, after, "from then on"] = attempt(allowed)
        if case.passes or run.times_met > 1:  # or the same would happen again
            outcomes[name, after, "once"] = attempt(set() if case.passes else allowed, 1)
    none_of(outcomes)


def test_faults_at_random(run):
    def outcome(seed):
        dice, met = random.Random(seed), set()

        def weather(answer):
            if dice.random() >= 0.3:
                return answer()
            name = dice.choice(list(CASES))
            met.update(kinds(run, name, CASES[name].kind))
            return CASES[name].fault(answer)

        return run.misbehaviour(weather, met)

    seeds = [f"{SEED} {run.site.id} {number}" for number in range(20 if run.site.id == "github" else 60)]
    none_of({("seed", seed): outcome(seed) for seed in seeds})


def test_a_repeating_page(run):
    none_of(
        {
            ("repeat", index, times): run.misbehaviour(
                repeating(reply), kinds(run, "repeat", "changed"), times, index + 1
            )
            for index, reply in enumerate(run.replies)
            for times in (1, None)
        },
    )


def test_each_field_renamed(run):
    none_of({(key,): run.misbehaviour(renamed(key), kinds(run, key, "changed")) for key in keys_in(run.replies)})


@pytest.mark.parametrize("site_id", ["gemini", "notebooklm"])
def test_each_position_emptied(site_id):
    run = Run(site_id)
    run.text_missing |= {"unfinished"}  # an exchange without its answer is how Gemini keeps a stopped one
    run.other_messages |= {"placeholder"}  # which says that the draft on screen is not known
    paths = {path for reply in run.replies for path in positions_in(payload_of(reply))}
    assert len(paths) > 20
    none_of({("position", path): run.misbehaviour(emptied(path), {"changed"}) for path in sorted(paths)})
