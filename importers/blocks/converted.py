"""What every kind of document is turned into: Markdown, and the grids that are known already."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from importers.blocks.splitting import one_line
from importers.reading import BadInput
from importers.tables.cells import parse_figure
from importers.tables.grid import SourceTable

MAX_BYTES = 10 * 1024 * 1024
MAX_CELLS = 500_000

# None stands where the cell to the left spans.
Grid = list[list[str | None]]


@dataclass(frozen=True)
class Converted:
    # Markdown, in which the blocks are looked for.
    text: str
    # Grids that are known already. Their lines are blank in `text`, and filled in `shown`.
    tables: Sequence[SourceTable] = ()
    shown: str = ""
    # Of a workbook, by line: the number of the row in its sheet.
    row_numbers: Mapping[int, int] = field(default_factory=dict)
    # What to say if it gives no result.
    if_empty: str = ""


def heading(level: int, text: str) -> list[str]:
    return ["", f"{'#' * level} {' '.join(text.split())}", ""] if text.strip() else []


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise BadInput(f"a table may have up to {MAX_CELLS:,} cells")


def table_lines(grid: Grid) -> Iterator[str]:
    """The grid as Markdown. A cell that is alone at the top is its caption."""
    rows = [row for row in grid if any(cell and cell.strip() for cell in row)]
    yield ""
    while rows and not any(rows[0][1:]):
        yield from (rows.pop(0)[0] or "").split("\n")
    width = max(map(len, rows), default=0)
    check_size(width * len(rows))
    # A heading names each column that it spans, but a figure is not a result of each.
    for top in rows[:1]:
        for column in range(1, len(top)):
            top[column] = top[column - 1] if top[column] is None else top[column]
    for index, row in enumerate(rows):
        cells = [one_line(text or "").replace("|", "\\|") for text in row]
        yield f"| {' | '.join(cells + [''] * (width - len(row)))} |"
        if index == 0:
            yield "| --- " * width + "|"
    yield ""


def spanned_down(cell: str | None, column: int) -> str | None:
    """What a cell gives the rows below that it spans. A name or a load holds for each; a result was measured once."""
    return "" if cell and column > 1 and parse_figure(cell.strip()) else cell
