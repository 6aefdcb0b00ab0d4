"""From documents to a plan that can be previewed and edited, and from a plan into the workspace."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import msgspec

from app.services.desktop.firm import remember_recipes
from app.services.editing.spelling import Speller, tag_key
from app.services.importing.exported_means import exclude_redundant_means
from app.services.importing.named_baseline import product_in, products_beside, why_nothing_compares
from app.services.importing.notes import keep_refusals, keep_remarks, refusals_among
from app.services.importing.readers import read_all
from app.services.importing.same_execution import EarlierImports, identity
from app.services.importing.signatures import KnownSources, signature
from db import Edit, NewRun, NewSource, Workspace
from domain.forecast.profiles import filled, with_profile
from domain.importing.blocks import BASELINE_QUESTION, NO_BASELINE
from domain.importing.exported_means import EXPORTED_MEANS
from domain.importing.preview import RunKey
from domain.importing.readable_names import sightings_in, with_test_names
from domain.importing.suggestions import LOAD_KEYS
from domain.progress import Progress, silently
from domain.study import HARDWARE, MODE, PRODUCT, Study, Where
from domain.study.check import BASELINE_SIDE, SIDE
from domain.study.delivery import Refusal
from domain.study.metrics import REAL_TIME
from domain.study.profile import Profile
from domain.study.proof import INCUMBENT
from domain.study.recipe import Recipe, TableRecipe, merged
from domain.study.records import Measurement, Problem, Record, make_load
from domain.text import wording
from importers import Document, Execution, Reading, ReadOptions, edition, match_pattern, merge_twins

DEFAULT_BASELINE = "Baseline"


@dataclass(frozen=True)
class ImportOptions:
    tags: Mapping[str, str] = field(default_factory=dict)
    # Makes a baseline rule from the product and mode in `tags`.
    baseline: bool = False
    pattern: str = ""
    read: ReadOptions = field(default_factory=ReadOptions)


@dataclass(eq=False)
class PlannedRun:
    record: Record
    # All of them, and those among them that the user gave: by an option, the pattern or the preview.
    tags: dict[str, str]
    given: dict[str, str]
    execution: Execution
    # The names that its tests are stored under, by those in its log.
    test_names: Mapping[str, str] = field(default_factory=dict)
    # The reason, where a rerun supersedes it.
    excluded: str | None = None

    @property
    def named_record(self) -> Record:
        return with_test_names(self.record, self.test_names)

    def take_test_names(self, given: Mapping[str, str]) -> None:
        """`given` has names by `LoggedTest.digest`. A check names its tests itself."""
        if given and SIDE not in self.record.environment:
            tests = (each.logged for each in sightings_in(self.record, self.source, self.tags))
            self.test_names = {logged.test: given[logged.digest] for logged in tests if logged.digest in given}

    @property
    def source(self) -> str:
        return self.execution.readings[0].document.name

    @property
    def key(self) -> RunKey:
        return self.source, self.execution.position


@dataclass
class ImportPlan:
    runs: list[PlannedRun]
    problems: list[Problem]
    baseline: Where = ()
    # To be remembered for the next file with the same headings.
    recipes: Sequence[TableRecipe] = ()
    # By `Folder.key`, where the folders were looked at.
    folder_roles: Mapping[str, str] = field(default_factory=dict)
    # For every run.
    caveat: str = ""
    # Of every file, also those that gave no run.
    readings: Sequence[Reading] = ()
    # By file name, the tags that its path and the options give it, whether or not it was read.
    file_tags: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    refusals: Sequence[Refusal] = ()
    # The names that tests are given for the first time, by `LoggedTest.digest`. Later imports follow them.
    test_names: Mapping[str, str] = field(default_factory=dict)
    # By their ids, the reasons for excluding the stored runs that this import supersedes.
    superseded: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Imported:
    run_ids: Sequence[int]
    # The names of files that added nothing, being there already with the same options.
    repeated: Sequence[str]


def plan_import(
    documents: Sequence[Document], options: ImportOptions, progress: Progress = silently, lost: Sequence[Problem] = ()
) -> ImportPlan:
    """Reads the documents and plans their runs. `lost` tells of the files that could not even be opened."""
    # Files whose paths say the same share one object, which is then made and sent only once.
    shared: dict[tuple[tuple[str, str], ...], ReadOptions] = {}
    wanted = []
    for document in documents:
        said = tuple(_path_fields(document.name, options.pattern).items())
        if said not in shared:
            shared[said] = read_options_for(document, options)
        wanted.append((document, shared[said]))
    return plan_readings(read_all(wanted, progress), options, lost)


def read_options_for(document: Document, options: ImportOptions) -> ReadOptions:
    """The options for one document, with its product, and the test and loads that the pattern finds in its path."""
    fields = _path_fields(document.name, options.pattern)
    loads = {key: value for key, value in fields.items() if key in LOAD_KEYS}
    product = fields.get(PRODUCT) or options.tags.get(PRODUCT) or (DEFAULT_BASELINE if options.baseline else "")
    if not (loads or product or "test" in fields):
        return options.read
    return replace(
        options.read,
        test=fields.get("test", options.read.test),
        load=make_load(dict(options.read.load) | loads),
        product=product or options.read.product,
    )


@lru_cache(maxsize=20_000)
def _path_fields(name: str, pattern: str) -> Mapping[str, str]:
    return (match_pattern(pattern, name) if pattern else None) or {}


def plan_readings(readings: Sequence[Reading], options: ImportOptions, lost: Sequence[Problem] = ()) -> ImportPlan:
    given = {tag_key(key): value for key, value in options.tags.items()}
    rule: Where = ()
    if options.baseline:
        given.setdefault(PRODUCT, DEFAULT_BASELINE)
        rule = tuple((key, given[key]) for key in (PRODUCT, MODE) if key in given)
    names = (*(reading.document.name for reading in readings), *(problem.source for problem in lost))
    file_tags = {name: given | _path_tags(name, options.pattern) for name in names}
    own_products = products_beside(given[PRODUCT], readings) if options.baseline else {}
    runs = []
    unmatched = {}
    for execution in merge_twins(readings):
        record = execution.record
        name = execution.readings[0].document.name
        if options.pattern and not _path_fields(name, options.pattern):
            unmatched[name] = Problem(name, f"its path does not fit the pattern {options.pattern}", warning=True)
        own = dict(file_tags[name])
        tags = {**record.suggested, **own, **record.tags}
        if product := own_products.get(product_in(record)):
            tags[PRODUCT] = product
        runs.append(PlannedRun(record, tags, own, execution))
    rule = rule or stated_baseline(runs) or answered_baseline(readings)
    problems = [*lost, *(problem for reading in readings for problem in reading.problems), *unmatched.values()]
    problems += why_nothing_compares(readings, given[PRODUCT]) if options.baseline else ()
    refusals = refusals_among(problems, readings, file_tags)
    return ImportPlan(runs, problems, rule, readings=readings, file_tags=file_tags, refusals=refusals)


def _path_tags(name: str, pattern: str) -> dict[str, str]:
    fields = _path_fields(name, pattern)
    return {tag_key(key): value for key, value in fields.items() if key not in ("test", *LOAD_KEYS)}


def stated_baseline(runs: Iterable[PlannedRun]) -> Where:
    """The logs of a check say which side they are."""
    tags = next((run.tags for run in runs if run.record.environment.get(SIDE) == BASELINE_SIDE), {})
    return tuple((key, tags[key]) for key in (PRODUCT, MODE) if key in tags)


def answered_baseline(readings: Iterable[Reading]) -> Where:
    """The answer to "Which of these is the baseline?"."""
    answers = (each.answer for reading in readings for each in reading.questions if each.text == BASELINE_QUESTION)
    return next((((PRODUCT, answer),) for answer in answers if answer not in ("", NO_BASELINE)), ())


def store(workspace: Workspace, plan: ImportPlan, progress: Progress = silently) -> Imported:
    """Stores the plan's runs as one step of the history. Files that are there already add nothing."""
    test_names = {**workspace.study().engagement.test_names, **plan.test_names}
    for run in plan.runs:
        run.take_test_names(test_names)
    sources = new_sources(plan.runs)
    earlier = EarlierImports(workspace)
    inherited = [earlier.identity_of(run.execution) for run in plan.runs]
    with workspace.edit(f"Import {wording.count(len(plan.runs), 'run')}") as edit:
        new_recipe = any(recipe not in edit.engagement.recipes for recipe in plan.recipes)
        known = KnownSources(edit.study.runs, with_new_recipe=new_recipe)
        known.count_as_present(sources[id(reading)] for reading in _tables_held(plan.runs, edit.study))
        speller = Speller(edit)
        runs = []
        executions = []
        repeated = []
        for run, known_as in zip(plan.runs, inherited, strict=True):
            own = [sources[id(reading)] for reading in run.execution.readings]
            if all(map(known.admit, own)):
                runs.append(new_run(run, speller.spell(run.tags), own, known_as=known_as, caveat=plan.caveat))
                executions.append(run.execution)
            else:
                repeated.append(run.source)
        ids = edit.add_runs(runs, progress)
        _exclude_superseded(edit, plan)
        if plan.test_names:
            edit.set_engagement(replace(edit.engagement, test_names={**edit.engagement.test_names, **plan.test_names}))
        keep_refusals(edit, speller, plan.refusals, plan.readings, plan.file_tags)
        keep_remarks(edit, plan.readings, list(zip(ids, executions, strict=True)))
        if plan.baseline:
            edit.set_baseline_rules([*edit.study.baseline_rules, tuple(speller.spell(dict(plan.baseline)).items())])
        _take_incumbent(edit, runs)
        if plan.recipes:
            edit.set_engagement(replace(edit.engagement, recipes=merged(plan.recipes, edit.engagement.recipes)))
        for profile in profiles_in(run for run in plan.runs if run.source not in repeated):
            edit.set_engagement(with_profile(edit.engagement, profile))
    remember_recipes(plan.recipes)
    environments = [*(run.environment for run in edit.study.runs), *(run.record.environment for run in runs)]
    if runs and any(EXPORTED_MEANS in each for each in environments):
        exclude_redundant_means(workspace)
    return Imported(ids, list(dict.fromkeys(repeated)))


