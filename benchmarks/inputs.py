"""Seeded inputs of the sizes that the targets name."""

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xlsxwriter

from domain.study.catalogue import KNOWN_TESTS, UNIXBENCH, UNIXBENCH_INDEX

_SUITE = [
    test.name
    for test in KNOWN_TESTS
    if test.tool == UNIXBENCH
    and test.role == "test"
    and not any(word in test.name for word in ("Read", "Write", "16 "))
]


class Inputs:
    """Writes each input once, for all the rounds and versions that read it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, write: Callable[..., None], *sizes: int, suffix: str = "") -> Path:
        path = self._folder / f"{write.__name__}-{'-'.join(map(str, sizes))}{suffix}"
        if not path.exists():
            write(path, *sizes)
        return path


def jtl(path: Path, rows: int) -> None:
    """JMeter's 17 columns and 20 labels. One row in a hundred fails, some with line breaks in the message."""
    rng = np.random.default_rng(1)
    labels = ['"Cart, then pay"', "検索結果", *(f"GET /shop/page/{number}" for number in range(18))]
    results = [
        ("200,OK", "true,"),
        ("503,Service Unavailable", "false,"),
        ("200,OK", 'false,"Expected ""ok""\nin body"'),
    ]
    with path.open("w", encoding="utf-8", newline="") as out:
        out.write("timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,failureMessage,")
        out.write("bytes,sentBytes,grpThreads,allThreads,URL,Latency,IdleTime,Connect\n")
        for first in range(0, rows, 200_000):
            count = min(200_000, rows - first)
            label = rng.integers(20, size=count)
            result = rng.choice(3, count, p=[0.99, 0.007, 0.003])
            elapsed = (rng.gamma(2, 25, count) * (1 + label / 5)).astype(int)
            start = 1_750_000_000_000 + np.arange(first, first + count) // 2 - elapsed
            columns = (start, elapsed, label, result, rng.integers(1, 201, count), rng.integers(400, 60_000, count))
            out.writelines(
                f"{t},{ms},{labels[k]},{results[r][0]},Thread Group 1-{thread},text,{results[r][1]},{size},412,200,200,"
                f"https://shop.example/{k},{ms * 3 // 4},0,{ms % 7}\n"
                for t, ms, k, r, thread, size in zip(*(column.tolist() for column in columns), strict=True)
            )


