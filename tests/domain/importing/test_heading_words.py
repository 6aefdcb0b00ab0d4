"""What a heading or a caption says, taken by itself."""

import pytest

from domain.importing.blocks import headings_in, joined_headings
from domain.importing.captions import parse_caption
from domain.importing.halves import side_and_rest, ways_to_halve
from domain.importing.headings import is_deviation, is_metric, is_plain_metric, parse_heading, work_in
from domain.importing.known_metrics import known_metric
from domain.importing.names import could_be_baseline
from domain.study.metrics import JMETER


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("ops_per_sec_mean", "ops per sec"),
        ("files_per_dir_mean", ""),
        ("files per sec", ""),
        ("read_MB_s", "MB/s"),
        ("read_Mb_s", "Mbit/s"),
        ("Model S", ""),
    ],
)
def test_the_unit_of_a_heading(heading, unit):
    assert parse_heading(heading).unit == unit


@pytest.mark.parametrize(
    ("name", "expected"), [("Read time", True), ("Pipe Throughput", False), ("10 MB read time", False)]
)
def test_a_name_that_says_how_something_was_measured(name, expected):
    assert is_metric(name) is expected


@pytest.mark.parametrize(
    ("name", "work"),
    [("Build time", "Build"), ("Pipe Throughput", "Pipe Throughput"), ("Variance", ""), ("CPU busy", "")],
)
def test_the_work_that_a_heading_names(name, work):
    assert work_in(name) == work


def test_a_count_of_the_work_is_no_metric():
    assert is_plain_metric("Mean latency")
    assert not is_plain_metric("File count")


def test_a_mean_with_its_margin_is_no_deviation():
    assert is_deviation("Time stddev")
    assert not is_deviation("Time mean ± sd")


@pytest.mark.parametrize("heading", ["Average", "90% Line"])
def test_a_tools_heading_is_known_only_in_its_summary(heading):
    assert known_metric(heading, JMETER).unit == "ms"
    assert known_metric(heading) is None


def test_one_tools_heading_is_unknown_in_anothers_summary():
    assert known_metric("Longest request", JMETER) is None


@pytest.mark.parametrize(
    ("caption", "unit"), [("Latency (ms)", "ms"), ("Latency (min)", ""), ("Results in second place", "")]
)
def test_the_unit_of_a_caption(caption, unit):
    assert parse_caption(caption).unit == unit


def test_a_caption_that_names_both_sides_is_no_condition():
    assert parse_caption("With the agent disabled").is_condition
    assert not parse_caption("有効と無効").is_condition


@pytest.mark.parametrize("names", [["No agent / zip", "Wren / boot"], ["None", "None p95", "Wren", "Wren p95"]])
def test_names_that_are_no_grid_of_sides_and_something_else(names):
    assert side_and_rest(names, could_be_baseline) == {}


def test_a_metric_is_cut_only_from_a_name_that_also_stands_alone():
    names = ["Wren", "Wren p95", "Kite", "Kite p95"]
    assert ways_to_halve(names)[0]["Wren p95"] == ("Wren", "p95")
    assert ways_to_halve(["Wren", "Kite p95"])[0]["Kite p95"] == ("Kite p95", "")


def test_a_column_without_a_heading_ends_the_span_of_an_upper_name():
    levels = [["", "Wren", "", "", ""], ["Test", "cold", "warm", "", "Notes"]]
    assert joined_headings(levels) == ("Test", "Wren / cold", "Wren / warm", "", "Notes")


def test_a_header_may_name_rows_that_a_short_table_lacks():
    assert headings_in([["Test", "Wren"]], header=(0, 1)) == ("Test", "Wren")
