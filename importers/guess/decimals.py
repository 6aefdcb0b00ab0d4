"""Settles figures such as 1,234: by their column, else by the table, the options or the document, else by asking."""

import re
from collections.abc import Iterable, Sequence

from domain.importing.blocks import PossibleAnswer
from domain.study.recipe import FIGURE_ROLES
from importers.guess.fields import TableField, with_role
from importers.reading import Reading
from importers.tables.cells import decimal_mark, open_question, parse_figure, proven_mark
from importers.tables.grid import SourceTable

_THREE_DIGITS = re.compile(r"\d[.,．，]\d{3}(?!\d)")


def decimal_marks(table: SourceTable, fields: Sequence[TableField], usual: str, reading: Reading) -> dict[int, str]:
    """By column, for those that need one. `usual` is the document's. A mark is empty while its question is open."""
    columns = with_role(fields, *FIGURE_ROLES)
    doubtful = {field: cell for field in columns if (cell := _first_doubtful(field))}
    if not doubtful:
        return {}
    given = reading.options.decimal
    figures = {field: [*filter(None, map(parse_figure, field.names))] for field in columns}
    everything = [figure for own in figures.values() for figure in own]
    # One 11,3194 among figures such as 99,349 is a misplaced comma as likely as a proof of decimals.
    commas = [figure.value for figure in everything if figure.proves == ","]
    is_slip = min(commas, default=0) >= 1 and sum(figure.doubtful == "," for figure in everything) > 4 * len(commas)
    of_table = given if is_slip else proven_mark(everything) or given or _likely(columns, table.delimiter)
    marks = {}
    for field, cell in doubtful.items():
        own = "" if is_slip else proven_mark(figures[field])
        chosen = field.given.decimal if field.given else ""
        # Some who write 0.5 also write 1.379 for thousands, but hardly anyone writes 1,379 for decimals beside it.
        of_document = usual if usual not in cell else ""
        marks[field.index] = mark = own or of_table or chosen or of_document or _asked(table, field, cell, reading)
        if given and mark != given:
            reading.warn(f"other figures show that {given!r} is not the decimal mark under {field.text!r}")
    return marks


def usual_mark(fields: Iterable[TableField]) -> str:
    """The decimal mark that a document's results and their percents prove, if any. One hand typed them all."""
    columns = with_role(fields, *FIGURE_ROLES, "ignore")
    return proven_mark(figure for field in columns for figure in field.figures if figure)


def _first_doubtful(field: TableField) -> str:
    cells = filter(_THREE_DIGITS.search, field.names)
    return next((cell for cell in cells if (figure := parse_figure(cell)) and figure.doubtful), "")


def _likely(columns: Sequence[TableField], delimiter: str) -> str:
    for row in zip(*(field.figures for field in columns), strict=True):
        plain = [figure.value for figure in row if figure and not figure.doubtful]
        commas = [figure.value for figure in row if figure and figure.doubtful == ","]
        # Beside a 2, a 2,125 is hardly two thousand.
        if plain and commas and min(commas) / 2 <= max(plain) <= 2 * max(commas):
            return ""
    return decimal_mark((cell for field in columns for cell in field.cells), delimiter)


def _asked(table: SourceTable, field: TableField, cell: str, reading: Reading) -> str:
    figure = parse_figure(cell)
    assert figure
    line = table.rows[field.cells.index(cell)].line
    meanings = {mark: "decimals" if mark == figure.doubtful else "thousands" for mark in ".,"}
    choices = tuple(PossibleAnswer(mark, f"{figure.settled(mark):g}: {meanings[mark]}") for mark in meanings)
    text = f"How are figures such as {cell} meant?"
    key = f"decimal:{table.line}"
    if key not in dict(reading.options.answers):
        # One hand wrote the whole document, so the first answer serves for its other tables.
        key = next((each.key for each in reading.questions if each.key.startswith("decimal:")), key)
    return reading.ask(key, text, choices, line, refusal=str(open_question(cell, line)))
