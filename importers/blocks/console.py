"""Cuts the output of tools from the text around it, and reads each piece by itself.

A tool prints lines that look like labels too. Such a line cuts the text only if the two sides, read apart, give all
that they give together.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from domain.importing.captions import parse_caption
from domain.importing.headings import role_of
from domain.importing.names import could_be_baseline
from domain.study import metrics
from importers.blocks.labelled import labelled_result
from importers.blocks.outline import Outline, Span, between, has_cells, is_command
from importers.blocks.places import PLAIN, SWITCH, label_of
from importers.reading import Reading

# How many times over a text may be read in trying cuts. Those not tried by then are not made.
_MOST_READINGS = 40

Facts = Callable[[Reading], Iterator[Hashable]]


class Output(NamedTuple):
    first: int
    last: int
    # Its lines are those of the whole text.
    reading: Reading


class OutputCutter:
    def __init__(self, outline: Outline, whole: Reading) -> None:
        """`whole` is what the tools' formats found in the text as one piece."""
        self._outline = outline
        self._whole = whole
        self._measured = {m.line for record in whole.records for m in record.measurements}
        self._pieces = {(1, outline.last): whole}
        self._allowance = _MOST_READINGS * max(outline.last, 1000)
        self._tools_own: set[str] = set()

    def outputs(self) -> list[Output]:
        """A sure cut may lose no figure. A likely one may lose nothing at all."""
        outline = self._outline
        sure = sorted([*outline.ruled_spans(), *((number, number) for number in self._sure_lines())])
        likely = list(self._likely_cuts({n for first, last in sure for n in range(first, last + 1)}))
        found: list[Output] = []
        for first, last in self._divided(1, outline.last, sure, _figures):
            cuts = [cut for cut in likely if first <= cut[0] <= last] if self._read(first, last).records else []
            for span in self._divided(first, last, cuts, _facts):
                start, end = outline.trimmed(*span)
                header = outline.lines[start]
                if self._read(*span).format:
                    found.append(Output(start, end, self._read(*span)))
                elif found and has_cells(header) and header in outline.lines[found[-1].first : found[-1].last]:
                    # One more of the tool's own tables, which it could not read because the log is cut off in it.
                    found[-1] = found[-1]._replace(last=end)
        return found

    def _sure_lines(self) -> Iterator[int]:
        """Headings, labels that name a condition, and all that stands around fenced code which holds every result."""
        outline = self._outline
        fenced = bool(self._measured) and self._measured <= outline.code.keys()
        for number, (line, kind) in enumerate(zip(outline.lines, outline.kinds, strict=True)):
            if kind == "blank" or number in self._measured:
                continue
            label = None if line[0].isspace() else label_of(line)
            names_a_condition = label and (label.style == SWITCH or parse_caption(label.text).is_condition)
            if kind == "heading" or names_a_condition or (fenced and number not in outline.code):
                yield number

    def _likely_cuts(self, taken: set[int]) -> Iterator[Span]:
        """Prose, other labels, and the tables and lists that no tool's format has read."""
        outline = self._outline
        done = 0
        for number, (line, kind) in enumerate(zip(outline.lines, outline.kinds, strict=True)):
            is_free = number > done and number not in taken and number not in self._measured
            if kind in ("blank", "fence") or line[0] in " \t" or not is_free:
                continue
            begins = outline.kinds[number - 1] != "text" or number - 1 in taken
            if kind == "prose":
                if begins or _stands_out(line):
                    yield number, number
            elif end := self._end_of_other_results(number, begins):
                done = end
                yield number, end
            elif self._is_label(number, begins):
                yield number, number

    def _end_of_other_results(self, number: int, begins: bool) -> int:
        """The last line of a table or a list of results that begins here and that no tool's format has read; else 0."""
        outline = self._outline
        is_table = _heads_a_table(outline.lines[number])
        if not (is_table or (begins and labelled_result(outline.lines[number]))):
            return 0
        end = number
        while end < outline.last and outline.kinds[end + 1] == "text" and not is_command(outline.lines[end + 1]):
            end += 1
            if end in self._measured or not (is_table or labelled_result(outline.lines[end])):
                return 0
        return 0 if is_table and end == number else end

    def _is_label(self, number: int, begins: bool) -> bool:
        above, line, below = (*self._outline.lines[number - 1 : number + 2], "")[:3]
        if is_command(above) or not (label := label_of(line)):
            return False
        # A few words are a label too, but not a closing line such as "iperf Done."
        is_brief = begins and len(line.split()) <= 4 and not line.rstrip().endswith(".")
        # A tool indents what stands under its own headings.
        if re.match(r"\s+\S", below):
            return is_brief and number in self._outline.code
        return is_brief or label.style != PLAIN or _stands_out(line)

    def _divided(self, first: int, last: int, cuts: Sequence[Span], needed: Facts) -> list[Span]:
        """Makes the cuts that lose nothing needed. All at once will usually do."""
        while True:
            cuts = [cut for cut in cuts if self._outline.lines[cut[0]] not in self._tools_own]
            if not cuts or self._allowance < 0:
                return [(first, last)]
            if self._loses_nothing(first, last, cuts, needed):
                return list(between(first, last, cuts))
            middle = len(cuts) // 2
            start, end = cuts[middle]
            if self._loses_nothing(first, last, [cuts[middle]], needed):
                above = self._divided(first, start - 1, cuts[:middle], needed)
                return above + self._divided(end + 1, last, cuts[middle + 1 :], needed)
            self._tools_own.add(self._outline.lines[start])
            cuts = [*cuts[:middle], *cuts[middle + 1 :]]

    def _loses_nothing(self, first: int, last: int, cuts: Sequence[Span], needed: Facts) -> bool:
        together = self._read(first, last)
        apart = [self._read(*span) for span in between(first, last, cuts)]
        kept = {fact for piece in apart for fact in needed(piece)}
        is_no_worse = needed is _figures or sum(map(_flaws, apart)) <= _flaws(together)
        return kept >= set(needed(together)) and is_no_worse

    def _read(self, first: int, last: int) -> Reading:
        if (first, last) not in self._pieces:
            self._allowance -= last - first + 20
            self._pieces[first, last] = _moved(self._whole.read_console(self._outline.text(first, last)), first - 1)
        return self._pieces[first, last]


