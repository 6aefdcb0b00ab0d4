"""Sorts the lines of a text into headings, prose, code and the rest."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import Literal

from importers.blocks.labelled import labelled_result
from importers.blocks.splitting import without_markup

Kind = Literal["blank", "fence", "heading", "prose", "text"]
# A first and a last line.
Span = tuple[int, int]

_FENCE = re.compile(r"\s{0,8}(?:> ?)?(`{3,}|~{3,})\s*([^\s`]*)[^`]*")
_HASHES = re.compile(r" {0,3}(#{1,6})(?!\d+[,;])[ \u3000]*([^#\s].{0,200}?)[ #]*")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TABLE_RULE = re.compile(r"\s*+\|?(?:\s*+:?-++:?\s*+\|)+(?:\s*+:?-++:?)?\s*+")
_COMMAND = re.compile(
    r"(?:time|sudo|cat|make|ab|wrk|fio|dd|sysbench|iperf3?|openssl|vmstat|sar|echo|cd|ls|[gs]etenforce|systemctl|service)"
    r" [^A-Z]|[a-z./~][\w./~-]*(?:/|.* --?[a-zA-Z])"
)
_CELLS = re.compile(r"\t|^\s*[|│]|[|│]\s*$|\|.*\||[^\s\d],\S|,[^\s\d]|;\S|\d,\d+,[\d.]+(?:,|$)|\S {3,}\S")
_QUOTED_LINES = re.compile(r'(?:^|(?<=[,;\t]))"[^"\n]{0,2000}+\n[^"]{0,2000}+"(?=[,;\t\r\n]|\Z)', re.MULTILINE)
_PICTURE = re.compile(r"\s*(?:\[?!\[|</?(?:img|div|p|br|details|center)\b|<!--|https?://\S+$|f:id:)")
_SMALL_WORDS = re.compile(
    r"\b(?:the|an?|is|are|was|were|be|of|to|and|we|i|that|with|for|in|on|it|this|you|as|but|by|has|have|from|then)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[^\s.]{2}[.!?][)\"*]*$")
_SENTENCE_CJK = re.compile(r"。|[ぁ-ん]、|(?:ます|です|した)[.:：]?$|[다요]\.(?:\s|$)|니다|다$")
_ENDS_IN_FIGURES = re.compile(r"\d[\w/%]{0,6}[\s,]+[-+]?[\d.,]+ ?[^\s.。]{0,6}$")
_LONGEST_SCANNED = 400


class Outline:
    """Lines count from 1, so each list begins with an entry that stands for none."""

    def __init__(self, text: str) -> None:
        text = text.replace("\xa0", " ")
        self.lines = ["", *(line.rstrip("\r") for line in text.split("\n"))]
        self.kinds: list[Kind] = ["blank"] * len(self.lines)
        # By line, the level and text of a heading, and the language of the fenced code that it is in.
        self.headings: dict[int, tuple[int, str]] = {}
        self.code: dict[int, str] = {}
        self._sort(set(_lines_inside_cells(text)))

    @property
    def last(self) -> int:
        return len(self.lines) - 1

    def text(self, first: int, last: int) -> str:
        """The line feed that ends it shows that its last figure is whole."""
        return "\n".join(self.lines[first : last + 1]) + ("\n" if last < self.last else "")

    def trimmed(self, first: int, last: int) -> Span:
        """Without the blank lines and fences at either end."""
        filled = [number for number in range(first, last + 1) if self.kinds[number] not in ("blank", "fence")]
        return min(filled, default=last), max(filled, default=last)

    def ruled_spans(self) -> Iterator[Span]:
        """The tables whose header is marked by a rule under it, as in Markdown."""
        for has_bars, group in groupby(range(self.last + 1), key=lambda number: "|" in self.lines[number]):
            numbers = list(group)
            # Where rows stand above the header too, rules only set rows apart.
            for top, rule in pairwise(numbers if has_bars else ()):
                if self.lines[top - 1].count("|") < 2 and _TABLE_RULE.fullmatch(self.lines[rule]):
                    yield top, numbers[-1]
                    break

    def code_before_command(self, line: int, first: int) -> str:
        """The lines of this line's fenced code that stand above the command which printed it, from `first` on."""
        above = list(takewhile(self.code.__contains__, range(line - 1, max(line - _LONGEST_SCANNED, 0), -1)))
        command = next((number for number in above if is_command(self.lines[number])), 0)
        return "\n".join(self.lines[max(first, above[-1]) : command]) if command else ""

    def _sort(self, inside_cells: set[int]) -> None:
        fence = ""
        language = ""
        for number, line in enumerate(self.lines):
            if not line or line.isspace():
                continue
            marker = _FENCE.fullmatch(line) if "```" in line or "~~~" in line else None
            if marker and (not fence or (marker[1].startswith(fence) and not marker[2])):
                fence = "" if fence else marker[1]
                language = marker[2].casefold()
                self.kinds[number] = "fence"
            elif fence:
                self.code[number] = language
                self.kinds[number] = "text"
            elif number in inside_cells or has_cells(line):
                self.kinds[number] = "text"
            else:
                self.kinds[number] = self._kind(number, line)

    def _kind(self, number: int, line: str) -> Kind:
        if (hashes := _HASHES.fullmatch(line)) and re.search(r"\w", hashes[2]) and not is_command(line):
            self.headings[number] = (len(hashes[1]), without_markup(hashes[2]).rstrip(":："))
            return "heading"
        if _UNDERLINE.fullmatch(line) and self._is_underlined_title(number - 1):
            self.headings[number - 1] = (1 if line[0] == "=" else 2, without_markup(self.lines[number - 1].strip()))
            self.kinds[number - 1] = "heading"
            return "blank"
        if _PICTURE.match(line):
            return "blank"
        runs_on = self.kinds[number - 1] == "prose" and not self.lines[number - 1].rstrip().endswith((*".:!?。：",))
        return "prose" if is_prose(line, runs_on=runs_on) else "text"

    def _is_underlined_title(self, number: int) -> bool:
        title = self.lines[number]
        stands_alone = self.kinds[number - 1 : number + 1] == ["blank", "text"] and not title[0].isspace()
        # A table's header may be underlined too, and then figures follow at once.
        below = "".join(self.lines[number + 2 : number + 3])
        return stands_alone and not has_cells(title) and not _ENDS_IN_FIGURES.search(below[-40:])


