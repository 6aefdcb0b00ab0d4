"""What the user has chosen for a table binds the guess."""

import pytest

from domain.study.recipe import ColumnRecipe, Recipe, ResultRecipe, RowRecipe, TableRecipe
from importers import Document, ReadOptions, read
from tests.importers.summaries import summary

BARE = "Test,None,EDR\nZip,10,12\n"
TWO_TABLES = "".join(f"## {title}\n\n| Test | None | EDR |\n|-|-|-|\n| Zip (s) | 10 | 12 |\n\n" for title in "AB")
WAITING = "We measured it on the second day.\n\n| Test | Widgets |\n|-|-|\n| a | 1 |\n"


def reading_of(text, **options):
    return read(Document.of("t.txt", text.encode()), ReadOptions(**options))


def recipe_for(headings, *columns, **fields):
    """A recipe in which these columns and fields are chosen, and all else is left to the guess."""
    chosen = {heading: ColumnRecipe(heading, role, "chosen", **more) for heading, role, more in columns}
    own = tuple(chosen.get(heading, ColumnRecipe(heading, "ignore")) for heading in headings.split(","))
    names = tuple(name for name in fields if name not in ("results", "rows", "title"))
    return Recipe((TableRecipe(own, chosen=names, **fields),))


@pytest.mark.parametrize(
    ("choice", "figure"),
    [
        ({"name": "Unpack", "unit": "s"}, "Unpack 12 s lower *"),
        ({"better": "higher"}, "k 12 higher *"),
        ({"labels": (("test", "Unpack"),), "unit": "s"}, "Unpack 12 s lower *"),
        ({"load": (("threads", "4"),), "unit": "s"}, "t threads=4 12 s lower *"),
    ],
)
def test_a_column_keeps_what_was_chosen_for_it(choice, figure):
    recipe = recipe_for("Product,k", ("k", "value", choice))
    assert summary("Product,k\nNone,10\nEDR,12\n", recipe=recipe) == ["None | EDR", figure]


def test_a_column_keeps_its_decimal_mark_and_the_order_of_its_dates():
    recipe = recipe_for(
        "Product,When,Zip (s)", ("When", "date", {"day_first": True}), ("Zip (s)", "value", {"decimal": ","})
    )
    assert summary("Product\tWhen\tZip (s)\nEDR\t03/04/2026\t1,500\n", recipe=recipe) == [
        "date=2026-04-03 EDR",
        "Zip 1.5 s lower *",
    ]


def test_a_recipe_of_other_headings_does_not_apply():
    assert summary(BARE, recipe=recipe_for("Test,None,AV", better="lower")) == ["asks better:zip"]


@pytest.mark.parametrize(
    ("column", "role", "expected"),
    [
        ("Ratio", "value", ["None | EDR | Ratio", "a 1.35 s lower *", "b 1.75 s lower *"]),
        ("Ratio", "resource", ["None | EDR | ", "a Ratio 1.35 none *", "b Ratio 1.75 none *"]),
        (
            "None",
            "baseline",
            ["Baseline | EDR", "a 27 s lower *", "b 112 s lower *", "leaves Ratio: it compares other figures"],
        ),
    ],
)
def test_a_role_for_a_heading_holds(column, role, expected):
    text = "Test,None,EDR,Ratio\na,20.0,27.0,1.35\nb,64.0,112.0,1.75\n"
    assert summary(text, unit="s", recipe=Recipe(columns=((column, role),))) == expected


def test_a_chosen_column_of_products_outranks_a_baselines_name():
    text = "k,j,Time (s)\nash,None,10\nelm,None,12\nash,EDR,20\nelm,EDR,25\n"
    assert summary(text, recipe=Recipe(columns=(("k", "product"),)))[0] == "ash | elm"


def test_a_chosen_row_is_left_out():
    recipe = recipe_for("Test,None,EDR", rows=(RowRecipe(0, "Boot", "ignore", "chosen"),), better="lower")
    assert summary(f"{BARE}Boot,3,4\n", recipe=recipe)[1:] == ["Zip 12 lower *", "warns: the row 'Boot' was not chosen"]


@pytest.mark.parametrize(("across", "tags"), [("mode", "mode=ash | mode=elm"), ("product", "ash | elm")])
def test_the_headings_have_the_chosen_role(across, tags):
    assert summary("Test,ash,elm\nZip (s),10,900\n", recipe=recipe_for("Test,ash,elm", across=across))[0] == tags


