"""Where a table has its products."""

import math

import pytest

from importers.guess.fields import TableField, among_like_rows, spread
from tests.importers.summaries import summary

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "a baseline in the headings outranks closer rows": (
        ",No agent,Wren\nash,10,30\nelm,11,31\n",
        {"unit": "s"},
        ["No agent | Wren", "ash 30 s lower *", "elm 31 s lower *"],
    ),
    "a grid of unknown names is all of the product that is given": (
        ",ash,elm\nZip,10,12\nBoot,30,33\n",
        {"unit": "s", "product": "Wren"},
        ["Zip ash 10 s lower *", "Zip elm 12 s lower *", "Boot ash 30 s lower *", "Boot elm 33 s lower *"],
    ),
    "headings over one row may be tests": (
        "ash,elm\n10,12\n",
        {"unit": "s"},
        ["asks baseline"],
    ),
    "names that share no tests may be tests": (
        "Who,Test,Time (s)\nash,a,10\nelm,b,12\noak,c,13\n",
        {},
        ["asks baseline"],
    ),
    "names that share other names are products": (
        "Who,What,Time (s)\nash,zip,10\nash,copy,50\nelm,zip,12\nelm,copy,55\n",
        {},
        ["ash | elm", "zip [Time] 12 s lower *", "copy [Time] 55 s lower *"],
    ),
    "a named baseline after the figures shows the products": (
        "Code,Zip (s),Who\nash,10,Elm\noak,12,Fir\n",
        {"baselines": ("Elm",)},
        ["code=ash Elm | code=oak Fir", "Zip 12 s lower *"],
    ),
    "a named baseline under the heading of tests outranks a baseline's word": (
        "Test,Clean,Dirty\nElm,10,20\nFir,12,25\n",
        {"unit": "s", "baselines": ("Elm",)},
        ["Elm | Fir", "Clean 12 s lower *", "Dirty 25 s lower *"],
    ),
    "rows that differ less than a Clean column does may be the products": (
        "Run,Who,Clean,Dirty\n1,ash,10,50\n2,elm,11,52\n",
        {"unit": "s"},
        ["asks baseline"],
    ),
    "a named baseline with a metric is not cut in two": (
        "Test,Wren off,Wren on,Kite off,Kite on\na (s),10,20,12,25\n",
        {"baselines": ("Wren off",)},
        ["Wren off | Wren on | Kite off | Kite on", "a 25 s lower *"],
    ),
    "real time after each product's name is their metric": (
        "Test,None real time,Wren real time\nZip (s),10,12\n",
        {},
        ["None | Wren", "Zip [real time] 12 s lower *"],
    ),
    "many names with like figures may be products": (
        "Who,Test,Time (s)\nbx,zip,10.0\ncx,zip,10.1\ndx,zip,10.2\nfx,zip,10.3\ngx,zip,10.4\n"
        "hx,zip,10.5\njx,zip,10.6\nkx,zip,10.7\nlx,zip,10.8\nmx,zip,10.9\nnx,zip,11.0\npx,zip,11.1\n"
        "qx,zip,11.2\nrx,zip,11.3\nsx,zip,11.4\ntx,zip,11.5\nvx,zip,11.6\nwx,zip,11.7\nyx,zip,11.8\n"
        "zx,zip,11.9\nax,zip,12.0\n",
        {},
        [
            "bx | cx | dx | fx | gx | hx | jx | kx | lx | mx | nx | px | qx | rx | sx | tx | vx | wx | yx | zx | ax",
            "zip [Time] 12 s lower *",
        ],
    ),
    "a layout of tests without a column of names": (
        "None,Wren\n10,12\n",
        {"unit": "s", "layout": "tests"},
        ["None | Wren", "t 12 s lower *"],
    ),
    "a layout of products keeps the stated products": (
        "Product,Disk,Zip (s)\nNone,ash,10\nNone,elm,20\nWren,ash,12\nWren,elm,25\n",
        {"layout": "products"},
        ["None | Wren", "ash Zip 12 s lower *", "elm Zip 25 s lower *"],
    ),
    "a layout of products outranks a baseline among the tests": (
        "Who,What,Time (s)\nash,None,10\nash,zip,20\nelm,None,12\nelm,zip,25\n",
        {"layout": "products", "baselines": ("None",)},
        ["ash | elm", "None Time 12 s lower *", "zip Time 25 s lower *"],
    ),
    "a test without a cache is no baseline": (
        "Test,Sophos,ESET\nzip without cache,10,12\nbaseline zip,50,60\n",
        {"unit": "s"},
        ["Sophos | ESET", "zip without cache 12 s lower *", "baseline zip 60 s lower *"],
    ),
    "products may state their units": (
        ",Zip,Boot\nNo agent (s),10,20\nWren (s),12,25\n",
        {"better": "lower"},
        ["No agent (s) | Wren (s)", "Zip 12 lower *", "Boot 25 lower *"],
    ),
    "the products of another table outrank closer names": (
        "## A\n\n|Test|Stock|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n## B\n\n|Who|ash|elm|\n|-|-|-|\n"
        "|Stock|10 s|10.1 s|\n|Wren|30 s|30.1 s|\n\n",
        {},
        ["Stock | Wren", "ash 30 s lower *", "elm 30.1 s lower *"],
    ),
    "names that each go with one test are no products": (
        "Test,What,Time (s)\nzip,fir,10\nboot,oak,12\ncopy,bay,13\n",
        {},
        [
            "zip [Time] 10 s lower *",
            "boot [Time] 12 s lower *",
            "copy [Time] 13 s lower *",
            "leaves What: it describes the test",
        ],
    ),
    "a product's name may stand alone and before a metric": (
        "Test,ash (s),ash p95 (s),elm (s),elm p95 (s)\nZip,10,15,12,18\n",
        {},
        ["ash | elm", "Zip [p95] 18 s lower"],
    ),
    "one heading over repeats is no product": (
        "Run,Frobs\n1,10\n2,12\n",
        {"unit": "s"},
        ["repeat=1 | repeat=2", "Frobs 12 s lower *"],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_the_place_of_the_products(text, options, expected):
    assert summary(text, **options) == expected


def test_a_row_that_has_no_like_row_says_nothing_of_the_spread():
    tests = TableField(0, "Test", ["zip", "zip", "boot"], None)
    times = TableField(1, "Time", ["10", "20", "50"], None)
    assert spread(among_like_rows(times, [tests])) == pytest.approx(math.log(2))
