"""Makes tables of rows that also hold titles, notes, rules and prose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from domain.importing.headings import role_of
from domain.study.catalogue import name_key
from domain.study.recipe import NAMING_ROLES
from domain.study.units import direction_of_unit, is_unit
from importers.blocks.headers import header_among, headings_of, heads_figures, is_measure, is_result, ruled_header
from importers.blocks.splitting import SPACE, SPACES
from importers.reading import Reading
from importers.tables.cells import count_figures, parse_figure
from importers.tables.grid import SourceRow, SourceTable, watched

_RULE = re.compile(r"[-=:+|_─━═┼├┤┌┐└┘┬┴ ]+|sep=.?")
# The marks of a list, a command, a tree, a setting or a sentence, which spaces and commas cut up as they do a header.
_PUNCTUATION = re.compile(
    r'^(?:[-*+>$=|→・]+|\d+\.)(?: |$)|^[│├└"<]|^--?[a-z]'
    r"|[:：,]$|: | = |^[^(]*\)$|^[^)]*\([^)]*$"
)


def find_tables(rows: Iterable[SourceRow], delimiter: str, reading: Reading) -> list[SourceTable]:
    sections = _sections([row for row in rows if not _RULE.fullmatch("".join(row.cells))], delimiter, reading)
    return [table for section in sections for table in map(_fitted, _side_by_side(section)) if _is_credible(table)]


def ruled_table(rows: Iterable[SourceRow]) -> list[SourceTable]:
    """The table of rows whose first is marked as the header, if it has figures."""
    filled = [row for row in rows if "".join(row.cells).strip("-: ")]
    if len(filled) < 2:
        return []
    header = ruled_header(filled)
    table = _fitted(_opened(header, "|", filled[len(header) :]))
    table.doubtful = all(map(is_measure, table.headings[1:]))
    has_figures = any(count_figures(row.cells[1:]) for row in (*table.rows, *table.misfits))
    return [table] if has_figures and len(table.headings) > 1 else []


def _opened(header: Sequence[SourceRow], delimiter: str, rows: list[SourceRow]) -> SourceTable:
    return SourceTable(header[-1].line, headings_of(header), delimiter, rows, top=header[0].line)


def _sections(rows: Sequence[SourceRow], delimiter: str, reading: Reading) -> list[SourceTable]:
    """Each header with all the rows under it, captions too."""
    after_gap = {row.line for above, row in pairwise(rows) if not any(above.cells)}
    tables: list[SourceTable] = []
    # The rows without results since the last that had some, and whether a gap or a title sets them apart from it.
    above: list[SourceRow] = []
    apart = True
    for row, below in watched(list(pairwise([*(row for row in rows if any(row.cells)), SourceRow(0, ())])), reading):
        current = tables[-1].headings if tables and not tables[-1].doubtful else ()
        is_title = _is_title(row)
        apart = apart or is_title or row.line in after_gap
        if is_title or not _holds_results(row, below, above, current, apart=apart):
            above.append(row)
            continue
        if above or not tables:
            _begin(tables, above, row, delimiter, apart=apart)
        if row.line > tables[-1].line:
            tables[-1].rows.append(row)
        above = []
        apart = False
    if not apart:
        tables[-1].rows += above
    return tables


def _holds_results(
    row: SourceRow, below: SourceRow, above: Sequence[SourceRow], current: Sequence[str], *, apart: bool
) -> bool:
    """False for a note or a header. `current` are the headings of the table that it would continue."""
    if not apart and len(row.filled) <= len(current):
        return any(map(parse_figure, row.cells)) or all(map(is_result, row.cells[1:]))
    has_header = any(len(each.filled) >= len(row.filled) for each in above[-1:])
    is_header = not has_header and count_figures(below.cells) and heads_figures(row, below, current)
    return any(map(parse_figure, row.cells)) and not is_header


def _begin(tables: list[SourceTable], above: list[SourceRow], row: SourceRow, delimiter: str, *, apart: bool) -> None:
    """Opens a table for the figures of `row`, or gives the rows `above` to the table that they interrupt."""
    header = header_among(above, may_span=delimiter not in SPACES)
    if header and tables and _same_names(headings_of(header), tables[-1].headings):
        above = [SourceRow(row.line, tables[-1].headings), *(each for each in above if each.line > header[-1].line)]
    elif not tables or _ends_table(header, row, tables[-1], apart=apart):
        if header and not _is_sentence(header[0].cells, row.cells, delimiter):
            tables.append(_opened(header, delimiter, []))
        else:
            # Lines such as "Threads: 4" under a sentence are its settings, and are discarded with it.
            first = header[0] if header and _is_sentence(row.cells, (), delimiter) else row
            tables.append(SourceTable(first.line, first.cells, delimiter, doubtful=True))
    tables[-1].rows += [each for each in above if each.line > tables[-1].line]


def _ends_table(header: Sequence[SourceRow], row: SourceRow, table: SourceTable, *, apart: bool) -> bool:
    """True if this row, with any header above it, begins another table."""
    if not header:
        # Only their shape holds together the rows of a table that has no header.
        return table.doubtful and apart and list(map(is_result, row.cells)) != list(map(is_result, table.headings))
    # What looks like a header may be a row in which each result says "failed".
    names = header[0].filled
    is_alike = name_key(header[0].cells[0]) == name_key(table.headings[0])
    return table.doubtful or is_alike or len(header) > 1 or (apart and len(set(names)) == len(names))


def _is_sentence(cells: Sequence[str], below: Sequence[str], delimiter: str) -> bool:
    """True if these are no headings for the row below, but the pieces of some other line."""
    may_be_chance = delimiter in SPACES or (delimiter in (",", ";") and len(cells) != len(below))
    return may_be_chance and any(map(_PUNCTUATION.search, cells)) and not _names_rows(cells[0])


def _same_names(cells: Iterable[str], headings: Iterable[str]) -> bool:
    return name_key(" ".join(cells)) == name_key(" ".join(headings))


def _is_title(row: SourceRow) -> bool:
    """True if the row has one filled cell, which is not a result under a column."""
    return len(row.filled) == 1 and bool(row.cells[0] or not is_result(row.filled[0]))


def _side_by_side(table: SourceTable) -> list[SourceTable]:
    """A sheet may hold several tables abreast. Each has its names on the left, and an empty column parts them."""
    if "" not in table.headings[2:]:
        return [table]
    columns = zip_longest(*(row.cells for row in table.rows), fillvalue="")
    # A sign for each column: 9 for figures, a for names, h for only a heading, and a space for nothing.
    kinds = "".join(
        "9" if count_figures(cells) else "a" if any(cells) else "h" if heading else " "
        for heading, cells in zip(table.headings, columns, strict=False)
    )
    starts = [found.end() for found in re.finditer("9[ah]* +(?=a9)", kinds)]
    spans = enumerate(pairwise([0, *starts, None]), start=1)
    return [_one_abreast(table, number, slice(start, end)) for number, (start, end) in spans] if starts else [table]


def _one_abreast(table: SourceTable, number: int, columns: slice) -> SourceTable:
    """It is named by the title above its corner, which was taken for the upper row of its header."""
    title = table.headings[columns][0].rpartition(" / ")[0]
    return replace(
        table,
        abreast=title or f"Table {number}",
        headings=tuple(heading.removeprefix(f"{title} / ") for heading in table.headings[columns]),
        rows=[row._replace(cells=row.cells[columns]) for row in table.rows if any(row.cells[columns])],
    )


def _fitted(table: SourceTable) -> SourceTable:
    """The table with each row as wide as its headings, or among the misfits, and without its empty columns."""
    found = list(_in_stretches(table))
    headings = ("", *table.headings) if _lost_its_corner(table, found) else table.headings
    spaced = table.delimiter in SPACES
    width = len(headings)
    rows = []
    misfits = []
    for row in found:
        cells = _with_name_joined(row.cells, width) if table.delimiter == SPACE else row.cells
        if len(cells) == width or not (spaced or any(cells[width:])):
            rows.append(SourceRow(row.line, (cells + ("",) * (width - len(cells)))[:width], row.stretch))
        elif count_figures(cells[-1:] if spaced else cells):
            misfits.append(row)
    used = [i for i, heading in enumerate(headings) if heading or any(row.cells[i] for row in rows)]
    if len(used) < width:
        rows = [row._replace(cells=tuple(row.cells[i] for i in used)) for row in rows]
    return replace(table, headings=tuple(headings[i] for i in used), rows=rows, misfits=misfits)


def _in_stretches(table: SourceTable) -> Iterator[SourceRow]:
    """The rows that hold results. A caption or the header again begins a new stretch of them."""
    stretch = 0
    corner = table.headings[0].casefold()
    for row in table.rows:
        # Spaces cut a caption into words too.
        is_caption = table.delimiter in SPACES and not (is_result(row.cells[-1]) or count_figures(row.cells))
        is_header = row.cells[0].casefold() == corner and _same_names(row.cells, table.headings)
        if is_caption or is_header or _is_title(row):
            stretch = row.line
        else:
            yield SourceRow(row.line, row.cells, stretch)


def _ends_in_results(cells: Sequence[str], count: int) -> bool:
    """True if it has a name, and then at least so many results."""
    return all(map(is_result, cells[len(cells) - count :])) and not all(map(is_result, cells))


def _lost_its_corner(table: SourceTable, rows: Sequence[SourceRow]) -> bool:
    """Copying a table drops the white space of an empty first heading."""
    width = len(table.headings)
    full = [row.cells for row in rows if len(row.cells) > width]
    # Some names, such as 25%, look like results too.
    has_names = 2 * sum(_ends_in_results(cells, width) for cells in full) > len(full)
    is_named = table.headings[0] and not role_of(table.headings[0])
    return bool(table.delimiter in (*SPACES, "\t") and is_named and has_names and len(full) > 0.9 * len(rows))


def _with_name_joined(cells: tuple[str, ...], width: int) -> tuple[str, ...]:
    """With single spaces between cells, a name of several words is what remains before the figures."""
    is_split = len(cells) > width and _ends_in_results(cells, width - 1) and not parse_figure(cells[-width])
    return (" ".join(cells[: 1 - width]), *cells[1 - width :]) if is_split else cells


def _is_credible(table: SourceTable) -> bool:
    """True if this is a table of results, and not other text that happens to split into cells."""
    if table.doubtful and _is_chatter(table):
        return False
    measured = sum(any(map(parse_figure, row.cells)) for row in table.rows)
    is_named = _names_rows(table.headings[0])
    if table.delimiter not in SPACES and (is_named or any(map(role_of, table.headings[1:]))):
        return bool(measured or table.misfits)
    if is_named and len(table.misfits) > 1 and len({len(row.cells) for row in table.misfits}) == 1:
        return True
    # It takes a column of figures, and two rows unless a heading or more such columns vouch for one.
    numeric = sum(2 * count_figures(table.column(i)) > len(table.rows) for i in range(len(table.headings)))
    is_pairs = len(table.headings) == 2 and not (is_named or table.doubtful)
    if is_pairs and any(name.endswith(":") for name in table.column(0)):
        # Settings, under two words that only look like a header.
        return False
    if table.delimiter == SPACE and not is_named:
        # Any line falls into words, so half of them must be figures.
        return 2 * numeric >= len(table.headings) and measured >= max(2, len(table.misfits))
    return numeric > 0 and measured >= max(1 if is_named or numeric > 1 else 2, len(table.misfits))


def _is_chatter(table: SourceTable) -> bool:
    """True if the first row of a table without a header is a line such as "Compiled 120 files, 3 warnings"."""
    name, *cells = table.headings
    units = [figure.unit for figure in map(parse_figure, cells) if figure]
    is_counting = any(len(unit) > 3 and not is_unit(unit) for unit in units)
    may_have_words = table.delimiter not in SPACES or any(map(direction_of_unit, units))
    is_wordy = sum(not is_result(cell) for cell in cells) > (max(len(units), 1) if may_have_words else 0)
    return is_counting or is_wordy or _is_sentence((name.removesuffix(":"), *cells), (), table.delimiter)


def _names_rows(heading: str) -> bool:
    role = role_of(heading)
    return role is not None and role[0] in NAMING_ROLES
