"""Gives roles to the folders in which every file was refused, so that their product is known to be missing.

They are judged after the others and by them, since a folder of minutes must not change what the results mean.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import date

from domain.importing import names
from domain.importing.folder_names import split_by_words
from domain.importing.folder_roles import settle_role, take_occasions
from domain.importing.folders import NOTHING, Folder, folder_of, give_values, nearest_folder
from domain.importing.trunk import Known
from domain.importing.vocabulary import words
from domain.study import MAIN_TAGS, MODE

PAPERWORK = words("paperwork")


def add_unread_folders(
    tree: dict[str, Folder],
    refused: Mapping[str, bool],
    read: Collection[str],
    known: Known,
    chosen: Mapping[str, str],
    logged: date | None,
) -> None:
    """Adds to the tree the folders whose files were all refused, where their role can be told.

    `refused` says of each refused file whether it was recognised as a tool's log; `read` names the other files.
    """
    outside = _folders_outside(tree, refused, read)
    # By spelling key, the role and value that a name has elsewhere.
    meanings = {folder.key: (folder.role, folder.value) for folder in tree.values()}
    meanings |= {names.spelling_key(value): (tag, value) for tag, values in known.items() for value in values}
    sibling_roles = {folder: _commonest_role(folder.children) for folder in tree.values()} if outside else {}
    crowded = _crowded(tree, outside)
    meaningless = set()
    for path, holds_logs in outside.items():
        parent, name = _first_step(tree, path)
        while parent and name and (parent, name, holds_logs) not in meaningless:
            folder = Folder(f"{parent.path}/{name}", name, parent)
            role = _plain_role(folder, meanings, known, logged)
            if role is None and (holds_logs or not (parent in crowded or _is_paperwork(folder.value))):
                role = sibling_roles.get(parent)
            if role is None:
                meaningless.add((parent, name, holds_logs))
                break
            settle_role(folder, role, chosen)
            tree[folder.path] = folder
            parent.children.append(folder)
            parent, name = _first_step(tree, path)


def _folders_outside(tree: Mapping[str, Folder], refused: Mapping[str, bool], read: Collection[str]) -> dict[str, bool]:
    """The paths of refused files that the tree lacks, and whether each seems to hold logs."""
    usual_names = set(map(_name_pattern, read))
    outside: dict[str, bool] = defaultdict(bool)
    for file, is_log in refused.items():
        if folder_of(file) not in tree:
            outside[folder_of(file)] |= is_log or _name_pattern(file) in usual_names
    return outside


def _crowded(tree: dict[str, Folder], outside: Collection[str]) -> set[Folder]:
    """The folders with more unread children than read ones. Those are a file share, and not products that failed."""
    unread = Counter(parent for parent, _ in {_first_step(tree, path) for path in outside})
    return {parent for parent, count in unread.items() if parent and count > len(parent.children)}


def _plain_role(
    folder: Folder, meanings: Mapping[str, tuple[str, str]], known: Known, logged: date | None
) -> str | None:
    """Gives the folder its value. Returns the role that its name alone tells, if it tells one."""
    give_values([folder])
    if occasions := take_occasions([folder], logged):
        return occasions[folder]
    split_by_words([folder], known)
    if folder.key in meanings:
        role, folder.value = meanings[folder.key]
        return role
    return MODE if names.mode_family(folder.value) else None


def _first_step(tree: Mapping[str, Folder], path: str) -> tuple[Folder | None, str]:
    """The last folder of the tree on this path, and the name that follows it there, if any."""
    parent = nearest_folder(tree, f"{path}/")
    return parent, path[len(parent.path) + 1 :].partition("/")[0] if parent else ""


def _commonest_role(folders: Collection[Folder]) -> str | None:
    roles = Counter(folder.role for folder in folders)
    role = max(roles, key=roles.__getitem__, default=NOTHING)
    return role if role in MAIN_TAGS else None


def _is_paperwork(name: str) -> bool:
    return bool(PAPERWORK.found_in(name)) or words("filler").covers(name) or words("tool").covers(name)


def _name_pattern(file: str) -> str:
    """The same for build_1.txt and build_2.txt."""
    return re.sub(r"\d+", "", file.rpartition("/")[2].casefold())
