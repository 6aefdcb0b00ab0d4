"""Splits sibling names into words, less those that only tell one execution from another."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from domain.importing.folder_dates import STAMP, without_round_times
from domain.importing.names import without_phrase
from domain.importing.vocabulary import plain, words

_WORD = re.compile(r"[\W_]*((?:[^\W_]|(?<=\d)\.(?=\d))+\+*)[)\]]*")
_UUID = re.compile(r"[0-9a-f]{8}(?:[- ][0-9a-f]{4}){3}[- ][0-9a-f]{12}", re.IGNORECASE)
# "stock2", and the second repeat at a load: "j4.2".
_NUMBERED = re.compile(r"([^\W\d]{2,}|[cj]\d+(?=\.))\.?(\d{1,3})")
# What Windows adds to the name of a file that is there already.
COPY_MARK = re.compile(r" - (?:Copy|コピー|복사본)(?: \(\d+\))?$")
# "5000", "4k" and "c10".
_QUANTITY = re.compile(r"\d{1,12}[a-z]{0,7}|[a-z]\d{1,12}")
# Where no word changes: into or out of digits, and from a small letter to a capital or back after several.
_JUMP = re.compile(r"(?<=\d)(?=\D)|(?<=\D)(?=\d)|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[a-z])")
# Among thousands of drawn numbers, a few come twice.
_LEAST_UNIQUE = 0.9


class Word(NamedTuple):
    # Without case or punctuation.
    key: str
    # As it is written, after the marks that lead up to it.
    written: str
    is_quantity: bool = False


Words = tuple[Word, ...]


@lru_cache(maxsize=20_000)
def split(name: str) -> Words:
    return tuple(_word(found[1], found[0]) for found in _WORD.finditer(plain(name)))


@lru_cache(maxsize=4096)
def _word(bare: str, whole: str) -> Word:
    return Word(bare.casefold(), whole, bool(_QUANTITY.fullmatch(bare.casefold())))


def written(own: Iterable[Word]) -> str:
    text = re.sub(r"^[\W_]+|(?<=[-_. ])[-_. ]+", "", "".join(word.written for word in own))
    return text if text.count("(") == text.count(")") else " ".join(re.sub(r"[()]", " ", text).split())


def is_filler(text: str) -> bool:
    """True if it has only words such as "fioLogs" and "results", or none."""
    return not any(map(str.isalpha, words("filler", "tool", "repeat_word").removed_from(spaced(text))))


def spaced(text: str) -> str:
    """The text with a space before each capital that begins a word: "No AV Run1", of "NoAVRun1"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d]{2})(?=[A-Z][a-z]{2})", " ", text)


def runs_together(name: str, known: Iterable[str]) -> bool:
    """True if only a capital parts a repeat or a `known` name from the rest: "HeronRun1", but not "CrowdStrike"."""
    if (apart := spaced(name)) == name:
        return False
    phrases = (*known, *words("plain_repeat").found_in(apart))
    return any(without_phrase(name, each) is None and without_phrase(apart, each) is not None for each in phrases)


def unnumbered(text: str) -> str:
    """The text with all numbers alike. Thousands of names then ask the vocabulary only a few questions."""
    return re.sub(r"\d+", "1", text)


def count_up(numbers: Collection[int]) -> bool:
    """True for 1, 2, 3, also with a few missing. But 1, 2, 4 doubles, as loads do."""
    if min(numbers) > 1:
        return False
    doubles = all(number.bit_count() <= 1 for number in numbers)
    return max(numbers) - min(numbers) + 1 <= len(numbers) * (1 if doubles else 1.5)


def are_counters(values: Collection[str]) -> bool:
    """True for numbers that count up, bare or after a letter as in t1, t2 and t3."""
    counters = [found for value in values if (found := re.fullmatch(r"[a-z]?(\d+)", value))]
    return len(counters) == len(values) and count_up({int(found[1]) for found in counters})


def looks_chosen(number: str) -> bool:
    """True of a round number, a power of two or one with a unit. A counter or a clock seldom gives those."""
    return not number.isdecimal() or number.endswith("00") or (int(number) > 32 and int(number).bit_count() == 1)


def telling_words(names: Collection[str], kept: Collection[str] = ()) -> dict[str, Words]:
    """By name, its words without time stamps, numbered repeats and random suffixes. The `kept` keys are no noise."""
    texts = _without_repeats({name: STAMP.sub("", text) for name, text in without_round_times(names).items()})
    rests = without_random_words(set(texts.values()), kept)
    found = {name: split(rests[text]) for name, text in texts.items()}
    found = _with_counters_apart(_without_counting_letters(found, kept), kept)
    return {name: _with_numbered_names(own, kept) for name, own in found.items()}


