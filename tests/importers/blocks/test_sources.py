"""JSON records and PDFs, which need only give grids, and pages as a browser parses them."""

import io
import json

import pytest
from pypdf import PdfWriter

from importers import Document, read

RECORDS = [
    {"setup": setup, "job": job, "elapsed_s": seconds}
    for setup, job, seconds in [("none", "a", 1.125), ("none", "b", 4), ("Wren", "a", 2.5), ("Wren", "b", 5)]
]
EXPECTED = {("none", "a"): [1.125], ("none", "b"): [4], ("Wren", "a"): [2.5], ("Wren", "b"): [5]}


def read_bytes(data):
    return read(Document.of("trial", data.encode() if isinstance(data, str) else data))


def results(data):
    found = {}
    for run in read_bytes(data).records:
        for each in (each for each in run.measurements if each.primary):
            found.setdefault((run.tags["product"], each.test), []).append(each.value)
    return found


def jobs_of(setup):
    return [{"job": each["job"], "elapsed_s": each["elapsed_s"]} for each in RECORDS if each["setup"] == setup]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps({"harness": "2.1", "limits": {"cpus": 4}, "results": RECORDS}, indent=1),
        "\n".join(map(json.dumps, RECORDS)) + "\n\n",
        json.dumps([{"setup": setup, "jobs": jobs_of(setup)} for setup in ("none", "Wren")]),
        json.dumps({setup: jobs_of(setup) for setup in ("none", "Wren")}),
        json.dumps({s: {e["job"]: {"elapsed_s": e["elapsed_s"]} for e in jobs_of(s)} for s in ("none", "Wren")}),
        json.dumps([{"setup": e["setup"], "job": e["job"], "time": {"wall_s": e["elapsed_s"]}} for e in RECORDS]),
    ],
)
def test_records_in_any_nesting_are_a_table(text):
    assert results(text) == EXPECTED


def test_a_short_list_of_numbers_in_a_record_is_its_repeats():
    records = [{"setup": "none", "job": "a", "times_s": [1.5, 1.7]}, {"setup": "Wren", "job": "a", "times_s": [3, 4]}]
    assert results(json.dumps(records)) == {("none", "a"): [1.5, 1.7], ("Wren", "a"): [3, 4]}


def test_a_line_that_is_cut_off_costs_only_itself():
    text = "\n".join(map(json.dumps, RECORDS)) + '\n{"setup": "Wren", "job": "c", "elap'
    assert results(text) == EXPECTED
    assert "line 5 is not JSON" in read_bytes(text).problems[0].message


