"""What names say beside their products: a load, a repeat, or something else that keeps runs apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple

from domain.importing.name_words import Words, are_counters, is_filler, looks_chosen, written
from domain.importing.suggestions import load_named


class NameParts(NamedTuple):
    product: str
    # The words that set it apart from other names of its product: a machine, a test or the like.
    rest: str = ""
    load: str = ""
    # The words that stand in all of the baseline's names.
    shared: str = ""


def judge_rests(rests: Mapping[str, tuple[str, Words]], anchor: str = "") -> dict[str, NameParts]:
    """By name, its parts. `rests` has each name's product and its other words.

    `anchor` is the product whose names were the pattern for the others. It is empty where the products were given.
    """
    loads = _places_of_loads(rests.values(), are_products_given=not anchor)
    sizes = {}
    texts = {}
    for name, (_, own) in rests.items():
        sizes[name] = [_with_unit(own, index) for place, index in _quantities(own) if place in loads]
        texts[name] = [word for word in own if not word.is_quantity and not any(word in size for size in sizes[name])]
    usual = [{word.key for word in texts[name]} for name, (product, _) in rests.items() if anchor in (product, "")]
    shared = set.intersection(*usual)
    # Of "zip" and "zip big", the first would be left with no name.
    if shared in usual and any(each != shared for each in usual):
        shared = set()
    parts = {
        name: NameParts(
            product,
            rest=written(word for word in texts[name] if word.key not in shared),
            load=", ".join(map(written, sizes[name])),
            shared=written(word for word in texts[name] if word.key in shared),
        )
        for name, (product, _) in rests.items()
    }
    # The letters of "log-a" and "log-b" only count, but not those of "workload-a" and "workload-b".
    if (
        not anchor
        and is_filler(" ".join(shared))
        and all(re.fullmatch("[A-Za-z]?", each.rest) for each in parts.values())
    ):
        return {name: each._replace(rest="") for name, each in parts.items()}
    return parts


def is_shared(pairs: Iterable[tuple[str, str]]) -> bool:
    """True if products have values in common, and not by chance. Each pair is a product and a value, if any."""
    counts = Counter(value for _, value in set(pairs) if value)
    return sum(count > 1 for count in counts.values()) > len(counts) // 10


def needed_parts(parts: Mapping[str, NameParts], results: Mapping[str, Collection[Hashable]]) -> dict[str, NameParts]:
    """The parts without a rest or a load by which the files' own `results` are kept apart already."""
    needed = dict(parts)
    for field in ("load", "rest"):
        seen = defaultdict(set)
        for name, each in needed.items():
            for result in results[name]:
                seen[result, each.rest if field == "load" else each.load].add(getattr(each, field))
        varies = len({getattr(each, field) for each in needed.values()}) > 1
        if varies and all(len(values) == 1 for values in seen.values()):
            needed = {name: each._replace(**{field: ""}) for name, each in needed.items()}
    return needed


def _quantities(own: Words) -> Iterable[tuple[int, int]]:
    """For each number, its place among the numbers and among all the words."""
    return enumerate(place for place, word in enumerate(own) if word.is_quantity)


def _with_unit(own: Words, index: int) -> Words:
    """The number, with the word beside it if that says what it counts."""
    pairs = (own[start : start + 2] for start in (index, max(0, index - 1)))
    return next((pair for pair in pairs if load_named(written(pair))), (own[index],))


def _places_of_loads(rests: Collection[tuple[str, Words]], *, are_products_given: bool) -> set[int]:
    """Which of the numbers in a name, counted from the first, are loads. The others count executions."""
    columns: dict[int, set[tuple[str, str]]] = defaultdict(set)
    examples = {}
    for product, own in rests:
        for place, index in _quantities(own):
            columns[place].add((product, own[index].key))
            examples[place] = (own, index)
    fewest = min(len(list(_quantities(own))) for _, own in rests)
    loads = set()
    for place, column in columns.items():
        # A name without a number stands for the first, as "log" does before "log 2".
        values = {value for _, value in column} | ({"1"} if place >= fewest else set())
        if load_named(written(_with_unit(*examples[place]))):
            loads.add(place)
        elif len(values) > 1 and not are_counters(values):
            are_chosen = 2 * sum(map(looks_chosen, values)) >= len(values)
            if is_shared(column) or are_chosen or (not are_products_given and _may_be_versions(column)):
                loads.add(place)
    return loads


def _may_be_versions(column: Collection[tuple[str, str]]) -> bool:
    """True of "none 1", "Acme 7" and "Acme 8". Longer numbers that no two products share are serial."""
    return len({product for product, _ in column}) < len(column) and all(len(value) < 3 for _, value in column)
