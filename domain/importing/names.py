"""What people call their baselines, products, modes and machines, in English, Japanese and Korean."""

import re
from functools import lru_cache

from domain.importing.vocabulary import plain, trimmed, words

_SWITCHES = ("on", "off", "enabled", "disabled")


@lru_cache(maxsize=8192)
def words_of(name: str) -> tuple[str, ...]:
    """The name's words, without case or punctuation, and with a break where Latin letters meet another script."""
    return tuple(re.findall(r"[a-z0-9]+(?:\.\d+)*[a-z0-9]*\+*|[^\W_a-z0-9]+", plain(name).casefold()))


@lru_cache(maxsize=8192)
def spelling_key(name: str) -> str:
    """The form in which spellings are compared. It is equal for "On Access", "on-access" and "OnAccess"."""
    return "".join(words_of(name)) or name


def without_phrase(name: str, phrase: str) -> str | None:
    """The name without the phrase, however that is punctuated. None unless the phrase stands in it."""
    spelled = r"[\W_]*".join(map(re.escape, spelling_key(phrase)))
    rest, found = re.subn(rf"(?<![a-z0-9]){spelled}(?![a-z0-9])", " ", plain(name), count=1, flags=re.IGNORECASE)
    return trimmed(rest) if found else None


def only_says_unprotected(name: str) -> bool:
    """True of a name such as "00 clean (no agent)", which tells nothing else and so gives nobody away."""
    return bool(words("unprotected").found_in(name)) and words("unprotected", "padding").covers(name)


@lru_cache(maxsize=8192)
def names_baseline(name: str) -> bool:
    """True of a baseline's name, such as "Win11 baseline" or "without Kestrel", but not of "no exclusions"."""
    if words("tuned").found_in(name) or (words("mode").found_in(name) and not only_says_unprotected(name)):
        return False
    if only_says_unprotected(name) or _lacks_something(name):
        return True
    return bool(words("plainly_unprotected").found_in(name)) and not words("vendor").found_in(
        words("plainly_unprotected").removed_from(name)
    )


def _lacks_something(name: str) -> bool:
    """True of names such as "without Kestrel" and "Kestrelなし"."""
    first, *others = words_of(name) or ("",)
    if first in words("lacking"):
        return len(others) == 1
    rest = words("absent").removed_from(name)
    return len(words_of(rest)) == 1 and rest != trimmed(plain(name)) and plain(name).startswith(rest)


@lru_cache(maxsize=8192)
def could_be_baseline(name: str) -> bool:
    """True for the side that others are set against: a baseline, or a product that is off, or "before"."""
    if words("against", "accelerator", "tuned").found_in(name):
        return False
    # In "Scenario A (no agent)" and "Native (no tracing)", either part tells.
    for part in map(str.strip, re.split(r"[():]", plain(name))):
        first, *others = words_of(part) or ("",)
        is_off = words("switched_off").found_in(part) and len(others) < 4
        if is_off or (others and first in words("lacking")) or names_baseline(part):
            return True
    return False


def undecorated(name: str) -> str:
    """The bare name: Kestrel, for "with Kestrel", "Kestrel results" and "Kestrel - Copy"."""
    kind, _, switch = name.replace("_", " ").replace("-", " ").partition(" ")
    if kind.casefold() in ("agent", "protection", "sensor") and switch.casefold() in _SWITCHES:
        return switch
    if not words("decoration").found_in(name) or names_baseline(name) or words("tuned").found_in(name):
        return name
    rest = words("decoration").removed_from(name)
    return rest if any(map(str.isalpha, brand_of(rest))) else name


def without_version(name: str) -> tuple[str, str]:
    """("Kestrel", "7.21") for "Kestrel 7.21" or "Kestrel_v7.21". The version is empty where the name has none."""
    text = plain(name)
    # A plain number may be a part of the name, as in "Vendor 2".
    named = rf"(?<![a-z0-9]){words('version_word').expression(text)}[ .]?(?P<named>\d+(?:\.\d+)*)"
    if not (found := re.search(rf"(?:{named}|(?<![\d.])(?P<dotted>\d+(?:\.\d+)+))(?![a-z0-9])", text, re.IGNORECASE)):
        return name, ""
    return trimmed(f"{text[: found.start()]} {text[found.end() :]}"), found["named"] or found["dotted"]


def care_in_spelling(name: str) -> tuple[bool, int, bool]:
    """A sort key that puts "Osprey EDR" above "OspreyEDR", and that above "osprey edr"."""
    mixed_case = not (name.islower() or name.isupper())
    return mixed_case, len(words_of(name)) if mixed_case else 0, mixed_case and name[:1].isupper()


def mode_family(name: str) -> str:
    """The same for all the names that vendors give one mode, such as "realtime" and "On-access"; else empty."""
    for family in ("scans_on_access", "scans_on_demand"):
        if words(family).found_in(name) and not words("mode_ending").removed_from(words(family).removed_from(name)):
            return family
    return ""


def brand_of(product: str) -> str:
    """The name less the words for its kind: Kestrel, of Kestrel EDR."""
    return words("product_kind").removed_from(product)
