"""What sets like files apart: the products of Stock.csv, Wombat.csv and Quokka.csv, whatever the names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from domain.importing import names
from domain.importing.name_cuts import NameClue, cut_names
from domain.importing.name_rests import NameParts, is_shared, judge_rests, needed_parts
from domain.importing.name_words import (
    COPY_MARK,
    Words,
    count_up,
    is_filler,
    runs_together,
    spaced,
    split,
    telling_words,
    unnumbered,
    written,
)
from domain.importing.suggestions import is_baseline
from domain.importing.vocabulary import words
from domain.study import HARDWARE, MODE, PRODUCT

# These tell which execution a file holds, and not of what.
_OCCASIONS = words("ordinal", "rerun", "retest")
_SUFFIX = re.compile(r"(?<=.)(?:\.[a-z][a-z0-9]{0,4})?(?:\.gz)?$", re.IGNORECASE)


class LikeFile(NamedTuple):
    # What its name says that is not known otherwise.
    stem: str
    results: Collection[Hashable]
    # That which its folder, an option or its content gives it.
    product: str = ""


@lru_cache(maxsize=20_000)
def stem_of(name: str, known: tuple[str, ...] = ()) -> str:
    """A file's name without its suffix, the `known` phrases, and words such as "rerun"."""
    stem = _SUFFIX.sub("", name, count=1).replace("_", " ")
    for phrase in known:
        if (rest := names.without_phrase(stem, phrase)) is not None:
            stem = rest
    return _OCCASIONS.removed_from(stem) if _OCCASIONS.found_in(unnumbered(stem)) else stem


def plainly_spelled(stems: Mapping[str, str], baselines: Sequence[str]) -> dict[str, str]:
    """By file, its stem with its words apart, and without the "- Copy" that only sets it apart from a neighbour."""
    taken = set(stems.values())
    bare = {name: own if (own := COPY_MARK.sub("", stem)) in taken else stem for name, stem in stems.items()}
    are_joined = any(runs_together(stem, baselines) for stem in taken)
    return {name: spaced(stem) for name, stem in bare.items()} if are_joined else bare


def products_in_names(
    files: Mapping[str, LikeFile], baselines: Sequence[str], products: Sequence[str]
) -> dict[str, NameParts]:
    """By file, the parts of its name. Empty unless the names differ by more than a repeat's number."""
    results: dict[str, set[Hashable]] = defaultdict(set)
    for file in files.values():
        results[file.stem].update(file.results)
    if not (cut := cut_names(results, baselines, products)):
        return {}
    parts = _without_copies(cut.parts, baselines)
    values = {each.product for each in parts.values()}
    if cut.evidence == NameClue.SHAPE and not _are_products(values):
        return {}
    return {name: parts[file.stem] for name, file in files.items() if file.stem in parts}


def rests_in_names(files: Mapping[str, LikeFile], known: Collection[str]) -> dict[str, NameParts]:
    """By file, what its name says beside a product that is given. Words count if they recur, or are `known`."""
    found = telling_words({file.stem for file in files.values()})
    # Thousands of files have a few dozen names among them, once their repeats' numbers are gone.
    told = {stem: "".join(word.written for word in own) for stem, own in found.items()}
    keys = {name: f"{file.product}/{told[file.stem]}" for name, file in files.items()}
    results: dict[str, set[Hashable]] = defaultdict(set)
    for name, file in files.items():
        results[keys[name]].update(file.results)
    parts = judge_rests(
        _without_own_words({keys[name]: (file.product, found[file.stem]) for name, file in files.items()})
    )
    is_alone = len({file.product for file in files.values()}) == 1
    recurs = is_shared((name if is_alone else file.product, parts[keys[name]].rest) for name, file in files.items())
    if not (recurs or any(each.rest.casefold() in known for each in parts.values())):
        parts = {key: each._replace(rest="") for key, each in parts.items()}
    parts = needed_parts(parts, results)
    return {name: parts[keys[name]] for name in files}