def _exclude_superseded(edit: Edit, plan: ImportPlan) -> None:
    for run_id, reason in plan.superseded.items():
        edit.set_excluded([run_id] if run_id in edit.study.runs_by_id else [], reason)


def _take_incumbent(edit: Edit, runs: Sequence[NewRun]) -> None:
    """A check of one agent against another says which is in use today. What the user has chosen stands."""
    priorities = edit.engagement.priorities
    product = next((run.tags.get(PRODUCT) for run in runs if INCUMBENT in run.record.environment), None)
    if product and not priorities.incumbents:
        chosen = replace(priorities, incumbents=(((PRODUCT, product),),))
        edit.set_engagement(replace(edit.engagement, priorities=chosen))


def _tables_held(runs: Sequence[PlannedRun], study: Study) -> list[Reading]:
    """The files of tables whose runs are all in the study with these tags and figures, whatever their signatures."""

    def content(sha256: str, tags: Mapping[str, str], measurements: Sequence[Measurement]) -> object:
        named = sorted((key, value.casefold()) for key, value in tags.items())
        return sha256, *named, *((m.test, m.value, m.unit, m.better, m.load) for m in measurements)

    tabled = [(run, reading) for run in runs if (reading := run.execution.readings[0]).grids]
    digests = {reading.document.sha256 for _, reading in tabled}
    stored = (run for run in study.runs if run.sources and run.sources[0].sha256 in digests)
    held = {content(run.sources[0].sha256, run.tags, run.measurements) for run in stored}
    if not held:
        return []
    known = {reading.document.name: reading for _, reading in tabled}
    for run, reading in tabled:
        if content(reading.document.sha256, run.tags, run.record.measurements) not in held:
            known.pop(reading.document.name, None)
    return list(known.values())


