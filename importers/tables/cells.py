"""Figures as people type them: grouped digits, either decimal mark, a unit, or a sign that there is no value."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from domain.study.units import direction_of_unit, is_unit
from importers.numbers import parse_duration
from importers.reading import BadInput

_MISSING = re.compile(
    r"[-–—―ー−?.]{0,3}|#?n[/.]?a\.?|nan|∞|\ufffd|null|nil|not (?:run|tested)|なし|없음", re.IGNORECASE
)
_PLAIN = re.compile(r"[0-9]+(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?")
# An atomic group, since the Python 3.11.2 of Debian 12 gets a possessive quantifier on a group wrong.
_FIGURE = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>(?:\d+(?>(?:[.,'’]\d+| \d{3}(?!\d))*)\.?|[.,]\d+))(?P<exponent>[eE][-+]?\d+)?"
    r"(?: ?(?:±|\+/-) ?(?P<inner>[\d.,]+%?))? ?(?P<unit>(?:[^\W\d_]|[%/×])(?:[^\W\d_]|[ /.]){0,23}?)?"
    r"(?: ?\(?(?:±|\+/-) ?(?P<outer>[\d.,]+ ?[^\s()]{0,8})\)?)?(?: ?\((?P<remark>[^()]{1,40})\))?[*†]{0,3}"
)
# Signs of approximation before a figure, and medals and ticks around it.
_ORNAMENTS = re.compile(r"^(?:[~≈約약] ?)|\s*[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f300-\U0001faff]+\s*")
# The marks of footnotes. Normalising would turn the raised and circled ones into digits.
_NOTE_MARKS = re.compile(
    r"(?<=\S)(?:(?<!\b10)(?<!\b2)[⁰¹²³⁴-⁹]{1,2}| ?[①-⑳]| ?\[[\d¹²³⁴-⁹]{1,2}\]| ?\{\d{1,2}\}"
    r"| ?\(?(?:[※†‡]|(?<!\d)\*)\d{1,2}\)?| ?※)$"
)
# Normalising would turn these into digits of the number too.
_FRACTION_OR_POWER = re.compile(r"[²³¹¼-¾⁰-₉⅐-↉①-⓿㈠-㊿]")
_MYRIADS = re.compile(r"([千万億천만억])(?: ?(?=\D)|$)")
_MYRIAD_FACTORS = {"千": 1e3, "万": 1e4, "億": 1e8, "천": 1e3, "만": 1e4, "억": 1e8}
_SPAN = re.compile(r"[~≈+-]?\d[\d.,]* ?[^\W\d]{0,3} ?(?:[-–—~〜～]|to) ?(\d.*)")
_BOUND = re.compile(r"[<>≤≥＜＞]=? ?(\d.*)")
_COMPARING_REMARK = re.compile(r"[-+x×].*|.*\d ?[%x×倍배].*")
_THOUSANDS = re.compile(r"([kKM])(?: (?=\w+/|(?i:[rqt]ps|iops)$)|(?=(?:req|ops?)/)|(?<=k)(?=/)|$)")
_SPELLINGS = {"倍": "×", "배": "×", "kb": "KB", "mb": "MB", "gb": "GB"}
_COUNTERS = ("×", "件", "回", "個", "건", "회", "개")
_DURATION = re.compile(
    r"\d+(?::\d\d){1,2}(?:[.,]\d+)?|\d+:\d\.\d+"
    r"|(?:\d+ ?h ?)?\d+ ?m(?:in)? ?\d+(?:[.,]\d+)? ?s|\d+ ?h ?\d+ ?m(?:in)?"
)
_REMARK = re.compile(r" ?\([^()]*\)$")
_DURATION_WORDS = str.maketrans("分분秒초", "mmss")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# Groups of two are the Indian style.
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\1)*\d{3}")
_DAY = re.compile(r"(?<![\d.])(\d{4}|\d\d?)([-/.年년]) ?(\d\d?)(?:\2|[月월]) ?(\d{4}|\d\d?)(?![\d.])")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_LONGEST = 80
_OTHER_MARK = {".": ",", ",": "."}


class Exact(str):
    """A cell that a spreadsheet holds as a number, so that its point is a decimal mark. A unit may follow a space."""


class CellFigure(NamedTuple):
    value: float
    unit: str = ""
    # The decimal mark that this spelling proves the writer uses.
    proves: str = ""
    # The mark in a figure such as 1,234. `value` takes it for a decimal mark.
    doubtful: str = ""
    # What follows a ±, as it is written.
    margin: str = ""

    def settled(self, decimal: str) -> float:
        return float(round(self.value * 1000)) if self.doubtful not in ("", decimal) else self.value


@lru_cache(maxsize=65536)
def tidy(name: str) -> str:
    """Names that look alike are alike: spacing, composed accents and full-width letters make no difference."""
    return " ".join(unicodedata.normalize("NFC", name).translate(_FULL_WIDTH).split())


def parse_day(cell: str, *, day_first: bool = False) -> str:
    """The day of a date or a time stamp as YYYY-MM-DD; empty if the cell gives none."""
    if not (found := _DAY.search(cell[:_LONGEST])):
        return ""
    first, second, third = (int(found[group]) for group in (1, 3, 4))
    year_last = (third, second, first) if day_first else (third, first, second)
    year, month, day = (first, second, third) if first > 31 else year_last
    try:
        return datetime.date(year, month, day).isoformat() if year > 1900 else ""
    except ValueError:
        return ""


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def count_figures(cells: Iterable[str]) -> int:
    return sum(map(bool, map(parse_figure, cells)))


@lru_cache(maxsize=65536, typed=True)
def parse_figure(cell: str) -> CellFigure | None:
    if len(cell) > _LONGEST:
        return None
    if isinstance(cell, Exact):
        number, _, unit = cell.partition(" ")
        return CellFigure(float(number), unit)
    # Most cells are plain numbers, and need no more than this.
    if _PLAIN.fullmatch(cell):
        return CellFigure(float(cell), "", "." if "." in cell else "")
    text = _NOTE_MARKS.sub("", cell)
    if not text.isascii() or text[:1] == "~":
        if _FRACTION_OR_POWER.search(text):
            return None
        text = _ORNAMENTS.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"))
    if _DURATION.fullmatch(duration := _REMARK.sub("", text).translate(_DURATION_WORDS)):
        mark = re.search(r"[.,]", duration)
        return CellFigure(parse_duration(duration), "s", mark[0] if mark else "")
    # Brackets round a bare number may be an accountant's minus, but round a time or a rate they only set it apart.
    if text[:1] == "(" and text[-1] == ")" and (inner := parse_figure(text[1:-1])) and direction_of_unit(inner.unit):
        return inner
    found = _FIGURE.fullmatch(text)
    return _figure_of(found) if found else None


def _figure_of(found: re.Match[str]) -> CellFigure | None:
    """The figure in a match of `_FIGURE`, or None if its digits or its unit show that it is none."""
    if not (plain := _without_groups(found["digits"].removesuffix("."))):
        return None
    digits, proves = plain
    value = float(found["sign"] + digits + (found["exponent"] or ""))
    unit = (found["unit"] or "").strip()
    unit = _SPELLINGS.get(unit, unit)
    margin = found["inner"] or found["outer"] or ""
    if myriad := _MYRIADS.match(unit):
        # 1,200万 has thousands as surely as 1.200万 has decimals.
        value *= 1000 if "," in found["digits"] and _EITHER_WAY.fullmatch(found["digits"]) else 1
        return parse_figure(f"{value * _MYRIAD_FACTORS[myriad[1]]:.6f}".removesuffix(".000000") + unit[myriad.end() :])
    if _is_name(unit, found["remark"]):
        return None
    if (prefix := _THOUSANDS.match(unit)) and unit != "M":
        value = float(f"{value * (1e6 if prefix[1] == 'M' else 1000):.12g}")
        unit = unit[prefix.end() :]
        margin = ""
    elif not found["exponent"] and _EITHER_WAY.fullmatch(found["digits"]):
        return CellFigure(value, unit, doubtful=proves, margin=margin)
    return CellFigure(value, unit, proves, margin=margin) if math.isfinite(value) else None


def _is_name(unit: str, remark: str | None) -> bool:
    """True if what follows the number makes a name of it, as in "2nd", 1リクエストの処理時間 and "10 (2 copies)"."""
    if unit in ("st", "nd", "rd", "th") or not (unit.isascii() or unit in _COUNTERS or is_unit(unit)):
        return True
    return bool(remark and not (direction_of_unit(unit) or _COMPARING_REMARK.fullmatch(remark)))


def is_range(cell: str) -> bool:
    """Such as "5.5-9 s" and "<1 ms": a result, but not one figure."""
    found = _SPAN.fullmatch(cell) or _BOUND.fullmatch(cell)
    end = parse_figure(found[1]) if found else None
    return bool(end and (is_unit(end.unit) or not end.value.is_integer()))


def _without_groups(digits: str) -> tuple[str, str] | None:
    """The digits as Python reads them, and the decimal mark that they show."""
    last = max(digits.rfind("."), digits.rfind(","))
    mark = digits[last] if last >= 0 else ""
    whole, fraction = (digits[:last], digits[last + 1 :]) if digits.count(mark) == 1 else (digits, "")
    if fraction and not fraction.isdecimal():
        return None
    if not whole or whole.isdecimal():
        return f"{whole}.{fraction}", mark
    if grouped := _GROUPED.fullmatch(whole):
        return f"{whole.replace(grouped[1], '')}.{fraction}", mark if fraction else _OTHER_MARK.get(grouped[1], "")
    return None


def proven_mark(figures: Iterable[CellFigure]) -> str:
    """The decimal mark that these figures prove; empty if they prove none, or both."""
    marks = {figure.proves for figure in figures} - {""}
    return marks.pop() if len(marks) == 1 else ""


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """What these cells say about figures such as 1,234; empty where they leave it open."""
    figures = [figure for cell in cells if (figure := parse_figure(cell))]
    if any(figure.proves for figure in figures):
        return proven_mark(figures)
    doubtful = {figure.doubtful for figure in figures} - {""}
    # A figure such as 987 beside one such as 1.234, in the same unit, suggests thousands.
    units = {figure.unit for figure in figures if figure.doubtful}
    hundreds = any(100 <= each.value < 1000 and not each.doubtful and each.unit in units for each in figures)
    if doubtful == {"."}:
        return "." if delimiter == "," or not (hundreds or delimiter == ";") else ""
    ungrouped = any(figure.value >= 1000 for figure in figures)
    return "." if doubtful == {","} and hundreds and not ungrouped and delimiter != ";" else ""


def open_question(cell: str, line: int) -> BadInput:
    advice = "give the decimal mark, --decimal . or --decimal ,"
    return BadInput(f"{cell!r} could have thousands or decimals: {advice}", line)
