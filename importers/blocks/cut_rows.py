"""Tells whether a text stops in the middle of its table's last row, perhaps inside a figure."""

import re
from collections.abc import Iterator, Sequence

from importers.blocks.outline import Outline
from importers.blocks.splitting import split
from importers.tables.cells import count_figures, parse_figure
from importers.tables.grid import SourceRow, SourceTable

# The rows above the last that it is compared with.
_MOST_ROWS = 200
# Typed figures may have equal decimals by chance, but seldom this many.
_ALIKE_ROWS = 3
# A lost digit makes a figure at least ten times smaller than it was.
_FAR_SMALLER = 5
_NEAR = 3
_PLAIN_FIGURE = re.compile(r"\d+(?:[.,](\d*))?")


def without_cut_row(tables: list[SourceTable], outline: Outline) -> list[SourceTable]:
    """Sets the last table's last row aside, if the text has no line end after it and it looks cut off."""
    if not tables or not outline.lines[-1].strip() or (table := tables[-1]).last_line < outline.last - 1:
        return tables
    first = max(table.line, outline.last - _MOST_ROWS)
    *above, row = split("\n".join(outline.lines[first:]), table.delimiter, first_line=first)
    if _is_cut(row.cells, above, *outline.lines[-2:]):
        table.cut_row = row
        table.rows = [each for each in table.rows if each.line < row.line]
        table.misfits = [each for each in table.misfits if each.line < row.line]
    return tables if table.rows or table.misfits else tables[:-1]


def _is_cut(last: Sequence[str], above: Sequence[SourceRow], line_before: str, line: str) -> bool:
    if line.startswith("|") and line_before.rstrip().endswith("|") and not line.rstrip().endswith("|"):
        return True
    if all(len(last) < len(row.cells) for row in above[-2:]):
        return count_figures(last[1:]) > 0
    alike = [row.cells for row in above if len(row.cells) == len(last) and _size(row.cells[-1])]
    return line.endswith(last[-1]) and _has_lost_digits(last, alike)


def _has_lost_digits(last: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    if not (above and (figure := _PLAIN_FIGURE.fullmatch(last[-1]))):
        return False
    if figure[1] == "":
        return True
    # A program prints as many decimals in each row.
    decimals = {_decimals(cells[-1]) for cells in above}
    if len(above) >= _ALIKE_ROWS and len(decimals) == 1 and _decimals(last[-1]) < min(decimals):
        return True
    size = _size(last[-1])
    if figure[1] or not size:
        return False
    groups = list(_comparable_figures(last, above))
    is_far_smaller = any(min(group) >= _FAR_SMALLER * size for group in groups)
    return is_far_smaller and not any(_is_near(size, each) for group in groups[1:] or groups for each in group)


def _comparable_figures(last: Sequence[str], above: Sequence[Sequence[str]]) -> Iterator[list[float]]:
    """The last column, then its figures under each label of the last row, and that row's in columns like it."""
    yield [_size(cells[-1]) for cells in above]
    for column, cell in enumerate(last[:-1]):
        if not _size(cell):
            alike = [_size(cells[-1]) for cells in above if cells[column] == cell]
            # A label that stands over unlike figures, such as a product's name over all tests, tells nothing.
            if alike and _is_near(min(alike), max(alike)):
                yield alike
        elif all(_is_near(_size(cells[column]), _size(cells[-1])) for cells in above):
            yield [_size(cell)]


def _size(cell: str) -> float:
    """0 for a cell that is no figure."""
    return abs(figure.value) if (figure := parse_figure(cell)) else 0.0


def _decimals(cell: str) -> int:
    figure = _PLAIN_FIGURE.fullmatch(cell)
    return len(figure[1] or "") if figure else 0


def _is_near(one: float, other: float) -> bool:
    return max(one, other) <= _NEAR * min(one, other)
