"""Reads the folders that hold the whole of a delivery, such as the zip itself.

They have no siblings to be judged by, and often name the client or the day. So only what is plain is taken from them.
"""

from collections.abc import Mapping, Sequence

from domain.importing import names
from domain.importing.folders import POLICY, VERSION, Folder
from domain.importing.vocabulary import words
from domain.study import HARDWARE, MODE, PRODUCT

# The workspace's values, by tag.
Known = Mapping[str, Sequence[str]]


def products_in(name: str, known: Known) -> list[str]:
    """The workspace's products whose brands stand in this name."""
    products = (product for product in known.get(PRODUCT, ()) if not names.names_baseline(product))
    return [each for each in products if names.without_phrase(name, names.brand_of(each) or each) is not None]


def read_trunk(folder: Folder, known: Known) -> None:
    """Gives it the tags that its name tells and that some folder under it lacks. Those must have been read first."""
    leaves = [each.tags() for each in folder.below() if not each.children] or [{}]
    is_tuned_below = any(words("tuned").found_in(each.value) for each in folder.below())
    products = _products(folder, leaves, known)
    found = {
        PRODUCT: products,
        POLICY: [] if is_tuned_below else words("tuned").found_in(folder.value),
        HARDWARE: _known_in(folder.value, HARDWARE, known) or ([] if products else _machine(folder)),
        MODE: _known_in(folder.value, MODE, known)
        or words("scans_on_access", "scans_on_demand").found_in(folder.value),
        VERSION: _version(folder, products, known),
    }
    tags = {tag: each[0] for tag, each in found.items() if len(each) == 1 and any(tag not in own for own in leaves)}
    if tags:
        folder.role = next(iter(tags))
        folder.value = tags.pop(folder.role)
        folder.also = tags


def _known_in(name: str, tag: str, known: Known) -> list[str]:
    return [value for value in known.get(tag, ()) if names.without_phrase(name, value) is not None]


def _products(folder: Folder, leaves: Sequence[Mapping[str, str]], known: Known) -> list[str]:
    name = folder.value
    if found := products_in(name, known):
        return found
    if words("filler").covers(name) or any(products_in(each.value, known) for each in folder.above()):
        return []
    if names.only_says_unprotected(name):
        return [name]
    if any(each.files_name_products for each in folder.below()):
        return []
    only_modes = all(PRODUCT not in tags for tags in leaves) and any(MODE in tags for tags in leaves)
    rest = names.without_version(name)[0]
    return [rest] if only_modes and rest else []


def _machine(folder: Folder) -> list[str]:
    """Without it, the next zip, from "db01", would be pooled with this one from "web01"."""
    name = words("filler").removed_from(folder.value)
    return [name] if words("hardware").covers(name) or (folder.parent and words("host_name").found_in(name)) else []


def _version(folder: Folder, products: Sequence[str], known: Known) -> list[str]:
    """That beside a product's name, or alone in a folder under one."""
    rest, version = names.without_version(folder.value)
    is_of_a_product = products if rest else any(products_in(each.value, known) for each in folder.above())
    return [version] if version and is_of_a_product and not names.could_be_baseline(folder.value) else []
