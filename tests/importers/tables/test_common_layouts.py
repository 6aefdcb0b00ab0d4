"""Layouts that are common in write-ups, where a misreading would pool figures that differ or compare the wrong ones."""

import pytest

from tests.importers.summaries import summary, table

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "the corner gives a unit": (
        table("Latency (ms);None;EDR", "small;10;12", "large;20;25"),
        {},
        ["None | EDR", "small 12 ms lower *", "large 25 ms lower *"],
    ),
    "corners name tests": (
        table("Read (ms);None;EDR", "small;10;12") + table("Write (ms);None;EDR", "small;30;32"),
        {},
        ["None | EDR", "Read: small 12 ms lower *", "Write: small 32 ms lower *"],
    ),
    "corners name the tests of rows of products": (
        table("Read;Time (s)", "None;10", "EDR;20") + table("Write;Time (s)", "None;12", "EDR;25"),
        {},
        ["None | EDR", "Read [Time] 20 s lower *", "Write [Time] 25 s lower *"],
    ),
    "corners name products": (
        table("Without agent;Time (s)", "zip;10") + table("With agent;Time (s)", "zip;12"),
        {},
        ["Without agent | With agent", "zip [Time] 12 s lower *"],
    ),
    "corners that state a role are no titles": (
        table("Test;None;EDR", "zip;10 s;12 s") + table("Benchmark;None;EDR", "zip;11 s;13 s"),
        {},
        ["None | EDR", "zip 13 s lower *"],
    ),
    "a first column of figures gives the others no unit": (
        table("Boot (s);Widgets", "10.5;3.5", "10.7;3.7"),
        {"layout": "records"},
        ["Boot 10.7 s lower *", "asks better:widgets"],
    ),
    "short sizes are loads": (
        table("Block;None (MB/s);EDR (MB/s)", "4K;10;9", "1M;500;450", "64K;100;90"),
        {},
        ["None | EDR", "t block=4K 9 MB/s higher *", "t block=1M 450 MB/s higher *", "t block=64K 90 MB/s higher *"],
    ),
    "binary sizes are loads": (
        table("Block;None (MB/s);EDR (MB/s)", "4KiB;10;9", "1MiB;500;450"),
        {},
        ["None | EDR", "t block=4KiB 9 MB/s higher *", "t block=1MiB 450 MB/s higher *"],
    ),
    "sizes of one number are no repeats": (
        table("Size;None;EDR", "1 KB;10 s;12 s", "1 MB;10 s;12 s"),
        {},
        ["None | EDR", "t size=1 KB 12 s lower *", "t size=1 MB 12 s lower *"],
    ),
    "falling numbers are loads": (
        table("Files;None;EDR", "1000;10.1;12.2", "100;1.1;1.3", "10;0.2;0.3"),
        {"unit": "s"},
        ["None | EDR", "t files=1000 12.2 s lower *", "t files=100 1.3 s lower *", "t files=10 0.3 s lower *"],
    ),
    "a first column that is unlike the products is a load": (
        table("Files;None;EDR", "1000;10.1 s;12.2 s", "100;1.1 s;1.3 s"),
        {},
        ["None | EDR", "t files=1000 12.2 s lower *", "t files=100 1.3 s lower *"],
    ),
    "round fractions name the rows": (
        table("Loss;None;VPN", "0.1;900;800", "0.5;500;400", "2.5;100;60"),
        {"unit": "Mbps"},
        ["None | VPN", "t loss=0.1 800 Mbps higher *", "t loss=0.5 400 Mbps higher *", "t loss=2.5 60 Mbps higher *"],
    ),
    "round times name the rows": (
        table("Delay;None;VPN", "15 ms;900 ms;1800 ms", "55 ms;1500 ms;2400 ms"),
        {},
        ["None | VPN", "t delay=15 ms 1800 ms lower *", "t delay=55 ms 2400 ms lower *"],
    ),
    "measured figures in the first column are a product's": (
        table("Wren;None;Kit", "12.5;10.1;11.0", "25.5;20.3;22.1", "50.1;45.2;47.7"),
        {"unit": "s"},
        ["Wren | None | Kit", "t 47.7 s lower *"],
    ),
    "a delay that every product shares is a load": (
        table("Product;Delay (ms);Time (s)", "None;10;10.5", "None;100;50.5", "EDR;10;11.5", "EDR;100;55.5"),
        {},
        ["None | EDR", "t [Time] delay (ms)=10 11.5 s lower *", "t [Time] delay (ms)=100 55.5 s lower *"],
    ),
    "versions that every product shares part the rows": (
        table("Kernel;Mitigations;Time (s)", "5.4;off;10.1", "5.4;on;12.1", "5.10;off;9.1", "5.10;on;10.5"),
        {},
        ["off | on", "t [Time] kernel=5.4 12.1 s lower *", "t [Time] kernel=5.10 10.5 s lower *"],
    ),
    "headings that are loads compare nothing": (
        table("Product;4K;64K", "None;10;100", "EDR;9;90"),
        {"unit": "MB/s"},
        ["None | EDR", "4K 9 MB/s higher *", "64K 90 MB/s higher *"],
    ),
    "a known rate compares nothing": (
        table("Product;Requests;Req/s", "None;6000;100.0", "EDR;5400;90.0"),
        {},
        ["None | EDR", "t [requests] 5400 none", "t [requests per second] 90 requests/s higher *"],
    ),
    "one name in two units is two metrics": (
        table("Setup;Read (MB/s);Write (MB/s);Read IOPS;Write IOPS", "Plain;500;400;90k;80k", "LUKS;450;350;70k;60k"),
        {},
        [
            "Plain | LUKS",
            "Read 450 MB/s higher *",
            "Write 350 MB/s higher *",
            "Read [IOPS] 70000 IOPS higher",
            "Write [IOPS] 60000 IOPS higher",
        ],
    ),
    "one metric in two units is two metrics": (
        table("Product;Test;Speed (MB/s);Speed (IOPS)", "None;zip;500;9100", "EDR;zip;450;7300"),
        {},
        ["None | EDR", "zip [Speed] 450 MB/s higher *", "zip [Speed (IOPS)] 7300 IOPS higher"],
    ),
    "products in unlike units keep one metric": (
        table("Product;Test;Value", "None;zip;10 s", "EDR;zip;450 MB/s"),
        {},
        ["None | EDR", "zip 450 MB/s higher *"],
    ),
    "a tool beside none is a product": (
        table("Tool;Time (s)", "none;10.0", "strace;52.0"),
        {},
        ["none | strace", "t [Time] 52 s lower *"],
    ),
    "a description with the baseline holds the products": (
        table("Description;Time (s)", "No agent;10.1", "Agent installed;12.2"),
        {},
        ["No agent | Agent installed", "t [Time] 12.2 s lower *"],
    ),
    "a column that is off for the baseline holds modes": (
        table("Item;TLS;Reqs/s", "Direct;Disabled;28604", "Proxy;Disabled;25000", "Proxy;one-way;22792"),
        {"product": "Direct"},
        ["mode=Disabled Direct | mode=Disabled Proxy | mode=one-way Proxy", "t [Reqs/s] 22792 Reqs/s higher *"],
    ),
    "the named baseline may be a load": (
        table("Product;Rules;Time (s)", "Wren;0;10", "Wren;100;12"),
        {"product": "0"},
        ["Wren rules=0 | Wren rules=100", "t [Time] 12 s lower *"],
    ),
    "the named baseline makes products of a load": (
        table("Threads;Time (s)", "0;10", "100;12"),
        {"product": "0"},
        ["0 | 100", "t [Time] 12 s lower *"],
    ),
    "rows name a test and then a product": (
        table("Case;Time (s)", "zip (no AV);10", "zip (Wren);12", "tar (no AV);20", "tar (Wren);25"),
        {},
        ["no AV | Wren", "zip [Time] 12 s lower *", "tar [Time] 25 s lower *"],
    ),
    "rows name a product and then a test": (
        table("Case;Time (s)", "stock-read;10", "stock-write;12", "wren-read;20", "wren-write;25"),
        {"product": "stock"},
        ["stock | wren", "read [Time] 20 s lower *", "write [Time] 25 s lower *"],
    ),
    "rows name long tests and then a product": (
        table(
            "Benchmark;Time (s)",
            "read with agent;10",
            "read without agent;8",
            "big write with agent;20",
            "big write without agent;15",
        ),
        {},
        ["with agent | without agent", "read [Time] 8 s lower *", "big write [Time] 15 s lower *"],
    ),
    "rows that name both keep their unit": (
        table("Case;Value", "zip/none (s);10", "zip/wren (s);12", "tar/none (s);20", "tar/wren (s);25"),
        {},
        ["none | wren", "zip 12 s lower *", "tar 25 s lower *"],
    ),
    "rows stay whole beside products in the header": (
        table(
            "Case;None;EDR",
            "copy with cache;10 s;12 s",
            "copy without cache;8 s;9 s",
            "zip with cache;20 s;22 s",
            "zip without cache;15 s;17 s",
        ),
        {},
        [
            "None | EDR",
            "copy with cache 12 s lower *",
            "copy without cache 9 s lower *",
            "zip with cache 22 s lower *",
            "zip without cache 17 s lower *",
        ],
    ),
    "rows of a product and its switch stay whole": (
        table("Case;Time (s)", "Wren on;10", "Wren off;8", "Kit on;20", "Kit off;8.1"),
        {},
        ["Wren on | Wren off | Kit on | Kit off", "t [Time] 8.1 s lower *"],
    ),
    "rows without a baseline stay whole": (
        table("Case;Time (s)", "red mean;10", "red max;12", "blue mean;20", "blue max;25"),
        {"product": "Wren"},
        [
            "red mean [Time] 10 s lower *",
            "red max [Time] 12 s lower *",
            "blue mean [Time] 20 s lower *",
            "blue max [Time] 25 s lower *",
        ],
    ),
    "rows of one test stay whole": (
        table("Case;Time (s)", "time none;10", "time wren;12"),
        {},
        ["time none [Time] 10 s lower *", "time wren [Time] 12 s lower *"],
    ),
    "rows under a stated role stay whole": (
        table("Product;Time (s)", "none a;10", "none b;11", "wren a;12", "wren b;13"),
        {},
        ["none a | none b | wren a | wren b", "t [Time] 13 s lower *"],
    ),
    "a heading may add a metric to a product's": (
        table("Job;Baseline TPS;Baseline p95 (ms);TDE TPS;TDE p95 (ms)", "read;1000;5.1;950;5.9"),
        {},
        ["Baseline | TDE", "read [p95] 5.9 ms lower"],
    ),
    "a heading may add a metric to the named baseline's": (
        table("Job;Heron TPS;Heron p95 (ms);TDE TPS;TDE p95 (ms)", "read;1000;5.1;950;5.9"),
        {"product": "Heron"},
        ["Heron | TDE", "read [p95] 5.9 ms lower"],
    ),
    "a heading that adds another word is a product": (
        table("Job;Heron;Heron tuned;Wren;Wren tuned", "read;10 s;11 s;12 s;13 s"),
        {"product": "Heron"},
        ["Heron | Heron tuned | Wren | Wren tuned", "read 13 s lower *"],
    ),
    "a product may have a column for each unit": (
        table("Job;Baseline MB/s;Baseline IOPS;Wren MB/s;Wren IOPS", "read;1000;5100;950;4900"),
        {},
        ["Baseline | Wren", "read [IOPS] 4900 IOPS higher"],
    ),
    "a metric that is off and on has two sides": (
        table("Job;TPS (off);TPS (on)", "read;1010;950"),
        {},
        ["off | on", "read [TPS] 950 higher *"],
    ),
    "ordinals number repeats": (
        table(";No AV;Wren", "1st;10.1 s;12.1 s", "2nd;10.2 s;12.3 s"),
        {},
        ["No AV repeat=1 | Wren repeat=1 | No AV repeat=2 | Wren repeat=2", "t 12.3 s lower *"],
    ),
    "seeds number repeats": (
        "variant,seed,time_s\nbase,42,1.5\nbase,1337,1.6\nlsm,42,2.5\nlsm,1337,2.6\n",
        {},
        ["base repeat=42 | base repeat=1337 | lsm repeat=42 | lsm repeat=1337", "t [time] 2.6 s lower *"],
    ),
    "before and after are each product's own": (
        table("Product;Before (s);After (s)", "Wren;10.1;12.2", "Kit;10.3;13.0"),
        {},
        ["Baseline | Wren | Kit", "t 13 s lower *"],
    ),
    "off and on are each product's modes": (
        table("Product;Off (s);On (s)", "Wren;10.1;12.2", "Kit;10.3;13.0"),
        {},
        ["mode=Off Wren | mode=On Wren | mode=Off Kit | mode=On Kit", "t 13 s lower *"],
    ),
    "tables under sides count without a unit": (
        table("Test;Score", "zip;3000.5", title="Without SELinux")
        + table("Test;Score", "zip;2990.5", title="With SELinux"),
        {},
        ["Without SELinux | With SELinux", "zip [Score] 2990.5 higher *"],
    ),
    "a table counts beside its like under the named baseline": (
        table("Test;Score", "zip;3000.5", title="Heron") + table("Test;Score", "zip;2990.5", title="Wren"),
        {"product": "Heron"},
        ["Heron | Wren", "zip [Score] 2990.5 higher *"],
    ),
    "a lone table under a side still waits": (
        "Some words go before it, as in any report.\n\n"
        + table("Part;Slots", "disk;4", "fan;2", title="Without SELinux"),
        {},
        ["waits: it does not look like results", "refuses: nothing was read: it does not"],
    ),
    "titles that products share name tests": (
        "# Native\n"
        + table("bs;MB/s", "4k;100", title="Alpha")
        + table("bs;MB/s", "4k;90", title="Beta")
        + "# LUKS\n"
        + table("bs;MB/s", "4k;80", title="Alpha")
        + table("bs;MB/s", "4k;70", title="Beta"),
        {"product": "Native"},
        ["Native | LUKS", "Alpha [MB/s] block size=4k 80 MB/s higher *", "Beta [MB/s] block size=4k 70 MB/s higher *"],
    ),
    "titles that one product has name no test": (
        "# Native\n" + table("bs;MB/s", "4k;100", title="Alpha") + "# LUKS\n" + table("bs;MB/s", "4k;80", title="Beta"),
        {"product": "Native"},
        ["Native | LUKS", "t [MB/s] block size=4k 80 MB/s higher *"],
    ),
    "operations under a product name its tests": (
        "# No agent\n"
        + table("Test;MB/s", "small;100", title="Read")
        + table("Test;MB/s", "small;90", title="Write")
        + "# With agent\n"
        + table("Test;MB/s", "small;80", title="Read")
        + table("Test;MB/s", "small;70", title="Write"),
        {},
        ["No agent | With agent", "Read: small [MB/s] 80 MB/s higher *", "Write: small [MB/s] 70 MB/s higher *"],
    ),
    "titles that are machines give the hardware": (
        table("AV;Boot (s)", "None;10", "Wren;12", title="Laptop")
        + table("AV;Boot (s)", "None;20", "Wren;25", title="Server"),
        {},
        [
            "hardware=Laptop None | hardware=Laptop Wren | hardware=Server None | hardware=Server Wren",
            "Boot 25 s lower *",
        ],
    ),
    "a header may have double bars": (
        "||Test||Native||Wren||\n|zip|10.1 s|12.0 s|\n",
        {},
        ["Native | Wren", "zip 12 s lower *"],
    ),
    "a note may close a spaced row": (
        "name  old time/op  new time/op\nOpen  1.2µs ± 2%  1.5µs ± 1%  (p=0.01)\nStat  6µs ± 1%  7µs ± 2%  (p=0.02)\n",
        {"product": "old"},
        ["old | new", "Open [time/op] 1.5 μs lower *", "Stat [time/op] 7 μs lower *"],
    ),
    "rows of one test split at the named baseline": (
        table("Case;Time (s)", "zip heron;10", "zip wren;12"),
        {"product": "heron"},
        ["heron | wren", "zip [Time] 12 s lower *"],
    ),
    "percents of the baseline are each a test": (
        table("Product;Copying;Launching", "None;100%;100%", "Wren;88.9%;62.2%"),
        {"better": "higher"},
        ["None | Wren", "Copying 88.9 % higher *", "Launching 62.2 % higher *"],
    ),
    "hosts of different kinds are hardware": (
        "host,agent,build_s\nweb01,none,101.2\nweb01,Wren,111.3\ndb01,none,88.1\ndb01,Wren,114.7\n",
        {},
        [
            "hardware=web01 none | hardware=web01 Wren | hardware=db01 none | hardware=db01 Wren",
            "build 114.7 s lower *",
        ],
    ),
    "hosts of one kind are repeats": (
        "host,agent,build_s\nws01,none,101.2\nws01,Wren,111.3\nws02,none,88.1\nws02,Wren,114.7\n",
        {},
        ["host=ws01 none | host=ws01 Wren | host=ws02 none | host=ws02 Wren", "build 114.7 s lower *"],
    ),
    "hosts beside hardware are repeats": (
        "hardware,host,agent,build_s\nPC,ash,none,101.2\nPC,ash,Wren,111.3\nPC,elm,Wren,114.7\n",
        {},
        ["hardware=PC host=ash none | hardware=PC host=ash Wren | hardware=PC host=elm Wren", "build 114.7 s lower *"],
    ),
    "sizes and requests before an s are rates": (
        "product,test,gbit_s,read_Mb_s,req_s\nnone,a,7.41,412.6,8123.4\nWren,a,3.28,288.3,5711.9\n",
        {},
        [
            "none | Wren",
            "a [gbit_s] 3.28 Gbit/s higher *",
            "a [read] 288.3 Mbit/s higher",
            "a [req_s] 5711.9 req/s higher",
        ],
    ),
    "another plural before an s may be either": (
        "product,test,files_s\nnone,a,311.2\nWren,a,217.9\n",
        {},
        ["asks better:files s"],
    ),
    "the first byte is no unit": (
        table("Test;None;Wren", "Time to first byte;7.3 ms;12.2 ms"),
        {},
        ["None | Wren", "Time to first byte 12.2 ms lower *"],
    ),
    "a phase of warming up is left out": (
        "product,phase,seconds\nnone,warmup,61.4\nnone,measure,20.1\nWren,warmup,143.8\nWren,measure,25.2\n",
        {},
        [
            "none | Wren",
            "measure [seconds] 25.2 seconds lower *",
            "warns: the row 'warmup' only warms up",
            "warns: the row 'warmup' only warms up",
        ],
    ),
    "a repeat that warms up is left out": (
        table("Run;None;Wren", "Warm-up;61 s;143 s", "1;20 s;25 s", "2;21 s;26 s"),
        {},
        [
            "None repeat=1 | Wren repeat=1 | None repeat=2 | Wren repeat=2",
            "t 26 s lower *",
            "warns: the row 'Warm-up' only warms up",
        ],
    ),
    "warming up may be one test of several": (
        table("Test;None;Wren", "Warm-up;61 s;143 s", "Zip;20 s;25 s", "Tar;21 s;26 s"),
        {},
        ["None | Wren", "Warm-up 143 s lower *", "Zip 25 s lower *", "Tar 26 s lower *"],
    ),
    "cells of several figures are no tag": (
        table("Setup;p50 / p99 (ms);RPS", "No mesh;1.21 / 3.47;31420", "Wren;2.87 / 8.91;19873"),
        {},
        [
            "No mesh | Wren",
            "t [requests per second] 19873 requests/s higher *",
            "leaves p50 / p99 (ms): it holds no single figures",
        ],
    ),
    "commas in a spaced table only group digits": (
        "runtime   start (ms)   GET (ops/s)\nnative         112.4      91,743.1\nwren           531.8      58,207.4\n",
        {},
        ["native | wren", "start 531.8 ms lower *", "GET 58207.4 ops/s higher *"],
    ),
    "the stated products win a tie": (
        "disk,antivirus,copy_s\nnone,none,36.7\nnone,Wren,51.5\nvault,none,37.3\nvault,Wren,52.8\n",
        {"product": "none"},
        ["none | Wren", "none [copy] 51.5 s lower *", "vault [copy] 52.8 s lower *"],
    ),
    "a product may stand in the middle of a name": (
        "name,time_ns\nwrite/none/64,18.5\nwrite/none/512,171.5\nwrite/wren/64,31.5\nwrite/wren/512,290.5\n",
        {"product": "none"},
        ["none | wren", "write/64 [time] 31.5 ns lower *", "write/512 [time] 290.5 ns lower *"],
    ),
    "texts stand beside records by their keys": (
        '{"unit": "s", "none": {"zip": 81.2, "tar": 33.4}, "Wren": {"zip": 97.3, "tar": 36.2}}',
        {},
        ["none | Wren", "zip 97.3 s lower *", "tar 36.2 s lower *"],
    ),
    "tables abreast are named by their titles": (
        "Laptop,,,,Server,,\nTest,None,Wren,,Test,None,Wren\nBoot (s),31.2,41.6,,Boot (s),17.4,19.3\n",
        {},
        [
            "hardware=Laptop None | hardware=Laptop Wren | hardware=Server None | hardware=Server Wren",
            "Boot 19.3 s lower *",
        ],
    ),
    "pairs in a log wait for an answer": (
        "09:11 INFO box=none test=zip took=7.24s\n09:12 INFO box=wren test=zip took=9.03s\n",
        {},
        ["asks records"],
    ),
    "pairs in a log are records": (
        '09:11 INFO box=none test="zip all" took=7.24s\n09:12 INFO box=wren test="zip all" took=9.03s\n',
        {"answers": (("records", "read"),)},
        ["none | wren", "zip all [took] 9.03 s lower *"],
    ),
    "a record of pairs may have several lines": (
        "case=zip\navg_ms=40.34, p99_ms=67.98\n",
        {"answers": (("records", "read"),)},
        ["zip [avg] 40.34 ms lower *", "zip [p99] 67.98 ms lower"],
    ),
    "pairs without a time are no records": ("width=80 height=24\n", {}, ["refuses: not a benchmark log or a"]),
    "a lone JSON object waits for an answer": ('{"requests_per_sec": 2337.07, "p99_ms": 15.35}', {}, ["asks records"]),
    "a lone JSON object is a record": (
        '{"requests_per_sec": 2337.07, "p99_ms": 15.35}',
        {"answers": (("records", "read"),)},
        ["t [requests_per_sec] 2337.07 requests per sec higher *", "t [p99] 15.35 ms lower"],
    ),
    "records can be left": (
        '{"requests_per_sec": 2337.07, "p99_ms": 15.35}',
        {"answers": (("records", "leave"),)},
        ["refuses: not a benchmark log or a"],
    ),
    "pairs beside a table raise no question": (
        "timeout=30s retries=3\n\n" + table("Test;None;Wren", "Zip;20 s;25 s"),
        {},
        ["None | Wren", "Zip 25 s lower *"],
    ),
    "a table of the others' means waits": (
        table("Test;None;Wren", "Zip (s);10.2;12.4", title="Summary")
        + table("Run;None (s);Wren (s)", "1;10.1;12.2", "2;10.3;12.6", title="Zip"),
        {},
        [
            "None repeat=1 | Wren repeat=1 | None repeat=2 | Wren repeat=2",
            "Zip 12.6 s lower *",
            "waits: it gives the means of the repeats in other tables",
        ],
    ),
    "a table of means is read if it is included": (
        table("Test;None;Wren", "Zip (s);10.2;12.4", title="Summary")
        + table("Run;None (s);Wren (s)", "1;10.1;12.2", "2;10.3;12.6", title="Zip"),
        {"included": (3,)},
        ["None | Wren | None repeat=1 | Wren repeat=1 | None repeat=2 | Wren repeat=2", "Zip 12.6 s lower *"],
    ),
    "a table of means waits beside products in titles": (
        table("Test;Run 1;Run 2", "Zip (s);10.1;10.3", title="None")
        + table("Test;Run 1;Run 2", "Zip (s);12.2;12.6", title="Wren")
        + table("Test;None;Wren", "Zip (s);10.2;12.4", title="In short"),
        {},
        [
            "None repeat=1 | None repeat=2 | Wren repeat=1 | Wren repeat=2",
            "Zip 12.6 s lower *",
            "waits: it gives the means of the repeats in other tables",
        ],
    ),
    "a table of other figures is no summary": (
        table("Test;None;Wren", "Tar (s);10.2;12.9", title="Once")
        + table("Run;None (s);Wren (s)", "1;10.1;12.2", "2;10.3;12.6", title="Zip"),
        {},
        ["None | Wren | None repeat=1 | Wren repeat=1 | None repeat=2 | Wren repeat=2", "Zip 12.6 s lower *"],
    ),
    "one more of equal repeats is no summary": (
        table("Test;None;Wren", "Tar (s);10;12", title="Once")
        + table("Run;None (s);Wren (s)", "1;10;12", "2;10;12", title="Zip"),
        {},
        ["None | Wren | None repeat=1 | Wren repeat=1 | None repeat=2 | Wren repeat=2", "Zip 12 s lower *"],
    ),
    "titles name a product and a machine": (
        table("Test;Seconds", "Zip;10", title="No AV - Laptop")
        + table("Test;Seconds", "Zip;20", title="No AV - Rack")
        + table("Test;Seconds", "Zip;12", title="Wren - Laptop")
        + table("Test;Seconds", "Zip;25", title="Wren - Rack"),
        {},
        [
            "hardware=Laptop No AV | hardware=Rack No AV | hardware=Laptop Wren | hardware=Rack Wren",
            "Zip [Seconds] 25 Seconds lower *",
        ],
    ),
    "titles of a product and its switch stay whole": (
        table("Test;Seconds", "Zip;10", title="Kit off")
        + table("Test;Seconds", "Zip;20", title="Kit on")
        + table("Test;Seconds", "Zip;12", title="Wren off")
        + table("Test;Seconds", "Zip;25", title="Wren on"),
        {},
        ["Kit off | Kit on | Wren off | Wren on", "Zip [Seconds] 25 Seconds lower *"],
    ),
    "a duration that varies is a result": (
        "agent,duration_s,errors\nnone,50.05,0\nWren,60.04,0\nKit,70.02,0\n",
        {},
        ["none | Wren | Kit", "t [duration] 70.02 s lower *", "t [failed requests] 0 none"],
    ),
    "a setting that never varies is no test": (
        "Config,Stores,Users,NOPM\nNone,200,8,48441\nWren,200,8,43160\nKit,200,8,36531\n",
        {"better": "higher"},
        ["None | Wren | Kit", "Resources [Stores] threads=8 200 none", "NOPM threads=8 36531 higher *"],
    ),
    "a flag marks the rows that warm up": (
        "product,warmup,ms\nnone,true,15187.5\nnone,false,4121.5\nWren,true,15161.5\nWren,false,4625.5\n",
        {},
        [
            "none | Wren",
            "t [ms] 4625.5 ms lower *",
            "warns: the row 'true' only warms up",
            "warns: the row 'true' only warms up",
        ],
    ),
    "all is left out if it is the mean of the others": (
        "test,None,Wren,All\nzip (s),23.91,26.66,25.285\ntar (s),61.62,68.6,65.11\n",
        {},
        ["None | Wren", "zip 26.66 s lower *", "tar 68.6 s lower *", "leaves All: it sums up other figures"],
    ),
    "all is a product otherwise": (
        "test,None,Wren,All\nzip (s),23.91,26.66,29.28\ntar (s),61.62,68.6,75.11\n",
        {},
        ["None | Wren | All", "zip 29.28 s lower *", "tar 75.11 s lower *"],
    ),
    "a status in unknown words leaves its row out": (
        "Product,Time (s),Ergebnis\nNone,83.2,OK\nWren,93.0,OK\nWren,9.1,fehlgeschlagen\n",
        {},
        ["None | Wren", "t [Time] 93 s lower *", "warns: the row 'fehlgeschlagen' does not say"],
    ),
    "a row of ratios is no repeat": (
        table("Trial;None (s);Wren (s)", "1;23.6;26.3", "2;23.5;26.5", "vs None;1.0;1.12"),
        {},
        [
            "None repeat=1 | Wren repeat=1 | None repeat=2 | Wren repeat=2",
            "t 26.5 s lower *",
            "warns: the row 'vs None' compares others",
        ],
    ),
    "random seeds hide no load": (
        "agent,files,seed,wall,user\nnone,1000,584,3.1,0.9\nnone,25000,852,77.3,25.0\n"
        "Wren,1000,170,3.4,1.1\nWren,25000,602,86.2,24.8\n",
        {},
        [
            "none repeat=584 | none repeat=852 | Wren repeat=170 | Wren repeat=602",
            "t [wall] files=25000 86.2 lower *",
            "t [user time] files=25000 24.8 lower",
        ],
    ),
    "a heading may number the repeat of a test": (
        table(
            "Product;Zip run 1 (s);Zip run 2 (s);Tar run 1 (s);Tar run 2 (s)",
            "None;10.1;10.2;20.1;20.2",
            "Wren;12.1;12.2;22.1;22.2",
        ),
        {},
        ["None repeat=1 | None repeat=2 | Wren repeat=1 | Wren repeat=2", "Zip 12.2 s lower *", "Tar 22.2 s lower *"],
    ),
    "names may look like figures under a missing corner": (
        "        None     Wren\nmean   41.25    46.07\nmin    39.25    44.62\n25%    40.16    45.71\n",
        {"unit": "s"},
        ["None | Wren", "t [mean] 46.07 s lower *", "t [min] 44.62 s lower", "t [25%] 45.71 s lower"],
    ),
    "a page may begin with details": (
        "<details><table><tr><th>Test<th>None<th>Wren<tr><td>Zip (s)<td>10<td>12</table></details>",
        {},
        ["None | Wren", "Zip 12 s lower *"],
    ),
    "a header may have three levels": (
        "Test,PC,,,,VM,,,\n,None,,EDR,,None,,EDR,\n,a,b,a,b,a,b,a,b\nZip (s),23,9,26,10,14,5,15,6\n",
        {},
        [
            "None | EDR",
            "Zip PC / a 26 s lower *",
            "Zip PC / b 10 s lower *",
            "Zip VM / a 15 s lower *",
            "Zip VM / b 6 s lower *",
        ],
    ),
    "lists in records are repeats": (
        '{"None": {"zip_s": [41, 42], "cp_mb_s": [409, 413]}, "EDR": {"zip_s": [46, 47], "cp_mb_s": [370, 372]}}',
        {},
        ["None repeat=1 | None repeat=2 | EDR repeat=1 | EDR repeat=2", "zip 47 s lower *", "cp 372 MB/s higher *"],
    ),
    "a total belongs to no group": (
        "Type,Label,Time (ms)\nGET,/a,183\nPOST,/a,186\n,Aggregated,184\n",
        {"product": "Wren"},
        ["type=GET | type=POST | ", "Aggregated [Time] 184 ms lower * total"],
    ),
    "whole numbers near the means are no summary": (
        table("Test;None;Wren", "Tar (s);10;12", title="Once")
        + table("Run;None (s);Wren (s)", "1;10.1;12.2", "2;10.3;12.6", title="Zip"),
        {},
        ["None | Wren | None repeat=1 | Wren repeat=1 | None repeat=2 | Wren repeat=2", "Zip 12.6 s lower *"],
    ),
    "a total keeps its name beside the groups": (
        "Type,Name,Time (ms)\nGET,/a,183\nPOST,/a,186\n,Aggregated,184\n",
        {"product": "Wren"},
        ["GET /a [Time] 183 ms lower *", "POST /a [Time] 186 ms lower *", "Aggregated [Time] 184 ms lower * total"],
    ),
    "a list of copies in a record has no load": (
        '{"None": {"copy_s": [41, 42]}, "EDR": {"copy_s": [46, 47]}}',
        {},
        ["None repeat=1 | None repeat=2 | EDR repeat=1 | EDR repeat=2", "copy 47 s lower *"],
    ),
    "a sentence of one unit gives it": (
        "Seconds.\n\n" + table("Test;None;Wren", "Zip;10.5;12.5"),
        {},
        ["None | Wren", "Zip 12.5 Seconds lower *"],
    ),
    "a name that is written once spans the groups beside it": (
        "Box;Job;Shield;Time (s)\ntin;zip;None;12\n;;Wren;14\n;tar;None;88\n;;Wren;90\n",
        {},
        [
            "hardware=tin None | hardware=tin Wren",
            "zip [Time] 14 s lower *",
            "tar [Time] 90 s lower *",
            "warns: empty cells under 'Box' take the",
            "warns: empty cells under 'Job' take the",
        ],
    ),
    "blanks under a product are no modes": (
        "Product;Job;Time (s)\nNone;zip;12\nWren;;14\nNone;tar;88\nWren;;90\n",
        {},
        [
            "None | Wren",
            "zip [Time] 14 s lower *",
            "tar [Time] 90 s lower *",
            "warns: empty cells under 'Job' take the",
        ],
    ),
    "a product may lack a test in rows that name both": (
        table("Case;Time (s)", "zip (no AV);10", "zip (Wren);12", "tar (no AV);20"),
        {},
        ["no AV | Wren", "zip [Time] 12 s lower *"],
    ),
    "a total may follow rows that name both": (
        table("Case;Time (s)", "zip (no AV);10", "zip (Wren);12", "tar (no AV);20", "tar (Wren);25", "Total;67"),
        {},
        ["no AV | Wren", "zip [Time] 12 s lower *", "tar [Time] 25 s lower *", "warns: the row 'Total' sums up others"],
    ),
    "sizes may come last": (
        "Product,Time (s),Block\nNone,10.5,4K\nNone,30.5,1M\nWren,12.5,4K\nWren,32.5,1M\n",
        {},
        ["None | Wren", "t [Time] block=4K 12.5 s lower *", "t [Time] block=1M 32.5 s lower *"],
    ),
    "sizes that products do not share are figures": (
        "Product,Time (s),Peak RSS\nNone,10.5,40MB\nNone,10.7,41MB\nWren,12.5,52MB\nWren,12.6,53MB\n",
        {},
        ["None | Wren", "t [Time] 12.6 s lower *", "t [Peak RSS] 53 MB none"],
    ),
    "names with a unit are no units": (
        "disk,op,4K\nPlain,read MB/s,412\nPlain,write MB/s,305\nLUKS,read MB/s,401\nLUKS,write MB/s,121\n",
        {},
        ["Plain | LUKS", "read [4K] 401 MB/s higher *", "write [4K] 121 MB/s higher *"],
    ),
    "later runs are a test beside the first": (
        "Product,Test,First run (s),Later runs (s)\nNone,Open,4.1,2.1\nWren,Open,8.3,2.5\n",
        {},
        ["None | Wren", "Open First run 8.3 s lower *", "Open Later runs 2.5 s lower *"],
    ),
    "who tested names no test": (
        "Tester,Product,Boot (s)\nAna,None,32.1\nAna,Wren,40.2\nRaj,None,31.8\nRaj,Wren,39.9\n",
        {},
        ["None | Wren", "Boot 39.9 s lower *", "leaves Tester: a serial number or a description"],
    ),
    "pass and fail beside a target are no status": (
        table("Test;None (s);Wren (s);Threshold (s);Verdict", "Zip;10.1;12.2;15;Pass", "Tar;20.3;25.4;20;Fail"),
        {},
        [
            "None | Wren",
            "Zip 12.2 s lower *",
            "Tar 25.4 s lower *",
            "leaves Threshold (s): a target, not a result",
            "leaves Verdict: it says whether a target was met",
        ],
    ),
    "a direction may be that of the traffic": (
        "Tunnel,Direction,Mbit/s\nNone,up,901\nNone,down,942\nWren,up,723\nWren,down,474\n",
        {},
        ["None | Wren", "up [Mbit/s] 723 Mbit/s higher *", "down [Mbit/s] 474 Mbit/s higher *"],
    ),
    "up and down under better are directions": (
        "Product,Test,Better,Value\nNone,a,up,901\nNone,b,down,942\nWren,a,up,723\nWren,b,down,974\n",
        {},
        ["None | Wren", "a 723 higher *", "b 974 lower *"],
    ),
    "servers that the baseline lacks are modes": (
        "VPN,Server,Ping (ms)\nHome,-,10\nWren,London,20\nWren,Paris,90\n",
        {"product": "Home"},
        ["Home | mode=London Wren | mode=Paris Wren", "Ping 90 ms lower *"],
    ),
    "a flag that the baseline never has is a tag": (
        "Product,Exclusions,Build (s)\nGold,no,101\nWren,no,202\nWren,yes,125\n",
        {"product": "Gold"},
        ["exclusions=no Gold | exclusions=no Wren | exclusions=yes Wren", "Build 125 s lower *"],
    ),
    "a column AVG is a product": (
        "Test,None,Wren,AVG\nBoot (s),32,40,38\nZip (s),16,20,21\n",
        {},
        ["None | Wren | AVG", "Boot 38 s lower *", "Zip 21 s lower *"],
    ),
    "a column AVG may be the mean": (
        "Test,None,Wren,AVG\nBoot (s),32,40,36\nZip (s),16,20,18\n",
        {},
        ["None | Wren", "Boot 40 s lower *", "Zip 20 s lower *", "leaves AVG: it sums up other figures"],
    ),
    "a row AVG is a product": (
        "Product,Boot (s)\nNone,32\nWren,40\nAVG,38\n",
        {},
        ["None | Wren | AVG", "Boot 38 s lower *"],
    ),
    "a row AVG may be the products' mean": (
        "Product,Boot (s)\nNone,32\nWren,40\nKit,44\nAVG,42\n",
        {},
        ["None | Wren | Kit", "Boot 44 s lower *", "warns: the row 'AVG' sums up others"],
    ),
    "the named baseline is no serial number": (
        "Test,Gold,Wren\nA (s),1,2\nB (s),2,3\nC (s),3,5\n",
        {"product": "Gold"},
        ["Gold | Wren", "A 2 s lower *", "B 3 s lower *", "C 5 s lower *"],
    ),
    "a cell of the header's grid compares nothing": (
        ",None,,Wren,\nTest,Read,Write,Read,Write\nBig,500,400,400,100\nSmall,250,200,200,50\n",
        {"unit": "MB/s"},
        [
            "None | Wren",
            "Big Read 400 MB/s higher *",
            "Big Write 100 MB/s higher *",
            "Small Read 200 MB/s higher *",
            "Small Write 50 MB/s higher *",
        ],
    ),
    "a fixed duration is no result": (
        "Product,Duration (s),Sent (MB/s)\nNone,60.05,110\nEDR,60.02,90\n",
        {},
        ["None | EDR", "Resources [Duration] 60.02 s none", "Sent 90 MB/s higher *"],
    ),
    "a fixed rate gives way to the latency": (
        "Product,RPS,Mean latency (ms)\nNone,549.9,1.7\nEDR,550.1,2.6\n",
        {},
        ["None | EDR", "t [requests per second] 550.1 requests/s higher", "t [mean latency] 2.6 ms lower *"],
    ),
    "a measured rate comes before the latency": (
        "Product,RPS,Mean latency (ms)\nNone,549.9,1.7\nEDR,540.1,2.6\n",
        {},
        ["None | EDR", "t [requests per second] 540.1 requests/s higher *", "t [mean latency] 2.6 ms lower"],
    ),
    "rates at loads that no two products share are not fixed": (
        "Product,Users,RPS,Mean (ms)\nNone,1,549,1.7\nEDR,2,740,2.6\n",
        {},
        ["None | EDR", "t [requests per second] threads=2 740 requests/s higher *", "t [Mean] threads=2 2.6 ms lower"],
    ),
    "levels that the baseline lacks are policies": (
        "WAF,Level,Requests/sec\nNone,,5010\nWren,1,4020\nWren,2,3030\n",
        {},
        ["None | policy=1 Wren | policy=2 Wren", "t [requests per second] 3030 requests/s higher *"],
    ),
    "a column that is blank for the baseline holds modes": (
        "Product,Depth,Time (s)\nNone,-,10\nWren,light,12\nWren,deep,15\n",
        {},
        ["None | mode=light Wren | mode=deep Wren", "t [Time] 15 s lower *"],
    ),
    "a verdict after the figures names no test": (
        "Load,Metric,Off,On,Significant\nL2,p50,1.4 ms,1.5 ms,NO\nL3,p50,2.4 ms,2.9 ms,YES\n",
        {},
        [
            "Off | On",
            "t [p50] load=L2 1.5 ms lower *",
            "t [p50] load=L3 2.9 ms lower *",
            "leaves Significant: it holds words",
        ],
    ),
    "a verdict after the figures names no product": (
        "Setup,Boot (s),Against it\nGold,10,baseline\nWren,12,slower\n",
        {},
        ["Gold | Wren", "Boot 12 s lower *", "leaves Against it: it holds words"],
    ),
    "the bounds of an interval are no results": (
        "Product,Boot (s),Boot ci_lo (s)\nNone,10,9\nEDR,12,11.5\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "Resources [Boot ci_lo] 11.5 s none"],
    ),
    "a lesser metric of the same rank may be 0": (
        "Product,Test,wall_ms,wait_us\nNone,a,900,0\nNone,b,50,7\nEDR,a,990,0\nEDR,b,70,9\n",
        {},
        [
            "None | EDR",
            "a [wall] 990 ms lower *",
            "a [wait] 0 us lower",
            "b [wall] 70 ms lower *",
            "b [wait] 9 us lower",
        ],
    ),
    "sizes in lower case are sizes": (
        "Test,None,EDR\nBoot,5.5 s,6.8 s\nMax heap used,436.7 mb,478.4 mb\n",
        {},
        ["None | EDR", "Boot 6.8 s lower *", "Max heap used 478.4 MB none *"],
    ),
    "a raised mark in brackets is a footnote's": (
        "Test,None,EDR\nBoot,55 ms,68 ms [¹]\n",
        {},
        ["None | EDR", "Boot 68 ms lower *"],
    ),
    "a table of deviations waits": (
        "## Means\n\n|Test|None|EDR|\n|-|-|-|\n|Boot (s)|10|12|\n\n## Standard deviation\n\n"
        "|Test|None|EDR|\n|-|-|-|\n|Boot (s)|0.5|0.7|\n\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "waits: it gives the spread of other figures"],
    ),
    "the document's decimals do not settle what may be decimals too": (
        "## Boot\n\n|Test|None|EDR|\n|-|-|-|\n|Boot (s)|10.5|12.5|\n\n## Web\n\n|Test|None|EDR|\n"
        "|-|-|-|\n|Get (req/s)|1.200|980|\n\n",
        {},
        ["None | EDR", "Boot 12.5 s lower *", "Get 980 req/s higher *", "asks decimal:9"],
    ),
    "numbered titles end in their sides": (
        "## 1st try: a page without proxies\n\n|Test|Time (s)|\n|-|-|\n|Get|10|\n\n"
        "## 2nd try: a page with proxies\n\n|Test|Time (s)|\n|-|-|\n|Get|12|\n\n",
        {},
        ["without proxies | with proxies", "Get [Time] 12 s lower *"],
    ),
    "last columns that every product has alike are loads": (
        "Product,Sent (MB/s),loss,lag\nNone,91,0,0\nNone,92,0,0\nNone,81,1,0\nNone,82,1,0\n"
        "None,51,0,350\nEDR,84,0,0\nEDR,85,0,0\nEDR,74,1,0\nEDR,75,1,0\nEDR,44,0,350\n",
        {},
        ["None | EDR", "Sent lag=0 loss=0 85 MB/s higher *", "Sent lag=0 loss=1 75 MB/s higher *"],
    ),
    "repeats are counted within each load": (
        "Product,i,k,Boot (s)\nNone,1,10,10.1\nNone,1,50,50.1\nNone,2,10,10.2\nNone,2,50,50.2\n"
        "EDR,1,10,13.1\nEDR,1,50,53.1\nEDR,2,10,13.2\nEDR,2,50,53.2\n",
        {},
        [
            "None repeat=1 | None repeat=2 | EDR repeat=1 | EDR repeat=2",
            "Boot k=10 13.2 s lower *",
            "Boot k=50 53.2 s lower *",
        ],
    ),
    "the document's decimals settle a table's thousands": (
        "## Boot\n\n|Test|None|EDR|\n|-|-|-|\n|Boot (s)|10.5|12.5|\n\n## Web\n\n|Test|None|EDR|\n"
        "|-|-|-|\n|Get (req/s)|5,200|4,800|\n\n",
        {},
        ["None | EDR", "Boot 12.5 s lower *", "Get 4800 req/s higher *"],
    ),
    "titles rename no product that has a name": (
        "## Sophos\n\n|Test|Without|Kit|\n|-|-|-|\n|Boot (s)|10|12|\n\n## Wren\n\n|Test|Without|Kit|\n"
        "|-|-|-|\n|Boot (s)|11|15|\n\n",
        {},
        [
            "Without table=Sophos | Kit table=Sophos | Without table=Wren | Kit table=Wren",
            "Boot 15 s lower *",
            "warns: the same results stand under 'Sophos'",
        ],
    ),
    "other titles over two sides only keep them apart": (
        "## Oslo\n\n|Test|Without|With|\n|-|-|-|\n|Boot (s)|10|12|\n\n## Bergen\n\n|Test|Without|With|\n"
        "|-|-|-|\n|Boot (s)|11|15|\n\n",
        {},
        [
            "Without table=Oslo | With table=Oslo | Without table=Bergen | With table=Bergen",
            "Boot 15 s lower *",
            "warns: the same results stand under 'Oslo'",
        ],
    ),
    "a last column that products have unequally is no load": (
        "Product,Boot (s),hiccups\nNone,10,0\nNone,11,0\nNone,12,4\nEDR,13,0\nEDR,14,4\nEDR,15,4\n",
        {},
        ["None | EDR", "Boot 15 s lower *", "Resources [hiccups] 4 none"],
    ),
    "a margin in a heading names no work": (
        "Product,QPS (mean ± 95% CI),p50 (ms)\nNone,1337 ± 46,6.4\nEDR,1128 ± 11,7.6\n",
        {},
        ["None | EDR", "t [QPS] 1128 QPS higher *", "t [p50] 7.6 ms lower"],
    ),
    "a title that only mentions a loss says nothing": (
        "## Speed under packet loss\n\n|Setup|Sent MB/s|\n|-|-|\n|None|114|\n|Wren|100|\n\n",
        {},
        ["None | Wren", "Sent 100 MB/s higher *"],
    ),
    "a title may say that less of a rate is better": (
        "## Context switch rates\n\n|Setup|Server CS/s|\n|-|-|\n|None|1141|\n|Wren|1230|\n\n",
        {},
        ["None | Wren", "Server 1230 CS/s lower *", "warns: by its name and figures, lower"],
    ),
    "prose names no tests that loads tell apart": (
        "## Web, 10 threads\n\nIt was calm that day.\n\n|Setup|RPS|\n|-|-|\n|None|114|\n|Wren|100|\n\n"
        "## Web, 50 threads\n\nIt was noisy that day.\n\n|Setup|RPS|\n|-|-|\n|None|214|\n|Wren|180|\n\n",
        {},
        [
            "None | Wren",
            "Web [requests per second] threads=10 100 requests/s higher *",
            "Web [requests per second] threads=50 180 requests/s higher *",
        ],
    ),
    "under titles of products the sides are modes": (
        "## Sophos\n\n|Test|Without|With|\n|-|-|-|\n|Boot (s)|10|12|\n\n## Wren\n\n|Test|Without|With|\n"
        "|-|-|-|\n|Boot (s)|11|15|\n\n",
        {},
        ["mode=Without Sophos | mode=With Sophos | mode=Without Wren | mode=With Wren", "Boot 15 s lower *"],
    ),
    "an answer says what the titles are": (
        "## Kit\n\n|Test|Without|With|\n|-|-|-|\n|Boot (s)|10|12|\n\n## Wren\n\n|Test|Without|With|\n"
        "|-|-|-|\n|Boot (s)|11|15|\n\n",
        {"answers": (("titles", "hardware"),)},
        ["hardware=Kit Without | hardware=Kit With | hardware=Wren Without | hardware=Wren With", "Boot 15 s lower *"],
    ),
    "a margin beside a count is asked about": (
        "Test,Runs,None,EDR\nBoot,5,40.0 ± 0.4 s,50.0 ± 0.4 s\n",
        {},
        ["None | EDR", "Boot 50 s lower *", "asks margin"],
    ),
    "a margin may be the deviation": (
        "Test,Runs,None,EDR\nBoot,5,40.0 ± 0.4 s,50.0 ± 0.4 s\n",
        {"answers": (("margin", "deviation"), ("n", "executions"))},
        ["None | EDR", "Boot 50 s lower * n=5"],
    ),
    "a margin may be something else": (
        "Test,Runs,None,EDR\nBoot,5,40.0 ± 0.4 s,50.0 ± 0.4 s\n",
        {"answers": (("margin", "other"),)},
        ["None | EDR", "Boot 50 s lower *"],
    ),
    "a switch is a mode": (
        "product,enabled,seconds\nWren,false,40\nWren,true,50\n",
        {},
        ["mode=false Wren | mode=true Wren", "t [seconds] 50 seconds lower *"],
    ),
    "prices wait": (
        "## Boot\n\n|Product|Boot (s)|\n|-|-|\n|None|10|\n|Wren|12|\n\n## Pricing\n\n|Product|Per seat|\n"
        "|-|-|\n|None|0|\n|Wren|35|\n\n",
        {},
        ["None | Wren", "Boot 12 s lower *", "waits: it seems to give plans or estimates"],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_a_rule(text, options, expected):
    assert summary(text, **options) == expected
