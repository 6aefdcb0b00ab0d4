"""One table for each rule that bounds or backs up the main ones. Without its rule, it would be read otherwise."""

import pytest

from tests.importers.summaries import summary

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "a build that stands beside times is a version": (
        "Product,build,Boot (s)\nNone,-,10\nWren,7.21,12\n",
        {},
        ["None | Wren version=7.21", "Boot 12 s lower *"],
    ),
    "a build that comes again is a version": (
        "Product,Test,build,Took\nWren,a,7.21,10\nWren,b,7.21,20\nNone,a,7.1,9\nNone,b,7.1,19\n",
        {"unit": "s"},
        ["Wren version=7.21 | None version=7.1", "a [Took] 9 s lower *", "b [Took] 19 s lower *"],
    ),
    "a build beside a column of units is a version": (
        "Product,release,value,unit\nNone,1.1,10,s\nWren,7.21,12,s\n",
        {},
        ["None version=1.1 | Wren version=7.21", "t 12 s lower *"],
    ),
    "a build with a unit is a test": (
        "Product,build,Boot (s)\nNone,30 s,10\nWren,35 s,12\n",
        {},
        ["None | Wren", "build 35 s lower *", "Boot 12 s lower *"],
    ),
    "a build among bare figures is a test": (
        "Product,build,zip\nNone,30,10\nWren,35,12\n",
        {"unit": "s"},
        ["None | Wren", "build 35 s lower *", "zip 12 s lower *"],
    ),
    "a lone build is a test": (
        "Product,build\nNone,30\nWren,35\n",
        {"unit": "s"},
        ["None | Wren", "build 35 s lower *"],
    ),
    "an index without a heading is nothing": (
        ",Boot time,Zip time\n0,10.5,3.5\n1,11.5,4.5\n2,10.7,3.7\n",
        {"unit": "s"},
        ["Boot time 10.7 s lower *", "Zip time 3.7 s lower *", "leaves : a serial number"],
    ),
    "far-apart numbers over like figures are a load": (
        "Product,k,Boot (s)\nNone,10,10\nNone,50,11\nEDR,10,12\nEDR,50,13\n",
        {},
        ["None | EDR", "Boot k=10 12 s lower *", "Boot k=50 13 s lower *"],
    ),
    "fractions that every product shares are a load": (
        "Product,k,Boot (s)\nNone,1.5,10\nNone,2.5,21\nEDR,1.5,12\nEDR,2.5,25\n",
        {},
        ["None | EDR", "Boot k=1.5 12 s lower *", "Boot k=2.5 25 s lower *"],
    ),
    "numbers that products do not share are no load": (
        "Product,k,Boot (s)\nNone,3,10\nNone,8,21\nEDR,4,12\nEDR,9,25\n",
        {},
        ["None | EDR", "Boot 25 s lower *", "asks better:k"],
    ),
    "whole times are no load": (
        "Product,Zip (s),Boot (s)\nNone,3,10\nNone,8,21\nEDR,3,12\nEDR,8,25\n",
        {},
        ["None | EDR", "Zip 8 s lower *", "Boot 25 s lower *"],
    ),
    "a metric in whole numbers is no load": (
        "Product,Latency,Boot\nNone,3,10\nNone,8,21\nEDR,3,12\nEDR,8,25\n",
        {"unit": "s"},
        ["None | EDR", "t [Latency] 8 s lower *", "t [Boot] 25 s lower"],
    ),
    "a measured rate is no load": (
        "Product,Speed,Wait (s)\nNone,31,10\nNone,82,21\nEDR,31,12\nEDR,82,25\n",
        {},
        ["None | EDR", "t [Speed] 82 higher", "t [Wait] 25 s lower *"],
    ),
    "a rate that barely rises is no load": (
        "Product,Sent (MB/s),Wait (s)\nNone,30,10\nNone,40,21\nEDR,30,12\nEDR,40,25\n",
        {},
        ["None | EDR", "t [Sent] 40 MB/s higher *", "t [Wait] 25 s lower"],
    ),
    "a rate in round steps is a load": (
        "Product,Sent (MB/s),Wait (s)\nNone,100,10\nNone,400,21\nEDR,100,12\nEDR,400,25\n",
        {},
        ["None | EDR", "t [Wait] sent (mb/s)=100 12 s lower *", "t [Wait] sent (mb/s)=400 25 s lower *"],
    ),
    "the baseline's figures are no load": ("None,EDR\n10,12\n40,45\n", {"unit": "s"}, ["None | EDR", "t 45 s lower *"]),
    "figures that do not rise are no load": (
        "Widgets,Wait (s)\n30,1.5\n10,2.5\n90,3.5\n",
        {"layout": "records", "better": "lower"},
        ["t [Widgets] 90 lower", "t [Wait] 3.5 s lower *"],
    ),
    "only the first figures can be a lone load": (
        "Wait (s),Widgets,Zip (s)\n1.5,10,7.5\n2.5,40,8.5\n",
        {"layout": "records", "better": "lower"},
        ["t [Wait] 2.5 s lower *", "Widgets 40 lower *", "Zip 8.5 s lower *"],
    ),
    "words after the figures are no tag": (
        "Product,Boot (s),Verdict\nNone,10,fine\nEDR,12,slow\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "leaves Verdict: it holds words"],
    ),
    "words after the figures that part rows are kept": (
        "Product,Test,Time (s),Disk\nNone,a,10,ssd\nNone,a,30,hdd\nEDR,a,12,ssd\nEDR,a,35,hdd\n",
        {},
        ["disk=ssd None | disk=hdd None | disk=ssd EDR | disk=hdd EDR", "a [Time] 35 s lower *"],
    ),
    "numbered names that come again are a tag": (
        "Product,Test,Disk,Time (s)\nNone,a,d1,10\nNone,a,d2,30\nEDR,a,d1,12\nEDR,a,d2,35\n",
        {},
        ["disk=d1 None | disk=d2 None | disk=d1 EDR | disk=d2 EDR", "a [Time] 35 s lower *"],
    ),
    "names of their own without digits are a tag": (
        "Product,Test,Policy set,Time (s)\nNone,a,ash,10\nEDR,a,elm,12\nEDR,a,oak,15\n",
        {},
        ["policy set=ash None | policy set=elm EDR | policy set=oak EDR", "a [Time] 15 s lower *"],
    ),
    "names that products do not share are no tests": (
        "Product,k,Boot (s)\nNone,ash,10\nEDR,elm,12\nEDR,oak,15\n",
        {},
        ["k=ash None | k=elm EDR | k=oak EDR", "Boot 15 s lower *"],
    ),
    "a single name is no test beside the user's": (
        "Product,k,Time (s)\nNone,ash,10\nEDR,ash,12\n",
        {"test": "Boot"},
        ["k=ash None | k=ash EDR", "Boot [Time] 12 s lower *"],
    ),
    "a single name is no test beside another": (
        "k,j,None,EDR\nash,a,10,12\nash,b,20,25\n",
        {"unit": "s"},
        ["k=ash None | k=ash EDR", "a 12 s lower *", "b 25 s lower *"],
    ),
    "a rig is hardware": (
        "rig,guard,step,Time (s)\nbox1,nothing,zip,10\nbox1,Wren,zip,12\n",
        {},
        ["hardware=box1 nothing | hardware=box1 Wren", "zip [Time] 12 s lower *"],
    ),
    "a long heading is no machine": (
        "Product,File system type,Time (s)\nNone,xfs,10\nNone,ext,11\nEDR,xfs,12\nEDR,ext,13\n",
        {},
        ["None | EDR", "xfs [Time] 12 s lower *", "ext [Time] 13 s lower *"],
    ),
    "a tool's summary under any heading": (
        "k,None,EDR\nComplete requests,100,100\nTransfer rate,40,30\n",
        {},
        ["None | EDR", "t [requests] 100 none", "t [transfer rate] 30 KB/s higher *"],
    ),
    "numbered results are repeats": (
        "Product,Result 1,Result 2\nNone,10 s,11 s\nEDR,12 s,13 s\n",
        {},
        ["None repeat=1 | None repeat=2 | EDR repeat=1 | EDR repeat=2", "t 13 s lower *"],
    ),
    "numbered tests are not": (
        "Product,Suite 1,Suite 2\nNone,10 s,11 s\nEDR,12 s,13 s\n",
        {},
        ["None | EDR", "Suite 1 12 s lower *", "Suite 2 13 s lower *"],
    ),
    "numbered rows of a baseline are repeats": (
        "Product,Boot (s)\nNo agent 1,10\nNo agent 2,11\nWren 1,12\nWren 2,13\n",
        {},
        ["No agent repeat=1 | No agent repeat=2 | Wren repeat=1 | Wren repeat=2", "Boot 13 s lower *"],
    ),
    "a heading with more than a load is a test": (
        "Product,Zip with 4 threads,Boot\nNone,7 s,9 s\nEDR,8 s,11 s\n",
        {},
        ["None | EDR", "Zip with 4 threads 8 s lower *", "Boot 11 s lower *"],
    ),
    "a row's own baseline goes with its like": (
        "Product,baseline_zip_ms,boot_ms,zip_ms\nWren,10,50,12\n",
        {},
        ["Baseline | Wren", "boot 50 ms lower *", "zip 12 ms lower *"],
    ),
    "a name spans one gap": (
        "Product,Test,Time (s)\nNone,a,10\n,b,20\nEDR,a,12\n",
        {},
        ["None | EDR", "a [Time] 12 s lower *", "warns: empty cells under 'Product' take the"],
    ),
    "a missing name does not span like rows": (
        "Product,Test,Time (s)\nNone,a,10\nEDR,a,12\n,a,14\n",
        {},
        ["None | EDR | ", "a [Time] 14 s lower *"],
    ),
    "a sparse tag does not span": (
        "Product,Policy,Boot (s)\nNone,x,10\nEDR,,12\nAV,y,13\nWren,,15\n",
        {},
        ["policy=x None | EDR | policy=y AV | Wren", "Boot 15 s lower *"],
    ),
    "a status may name modes": (
        "Product,Status,Boot (s)\nEDR,off,10\nEDR,on,12\n",
        {},
        ["mode=off EDR | mode=on EDR", "Boot 12 s lower *"],
    ),
    "a status in words": (
        "Product,Status,Boot (s)\nNone,ok,10\nAV,-,11\nEDR,crashed,1\n",
        {},
        ["None | AV | EDR", "Boot [crashed] 1 none failure", "warns: the table reports that the work"],
    ),
    "a rate is no count of copies": (
        "Product,Copy (MB/s)\nNone,90\nEDR,70\n",
        {},
        ["None | EDR", "Copy 70 MB/s higher *"],
    ),
    "times are no count of users": (
        "Product,user (s),real (s)\nNone,2,10\nEDR,5,12\n",
        {},
        ["None | EDR", "t [user time] 5 s lower", "t [real time] 12 s lower *"],
    ),
    "a version may be a fraction": (
        "Product,Version,Boot (s)\nNone,1.5,10\nEDR,2.5,12\n",
        {},
        ["None version=1.5 | EDR version=2.5", "Boot 12 s lower *"],
    ),
    "a result may be words": (
        "Product,Result,Boot (s)\nNone,fine,10\nEDR,slow,12\n",
        {},
        ["None result=fine | EDR result=slow", "Boot 12 s lower *"],
    ),
    "failures count as figures": (
        "Test,None,EDR\na,1 s,timeout\nb,2 s,timeout\n",
        {},
        [
            "None | EDR",
            "a [timeout] 1 none failure",
            "b [timeout] 1 none failure",
            "warns: the table reports that the work",
            "warns: the table reports that the work",
        ],
    ),
    "a day-first date": (
        "When,Product,Boot (s)\n25/03/2026,None,10\n26/03/2026,EDR,12\n",
        {},
        ["date=2026-03-25 None | date=2026-03-26 EDR", "Boot 12 s lower *"],
    ),
    "high and low may be tests": (
        "Product,k,Time (s)\nNone,high,10\nNone,low,20\nEDR,high,12\nEDR,low,25\n",
        {},
        ["None | EDR", "high [Time] 12 s lower *", "low [Time] 25 s lower *"],
    ),
    "an empty direction is no fault": (
        "Test,Better,None,EDR\na (s),-,10,12\nb,higher,9,8\n",
        {},
        ["None | EDR", "a 12 s lower *", "b 8 higher *"],
    ),
    "arrows give the direction": (
        "Product,Zip ↓,Marks ↑\nNone,10,90\nEDR,12,70\n",
        {},
        ["None | EDR", "Zip 12 lower *", "Marks 70 higher *"],
    ),
    "a size and a camelCase unit": (
        "Product,bootMs,heap_mb\nNone,10,300\nEDR,12,420\n",
        {},
        ["None | EDR", "boot 12 ms lower *", "Resources [heap] 420 MB none"],
    ),
    "a heading in Japanese ends in its role": (
        "対象製品,起動 (秒)\n甲,10\n乙,12\n",
        {},
        ["甲 | 乙", "起動 12 秒 lower *"],
    ),
    "a factor is no product": (
        "Test,None,EDR,k\na (s),10,12,7x\nb (s),20,25,3x\n",
        {},
        ["None | EDR", "a 12 s lower *", "b 25 s lower *", "leaves k: it compares other figures"],
    ),
    "a percent under a word of comparison": (
        "Product,Boot (s),Overhead (%)\nNone,10,7\nEDR,12,3\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "leaves Overhead (%): it compares other figures"],
    ),
    "a bare percent beside times": (
        "Test,None,EDR,k\na,10,12,7%\nb,20,25,3%\n",
        {"unit": "s"},
        ["None | EDR", "a 12 s lower *", "b 25 s lower *", "leaves k: it is unlike the products' figures"],
    ),
    "a target for each product": (
        "Test,None,EDR,Target time\na (s),10,12,15\nb (s),20,25,22\n",
        {},
        ["None | EDR", "a 12 s lower *", "b 25 s lower *", "leaves Target time: a target, not a result"],
    ),
    "a target among metrics": (
        "Product,Boot (s),Target\nNone,10,15\nEDR,12,15\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "leaves Target: a target, not a result"],
    ),
    "the best of repeats": (
        "Product,Run 1,Run 2,Best\nNone,10,11,10\nEDR,12,14,12\n",
        {"unit": "s"},
        [
            "None repeat=1 | None repeat=2 | EDR repeat=1 | EDR repeat=2",
            "t 14 s lower *",
            "leaves Best: it sums up other figures",
        ],
    ),
    "a bare column of another size": (
        "Test,None,EDR,k\na,10 s,12 s,700\nb,20 s,25 s,900\n",
        {},
        ["None | EDR", "a 12 s lower *", "b 25 s lower *", "leaves k: it is unlike the products' figures"],
    ),
    "a bare column of the same size is a product": (
        "Test,None,EDR,k\na,10 s,12 s,13.7\nb,20 s,25 s,21.9\n",
        {"unit": "s"},
        [
            "None | EDR | k",
            "a 13.7 s lower *",
            "b 21.9 s lower *",
        ],
    ),
    "a difference in another unit": (
        "Test,None (s),EDR (s),k (ms)\na,1.125,1.462,337\nb,2.250,2.871,621\n",
        {"decimal": "."},
        ["None | EDR", "a 1.462 s lower *", "b 2.871 s lower *", "leaves k (ms): it compares other figures"],
    ),
    "a row of percents": (
        "Product,Boot (s),Zip (s)\nNone,10,20\nEDR,12,25\nk,7%,3%\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "Zip 25 s lower *", "warns: the row 'k' compares others and"],
    ),
    "a named row needs few digits": (
        "Product,Boot (s)\nNone,10\nEDR,12\nDifference,2\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "warns: the row 'Difference' compares others and"],
    ),
    "a baseline in any row": (
        "Product,Boot (s),k\nWren,27.0,1.35\nAsh,20.0,1.00\nElm,31.4,1.57\n",
        {},
        ["Wren | Ash | Elm", "Boot 31.4 s lower *", "leaves k: it compares other figures"],
    ),
    "a ratio between modes": (
        "Mode,Boot (s),k\nash,20.0,1.00\nelm,27.0,1.35\noak,31.4,1.57\n",
        {},
        ["mode=ash | mode=elm | mode=oak", "Boot 31.4 s lower *", "leaves k: it compares other figures"],
    ),
    "vendors are products": ("k,Time (s)\nSophos,10\nESET,12\n", {}, ["Sophos | ESET", "t [Time] 12 s lower *"]),
    "sides are products": (
        "k,Time (s)\nWith ash,10\nWith elm,12\n",
        {},
        ["With ash | With elm", "t [Time] 12 s lower *"],
    ),
    "a heading hints at products": ("Runtime,Time (s)\nash,10\nelm,12\n", {}, ["ash | elm", "t [Time] 12 s lower *"]),
    "a hint yields to the file's product": (
        "Config,Time (s)\nash,10\nelm,12\n",
        {"product": "Wren"},
        ["ash [Time] 10 s lower *", "elm [Time] 12 s lower *"],
    ),
    "modes leave no need for products": (
        "Mode,k,Time (s)\nfast,ash,10\nfast,elm,20\ndeep,ash,12\ndeep,elm,25\n",
        {},
        ["mode=fast | mode=deep", "ash [Time] 12 s lower *", "elm [Time] 25 s lower *"],
    ),
    "records have no products but stated ones": (
        "k,Time (s)\nash,10\nelm,12\n",
        {"layout": "records"},
        ["ash [Time] 10 s lower *", "elm [Time] 12 s lower *"],
    ),
    "a named test leaves the products": (
        "k,Time (s)\nash,10\nelm,12\n",
        {"test": "Boot"},
        ["ash | elm", "Boot [Time] 12 s lower *"],
    ),
    "columns are compared despite a file's product": (
        "Test,ash,elm\na (s),10,12\n",
        {"product": "Wren"},
        ["ash | elm", "a 12 s lower *"],
    ),
    "lone names may be tests": ("k,Time (s)\nash,10\nelm,12\n", {}, ["asks baseline"]),
    "an answer says that there are no products": (
        "k,Time (s)\nash,10\nelm,12\n",
        {"answers": (("baseline", "none of these"),)},
        ["ash [Time] 10 s lower *", "elm [Time] 12 s lower *"],
    ),
    "an answer names the baseline": (
        "k,Time (s)\nash,10\nelm,12\n",
        {"answers": (("baseline", "elm"),)},
        ["ash | elm", "t [Time] 12 s lower *"],
    ),
    "many names far apart are tests": (
        "k,Time (s)\nbx,1\ncx,2\ndx,4\nex,8\nfx,16\ngx,32\nhx,64\nix,128\njx,256\nkx,512\nlx,1024\nmx,2048\n"
        "nx,4096\nox,8192\npx,16384\nqx,32768\nrx,65536\nsx,131072\ntx,262144\nux,524288\nvx,1048576\n",
        {},
        [
            "bx [Time] 1 s lower *",
            "cx [Time] 2 s lower *",
            "dx [Time] 4 s lower *",
            "ex [Time] 8 s lower *",
            "fx [Time] 16 s lower *",
            "gx [Time] 32 s lower *",
            "hx [Time] 64 s lower *",
            "ix [Time] 128 s lower *",
            "jx [Time] 256 s lower *",
            "kx [Time] 512 s lower *",
            "lx [Time] 1024 s lower *",
            "mx [Time] 2048 s lower *",
            "nx [Time] 4096 s lower *",
            "ox [Time] 8192 s lower *",
            "px [Time] 16384 s lower *",
            "qx [Time] 32768 s lower *",
            "rx [Time] 65536 s lower *",
            "sx [Time] 131072 s lower *",
            "tx [Time] 262144 s lower *",
            "ux [Time] 524288 s lower *",
            "vx [Time] 1.04858e+06 s lower *",
        ],
    ),
    "set-ups under the heading Test": (
        "Test,Time (s)\nNo agent,10\nWren,12\n",
        {},
        ["No agent | Wren", "t [Time] 12 s lower *"],
    ),
    "tests that only sound like sides": (
        "Test,Time (s)\nWith ash,10\nWith elm,12\n",
        {},
        ["With ash [Time] 10 s lower *", "With elm [Time] 12 s lower *"],
    ),
    "names with units are tests": ("k,Value\nash (s),10\nelm (s),12\n", {}, ["ash 10 s lower *", "elm 12 s lower *"]),
    "settings are no products": (
        "k,Time (s)\ndepth=1,10\ndepth=2,12\n",
        {},
        ["depth=1 [Time] 10 s lower *", "depth=2 [Time] 12 s lower *"],
    ),
    "headings with units beside names are tests": (
        "k,ash (s),elm (s)\nWren,10,11\nPlover,12,14\n",
        {},
        ["Wren | Plover", "ash 12 s lower *", "elm 14 s lower *"],
    ),
    "products by metrics in a grid": (
        "Test,ash latency,ash speed,elm latency,elm speed\na,10,90,12,70\n",
        {"better": "lower"},
        ["asks baseline"],
    ),
    "results of each side": (
        "Test,Result before,Result after\na (s),10,12\n",
        {},
        ["before | after", "a 12 s lower *"],
    ),
    "a layout overrules a heading": (
        "Test,Boot\nash,10\nelm,12\n",
        {"layout": "products", "unit": "s"},
        ["ash | elm", "Boot 12 s lower *"],
    ),
    "a layout says that figures are headings": (
        "x,5,3\nNone,1.5,2.5\nEDR,3.5,4.5\n",
        {"layout": "products", "unit": "s"},
        ["None | EDR", "5 3.5 s lower *", "3 4.5 s lower *"],
    ),
    "a total of tests": (
        "Product,Zip (s),Boot (s),Avg total (s)\nNone,10,20,31\nEDR,12,25,39\n",
        {},
        ["None | EDR", "Zip 12 s lower *", "Boot 25 s lower *", "Avg total 39 s lower * total"],
    ),
    "the parts of a test's time": (
        "Product,Test,Time (s),Zip (s),Boot (s)\nNone,a,31,10,20\nEDR,a,39,12,25\n",
        {},
        ["None | EDR", "a [Time] 39 s lower *", "a [Zip] 12 s lower", "a [Boot] 25 s lower"],
    ),
    "a lone piece of work is a metric of a named test": (
        "Product,Zip time (s)\nNone,10\nEDR,12\n",
        {"test": "Backup"},
        ["None | EDR", "Backup [Zip time] 12 s lower *"],
    ),
    "a lone piece of work is a part of the time": (
        "Product,Time (s),Zip time (s)\nNone,31,10\nEDR,39,12\n",
        {},
        ["None | EDR", "t [Time] 39 s lower *", "t [Zip time] 12 s lower"],
    ),
    "memory stays with its test": (
        "Product,Test,Zip (s),Boot (s),Memory (MB)\nNone,a,10,20,300\nEDR,a,12,25,420\n",
        {},
        ["None | EDR", "a Zip 12 s lower *", "a Boot 25 s lower *", "a [memory used] 420 MB none *"],
    ),
    "the mean speaks for the statistics": (
        "Product,p99 (ms),median (ms),mean (ms)\nNone,30,9,10\nEDR,45,11,13\n",
        {},
        ["None | EDR", "t [p99] 45 ms lower", "t [median] 11 ms lower", "t [mean] 13 ms lower *"],
    ),
    "CPU time is not what counts": (
        "Product,Test,CPU time (s),Latency (s)\nNone,a,3,10\nEDR,a,4,12\n",
        {},
        ["None | EDR", "a [CPU time] 4 s lower", "a [Latency] 12 s lower *"],
    ),
    "a row of memory is a resource": (
        "Test,None,EDR\nBoot (s),10,12\nMemory (MB),300,420\nAgent CPU (%),1,7\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "Memory [memory used] 420 MB none *", "Agent CPU 7 % none *"],
    ),
    "a count and a range are no results": (
        "Product,Errors count,Range,Time\nNone,3,1.5,10\nEDR,7,2.5,12\n",
        {"unit": "s"},
        ["None | EDR", "t [Errors count] 7 none", "t [Range] 2.5 none", "t [Time] 12 s lower *"],
    ),
    "a score of the memory": (
        "Product,Test,Memory score\nNone,a,90\nEDR,a,70\n",
        {},
        ["None | EDR", "a [Memory score] 70 higher *"],
    ),
    "a share or a size needs no direction": (
        "Test,None,EDR\nBoot (s),10,12\nHits (%),90,80\nLog (MB),3,7\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "Hits 80 % none *", "Log 7 MB none *"],
    ),
    "a constant column needs no direction": (
        "Product,calls,median_ms\nNone,500,2.5\nEDR,500,7.5\n",
        {},
        ["None | EDR", "t [calls] 500 none", "t [median] 7.5 ms lower *"],
    ),
    "a side figure follows its words": (
        "Product,Test,Speed (MB/s),Latency\nNone,a,90,7\nEDR,a,70,9\n",
        {},
        ["None | EDR", "a [Speed] 70 MB/s higher *", "a [Latency] 9 lower"],
    ),
    "a bare time beside timed tests is asked about": (
        "Product,Test,Time,Speed\nNone,a,10 s,9\nEDR,a,12 s,8\nNone,b,7,5\nEDR,b,9,4\n",
        {},
        ["None | EDR", "a [Time] 12 s lower *", "a [Speed] 8 higher", "b [Speed] 4 higher *", "asks better:time"],
    ),
    "each odd row is asked about": (
        "Test,None,EDR\nBoot (s),10,12\nash,1,2\nelm,3,4\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "asks better:ash", "asks better:elm"],
    ),
    "a table is asked about once": ("Test,None,EDR\nash,1,2\nelm,3,4\n", {}, ["asks better:line 1"]),
    "a caption gives the direction": (
        "Higher is better\nTest,None,EDR\nBoot (s),10,12\nash,9,8\n",
        {},
        ["None | EDR", "Boot 12 s lower *", "ash 8 higher *"],
    ),
    "an answer names a test": (
        "Product,Test,Time (s)\nNone,a,10\nNone,b,20\nEDR,a,12\nEDR,b,25\n",
        {"answers": (("better:b", "higher"),)},
        ["None | EDR", "a [Time] 12 s lower *", "b [Time] 25 s higher *"],
    ),
    "an answer names a metric": (
        "Product,Test,Time (s)\nNone,a,10\nEDR,a,12\n",
        {"answers": (("better:time", "higher"),)},
        ["None | EDR", "a [Time] 12 s higher *"],
    ),
    "the option overrules a lone table's unit": (
        "Test,None,EDR\na (s),10,12\n",
        {"better": "higher"},
        ["None | EDR", "a 12 s higher *", "warns: higher is taken to be better,"],
    ),
    "the option yields to units both ways": (
        "Test,None,EDR\na (s),10,12\nb (MB/s),9,8\n",
        {"better": "higher"},
        ["None | EDR", "a 12 s lower *", "b 8 MB/s higher *", "warns: the table's units tell both directions,"],
    ),
    "products that all win are doubted": (
        "Test,Ash,Elm,Oak\na (h),10,8,6\n",
        {"baselines": ("Ash",)},
        ["asks better:a"],
    ),
    "a deviation goes with the only figure": (
        "Product,n,Time (s),sd\nNone,9,2.5,0.1\nEDR,9,3.5,0.2\n",
        {},
        ["None | EDR", "t [Time] 3.5 s lower * n=9", "asks n"],
    ),
    "a deviation goes with the mean": (
        "Product,n,mean (s),Wait (s),sd\nNone,9,2.5,7,0.1\nEDR,9,3.5,8,0.2\n",
        {},
        ["None | EDR", "t [mean] 3.5 s lower * n=9", "t [Wait] 8 s lower", "asks n"],
    ),
    "a heading says what the margin is": (
        "Product,n,Time ± sd\nNone,9,2.5 ± 0.1\nEDR,9,3.5 ± 0.2\n",
        {"unit": "s"},
        ["None | EDR", "t [Time ± sd] 3.5 s lower * n=9", "asks n"],
    ),
    "a caption gives n": (
        "Means of 9 runs\nProduct,mean (s),sd\nNone,2.5,0.1\nEDR,3.5,0.2\n",
        {},
        ["None | EDR", "t [mean] 3.5 s lower * n=9", "asks n"],
    ),
    "a count of 1 is no n": (
        "Product,n,mean (s),sd\nNone,1,2.5,0.1\nEDR,1,3.5,0.2\n",
        {},
        ["None | EDR", "t [n] 1 none", "t [mean] 3.5 s lower *", "t [sd] 0.2 none"],
    ),
    "another column proves the mark": ("Test\tNone\tEDR\na (s)\t1,5\t2,125\n", {}, ["None | EDR", "a 2.125 s lower *"]),
    "each column proves its own mark": (
        "Test\tNone\tEDR\na (s)\t1,5\t1.5\nb (s)\t2,125\t2,125\n",
        {},
        ["None | EDR", "a 1.5 s lower *", "b 2125 s lower *"],
    ),
    "a proof overrules the option": (
        "Test\tNone\tEDR\na (s)\t1,5\t2,125\n",
        {"decimal": "."},
        ["None | EDR", "a 2.125 s lower *", "warns: other figures show that '.' is"],
    ),
    "an answer gives the mark": (
        "Test\tNone\tEDR\na (s)\t1,500\t2,125\n",
        {"answers": (("decimal:1", ","),)},
        ["None | EDR", "a 2.125 s lower *"],
    ),
    "an article's other columns show the mark": (
        "| Test | None | EDR | Change |\n|-|-|-|-|\n| a (ms) | 1,000 | 1,125 | +12.5% |\n",
        {},
        ["None | EDR", "a 1125 ms lower *", "leaves Change: it compares other figures"],
    ),
    "the heading names a mode, a host and a policy": (
        "Product,Scan mode,Host,Policy,Rules,Boot (s)\nNone,-,ash,x,0,10\nEDR,deep,ash,y,100,12\n",
        {},
        ["host=ash policy=x None rules=0 | host=ash mode=deep policy=y EDR rules=100", "Boot 12 s lower *"],
    ),
    "headings name loads": (
        "Product,Copies,Connections,Block size,File size,Data size,Boot (s)\nNone,1,2,3,4,5,10\nEDR,1,2,3,4,5,12\n",
        {},
        ["None | EDR", "Boot block size=3 connections=2 copies=1 data size=5 file size=4 12 s lower *"],
    ),
    "headings name a unit and a direction": (
        "Product,Test,Unit,Direction,Value\nNone,a,frobs,more,10\nEDR,a,frobs,more,8\n",
        {},
        ["None | EDR", "a 8 frobs higher *"],
    ),
    "an untouched system hints at products": (
        "k,Time (s)\nnative build,10\njailed build,12\n",
        {},
        ["native build | jailed build", "t [Time] 12 s lower *"],
    ),
    "operations are tests": (
        "k,Time (s)\nread,10\nwrite,12\n",
        {},
        ["read [Time] 10 s lower *", "write [Time] 12 s lower *"],
    ),
    "bare numbers are tests": (
        "k,Time (s)\n1 file,10\n9 files,12\n",
        {},
        ["1 file [Time] 10 s lower *", "9 files [Time] 12 s lower *"],
    ),
    "headings state what cells do not show": (
        "Hardware,Trial,Tool,Version,Product,Boot (s)\nash,a,dd,v1,None,10\nelm,b,dd,v2,EDR,12\n",
        {},
        ["hardware=ash None repeat=a version=v1 | hardware=elm EDR repeat=b version=v2", "Boot 12 s lower *"],
    ),
    "a heading states a policy, a unit and a serial number": (
        "Product,Policy,Test,ID,Value,Einheit\nNone,ash,a,7,10,s\nEDR,ash,a,3,12,s\n",
        {},
        ["policy=ash None | policy=ash EDR", "a 12 s lower *", "leaves ID: a serial number or a description"],
    ),
    "a policy is no test": (
        "Product,Policy,Time (s)\nNone,ash,10\nNone,elm,11\nEDR,ash,12\nEDR,elm,13\n",
        {},
        ["policy=ash None | policy=elm None | policy=ash EDR | policy=elm EDR", "t [Time] 13 s lower *"],
    ),
    "a unit that only its heading shows": (
        "Product,Test,Unit,Value\nNone,a,frobs,10\nEDR,a,frobs,8\n",
        {"better": "higher"},
        ["None | EDR", "a 8 frobs higher *"],
    ),
    "the names of the catalogue": (
        "Product,Test,Mean Latency (ms),sys (s),Free memory (MB)\nNone,a,10,1,300\nEDR,a,12,2,200\n",
        {},
        ["None | EDR", "a [mean latency] 12 ms lower *", "a [system time] 2 s lower", "a [memory free] 200 MB none"],
    ),
    "the lines of ab's summary": (
        "Test\tash\nComplete requests\t100\nNon-2xx responses\t5\nWrite errors\t1\nKeep-Alive requests\t90\n"
        "Time taken for tests\t7\nDocument Length\t40\nTotal transferred\t900\nHTML transferred\t400\n",
        {},
        [
            "ash",
            "t [requests] 100 none",
            "t [non-2xx responses] 5 none",
            "t [write errors] 1 none",
            "t [keep-alive requests] 90 none",
            "t [duration] 7 s none *",
            "t [document length] 40 B none",
            "t [total transferred] 900 B none",
            "t [HTML transferred] 400 B none",
            "t [error rate] 5 % none",
        ],
    ),
    "ab's two times per request": (
        "Mode\tTime per request (mean)\tTime per request (mean, across all concurrent requests)\non\t20\t2\n",
        {},
        ["mode=on", "t [mean latency] 20 ms lower *", "t [time between requests] 2 ms lower"],
    ),
    "the columns of JMeter's dashboard": (
        "Mode,# Samples,KO,Average bytes,Average\non,100,5,400,20\n",
        {},
        [
            "mode=on",
            "t [requests] 100 none",
            "t [failed requests] 5 none",
            "t [bytes per response] 400 B none",
            "t [mean latency] 20 ms lower *",
            "t [error rate] 5 % none",
        ],
    ),
    "sizes rise as a series": (
        "Sent,None,EDR\n512 KB,1 s,2 s\n2 MB,3 s,4 s\n",
        {},
        ["None | EDR", "t sent=512 KB 2 s lower *", "t sent=2 MB 4 s lower *"],
    ),
    "a column with one name is the test beside products": (
        "Product,k,Time (s)\nNone,zip,10\nEDR,zip,12\n",
        {},
        ["None | EDR", "zip [Time] 12 s lower *"],
    ),
    "an empty column is nothing": ("Product,k,Boot (s)\nNone,,10\nEDR,,12\n", {}, ["None | EDR", "Boot 12 s lower *"]),
    "a tag without a heading": (
        "Product,Test,,Time (s)\nNone,a,ssd,10\nNone,a,hdd,30\nEDR,a,ssd,12\nEDR,a,hdd,35\n",
        {},
        ["column 3=ssd None | column 3=hdd None | column 3=ssd EDR | column 3=hdd EDR", "a [Time] 35 s lower *"],
    ),
    "a direction may be spelled out": (
        "Test,Better,None,EDR\na,Higher is better,9,8\n",
        {},
        ["None | EDR", "a 8 higher *"],
    ),
    "the option spares a known test beside units": (
        "Test,None,EDR\nExecl Throughput,9,8\na (s),1,2\n",
        {"better": "lower"},
        ["None | EDR", "Execl Throughput [score] 8 higher *", "a 2 s lower *"],
    ),
    "an overhead of the time is no product": (
        "Test,None,EDR,Time overhead\na (s),10,12,0.7\nb (s),20,25,0.1\n",
        {},
        ["None | EDR", "a 12 s lower *", "b 25 s lower *", "leaves Time overhead: it is unlike the products' figures"],
    ),
    "a named column of metrics needs few digits": (
        "Product,Cold (s),Warm (s),Difference (s)\nNone,10,7,3\nEDR,14,9,5\n",
        {},
        ["None | EDR", "Cold 14 s lower *", "Warm 9 s lower *", "leaves Difference (s): it compares other figures"],
    ),
    "a single product needs no question": ("Test,ash\na (s),10\n", {}, ["ash", "a 10 s lower *"]),
    "a bare mean outranks the CPU times": (
        "Product,user,system,stddev,median,mean,max\nNone,8.1,1.2,0.1,10.4,10.5,10.9\nEDR,8.2,3.2,0.1,12.4,12.5,12.9\n",
        {},
        [
            "None | EDR",
            "t [user time] 8.2 lower",
            "t [system time] 3.2 lower",
            "t [stddev] 0.1 none",
            "t [median] 12.4 lower",
            "t [mean] 12.5 lower *",
            "t [max] 12.9 lower",
        ],
    ),
    "any time outranks the user time": (
        "Product,user (s),Boot (s)\nNone,8,10\nEDR,8,12\n",
        {},
        ["None | EDR", "t [user time] 8 s lower", "t [Boot] 12 s lower *"],
    ),
    "headings in Japanese state hardware and a unit": (
        "ハードウェア,Product,Test,単位,Value\nash,None,a,frobs,10\nash,EDR,a,frobs,8\n",
        {"better": "higher"},
        ["hardware=ash None | hardware=ash EDR", "a 8 frobs higher *"],
    ),
    "versions that products share are no tests": (
        "Product,Version,Time (s)\nNone,v1,10\nNone,v2,11\nEDR,v1,12\nEDR,v2,13\n",
        {},
        ["None version=v1 | None version=v2 | EDR version=v1 | EDR version=v2", "t [Time] 13 s lower *"],
    ),
    "an exit code beside a target still tells of failed work": (
        "Product,Build (s),Target,exit code\nNone,100,150,0\nWren,2,150,1\n",
        {},
        [
            "None | Wren",
            "Build [failed] 1 none failure",
            "leaves Target: a target, not a result",
            "warns: the table reports that the work",
        ],
    ),
    "a column that begins empty is not filled down": (
        "Depth,Product,Time (s)\n,None,10\nlight,Wren,12\n,Kit,13\ndeep,Owl,15\n,Jay,14\n",
        {},
        ["None | mode=light Wren | Kit | mode=deep Owl | Jay", "t [Time] 14 s lower *"],
    ),
    "a baseline's figure of another kind is not the row's baseline": (
        "Product,Test,baseline_boot_s,zip_s\nWren,a,10,50\nKit,a,10,60\n",
        {},
        ["Wren | Kit", "a baseline_boot 10 s lower *", "a zip 60 s lower *"],
    ),
    "a percent of a rate has no direction of itself": (
        "Product,Speed (%)\nNone,2\nWren,9\n",
        {},
        ["asks better:speed"],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_a_rule(text, options, expected):
    assert summary(text, **options) == expected
