"""Says what the heading of each column of figures names: a product, a test, a metric, a load or a repeat."""

import re
from collections.abc import Mapping, Sequence

from domain.importing.captions import parse_caption
from domain.importing.headings import is_metric
from domain.importing.names import could_be_baseline, words_of
from domain.importing.vocabulary import words
from domain.study.recipe import FIGURE_ROLES
from domain.study.records import make_load
from importers.guess.fields import TableField, is_numbering, with_role
from importers.guess.products import ProductAxis

_NUMBERED = re.compile(r"(.*?\S)[ _#-]*(?<![\d.])(\d{1,2})")
_SETTING = re.compile(r"([^\W\d][\w ]*?) ?= ?(\d\S*)")


def name_figures(fields: Sequence[TableField], header: ProductAxis | None, across: str) -> None:
    """Labels each column of figures with what its heading says. `header` has the products, if the headings do."""
    figures = with_role(fields, *FIGURE_ROLES)
    repeats = numbered_repeats([each.heading.name for each in figures], of_products=bool(header))
    side = "mode" if with_role(fields, "product") else "product"
    of_rest = across if across in ("test", "mode", "hardware", "repeat") else ""
    if header and header.has_modes:
        of_rest = "mode"
    for field in figures:
        if field.given and (field.given.labels or field.given.load):
            field.labels = field.given.labels
            field.load = field.given.load
        else:
            field.labels = tuple(_labels_of(field, header, repeats, side, of_rest).items())
    if side == "mode":
        _find_own_baselines(figures)
        _find_before_and_after(figures)


def _labels_of(
    field: TableField, header: ProductAxis | None, repeats: Mapping[str, tuple[str, str]], side: str, of_rest: str
) -> dict[str, str]:
    """`side` is the role of the header's products, and `of_rest` that of what else a heading says, if it is known."""
    name, repeat = repeats.get(field.heading.name, (field.heading.name, ""))
    labels = {"repeat": repeat} if repeat else {}
    if header and name and field.role != "resource" and field.origin != "stated":
        labels[side], name = header.parts.get(field.heading.name, (name, ""))
    if field.role == "baseline":
        # Applying the recipe names its product.
        labels.pop("product", None)
    if name and of_rest:
        labels.setdefault(of_rest, name)
    elif name and name not in words("value_heading"):
        labels |= _meaning_of(name, field, beside_products=bool(header))
    return labels


def _meaning_of(name: str, field: TableField, *, beside_products: bool) -> dict[str, str]:
    """The label that what is left of a heading gives its figures. A load goes to the field instead."""
    caption = parse_caption(name)
    setting = _SETTING.fullmatch(name)
    if setting or (caption.load and not caption.name):
        field.load = make_load({setting[1]: setting[2]}) if setting else caption.load
        return {}
    if caption.repeat and (beside_products or not name.isdigit()):
        rest = _meaning_of(caption.name, field, beside_products=beside_products) if caption.name else {}
        return rest | {"repeat": caption.repeat}
    if is_metric(name):
        return {"metric": name}
    if words("plain_mode").covers(name):
        return {"mode": name}
    if beside_products:
        return {"hardware" if words("hardware").covers(name) else "test": name}
    return {"metric": name}


def numbered_repeats(names: Sequence[str], *, of_products: bool) -> dict[str, tuple[str, str]]:
    """By name, its stem and number, where a baseline or a metric is numbered: "No agent 1", "Time 2"."""
    stems: dict[str, dict[str, str]] = {}
    for found in filter(None, map(_NUMBERED.fullmatch, names)):
        stems.setdefault(found[1], {})[found[0]] = found[2]
    # The first of "No agent" and "No agent 2" goes without its number.
    for stem in stems.keys() & names:
        stems[stem][stem] = "1"
    series = {stem: own for stem, own in stems.items() if is_numbering(sorted(own.values(), key=int))}
    if of_products:
        series = series if any(map(could_be_baseline, series)) else {}
    else:
        series = {stem: own for stem, own in series.items() if is_metric(stem) or stem in words("value_heading")}
    return {name: (stem, number) for stem, own in series.items() for name, number in own.items()}


def _find_own_baselines(figures: Sequence[TableField]) -> None:
    """Beside a column of products, "baseline_wall_ms" is the baseline's figure for the "wall_ms" of its row."""
    baseline = words("plainly_unprotected")
    own = [each for each in figures if each.role == "baseline" or (not each.given and baseline.found_in(each.text))]
    others = {words_of(each.heading.name): each for each in figures if each not in own}
    for field in own:
        rest = words_of(baseline.removed_from(field.heading.name))
        is_of_the_only = len(others) == 1 and (field.given or not rest)
        if partner := others.get(min(others) if is_of_the_only else rest):
            field.role = "baseline"
            field.labels = partner.labels
            field.load = partner.load


def _find_before_and_after(figures: Sequence[TableField]) -> None:
    """Beside a column of products, "Without" and "With" hold the baseline's figure and the product's."""
    sides = [each for each in figures if parse_caption(each.heading.name).is_condition and not each.given]
    off = [each for each in sides if could_be_baseline(each.heading.name)]
    if len(figures) == len(sides) == 2 and len(off) == 1 and "mode" not in dict(off[0].labels):
        off[0].role = "baseline"
        for field in figures:
            field.labels = ()
