"""Finds figures that were worked out from others by doing the arithmetic, whatever they are called."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from domain.study.units import conversion, direction_of_unit
from importers.tables.cells import parse_figure

Formula = Callable[[float, float], float]

# The difference, then ratios and changes. Signs are left aside: people write a loss either way.
_FORMULAS: tuple[Formula, ...] = (
    lambda base, other: other - base,
    lambda base, other: other / base,
    lambda base, other: 100 * other / base,
    lambda base, other: 100 * (other - base) / base,
    lambda base, other: (other - base) / base,
)
_DECIMALS = re.compile(r"\d[.,](\d+)")
# The digits in which a column must agree with a formula before chance is ruled out.
_CONVINCING_DIGITS = 2.0
_NAMED_DIGITS = 0.5
# A mean of ratios differs a little from the ratio of the means.
_NAMED_LEEWAY = 0.005
_LEAST_AGREEING = 0.6
_TRIED = 24


class Printed(NamedTuple):
    value: float
    # Half of its last digit.
    rounding: float
    unit: str


Vector = Sequence[Printed | None]
# Two series of figures that a third may have been worked out from, the base first.
Operands = tuple[Vector, Vector]


def printed(cell: str, of_heading: str = "", unit: str = "") -> Printed | None:
    """The cell's figure, scaled from its own unit or else the heading's to this one, if it converts."""
    if not (figure := parse_figure(cell)):
        return None
    value = figure.settled(".")
    decimals = _DECIMALS.search(cell) if "." in cell or not value.is_integer() else None
    scale = conversion(figure.unit or of_heading, unit) or 1
    return Printed(scale * value, scale * 0.5 * 10.0 ** -len(decimals[1] if decimals else ""), figure.unit)


def is_derived(stated: Vector, sources: Sequence[Operands], *, named: bool, unit: str) -> bool:
    """True if some formula gives the figures from a source. Where they are `named` so, fewer digits need agree."""
    enough = _NAMED_DIGITS if named else _CONVINCING_DIGITS + math.log10(max(len(sources) / 2, 1))
    # A time or a rate may be a difference, but it agrees with a ratio only by chance.
    has_unit = any(each and direction_of_unit(each.unit or unit) for each in stated[:_TRIED])
    formulas = _FORMULAS[:1] if has_unit else _FORMULAS
    leeway = _NAMED_LEEWAY if named else 0
    tried = stated[:_TRIED]
    trials = (_agreement(tried, work, source, leeway) for source in sources for work in formulas)
    return any(_agreeing_digits(digits, len(tried)) > enough for digits in trials)


def _agreeing_digits(agreement: Iterator[float], positions: int) -> float:
    """Their sum, or 0 if too few positions agree. Most trials fail, and are given up as soon as that is sure."""
    digits = []
    for each in agreement:
        digits.append(each)
        if digits.count(0) > (1 - _LEAST_AGREEING) * positions:
            return 0
    return sum(digits) if sum(map(bool, digits)) >= _LEAST_AGREEING * len(digits) else 0


def is_mean(stated: Vector, others: Sequence[Vector]) -> bool:
    """True if each figure is the mean of the others' in its position."""
    rows = [(own, list(filter(None, row))) for own, *row in zip(stated, *others, strict=True) if own]
    return all(row and abs(own.value - fmean(each.value for each in row)) <= 2 * own.rounding for own, row in rows)


def _agreement(stated: Vector, work: Formula, source: Operands, leeway: float) -> Iterator[float]:
    """For each position that has all three figures, in how many digits the formula gives the stated one."""
    for own, base, other in zip(stated, *source, strict=False):
        if not (own and base and other) or base is other or abs(base.value) <= base.rounding:
            continue
        worked = work(base.value, other.value)
        slack = abs(work(base.value - base.rounding, other.value + other.rounding) - worked) + 2 * own.rounding
        error = abs(abs(own.value) - abs(worked))
        # A product's figure lies near the others, so only its distance from them is evidence.
        distance = min(abs(own.value), abs(own.value - base.value), abs(own.value - other.value))
        yield math.log10(max(distance / max(error, own.rounding), 1.1)) if error <= slack + leeway * abs(worked) else 0
