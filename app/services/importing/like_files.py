"""Files that hold the same results under the same tags. Without their names, their runs would be pooled."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from domain.importing import names
from domain.importing.file_names import (
    LikeFile,
    modes_in_products,
    plainly_spelled,
    products_in_names,
    rests_in_names,
    sets_in_names,
    stem_of,
    tag_for,
    tag_of_products,
    tests_in_names,
)
from domain.importing.folders import LOAD, TEST, folder_of
from domain.importing.name_rests import NameParts
from domain.importing.proposal import Proposal
from domain.importing.readable_names import UNNAMED, sightings_in, with_test_names
from domain.importing.suggestions import Suggestion, is_baseline
from domain.importing.vocabulary import words
from domain.study import HARDWARE, PRODUCT, REPEAT
from domain.study.catalogue import name_key
from domain.study.check import SIDE
from domain.study.recipe import FIGURE_ROLES, TableRecipe
from domain.study.records import Load
from domain.study.visits import DATE
from domain.text import wording
from importers import Reading

PROPOSAL_KEY = ("file names",)

FileTags = dict[str, dict[str, str]]


@dataclass(frozen=True)
class LikeFiles:
    readings: Mapping[str, Reading]
    # By file, what the words of its name tell.
    suggestions: Mapping[str, Suggestion]
    # By a folder's path, the tags that its files have from the folders and the options.
    given: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The names that the user has given to the baseline, and the workspace's products and loads.
    baselines: Sequence[str] = ()
    products: Sequence[str] = ()
    loads: Collection[str] = ()

    def tags(self) -> FileTags:
        """By file, the tags that its name gives beyond what is known of it."""
        stems = self._stems()
        groups: dict[Hashable, dict[str, LikeFile]] = defaultdict(dict)
        comparisons = {}
        for name, reading in self.readings.items():
            tags = {**self.suggestions[name].tags, PRODUCT: "", **self.given.get(folder_of(name), {})}
            place = frozenset(pair for pair in tags.items() if pair[0] not in (PRODUCT, REPEAT, DATE))
            if compared := _compared_in(reading):
                comparisons[name] = LikeFile(stems[name], {(place, each) for each in compared})
            elif not _names_products(reading) and (results := results_in(reading)):
                kind = reading.grids[0].recipe.key if reading.grids else reading.format
                file = LikeFile(stems[name], _at(place, results), tags[PRODUCT])
                groups[kind, _lone_product(reading), bool(file.product)][name] = file
        found = _sets(_overlapping(comparisons))
        for group in groups.values():
            found |= self._tags_of(group)
        new = {name: _unlike(own, self.suggestions[name].tags) for name, own in found.items()}
        return {name: own for name, own in new.items() if own}

    def _stems(self) -> dict[str, str]:
        """By file, its name less what its words told, and less a folder's name that all its neighbours repeat."""
        folders = defaultdict(list)
        for name in self.readings:
            folders[folder_of(name)].append(name)
        stems: dict[str, str] = {}
        for folder, files in folders.items():
            own = {name: stem_of(name.rpartition("/")[2], self._told(name)) for name in files}
            own = plainly_spelled(own, self.baselines)
            # The other folders' names may be those of the products in these files' names.
            echoes = (folder.rpartition("/")[2], *self.given.get(folder, {}).values()) if len(folders) > 1 else ()
            for echo in echoes:
                if all(names.spelling_key(echo) in names.spelling_key(stem) for stem in own.values()):
                    rests = {name: names.without_phrase(stem, echo) for name, stem in own.items()}
                    if None not in rests.values():
                        own = {name: rest or "" for name, rest in rests.items()}
            stems |= own
        return stems

    def _told(self, name: str) -> tuple[str, ...]:
        """The mode and the like that its words told. A part of the baseline's name must stay in it."""
        values = (value for tag, value in self.suggestions[name].tags.items() if tag != PRODUCT)
        return tuple(v for v in values if all(names.without_phrase(each, v) is None for each in self.baselines))

    def _tags_of(self, group: Mapping[str, LikeFile]) -> FileTags:
        name, first = next(iter(group.items()))
        if first.product and self.readings[name].grids and self._lack_tests(group):
            # Such a table's test is called after its file, whose whole name would part the repeats.
            tests = {name: _capital(test) or "Test" for name, test in tests_in_names(group).items()}
            stems = {name: stem_of(name.rpartition("/")[2]) for name in group}
            return {name: {TEST: test} for name, test in tests.items() if name_key(test) != name_key(stems[name])}
        if first.product:
            return self._tags_of_parts(rests_in_names(group, self.loads), LOAD)
        parts = products_in_names(_overlapping(group), self.baselines, self.products)
        # A heading that all the files share is their product, unless one of them is named as the baseline.
        products = {each.product for each in parts.values()}
        has_baseline = any(is_baseline(each, self.baselines) for each in products)
        if _lone_product(self.readings[name]) and not has_baseline:
            return {}
        tag = PRODUCT if has_baseline else tag_of_products(products)
        spelled = {each: self._spelled(each) for each in products}
        modes = modes_in_products(set(spelled.values())) if set(self.baselines).isdisjoint(spelled.values()) else {}
        own = {each: modes.get(name, {tag: name}) for each, name in spelled.items()}
        others = self._tags_of_parts(parts, HARDWARE if tag != HARDWARE else LOAD)
        return {name: others[name] | own[each.product] for name, each in parts.items()}

    def _spelled(self, product: str) -> str:
        """The user's or the workspace's name for it, or else its own in the style of the baseline's."""
        for known in (*self.baselines, *self.products):
            if names.spelling_key(product) in map(names.spelling_key, (known, names.brand_of(known))):
                return known
        if any(each[:1].islower() and " " not in each for each in self.baselines):
            return product
        return _capital(names.undecorated(product).replace("-", " "))

    def _tags_of_parts(self, parts: Mapping[str, NameParts], otherwise: str) -> FileTags:
        """The tags for what names say beside the product. `otherwise` is the role of words that tell no other."""
        rests = {each.rest for each in parts.values()} - {""}
        taken = {tag for name in parts for tag in (*self.given.get(folder_of(name), ()), *self.suggestions[name].tags)}
        unnamed = self._lack_tests(parts)
        role = tag_for(rests, TEST if unnamed else otherwise)
        role = LOAD if role in taken else role
        if role == TEST and self._are_jobs(parts):
            return {name: {} for name in parts}
        found = {}
        for name, each in parts.items():
            # A letter alone is no name for a test.
            is_letter = role == TEST and len(each.rest) == 1
            tags = {role: _capital(f"{each.shared} {each.rest}".strip() if is_letter else each.rest)}
            tags[LOAD] = ", ".join(filter(None, (tags.get(LOAD), each.load)))
            if unnamed and self.readings[name].grids:
                tags[TEST] = tags.get(TEST) or _capital(each.shared) or "Test"
            found[name] = tags
        return found

    def _lack_tests(self, files: Iterable[str]) -> bool:
        """True if neither their content nor their folders say what these files measure."""
        return all(_names_no_test(self.readings[f]) and TEST not in self.given.get(folder_of(f), ()) for f in files)

    def _are_jobs(self, parts: Mapping[str, NameParts]) -> bool:
        """True if the names that will be offered for these timed commands part them in just the same way."""
        pairs = set()
        for name, each in parts.items():
            if not (records := self.readings[name].records) or self.readings[name].grids:
                return False
            timed = with_test_names(records[0], {self.readings[name].options.test: UNNAMED})
            jobs = sightings_in(timed, name, {PRODUCT: each.product, **self.suggestions[name].tags})
            if words("job").found_in(each.rest) and not any(job.job for job in jobs):
                return False
            pairs.add((tuple(job.job for job in jobs), (each.rest, each.load)))
        return all(len(set(half)) == len(pairs) for half in zip(*pairs, strict=True))


