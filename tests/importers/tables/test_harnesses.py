"""Tables as people's own harnesses write them, read with no more than the baseline's name."""

import pytest

from app.services.importing.plans import ImportOptions, plan_import
from domain.compare import compare
from importers import Document, ReadOptions, read
from tests.importers.summaries import table
from tests.making import add_text


def reading_of(text, baseline="plain", **options):
    return read(Document.of("t.txt", text.encode()), ReadOptions(product=baseline, **options))


def results(text, baseline="plain", **options):
    """The figures that count, by product and test."""
    runs = reading_of(text, baseline, **options).records
    return {(run.tags.get("product"), m.test): m.value for run in runs for m in run.measurements if m.primary}


def markdown(title, *rows):
    return table(*rows, title=title)


STAMPED = """timestamp,setup,folder,operation,wall_seconds,process_cpu_seconds
2026-03-02T10:00:01,plain,/srv/a,pack,4.5,1.5
2026-03-02T10:00:09,plain,/srv/a,sort,2.5,1.1
2026-03-02T10:03:40,wren,/srv/b,pack,5.5,1.6
2026-03-02T10:03:44,wren,/srv/b,sort,3.5,1.2
"""


def test_time_stamps_beside_labels_make_no_monitors_export():
    assert results(STAMPED) == {
        ("plain", "pack"): 4.5, ("plain", "sort"): 2.5, ("wren", "pack"): 5.5, ("wren", "sort"): 3.5,
    }  # fmt: skip


def test_each_products_own_folder_is_no_tag():
    assert all("folder" not in run.tags for run in reading_of(STAMPED).records)


MODES = "mode,Boot (s)\noff,10.5\nquick,11.5\ndeep,14.5\n"


def test_the_column_with_the_named_baseline_holds_the_products():
    assert results(MODES, "off") == {("off", "Boot"): 10.5, ("quick", "Boot"): 11.5, ("deep", "Boot"): 14.5}


def test_one_products_modes_stay_modes():
    assert reading_of(MODES, "Wren", baselines=("off",)).records[0].tags == {"mode": "off"}


PAIRED = """job,mode,baseline_avg,baseline_std,mode_avg,mode_std
pack,quick,50.5,3.1,55.5,4.7
pack,deep,50.5,3.1,70.5,2.9
"""


def test_a_spread_waits_with_its_mean():
    reading = reading_of(PAIRED, "baseline")
    assert (reading.records, [each.key for each in reading.questions]) == ([], ["better:avg"])


def test_a_constant_before_the_names_is_a_load_and_the_baseline_splits_its_heading():
    text = "pool,job,qps stock,qps patched\n8,pack,90.5,80.5\n8,sort,70.5,60.5\n8,scan,50.5,40.5\n"
    assert results(text, "stock")["patched", "sort"] == 60.5
    assert {m.load for run in reading_of(text, "stock").records for m in run.measurements} == {(("pool", "8"),)}


def test_a_named_baseline_splits_headings_whatever_else_they_say():
    assert results("n,Unpack stock (s),Unpack patched (s)\n1,4.5,5.5\n", "stock")["patched", "Unpack"] == 5.5


def test_a_column_of_colons_only_parts_the_names_from_the_figures():
    text = "Probe      :   plain     wren\nBoot (ms)  :     910      980\nStop (ms)  :     120      150\n"
    assert results(text) == {
        ("plain", "Boot"): 910,
        ("plain", "Stop"): 120,
        ("wren", "Boot"): 980,
        ("wren", "Stop"): 150,
    }


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("ns_per_call_median", ("ns per call", "lower")), ("copy_mib_s", ("MiB/s", "higher"))],
)
def test_a_unit_that_is_spelled_with_underscores(heading, expected):
    (figure,) = reading_of(f"setup,{heading}\nplain,20.5\nwren,21.5\n").records[0].measurements
    assert (figure.unit, figure.better) == expected


def test_one_decimal_mark_serves_a_document():
    text = "".join(markdown(job, "Product;Rate", "plain;12,500/s", "wren;11,250/s") for job in ("Pack", "Sort"))
    (question,) = reading_of(text).questions
    found = results(text, answers=((question.key, "."),))
    assert (found["wren", "Pack"], found["wren", "Sort"]) == (11250, 11250)


def test_titles_name_the_products_of_a_closing_table():
    text = markdown("Build A (stock)", "Test;Result", "Pack (s);4.5", "Sort (s);2.5")
    text += markdown("Build B (no checks)", "Test;Result", "Pack (s);3.5", "Sort (s);1.5")
    text += markdown("Side by side", "Test;A (stock);B (no checks)", "Scan (s);9.5;7.5")
    assert {product for product, _ in results(text, "B (no checks)")} == {"A (stock)", "B (no checks)"}


