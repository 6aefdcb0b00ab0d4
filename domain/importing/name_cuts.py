"""Finds the products in sibling names such as "fio_host_5000" and "fio_kata_5000", of folders and files alike.

Whatever stands around one product's name stands around the others' too. That product is the baseline where the user or
a name tells it, and otherwise the one by which the names fill the smallest grid.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from domain.importing import names
from domain.importing.name_rests import NameParts, judge_rests, needed_parts
from domain.importing.name_words import Words, is_filler, split, telling_words, written
from domain.importing.vocabulary import words

# Each guess at a product's name is tried on no more names than these, and has no more words.
_MOST_NAMES = 300
_MOST_WORDS = 8
_LEAST_FULL = 0.6
_HAS_A_WORD = re.compile(r"[a-z]{2}|[^\x00-\x7f]")

Keys = tuple[str, ...]


class NameClue(IntEnum):
    """Why some words are taken for a product's name."""

    SHAPE = 0
    KNOWN_PRODUCT = 1
    LIKELY_BASELINE = 2
    PLAIN_BASELINE = 3
    NAMED_BASELINE = 4


class NameCut(NamedTuple):
    parts: Mapping[str, NameParts]
    evidence: NameClue


def cut_names(
    results: Mapping[str, Collection[Hashable]], baselines: Sequence[str] = (), products: Sequence[str] = ()
) -> NameCut | None:
    """The parts of each name, or None if no products show in them.

    `results` has what was measured under each name. The user has named the `baselines`, and the workspace has the
    `products`.
    """
    found = telling_words(results, kept={word.key for name in (*baselines, *products) for word in split(name)})
    found = {name: own for name, own in found.items() if own}
    sample = found
    if len(found) > _MOST_NAMES:
        unlike = {_shape(own): name for name, own in found.items()}
        sample = {name: found[name] for name in list(unlike.values())[:_MOST_NAMES]}
    for evidence, anchors in _anchors(found, baselines, products):
        ranks = {each: rank for each in anchors if (rank := _rank(sample, each, evidence, results))}
        if ranks or (anchors and evidence == NameClue.NAMED_BASELINE):
            parts, _ = _cut(found, min(ranks, key=ranks.__getitem__, default=anchors[0]))
            return NameCut(needed_parts(parts, results), evidence)
    return None


def _anchors(
    found: Mapping[str, Words], baselines: Sequence[str], products: Sequence[str]
) -> Iterator[tuple[NameClue, list[Keys]]]:
    """The words that may be one product's whole name, the surest first. Short ones and early ones win a tie."""
    unlike = sorted({_keys(own): own for own in found.values()}.values(), key=len)
    letters = {"".join(_keys(own)): own for own in unlike}

    def spelling(wanted: Sequence[str]) -> list[Keys]:
        keys = ["".join(_keys(split(name))) for name in wanted]
        holders = ((key, own) for key in keys for text, own in letters.items() if key in text)
        spans = (_keys(span) for key, own in holders for span in _spans(own, len(own)) if "".join(_keys(span)) == key)
        return list(dict.fromkeys(spans))

    yield NameClue.NAMED_BASELINE, spelling(baselines)
    shapes = list({_shape(own): own for own in unlike}.values())[:_MOST_NAMES]
    hints = words("unprotected", "switched_off", "lacking")
    hinted = [own for own in shapes if any(map(hints.found_in, (written(own), *_shape(own))))][:3]
    sides = [span for own in hinted for span in _spans(own) if names.could_be_baseline(written(span))]
    yield (
        NameClue.PLAIN_BASELINE,
        [_keys(span) for span in sides if words("plainly_unprotected").found_in(written(span))],
    )
    yield NameClue.LIKELY_BASELINE, list(map(_keys, sides))
    yield NameClue.KNOWN_PRODUCT, spelling([*products, *filter(None, map(names.brand_of, products))])
    yield NameClue.SHAPE, [_keys(span) for own in (*shapes[:1], *shapes[-1:]) for span in (*_spans(own), own)]


def _spans(own: Words, most: int = _MOST_WORDS) -> Iterator[Words]:
    for start in range(min(len(own), 2 * most)):
        yield from (own[start:end] for end in range(start + 1, min(len(own), start + most) + 1))


def _keys(own: Words) -> Keys:
    return tuple(word.key for word in own)


def _shape(own: Words) -> Keys:
    """Its keys, with all numbers alike."""
    return tuple("#" if word.is_quantity else word.key for word in own)


def _find(own: Words, wanted: Keys) -> slice | None:
    keys = _keys(own)
    spans = (slice(start, start + len(wanted)) for start, key in enumerate(keys) if key == wanted[0])
    return next((span for span in spans if keys[span] == wanted), None)


def _cut(found: Mapping[str, Words], anchor: Keys) -> tuple[dict[str, NameParts], int]:
    """The parts of each name if `anchor` is a product, and how many names then fit no pattern."""
    spans, unfit = _spans_of_products(found, anchor)
    halves = {name: _halves(found[name], span) for name, span in spans.items()}
    fitting = [halves[name] for name in halves.keys() - unfit]
    products = sorted({_keys(product) for product, _ in fitting}, key=lambda keys: (-len(keys), keys))[:_MOST_NAMES]
    sizes = {word.key for _, rest in fitting for word in rest if word.is_quantity}
    # To lack a number that the others have is no sign of a wrong cut.
    has_words = any(not word.is_quantity for _, rest in fitting for word in rest)
    strays = 0
    for name in unfit:
        # A product may have a test that the baseline lacks, or state its load in another place.
        if span := next(filter(None, (_find(found[name], keys) for keys in products)), None):
            halves[name] = _halves(found[name], span)
        else:
            halves[name] = _with_sizes_moved(*halves[name], sizes)
            strays += has_words
    spellings: dict[Keys, str] = {}
    rests = {name: (spellings.setdefault(_keys(own), written(own)), rest) for name, (own, rest) in halves.items()}
    return judge_rests(rests, spellings.get(anchor, "")), strays


