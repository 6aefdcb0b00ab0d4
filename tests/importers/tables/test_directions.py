"""When a result has a direction, and when that is asked."""

import pytest

from tests.importers.summaries import summary

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "the size of memory has no direction, whatever is given": (
        "Test,None,Wren\nZip,10,12\nPeak RSS (MB),100,150\n",
        {"better": "lower"},
        ["None | Wren", "Zip 12 lower *", "Peak RSS 150 MB none *"],
    ),
    "a score that is the same for all is a result": (
        "Product,Score\nNone,100\nWren,100\n",
        {},
        ["None | Wren", "t [Score] 100 higher *"],
    ),
    "the figure of one product was not set": (
        "Product,Frobs\nWren,100\n",
        {"better": "higher"},
        ["Wren", "Frobs 100 higher *"],
    ),
    "a bare figure beside the user time is asked about": (
        "Product,user (s),Frobs\nNone,8,10\nWren,9,12\n",
        {},
        ["None | Wren", "t [user time] 9 s lower *", "asks better:frobs"],
    ),
    "a caption does not turn a known latency round": (
        "Higher is better\n\n|Product|Frobs|Mean latency|\n|-|-|-|\n|None|100|5|\n|Wren|90|6|\n\n",
        {},
        ["None | Wren", "Frobs 90 higher *", "t [mean latency] 6 lower *"],
    ),
    "an answer for a test passes over its deviation": (
        "Product,Test,Frobs,sd\nNone,Zip,10,1\nWren,Zip,12,2\n",
        {"answers": (("better:zip", "higher"),)},
        ["None | Wren", "Zip [Frobs] 12 higher *", "Zip [sd] 2 none"],
    ),
    "a given direction overrules times beside a count": (
        "Product,Held (s),Samples\nNone,12,5\nWren,10,6\n",
        {"better": "higher"},
        ["None | Wren", "Held 10 s higher *", "Resources [Samples] 6 none", "warns: higher is taken to be better,"],
    ),
    "a test of the catalogue has its direction": (
        "Test,None,Wren\nProcess Creation,900,700\n",
        {},
        ["None | Wren", "Process Creation [score] 700 higher *"],
    ),
    "another metric of a test of the catalogue is asked about": (
        "Product,Test,Frobs\nNone,Process Creation,900\nWren,Process Creation,700\n",
        {},
        ["asks better:frobs"],
    ),
    "a lone time that every product wins is asked about": (
        "Product,Held (s)\nNone,20\nWren,12\nKite,11\n",
        {},
        ["asks better:held"],
    ),
    "a bare test that is the same for all is asked about": (
        "Test,None,Wren\nZip (s),10,12\nFrob,5,5\n",
        {},
        ["None | Wren", "Zip 12 s lower *", "asks better:frob"],
    ),
    "a bare metric of a test without a time is asked about": (
        "Product,Test,Time (s),Frobs\nNone,a,10,\nWren,a,12,\nNone,b,,5\nWren,b,,7\n",
        {},
        ["None | Wren", "a [Time] 12 s lower *", "asks better:frobs"],
    ),
    "a lone table of bare values is asked about by its name": (
        "Product,Value\nNone,10\nWren,12\n",
        {},
        ["asks better:t"],
    ),
    "named results among other tables are asked about by name": (
        "## A\n\n|Test|None|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n## B\n\n|Test|None|Wren|\n|-|-|-|\n|Frob|5|7|\n\n",
        {},
        ["None | Wren", "Zip 12 s lower *", "asks better:frob"],
    ),
    "a figure that is the same in every row has no direction": (
        "Product,Test,Time (s),Frobs\nNone,a,10,\nWren,a,12,\nNone,b,,0\nWren,b,,0\n",
        {},
        ["None | Wren", "a [Time] 12 s lower *", "b [Frobs] 0 none *"],
    ),
    "a rate of faults that products raise is better lower": (
        "Product,Page faults (ops/s)\nNone,10\nWren,20\n",
        {},
        ["None | Wren", "t [Page faults] 20 ops/s lower *", "warns: by its name and figures, lower"],
    ),
    "one product that wins on two days raises no doubt": (
        "Product,Date,Held (s)\nNone,2026-01-05,20\nWren,2026-01-05,12\nWren,2026-01-06,12\n",
        {},
        ["date=2026-01-05 None | date=2026-01-05 Wren | date=2026-01-06 Wren", "Held 12 s lower *"],
    ),
    "a time that every product wins beside a count is asked about": (
        "Product,Held (s),Samples\nNone,20,7\nWren,12,6\nKite,11,5\n",
        {},
        ["None | Wren | Kite", "Resources [Samples] 5 none", "asks better:held"],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_a_direction(text, options, expected):
    assert summary(text, **options) == expected
