"""What a reading tells beside its figures: its questions, its faults, and what became of each block."""

import pytest

from domain.study.catalogue import UNIXBENCH
from importers import Document, ReadOptions, read
from importers.guess.results import default_test
from importers.reading import Reading
from tests.importers.summaries import table

ZIP = table("Test;None;Wren", "Zip (s);10;12", title="Zip")
UNKNOWN = table("Who;Time (s)", "ash;10", "elm;12", title="Unknown")
EXPORT = "product;tool;test;metric;load;better;value;baseline value\nWren;t;a;m;;lower;{};2\n"


def reading_of(text, **options):
    return read(Document.of("t.txt", text.encode()), ReadOptions(**options))


def messages(text, **options):
    return " ".join(problem.message for problem in reading_of(text, **options).problems)


def test_the_refusal_names_the_option_that_settles_the_baseline():
    assert "--baseline --product NAME" in messages(UNKNOWN)
    assert "--answer baseline:3=NAME" in messages(UNKNOWN + UNKNOWN)


def test_only_an_answer_on_the_baseline_that_the_table_holds_is_heeded():
    answers = (("baseline", "oak"), ("better:zip", "Wren"))
    assert reading_of(ZIP, answers=answers).heeded == set()


def test_an_answer_to_another_question_names_no_baseline():
    text = table("Who;Frobs", "higher;10", "elm;12")
    reading = reading_of(text, answers=(("better:frobs", "higher"),))
    assert [question.key for question in reading.questions if not question.answer] == ["baseline"]


def test_the_answer_on_n_is_no_direction_of_the_column_n():
    reading = reading_of("Product,n,mean (s),sd\nNone,9,2.5,0.1\n", answers=(("n", "executions"),))
    assert [question.text[:18] for question in reading.questions] == ["What does n count?"]


def test_a_question_on_decimals_shows_both_meanings_and_has_a_key_of_its_own():
    text = table("Test;None;Wren", "Frob;10;12", title="A") + table("Test;None;Wren", "Zip (s);1,250;1,375", title="B")
    _, question = reading_of(text).questions
    assert question.key == "decimal:9"
    assert [choice.label for choice in question.choices] == ["1250: thousands", "1.25: decimals"]


def test_a_misplaced_comma_proves_nothing_of_its_own_column():
    cells = ("99,349", "98,120", "97,450", "91,300", "92,870", "11,3194")
    reading = reading_of(table("Product;Read (MB/s)", *(f"Wren;{cell}" for cell in cells)))
    assert [question.key for question in reading.questions] == ["decimal:1"]


def test_a_question_on_bare_values_names_their_table():
    (question,) = reading_of(ZIP + table("Product;Value", "None;10", "Wren;12", title="B")).questions
    assert question.text == "Is higher or lower better for the table in line 9?"


def test_a_doubt_on_a_unit_gives_its_reason():
    assert "its name says otherwise" in messages("Product,Battery life (s)\nNone,900\nWren,800\nKite,950\n")
    assert "every product would win" in messages("Product,Held (s)\nNone,20\nWren,12\nKite,11\n")


def test_the_last_fault_that_is_told_says_that_there_are_more():
    rows = "".join(f"t{number} (s),10,1.5-2.5\n" for number in range(25))
    problems = reading_of(f"Test,None,Wren\n{rows}").problems
    assert ["further such cells" in problem.message for problem in problems] == [False] * 19 + [True]


def test_a_table_of_means_is_shown_as_unread_beside_its_runs():
    runs = table("Product;Time (s)", "None;10.12", "None;10.36", "Wren;12.14", "Wren;12.58", title="Runs")
    means = table("Product;Time (s)", "None;10.24", "Wren;12.36", title="Means")
    assert [grid.recipe.counts for grid in reading_of(runs + means).grids] == [True, False]


def test_a_table_that_fails_is_reported_in_its_own_line():
    text = f"{ZIP}## Other\n\nTest,None,Wren\nZip,1,2,3,4\nBoot,1,2,3,4\nCopy,1,2,3,4\n"
    assert [problem.line for problem in reading_of(text, included=(9,)).problems] == [10]


def test_a_total_is_counted_over_the_tests_under_its_own_title():
    rows = ("Test;None;Wren", "a (s);10;12", "Total (s);10;12")
    run = reading_of(table(*rows, title="Read test") + table(*rows, title="Write test")).records[0]
    assert [each.basis for each in run.measurements if each.basis] == ["Read test: a", "Write test: a"]


