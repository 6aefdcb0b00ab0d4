"""What calamine does not tell of a workbook: how far its sheets reach, and how their cells are shown."""

import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from domain.study.units import is_unit
from importers.blocks.office import has_part, shown_text, switched_on, xml_of
from importers.reading import BadInput, Reading

MAX_CELLS = 2_000_000
_LONGEST_TAG = 1000
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# The text that a number format shows as it stands: quoted, or escaped letter by letter.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)')
# A sheet's XML is searched and not parsed, which would take several times as long as calamine's own reading of it.
_FILLED_CELL = re.compile(r"""r=["']([A-Za-z]{1,4})(\d{1,9})[^<>]{0,200}(?<!/)>\s*<(?!/)""")
_ATTRIBUTE = re.compile(r"""\s(\w+)=["']([^"']*)""")


class ExcelStyle(NamedTuple):
    struck: bool
    # A cell that holds 0.05 and shows 5% has the factor 100 and the unit %.
    factor: float
    unit: str


class Looks(NamedTuple):
    """How one sheet is shown. Cells are given by their addresses, and rows and columns count from 0."""

    # Only styles that change what a cell says are listed.
    styles: dict[str, ExcelStyle]
    errors: list[str]
    hidden_rows: set[int]
    hidden_columns: list[range]


def is_workbook(reading: Reading) -> bool:
    return has_part(reading, "xl/workbook.xml")


def survey(archive: zipfile.ZipFile) -> dict[str, Looks]:
    """By the name of each sheet. Refuses a sheet that is too large, before calamine makes room for all of it."""
    styles = _styles(archive)
    paths = {each.get("Id"): each.get("Target", "") for each in xml_of(archive, "xl/_rels/workbook.xml.rels")}
    looks = {}
    for sheet in xml_of(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        path = paths[next((value for name, value in sheet.items() if name.endswith("}id")), None)]
        xml = archive.read(path[1:] if path.startswith("/") else f"xl/{path}").decode()
        _check_extent(sheet.get("name"), xml)
        looks[sheet.get("name")] = _looks(xml, styles)
    return looks


def corrected_texts(archive: zipfile.ZipFile) -> dict[str, str]:
    """How the texts read whose parts differ in style, since a part may be struck out or raised."""
    items = xml_of(archive, "xl/sharedStrings.xml").iterfind("{*}si/{*}r[1]/..")
    return {"".join(t.text or "" for t in item.iterfind("{*}r/{*}t")): shown_text(item) for item in items}


def _styles(archive: zipfile.ZipFile) -> dict[str, ExcelStyle]:
    """By number, those that change what a cell says."""
    root = xml_of(archive, "xl/styles.xml")
    codes = _BUILT_IN_FORMATS | {each.get("numFmtId"): each.get("formatCode", "") for each in root.iter("{*}numFmt")}
    fonts = enumerate(root.iterfind("{*}fonts/{*}font"))
    struck = {str(index) for index, font in fonts if "strike" in switched_on(font)}
    styles = (
        ExcelStyle(each.get("fontId") in struck, *_shown_as(codes.get(each.get("numFmtId"), "")))
        for each in root.iterfind("{*}cellXfs/{*}xf")
    )
    return {str(index): style for index, style in enumerate(styles) if style.struck or style.unit}


def _shown_as(code: str) -> tuple[float, str]:
    """The factor and the unit of a number format, such as 0.0" ms". Each comma after the digits shows thousands."""
    # Further sections are for negative numbers, unless conditions choose among them and so among units.
    code = "" if re.search(r"\[[<>=]", code) else code.partition(";")[0]
    bare = _LITERAL.sub("", code).rstrip()
    if "%" in bare:
        return 100, "%"
    unit = "".join(map("".join, _LITERAL.findall(code))).strip()
    thousands = len(bare) - len(bare.rstrip(","))
    return (0.001**thousands, unit) if is_unit(unit) or unit in ("x", "×") else (1, "")


def _check_extent(name: str, xml: str) -> None:
    filled = _FILLED_CELL.findall(xml)
    last_row = max((int(digits) for _, digits in filled), default=0)
    last_column = max({letters for letters, _ in filled}, key=_column_number, default="")
    if last_row * _column_number(last_column) > MAX_CELLS:
        raise BadInput(f"the sheet {name!r} spans more than {MAX_CELLS:,} cells, up to {last_column}{last_row}")


def _looks(xml: str, styles: dict[str, ExcelStyle]) -> Looks:
    return Looks(
        styles={cell["r"]: styles[cell["s"]] for cell in _tags(xml, "c", "s", "|".join(styles))},
        errors=[cell["r"] for cell in _tags(xml, "c", "t", "e")],
        hidden_rows={int(row["r"]) - 1 for row in _tags(xml, "row", "hidden", "1|true")},
        hidden_columns=[range(int(col["min"]) - 1, int(col["max"])) for col in _tags(xml, "col", "hidden", "1|true")],
    )


def _tags(xml: str, name: str, attribute: str, values: str) -> Iterator[dict[str, str]]:
    """The attributes of each tag of this name in which the attribute has one of these values, parted by bars."""
    for found in re.finditer(rf"""{attribute}=["'](?:{values})["'][^<>]*""", xml):
        tag = xml[max(found.start() - _LONGEST_TAG, 0) : found.end()].rpartition("<")[2]
        if re.match(rf"(?:\w+:)?{name}\s", tag):
            yield dict(_ATTRIBUTE.findall(tag))


def position_of(address: str) -> tuple[int, int]:
    """The row and the column of a cell such as B7."""
    letters = address.rstrip("0123456789")
    return int(address.removeprefix(letters)) - 1, _column_number(letters) - 1


def _column_number(letters: str) -> int:
    return reduce(lambda total, letter: 26 * total + ord(letter) - 64, letters.upper(), 0)
