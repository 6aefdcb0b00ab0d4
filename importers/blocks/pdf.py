"""The text and the tables of a PDF. A table is found by its rules, or else by the gaps between its columns."""

import logging
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from statistics import median
from typing import Any

from domain.errors import Cancelled
from importers.blocks.converted import Converted, Grid, spanned_down, table_lines
from importers.reading import BadInput, Reading
from importers.tables.cells import count_figures

MAX_PDF_BYTES = 50 * 1024**2
MAX_PAGES = 200
# Finding a table's rules takes time with the square of their number. A page with more holds a drawing.
_MOST_RULES = 3000
# In heights of the text: a wider gap parts two cells.
_CELL_GAP = 0.75

Word = dict[str, Any]


def is_pdf(reading: Reading) -> bool:
    with reading.document.open() as file:
        return file.read(5) == b"%PDF-"


def convert(reading: Reading) -> Converted:
    import pdfplumber

    if reading.document.size > MAX_PDF_BYTES:
        raise BadInput(f"a PDF may have up to {MAX_PDF_BYTES // 1024**2} MB")
    # It logs each oddity of a font, which is nothing to the user.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    lines: list[str] = []
    grids: list[Grid] = []
    try:
        with reading.document.open() as file, pdfplumber.open(file) as document:  # type: ignore[arg-type]
            if len(document.pages) > MAX_PAGES:
                raise BadInput(f"a PDF may have up to {MAX_PAGES} pages: save the pages with the results by themselves")
            for done, page in enumerate(document.pages):
                reading.progress(f"Reading {reading.document.name}", done / len(document.pages))
                lines += _lines_of(page, grids)
                page.close()
    except (BadInput, Cancelled):
        raise
    except Exception as error:
        raise BadInput("the PDF is damaged, or it needs a password") from error
    if not any(lines):
        raise BadInput("the PDF holds pictures and no text: ask for the file that it was made from")
    return Converted("\n".join(lines) + "\n", if_empty="the PDF holds no table of figures")


def _lines_of(page: Any, earlier: list[Grid]) -> Iterator[str]:
    """Adds its ruled tables to the `earlier` ones."""
    found = page.find_tables() if len(page.edges) <= _MOST_RULES else []
    tables = [table for table in found if len(table.rows) > 1 and len(table.columns) > 1]
    words = [word for word in page.extract_words(extra_attrs=["size"]) if word["upright"]]
    loose = [word for word in words if not any(_is_inside(word, table.bbox) for table in tables)]
    pieces = list(_text_lines(loose))
    for table in tables:
        earlier.append(_with_header(_grid(table), earlier[-1] if earlier else []))
        pieces.append((table.bbox[1], list(table_lines(earlier[-1]))))
    for _, own in sorted(pieces, key=lambda piece: piece[0]):
        yield from own


def _with_header(grid: Grid, previous: Grid) -> Grid:
    """A table that begins with figures goes on from the page before, and takes the header that it had there."""
    goes_on = previous and len(previous[0]) == len(grid[0]) and not _is_wordy(grid[0])
    return [*takewhile(_is_wordy, previous), *grid] if goes_on else grid


def _is_wordy(row: Sequence[str | None]) -> bool:
    return 2 * count_figures(filter(None, row[1:])) < len(row[1:])


def _is_inside(word: Word, box: Sequence[float]) -> bool:
    left, top, right, bottom = box
    return bool(left <= word["x0"] <= right and top <= (word["top"] + word["bottom"]) / 2 <= bottom)


def _grid(table: Any) -> Grid:
    """pdfplumber gives None for a place that a cell spans: from above, unless a cell to its left reaches it."""
    grid: Grid = table.extract()
    lefts = [column.bbox[0] for column in table.columns]
    for (upper, lower), row in zip(pairwise(grid), table.rows[1:], strict=True):
        for index, left in enumerate(lefts):
            if not any(box[2] > left + 1 for box in row.cells[: index + 1] if box):
                lower[index] = spanned_down(upper[index], index)
    return grid


def _cells_of(words: Sequence[Word]) -> list[Word]:
    """The runs of a line's words that have no wide gap between them."""
    cells: list[Word] = []
    for word in sorted(words, key=lambda word: word["x0"]):
        if cells and word["x0"] - cells[-1]["x1"] < _CELL_GAP * word["size"]:
            cells[-1] |= {"text": f"{cells[-1]['text']} {word['text']}", "x1": word["x1"]}
        else:
            cells.append(dict(word))
    return cells


def _text_lines(words: Sequence[Word]) -> Iterator[tuple[float, list[str]]]:
    """With the height of each on the page. A row that lacks cells is set under the widest row of its table."""
    from pdfplumber.utils.clustering import cluster_objects

    usual_size = median([word["size"] for word in words] or [1])
    lines = map(_cells_of, cluster_objects(list(words), "bottom", usual_size / 2))
    for _, group in groupby(lines, key=lambda cells: len(cells) > 1):
        rows = list(group)
        widest = max(rows, key=len)
        yield from ((row[0]["top"], ["\t".join(_placed(row, widest))]) for row in rows)


def _placed(row: Sequence[Word], columns: Sequence[Word]) -> list[str]:
    if len(row) == len(columns):
        return [cell["text"] for cell in row]
    texts = [""] * len(columns)
    for cell in row:
        overlaps = [min(cell["x1"], column["x1"]) - max(cell["x0"], column["x0"]) for column in columns]
        index = overlaps.index(max(overlaps))
        texts[index] = f"{texts[index]} / {cell['text']}".removeprefix(" / ")
    return texts
