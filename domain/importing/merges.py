"""Proposes to merge the names that a client has given one product, mode or machine."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from domain.importing import names
from domain.importing.folders import POLICY, VERSION
from domain.importing.name_words import count_up
from domain.importing.proposal import Arrival, Proposal, Retag
from domain.importing.vocabulary import words
from domain.study import MAIN_TAGS, MODE, PRODUCT, Study
from domain.text import wording

# Names are compared in pairs. So many are not a client's products, but a level that was taken for the wrong thing.
MOST_NAMES = 60
_LIKE_A_TYPING_ERROR = 0.85
_NUMBERED = re.compile(r"(.*[^\W\d_]\)?)[-_ #(]*(\d{1,2})\)?")


class _NameLikeness(NamedTuple):
    reason: str
    # Whether it is likely enough to be ticked.
    sure: bool


def new_values(tag: str, runs: Sequence[Arrival], study: Study) -> list[str]:
    """The values of this tag that the workspace lacks, the commonest first."""
    known = {value.casefold() for value in study.values(tag)}
    counts = Counter(run.tags[tag] for run in runs if tag in run.tags)
    found = [value for value, _ in counts.most_common() if value.casefold() not in known]
    return found if len(found) <= MOST_NAMES else []


def spellings(runs: Sequence[Arrival], study: Study) -> Iterator[Proposal]:
    """One proposal for all the names that differ only in case and punctuation."""
    retags = []
    for tag in MAIN_TAGS:
        best = {names.spelling_key(value): value for value in study.values(tag)}
        for name in sorted(new_values(tag, runs, study), key=names.care_in_spelling, reverse=True):
            if (target := best.setdefault(names.spelling_key(name), name)) != name:
                retags.append(Retag({tag: name}, {tag: target}))
    if retags:
        targets = _quoted([value for retag in retags for value in retag.changes.values()])
        others = _quoted([value for retag in retags for value in retag.where.values()])
        title = f"Use the spelling {targets} throughout"
        yield Proposal(("spelling",), title, f"Also written {others}.", True, tuple(retags))


def numbered_copies(products: Collection[str], baselines: Sequence[str]) -> dict[str, str]:
    """The baseline's name, by each product that is that name with a repeat's number: "Without LKRG 2"."""
    numbered = [found for product in products if (found := _NUMBERED.fullmatch(product))]
    numbers = defaultdict(set)
    for found in numbered:
        numbers[names.spelling_key(found[1])].add(int(found[2]))
    spelled = {names.spelling_key(name): name for name in baselines}
    copies = {}
    for found in numbered:
        key = names.spelling_key(found[1])
        is_named_itself = names.spelling_key(found[0]) in spelled
        if (key in spelled or names.names_baseline(found[1])) and count_up({1, *numbers[key]}) and not is_named_itself:
            copies[found[0]] = spelled.get(key, found[1])
    return copies


def baseline_copies(runs: Sequence[Arrival], study: Study, baselines: Sequence[str]) -> Iterator[Proposal]:
    copies = numbered_copies(new_values(PRODUCT, runs, study), baselines)
    for baseline in dict.fromkeys(copies.values()):
        own = sorted(name for name in copies if copies[name] == baseline)
        retags = tuple(Retag({PRODUCT: name}, {PRODUCT: baseline}) for name in own)
        text = f"Take {_quoted(own)} as repeats of “{baseline}”"
        yield Proposal(("copies", baseline), text, "The names differ only in a number.", True, retags)


def merges(tag: str, runs: Sequence[Arrival], study: Study, baselines: Collection[str] = ()) -> Iterator[Proposal]:
    """Each new name goes to the workspace's name for it, or else to the best of the new ones.

    The sure merges into one name are one proposal. A doubtful one stands alone, and is not ticked.
    """
    situations: dict[str | None, set[object]] = defaultdict(set)
    for run in runs:
        others = tuple(run.tags.get(other) for other in (*MAIN_TAGS, POLICY, VERSION) if other != tag)
        situations[run.tags.get(tag)].update((run.tool, test, others) for test in run.tests)
    kept = study.values(tag)[:MOST_NAMES]
    sure: dict[str, dict[str, str]] = defaultdict(dict)
    for name in sorted(new_values(tag, runs, study), key=_as_mode if tag == MODE else _as_name, reverse=True):
        alike = {other: likeness for other in kept if (likeness := _likeness(tag, name, other, baselines))}
        if not alike:
            kept.append(name)
            continue
        target = max(alike, key=lambda other: alike[other].sure)
        # Nobody measures one thing under two names side by side.
        if situations[name] & situations[target]:
            if alike[target].sure:
                yield _merge(
                    tag, {name: "The names are alike, but both ran the same tests, so they may differ."}, target
                )
            kept.append(name)
        elif sum(each.sure for each in alike.values()) == 1:
            sure[target][name] = alike[target].reason
            situations[target] |= situations[name]
        else:
            yield _merge(tag, {name: alike[target].reason}, target)
    yield from (_merge(tag, reasons, target, sure=True) for target, reasons in sure.items())


def lone_modes(runs: Sequence[Arrival]) -> Iterator[Proposal]:
    """Proposes a merge where a product has all the others' modes but one, and one of its own in its place."""
    modes = defaultdict(set)
    for run in runs:
        if PRODUCT in run.tags and MODE in run.tags:
            modes[run.tags[PRODUCT]].add(run.tags[MODE])
    if not 2 < len(modes) <= MOST_NAMES:
        return
    for product, own in modes.items():
        usual, *other_sets = {frozenset(each) for other, each in modes.items() if other != product}
        if not other_sets and len(own - usual) == len(usual - own) == 1:
            reason = f"{product} alone has the one, and lacks the other."
            yield _merge(MODE, dict.fromkeys(own - usual, reason), min(usual - own))


