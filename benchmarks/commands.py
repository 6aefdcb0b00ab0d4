"""Whole commands, start-up included."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import inputs
from benchmarks.inputs import Inputs
from benchmarks.measuring import OVERHEAD, Cost, Result, cost_of

_PANDAS = """
import sys, pandas
rows = pandas.read_csv(sys.argv[1], usecols=["timeStamp", "elapsed", "label", "success", "bytes"])
groups = rows.groupby("label")
print(groups.elapsed.quantile([0.5, 0.9, 0.95, 0.99]), groups[["elapsed", "success", "bytes"]].mean())
print(groups.timeStamp.agg(["min", "max", "size"]))
"""
_BARE_WINDOW = """
import pyqtgraph, sqlalchemy.orm
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
application, window = QApplication([]), QMainWindow()
window.show()
QTimer.singleShot(0, lambda: (window.repaint(), application.quit()))
application.exec()
"""
_OUR_WINDOW = """
import sys
from app.main import main
from widgets.charts.view import ChartView
from PySide6.QtCore import QCoreApplication, QTimer
paint = ChartView.drawForeground
ChartView.drawForeground = lambda *given: (paint(*given), QTimer.singleShot(0, QCoreApplication.quit))
main(["open", sys.argv[1]])
"""
_PHORONIX_SETTINGS = """<?xml version="1.0"?><PhoronixTestSuite><Options>
<OpenBenchmarking><AnonymousUsageReporting>FALSE</AnonymousUsageReporting></OpenBenchmarking>
<Networking><NoInternetCommunication>TRUE</NoInternetCommunication><NoNetworkCommunication>TRUE</NoNetworkCommunication>
</Networking></Options></PhoronixTestSuite>"""


def _imported(folder: Path, *arguments: object) -> Cost:
    """Into a new workspace."""
    (folder / "new.overhead").unlink(missing_ok=True)
    return cost_of(OVERHEAD, "import", "-w", folder / "new.overhead", *arguments)


def with_baseline(path: Path, *arguments: object) -> Path:
    """Imports into the workspace at `path`, and makes the product "none" its baseline."""
    cost_of(OVERHEAD, "import", "-w", path, *arguments)
    cost_of(OVERHEAD, "tag", "-w", path, "--where", "product=none", "--baseline")
    return path


def jtl(files: Inputs, folder: Path) -> Iterator[Result]:
    path = files.get(inputs.jtl, 5_000_000, suffix=".jtl")
    ours = _imported(folder, path)
    pandas = cost_of(sys.executable, "-c", _PANDAS, path)
    work = f"Import a 5-million-row JTL ({path.stat().st_size / 1e6:.0f} MB), against pandas"
    yield Result(work, ours.seconds / pandas.seconds, "×", 1, f"{ours}; pandas {pandas}")
    yield Result("The JTL, peak memory", ours.megabytes, "MB", 300)
    if jmeter := shutil.which("jmeter"):
        peer = cost_of(jmeter, "-g", path, "-o", folder / "dashboard", "-j", folder / "jmeter.log")
        yield Result("The JTL, against `jmeter -g`", ours.seconds / peer.seconds, "×", 1 / 25, f"JMeter {peer}")


def unixbench(files: Inputs, folder: Path) -> Iterator[Result]:
    pattern = ("--pattern", "{product}/{mode}/*")
    few, many = (_imported(folder, files.get(inputs.unixbench_logs, count), *pattern) for count in (1000, 10_000))
    yield Result("Import 10,000 UnixBench logs", many.seconds, "s", 5, of_release=0.6)
    yield Result("The logs, peak memory", many.megabytes, "MB", 400)
    yield Result("The logs, against 1,000 of them", many.seconds / few.seconds, "×", 11, f"1,000: {few}")


def phoronix(files: Inputs, folder: Path) -> Iterator[Result]:
    path = files.get(inputs.phoronix, 100, 2000, suffix=".xml")
    imported = _imported(folder, path)
    compared = cost_of(OVERHEAD, "compare", "-w", folder / "new.overhead", "--against", "product=system-0", "--json")
    ours = Cost(imported.seconds + compared.seconds, max(imported.megabytes, compared.megabytes))
    yield Result("Import and compare a Phoronix file of 100 × 2,000", ours.seconds, "s")
    yield Result("Phoronix, the import alone", imported.seconds, "s")
    yield Result("Phoronix, peak memory", ours.megabytes, "MB")
    if suite := shutil.which("phoronix-test-suite"):
        peer = _converted(suite, Path(shutil.copy(path, folder)))
        yield Result("Phoronix, against `result-file-to-csv`", ours.seconds / peer.seconds, "×", 1.5, f"its own {peer}")
        yield Result("Phoronix, the import alone against it", imported.seconds / peer.seconds, "×", 1)
        yield Result("Phoronix, peak memory against it", ours.megabytes / peer.megabytes, "×", 1)


def _converted(suite: str, path: Path) -> Cost:
    """To CSV, by the Phoronix Test Suite itself."""
    folder = path.parent
    (folder / "user-config.xml").write_text(_PHORONIX_SETTINGS)
    home = {"PTS_USER_PATH_OVERRIDE": f"{folder}/", "PTS_SILENT_MODE": "1", "OUTPUT_FILE": str(folder / "out.csv")}
    command = [suite, "result-file-to-csv", path]
    if os.geteuid() == 0:
        # For root, Phoronix ignores those settings, calls its server and waits a minute if that fails.
        shutil.chown(folder, "nobody")
        command = ["runuser", "--user", "nobody", "--", *command]
    cost = cost_of(*command, environment=home)
    if not (folder / "out.csv").exists():
        raise RuntimeError("Phoronix wrote no CSV")
    return cost


def tables(files: Inputs, folder: Path) -> Iterator[Result]:
    for work, path in (
        ("a workbook of 5,000 tests", files.get(inputs.workbook, 5000, suffix=".xlsx")),
        ("a CSV file of 200 machines", files.get(inputs.fleet, 200, suffix=".csv")),
        ("an article with 300 tables", files.get(inputs.article, 300, suffix=".md")),
    ):
        yield Result(f"Import {work}", _imported(folder, path).seconds, "s")


def machines(files: Inputs, folder: Path) -> Iterator[Result]:
    costs = []
    for count in (200, 400):
        path = with_baseline(folder / f"{count}.overhead", files.get(inputs.fleet, count, suffix=".csv"))
        costs.append(cost_of(OVERHEAD, "scorecard", "-w", path))
    few, many = costs
    yield Result("The scorecard of 200 machines × 3 products × 8 tests × 3 repeats", few.seconds, "s", 2)
    yield Result("The scorecard of 400 machines, against 200", many.seconds / few.seconds, "×", 2, f"400: {many}")


def esxtop(files: Inputs, folder: Path) -> Iterator[Result]:
    path = files.get(inputs.esxtop, 16_000, 300, suffix=".csv")
    ours = _imported(folder, path)
    floor = cost_of("sha256sum", path)
    yield Result("Import a 300 MB esxtop file of 16,000 columns", ours.seconds, "s", 10, f"sha256sum {floor}")
    yield Result("The esxtop file, peak memory", ours.megabytes, "MB", 400)


def trace(files: Inputs, folder: Path) -> Iterator[Result]:
    path = files.get(inputs.strace, 1024, suffix=".txt")
    ours = cost_of(OVERHEAD, "profile", "-w", folder / "trace.overhead", "--name", "Build", path)
    yield Result("Profile a 1 GB strace log, peak memory", ours.megabytes, "MB", 300, str(ours))


def word(files: Inputs, folder: Path) -> Iterator[Result]:
    costs = []
    for products, hardware in ((5, 2), (10, 10)):
        table = files.get(inputs.engagement, products, hardware, suffix=".csv")
        path = with_baseline(folder / f"{hardware}.overhead", table)
        costs.append(cost_of(OVERHEAD, "report", "-w", path, folder / "report.docx"))
    small, large = costs
    detail = f"{large}; 110: {small}"
    yield Result("Word report of 1,050 runs, against 110", large.seconds / small.seconds, "×", 3, detail)


def startup(_: Inputs, folder: Path) -> Iterator[Result]:
    cost_of(OVERHEAD, "sample", "antivirus", "-w", path := folder / "antivirus.overhead")
    ours = cost_of(sys.executable, "-c", _OUR_WINDOW, path)
    bare = cost_of(sys.executable, "-c", _BARE_WINDOW)
    detail = f"{ours}; bare {bare}"
    yield Result("Launch to a drawn chart, against a bare window", ours.seconds / bare.seconds, "×", 1.3, detail)
    yield Result("`overhead --help`", cost_of(OVERHEAD, "--help").seconds, "s", 0.15)
    yield Result("`overhead compare`, antivirus study", cost_of(OVERHEAD, "compare", "-w", path).seconds, "s", 0.8)
