"""Tells the tables of a write-up that are results from those that wait to be included."""

import re
from collections.abc import Sequence
from dataclasses import replace

from domain.importing.captions import Caption
from domain.importing.headings import is_spread
from domain.importing.vocabulary import words
from domain.study.catalogue import known_test
from domain.study.units import direction_of_unit
from importers.blocks.labelled import LABELLED
from importers.blocks.splitting import SPACES
from importers.guess.context import Context
from importers.guess.fields import SAMPLE, most, with_role
from importers.guess.layout import TableGuess
from importers.tables.grid import SourceTable
from importers.tables.observations import observe

NO_RESULTS = "it does not look like results"
_PUNCTUATION = re.compile(r"^(?:[-*・→]|\d+\.)(?: |$)|[:：]$|^[^(]*\)$|^\([^)]*$|=\.?/")


def reason_to_wait(guess: TableGuess, path: Sequence[str], caption: Caption, context: Context) -> str:
    """Why this table is not read until the user asks for it. Empty for a table that counts."""
    table = guess.table
    if _is_sentence(table, context):
        return NO_RESULTS
    if not context.write_up:
        return ""
    title = "".join(path[-1:])
    if _gives_plans(table, title):
        return "it seems to give plans or estimates"
    # As a heading, "Runs" says how many there were. As a title, it stands over the runs themselves.
    if is_spread(title.replace("_", " ")) and title not in words("repeat_word"):
        return "it gives the spread of other figures"
    if table.format == LABELLED:
        has_like = not context.recurring.isdisjoint(table.column(0))
        return "" if guess.is_sure or has_like else "nothing says what these figures are to be compared with"
    # Over the products' names, "Configuration" only says what they are.
    corner = "" if guess.is_sure and guess.fields[0].role == "product" else table.headings[0]
    is_set_up = any(map(words("set_up").found_in, (*path[-2:], corner)))
    figures = [figure for each in with_role(guess.fields, "value") for figure in each.figures]
    is_compared = guess.is_sure or (context.titled.get(table.headings, 0) > 1 and not guess.question)
    if is_compared and most(figures) and not is_set_up:
        return ""
    if not (caption.unit or caption.better or _is_timed(guess, context, is_set_up=is_set_up)):
        return "it seems to describe the set-up" if is_set_up else NO_RESULTS
    return "" if _joins_others(guess, context) else "it has none of the products of the other tables"


def _gives_plans(table: SourceTable, title: str) -> bool:
    return bool(words("plan").found_in(title)) and not any(map(words("measured").found_in, (title, *table.headings)))


def _is_sentence(table: SourceTable, context: Context) -> bool:
    """True for lists, commands and a program's remarks, which spaces and commas cut up too."""
    is_cut_by_chance = table.delimiter in SPACES or (table.delimiter == "," and context.write_up)
    is_headless = table.doubtful and context.write_up
    return is_cut_by_chance and (is_headless or any(map(_PUNCTUATION.search, table.headings)))


def _joins_others(guess: TableGuess, context: Context) -> bool:
    """Where other tables compare products, this one or its titles must be known to name some."""
    if not context.products:
        return True
    if guess.question:
        return bool(guess.question.answer)
    is_titled = guess.table.headings in context.titled
    return bool(guess.products or with_role(guess.fields, "mode") or is_titled or context.reading.options.product)


def _is_timed(guess: TableGuess, context: Context, *, is_set_up: bool) -> bool:
    """True if the first rows give more figures than faults, and something tells which way those are better."""
    options = context.reading.options
    # For a first look, any decimal mark will do.
    columns = tuple(replace(column, decimal=".") for column in guess.recipe.columns)
    observed = observe(guess.table.rows[:SAMPLE], replace(guess.recipe, columns=columns), context.reading)
    names = {name for each in observed.figures for name in (each.test, each.metric)}
    # A table of the set-up, or a list of two columns, may well have one time among its figures.
    enough = any if guess.is_sure or not (is_set_up or len(columns) == 2) else most
    is_stated = enough(direction_of_unit(each.unit) or each.better for each in observed.figures)
    is_named = len(columns) > 2 and any(map(words("rate", "duration").found_in, names))
    # Nobody sets a whole grid to values such as 4.9546, so those were measured.
    is_measured = len(columns) > 2 and most(round(each.value, 1) != each.value for each in observed.figures)
    is_likely = not is_set_up and (is_named or is_measured or options.layout or options.unit or options.better)
    return len(observed.figures) > len(observed.faults) and bool(is_stated or is_likely or any(map(known_test, names)))
