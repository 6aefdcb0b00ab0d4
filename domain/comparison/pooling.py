"""Pools measurements: one value per independent execution."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from domain.comparison.estimator import Estimate
from domain.comparison.statistics import Spread, finite, mean_of
from domain.study import REPEAT, Condition, Run, Study
from domain.study.catalogue import name_key
from domain.study.check import HOST, ROUND
from domain.study.records import Better, Load, Measurement
from domain.study.units import conversion, parse_unit
from domain.study.visits import Visit

T = TypeVar("T")

# Keeps an absurd deviation from overflowing.
_WIDEST_VARIATION = 100


class Quantity(NamedTuple):
    """What must be equal for two values to be pooled or compared."""

    tool: str
    test: str
    metric: str
    load: Load
    dimension: str
    better: Better
    basis: str


class Round(NamedTuple):
    """The repeat of all the runs that a check measured together, whatever their conditions."""

    name: str


class Member(NamedTuple):
    """A run as a part of pools."""

    run: Run
    # Members with one key ran at the same time, and count once by their mean.
    repeat: Hashable
    # Members with one key are the same execution, and only the first counts.
    execution: Hashable
    # The first run of its repeat under its own condition. A repeat's id and visit are that run's.
    first: Run


# A member, and the position of a measurement in its run.
Entry = tuple[Member, int]


class Pool:
    """The repeats of one quantity, in one unit."""

    __slots__ = ("_estimate", "_repeats", "_variation", "entries", "logs", "measurement", "n", "unit", "value")

    def __init__(self, entries: Sequence[Entry], unit: str | None = None) -> None:
        member, position = entries[0]
        self.entries = entries
        self._repeats: dict[Hashable, float] | None = None
        self._variation: float | None = None
        self._estimate: Estimate | None = None
        first = member.run.measurements[position]
        self.measurement: Measurement = first
        self.unit = first.unit if unit is None else unit
        if len(entries) == 1 and self.unit == first.unit and not first.summary:
            # The usual case by far, and worth its short cut in a file of 200,000 results.
            self.value = first.value
            self.n = 1
            self.logs = Spread(1, math.log(self.value), 0.0) if self.value > 0 else None
            return
        values = list(self.repeats.values())
        self.n = len(values)
        # A zero has no logarithm, and so gives no percent.
        self.logs = Spread.of([math.log(value) for value in values]) if min(values) > 0 else None
        self.value = math.exp(self.logs.mean) if self.logs and self.logs.variance else mean_of(values)
        if self.logs and any(member.run.measurements[at].summary for member, at in entries):
            self._count_summaries()

    def _count_summaries(self) -> None:
        """Counts a mean of n independent executions as n repeats, taken to be log-normal around it."""
        summaries = {}
        for member, position in self.entries:
            each = member.run.measurements[position]
            if each.summary and each.summary.independent and each.value > 0:
                relative = min(each.summary.deviation / each.value, _WIDEST_VARIATION)
                summaries[member.repeat] = (each.summary.n, math.log1p(relative**2))
        if not summaries:
            return
        parts = []
        for repeat, value in self.repeats.items():
            n, variance = summaries.get(repeat, (1, 0.0))
            parts.append(Spread(n, math.log(value), variance))
        self.logs = Spread.joined(parts)
        self.n = self.logs.n
        self._variation = 100 * math.sqrt(math.expm1(min(self.logs.variance, _WIDEST_VARIATION)))
        if len(parts) > 1:
            self.value = math.exp(self.logs.mean)

    def _pool(self) -> dict[Hashable, float]:
        unit = self.unit
        entries = self.entries
        plain = {m.repeat: each.value for m, at in entries if (each := m.run.measurements[at]).unit == unit}
        if len(plain) == len(entries) == len({member.execution for member, _ in entries}):
            return plain
        executions: dict[Hashable, Member] = {}
        together: dict[Hashable, list[float]] = {}
        for member, position in self.entries:
            if executions.setdefault(member.execution, member) is member:
                measurement = member.run.measurements[position]
                factor = 1 if measurement.unit == self.unit else conversion(measurement.unit, self.unit) or 1
                together.setdefault(member.repeat, []).append(finite(measurement.value * factor))
        return {repeat: mean_of(values) for repeat, values in together.items()}

    @property
    def repeats(self) -> dict[Hashable, float]:
        """The value of each repeat."""
        if self._repeats is None:
            self._repeats = self._pool()
        return self._repeats

    @property
    def runs(self) -> list[Run]:
        return list(dict.fromkeys([member.run for member, _ in self.entries]))

    @property
    def sign(self) -> int:
        """Turns the logarithm of a value into that of a time."""
        return 1 if self.measurement.better == "lower" else -1

    @property
    def estimate(self) -> Estimate:
        """The estimate of the time that the work takes, in any unit. Only for a pool that has `logs`."""
        if self._estimate is None:
            self._estimate = self._estimated()
        return self._estimate

    def _estimated(self) -> Estimate:
        assert self.logs is not None
        sign = self.sign
        # With no baseline to set the unit, one pool may be in ms and another in s.
        log_time = sign * (self.logs.mean + math.log(parse_unit(self.unit).factor))
        if self.n == 1:
            return Estimate(log_time)
        if self.n > len(self.repeats):
            return Estimate.of_summary(log_time, self.logs.variance, self.n, ("means", self.entries[0][0].first.id))
        units = {member.repeat: member.first.id for member, _ in self.entries}
        log_times: dict[Hashable, float] = {units[key]: sign * math.log(value) for key, value in self.repeats.items()}
        return Estimate.of_units(log_times).moved_to(log_time)

    def by_visit(self) -> dict[Visit, "Pool"]:
        """A pool for each visit, in the order of import. A result that was printed twice belongs to the first visit."""
        visits: dict[Visit, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            if entry[0].repeat in self.repeats:
                visits[entry[0].first.visit].append(entry)
        if len(visits) == 1:
            return dict.fromkeys(visits, self)
        return {visit: Pool(entries, self.unit) for visit, entries in visits.items()}

    @property
    def variation(self) -> float:
        """The coefficient of variation of the repeats, in percent."""
        if self._variation is None:
            # As shares of the largest, whose squares cannot overflow.
            largest = max(map(abs, self.repeats.values())) or 1
            spread = Spread.of([value / largest for value in self.repeats.values()])
            self._variation = finite(100 * math.sqrt(spread.variance) / abs(spread.mean)) if spread.mean else 0.0
        return self._variation


def members_of(study: Study, runs: Iterable[Run]) -> Iterator[tuple[Condition, Member]]:
    """Each run that is not excluded, with its condition.

    Runs with one `repeat` tag count once if they are of one visit or of different hosts. So the first time that each
    host gives a number is one repeat, and the second time is another.
    """
    visits: dict[Hashable, dict[Visit, int]] = defaultdict(dict)
    firsts: dict[Hashable, Run] = {}
    for run in runs:
        if run.excluded is not None:
            continue
        condition = study.condition(run)
        number = run.tags.get(REPEAT)
        execution = (run.identity, condition.product, number) if run.identity else run.id
        if number is not None:
            seen = visits[condition, number, run.tags.get(HOST) or run.environment.get(HOST)]
            first = firsts.setdefault((condition, number, seen.setdefault(run.visit, len(seen))), run)
            yield condition, Member(run, first.id, execution, first)
        elif ROUND in run.environment:
            together = Round(run.environment[ROUND])
            yield condition, Member(run, together, execution, firsts.setdefault((condition, together), run))
        else:
            yield condition, Member(run, run.id, execution, run)


def collect(study: Study, runs: Iterable[Run]) -> dict[Condition, dict[Quantity, list[Entry]]]:
    """Every measurement that is not excluded and not of failed work, by condition and quantity."""
    found: dict[Condition, dict[Quantity, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for condition, member in members_of(study, runs):
        run = member.run
        quantities = found[condition]
        left_out = set(run.exclusions)
        if run.failures:
            left_out.update(position for position, each in enumerate(run.measurements) if run.failed_in(each))
        for position, each in enumerate(run.measurements):
            if position not in left_out:
                quantity = _quantity(run.tool, each.test, each.metric, each.load, each.unit, each.better, each.basis)
                quantities[quantity].append((member, position))
    return found


@lru_cache(maxsize=65536)
def _quantity(tool: str, test: str, metric: str, load: Load, unit: str, better: Better, basis: str) -> Quantity:
    folded = tuple((key, value.casefold()) for key, value in load)
    return Quantity(tool, name_key(test), name_key(metric), folded, parse_unit(unit).dimension, better, basis)


def preferred_baselines(condition: Condition, candidates: Mapping[Condition, T]) -> tuple[Condition, ...]:
    """Picks among the baselines on this hardware: those that share the condition's mode, then product, then tags.

    Where none does, all of them stay.
    """
    chosen = [other for other in candidates if other.mode == condition.mode] or list(candidates)
    chosen = [other for other in chosen if other.product == condition.product] or chosen
    if same := [other for other in chosen if other.tags == condition.tags]:
        return tuple(same)
    shared = [len(set(other.tags) & set(condition.tags)) for other in chosen]
    return tuple(other for other, count in zip(chosen, shared, strict=True) if count == max(shared))
