"""Bulk work against a site that enforces its budget, on a clock that never waits."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxport.core.http.pace import Pace, idle_clock
from ctxport.sites.chatgpt import MANIFEST
from standins.budget import ReadBudget

MINUTE = 60_000


class World:
    def __init__(self):
        self.now = 1_800_000_000_000
        self.clock = idle_clock()
        self.site = ReadBudget(150, 60, lambda: self.now / 1000)

    def pace(self):
        self.clock = json.loads(json.dumps(self.clock))  # as after a restart
        return Pace(MANIFEST["pacing"], self.clock, self.now)

    def read(self):
        self.pace().count("read")
        return self.site.spend() == 0

    def read_in_bulk(self, count):
        for _ in range(count):
            self.now += self.pace().wait_ms("read")
            assert self.pace().wait_ms("read") == 0
            assert self.read()

    def left_for_the_user(self):
        return next(count for count in range(151) if self.site.spend())


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["bulk", "copies", "minutes"]), st.integers(1, 130)), max_size=8))
def test_bulk_work_leaves_a_third_whatever_came_before(steps):
    world = World()
    for step, count in steps:
        if step == "minutes":
            world.now += count * MINUTE
        elif step == "bulk":
            world.read_in_bulk(count)
        else:
            for _ in range(count):
                world.read()
    world.read_in_bulk(1)
    assert world.left_for_the_user() >= 50


def test_the_user_can_open_a_chat_every_three_minutes_for_the_whole_of_a_long_export():
    world = World()
    for _ in range(500):
        began = world.now
        world.read_in_bulk(2)
        if world.now - began >= 3 * MINUTE:
            assert world.site.spend() == 0  # in the site's own page, which CtxPort does not see
    assert world.site.lowest >= 49


@pytest.mark.parametrize("before", [0, 60, 200])
@pytest.mark.parametrize("count", [1, 90, 110, 1000])
def test_the_estimate_is_what_it_takes(before, count):
    world = World()
    world.read_in_bulk(before)
    began, estimate = world.now, world.pace().time_for(count)
    world.read_in_bulk(count)
    assert world.now - began == pytest.approx(estimate, abs=3 * MANIFEST["pacing"]["interval_ms"])


def test_once_the_site_says_that_all_is_spent_the_user_s_third_grows_back_first():
    world = World()
    assert world.left_for_the_user() == 150
    world.pace().hold("read", world.now + MINUTE, True)
    assert world.pace().wait_ms("list") <= 0
    world.read_in_bulk(1)
    assert world.left_for_the_user() >= 50


def test_a_hold_on_lists_leaves_reads_alone():
    world = World()
    world.pace().hold("list", world.now + MINUTE, False)
    assert (world.pace().wait_ms("list"), world.pace().wait_ms("read")) == (MINUTE, 0)


def test_setting_the_computer_s_time_back_does_not_lengthen_a_wait():
    world = World()
    world.read_in_bulk(120)
    wait = world.pace().wait_ms("read")
    world.now -= 365 * 24 * 60 * MINUTE
    assert world.pace().wait_ms("read") == wait == 90_000