def profiles_in(runs: Iterable[PlannedRun]) -> Iterator[Profile]:
    """The profiles of the jobs that were traced.

    A job that was timed with the product on does not tell its own time.
    """
    for run in runs:
        if (traced := run.execution.readings[0].traced) and run.record.measurements:
            timed = run.record.measurements[0]
            own = run.record.environment.get(SIDE) == BASELINE_SIDE and timed.metric == REAL_TIME
            profile = Profile(
                timed.test,
                run.tags.get(HARDWARE, ""),
                timed.value if own else None,
                command=traced.command,
                before=traced.before,
                folder=traced.folder,
            )
            yield filled(profile, traced.counted)


def new_sources(runs: Iterable[PlannedRun]) -> dict[int, NewSource]:
    """The sources to store for these runs, by the id() of their readings."""
    readings: dict[int, Reading] = {}
    given = defaultdict(list)
    test_names: dict[int, dict[str, str]] = defaultdict(dict)
    for run in runs:
        for reading in run.execution.readings:
            readings[id(reading)] = reading
            test_names[id(reading)] |= run.test_names
            given[id(reading)].append(sorted((key, value.casefold()) for key, value in run.given.items()))
    return {key: _new_source(reading, given[key], test_names[key]) for key, reading in readings.items()}


def _new_source(
    reading: Reading, given: Sequence[Sequence[tuple[str, str]]], test_names: Mapping[str, str]
) -> NewSource:
    document = reading.document
    return NewSource(
        document.name,
        document.sha256,
        document.size,
        reading.format,
        signature(reading, given),
        {"read": _stored_options(reading), "runs": len(reading.records), "edition": edition(), "tests": test_names},
        document.content if isinstance(document.content, bytes) else None,
    )


def _stored_options(reading: Reading) -> Mapping[str, Any]:
    """The options to store, with the recipes that its tables were read by. Their choices hold if it is read again."""
    if reading.grids:
        tables = merged([grid.recipe for grid in reading.grids], ())
        options = replace(reading.options, recipe=Recipe(tables, headings=reading.options.recipe.headings))
    else:
        options = reading.options.for_logs
    stored: Mapping[str, Any] = msgspec.to_builtins(options)
    return stored


def new_run(
    run: PlannedRun,
    tags: Mapping[str, str],
    sources: Sequence[NewSource],
    *,
    known_as: str | None = None,
    caveat: str = "",
) -> NewRun:
    """The run to store. `known_as` is its identity, if an earlier import has given it one."""
    return NewRun(
        record=run.named_record,
        tags=tags,
        sources=sources,
        position=run.execution.position,
        identity=known_as or identity(run.execution, sources[0].signature),
        excluded=run.excluded,
        caveat=caveat,
    )
