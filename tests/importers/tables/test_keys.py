"""Which columns tell a table's rows apart, and what the names in them say."""

import pytest

from tests.importers.summaries import summary

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "close fractions that products share are loads and no repeats": (
        "Product,k,Zip (s)\nNone,0.5,10\nNone,1.0,11\nNone,1.5,11\nWren,0.5,12\nWren,1.0,13\nWren,1.5,13\n",
        {},
        ["None | Wren", "Zip k=0.5 12 s lower *", "Zip k=1 13 s lower *", "Zip k=1.5 13 s lower *"],
    ),
    "shares that every product has are a load": (
        "Product,Reads (%),Zip (s)\nNone,50,10\nNone,90,21\nWren,50,12\nWren,90,25\n",
        {},
        ["None | Wren", "Zip reads (%)=50 12 s lower *", "Zip reads (%)=90 25 s lower *"],
    ),
    "times that double in the first column are results": (
        "Boot (s),Zip (s)\n12,3.5\n25,3.7\n",
        {},
        ["Boot 25 s lower *", "Zip 3.7 s lower *"],
    ),
    "times that double before the baseline's are a product's": (
        "Run,Wren (s),None (s)\n1,12,10.5\n2,25,20.5\n",
        {},
        ["Wren repeat=1 | None repeat=1 | Wren repeat=2 | None repeat=2", "t 20.5 s lower *"],
    ),
    "times in uneven steps before the baseline's are a product's": (
        "Wren (s),None (s)\n12.3,10.5\n18.7,15.1\n25.9,20.5\n",
        {},
        ["Wren | None", "t 20.5 s lower *"],
    ),
    "a lone total under the heading of tests is a test": (
        "Test,None,Wren\nTotal,10,12\n",
        {"unit": "s"},
        ["None | Wren", "Total 12 s lower * total"],
    ),
    "paths that products share are tests": (
        "Product,Where,Time (s)\nNone,/srv,10\nNone,/home,20\nWren,/srv,12\nWren,/home,25\n",
        {},
        ["None | Wren", "/srv [Time] 12 s lower *", "/home [Time] 25 s lower *"],
    ),
    "numbered names after the figures that products share are tests": (
        "Product,Time (s),What\nNone,10,q1\nNone,20,q2\nWren,12,q1\nWren,25,q2\n",
        {},
        ["None | Wren", "q1 [Time] 12 s lower *", "q2 [Time] 25 s lower *"],
    ),
    "numbered names that come again are no serial numbers": (
        "Product,Test,Disk,Time (s)\nNone,a,d1,10\nNone,a,d2,20\nNone,a,d3,30\nWren,a,d1,12\nWren,a,d2,25\n",
        {},
        ["disk=d1 None | disk=d2 None | disk=d3 None | disk=d1 Wren | disk=d2 Wren", "a [Time] 25 s lower *"],
    ),
    "the machines of one product are hardware": (
        "Machine,Zip (s)\nash,10\nelm,30\n",
        {"product": "Wren"},
        ["hardware=ash | hardware=elm", "Zip 30 s lower *"],
    ),
    "names that go with the names before them may be the products": (
        "Code,Who,Zip (s)\nash,No agent,10\nelm,Wren,12\n",
        {},
        ["code=ash No agent | code=elm Wren", "Zip 12 s lower *"],
    ),
    "times under a heading of warming up are figures": (
        "Product,Warm up,Zip\nNone,3.5,10\nWren,4.5,12\nKite,5.5,13\n",
        {"unit": "s"},
        ["None | Wren | Kite", "Warm up 5.5 s lower *", "Zip 13 s lower *"],
    ),
    "the first column names rows even with high and low": (
        ",None,Wren\nlower,10,12\nhigher,20,25\n",
        {"unit": "s"},
        ["None | Wren", "lower 12 s lower *", "higher 25 s lower *"],
    ),
    "units need no heading": (
        "Test,None,Wren,\nZip,10,12,ms\nRead,500,400,MB/s\n",
        {},
        ["None | Wren", "Zip 12 ms lower *", "Read 400 MB/s higher *"],
    ),
    "a figure and a range outvote a word": (
        "Test,None,Wren\na,10,12\nb,20,21.5-25.5\nc,30,soon\n",
        {"unit": "s"},
        [
            "None | Wren",
            "a 12 s lower *",
            "refuses: '21.5-25.5' under 'Wren' is a range,",
            "refuses: 'soon' under 'Wren' is not a",
        ],
    ),
    "one number among words makes no figures": (
        "Product,Work,Time (s)\nNone,zip,10\nNone,boot,20\nNone,7,30\nWren,zip,12\nWren,boot,22\nWren,7,33\n",
        {},
        ["None | Wren", "zip [Time] 12 s lower *", "boot [Time] 22 s lower *", "7 [Time] 33 s lower *"],
    ),
    "a direction of transfer is a test": (
        "Product,Direction,Speed (MB/s)\nNone,upload,100\nNone,download,200\nWren,upload,90\nWren,download,180\n",
        {},
        ["None | Wren", "upload [Speed] 90 MB/s higher *", "download [Speed] 180 MB/s higher *"],
    ),
    "words under the heading of a load are none": (
        "Product,Client,Time (s)\nNone,curl,10\nNone,wget,20\nWren,curl,12\nWren,wget,25\n",
        {},
        ["None | Wren", "curl [Time] 12 s lower *", "wget [Time] 25 s lower *"],
    ),
    "rates that double under a heading of tests are results": (
        "Product,Query (ops/s)\nWren,100\nNone,250\n",
        {},
        ["Wren | None", "Query 250 ops/s higher *"],
    ),
    "measured rates under the heading of a load are results": (
        "Product,Connections (ops/s)\nNone,950\nWren,870\n",
        {},
        ["None | Wren", "Connections 870 ops/s higher *"],
    ),
    "like rows without a name below the last product are not taken for its repeats": (
        "Product,Zip (s)\nWren,12\n,13\n,14\n",
        {},
        ["Wren | ", "Zip 14 s lower *"],
    ),
    "numbered columns beside products are not pooled as repeats": (
        "Product,1,2,4\nNone,10,20,40\nWren,12,24,48\n",
        {"unit": "s"},
        ["None | Wren", "1 12 s lower *", "2 24 s lower *", "4 48 s lower *"],
    ),
    "a column headed Result is not named as a product": (
        "Test,None,Wren,Result\nZip (s),10,12,11\nBoot (s),20,25,23\n",
        {},
        ["None | Wren | ", "Zip 11 s lower *", "Boot 23 s lower *"],
    ),
    "the baseline has no mode where the products have": (
        "Test,None,Wren / audit,Wren / block\nZip (s),10,12,11\n",
        {},
        ["None | mode=audit Wren | mode=block Wren", "Zip 11 s lower *"],
    ),
    "a product may be called Max": (
        "Product,Zip (s)\nNone,10\nMax,12\n",
        {},
        ["None | Max", "Zip 12 s lower *"],
    ),
    "a product may be called Impact": (
        "Product,Zip (s)\nNone,10\nImpact,12\n",
        {},
        ["None | Impact", "Zip 12 s lower *"],
    ),
    "a product's name loses its row's test": (
        "Product,Test,Time (s)\nNone (small),small,10\nNone (large),large,20\n"
        "Wren (small),small,12\nWren (large),large,25\n",
        {},
        ["None | Wren", "small [Time] 12 s lower *", "large [Time] 25 s lower *"],
    ),
    "a product keeps the name of the only test": (
        "Product,Test,Time (s)\nFast scan,scan,10\nDeep scan,scan,20\n",
        {},
        ["Fast scan | Deep scan", "scan [Time] 20 s lower *"],
    ),
    "products beside a row without a test keep their names": (
        "Product,Test,Time (s)\nNone,,10\nWren (a),a,20\nWren (b),b,25\n",
        {},
        ["None | Wren (a) | Wren (b)", "b [Time] 25 s lower *"],
    ),
    "a row of words does not take the other rows of its name with it": (
        "Product,a (s),b (s),c (s)\nNone,10,20,30\nWren,see,the,log\nWren,12,22,33\n",
        {},
        [
            "None | Wren",
            "a 12 s lower *",
            "b 22 s lower *",
            "c 33 s lower *",
            "refuses: 'see' under 'a (s)' is not",
            "refuses: 'the' under 'b (s)' is not",
            "refuses: 'log' under 'c (s)' is not",
        ],
    ),
    "warming up as one of two phases is left out": (
        "Product,Phase,Zip (s)\nNone,warm up,15\nNone,main,10\nWren,warm up,19\nWren,main,12\n",
        {},
        [
            "None | Wren",
            "main [Zip] 12 s lower *",
            "warns: the row 'warm up' only warms",
            "warns: the row 'warm up' only warms",
        ],
    ),
    "a test that is named by a number keeps its spelling": (
        "Product,Test,Time (s)\nNone,1.0,10\nNone,2.0,20\nWren,1.0,12\nWren,2.0,25\n",
        {},
        ["None | Wren", "1.0 [Time] 12 s lower *", "2.0 [Time] 25 s lower *"],
    ),
    "the requests that a load test made are no load": (
        "Product,Complete requests,Failed requests,Requests per second\nNone,1000,0,950.5\n"
        "None,2000,0,940.5\nWren,1000,50,850.5\nWren,2000,200,840.5\n",
        {},
        [
            "None | Wren",
            "t [requests] 2000 none",
            "t [failed requests] 200 none",
            "t [requests per second] 840.5 requests/s higher *",
            "t [error rate] 10 % none",
        ],
    ),
    "a count of zero before the products is no setting": (
        "Test,Stalls,Product,Time (s)\nZip,0,None,10\nZip,0,Wren,12\n",
        {},
        ["None | Wren", "Zip [Stalls] 0 none", "Zip [Time] 12 s lower *"],
    ),
    "hashes are no products": (
        "Commit,Zip (s)\n3fa85f64,10\n9b1deb4d,12\n",
        {"product": "Wren"},
        ["Zip 12 s lower *", "leaves Commit: a serial number"],
    ),
    "a hash that comes again names its rows": (
        "Product,Commit,Zip (s)\nWren,3fa85f64,10\nWren,3fa85f64,11\nWren,9b1deb4d,12\nWren,9b1deb4d,13\n",
        {},
        ["Wren", "3fa85f64 [Zip] 11 s lower *", "9b1deb4d [Zip] 13 s lower *"],
    ),
    "a row of words in a narrow table is refused cell by cell": (
        "Test,None,Wren\nZip (s),10,12\nBoot (s),soon,later\nCopy (s),5,6\n",
        {},
        [
            "None | Wren",
            "Zip 12 s lower *",
            "Copy 6 s lower *",
            "refuses: 'soon' under 'None' is not a",
            "refuses: 'later' under 'Wren' is not a",
        ],
    ),
    "a product that is named like a run keeps its name": (
        "Product,Zip (s)\nNone,10\nRun 2,12\n",
        {},
        ["None | Run 2", "Zip 12 s lower *"],
    ),
    "a fraction under the heading of values is of no product": (
        "Test,Result\nZip (s),10.5\nBoot (s),20.5\n",
        {},
        ["Zip 10.5 s lower *", "Boot 20.5 s lower *"],
    ),
    "a time under the heading of values is of no product": (
        "Test,Result (s)\nZip,10\nBoot,20\n",
        {},
        ["Zip 10 s lower *", "Boot 20 s lower *"],
    ),
    "an empty row of a wide table is not told of": (
        "Test,None,Wren,Kite\nZip (s),10,12,13\nCopy (s),-,-,-\nBoot (s),20,22,23\n",
        {},
        ["None | Wren | Kite", "Zip 13 s lower *", "Boot 23 s lower *"],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_the_role_of_a_column(text, options, expected):
    assert summary(text, **options) == expected
