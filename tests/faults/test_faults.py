"""A copy ends whole, with a warning, or in a named error: never in a wrong success or a hang."""

import os
import random

import pytest

from every_site.engine import STANDINS
from faults.known_gaps import KNOWN_GAPS
from faults.spoiling import Run, emptied, keys_in, payload_of, positions_in, renamed, repeating
from standins import faults

SEED = os.environ.get("CTXPORT_SEED", "1")
FAULTS = {
    "dropped": faults.dropped(),
    "truncated": faults.truncated(),
    "cut short": faults.cut_short(),
    "stalled": faults.stalled(),
    "429": faults.rate_limit(),
    "429 for a second": faults.rate_limit(1),
    "429 for a day": faults.rate_limit(86_400),
    "a challenge": faults.challenge(),
    "HTML in a 200": faults.challenge(200),
    "an error in a 200": faults.status(200),
    "an empty object": faults.status(200, body={}),
    "an empty list": faults.status(200, body=[]),
} | {str(code): faults.status(code) for code in (401, 403, 404, 500, 502, 503)}


@pytest.fixture(params=[site_id for site_id in STANDINS if site_id != "github"])
def run(request):
    return Run(request.param)


def none_of(run, outcomes):
    """`outcomes` is keyed by tuples that start with the name of the case."""
    wrong = {case: outcome for case, outcome in outcomes.items() if outcome}
    known = KNOWN_GAPS.get(run.site.id, ())
    found = [f"{case}: {outcome}" for case, outcome in wrong.items() if case[0] not in known]
    assert not found, "\n".join(found)
    if wrong:
        pytest.xfail(", ".join(sorted({case[0] for case in wrong})))


def test_each_fault_at_each_request(run):
    none_of(
        run,
        {
            (name, after, times): run.misbehaviour(fault, times, after)
            for name, fault in FAULTS.items()
            for after in range(len(run.replies))
            for times in (1, None)
        },
    )


def test_faults_at_random(run):
    possible = [fault for name, fault in FAULTS.items() if name not in KNOWN_GAPS.get(run.site.id, ())]

    def weather(seed):
        dice = random.Random(seed)
        return lambda answer: dice.choice(possible)(answer) if dice.random() < 0.3 else answer()

    seeds = [f"{SEED} {run.site.id} {number}" for number in range(60)]
    none_of(run, {("seed", seed): run.misbehaviour(weather(seed)) for seed in seeds})


def test_a_repeating_page(run):
    none_of(
        run,
        {
            ("repeat", index, times): run.misbehaviour(repeating(reply), times, index + 1)
            for index, reply in enumerate(run.replies)
            for times in (1, None)
        },
    )


def test_each_field_renamed(run):
    none_of(run, {(key,): run.misbehaviour(renamed(key)) for key in keys_in(run.replies)})


def test_each_position_emptied():
    run = Run("gemini")
    paths = {path for reply in run.replies for path in positions_in(payload_of(reply))}
    assert len(paths) > 20
    none_of(run, {("position", path): run.misbehaviour(emptied(path)) for path in sorted(paths)})
