"""A table that no guess can read is mended by an option, and the mending is saved, replayed and remembered."""

import json
import shlex

import pytest
from click.testing import CliRunner

from app.cli import cli
from app.services.desktop import firm
from app.services.importing.sources import read_again
from db import Workspace
from domain.compare import compare

ROLES = ["--column", "c1=product", "--column", "c2=test", "--column", "c3=ignore", "--column", "C4=value"]


def overhead(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def figures(*arguments):
    runs = json.loads(overhead("read", "--json", *arguments).stdout)["runs"]
    results = ((run["tags"].get("product"), each) for run in runs for each in run["measurements"] if each["primary"])
    return [(product, each["test"], each["value"], each["unit"], each["better"]) for product, each in results]


@pytest.fixture
def files(tmp_path):
    for name, rows in (("march", "k0,j1,7,10\nk1,j1,7,20\n"), ("june", "k0,j2,8,30\nk1,j2,8,40\n")):
        (tmp_path / f"{name}.csv").write_text(f"c1,c2,c3,c4\n{rows}")
    return tmp_path / "march.csv", tmp_path / "june.csv"


def test_a_saved_recipe_reads_the_next_file_and_can_be_edited(files, tmp_path):
    saved = tmp_path / "recipe.toml"
    assert overhead("read", files[0], *ROLES, "--unit", "s", "--save-recipe", saved).exit_code == 0
    assert figures(files[1], "--recipe", saved) == [("k0", "j2", 30, "s", "lower"), ("k1", "j2", 40, "s", "lower")]
    saved.write_text(saved.read_text().replace('unit = "s"', 'unit = "MB/s"'))
    assert figures(files[1], "--recipe", saved)[0] == ("k0", "j2", 30, "MB/s", "higher")


@pytest.mark.parametrize(
    "text",
    [
        "Test,None,,EDR,\n,Time (s),Memory (MB),Time (s),Memory (MB)\nbuild,10,300,12,420\n",
        "Product,Boot (s),Copy (MB/s),Ratio\nNone,10,50,1x\nEDR,12,40,1.2x\nAverage,11,45,\n",
        "Times in ms\n\nSetup,Time\nNone,10\nEDR,12\n",
        "test,product,wall_ms,baseline_wall_ms\nunzip,Wren,5000,4000\nunzip,Plover,4400,4000\n",
    ],
)
def test_replaying_a_recipe_gives_what_it_was_saved_from(tmp_path, text):
    (table := tmp_path / "trial.csv").write_text(text)
    first = figures(table, "--save-recipe", tmp_path / "recipe.toml")
    assert first and figures(table, "--recipe", tmp_path / "recipe.toml") == first


def test_the_source_keeps_its_recipe(files, workspace):
    assert overhead("import", "-w", workspace.path, files[0], *ROLES, "--unit", "s").exit_code == 0
    assert "Already imported" in overhead("import", "-w", workspace.path, files[0], *ROLES, "--unit", "s").stderr
    firm.forget_profile()
    opened = Workspace(workspace.path)
    read_again(opened, opened.study().runs)
    assert [(row.test, row.percent) for row in compare(opened.study(), (("product", "k0"),)).rows] == [("j1", 50)]


def test_the_firm_remembers_the_roles_for_the_next_client_but_not_the_unit(files, workspace):
    overhead("import", "-w", workspace.path, files[0], *ROLES, "--unit", "s")
    assert "--better" in overhead("read", files[1]).stderr
    assert figures(files[1], "--unit", "ms")[1] == ("k1", "j2", 40, "ms", "lower")
    assert overhead("firm", "-w", workspace.path, "--keep").exit_code == 0
    assert len(firm.own_recipes()) == 1


@pytest.mark.parametrize("prose", ["", "# Trial\n\nIt ran over the weekend.\n\n## Results\n\n"])
def test_the_option_that_a_refusal_names_settles_it(tmp_path, workspace, prose):
    (table := tmp_path / "t.md").write_text(
        prose + "| | wren | plover |\n|-|-|-|\n| ash | 1 s | 2 s |\n| elm | 3 s | 6 s |\n"
    )
    refused = overhead("import", "-w", workspace.path, table)
    option = refused.stderr.partition("name the baseline with ")[2].splitlines()[0].replace("NAME", "wren")
    assert (refused.exit_code, overhead("import", "-w", workspace.path, table, *shlex.split(option)).exit_code) == (
        1,
        0,
    )
    assert [row.percent for row in compare(Workspace(workspace.path).study()).rows] == [50, 50]


def test_a_recipe_keeps_the_roles_of_folders_and_of_titles(tmp_path):
    table = "| Test | None | EDR |\n|-|-|-|\n| Boot (s) | 1 | 2 |\n"
    (tmp_path / "in/elm").mkdir(parents=True)
    (tmp_path / "in/elm/t.md").write_text(f"## Oak\n\n{table}\n## Ash\n\n{table}")
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('overhead_recipe = 1\n[headings]\n"heading 2" = "hardware"\n[folders]\nelm = "mode"\n')
    runs = json.loads(overhead("read", "--json", tmp_path / "in", "--recipe", recipe).stdout)["runs"]
    assert {(run["tags"]["hardware"], run["tags"]["mode"]) for run in runs} == {("Oak", "elm"), ("Ash", "elm")}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("not toml", "cannot be used as a recipe"),
        ("overhead_recipe = 1\ntabels = []", "unknown key, “tabels”"),
        ('overhead_recipe = 1\n[[tables]]\ncolumns = [{heading = "c1", role = "colour"}]', "colour"),
    ],
)
def test_a_faulty_recipe_is_refused_with_the_cause(files, tmp_path, text, words):
    (tmp_path / "recipe.toml").write_text(text)
    refused = overhead("read", files[0], "--recipe", tmp_path / "recipe.toml")
    assert refused.exit_code == 1 and words in refused.stderr


