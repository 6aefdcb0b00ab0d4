"""What the name of a row or a column says: its unit and direction, its role, and the kind of thing that it names."""

import re
from functools import lru_cache
from typing import NamedTuple

from domain.importing.known_metrics import known_metric
from domain.importing.vocabulary import words
from domain.study.catalogue import known_test, name_key
from domain.study.metrics import JMETER
from domain.study.recipe import ColumnRole
from domain.study.records import Better
from domain.study.units import conversion, direction_of_unit, is_unit

# The roles that a heading can state. Each has the concept "ROLE_heading".
_PLAIN_ROLES: tuple[ColumnRole, ...] = (
    "product", "mode", "hardware", "repeat", "metric", "test", "unit", "better", "value", "status", "date", "remark",
)  # fmt: skip
# By concept, the role and the name of its tag or load.
_ROLES: dict[str, tuple[ColumnRole, str]] = {
    **{f"{role}_heading": (role, "") for role in _PLAIN_ROLES},
    "serial_heading": ("ignore", ""),
    **{f"{tag}_heading": ("tag", tag) for tag in ("tool", "host", "rules", "policy", "version")},
    **{load: ("load", load) for load in ("concurrency", "threads", "copies", "connections")},
    **{f"{size}_size": ("load", f"{size} size") for size in ("block", "file", "data")},
    "offered_load": ("load", ""),
}
_DIRECTIONS: dict[Better, str] = {"higher": "higher", "lower": "lower", "none": "neither"}
_ARROWS: dict[Better, str] = {"higher": "↑", "lower": "↓"}
_METRIC_WORDS = words("duration", "rate", "resource", "mean", "median", "extreme", "percentile", "deviation")

# The mark of a footnote, or a note such as "(mean ± sd)".
_NOTE = re.compile(r"(?<=\S)(?: \{\d\d?\}| \[[\d¹²³⁴-⁹]{1,2}\]| ?※\d?\d?| \([^\d(),]+±[^(),]+\))$")
_MARGIN = re.compile(r"(?<=\w)\W*(?:±|\+/-).*")
_CAMEL_UNIT = re.compile(r"(?<=[a-z])(?<!Per)(?:Sec|Seconds|Ms|Millis|Ns)$")
_BRACKETS = re.compile(r" ?[(\[（]([^()\[\]（）]{1,40})[)\]）]")
# A word that follows an underscore or a space, with any "per" phrase: the ms of wall_ms, or ops_per_sec.
_LATER_WORD = re.compile(r"(?:_|,? (?:in |/ )?)([^\s_,(]+(?:_per_[a-z]+)?)(?=_|\(| \d\d?$|$)")
_BEFORE_SECONDS = re.compile(r"(?:(.+)[_ ])?([A-Za-z]+)(?:_| / )s(?:ec)?")
_SIZE = re.compile(r"(?:([kmgt])(i?))?(b|bits?|bytes?)", re.IGNORECASE)
_LEADING_UNIT = re.compile(r"([^\W_]+_per_[a-z]+)_(\w+)")
# These are units only in brackets: latency_min, option_b, "Total score".
_EVERYDAY_WORDS = ("min", "h", "b", "second", "byte")


class ColumnHeading(NamedTuple):
    name: str
    unit: str = ""
    better: Better | None = None


@lru_cache(maxsize=65536)
def parse_heading(text: str) -> ColumnHeading:
    """Takes a unit and a direction off a name. Brackets that hold no unit stay in it."""
    text = _CAMEL_UNIT.sub(lambda found: f"_{found[0].lower()}", _NOTE.sub("", " ".join(text.split())))
    text, better = without_direction(text)
    for found in reversed(list(_BRACKETS.finditer(text))):
        if is_unit(unit := found[1].rpartition(" in ")[2].strip()):
            return ColumnHeading((text[: found.start()].rstrip("_") + text[found.end() :]).strip(), unit, better)
    if known_metric(text, JMETER):
        return ColumnHeading(text, "", better)
    is_one_word = {" ", "_"}.isdisjoint(text.replace("_per_", ""))
    if is_one_word and _is_measure(whole := text.replace("_per_", " per ")):
        return ColumnHeading(text, whole, better)
    if (last := _BEFORE_SECONDS.fullmatch(text)) and (unit := _rate_of(last[2])) is not None:
        return ColumnHeading(last[1] or text, unit, better) if unit else ColumnHeading(text, "", better)
    if (leading := _LEADING_UNIT.fullmatch(text)) and _is_measure(unit := leading[1].replace("_", " ")):
        return ColumnHeading(leading[2], unit, better)
    for found in reversed(list(_LATER_WORD.finditer(text))):
        unit = found[1].upper() if found[1] in ("kb", "mb", "gb") else found[1].replace("_", " ")
        if _is_measure(unit) and not text[: found.start()].endswith("per") and not text[: found.start()].isdigit():
            name = text if found[0].startswith(" /") else text[: found.start()] + text[found.end() :]
            return ColumnHeading(name, unit, better)
    return ColumnHeading(text, "", better)


