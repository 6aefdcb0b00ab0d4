"""Whether higher or lower is better. What nothing tells is asked, and holds back only the figures concerned."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Literal

from domain.importing.blocks import PossibleAnswer
from domain.importing.captions import Caption
from domain.importing.headings import is_spread, is_statistic, parse_heading
from domain.importing.vocabulary import words
from domain.study.catalogue import KnownTest, known_test, name_key
from domain.study.metrics import SYSTEM_TIME, USER_TIME, VALUE
from domain.study.recipe import Origin, Pairs, ResultRecipe, TableRecipe
from domain.study.records import Better, Load
from domain.study.units import conversion, direction_of_unit
from domain.text import wording
from importers.guess.context import Context
from importers.reading import Reading

CPU_TIMES = (USER_TIME, SYSTEM_TIME)
_ANSWERS: dict[str, Better] = {"higher": "higher", "lower": "lower", "none": "none"}
_CHOICES = (
    PossibleAnswer("higher", "Higher is better"),
    PossibleAnswer("lower", "Lower is better"),
    PossibleAnswer("none", "Neither"),
)
_EACH = PossibleAnswer("each", "It differs: ask for each")
_QUESTION = "Is higher or lower better for {}?"
_NOTHING_TELLS = "nothing tells whether higher or lower is better for {}: give --better higher or lower"
_MOST_QUESTIONS = 100
_DIRECTIONS: set[Better] = {"higher", "lower"}
# A product's figure over the baseline's, or the reverse, from which a difference is no longer taken for noise.
_CLEAR_RATIO = 1.1
# By the direction of a unit, the concept whose words turn it round.
_REVERSING: dict[Better | None, str] = {"lower": "endurance", "higher": "mishap"}
# Measured figures of different products seldom lie within this factor.
_STEADY = 1.003


@dataclass(eq=False)
class GuessedResult:
    """The figures of one test, metric and unit, while their recipe is being guessed."""

    found: tuple[str, str, str]
    test: str
    metric: str
    unit: str
    line: int
    values: list[float] = field(default_factory=list)
    # The values above 0, by product and mode, which are None for the baseline, and then by load.
    sides: dict[Pairs | None, dict[Load, list[float]]] = field(default_factory=dict)
    # As their rows and columns state them.
    directions: set[Better | None] = field(default_factory=set)
    better: Better | None = None
    origin: Origin = "guessed"
    kind: Literal["test", "total", "control", "count", "deviation"] = "test"
    of: "GuessedResult | None" = None

    @property
    def name(self) -> str:
        return self.metric or self.test

    @property
    def is_total(self) -> bool:
        return words("total", "mean", "median", "extreme").covers(self.test)

    @property
    def is_amount(self) -> bool:
        """True for a share or a size."""
        return self.unit == "%" or conversion(self.unit, "B") is not None

    @cached_property
    def was_set(self) -> bool:
        """True for a figure that is the same for every product. A fixed rate or duration is kept only nearly."""
        if self.metric in ("", VALUE):
            return False
        by_load: dict[Load, list[float]] = defaultdict(list)
        for own in self.sides.values():
            for load, values in own.items():
                by_load[load] += values
        is_compared = sum(map(len, self.sides.values())) > len(by_load)
        leeway = _STEADY if self.leaning == "higher" or self.metric in words("timing_setting") else 1
        return is_compared and all(max(values) <= leeway * min(values) for values in by_load.values())

    @property
    def is_incidental(self) -> bool:
        """True for what goes with a result and is none: a spread, a count, or the resources that the work took."""
        if "none" in (self.better, *self.directions) or is_spread(self.name):
            return True
        if direction_of_unit(self.unit) or self.name[:1].isdigit():
            return self.metric in words("timing_setting") and self.was_set
        is_resource = words("resource").found_in(self.name if self.is_amount else self.metric)
        is_fixed = self.was_set and not self.leaning
        return is_fixed or bool(words("count").found_in(self.metric) or (is_resource and self.leaning != "higher"))

    @property
    def leaning(self) -> Better | None:
        """Which way its unit or its words point."""
        if told := direction_of_unit(self.unit):
            return told
        if words("duration").found_in(self.name):
            return "lower"
        is_rate = words("rate").found_in(self.name) and not words("unwanted", "comparison").found_in(self.name)
        return "higher" if is_rate else None

    @property
    def known(self) -> KnownTest | None:
        """A catalogue test that runs the other way is someone else's test of that name."""
        test = known_test(self.test)
        said = {direction_of_unit(self.unit), self.better, *self.directions}
        return test if test and said <= {test.better, None} else None

    def gains(self) -> Iterator[float]:
        """For each product, by what factor it beats the baseline at the same loads."""
        base = self.sides.get(None, {})
        for own in (own for side, own in self.sides.items() if side is not None):
            if ratios := [median(own[load]) / median(base[load]) for load in own if load in base]:
                yield median(ratios) ** (1 if self.better == "higher" else -1)