def tests_in_names(files: Mapping[str, LikeFile]) -> dict[str, str]:
    """By file, its name without what only counts repeats. Empty if that is all that it says."""
    found = telling_words({file.stem for file in files.values()})
    parts = judge_rests({f"{file.product}/{file.stem}": (file.product, found[file.stem]) for file in files.values()})
    constant = set.intersection(*({word.key for word in own} for own in found.values()))
    tests = {}
    for name, file in files.items():
        kept = constant.union(word.key for word in split(parts[f"{file.product}/{file.stem}"].load))
        tests[name] = written(word for word in found[file.stem] if not word.is_quantity or word.key in kept)
    return tests


def _without_own_words(rests: Mapping[str, tuple[str, Words]]) -> Mapping[str, tuple[str, Words]]:
    """A word in all of one product's names and in no other's is that product's name again, perhaps shortened."""
    texts = defaultdict(list)
    for product, own in rests.values():
        texts[product].append({word.key for word in own if not word.is_quantity})
    users = Counter(key for own in texts.values() for key in set.union(*own))
    echoes = {key for own in texts.values() for key in set.intersection(*own) if users[key] == 1 < len(texts)}
    return {name: (product, tuple(w for w in own if w.key not in echoes)) for name, (product, own) in rests.items()}


def sets_in_names(files: Mapping[str, LikeFile]) -> dict[str, str]:
    """By file, what keeps apart files which compare the same products at the same tests."""
    found = telling_words({file.stem for file in files.values()})
    shared = set.intersection(*({word.key for word in own} for own in found.values()))
    parts = judge_rests({stem: ("", tuple(w for w in own if w.key not in shared)) for stem, own in found.items()})
    own = {name: parts[file.stem] for name, file in files.items()}
    return {name: f"{each.rest} {each.load}".strip() for name, each in own.items()}


def modes_in_products(products: Collection[str]) -> dict[str, dict[str, str]]:
    """The product and mode of names such as "Heron off" and "Heron on", where several products were switched off."""
    switches = ((name, word) for name in products for word in names.words_of(name) if word in words("product_off"))
    stems = {stem for name, word in switches if (stem := names.without_phrase(name, word))}
    found = {
        name: {PRODUCT: stem, MODE: mode}
        for stem in sorted(stems, key=len)
        for name in products
        if (mode := names.without_phrase(name, stem)) is not None
    }
    uses = Counter(tags[PRODUCT] for tags in found.values())
    return found if sum(count > 1 for count in uses.values()) > 1 else {}


def tag_of_products(values: Collection[str]) -> str:
    """Names in the place of products may all be those of machines, or all of modes."""
    kinds = ((HARDWARE, words("hardware")), (MODE, words("mode")))
    return next((tag for tag, known in kinds if all(map(known.covers, values))), PRODUCT)


def tag_for(values: Collection[str], otherwise: str) -> str:
    """The tag that these parts of names speak of."""
    if values and all(map(words("mode").covers, values)):
        return MODE
    return HARDWARE if any(map(words("hardware").covers, values)) else otherwise


def _are_products(values: Collection[str]) -> bool:
    """False for names of tests, and for "acme-a" and "acme-b", whose letters only count. "Vendor A" is a product."""
    if all(is_filler(value) or words("job", "operation").found_in(value) for value in values):
        return False
    stems = {re.sub(r"(?<![^\W_])[A-Za-z]$", "", value) for value in values}
    return len(stems) > 1 or (len(values) > 1 and bool(words("vendor").found_in(stems.pop())))


def _without_copies(parts: Mapping[str, NameParts], baselines: Sequence[str]) -> dict[str, NameParts]:
    """Beside a lone "none", the files "acme 1" and "acme 2" are repeats. Beside the baseline "rules 0", none are."""
    found = telling_words({each.product for each in parts.values()})
    stems = {product: written(own[:-1]) for product, own in found.items() if own[1:] and own[-1].key.isdecimal()}
    numbers = {stem: {1} if stem in found else set() for stem in stems.values()}
    for product, stem in stems.items():
        numbers[stem].add(int(found[product][-1].key[:12]))
    named = {stem for product, stem in stems.items() if baselines and is_baseline(product, baselines)}
    counted = {stem for stem, own in numbers.items() if count_up(own)} - named
    copies = {product: stem for product, stem in stems.items() if stem in counted}
    return {name: each._replace(product=copies.get(each.product, each.product)) for name, each in parts.items()}
