"""A recipe that is written out in full gives these figures, with no guess between."""

from dataclasses import replace

import pytest

from domain.study import metrics
from domain.study.recipe import ColumnRecipe, ResultRecipe, RowRecipe, TableRecipe
from importers import Document, read
from importers.reading import Reading
from importers.tables.grid import SourceRow
from importers.tables.observations import Observation, observe
from importers.tables.results import mark_primaries, results_of, without_impossible
from importers.tables.runs import gather_runs

VALUE = ColumnRecipe("v", "value", decimal=".")


def observed(roles, *cells, value=VALUE, **more):
    recipe = TableRecipe((*(ColumnRecipe(role, role, name="n") for role in roles.split()), value), **more)
    return observe([SourceRow(2, cells)], recipe, Reading(Document.of("t", b"")))


@pytest.mark.parametrize(
    ("roles", "cells", "more", "field", "expected"),
    [
        ("test test", ("copy", "cold", "1"), {}, "test", "copy cold"),
        ("mode", ("-", "1"), {}, "tags", ()),
        ("product", ("-", "1"), {}, "tags", (("product", "-"),)),
        ("load", ("", "1"), {}, "load", ()),
        ("load", ("1:30", "1"), {}, "load", (("n", "1:30"),)),
        ("load", ("v2", "1"), {}, "load", (("n", "v2"),)),
        ("test", ("a 2", "1"), {"rows": (RowRecipe(0, "a 2", name="a", repeat="2"),)}, "tags", (("repeat", "2"),)),
        ("test", ("a", "1"), {"rows": (RowRecipe(0, "a", better="lower"),)}, "test", "a"),
        ("test", ("a", "1"), {"rows": (RowRecipe(0, "a", "resource"),)}, "better", "none"),
        ("", ("1",), {"value": replace(VALUE, role="resource")}, "better", "none"),
        ("", ("hung",), {"failures": (("hung", "timeout"),)}, "failure", "timeout"),
        ("", ("31 MB",), {"value": replace(VALUE, unit="KB/s")}, "unit", "MB/s"),
        ("", ("31 MB/s",), {"value": replace(VALUE, unit="KB/s")}, "unit", "MB/s"),
        ("", ("31 MB",), {}, "unit", "MB"),
        ("", ("10 s ± 2",), {}, "deviation", None),
        ("", ("10 s ± 5%",), {"margin_is_deviation": True}, "deviation", 0.5),
        ("", ("10 s ± 500 ms",), {"margin_is_deviation": True}, "deviation", 0.5),
        ("", ("10 s ± 5 MB",), {"margin_is_deviation": True}, "deviation", None),
        ("", ("10 s ± 1,250",), {"margin_is_deviation": True}, "deviation", None),
        ("", ("10 s ± 1.2.3",), {"margin_is_deviation": True}, "deviation", None),
    ],
)
def test_what_a_row_gives_its_figure(roles, cells, more, field, expected):
    assert getattr(observed(roles, *cells, **more).figures[0], field) == expected


def test_a_doubtful_figure_waits_for_its_mark_and_an_empty_remark_is_none():
    found = observed("remark", "-", "1,234", value=replace(VALUE, decimal=""))
    assert (found.figures, found.remarks) == ([], [])


def figure(metric, value, unit="", better="lower", **more):
    return Observation((), "job", metric, more.pop("load", ()), value, unit, better, 2, **more)


def results(figures, **more):
    recipes = (ResultRecipe((each.test, each.metric, each.unit), each.test, each.metric, each.unit) for each in figures)
    return results_of(figures, TableRecipe((), results=tuple(recipes), **more))


@pytest.mark.parametrize(("n", "deviation", "counts"), [(3, 1, True), (1, 1, False), (2.5, 1, False), (3, -1, False)])
def test_a_mean_needs_a_whole_n_and_a_deviation(n, deviation, counts):
    assert bool(results([figure("time", 5, n=n, deviation=deviation)])[0].summary) is counts


ERRORS = {metrics.REQUESTS: (200, ""), metrics.NON_2XX: (10, "")}
SIZES = {metrics.REQUEST_RATE: (10, "requests/s"), metrics.TRANSFER_RATE: (500, "B/s")}