def settle_directions(
    results: Sequence[GuessedResult], line: int, caption: Caption, given: TableRecipe, context: Context
) -> None:
    """Takes the surest evidence first, and asks about the rest. `given` has what the user said of the table."""
    reading = context.reading
    # What is said of this file outranks what was chosen for an earlier one.
    is_told = caption.better or reading.options.better or reading.answer(f"better:line {line}", _DIRECTIONS)
    _take_stated(results, () if is_told else given.results, caption)
    unstated = [each for each in results if None in each.directions]
    _take_answers(unstated, reading)
    if given.better:
        _apply_given(_undecided(unstated), given.better, results, context)
    evident = _undecided(unstated)
    # Beside the user and system times, a bare mean or "wall" is the time that the work took.
    timed = {each.test for each in results if each.metric in CPU_TIMES}
    for result in evident:
        is_time = result.test in timed and (is_statistic(result.metric) or result.leaning == "lower")
        result.better = _evident(result) or ("lower" if is_time else None)
    unknown = _undecided(evident)
    by_unit = [each for each in evident if direction_of_unit(each.unit) and not each.known]
    _doubt_units(by_unit, results, caption.name, reading)
    is_mixed = _follow_neighbours(unknown, results, context)
    _ask_about(_undecided(unknown), given, line, context, is_mixed=is_mixed)


def _take_stated(results: Sequence[GuessedResult], given: Sequence[ResultRecipe], caption: Caption) -> None:
    """Takes the direction that the user chose before, or else that the kind of result or the caption gives."""
    chosen = {each.found: each for each in given if each.origin == "chosen"}
    for result in results:
        if (own := chosen.get(result.found)) and result.unit in ("", own.unit):
            result.unit = own.unit
            result.better = own.better
            result.origin = "chosen"
        elif result.is_incidental:
            result.better = "none"
        elif not direction_of_unit(result.unit):
            result.better = result.better or caption.better


def _undecided(results: Sequence[GuessedResult]) -> list[GuessedResult]:
    return [each for each in results if not each.better]


def _take_answers(results: Sequence[GuessedResult], reading: Reading) -> None:
    """An answer that names a result holds whether or not the result was asked about."""
    for key in (key for key, answer in reading.options.answers if answer in _ANSWERS):
        name = key.removeprefix("better:")
        keys = {name_key(name), name_key(parse_heading(name).name)}
        of_test = [each for each in results if name_key(each.test) in keys and not each.is_incidental]
        # A test's name stands for its result only where it has no other.
        if named := [each for each in results if name_key(each.name) in keys] or of_test * (len(of_test) == 1):
            _ask(named, key, f"“{named[0].name}”", reading)


def _apply_given(
    undecided: Sequence[GuessedResult], given: Better, results: Sequence[GuessedResult], context: Context
) -> None:
    """--better overrules a unit or the catalogue only in a lone table where it can have been meant for nothing else."""
    by_unit = {direction_of_unit(each.unit) for each in results if each.better != "none"}
    if by_unit >= _DIRECTIONS:
        context.reading.warn(f"the table's units tell both directions, so {given} is better only where they tell none")
    for result in undecided:
        told = direction_of_unit(result.unit) or (result.known.better if result.known else None)
        if not told or (context.alone and len(by_unit) == 1):
            result.better = given
        if told and told != given == result.better:
            said = f"{given} is taken to be better, as asked, though the table's tests or units say otherwise"
            context.reading.warn(said)


def _evident(result: GuessedResult) -> Better | None:
    """A word for a rate is enough, but "Boot time" may head the points that were given for it."""
    if result.known and name_key(result.metric) in ("", name_key(result.known.metric), "index"):
        return result.known.better
    is_rate = result.leaning == "higher" and not result.is_amount
    return "higher" if is_rate else direction_of_unit(result.unit)


