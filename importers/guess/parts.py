"""Reads each block of a document's tables by its recipe, or says why not."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from domain.importing.blocks import PossibleAnswer, TableView
from domain.importing.captions import Caption, parse_caption
from domain.importing.failures import failure_in_remark
from domain.importing.headings import parse_heading, role_of
from domain.importing.vocabulary import words
from domain.study import MODE, PRODUCT
from domain.study.catalogue import name_key
from domain.study.recipe import FIGURE_ROLES, NAMING_ROLES, TableRecipe
from domain.text import wording
from importers.blocks.places import BlockPlace, Title
from importers.guess.context import Context
from importers.guess.decimals import decimal_marks, usual_mark
from importers.guess.derived import is_copy
from importers.guess.fields import with_role
from importers.guess.layout import TableGuess, fitting, propose
from importers.guess.placed import PlacedBlock
from importers.guess.results import with_results
from importers.guess.sides import is_side
from importers.guess.waiting import reason_to_wait
from importers.reading import LEFT_OUT, BadInput, Reading
from importers.tables.exported import read_export
from importers.tables.grid import SourceRow, SourceTable
from importers.tables.observations import Observed, observe
from importers.tables.results import results_of, without_impossible

_MOST_FAULTS = 20
_MARGINS = (PossibleAnswer("deviation", "The standard deviation"), PossibleAnswer("other", "Something else"))


@dataclass(eq=False, kw_only=True)
class TablePart(PlacedBlock):
    """The rows of a table from one caption or header to the next."""

    table: SourceTable
    rows: list[SourceRow]

    @property
    def title(self) -> str:
        return " / ".join(self.path[-2:])


def parts_of(table: SourceTable) -> list[TablePart]:
    stretches = [list(rows) for _, rows in groupby(table.rows, key=lambda row: row.stretch)] or [[]]
    lines = [((rows or table.misfits)[0].line, (rows or table.misfits)[-1].line, rows) for rows in stretches]
    parts = [TablePart(first, first, last, table.format, table=table, rows=rows) for first, last, rows in lines]
    parts[0].first = table.first_line
    parts[-1].last = table.last_line
    return parts


def read_tables(parts: Sequence[TablePart], context: Context) -> None:
    """The tables that show their products are settled first, since the others may have the same ones."""
    by_table = [list(own) for _, own in groupby(parts, key=lambda part: id(part.table))]
    guesses = [propose(own[0].table, own[0].title, context) for own in by_table]
    context.products.update(*(guess.products for guess in guesses if guess.is_sure and not guess.question))
    context.decimal = usual_mark(field for guess in guesses if guess.is_sure for field in guess.fields)
    alike = Counter(part.table.headings for part in parts)
    unsure = [part for own, guess in zip(by_table, guesses, strict=True) if not guess.is_sure for part in own]
    for part in (part for part in unsure if _stands_under_a_side(part, context)):
        context.titled[part.table.headings] = alike[part.table.headings]
    # Unlike a line's number, this answer serves for every like file.
    if context.reading.answer("table", ["longest"]):
        max(parts, key=lambda part: len(part.rows)).is_included = True
    originals: dict[object, TablePart] = {}
    for own, guess in zip(by_table, guesses, strict=True):
        if context.products and not guess.is_sure:
            guess = propose(own[0].table, own[0].title, context)
        for part in own:
            original = originals.setdefault((part.table.headings[1:], *(row.cells[0] for row in part.rows)), part)
            _read_part(part, original, guess, context)
            context.products.update(guess.products if part.observations else ())


def _stands_under_a_side(part: TablePart, context: Context) -> bool:
    named = {*context.baselines, *context.products, name_key(context.reading.options.product)}
    return any(is_side(title, named) for title in part.path)


def read_exports(parts: Sequence[TablePart], reading: Reading) -> None:
    """Overhead's own exports need no guess."""
    for part in parts:
        if part.first in reading.options.left_out:
            part.unread = LEFT_OUT
        else:
            part.observations = list(read_export(replace(part.table, rows=part.rows), reading))
            part.names_products = True
            _refuse_misfits(part, reading)


