"""How results are named, and which of them count."""

import pytest

from tests.importers.summaries import summary

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "a mean beside its parts in JMeter's summary": (
        "Product,# Samples,Throughput,Upload (s),Parse (s)\nWren,100,12.5,5,3\n",
        {},
        [
            "Wren",
            "t [requests] 100 none",
            "t [requests per second] 12.5 requests/s higher *",
            "t [Upload] 5 s lower",
            "t [Parse] 3 s lower",
        ],
    ),
    "a row of requests per second stays a test": (
        "Test,None,Wren\nRequests per second,900,700\n",
        {},
        ["None | Wren", "Requests per second 700 higher *"],
    ),
    "a failed figure lends no unit": (
        "Test,None,Wren (s)\nZip,10,timeout\n",
        {"better": "lower"},
        ["None | Wren", "Zip [timeout] 1 none failure", "warns: the table reports that the work"],
    ),
    "a count beside the products' means and deviations": (
        "Test,n,None mean (s),None sd (s),Wren mean (s),Wren sd (s)\nZip,5,10.5,0.5,12.5,0.6\n",
        {},
        ["None | Wren", "Zip [mean] 12.5 s lower * n=5", "asks n"],
    ),
    "a count without a deviation asks nothing": (
        "Mean of 5 runs\n\n|Product|Time (s)|\n|-|-|\n|None|10|\n|Wren|12|\n\n",
        {},
        ["None | Wren", "t [Time] 12 s lower *"],
    ),
    "the deviation of a total stays its deviation": (
        "Product,Test,n,mean (s),sd\nWren,Zip,5,10.5,0.5\nWren,Total,5,10.5,0.5\n",
        {},
        ["Wren", "Zip [mean] 10.5 s lower * n=5", "Total [mean] 10.5 s lower * total n=5", "asks n"],
    ),
    "UnixBench's index has its unit": (
        "Test,None,Wren\nSystem Benchmarks Index Score,900,700\n",
        {},
        ["None | Wren", "System Benchmarks Index Score [score] 700 index higher * total"],
    ),
    "a bare figure and one with a unit keep one name": (
        "Test,None,Wren\nZip,10,12\nZip,5000 s,6000 s\n",
        {"better": "lower"},
        ["None | Wren", "Zip 6000 s lower *"],
    ),
    "a total is not a test's own time": (
        "Product,Test,Read (s),Write (s),Total (s)\nNone,a,10,20,30\nWren,a,12,25,37\n",
        {},
        ["None | Wren", "a Read 12 s lower *", "a Write 25 s lower *", "a Total 37 s lower *"],
    ),
    "a lone size is a metric and no test": (
        "Product,Disk (MB)\nNone,10\nWren,12\n",
        {"better": "lower"},
        ["None | Wren", "t [Disk] 12 MB lower *"],
    ),
    "CPU time is no work": (
        "Product,Zip time (s),CPU time (s)\nNone,10,5\nWren,12,6\n",
        {},
        ["None | Wren", "t [Zip time] 12 s lower *", "t [CPU time] 6 s lower"],
    ),
    "a remark on a gap tells of a failure": (
        "Product,Test,Time (s),Note\nWren,Zip,12,\nWren,Boot,,crashed\nWren,Copy,,next week\n",
        {},
        ["Wren", "Zip [Time] 12 s lower *", "warns: a result is missing, and the"],
    ),
    "bare columns beside a mean are its side figures": (
        "Product,Mean (s),Frobs,Knobs\nNone,10,5.5,7.5\nWren,12,6.5,8.5\n",
        {},
        ["None | Wren", "t [Mean] 12 s lower *", "asks better:frobs", "asks better:knobs"],
    ),
    "a bare mean makes no side figures of the tests beside it": (
        "Product,Zip,Boot (s),Mean\nNone,10,20,15\nWren,12,24,18\n",
        {"better": "lower"},
        ["None | Wren", "Zip 12 lower *", "Boot 24 s lower *", "Mean 18 lower * total"],
    ),
    "a row's direction outlasts its name's unit": (
        "Product,Better,Test,Value\nWren,higher,Held (s),10\n",
        {},
        ["Wren", "Held 10 s higher *"],
    ),
    "a row's failure outlasts its name's unit": (
        "Product,Status,Test,Value\nWren,ok,Zip (s),10\nWren,failed,Boot (s),1\n",
        {},
        ["Wren", "Zip 10 s lower *", "Boot [failed] 1 none failure", "warns: the table reports that the work"],
    ),
    "a gap in the baseline's column is no failure": (
        "Product,Test,Baseline (s),Time (s),Note\nWren,Zip,,12,crashed\nWren,Boot,10,12,\n",
        {},
        ["Wren | Baseline", "Boot [Time] 10 s lower *"],
    ),
    "columns of products at several loads": (
        "Test,None / 1 threads,None / 4 threads,Wren / 1 threads,Wren / 4 threads\nZip (s),10,20,12,25\n",
        {},
        ["None | Wren", "Zip threads=1 12 s lower *", "Zip threads=4 25 s lower *"],
    ),
    "a failed deviation makes no summary": (
        "Product,n,mean (s),sd\nWren,5,10.5,failed\n",
        {},
        ["Wren", "t [mean] 10.5 s lower *", "asks n", "warns: the table reports that the work"],
    ),
    "an arrow in a row's name gives its direction": (
        "Test,None,Wren\nZip ↑,10,8\n",
        {},
        ["None | Wren", "Zip 8 higher *"],
    ),
    "a time of zero is refused though its deviation comes first": (
        "Product,Test,sd (s),Time (s)\nNone,a,0.5,10\nWren,a,0.6,0\n",
        {},
        ["None | Wren", "a [sd] 0.6 s none", "refuses: 'a' cannot have measured 0 s:"],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_a_result(text, options, expected):
    assert summary(text, **options) == expected
