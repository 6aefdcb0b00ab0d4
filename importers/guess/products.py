"""Finds where a table has its products: in a column of names, in its headings, or nowhere.

Each place is scored by the evidence in its names, and then by shape: products differ less than tests do.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from domain.importing.captions import parse_caption
from domain.importing.halves import Halves, ways_to_halve
from domain.importing.headings import is_metric, is_plain_metric, is_statistic, parse_heading, work_in
from domain.importing.names import could_be_baseline, names_baseline, words_of
from domain.importing.vocabulary import words
from domain.study.catalogue import known_test, name_key
from domain.study.units import parse_unit
from importers.guess.context import Context
from importers.guess.fields import (
    RELATIVE_UNITS,
    SAMPLE,
    TableField,
    among_like_rows,
    fullness,
    most,
    naming,
    only_comments,
    spread,
    with_role,
)
from importers.options import ReadOptions
from importers.tables.cells import CellFigure

# Columns that differ by more than this factor, as a logarithm, are as likely to measure different things.
_UNLIKE_SIZES = math.log(5)
_MOST_PRODUCTS = 20
# A product may lack a test.
_ROWS_FULL_ENOUGH = 0.75

# How sure it is that some names are the products.
NO_SIGN, HINTED, HAS_BASELINE, STATED, NAMED, CHOSEN = range(6)


@dataclass(eq=False)
class ProductAxis:
    """Names that could be the products: the cells of a column, or with no column, the headings above the figures."""

    names: list[str]
    evidence: int
    # The groups of figures that would be set against each other.
    groups: Sequence[Sequence[CellFigure | None]]
    column: TableField | None = None
    # By the name of a heading or a row, its product and whatever else it says.
    parts: Halves = field(default_factory=dict)

    @property
    def is_stated(self) -> bool:
        return self.column is not None and self.column.role == "product"

    def has_place_for(self, name: str) -> bool:
        """True if the name says something beside its product that another product's says too."""
        rests = [rest for _, rest in self.parts.values() if rest]
        return name in self.parts and rests.count(self.parts[name][1]) > 1

    @property
    def has_modes(self) -> bool:
        """True if only some products' names say more. What the baseline's name lacks is a mode of the others."""
        with_rests = {product for product, rest in self.parts.values() if rest}
        return 0 < len(with_rests) < len(self.names)

    @cached_property
    def spread(self) -> float:
        return spread(self.groups)

    @property
    def mixes_units(self) -> bool:
        """True if it would mostly compare figures that measure different things."""
        units = (
            [each.unit for each in group if each and each.unit not in ("", *RELATIVE_UNITS)] for group in self.groups
        )
        return most(len({parse_unit(unit).dimension for unit in own}) > 1 for own in units if len(own) > 1)


def find_product_column(fields: Sequence[TableField], context: Context) -> None:
    """A column that is headed "mode" or "policy" holds the products, if only it has the name that the user gave."""
    # The workspace's own baselines would not do: "None" is a policy of many a product.
    named = name_key(context.reading.options.product)
    holders = [each for each in fields if named and named in map(name_key, (each.heading.name, *each.names[:SAMPLE]))]
    if len(holders) == 1 and not with_role(fields, "product") and holders[0].role in ("mode", "tag", "load"):
        holders[0].role = "product"
        holders[0].name = ""


def possible_axes(fields: Sequence[TableField], across: str, context: Context) -> list[ProductAxis | None]:
    """The readings that remain, likeliest first. In that of None, the whole table is of one product."""
    header = _header_axis(fields, across, context) if across in ("", "product") else None
    if header and across:
        return [header]
    columns = (_column_axis(each, fields, context) for each in with_role(fields, None, "product", "test"))
    axes = sorted(filter(None, (*columns, header)), key=lambda axis: (-axis.evidence, not axis.is_stated, axis.spread))
    has_modes = any(len(each.names) > 1 for each in with_role(fields, "mode"))
    evidence = axes[0].evidence if axes else NO_SIGN
    if evidence > HINTED or (evidence and not (has_modes or context.reading.options.product)):
        return [*_closer_rival(axes, fields, context), axes[0]]
    return [None] if has_modes or across == "metric" else _by_shape(axes, fields, context.reading.options)