@pytest.mark.parametrize(
    ("above", "options", "figure"),
    [
        ("", {}, "Unpack [rounds] 12 higher *"),
        ("", {"better": "lower"}, "Zip 12 lower *"),
        ("", {"answers": (("better:line 1", "lower"),)}, "Unpack [rounds] 12 lower *"),
        ("Lower is better\n", {}, "Zip 12 lower *"),
    ],
)
def test_a_saved_result_holds_unless_this_file_says_otherwise(above, options, figure):
    saved = ResultRecipe(("Zip", "", ""), "Unpack", "rounds", better="higher", origin="chosen")
    assert summary(above + BARE, recipe=recipe_for("Test,None,EDR", results=(saved,)), **options)[1:] == [figure]


def test_what_n_counts_is_not_asked_twice():
    recipe = recipe_for("Product,n,mean (s),sd", independent=True)
    assert summary("Product,n,mean (s),sd\nNone,9,2.5,0.1\n", recipe=recipe) == ["None", "t [mean] 2.5 s lower * n=9"]


def test_a_recipe_leaves_out_the_table_with_its_title():
    found = summary(TWO_TABLES, recipe=recipe_for("Test,None,EDR", title="B", counts=False))
    assert found == ["None | EDR", "Zip 12 s lower *", "waits: its recipe leaves it out"]


def test_a_table_that_has_a_recipe_does_not_wait():
    assert summary(WAITING, recipe=recipe_for("Test,Widgets", better="lower")) == ["Widgets", "a 1 lower *"]


@pytest.mark.parametrize(
    ("role", "expected"),
    [
        ("test", ["None | EDR", "A: Zip 12 s lower *", "B: Zip 12 s lower *"]),
        ("tag", ["heading 2=A None | heading 2=A EDR | heading 2=B None | heading 2=B EDR", "Zip 12 s lower *"]),
        ("ignore", ["None | EDR", "Zip 12 s lower *"]),
    ],
)
def test_a_level_of_titles_has_the_chosen_role(role, expected):
    assert summary(TWO_TABLES, recipe=Recipe(headings=(("heading 2", role),))) == expected


def test_a_column_of_the_baseline_goes_with_the_figures_beside_it():
    found = summary("Product,Then (s),Now (s)\nEDR,10,12\n", recipe=Recipe(columns=(("Then", "baseline"),)))
    assert found[0] == "Baseline | EDR"


def test_an_answer_on_the_baseline_is_kept_as_a_choice():
    reading = read(Document.of("t.csv", b"k,Time (s)\nash,10\nelm,12\n"), ReadOptions(answers=(("baseline", "elm"),)))
    assert (
        summary("k,Time (s)\noak,10\nfir,12\n", recipe=Recipe((reading.grids[0].recipe.choices(),)))[0] == "oak | fir"
    )


def test_a_table_without_a_column_of_figures_says_how_to_name_one():
    reading = read(
        Document.of("t.csv", BARE.encode()), ReadOptions(recipe=Recipe(columns=(("None", "tag"), ("EDR", "tag"))))
    )
    assert "--column 'column 3=value'" in reading.problems[0].message
    assert reading.problems[0].line == 1


def test_a_chosen_column_of_tests_stays_one():
    text = "Kind,None,EDR\nMean,10,12\nMax,20,25\n"
    found = summary(text, unit="s", recipe=Recipe(columns=(("Kind", "test"),)))
    assert found == ["None | EDR", "Mean 12 s lower * total", "Max 25 s lower * total"]


def test_a_chosen_column_of_tests_holds_no_products():
    text = "Kind,Time (s)\nNone,10\nAll,12\n"
    found = summary(text, recipe=Recipe(columns=(("Kind", "test"),)))
    assert found == ["None [Time] 10 s lower *", "All [Time] 12 s lower *"]


def test_a_layout_passes_over_a_chosen_column():
    text = "Kind,Who,Time (s)\nzip,ash,10\nzip,elm,12\n"
    assert summary(text, layout="products", recipe=Recipe(columns=(("Kind", "test"),)))[0] == "ash | elm"


@pytest.mark.parametrize("headings", ["Baseline time,Time", "Without,With"])
def test_chosen_figures_are_not_taken_for_the_baselines(headings):
    recipe = recipe_for(f"Product,{headings}", (headings.split(",")[0], "value", {}), across="metric")
    assert summary(f"Product,{headings}\nEDR,10,12\n", unit="s", recipe=recipe)[0] == "EDR"


def test_a_chosen_unit_holds():
    assert summary(BARE, recipe=recipe_for("Test,None,EDR", unit="ms")) == ["None | EDR", "Zip 12 ms lower *"]


def test_a_chosen_header_holds():
    columns = recipe_for("Column 1,Column 2,Column 3").tables[0].columns
    recipe = Recipe((TableRecipe(columns, header=(), chosen=("header",)),))
    assert reading_of(BARE, recipe=recipe).grids[0].recipe.header == ()


