"""What the name of a file, a product or a mode suggests. Suggestions are shown in the preview, never applied unseen."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from domain.importing import names
from domain.importing.captions import loads_in, parse_caption
from domain.importing.folders import POLICY
from domain.importing.name_words import unnumbered
from domain.importing.vocabulary import words
from domain.study import HARDWARE, MODE, PRODUCT, Where
from domain.study.records import Load, make_load

LOAD_KEYS = ("copies", "concurrency", "threads", "connections", "streams", "block size")
# The kind of load that keeps runs apart where nothing tells what differs.
CASE = "case"


class Suggestion(NamedTuple):
    tags: Mapping[str, str]
    load: Load


def _words(text: str) -> str:
    return " ".join(re.split(r"[\W_]+", text.casefold())).strip()


def _as_spelled(words: str, name: str) -> str:
    """The words with the capitals that they have in the name, and one at the start."""
    spellings = {word.casefold(): word for word in re.split(r"[\W_]+", name)}
    text = " ".join(spellings.get(word, word) for word in words.split())
    return text[:1].upper() + text[1:]


def _find(known: Mapping[str, str], words: str) -> str | None:
    """The name whose words, which are its key, are the longest to stand in these."""
    return known.get(max((key for key in known if key and f" {key} " in f" {words} "), key=len, default=""))


def _by_words(values: Iterable[str]) -> dict[str, str]:
    return {_words(value): value for value in values if _words(value)}


@lru_cache(maxsize=4096)
def load_named(name: str) -> Load:
    """The load of a folder that is named after one and nothing else: "4 threads", "threads=4" or "c10"."""
    if found := re.fullmatch(r"(c|j|concurrency|threads|copies) ?(\d+)", _words(name)):
        return make_load({{"c": "concurrency", "j": "jobs"}.get(found[1], found[1]): found[2]})
    caption = parse_caption(_words(name))
    return () if caption.name or caption.repeat else caption.load


@lru_cache(maxsize=4096)
def load_of(text: str) -> Load:
    """The load that parts of a path give, with commas between them. One that names no kind is a "load" or a "case"."""
    load: dict[str, str] = {}
    for part in filter(None, text.split(", ")):
        kind, _, amount = part.rpartition("=")
        for key, value in load_named(part) or [(_words(kind) or ("load" if part[0].isdigit() else CASE), amount)]:
            load[key] = f"{load[key]} {value}" if load.get(key, value) != value else value
    return make_load(load)


def is_baseline(name: str, named: Sequence[str]) -> bool:
    """True if it is one that the user has `named`. Only where there is none do its words count."""
    return names.spelling_key(name) in map(names.spelling_key, named) if named else names.could_be_baseline(name)


def suggest_from_names(
    files: Sequence[str], products: Sequence[str], modes: Sequence[str], machines: Sequence[str] = ()
) -> list[Suggestion]:
    """The tags and load that each file's name suggests.

    `products`, `modes` and `machines` are those that the workspace already has. A new product is named only beside a
    file that is plainly unprotected: it is what the two names do not share.
    """
    spelled = [name.rpartition("/")[2].partition(".")[0] for name in files]
    stems = [_words(name) for name in spelled]
    unprotected = list(map(_baseline_in, stems))
    setting = _words_beside(stems, unprotected)
    known_products = _products_by_words(products)
    known_modes = _by_words(modes)
    known_machines = _by_words(machines)
    suggestions = []
    for name, stem, baseline in zip(spelled, stems, unprotected, strict=True):
        mode = _find(known_modes, stem) or "".join(words("mode_name").found_in(unnumbered(stem))[:1]).replace(" ", "-")
        loads = loads_in(stem)
        explained = [_words(mode), *(found[0] for found in loads.values())]
        own = _unexplained(stem, explained, setting) if any(unprotected) else ""
        product = _find(known_products, baseline or stem)
        settings = " ".join(words("tuned").found_in(stem)) if product and not baseline else ""
        product = product or _as_spelled(baseline or own, name)
        tags = {PRODUCT: product, MODE: mode, HARDWARE: _find(known_machines, stem), POLICY: settings}
        suggestions.append(_suggestion(tags, loads))
    return suggestions


def _suggestion(tags: Mapping[str, str | None], loads: Mapping[str, re.Match[str]]) -> Suggestion:
    found_tags = {key: value for key, value in tags.items() if value}
    return Suggestion(found_tags, make_load({key: "".join(found.groups("")) for key, found in loads.items()}))


_unprotected_expression = lru_cache(maxsize=4096)(words("unprotected_in_a_name").expression)


def _baseline_in(stem: str) -> str | None:
    """The words of a file's name that call it unprotected. Japanese and Korean join them to the product's name."""
    found = re.search(rf"\w*?{_unprotected_expression(unnumbered(stem))}", stem)
    return found and found[0]


def _words_beside(stems: Sequence[str], baselines: Sequence[str | None]) -> set[str]:
    """The other words in the names of unprotected files. They describe the trial, so they name no product."""
    pairs = zip(stems, baselines, strict=True)
    return {word for stem, baseline in pairs if baseline for word in stem.replace(baseline, "").split()}


def _products_by_words(products: Sequence[str]) -> dict[str, str]:
    """Each product by the words of its name, and also by its brand where no other product shares that."""
    brands = Counter(_words(names.brand_of(product)) for product in products)
    short = {_words(names.brand_of(each)): each for each in products if not names.names_baseline(each)}
    return {brand: each for brand, each in short.items() if brand and brands[brand] == 1} | _by_words(products)


def _unexplained(stem: str, phrases: Sequence[str], common_words: set[str]) -> str:
    """What is left of a file's name without these phrases, the common words and any numbers."""
    for phrase in phrases:
        stem = stem.replace(phrase, "", 1)
    return " ".join(word for word in stem.split() if word not in common_words and not word.isdigit())


