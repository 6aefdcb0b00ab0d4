"""A workbook's visible cells as tables, and as a text with each sheet's name as a heading."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress
from typing import Any

from domain.text import wording
from importers.blocks.converted import Converted
from importers.blocks.locating import find_tables
from importers.blocks.office import opened
from importers.blocks.splitting import one_line
from importers.blocks.workbook import Looks, corrected_texts, position_of, survey
from importers.reading import BadInput, Reading
from importers.tables.cells import Exact
from importers.tables.grid import SourceRow

# Warns that these places of a sheet are left out, and of which kind they are.
Tell = Callable[[str, Iterable[str]], None]


def convert(reading: Reading) -> Converted:
    lines: list[str] = []
    tables = []
    row_numbers = {}
    taken = set()
    for name, sheet in _sheets(reading):
        lines.append(f"# {name}")
        rows = []
        for number, cells in sheet.items():
            filled = [cell for cell in cells if cell]
            # A lone cell may hold a whole log.
            own = filled[0].splitlines() if len(filled) == 1 else ["\t".join(map(one_line, cells))]
            for line in own:
                lines.append(line.rstrip("\t"))
                rows.append(SourceRow(len(lines), cells if len(own) == 1 else (line,)))
                row_numbers[len(lines)] = number
        lines.append("")
        found = find_tables(rows, "", reading)
        taken |= {number for table in found for number in range(table.first_line, table.line + 1)}
        taken |= {row.line for table in found for row in (*table.rows, *table.misfits)}
        tables += found
    text = "\n".join("" if number in taken else line for number, line in enumerate(lines, 1))
    return Converted(text, tables, "\n".join(lines), row_numbers, "no sheet holds a table of figures under headings")


def _sheets(reading: Reading) -> Iterator[tuple[str, dict[int, tuple[str, ...]]]]:
    """The name of each visible sheet, and its visible rows by their numbers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with opened(reading, "workbook") as archive:
        looks = survey(archive)
        corrected = corrected_texts(archive)
    try:
        with reading.document.open() as file, CalamineWorkbook.from_filelike(file) as book:
            for about in (each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
                if about.visible != SheetVisibleEnum.Visible:
                    reading.warn(f"the hidden sheet {about.name!r} is left out")
                    continue
                tell = partial(_tell, reading, about.name)
                cells = _cells(book.get_sheet_by_name(about.name), looks[about.name], corrected, tell)
                yield about.name, _visible(cells, looks[about.name], tell)
    except (CalamineError, KeyError, ValueError) as error:
        raise BadInput(f"the workbook is damaged: {error}") from error


def _cells(sheet: Any, looks: Looks, corrected: dict[str, str], tell: Tell) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False)
    cells = [[_cell(corrected.get(value, value)) for value in row] for row in values]
    struck = []
    for address, style in looks.styles.items():
        row, column = position_of(address)
        cell = cells[row][column] if row < len(cells) and column < len(cells[row]) else ""
        # Of a cell that is struck out in part, the font is that of its beginning.
        if cell and style.struck and values[row][column] not in corrected:
            cells[row][column] = ""
            struck.append(address)
        elif isinstance(cell, Exact):
            cells[row][column] = Exact(f"{float(cell) * style.factor:.12g} {style.unit}")
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        # A name that spans rows belongs to each of them.
        for below in cells[top + 1 : bottom + 1]:
            below[column : column + 1] = cells[top][column : column + 1]
    tell("struck-out cells", struck)
    tell("cells with a formula's error", looks.errors)
    return cells


def _visible(cells: list[list[str]], looks: Looks, tell: Tell) -> dict[int, tuple[str, ...]]:
    width = max(map(len, cells), default=0)
    hidden = {index for span in looks.hidden_columns for index in span[:width]}
    tell("hidden rows", (str(index + 1) for index, row in enumerate(cells) if index in looks.hidden_rows and any(row)))
    filled = (index for index in sorted(hidden) if any(any(row[index : index + 1]) for row in cells))
    tell("hidden columns", map(_column_name, filled))
    shown = [index not in hidden for index in range(width)]
    return {index + 1: tuple(compress(row, shown)) for index, row in enumerate(cells) if index not in looks.hidden_rows}


def _tell(reading: Reading, sheet: str, kind: str, places: Iterable[str]) -> None:
    if listed := wording.listing(places, 8):
        reading.warn(f"{kind} of the sheet {sheet!r} are left out: {listed}")


def _column_name(index: int) -> str:
    return (_column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return Exact(f"{value:.15g}")
    return f"{value.total_seconds():.6f} s" if isinstance(value, datetime.timedelta) else str(value).strip()
