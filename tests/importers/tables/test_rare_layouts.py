"""Cases for the rules that settle rare tables and documents. Without its rule, each would be read otherwise."""

import pytest

from domain.study.recipe import Recipe
from tests.importers.summaries import summary, table

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "a difference may have a smaller unit": (
        table("Test;None;Wren;Gap", "a;1.52 s;2.03 s;510 ms", "b;3.14 s;3.87 s;730 ms", "c;5.11 s;5.99 s;880 ms"),
        {},
        [
            "None | Wren",
            "a 2.03 s lower *",
            "b 3.87 s lower *",
            "c 5.99 s lower *",
            "leaves Gap: it compares other figures",
        ],
    ),
    "a ratio may have a decimal comma": (
        "Test;None (s);Wren (s);X\na;10,5;12,9;1,23\nb;20,5;30,1;1,47\nc;30,5;33,9;1,11\n",
        {},
        [
            "None | Wren",
            "a 12.9 s lower *",
            "b 30.1 s lower *",
            "c 33.9 s lower *",
            "leaves X: it compares other figures",
        ],
    ),
    "chosen figures are no load": (
        "Product,k,Boot (s)\nNone,10,10\nNone,50,11\nEDR,10,12\nEDR,50,13\n",
        {"recipe": Recipe(columns=(("k", "resource"),))},
        ["None | EDR", "Resources [k] 50 none", "Boot 13 s lower *"],
    ),
    "chosen values are no load": (
        "Product,k,Boot (s)\nNone,10,10\nNone,50,11\nEDR,10,12\nEDR,50,13\n",
        {"recipe": Recipe(columns=(("k", "value"),)), "better": "lower"},
        ["None | EDR", "k 50 lower *", "Boot 13 s lower *"],
    ),
    "several figures after a result are no tag": (
        table("Product;Boot (s);Range", "None;10;9 / 11", "EDR;12;11 / 14"),
        {},
        ["None | EDR", "Boot 12 s lower *", "leaves Range: it holds no single figures"],
    ),
    "machines stand beside modes too": (
        table("Mode;Machine;Time (s)", "off;ash;10", "on;ash;12", "off;elm;20", "on;elm;25"),
        {},
        [
            "hardware=ash mode=off | hardware=ash mode=on | hardware=elm mode=off | hardware=elm mode=on",
            "t [Time] 25 s lower *",
        ],
    ),
    "numbers under products are repeats": (
        ",None,,EDR,\n,1,2,1,2\nBoot (s),10,11,12,13\n",
        {},
        ["None repeat=1 | None repeat=2 | EDR repeat=1 | EDR repeat=2", "Boot 13 s lower *"],
    ),
    "a chosen baseline takes its partner's metric": (
        "Product,Test,Ref (s),Took (s)\nWren,a,10,12\nKit,a,10,15\n",
        {"recipe": Recipe(columns=(("Ref (s)", "baseline"),))},
        ["Baseline | Wren | Kit", "a [Took] 15 s lower *"],
    ),
    "each own baseline finds its metric": (
        "Product,Test,baseline_wall_s,wall_s,baseline_wait_s,wait_s\nWren,a,10,12,3,4\nKit,a,11,15,2,5\n",
        {},
        ["Baseline | Wren | Kit", "a [wall] 15 s lower *", "a [wait] 5 s lower"],
    ),
    "two baselines are no before and after": (
        table("Product;Without AV (s);Without EDR (s)", "Wren;10.1;12.2", "Kit;10.3;13.0"),
        {},
        ["Wren | Kit", "Without AV 10.3 s lower *", "Without EDR 13 s lower *"],
    ),
    "titles that are chosen as products are no tests": (
        table("Metric;Value", "Latency;5 ms", title="Heron") + table("Metric;Value", "Latency;9 ms", title="Wren"),
        {"recipe": Recipe(headings=(("heading 2", "product"),))},
        ["Heron | Wren", "t [Latency] 9 ms lower *"],
    ),
    "a side's title counts though prose tells its tables apart": (
        "## No agent\n\nIt was cold.\n\n"
        + table("Test;Time (s)", "Zip;10")
        + "It was warm.\n\n"
        + table("Test;Time (s)", "Zip;8")
        + table("Test;Time (s)", "Zip;12", title="With Wren"),
        {},
        [
            "No agent table=It was cold | No agent table=It was warm | With Wren",
            "Zip [Time] 12 s lower *",
            "warns: the same results stand under 'It",
        ],
    ),
    "a title over tables that prose tells apart is no product": (
        table("Test;Time (s)", "Zip;10", title="No agent")
        + "## Others\n\nWe ran Wren.\n\n"
        + table("Test;Time (s)", "Zip;12")
        + "We ran Kit.\n\n"
        + table("Test;Time (s)", "Zip;14"),
        {},
        [
            "product?=No agent table=No agent | product?=Others / We ran Wren table=Others / We ran Wren | "
            "product?=Others / We ran Kit table=Others / We ran Kit",
            "Zip [Time] 14 s lower *",
            "warns: the same results stand under 'No",
        ],
    ),
    "a product is found beside a baseline of another load": (
        table("Test;Time (s)", "Zip;10", title="No agent, 2 threads")
        + table("Test;Time (s)", "Zip;12", title="Wren, 4 threads"),
        {},
        ["No agent | Wren", "Zip [Time] threads=4 12 s lower *"],
    ),
    "a block with only shared titles keeps the last": (
        "# Trial\n"
        + table("Test;None;EDR", "Zip;10 s;12 s")
        + table("Test;None;EDR", "Zip;20 s;25 s", title="Later on"),
        {},
        [
            "None table=Trial | EDR table=Trial | None table=Later on | EDR table=Later on",
            "Zip 25 s lower *",
            "warns: the same results stand under 'Trial'",
        ],
    ),
    "operations over one unnamed product stay a tag": (
        table("Test;MB/s", "small;100", title="Read") + table("Test;MB/s", "small;90", title="Write"),
        {},
        [
            "product?=Read table=Read | product?=Write table=Write",
            "small [MB/s] 90 MB/s higher *",
            "warns: the same results stand under 'Read'",
        ],
    ),
    "a title that is all shared words stays whole": (
        table("Test;Time (s)", "Zip;10", title="Wren") + table("Test;Time (s)", "Zip;12", title="Wren heron"),
        {"product": "heron"},
        [
            "product?=Wren table=Wren | product?=Wren heron table=Wren heron",
            "Zip [Time] 12 s lower *",
            "warns: the same results stand under 'Wren'",
        ],
    ),
    "one step of no length is no pattern": (
        "Product,Pack (us),Seal (us)\nNone,800000,0\nWren,900000,0.5\nKit,950000,0.6\n",
        {},
        [
            "None | Wren | Kit",
            "Pack 950000 us lower *",
            "Seal 0.6 us lower *",
            "refuses: 'Seal' cannot have measured 0 us:",
        ],
    ),
    "a mean beside runs sums them up": (
        table("Product;Run 1;Run 3;Mean time", "None;10.1;10.9;10.4", "EDR;12.1;12.9;12.4"),
        {"unit": "s"},
        [
            "None repeat=1 | None repeat=3 | EDR repeat=1 | EDR repeat=3",
            "t 12.9 s lower *",
            "leaves Mean time: it sums up other figures",
        ],
    ),
    "a row may compare modes": (
        table("Mode;Zip (s);Tar (s)", "off;10.0;20.0", "on;12.5;27.0", "Change;25%;35%"),
        {},
        ["mode=off | mode=on", "Zip 12.5 s lower *", "Tar 27 s lower *", "warns: the row 'Change' compares others and"],
    ),
    "a size with a number is no resource": (
        table("Test;None;EDR", "2 cpu copy (%);90;80"),
        {"better": "higher"},
        ["None | EDR", "2 cpu copy 80 % higher *"],
    ),
    "a test's share of CPU is a resource": (
        table("Test;None;EDR", "Zip (s);10;12", "Scanner cpu (%);1;8"),
        {},
        ["None | EDR", "Zip 12 s lower *", "Scanner cpu 8 % none *"],
    ),
    "a large fall in a rate of errors is asked": (
        table("Test;None;EDR;AV", "Dropped (packets/s);100;50;200"),
        {},
        ["asks better:dropped"],
    ),
    "two numbers that fall are no load": (
        "Widgets,Wait (s)\n90,1.5\n10,2.5\n",
        {"layout": "records", "better": "lower"},
        ["t [Widgets] 10 lower", "t [Wait] 2.5 s lower *"],
    ),
    "three numbers that fall are a load": (
        "Widgets,Wait (s)\n900,1.5\n90,2.5\n10,3.5\n",
        {"layout": "records"},
        [
            "t [Wait] widgets=900 1.5 s lower *",
            "t [Wait] widgets=90 2.5 s lower *",
            "t [Wait] widgets=10 3.5 s lower *",
        ],
    ),
    "an empty column is nothing": (
        "Product,Spare,Boot (s)\nNone,-,10\nEDR,-,12\n",
        {},
        ["None | EDR", "Boot 12 s lower *"],
    ),
    "days with the month first are dates": (
        "Product,When,Boot (s)\nNone,01/25/2026,10\nEDR,01/26/2026,12\n",
        {},
        ["date=2026-01-25 None | date=2026-01-26 EDR", "Boot 12 s lower *"],
    ),
    "times of day are no tag": (
        "Product,When,Boot (s)\nNone,at 10:15:01,10\nEDR,at 10:19:44,12\n",
        {},
        ["None | EDR", "Boot 12 s lower *"],
    ),
    "a first column of units names the rows": (
        table("Clock;None;EDR", "s;10;12", "ms;20;25"),
        {"better": "lower"},
        ["None | EDR", "t [s] 12 s lower *", "t [ms] 25 ms lower"],
    ),
    "a long unit leaves a first column figures": (
        "Boot,Zip\n10.5 seconds,3.5 seconds\n10.7 seconds,3.7 seconds\n",
        {"layout": "records"},
        ["Boot 10.7 seconds lower *", "Zip 3.7 seconds lower *"],
    ),
    "a status may be said in words": (
        "Status,Product,Boot (s)\nok,None,10\nfailed,EDR,12\n",
        {},
        ["None | EDR", "Boot [failed] 1 none failure", "warns: the table reports that the work"],
    ),
    "a copy with a rate is no count of copies": (
        "Product,Copy (MB/s),Boot (s)\nNone,310,10\nEDR,250,12\n",
        {},
        ["None | EDR", "Copy 250 MB/s higher *", "Boot 12 s lower *"],
    ),
    "a version may have a point": (
        "Product,Version,Boot (s)\nNone,1.5,10\nEDR,7.21,12\n",
        {},
        ["None version=1.5 | EDR version=7.21", "Boot 12 s lower *"],
    ),
    "a product fills down beside a full column": (
        "Test,Product,Run,Time (s)\nzip,None,1,10\nzip,,2,11\nzip,EDR,1,12\nzip,,2,13\n",
        {},
        [
            "None repeat=1 | None repeat=2 | EDR repeat=1 | EDR repeat=2",
            "zip [Time] 13 s lower *",
            "warns: empty cells under 'Product' take the",
        ],
    ),
    "one gap that would pool rows does not fill down": (
        "Product,Test,Time (s)\nNone,zip,10\n,zip,11\nEDR,zip,12\n",
        {},
        ["None |  | EDR", "zip [Time] 12 s lower *"],
    ),
    "a chosen column makes a table count": (
        "Some words go before it, as in any report.\n\n" + table("Part;Slots", "disk;4", "fan;2"),
        {"recipe": Recipe(columns=(("Slots", "resource"),))},
        ["asks baseline"],
    ),
    "a hint gives way to modes": (
        table("Config;Mode;Time (s)", "small;off;10", "small;on;12", "large;off;20", "large;on;25"),
        {},
        ["mode=off | mode=on", "small [Time] 12 s lower *", "large [Time] 25 s lower *"],
    ),
    "a weak baseline holds where other tables have products": (
        table("Test;No agent;Wren", "Zip;10 s;12 s", title="One")
        + table("Setup;Tar (s);Gzip (s)", "Clean;10;10.1", "Kit;25;25.2", title="Two"),
        {},
        ["No agent | Wren | Clean | Kit", "Tar 25 s lower *", "Gzip 25.2 s lower *"],
    ),
    "one name is no comparison": (
        table("Test;Baseline (s)", "zip;10", "tar;20"),
        {},
        ["Baseline", "zip 10 s lower *", "tar 20 s lower *"],
    ),
    "headings are products of a given test": (
        "Heron (s),Wren (s)\n10.5,12.5\n10.7,12.9\n",
        {"test": "Zip"},
        ["Heron | Wren", "Zip 12.9 s lower *"],
    ),
    "names are products of a stated test": (
        "Box,Test,Time (s)\nheron,zip,10.5\nwren,zip,12.5\n",
        {},
        ["heron | wren", "zip [Time] 12.5 s lower *"],
    ),
    "names are products of tests that they share": (
        "Box,Step,Time (s)\nheron,zip,10.5\nwren,zip,12.5\nheron,tar,50.5\nwren,tar,52.5\n",
        {},
        ["heron | wren", "zip [Time] 12.5 s lower *", "tar [Time] 52.5 s lower *"],
    ),
    "tests with units are no products": (
        table("Test;Value", "Native (ms);10", "Wren (ms);12"),
        {"product": "Native"},
        ["Native 10 ms lower *", "Wren 12 ms lower *"],
    ),
    "chosen products outrank the named baseline": (
        table("Box;None;Wren", "a;10 s;12 s", "b;20 s;25 s"),
        {"product": "None", "recipe": Recipe(columns=(("Box", "product"),))},
        ["a | b", "None 20 s lower *", "Wren 25 s lower *"],
    ),
    "headings that all compare may be products": (
        table("Test;Deep Impact;Gain", "Zip;10 s;12 s"),
        {"product": "Gain"},
        ["Deep Impact | Gain", "Zip 12 s lower *"],
    ),
    "the headings of a summary are no products": (
        table("Label;# Samples;Average;Throughput", "Home;100;25;40.5", "Cart;100;35;30.5"),
        {},
        [
            "Home [requests] 100 none",
            "Home [mean latency] 25 ms lower",
            "Home [requests per second] 40.5 requests/s higher *",
            "Cart [requests] 100 none",
            "Cart [mean latency] 35 ms lower",
            "Cart [requests per second] 30.5 requests/s higher *",
        ],
    ),
    "a chosen baseline among headings is named": (
        table("Box;Ref;Wren", "a;10 s;12 s", "b;10.1 s;12.1 s"),
        {"recipe": Recipe(columns=(("Ref", "baseline"),))},
        ["hardware=a Baseline | hardware=a Wren | hardware=b Baseline | hardware=b Wren", "t 12.1 s lower *"],
    ),
    "the named baseline stays whole": (
        table("Test;Heron read;Heron write;Wren read;Wren write", "Zip;10 s;12 s;11 s;13 s"),
        {"product": "Heron read"},
        ["Heron read | Heron write | Wren read | Wren write", "Zip 13 s lower *"],
    ),
    "a given layout holds for unlike units": (
        table("Test;Heron (s);Wren (MB/s)", "Zip;10;12"),
        {"layout": "tests"},
        ["Heron", "Zip 10 s lower *", "leaves Wren (MB/s): it is unlike the products' figures"],
    ),
    "a statistic is no product": (
        table("Test;Median;None;Wren", "Zip;11 s;10 s;12 s"),
        {},
        ["None | Wren", "Zip 12 s lower *", "leaves Median: it sums up other figures"],
    ),
    "a count of requests among the tests has no direction": (
        table("Test;None;EDR", "Zip (s);10;12", "Requests;100;90"),
        {},
        ["None | EDR", "Zip 12 s lower *", "Requests [requests] 90 none *"],
    ),
    "a bare column beside a test's time is a side figure": (
        "Product,Test,Pack (s),Widgets\nNone,a,10,3.5\nEDR,a,12,4.5\n",
        {},
        ["None | EDR", "a [Pack] 12 s lower *", "a [Widgets] 4.5 none"],
    ),
    "a stated direction keeps a column among the works": (
        "Product,Test,Pack (s),Widgets (higher is better)\nNone,a,10,3.5\nEDR,a,12,4.5\n",
        {},
        ["None | EDR", "a Pack 12 s lower *", "a Widgets 4.5 higher *"],
    ),
    "bare columns of one test are each a work": (
        "Product,Test,Pack,Sort\nNone,a,10,3.5\nEDR,a,12,4.5\n",
        {"better": "lower"},
        ["None | EDR", "a Pack 12 lower *", "a Sort 4.5 lower *"],
    ),
    "a share beside times does not count": (
        "Product,Pack (s),Sort (s),Cache hits (%)\nNone,10,3.5,90\nEDR,12,4.5,80\n",
        {},
        ["None | EDR", "Pack 12 s lower *", "Sort 4.5 s lower *", "t [Cache hits] 80 % none *"],
    ),
    "a row of ranges is reported": (
        table("Test;None;EDR;AV", "Zip;10 s;12 s;13 s", "Cp;1 s;2 s;3 s", "Tar;5-9 s;6-9 s;7-9 s"),
        {},
        [
            "None | EDR | AV",
            "Zip 13 s lower *",
            "Cp 3 s lower *",
            "refuses: '5-9 s' under 'None' is a",
            "refuses: '6-9 s' under 'EDR' is a",
            "refuses: '7-9 s' under 'AV' is a",
        ],
    ),
    "a row of failures is failed work": (
        table("Test;None;EDR;AV", "Zip;10 s;12 s;13 s", "Cp;1 s;2 s;3 s", "Tar;failed;failed;failed"),
        {},
        [
            "None | EDR | AV",
            "Zip 13 s lower *",
            "Cp 3 s lower *",
            "Tar [failed] 1 none failure",
            "warns: the table reports that the work",
        ],
    ),
    "a list with commas is no table": (
        "We saw these things when we ran it.\n\n- one,Time (s)\n- two,10.5\n- six,12.5\n",
        {},
        ["waits: it does not look like results", "refuses: nothing was read: it does not"],
    ),
    "figures without a header are no table in an article": (
        "We saw these things when we ran it.\n\nzip  10.5s  12.5s\ntar  20.5s  22.5s\n",
        {},
        ["waits: it does not look like results", "refuses: nothing was read: it does not"],
    ),
    "a sure comparison counts without a unit": (
        "We saw these things when we ran it.\n\n" + table("Test;No agent;Wren", "Zip;10.5;12.5"),
        {},
        ["asks better:zip"],
    ),
    "a direction above a table makes it count": (
        "We saw these things, where higher is better.\n\n" + table("Part;Widgets", "disk;4.5", "fan;2.5"),
        {},
        ["asks baseline"],
    ),
    "a direction in a heading makes it count": (
        "We saw these things when we ran it.\n\n" + table("Part;Widgets (higher is better)", "disk;4.5", "fan;2.5"),
        {},
        ["asks baseline"],
    ),
    "one time in a list of two columns is too few": (
        "We saw these things when we ran it.\n\n" + table("Part;Value", "disk;4", "fan;2", "wait;30 s"),
        {},
        ["waits: it does not look like results", "refuses: nothing was read: it does not"],
    ),
    "a given layout makes a table count": (
        "We saw these things when we ran it.\n\n" + table("Part;Heron;Wren", "disk;4.5;5.5"),
        {"layout": "tests"},
        ["asks better:disk"],
    ),
    "a row that begins right of the first heading is not placed": (
        "Test   None   Wren\nzip    10 s   12 s\n       11 s   13 s\ntar    20 s   22 s\n",
        {},
        ["None | Wren", "zip 12 s lower *", "tar 22 s lower *", "refuses: this row has 2 cells under"],
    ),
    "a word set apart begins a cell": (
        "Test   None (s)   Wren (s)   Kit (s)\nzip    10         12         13\ntar               failed     23\n",
        {},
        ["None | Wren | Kit", "zip 13 s lower *", "tar 23 s lower *", "warns: the table reports that the work"],
    ),
    "a second word set apart in one cell is not placed": (
        "Test          None (s)   Wren (s)\nzip           10         12\ntar  all      20         22\n",
        {},
        ["None | Wren", "zip 12 s lower *", "tar all 22 s lower *"],
    ),
    "products stand left over metrics that recur": (
        "None        Wren\nmean  p99   mean  p99\n10    90    12    95\n11    91    13    96\n",
        {"unit": "ms"},
        ["None | Wren", "t [mean] 13 ms lower *", "t [p99] 96 ms lower"],
    ),
    "an indented line begins the headings below it": (
        "        No      With\nTest    agent   Wren\nzip     10 s    12 s\ntar     20 s    22 s\n",
        {},
        ["No agent | With Wren", "zip 12 s lower *", "tar 22 s lower *"],
    ),
    "a bare carriage return ends a line": (
        "Test,None,Wren\rzip,10 s,12 s\rtar,20 s,22 s\r",
        {},
        ["None | Wren", "zip 12 s lower *", "tar 22 s lower *"],
    ),
    "an overhead in a list is no result": (
        "No agent: 10.5 s\nWren: 12.5 s\nOverhead: 2.0 s\n",
        {},
        ["No agent | Wren", "t 12.5 s lower *"],
    ),
    "bars drawn in characters are no table": (
        "Test    Time (s)\nzip     10  ████\ntar     20  ████████\n",
        {},
        ["refuses: not a benchmark log or a"],
    ),
    "a long title is no condition": (
        table("Test;Time (s)", "Zip;10", title="Without doubt the longest title that any section of a report had")
        + table("Test;Time (s)", "Zip;12", title="Wren"),
        {},
        [
            "product?=Without doubt the longest title that any section of a repor… table=Without doubt the "
            "longest title that any section of a repor… | product?=Wren table=Wren",
            "Zip [Time] 12 s lower *",
            "warns: the same results stand under 'Without",
        ],
    ),
    "a title of both sides is no condition": (
        table("Test;Time (s)", "Zip;10", title="With Wren vs Kit") + table("Test;Time (s)", "Zip;12", title="Heron"),
        {},
        [
            "product?=With Wren vs Kit table=With Wren vs Kit | product?=Heron table=Heron",
            "Zip [Time] 12 s lower *",
            "warns: the same results stand under 'With",
        ],
    ),
    "a title that ends in absent is a side": (
        table("Test;Time (s)", "Zip;10", title="Wren 監視 なし") + table("Test;Time (s)", "Zip;12", title="Heron"),
        {},
        ["Wren 監視 なし | Heron", "Zip [Time] 12 s lower *"],
    ),
    "a deviation of a time has no direction": (
        table("Product;Time (s);Time stddev (s)", "None;10;0.5", "EDR;12;0.7"),
        {},
        ["None | EDR", "t [Time] 12 s lower *", "t [Time stddev] 0.7 s none"],
    ),
    "a count names no work": (
        table("Product;Pack (s);Retry count (s)", "None;10;3", "EDR;12;5"),
        {},
        ["None | EDR", "t [Pack] 12 s lower *", "t [Retry count] 5 s lower"],
    ),
    "a time after a slash is the unit": (
        table("Product;Build / s", "None;310", "EDR;350"),
        {},
        ["None | EDR", "Build / s 350 s lower *"],
    ),
    "requests before a slash are a rate": (
        table("Product;Requests / sec", "None;310", "EDR;250"),
        {},
        ["None | EDR", "t [requests per second] 250 requests/s higher *"],
    ),
    "another plural before a slash may be either": (
        table("Product;Orders / sec", "None;310", "EDR;250"),
        {},
        ["asks better:orders / sec"],
    ),
    "two fractions that rise are no header": (
        "zip,10.5,22.5\ntar,11.5,24.5\n",
        {"unit": "s"},
        ["Column 2 | Column 3", "zip 22.5 s lower *", "tar 24.5 s lower *"],
    ),
    "one phrase under a header is no part of it": (
        "        None     Wren\n TPS (off) \nzip    40.16 s  45.71 s\n",
        {},
        ["None | Wren", "zip 45.71 s lower *"],
    ),
    "a row that is numbered with a hash is no heading": (
        "Run,Time (s)\n#1,10\n#2,11\n",
        {},
        ["repeat=1 | repeat=2", "t [Time] 11 s lower *"],
    ),
    "a time of day beside its date is no result": (
        "Date,Time,Zip (s)\n2026-03-02,17:35:02,10.5\n2026-03-02,17:36:02,10.6\n",
        {},
        ["date=2026-03-02", "Zip 10.6 s lower *", "leaves Time: it is the time of day"],
    ),
    "durations beside a date do not run on": (
        "Date,Took,Zip (s)\n2026-03-02,01:35:02,5\n2026-03-03,01:31:12,6\n",
        {},
        ["date=2026-03-02 | date=2026-03-03", "t [Took] 5472 s lower *", "t [Zip] 6 s lower"],
    ),
    "durations in order are results where no date stands": (
        "Product,Took,Zip (s)\nNone,01:31:02,5\nEDR,01:35:12,6\n",
        {},
        ["None | EDR", "t [Took] 5712 s lower *", "t [Zip] 6 s lower"],
    ),
    "n counts what stands before a margin": (
        "Product,n,Zip (s) (mean ± sd)\nNone,5,10 ± 0.2\nEDR,5,12 ± 0.3\n",
        {"answers": (("n", "executions"),)},
        ["None | EDR", "Zip 12 s lower * n=5"],
    ),
    "tests that sound like sides are asked about": (
        "Test,Wren A,Wren B\nwithout cache,10 s,12 s\nwith cache,3 s,4 s\n",
        {},
        ["asks baseline"],
    ),
    "a first row whose name comes again is no header": (
        "Parse-12\t 476\t 24857 ns/op\nParse-12\t 482\t 24909 ns/op\nParse-12\t 478\t 25000 ns/op\n",
        {},
        ["Parse-12 [Column 2] 478 none", "Parse-12 [Column 3] 25000 ns/op lower *"],
    ),
    "a grid of fine figures is asked about": (
        "We ran it on the second day.\n\n|Run|Gold|Wren|\n|-|-|-|\n|1|4.954|5.884|\n|2|4.996|5.852|\n\n",
        {},
        ["asks baseline"],
    ),
    "a grid of round figures waits": (
        "We ran it on the second day.\n\n|Run|Gold|Wren|\n|-|-|-|\n|1|4|5.5|\n|2|4|6|\n\n",
        {},
        ["waits: it does not look like results", "refuses: nothing was read: it does not"],
    ),
    "an answer reads the longest table that waits": (
        "We ran it on the second day.\n\n|Run|Gold|Wren|\n|-|-|-|\n|1|4|5.5|\n|2|4|6|\n\n",
        {"answers": (("table", "longest"),), "baselines": (), "better": "lower"},
        ["asks baseline"],
    ),
    "the options of a command are no table": (
        "Run it like this, in the folder.\n\n```\n--build-dir build\n--time-ms 2000\n--wait-ms 1024\n```\n",
        {},
        ["refuses: not a benchmark log or a"],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_a_rule(text, options, expected):
    assert summary(text, **options) == expected
