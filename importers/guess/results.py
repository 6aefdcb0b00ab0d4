"""Names the results of a table: their test and metric, their unit, and which of a test's metrics counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from statistics import median

from domain.importing.blocks import PossibleAnswer
from domain.importing.captions import Caption
from domain.importing.headings import is_deviation, is_spread, is_statistic
from domain.importing.known_metrics import known_metric, summary_tool
from domain.importing.names import without_phrase
from domain.importing.vocabulary import words
from domain.study import MODE, PRODUCT, metrics
from domain.study.catalogue import UNIXBENCH_INDEX, name_key
from domain.study.recipe import Pairs, ResultRecipe, TableRecipe
from domain.study.units import conversion, direction_of_unit
from importers.guess.context import Context
from importers.guess.directions import CPU_TIMES, GuessedResult, settle_directions
from importers.guess.works import separate_works
from importers.reading import Reading
from importers.tables.observations import Observation

_PRIMARY_FIRST = (metrics.REQUEST_RATE, metrics.REAL_TIME, metrics.VALUE, metrics.SCORE)
# Neighbouring units differ by a factor of 60 or more.
_LIKE_SIZE = 7
_LAST_RANK = 6
_COUNTED = (
    PossibleAnswer("executions", "Separate executions of the test"),
    PossibleAnswer("samples", "Samples inside one execution, such as requests or loops"),
)


def with_results(
    recipe: TableRecipe, observations: Sequence[Observation], line: int, caption: Caption, context: Context
) -> TableRecipe:
    """`recipe` has the results that the user chose, if any. `line` is the table's."""
    results = _gathered(observations, context)
    tool = summary_tool({each.name for each in results})
    for result in results:
        _name_metric(result, tool)
    _supply_units(results, caption.unit, recipe.unit)
    _share_units(results, context.reading)
    has_metrics = not tool and any(each.metric for each in results)
    if has_metrics:
        for own in _by_test(results):
            separate_works(own, has_name=bool(context.reading.options.test))
    for result in results:
        result.test = result.test or context.unnamed_test
    joined = [_join_summaries(own, recipe) for own in _by_test(results) if has_metrics]
    settle_directions(results, line, caption, recipe, context)
    for own in _by_test(results):
        _hold_back_spreads(own)
    tool = tool or _tool_of_most(results)
    for result in results:
        _name_test(result)
    _name_by_units(results)
    if any(joined) or (recipe.margin_is_deviation and any(each.n for each in observations)):
        recipe = _with_independence(recipe, results[0].line, context.reading)
    return replace(recipe, results=tuple(_recipes(results, recipe.results)), tool=tool)


def _tool_of_most(results: Sequence[GuessedResult]) -> str:
    """The tool whose tests most of these are, if there is one."""
    tools = Counter({each.test: known.tool if (known := each.known) else metrics.TABLE for each in results}.values())
    return next((tool for tool, count in tools.items() if 2 * count > tools.total()), metrics.TABLE)


def default_test(reading: Reading) -> str:
    """The name of a test that the table does not name."""
    options = reading.options
    stem = PurePosixPath(reading.document.name).stem
    # Files that are named after their products hold one test between them.
    rest = without_phrase(stem, options.product) if options.product else None
    is_product = rest is not None and not any(map(str.isalpha, words("repeat").removed_from(rest)))
    return options.test or ("Test" if is_product else stem)


def _gathered(observations: Sequence[Observation], context: Context) -> list[GuessedResult]:
    sides: dict[Pairs, Pairs | None] = {}
    for tags in {found.tags for found in observations}:
        side = tuple((key, name) for key, name in tags if key in (PRODUCT, MODE))
        sides[tags] = None if any(context.is_baseline(name) for _, name in side) else side
    by_names: dict[tuple[str, str, str], GuessedResult] = {}
    for found in observations:
        key = (found.test, found.metric, found.unit)
        result = by_names.get(key) or by_names.setdefault(key, GuessedResult(key, *key, found.line))
        if not found.failure:
            result.values.append(found.value)
            result.directions.add(found.better)
        if found.value > 0:
            result.sides.setdefault(sides[found.tags], {}).setdefault(found.load, []).append(found.value)
    return list(by_names.values())


def _by_test(results: Sequence[GuessedResult]) -> list[list[GuessedResult]]:
    groups = defaultdict(list)
    for result in results:
        groups[result.test].append(result)
    return list(groups.values())


def _name_metric(result: GuessedResult, tool: str) -> None:
    """Gives a metric of the catalogue its name, unit and direction there."""
    known = known_metric(result.name, tool)
    # "Memory (MB/s)" is a score, and so is a bare "CPU" among the tests.
    if not known or (known.better == "none" and direction_of_unit(result.unit)):
        return
    if result.metric or (known.better == "none" and (result.unit or not words("resource").covers(result.test))):
        result.metric = known.name
        result.unit = result.unit or known.unit
        result.better = known.better
        if result.unit.startswith(("/", "#/")):
            result.unit = "requests" + result.unit.removeprefix("#")


def _supply_units(results: Sequence[GuessedResult], of_caption: str, given: str) -> None:
    """For a result that states none: that of the caption, or else the user's."""
    for result in (each for each in results if not each.unit and not each.is_incidental):
        result.unit = (of_caption if result.leaning in (None, direction_of_unit(of_caption)) else "") or given


