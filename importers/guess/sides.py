"""Finds the titles that name products, such as "Without agent" and the titles beside it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile

from domain.importing.captions import parse_caption
from domain.importing.halves import side_and_rest
from domain.importing.names import could_be_baseline
from domain.study import PRODUCT
from domain.study.catalogue import name_key
from importers.blocks.places import Title
from importers.guess.placed import PlacedBlock, rivals_among, told_apart_by_prose

_NUMBER = re.compile(r"\d+(?:st|nd|rd|th)?")


def is_side(title: str, named: set[str]) -> bool:
    """True if the title is a name that the user gave, or says that a product is there or is not."""
    caption = parse_caption(title)
    return caption.is_condition or name_key(caption.name) in named - {""}


def bring_out_sides(blocks: Sequence[PlacedBlock], named: set[str]) -> None:
    """Cuts like titles down to the sides in them: "with VPN" of "Copy with VPN", and "Wren" of "Wren - Laptop"."""
    siblings = defaultdict(set)
    for block in blocks:
        for depth, title in enumerate(block.place.path):
            siblings[block.place.path[:depth], title.style].add(title)
    changed: dict[Title, tuple[Title, ...]] = {}
    for titles in siblings.values():
        changed |= _in_two(titles, named) or _shortened(titles, named)
    for block in blocks:
        path = (new for title in block.place.path for new in changed.get(title, (title,)))
        block.place = block.place._replace(path=tuple(path))


def _in_two(titles: Collection[Title], named: set[str]) -> dict[Title, tuple[Title, ...]]:
    """Where each title names a product and something else, that becomes a title above it."""
    if not named.isdisjoint(name_key(title.text) for title in titles):
        return {}
    cut = side_and_rest([title.text for title in titles], lambda name: is_side(name, named))
    return {t: (Title(cut[t.text][1], f"{t.style} rest"), Title(cut[t.text][0], t.style)) for t in titles if cut}


def _shortened(titles: Collection[Title], named: set[str]) -> dict[Title, tuple[Title, ...]]:
    """Without the words that they all begin with, numbers aside, if that tells more."""
    columns = zip(*(_NUMBER.sub("0", title.text).split() for title in titles), strict=False)
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
    rests = {title: title._replace(text=" ".join(title.text.split()[shared:])) for title in titles}
    tells_more = all(rest.text for rest in rests.values()) and _telling(rests.values(), named) > _telling(titles, named)
    return {title: (rest,) for title, rest in rests.items() if tells_more}


def _telling(titles: Collection[Title], named: set[str]) -> tuple[bool, bool]:
    """Whether one of the titles is a known name, and whether two are sides. True outranks False."""
    is_known = not named.isdisjoint(name_key(title.text) for title in titles)
    return is_known, sum(parse_caption(title.text).is_condition for title in titles) > 1


def name_products(blocks: Sequence[PlacedBlock], products: set[str], named: set[str]) -> None:
    """A title names a product if it is one of these, or stands beside one like "No agent" over the same results."""
    sides = {block: [title for title in block.place.path if is_side(title.text, named)][-1:] for block in blocks}
    for rivals in rivals_among(blocks, whatever_tags=True):
        names = _names_of_sides(rivals, sides)
        products |= names if len(names) > 1 else set()
    for block in blocks:
        if found := [name for name in block.titles() if name in products]:
            block.tags[PRODUCT] = found[-1]
        elif sides[block] and could_be_baseline(name := parse_caption(sides[block][0].text).name):
            block.suggested[PRODUCT] = name


def _names_of_sides(rivals: Sequence[PlacedBlock], sides: Mapping[PlacedBlock, Sequence[Title]]) -> set[str]:
    """The titles that name a side, and for a block that has none, its title at the same depth as those."""
    styles = {title.style for each in rivals for title in sides[each]}
    # A title over all of them, or over blocks that prose tells apart, names what they have in common.
    shared = set(rivals[0].place.path).intersection(*(each.place.path for each in rivals))
    by_prose = told_apart_by_prose(rivals)
    names: set[str] = set()
    for block in rivals:
        alike = [title for title in block.place.path if title.style in styles and title not in shared]
        titles = sides[block] or ([] if block in by_prose else alike)
        names.update(parse_caption(title.text).name for title in titles[-1:])
    return names - {""}
