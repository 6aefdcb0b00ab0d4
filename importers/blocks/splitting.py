"""Text into rows of cells, by each way that people separate them."""

import csv
import html
import re
from collections.abc import Iterator

from domain.importing.captions import parse_caption
from domain.study.units import is_unit
from importers.blocks.aligned import HEADING, PHRASE, Headings, cells_under, joined_header
from importers.reading import BadInput
from importers.tables.cells import parse_figure
from importers.tables.grid import SourceRow

WIDE_SPACE = "  "
SPACE = " "
# In order of preference. Tables set out with spaces are tried only when these find none.
DELIMITERS = ("\t", "|", ";", ",")
SPACES = (WIDE_SPACE, SPACE)

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*[mK]|[\x00\u200b\ufeff]")
_MARKUP = re.compile(r"[<~\[*`&\\]|__")
_ESCAPED = re.compile(r"\\([|_*\\\[\]()#<>~+-])")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*\*|__|`|\*)(?=\S)(.{1,200}?)(?<=\S)\1(?![a-zA-Z0-9*])")
_LINK = re.compile(r"!?\[([^\[\]]{0,200})\]\([^()\s]{0,500}\)")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|code|ins|mark|span|font|small|a)\b[^<>]{0,300}>", re.IGNORECASE)
_STRUCK = re.compile(r"~~[^~]{1,200}~~|<(del|s|strike)\b[^<>]{0,300}>.{0,200}?</\1>", re.IGNORECASE)
_RAISED = re.compile(r"<(su[bp])\b[^<>]{0,300}>(.{0,200}?)</\1>", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"[\[(]?(?:[*※注]? ?\d{1,3}(?:, ?\d{1,3})*|[a-z]|[*†‡§※]{1,3})[\])]?")
_FOOTNOTE = re.compile(r"\[\^\w{1,20}\]")
_BREAK = re.compile(r"\s*<br ?/?>\s*", re.IGNORECASE)
_PLUS_OR_MINUS = re.compile(r"(?<=\S) {1,3}(?:±|\+/-) {0,6}(?=\d)")
_NUMBERED_TITLE = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.? \D+")
# A colon that stands by itself between a row's name and several cells.
_COLUMN_OF_COLONS = re.compile(r"(?<= ):(?= {2,}+\S++(?: \S++)*+ {2,}+\S)")
# Such as "(p=0.002 n=10)", which has no heading.
_CLOSING_NOTE = re.compile(r"(?<=\S) {2,9}\(\w+=[^()]*\)$")
_LONGEST_CAPTION = 50
_GAPS = {WIDE_SPACE: re.compile(r"\s{2,}|[\t\u3000]"), SPACE: re.compile(r"\s+")}


def split(text: str, delimiter: str, *, keep_spaces: bool = False, first_line: int = 1) -> Iterator[SourceRow]:
    text = _INVISIBLE.sub("", text if "\n" in text else text.replace("\r", "\n"))
    if delimiter in _GAPS:
        yield from _spaced(text, delimiter, first_line)
    elif delimiter == "|":
        for number, line in enumerate(text.split("\n"), start=first_line):
            yield SourceRow(number, _markdown_cells(line.strip()))
    else:
        yield from _delimited(text, delimiter, keep_spaces, first_line)


def _spaced(text: str, delimiter: str, first_line: int) -> list[SourceRow]:
    rows: list[SourceRow] = []
    headings: Headings = []
    above = ""
    # By a row's index: the line of its header, and its cells by where they stand.
    placed: dict[int, tuple[str, tuple[str, ...]]] = {}
    for number, line in enumerate(text.split("\n"), start=first_line):
        # A script may print its header as a comment.
        line = f" {line[1:]}" if line.startswith("# ") else line
        line = _COLUMN_OF_COLONS.sub(" ", line, count=1)
        cells = _spaced_cells(line.strip(), delimiter)
        is_wordy = any(map(str.isalpha, line)) and not any(map(parse_figure, cells))
        # A narrower line of words is a caption, unless it follows a gap.
        is_header = is_wordy and len(cells) >= max(len(headings) if rows and rows[-1].filled else 0, 2)
        if is_header:
            headings = list((HEADING if delimiter == SPACE else PHRASE).finditer(line))
            if above and headings[1:] and (joined := joined_header(above, headings)):
                cells = joined
                rows.pop()
        elif headings and "  " in headings[0].string + line and any(map(str.isdigit, line)):
            placed[len(rows)] = (headings[0].string, cells_under(headings, line))
        above = line if is_header else ""
        rows.append(SourceRow(number, cells))
    return _with_cells_placed(rows, placed)


def _with_cells_placed(rows: list[SourceRow], placed: dict[int, tuple[str, tuple[str, ...]]]) -> list[SourceRow]:
    """A blank under a heading is an empty cell only in a table where some row lines up with all the headings."""
    aligned = {header for header, cells in placed.values() if cells and all(cells)}
    for index, (header, cells) in placed.items():
        if header in aligned and any(cells[1:]):
            rows[index] = rows[index]._replace(cells=cells)
    return rows


def _spaced_cells(line: str, delimiter: str) -> tuple[str, ...]:
    cells = tuple(_GAPS[delimiter].split(_PLUS_OR_MINUS.sub("±", _CLOSING_NOTE.sub("", line))))
    if len(cells) > 1 and _is_caption(line):
        return (line,)
    return _with_units_joined(cells) if delimiter == SPACE else cells


def _is_caption(line: str) -> bool:
    """A title such as "2 copies" or "3.1 On demand" holds a number and spaces, as a row does."""
    if len(line) > _LONGEST_CAPTION or _GAPS[WIDE_SPACE].search(line):
        return False
    caption = parse_caption(re.sub(r"^\d{1,2}(?:\.\d{1,2})+\.? ", "", line))
    return bool(
        _NUMBERED_TITLE.fullmatch(line) or ((caption.load or caption.mode) and not re.search(r"\d", caption.name))
    )


def _with_units_joined(words: tuple[str, ...]) -> tuple[str, ...]:
    cells = [words[0]]
    for word in words[1:]:
        follows_number = cells[-1][-1].isdigit() and parse_figure(cells[-1])
        if (follows_number or word[0] == "(") and is_unit(word.strip("()")):
            cells[-1] += f" {word}"
        else:
            cells.append(word)
    return tuple(cells)


def _markdown_cells(line: str) -> tuple[str, ...]:
    # Jira and Confluence double the bars of a header.
    line = line.replace("||", "|") if line.startswith("||") and line.endswith("||") else line.replace("│", "|")
    cells = re.split(r"(?<!\\)\|", line[1:].removesuffix("|") if line.startswith("|") else line)
    return tuple(map(without_markup, cells))


def without_markup(text: str) -> str:
    """As Markdown shows it."""
    if not _MARKUP.search(text):
        return text.strip()
    if "<" in text or "~~" in text:
        text = _TAG.sub("", _STRUCK.sub("", text))
        text = _RAISED.sub(lambda found: raised(found[2], found.string[: found.start()]), text)
        text = one_line(_BREAK.sub("\n", text))
    text = _LINK.sub(r"\1", _FOOTNOTE.sub("", text))
    # Twice, since emphasis may be nested.
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    return _ESCAPED.sub(r"\1", html.unescape(text) if ";" in text else text).strip()


def raised(text: str, before: str) -> str:
    """What raised or lowered text adds to the line. A mark must not lengthen a figure, nor a power vanish."""
    if re.search(r"(?<![\d.,])(?:2|10)$", before[-4:]) and re.fullmatch(r"[-−]?\d\d?", text):
        return f"^{text}"
    if _FOOTNOTE_MARK.fullmatch(text.strip()):
        return ""
    return f" / {text}" if before[-1:].isdigit() and text[:1].isdigit() else text


def one_line(cell: str) -> str:
    """With a space between them, 390 above 341 would be one figure in groups of three."""
    if "\n" in cell:
        cell = re.sub(r"(?<=\d)\n(?=\d)", " / ", "\n".join(filter(None, map(str.strip, cell.split("\n")))))
    return " ".join(cell.split())


def _delimited(text: str, delimiter: str, keep_spaces: bool, first_line: int) -> Iterator[SourceRow]:
    lines = (line.rstrip("\r") + "\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=not keep_spaces)
    start = first_line
    try:
        for cells in reader:
            yield SourceRow(start, tuple(cells if keep_spaces else map(str.strip, cells)))
            start = reader.line_num + first_line
    except csv.Error as error:
        raise BadInput("a quotation mark is not closed, or a cell is too long", start) from error