@pytest.mark.parametrize(
    ("given", "tool", "implied"),
    [
        (ERRORS, "", [5]),
        (ERRORS | {metrics.REQUESTS: (0, "")}, "", []),
        (ERRORS | {metrics.ERROR_RATE: (7, "%")}, "", []),
        ({metrics.REQUESTS: (200, "")}, metrics.AB, []),
        (SIZES, metrics.AB, [50]),
        (SIZES, "", []),
        (SIZES | {metrics.REQUEST_RATE: (0, "requests/s")}, metrics.AB, []),
        (SIZES | {metrics.REQUEST_RATE: (10, "kg")}, metrics.AB, []),
        (SIZES | {metrics.TRANSFER_RATE: (10, "kg")}, metrics.AB, []),
        (SIZES | {metrics.RESPONSE_BYTES: (7, "B")}, metrics.AB, []),
        ({metrics.TRANSFER_RATE: (500, "B/s")}, metrics.AB, []),
    ],
)
def test_what_a_load_tests_summary_implies(given, tool, implied):
    found = results([figure(name, *own) for name, own in given.items()], tool=tool)
    assert [each.value for each in found[len(given) :]] == implied


@pytest.mark.parametrize(
    ("value", "unit", "better", "is_kept"),
    [(-1, "MB/s", "higher", False), (0, "MB/s", "higher", True), (-1, "s", "none", True), (-1, "MB", "lower", True)],
)
def test_which_figures_cannot_have_been_measured(value, unit, better, is_kept):
    assert bool(without_impossible([figure("m", value, unit, better)])[0]) is is_kept


def test_neither_a_failure_nor_the_use_of_resources_is_primary():
    found = [figure("a", 0, failure="failed"), figure("b", 1, rank=1), replace(figure("c", 1), test=metrics.RESOURCES)]
    mark_primaries(found)
    assert [each.primary for each in found] == [False, True, False]


def test_a_total_is_counted_over_the_tests_of_its_load():
    other = replace(figure("m", 1, load=(("copies", "2"),)), test="other")
    (run,) = gather_runs([figure("m", 1), other, replace(figure("m", 2, role="total"), test="Total")])
    assert run.measurements[-1].basis == "job"


EXPORT = "product;tool;test;metric;load;better;role;value;baseline value\n"


def exported(*rows):
    return read(Document.of("export.csv", (EXPORT + "".join(f"Wren;t;a;m;;{row}\n" for row in rows)).encode()))


def test_an_export_that_a_spreadsheet_saved_again():
    reading = exported("lower;total;1,234;2,345", "lower;total;7;", "lower;test;;9", "lower;test;slow;9")
    found = sorted((m.value, m.basis) for run in reading.records for m in run.measurements)
    assert found == [(1.234, "exported"), (2.345, "exported"), (7, "exported, not compared"), (9, "")]
    assert [problem.line for problem in reading.problems] == [5]
    assert "is no direction" in exported("up;test;1;2").problems[0].message


GUESSED = TableRecipe(
    (ColumnRecipe("a", "test", unit="s"),), (RowRecipe(0, "x"),), (ResultRecipe(("x", "", "")),), title="Tokyo"
)


def test_a_recipes_choices_are_what_the_user_chose():
    assert GUESSED.choices() is None
    assert GUESSED.with_choice("unit", "s").choices() == TableRecipe(
        (ColumnRecipe("a", "ignore"),), unit="s", chosen=("unit",)
    )
    assert GUESSED.with_choice("counts", False).choices().title == "Tokyo"
    assert GUESSED.with_column(0, ColumnRecipe("a", "mode")).choices().columns[0].role == "mode"
    assert replace(GUESSED, results=(ResultRecipe(("x", "", ""), origin="chosen"),)).choices().results
    chosen = GUESSED.with_row(RowRecipe(0, "x", "ignore"))
    assert chosen.rows == chosen.choices().rows == (RowRecipe(0, "x", "ignore", "chosen"),)


def test_other_clients_get_only_chosen_roles_and_no_products():
    chosen = GUESSED.with_column(0, GUESSED.columns[0])
    assert chosen.for_other_clients().columns == (ColumnRecipe("a", "test", "chosen"),)
    assert GUESSED.for_other_clients() is replace(chosen, across="product").for_other_clients() is None


def test_a_column_that_was_ignored_for_one_client_is_guessed_again_for_the_next():
    assert GUESSED.with_column(0, ColumnRecipe("a", "ignore")).for_other_clients() is None