def unixbench_logs(folder: Path, count: int) -> None:
    """Reports at one and two copies, under {product}/{mode}/: ten products and the baseline, in two modes."""
    rng = random.Random(1)
    for number in range(count):
        product = number % 11
        mode = ("on-access", "on-demand")[number // 11 % 2]
        lines = ["   BYTE UNIX Benchmarks (Version 5.1.3)", "", f"   System: host{number}: GNU/Linux"]
        lines += [
            "   OS: GNU/Linux -- 6.1.0 -- #1 SMP",
            *(f"   CPU {n}: AMD EPYC (4890.8 bogomips)" for n in (0, 1)),
            "",
        ]
        for copies, noun in ((1, "copy"), (2, "copies")):
            scores = {name: 9000 * copies * (1 - product / 25) * rng.lognormvariate(0, 0.03) for name in _SUITE}
            lines += ["-" * 72, "Benchmark Run: Mon Jan 08 2024 07:40:42 - 08:08:52"]
            lines += [f"2 CPUs in system; running {copies} parallel {noun} of tests", ""]
            lines += [f"{name:40}{score:13.1f} lps   (10.0 s, 7 samples)" for name, score in scores.items()]
            lines += ["", "System Benchmarks Index Values               BASELINE       RESULT    INDEX"]
            lines += [f"{name:40}{100:13.1f}{score:13.1f}{score / 10:9.1f}" for name, score in scores.items()]
            lines += [f"{'========':>75}", f"{UNIXBENCH_INDEX:60}{sum(scores.values()) / 120:15.1f}", ""]
        path = folder / (f"Product {product}" if product else "none") / mode / f"run-{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines))


def phoronix(path: Path, systems: int, tests: int) -> None:
    """Three trials of every test on every system. The first system is the fastest."""
    rng = random.Random(1)
    names = [f"system-{number}" for number in range(systems)]
    with path.open("w") as out:
        out.write('<?xml version="1.0"?>\n<PhoronixTestSuite>\n<Generated><Title>Generated</Title>')
        out.write("<TestClient>Phoronix Test Suite v10.8.6</TestClient><Description>-</Description></Generated>\n")
        hardware = "<Hardware>Processor: AMD EPYC @ 2.45GHz (2 Cores), Memory: 8GB</Hardware>"
        for name in names:
            out.write(f"<System><Identifier>{name}</Identifier>{hardware}<Software>OS: Debian 12</Software></System>\n")
        for test in range(tests):
            scale, proportion, power = ("Seconds", "LIB", 1) if test % 2 else ("MB/s", "HIB", -1)
            out.write(f"<Result><Identifier>local/job{test}-1.0.0</Identifier><Title>Job {test}</Title>")
            out.write(f"<Arguments>{test}</Arguments><Description>Size {test}</Description><Scale>{scale}</Scale>")
            out.write(f"<Proportion>{proportion}</Proportion><DisplayFormat>BAR_GRAPH</DisplayFormat><Data>\n")
            level = rng.uniform(100, 4000)
            for index, name in enumerate(names):
                cost = rng.uniform(1, 1.5) ** power if index else 1
                trials = [level * cost * rng.gauss(1, 0.02) for _ in range(3)]
                out.write(f"<Entry><Identifier>{name}</Identifier><Value>{sum(trials) / 3:.2f}</Value>")
                out.write(f"<RawString>{':'.join(f'{trial:.2f}' for trial in trials)}</RawString></Entry>\n")
            out.write("</Data></Result>\n")
        out.write("</PhoronixTestSuite>\n")


def esxtop(path: Path, columns: int, megabytes: int) -> None:
    rng = random.Random(1)
    counters = [rf"Physical Cpu({core})\% Processor Time" for core in ("_Total", *range(32))]
    counters += [r"Memory\Free MBytes", r"Physical Disk(vmhba0)\Commands/sec"]
    counters += [rf"Group Cpu({n // 8}:vm{n // 8})\% Counter {n % 8}" for n in range(columns - len(counters))]
    rows = [",".join(f'"{rng.uniform(0, 100):.2f}"' for _ in counters) for _ in range(20)]
    with path.open("w") as out:
        out.write(",".join(['"(PDH-CSV 4.0) (UTC)(0)"', *(rf'"\\esx\{name}"' for name in counters)]) + "\n")
        for sample in range(megabytes * 10**6 // len(rows[0])):
            clock = f"{sample * 5 // 3600:02}:{sample * 5 // 60 % 60:02}:{sample * 5 % 60:02}"
            out.write(f'"01/08/2024 {clock}",{rows[sample % 20]}\n')


def monitor_logs(folder: Path, samples: int) -> None:
    """A day of perfmon on 8 cores, for the baseline and three products."""
    rng = np.random.default_rng(1)
    counters = [rf"Processor({core})\% Processor Time" for core in ("_Total", *range(8))]
    counters += [r"Memory\Available MBytes", r"PhysicalDisk(_Total)\Disk Bytes/sec"]
    moments = [index * 86_400 // samples for index in range(samples)]
    for number, product in enumerate(("none", "A", "B", "C")):
        cores = (rng.normal(30 + 8 * number, 12, (samples, 8)) + 40 * (rng.random((samples, 1)) < 0.002)).clip(0, 100)
        others = rng.normal((9000 - 400 * number, 5e6), (60, 1e6), (samples, 2))
        (folder / product).mkdir(parents=True)
        with (folder / product / "perfmon.csv").open("w") as out:
            out.write(",".join(['"(PDH-CSV 4.0) (UTC)(0)"', *(rf'"\\pc\{name}"' for name in counters)]) + "\n")
            for at, row in zip(moments, np.column_stack([cores.mean(1), cores, others]).round(1).tolist(), strict=True):
                cells = [f"01/08/2024 {at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}", *map(str, row)]
                out.write('"' + '","'.join(cells) + '"\n')


def engagement(path: Path, products: int, machines: int) -> None:
    """A table of products in two modes and a baseline, with five repeats of 20 tests."""
    rng = random.Random(1)
    conditions = [("none", "", 0.0)]
    for number in range(products):
        conditions += [(f"Product {number}", mode, rng.uniform(0.02, 0.3)) for mode in ("audit", "block")]
    with path.open("w", encoding="utf-8") as out:
        out.write("product,mode,hardware,repeat,test,value,unit\n")
        for product, mode, cost in conditions:
            for machine, repeat, test in np.ndindex(machines, 5, 20):
                seconds = (10 + test) * (1 + cost) * rng.lognormvariate(0, 0.03)
                out.write(f"{product},{mode},Machine {machine},{repeat},Job {test},{seconds:.4f},s\n")


def _comparison(tests: range) -> list[list[object]]:
    """A header, and a row for each test with the times of a baseline and three slower products."""
    rng = random.Random(tests.start)
    rows: list[list[object]] = [["Test", "No agent", "Kestrel", "Heron", "Osprey"]]
    for number in tests:
        base = rng.uniform(5, 500)
        rows.append([f"job {number} (s)", round(base, 2), *(round(base * rng.uniform(1, 1.4), 2) for _ in range(3))])
    return rows


def workbook(path: Path, tests: int) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(_comparison(range(tests))):
            sheet.write_row(number, 0, row)


def article(path: Path, tables: int) -> None:
    """Markdown, with a heading and a sentence above each table of five tests."""
    lines = []
    for number in range(tables):
        header, *rows = _comparison(range(5 * number, 5 * number + 5))
        lines += [f"## Part {number}", "", "This is what we measured on that day.", ""]
        lines += [f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows)]
        lines.append("")
    path.write_text("\n".join(lines), encoding="utf-8")


def fleet(path: Path, machines: int) -> None:
    """A table of three products and a baseline on each machine, with three repeats of eight tests."""
    rng = random.Random(1)
    with path.open("w", encoding="utf-8") as out:
        out.write("product,hardware,repeat,test,value,unit\n")
        for product, cost in (("none", 0), ("Heron", 0.08), ("Kestrel", 0.12), ("Osprey", 0.3)):
            for machine, repeat, test in np.ndindex(machines, 3, 8):
                seconds = (10 + test) * (1 + cost) * rng.lognormvariate(0, 0.03)
                out.write(f"{product},Machine {machine},{repeat},Job {test},{seconds:.4f},s\n")


def strace(path: Path, megabytes: int) -> None:
    """The worst case for memory: every file is another, and so is every tenth folder."""
    with path.open("w") as file:
        number = 0
        while file.tell() < megabytes * 1024**2:
            number += 1
            folder = f"/srv/shop/node_modules/package{number}/lib"
            for name in (f"{folder}/module{number}-{each}.js" for each in range(10)):
                file.write(
                    f'{number} openat(AT_FDCWD</srv/shop>, "{name}", O_RDONLY|O_CLOEXEC) = 3<{name}>\n'
                    f'{number} newfstatat(3<{name}>, "", {{st_mode=S_IFREG|0644, st_size=9000, ...}}, 0) = 0\n'
                    f'{number} read(3<{name}>, ""..., 65536) = 9000\n{number} close(3<{name}>) = 0\n'
                )