def pdf(*pieces):
    """One page of Helvetica. A piece is (x, y, text), or a rule from (x, y) to (x, y)."""
    drawing = "".join(
        "BT /F 10 Tf {} {} Td ({}) Tj ET\n".format(*each) if len(each) == 3 else "{} {} m {} {} l S\n".format(*each)
        for each in pieces
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}endstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "%PDF-1.4\n"
    index = "xref\n0 6\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    return f"{body}{index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


ROWS = [["", "No agent", "Wren EDR"], ["Open mail", "1.5", "2.5"], ["Boot", "", "40"], ["Copy tree", "12", "15"]]
CELLS = [(60 + 120 * x, 700 - 20 * y, text) for y, row in enumerate(ROWS) for x, text in enumerate(row)]
RULES = [(55, 715 - 20 * y, 415, 715 - 20 * y) for y in range(5)]
RULES += [(55 + 120 * x, 715, 55 + 120 * x, 635) for x in range(4)]


@pytest.mark.parametrize("rules", [RULES, RULES[:2], []], ids=["boxed", "underlined", "plain"])
def test_the_table_of_a_pdf_keeps_its_empty_cells_and_its_caption(rules):
    assert results(pdf((60, 740, "Table 1: time to finish, in seconds"), *CELLS, *rules)) == {
        ("No agent", "Open mail"): [1.5],
        ("No agent", "Copy tree"): [12],
        ("Wren EDR", "Open mail"): [2.5],
        ("Wren EDR", "Boot"): [40],
        ("Wren EDR", "Copy tree"): [15],
    }


def test_a_ruled_table_that_goes_on_over_the_page_keeps_its_header():
    rows = [["Save (s)", "3", "4"], ["Print (s)", "5", "6"], ["Send (s)", "7", "8"], ["Quit (s)", "1", "2"]]
    more = [(60 + 120 * x, 700 - 20 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    writer = PdfWriter()
    for cells in (CELLS, more):
        writer.append(io.BytesIO(pdf(*cells, *RULES)))
    writer.write(file := io.BytesIO())
    assert results(file.getvalue())["Wren EDR", "Save"] == [4]


def blank_pages(count):
    writer = PdfWriter()
    for _ in range(count):
        writer.add_blank_page(100, 100)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: blank_pages(201), "up to 200 pages"),
        (lambda: blank_pages(1), "no text"),
        (lambda: pdf(*CELLS)[:150], "damaged"),
        (lambda: b"%PDF-" + bytes(51 * 2**20), "up to 50 MB"),
        (lambda: json.dumps(RECORDS * 60_000), "up to 10 MB"),
        (lambda: json.dumps([{f"key {number}": number} for number in range(800)]), "500,000 cells"),
        (lambda: "<html>" + "<div>" * 5001, "5,000 tags"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(make, words):
    reading = read_bytes(make())
    assert not reading.records and words in reading.problems[0].message


TABLE = "<table><tr><th>Test<th>None<th>Wren<tr><td>Boot (s)<td>10<td>12</table>"


@pytest.mark.parametrize("before", ["<nav><div><div>Menu</div></nav>", "<font size=2>a line<br>" * 3000])
def test_tags_that_are_left_open_hide_no_table(before):
    assert results(f"<html><body>{before}{TABLE}") == {("None", "Boot"): [10], ("Wren", "Boot"): [12]}


def test_markdown_keeps_its_lines_below_a_table_of_html():
    rows = "<tr>\n<th>Test\n<th>None\n<th>Wren\n<tr>\n<td>Boot (s)\n<td>10\n<td>12\n"
    text = f"# Trial\n\n<table>\n{rows}</table>\n\n| Test | None | Wren |\n|-|-|-|\n| Copy (s) | 1 | 2 |\n"
    assert [each.line for each in read_bytes(text).records[0].measurements] == [11, 16]


def rows_of(data):
    return [cells for grid in read_bytes(data).grids for _, cells in grid.rows]


@pytest.mark.parametrize(
    ("value", "rows"),
    [
        ([{"job": "a", "n": 4, "sum": 9.5, "runs": [{"s": 1.5}]}], [("job", "n", "s"), ("a", "4", "1.5")]),
        ({"host": "x", "version": "2.1", "runs": [{"s": 1.5}]}, [("host", "s"), ("x", "1.5")]),
        (
            [{"job": "a", "s": 1.5, "trace": [1] * 31, "flags": ["x"], "ms": None}],
            [("job", "s", "ms"), ("a", "1.5", "")],
        ),
        ({"a": [{"s": 1.5}], "b": {"s": 2.5}}, [("key", "s"), ("a", "1.5"), ("b", "2.5")]),
        ({"meta": {"cpu": "x"}, "a": {"s": 1.5}, "b": {"s": 2.5}}, [("key", "s"), ("a", "1.5"), ("b", "2.5")]),
        (
            {"meta": {"cpu": "x"}, **{key: {"io": {"s": 1.5}, "cpu0": {"ms": 2}} for key in "ab"}},
            [("key", "io s", "cpu0 ms"), ("a", "1.5", "2"), ("b", "1.5", "2")],
        ),
        ({"a": {"s": 1.5}, "b": {"s": 2.5}, "c": {"s": 3.5, "note": "x"}}, []),
        ({"a": {"s": 1.5}, "b": {"s": 2.5}, "threads": 4}, []),
        ([{"job": {"name": "a"}, "runs": [{"s": 1.5}]}], [("job name", "s"), ("a", "1.5")]),
        ({"a": {"s": 1.5}, "b": {"s": 2.5}, "c": {"x": 1}, "d": {"y": 1}}, []),
        ([{"a": {"s": 1.5}, "b": {"s": 2.5}, "c": {"x": 1}}], [("a s", "b s", "c x"), ("1.5", "2.5", "1")]),
        ({"runs": [{"job": "a", "s": 1.5}]}, [("job", "s"), ("a", "1.5")]),
    ],
)
def test_which_fields_a_record_has(value, rows):
    assert rows_of(json.dumps(value)) == rows


def test_the_keys_above_a_list_are_its_title_and_its_rows_are_read_once():
    (grid,) = read_bytes(json.dumps({"trial": {"cold": RECORDS}})).grids
    assert [title for title, _ in grid.titles] == ["trial / cold"]


def test_the_point_of_a_json_number_is_a_decimal_mark():
    records = [{"setup": "none", "job": "a", "time_s": 1.125}, {"setup": "Wren", "job": "a", "time_s": 987}]
    assert results(json.dumps(records))["none", "a"] == [1.125]


def test_the_lines_above_the_table_of_a_pdf_are_its_titles():
    (grid,) = read_bytes(pdf((60, 780, "Trial"), (60, 740, "Tokyo"), *CELLS)).grids
    assert [title for title, _ in grid.titles] == ["Trial", "Tokyo"]


def test_the_cells_of_a_pdf_may_span():
    cells = [(60, 700, "Test"), (180, 700, "None"), (180, 680, "Min"), (300, 680, "Max"), (450, 690, "Margin")]
    cells += [(60 + 120 * x, y, text) for y, row in [(660, "a12"), (640, "b34")] for x, text in enumerate(row)]
    rules = [each for each in RULES if each not in [(55, 695, 415, 695), (295, 715, 295, 635)]]
    data = pdf(*cells, *rules, (175, 695, 415, 695), (295, 695, 295, 635))
    assert rows_of(data)[0] == ("Test", "None / Min", "None / Max")
    assert "Margin" in read_bytes(data).shown_text


def test_a_name_in_a_pdf_holds_for_the_rows_that_it_spans():
    cells = [each for each in CELLS if each[2] != "Boot"]
    rules = [(175, 675, 415, 675) if each == (55, 675, 415, 675) else each for each in RULES]
    assert rows_of(pdf(*cells, *rules))[2] == ("Open mail", "", "40")


def test_a_narrower_table_of_a_pdf_takes_no_header_from_the_one_before():
    cells = [(60 + 120 * x, 700 - 20 * y, f"{y}.{x}") for y in range(4) for x in range(2)]
    writer = PdfWriter()
    for page in (pdf(*CELLS, *RULES), pdf(*cells, *RULES[:-1])):
        writer.append(io.BytesIO(page))
    writer.write(file := io.BytesIO())
    assert rows_of(file.getvalue())[4] == ("0.0", "0.1")


FRAMES = {
    "one cell": [(40, 760, 500, 760), (40, 600, 500, 600), (40, 760, 40, 600), (500, 760, 500, 600)],
    "one column": [*((40, y, 500, y) for y in (760, 730, 600)), *((x, 760, x, 600) for x in (40, 500))],
    "one row": [*((40, y, 500, y) for y in (760, 600)), *((x, 760, x, 600) for x in (40, 450, 500))],
    "a stamp on its side": [(20, 680, ") Tj 0 1 -1 0 20 655 Tm (DRAFT")],
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_what_stands_around_the_table_of_a_pdf_is_no_part_of_it(frame):
    assert rows_of(pdf(*CELLS, *frame)) == [tuple(row) for row in ROWS]


def test_a_table_on_the_next_page_may_have_a_header_of_its_own():
    writer = PdfWriter()
    for name in ("Wren", "Kite"):
        writer.append(io.BytesIO(pdf(*((x, y, text.replace("Wren", name)) for x, y, text in CELLS), *RULES)))
    writer.write(file := io.BytesIO())
    assert rows_of(file.getvalue())[4] == ("", "No agent", "Kite EDR")


def test_several_lines_that_are_no_json_are_one_problem():
    text = "\n".join(map(json.dumps, RECORDS)) + "\n{\n{\n"
    assert [each.message for each in read_bytes(text).problems] == [
        "line 5 is not JSON, and is left out (2 such lines)"
    ]


def test_a_heading_of_a_pdf_need_not_stand_right_over_its_figures():
    cells = [
        (60, 700, "Test"),
        (180, 700, "None"),
        (240, 700, "Wren"),
        (60, 680, "Boot (s)"),
        (222, 680, "1"),
        (280, 680, "2"),
    ]
    assert rows_of(pdf(*cells))[1] == ("Boot (s)", "1", "2")
