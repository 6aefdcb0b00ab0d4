"""Guesses the recipe of one table, as far as its rows and columns go. What the user has chosen holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.importing.blocks import BASELINE_QUESTION, NO_BASELINE, PossibleAnswer, Question, headings_in
from domain.importing.headings import names_of_column
from domain.study.catalogue import name_key
from domain.study.recipe import FIGURE_ROLES, ColumnRecipe, ColumnRole, Recipe, TableRecipe
from importers.guess.columns import find_keys, name_rows
from importers.guess.context import Context
from importers.guess.derived import set_aside_columns
from importers.guess.fields import TableField, fill_down, give_first_role, is_series, most, naming, with_role
from importers.guess.figure_names import name_figures
from importers.guess.products import HINTED, ProductAxis, find_product_column, possible_axes
from importers.guess.rows import failures_in, guess_rows
from importers.options import ReadOptions
from importers.tables.cells import parse_day, parse_figure
from importers.tables.grid import SourceTable, with_header

_MOST_CHOICES = 8
# By --layout: the role of the names down the side, and that of the headings.
_LAYOUTS: dict[str, tuple[ColumnRole | None, str]] = {
    "tests": ("test", "product"),
    "products": ("product", "test"),
    "records": (None, "metric"),
}


@dataclass
class TableGuess:
    # Under the headings that the recipe gives it.
    table: SourceTable
    recipe: TableRecipe
    fields: list[TableField]
    # Whether the user has chosen anything for it.
    is_given: bool
    # The keys of its products, and whether more than the shape shows that they are.
    products: set[str]
    is_sure: bool
    # Where the shape does not tell. While it is open, the recipe is only the likeliest reading.
    question: Question | None = None
    # By column. Finding them may ask, so it waits until the table is known to count.
    decimals: dict[int, str] | None = None


def fitting(table: SourceTable, recipe: Recipe, title: str) -> TableRecipe | None:
    """The first that has these headings and holds a choice, but one with this title before the others."""
    like = (each for each in recipe.tables if each.choices())
    rows = [table.headings, *(row.cells for row in table.rows[:10])]
    fits = (each for each in like if each.key == tuple(map(name_key, headings_in(rows, each.header))))
    return min(fits, key=lambda each: each.title != title, default=None)


def propose(found: SourceTable, title: str, context: Context) -> TableGuess:
    options = context.reading.options
    given = fitting(found, options.recipe, title)
    chosen = _chosen_in(given)
    first_line = context.first_lines.setdefault(found.headings, found.line)
    layout = context.reading.answer(f"layout:{first_line}", _LAYOUTS) or options.layout or ""
    down, across = _LAYOUTS.get(layout, (None, ""))
    across = chosen.across or across
    header = given.header if given else _header_of(found, has_layout=bool(layout))
    table = with_header(found, header)
    fields = _fields_of(table, given, options.recipe)
    find_keys(fields, context)
    find_product_column(fields, context)
    if down:
        _name_the_side(fields, down)

    axes = possible_axes(fields, across, context)
    key = "baseline" if context.alone else f"baseline:{first_line}"
    axis = None if context.reading.answer(key, [NO_BASELINE]) else axes[0]
    if axis and axis.column:
        axis.column.role = "product"
    in_header = axis if axis and not axis.column else None
    name_rows(fields, context)
    set_aside_columns(fields, in_header)
    name_figures(fields, in_header, across)
    recipe = replace(
        _recipe_of(fields, axis, chosen, options),
        header=header,
        across=across or ("product" if in_header else "metric"),
    )
    is_given = bool(given) or any(each.given for each in fields)
    products = set(map(name_key, axis.names if axis else ()))
    guess = TableGuess(table, recipe, fields, is_given, products, bool(axis and axis.evidence >= HINTED))
    _ask_for_baseline(guess, key, axes, context)
    return guess


def _chosen_in(given: TableRecipe | None) -> TableRecipe:
    """What the user chose for the table as a whole, its rows and its results. The rest is guessed again."""
    if not given:
        return TableRecipe(())
    rows = tuple(row for row in given.rows if row.origin == "chosen")
    own = {name: getattr(given, name) for name in given.chosen}
    return TableRecipe((), rows, given.results, chosen=given.chosen, **own)


def _recipe_of(
    fields: Sequence[TableField], axis: ProductAxis | None, given: TableRecipe, options: ReadOptions
) -> TableRecipe:
    """An option outranks what was chosen for an earlier table with these headings."""
    return replace(
        given,
        columns=tuple(map(_column_recipe, fields)),
        rows=guess_rows(fields, axis, given.rows),
        unit=options.unit or given.unit,
        better=options.better or given.better,
        failures=failures_in(fields),
    )


def _header_of(table: SourceTable, *, has_layout: bool) -> tuple[int, ...]:
    """The rows that hold the headings: none where the first row is figures too, the second under a mere title."""
    name, *others = table.headings
    if table.doubtful:
        # Figures head columns only as loads, and then the name beside them is no row's.
        return (0,) if has_layout or (is_series(others) and name not in table.column(0)) else ()
    is_title = len(table.rows) > 1 and most(not heading for heading in others)
    return (1,) if is_title and is_series([cell for cell in table.rows[0].cells[1:] if parse_figure(cell)]) else (0,)


def _fields_of(table: SourceTable, given: TableRecipe | None, recipe: Recipe) -> list[TableField]:
    """A role that is given for a heading outranks the table's own recipe."""
    roles = {name_key(heading): role for heading, role in recipe.columns}
    fields = []
    for index, heading in enumerate(table.headings):
        chosen = given.columns[index] if given and given.columns[index].origin == "chosen" else None
        if (key := next(filter(roles.__contains__, names_of_column(index, heading)), None)) is not None:
            chosen = ColumnRecipe(heading, roles[key], "chosen")
        fields.append(TableField(index, heading, table.column(index), chosen))
        if not chosen:
            give_first_role(fields[-1])
    fill_down(naming(fields))
    return fields