def _merge(tag: str, reasons: dict[str, str], target: str, *, sure: bool = False) -> Proposal:
    """`reasons` has the names that are to become `target`."""
    key = ("merge", tag, target) if sure else ("merge", tag, target, *reasons)
    retags = tuple(Retag({tag: name}, {tag: target}) for name in reasons)
    text = f"Merge {_quoted(list(reasons))} into “{target}”"
    return Proposal(key, text, " ".join(dict.fromkeys(reasons.values())), sure, retags)


def _quoted(values: Sequence[str]) -> str:
    return wording.listing((f"“{value}”" for value in values), 6)


def _as_name(name: str) -> tuple[int, ...]:
    """A sort key: how many words say which it is, and then how few do not."""
    telling = len(names.words_of(words("filler").removed_from(names.undecorated(name))))
    return telling, telling - len(names.words_of(name))


def _as_mode(name: str) -> tuple[int, ...]:
    """A sort key that puts first the name which is no one vendor's own."""
    return name in words("on_access", "on_demand"), *_as_name(name)


def _likeness(tag: str, name: str, other: str, baselines: Collection[str]) -> _NameLikeness | None:
    """Why the two may be one. None for names that differ in spelling alone, which the user has kept apart."""
    if names.spelling_key(name) == names.spelling_key(other):
        return None
    if tag == MODE:
        return _likeness_of_modes(name, other)
    if tag == PRODUCT and any(each in baselines or names.names_baseline(each) for each in (name, other)):
        if not (names.names_baseline(name) and names.names_baseline(other)):
            return None
        return _NameLikeness("Both name the unprotected system.", all(map(names.only_says_unprotected, (name, other))))
    shorter, longer = sorted((name, other), key=lambda each: len(names.spelling_key(each)))
    if (rest := names.without_phrase(longer, shorter)) is not None:
        rest = words("filler").removed_from(rest)
        described = shorter == name and rest.startswith("(") and bool(words("hardware").found_in(rest))
        sure = not names.brand_of(rest) if tag == PRODUCT else described or not rest
        return _NameLikeness("One name is short for the other.", sure)
    return (
        _NameLikeness("One may be a typing error.", False) if tag == PRODUCT and _may_be_mistyped(name, other) else None
    )


def _likeness_of_modes(name: str, other: str) -> _NameLikeness | None:
    are_off = name in words("product_off") and other in words("product_off")
    if are_off or (names.mode_family(name) and names.mode_family(name) == names.mode_family(other)):
        return _NameLikeness("These are names for one mode.", True)
    shorter, longer = sorted((name, other), key=lambda each: len(names.spelling_key(each)))
    rest = names.without_phrase(longer, shorter)
    return (
        _NameLikeness("One name is short for the other.", True) if rest and words("mode_ending").covers(rest) else None
    )


def _may_be_mistyped(name: str, other: str) -> bool:
    # "Product A" and "Product B" differ in a letter too, and "Kestrel 7" and "Kestrel 8" in a digit.
    last_words = ("".join(names.words_of(each)[-1:]) for each in (name, other))
    if re.sub(r"\D", "", name) != re.sub(r"\D", "", other) or min(map(len, last_words)) < 2:
        return False
    one, two = (names.spelling_key(names.brand_of(each)) for each in (name, other))
    return one != two and difflib.SequenceMatcher(None, one, two).ratio() >= _LIKE_A_TYPING_ERROR
