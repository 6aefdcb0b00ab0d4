import datetime
import io

import pytest
from openpyxl import Workbook
from openpyxl.chart import BarChart
from openpyxl.styles import Font

from importers import Document, read


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def read_book(book):
    return read(Document.of("results.xlsx", saved(book)))


def values(reading):
    return [(m.value, m.unit) for record in reading.records for m in record.measurements]


def test_sheets_with_the_same_results_are_kept_apart():
    table = [["Test", "None (s)"], ["build", 1.234]]
    reading = read_book(workbook(Access=table, Notes=[["Measured in March"]], Demand=table))
    assert [record.tags["table"] for record in reading.records] == ["Access", "Demand"]
    assert values(reading) == [(1.234, "s")] * 2


def test_the_point_of_a_number_is_a_decimal_mark():
    assert values(read_book(workbook(A=[["Test", "None (s)"], ["a", 1.234], ["b", 987]]))) == [(1.234, "s"), (987, "s")]


def test_a_percentage_is_read_as_it_shows():
    book = workbook(A=[["Mode", "Requests per second", "Error %"], ["on", 200, 0.0618], ["off", 300, 0.5]])
    book["A"]["C2"].number_format = "0.0%"
    assert values(read_book(book))[1::2] == [(6.18, "%"), (0.5, "%")]


def test_a_duration_is_read_in_seconds():
    book = workbook(A=[["Test", "None"], ["build", datetime.timedelta(seconds=90.5)], ["boot", datetime.time(0, 2, 3)]])
    assert values(read_book(book)) == [(90.5, "s"), (123, "s")]


def test_a_merged_name_belongs_to_each_row():
    book = workbook(A=[["Product", "Mode", "Time (s)"], ["A", "audit", 1], ["B", None, 2]])
    book["A"].merge_cells("B2:B3")
    assert [record.tags["mode"] for record in read_book(book).records] == ["audit", "audit"]


def test_a_sheet_that_spans_too_much_is_refused():
    book = workbook(A=[["Test", "None (s)"], ["build", 1]])
    book["A"]["XFD1048576"] = 1
    assert "spans more than" in read_book(book).problems[0].message


def test_a_damaged_workbook_is_refused():
    data = bytearray(saved(workbook(A=[["Test", "None (s)"], ["build", 1]])))
    start = data.index(b"xl/worksheets/sheet1.xml") + 40
    data[start : start + 20] = bytes(20)
    assert "damaged" in read(Document.of("results.xlsx", bytes(data))).problems[0].message


def test_a_tools_output_pasted_into_a_sheet_is_read():
    pasted = [["Without agent:"], ["real 0m2.500s\nuser 0m1.000s\nsys 0m1.000s"], [], ["With agent:"]]
    reading = read_book(workbook(Log=[*pasted, ["real 0m3.500s"], ["user 0m1.000s"], ["sys 0m1.000s"]]))
    found = [(record.tags["product"], record.measurements[0].value) for record in reading.records]
    assert found == [("Without agent", 2.5), ("With agent", 3.5)]


def test_what_is_hidden_struck_out_or_an_error_is_left_out_and_told_of():
    rows = [["Test", "None", "Old", "EDR"], ["a (s)", 1, 7, 2], ["draft (s)", 8, 8, 8], ["b (s)", 3, 7, 9]]
    book = workbook(A=[*rows, ["c (s)", 5, 7, "#DIV/0!"]])
    book["A"].row_dimensions[3].hidden = True
    book["A"].column_dimensions["C"].hidden = True
    book["A"]["D4"].font = Font(strike=True)
    reading = read_book(book)
    assert [value for value, _ in values(reading)] == [1, 3, 5, 2]
    assert [problem.message for problem in reading.problems] == [
        "struck-out cells of the sheet 'A' are left out: D4",
        "cells with a formula's error of the sheet 'A' are left out: D5",
        "hidden rows of the sheet 'A' are left out: 3",
        "hidden columns of the sheet 'A' are left out: C",
    ]


@pytest.mark.parametrize(
    ("code", "shown"),
    [('0.0" ms"', (1500, "ms")), ("#,##0\\ \\M\\B\\/\\s;-0", (1500, "MB/s")), ('0.00,"秒"', (1.5, "秒"))],
)
def test_a_unit_in_a_number_format_counts(code, shown):
    book = workbook(A=[["Test", "None"], ["build", 1500]])
    book["A"]["B2"].number_format = code
    assert values(read_book(book)) == [shown]


@pytest.mark.parametrize(("code", "unit"), [('0"x"', "x"), ('[>999]0," s";0" ms"', ""), ('0" apples"', "")])
def test_a_number_format_gives_only_a_sure_unit(code, unit):
    book = workbook(A=[["Test", "None"], ["build", 1500]])
    book["A"]["B2"].number_format = code
    assert read_book(book).grids[0].rows[1][1] == ("build", f"1500 {unit}".strip())


def test_a_hidden_sheet_is_told_of_but_not_what_is_hidden_and_empty():
    rows = [["Test", "None", *[None] * 25, "Old"], [], ["build", datetime.timedelta(hours=25)]]
    book = workbook(A=rows, B=rows)
    book["B"].sheet_state = "hidden"
    book["A"].row_dimensions[2].hidden = True
    book["A"].column_dimensions["C"].hidden = book["A"].column_dimensions["AB"].hidden = True
    for address in ("C3", "AD3", "A9"):
        book["A"][address] = '=""'
        book["A"][address].font = Font(strike=True)
    reading = read_book(book)
    assert values(reading) == [(90000, "s")]
    assert [problem.message for problem in reading.problems] == [
        "hidden columns of the sheet 'A' are left out: AB",
        "the hidden sheet 'B' is left out",
    ]


def test_notes_beside_a_table_are_not_read():
    notes = [["Fans", 4], ["Sockets", 2], ["Disks", 2], []]
    pairs = [[], ["Product", "Time (s)"], ["None", 3]]
    reading = read_book(workbook(A=[*notes, ["Test", "None", "Wren"], ["a (s)", 1, 2], *pairs]))
    assert [grid.rows[0][1][0] for grid in reading.grids if not grid.unread] == ["Test", "Product"]


def test_a_chart_sheet_is_passed_over_and_a_lone_cell_keeps_its_lines():
    book = workbook(A=[[None, "Tokyo\nCold"], [], ["Test", "None"], ["build (s)", 1]])
    book.create_chartsheet("Chart").add_chart(BarChart())
    assert [title for title, _ in read_book(book).grids[0].titles] == ["A", "Tokyo", "Cold"]
    assert "Chart" not in read_book(book).shown_text
