"""Timers that start the worker if it has been stopped."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from typing_extensions import TypedDict

from ctxport.browser.api import ChromeEvent
from ctxport.browser.window import chrome


class Alarm(Protocol):
    name: str


class Schedule(TypedDict):
    periodInMinutes: float


class Alarms(Protocol):
    onAlarm: ChromeEvent[Callable[[Alarm], object]]

    def create(self, name: str, schedule: Schedule, /) -> Awaitable[None]: ...


alarms: Alarms = chrome.alarms


def stop_alarm(name: str) -> None:
    chrome.alarms.clear(name)
