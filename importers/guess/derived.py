"""Sets aside the columns and rows that were worked out from others, or that do not join the grid of results."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import permutations
from statistics import median

from domain.importing.captions import parse_caption
from domain.importing.headings import is_plain_metric, is_statistic, parse_heading
from domain.importing.known_metrics import known_metric
from domain.importing.names import could_be_baseline, words_of
from domain.importing.vocabulary import words
from domain.study.recipe import RowRecipe
from domain.study.units import direction_of_unit, parse_unit
from importers.guess.arithmetic import Operands, Vector, is_derived, is_mean, printed
from importers.guess.fields import RELATIVE_UNITS, SAMPLE, TableField, most, with_role
from importers.guess.products import ProductAxis, is_aside
from importers.tables.grid import SourceRow

# Bounds on the search: a column is set against the first and the nearest others.
_NEAREST = 5
_MOST_COLUMNS = 60
_COMPARISON = words("comparison")
ANTIVIRUS_AVG = "AVG"
_SUMS_UP = "it sums up other figures"
_COMPARES = "it compares other figures"


def set_aside_columns(fields: Sequence[TableField], header: ProductAxis | None) -> None:
    """Sets aside percents, means and the like. `header` has the products, if the headings do."""
    figures = with_role(fields, "value", "baseline")
    baseline = next((each for each in figures if could_be_baseline(each.heading.name)), None)
    unit = next((each.unit for each in figures if each.unit), "")
    earlier: list[Vector] = []
    for field in figures[:_MOST_COLUMNS]:
        stated = [printed(cell, field.heading.unit, unit) for cell in field.cells[:SAMPLE]]
        near = [*earlier[:1], *earlier[1:][-_NEAREST:]]
        if field.origin != "guessed" or field is baseline:
            earlier.append(stated)
        elif _follows_from(near, stated, field, fields, header):
            field.set_aside(_COMPARES)
        elif _averages(field.heading.name, stated, earlier):
            field.set_aside(_SUMS_UP)
        else:
            earlier.append(stated)
    _set_aside_non_results(with_role(fields, "value"), header)


def _follows_from(
    near: Sequence[Vector], stated: Vector, field: TableField, fields: Sequence[TableField], header: ProductAxis | None
) -> bool:
    """True if arithmetic on the columns near it gives the field's figures, which are `stated`."""
    named = bool(_COMPARISON.found_in(field.heading.name))
    if header and not named and header.has_place_for(field.heading.name):
        return False
    # Across a row of metrics, a quotient such as requests over seconds is a result in its own right.
    sources = [*permutations(near, 2)] if header or named else []
    # A heading such as "64K" or "4 threads" is a load like its neighbours.
    if with_role(fields, "product", "mode") and not field.text[:1].isdigit():
        shared = with_role(fields, "test", "metric", "load")
        sources += _down_columns(
            stated, near, [tuple(each.cells[row] for each in shared) for row in range(len(stated))]
        )
    known = known_metric(field.heading.name)
    return is_derived(stated, sources, named=named, unit=field.heading.unit or (known.unit if known else ""))


def _averages(name: str, stated: Vector, earlier: Sequence[Vector]) -> bool:
    """True for "All" or "AVG" over the mean of the earlier figures, with the baseline's or without."""
    return name in words("whole") and (is_mean(stated, earlier) or is_mean(stated, earlier[1:]))


def _down_columns(stated: Vector, near: Sequence[Vector], tests: Sequence[Hashable]) -> Iterator[Operands]:
    """Each column against its figure in the baseline's row of each test, where `stated` has 0, 1, 100 or nothing."""
    neutral = [row for row, own in enumerate(stated) if not own or own.value in (0, 1, 100)]
    bases = {tests[row]: row for row in reversed(neutral)}
    for vector in near if bases.keys() == set(tests) else ():
        yield from permutations(([vector[bases[test]] for test in tests], vector), 2)


def _set_aside_non_results(figures: Sequence[TableField], header: ProductAxis | None) -> None:
    """Sets aside the columns whose headings or units show them to be no results. `header` names products, if given."""
    has_repeats = any(map(_is_numbered, figures))
    has_margins = any(each.has_margins for each in figures)
    core = [each for each in figures if not is_aside(each)]
    # The baseline may have a column for each unit.
    references = {each.unit: each for each in reversed(core) if could_be_baseline(each.heading.name)}
    first = min(core, key=lambda each: each not in references.values(), default=None)
    for field in (each for each in figures if each.origin == "guessed"):
        name = field.heading.name
        reference = references.get(field.unit, first)
        if (name.partition(" ")[0] if header else name) in words("target"):
            field.set_aside("a target, not a result")
        elif _is_relative(field):
            field.set_aside(_COMPARES)
        elif (header or has_margins) and name in words("sample_size"):
            field.role = "count"
        elif reference and _sums_up(name, has_products=bool(header), has_repeats=has_repeats):
            field.set_aside(_SUMS_UP)
        elif header and reference and not header.has_place_for(name) and _is_unlike(field, reference, core):
            _set_aside_unlike(field)