def test_a_date_is_not_day_first_for_having_been_chosen():
    recipe = Recipe(columns=(("When", "date"),))
    assert summary("Product,When,Zip (s)\nEDR,03/04/2026,2\n", recipe=recipe)[0] == "date=2026-03-04 EDR"


def test_what_a_recipe_only_guessed_is_guessed_again():
    rows = (RowRecipe(0, "Zip", "ignore"),)
    results = (ResultRecipe(("Zip", "", ""), "Unpack", "rounds", "s", "higher"),)
    recipe = recipe_for("Test,None,EDR", rows=rows, results=results, unit="s")
    assert summary(BARE, recipe=recipe) == ["None | EDR", "Zip 12 s lower *"]


def test_a_recipe_without_a_choice_does_not_hide_one_with():
    tables = (*recipe_for("Test,None,EDR").tables, *recipe_for("Test,None,EDR", unit="s").tables)
    assert summary(BARE, recipe=Recipe(tables)) == ["None | EDR", "Zip 12 s lower *"]


def test_a_saved_unit_yields_to_the_caption():
    saved = ResultRecipe(("Zip", "", ""), unit="s", better="lower", origin="chosen")
    found = summary(f"Times in ms\n{BARE}", recipe=recipe_for("Test,None,EDR", results=(saved,)))
    assert found == ["None | EDR", "Zip 12 ms lower *"]


@pytest.mark.parametrize("metric", ["", "rounds"])
def test_the_names_that_a_saved_result_lacks_are_guessed(metric):
    saved = ResultRecipe(("Zip", "", ""), metric=metric, better="higher", origin="chosen")
    reading = reading_of(BARE, recipe=recipe_for("Test,None,EDR", results=(saved,)))
    assert [(each.test, each.metric) for each in reading.records[0].measurements] == [("Zip", metric or "value")]


def test_an_answer_on_what_n_counts_outranks_the_recipe():
    recipe = recipe_for("Product,n,mean (s),sd", independent=True)
    reading = reading_of("Product,n,mean (s),sd\nNone,9,2.5,0.1\n", recipe=recipe, answers=(("n", "samples"),))
    assert not reading.records[0].measurements[0].summary.independent


def test_a_table_with_a_chosen_column_does_not_wait():
    assert summary(WAITING, recipe=Recipe(columns=(("Widgets", "value"),))) == ["asks better:a"]


def test_a_recipe_includes_a_table_only_where_that_was_chosen():
    copy = "| Test | None | EDR |\n|-|-|-|\n| a | 1.000 | 1.350 |\n| b | 1.000 | 1.750 |\n"
    text = f"## A\n\n| Test | None | EDR |\n|-|-|-|\n| a | 20.0 | 27.0 |\n| b | 64.0 | 112.0 |\n\n## B\n\n{copy}"
    counts = [
        [grid.recipe.counts for grid in reading_of(text, recipe=recipe_for("Test,None,EDR", title="B", **own)).grids]
        for own in ({"unit": "s"}, {"unit": "s", "counts": True})
    ]
    assert counts == [[True, False], [True, True]]


def test_a_title_that_was_chosen_as_the_mode_keeps_it():
    text = TWO_TABLES.replace("## A", "# On-access\n\n## A").replace("## B", "# On-demand\n\n## B")
    reading = reading_of(text, recipe=Recipe(headings=(("heading 2", "mode"),)))
    assert {run.tags["mode"] for run in reading.records} == {"A", "B"}


def test_titles_that_were_chosen_as_products_stay_whole():
    table = "| Test | Time (s) |\n|-|-|\n| Zip | 10 |\n\n"
    text = "".join(
        f"# {product}\n\n## {cache} cache\n\n{table}" for product in ("ash", "elm") for cache in ("No", "With")
    )
    reading = reading_of(text, recipe=Recipe(headings=(("heading 1", "product"),)))
    assert {run.tags["product"] for run in reading.records} == {"ash", "elm"}


def test_a_table_that_is_left_out_says_nothing_of_the_others():
    text = TWO_TABLES.replace("## A", "## On-access").replace("## B", "## On-demand")
    assert summary(text, left_out=(9,))[0] == "mode?=on-access None | mode?=on-access EDR"


def test_a_title_that_was_chosen_as_the_hardware_leaves_a_comparison_one():
    table = "| Product | Time (s) |\n|-|-|\n| None | 10 |\n| EDR | 12 |\n\n"
    found = summary(
        f"# Lab\n\n## Zip\n\n{table}## Boot\n\n{table}", recipe=Recipe(headings=(("heading 1", "hardware"),))
    )
    assert found[1:] == ["Zip [Time] 12 s lower *", "Boot [Time] 12 s lower *"]
