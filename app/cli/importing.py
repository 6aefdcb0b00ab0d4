"""Commands that read logs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from app.cli import import_notes
from app.cli.common import (
    as_wrong_usage,
    json_option,
    keep_until_exit,
    open_workspace,
    pairs_option,
    stacked,
    tag_options,
    workspace_option,
)
from app.cli.output import print_json, print_table, printable, say, terminal_progress

if TYPE_CHECKING:
    from app.services.importing.plans import ImportPlan, PlannedRun
    from db import Workspace
    from domain.study import Study
    from domain.study.records import Problem
    from importers import Document, ReadOptions


_FILE = click.Path(readable=False, path_type=Path)


def _known_encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except LookupError:
        raise click.BadParameter(f"“{name}” is not a text encoding. Try utf-8, utf-16 or cp932.") from None
    return name


def _sound_pattern(context: click.Context, option: click.Parameter, pattern: str) -> str:
    if pattern:
        from importers import match_pattern

        with as_wrong_usage():
            match_pattern(pattern, "")
    return pattern


def _answers(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Parses each KEY=ANSWER. A key may hold an equals sign, as a test's name may."""
    answers = {key.strip(): answer.strip() for key, _, answer in (text.rpartition("=") for text in texts)}
    if not all((*answers, *answers.values())):
        raise click.BadParameter("Write it as KEY=ANSWER, as in n=executions.")
    return tuple(sorted(answers.items()))


