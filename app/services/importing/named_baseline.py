"""Finds the baseline that the user named among a drop's paths, and tells when it leaves nothing to compare."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from domain.importing.file_names import stem_of
from domain.importing.folders import LOAD, TEST, Folder
from domain.importing.halves import side_and_rest
from domain.importing.merges import MOST_NAMES, numbered_copies
from domain.importing.name_cuts import cut_names
from domain.importing.name_words import spaced
from domain.importing.names import names_baseline, spelling_key, without_phrase
from domain.importing.proposal import Retag
from domain.importing.suggestions import Suggestion
from domain.study import HARDWARE, PRODUCT, Where
from domain.study.catalogue import name_key
from domain.study.records import Problem, Record
from domain.text import wording
from importers import Reading

_REMEDY = "say where the products are with --column HEADING=product or --layout"


def sets_apart(name: str, paths: Collection[str]) -> bool:
    """True if the name is that of some paths and not of others. "calico-encrypted" is another name than "calico"."""
    holds = {bool(names_in_paths([name], [path])) for path in paths}
    if holds != {True}:
        return len(holds) == 2
    levels = defaultdict(set)
    for folder, _, file in (path.rpartition("/") for path in paths):
        for depth, level in enumerate((*folder.split("/"), stem_of(file))):
            levels[depth].add(level)
    holders = (own for own in levels.values() if len(own) > 1 and names_in_paths([name], own))
    cuts = (cut_names(dict.fromkeys(own, ()), [name]) for own in holders)
    return any(len({each.product for each in cut.parts.values()}) > 1 for cut in cuts if cut)


def names_in_paths(wanted: Iterable[str], paths: Iterable[str]) -> list[str]:
    """Those of the names that stand in some path, also with a repeat's number joined on."""
    text = re.sub(r"(?<=[^\W\d])(?=\d)", " ", spaced(" 0 ".join(paths)))
    return [name for name in wanted if without_phrase(text, name) is not None]


def product_in(record: Record) -> str:
    """The product that its file states or suggests, if any."""
    return record.tags.get(PRODUCT) or record.suggested.get(PRODUCT, "")


def products_beside(baseline: str, readings: Sequence[Reading]) -> dict[str, str]:
    """The files' own products, if the baseline is among them, each with its name in the workspace.

    The baseline's name then picks one of them, and must not be given to all. Its numbered copies are its repeats.
    """
    products = {product_in(record) for reading in readings for record in reading.records} - {""}
    copies = {name: stem for name, stem in numbered_copies(products, [baseline]).items() if stem == baseline}
    return {name: name for name in products} | copies if copies or name_key(baseline) in map(name_key, products) else {}


def chosen_baseline(rule: Where, choices: Sequence[Where], retags: Sequence[Retag]) -> Where:
    """The user's rule as the runs are now tagged, after any merge or rename. Empty if no run is, and never another."""
    tags = dict(rule)
    for retag in retags:
        retag.apply(tags)
    by_spelling = {_spelling(each): each for choice in choices for each in (choice, choice[-1:])}
    return by_spelling.get(_spelling(rule)) or by_spelling.get(_spelling((key, tags[key]) for key, _ in rule), ())


def other_sides(folders: Iterable[Folder], named: Mapping[str, Suggestion]) -> list[Where]:
    """Further choices for the baseline, since shape does not tell which half of "zip_wren" is the product."""
    tags = [*(folder.also for folder in folders if folder.role == PRODUCT), *(each.tags for each in named.values())]
    values = {own[tag].partition(", ")[0] for own in tags for tag in (HARDWARE, TEST, LOAD) if tag in own}
    sides = sorted(value for value in values if not value[0].isdigit()) if len(values) <= MOST_NAMES else []
    return [((PRODUCT, value),) for value in names_in_paths(sides, named)] if len(sides) > 1 else []


def _spelling(rule: Iterable[tuple[str, str]]) -> Where:
    return tuple((key, spelling_key(value)) for key, value in rule)


def why_nothing_compares(readings: Sequence[Reading], baseline: str) -> Iterator[Problem]:
    """A warning for each table, or for the folders, in which this baseline is no fair one."""
    unnamed = [each.document.name for each in readings if not all(map(product_in, each.records))]
    if sets_apart(baseline, unnamed):
        said = (
            f"every file is taken as {baseline!r}: if the folders or files are named after products, give --as-proposed"
        )
        yield Problem(unnamed[0], said, warning=True)
    for reading in readings:
        if reading.records and (reason := _reason(reading, baseline, is_alone=len(readings) == 1)):
            said = f"nothing here can be compared: {reason}"
            yield Problem(reading.document.name, said, warning=True, kind="nothing compares")
        products = sorted({run.tags.get(PRODUCT, "") for run in reading.records})
        if baseline in products and (cut := side_and_rest(products, names_baseline)):
            shorter, _ = cut[baseline]
            said = f"every product is compared with {baseline!r}: for a baseline of its own kind, name {shorter!r}"
            yield Problem(reading.document.name, said, warning=True)


def _reason(reading: Reading, baseline: str, *, is_alone: bool) -> str:
    """Empty if there is none. A file of only the baseline's figures is fine, since the products' files may follow."""
    products = {run.tags[PRODUCT] for run in reading.records if PRODUCT in run.tags}
    own = [run for run in reading.records if name_key(run.tags.get(PRODUCT, baseline)) == name_key(baseline)]
    others = [run for run in reading.records if name_key(run.tags.get(PRODUCT, baseline)) != name_key(baseline)]
    if own and others and _tests_in(own).isdisjoint(_tests_in(others)):
        return f"{baseline!r} has none of the tests of the other products"
    if is_alone and len(products) > 1 and not own and not numbered_copies(products, [baseline]):
        return f"the baseline {baseline!r} is not among {wording.listing(map(repr, sorted(products)), 6)}"
    if reading.grids and not products and (name := _mistaken_name(reading, baseline)):
        return f"{name!r} was not read as a product, so every figure is the baseline's: {_REMEDY}"
    return ""


def _tests_in(records: Sequence[Record]) -> set[str]:
    return {each.test for record in records for each in record.measurements}


def _mistaken_name(reading: Reading, baseline: str) -> str:
    """A test, metric or tag that has the baseline's name in it, beside one that has not."""
    figures = [each for run in reading.records for each in run.measurements]
    kinds = [{each.test for each in figures}, {each.metric for each in figures}]
    keys = sorted({key for run in reading.records for key in run.tags})
    kinds += [{run.tags[key] for run in reading.records if key in run.tags} for key in keys]
    for names in kinds:
        named = sorted(name for name in names if without_phrase(name, baseline) is not None)
        if 0 < len(named) < len(names):
            return named[0]
    return ""