def _read_part(part: TablePart, original: TablePart, guess: TableGuess, context: Context) -> None:
    """Reads it unless it is left out, and offers it to the editor. `original` is the first with the same names."""
    reading = context.reading
    corner = _corner_of(guess)
    caption = _caption_at(part.place, corner)
    chosen = _chosen_for(part, context)
    part.is_included = chosen == ""
    part.unread = _why_left(part, original, guess, caption, context) if chosen is None else chosen
    recipe = replace(guess.recipe, title=part.title, counts=not part.unread, n=caption.n)
    if not part.unread:
        known = len(reading.problems)
        try:
            recipe = _apply(part, guess, recipe, caption, context)
        except BadInput as error:
            reading.refuse(str(error), error.line or part.table.line)
        refusals = [problem.message for problem in reading.problems[known:] if not problem.warning]
        part.unread = "" if part.observations else next(reversed(refusals), "it holds no result")
        part.switchable = bool(part.observations)
    rows = ((part.table.line, part.table.headings), *((row.line, row.cells) for row in part.rows))
    reading.grids.append(TableView(part.first, recipe, rows, part.place.path, part.unread))
    _number_in_its_place(part, corner)


def _corner_of(guess: TableGuess) -> str:
    """The heading over the rows' names, where it says what the whole table is of: "Write (ms)", "Without agent"."""
    first = guess.fields[0]
    return first.text if first.role in NAMING_ROLES and not role_of(first.text) else ""


def _caption_at(place: BlockPlace, corner: str) -> Caption:
    """What is said of a table's figures, each thing by the nearest text that says it."""
    labels = [title.text for title in reversed(place.own) if not title.is_heading]
    headings = [title.text for title in reversed(place.own) if title.is_heading]
    captions = map(parse_caption, (corner, *labels, place.lead_in if place.follows_lead_in else "", *headings))
    nearest = Caption._make(next(filter(None, said), said[0]) for said in zip(*captions, strict=True))
    return nearest._replace(name="".join([*labels, *headings][:1]))


def _number_in_its_place(part: TablePart, corner: str) -> None:
    """Tables are no repeats with other corners, abreast, after the same words, or as comparisons under one heading."""
    place = part.place
    own = (Title(part.table.abreast, "abreast"), Title(parse_heading(corner).name, "corner"))
    path = [*place.path, *(title for title in own if title.text)]
    if part.names_products and place.section > 1:
        last = max(index for index, title in enumerate(path) if title.is_heading)
        path[last] = Title(f"{path[last].text} ({place.section})", path[last].style)
    lead_in = f"{place.lead_in.rstrip('.:。')} ({place.occurrence})" if place.occurrence > 1 else place.lead_in
    part.place = place._replace(path=tuple(path), lead_in=lead_in)


def _chosen_for(part: TablePart, context: Context) -> str | None:
    """Why the user leaves it out. Empty if they include it, and None if they have not said."""
    options = context.reading.options
    given = fitting(part.table, options.recipe, part.title)
    if part.first in (*options.included, *options.left_out):
        return "" if part.first in options.included else LEFT_OUT
    if given and "counts" in given.chosen and given.title == part.title:
        return "" if given.counts else "its recipe leaves it out"
    return "" if part.is_included else None


def _why_left(part: TablePart, original: TablePart, guess: TableGuess, caption: Caption, context: Context) -> str:
    if part.rows and original is not part and is_copy(part.rows, original.rows):
        return f"it is worked out from the table in line {original.first}"
    return "" if guess.is_given else reason_to_wait(guess, part.path, caption, context)


