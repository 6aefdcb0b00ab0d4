"""Turns observations into the results that a recipe names, and adds the figures that follow from those."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from domain.study import metrics
from domain.study.recipe import ResultRecipe, TableRecipe
from domain.study.records import Summary
from domain.study.units import conversion, direction_of_unit
from importers.tables.observations import IF_NOT_DONE, Fault, Observation, deviation_in

_LARGEST_N = 10**9
_FAILURES = (metrics.FAILED_REQUESTS, metrics.NON_2XX)


def results_of(observations: Iterable[Observation], recipe: TableRecipe) -> list[Observation]:
    """Changes the observations, and returns those that have a direction."""
    by_names = {result.found: result for result in recipe.results}
    kept = []
    parts = []
    for found in observations:
        result = by_names[found.test, found.metric, found.unit]
        found.test = result.test
        found.metric = result.metric
        found.unit = result.unit
        found.better = "none" if found.failure else found.better or result.better
        found.tool = found.tool or recipe.tool
        found.rank = result.rank
        if result.kind in ("count", "deviation"):
            parts.append((found, result))
        elif found.better:
            found.role = result.kind
            kept.append(found)
    _add_summaries(kept, parts, independent=recipe.independent)
    counts_work = any(result.metric in _FAILURES for result in recipe.results)
    is_load_test = counts_work or recipe.tool in (metrics.AB, metrics.JMETER)
    return [*kept, *_implied(kept)] if is_load_test else kept


def without_impossible(observations: Sequence[Observation]) -> tuple[list[Observation], list[Fault]]:
    """Takes out times and rates below 0, and a test's own time of 0. Harnesses write these for work that failed.

    A lesser metric, such as the system time or the least latency, may well be 0.
    """
    by_rank = sorted((found for found in observations if found.better != "none"), key=attrgetter("rank"))
    own_metrics = {found.test: found.metric for found in reversed(by_rank)}
    kept = []
    faults = []
    for found in observations:
        told = direction_of_unit(found.unit) if found.value <= 0 and found.better != "none" else None
        if told and (found.value < 0 or (told == found.better == "lower" and found.metric == own_metrics[found.test])):
            said = f"{found.test!r} cannot have measured {found.value:g} {found.unit}"
            faults.append(Fault(f"{said}: {IF_NOT_DONE}", found.line, found.tags))
        else:
            kept.append(found)
    return kept, faults


def _execution(found: Observation) -> object:
    return found.execution, found.column, found.tags, found.test, found.load


def _add_summaries(
    means: Sequence[Observation], parts: Sequence[tuple[Observation, ResultRecipe]], *, independent: bool
) -> None:
    """A mean, its n and its deviation become one result."""
    beside = {(_execution(found), result.kind, result.of): found for found, result in parts if not found.failure}
    for mean in means if beside else (each for each in means if each.n):
        count = beside.get((_execution(mean), "count", ""))
        n = count.value if count else mean.n
        stated = beside.get((_execution(mean), "deviation", mean.metric))
        deviation = deviation_in(mean.unit, mean.value, stated.value, stated.unit) if stated else mean.deviation
        if deviation is not None and deviation >= 0 and 2 <= n <= _LARGEST_N and float(n).is_integer():
            mean.summary = Summary(int(n), deviation, independent)


def _implied(observations: Sequence[Observation]) -> Iterator[Observation]:
    """The error rate and response size that a load test's summary implies."""
    groups: dict[object, dict[str, Observation]] = defaultdict(dict)
    for found in observations:
        if not found.failure:
            groups[_execution(found)][found.metric] = found
    for group in groups.values():
        requests = group.get(metrics.REQUESTS)
        rate = group.get(metrics.REQUEST_RATE)
        # ab counts a reply in both when it is of another length and an error.
        failures = [group[name] for name in _FAILURES if name in group]
        if requests and requests.value and failures and metrics.ERROR_RATE not in group:
            share = 100 * max(found.value for found in failures) / requests.value
            yield replace(failures[0], metric=metrics.ERROR_RATE, value=share, unit="%", better="none")
        transfer = group.get(metrics.TRANSFER_RATE)
        if transfer and rate and rate.value and metrics.RESPONSE_BYTES not in group:
            to_bytes = conversion(transfer.unit, "B/s")
            to_rate = conversion(rate.unit, "requests/s")
            if to_bytes and to_rate:
                size = transfer.value * to_bytes / (rate.value * to_rate)
                yield replace(transfer, metric=metrics.RESPONSE_BYTES, value=size, unit="B", better="none")


def mark_primaries(observations: Sequence[Observation]) -> None:
    """Several tables may each give some metrics of one test, so this takes all of a document's."""
    best: dict[object, tuple[tuple[bool, int], str]] = {}
    for found in observations:
        key = (found.tool, found.test, found.load)
        rank = (found.better == "none", found.rank)
        if not found.failure and (key not in best or rank < best[key][0]):
            best[key] = (rank, found.metric)
    for found in observations:
        is_result = not found.failure and found.test != metrics.RESOURCES
        found.primary = is_result and found.metric == best[found.tool, found.test, found.load][1]