def _rate_of(word: str) -> str | None:
    """The rate that a word before "_s" or "/ s" gives, as req does. None for a time, and empty if it may be either."""
    if size := _SIZE.fullmatch(word):
        are_bits = "bit" in word.lower() or (word.endswith("b") and not word.islower())
        return f"{(size[1] or '').upper()}{size[2] or ''}{'bit' if are_bits else 'B'}/s"
    if word in words("counted"):
        return f"{word}/s"
    return "" if re.search(r"[^su]s$", word) and word not in words("duration") else None


def _is_measure(word: str) -> bool:
    """True for the unit of a time, a rate or a size, where it cannot be an ordinary word."""
    is_unit_word = (direction_of_unit(word) or conversion(word, "B")) and word.casefold() not in _EVERYDAY_WORDS
    return bool(is_unit_word) and word != "S"


def without_direction(text: str) -> tuple[str, Better | None]:
    """The text less its "lower is better", and what that says. A text that says both tells neither."""
    if not (words("is_better").found_in(text) or any(arrow in text for arrow in _ARROWS.values())):
        return text, None
    said = []
    for better, arrow in _ARROWS.items():
        phrase = f"{words(better).expression(text)} ?{words('is_better').expression(text)}|{arrow}"
        rest, found = re.subn(rf"[,;、]? ?(?:[(\[（](?:{phrase})[)\]）]|{phrase})", "", text, flags=re.IGNORECASE)
        if found:
            said.append((rest.strip(" -") or text, better))
    return said[0] if len(said) == 1 else (text, None)


def parse_direction(cell: str) -> Better | None:
    named = (better for better, concept in _DIRECTIONS.items() if cell in words(concept))
    return next(named, None) or without_direction(cell)[1]


@lru_cache(maxsize=4096)
def role_of(heading: str) -> tuple[ColumnRole, str] | None:
    """The role that a heading states, and the name of the tag or load."""
    name = _BRACKETS.sub("", heading).strip()
    if name in words("sample_size", "job"):
        return None
    candidates = [name]
    if not name.isascii():
        # Japanese and Korean may give the English in brackets, and a compound ends in the word that says what it is.
        stem = name.rstrip("名명数수 ")
        candidates += [*_BRACKETS.findall(heading), stem, stem[-3:].strip(), stem[-2:]]
    return next((role for each in candidates for concept, role in _ROLES.items() if each in words(concept)), None)


@lru_cache(maxsize=65536)
def is_statistic(name: str) -> bool:
    """True for "mean", "P50 (median)" and "Std dev"."""
    return _BRACKETS.sub("", name).rstrip(".") in words("mean", "median", "total", "extreme", "percentile", "spread")


@lru_cache(maxsize=65536)
def is_metric(name: str) -> bool:
    """True if the name says how something was measured, whether or not it also says what."""
    says_how = known_metric(name) or _METRIC_WORDS.found_in(name) or _is_measure(name)
    return is_statistic(name) or bool(says_how and not known_test(name) and not name[:1].isdigit())


@lru_cache(maxsize=65536)
def work_in(name: str) -> str:
    """The "Build" of "Build time". Empty for a name such as "Mean response time", and for counts and resources."""
    if known_test(name) or (name[:1].isdigit() and not is_statistic(name)):
        return name
    if known_metric(name) or is_statistic(name) or words("count").found_in(name):
        return ""
    rest = " ".join(word for word in name.replace("_", " ").split() if not _is_measure(word.strip("()")))
    rest = words("measuring").removed_from(_METRIC_WORDS.removed_from(rest)).strip(" /%")
    return rest if any(map(str.isalpha, rest)) else ""


def is_plain_metric(name: str) -> bool:
    """True if the name says how something was measured and nothing of what, as "Mean latency" does."""
    return is_metric(name) and not work_in(name)


def names_of_column(index: int, heading: str) -> tuple[str, ...]:
    """The keys by which a user may call a column: its heading, that without its unit, and "column 3"."""
    return name_key(heading), name_key(parse_heading(heading).name), f"column {index + 1}"


def is_deviation(name: str) -> bool:
    """True for "sd" and "Time stddev", but not for "Time (mean ± sd)"."""
    return bool(words("deviation").found_in(name)) and not _MARGIN.search(name)


@lru_cache(maxsize=65536)
def is_spread(name: str) -> bool:
    """True for a deviation, a range or a count of runs."""
    is_named = words("deviation", "uncertainty").found_in(name) and not _MARGIN.search(name)
    return bool(is_named) or _BRACKETS.sub("", name) in words("spread")
