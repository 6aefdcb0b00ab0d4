"""What the names of a delivery's folders and files tell of each file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path

from app.services.importing.like_files import results_in
from domain.importing.earlier_names import renamed_folders
from domain.importing.folder_roles import assign_roles
from domain.importing.folders import LOAD, POLICY, TEST, Folder, folder_of, folder_tree, nearest_folder
from domain.importing.names import names_baseline
from domain.importing.suggestions import Suggestion, is_baseline
from domain.importing.unread_folders import PAPERWORK, add_unread_folders
from domain.study import MAIN_TAGS, PRODUCT, Study
from domain.study.check import SIDE
from domain.study.records import Problem
from domain.study.visits import DATE, day_in
from importers import Reading

# Of the dates that logs state, so many are looked at for one that can be read.
_DATES_TRIED = 20


def explained_tree(
    readings: Mapping[str, Reading],
    lost: Sequence[Problem],
    suggestions: Mapping[str, Suggestion],
    dropped: Sequence[Path],
    study: Study,
    chosen: Mapping[str, str],
    baselines: Sequence[str],
) -> dict[str, Folder]:
    """The folders by path, each with its role. `lost` tells of the files that could not be opened."""
    useful = {name: each for name, each in readings.items() if holds_results(each)}
    tools = {name: {record.tool for record in each.records} for name, each in useful.items()}
    tree = folder_tree(tools, [path.as_posix() for path in dropped])
    products = defaultdict(set)
    for name, reading in useful.items():
        for tags in (suggestions[name].tags, *(record.tags for record in reading.records)):
            products[folder_of(name)].add(tags.get(PRODUCT))
        if (folder := tree.get(folder_of(name))) and not folder.is_trunk:
            folder.results |= results_in(reading)
    for path, folder in reversed(tree.items()):
        sides = {is_baseline(each, baselines) if baselines else names_baseline(each) for each in products[path] if each}
        folder.files_name_products = len(sides) == 2
        if folder.parent:
            folder.parent.results |= folder.results
    renamed = renamed_folders(study) if tree else {}
    known = {tag: [*study.values(tag), *renamed.get(tag, ())] for tag in (*MAIN_TAGS, POLICY)}
    known[PRODUCT] += baselines
    logged = _logged_day(useful.values())
    assign_roles(tree.values(), known, chosen, logged, baselines)
    refused = {name: bool(each.format) for name, each in readings.items() if _is_refused(each)}
    refused |= {problem.source: False for problem in lost if not problem.warning}
    add_unread_folders(tree, refused, useful, known, chosen, logged)
    return tree


def holds_results(reading: Reading) -> bool:
    """Also while a question holds them back. A check's logs state their own condition, and so do not count."""
    has_table = any(grid.recipe.counts for grid in reading.grids)
    return has_table or any(SIDE not in record.environment for record in reading.records)


def _is_refused(reading: Reading) -> bool:
    return not reading.records and any(not problem.warning for problem in reading.problems)


def _logged_day(readings: Iterable[Reading]) -> date | None:
    stated = sorted({each.environment[DATE] for own in readings for each in own.records if DATE in each.environment})
    day = next(filter(None, map(day_in, stated[:_DATES_TRIED])), "")
    return date.fromisoformat(day) if day else None


def guessed_file_tags(
    files: Iterable[str], readings: Mapping[str, Reading], tree: Mapping[str, Folder], named: Mapping[str, Suggestion]
) -> dict[str, dict[str, str]]:
    """By file, the tags that its folders give, and under those what its own name suggests."""
    kinds = Counter((_kind(name), bool(reading.records)) for name, reading in readings.items())
    from_folders = {
        folder: {k: v for k, v in folder.tags().items() if k not in (TEST, LOAD)} for folder in tree.values()
    }
    guessed = {}
    for name in files:
        folder = nearest_folder(tree, name)
        tags = from_folders[folder] if folder else {}
        # Beside "no-agent.txt", a refused "marten.txt" is a product's log. A memo, or one of hundreds, is not.
        is_among_logs = kinds[_kind(name), False] <= kinds[_kind(name), True]
        is_log = name in readings and (readings[name].format or (is_among_logs and not _is_paperwork(name)))
        in_name = named[name].tags if is_log else {}
        guessed[name] = {key: value for key, value in in_name.items() if key not in (TEST, LOAD)} | tags
    return guessed


def _kind(file: str) -> tuple[str, str]:
    """Its folder, and its suffix."""
    folder, _, name = file.rpartition("/")
    return folder, name.rpartition(".")[2].casefold() if "." in name else ""


def _is_paperwork(file: str) -> bool:
    return bool(PAPERWORK.found_in(file.rpartition("/")[2].partition(".")[0]))


def is_left_out(tree: Mapping[str, Folder], file: str) -> bool:
    return bool((folder := nearest_folder(tree, file)) and folder.is_left_out)


def rerun_folder(tree: Mapping[str, Folder], file: str) -> str:
    """The path of the nearest folder above the file whose name says that it holds reruns; empty if there is none."""
    folder = nearest_folder(tree, file)
    return next((each.path for each in (folder, *folder.above()) if each.is_rerun), "") if folder else ""