def _doubt_units(
    guessed: Sequence[GuessedResult], results: Sequence[GuessedResult], title: str, reading: Reading
) -> None:
    """Checks the directions that only a unit gave. Protection seldom adds speed, so the products should lose."""
    directed = [each for each in results if each.better in _DIRECTIONS]
    expects_cost = len(directed) == 1 or any(max(each.gains(), default=1) < 1 for each in directed)
    # "Drop rates" says what its whole table holds, but "Throughput under packet loss" does not.
    subject = words("measuring").removed_from(title)
    of_title = [concept for concept in _REVERSING.values() if subject in words(concept)]
    for result in guessed:
        reversing = _REVERSING[result.better]
        is_named_otherwise = reversing in of_title or words(reversing).found_in(result.name)
        if not is_named_otherwise and next(result.gains(), 0) <= _CLEAR_RATIO:
            continue
        gains = list(result.gains())
        least = min(gains, default=0)
        key = f"better:{name_key(result.name)}"
        if is_named_otherwise and least >= 1:
            undoing = shlex.quote(f"{key}={result.better}")
            result.better = "higher" if result.better == "lower" else "lower"
            said = f"by its name and figures, {result.better} is taken to be better for {result.name!r}"
            reading.warn(f"{said}; if not, say so, as in --answer {undoing}", result.line)
        elif is_named_otherwise or (expects_cost and len(gains) > 1 and least > _CLEAR_RATIO):
            doubt = "its name says otherwise" if is_named_otherwise else "every product would win"
            said = f"by its unit, {result.better} is better for {result.name!r}, but {doubt}"
            refusal = f"{said}: give --answer {shlex.quote(f'{key}=higher')} or =lower"
            _ask([result], key, f"“{result.name}”", reading, refusal)


def _follow_neighbours(unknown: Sequence[GuessedResult], results: Sequence[GuessedResult], context: Context) -> bool:
    """A total runs as all the others do, and a side figure of a test needs no direction. False if none has any."""
    directed = {each: found for each in results if (found := _DIRECTIONS & {each.better, *each.directions})}
    settled = {better for own in directed.values() for better in own}
    tests = {each.test for each in directed} - {context.unnamed_test}
    timed = {each.metric for each in results if direction_of_unit(each.unit)}
    for result in unknown if settled else ():
        is_constant = result.metric and len(result.sides) != 1 and len(set(result.values)) == 1
        if result.is_total:
            result.better = min(settled) if len(settled) == 1 else "none"
        elif (result.test in tests and result.metric not in timed) or result.is_amount or is_constant:
            result.better = result.leaning or "none"
    return bool(settled)


def _ask_about(
    results: Sequence[GuessedResult], recipe: TableRecipe, line: int, context: Context, *, is_mixed: bool
) -> None:
    """Asks once for the whole table if none of its results has a direction, and else for each name."""
    reading = context.reading
    by_name = defaultdict(list)
    for result in results:
        # The file's name stands in for the test of every such table, and they may run opposite ways.
        is_nameless = result.name == context.unnamed_test and not context.alone
        by_name[f"line {line}" if is_nameless else result.name].append(result)
    key = f"better:line {line}"
    # An answer for the whole table outlasts a change of roles, which gives the results other names.
    if (len(by_name) > 1 and not is_mixed) or (
        f"line {line}" not in by_name and reading.answer(key, (*_DIRECTIONS, "each"))
    ):
        # Like files ask in the same words, and so share the answer.
        headings = " | ".join(column.heading[:24] for column in recipe.columns[:4])
        question = _QUESTION.format(f"the table under “{headings}”")
        refusal = _NOTHING_TELLS.format(wording.listing(map(repr, by_name), 2))
        answer = reading.ask(key, question, (*_CHOICES[:2], _EACH), line, refusal)
        if answer != _EACH.answer:
            _choose(results, answer)
            return
    for name, concerned in list(by_name.items())[:_MOST_QUESTIONS]:
        subject = f"the table in {name}" if name == f"line {line}" else f"“{name}”"
        _ask(concerned, f"better:{name_key(name)}", subject, reading, _NOTHING_TELLS.format(repr(name)))


def _ask(results: Sequence[GuessedResult], key: str, subject: str, reading: Reading, refusal: str = "") -> None:
    _choose(results, reading.ask(key, _QUESTION.format(subject), _CHOICES, results[0].line, refusal))


def _choose(results: Sequence[GuessedResult], answer: str) -> None:
    """Gives the results the direction of the answer, or none while the question is open."""
    for result in results:
        result.better = _ANSWERS.get(answer)
        result.origin = "chosen" if result.better else "guessed"
