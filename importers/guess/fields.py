"""What each column of a table holds, as far as the column alone tells, and the measures of a table's shape."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean

from domain.importing.failures import failure_in_cell
from domain.importing.headings import parse_direction, parse_heading, role_of
from domain.importing.names import could_be_baseline
from domain.importing.vocabulary import words
from domain.study.catalogue import name_key
from domain.study.recipe import FIGURE_ROLES, NAMING_ROLES, ColumnRecipe, ColumnRole, Origin, Pairs
from domain.study.records import Load
from domain.study.units import direction_of_unit, is_unit
from importers.tables.cells import CellFigure, is_missing, is_range, parse_day, parse_figure, tidy
from importers.tables.grid import filled_down

# A longer column is judged by this many of its cells or names.
SAMPLE = 200
RELATIVE_UNITS = ("%", "x", "×")
_IDENTIFIER = re.compile(r"(?=[a-f]{0,7}\d)[0-9a-f]{8}", re.IGNORECASE)
_SIZE = re.compile(r"\d+ ?(?:[kmgt](?:i?b)?|b|bytes)", re.IGNORECASE)
_CLOCK = re.compile(r"\d:\d\d:\d\d")


class TableField:
    """A column whose role is being guessed. A column of names has no role until the products are known."""

    labels: Pairs = ()
    load: Load = ()
    reason = ""
    fills_down = False

    def __init__(self, index: int, text: str, cells: list[str], given: ColumnRecipe | None) -> None:
        """`text` is its heading, and `given` what the user chose for it."""
        self.index = index
        self.text = text
        self.cells = cells
        self.given = given
        self.role: ColumnRole | None = given.role if given else None
        self.origin: Origin = "chosen" if given else "guessed"
        self.name = given.name if given else ""
        self.heading = parse_heading(tidy(self.name or text))
        if given:
            self.heading = self.heading._replace(unit=given.unit or self.heading.unit)
        # The different texts in it, in order.
        self.names = [name for name in dict.fromkeys(cells) if name]
        # A figure that states no unit has the heading's.
        figures = map(parse_figure, self.sample)
        self.figures = [each and each._replace(unit=each.unit or self.heading.unit) for each in figures]
        self.values = [figure.settled(".") for figure in self.figures if figure]
        self.unit = next((figure.unit for figure in self.figures if figure), self.heading.unit)

    @property
    def sample(self) -> list[str]:
        return self.cells[:: len(self.cells) // SAMPLE + 1]

    @property
    def has_margins(self) -> bool:
        """True if some of its figures are followed by ± and another."""
        return any(figure and figure.margin for figure in self.figures)

    def set_aside(self, reason: str) -> None:
        self.role = "ignore"
        self.reason = reason


def most(answers: Iterable[object]) -> bool:
    votes = [bool(answer) for answer in answers]
    return 2 * sum(votes) > len(votes)


def with_role(fields: Iterable[TableField], *roles: ColumnRole | None) -> list[TableField]:
    return [each for each in fields if each.role in roles]


def naming(fields: Iterable[TableField]) -> list[TableField]:
    return [each for each in fields if each.role is None or each.role in NAMING_ROLES]


def count_kinds(fields: Sequence[TableField]) -> int:
    """How many different rows these columns have between them."""
    return len(set(zip(*(each.cells for each in fields), strict=True))) if fields else 1


def only_comments(field: TableField, fields: Sequence[TableField]) -> bool:
    """True for words after the figures, such as a verdict, where the names before them tell the same rows apart."""
    before = fields[: field.index]
    names = naming(before)
    return bool(with_role(before, *FIGURE_ROLES)) and count_kinds([*names, field]) == count_kinds(names) > 1


def fullness(first: Sequence[TableField], second: Sequence[TableField]) -> float:
    """The share of the pairs of their values that some row has. It is 1 where the two form a full grid."""
    return count_kinds([*first, *second]) / (count_kinds(first) * count_kinds(second))


def among_like_rows(column: TableField, labels: Sequence[TableField]) -> list[Sequence[CellFigure | None]]:
    """The column's figures, in groups that have the same names under these labels."""
    groups = defaultdict(list)
    for figure, *names in zip(column.figures, *(each.sample for each in labels), strict=True):
        groups[tuple(names)].append(figure)
    return [group for group in groups.values() if len(group) > 1]


def spread(groups: Iterable[Sequence[CellFigure | None]]) -> float:
    """How far the figures of a group differ: the mean logarithm of its largest over its smallest."""
    sizes = ([math.log(abs(figure.value)) for figure in group if figure and figure.value] for group in groups)
    return fmean([max(own) - min(own) for own in sizes if own] or [math.inf])


def is_series(texts: Sequence[str]) -> bool:
    """True for what people choose as loads: sizes such as 4K and 1MiB, or numbers in wide steps one way."""
    if most(map(_SIZE.fullmatch, texts[:SAMPLE])):
        return True
    numbers = [figure.settled("none") for text in texts if (figure := parse_figure(text))]
    # Two numbers tell too little if they are fractions, or fall.
    if len(numbers) < max(2 if all(number.is_integer() for number in numbers) else 3, len(texts)):
        return False
    rising = numbers[::-1] if len(numbers) > 2 and numbers[0] > numbers[-1] else numbers
    return all(lower < higher for lower, higher in pairwise(rising)) and rising[-1] >= 2 * rising[0]


