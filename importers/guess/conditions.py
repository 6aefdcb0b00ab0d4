"""Turns the places of a document's blocks into tags, loads and test names. Blocks are repeats only where it says so."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from domain.importing.blocks import PossibleAnswer
from domain.importing.names import could_be_baseline, only_says_unprotected
from domain.importing.restatements import summaries_among
from domain.importing.vocabulary import words
from domain.study import HARDWARE, MODE, PRODUCT
from domain.study.catalogue import name_key
from domain.text import wording
from importers.blocks.places import CAPTION
from importers.guess.placed import PlacedBlock, result_key, rivals_among, told_apart_by_prose
from importers.guess.sides import bring_out_sides, name_products
from importers.reading import Reading

_LONGEST_NAME = 60
_TRIALS = (
    PossibleAnswer("separate", "A separate trial: its figures are compared only with each other"),
    PossibleAnswer("same", "The same trial: one baseline serves both"),
)


def settle(blocks: Sequence[PlacedBlock], reading: Reading) -> None:
    """Gives each block that was read the tags and the test that its place calls for."""
    read = [each for each in blocks if not each.unread]
    for block in read:
        _apply_roles(block, dict(reading.options.recipe.headings))
    _name_modes([each for each in read if MODE not in each.tags])
    _separate_trials(read, reading)
    named = set(map(name_key, (*reading.options.baselines, reading.options.product)))
    _join_baselines(read, named, reading)
    compared = {name for block in read for name in block.products()}
    unnamed_sides = [each for each in read if not each.names_products]
    bring_out_sides(unnamed_sides, named | set(map(name_key, compared)))
    name_products(unnamed_sides, compared, named)
    if len(blocks) > 1:
        read = _without_summaries(read, reading)
        _name_tests(_without_tests([each for each in read if each.names_products]), reading.options.test)
    _name_shared_tests([each for each in unnamed_sides if PRODUCT in each.tags and not each.names_tests])
    _tag_rivals(read, reading)


def _without_summaries(blocks: Sequence[PlacedBlock], reading: Reading) -> list[PlacedBlock]:
    """Leaves unread the tables that only give the means of others, unless the user has included them."""
    summaries = summaries_among({block: block.figures() for block in blocks})
    for block in (each for each in blocks if each in summaries and not each.is_included):
        block.unread = "it gives the means of the repeats in other tables"
        block.observations = ()
        for index, grid in enumerate(reading.grids):
            if grid.line == block.first:
                reading.grids[index] = replace(grid, recipe=replace(grid.recipe, counts=False), unread=block.unread)
    return [block for block in blocks if not block.unread]


def _name_shared_tests(blocks: Sequence[PlacedBlock]) -> None:
    """Where titles name the products, the other titles name tests if several products share them."""
    names = dict(zip(blocks, _distinctions(blocks), strict=True))
    products = Counter(name for name, _ in {(name, block.tags[PRODUCT]) for block, name in names.items()})
    for block, name in names.items():
        block.test = name if products[name] > 1 else ""


def _name_tests(blocks: Sequence[PlacedBlock], given: str) -> None:
    """Tables that compare products without saying at what are each of the test that their titles name."""
    for block, name in zip(blocks, _distinctions(blocks), strict=True):
        if given:
            block.test = f"{given}: {name}" if name else ""
        else:
            block.test = name or _shortened("".join(block.titles(lambda title: title.is_heading)[-1:]))


def _without_tests(blocks: Sequence[PlacedBlock]) -> list[PlacedBlock]:
    """Those that name no test, and those whose tests are only what the former call their metrics."""
    metrics = {found.metric for each in blocks for found in each.observations}
    return [
        each for each in blocks if not each.names_tests or any(found.test in metrics for found in each.observations)
    ]


def _apply_roles(block: PlacedBlock, roles: Mapping[str, str]) -> None:
    """The titles whose role the user chose leave its place, so that nothing more is guessed of them."""
    for title in block.place.path:
        if (role := roles.get(title.style, "ignore")) != "ignore":
            block.take_title(title.text, title.style if role == "tag" else role)
    block.place = block.place._replace(path=tuple(each for each in block.place.path if each.style not in roles))


def _name_modes(blocks: Sequence[PlacedBlock]) -> None:
    """A mode that holds for the whole document is only suggested, so that the user's own name for it wins."""
    modes = {block: next((each.mode for each in block.captions() if each.mode), "") for block in blocks}
    differ = len(set(modes.values())) > 1
    for block in filter(modes.get, blocks):
        (block.tags if differ else block.suggested)[MODE] = modes[block]


def _separate_trials(blocks: Sequence[PlacedBlock], reading: Reading) -> None:
    """Renames the tests of a table that is a comparison of its own, since a run without a baseline would take any."""
    holders: dict[Hashable, PlacedBlock] = {}
    products = {block: [*map(name_key, block.products())] for block in blocks if block.names_tests and blocks[1:]}
    for block in (block for block, own in products.items() if len(set(own)) > 1):
        setting = (*block.tags.items(), block.test, block.load())
        earlier = dict.fromkeys(holders.setdefault((setting, result_key(o)), block) for o in block.observations)
        apart = [each for each in earlier if _are_apart(products[block], products[each])]
        if not apart:
            continue
        key = f"trial:{block.first}"
        other = f"the one in line {apart[0].first}"
        text = f"Is this table of the same trial as {other}, which has the same tests?"
        if not (answer := reading.ask(key, text, _TRIALS, block.first)):
            said = f"this table has the tests of {other} but other products, so its tests are named apart"
            reading.warn(f"{said}: to compare the two tables, give --answer {key}=same", block.first)
        title = next((text for text in reversed(block.path) if text not in apart[0].path), f"line {block.first}")
        for found in block.observations if answer != "same" else ():
            found.test = f"{found.test} ({_shortened(title)})"


