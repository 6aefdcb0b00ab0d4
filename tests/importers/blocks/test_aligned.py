"""Tables that are set out with spaces, where only a word's position tells its column."""

import pytest

from tests.importers.blocks.test_layouts import grids

SPANNED = ["Test,No agent / read,No agent / write,Wren / read,Wren / write / a,1.5,2.5,3.5,4.5 / b,5.5,6.5,7.5,8.5"]
BODY = "a      1.5    2.5     3.5    4.5\nb      5.5    6.5     7.5    8.5\n"


@pytest.mark.parametrize(
    "text",
    [
        "Test      None   Wren   Kite\nBuild 2          4.5    5.5\nZip       6.5    7.5    8.5\n",
        "Test      None   Wren   Kite\n\nBuild 2          4.5    5.5\nZip       6.5    7.5    8.5\n",
        "Test    None Wren Kite\nBuild 2       4.5  5.5\nZip      6.5  7.5  8.5\n",
    ],
)
def test_a_number_in_a_name_does_not_fill_an_empty_cell(text):
    assert grids(text) == ["Test,None,Wren,Kite / Build 2,,4.5,5.5 / Zip,6.5,7.5,8.5"]


def test_rows_that_do_not_line_up_are_read_in_order():
    assert grids("Test None Wren\na 1.5  2.5\nb 3.5  4.5\n") == ["Test,None,Wren / a,1.5,2.5 / b,3.5,4.5"]


@pytest.mark.parametrize("upper", ["       No agent       Wren", "         No agent        Wren"])
def test_products_span_the_headings_below_them(upper):
    assert grids(f"{upper}\nTest   read   write   read   write\n{BODY}") == SPANNED


def test_a_product_spans_the_columns_up_to_the_next():
    text = "      None                    Wren\nTest  a       b       c       a       b       c\nx  1  2  3  4  5  6\n"
    assert grids(text)[0].startswith("Test,None / a,None / b,None / c,Wren / a,")


def test_units_under_the_names_are_no_lower_header():
    assert grids("      None   Wren\n      (ms)   (ms)\na     1.5    2.5\n") == [",None (ms),Wren (ms) / a,1.5,2.5"]


def test_a_title_is_no_upper_header():
    text = "Results    March\nTest   None   Wren\na      1.5    2.5\nb      3.5    4.5\n"
    assert grids(text) == ["Test,None,Wren / a,1.5,2.5 / b,3.5,4.5"]


def test_units_in_the_headings_leave_the_columns_where_they_are():
    text = "Test      None (s)   Wren (s)\nBuild 2              4.5\nZip       6.5        7.5\n"
    assert grids(text) == ["Test,None (s),Wren (s) / Build 2,,4.5 / Zip,6.5,7.5"]