def _apply(part: TablePart, guess: TableGuess, recipe: TableRecipe, caption: Caption, context: Context) -> TableRecipe:
    """Gives the part its observations, and returns the recipe that decided them."""
    reading = context.reading
    _refuse_misfits(part, reading)
    if question := guess.question:
        names = wording.listing((repr(choice.answer) for choice in question.choices[:-1]), 6)
        option = "--baseline --product NAME" if context.alone else f"--answer {question.key}=NAME"
        reading.put(question, f"nothing tells which of {names} are products: name the baseline with {option}")
        if not question.answer:
            return recipe
    if not with_role(guess.fields, *FIGURE_ROLES):
        heading = shlex.quote(f"column {len(recipe.columns)}=value")
        raise BadInput(f"no column is known to hold figures: say which does, as in --column {heading}")
    if guess.decimals is None:
        guess.decimals = decimal_marks(guess.table, guess.fields, context.decimal, reading)
    if marks := guess.decimals:
        columns = (replace(each, decimal=marks.get(index, "")) for index, each in enumerate(recipe.columns))
        recipe = replace(recipe, columns=tuple(columns))
    # The recipe may take the first rows for headings, or the headings for a row.
    end = len(guess.table.rows) - len(part.table.rows) + len(part.rows)
    rows = guess.table.rows[:end] if part.first == part.table.first_line else part.rows
    recipe = replace(recipe, margin_is_deviation=_margin_is_deviation(guess, caption, reading))
    observed = observe(rows, recipe, reading, failure_in_remark)
    recipe = with_results(recipe, observed.figures, part.table.line, caption, context)
    part.observations, impossible = without_impossible(results_of(observed.figures, recipe))
    observed.faults += impossible
    _report(observed, guess, reading)
    part.names_products = any(key in (PRODUCT, MODE) for found in part.observations for key, _ in found.tags)
    part.names_tests = any(each.test != context.unnamed_test and each.better != "none" for each in recipe.results)
    return recipe


def _margin_is_deviation(guess: TableGuess, caption: Caption, reading: Reading) -> bool:
    """What follows ± may as well be an interval. It is asked about only where n is known, and so it would matter."""
    if caption.names_deviation or any(map(words("deviation").found_in, guess.table.headings)):
        return True
    has_margins = any(field.has_margins for field in guess.fields)
    if not (has_margins and (caption.n or with_role(guess.fields, "count"))):
        return False
    if not (answer := reading.ask("margin", "What is the figure after ±?", _MARGINS, guess.table.line)):
        said = "the means get an interval only if ± gives their standard deviation: give --answer margin=deviation"
        reading.warn(said, guess.table.line, kind="open question")
    return answer == "deviation"


def _refuse_misfits(part: TablePart, reading: Reading) -> None:
    """Where most rows do not fit, it is the headings that are wrong, and the rows that fit do so by chance."""
    table = part.table
    for row in table.misfits if part.first == table.first_line else ():
        cause = f"this row has {len(row.cells)} cells under {len(table.headings)} headings"
        if len(table.misfits) > max(len(table.rows), 1):
            raise BadInput(f"{cause}, and most others do not fit either: separate the cells with tabs", row.line)
        reading.refuse(cause, row.line)


def _report(observed: Observed, guess: TableGuess, reading: Reading) -> None:
    table = guess.table
    for count, fault in enumerate(observed.faults[:_MOST_FAULTS], 1):
        more = "; further such cells are left out too" if count == _MOST_FAULTS else ""
        reading.refuse(fault.message + more, fault.line, dict(fault.tags))
    for found in [each for each in observed.figures if each.failure][:_MOST_FAULTS]:
        said = f"the table reports that the work was not done ({found.failure}), which counts against its run"
        for status in with_role(guess.fields, "status")[:1]:
            said += f"; if {status.text!r} is only a verdict, give --column {shlex.quote(f'{status.text}=ignore')}"
        if found.only_remarked:
            said = "a result is missing, and the remark beside it tells of a failure"
        reading.warn(said, found.line)
    for fault in observed.left_out[:_MOST_FAULTS]:
        reading.warn(fault.message, fault.line)
    for text, line in observed.remarks:
        reading.remark(text, line)
    if table.cut_row:
        reading.warn(
            "the table is cut off in this row, which is left out. If it is whole, end its line", table.cut_row.line
        )
    for column in (column for column in guess.recipe.columns if column.fills_down):
        reading.warn(f"empty cells under {column.heading!r} take the name above them", table.line)
    if left := [column for column in guess.recipe.columns if column.reason and column.heading]:
        reasons = ", ".join(f"{column.heading!r} ({column.reason})" for column in left)
        has_figures = any(guess.fields[guess.recipe.columns.index(left[-1])].figures)
        option = shlex.quote(f"{left[-1].heading}={'value' if has_figures else 'tag'}")
        said = f"columns left out: {reasons}; to read one, give it a role, as in --column {option}"
        reading.warn(said, table.line, kind="columns left out")