def baseline_choices(tags: Iterable[Mapping[str, str]]) -> list[Where]:
    """The rules worth offering for these runs: each product, then each of its modes where it has several.

    A mode such as "off" that several products have comes before those, since it gives each a baseline of its own.
    """
    modes: dict[str, dict[str, None]] = {}
    for each in tags:
        modes.setdefault(each.get(PRODUCT, ""), {})[each.get(MODE, "")] = None
    whole = [((PRODUCT, product),) for product in modes if product]
    in_mode = [
        ((PRODUCT, product), (MODE, mode)) if product else ((MODE, mode),)
        for product, own in modes.items()
        for mode in own
        if mode and (len(own) > 1 or not product)
    ]
    users = Counter(rule[1:] for rule in in_mode if rule[1:])
    shared = [rule for rule, count in users.items() if count > 1 and looks_unprotected(rule)]
    return [*whole, *shared, *in_mode]


def looks_unprotected(rule: Where) -> bool:
    """True if the rule's mode, or else its product, says that there is no protection and says nothing else."""
    terms = dict(rule)
    name = terms.get(MODE) or terms[PRODUCT]
    return name in words("product_off", "switched_off") or names.only_says_unprotected(name)


def proposed_baseline(choices: Sequence[Where], tags: Iterable[Mapping[str, str]]) -> Where:
    """One of the `choices` for runs with these tags. Empty where neither a name nor the shape tells."""
    likely = [rule for rule in choices if len(rule) == 1 and names.names_baseline(dict(rule).get(PRODUCT, ""))]
    plain = [rule for rule in likely if words("plainly_unprotected").found_in(dict(rule)[PRODUCT])]
    # Such as "Defender off" and "Before".
    one_side = [rule for rule in choices if names.could_be_baseline(rule[-1][1])]
    return next(iter([*plain, *likely, *filter(looks_unprotected, choices), *one_side]), ()) or _lacks_modes(tags)


def _lacks_modes(tags: Iterable[Mapping[str, str]]) -> Where:
    """The only product that has no mode, beside several that each have some: nothing is there to have one."""
    products = {(each[PRODUCT], MODE in each) for each in tags if PRODUCT in each}
    with_modes = {product for product, has_mode in products if has_mode}
    without = {product for product, _ in products} - with_modes
    return ((PRODUCT, without.pop()),) if len(without) == 1 and len(with_modes) > 1 else ()
