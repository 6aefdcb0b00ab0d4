"""A Word file as Markdown, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from typing import Any

from importers.blocks.converted import MAX_BYTES, Converted, Grid, check_size, heading, spanned_down, table_lines
from importers.blocks.office import has_part, opened, shown_text, xml_of
from importers.reading import BadInput, Reading

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING = re.compile(r"heading ([1-6])", re.IGNORECASE)


def is_word_file(reading: Reading) -> bool:
    return has_part(reading, "word/document.xml")


def convert(reading: Reading) -> Converted:
    with opened(reading, "Word document") as archive:
        body = xml_of(archive, "word/document.xml")
        for moved_away in list(body.iter(f"{_W}moveFrom")):
            moved_away.clear()
        # Word translates a style's id, while its name stays English.
        names = xml_of(archive, "word/styles.xml").iterfind(f"{_W}style/{_W}name")
        headings = ((each.getparent(), _HEADING.fullmatch(each.get(f"{_W}val", ""))) for each in names)
        levels = {style.get(f"{_W}styleId"): int(named[1]) for style, named in headings if named}
        text = "\n".join(_lines(body, levels)).strip("\n") + "\n"
    if len(text) > MAX_BYTES:
        raise BadInput(f"a document's text may have up to {MAX_BYTES // 1024**2} MB")
    return Converted(text)


def _properties(element: Any, group: str) -> dict[str, str]:
    """The values in a paragraph's, a row's or a cell's group of properties. One that is only present is "on"."""
    groups = element.iterchildren(_W + group)
    return {each.tag.removeprefix(_W): each.get(f"{_W}val", "on") for own in groups for each in own}


def _lines(parent: Any, levels: dict[str, int]) -> Iterator[str]:
    for element in parent:
        if element.tag == f"{_W}tbl":
            yield from table_lines(_grid(element))
        elif element.tag != f"{_W}p":
            yield from _lines(element, levels)
        elif level := levels.get(_properties(element, "pPr").get("pStyle", "")):
            yield from heading(level, shown_text(element))
        else:
            yield from shown_text(element).split("\n")


def _grid(table: Any) -> Grid:
    grid: Grid = []
    size = 0
    for row in table.iterchildren(f"{_W}tr"):
        cells: list[str | None] = [""] * int(_properties(row, "trPr").get("gridBefore", "0")[:2])
        for element in row.iterchildren(f"{_W}tc"):
            of_cell = _properties(element, "tcPr")
            text: str | None = "\n".join(map(shown_text, element.iter(f"{_W}p")))
            if of_cell.get("vMerge") in ("on", "continue") and grid and len(cells) < len(grid[-1]):
                text = spanned_down(grid[-1][len(cells)], len(cells))
            cells += [text, *[None] * (int(of_cell.get("gridSpan", "1")[:2]) - 1)]
        grid.append(cells)
        check_size(size := size + len(cells))
    return grid
