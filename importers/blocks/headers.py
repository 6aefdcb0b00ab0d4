"""Tells which rows above a table's figures are its header, and joins a header of several rows into one."""

import re
from collections.abc import Sequence

from domain.importing.blocks import joined_headings
from domain.importing.failures import failure_in_cell
from domain.importing.headings import parse_heading, role_of
from domain.study.units import is_unit
from importers.tables.cells import count_figures, is_missing, parse_figure
from importers.tables.grid import SourceRow

# How far above the first figures a header is looked for.
_MOST_FAILED_ROWS = 20
_MOST_LEVELS = 3
_UNREADABLE_FIGURE = re.compile(r"[<>]? ?\d[\d.,]*+(?!-?[^\W\d_]{3})")


def header_among(above: Sequence[SourceRow], *, may_span: bool) -> list[SourceRow]:
    """The header among the rows above a table's first figures: its names, with any groups above and units below."""
    named = [row for row in above if len(row.filled) > 1 and not all(map(is_missing, row.cells[1:]))]
    named = named[-_MOST_FAILED_ROWS - 1 :]
    units = [above[-1]] if any(row is not above[-1] for row in named) and _is_units(above[-1]) else []
    named = [row for row in named if row not in units]
    for place, names in enumerate(named):
        if all(_has_failed(row, names) for row in named[place + 1 :]):
            return [*(_with_groups(names, above) if may_span else [names]), *units]
    return []


def _with_groups(names: SourceRow, above: Sequence[SourceRow]) -> list[SourceRow]:
    """Names that recur are told apart by the cells that span them in the lines above."""
    header = [names]
    by_line = {row.line: row for row in above[-_MOST_FAILED_ROWS:] if len(row.filled) > 1}
    while _recur(header) and (upper := by_line.get(header[0].line - 1)):
        header.insert(0, upper)
    return header


def _recur(header: Sequence[SourceRow]) -> bool:
    headings = list(filter(None, joined_headings([row.cells for row in header])))
    return len(set(headings)) < len(headings)


def ruled_header(rows: Sequence[SourceRow]) -> Sequence[SourceRow]:
    """The first of these rows, and those under it that hold units or more names."""
    depth = 1
    while depth < min(len(rows) - 1, _MOST_LEVELS) and _continues(rows[:depth], rows[depth]):
        depth += 1
    return rows[:depth]


def _continues(header: Sequence[SourceRow], row: SourceRow) -> bool:
    """True for units, or with two of three signs: the names above span, the row has no results, it names no row."""
    spans = "" in joined_headings([each.cells for each in header])[1:] or _recur(header)
    is_wordy = not any(map(is_result, row.filled))
    is_nameless = row.cells[0] in ("", header[0].cells[0]) or bool(spans and role_of(row.cells[0]))
    return _is_units(row) or (any(row.cells[1:]) and spans + is_wordy + is_nameless >= 2)


def headings_of(header: Sequence[SourceRow]) -> tuple[str, ...]:
    """The rows of a header as one. Units join their names in brackets, unless a name spans several."""
    levels = [row.cells for row in header]
    if len(header) == 1 or not _is_units(header[-1]):
        return joined_headings(levels)
    names = joined_headings(levels[:-1])
    units = [cell.strip("()[]-") for cell in levels[-1]]
    # Spaces and copying drop the empty first cell of either row.
    names = ("", *names) if len(header[-1].filled) > len(names) else names
    units = ["", *units] if is_unit(units[0]) and len(units) < len(names) else units
    # Under a corner stands the name of the row of units, or the unit of the whole table.
    units[0] = units[0] if is_unit(units[0]) and names[0] and not role_of(names[0]) else ""
    pairs = list(zip(names, [*units, *[""] * len(names)], strict=False))
    if any(is_unit(unit) and not name for name, unit in pairs):
        return joined_headings(levels)
    return tuple(f"{name} ({unit})" if unit and not parse_heading(name).unit else name for name, unit in pairs)


def heads_figures(row: SourceRow, below: SourceRow, current: Sequence[str]) -> bool:
    """True if a row with figures is a header all the same, as ",30kb,125kb" and "Product,1,2" are.

    `current` are the headings of the table that it would otherwise continue, if there is one.
    """
    # Counted from the right, since a row set out with spaces may have lost its empty first cell.
    pairs = [(cell, parse_figure(under)) for cell, under in zip(row.cells[::-1], below.cells[::-1], strict=False)]
    words = [_is_word(cell, figure.unit) for cell, figure in pairs if figure and not is_missing(cell)]
    if words and (all(words) if current else 2 * sum(words) >= len(words)):
        return True
    has_corner = not row.cells[0] and parse_figure(row.filled[0]) and len(row.filled) < len(below.filled)
    return role_of(row.cells[0]) not in (None, ("ignore", "")) or bool(has_corner and not any(current[:1]))


def is_result(cell: str) -> bool:
    """True if it is a figure, or says that there is none or that the work failed."""
    return bool(parse_figure(cell) or is_missing(cell) or failure_in_cell(cell))


def is_measure(cell: str) -> bool:
    """True for a figure that is bare or has a known unit, unlike "9 rules"."""
    figure = parse_figure(cell)
    return figure is not None and (not figure.unit or is_unit(figure.unit))


def _is_word(cell: str, unit_below: str) -> bool:
    figure = parse_figure(cell)
    return not figure or (not unit_below and (cell[-1].isalpha() or figure.unit == "%"))


def _has_failed(row: SourceRow, header: SourceRow) -> bool:
    """True if the row is one of results under that header, though none of them can be read."""
    if not any(map(role_of, row.filled)) and sum(bool(role_of(cell)) for cell in header.filled) > 1:
        return len(header.filled) >= len(row.filled)
    are_results = all(is_result(cell) or _UNREADABLE_FIGURE.match(cell) for cell in row.filled[1:])
    return are_results and len(header.filled) >= len(row.filled) - 1


def _is_units(row: SourceRow) -> bool:
    """True if most of the cells that have words are units."""
    worded = [cell.strip("()[]") for cell in row.cells[1:] if re.search(r"[\w%]", cell)]
    return not count_figures(worded) and 2 * sum(map(is_unit, worded)) > len(worded)