def _closer_rival(axes: Sequence[ProductAxis], fields: Sequence[TableField], context: Context) -> list[ProductAxis]:
    """Unlike "No agent", an everyday word such as "Clean" may name a test, if the shape speaks for other names."""
    best = axes[0]
    plain = filter(words("plainly_unprotected", "neither", "lacking", "absent").found_in, best.names)
    if best.evidence > HAS_BASELINE or context.products or (best.evidence > HINTED and any(map(names_baseline, plain))):
        return []
    return [axis for axis in axes if 2 * axis.spread < best.spread and not _names_work(axis, fields)][:1]


def _by_shape(
    axes: Sequence[ProductAxis], fields: Sequence[TableField], options: ReadOptions
) -> list[ProductAxis | None]:
    """The readings of a table in which no name tells where the products are."""
    rest = sorted((axis for axis in axes if not _names_work(axis, fields)), key=lambda axis: axis.spread)
    only = rest[0] if len(rest) == 1 else None
    is_comparison = only and not only.column and len(only.names) > 1 and with_role(fields, "test")
    if not rest or (options.product and not is_comparison):
        return [None]
    return [only, None] if only and _may_name_tests(only, fields, options.test) else [*rest]


def _evidence_in(names: Sequence[str], context: Context) -> int:
    keys = set(map(name_key, names))
    if len(keys) < 2:
        return NO_SIGN
    if keys & {*context.baselines, name_key(context.reading.options.product) or None}:
        return NAMED
    if len(keys & context.products) > 1 or any(map(could_be_baseline, names)):
        return HAS_BASELINE
    sides = sum(parse_caption(name).is_condition or words("vendor").covers(name) for name in names)
    begins_so = any(" ".join(words_of(name)[:1]) in words("unprotected") for name in names)
    return HINTED if sides > 1 or begins_so else NO_SIGN


def _may_name_tests(axis: ProductAxis, fields: Sequence[TableField], test: str) -> bool:
    """True if nothing else names the tests, or if these are headings over figures of unlike sizes."""
    others = with_role(fields, None, "test", "metric")
    if not axis.column:
        return not (others or test) or axis.spread > _UNLIKE_SIZES
    # Products share their tests. One name throughout may as well be the product's.
    shared = [each for each in others if fullness([axis.column], [each]) > 0.5 and (each.role or len(each.names) > 1)]
    return not (shared or test) and len({work_in(each.heading.name) for each in with_role(fields, "value")} - {""}) < 2


def _column_axis(column: TableField, fields: Sequence[TableField], context: Context) -> ProductAxis | None:
    is_open = column.origin != "chosen" and len(column.names) > 1
    if column.role != "product" and (not is_open or (column.role == "test" and _have_units(column))):
        return None
    names = [parse_heading(name).name for name in column.names[:SAMPLE]]
    evidence = _evidence_in(names, context)
    if column.role == "product":
        evidence = CHOSEN if column.origin == "chosen" else max(evidence, STATED)
    elif evidence < NAMED and only_comments(column, fields):
        return None
    elif column.role == "test" and evidence < NAMED:
        # "Test" may head set-ups, but "Copy without cache" is a test all the same.
        evidence = HINTED if evidence == HAS_BASELINE else NO_SIGN
    elif words("rival_heading").covers(column.heading.name.removesuffix("name")):
        evidence = max(evidence, HINTED)
    first = min(with_role(fields, "value"), key=is_aside, default=column)
    others = [each for each in naming(fields) if each is not column and each.role != "repeat"]
    whole = ProductAxis(names, evidence, among_like_rows(first, others), column)
    return (_crossed_rows(whole, context) if evidence < STATED else None) or whole


def _crossed_rows(whole: ProductAxis, context: Context) -> ProductAxis | None:
    """Where each row's name is a product and a test: "zip (no agent)", "native/read"."""
    names = [name for name in whole.names if not is_statistic(name)]
    axis = _crossed(replace(whole, names=names), context, _ROWS_FULL_ENOUGH) if names else None
    tests = {rest for _, rest in axis.parts.values()} if axis else set()
    needed = HAS_BASELINE if len(tests) > 1 else NAMED
    if not axis or axis.evidence < needed or all(map(words("plain_mode").covers, tests)):
        return None
    # "Copy without cache" may be a test of products that stand elsewhere.
    return replace(axis, column=whole.column, evidence=NAMED if axis.evidence == NAMED else max(whole.evidence, HINTED))


