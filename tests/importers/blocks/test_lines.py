"""What one line is taken for, and how it is cut into cells."""

import pytest

from importers.blocks.outline import Outline
from importers.blocks.places import label_of
from importers.blocks.splitting import SPACE, WIDE_SPACE, split

HEADER = "Test         None  Wren\n"
WIDE = "Test     None             Wren\na        1                2\n"


@pytest.mark.parametrize(
    ("text", "delimiter", "cells"),
    [
        (f"{HEADER}copy size 16 1.50 2.500", WIDE_SPACE, ("copy size 16", "1.50", "2.500")),
        (f"{HEADER}Osaka site\ncopy size 16 1.50 2.500", WIDE_SPACE, ("copy size 16", "1.50", "2.500")),
        (f"{HEADER}a  1  2\ncopy size 16 1.50 2.500", WIDE_SPACE, ("copy size 16", "1.50", "2.500")),
        (f"{HEADER}copy size 16       2.50", WIDE_SPACE, ("copy size 16", "2.50")),
        (f"{HEADER}copy               1.50 2.50", WIDE_SPACE, ("copy", "1.50 2.50")),
        (f"{HEADER}copy size 16 slow 2.500", WIDE_SPACE, ("copy size 16 slow 2.500",)),
        (f"{HEADER}             1.50 2.500", WIDE_SPACE, ("1.50 2.500",)),
        ("3 of the tests failed on the first day and were run again", SPACE, None),
        ("a\rb,c", ",", ("b", "c")),
        ("a,b\r\nc,d\r", ",", ("c", "d")),
        ("Job Took\nabc 1\nd 2 ms", SPACE, ("d", "2 ms")),
        ("Job A B\nabc 1 2\nd e 3 4", SPACE, ("d", "e", "3", "4")),
        ("7  copies", WIDE_SPACE, ("7", "copies")),
        (f"{WIDE}b                 3", WIDE_SPACE, ("b", "3")),
        (f"{WIDE}b        3  4", WIDE_SPACE, ("b", "3", "4")),
        (f"{WIDE}b   c                     4", WIDE_SPACE, ("b", "c", "4")),
        (f"{WIDE}b        3 odd", WIDE_SPACE, ("b", "3 odd")),
        (f"{WIDE}b                         4 ms", WIDE_SPACE, ("b", "", "4 ms")),
        (f"{WIDE}\nA  B\nx  1\ny   ", WIDE_SPACE, ("y",)),
        (f"{WIDE}\nJob   Took\nx     1\nZip 2 4", WIDE_SPACE, ("Zip 2", "4")),
        ("Test  A  B\nsome long  line  of 4\nx        2", WIDE_SPACE, ("x", "2")),
        (f"{WIDE}Osaka  site\nb                         4", WIDE_SPACE, ("b", "", "4")),
    ],
)
def test_the_cells_of_a_last_line(text, delimiter, cells):
    assert list(split(text, delimiter))[-1].cells == (cells or tuple(text.split()))


def test_a_carriage_return_before_a_line_feed_ends_no_further_line():
    assert [row.line for row in split("a\r\nb", ",")] == [1, 2]


def test_spaces_may_be_kept():
    assert next(split(" a, b", ",", keep_spaces=True)).cells == (" a", " b")


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (" \t", "blank"),
        ("All done.", "text"),
        ("It is done.", "prose"),
        ("Copy of the tree to a disk 12.5 14.5", "text"),
        ("Copy of the tree to a disk: 12 s", "text"),
        ("$ cp the tree to a disk and on", "text"),
    ],
)
def test_the_kind_of_a_line(line, kind):
    assert Outline(line).kinds[1] == kind


def test_the_lines_of_a_piece():
    outline = Outline("\n```\nup\n$ run\nok\n1 s\n```\nend")
    assert outline.trimmed(1, 7) == (3, 6)
    assert (outline.text(6, 6), outline.text(8, 8)) == ("1 s\n", "end")
    assert outline.code_before_command(6, 1) == "up"


@pytest.mark.parametrize(("line", "label"), [("| Kim | Lee |", None), ("a | b", "a | b"), ("=" * 170 + " a", None)])
def test_a_label(line, label):
    assert (label_of(line) or [None])[0] == label