def _sets(files: Mapping[str, LikeFile]) -> FileTags:
    sets = {name: own for name, own in sets_in_names(files).items() if own} if files else {}
    tag = HARDWARE if tag_for(set(sets.values()), "") == HARDWARE else "set"
    return {name: {tag: _capital(own)} for name, own in sets.items()}


def _unlike(tags: Mapping[str, str], known: Mapping[str, str]) -> dict[str, str]:
    return {tag: value for tag, value in tags.items() if value and value != known.get(tag)}


def _capital(name: str) -> str:
    return name[:1].upper() + name[1:]


def _overlapping(group: Mapping[str, LikeFile]) -> dict[str, LikeFile]:
    """The files that have a result in common with another."""
    counts = Counter(result for file in group.values() for result in file.results)
    return {name: file for name, file in group.items() if any(counts[each] > 1 for each in file.results)}


def _compared_in(reading: Reading) -> set[Hashable]:
    """The results of a file whose tables compare products, each with its tags. Empty for any other file."""
    if not reading.grids or len({run.tags.get(PRODUCT) for run in reading.records}) < 2:
        return set()
    return {(*sorted(run.tags.items()), m.test, m.metric, m.load) for run in reading.records for m in run.measurements}


def results_in(reading: Reading) -> frozenset[Hashable]:
    """What a file itself says that it measures, also while a question holds its figures back."""
    if reading.grids:
        return frozenset(result.found[0] for grid in reading.grids for result in grid.recipe.results)
    # What an earlier preview took from its path must not count as the file's own word.
    given = reading.options
    stated = [(each.suggested.get(HARDWARE), m.test, m.load) for each in reading.records for m in each.measurements]
    return _without_given(tuple(stated), given.test, given.load)


