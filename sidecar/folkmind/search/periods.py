"""Reads the times that a query names, such as "yesterday" or "7 July 2023"."""

import re
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.calendar import Calendar
from folkmind.memory.ranking import DAY, HOUR, WEEK

_MOST_PERIODS = 4
_EPOCH = date(1970, 1, 1).toordinal()
_MONTH = 30 * DAY
_YEAR = 365 * DAY
# Things are often told some days after they happened, so a date reaches beyond its end.
_DATE_FADE = WEEK


class Period(NamedTuple):
    """The times after `start`, up to and including `end`."""

    start: float
    end: float
    fade: float = 0.0
    """For how long after the end a time still counts, less and less."""

    def fit(self, timestamps: NDArray[np.float64]) -> NDArray[np.float64]:
        """From 0 to 1, for timestamps that are after `start` and not after `end + fade`."""
        if not self.fade:
            return np.ones(len(timestamps))
        fading = 0.5 * (1 - (timestamps - self.end) / (self.fade + 1))
        return np.where(timestamps > self.end, fading, 1.0)


_LAST_NIGHT = (6 * HOUR, 36 * HOUR)
# From six in the evening to six in the morning, counted back from the coming midnight.
_LAST_NIGHT_ON_A_CALENDAR = (18 * HOUR, 30 * HOUR)
# Each is an age from which, and an age below which, a memory is meant.
_AGES_OF_PHRASES = {
    (0, HOUR): "just now, 刚才, 剛才, さっき, 방금",
    (0, DAY): """today, tonight, this morning, this afternoon, this evening, aujourd'hui, heute,
        hoy, hoje, oggi, vandaag, сегодня, 今天, 今日, 今朝, 今晚, 오늘""",
    _LAST_NIGHT: "last night, anoche, 昨晚, 昨夜, 어젯밤",
    (DAY, 2 * DAY): "yesterday, gestern, ayer, ontem, ieri, gisteren, вчера, 昨天, 昨日, 어제",
    (2 * DAY, 3 * DAY): """day before yesterday, avant-hier, vorgestern, anteayer, anteontem,
        eergisteren, позавчера, 前天, 一昨日, 그저께""",
    (0, WEEK): "this week, past week, 这周, 這週, 本周, 今週, 이번 주",
    (2 * DAY, 2 * WEEK): "last week, 上周, 上週, 上星期, 先週, 지난주",
    (0, _MONTH): "this month, past month, 这个月, 這個月, 今月, 이번 달",
    (2 * WEEK, 2 * _MONTH): "last month, 上个月, 上個月, 先月, 지난달",
    (_YEAR // 2, 2 * _YEAR): "last year, 去年, 昨年, 작년",
}
_AGES = {
    phrase.strip(): ages
    for ages, phrases in _AGES_OF_PHRASES.items()
    for phrase in phrases.split(",")
}
# In German and Dutch this word means "here".
_FRENCH_YESTERDAY = "hier"

_UNITS = {"hour": HOUR, "day": DAY, "week": WEEK, "month": _MONTH, "year": _YEAR}
_UNITS |= {"小时": HOUR, "天": DAY, "周": WEEK, "時間": HOUR, "日": DAY, "週間": WEEK, "일": DAY}
_NUMBERS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten",
        "一 两 三 四 五 六 七 八 九 十",
    )
    for number, word in enumerate(words.split(), 1)
} | {"a": 1, "an": 1, "二": 2}
_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS, 1)}

_MONTH_NAME = "|".join([*_MONTHS, "sept", *_MONTH_NUMBERS])
_DAY_NUMBER = r"[0-3]?[0-9]"
_ORDINAL = "(?:st|nd|rd|th)?"
_YEAR_NUMBER = "[12][0-9]{3}"
_SPACED_PHRASES = [phrase for phrase in _AGES if phrase[0] < "\u3000"]
_UNSPACED_PHRASES = [phrase for phrase in _AGES if phrase[0] >= "\u3000"]

# Compiled at first use, since most queries need neither.
_SPACED = rf"""\b(?:
        (?P<phrase>{"|".join(map(re.escape, [*_SPACED_PHRASES, _FRENCH_YESTERDAY]))})
      | (?P<number>[0-9]{{1,4}}|{"|".join(_NUMBERS)})\ (?P<unit>{"|".join(_UNITS)})s?\ ago
      | (?P<iso>{_YEAR_NUMBER}-[01][0-9](?:-[0-3][0-9])?)
      | (?:(?P<lead>in|during|of)\ |(?P<day>{_DAY_NUMBER}){_ORDINAL}\ (?:of\ )?)?
        (?P<month>{_MONTH_NAME})\b\.?
        (?:\ (?P<late_day>{_DAY_NUMBER}){_ORDINAL}\b)?
        (?:(?:,\ ?|\ of\ |\ )(?P<year>{_YEAR_NUMBER}))?
      | (?:in|during)\ (?P<lone_year>{_YEAR_NUMBER})(?!-)
    )\b"""
