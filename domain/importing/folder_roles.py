"""Works out what each of a client's folders stands for.

Branches differ in depth, so folders are judged by name and not by position: first the names that the workspace
knows or that speak for themselves, then those that lie beside such a name, and last by what their paths still lack.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date

from domain.importing import names
from domain.importing.folder_dates import take_dates
from domain.importing.folder_names import judge_numbers, split_by_shape, split_by_words, take_keys
from domain.importing.folders import IGNORE, LOAD, NOTHING, POLICY, TEST, VERSION, Folder, families
from domain.importing.reruns import RERUNS
from domain.importing.suggestions import is_baseline, load_named
from domain.importing.trunk import Known, products_in, read_trunk
from domain.importing.vocabulary import words
from domain.study import HARDWARE, MODE, PRODUCT, REPEAT
from domain.study.visits import DATE

# What a folder can be because its siblings are, the likeliest first.
_SHARED_ROLES = (PRODUCT, HARDWARE, MODE, POLICY)


def assign_roles(
    folders: Collection[Folder], known: Known, chosen: Mapping[str, str], logged: date | None, baselines: Sequence[str]
) -> None:
    """Gives each folder its role, such as hardware, product or mode.

    `known` has the workspace's values by tag, and `chosen` the user's roles by `Folder.key` or `Folder.place`. `logged`
    is a day that the logs themselves state, if any does. `baselines` are the names that the user has given to that.
    """
    branches = [folder for folder in folders if not folder.is_trunk]
    occasions = take_occasions(folders, logged)
    named = [folder for folder in branches if folder not in occasions]
    named = take_keys(named, baselines)
    split_by_shape(named, known, baselines)
    split_by_words(named, known)
    judge_numbers(named, known)
    settled = {
        folder.key: occasions.get(folder, folder.role) for folder in folders if folder.role or folder in occasions
    }
    roles = _Judge(branches, known, settled, baselines).roles()
    for folder in branches:
        settle_role(folder, folder.role or roles[folder.key], chosen)
    for folder in branches:
        if not is_baseline(folder.value, baselines):
            _take_version(folder)
    for folder in reversed([folder for folder in folders if folder.is_trunk]):
        if folder not in occasions:
            read_trunk(folder, known)
        settle_role(folder, occasions.get(folder, folder.role), chosen)
    _unify_spellings(folders, known)
    for folder in branches:
        _keep_apart(folder, by_choice=folder.key in chosen)


def take_occasions(folders: Collection[Folder], logged: date | None) -> dict[Folder, str]:
    """Takes dates and words such as "rerun" out of the values. Returns the roles of the folders that say no more."""
    occasions = {}
    for folder, (rest, day) in zip(folders, take_dates([each.value for each in folders], logged), strict=True):
        folder.is_rerun = bool(RERUNS.found_in(rest))
        if not (day or folder.is_rerun):
            continue
        rest = RERUNS.removed_from(rest)
        # The date of a zip is often the day of sending, and must not hide the days that its logs state.
        day = "" if folder.is_trunk and logged else day
        if any(map(str.isalpha, rest)) or (day and rest.isdecimal() and not folder.is_trunk):
            folder.value = rest
            folder.day = day
        else:
            folder.value = day or folder.value
            occasions[folder] = DATE if day else NOTHING
    return occasions


def settle_role(folder: Folder, guessed: str, chosen: Mapping[str, str]) -> None:
    """Gives the folder the role that the user chose for it, or else the guessed one."""
    # The user chose for the folder as the preview showed it, which was without its version.
    rest, version = names.without_version(folder.value)
    role = chosen.get(folder.key, chosen.get(names.spelling_key(rest or version), guessed))
    folder.role = guessed if role == IGNORE else role
    is_unwanted = not folder.is_trunk and words("not_to_be_used").found_in(folder.name)
    own_choice = chosen.get(folder.place, IGNORE if is_unwanted else NOTHING)
    folder.is_left_out = IGNORE in (role, own_choice) or any(each.is_left_out for each in folder.above())


def _take_version(folder: Folder) -> None:
    """Moves a version out of the folder's value.

    Only a product has a version: the number in "Ubuntu 22.04" is part of a machine's name. One in the
    middle of a name such as "calico-3.16-mtu" stays there.
    """
    rest, version = names.without_version(folder.value)
    if version and folder.role == VERSION:
        folder.value = version
    elif version and folder.role == PRODUCT and names.brand_of(rest) and f"{version}-" not in folder.value:
        folder.value = rest
        folder.also[VERSION] = version


def _known_role(name: str, known: Known) -> str | None:
    key = names.spelling_key(name)
    role = next((tag for tag, values in known.items() if key in map(names.spelling_key, values)), None)
    return role or (PRODUCT if products_in(name, known) else None)


class _Judge:
    def __init__(
        self, folders: Sequence[Folder], known: Known, settled: Mapping[str, str], baselines: Sequence[str]
    ) -> None:
        # Beside the baseline that the user has named, a word such as "none" is some setting.
        self._is_named_elsewhere = bool(baselines) and any(
            each.files_name_products or is_baseline(each.value, baselines) for each in folders
        )
        self._known = known
        self._namesakes: dict[str, list[Folder]] = defaultdict(list)
        for folder in folders:
            self._namesakes[folder.key].append(folder)
        self._keys = {folder: key for key, namesakes in self._namesakes.items() for folder in namesakes}
        self._families = families(folders)
        self._roles = dict(settled)
        # Baselines that lie among a product's modes, which do not make that product something else.
        self._among_modes: set[str] = set()

    def roles(self) -> Mapping[str, str]:
        for key, namesakes in self._namesakes.items():
            if key not in self._roles and (role := self._plain_role(namesakes)) is not None:
                self._roles[key] = role
        for family in self._families:
            self._judge_baselines(family)
        self._follow_siblings([PRODUCT])
        for key in self._open():
            if role := self._hinted_role(key):
                self._roles[key] = role
        self._follow_siblings(_SHARED_ROLES)
        levels = self._open_levels()
        for place, level in enumerate(levels):
            self._roles |= dict.fromkeys(level, self._lacking_role(level, len(levels) - place))
        return self._roles

    def _open(self) -> list[str]:
        return [key for key in self._namesakes if key not in self._roles]

    def _plain_role(self, namesakes: Sequence[Folder]) -> str | None:
        name = namesakes[0].value
        if role := _known_role(name, self._known):
            return role
        if words("repeat").covers(name):
            return REPEAT
        if load_named(name):
            return LOAD
        if words("filler").covers(name) or words("tool").covers(words("filler").removed_from(name)):
            return NOTHING
        if words("mode").covers(name) or names.mode_family(name):
            return MODE
        if words("tuned").covers(words("filler").removed_from(name)):
            return POLICY
        holds_products = any(self._sounds_like_product(each) for folder in namesakes for each in folder.children)
        if names.names_baseline(name) and not (holds_products or self._is_named_elsewhere):
            return PRODUCT
        if words("product_kind").covers(name) and holds_products:
            return NOTHING
        is_job = words("job").found_in(name) and not (holds_products and words("hardware").found_in(name))
        return TEST if is_job and all(folder.is_only_timed for folder in namesakes) else None

    def _sounds_like_product(self, folder: Folder) -> bool:
        name = folder.value
        return bool(names.names_baseline(name) or words("vendor").found_in(name) or products_in(name, self._known))

    def _judge_baselines(self, family: Sequence[Folder]) -> None:
        """Beside "strict", a folder "normal" is a setting; beside "on-access", "baseline" is still the baseline."""
        variants = [folder for folder in family if self._roles.get(self._keys[folder]) in (MODE, POLICY)]
        if not variants or any(self._roles.get(self._keys[f], PRODUCT) == PRODUCT for f in variants[0].below()):
            return
        for folder in family:
            if names.names_baseline(folder.value):
                if folder.key in ("normal", "plain", "stock", "base"):
                    self._roles[folder.key] = self._roles[variants[0].key]
                else:
                    self._among_modes.add(folder.key)

    def _hinted_role(self, key: str) -> str | None:
        name = self._namesakes[key][0].value
        hints = (
            (PRODUCT, words("vendor")),
            (POLICY, words("tuned")),
            (MODE, words("mode")),
            (HARDWARE, words("hardware")),
        )
        taken = self._roles_on_paths([key])
        under_another = any(not each.is_trunk for each in self._namesakes[key][0].above())
        if PRODUCT in taken and under_another and not names.without_version(name)[0]:
            return VERSION
        if (PRODUCT in taken and words("stage").covers(name)) or (under_another and words("setting").found_in(name)):
            return POLICY
        if PRODUCT in taken:
            # A site and then its machines are both hardware.
            taken.discard(HARDWARE)
        role = next((role for role, hint in hints if hint.found_in(name) and role not in taken), None)
        # "Kestrel tuned" is a product until it is proposed as that product's settings.
        return None if role == POLICY and PRODUCT not in taken else role

    def _roles_on_paths(self, keys: Iterable[str]) -> set[str]:
        taken: set[str] = set()
        for folder in (folder for key in keys for folder in self._namesakes[key]):
            taken |= folder.also.keys()
            if any(each.files_name_products for each in (folder, *folder.below())):
                taken.add(PRODUCT)
            for other in (*folder.above(), *folder.below()):
                if (key := self._keys.get(other)) is not None and key not in self._among_modes:
                    taken |= {self._roles.get(key, NOTHING), *other.also}
        return taken

    def _follow_siblings(self, roles: Sequence[str]) -> None:
        for role in roles:
            for family in self._families:
                keys = [self._keys[folder] for folder in family]
                if any(self._roles.get(key) == role and key not in self._among_modes for key in keys):
                    for key in keys:
                        if key not in self._roles and role not in self._roles_on_paths([key]):
                            self._roles[key] = role

    def _open_levels(self) -> list[set[str]]:
        """The names still unexplained, joined where they lie side by side; the outermost first."""
        levels: dict[str, set[str]] = {}
        for family in self._families:
            keys = {self._keys[folder] for folder in family} - self._roles.keys()
            joined = keys.union(*{id(level): level for key in keys if (level := levels.get(key))}.values())
            levels |= dict.fromkeys(joined, joined)
        return sorted({id(level): level for level in levels.values()}.values(), key=self._depth)

    def _depth(self, level: Iterable[str]) -> int:
        return min(sum(not each.is_trunk for each in f.above()) for key in level for f in self._namesakes[key])

    def _lacking_role(self, level: set[str], levels_left: int) -> str:
        folders = [folder for key in level for folder in self._namesakes[key]]
        taken = self._roles_on_paths(level)
        if PRODUCT not in taken:
            return _first_role(folders, taken, levels_left)
        above = [each for folder in folders for each in folder.above() if self._roles.get(each.key) == PRODUCT]
        if above and _only_sort_tools(folders):
            return TEST if all(folder.is_only_timed for folder in folders) else NOTHING
        if HARDWARE in taken and not above and _only_wrap(folders):
            return NOTHING
        # The baseline has no modes, but it does run on each machine.
        everywhere = not above or any(names.names_baseline(each.value) for each in above)
        likely = (HARDWARE, MODE) if everywhere else (MODE, POLICY)
        # A level that nothing explains still keeps its runs from being pooled.
        return next((role for role in likely if role not in taken), f"folder{self._depth(level) + 1}")


def _first_role(folders: Sequence[Folder], taken: Collection[str], levels_left: int) -> str:
    """The role of a level with no product above it: hardware if there is room below for the rest, or else product."""
    # Of hardware, product and mode, in that order, hardware is the likeliest to be absent.
    nested = levels_left >= (2 if MODE in taken else 3) and any(folder.children for folder in folders)
    return HARDWARE if nested and HARDWARE not in taken else PRODUCT


def _only_wrap(folders: Sequence[Folder]) -> bool:
    """Whether each holds one folder, whose name already sets it apart."""
    inner = [child.key for folder in folders for child in folder.children]
    return all(len(folder.children) == 1 for folder in folders) and len(set(inner)) == len(inner)


def _only_sort_tools(folders: Sequence[Folder]) -> bool:
    """Whether no tool ran in two siblings, as in "web" and "disk": then passing over their names pools nothing."""
    groups = [parent.children for parent in {folder.parent for folder in folders} if parent]
    apart = all(sum(len(f.tools) for f in group) == len(set().union(*(f.tools for f in group))) for group in groups)
    return apart and any(len(group) > 1 for group in groups) and all(folder.tools for folder in folders)


def _unify_spellings(folders: Iterable[Folder], known: Known) -> None:
    """The workspace's spelling, or else one that somebody took care over: "Heron AV" before "heron av"."""
    spellings = {(tag, names.spelling_key(value)): value for tag, values in known.items() for value in values}
    for folder in sorted(folders, key=lambda folder: names.care_in_spelling(folder.value), reverse=True):
        folder.value = spellings.setdefault((folder.role, folder.key), folder.value)
        for tag, value in folder.also.items():
            folder.also[tag] = spellings.setdefault((tag, names.spelling_key(value)), value)


def _keep_apart(folder: Folder, *, by_choice: bool) -> None:
    """Where a path has a role twice, as "aws/large" beside "azure/large" may, both names count."""
    for each in (each for each in folder.above() if each.role in folder.also and not each.is_trunk):
        if each.role in (HARDWARE, MODE, TEST) and names.without_phrase(folder.also[each.role], each.value) is None:
            folder.also[each.role] = f"{each.value} {folder.also[each.role]}"
    outer = next((each for each in folder.above() if each.role == folder.role and not each.is_trunk), None)
    if outer is None or folder.role in (NOTHING, LOAD, DATE) or names.names_baseline(folder.value):
        return
    if not by_choice and folder.parent and len(folder.parent.children) == 1:
        folder.role = NOTHING
    elif names.without_phrase(folder.value, outer.value) is None:
        folder.also[folder.role] = f"{outer.value} {folder.value}"
