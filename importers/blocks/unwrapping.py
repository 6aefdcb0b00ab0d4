"""Tables copied from a page that puts each cell on a line. The rows are found by how names and figures alternate."""

import re
from collections.abc import Sequence

from domain.importing.headings import role_of
from importers.tables.cells import count_figures, is_missing, parse_figure
from importers.tables.grid import SourceRow, SourceTable

_MOST_LINES = 50_000
_LINES_TRIED = 200
# With f for a figure and n for a name: headings, and then like rows that hold a name, end in a figure, and leave no
# stray figure after them.
_SHAPE = re.compile(r"n+(?=n{0,3}f)(?P<rows>(?P<row>(?=f{0,3}n)[nf]{1,28}?f)(?P=row)+)(?!n{0,3}f)")


def unwrapped_tables(lines: Sequence[str], first: int) -> list[SourceTable]:
    """The table that these lines begin with, if all its cells can be placed."""
    cells = [(number, text) for number, line in enumerate(lines, first) if (text := line.strip(" |\t\u3000"))]
    if len(cells) > _MOST_LINES or not count_figures(text for _, text in cells[:_LINES_TRIED]):
        return []
    shape = _SHAPE.match("".join("f" if parse_figure(text) or is_missing(text) else "n" for _, text in cells))
    if not shape:
        return []
    body, end = shape.span("rows")
    width = len(shape["row"])
    # Where more names stand above than there are columns, the first heading must show that it is one.
    if body < width or (body > width and not role_of(cells[body - width][1])):
        return []
    starts = range(body - width, end, width)
    header, *rows = (SourceRow(cells[n][0], tuple(text for _, text in cells[n : n + width])) for n in starts)
    return [SourceTable(cells[body - 1][0], header.cells, "\n", rows, top=header.line, bottom=cells[end - 1][0])]
