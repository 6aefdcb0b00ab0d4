"""What a title, a caption or a label says of the figures below it."""

import re
from functools import lru_cache
from typing import NamedTuple

from domain.importing.headings import without_direction
from domain.importing.names import could_be_baseline
from domain.importing.vocabulary import plain, words
from domain.study.records import Better, Load, make_load
from domain.study.units import direction_of_unit

_LOADS = ("copies", "threads", "concurrency", "connections")
_MODES = {"on_access": "on-access", "on_demand": "on-demand", "real_time_scan": "real-time"}
# A longer text is a sentence.
_LONGEST_CONDITION = 60
_SEVERAL = re.compile(r"\d ?(?:[,/~〜、と-]|to|and|or|vs\.?|から) ?\d")
_SAMPLE_SIZE = re.compile(
    r"\bn ?= ?(\d{1,7})\b|\b(?:of|over) (\d{1,7}) (?:runs|trials|repeats|executions)"
    r"|(\d{1,7}) ?[回회](?:の平均|測定|実行| 평균| 반복)",
    re.IGNORECASE,
)


class Caption(NamedTuple):
    # What remains once the load and the repeat are taken out.
    name: str
    load: Load = ()
    mode: str = ""
    repeat: str = ""
    unit: str = ""
    better: Better | None = None
    # How many values each figure is the mean of, and whether it speaks of their standard deviation.
    n: int = 0
    names_deviation: bool = False

    @property
    def is_condition(self) -> bool:
        """True if the name says that a product is there or is not: "Without agent", "SELinux enforcing"."""
        if len(self.name) > _LONGEST_CONDITION or words("against").found_in(self.name):
            return False
        off = could_be_baseline(self.name) or bool(words("switched_off", "absent").found_in(self.name))
        on = bool(words("switched_on").found_in(self.name.replace("비활성", "")))
        # "With the agent disabled" is one side, and 有効と無効 both.
        return off != on or (off and self.name.isascii())


@lru_cache(maxsize=4096)
def parse_caption(text: str) -> Caption:
    """What a caption says of its results. A caption that names two modes or several loads tells neither."""
    whole = " ".join(plain(text).split())
    name = whole
    loads = loads_in(whole)
    for found in loads.values():
        name = _without(name, found[0])
    if numbered := _number_of_repeat(name):
        name = _without(name, numbered[0])
    modes = [mode for concept, mode in _MODES.items() if words(concept).found_in(name)]
    sizes = {int("".join(found.groups(""))) for found in _SAMPLE_SIZE.finditer(whole)}
    undirected, better = without_direction(whole)
    return Caption(
        name,
        load=make_load({key: "".join(found.groups("")) for key, found in loads.items()}),
        mode=modes[0] if len(modes) == 1 else "",
        repeat="".join(numbered.groups("")) if numbered else "",
        unit=_unit(undirected),
        better=better,
        n=sizes.pop() if len(sizes) == 1 else 0,
        names_deviation=bool(words("deviation").found_in(name)),
    )


def loads_in(name: str) -> dict[str, re.Match[str]]:
    """By the kind of load, where the name states it. One of the match's groups is its number."""
    loads = {}
    for key in _LOADS if words(*_LOADS).found_in(name) else ():
        found = _counts_of(key, name)
        if len(found) == 1 and not _SEVERAL.search(name, max(0, found[0].start() - 6), found[0].end() + 6):
            loads[key] = found[0]
    return loads


def _counts_of(concept: str, name: str) -> list[re.Match[str]]:
    """Finds "4 threads" and "threads: 4", but not "thread 4"."""
    word = words(concept).expression(name)
    before = rf"(?<![a-z\d.])(\d{{1,7}})[ -]?{word}"
    after = rf"{word} ?[数수]?(?: ?[:=] ?|(?<=[s数수度]) ?|(?<=cy) )(\d{{1,7}})(?![\w.])"
    return list(re.finditer(f"{before}|{after}", name, re.IGNORECASE))


def _number_of_repeat(name: str) -> re.Match[str] | None:
    """Finds "run 2 of 3", "2回目" and "#2"."""
    word = words("repeat_word").expression(name)
    numbered = rf"{word}[ _]?#?(\d+)(?: ?(?:of|/) ?\d+)?\b|(\d+) ?(?:回目|회차|번째)|^#?(\d+)(?:st|nd|rd|th)?$"
    return re.search(numbered, name, re.IGNORECASE)


def _without(text: str, part: str) -> str:
    rest = re.sub(r"\(\W*\)|\[\W*\]", "", text.replace(part, "", 1))
    return " ".join(rest.split()).strip(" ,:;-/、")


def _unit(text: str) -> str:
    """The one time or rate that stands after "in", in brackets or at the end. Sizes are those of the work."""
    unit = r"([^\s,、。.:;()\[\]]+(?: per \w+)?)"
    places = rf"{words('unit_lead').expression(text)} ?{unit}|[(\[]{unit}[,)\]]|(?:^|[:,] ){unit}\.?$"
    stated = ("".join(found).removesuffix("です") for found in re.findall(places, text, re.IGNORECASE))
    units = {unit for unit in stated if direction_of_unit(unit) and unit.casefold() not in ("min", "h", "second")}
    return units.pop() if len(units) == 1 else ""
