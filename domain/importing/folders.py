"""A client's folders as a tree, and the tags that each gives to the files under it."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from domain.importing import names
from domain.importing.vocabulary import trimmed, words
from domain.study.catalogue import TIMERS
from domain.study.visits import DATE

# The free tag for a product's settings, by which the Change view tells before from after.
POLICY = "policy"
# Roles that are no tags. A folder of the last kind tells nothing.
TEST = "test"
LOAD = "load"
NOTHING = ""
# Chosen for a folder's `key` or `place`, it leaves the folder out of the import.
IGNORE = "ignore"
VERSION = "version"

_ARCHIVE_SUFFIX = re.compile(r"(?<=.)\.(?:zip|tgz|tar(?:\.(?:gz|bz2|xz))?)$", re.IGNORECASE)
_NUMBERED = re.compile(r"(\d{1,2})[-_.)\s]+(\D.*)", re.DOTALL)


@dataclass(eq=False)
class Folder:
    path: str
    name: str
    parent: "Folder | None" = field(default=None, repr=False)
    children: list["Folder"] = field(default_factory=list, repr=False)
    # Of the files under it, at any depth.
    tools: set[str] = field(default_factory=set)
    results: set[Hashable] = field(default_factory=set)
    # Its own files name the baseline and a product, so no folder needs to.
    files_name_products: bool = False
    # Every file lies under it, so it sets none apart.
    is_trunk: bool = False
    # What it was taken to be (a tag's name, or one of the roles above), and the value that it gives.
    role: str = NOTHING
    value: str = ""
    # Further tags in its name: the mode of "Kestrel on-access".
    also: dict[str, str] = field(default_factory=dict)
    # A date that stands in its name beside the value.
    day: str = ""
    # Its name says that its runs were made again.
    is_rerun: bool = False
    is_left_out: bool = False

    @property
    def key(self) -> str:
        """The key by which folders of one name mean the same, wherever they lie."""
        return names.spelling_key(self.value)

    @property
    def place(self) -> str:
        """Its path within the delivery, with a leading slash. It names this folder alone, wherever the zip lies."""
        return "".join(f"/{each.name}" for each in reversed([self, *self.above()]) if not each.is_trunk)

    @property
    def is_only_timed(self) -> bool:
        """True if all its logs are a stopwatch's, which do not say what was timed."""
        return self.tools.issubset(TIMERS)

    def above(self) -> Iterator["Folder"]:
        folder = self.parent
        while folder:
            yield folder
            folder = folder.parent

    def below(self) -> Iterator["Folder"]:
        waiting = list(self.children)
        while waiting:
            yield (folder := waiting.pop())
            waiting += folder.children

    def own_tags(self) -> dict[str, str]:
        tags = {DATE: self.day, self.role: self.value, **self.also}
        return {tag: value for tag, value in tags.items() if tag and value}

    def tags(self) -> dict[str, str]:
        """Its own and those of the folders above, with its test and load. The nearer folder wins, but loads add up."""
        tags: dict[str, str] = {}
        for folder in (self, *self.above()):
            own = folder.own_tags()
            loads = {LOAD: f"{own[LOAD]}, {tags[LOAD]}"} if LOAD in own and LOAD in tags else {}
            tags = own | tags | loads
        return tags


def without_archive_suffix(level: str) -> str:
    return _ARCHIVE_SUFFIX.sub("", level)


def folder_of(file: str) -> str:
    return file.rpartition("/")[0]


def nearest_folder(tree: Mapping[str, Folder], file: str) -> Folder | None:
    """The innermost folder of the tree that holds the file, at any depth."""
    path = folder_of(file)
    while path and path not in tree:
        path = folder_of(path)
    return tree.get(path)


def folder_tree(files: Mapping[str, Iterable[str]], dropped: Iterable[str] = ()) -> dict[str, Folder]:
    """The folders by path, parents first. `files` has the tools of each; the tree begins at the `dropped` paths."""
    tools: dict[str, set[str]] = {}
    for name, own in files.items():
        tools.setdefault(folder_of(name), set()).update(own)
    paths = [path.split("/") for path in tools if path]
    shared = next((i for i, level in enumerate(zip(*paths, strict=False)) if len(set(level)) > 1), None)
    shared = min(map(len, paths), default=0) if shared is None else shared
    start = max(0, min([shared - 1, *(path.count("/") for path in dropped)]))
    tree: dict[str, Folder] = {}
    for parts in paths:
        parent = None
        for depth in range(start, len(parts)):
            path = "/".join(parts[: depth + 1])
            if path not in tree:
                tree[path] = Folder(path, parts[depth], parent, is_trunk=depth < shared)
                if parent:
                    parent.children.append(tree[path])
            parent = tree[path]
            parent.tools |= tools["/".join(parts)]
    for siblings in families(tree.values()):
        give_values(siblings)
    return tree


def families(folders: Iterable[Folder]) -> list[Sequence[Folder]]:
    """The folders, by parent."""
    by_parent: dict[Folder | None, list[Folder]] = {}
    for folder in folders:
        by_parent.setdefault(folder.parent, []).append(folder)
    return list(by_parent.values())


def give_values(siblings: Sequence[Folder]) -> None:
    """Sets each folder's value to its name, less a number that only keeps folders in order. That of "4 cores" stays."""
    for folder in siblings:
        folder.value = trimmed(without_archive_suffix(folder.name).replace("_", " ")) or folder.name
    numbered = {folder: found for folder in siblings if (found := _NUMBERED.fullmatch(folder.value))}
    numbers = sorted(int(found[1]) for found in numbered.values())
    counted = len(numbers) > 1 and numbers[0] <= 1 and numbers[-1] - numbers[0] == len(numbers) - 1
    # "1 copy" and "2 copies" are one word.
    distinct = len({found[2].casefold()[:3] for found in numbered.values()}) > 1
    padded = any(len(found[1]) == 2 and found[1].startswith("0") for found in numbered.values())
    for folder, found in numbered.items():
        if (counted or padded) and (distinct or len(numbered) == 1):
            folder.value = found[2]
    for folder in siblings:
        # "Clean (no agent)" says it twice, and would stand so in every chart.
        said = words("plainly_unprotected").found_in(folder.value)
        if said and folder.value.endswith((")", "）")) and names.only_says_unprotected(folder.value):
            folder.value = said[-1][0].upper() + said[-1][1:]