_UNSPACED = rf"""(?P<phrase>{"|".join(map(re.escape, _UNSPACED_PHRASES))})
      | (?<![0-9十])(?P<number>[0-9]{{1,4}}|[一二两三四五六七八九十])
        (?P<unit>{"|".join(_UNITS)})\ ?[前전]
      | (?<![0-9])(?:(?P<year>{_YEAR_NUMBER})[年년]\ ?)?(?P<month>[01]?[0-9])[月월]
        (?:\ ?(?P<day>{_DAY_NUMBER})[日号號일])?
      | (?<![0-9])(?P<lone_year>{_YEAR_NUMBER})[年년]"""
# Most queries name no time, and this is far quicker to rule out than the whole pattern.
_CUES = frozenset(
    [_FRENCH_YESTERDAY, "ago", *_MONTH_NAME.split("|")]
    + [re.split("[ -]", phrase)[-1] + ending for phrase in _SPACED_PHRASES for ending in ("", "'s")]
)
_YEAR_CUE = re.compile(_YEAR_NUMBER)


class NamedTimes(NamedTuple):
    periods: list[Period]
    relative: list[str]
    """The phrases that count back from now."""
    rest: str
    """The query without its times."""


def read_periods(
    query: str, words: list[str], now: float, language: str, calendar: Calendar
) -> NamedTimes:
    matches: list[re.Match[str]] = []
    rest = query.lower().replace("’", "'")
    if not _CUES.isdisjoint(map(str.lower, words)) or _YEAR_CUE.search(query):
        matches += re.finditer(_SPACED, rest, re.VERBOSE)
    if not query.isascii():
        matches += re.finditer(_UNSPACED, query, re.VERBOSE)
    periods, phrases = [], []
    for match in matches:
        if match["phrase"] == _FRENCH_YESTERDAY and language != "french":
            continue
        period = _period(match.groupdict(), now, calendar)
        if period is not None:
            rest = rest.replace(match[0], " ", 1)
            if match["phrase"] or match["unit"]:
                phrases.append(match[0])
        if period is not None and period not in periods:
            periods.append(period)
            if len(periods) == _MOST_PERIODS:
                break
    return NamedTimes(periods, phrases, rest)


def _period(found: dict[str, str | None], now: float, calendar: Calendar) -> Period | None:
    if phrase := found["phrase"]:
        return _aged(*_AGES.get(phrase, _AGES["yesterday"]), now, calendar)
    if (number := found["number"]) and (unit := found["unit"]):
        count = _NUMBERS.get(number) or int(number)
        # Days are counted as a prompt's labels count them; longer units are meant loosely.
        slack = 0 if _UNITS[unit] <= DAY else 0.5
        return _aged((count - slack) * _UNITS[unit], (count + 1) * _UNITS[unit], now, calendar)
    if year := found["lone_year"]:
        return _dated(now, int(year))
    if iso := found.get("iso"):
        return _dated(now, *map(int, iso.split("-")))
    month, day, year = found["month"] or "", found["day"] or found.get("late_day"), found["year"]
    # Alone, "may" and "march" are verbs, and April and June are people.
    if not (month.isdigit() or day or year or found.get("lead") in ("in", "during")):
        return None
    month_number = _MONTH_NUMBERS.get(month[:3]) or int(month)
    return _dated(now, int(year) if year else None, month_number, int(day) if day else None)


def _aged(youngest: float, oldest: float, now: float, calendar: Calendar) -> Period:
    if calendar.day_length and (youngest, oldest) == _LAST_NIGHT:
        return Period(*calendar.days(*_LAST_NIGHT_ON_A_CALENDAR, now))
    in_days = not (youngest % DAY or oldest % DAY)
    return Period(*(calendar.days if in_days else calendar.span)(youngest, oldest, now))


def _dated(
    now: float, year: int | None, month: int | None = None, day: int | None = None
) -> Period | None:
    """Timestamps are read as Unix time in UTC. Without a year, the latest such date is meant."""
    try:
        if year is None:
            today = date.fromordinal(_EPOCH + int(now // DAY))
            year = today.year - ((month or 1, day or 1) > (today.month, today.day))
        first = date(year, 1 if month is None else month, 1 if day is None else day).toordinal()
        if month is None:
            after = date(year + 1, 1, 1).toordinal()
        elif day is None:
            after = date(year + month // 12, month % 12 + 1, 1).toordinal()
        else:
            after = first + 1
    except (ValueError, OverflowError):
        return None
    return Period((first - _EPOCH) * DAY - 1, (after - _EPOCH) * DAY - 1, _DATE_FADE)