def _stands_out(line: str) -> bool:
    """True for a line that introduces something, or is in a language that tools do not print."""
    return line.rstrip().endswith(":") or not line.isascii()


def _heads_a_table(line: str) -> bool:
    corner, *names = re.split(r"\s*[\t|,;]\s*|\s{2,}", line.strip(" |")) if has_cells(line) else line.split()
    compares = len(names) > 1 and any(map(could_be_baseline, names))
    return compares or (bool(names) and (role_of(corner) or ("",))[0] in ("test", "product"))


def _figures(reading: Reading) -> Iterator[Hashable]:
    yield from (problem.message for problem in reading.problems if not reading.records)
    yield from ((m.line, m.value) for run in reading.records for m in run.measurements if m.test != metrics.RESOURCES)


def _facts(reading: Reading) -> Iterator[Hashable]:
    yield from (problem.message for problem in reading.problems if not problem.warning)
    for record in reading.records:
        yield from (*record.environment.items(), *record.tags.items())
        yield from (series.name for series in record.series)
        for m in record.measurements:
            if m.test != metrics.RESOURCES:
                yield m.line, m.test, m.metric, m.value, m.load


def _flaws(reading: Reading) -> int:
    """The refusals and the runs that stop short. A tool's banner or last line that is cut off adds to them."""
    stop_short = [
        run for run in reading.records if run.incomplete and all(m.role != "failure" for m in run.measurements)
    ]
    return len(stop_short) + sum(not problem.warning for problem in reading.problems)


def _moved(reading: Reading, lines: int) -> Reading:
    reading.problems = [replace(problem, line=(problem.line or 1) + lines) for problem in reading.problems]
    reading.records = [
        replace(record, measurements=tuple(m.replace(line=m.line and m.line + lines) for m in record.measurements))
        for record in reading.records
    ]
    return reading
