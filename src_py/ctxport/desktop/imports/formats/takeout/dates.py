"""The page's dates, which are in the account's language and time zone."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

_OFFSET = re.compile(r"(?:GMT|UTC)\s?([-+−–])(\d\d?)(?:[:.]?(\d\d))?")
_ZONE = re.compile(r"(?<![A-Za-z])[A-ZČİ]{3,5}(?![A-Za-z])")
_CLOCK = re.compile(r"(?<![\d.])(\d\d?)[:.](\d\d)[:.](\d\d)(?![\d.])")
_AMBIGUOUS = {"AST": -4, "CST": -6, "GST": 4, "IST": 5.5}
"""Each with its likeliest hours."""
_LAST_YEAR = 2200  # a later one is of another calendar


class Dates:
    def __init__(self) -> None:
        self._parsers: dict[str, Any] = {}
        self._offsets: dict[str, timedelta | None] = {zone: timedelta(hours=n) for zone, n in _AMBIGUOUS.items()}
        self._last: tuple[str, datetime | None] = ("", None)
        self._unreadable: set[str] = set()
        """Their shapes. A failure tries every language, which is slow."""

    def read(self, text: str) -> tuple[str, str]:
        """The time in ISO 8601, or `""`; and a warning, where it is in doubt."""
        offset, zone = _OFFSET.search(text), _ZONE.search(text)
        found = offset or zone
        local = self._local(text.replace(found[0], " ").replace("[ ]", "") if found else text)
        if local is None or local.year > _LAST_YEAR:
            return "", f"Times such as {text!r} could not be read. Takeout's JSON has exact ones."
        if offset:
            ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * (1 if offset[1] == "+" else -1)
            return (local - ahead).replace(tzinfo=UTC).isoformat(), ""
        known = self._offset_of(zone[0]) if zone else None
        time = (local - (known or timedelta())).replace(tzinfo=UTC).isoformat()
        if zone and known is not None and zone[0] not in _AMBIGUOUS:
            return time, ""
        return time, f"Times may be some hours off: the zone in {text!r} is not certain. Takeout's JSON has exact ones."

    def _local(self, text: str) -> datetime | None:
        """Parsing is slow, and the page is in order of time. So the day and its half are parsed, and then kept."""
        clock = _CLOCK.search(text)
        if not clock:
            return self._parsed(text)
        hours, minutes, seconds = map(int, clock.groups())
        base = 12 if hours == 12 else 1  # before AM or PM, 12 does not count as the other hours do
        day = text.replace(clock[0], f"{base}:00:00")
        if self._last[0] != day:
            self._last = day, self._parsed(day)
        start = self._last[1]
        return start and start + timedelta(hours=hours - base, minutes=minutes, seconds=seconds)

    def _offset_of(self, zone: str) -> timedelta | None:
        if zone not in self._offsets:
            noon = self._parsed(f"2000-01-01 12:00:00 {zone}")
            self._offsets[zone] = noon.utcoffset() if noon else None
        return self._offsets[zone]

    def _parsed(self, text: str) -> datetime | None:
        """No language's date in figures has the month first."""
        from dateparser.date import DateDataParser  # it takes half a second to load

        text = " ".join(text.split())
        order, shape = "YMD" if re.match(r"\d{4}", text) else "DMY", re.sub(r"\d+", "0", text)
        if shape in self._unreadable:
            return None
        if order not in self._parsers:
            settings: Any = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
            self._parsers[order] = DateDataParser(settings=settings, try_previous_locales=True)
        moment: datetime | None = self._parsers[order].get_date_data(text).date_obj
        if moment is None:
            self._unreadable.add(shape)
        return moment
