"""Offers names that a client can read for the tests that a log calls only "/1k.bin", "cpu" or by a command."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from domain.importing import names
from domain.importing.name_words import COPY_MARK, runs_together, spaced
from domain.importing.vocabulary import trimmed, words
from domain.study import Study
from domain.study.catalogue import TIMERS, name_key
from domain.study.records import Record

# What a timer's test is called where the log shows no command.
UNNAMED = "Timed command"

_WEB_TOOLS = ("ab", "wrk")
# By the concept that a command begins with. The first that fits is taken.
_JOBS = {
    "tests_program": "Test suite",
    "cleaning_program": "Clean up",
    "install_program": "Install",
    "build_program": "Build",
    "clone_program": "Clone",
    "checkout_program": "Checkout",
    "copy_program": "Copy",
    "unpack_program": "Unpack",
}
# By a tool and the first word of its test. The other words are kept.
_BENCHMARKS = {
    ("sysbench", "cpu"): "CPU calculation",
    ("sysbench", "memory"): "Memory",
    ("sysbench", "fileio"): "File",
    ("sysbench", "threads"): "Thread switching",
    ("sysbench", "mutex"): "Locking",
    ("iperf3", "TCP"): "Network (TCP)",
    ("iperf3", "UDP"): "Network (UDP)",
}
# A number, also as in "r1" and "j4", unless it is a size such as that of "copy 10GB".
_SERIAL = re.compile(r"(?:\b[rj])?\d++(?:\.\d++)*+(?! ?[kmgt]i?b?\b)", re.IGNORECASE)
# From the first point that is not within a number.
_SUFFIXES = re.compile(r"(?:(?<!\d)\.|\.(?!\d)).*")
_SIZED_PAGE = re.compile(r"(\d{1,4}) ?([km])i?b?(?:\.\w+)?", re.IGNORECASE)


class LoggedTest(NamedTuple):
    """A test as a log names it."""

    tool: str
    test: str
    # Where the log shows no command, only the name of its file tells one job from another.
    job: str = ""

    @property
    def title(self) -> str:
        """How the preview tells the user which test is meant."""
        if self.job:
            return f"files named {self.job}"
        return self.test if self.tool in TIMERS else f"{self.tool} {self.test}"

    @property
    def digest(self) -> str:
        """How a workspace remembers it, since a command may hold a password."""
        return hashlib.sha256(repr(tuple(self)).encode()).hexdigest()[:16]


class Sighting(NamedTuple):
    """A test in one file."""

    logged: LoggedTest
    # What the file's name says of the work.
    job: str
    condition: frozenset[tuple[str, str]]


def sightings_in(record: Record, file: str, tags: Mapping[str, str]) -> list[Sighting]:
    """The tests of this run whose names a client could not read."""
    tests = dict.fromkeys(each.test for each in record.measurements if _is_obscure(record.tool, each.test))
    job = _job_in(file, tags.values()) if tests and record.tool in TIMERS else ""
    condition = frozenset(pair for pair in tags.items() if pair[0] != "repeat")
    return [Sighting(LoggedTest(record.tool, test, job if test == UNNAMED else ""), job, condition) for test in tests]


def _is_obscure(tool: str, test: str) -> bool:
    if tool in TIMERS:
        return test == UNNAMED or (test.isascii() and not re.fullmatch(r"[A-Z][a-z]+(?:,? \w+)*", test))
    return test.startswith("/") if tool in _WEB_TOOLS else (tool, test.partition(" ")[0]) in _BENCHMARKS


def _job_in(file: str, tags: Collection[str]) -> str:
    """ "Clone", of "kestrel_clone-run2.log"."""
    rest = COPY_MARK.sub("", _SUFFIXES.sub("", file.rpartition("/")[2])).replace("_", " ")
    rest = spaced(rest) if runs_together(rest, tags) else rest
    letters = names.spelling_key(rest)
    for value in tags:
        if names.spelling_key(value) in letters and (without := names.without_phrase(rest, value)) is not None:
            rest = without
    return _telling_part(_SERIAL.sub(" ", rest))


@lru_cache(maxsize=4096)
def _telling_part(name: str) -> str:
    rest = words("repeat_word", "tool", "filler", "unprotected", "rerun").removed_from(name)
    rest = trimmed(rest.replace("-", " "))
    job, _, letter = rest.rpartition(" ")
    rest = job if len(letter) == 1 and job in words("job") else rest
    return rest[:1].upper() + rest[1:] if len(rest) > 1 else ""


def offered_names(sightings: Sequence[Sighting], study: Study) -> dict[LoggedTest, str]:
    """A name for each test that is new to the workspace; empty where nothing suggests one.

    Two tests are never offered one name, which would pool them.
    """
    by_test = defaultdict(list)
    for each in sightings:
        by_test[each.logged].append(each)
    tools = {logged.tool for logged in by_test}
    in_use = {(run.tool, name_key(m.test)) for run in study.runs if run.tool in tools for m in run.measurements}
    remembered = study.engagement.test_names
    new = [each for each in by_test if each.digest not in remembered and (each.tool, name_key(each.test)) not in in_use]
    pages = Counter(logged.tool for logged in by_test)
    offers = {logged: _name(logged, by_test[logged], alone=pages[logged.tool] == 1) for logged in new}
    uses = Counter((logged.tool, name_key(name)) for logged, name in offers.items())
    uses.update(in_use)
    return {logged: name if uses[logged.tool, name_key(name)] == 1 else "" for logged, name in offers.items()}


def _name(logged: LoggedTest, sightings: Sequence[Sighting], *, alone: bool) -> str:
    """`alone` says that its tool has no other test in this import."""
    if logged.tool in _WEB_TOOLS:
        return "Web page" if alone else _page_name(logged.test)
    if logged.tool not in TIMERS:
        first, _, rest = logged.test.partition(" ")
        return f"{_BENCHMARKS[logged.tool, first]} {rest}".strip()
    jobs = {each.job for each in sightings}
    job = jobs.pop() if len(jobs) == 1 else ""
    # A word that stands in the files of one condition alone may be that condition's name.
    is_shared = len({each.condition for each in sightings}) > 1
    if words("job").found_in(job) or (logged.job and is_shared):
        return job
    return next((name for concept, name in _JOBS.items() if words(concept).found_in(logged.test)), "")


def _page_name(path: str) -> str:
    page = path.partition("?")[0].rstrip("/").rpartition("/")[2]
    if size := _SIZED_PAGE.fullmatch(page):
        return f"Web page of {size[1]} {size[2].upper()}B"
    return f"Web page: {page.partition('.')[0]}" if page else "Home page"


def with_test_names(record: Record, given: Mapping[str, str]) -> Record:
    """The record with its tests renamed. `given` has the new names by those in the log."""
    if not given:
        return record
    renamed = (each.replace(test=given.get(each.test, each.test)) for each in record.measurements)
    return replace(record, measurements=tuple(renamed))
