"""Finds the baseline of a result: by hardware and quantity, then by mode, product and tags, then by visit."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from domain.comparison.pooling import Entry, Pool, Quantity, collect, preferred_baselines
from domain.comparison.visits import differing_visits
from domain.study import Condition, Run, Study
from domain.study.visits import Visit


@dataclass(frozen=True, eq=False)
class Baseline:
    conditions: tuple[Condition, ...]
    pool: Pool
    # Where its visits differ, the baseline of each. Otherwise empty.
    visits: Mapping[Visit, "Baseline"] = field(default_factory=dict)

    @cached_property
    def condition(self) -> Condition:
        """What its runs have in common."""
        first = self.conditions[0]
        mode = first.mode if all(other.mode == first.mode for other in self.conditions) else ""
        tags = tuple(tag for tag in first.tags if all(tag in other.tags for other in self.conditions))
        return first._replace(mode=mode, tags=tags)

    def for_visits_of(self, own: Pool) -> "Baseline | None":
        """The part that was measured in the same visits as `own`. None if one of those has no baseline."""
        own_visits = own.by_visit()
        if not own_visits.keys() <= self.visits.keys():
            return None
        parts = {visit: self.visits[visit] for visit in own_visits}
        if len(parts) == 1:
            return next(iter(parts.values()))
        pool = Pool([entry for part in parts.values() for entry in part.pool.entries], self.pool.unit)
        # Each visit counts as often as the product was run in it, so that the percent is still value over baseline.
        logs = (own_visits[visit].n * math.log(part.pool.value) for visit, part in parts.items())
        pool.value = math.exp(math.fsum(logs) / sum(each.n for each in own_visits.values()))
        return Baseline(self.conditions, pool, parts)


class Baselines:
    """Pools each baseline once, so that the products that share it share one estimate."""

    def __init__(self, study: Study, runs: Sequence[Run]) -> None:
        self.ids = frozenset(run.id for run in runs)
        self.entries: dict[tuple[str, Quantity], dict[Condition, list[Entry]]] = defaultdict(dict)
        for condition, quantities in collect(study, runs).items():
            for quantity, entries in quantities.items():
                self.entries[condition.hardware, quantity][condition] = entries
        self._own_modes = {(each.product, each.mode) for own in self.entries.values() for each in own if each.mode}
        self._method = study.method
        self._pooled: dict[tuple[Quantity, tuple[Condition, ...]], Baseline] = {}
        # By hardware and quantity, where there is no choice to make.
        self._sole: dict[tuple[str, Quantity], Baseline] = {}

    def choose(self, condition: Condition, quantity: Quantity) -> tuple[Baseline | None, tuple[Condition, ...]]:
        """The baseline, or else the rivals for its place."""
        place = (condition.hardware, quantity)
        if sole := self._sole.get(place):
            return sole, ()
        candidates = self.entries.get(place)
        if not candidates:
            return None, ()
        chosen = preferred_baselines(condition, candidates)
        # Where a product's own "off" runs lack a result, another product's do not stand in for them.
        if all(c.product != condition.product and (condition.product, c.mode) in self._own_modes for c in chosen):
            return None, ()
        if (quantity, chosen) not in self._pooled:
            if len({other.product for other in chosen}) > 1:
                return None, chosen
            pool = Pool([entry for other in chosen for entry in candidates[other]])
            self._pooled[quantity, chosen] = Baseline(chosen, pool, self._if_visits_differ(chosen, pool))
        if len(candidates) == 1 and len(self._own_modes) < 2:
            self._sole[place] = self._pooled[quantity, chosen]
        return self._pooled[quantity, chosen], ()

    def _if_visits_differ(self, conditions: tuple[Condition, ...], pool: Pool) -> dict[Visit, Baseline]:
        if pool.n < 4 or pool.logs is None or pool.measurement.better == "none":
            return {}
        visits = pool.by_visit()
        if len(visits) < 2 or not differing_visits({v: each.estimate for v, each in visits.items()}, self._method):
            return {}
        return {visit: Baseline(conditions, each) for visit, each in visits.items()}
