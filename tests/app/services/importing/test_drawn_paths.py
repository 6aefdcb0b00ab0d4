"""Draws products, tests, loads and repeats, lays them out as paths under made-up words, and reads them back."""

import random
import string
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from app.services.importing.drafts import ImportDraft
from app.services.importing.plans import ImportOptions
from domain.importing.names import spelling_key
from domain.study import Study
from importers import Document

CONTENTS = [
    "This is ApacheBench, Version 2.3 \nDocument Path: /a\nRequests per second: {figure} [#/sec] (mean)\n",
    "This is ApacheBench, Version 2.3 \nDocument Path: /{test}\nRequests per second: {figure} [#/sec] (mean)\n",
    "real {figure}\nuser 0.50\nsys 0.10\n",
    "Run,Time (s)\n1,{figure}\n",
    "Test,Time (s)\nBoot,{figure}\n",
]


class Cell(NamedTuple):
    product: str
    test: str
    load: str


def word(rng):
    return "".join(rng.choice("bdfgjklmvz") + rng.choice("aeiou") for _ in range(3))


def words(rng, count):
    return ["-".join(word(rng) for _ in range(rng.choice([1, 1, 2]))) for _ in range(count)]


def draw(rng):
    """The baseline's name, the documents, and the cell of each figure."""
    products = words(rng, rng.randint(2, 4))
    if rng.random() < 0.3:
        products.append(f"{rng.choice(products)}-{word(rng)}")
    tests = rng.choice([[""], words(rng, 2), words(rng, 3)])
    loads = rng.choice([[""], [""], ["1000", "5000"], ["1", "2", "4"], ["4k", "128k"]])
    repeat = rng.choice(
        [
            lambda n: f"run{n}",
            lambda n: f"rep-{n}",
            lambda n: f"{n}",
            lambda n: f"{rng.randrange(10**9, 2 * 10**9)}",
            lambda n: "".join(rng.choices(string.ascii_letters + string.digits, k=8)),
            lambda n: f"20260301_{rng.randint(10, 23)}{rng.randint(10, 59)}{rng.randint(10, 59)}",
        ]
    )
    order = ["product", *(["test"] if tests[0] else []), *(["load"] if loads[0] else [])]
    rng.shuffle(order)
    for _ in range(rng.randint(0, 2)):
        order.insert(rng.randint(0, len(order)), word(rng))
    mark = rng.choice("-_.")
    marks = [rng.choice([mark, mark, "/"]) for _ in order]
    # Numbers with a point between them are a version.
    marks[-1] = marks[-1].replace(".", "_")
    pattern = "".join(
        (f"{{{each}}}" if each in Cell._fields else each) + own for each, own in zip(order, marks, strict=True)
    )
    pattern += "{repeat}" + rng.choice([".txt", ".txt", "/out.txt"])
    content = rng.choice(CONTENTS)
    documents, cells = [], {}
    for *parts, number in product(products, tests, loads, range(1, rng.randint(2, 4))):
        cell = Cell(*parts)
        figure = 100.25 + len(cells)
        cells[figure] = cell
        path = "in/" + pattern.format(**cell._asdict(), repeat=repeat(number))
        documents.append(Document.of(path, content.format(figure=figure, test=cell.test).encode()))
    rng.shuffle(documents)
    return products[0], documents, cells


def outcome(seed, *, is_named):
    """Whether the reading is "right", keeps like runs "apart", is "told" to be lacking, or is "wrong" in silence."""
    baseline, documents, cells = draw(random.Random(seed))
    draft = ImportDraft.of(Study(), documents, paths=[Path("in")])
    if is_named:
        draft = replace(draft, options=ImportOptions({"product": baseline}, baseline=True))
    plan, _ = draft.plan()
    pools, places, names = defaultdict(set), defaultdict(set), defaultdict(set)
    for run in plan.runs:
        for measured in (each for each in run.named_record.measurements if each.value in cells):
            cell = cells[measured.value]
            tags = {key: value for key, value in run.tags.items() if key not in ("repeat", "date")}
            pools[frozenset(tags.items()), measured.test, measured.load].add(cell)
            name = tags.pop("product", "")
            names[name].add(cell.product)
            places[frozenset(tags.items()), measured.test, measured.load].add(cell[1:])
    if any(len(own) > 1 for own in pools.values()):
        return "wrong"
    has_products = len(names) == len({cell.product for cell in cells.values()}) == sum(map(len, names.values()))
    is_grid = len(pools) == len(set(cells.values())) and len(places) * len(names) == len(pools)
    if not is_named:
        return "right" if has_products and is_grid else "apart"
    chosen = dict(plan.baseline).get("product")
    if chosen and (spelling_key(chosen) != spelling_key(baseline) or names[chosen] != {baseline}):
        return "wrong"
    if chosen and has_products and all(len(own) == 1 for own in places.values()):
        if is_grid:
            return "right"
        if len(places) * len(names) == len(pools):
            return "apart"
    return "told" if any("compared" in each.message for each in plan.problems) else "wrong"


def test_given_the_baselines_name_nearly_all_are_right_and_none_is_wrong_in_silence():
    found = {seed: outcome(seed, is_named=True) for seed in range(60)}
    assert [seed for seed in found if found[seed] == "wrong"] == []
    assert list(found.values()).count("right") >= 57


def test_without_it_unlike_runs_are_never_pooled():
    found = {seed: outcome(seed, is_named=False) for seed in range(60)}
    assert [seed for seed in found if found[seed] == "wrong"] == []
    assert list(found.values()).count("right") >= 30
