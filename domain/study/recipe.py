"""How a drop of files is to be read. A table's recipe alone decides which figures it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from domain.study.catalogue import name_key
from domain.study.records import Better, FailureKind, Load

Pairs = tuple[tuple[str, str], ...]

# Whether the source stated it, the program guessed it or the user chose it. Only a choice binds the next guess.
Origin = Literal["stated", "guessed", "chosen"]
Layout = Literal["tests", "products", "records"]

# "baseline" holds a row's own baseline figure, "resource" figures without a direction, "count" the n of a mean, and
# "status" whether the row's work was done.
ColumnRole = Literal[
    "product", "mode", "hardware", "test", "metric", "load", "repeat", "date", "tag",
    "unit", "better", "count", "status", "value", "baseline", "resource", "remark", "ignore",
]  # fmt: skip
FIGURE_ROLES: tuple[ColumnRole, ...] = ("value", "baseline", "resource")
# The roles of columns that say what a row's figures belong to. Headings can have these roles too.
NAMING_ROLES = ("product", "mode", "hardware", "test", "metric", "load", "repeat", "tag")


@dataclass(frozen=True)
class ColumnRecipe:
    heading: str
    role: ColumnRole
    origin: Origin = "guessed"
    # The name of a tag or a load; for figures, a name that the user gave in place of the heading.
    name: str = ""
    unit: str = ""
    better: Better | None = None
    # What the heading says of its figures: their test, metric, and tags such as product.
    labels: Pairs = ()
    load: Load = ()
    # The decimal mark of figures such as 1,234. They are not read while it is empty.
    decimal: str = ""
    # An empty cell repeats the one above it.
    fills_down: bool = False
    # 03/04/2026 is the third of April.
    day_first: bool = False
    # Why it is left out.
    reason: str = ""


@dataclass(frozen=True)
class RowRecipe:
    """For the rows that have this text in this column, which counts from 0."""

    column: int
    text: str
    role: Literal["value", "resource", "ignore"] = "value"
    origin: Origin = "guessed"
    # Empty keeps the text.
    name: str = ""
    # What the text says beside that name, as in "Wren (zip)" and "Wren 2".
    test: str = ""
    repeat: str = ""
    unit: str = ""
    better: Better | None = None
    # Where the text says that the row's work was not done.
    failure: FailureKind | None = None
    reason: str = ""


@dataclass(frozen=True)
class ResultRecipe:
    """For the figures that the table gives under this test and metric in this unit, each of which may be empty."""

    found: tuple[str, str, str]
    # Where a given recipe leaves these empty, they are guessed.
    test: str = ""
    metric: str = ""
    unit: str = ""
    # A row's or a column's own direction wins. Figures that have none at all are not read.
    better: Better | None = None
    origin: Origin = "guessed"
    # A count or a deviation becomes part of the mean whose metric is `of`.
    kind: Literal["test", "total", "control", "count", "deviation"] = "test"
    of: str = ""
    # Of a test's metrics, the first with the lowest rank is primary.
    rank: int = 0


@dataclass(frozen=True)
class TableRecipe:
    """It fits every table that has the headings of its columns."""

    columns: tuple[ColumnRecipe, ...]
    rows: tuple[RowRecipe, ...] = ()
    results: tuple[ResultRecipe, ...] = ()
    title: str = ""
    counts: bool = True
    # The rows of the grid that hold the headings, from 0. The figures begin below the last.
    header: tuple[int, ...] = (0,)
    # The role of the headings above figures.
    across: str = ""
    # For the figures that state none.
    unit: str = ""
    better: Better | None = None
    tool: str = ""
    # The cells that say that work was not done.
    failures: tuple[tuple[str, FailureKind], ...] = ()
    # Each figure is a mean of n values, which may be separate executions. What follows ± may be their deviation.
    n: int = 0
    independent: bool = False
    margin_is_deviation: bool = False
    # The names of the fields above that the user chose.
    chosen: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(name_key(column.heading) for column in self.columns)

    def with_choice(self, field: str, value: object) -> "TableRecipe":
        return replace(self, chosen=tuple(sorted({*self.chosen, field})), **{field: value})  # type: ignore[arg-type]

    def with_column(self, index: int, column: ColumnRecipe) -> "TableRecipe":
        columns = (*self.columns[:index], replace(column, origin="chosen"), *self.columns[index + 1 :])
        return replace(self, columns=columns)

    def with_row(self, row: RowRecipe) -> "TableRecipe":
        others = (each for each in self.rows if (each.column, each.text) != (row.column, row.text))
        return replace(self, rows=(*others, replace(row, origin="chosen")))

    def choices(self) -> "TableRecipe | None":
        """The recipe without what was guessed, which would be guessed again. None if the user chose nothing."""
        columns = tuple(c if c.origin == "chosen" else ColumnRecipe(c.heading, "ignore") for c in self.columns)
        rows = tuple(row for row in self.rows if row.origin == "chosen")
        results = tuple(replace(each, test="", metric="") for each in self.results if each.origin == "chosen")
        if not (self.chosen or rows or results or any(column.origin == "chosen" for column in columns)):
            return None
        own = {field: getattr(self, field) for field in (*self.chosen, "header")}
        title = self.title if "counts" in self.chosen else ""
        return TableRecipe(columns, rows, results, title, chosen=self.chosen, **own)

    def for_other_clients(self) -> "TableRecipe | None":
        """The recipe with only its columns' roles.

        Under the same headings, another client may mean other units, or report failures in a column that was ignored.
        """
        columns = tuple(
            ColumnRecipe(each.heading, each.role, "guessed" if each.role == "ignore" else each.origin)
            for each in self.columns
        )
        has_roles = any(column.origin == "chosen" for column in columns) and self.across != "product"
        return TableRecipe(columns, header=self.header) if has_roles else None


@dataclass(frozen=True)
class Recipe:
    # The first that fits a table is used for it.
    tables: tuple[TableRecipe, ...] = ()
    # Roles by a column's heading, for any table that has such a column.
    columns: tuple[tuple[str, ColumnRole], ...] = ()
    # Roles by the level of a document's titles, such as "heading 2", and by the key of a folder.
    headings: Pairs = ()
    folders: Pairs = ()
    # As the options of these names: tags come from the files' paths by a pattern, or as the preview proposes.
    pattern: str = ""
    as_proposed: bool = False


def merged(newer: Sequence[TableRecipe], older: Sequence[TableRecipe]) -> tuple[TableRecipe, ...]:
    """The newer recipes, and the older ones that they do not replace."""
    kept: dict[object, TableRecipe] = {}
    for recipe in (*newer, *older):
        kept.setdefault((recipe.key, recipe.title), recipe)
    return tuple(kept.values())
