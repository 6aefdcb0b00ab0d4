"""Measures one group once, and prints each result as a line of JSON: `python -m benchmarks.group NAME INPUTS`."""

import json
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.inputs import Inputs

# The module of each.
GROUPS = {
    **dict.fromkeys(("jtl", "unixbench", "phoronix", "tables", "esxtop", "trace"), "commands"),
    **dict.fromkeys(("machines", "word", "startup"), "commands"),
    **dict.fromkeys(("redraw", "scorecard", "resources", "runs_table", "stalls", "memory"), "window"),
}


def main(name: str, inputs: Inputs) -> None:
    with tempfile.TemporaryDirectory(prefix="overhead-benchmark-") as folder:
        os.environ.update({f"XDG_{kind}_HOME": f"{folder}/{kind}" for kind in ("DATA", "CONFIG", "STATE")})
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        group = getattr(import_module(f"benchmarks.{GROUPS[name]}"), name)
        for result in group(inputs, Path(folder)):
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Inputs(Path(sys.argv[2])))
