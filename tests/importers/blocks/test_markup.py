"""Pages, Markdown, Word files and workbooks: a cell is read as its writer sees it, up to a stated size."""

import html
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from importers import Document, read

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STYLES = {"a": "heading 2", "b": "Normal"}


def read_bytes(data):
    return read(Document.of("trial", data))


def results(data):
    return {(r.tags["product"], m.test): m.value for r in read_bytes(data).records for m in r.measurements}


def page(rows):
    cells = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<html><body><table>{cells}</table></body></html>".encode()


def markdown(rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]).encode()


def zipped_word(body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "word/document.xml", f'<document xmlns="{WORD}" xmlns:w="{WORD}"><body>{body}</body></document>'
        )
    return file.getvalue()


def run(text, style=""):
    return f"<r><rPr>{style}</rPr><t>{text}</t></r>"


def word(rows):
    cells = ("".join(f"<tc><p>{cell if '<r>' in cell else run(cell)}</p></tc>" for cell in row) for row in rows)
    return zipped_word(f"<tbl>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbl>")


def with_cell(cell):
    return [["Test", "None", "Kestrel"], ["Build (s)", "300", cell], ["Copy (s)", "20", "25"]]


@pytest.mark.parametrize(
    ("write", "cell"),
    [
        *((write, f"<{tag}>390</{tag}> 341") for write in (page, markdown) for tag in ("del", "s", "strike")),
        *((write, f"341<sup>{mark}</sup>") for write in (page, markdown) for mark in ("2", "[12]", "*1", "1,2", "a")),
        *(
            (markdown, cell)
            for cell in ("~~390~~ 341", "341¹", "341①", "341 [3]", "341※1", "341[^a]", "341<sub>2</sub>")
        ),
        (markdown, '341<sup id="a"><a href="#f">2</a></sup>'),
        (page, '<span style="text-decoration: line-through">390</span> <ins>341</ins>'),
        (page, '<span style="display:none">000</span>341'),
        (page, '341<span style="vertical-align: super">2</span>'),
        *((word, run("390 ", f"<{style}/>") + run("341")) for style in ("strike", "dstrike", "vanish")),
        (word, run("341", '<strike w:val="0"/>') + run("2", '<vertAlign w:val="superscript"/>')),
        (word, f"<moveFrom>{run('390')}</moveFrom>{run('341')}"),
    ],
)
def test_what_is_struck_out_raised_or_hidden_is_no_part_of_a_figure(write, cell):
    assert results(write(with_cell(cell)))["Kestrel", "Build"] == 341


@pytest.mark.parametrize(
    ("write", "cell"),
    [
        *(
            (write, cell)
            for write in (page, markdown)
            for cell in ("390<br>341", "10<sup>3</sup>", "10³", "2<sup>10</sup>", "4*8")
        ),
        (word, f"{run('390')}</p><p>{run('341')}"),
    ],
)
def test_two_lines_or_a_power_are_not_one_figure(write, cell):
    assert ("Kestrel", "Build") not in results(write(with_cell(cell)))
    assert "is not a number" in read_bytes(write(with_cell(cell))).problems[0].message


def test_a_workbook_is_read_without_what_is_struck_out_or_raised():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        struck = book.add_format({"font_strikeout": True})
        for number, row in enumerate(with_cell("")):
            sheet.write_row(number, 0, row)
        sheet.write_rich_string(1, 2, struck, "390", book.add_format(), " 341", struck)
        sheet.write_rich_string(1, 1, "300", book.add_format({"font_script": 1}), "2")
        sheet.write(2, 2, 25, struck)
    assert results(file.getvalue()) == {("None", "Build"): 300, ("Kestrel", "Build"): 341, ("None", "Copy"): 20}


NAMES = st.lists(st.sampled_from(["Unpack", "a & b", "x < y", "コピー", "빌드", "cp -r"]), min_size=1, unique=True)
FIGURES = st.integers(1, 10**7).map(lambda hundredths: hundredths / 100)


@pytest.mark.parametrize("write", [page, markdown, word])
@given(NAMES, st.sampled_from(["{:.2f}", "{:,.2f}", "{:.2f} s"]), st.data())
def test_a_table_gives_the_figures_that_were_written_into_it(write, tests, spelling, data):
    written = {(product, test): data.draw(FIGURES) for product in ("None", "Kestrel") for test in tests}
    rows = [
        [f"{html.escape(test)} (s)", *(spelling.format(written[product, test]) for product in ("None", "Kestrel"))]
        for test in tests
    ]
    assert results(write([["Test", "None", "Kestrel"], *rows])) == written


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: page(with_cell("1" + " " * 11 * 2**20)), "10 MB"),
        (lambda: markdown(with_cell("1") * 200_000), "10 MB"),
        (lambda: b"<table><tr>" + b'<td colspan="999">1' * 600 + b"</table>", "500,000 cells"),
        (lambda: zipped_word(" " * 101 * 2**20), "100 MB"),
        (lambda: zipped_word(f"<p>{run('a' * 11 * 2**20)}</p>"), "10 MB"),
        (
            lambda: zipped_word("<tbl>" + '<tr><tc><tcPr><gridSpan w:val="99"/></tcPr></tc></tr>' * 5100 + "</tbl>"),
            "cells",
        ),
    ],
)
def test_a_document_past_a_limit_is_refused(make, limit):
    reading = read_bytes(make())
    assert not reading.records
    assert limit in reading.problems[0].message


def shown(data):
    return [line for line in read_bytes(data).shown_text.split("\n") if line and "---" not in line]


