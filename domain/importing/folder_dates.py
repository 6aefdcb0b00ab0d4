"""Finds the date in a folder's name, however it is spelled."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from domain.importing.vocabulary import plain, trimmed

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_MONTH = rf"(?<![a-z])(?P<name>{'|'.join([*_MONTHS, 'sept', *(month[:3] for month in _MONTHS)])})(?![a-z])"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_BREAK = r"[-., ]{0,2}"
# A time of day or a serial number may follow a date. A round number there may be a load.
_TIME = r"(?:[-_. T]?(?![1-9]\d?000+(?!\d))[0-2]\d(?:[-_.:h]?[0-5]\d){1,2}(?:\.?\d{3,9})?Z?(?!\d))?(?:[-_. ]0\d+)*"
STAMP = re.compile(rf"(?<!\d)20\d\d[-_. ]?(?:0[1-9]|1[0-2])[-_. ]?[0-3]\d{_TIME}(?!\d)", re.IGNORECASE)
_CLOCK = re.compile(r"(20\d\d[-_. ]?[01]\d[-_. ]?[0-3]\d)[-_. T]?([0-2]\d[0-5]\d[0-5]\d)(?!\d)")
_SPELLINGS = [
    re.compile(rf"(?<![\d.]){spelling}(?!\d|\.\d)", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}[-. ]?(?P<month>[01]\d)[-. ]?(?P<day>[0-3]\d){_TIME}",
        rf"{_YEAR}-(?P<month>[01]?\d)-(?P<day>[0-3]?\d)",
        rf"(?:{_YEAR} ?[年년] ?)?(?P<month>[01]?\d) ?[月월] ?(?P<day>[0-3]?\d) ?[日일]",
        rf"(?P<first>[0-3]?\d)(?P<mark>[-. ])(?P<second>[0-3]?\d)(?P=mark){_YEAR}",
        rf"(?<![a-z]){_DAY}{_BREAK}{_MONTH}(?:{_BREAK}{_YEAR})?",
        rf"{_MONTH}{_BREAK}{_DAY}(?:{_BREAK}{_YEAR})?",
    )
]
_MONTH_ALONE = re.compile(rf"{_MONTH}(?:{_BREAK}{_YEAR})?|\d{{4}}-[01]\d|[01]?\d ?[月월]", re.IGNORECASE)


class DatedName(NamedTuple):
    rest: str
    # As YYYY-MM-DD, or as it is written where that does not tell the day. Empty if the name has no date.
    day: str


def without_round_times(names: Collection[str]) -> dict[str, str]:
    """By name, its plain form without a round time after its date. Beside 110100, 110000 is a time and no load."""
    texts = {name: plain(name) for name in names}
    if all(found[2].endswith("0000") for text in texts.values() for found in _CLOCK.finditer(text)):
        return texts
    return {name: _CLOCK.sub(lambda f: f[1] if f[2].endswith("0000") else f[0], text) for name, text in texts.items()}


def take_dates(names: Sequence[str], logged: date | None) -> list[DatedName]:
    """Each name less its date. The names settle each other's missing years, and their order of day and month.

    A date without a year is the one nearest to another name's date or to `logged`, or else the latest that is past.
    """
    texts = without_round_times(names).items()
    found = {name: next(filter(None, (each.search(text) for each in _SPELLINGS)), None) for name, text in texts}
    spelled = [each.groupdict() for each in found.values() if each]
    day_first = _day_comes_first(spelled)
    whole = [day for parts in spelled if parts["year"] and (day := _day(parts, int(parts["year"]), day_first))]
    near = max(whole, default=logged)
    dated = {name: _dated(name, match, day_first, near) for name, match in found.items()}
    # One May may be a machine, but beside a June it is a visit.
    months = [name for name in found if _MONTH_ALONE.fullmatch(name)]
    dated |= {name: DatedName("", name) for name in months if len(months) > 1 and not found[name]}
    return [dated[name] for name in names]


def _dated(name: str, found: re.Match[str] | None, day_first: bool | None, near: date | None) -> DatedName:
    if not found:
        return DatedName(name, "")
    parts = found.groupdict()
    rest = trimmed(f"{found.string[: found.start()]} {found.string[found.end() :]}")
    if "first" in parts and day_first is None and parts["first"] != parts["second"]:
        return DatedName(rest, found[0])
    around = near or date.today()
    years = [int(parts["year"])] if parts["year"] else range(around.year - 1, around.year + 2)
    days = [day for year in years if (day := _day(parts, year, day_first))]
    if not (near or parts["year"]):
        days = [day for day in days if day <= around]
    nearest = min(days, key=lambda day: abs(day - around), default=None)
    return DatedName(rest, nearest.isoformat()) if nearest else DatedName(name, "")


def _day_comes_first(spelled: Sequence[dict[str, str]]) -> bool | None:
    """In dates such as 03-04-2026. None where nothing tells. Those who write points put the day first."""
    numeric = [parts for parts in spelled if "first" in parts]
    if any(int(parts["second"]) > 12 for parts in numeric):
        return False
    return True if any(int(parts["first"]) > 12 or parts["mark"] == "." for parts in numeric) else None


def _day(parts: dict[str, str], year: int, day_first: bool | None) -> date | None:
    """None for a day that the calendar lacks."""
    if "first" in parts:
        day, month = (parts["first"], parts["second"]) if day_first else (parts["second"], parts["first"])
    elif "name" in parts:
        day = parts["day"]
        month = str([month[:3] for month in _MONTHS].index(parts["name"][:3].casefold()) + 1)
    else:
        day, month = parts["day"], parts["month"]
    try:
        return date(year, int(month), int(day))
    except ValueError:
        return None
