"""Finds the tables in what headings, prose and the output of tools leave of a text."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from domain.importing.blocks import headings_in
from importers.blocks.cut_rows import without_cut_row
from importers.blocks.headers import is_measure
from importers.blocks.labelled import labelled_tables
from importers.blocks.locating import find_tables, ruled_table
from importers.blocks.outline import Outline, Span, between
from importers.blocks.splitting import DELIMITERS, SPACES, split
from importers.blocks.unwrapping import unwrapped_tables
from importers.reading import BadInput, Reading
from importers.tables.cells import count_figures
from importers.tables.grid import SourceRow, SourceTable

# Fenced text in any other language is a program or its settings.
_OUTPUT_LANGUAGE = re.compile(r"|te?xt|plain(?:text)?|console|log|output|[ct]sv|(?:ba)?sh|shell")
# A line of a chart that is drawn in characters.
_BAR = re.compile(r"\|={2,}\s*$|[█░▒▓]{2}|\|■")
# How many kinds of table one stretch of lines is searched for.
_MOST_ROUNDS = 3
# Enough to tell which delimiter a long table has.
_SAMPLE_LINES = 2000


def tables_of_text(outline: Outline, taken: Container[int], reading: Reading) -> list[SourceTable]:
    free = {number for number in range(outline.last + 1) if number not in taken and _may_hold_results(outline, number)}
    tables = []
    for first, last in outline.ruled_spans():
        if first in free:
            tables += without_cut_row(ruled_table(_rows(outline, first, last, "|")), outline)
            free -= set(range(first, last + 1))
    filled = (number for number, kind in enumerate(outline.kinds) if kind != "blank")
    for is_free, group in groupby(filled, key=lambda number: number in free and outline.kinds[number] == "text"):
        if is_free:
            numbers = list(group)
            tables += _tables_in(outline, (numbers[0], numbers[-1]), reading, _MOST_ROUNDS)
    return tables or _bare_figures(outline)


def _bare_figures(outline: Outline) -> list[SourceTable]:
    """The grid of a text that is no more than one column of figures under any title, or one row of them."""
    rows = [SourceRow(number, (line.strip(),)) for number, line in enumerate(outline.lines) if line.strip()]
    if len(rows) > 2 and all(is_measure(row.cells[0]) for row in rows[1:]):
        column = SourceTable(rows[0].line, rows[0].cells, "\t", rows[1:], doubtful=is_measure(rows[0].cells[0]))
        return without_cut_row([column], outline)
    for delimiter in DELIMITERS if len(rows) == 1 else ():
        row = next(_rows(outline, rows[0].line, rows[0].line, delimiter))
        if 2 * count_figures(row.cells) > len(row.cells) > 2:
            return [SourceTable(row.line, headings_in([row.cells], ()), delimiter, [row])]
    return []


def _may_hold_results(outline: Outline, number: int) -> bool:
    return bool(_OUTPUT_LANGUAGE.fullmatch(outline.code.get(number, "")) and not _BAR.search(outline.lines[number]))


def _rows(outline: Outline, first: int, last: int, delimiter: str) -> Iterator[SourceRow]:
    return split("\n".join(outline.lines[first : last + 1]), delimiter, first_line=first)


def _tables_in(outline: Outline, span: Span, reading: Reading, rounds: int) -> Iterator[SourceTable]:
    """The tables of the one kind that fits these lines best, and then those in the lines that are left."""
    first, last = span
    lines = outline.lines[first : last + 1]
    if not rounds or not any(re.search(r"\d", line) for line in lines):
        return
    tables = labelled_tables(lines, first) or unwrapped_tables(lines, first) or _delimited(outline, span, reading)
    yield from tables
    for rest in between(first, last, sorted((each.first_line, each.last_line) for each in tables)) if tables else ():
        yield from _tables_in(outline, rest, reading, rounds - 1)


def _delimited(outline: Outline, span: Span, reading: Reading) -> list[SourceTable]:
    """The tables by the delimiter that finds the most figures in the first lines. Spaces are the last resort."""
    first, last = span
    end = min(last, first + _SAMPLE_LINES)
    head = outline.text(first, end).replace("│", "|")
    best: list[SourceTable] = []
    for delimiters in (DELIMITERS, SPACES):
        for delimiter in (each for each in delimiters if each[0] in head):
            with suppress(BadInput):
                tables = find_tables(_rows(outline, first, end, delimiter), delimiter, reading)
                best = max(best, tables, key=_score)
        # Commas that find no header may only group the digits of a table that is set out with spaces.
        if any(not table.doubtful for table in best):
            break
    if best and end < last:
        best = find_tables(_rows(outline, first, last, best[0].delimiter), best[0].delimiter, reading)
    return without_cut_row(best, outline)


def _score(tables: Sequence[SourceTable]) -> float:
    """A wrong delimiter can cut decimal commas into many figures, but finds no headings for them."""
    counts = ((table, 0.5 + sum(count_figures(row.cells) for row in table.rows)) for table in tables)
    return sum(count / 1000 if table.doubtful else count for table, count in counts)