def _share_units(results: Sequence[GuessedResult], reading: Reading) -> None:
    """Figures that lack the unit which the same result has elsewhere take it, if they are of that size."""
    stated = defaultdict(list)
    for result in (each for each in results if each.unit and each.values):
        stated[result.test, result.metric].append(result)
    for result in (each for each in results if not each.unit and each.values):
        size = median(result.values)
        others = stated[result.test, result.metric]
        like = [each for each in others if min(each.values) / _LIKE_SIZE <= size <= max(each.values) * _LIKE_SIZE]
        if len(like) == 1:
            result.unit = like[0].unit
            reading.warn(f"figures without a unit are taken to be in {result.unit}, like the others", result.line)


def _join_summaries(results: Sequence[GuessedResult], recipe: TableRecipe) -> bool:
    """Marks the n and the deviations that stand beside the means of one test. True if there are any."""
    counts = [each for each in results if each.metric in words("sample_size") and min(each.values, default=0) >= 2]
    if len(counts) != 1 and not recipe.n and all(column.role != "count" for column in recipe.columns):
        return False
    for position, result in enumerate(results):
        if is_deviation(result.metric):
            result.of = _mean_among([*results[:position][::-1], *results[position + 1 :]])
            result.kind = "deviation" if result.of else "test"
    if not (any(each.of for each in results) or recipe.margin_is_deviation):
        return False
    for count in counts:
        count.kind = "count"
    return True


def _mean_among(nearest_first: Sequence[GuessedResult]) -> GuessedResult | None:
    """What a deviation is of: the nearest mean, or else the only figure that is no statistic."""
    means = [each for each in nearest_first if words("mean").found_in(each.metric)]
    others = [each for each in nearest_first if not is_statistic(each.metric)]
    return means[0] if means else others[0] if len(others) == 1 else None


def _hold_back_spreads(results: Sequence[GuessedResult]) -> None:
    """While a test's figures wait for their direction, so do their spreads, which would else stand in for them."""
    spreads = [each for each in results if is_spread(each.metric)]
    if {each.better for each in results if each not in spreads} == {None}:
        for spread in spreads:
            spread.better = None


def _with_independence(recipe: TableRecipe, line: int, reading: Reading) -> TableRecipe:
    if "independent" in recipe.chosen and "n" not in dict(reading.options.answers):
        return recipe
    if answer := reading.ask("n", "What does n count? Only separate executions give an interval.", _COUNTED, line):
        return recipe.with_choice("independent", answer == "executions")
    said = "the means get an interval only if n counts separate executions: give --answer n=executions"
    reading.warn(said, line, kind="open question")
    return recipe


def _name_test(result: GuessedResult) -> None:
    if known := result.known:
        result.test = known.name
        if known.role == "total" or known.role == "control":
            result.kind = known.role
        if name_key(result.metric) in ("", metrics.SCORE, "index"):
            result.metric = known.metric
        if known.name == UNIXBENCH_INDEX:
            result.unit = "index"
    elif result.is_total and result.kind == "test":
        result.kind = "total"
    result.metric = result.metric or metrics.VALUE


def _name_by_units(results: Sequence[GuessedResult]) -> None:
    """Where a product has one name in units of two kinds, as "Read" in MB/s and IOPS, the later is another metric."""
    first: dict[tuple[str, str], GuessedResult] = {}
    for result in (each for each in results if each.unit):
        earlier = first.setdefault((result.test, result.metric), result)
        if earlier.sides.keys() == result.sides.keys() and conversion(result.unit, earlier.unit) is None:
            result.metric = result.unit if result.metric == metrics.VALUE else f"{result.metric} ({result.unit})"


def _recipes(results: Sequence[GuessedResult], given: Sequence[ResultRecipe]) -> Iterator[ResultRecipe]:
    """A name keeps its first spelling. A saved recipe keeps the names of its results, and which of them count."""
    saved = {each.found: each for each in given if each.metric}
    tests: dict[str, str] = {}
    names: dict[str, str] = {}
    for each in results:
        test = tests.setdefault(name_key(each.test), each.test)
        metric = names.setdefault(name_key(each.metric), each.metric)
        if each.origin == "chosen" and (own := saved.get(each.found)):
            yield replace(own, test=own.test or test, better=each.better)
        else:
            of = each.of.metric if each.of else ""
            yield ResultRecipe(
                each.found, test, metric, each.unit, each.better, each.origin, each.kind, of, _rank(each)
            )


def _rank(result: GuessedResult) -> int:
    metric = name_key(result.metric)
    if metric in CPU_TIMES or result.was_set:
        return _LAST_RANK
    if metric in _PRIMARY_FIRST:
        return _PRIMARY_FIRST.index(metric) - len(_PRIMARY_FIRST)
    # Of the statistics of one quantity, the mean or else the median speaks for it.
    place = 1 if words("median").found_in(metric) else 2 if words("percentile", "extreme").found_in(metric) else 0
    # A column with neither a time nor a rate may be a mere count of the work, and CPU time is not what a user waits.
    is_lesser = not direction_of_unit(result.unit) or words("resource").found_in(metric)
    return place + 3 if is_lesser else place