def _header_axis(fields: Sequence[TableField], across: str, context: Context) -> ProductAxis | None:
    core = _core_figures(fields)
    names = list(dict.fromkeys(each.heading.name for each in core))
    if not names:
        return None
    whole = ProductAxis(names, _evidence_in(names, context), list(zip(*(each.figures for each in core), strict=True)))
    if with_role(core, "baseline"):
        whole.evidence = NO_SIGN if with_role(fields, "product") else NAMED
    crossed = _crossed(whole, context)
    if whole.evidence == NAMED:
        return crossed if crossed and crossed.evidence == NAMED else whole
    # A name may come once for each unit.
    return crossed or (whole if across or len(names) < len(core) or not whole.mixes_units else None)


def _core_figures(fields: Sequence[TableField]) -> list[TableField]:
    """The columns of figures whose headings could be products."""
    figures = [each for each in with_role(fields, "value", "baseline") if each.heading.name and each.origin != "stated"]
    return [each for each in figures if not is_aside(each)] or figures


def is_aside(column: TableField) -> bool:
    """True for a column of figures whose heading calls it a statistic, a comparison or a target."""
    name = column.heading.name
    return is_statistic(name) or bool(words("comparison").found_in(name)) or name in words("target", "count")


def _crossed(whole: ProductAxis, context: Context, least_full: float = 1) -> ProductAxis | None:
    """Where each heading names a product and something else: "None / Read", "Kestrel p99"."""
    found = []
    for parts in ways_to_halve(whole.names, least_full):
        products, rests = (list(dict.fromkeys(half)) for half in zip(*parts.values(), strict=True))
        if len(products) < 2 or not all(products) or not any(rests) or most(map(is_metric, products)):
            continue
        evidence = _evidence_in(products, context)
        are_metrics = all(is_plain_metric(rest) or rest in words("value_heading") for rest in rests if rest)
        if len(rests) == 1:
            # The shared words of "Real time off" and "Real time on" say what was switched.
            is_switch = words("mode").found_in(rests[0]) and all(map(words("plain_mode").covers, products))
            fits = evidence == NAMED or (bool(evidence) and are_metrics and not is_switch)
        elif fits := all(map(words("plain_mode").covers, filter(None, rests))):
            evidence = max(evidence, STATED)
        else:
            fits = bool(evidence) or are_metrics
        if fits:
            found.append(ProductAxis(products, evidence, whole.groups, parts=parts))
    return max(found, key=lambda axis: axis.evidence, default=None)


def _have_units(column: TableField) -> bool:
    return most(parse_heading(name).unit for name in column.names[:SAMPLE])


def _names_work(axis: ProductAxis, fields: Sequence[TableField]) -> bool:
    """True if the names are those of tests, metrics, loads or repeats."""
    figures = with_role(fields, "value")
    if most(map(_is_work, axis.names)) or (len(axis.names) > _MOST_PRODUCTS and axis.spread > _UNLIKE_SIZES):
        return True
    if not (column := axis.column):
        # Columns that state one unit may be products, but not beside a column that may hold those itself.
        has_units = most(each.heading.unit for each in figures) and bool(with_role(fields, None))
        # Bare figures far from those with a unit are a count of the work.
        is_partly_timed = len({bool(each.unit) for each in figures}) > 1 and axis.spread > _UNLIKE_SIZES
        return is_partly_timed or has_units or (len(axis.names) < 2 and not with_role(fields, "test"))
    before = with_role(fields[: column.index], None, "test")[:1]
    is_scattered = fullness([column], before) <= 0.5
    return column.role == "test" or _have_units(column) or axis.mixes_units or is_scattered


def _is_work(name: str) -> bool:
    is_load = name[:1].isdigit() or "=" in name or not parse_caption(name).name
    return bool(is_load or known_test(name) or is_metric(name) or words("job", "operation").covers(name))
