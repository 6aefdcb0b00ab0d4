"""Tells a summary from further repeats by arithmetic. Counted as a repeat, a mean would narrow every interval."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from statistics import fmean, median
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_FEWEST_FIGURES = 2
_LEAST_SHARE = 0.75
# Figures of fewer than three digits would agree by chance.
_MOST_ROUNDING = 0.005
_A_LITTLE_OFF = 1.03


class StatedFigure(NamedTuple):
    product: str
    # Equal for the repeats of one result of that product.
    result: Hashable
    value: float


def summaries_among(sources: Mapping[T, Sequence[StatedFigure]]) -> list[T]:
    """The sources that give each result once, as the mean or median of the repeats that another source has."""
    averages: dict[str, list[float]] = defaultdict(list)
    single = []
    for source, figures in sources.items():
        repeats = defaultdict(list)
        for figure in figures:
            repeats[figure.product, figure.result].append(figure.value)
        # Of repeats that are all equal, one more is no summary.
        for (product, _), values in (each for each in repeats.items() if len(set(each[1])) > 1):
            averages[product] += (fmean(values), median(values))
        single += [source] if len(repeats) == len(figures) >= _FEWEST_FIGURES else []
    ordered = {product: sorted(own) for product, own in averages.items()}
    return [source for source in single if ordered and _are_among(sources[source], ordered)]


def _are_among(figures: Sequence[StatedFigure], averages: Mapping[str, Sequence[float]]) -> bool:
    """Among hundreds of averages, any figure may find one. So figures that are a little off must find none."""

    def share(factor: float) -> float:
        return fmean(_has_near(averages.get(each.product, ()), each.value, factor) for each in figures)

    return share(1) >= _LEAST_SHARE and share(_A_LITTLE_OFF) < _LEAST_SHARE / 2


def _has_near(ordered: Sequence[float], value: float, factor: float) -> bool:
    """True if one of them is the value times the factor, as nearly as the value's digits tell."""
    last_digit = min(0, int(Decimal(f"{value:.10g}").as_tuple().exponent))
    rounding = min(0.501 * 10.0**last_digit, _MOST_ROUNDING * abs(value))
    nearest = bisect_left(ordered, value * factor - rounding)
    return nearest < len(ordered) and ordered[nearest] <= value * factor + rounding