@lru_cache(maxsize=256)
def _without_given(stated: tuple[tuple[str | None, str, Load], ...], test: str, load: Load) -> frozenset[Hashable]:
    """Thousands of logs state the same results, and so share one set."""
    return frozenset(
        (hardware, UNNAMED if own_test == test else own_test, tuple(pair for pair in own_load if pair not in load))
        for hardware, own_test, own_load in stated
    )


@lru_cache(maxsize=256)
def _at(place: Hashable, results: frozenset[Hashable]) -> frozenset[Hashable]:
    return frozenset((place, each) for each in results)


def _names_no_test(reading: Reading) -> bool:
    if reading.grids:
        return results_in(reading) == {""}
    return all(m.test in (UNNAMED, reading.options.test) for each in reading.records for m in each.measurements)


def _names_products(reading: Reading) -> bool:
    if not reading.grids:
        return any(
            PRODUCT in each.tags or PRODUCT in each.suggested or SIDE in each.environment for each in reading.records
        )
    recipes = [grid.recipe for grid in reading.grids]
    if any(len(_products_in(each)) > 1 or any(c.role == "product" for c in each.columns) for each in recipes):
        return True
    return not _lone_product(reading) and any(PRODUCT in each.tags for each in reading.records)


def _products_in(recipe: TableRecipe) -> set[str]:
    labels = (column.labels for column in recipe.columns if column.role in FIGURE_ROLES)
    return {name for own in labels for key, name in own if key == PRODUCT}


def _lone_product(reading: Reading) -> str:
    """The heading of a table's only figures, which is taken for a product for want of any other."""
    return min((name for grid in reading.grids for name in _products_in(grid.recipe)), default="")


def with_tags(known: Mapping[str, Suggestion], tags: FileTags) -> dict[str, Suggestion]:
    added = {name: known[name]._replace(tags={**known[name].tags, **own}) for name, own in tags.items()}
    return {**known, **added}


def proposal_for(tags: Iterable[Mapping[str, str]], *, accepted: bool) -> Proposal:
    values = defaultdict(list)
    for tag, value in (pair for own in tags for pair in own.items()):
        values[tag].append(value)
    said = "; as ".join(
        f"{'hardware' if tag == HARDWARE else f'{tag}s'}: {wording.listing(values[tag], 6)}"
        for tag in sorted(values, key=lambda tag: tag != PRODUCT)
    )
    reason = "The files hold the same tests, and would otherwise be pooled as repeats."
    return Proposal(PROPOSAL_KEY, f"Take the files' names as {said}", reason, accepted)
