"""The words that break ties in a guess: one list of phrases for each concept, in the TOML files beside this one.

A phrase matches whole words in any letter case, and may take a plural s. In a phrase:

    a space     stands for a space, hyphen, underscore or point, or for nothing
    ^ and $     tie it to the beginning or the end of a name
    <n>         stands for a number, and <concept> for any phrase of that concept
"""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib import resources

_SEPARATOR = r"[-_.\s]?"
_SHAPES = {
    "n": r"\d+(?:\.\d+)?",
    "calendar_day": rf"(?<!\d)(?:19|20)\d\d{_SEPARATOR}(?:0[1-9]|1[0-2]){_SEPARATOR}[0-3]\d(?:T?{_SEPARATOR}\d+)*",
    "instance_type": r"[a-z]\d[a-z]*\.\d*x?(?:micro|small|medium|large)",
}
_WORD_EDGE = r"(?:(?<![a-z])|(?![a-z]))"
_NOWHERE = "(?!)"
_compiled = lru_cache(maxsize=4096)(lambda expression: re.compile(expression, re.IGNORECASE))
_REFERENCE = re.compile(r"<([a-z_]+)>")


@cache
def phrases() -> dict[str, list[str]]:
    """The phrases of every concept, by its name."""
    files = [each for each in resources.files(__name__).iterdir() if each.name.endswith(".toml")]
    return {concept: own for file in files for concept, own in tomllib.loads(file.read_text("utf-8")).items()}


@cache
def _clues(*concepts: str) -> list[tuple[str, str]]:
    """Pairs of a word and a phrase that cannot match without it. Longer phrases come first, and so are found first."""
    clues = []
    for phrase in (each for concept in concepts for each in sorted(phrases()[concept], key=len, reverse=True)):
        longest = max(_REFERENCE.sub(" ", phrase).strip("^$").split(" "), key=len)
        inner = [] if longest else [name for name in _REFERENCE.findall(phrase) if name not in _SHAPES][:1]
        clues += [(word, phrase) for word, _ in _clues(*inner)] if inner else [(longest, phrase)]
    return clues


@cache
def _phrase_expression(phrase: str) -> str:
    text = phrase.strip("^$")
    plural = "s?" if re.search(r".[a-rt-z]$", text) else ""
    body = _SEPARATOR.join(map(re.escape, text.split(" "))) + plural
    return ("^" if phrase.startswith("^") else "") + body + (r"\)?$" if phrase.endswith("$") else "")


def _expression(concepts: tuple[str, ...], folded: str) -> str:
    """Only of the phrases whose clue is in this name: compiling every phrase would take longer than reading a table."""
    possible = [phrase for clue, phrase in _clues(*concepts) if clue in folded]
    if not possible:
        return _NOWHERE
    choices = "|".join(map(_phrase_expression, dict.fromkeys(possible)))
    return f"(?:{_REFERENCE.sub(lambda found: _SHAPES.get(found[1]) or _expression((found[1],), folded), choices)})"


def plain(name: str) -> str:
    """The name in one Unicode form. A Mac decomposes Korean and Japanese, and typists use full-width letters."""
    return unicodedata.normalize("NFKC", name)


def trimmed(name: str) -> str:
    """What is left of a name after words were taken out of it."""
    return " ".join(re.sub(r"[(\[]\s*[)\]]", " ", name).split()).strip(" -_.,:+")


class Vocabulary:
    """The phrases of one or more concepts."""

    def __init__(self, *concepts: str) -> None:
        self._concepts = concepts
        self._clues = tuple(dict.fromkeys(clue for clue, _ in _clues(*concepts)))
        self._ascii_clues = tuple(filter(str.isascii, self._clues))
        # The headings of like tables ask the same questions over and over.
        self._pattern = lru_cache(maxsize=2048)(self._pattern_for)

    def _pattern_for(self, name: str) -> re.Pattern[str]:
        """Most names have none of the clues, and a table may have thousands of names."""
        folded = plain(name).casefold()
        has_clue = any(map(folded.__contains__, self._ascii_clues if folded.isascii() else self._clues))
        return _compiled(self.expression(name) if has_clue else _NOWHERE)

    def expression(self, name: str) -> str:
        """A regular expression that finds the phrases in this name, for use in a larger one."""
        return f"{_WORD_EDGE}{_expression(self._concepts, plain(name).casefold())}{_WORD_EDGE}"

    def found_in(self, name: str) -> list[str]:
        return self._pattern(name).findall(plain(name))

    def removed_from(self, name: str) -> str:
        return trimmed(self._pattern(name).sub(" ", plain(name)))

    def covers(self, name: str) -> bool:
        """True if the name has nothing but these phrases and numbers."""
        return bool(self.found_in(name)) and not any(map(str.isalpha, self.removed_from(name)))

    def __contains__(self, name: str) -> bool:
        """True if the whole name is one of the phrases."""
        return bool(self._pattern(name).fullmatch(plain(name).strip(" :")))


words = cache(Vocabulary)