def without_random_words(names: Collection[str], kept: Collection[str] = ()) -> dict[str, str]:
    """By name, what is left of it without process numbers, drawn letters and the like."""
    found = {name: tuple(word for word in split(_UUID.sub("", name)) if not _is_clock(word.key)) for name in names}
    for place in (-1, 0, -2, 1):
        column = {name: own[place] for name, own in found.items() if -len(own) <= place < len(own)}
        if len(column) == len(found) > 1 and _is_random(list(column.values()), kept):
            found = {name: _without(own, place) for name, own in found.items()}
    return {name: name if own == split(name) else written(own) for name, own in found.items()}


def _without(own: Words, place: int) -> Words:
    return (*own[:place], *own[place:][1:])


def _without_repeats(texts: Mapping[str, str]) -> Mapping[str, str]:
    """The numbers of "batch 32" and "batch 64" are too high to count repeats."""
    expression = words("plain_repeat").expression(" ".join(set(map(unnumbered, texts.values()))))
    repeats = re.compile(expression, re.IGNORECASE)
    numbers = {int(re.sub(r"\D", "", each)[:9]) for text in texts.values() for each in repeats.findall(text)}
    if len(numbers) > 1 and max(numbers) > 2 * len(numbers) + 1:
        return texts
    return {name: repeats.sub("", text) for name, text in texts.items()}


def _is_random(column: Sequence[Word], kept: Collection[str]) -> bool:
    """True if each name has a word of its own here, and these look like process numbers or drawn letters."""
    keys = {word.key for word in column}
    if len(keys) < _LEAST_UNIQUE * len(column) or min(map(len, keys)) < 4 or not keys.isdisjoint(kept):
        return False
    if all(map(str.isdecimal, keys)):
        years_or_sizes = [key for key in keys if re.fullmatch(r"20[0-3]\d", key) or looks_chosen(key[-12:])]
        return 2 * len(years_or_sizes) < len(keys)
    jumps = sum(len(_JUMP.findall(written([word]))) for word in column)
    # In "win10x64" and "win11x64" the letters stay the same.
    letters = {re.sub(r"\d", "", key) for key in keys}
    is_drawn = jumps >= 1.5 * len(keys) and 2 * len(letters) > len(keys)
    return is_drawn and len(set(map(len, keys))) == 1 and len(column[0].key) > 5


def _is_clock(key: str) -> bool:
    """True of the seconds since 1970, which the runs of one batch may share."""
    return key.isdecimal() and len(key) > 8 and not key.endswith("0000") and int(key[:20]).bit_count() > 1


def _without_counting_letters(found: Mapping[str, Words], kept: Collection[str]) -> Mapping[str, Words]:
    """After a job such as "build", the letters a, b and c count its repeats. Two may be the sides of a trial."""
    ends = {name: own[-1].key for name, own in found.items() if own[1:] and own[-2].key in words("job")}
    letters = sorted(set(ends.values()).difference(kept))
    if len(letters) < 3 or letters != list(ascii_lowercase[: len(letters)]):
        return found
    return {name: own[:-1] if ends.get(name) in letters else own for name, own in found.items()}


def _with_counters_apart(found: Mapping[str, Words], kept: Collection[str]) -> dict[str, Words]:
    """The 1 and 2 of "stock1" and "stock2" become words, but the 32 of "NOD32" and the 1 of "vm1" do not."""
    ends = {name: end for name, own in found.items() if own and (end := _NUMBERED.fullmatch(own[-1].key))}
    numbers = defaultdict(set)
    for end in ends.values():
        numbers[end[1]].add(int(end[2]))
    counted = {stem for stem, own in numbers.items() if count_up(own) and not _takes_a_number(stem, kept)}
    apart = dict(found)
    if any(len(numbers[stem]) > 1 for stem in counted):
        for name, end in ends.items():
            if end[1] in counted:
                *others, last = found[name]
                ending = last.key.removeprefix(end[1])
                apart[name] = (*others, _word(end[1], last.written.rpartition(ending)[0]), _word(end[2], ending))
    return apart


def _with_numbered_names(own: Words, kept: Collection[str]) -> Words:
    """The words, with "Vendor 2" or "node 2" as one."""
    for place, (word, after) in enumerate(pairwise(own)):
        is_numbered = after.key.isdecimal() and _takes_a_number(word.key, kept)
        if is_numbered and not (place and own[place - 1].key in words("lacking")):
            return (*own[:place], Word(word.key + after.key, word.written + after.written), *own[place + 2 :])
    return own


def _takes_a_number(key: str, kept: Collection[str]) -> bool:
    """True if a number after this word tells which product or machine it is, and so counts no repeats."""
    return key in words("numbered_product") or (f"{key}1" in words("host_name") and key not in kept)