def word_table(*rows):
    """A cell is its text, after any properties."""
    cells = ([cell.rpartition(">") for cell in row] for row in rows)
    lines = ("".join(f"<tc><tcPr>{own}{end}</tcPr><p>{run(text)}</p></tc>" for own, end, text in row) for row in cells)
    return zipped_word(f"<tbl>{''.join(f'<tr>{line}</tr>' for line in lines)}</tbl>")


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        ("<div>a</div> <div><div> b <b>c</b> d</div></div><p>e</p>f<br><br>g", ["a", "b c d", "e", "f", "g"]),
        ("<pre>a\n<b>  b</b><pre>c</pre></pre>", ["```", "a", "  bc", "```"]),
        ("<table><tr><td><h2>T</h2><td><table><tr><td>a<td>1</table></table>", ["## T", "| a | 1 |"]),
        ("<h1><table><tr><td>a<td>1</table></h1>", ["| a | 1 |"]),
        ("<table><tr><td>a<td>b<tr><td><td><tr><td>x<td>1</table>", ["| a | b |", "| x | 1 |"]),
        ("<table><tr><td>a</td><script></script><form></form><td>b</table>", ["| a | b |"]),
        pytest.param("<div></div>" * 5001 + "a", ["a"], id="tags that are closed"),
        ("<table><tr><td>a<td>b</table>Page 2", ["| a | b |", "Page 2"]),
        ("<table><tr><td colspan=2>Title</table>", ["Title"]),
        ("<table><tr><td><td><tr><td>a<tr><td>b<td>1</table>", ["a", "| b | 1 |"]),
        ("<table><tr><td>a<td>b</td><!-- c --><tr><td>x<td>1<td>2</table>", ["| a | b |  |", "| x | 1 | 2 |"]),
        ("<table><tr><td>a<td>b<td>c<tr><td>x<td colspan=2>1</table>", ["| a | b | c |", "| x | 1 |  |"]),
        (
            "<table><tr><td>a<td rowspan=2>4<td rowspan=2>on<td rowspan=2>7<tr></table>",
            ["| a | 4 | on | 7 |", "|  | 4 | on |  |"],
        ),
        ("<table><tr><th>a<th>b<tr><th>c<th>d</table>", ["| a | b |", "| c | d |"]),
        ("<table><tr><th>a<th>b<tr><th colspan=2>c<tr><td>x<td>1</table>", ["| a | b |", "| c |  |", "| x | 1 |"]),
        ("10<sup>*</sup> 5<sup>2.5</sup> H<sub>2.5</sub> 5<sup>th</sup>", ["10 5 / 2.5 H2.5 5th"]),
    ],
)
def test_a_page_as_text(markup, lines):
    assert shown(f"<html><body>{markup}".encode()) == lines


@pytest.mark.parametrize(
    ("header", "headings"),
    [
        ("<th><th>None<th>Wren<tr><th><th>time<th>time", ("", "None / time", "Wren / time")),
        ("<th rowspan=2>Test<th colspan=2>Wren<tr><th>1<th>2", ("Test", "Wren / 1", "Wren / 2")),
        ("<th><th colspan=2>Wren<tr><th>Threads<th>1<th>2", ("Threads", "Wren / 1", "Wren / 2")),
        ("<th><th colspan=2>Wren<tr><th>Thing<th>cold<th>warm", ("Thing", "Wren / cold", "Wren / warm")),
        ("<th><th colspan=2>A<tr><th><th colspan=2>B<tr><th><th>c<th>d", ("", "A / B / c", "A / B / d")),
        ("<th>Test<th colspan=2>Wren<tr><td>a<td>failed<td>failed", ("Test", "Wren", "Wren")),
        ("<th>Part<th>None<th>Wren<tr><td>Hardware<td>old<td>new", ("Part", "None", "Wren")),
        ("<th>Test<th>None<th>Wren<tr><td>a<td>✅<td>✅", ("Test", "None", "Wren")),
        ("<th>Test<th>None<th>Wren<tr><td><td>1<td>2", ("Test", "None", "Wren")),
    ],
)
def test_the_rows_of_a_header_become_one(header, headings):
    (grid,) = read_bytes(f"<table><tr>{header}<tr><td>x<td>3<td>4</table>".encode()).grids
    assert grid.rows[0][1] == headings


def test_blocks_of_a_page_make_no_empty_lines_but_paragraphs_do():
    markup = b"<div><div>a</div></div><b></b><div>b</div><p>c</p>d<br><br>e"
    assert read_bytes(markup).shown_text == "a\nb\n\nc\n\nd\n\ne\n"


def test_a_cell_of_word_that_spans_rows_names_each():
    rows = [["<vMerge/>Test", "Product", "Time"], ["Build", "None", "1"], ["<vMerge/>", "Wren", "2", "<vMerge/>"]]
    assert shown(word_table(*rows))[-1] == "| Build | Wren | 2 |  |"


def test_a_heading_of_word_is_known_by_the_name_of_its_style():
    styles = "".join(f'<style w:styleId="{key}"><name w:val="{name}"/></style>' for key, name in STYLES.items())
    file = io.BytesIO(zipped_word("".join(f'<p><pPr><pStyle w:val="{key}"/></pPr>{run(key)}</p>' for key in STYLES)))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("word/styles.xml", f'<styles xmlns="{WORD}" xmlns:w="{WORD}">{styles}</styles>')
    assert shown(file.getvalue()) == ["## a", "b"]


def test_a_word_file_with_a_doctype_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<!DOCTYPE d [<!ENTITY a "1">]><p xmlns="{WORD}"><r>&a;</r></p>')
    assert "DOCTYPE" in read_bytes(file.getvalue()).problems[0].message
