"""Leads a document through the three steps (structure, guess, apply), and says what became of each block."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import partial

from domain.importing.blocks import Block
from domain.importing.exported_means import EXPORTED_MEANS
from domain.study import PRODUCT
from domain.study.catalogue import name_key
from domain.study.metrics import RESOURCES
from domain.study.records import Problem, Record
from importers.blocks import json_records, loose_records, pdf, sheets, web_page, word
from importers.blocks.console import Output, OutputCutter
from importers.blocks.converted import MAX_BYTES, Converted
from importers.blocks.labelled import LABELLED
from importers.blocks.outline import Outline
from importers.blocks.places import find_places
from importers.blocks.regions import tables_of_text
from importers.blocks.workbook import is_workbook
from importers.guess.conditions import settle
from importers.guess.context import Context
from importers.guess.parts import TablePart, parts_of, read_exports, read_tables
from importers.guess.placed import PlacedBlock
from importers.guess.results import default_test
from importers.loads import with_load
from importers.reading import LEFT_OUT, BadInput, FileFormat, Reading
from importers.tables.exported import is_export
from importers.tables.grid import SourceTable
from importers.tables.observations import Observation
from importers.tables.results import mark_primaries
from importers.tables.runs import gather_runs
from importers.tables.timed_programs import with_timed_programs

# Without any of these, a text that one tool's run was found in is that run's log and no more.
_SIGNS_OF_A_WRITE_UP = re.compile(
    r"^(?:#{1,6} \w|\||[Ww]ith|[Nn]o |(?:[Tt]est|[Pp]roduct)s?[\t ,;]"
    r"|[^\n\t]{0,60}\t[\d.,]+\t|[^\n]{1,60}: [\d.,]+ ?\S+\n\n)",
    re.MULTILINE,
)
_RESULT = re.compile(
    r"\d ?(?:%|[×x]\b|倍|배|[nuµμm]?s(?:ec(?:ond)?s?)?\b|minutes?\b|(?:ミリ)?秒|초"
    r"|[a-zA-Z]{0,8}/s(?:ec)?\b|[kKMG]bps|[rtqRTQ][pP][sS])"
    r"|\d \|==|(?<![\d.])\d+\.\d+[\s|,;]+\d+\.\d+(?![\d.])"
    r"|(?:\d{2,12}[ |]{0,9}\n[ |]{0,9}){2}\d|(?:\d{2,12}[ \t|;]{1,20}){3}\d"
)


def read_text(reading: Reading) -> None:
    """Follows the formats of console output, which have read the text as one piece."""
    if reading.document.size > MAX_BYTES:
        if not reading.format and json_records.is_json(reading.head):
            raise BadInput(f"JSON records may have up to {MAX_BYTES // 1024**2} MB")
        if not reading.format and tables_of_text(Outline(reading.head.rpartition("\n")[0]), (), reading):
            raise BadInput(f"a table may have up to {MAX_BYTES // 1024**2} MB")
        return
    text = reading.text
    plain_log = len(reading.records) == 1 and text.isascii() and "```" not in text and "\n**" not in text
    if plain_log and not _SIGNS_OF_A_WRITE_UP.search(reading.plain):
        return
    if "\n" not in text and "\r" in text:
        if reading.format:
            return
        text = text.replace("\r", "\n")
        reading.converted = text
    if not reading.format and (records := json_records.as_tables(text, reading)):
        _read_records(records, "JSON records", reading)
        return
    whole = replace(reading, records=[*reading.records], problems=[*reading.problems])
    _read_blocks(reading, Converted(text), whole)
    is_unread = not (reading.records or reading.questions or whole.format)
    if is_unread and (records := loose_records.as_table(text, reading)):
        # What was tried so far has been superseded.
        reading.problems, reading.grids, reading.blocks = [], [], []
        _read_records(records, "records", reading)


def _read_records(records: Converted, name: str, reading: Reading) -> None:
    reading.format = name
    _read_converted(lambda _: records, reading)


def _read_converted(convert: Callable[[Reading], Converted], reading: Reading) -> None:
    converted = convert(reading)
    notes = [*reading.problems]
    reading.converted = converted.shown or converted.text
    _read_blocks(reading, converted, reading.read_console(converted.text))
    if numbers := converted.row_numbers:
        # A fault is mended in the sheet, so it is reported by its row there.
        reading.problems = [replace(problem, line=numbers.get(problem.line or 0)) for problem in reading.problems]
    reading.problems[:0] = notes
    if converted.if_empty and not reading.records and all(problem.warning for problem in reading.problems):
        raise BadInput(converted.if_empty)


def _read_blocks(reading: Reading, converted: Converted, whole: Reading) -> None:
    """`whole` is what the formats of console output found in the text as one piece."""
    outline = Outline(converted.text)
    outputs = OutputCutter(outline, whole).outputs() if whole.format else []
    taken = {number for output in outputs for number in range(output.first, output.last + 1)}
    tables = sorted([*tables_of_text(outline, taken, reading), *converted.tables], key=lambda table: table.line)
    # The other sheets of an export restate its results.
    exports = [table for table in tables if is_export(table)]
    parts = [part for table in exports or tables for part in parts_of(table)]
    blocks = [*(_block_of(output, outline, reading) for output in outputs), *parts]
    _place(blocks, parts, outline)

    # A block reports its own problems.
    taken.update(*(range(table.first_line, table.last_line + 1) for table in tables))
    reading.problems = [problem for problem in whole.problems if problem.line and problem.line not in taken]
    if exports:
        read_exports(parts, reading)
    elif tables:
        read_tables(parts, _context(reading, outline, outputs, tables))
    settle(blocks, reading)
    reading.problems = _once_each([*reading.problems, *_problems_of(outputs, reading.options.left_out)])
    reading.records = [*_runs_of_logs(blocks), *_runs_of_tables(parts, reading, is_exported=bool(exports))]
    reading.format = reading.format or (blocks[0].format if blocks else "")
    shown = [Block(each.first, each.last, each.path, each.format, each.unread, each.switchable) for each in blocks]
    _keep_blocks(reading, [*shown, *_leftovers(outline, taken)], has_outputs=bool(outputs))


def _problems_of(outputs: Sequence[Output], left_out: Container[int]) -> list[Problem]:
    return [problem for output in outputs if output.first not in left_out for problem in output.reading.problems]


def _block_of(output: Output, outline: Outline, reading: Reading) -> PlacedBlock:
    records = output.reading.records
    problem = next((each.message for each in output.reading.problems), "it holds no result")
    block = PlacedBlock(output.first, output.first, output.last, output.reading.format, records)
    block.unread = LEFT_OUT if output.first in reading.options.left_out else "" if records else problem
    block.switchable = bool(records)
    block.names_products = any(PRODUCT in record.tags for record in records)
    measured = min((m.line for record in records for m in record.measurements if m.line), default=output.first)
    block.set_up = outline.code_before_command(measured, output.first)
    return block


def _place(blocks: Sequence[PlacedBlock], parts: Sequence[TablePart], outline: Outline) -> None:
    """Gives each block its place. Tables that stand abreast share one."""
    ends = dict(sorted({block.body: block.last for block in blocks}.items()))
    headers = {number for part in parts for number in range(part.table.first_line, part.table.line + 1)}
    places = dict(zip(ends, find_places(outline, list(ends.items()), headers), strict=True))
    for block in blocks:
        block.place = places[block.body]
        block.path = tuple(title.text for title in block.place.path)


def _keep_blocks(reading: Reading, blocks: Sequence[Block], *, has_outputs: bool) -> None:
    """Keeps the blocks for the preview, unless this is a plain log or table. If none was read, says why."""
    is_plain = len(blocks) == 1 and (blocks[0].is_read or (has_outputs and not blocks[0].switchable))
    if not is_plain or reading.converted or reading.questions:
        reading.blocks = sorted(blocks, key=lambda block: block.first_line)
    if not reading.records and not reading.problems and (unread := [each for each in blocks if each.switchable]):
        longest = max(unread, key=lambda block: block.last_line - block.first_line)
        remedy = "" if longest.unread == LEFT_OUT else "; to read it all the same, give --answer table=longest"
        reading.refuse(f"nothing was read: {longest.unread}{remedy}", longest.first_line)


def _once_each(problems: Sequence[Problem]) -> list[Problem]:
    """A log that is read whole and in pieces has one fault, and like tables raise one question, whatever its line."""
    first: dict[Problem, Problem] = {}
    for problem in problems:
        first.setdefault(replace(problem, line=None) if problem.kind else problem, problem)
    return list(first.values())


def _context(reading: Reading, outline: Outline, outputs: Sequence[Output], tables: Sequence[SourceTable]) -> Context:
    lists = [table for table in tables if table.format == LABELLED]
    # The lists of a script's output are one, though other lines break them.
    alone = not outputs and (len(tables) == 1 or (len(lists) == len(tables) and not outline.code))
    labels = Counter(label for table in lists for label in set(table.column(0)))
    write_up = not alone or "prose" in outline.kinds or len(outline.headings) > 1
    answered = (answer for key, answer in reading.options.answers if key.startswith("baseline"))
    baselines = set(map(name_key, (*reading.options.baselines, *answered)))
    recurring = {label for label, count in labels.items() if count > 1}
    return Context(reading, alone, write_up, recurring, baselines, default_test(reading))


def _runs_of_logs(blocks: Sequence[PlacedBlock]) -> Iterator[Record]:
    for block in (block for block in blocks if not block.unread):
        for run in block.records:
            placed = replace(run, tags={**block.tags, **run.tags}, suggested={**run.suggested, **block.suggested})
            yield with_load(placed, block.load())


def _runs_of_tables(parts: Sequence[TablePart], reading: Reading, *, is_exported: bool) -> list[Record]:
    parts = [part for part in parts if part.observations]
    unnamed = default_test(reading)
    observations = [found for part in parts for found in _placed(part, unnamed)]
    if not is_exported:
        mark_primaries(observations)
    runs = with_timed_programs(gather_runs(observations), [part.table for part in parts])
    if is_exported:
        runs = (replace(run, environment={**run.environment, EXPORTED_MEANS: "yes"}) for run in runs)
    cut = any(part.table.cut_row for part in parts)
    return [replace(run, incomplete="The table is cut off.") if cut else run for run in runs]


def _placed(part: TablePart, unnamed: str) -> Sequence[Observation]:
    """Its observations, with what its place says of them."""
    load = dict(part.load())
    if part.tags or part.suggested or part.test or load:
        for found in part.observations:
            found.tags = tuple(sorted((part.tags | dict(found.tags)).items()))
            found.suggested = part.suggested
            found.section = part.test
            found.load = tuple(sorted((load | dict(found.load)).items()))
            if part.test and found.test != RESOURCES:
                found.test = part.test if found.test == unnamed else f"{part.test}: {found.test}"
    return part.observations


def _leftovers(outline: Outline, taken: set[int]) -> Iterator[Block]:
    """Paragraphs that hold what look like results, and that no format knows."""
    free = bytes(kind in ("text", "prose") and line not in taken for line, kind in enumerate(outline.kinds))
    paragraphs = [(found.start(), found.end() - 1) for found in re.finditer(b"\x01+", free)]
    spans = [span for span in paragraphs if _RESULT.search(outline.text(*span))]
    for (first, last), place in zip(spans, find_places(outline, spans, ()), strict=True):
        is_prose = "prose" in outline.kinds[first : last + 1]
        reason = "figures in sentences are not read" if is_prose else "it is no table and no output of a known tool"
        yield Block(first, last, tuple(title.text for title in place.path), unread=reason)


WORKBOOK = FileFormat("workbook", is_workbook, partial(_read_converted, sheets.convert))
WORD = FileFormat("Word document", word.is_word_file, partial(_read_converted, word.convert))
PDF = FileFormat("PDF", pdf.is_pdf, partial(_read_converted, pdf.convert))
WEB_PAGE = FileFormat("web page", web_page.is_web_page, partial(_read_converted, web_page.convert))
TEXT = FileFormat("table", lambda reading: bool(reading.head), read_text, follows_console=True)
