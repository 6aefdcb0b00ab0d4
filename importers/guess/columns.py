"""Gives the columns that tell rows apart the roles that the table's shape calls for."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from domain.importing.captions import parse_caption
from domain.importing.headings import is_metric, is_plain_metric, is_statistic, parse_heading
from domain.importing.known_metrics import known_metric, summary_tool
from domain.importing.names import could_be_baseline
from domain.importing.vocabulary import words
from domain.study.catalogue import name_key
from domain.study.metrics import AB
from domain.study.recipe import FIGURE_ROLES, ColumnRole
from domain.study.units import direction_of_unit
from importers.guess.context import Context
from importers.guess.fields import (
    SAMPLE,
    TableField,
    among_like_rows,
    count_kinds,
    fullness,
    is_numbering,
    is_series,
    most,
    naming,
    only_comments,
    spread,
    with_role,
)
from importers.tables.cells import is_missing

_SHARED_ENOUGH = 0.6
_FULL_ENOUGH = 0.75
# Repeats of one job lie within this factor of each other, as a logarithm.
_FLAT = 0.4
# More hosts than this are a fleet, whatever they are called.
_MOST_KINDS = 5
_TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d")
_PATH = re.compile(r"(?:[A-Z]:)?[/\\]")


def find_keys(fields: Sequence[TableField], context: Context) -> None:
    """Finds the columns of numbers that were not measured: versions, serial numbers, loads and numbers of repeats."""
    names = [each for each in naming(fields) if each.role != "repeat"]
    # Loads come first, since it takes them to see whether the rest number repeats.
    for field in sorted(with_role(fields, "value"), key=_could_count):
        results = [each for each in with_role(fields, "value") if each is not field]
        if not results or field.origin != "guessed":
            continue
        if _holds_versions(field, results):
            field.role = "tag"
            field.name = "version"
        elif _holds_times_of_day(field, fields):
            field.set_aside("it is the time of day")
        elif is_numbering(field.cells) and _could_be_key(field, fields, context):
            field.set_aside("a serial number")
        elif _could_be_key(field, fields, context) and _parts_rows(field, fields, names, context):
            field.role = "repeat" if _numbers_repeats(field, naming(fields), results) else "load"
        elif _could_count(field) and _only_labels_repeats(field, with_role(fields, "repeat")):
            field.set_aside("it is the same for every test")


def _only_labels_repeats(field: TableField, repeats: Sequence[TableField]) -> bool:
    return count_kinds([*repeats, field]) == count_kinds(repeats) < len(field.cells)


def _could_count(field: TableField) -> bool:
    """Nobody chooses loads that lie as close together as 1, 2, 3 or 4510, 4512, 4517."""
    span = max(field.values, default=0) - min(field.values, default=0)
    return all(map(str.isdigit, field.names)) and 0 < span <= max(len(field.names) - 1, min(field.values) / 20)


def _numbers_repeats(field: TableField, labels: Sequence[TableField], results: Sequence[TableField]) -> bool:
    """True if it counts through rows that are otherwise alike, in their names and in their figures."""
    result = max(results, key=lambda each: (bool(direction_of_unit(each.unit)), each.index))
    is_flat = spread(among_like_rows(result, labels)) <= _FLAT
    return _could_count(field) and is_flat and count_kinds([*labels, field]) == len(field.cells)


def _holds_versions(field: TableField, results: Sequence[TableField]) -> bool:
    """True for bare numbers under "build" that come again row after row, or stand beside figures with a unit."""
    has_results = all(each.unit or each.origin == "stated" for each in results)
    recurs = 2 * len(field.names) <= len(field.cells)
    return field.text in words("build_heading") and not field.unit and (has_results or recurs)


def _holds_times_of_day(field: TableField, fields: Sequence[TableField]) -> bool:
    """True for times such as 17:35:02 that run on beside a date. Alone, they may be durations."""
    follows_date = field.index > 0 and fields[field.index - 1].role == "date"
    return follows_date and all(map(_TIME_OF_DAY.match, field.sample)) and field.values == sorted(field.values)


def _could_be_key(field: TableField, fields: Sequence[TableField], context: Context) -> bool:
    """True for numbers such as people choose, under a heading that names no product."""
    name = field.heading.name
    if not all(field.figures) or context.is_named(name) or context.is_product(name):
        return False
    if known_metric(name, AB):
        return False
    is_round = all(float(f"{value:.2g}") == value for value in field.values)
    if direction_of_unit(field.unit) or is_metric(name):
        # A rate or a delay may be set as well as measured, but then in round steps.
        heads_comparison = field.index == 0 and any(context.is_named(each.heading.name) for each in fields)
        return is_series(field.names) and is_round and (heads_comparison or not any(v % 10 for v in field.values))
    return is_round or all(value.is_integer() for value in field.values)


def _parts_rows(field: TableField, fields: Sequence[TableField], names: Sequence[TableField], context: Context) -> bool:
    """True if it tells like rows apart, and all the names share its numbers or else they rise in chosen steps."""
    # Random seeds tell every row apart, and so would hide what else does.
    labels = [each for each in naming(fields) if each.role != "repeat" or len(each.names) < len(each.cells)]
    earlier = with_role(fields[: field.index], "value")
    follows_figures = not all(_could_be_key(each, fields, context) for each in earlier)
    if len(field.names) == 1:
        # One number all the way down is a setting, if it stands before the names.
        before = [each for each in names if each.index < field.index]
        return field.values[0] > 0 and count_kinds(before) < count_kinds(names)
    if count_kinds(names) == 1:
        return is_series(field.names) and not follows_figures
    is_shared = _is_planned(field, names) if follows_figures else fullness(names, [field]) >= _FULL_ENOUGH
    return is_shared and count_kinds(labels) < count_kinds([*labels, field])


def _is_planned(field: TableField, names: Sequence[TableField]) -> bool:
    """True if most kinds of row have each number equally often, which a measured count hardly does."""
    groups = defaultdict(list)
    for cell, *own in zip(field.cells, *(each.cells for each in names), strict=True):
        groups[tuple(own)].append(cell)
    plans = Counter(tuple(sorted(cells)) for cells in groups.values())
    return 2 * max(plans.values()) > len(groups)


def name_rows(fields: Sequence[TableField], context: Context) -> None:
    """Gives each column of names its role."""
    options = context.reading.options
    _amend_stated_roles(fields)
    has_test = bool(with_role(fields, "test"))
    # A column with one name throughout names the test only for want of any other.
    for field in sorted(with_role(fields, None), key=lambda each: len(each.names) < 2):
        has_test = has_test or (len(field.names) < 2 and bool(options.test or with_role(fields, "test")))
        if [*map(name_key, field.names)] == [name_key(options.product)]:
            field.role = "ignore"
        elif len(field.names) > 1 and (reason := _why_idle(field, fields)):
            field.set_aside(reason)
        elif _is_off_for_one(field, fields, context):
            # As modes, "yes" and "no" would not say of what.
            field.role = "tag" if all(name in words("yes", "no") for name in field.names) else "mode"
        else:
            field.role = _role_of_names(field, fields, has_test=has_test)


def _amend_stated_roles(fields: Sequence[TableField]) -> None:
    """The rest of the table may show that a column's heading or cells mean something else."""
    has_targets = any(each.heading.name in words("target") for each in fields)
    for field in (each for each in fields if each.origin != "chosen"):
        if field.role == "test":
            names = [parse_heading(name).name for name in field.names[:SAMPLE]]
            field.role = "metric" if summary_tool(names) or (names[1:] and all(map(is_statistic, names))) else "test"
        elif field.name == "host" and _are_kinds_of_machine(field, fields):
            field.role = "hardware"
        elif field.role == "status" and has_targets and field.text not in words("exit_code"):
            field.set_aside("it says whether a target was met")