@pytest.mark.parametrize(
    ("titles", "baseline", "products"),
    [
        (("Copying without Wren", "Copying with Wren"), "", ["without Wren", "with Wren"]),
        (("Results for Stock kernel", "Results for Wren"), "Stock kernel", ["Stock kernel", "Wren"]),
        (("out-a.json", "out-b.json"), "out-a.json", ["out-a.json", "out-b.json"]),
        (("SELinux disabled", "SELinux enforcing"), "", ["SELinux disabled", "SELinux enforcing"]),
        (("Wren", "Wren off"), "", ["Wren", "Wren off"]),
        (("Copying small files", "Copying without cache"), "", [None, None]),
    ],
)
def test_titles_name_products_by_the_words_in_which_they_differ(titles, baseline, products):
    text = "".join(markdown(title, "Test;Time (s)", f"Pack;{4.5 + n}") for n, title in enumerate(titles))
    assert [run.tags.get("product") for run in reading_of(text, baseline).records] == products


def test_the_named_baseline_tells_the_titles_of_a_tools_outputs():
    timed = "## {}\n\n```\nreal\t0m{}s\nuser\t0m1.0s\nsys\t0m0.5s\n```\n\n"
    runs = reading_of(timed.format("Heron", 4.5) + timed.format("Wren", 5.5), "heron").records
    assert [run.tags for run in runs] == [{"product": "Heron"}, {"product": "Wren"}]


def test_one_name_throughout_does_not_make_products_of_the_other_names():
    text = "case,on,Wall (s)\nhop,wren,4.5\nskip,wren,5.5\njump,wren,5.1\n"
    reading = reading_of(text, "")
    assert (reading.records, [each.key for each in reading.questions]) == ([], ["baseline"])


@pytest.mark.parametrize(("bare", "unit"), [("0.9", "s"), ("900", "")])
def test_a_figure_takes_the_unit_of_its_like_if_it_is_of_their_size(bare, unit):
    reading = reading_of(f"Test,plain,wren\nPack,{bare},1.2 s\n", better="lower")
    assert [run.measurements[0].unit for run in reading.records] == [unit, "s"]
    assert any("without a unit" in each.message for each in reading.problems) == bool(unit)


def test_a_total_is_of_its_own_table(workspace):
    header = "Product;Pack (s);Sort (s);Total (s)"
    text = markdown("Small", header, "plain;4.5;2.5;7.0", "wren;5.5;3.5;9.0")
    text += markdown("Large", header, "plain;40.5;20.5;61.0", "plover;50.5;30.5;81.0")
    add_text(workspace, text, "t.md", baseline=True, product="plain")
    rows = compare(workspace.study()).rows
    assert len(rows) >= 6 and all(row.baseline for row in rows)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Product,Test,Time (s)\nplain,pack,4.5\nwren,sort,5.5\n", "none of the tests"),
        ("Product,Boot (s)\nwren,4.5\nplover,5.5\n", "is not among 'plover' and 'wren'"),
        ("Test,Time (s)\npack plain,4.5\nsort wren,5.5\n", "'pack plain' was not read as a product"),
        ("Test,Time (s)\npack,4.5\nsort,5.5\n", ""),
    ],
)
def test_a_named_baseline_that_leaves_nothing_to_compare_is_told_of(text, said):
    plan = plan_import([Document.of("t.csv", text.encode())], ImportOptions({"product": "plain"}, baseline=True))
    assert [said in each.message for each in plan.problems] == ([True] if said else [])


def test_tables_under_different_bullets_are_no_repeats():
    rows = "| Product | Time (s) |\n|-|-|\n| plain | {} |\n| wren | {} |\n"
    text = f"# Trial\n\n* Small files\n\n{rows.format(4.5, 5.5)}\n* Large files\n\n{rows.format(40.5, 50.5)}"
    found = results(text)
    assert (found["wren", "Small files"], found["wren", "Large files"]) == (5.5, 50.5)


def test_a_table_with_one_more_step_than_its_like_is_named_by_its_title_too():
    text = markdown("Small", "Product;Pack (s);Sort (s)", "plain;4.5;2.5", "wren;5.5;3.5")
    text += markdown("Large", "Product;Pack (s);Total (s)", "plain;40.5;43.1", "wren;50.5;57.7")
    assert {test for _, test in results(text)} == {"Small: Pack", "Small: Sort", "Large"}


def test_bare_columns_beside_a_mean_time_are_side_figures():
    reading = reading_of("Product,Mean (ns),Young,Old\nplain,40.5,0.25,0.5\nwren,90.5,0.75,0.5\n")
    assert [(m.test, m.metric, m.role) for m in reading.records[0].measurements if m.primary] == [("t", "Mean", "test")]
