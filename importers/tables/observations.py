"""One observation for each figure of a table, under the names that its row and its column give it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from domain.study import MODE, PRODUCT, REPEAT
from domain.study.recipe import FIGURE_ROLES, NAMING_ROLES, ColumnRecipe, Pairs, RowRecipe, TableRecipe
from domain.study.records import Better, FailureKind, Load, Role, Summary, make_load
from domain.study.units import conversion
from importers.reading import Reading
from importers.tables.cells import CellFigure, is_missing, is_range, parse_day, parse_figure, tidy
from importers.tables.grid import SourceRow, watched

OWN_BASELINE = "Baseline"
IF_NOT_DONE = "write the measured figure, or 'timeout' or 'failed' if the work was not done"
_NO_FIGURE = CellFigure(0)
_NO_LABEL = ("-", "–", "—", "n/a", "N/A")


@dataclass(slots=True)
class Observation:
    """What is empty or None is not stated; the recipe's results fill it in."""

    tags: Pairs
    test: str
    metric: str
    load: Load
    value: float
    unit: str
    better: Better | None
    line: int
    tool: str = ""
    # Its column, from 1, where each column is a run even if their tags are equal.
    column: int = 0
    # Equal for the figures of one row, or of one column where the rows are metrics.
    execution: int = 0
    # Where the cell says that the work was not done. The value then means nothing.
    failure: FailureKind | None = None
    # The cell is empty, and only its row's remark tells of that failure. It may not be the product's doing.
    only_remarked: bool = False
    # The test that its table is named after. A total sums up only the figures of its own section.
    section: str = ""
    deviation: float | None = None
    n: float = 0
    summary: Summary | None = None
    role: Role = "test"
    rank: int = 0
    primary: bool = False
    basis: str = ""
    suggested: Mapping[str, str] | None = None

    @property
    def condition(self) -> Pairs:
        return _folded(self.tags)


@lru_cache(maxsize=1024)
def _folded(tags: Pairs) -> Pairs:
    return tuple((name, value.casefold()) for name, value in tags)


class Fault(NamedTuple):
    message: str
    line: int
    # Those of the figure that is lost.
    tags: Pairs = ()


@dataclass
class Observed:
    figures: list[Observation] = field(default_factory=list)
    # Cells that could not be read, and rows that the recipe leaves out.
    faults: list[Fault] = field(default_factory=list)
    left_out: list[Fault] = field(default_factory=list)
    remarks: list[tuple[str, int]] = field(default_factory=list)


class _RowLabels(NamedTuple):
    """What a row's text cells say about each of its figures."""

    names: dict[str, str]
    load: Load
    unit: str
    better: Better | None
    failure: FailureKind | None


RemarkReader = Callable[[str], FailureKind | None]


def observe(
    rows: Sequence[SourceRow], recipe: TableRecipe, reading: Reading, failure_in: RemarkReader = lambda remark: None
) -> Observed:
    """The reading only shows progress. Its caller reports what was found, if the table turns out to count."""
    observer = _ObservationReader(recipe, failure_in)
    for row in watched(rows, reading):
        observer.read_row(row)
    return observer.observed


