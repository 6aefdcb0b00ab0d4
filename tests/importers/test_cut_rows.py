import pytest

import importers
from importers import Document, ReadOptions


def read(text):
    return importers.read(Document.of("times.csv", text.encode()), ReadOptions(unit="s"))


def figures(text):
    return sorted(each.value for record in read(text).records for each in record.measurements)


@pytest.mark.parametrize(
    "whole",
    [
        "product,value\nnone,1200\nKestrel,1350",
        "product,test,value\nnone,copy,1200\nnone,login,0.2\nKestrel,login,0.3\nKestrel,copy,1350",
        "product,test,value\nnone,copy,1200\nKestrel,login,1\nKestrel,boot,15\nKestrel,zip,130\nKestrel,copy,1350",
        "Test,None,Kestrel\nlogin,3,4\nbuild,50,60\ncopy,1200,1350",
        "product;test;value\nnone;copy;10,25\nnone;copy;10,50\nKestrel;copy;12,25\nKestrel;copy;12,75",
    ],
)
@pytest.mark.parametrize("lost", [1, 2, 3])
def test_a_figure_that_is_cut_is_told_of_and_left_out(whole, lost):
    assert set(figures(whole)) - set(figures(whole[:-lost])) >= {max(figures(whole))}
    assert set(figures(whole[:-lost])) <= set(figures(whole)) and figures(whole) == figures(whole + "\n")
    assert any("cut off" in problem.message for problem in read(whole[:-lost]).problems)


@pytest.mark.parametrize(
    "text",
    [
        "product,value\nnone,10\nKestrel,12\nOsprey,9",
        "product,value\nnone,10.5\nKestrel,12",
        "Test,None,Kestrel\nbuild,500,600\n\nThat was all of it.\n7,1",
        "Test,None,Kestrel\nbuild,500,600\ncopy,1200,1350\nlogin,3,4",
        "product,test,value\nnone,copy,1200\nnone,login,3\nKestrel,copy,1300\nKestrel,login,4",
    ],
)
def test_a_whole_table_needs_no_last_line_end(text):
    assert figures(text) == figures(text + "\n")


def test_a_web_page_that_stops_inside_a_cell():
    page = "<table><tr><th>product<th>value<tr><td>none<td>10.5<tr><td>Kestrel<td>11<tr><td>Osprey<td>12.75</table>"
    assert figures(page) == [10.5, 11, 12.75]
    assert figures(cut := page.removesuffix("5</table>")) == [10.5, 11]
    assert "cut off" in read(cut).problems[0].message