@pytest.mark.parametrize(("others", "is_unixbench"), [((), True), (("Zip (s);10;12", "Boot (s);10;12"), False)])
def test_a_table_is_of_the_tool_whose_tests_most_rows_are(others, is_unixbench):
    run = reading_of(table("Test;None;Wren", "Process Creation;900;700", *others)).records[0]
    assert (run.tool == UNIXBENCH) is is_unixbench


@pytest.mark.parametrize(("name", "test"), [("Wren run 2.csv", "Test"), ("Wren zip.csv", "Wren zip")])
def test_a_file_that_is_named_only_after_its_product_names_no_test(name, test):
    assert default_test(Reading(Document.of(name, b""), ReadOptions(product="Wren"))) == test


@pytest.mark.parametrize(
    ("text", "options", "value"),
    [(EXPORT.format("1,234"), {"decimal": "."}, 1234), (EXPORT.format("1.234").replace(";2\n", ";2.5\n"), {}, 1.234)],
)
def test_the_decimal_mark_of_an_export(text, options, value):
    assert reading_of(text, **options).records[-1].measurements[0].value == value


def test_an_export_can_be_left_out_and_outranks_the_tables_beside_it():
    text = f"{EXPORT.format(3)}\n{ZIP}"
    assert {each.test for run in reading_of(text).records for each in run.measurements} == {"a"}
    assert reading_of(text, left_out=(1,)).records == []


def test_lines_that_end_in_a_carriage_return_alone():
    reading = reading_of(ZIP.replace("\n", "\r"))
    assert [(each.value, each.line) for run in reading.records for each in run.measurements] == [(10, 5), (12, 5)]


def test_a_sparse_column_of_a_long_table_is_read():
    rows = ["Wren,10.5,n/a\n", "Wren,10.5,3.5\n", *["Wren,10.5,-\n"] * 300]
    reading = reading_of("".join(["Product,Zip (s),Boot (s)\n", *rows]))
    assert [each.value for run in reading.records for each in run.measurements if each.test == "Boot"] == [3.5]


@pytest.mark.parametrize(
    ("text", "options", "across"),
    [(ZIP, {}, "product"), ("Product,Zip (s)\nNone,10\n", {}, "metric"), (UNKNOWN, {"layout": "products"}, "test")],
)
def test_the_recipe_shows_the_role_of_the_headings(text, options, across):
    assert reading_of(text, **options).grids[0].recipe.across == across


def test_a_column_without_a_heading_is_no_product_and_no_answer():
    assert [run.tags for run in reading_of("Test,None,Wren,\nZip (s),10,12,11\n").records][-1] == {}
    (question,) = reading_of("ash,elm,\n10.5,12.5,11.5\n", unit="s").questions
    assert all(choice.answer for choice in question.choices)


def test_an_index_without_a_heading_is_left_out_in_silence():
    assert messages(",Zip (s),Boot (s)\n0,10.5,3.5\n1,11.5,4.5\n2,10.7,3.7\n") == ""


def test_a_table_whose_rows_are_all_left_out_holds_no_result():
    reading = reading_of(ZIP + table("Product;Boot (s)", "Mean;10", title="Boot"))
    assert reading.grids[1].unread == "it holds no result"


def test_a_control_of_the_catalogue_keeps_its_role():
    assert reading_of("Test,None,Wren\nArithmetic (ns),10,10\n").records[0].measurements[0].role == "control"


def test_unixbenchs_index_is_counted_over_its_own_tests():
    rows = ("Process Creation;900;700", "Zip (s);10;12", "System Benchmarks Index Score;900;700")
    assert reading_of(table("Test;None;Wren", *rows)).records[0].measurements[-1].basis == "Process Creation"


def test_a_run_is_incomplete_only_where_a_remarked_test_has_no_figure():
    header = "Product,Test,Time (s),Latency (ms),Note\n"
    reading = reading_of(f"{header}Wren,Zip,12,3,\nWren,Boot,20,,crashed\nWren,Copy,,,crashed\n")
    assert "Copy" in reading.records[0].incomplete
    assert "Boot" not in reading.records[0].incomplete


def timed(seconds):
    return f"$ time make\nreal\t0m{seconds}.000s\nuser\t0m1.000s\nsys\t0m1.000s\n\n"


def test_logs_of_one_product_under_two_titles_are_not_pooled():
    text = "".join(
        f"# {side}\n\n## Read test\n\n{timed(5)}## Write test\n\n{timed(9)}" for side in ("No agent", "Wren")
    )
    assert len({tuple(run.tags.items()) for run in reading_of(text).records}) == 4
