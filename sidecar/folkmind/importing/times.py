"""Reads a time given as seconds or as a date. A date without a zone is UTC on every machine."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from folkmind.importing.cells import plain, read_number
from folkmind.importing.findings import Unreadable

# Spelt out, since strptime's month names follow the locale.
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_CLOCK = (
    r"(?:,?[ t]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>am|pm)?)? ?(?:z|utc|gmt)?"
)
_YEAR_LAST = re.compile(rf"(?P<first>\d\d?)[/-](?P<next>\d\d?)[/-](?P<year>\d{{4}}){_CLOCK}")
_DATES = (
    re.compile(rf"(?P<year>\d{{4}})[/.年-](?P<month>\d\d?)[/.月-](?P<day>\d\d?)日?{_CLOCK}"),
    re.compile(rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{{4}}){_CLOCK}"),
    re.compile(rf"(?P<day>\d\d?)[ -](?P<month>[a-z]{{3,9}})[.,]?[ -](?P<year>\d{{4}}){_CLOCK}"),
    re.compile(rf"(?P<month>[a-z]{{3,9}})\.? (?P<day>\d\d?),? (?P<year>\d{{4}}){_CLOCK}"),
    _YEAR_LAST,
)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CURE = "write seconds, or a date such as 2024-01-31 or 2024-01-31 18:30"
# As seconds, these would be tens of thousands of years away.
_FINER_UNITS = (("milliseconds", 10**3), ("microseconds", 10**6))


def day_comes_first(values: Iterable[object]) -> bool | None:
    """Whether a file's dates such as 03/04/2024 start with the day. None if they do not show it."""
    texts = {value for value in values if isinstance(value, str)}
    dates = (_YEAR_LAST.fullmatch(plain(text)) for text in texts)
    orders = {_own_order(date) for date in dates if date} - {None}
    return orders.pop() if len(orders) == 1 else None


def is_date(text: str) -> bool:
    return bool(re.search(r"\d[-/:年w]\d|\d[./]\d+[./]\d{4}|[a-z]{3}", plain(text)))


def read_time(value: object, day_first: bool | None) -> float:
    if not isinstance(value, str):
        return read_number(value)
    text = plain(value)
    if is_date(text):
        return (_read_date(text, day_first) - _EPOCH) // timedelta(seconds=1)
    if grouped := _GROUPED.fullmatch(text):
        digits = text.replace(grouped[1], "")
        if grouped[1] in ",." and not grouped[2]:
            raise Unreadable(f"could be {digits} seconds or a decimal; write whole seconds")
        text = digits
    try:
        return read_number(text)
    except Unreadable:
        raise Unreadable(f"is not a time; {_CURE}") from None


def from_finer_unit(time: float) -> tuple[int, str] | None:
    """The seconds and the unit's name, if `time` is a present-day Unix time in a finer unit."""
    for unit, per_second in _FINER_UNITS:
        if 10**9 <= time / per_second < 10**10:
            return math.floor(time / per_second), unit
    return None


def _own_order(date: re.Match[str]) -> bool | None:
    return True if int(date["first"]) > 12 else False if int(date["next"]) > 12 else None


def _read_date(text: str, day_first: bool | None) -> datetime:
    try:
        for pattern in _DATES:
            if date := pattern.fullmatch(text):
                return _from_parts(date, day_first)
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        raise Unreadable(f"is not a time; {_CURE}") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _from_parts(date: re.Match[str], day_first: bool | None) -> datetime:
    if date.re is _YEAR_LAST:
        day, month = int(date["first"]), int(date["next"])
        if day_first is None and day != month:
            raise Unreadable(
                "could start with the day or the month, and the file's other dates do not "
                "settle it; write the year first, as in 2024-01-31"
            )
        if not day_first:
            day, month = month, day
    else:
        day, month = int(date["day"]), _month_number(date["month"])
    hour, minute, second = (int(date[part] or 0) for part in ("hour", "minute", "second"))
    if date["half"]:
        hour = hour % 12 + (12 if date["half"] == "pm" else 0)
    return datetime(int(date["year"]), month, day, hour, minute, second, tzinfo=UTC)


def _month_number(month: str) -> int:
    if month.isdigit():
        return int(month)
    return [name.startswith(month) for name in _MONTHS].index(True) + 1
