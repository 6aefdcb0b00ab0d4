"""A block with its place in the document, and which blocks give the same results."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from domain.importing.captions import Caption, parse_caption
from domain.importing.names import could_be_baseline
from domain.importing.restatements import StatedFigure
from domain.importing.vocabulary import words
from domain.study import HARDWARE, MODE, PRODUCT, REPEAT
from domain.study.catalogue import UNIXBENCH, name_key
from domain.study.records import Load, Record, make_load
from importers.blocks.places import BlockPlace, Title
from importers.tables.observations import Observation


@dataclass(eq=False)
class PlacedBlock:
    """A tool's output, which has records, or a part of a table, which has observations."""

    first: int
    # The line of its first figures.
    body: int
    last: int
    format: str
    records: Sequence[Record] = ()
    observations: Sequence[Observation] = ()
    unread: str = ""
    switchable: bool = True
    # The user has chosen that it counts.
    is_included: bool = False
    names_products: bool = False
    names_tests: bool = True
    # The lines above a tool's command, in the same piece of code.
    set_up: str = ""
    place: BlockPlace = field(default_factory=BlockPlace)
    # The titles above it as they are written.
    path: tuple[str, ...] = ()
    # What its place says of its results. What the block itself states wins.
    tags: dict[str, str] = field(default_factory=dict)
    suggested: dict[str, str] = field(default_factory=dict)
    test: str = ""

    @property
    def is_compared(self) -> bool:
        """True for a table that has several products, or whose title names one."""
        return len(self.products()) > 1 or bool(self.observations and PRODUCT in self.tags)

    @property
    def unnamed_side(self) -> str:
        """The "With" of a table that sets only that against "Without". Empty for any other."""
        protected = [name for name in self.products() if not could_be_baseline(name)]
        return protected[0] if len(protected) == 1 and words("switched_on", "protection").covers(protected[0]) else ""

    def take_title(self, text: str, role: str) -> None:
        """Makes a title its test, or the value of the tag that `role` names."""
        if role == "test":
            self.test = text
            self.names_tests = True
            return
        if role == PRODUCT and self.unnamed_side:
            # Its sides are that product's modes, so that each product is set against its own baseline.
            for found in self.observations:
                found.tags = tuple((MODE if key == PRODUCT else key, name) for key, name in found.tags)
        self.tags[role] = text
        self.names_products = self.names_products or role == PRODUCT

    def rename_product(self, old: str, new: str) -> None:
        for found in self.observations:
            found.tags = tuple((PRODUCT, new) if tag == (PRODUCT, old) else tag for tag in found.tags)

    def captions(self) -> list[Caption]:
        """Those of its titles, nearest first."""
        return [parse_caption(title.text) for title in reversed(self.place.path)]

    def load(self) -> Load:
        stated = {key: value for caption in self.captions()[::-1] for key, value in caption.load}
        tools = chain((run.tool for run in self.records), (found.tool for found in self.observations))
        # What runs side by side in UnixBench is copies of a test, whatever a caption calls it.
        if "concurrency" in stated and UNIXBENCH in tools:
            stated.setdefault("copies", stated.pop("concurrency"))
        return make_load(stated)

    def titles(self, wanted: Callable[[Title], bool] = lambda title: True) -> tuple[str, ...]:
        """What its titles say beside a load, a repeat or its product."""
        names = (parse_caption(title.text).name for title in self.place.path if wanted(title))
        return tuple(name for name in names if name and name != self.tags.get(PRODUCT) and name not in words("again"))

    def prose(self) -> str:
        """The paragraph above it. A program's own sentences differ from run to run in their timings alone."""
        return re.sub(r"\d+[.:]\d+", "", self.place.lead_in)

    def products(self) -> list[str]:
        """Those that its own rows or columns name, in order."""
        return list(dict.fromkeys(name for found in self.observations for key, name in found.tags if key == PRODUCT))

    def figures(self) -> list[StatedFigure]:
        """Those of its table that have a direction."""
        figures = []
        for found in (found for found in self.observations if found.better != "none"):
            tags = self.tags | dict(found.tags)
            result = (found.test, found.metric, found.load, *(tag for tag in found.tags if tag[0] != REPEAT))
            figures.append(StatedFigure(name_key(tags.get(PRODUCT) or tags.get(MODE, "")), result, found.value))
        return figures

    def results(self) -> set[Hashable]:
        """A key for each result. Those with equal keys would be pooled."""
        logged = {(run.tool, m.test, m.metric, m.load) for run in self.records for m in run.measurements}
        return {*logged, *((result_key(found), found.condition) for found in self.observations)}


def result_key(found: Observation) -> Hashable:
    """One baseline is meant to serve every mode, so a table of another mode is not held against it."""
    tags = (tag for tag in found.condition if tag[0] in (MODE, HARDWARE))
    return found.tool, name_key(found.test), name_key(found.metric), found.load, *tags


def rivals_among(blocks: Sequence[PlacedBlock], *, whatever_tags: bool = False) -> list[list[PlacedBlock]]:
    """Groups of blocks that give the same results, directly or by way of a third."""
    groups = {block: [block] for block in blocks}
    holders: dict[Hashable, PlacedBlock] = {}
    for block in blocks if len(blocks) > 1 else ():
        tags = sorted((key, value.casefold()) for key, value in block.tags.items())
        setting = () if whatever_tags else (*tags, block.test, block.load())
        for holder in {holders.setdefault((setting, result), block) for result in block.results()}:
            smaller, larger = sorted((groups[block], groups[holder]), key=len)
            if smaller is not larger:
                larger += smaller
                groups |= dict.fromkeys(smaller, larger)
    distinct = {group[0]: group for group in groups.values() if len(group) > 1}
    return [sorted(group, key=lambda block: block.first) for group in distinct.values()]


def told_apart_by_prose(blocks: Sequence[PlacedBlock]) -> set[PlacedBlock]:
    """Those that have the titles and the load of another, but a different paragraph above them."""
    paragraphs = defaultdict(set)
    for block in blocks:
        paragraphs[block.titles(), block.load()].add(block.prose())
    return {block for block in blocks if len(paragraphs[block.titles(), block.load()]) > 1}
