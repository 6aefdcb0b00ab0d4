"""What is known of a document, beyond the table in hand."""

from dataclasses import dataclass, field

from domain.importing.names import could_be_baseline
from domain.study.catalogue import name_key
from importers.reading import Reading


@dataclass
class Context:
    reading: Reading
    # No other table, and no tool's output.
    alone: bool
    # Prose, headings or other blocks, among which a table need not be one of results.
    write_up: bool
    # The labels that stand in more than one list.
    recurring: set[str]
    # The keys of the names that the user has given to the baseline.
    baselines: set[str]
    # The name of a test that its table does not name.
    unnamed_test: str
    # The keys of the products in the tables that are settled so far.
    products: set[str] = field(default_factory=set)
    # By its headings, the line of the first table that has them. One answer holds for all such tables.
    first_lines: dict[tuple[str, ...], int] = field(default_factory=dict)
    # By their headings, how many like tables there are, if one stands under a title such as "Without agent".
    titled: dict[tuple[str, ...], int] = field(default_factory=dict)
    # The decimal mark of its measured figures, if they show one.
    decimal: str = ""

    def is_named(self, name: str) -> bool:
        """True for the baseline's name, or that of the product which an option or a folder gives the file."""
        return bool(name) and (self.is_baseline(name) or name_key(name) == name_key(self.reading.options.product))

    def is_baseline(self, name: str) -> bool:
        return name_key(name) in self.baselines or could_be_baseline(name)

    def is_product(self, name: str) -> bool:
        """True for a product of the tables that are settled so far."""
        return name_key(name) in self.products