def _spans_of_products(found: Mapping[str, Words], anchor: Keys) -> tuple[dict[str, slice], list[str]]:
    """Where each name is left without the ends that the anchor's names have, and the names that lack such an end."""
    holders = {name: span for name, own in found.items() if (span := _find(own, anchor))}
    others = {_shape(own) for name, own in found.items() if name not in holders}
    # The words before a product are read backwards, so that both ends are treated alike.
    before = {_shape(found[name][: span.start])[::-1] for name, span in holders.items()}
    heads = _ends(before, {shape[::-1] for shape in others})
    tails = _ends({_shape(found[name][span.stop :]) for name, span in holders.items()}, others)
    spans = {}
    unfit = []
    for name, own in found.items():
        held = holders.get(name)
        tail = _longest_end(_shape(own[held.stop if held else 1 :]), tails)
        stop = len(own) - (tail or 0)
        head = _longest_end(_shape(own[: held.start if held else stop - 1])[::-1], heads)
        spans[name] = slice(head or 0, stop)
        if head is None or tail is None:
            unfit.append(name)
    return spans, unfit


def _halves(own: Words, product: slice) -> tuple[Words, Words]:
    return own[product], own[: product.start] + own[product.stop :]


def _with_sizes_moved(product: Words, rest: Words, sizes: Collection[str]) -> tuple[Words, Words]:
    """Where other names have `sizes`, a product's name loses those, and any number at its end."""
    if not sizes:
        return product, rest
    places = range(1, len(product))
    moved = [n for n in places if product[n].key in sizes or (n == places[-1] and product[n].is_quantity)]
    return tuple(word for n, word in enumerate(product) if n not in moved), (*(product[n] for n in moved), *rest)


def _ends(beside: set[Keys], others: Collection[Keys]) -> set[Keys]:
    """Of the ends that follow the anchor, those that are no part of a product's name.

    Beside "calico hwe", the "encrypted" of "calico encrypted hwe" is such a part, unless other products have it too.
    """
    theirs = {shape[start:] for shape in others for start in range(1, len(shape))}

    def adds_words(end: Keys) -> bool:
        return any(end[start:] in beside for start in range(1, len(end) + 1))

    return {end for end in beside if end in theirs or not adds_words(end)}


def _longest_end(shape: Keys, ends: Collection[Keys]) -> int | None:
    """How many words the longest of the `ends` has with which the shape ends."""
    return next((len(shape) - start for start in range(len(shape) + 1) if shape[start:] in ends), None)


def _rank(
    found: Mapping[str, Words], anchor: Keys, evidence: NameClue, results: Mapping[str, Collection[Hashable]]
) -> tuple[int, ...] | None:
    """A sort key that puts the best cut first. None for a cut that explains too little."""
    if not any(_find(own, anchor) for own in found.values()):
        return None
    parts, strays = _cut(found, anchor)
    if evidence != NameClue.NAMED_BASELINE and not _is_likely(parts.values(), strays, evidence):
        return None
    products, rests, loads, _ = map(set, zip(*parts.values(), strict=True))
    uses = Counter(key for product in products for key in set(_keys(split(product))))
    fewest_words = min(len(split(product)) for product in products)
    faults = {
        "no result in common": not _have_a_result_in_common(parts, results),
        "size of the grid": len(products) + len(rests) + len(loads),
        "shared words left in the products": min(list(uses.values()).count(len(products)), fewest_words - 1),
        "sounds like another axis": any(map(words("hardware", "job", "operation", "tool").covers, products)),
    }
    return tuple(faults.values())


def _have_a_result_in_common(parts: Mapping[str, NameParts], results: Mapping[str, Collection[Hashable]]) -> bool:
    first: dict[Hashable, str] = {}
    pairs = ((result, each.product) for name, each in parts.items() for result in results[name])
    return any(first.setdefault(result, product) != product for result, product in pairs)


def _is_likely(parts: Collection[NameParts], strays: int, evidence: NameClue) -> bool:
    """True if the cut explains enough for an anchor that is only guessed."""
    products = {each.product for each in parts}
    cases = {(each.rest, each.load) for each in parts}
    cells = {(each.product, each.rest, each.load) for each in parts}
    if strays > (len(parts) // 3 if evidence == NameClue.PLAIN_BASELINE else 0):
        return False
    if evidence == NameClue.SHAPE and (len(products) < 2 or len(cells) < _LEAST_FULL * len(products) * len(cases)):
        return False
    if evidence <= NameClue.KNOWN_PRODUCT and any(_may_be_a_change(each.shared, products, evidence) for each in parts):
        return False
    return _may_be_products(products) or not any(each.rest or each.load or each.shared for each in parts)


def _may_be_a_change(shared: str, products: Collection[str], evidence: NameClue) -> bool:
    """True of words that may set a later delivery apart from the first, since no baseline has them too."""
    if evidence == NameClue.KNOWN_PRODUCT and names.without_version(shared)[1]:
        return True
    return not is_filler(shared) if len(products) == 1 else bool(words("tuned").found_in(shared))


def _may_be_products(values: Collection[str]) -> bool:
    """False for numbers, for the letters of "Vendor A" and "Vendor B", and for what follows a product's name."""
    others = [value for value in values if not names.names_baseline(value)]
    if others and all(words("mode", "tuned", "stage").covers(value) for value in others):
        return False
    return any(not word.is_quantity and _HAS_A_WORD.search(word.key) for value in values for word in split(value))
