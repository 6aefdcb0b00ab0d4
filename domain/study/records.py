"""What a log says, before anyone has tagged it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import msgspec

Better = Literal["higher", "lower", "none"]

# Only a "test" is averaged into an overall figure; the others are shown as rows. A "failure" is no figure at all.
Role = Literal["test", "total", "transaction", "sub-sample", "control", "first-run", "failure"]

FailureKind = Literal["failed", "timeout", "crashed", "blocked"]

# Sorted (name, value) pairs, so that equal loads are equal tuples.
Load = tuple[tuple[str, str], ...]

# cpu and core are percent busy (0 to 100), process-cpu is percent of one core, and memory is in MiB.
# A run has at most one cpu series and one of memory-used or memory-free: they describe the whole host.
SeriesKind = Literal["cpu", "core", "memory-used", "memory-free", "io", "process-cpu", "process-memory", "other"]


def make_load(values: Mapping[str, object]) -> Load:
    """A load from these values, without those that are unknown (None or empty)."""
    return tuple(sorted((name.casefold(), str(value)) for name, value in values.items() if value not in (None, "")))


class Summary(NamedTuple):
    """What a source says of the values behind a mean."""

    n: int
    # Their standard deviation, in the mean's unit.
    deviation: float
    # Whether each is an execution of its own. Only then are they repeats.
    independent: bool = False


class Measurement(msgspec.Struct, frozen=True, gc=False):
    """One figure, in the unit of its source.

    A workspace holds hundreds of thousands, and a Struct is made and read several times as fast as a named tuple.
    """

    test: str
    metric: str
    value: float
    unit: str
    better: Better
    load: Load = ()
    # Each test has one primary metric at each load.
    primary: bool = True
    role: Role = "test"
    # What a total was counted over (its set of tests, its kind of file). Unequal bases are never pooled or compared.
    basis: str = ""
    # Passes or trials inside this one execution. They show spread and are not repeats.
    samples: tuple[float, ...] = ()
    # From 1, in the decoded text of the source.
    line: int | None = None
    # Where the value is the mean of others, which the source does not list.
    summary: Summary | None = None

    def replace(self, **changes: Any) -> "Measurement":
        return msgspec.structs.replace(self, **changes)


def failure(test: str, kind: FailureKind, load: Load = (), line: int | None = None) -> Measurement:
    """Marks a test whose work was not done in this run. The run's figures for that test then give no percent."""
    return Measurement(test, kind, 1.0, "", "none", load, primary=False, role="failure", line=line)


@dataclass(frozen=True)
class Series:
    """Values over time from a monitor. A missing value is NaN."""

    name: str
    unit: str
    values: Sequence[float]
    kind: SeriesKind = "other"
    # Seconds since the first value; empty where the log records no time.
    seconds: Sequence[float] = ()


# An "agent" is in the table of agents. The user has named a "watched" one. A log holds the "other" processes too.
ProcessKind = Literal["agent", "watched", "other"]


class ProcessUse(NamedTuple):
    """What all the processes of one agent, or of one name, used over a run. What is unknown is None."""

    # The agent's name in the table, or else the process's.
    name: str
    kind: ProcessKind
    version: str = ""
    # In percent of one core: the mean, and that of the busiest interval.
    cpu: float | None = None
    peak_cpu: float | None = None
    # In MiB.
    memory: float | None = None
    peak_memory: float | None = None
    # How long they were watched.
    seconds: float | None = None


@dataclass(frozen=True)
class Record:
    """One execution of one tool, as a file describes it."""

    tool: str
    measurements: tuple[Measurement, ...]
    series: tuple[Series, ...] = ()
    # Stated by the file, such as a product column. They win over import options.
    tags: Mapping[str, str] = field(default_factory=dict)
    # Inferred from the file, such as hardware from the CPU model. Import options win over them.
    suggested: Mapping[str, str] = field(default_factory=dict)
    # Keys in use: host, cpu (the model), cpus (the count), mhz, memory, os, kernel, date, version (the tool's).
    environment: Mapping[str, str] = field(default_factory=dict)
    # Why the run cannot be trusted to be whole: the log is cut short, or the tool reported failure.
    incomplete: str = ""
    processes: tuple[ProcessUse, ...] = ()


# The kinds of problem that the program treats in a way of their own. Any other has none.
ProblemKind = Literal["", "open question", "columns left out", "check stopped", "nothing compares"]


@dataclass(frozen=True)
class Problem:
    """Something in a file that could not be read. A warning does not make the import fail."""

    source: str
    message: str
    line: int | None = None
    warning: bool = False
    # What a refused row says of its own condition, such as its product.
    tags: tuple[tuple[str, str], ...] = ()
    kind: ProblemKind = ""

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.message}"