def _name_the_side(fields: Sequence[TableField], role: ColumnRole) -> None:
    """Gives the column that names the rows the role that --layout says they have."""
    sides = [each for each in with_role(fields, None, "test") if not each.given]
    if sides and not with_role(fields, role):
        sides[0].role = role
        sides[0].origin = "chosen" if role == "product" else "stated"


def _ask_for_baseline(guess: TableGuess, key: str, axes: Sequence[ProductAxis | None], context: Context) -> None:
    """Asks where several readings remain. An answer is kept as a choice, so the next such table needs none."""
    answers = dict(context.reading.options.answers)
    fit = {key for key in answers if key.startswith("baseline") and name_key(answers[key]) in guess.products}
    context.reading.heeded |= fit
    answer = answers[key] if key in fit else context.reading.answer(key, [NO_BASELINE])
    if len(axes) == 1 and not answer:
        return
    names = [name for axis in axes if axis for name in axis.names[:_MOST_CHOICES]] + [answer] * (key in fit)
    choices = [PossibleAnswer(name, name) for name in {name_key(name): name for name in names}.values()]
    choices.append(PossibleAnswer(NO_BASELINE, "None: the whole table is of one product"))
    guess.question = Question(key, BASELINE_QUESTION, tuple(choices), guess.table.line, answer)
    if answer:
        guess.recipe = guess.recipe.with_choice("across", guess.recipe.across)
        for each in with_role(guess.fields, "product"):
            guess.recipe = guess.recipe.with_column(each.index, guess.recipe.columns[each.index])


def _column_recipe(field: TableField) -> ColumnRecipe:
    holds_figures = field.role in FIGURE_ROLES
    better = field.given.better if field.given else None
    return ColumnRecipe(
        field.text,
        field.role or "tag",
        field.origin,
        name=_name_of(field),
        unit=field.heading.unit if holds_figures else "",
        better=better or field.heading.better if holds_figures else None,
        labels=field.labels,
        load=field.load,
        fills_down=field.fills_down,
        day_first=field.role == "date" and (bool(field.given and field.given.day_first) or _puts_day_first(field)),
        reason=field.reason,
    )


def _name_of(field: TableField) -> str:
    """A tag or a load is named after its heading, or else its place."""
    if field.role in ("tag", "load"):
        return name_key(field.name or field.text) or f"column {field.index + 1}"
    return field.name


def _puts_day_first(field: TableField) -> bool:
    """Only one order may give dates throughout. Where both do, the likelier puts them closer together, or is usual."""
    dotted = any(re.match(r"\d\d?\.", cell) for cell in field.sample)
    days = {first: [parse_day(cell, day_first=first) for cell in field.sample] for first in (dotted, not dotted)}
    return min(days, key=lambda first: (days[first].count(""), len({day[:7] for day in days[first]})))