def between(first: int, last: int, cuts: Sequence[Span]) -> Iterator[Span]:
    """What these cuts, which are in order, leave of the lines from first to last."""
    for start, end in [*cuts, (last + 1, last)]:
        if start > first:
            yield first, start - 1
        first = max(first, end + 1)


def has_cells(line: str) -> bool:
    """Whether it is cut up as a row of a table is."""
    return bool(_CELLS.search(line, 0, _LONGEST_SCANNED))


def is_command(line: str) -> bool:
    """A line typed at a prompt. Root's prompt looks like a heading."""
    prompt = re.match(
        r"\s*(?:(#) ?|[$%❯] |(?:\[?[\w.-]+@[^$#]{1,80}[$#]|PS(?: [^>]{0,80})?>|[A-Z]:\\[^>]{0,80}>) ?)", line
    )
    return bool(prompt and (not prompt[1] or _COMMAND.match(line, prompt.end(), _LONGEST_SCANNED)))


def is_prose(line: str, *, runs_on: bool = False) -> bool:
    """`runs_on` where the line above is prose that stops in mid-sentence."""
    line = line.strip()
    if not line.isascii() and _SENTENCE_CJK.search(line):
        return True
    words = line.count(" ") + 1
    if words < 3 and not runs_on:
        return False
    if _SENTENCE_END.search(line[-12:]):
        return not is_command(line)
    if _ENDS_IN_FIGURES.search(line[-40:]) or labelled_result(line) or is_command(line):
        return False
    small = len(_SMALL_WORDS.findall(line, 0, _LONGEST_SCANNED))
    return small >= 1 if runs_on else small >= 2 and words >= 7


def _lines_inside_cells(text: str) -> Iterator[int]:
    """The numbers of the lines that a quoted CSV cell spans, where it spans several."""
    line = 1
    position = 0
    for cell in _QUOTED_LINES.finditer(text) if '"' in text else ():
        line += text.count("\n", position, cell.start())
        position = cell.start()
        yield from range(line, line + cell[0].count("\n") + 1)
