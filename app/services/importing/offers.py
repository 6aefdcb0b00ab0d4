"""Changes a plan by what the preview offers beside tags: names for its tests, and runs that others replace."""

from collections import defaultdict
from collections.abc import Collection, Container, Hashable, Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from app.services.importing.guesses import rerun_folder
from app.services.importing.plans import ImportPlan, PlannedRun
from domain.importing.folders import Folder, folder_of
from domain.importing.name_words import spaced, unnumbered
from domain.importing.preview import RunKey
from domain.importing.proposal import Proposal
from domain.importing.readable_names import UNNAMED, LoggedTest, Sighting, offered_names, sightings_in
from domain.importing.reruns import Attempt, settle_reruns
from domain.importing.restatements import StatedFigure, summaries_among
from domain.importing.vocabulary import words
from domain.study import PRODUCT, REPEAT, Study
from domain.study.catalogue import name_key
from domain.study.records import Measurement
from domain.text import wording


def name_tests(
    plan: ImportPlan, runs: Sequence[PlannedRun], study: Study, typed: Mapping[LoggedTest, str]
) -> dict[LoggedTest, str]:
    """Gives these runs' tests the offered names, or those that the user has typed. Returns the name of each new one."""
    sightings = [each for run in runs for each in sightings_in(run.record, run.source, run.tags)]
    offered = offered_names(sightings, study)
    alike = _one_job_in_many_files(sightings, offered)
    shown = {logged: logged._replace(job="") if logged in alike else logged for logged in offered}
    given = {logged: typed.get(shown[logged], name) for logged, name in offered.items()}
    plan.test_names = {logged.digest: name for logged, name in given.items() if name}
    for run in runs:
        run.take_test_names({**study.engagement.test_names, **plan.test_names})
    return {shown[logged]: name for logged, name in given.items()}


def _one_job_in_many_files(sightings: Sequence[Sighting], offered: Mapping[LoggedTest, str]) -> set[LoggedTest]:
    """The unnamed timings, unless their files' names tell jobs apart. To name only one would part it from the rest."""
    unnamed = {each for each in sightings if each.logged.test == UNNAMED}
    has_one_per_condition = len(unnamed) == len({each.condition for each in unnamed})
    tests = {each.logged for each in unnamed}
    return tests if has_one_per_condition and not any(map(offered.get, tests)) else set()


def supersede(
    plan: ImportPlan, tree: Mapping[str, Folder], study: Study, answers: Mapping[tuple[str, ...], bool]
) -> list[Proposal]:
    """Excludes the runs, of the plan or the workspace, that were made again, as far as the proposals are accepted."""
    if not any(folder.is_rerun for folder in tree.values()):
        return []
    stored = [run for run in study.runs if run.excluded is None]
    attempts = [Attempt(run.id, run.tags, _results(run.tool, run.measurements)) for run in stored]
    for run in plan.runs:
        results = _results(run.record.tool, run.named_record.measurements)
        attempts.append(Attempt(run, run.tags, results, rerun_folder(tree, run.source)))
    remarks = [remark.text for reading in plan.readings for remark in reading.remarks]
    proposals, reasons = settle_reruns(attempts, remarks, answers, study.engagement.report.language)
    for run in plan.runs:
        run.excluded = reasons.get(run)
    plan.superseded = {run.id: reasons[run.id] for run in stored if run.id in reasons}
    return proposals


def warm_ups_among(files: Collection[str], answers: Mapping[tuple[str, ...], bool]) -> tuple[set[str], list[Proposal]]:
    """The files to leave out because their own name or a folder's calls them a warm-up, and the proposal to do so."""
    levels = zip(*(folder.split("/") for folder in set(map(folder_of, files))), strict=False)
    trunk = "".join(f"{level[0]}/" for level in takewhile(lambda level: len(set(level)) == 1, levels))
    paths = {name: name.removeprefix(trunk) for name in files}
    shapes = {name: unnumbered(path) for name, path in paths.items()}
    warm = {shape for shape in set(shapes.values()) if words("warm_up").found_in(spaced(shape))}
    found = sorted(name for name in files if shapes[name] in warm)
    if len(found) in (0, len(files)) or any(words("warm_up_setting").found_in(spaced(shape)) for shape in warm):
        return set(), []
    text = f"Leave out {wording.count(len(found), 'warm-up file')}: {wording.listing(map(paths.__getitem__, found), 3)}"
    proposal = Proposal(("warm-ups",), text, "They would count as results.", True).answered(answers)
    return set(found if proposal.accepted else ()), [proposal]


def leave_out_summaries(
    plan: ImportPlan, answers: Mapping[tuple[str, ...], bool], ticked: Container[RunKey]
) -> list[Proposal]:
    """Takes out the files that only give the means of other files' repeats, but for the runs that the user ticked."""
    figures = _figures_by_table(plan.runs)
    # A file of one product's figures may well be one more repeat.
    comparing = {source for source, own in figures.items() if len({figure.product for figure in own}) > 1}
    # The repeats may have a file each.
    others = [figure for source, own in figures.items() if source not in comparing for figure in own]
    sources = {"": others, **{source: figures[source] for source in sorted(comparing)}}
    reason = "Its figures are the means of the repeats in other files, and would count twice."
    proposals = {
        source: Proposal(("summary", source), f"Leave out {PurePosixPath(source).name}", reason, True).answered(answers)
        for source in (summaries_among(sources) if comparing else ())
        if source in comparing
    }
    unwanted = {source for source, proposal in proposals.items() if proposal.accepted}
    plan.runs = [run for run in plan.runs if run.source not in unwanted or run.key in ticked]
    return list(proposals.values())


def _figures_by_table(runs: Iterable[PlannedRun]) -> dict[str, list[StatedFigure]]:
    """By the name of each file of tables, its figures that have a direction."""
    figures: dict[str, list[StatedFigure]] = defaultdict(list)
    for run in (run for run in runs if run.execution.readings[0].grids):
        tags = sorted(tag for tag in run.tags.items() if tag[0] != REPEAT)
        product = name_key(run.tags.get(PRODUCT, ""))
        own = (each for each in run.record.measurements if each.better != "none")
        figures[run.source] += (StatedFigure(product, (m.test, m.metric, m.load, *tags), m.value) for m in own)
    return figures


def _results(tool: str, measurements: Iterable[Measurement]) -> frozenset[Hashable]:
    return frozenset((tool, name_key(each.test), each.load) for each in measurements)