class _ObservationReader:
    def __init__(self, recipe: TableRecipe, failure_in: RemarkReader) -> None:
        def having(*roles: str) -> dict[int, ColumnRecipe]:
            return {index: column for index, column in enumerate(recipe.columns) if column.role in roles}

        self.observed = Observed()
        self._recipe = recipe
        self._failure_in = failure_in
        self._rules = {(row.column, row.text): row for row in recipe.rows}
        self._failures = dict(recipe.failures)
        self._figures = having(*FIGURE_ROLES)
        self._labelling = having(*NAMING_ROLES, "date", "unit", "better", "status")
        self._count = min(having("count"), default=None)
        self._remarks = having("remark")
        self._rows_are_metrics = bool(having("metric"))
        self._has_plain_value = any("metric" not in dict(column.labels) for column in self._figures.values())
        self._above: dict[int, str] = {}
        self._baselines: Counter[object] = Counter()

    def read_row(self, row: SourceRow) -> None:
        texts = {index: row.cells[index] or self._above.get(index, "") for index in self._labelling}
        self._above = {index: text for index, text in texts.items() if self._labelling[index].fills_down}
        rules = [self._rules[key] for key in texts.items() if key in self._rules]
        if rule := next((each for each in rules if each.role == "ignore"), None):
            said = f"the row {rule.text[:60]!r} {rule.reason or 'was not chosen'} and is left out"
            self.observed.left_out.append(Fault(said, row.line))
            return
        labels = self._labels(texts | {rule.column: rule.name for rule in rules if rule.name}, rules)
        self.observed.remarks += [(row.cells[i], row.line) for i in self._remarks if not is_missing(row.cells[i])]
        count = None if self._count is None else parse_figure(row.cells[self._count])
        for index in self._figures:
            self._read_cell(row, labels, index, count.value if count else self._recipe.n)

    def _read_cell(self, row: SourceRow, labels: _RowLabels, index: int, n: float) -> None:
        cell = row.cells[index]
        column = self._figures[index]
        failure = labels.failure or self._failures.get(cell)
        figure = _NO_FIGURE if failure else parse_figure(cell)
        if not figure and is_missing(cell):
            self._note_gap(row, labels, index)
            return
        found = self._observation(row, labels, index, figure or _NO_FIGURE)
        found.failure = failure
        found.n = n
        if not figure or cell.startswith("+"):
            self.observed.faults.append(Fault(_fault(cell, column.heading), row.line, found.tags))
        elif (column.decimal or not figure.doubtful) and not self._is_restated(found, column, labels):
            self.observed.figures.append(found)

    def _note_gap(self, row: SourceRow, labels: _RowLabels, index: int) -> None:
        """An empty result is kept in sight if its row's remark tells of a failure."""
        remark = "; ".join(filter(None, (row.cells[each] for each in self._remarks)))
        if self._figures[index].role == "value" and (failure := self._failure_in(remark)):
            found = self._observation(row, labels, index, _NO_FIGURE)
            found.failure = failure
            found.only_remarked = True
            self.observed.figures.append(found)

    def _labels(self, texts: Mapping[int, str], rules: Sequence[RowRecipe]) -> _RowLabels:
        names: dict[str, str] = {}
        load = {}
        for index, column in self._labelling.items():
            name = _label(texts[index], column)
            if not name:
                continue
            if column.role == "load":
                load[column.name] = name
            elif column.role not in ("better", "status"):
                key = column.name if column.role == "tag" else column.role
                names[key] = f"{names[key]} {name}" if key in names else name
        unit = names.pop("unit", "")
        better: Better | None = None
        failure = None
        for rule in rules:
            names |= {REPEAT: rule.repeat} if rule.repeat else {}
            names |= {"test": f"{names.get('test', '')} {rule.test}".strip()} if rule.test else {}
            unit = unit or rule.unit
            better = "none" if rule.role == "resource" else rule.better or better
            failure = failure or rule.failure
        return _RowLabels(names, make_load(load), unit, better, failure)

    def _observation(self, row: SourceRow, labels: _RowLabels, index: int, figure: CellFigure) -> Observation:
        column = self._recipe.columns[index]
        names = dict(labels.names)
        if column.role == "baseline":
            names[PRODUCT] = OWN_BASELINE
            names.pop(MODE, None)
        for key, name in column.labels:
            names[key] = f"{names[key]} {name}" if key in names else name
        unit = figure.unit or column.unit
        # As wrk has it: 31 MB under "Transfer/sec".
        if "/s" in column.unit and conversion(figure.unit, "B"):
            unit += "/s"
        better: Better | None = "none" if column.role == "resource" else column.better
        test = names.pop("test", "")
        metric = names.pop("metric", "")
        # The row's unit and direction are its value's, not those of other metrics beside it.
        if metric == labels.names.get("metric", "") or not self._has_plain_value:
            unit = unit or labels.unit
            better = better or labels.better
        tool = names.pop("tool", "")
        load = make_load(dict(labels.load + column.load)) if column.load else labels.load
        value = figure.settled(column.decimal)
        found = Observation(tuple(sorted(names.items())), test, metric, load, value, unit, better, row.line, tool)
        if len(column.labels) == 1 and column.labels[0][0] in (PRODUCT, MODE) and not column.load:
            found.column = index + 1
        found.execution = -row.stretch if self._rows_are_metrics else row.line
        found.deviation = _margin_of(figure) if self._recipe.margin_is_deviation else None
        return found

    def _is_restated(self, found: Observation, column: ColumnRecipe, labels: _RowLabels) -> bool:
        """True for a row's baseline figure that a row of another product has given already."""
        if column.role != "baseline":
            return False
        figure = (found.tags, found.test, found.metric, found.load, found.value)
        own = (figure, labels.names.get(PRODUCT), labels.names.get(MODE))
        self._baselines[own] += 1
        restated = self._baselines[own] <= self._baselines[figure]
        self._baselines[figure] = max(self._baselines[figure], self._baselines[own])
        return restated


def _label(text: str, column: ColumnRecipe) -> str:
    if column.role == "date":
        return parse_day(text, day_first=column.day_first)
    text = tidy(text)
    if column.role in ("load", REPEAT) and text[-1:].isdigit() and (figure := parse_figure(text)) and not figure.unit:
        # 10.0 and 1,000 are the loads that a log calls 10 and 1000.
        value = figure.settled("none")
        return str(int(value)) if value.is_integer() else text
    return "" if text in _NO_LABEL and column.role != PRODUCT else text


def _margin_of(figure: CellFigure) -> float | None:
    margin = parse_figure(figure.margin)
    if not margin or margin.doubtful == ",":
        return None
    return deviation_in(figure.unit, figure.value, margin.value, margin.unit)


def _fault(cell: str, heading: str) -> str:
    if parse_figure(cell):
        return f"{cell!r} under {heading!r} is a change, not a result"
    cause = "is a range, not one figure" if is_range(cell) else "is not a number"
    return f"{cell[:60]!r} under {heading!r} {cause}: {IF_NOT_DONE}"


def deviation_in(unit: str, mean: float, deviation: float, stated_unit: str) -> float | None:
    """A deviation in the unit of its mean, from another unit or a percentage. None if the units do not convert."""
    factor = mean / 100 if stated_unit == "%" != unit else conversion(stated_unit or unit, unit)
    return None if factor is None else deviation * factor