def is_numbering(texts: Sequence[str]) -> bool:
    return len(texts) > 1 and any(list(texts) == [str(n + first) for n in range(len(texts))] for first in (0, 1))


def give_first_role(field: TableField) -> None:
    """The role that its heading states and its cells bear out, or else any that its cells show."""
    cells = [cell for cell in field.sample if not is_missing(cell)]
    cells = cells or [name for name in field.names[:SAMPLE] if not is_missing(name)]
    numeric = _holds_figures(cells, leads=field.index == 0)
    stated = role_of(tidy(field.text))
    if stated and _fits(stated[0], field, numeric=numeric):
        field.role, field.name = stated
        field.origin = "stated"
        field.reason = "a serial number or a description" if field.role == "ignore" else ""
    elif field.text in words("warm_up") and len(field.names) == 2:
        field.role = "status"
    elif numeric:
        field.role = "value" if cells else "ignore"
    else:
        _give_role_of_texts(field, cells)


def _give_role_of_texts(field: TableField, cells: Sequence[str]) -> None:
    if most(parse_day(cell) or parse_day(cell, day_first=True) or _CLOCK.search(cell) for cell in cells):
        field.role = "date"
    elif len(field.names) == len(field.cells) and all(map(_IDENTIFIER.search, cells)):
        field.set_aside("a serial number")
    elif field.index == 0:
        # The first column names the rows, even with "s" or "high".
        return
    elif _reports_failures(field):
        field.role = "status"
    elif all(is_unit(cell) and parse_heading(cell).name in (cell, "") for cell in cells):
        field.role = "unit"
    elif set(map(name_key, cells)) & {"higher", "lower", "hib", "lib"}:
        field.role = "better"


def _reports_failures(field: TableField) -> bool:
    """True if most of its cells say that the work was done, or all say either that or that it was not."""
    is_plain = all(name in words("done") or failure_in_cell(name) or is_missing(name) for name in field.names[:SAMPLE])
    return is_plain or most(cell in words("done") for cell in field.sample)


def _holds_figures(cells: Sequence[str], *, leads: bool) -> bool:
    """Right of the names, ranges and failures count as figures, and so do words beside a time or a rate."""
    figures = [parse_figure(cell) for cell in cells]
    if leads:
        # "100 small files" is a name.
        return most(figure and (len(figure.unit) <= 4 or is_unit(figure.unit)) for figure in figures)
    results = (figure or is_range(cell) or failure_in_cell(cell) for cell, figure in zip(cells, figures, strict=True))
    if 2 * sum(map(bool, figures)) >= len(cells) or most(results):
        return True
    with_digits = [parse_figure(cell) for cell in cells if any(map(str.isdigit, cell))]
    return bool(with_digits) and all(figure and direction_of_unit(figure.unit) for figure in with_digits)


def _fits(role: ColumnRole, field: TableField, *, numeric: bool) -> bool:
    """Whether the cells bear out what the heading says. "Copy (MB/s)" is no count of copies."""
    if role == "status":
        # "Status" may as well head "on" and "off", or a web server's codes.
        is_flag = set(map(name_key, field.names)) <= {"true", "false"}
        return is_flag or field.text in words("exit_code") or _reports_failures(field)
    if role == "better":
        # "Direction" may as well head "up" and "down", or "upload".
        directions = {name_key(name) for name in field.names[:SAMPLE] if parse_direction(name)}
        return bool(directions if name_key(field.text) == "better" else directions - {"up", "down"})
    if role == "ignore" or field.text in words("tool_heading"):
        # Beside "none", a tool or a description is what was measured.
        return not any(map(could_be_baseline, field.names[:SAMPLE]))
    if not numeric:
        return most(re.search(r"\d", cell) for cell in field.sample) if role == "load" else role != "value"
    if role != "value" and (told := direction_of_unit(field.unit)):
        return role == "load" and told == "higher" and is_series(field.names)
    return role in ("value", "tag", "product", "date") or all(value.is_integer() for value in field.values)


def fill_down(labels: Sequence[TableField]) -> None:
    """A name that spans several rows is saved in the first alone, and so are the names to its left."""
    if not any("" in each.cells for each in labels):
        return
    filled = [filled_down(each.cells) for each in labels]
    tell_rows_apart = len(set(zip(*filled, strict=True))) == len(filled[0])
    # A row that sums up the others belongs to none of their groups.
    has_total = any(each.cells[-1] in words("total") for each in labels)
    for position, field in enumerate(labels):
        is_outermost = field.role in ("product", "test") or all(each.fills_down for each in labels[:position])
        spans = sum(bool(above) and not below for above, below in pairwise(field.cells))
        is_one_span = spans == 1 and tell_rows_apart and not has_total
        if is_outermost and field.cells[0] and (spans > 1 or is_one_span):
            field.fills_down = True
            field.cells = filled[position]