def _column_roles(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Parses each HEADING=ROLE. A heading may hold an equals sign."""
    if not texts:
        return ()
    from domain.study.recipe import ColumnRole

    roles = tuple((heading.strip(), role.strip().lower()) for heading, _, role in (t.rpartition("=") for t in texts))
    if not all(heading and role in get_args(ColumnRole) for heading, role in roles):
        raise click.BadParameter(f"Write it as HEADING=ROLE. The roles are {', '.join(get_args(ColumnRole))}.")
    return roles


def _block_option(flag: str, name: str, help: str) -> Any:
    return click.option(
        flag,
        name,
        multiple=True,
        type=click.IntRange(min=1),
        metavar="LINE",
        callback=lambda context, option, lines: tuple(sorted(set(lines))),
        help=help,
    )


_import_options = stacked(
    click.argument(
        "paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path), metavar="PATH..."
    ),
    tag_options,
    click.option("--baseline", is_flag=True, help="Make the given product (default: Baseline) and mode the baseline."),
    click.option(
        "--pattern",
        default="",
        callback=_sound_pattern,
        help="Take tags, {test} and loads from paths: '{product}/{mode}/*'.",
    ),
    click.option(
        "--as-proposed", is_flag=True, help="Take tags, merges and baseline as the preview would, and list them."
    ),
    click.option("--test", default="", help="The test's name, where the file gives none or only a command line."),
    pairs_option("--load", help="A load that the file does not state, such as copies=2."),
    click.option("--unit", default="", help="The unit of a table that states none."),
    click.option("--better", type=click.Choice(["higher", "lower"]), help="The direction, where nothing else tells."),
    click.option("--layout", type=click.Choice(["tests", "products", "records"]), help="What a table's rows are."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="HEADING=ROLE",
        callback=_column_roles,
        help="Say what a table's column holds, such as c1=product or c4=value.",
    ),
    click.option("--recipe", type=_FILE, metavar="FILE", help="Read tables and folders as this saved recipe says."),
    click.option("--save-recipe", type=_FILE, metavar="FILE", help="Write the recipe that was used, as TOML."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1,234 could be either."),
    click.option("--encoding", callback=_known_encoding, help="The text encoding, where it is misjudged."),
    click.option(
        "--counter",
        "counters",
        multiple=True,
        help="Also keep these counters of a wide monitor log (*, ?), or count this process as the product's.",
    ),
    _block_option("--include-block", "included", "Also read the block of a document that begins at this line."),
    _block_option("--leave-out-block", "left_out", "Do not read the block that begins at this line."),
    click.option(
        "--answer",
        "answers",
        multiple=True,
        metavar="KEY=ANSWER",
        callback=_answers,
        help="Answer a question that an import asked.",
    ),
)


def _gather(paths: Sequence[Path]) -> tuple[list["Document"], list["Problem"]]:
    from importers import gather

    with terminal_progress() as progress:
        return gather(paths, progress)


def _plan(
    study: "Study",
    documents: Sequence["Document"],
    problems: Sequence["Problem"],
    paths: Sequence[Path],
    tags: Mapping[str, str],
    baseline: bool,
    pattern: str,
    as_proposed: bool,
    save_recipe: Path | None,
    **read: Any,
) -> "ImportPlan":
    from app.services.importing.nothing_to_compare import lacking_baselines
    from app.services.importing.plans import ImportOptions, plan_import
    from app.services.importing.recipes import choices_in

    read_options = _read_options(study, **read)
    recipe = read_options.recipe
    options = ImportOptions(tags, baseline, pattern or recipe.pattern, read_options)
    folder_roles = dict(recipe.folders)
    as_proposed = as_proposed or recipe.as_proposed or bool(folder_roles)
    if len(documents) > 1 and (read["included"] or read["left_out"]):
        raise click.UsageError("A block is named by its line in one file. Import that file by itself.")
    with terminal_progress() as progress:
        if as_proposed:
            from app.services.importing.drafts import ImportDraft

            plan, preview = ImportDraft(study, documents, problems, paths, options, roles=folder_roles).plan(progress)
        else:
            plan, preview = plan_import(documents, options, progress, problems), None
            plan.problems += lacking_baselines(plan, study)
    if preview:
        import_notes.say_proposals(preview)
    else:
        import_notes.say_like_files(plan)
    _check_answers(plan, read["answers"])
    _check_headings(plan, [heading for heading, _ in read["columns"]])
    plan.recipes = choices_in(plan.readings) if read["columns"] else ()
    if save_recipe:
        _save_recipe(plan, save_recipe, study, pattern=options.pattern, as_proposed=as_proposed)
    return plan


def _read_options(study: "Study", recipe: Path | None, columns: Any, load: Any, **given: Any) -> "ReadOptions":
    from app.services.desktop.firm import own_recipes
    from app.services.importing.recipes import read_recipe, remembered_options
    from domain.study.recipe import Recipe
    from domain.study.records import make_load

    known = remembered_options(study)
    # An option that describes a table outranks what was remembered about its headings.
    chosen = known.recipe
    if given["layout"] or given["unit"] or given["better"]:
        chosen = Recipe(() if given["layout"] else own_recipes())
    chosen = read_recipe(recipe) if recipe else chosen
    return replace(known, recipe=replace(chosen, columns=columns), load=make_load(dict(load)), **given)


def _check_headings(plan: "ImportPlan", wanted: Sequence[str]) -> None:
    """Refuses a heading that no table has. A mistyped one would leave its column to the guess."""
    from domain.importing.headings import names_of_column
    from domain.study.catalogue import name_key
    from domain.text import wording

    columns = {
        each
        for reading in plan.readings
        for grid in reading.grids
        for each in enumerate(c.heading for c in grid.recipe.columns)
    }
    known = {name for index, heading in columns for name in names_of_column(index, heading)}
    if missing := [heading for heading in wanted if name_key(heading) not in known]:
        headings = wording.listing((f"“{heading}”" for _, heading in sorted(columns) if heading), 12) or "none"
        raise click.UsageError(f"No table has the column “{missing[0]}”. The headings are: {headings}.")


def _check_answers(plan: "ImportPlan", answers: Sequence[tuple[str, str]]) -> None:
    """A correction that had no effect would leave the guess standing."""
    from domain.text import wording

    heeded = {key for reading in plan.readings for key in reading.heeded}
    questions = {question.key: question for reading in plan.readings for question in reading.questions}
    for key, answer in answers:
        if key in heeded:
            continue
        if key in questions:
            choices = wording.listing((f"“{each.answer}”" for each in questions[key].choices), 12)
            raise click.UsageError(f"“{answer}” does not answer “{key}”. The answers are {choices}.")
        asked = wording.listing((f"“{each}”" for each in questions), 12)
        raise click.UsageError(
            f"The answer “{key}={answer}” matches nothing that the files leave open. "
            + (f"The questions are {asked}." if asked else "Check its spelling, or leave it out.")
        )


def _save_recipe(plan: "ImportPlan", path: Path, study: "Study", *, pattern: str, as_proposed: bool) -> None:
    from app.cli.disclosure import say_written
    from app.services.exporting.files import write_export
    from app.services.importing.recipes import recipe_of, recipe_text

    if any(
        path.exists() and Path(each.document.name).exists() and path.samefile(each.document.name)
        for each in plan.readings
    ):
        raise click.UsageError(f"{path} is one of the files that are being read. Choose another name.")
    recipe = replace(recipe_of(plan.readings, plan.folder_roles), pattern=pattern, as_proposed=as_proposed)
    say_written(write_export(path, recipe_text(recipe).encode(), study))


def _finish(plan: "ImportPlan") -> None:
    import_notes.say_remarks(plan.readings)
    import_notes.say_unread_blocks(plan.readings)
    import_notes.say_questions(plan.readings)
    import_notes.say_problems(plan.problems)
    if not all(problem.warning for problem in plan.problems):
        raise SystemExit(1)


@click.command()
@_import_options
@json_option
def read(as_json: bool, **options: Any) -> None:
    """Show what would be imported, and store nothing."""
    from domain.study import Study, naming
    from domain.text import wording

    plan = _plan(Study(), *_gather(options["paths"]), **options)
    if as_json:
        problems = (
            {"source": p.source, "line": p.line, "message": p.message, "warning": p.warning} for p in plan.problems
        )
        print_json(
            {
                "runs": map(_run_fields, plan.runs),
                "problems": problems,
                "unread": import_notes.unread_fields(plan.readings),
                "questions": import_notes.question_fields(plan.readings),
                "remarks": import_notes.remark_fields(plan.readings),
            }
        )
    else:
        for run in plan.runs:
            flaw = f"incomplete: {run.record.incomplete}" if run.record.incomplete else ""
            series = wording.count(len(run.record.series), "series", "series") if run.record.series else ""
            title = wording.joined(run.source, run.record.tool, wording.pairs(run.tags.items()), series, flaw)
            click.echo(printable(title))
            rows = [
                (m.test, m.metric, naming.load_name(m.load), wording.number(m.value, 7), m.unit, m.better)
                if m.role != "failure"
                else (m.test, m.metric, naming.load_name(m.load), "", "", "")
                for m in run.record.measurements
            ]
            print_table(("Test", "Metric", "Load", "Value", "Unit", "Better"), rows, right=["Value"])
            click.echo()
    _finish(plan)


def _run_fields(run: "PlannedRun") -> dict[str, Any]:
    record = run.record
    return {
        "tool": record.tool,
        "source": run.source,
        "tags": {key: value for key, value in run.tags.items() if value},
        "environment": dict(record.environment),
        "incomplete": record.incomplete or None,
        "measurements": [
            {
                "test": each.test,
                "metric": each.metric,
                "load": dict(each.load),
                "value": each.value,
                "unit": each.unit or None,
                "better": each.better,
                "primary": each.primary,
            }
            for each in record.measurements
            if each.role != "failure"
        ],
        "failures": [
            {"test": each.test, "load": dict(each.load), "kind": each.metric}
            for each in record.measurements
            if each.role == "failure"
        ],
        "processes": [use._asdict() for use in record.processes],
        "series": [
            {
                "name": each.name,
                "unit": each.unit or None,
                "values": [None if math.isnan(v) else v for v in each.values],
            }
            for each in record.series
        ],
    }


def _join(workspace: "Workspace", other: Path, tags: Mapping[str, str]) -> str:
    """Adds the runs of another workspace, and returns the name that it has as a document."""
    from app.services.importing.joining import join
    from domain.errors import OverheadError
    from domain.text import wording

    documents, problems = _gather([other])
    if problems:
        raise OverheadError(str(problems[0]))
    with terminal_progress() as progress:
        imported = join(workspace, documents[0], tags, progress)
    if imported.repeated:
        say(f"Already imported, so nothing was added: {other}")
    else:
        say(f"Imported {wording.count(len(imported.run_ids), 'run')} of {other} into {workspace.path}.")
    return documents[0].name


@click.command("import")
@workspace_option
@_import_options
def import_files(path: Path | None, **options: Any) -> None:
    """Import logs and tables: files, folders, zip and tar archives. Or a colleague's workspace."""
    # First of all, so that a large file is hashed while the rest of the program loads.
    documents, problems = _gather(options["paths"])

    from app.services.checks.superseding import supersede_earlier_checks
    from app.services.importing.plans import store
    from db import is_workspace
    from domain.study import PRODUCT
    from domain.study.proof import SET_UP
    from domain.text import wording

    workspace = open_workspace(path, create=True)
    others = [each for each in options["paths"] if each.is_file() and is_workspace(each)]
    joined = {_join(workspace, other, options["tags"]) for other in others}
    options["paths"] = [each for each in options["paths"] if each not in others]
    if not options["paths"]:
        return
    before = workspace.study()
    plan = _plan(before, [each for each in documents if each.name not in joined], problems, **options)
    keep_until_exit(plan)
    with terminal_progress() as progress:
        imported = store(workspace, plan, progress)
    if imported.repeated:
        say(f"Already imported, so nothing was added: {wording.listing(imported.repeated, 10)}")
    say(f"Imported {wording.count(len(imported.run_ids), 'run')} into {workspace.path}.")
    # Looking for earlier checks reads the whole workspace, which takes a while after a large import.
    has_checks = any(SET_UP in run.record.environment for run in plan.runs)
    if has_checks and (superseded := supersede_earlier_checks(workspace, imported.run_ids)):
        say(superseded)
    if plan.baseline and plan.runs and not workspace.study().select(plan.baseline):
        say(f"Warning: no run matches the baseline rule {wording.pairs(plan.baseline)}: the files name their own.")
    products = workspace.tag_values(PRODUCT) if imported.run_ids else ()
    if imported.run_ids and not (before.baseline_rules or plan.baseline):
        import_notes.say_how_to_mark_a_baseline(products)
    elif len(products) == 1 and dict(plan.baseline) == {PRODUCT: products[0]}:
        say("Nothing can be compared yet: every run is the baseline's. Import a product's results with --product.")
    _finish(plan)
