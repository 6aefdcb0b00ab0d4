"""Takes apart the names of folders that say several things, such as "web01_kestrel_on-access" or "runc(5000)"."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain

from domain.importing import names
from domain.importing.folders import LOAD, NOTHING, TEST, Folder, families
from domain.importing.name_cuts import NameClue, NameCut, cut_names
from domain.importing.name_words import are_counters, is_filler, looks_chosen, spaced, without_random_words
from domain.importing.suggestions import is_baseline
from domain.importing.trunk import Known
from domain.importing.vocabulary import words
from domain.study import HARDWARE, MODE, PRODUCT, REPEAT

# "5000" and "4k", but no year.
_SIZE = re.compile(r"(?!20[1-3]\d$)\d{1,12}[a-z]{0,3}", re.IGNORECASE)
# By tag, the phrases that need no siblings to be told from the rest of a name.
_PLAIN = {
    NOTHING: words("date"),
    MODE: words("plain_mode"),
    HARDWARE: words("host_name"),
    REPEAT: words("plain_repeat"),
}
_KEYED = re.compile(r"([^\W\d][\w -]*)=([^=,]+)")
# By role, the keys that state it.
_KEYS = {
    PRODUCT: words("product_heading", "protection"),
    MODE: words("mode_heading"),
    HARDWARE: words("hardware_heading", "host_heading", "machine_heading"),
    REPEAT: words("repeat_heading"),
    TEST: words("test_heading"),
}


def take_keys(folders: Sequence[Folder], baselines: Sequence[str]) -> list[Folder]:
    """Gives each level of names such as "agent=Heron" or "size=4k" the role of its key. Returns the other folders."""
    levels = _by_depth(folders).values()
    for level in levels:
        pairs = {folder: found for folder in level if (found := _KEYED.fullmatch(folder.value))}
        keys = {found[1].casefold() for found in pairs.values()}
        is_named = baselines and any(is_baseline(folder.value, baselines) for folder in level)
        if len(pairs) < len(level) or len(keys) > 1 or is_named:
            continue
        values = {found[2] for found in pairs.values()}
        role = next((role for role, stating in _KEYS.items() if min(keys) in stating), NOTHING)
        # "agent=off" is a mode, and "rules=0" may be the baseline.
        if role == PRODUCT and all(map(words("mode").covers, values)):
            continue
        if not role and len(levels) > 1 and "0" not in values and all(map(_SIZE.fullmatch, values)):
            role = LOAD
        for folder, found in pairs.items():
            folder.role = role
            folder.value = found[0] if role in (LOAD, NOTHING) else found[2]
    return [folder for folder in folders if not folder.role]


def split_by_shape(folders: Sequence[Folder], known: Known, baselines: Sequence[str]) -> None:
    """Leaves only the product in the values of the level that holds the products, and takes noise out of the others."""
    levels = _by_depth(folders)
    cuts = {depth: cut for depth in sorted(levels) if (cut := _cut_of(levels[depth], known, baselines))}
    best = max((cut.evidence for cut in cuts.values()), default=NameClue.SHAPE)
    files_name_products = any(folder.files_name_products for folder in folders)
    chosen = [depth for depth, cut in cuts.items() if cut.evidence == best]
    has_baseline = best > NameClue.KNOWN_PRODUCT
    if not has_baseline:
        chosen = [] if files_name_products else [d for d in chosen if _is_generated(levels[d], cuts[d])][:1]
    for depth, level in levels.items():
        if depth in chosen:
            _take_parts(level, cuts[depth], known)
        elif best or files_name_products or depth > min(levels):
            _drop_random_words(level)


def _by_depth(folders: Iterable[Folder]) -> dict[int, list[Folder]]:
    levels = defaultdict(list)
    for folder in folders:
        levels[len(list(folder.above()))].append(folder)
    return levels


def _cut_of(level: Sequence[Folder], known: Known, baselines: Sequence[str]) -> NameCut | None:
    results: dict[str, set[Hashable]] = defaultdict(set)
    for folder in level:
        results[folder.value] |= folder.results
    return cut_names(results, baselines, known.get(PRODUCT, ()))


def _is_generated(level: Sequence[Folder], cut: NameCut) -> bool:
    """True if a program made the names, and they hold more than a product. "Acme Pro" and "web-1" are one name each."""
    if any(" " in folder.name or words("hardware").covers(folder.value) for folder in level):
        return False
    is_grid = len({each.product for each in cut.parts.values()}) < len(cut.parts)
    return is_grid or all(_is_boilerplate(each.shared) for each in cut.parts.values())


def _is_boilerplate(shared: str) -> bool:
    """A single word may be the machine, by which this delivery differs from the next. "fioLogs" is none."""
    return is_filler(shared) or (len(names.words_of(shared)) > 1 and not words("hardware").found_in(spaced(shared)))


def _take_parts(level: Sequence[Folder], cut: NameCut, known: Known) -> None:
    has_rests = any(each.rest for each in cut.parts.values())
    for folder in (folder for folder in level if folder.value in cut.parts):
        parts = cut.parts[folder.value]
        repeat = "".join(words("plain_repeat").found_in(folder.value)[:1])
        # The name of a product that a folder bears alone is kept as it was typed.
        if names.spelling_key(parts.product) == folder.key:
            continue
        shared, also = _split(parts.shared, known)
        rest, more = _split(parts.rest, known)
        also |= more
        if words("mode").covers(shared):
            also[MODE] = shared
        elif not (has_rests or _is_boilerplate(shared)):
            rest = shared
        if rest:
            role = _role_of_rest(rest, folder)
            also[LOAD if role in also else role] = rest
        also[LOAD] = ", ".join(filter(None, (also.get(LOAD), parts.load)))
        if not parts.load:
            also[REPEAT] = repeat
        folder.role = PRODUCT
        folder.value = parts.product
        folder.also = {tag: value for tag, value in also.items() if tag and value}


def _role_of_rest(rest: str, folder: Folder) -> str:
    if words("mode").covers(rest):
        return MODE
    return TEST if words("job").found_in(rest) and folder.is_only_timed else HARDWARE


def _drop_random_words(level: Sequence[Folder]) -> None:
    """Folders that differ in nothing else are repeats."""
    rests = without_random_words({folder.value for folder in level})
    for folder in (folder for folder in level if rests[folder.value] != folder.value):
        if len(set(rests.values())) == 1:
            folder.role = REPEAT
        else:
            folder.value = rests[folder.value] or folder.value


def split_by_words(folders: Sequence[Folder], known: Known) -> None:
    """Takes out of each value the mode, the machine and the repeat that the workspace knows, or that are plainly so."""
    trials = {folder.key for folder in folders if _holds_a_comparison(folder)}
    splits: dict[str, tuple[str, dict[str, str]]] = {}
    for folder in folders:
        if folder.value not in splits:
            # Above the products, all of "linux build-srv-01" is the machine.
            tags = [tag for tag in _PLAIN if tag != HARDWARE or folder.key not in trials]
            is_whole = _is_known(folder.value, known)
            splits[folder.value] = (
                (folder.value, {}) if is_whole else _split(names.undecorated(folder.value), known, tags)
            )
        value, also = splits[folder.value]
        # A part that has no place of its own stays in the name.
        if folder.also.keys().isdisjoint(also):
            folder.value = value
            folder.also |= {tag: value for tag, value in also.items() if tag}


def judge_numbers(folders: Sequence[Folder], known: Known) -> None:
    """Folders that are only numbered are repeats or loads, unless nothing else could be a product."""
    numbered = (
        family
        for family in families(folders)
        if all(_SIZE.fullmatch(each.value) and not (each.role or _is_known(each.value, known)) for each in family)
    )
    for level in _by_depth(chain.from_iterable(numbered)).values():
        values = {folder.value for folder in level}
        is_above_products = any(folder.children or folder.files_name_products for folder in level)
        if are_counters(values):
            role = REPEAT
        elif len(level) == len(folders) and not is_above_products:
            continue
        else:
            role = LOAD if is_above_products or len(values) < len(level) or any(map(looks_chosen, values)) else REPEAT
        for folder in level:
            folder.role = role


def _is_known(name: str, known: Known) -> bool:
    return any(names.spelling_key(name) == names.spelling_key(value) for values in known.values() for value in values)


def _holds_a_comparison(folder: Folder) -> bool:
    """True if a baseline and a product are both named under it, so that its own name is no product's."""
    for each in (folder, *folder.below()):
        others = [child.value for child in each.children if not names.names_baseline(child.value)]
        products = [name for name in others if not (words("mode").covers(name) or words("tuned").covers(name))]
        if each.files_name_products or (products and len(others) < len(each.children)):
            return True
    return False


def _split(name: str, known: Known, tags: Collection[str] = _PLAIN) -> tuple[str, dict[str, str]]:
    related = {MODE: words("mode"), HARDWARE: words("hardware")}
    also = {}
    for tag in tags:
        for phrase in sorted([*known.get(tag, ()), *_PLAIN[tag].found_in(name)], key=len, reverse=True):
            rest = names.without_phrase(name, phrase)
            if rest is not None:
                describes_it = (tag in related and related[tag].found_in(rest)) or (tag == HARDWARE and rest[:1] == "(")
                if (
                    any(map(str.isalnum if tag == REPEAT else str.isalpha, rest))
                    and not describes_it
                    and not names.mode_family(name)
                ):
                    also[tag] = phrase
                    name = rest
                break
    return name, also
