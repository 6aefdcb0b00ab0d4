"""What becomes of a document as a whole: its limits, its faults, and which of its blocks the preview shows."""

import io

import pytest
from openpyxl import Workbook

from importers import Document, ReadOptions, read, write_ups
from tests.importers.summaries import table

ZIP = table("Test;None;Wren", "Zip (s);10;12")
TIMED = "$ time make\nreal\t0m5.000s\nuser\t0m1.000s\nsys\t0m1.000s\n"


def reading_of(text, **options):
    return read(Document.of("t.txt", text.encode()), ReadOptions(**options))


def read_sheet(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return read(Document.of("results.xlsx", file.getvalue()))


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ('[{"test": "zip", "seconds": 10}, {"test": "boot", "seconds": 20}]', ["JSON records"]),
        (ZIP, ["a table"]),
        ("Nothing but words, and rather many of them.\n", []),
        (f"{TIMED}\n{ZIP}", []),
    ],
)
def test_a_large_text_is_refused_as_what_it_is(monkeypatch, text, refused):
    monkeypatch.setattr(write_ups, "MAX_BYTES", 20)
    said = [problem.message.partition(" may have up to") for problem in reading_of(text).problems]
    assert [subject for subject, limit, _ in said if limit] == refused


def test_a_fault_in_a_sheet_is_reported_by_its_row():
    reading = read_sheet([], [], ["Test", "None", "Wren"], ["Zip (s)", 10, 12], ["Boot (s)", 20, "slow"])
    assert [problem.line for problem in reading.problems] == [5]


def test_a_workbook_without_figures_says_so_unless_it_has_another_fault():
    (problem,) = read_sheet(["Only words"]).problems
    assert problem.message == "no sheet holds a table of figures under headings"
    (problem,) = read_sheet(["Test", "None", "Wren"], ["Frob", 10, 12]).problems
    assert problem.kind == "open question"


@pytest.mark.parametrize(
    ("text", "is_shown"),
    [(ZIP, False), (table("Test;None;Wren", "Frob;10;12"), True), (ZIP.replace("\n", "\r"), True)],
)
def test_a_lone_table_is_shown_as_a_block_only_if_it_asks_or_was_converted(text, is_shown):
    assert bool(reading_of(text).blocks) is is_shown


def test_a_lone_table_that_asks_in_passing_is_shown():
    assert reading_of("Product,n,mean (s),sd\nNone,9,2.5,0.1\n").blocks


def test_a_lone_log_that_is_left_out_can_be_switched_on_again():
    (block,) = reading_of(f"# Trial\n\n{TIMED}", left_out=(3,)).blocks
    assert block.switchable


def test_a_table_beside_a_log_is_not_alone():
    reading = reading_of(f"{TIMED}\n{table('Who;Time (s)', 'ash;10', 'elm;12')}")
    assert [question.key for question in reading.questions] == ["baseline:6"]


def test_like_faults_in_two_lines_are_both_told():
    text = table("Test;None;Wren", "Zip (s);10;12", "Boot (s);20;slow", "Copy (s);5;6", "Tar (s);7;slow")
    assert [problem.line for problem in reading_of(text).problems] == [4, 6]