@pytest.mark.parametrize(("option", "words"), [("c9=value", "No table has the column “c9”"), ("c1=colour", "roles")])
def test_a_mistyped_column_is_wrong_usage(files, option, words):
    refused = overhead("read", files[0], "--column", option)
    assert refused.exit_code == 2 and words in refused.stderr


def test_a_recipe_is_not_saved_over_the_file_being_read(files):
    assert overhead("read", files[0], "--save-recipe", files[0]).exit_code == 2
    assert files[0].read_text().startswith("c1,")


def test_a_table_that_gives_the_runs_it_gave_before_adds_nothing(files, workspace):
    overhead("import", "-w", workspace.path, files[0], *ROLES, "--unit", "s")
    again = overhead("import", "-w", workspace.path, files[0], *ROLES, "--unit", "s", "--better", "lower")
    assert "Already imported" in again.stderr and len(Workspace(workspace.path).study().runs) == 2


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "sent").mkdir()
    for name, seconds in (("Golden", 40), ("Wombat", 44)):
        (folder / f"{name}.csv").write_text(f"Test,Run 1,Run 2\nBoot (s),{seconds}.1,{seconds}.3\n")
    return folder


@pytest.mark.parametrize("options", [["--pattern", "{product}.csv"], ["--as-proposed"]])
def test_a_saved_recipe_keeps_how_paths_give_tags(folder, tmp_path, options):
    overhead("read", folder, *options, "--save-recipe", tmp_path / "r.toml")
    assert {each[0] for each in figures(folder, "--recipe", tmp_path / "r.toml")} == {"Golden", "Wombat"}


def test_pooling_like_files_is_told_of(folder):
    assert "If Golden and Wombat are products, give --as-proposed" in overhead("read", folder).stderr


def test_import_and_compare_say_how_to_mark_a_baseline(folder, tmp_path):
    workspace = ["-w", tmp_path / "a.overhead"]
    said = overhead("import", *workspace, folder, "--as-proposed").stderr
    assert "overhead tag --where product=NAME --baseline" in said
    assert "--baseline" in overhead("compare", *workspace).stderr
    overhead("tag", *workspace, "--where", "product=Golden", "--baseline")
    assert "--baseline" not in overhead("compare", *workspace).stderr


@pytest.mark.parametrize("answer", ["better:bot=higher", "better:boot=up", "decimal:1=,", "layout:9=tests"])
def test_an_answer_without_effect_stops_the_import(folder, answer):
    result = overhead("read", folder, "--answer", answer)
    assert (result.exit_code, result.stdout, answer.partition("=")[0] in result.stderr) == (2, "", True)


@pytest.mark.parametrize("options", [[], ["--baseline", "--product", "Glod"]])
def test_an_import_with_nothing_to_compare_says_so(folder, tmp_path, options):
    assert "Nothing can be compared yet" in overhead("import", "-w", tmp_path / "a.overhead", folder, *options).stderr