def _is_numbered(field: TableField) -> bool:
    return bool(parse_caption(field.heading.name).repeat) or field.text.endswith(" 2")


def _set_aside_unlike(field: TableField) -> None:
    """The first column names the rows, which would be pooled as repeats without it."""
    if field.index == 0:
        field.role = "load"
    else:
        field.set_aside("it is unlike the products' figures")


def _is_relative(field: TableField) -> bool:
    """True for changes with a sign, factors, and percents that are named as a comparison."""
    is_signed = most(cell[0] in "+-−" for cell, figure in zip(field.sample, field.figures, strict=True) if figure)
    return (
        is_signed or field.unit in ("x", "×") or (field.unit == "%" and bool(_COMPARISON.found_in(field.heading.name)))
    )


def _sums_up(name: str, *, has_products: bool, has_repeats: bool) -> bool:
    """True for a statistic beside columns of products or repeats."""
    return (is_statistic(name) and ((has_products and name != ANTIVIRUS_AVG) or has_repeats)) or (
        has_repeats and bool(words("mean").found_in(name))
    )


def _is_unlike(field: TableField, reference: TableField, products: Sequence[TableField]) -> bool:
    """True if its unit is of another kind, or if it is of another size and something else is odd about it too."""
    pairs = [(own, other) for own, other in zip(field.figures, reference.figures, strict=True) if own and other]
    units = [(own.unit, other.unit) for own, other in pairs]
    if most((a == "%" or (a and b)) and parse_unit(a).dimension != parse_unit(b).dimension for a, b in units):
        return True
    is_odd = most(direction_of_unit(other) and not own for own, other in units) or _is_named_as_aside(field, products)
    return is_odd and not 0.6 < median([abs(own.value / other.value) for own, other in pairs if other.value] or [1]) < 3


def _is_named_as_aside(field: TableField, products: Sequence[TableField]) -> bool:
    """True for "Wren overhead" beside Wren, but not for "Deep Impact", which may be a product."""
    rest = _COMPARISON.removed_from(field.heading.name)
    known = {word for each in products for word in words_of(each.heading.name)}
    return is_aside(field) and (set(words_of(rest)) <= known or is_plain_metric(rest) or rest in words("count"))


def derived_rows(fields: Sequence[TableField]) -> Iterator[RowRecipe]:
    """Where rows are products, one of them may compare the others."""
    sides = with_role(fields, "product") or with_role(fields, "mode")
    figures = with_role(fields, "value")
    names = sides[0].cells if sides and len(sides[0].cells) <= SAMPLE else []
    earlier: list[Vector] = []
    for position, name in enumerate(names):
        stated = [printed(each.cells[position], unit=each.unit) for each in figures]
        named = bool(_COMPARISON.found_in(name))
        # A name that comes again is a product's.
        is_lone = len(figures) > 1 and names.count(name) == 1 and not could_be_baseline(name)
        sources = list(permutations(earlier[-2:], 2)) if named or is_lone else []
        units = [(own.unit, each.unit) for own, each in zip(stated, figures, strict=True) if own]
        is_unlike = most(own in RELATIVE_UNITS and own != of_column for own, of_column in units)
        if is_unlike or is_derived(stated, sources, named=named, unit=parse_heading(name).unit):
            yield RowRecipe(sides[0].index, name, "ignore", reason="compares others")
        elif _averages(name, stated, earlier):
            yield RowRecipe(sides[0].index, name, "ignore", reason="sums up others")
        else:
            earlier.append(stated)


def is_copy(rows: Sequence[SourceRow], original: Sequence[SourceRow]) -> bool:
    """True if the figures are the original's as shares of one of its columns or rows, or as differences from it."""
    stated, given = ([[printed(cell) for cell in row.cells[1:]] for row in each[:SAMPLE]] for each in (rows, original))
    flat = [figure for row in given for figure in row]
    bases = [[row[index] for row in given for _ in row] for index in range(min(len(given[0]), _NEAREST))]
    sources = [pair for base in (*bases, given[0] * len(given)) for pair in permutations((base, flat), 2)]
    return is_derived([figure for row in stated for figure in row], sources, named=False, unit="")
