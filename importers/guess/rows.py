"""What the names of a table's rows say: their units and directions, and which rows are no results."""

from collections.abc import Iterator, Sequence

from domain.importing.captions import parse_caption
from domain.importing.failures import failure_in_cell
from domain.importing.halves import Halves
from domain.importing.headings import parse_direction, parse_heading
from domain.importing.names import without_phrase
from domain.importing.vocabulary import words
from domain.study.recipe import FIGURE_ROLES, RowRecipe
from domain.study.records import FailureKind
from importers.guess.derived import ANTIVIRUS_AVG, derived_rows
from importers.guess.fields import SAMPLE, TableField, naming, with_role
from importers.guess.figure_names import numbered_repeats
from importers.guess.products import ProductAxis
from importers.tables.cells import is_missing, is_range, parse_figure, tidy

_WARMS_UP = "only warms up"


def guess_rows(
    fields: Sequence[TableField], axis: ProductAxis | None, given: Sequence[RowRecipe]
) -> tuple[RowRecipe, ...]:
    """Only the rows whose names say more than their text. Of two recipes for one name, the later holds."""
    stating = with_role(fields, "test", "metric", "better", "status")
    guessed = [row for field in stating for text in field.names if (row := _row(field, text))]
    for field in with_role(fields, "product", "mode", "repeat", "load", "hardware"):
        guessed += _rows_of_conditions(field)
    if axis and axis.column:
        guessed += _crossed_rows(axis.column, axis.parts)
    guessed += [
        *_products_without_tests(fields),
        *derived_rows(fields),
        *_rows_of_words(fields),
        *_warm_ups(fields),
        *given,
    ]
    return tuple({(row.column, row.text): row for row in guessed}.values())


def _row(field: TableField, text: str) -> RowRecipe | None:
    """What a name in a column of tests, directions or statuses says."""
    if field.role in ("test", "metric"):
        name, unit, better = parse_heading(tidy(text))
        is_plain = name == tidy(text) and not unit
        return None if is_plain else RowRecipe(field.index, text, origin="stated", name=name, unit=unit, better=better)
    if field.role == "status":
        return _row_of_status(field, text)
    if better := parse_direction(text):
        return RowRecipe(field.index, text, origin="stated", better=better)
    reason = "has no direction (higher, lower or none)"
    return None if is_missing(text) else RowRecipe(field.index, text, "ignore", reason=reason)


def _row_of_status(field: TableField, text: str) -> RowRecipe | None:
    if field.text in words("warm_up"):
        return RowRecipe(field.index, text, "ignore", reason=_WARMS_UP) if text in words("yes") else None
    # A failure is told in words, as false, or as an exit code other than 0.
    code = parse_figure(text)
    is_false = text.casefold() == "false" or bool(code and code.value)
    if failure := failure_in_cell(text) or ("failed" if is_false else None):
        return RowRecipe(field.index, text, failure=failure)
    is_doubtful = any(map(words("done").__contains__, field.names[:SAMPLE])) and text not in words("done")
    reason = "does not say that its work was done"
    return RowRecipe(field.index, text, "ignore", reason=reason) if is_doubtful and not is_missing(text) else None


def _crossed_rows(field: TableField, parts: Halves) -> Iterator[RowRecipe]:
    for text in field.names:
        name, unit, better = parse_heading(text)
        if name in parts:
            product, test = parts[name]
            yield RowRecipe(field.index, text, name=product, test=test, unit=unit, better=better)


def _rows_of_conditions(field: TableField) -> Iterator[RowRecipe]:
    """A product may be called Max, but not below a row of averages."""
    repeats = numbered_repeats(field.names, of_products=True) if field.role == "product" else {}
    has_summary = field.role in ("repeat", "load")
    for text in (text for text in field.names if (field.role, text) != ("product", ANTIVIRUS_AVG)):
        if text in words("total", "mean", "median", "deviation") or (has_summary and text in words("extreme")):
            has_summary = True
            yield RowRecipe(field.index, text, "ignore", reason="sums up others")
        elif text in repeats:
            yield RowRecipe(field.index, text, name=repeats[text][0], repeat=repeats[text][1])
        elif field.role == "repeat" and not (caption := parse_caption(text)).name:
            yield RowRecipe(field.index, text, name=caption.repeat)
        elif field.role == "repeat" and words("comparison").found_in(text):
            yield RowRecipe(field.index, text, "ignore", reason="compares others")


def _products_without_tests(fields: Sequence[TableField]) -> Iterator[RowRecipe]:
    """Where each product's name repeats its row's test, as "Wren (large)" does, the product is the rest."""
    for products in with_role(fields, "product"):
        for work in with_role(fields, "test", "load", "tag"):
            pairs = dict.fromkeys(zip(products.cells, work.cells, strict=True))
            if len(work.names) > 1 and all(without_phrase(name, test) for name, test in pairs):
                for name, test in pairs:
                    yield RowRecipe(products.index, name, name=without_phrase(name, test) or "")


def _rows_of_words(fields: Sequence[TableField]) -> Iterator[RowRecipe]:
    """Such as a row of versions. In a narrow table, the cells are as likely results that failed, and each is named."""
    figures = with_role(fields, *FIGURE_ROLES)
    for names in naming(fields)[:1] if len(figures) > 2 else ():
        for text, *cells in zip(names.cells[:SAMPLE], *(each.cells for each in figures), strict=False):
            has_results = any(parse_figure(cell) or is_range(cell) or failure_in_cell(cell) for cell in cells)
            if not has_results and not all(map(is_missing, cells)) and names.cells.count(text) == 1:
                yield RowRecipe(names.index, text, "ignore", reason="holds no figures")


def _warm_ups(fields: Sequence[TableField]) -> Iterator[RowRecipe]:
    """Among repeats, or as one of two phases. Among several tests, warming up may be one of them."""
    for field in naming(fields):
        if field.role == "repeat" or len(field.names) == 2:
            for text in filter(words("warm_up").__contains__, field.names[:SAMPLE]):
                yield RowRecipe(field.index, text, "ignore", reason=_WARMS_UP)


def failures_in(fields: Sequence[TableField]) -> tuple[tuple[str, FailureKind], ...]:
    texts = {cell for field in with_role(fields, *FIGURE_ROLES) for cell in field.names if not cell[0].isdigit()}
    return tuple((text, kind) for text in sorted(texts) if (kind := failure_in_cell(text)))