def _are_apart(own: Sequence[str], other: Sequence[str]) -> bool:
    """True if the products differ, and the two share none that may be a baseline: one named so, or the first."""
    references = [{each[0], *filter(could_be_baseline, set(each))} for each in (own, other)]
    return set(own) != set(other) and not set.intersection(*references)


def _join_baselines(blocks: Sequence[PlacedBlock], named: set[str], reading: Reading) -> None:
    """Where the user has named "No agent" as the baseline, another table's "Without agent" is that baseline too."""
    bare = {block: list(filter(only_says_unprotected, block.products())) for block in blocks}
    baseline = next((name for own in bare.values() for name in own if name_key(name) in named), None)
    # Names that stand side by side in any table are two things.
    distinct = {name for own in bare.values() if len(own) > 1 for name in own}
    for block, own in bare.items():
        if baseline and own and own[0] not in distinct and name_key(own[0]) not in named:
            reading.warn(f"{own[0]!r} is taken to be the baseline, {baseline!r}", block.first)
            block.rename_product(own[0], baseline)


def _tag_rivals(blocks: Sequence[PlacedBlock], reading: Reading) -> None:
    """Keeps blocks with the same results apart: as what their titles name, or else by a tag."""
    added = defaultdict(list)
    for rivals in rivals_among(blocks):
        names = _distinctions(rivals)
        role = _role_of_titles(rivals, names, reading)
        for block, name in zip(rivals, names if any(names) else _set_up_names(rivals), strict=True):
            if role:
                block.take_title(name, role)
            elif name:
                tag = "section" if block.records else "table"
                block.tags[tag] = name
                added[tag].append(repr(name))
                if not block.names_products and PRODUCT not in block.tags:
                    block.suggested[PRODUCT] = name
    for tag, names in added.items():
        said = f"the same results stand under {wording.listing(names)}: the tag {tag!r} keeps them apart"
        remedy = "; to say what these are, give --answer titles=product, =hardware or =test"
        reading.warn(said + remedy if all(each.is_compared for each in blocks) else said)


def _role_of_titles(rivals: Sequence[PlacedBlock], names: Sequence[str], reading: Reading) -> str:
    """What the titles of like comparisons name. Empty if neither the user nor their words tell."""
    if not all(each.is_compared for each in rivals):
        return ""
    if answer := reading.answer("titles", ("test", HARDWARE, PRODUCT)):
        return answer
    if all(map(words("test_heading", "job", "operation").found_in, names)) and not any(each.test for each in rivals):
        return "test"
    if any(map(words("hardware").covers, names)):
        return HARDWARE
    # A baseline that the user has named as a product must stay one.
    are_sides = all(each.unnamed_side for each in rivals) and not (reading.options.product or reading.options.baselines)
    return PRODUCT if are_sides and any(map(words("vendor").found_in, names)) else ""


def _distinctions(blocks: Sequence[PlacedBlock]) -> list[str]:
    """The shortest names that tell them apart: by headings, else with labels, captions and then the prose above."""
    by_prose = told_apart_by_prose(blocks)
    choices = [
        [each.titles(lambda title: title.is_heading) for each in blocks],
        [each.titles(lambda title: title.style != CAPTION) for each in blocks],
        [(*each.titles(), each.place.lead_in) if each in by_prose else each.titles() for each in blocks],
    ]
    paths = max(choices, key=lambda choice: len({name_key(" / ".join(path)) for path in choice}))
    common = set.intersection(*({*map(name_key, path)} for path in paths or [()]))
    names: dict[str, str] = {}
    taken = set()
    for path in paths:
        if (key := name_key(" / ".join(path))) not in names:
            own = [text for text in path if text and name_key(text) not in common and text not in words("filler")]
            name = " / ".join(map(_shortened, own or path[-1:])) or "untitled"
            names[key] = f"{name} ({len(names) + 1})" if name_key(name) in taken else name
            taken.add(name_key(name))
    return [names[name_key(" / ".join(path))] if len(names) > 1 else "" for path in paths]


def _set_up_names(blocks: Sequence[PlacedBlock]) -> list[str]:
    """The words in which their set-up commands differ, if they all have such. Numbers alone set nothing apart."""
    commands = [dict.fromkeys(re.findall(r"[^\W\d][\w.=/-]*", re.sub(r"\d", "", each.set_up))) for each in blocks]
    shared = set(commands[0]).intersection(*commands)
    names = [_shortened(" ".join(word for word in own if word not in shared)) for own in commands]
    return names if all(commands) else [""] * len(blocks)


def _shortened(text: str) -> str:
    return text.rstrip(":：.。") if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1].rstrip()}…"