def _are_kinds_of_machine(hosts: TableField, fields: Sequence[TableField]) -> bool:
    """Hosts such as ws01 and ws02 are repeats of one kind of machine, but web01 and db01 must not be pooled."""
    stems = {re.sub(r"\d", "", name) for name in hosts.names}
    return 1 < len(stems) == len(hosts.names) <= _MOST_KINDS and not with_role(fields, "hardware")


def _why_idle(field: TableField, fields: Sequence[TableField]) -> str:
    """Text that tells no rows apart would only tear runs apart, as a tag."""
    tests = with_role(fields, "test", "metric")
    products = with_role(fields, "product")
    names = field.names[:SAMPLE]
    if count_kinds([*tests, field]) == count_kinds(tests) and not any("" in each.cells for each in tests):
        return "it describes the test"
    if count_kinds([*products, field]) == count_kinds(products) and all(map(_PATH.match, names)):
        return "it describes the product"
    is_unique = len(field.names) > len(field.cells) / 2 and most(re.search(r"\d", name) for name in names)
    is_needless = count_kinds([each for each in naming(fields) if each.role]) == len(field.cells)
    begins_as_figures = most(name[0].isdigit() for name in names)
    is_aside = only_comments(field, fields) or (is_unique and with_role(fields[: field.index], *FIGURE_ROLES))
    if is_aside or (begins_as_figures and is_needless):
        return "it holds no single figures" if begins_as_figures else "it holds words"
    return "a serial number" if tests and is_unique and len(field.names) == len(field.cells) else ""


def _role_of_names(field: TableField, fields: Sequence[TableField], *, has_test: bool) -> ColumnRole:
    names = [parse_heading(name).name for name in field.names[:SAMPLE]]
    sides = with_role(fields, "product", "mode")
    if most(parse_caption(name).repeat for name in names):
        return "repeat"
    if all(map(is_plain_metric, names)) or summary_tool(names):
        return "metric"
    if words("machine_heading").found_in(field.text) and len(field.text.split()) < 3:
        return "hardware"
    if all(map(words("plain_mode").covers, names)):
        return "mode"
    # Names that every product shares say what work was done.
    is_shared = fullness(sides, [field]) >= _SHARED_ENOUGH
    return "test" if is_shared and not has_test else "tag"


def _is_off_for_one(field: TableField, fields: Sequence[TableField], context: Context) -> bool:
    """True if one product has nothing here but "off", or the baseline a blank or "no". The rest are settings."""
    own = defaultdict(set)
    for products in with_role(fields, "product") if len(field.names) > 1 else ():
        for product, name in zip(products.sample, field.sample, strict=True):
            own[product].add(name)
    lone = {product: min(names) for product, names in own.items() if len(names) == 1}
    return any(
        context.is_named(product) if is_missing(name) or name in words("no") else could_be_baseline(name)
        for product, name in lone.items()
    )
