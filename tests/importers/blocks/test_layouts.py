"""How a text is cut into grids and outputs, and under which titles each stands. One case for each rule."""

from pathlib import Path

import pytest

from importers import Document, ReadOptions, read
from importers.blocks.console import OutputCutter
from importers.blocks.outline import Outline
from importers.blocks.regions import tables_of_text


def read_text(text):
    return read(Document.of("trial", text if isinstance(text, bytes) else text.encode()), ReadOptions(better="lower"))


def grids(text):
    """Each as "headings / row / row", with commas between the cells."""
    return [" / ".join(",".join(cells) for _, cells in grid.rows) for grid in read_text(text).grids]


ONE = "Test,None,Wren / a,1.5,2.5 / b,3.5,4.5"
HEAD = "Test,None,Wren\n"
BODY = "a,1.5,2.5\nb,3.5,4.5\n"
CSV = HEAD + BODY
SPACED = CSV.replace(",", " ")
RULED = "| Test | None | Wren |\n|-|-|-|\n| a | 1.5 | 2.5 |\n| b | 3.5 | 4.5 |\n"

ONE_GRID = {
    "header as a comment": "# Test   None   Wren\n  a      1.5    2.5\n  b      3.5    4.5\n",
    "box drawing": "│ Test │ None │ Wren │\n├──────┼──────┼──────┤\n│ a │ 1.5 │ 2.5 │\n│ b │ 3.5 │ 4.5 │\n",
    "rules between the rows": f"{HEAD}---,---,---\na,1.5,2.5\n---,---,---\nb,3.5,4.5\n",
    "rules of Markdown between the rows": "|Test|None|Wren|\n|a|1.5|2.5|\n|-|-|-|\n|b|3.5|4.5|\n",
    "empty row above a rule": "| | | |\n|-|-|-|\n" + RULED.replace("|-|-|-|\n", ""),
    "no closing bars and no line end": "| Test | None | Wren\n|-|-|-\n| a | 1.5 | 2.5\n| b | 3.5 | 4.5",
    "no line end after a rule": RULED.rstrip(),
    "cut inside a ruled row": f"{RULED}| c | 5.5 | 6",
    "last line of words without a line end": f"{CSV}\n\n\nKim",
    "title of two cells": f"Results,March\n{CSV}",
    "signature below": f"{CSV}\nKim,Tokyo,March\n",
    "margins": ",,Results,\n,Test,None,Wren,\n,a,1.5,2.5,\n,b,3.5,4.5,\n",
    "empty column between": "Test,None,,Wren\na,1.5,,2.5\nb,3.5,,4.5\n",
    "underlined header": "\nTest None Wren\n--------------\na 1.5 2.5\nb 3.5 4.5\n",
    "underlined cells": f"\n{HEAD}--------------\n\n{BODY}",
    "tilde fence": f"~~~python\nx,1,2\ny,3,4\n~~~\n~~~csv\n{CSV}~~~\n",
    "fence in a longer fence": f"````md\n```\n{CSV}```\n````\n{CSV}",
    "ruled table in a program": f"```python\n{RULED}```\n{CSV}",
    "ruled table of words": f"| Part | Maker |\n|-|-|\n| disk | Acme |\n\n| Size |\n|-|\n| 3 |\n\n{RULED}",
    "ruled header alone": f"| Part | Maker |\n|-|-|\n\n{RULED}",
    "unclosed table of HTML": f"# Trial\n\n<table class=x\n\n{RULED}",
    "Markdown that opens with a tag": f"<p align=center>Logo</p>\n\n{RULED}",
    "entities": RULED.replace("Wren", "&#87;ren"),
    "a cell a line, under a title": "Results\nof March\n" + CSV.replace(",", "\n"),
}


@pytest.mark.parametrize("text", ONE_GRID.values(), ids=ONE_GRID)
def test_each_layout_gives_the_one_grid(text):
    assert grids(text) == [ONE]


OTHER = "Job,Plain,Kite / c,5.5,6.5 / d,7.5,8.5"
OTHER_CSV = OTHER.replace(" / ", "\n") + "\n"
IN_MS = "Test,None (ms),Wren (ms) / a,1.5,2.5 / b,3.5,4.5"
GROUPS = "Test,None / Min,None / Max,Wren / Min,Wren / Max / a,1,2,3,4"
GROUPED = "Test,A / x,1,234,567 / y,2,345,678 / z,3,456,789"
FAILED = "x,failed,failed"
SPLIT = ["Test,None,Wren / a,1.5,2.5", "Test,None,Wren / b,3.5,4.5"]

GRIDS = {
    "units": (f"{HEAD},(ms),(ms)\n{BODY}", [IN_MS]),
    "units under a rule": (RULED.replace("-|\n", "-|\n| | ms | ms |\n"), [IN_MS]),
    "units without a corner": ("Test  None  Wren\n      ms    ms\na     1.5   2.5\nb     3.5   4.5\n", [IN_MS]),
    "names without a corner": ("None\tWren\nunit\ts\tms\na\t1\t2\nb\t3\t4\n", [",None (s),Wren (ms) / a,1,2 / b,3,4"]),
    "unit stated twice": (f"Test,None (ms),Wren\n,ms,ms\n{BODY}", [IN_MS]),
    "signs among the units": ("Test,A,B,C\n,ms,#,#\na,1,2,3\n", ["Test,A (ms),B (#),C (#) / a,1,2,3"]),
    "name over two units": ("Test,None,\n,s,MB\na,1,2\n", ["Test,None / s,None / MB / a,1,2"]),
    "groups": ("Test,None,,Wren,\n,Min,Max,Min,Max\na,1,2,3,4\n", [GROUPS]),
    "groups named in each cell": (
        "|Test|None|None|Wren|Wren|\n|-|-|-|-|-|\n||Min|Max|Min|Max|\n|a|1|2|3|4|\n",
        [GROUPS],
    ),
    "groups over a rule": ("|Test|None||Wren||\n|-|-|-|-|-|\n||Min|Max|Min|Max|\n|a|1|2|3|4|\n", [GROUPS]),
    "title far above repeats": ("Trial,March\n\nTest,A,A\na,1,2\n", ["Test,A,A / a,1,2"]),
    "spaced title above repeats": ("Trial in March\nTest A A\na 1 2\nb 3 4\n", ["Test,A,A / a,1,2 / b,3,4"]),
    "caption under spans": ("|Test|A|A|\n|-|-|-|\n|Cold|||\n|a|1|2|\n", ["Test,A,A / a,1,2"]),
    "first row failed": (f"Job,A,B\n{FAILED}\n{BODY}", [f"Job,A,B / {FAILED} / a,1.5,2.5 / b,3.5,4.5"]),
    "first row missing": (f"Job,A,B\nx,-,-\n{BODY}", ["Job,A,B / x,-,- / a,1.5,2.5 / b,3.5,4.5"]),
    "last row failed": (f"{CSV}{FAILED}\n\n{OTHER_CSV}", [f"{ONE} / {FAILED}", OTHER]),
    "failed row after a gap": (f"{CSV}\n{FAILED}\nc,1,2\n", [f"{ONE} / {FAILED} / c,1,2"]),
    "row of words": (f"{CSV}x,slow,fast\nc,1,2\n", [f"{ONE} / x,slow,fast / c,1,2"]),
    "last row of words": (f"{CSV}x,slow,fast\n", [f"{ONE} / x,slow,fast"]),
    "spaced row failed": (f"{SPACED}x failed failed\n", [f"{ONE} / {FAILED}"]),
    "spaced row with a remark": ("Test None Note\na 1 ok\nb 3 ok\n", ["Test,None,Note / a,1,ok / b,3,ok"]),
    "lone figure": (f"{CSV},,9\n", [f"{ONE} / ,,9"]),
    "after a gap": (f"{CSV}\n{OTHER_CSV}", [ONE, OTHER]),
    "after a title": (f"{CSV}Osaka\n{OTHER_CSV}", [ONE, OTHER]),
    "after a table without a header": (f"a,1,2\nb,3,4\n{OTHER_CSV}", ["a,1,2 / b,3,4", OTHER]),
    "under the same corner": (CSV + OTHER_CSV.replace("Job", "Test"), [ONE, OTHER.replace("Job", "Test")]),
    "with units of its own": (f"{OTHER_CSV}{HEAD},ms,ms\n{BODY}", [OTHER, IN_MS]),
    "wider, with figures in its header": (f"{CSV}Test,1,2,4\nc,5,6,7\n", [ONE, "Test,1,2,4 / c,5,6,7"]),
    "sizes for a header": (f"{CSV}\nFile,4kb,8kb\nc,5,6\nd,7,8\n", [ONE, "File,4kb,8kb / c,5,6 / d,7,8"]),
    "shares for a header": (f"{CSV}\nBusy,10%,90%\nc,5,6\nd,7,8\n", [ONE, "Busy,10%,90% / c,5,6 / d,7,8"]),
    "figures with units after a gap": (f"{CSV}\nc,5 s,6 s\nd,7 s,8 s\n", [f"{ONE} / c,5 s,6 s / d,7 s,8 s"]),
    "one word after a gap": (f"{CSV}\nc,slow,6\nd,7,8\n", [f"{ONE} / c,slow,6 / d,7,8"]),
    "no corner twice": (",1,2\na,5,6\nb,7,8\n\n,4,8\na,1,2\nb,3,4\n", [",1,2 / a,5,6 / b,7,8", ",4,8 / a,1,2 / b,3,4"]),
    "a name left out after a gap": (f"{CSV}\n,5,6\nd,7,8\n", [f"{ONE} / ,5,6 / d,7,8"]),
    "caption": (f"{HEAD}a,1.5,2.5\nOsaka\nb,3.5,4.5\n", SPLIT),
    "caption in the margin": (",Test,None,Wren\n,a,1.5,2.5\n,Osaka,,\n,b,3.5,4.5\n", SPLIT),
    "spaced caption": (SPACED.replace("\nb", "\nSecond site\nb"), SPLIT),
    "spaced caption with a load": (SPACED.replace("\nb", "\ncopies: 2\nb"), SPLIT),
    "header again, under a title": (CSV.replace("\nb", f"\nOsaka,March\n{HEAD}b"), SPLIT),
    "header again in Markdown": (RULED.replace("\n| b", "\n| Test | None | Wren |\n| b"), SPLIT),
    "abreast": (
        "Test,None,Wren,,Job,Kite\na,1.5,2.5,,c,5\nb,3.5,4.5,,d,6\n,,,,e,7\n",
        [ONE, "Job,Kite / c,5 / d,6 / e,7"],
    ),
    "a list below": (f"{CSV}Boot: 3 s\nCopy: 4 s\n", [ONE, ",Value / Boot,3 s / Copy,4 s"]),
    "pairs that name their rows": (f"{CSV}\nProduct,Time\nNone,3\n", [ONE, "Product,Time / None,3"]),
    "one row of two figures": ("Thing,A,B\nx,1,2\n", ["Thing,A,B / x,1,2"]),
    "one row under a known heading": ("Thing,Mode,Took\nx,on,2\n", ["Thing,Mode,Took / x,on,2"]),
    "one spaced row under a known corner": ("Test None\nx 2\n", ["Test,None / x,2"]),
    "names that touch their figures": (
        "Test         None  Wren\ncopy size 16 1.50  2.50\nb            3.50  4.50\n",
        ["Test,None,Wren / copy size 16,1.50,2.50 / b,3.50,4.50"],
    ),
    "a spaced name ends in a number": (f"{SPACED}size 16 5.5 6.5\n", [ONE]),
    "spaced units": (
        "Test None Wren\na (s) 1 s 2 s\nb (cold) 3 4\n",
        ["Test,None,Wren / a (s),1 s,2 s / b (cold),3,4"],
    ),
    "a cell of two lines": (
        'Test,Note,None\na,"It was slow.\nWe ran it again.\nFine",1\nb,,2\n',
        ["Test,Note,None / a,It was slow.\nWe ran it again.\nFine,1 / b,,2"],
    ),
    "a cell a line, times": (
        "Job\nA\nB\nx\n1 s\n2 s\ny\n3 s\n-\nz\n5 s\n6 s\n",
        ["Job,A,B / x,1 s,2 s / y,3 s,- / z,5 s,6 s"],
    ),
    "a rate known by its name": (
        "Requests per second: 510\nTPS: 480\n",
        [",Value / Requests per second,510 / TPS,480"],
    ),
    "a mode between spaced rows": (f"{SPACED}\nOn demand\nc 5 6\n", [ONE, "Test,None,Wren / c,5,6"]),
    "a load in a row's name": (f"{SPACED}2 copies 5 6\n", [f"{ONE} / 2 copies,5,6"]),
    "a load in a wide row": (
        "Test      Result\n2 copies  failed\nb         3\nc         4\n",
        ["Test,Result / 2 copies,failed / b,3 / c,4"],
    ),
    "names that are units": ("Test Unit None\nv2 ms 1\n4k s 3\n", ["Test,Unit,None / v2,ms,1 / 4k,s,3"]),
    "brackets that hold no unit": (
        "Test Kind None\na (cold) 1\nb (warm) 3\n",
        ["Test,Kind,None / a,(cold),1 / b,(warm),3"],
    ),
    "touching cells under a caption": (
        "Test      None  Wren\nOsaka\nb         3.50  4.50\nc         5.50  6.50\ncopy size 1.50  2.50\n",
        ["Test,None,Wren / b,3.50,4.50 / c,5.50,6.50 / copy size,1.50,2.50"],
    ),
    "a short row": (f"{CSV}c,5\nd,6,7,,\n", [f"{ONE} / c,5, / d,6,7"]),
    "two tables without headers": (
        "a,1,2\nb,3,4\nProduct,1,2\nNone,5,6\n",
        ["a,1,2 / b,3,4", "Product,1,2 / None,5,6"],
    ),
    "a gap in the first row after a gap": (f"{CSV}\nc,-,6\nd,7,\ne,8,9\n", [f"{ONE} / c,-,6 / d,7, / e,8,9"]),
    "a name left out without a corner": (",A,B\na,1,2\n,3,4\n\n,5,6\n,7,8\n", [",A,B / a,1,2 / ,3,4 / ,5,6 / ,7,8"]),
    "a title above a header of unknown names": (
        "Trial,in,March,2b\nProduct,Test,Value\nNone,a,1\n",
        ["Product,Test,Value / None,a,1"],
    ),
    "a short title above sizes": (
        "Trial,March\nThing,failed,error,timeout\na,1,2,3\n",
        ["Thing,failed,error,timeout / a,1,2,3"],
    ),
    "groups over other names": ("|Test||None|\n|-|-|-|\n||Min|Max|\n|a|1|2|\n", ["Test,Min,None / Max / a,1,2"]),
    "tabs with a remark too many": ("Thing\tA\na\t1\nb\t2\nc\t3\t4\n", ["Thing,A / a,1 / b,2"]),
    "a sentence, then other rows": (f"{CSV}That was all of it.\n{OTHER_CSV}", [ONE, OTHER]),
    "a sentence between lists": (
        "Boot: 3 s\nThat was all of it.\nCopy: 4 s\n",
        [",Value / Boot,3 s", ",Value / Copy,4 s"],
    ),
    "lone figures beside a table": (f"{CSV}c,1,2\nd,3,4\n\nRaw\n11\n12\n13\n14\n", [f"{ONE} / c,1,2 / d,3,4"]),
    "cut off with too many cells": (f"{CSV}c,5.5,6.5\nd,7.5,8.5,9", [f"{ONE} / c,5.5,6.5"]),
    "cut off after the point": (f"{CSV}c,5.5,6.", [ONE]),
    "a last figure of 0": (f"{CSV}c,5.5,0", [f"{ONE} / c,5.5,0"]),
    "a last cell of words": (f"{CSV}c,5.5,failed", [f"{ONE} / c,5.5,failed"]),
    "a last figure with decimals": (
        "Test,A\na,50.5\nb,60.25\nc,70.5\nd,1.5",
        ["Test,A / a,50.5 / b,60.25 / c,70.5 / d,1.5"],
    ),
    "a last figure in quotes": ('Test,A\na,500\nb,600\nc,"7"', ["Test,A / a,500 / b,600 / c,7"]),
    "one row and no line end": ("Test,A\na,5", ["Test,A / a,5"]),
    "gaps under figures for a header": (",1,2\nx,-,-\na,5,6\nb,7,8\n", [",1,2 / x,-,- / a,5,6 / b,7,8"]),
    "a column left empty": ("Test,A,B,Host,,C\na,1,,x,2,3\n", ["Test,A,B,Host,,C / a,1,,x,2,3"]),
    "a short row in the margin": (",Test,A,B\n,a,1,2\n\n,b,3,\n,c,5,6\n", ["Test,A,B / a,1,2 / b,3, / c,5,6"]),
    "a corner over longer rows": ("Test\tA\nx\t1\t2\ny\t3\t4\nz\t5\t6\n", ["Test,A"]),
    "an empty corner over longer rows": ("\tA\tB\nx\t1\t2\t3\ny\t3\t4\t5\n", []),
    "commas lose no corner": ("A,B\nx,1,2\ny,3,4\n", []),
    "a remark that has no heading": ("Thing\tA\nx\t1\tok\ny\t3\tok\n", []),
    "figures under too few headings": ("A\tB\n1\t2\t3\n4\t5\t6\n", []),
    "a spaced name and a word": ("Test A B\nx 1 2\ny 3 4\nlong name slow 6\n", ["Test,A,B / x,1,2 / y,3,4"]),
    "a unit in the corner": ("Test,A,B\nms,ms,s\nx,1,2\n", ["Test,A (ms),B (s) / x,1,2"]),
    "a unit under an empty corner": (",A,B\nms,ms,s\nx,1,2\n", [",A (ms),B (s) / x,1,2"]),
    "a row of units with a name": ("Thing,A,B\nunit,ms,s\nx,1,2\n", ["Thing,A (ms),B (s) / x,1,2"]),
    "a short row of units": ("Test,A,B,C\nunit,ms,s\nx,1,2,3\n", ["Test,A (ms),B (s),C / x,1,2,3"]),
    "a second header of known names": ("Product,Test,Value\nTest,Mode,Time\nx,on,2\n", ["Test,Mode,Time / x,on,2"]),
    "a title of known names": ("Test,March,2026a\nThing,A,B\nx,1,2\n", ["Thing,A,B / x,1,2"]),
    "no header, with long units": (
        "x,1 seconds,2 seconds\ny,3 seconds,4 seconds\n",
        ["x,1 seconds,2 seconds / y,3 seconds,4 seconds"],
    ),
    "no header, with two names": ("x,on,1\ny,off,2\nz,on,3\n", ["x,on,1 / y,off,2 / z,on,3"]),
    "no header, spaced": ("x 1 2\ny 3 4\nz 5 6\n", ["x,1,2 / y,3,4 / z,5,6"]),
    "a sentence, then rows of another shape": (f"{CSV}That was all of it.\n1,x,y\n", [ONE]),
    "a sentence in a spaced table": (f"{SPACED}That was all of it.\nc 5 6\n", [ONE]),
    "unlike decimals and no line end": (
        "Test,A\na,5.25\nb,6.125\nc,7.25\nd,8.5",
        ["Test,A / a,5.25 / b,6.125 / c,7.25 / d,8.5"],
    ),
    "a larger last figure": ("Test,A\na,5\nb,6\nc,700", ["Test,A / a,5 / b,6 / c,700"]),
    "a list with equals signs": ("Boot = 3 s\nCopy = 4 s\n", [",Value / Boot,3 s / Copy,4 s"]),
    "decimal commas without a header": ("Job;Took\nx;1,5\ny;2,5,\nz,1;3,5\n", ["Job,Took / x,1,5 / y,2,5, / z,1,3,5"]),
    "a header again with empty cells": (f"{HEAD}a,1.5,2.5\nTest,None,Wren,,\nb,3.5,4.5\n", SPLIT),
    "sizes with nothing under them": (f"{CSV}\nProduct,4,8\n", [f"{ONE} / Product,4,8"]),
    "no header, among other lines": (
        "cpu: fast\nZip-8\t46\t25 ns/op\nZip-8\t47\t26 ns/op\nPASS\nok\tzip/lib\t4.5s\n",
        ["Zip-8,46,25 ns/op / Zip-8,47,26 ns/op"],
    ),
    "no header, with a caption and a gap": ("x,1,2\nOsaka\ny,3,4\nz,5,\n", ["x,1,2 / y,3,4 / z,5,"]),
    "a summary below a log": (
        "10 sec: [READ: Count=43, Max=26, Min=12, Avg=15]\n[ALL], Time(ms), 18\n[READ], Mean, 53\n[READ], Count, 7\n",
        ["[ALL],Time(ms),18 / [READ],Mean,53 / [READ],Count,7"],
    ),
    "times under a label": (
        "Latency spread:\n50% in 6 ms\n95% in 8 ms\n99% in 9 ms\n",
        ["50%,in,6 ms / 95%,in,8 ms / 99%,in,9 ms"],
    ),
    "a title of one cell over repeats": ("Osaka,,\nTest,A,A\na,1,2\n", ["Test,A,A / a,1,2"]),
    "a ruled header with one row": ("|Test|A|A|\n|-|-|-|\n||1|2|\n", ["Test,A,A / ,1,2"]),
    "ruled units with a name": ("|Test|A|B|\n|-|-|-|\n|in|ms|s|\n|a|1|2|\n", ["Test,A (ms),B (s) / a,1,2"]),
    "ruled names that recur": ("|Test|A|A|\n|-|-|-|\n|Kind of|x|y|\n|a|1|2|\n", ["Test / Kind of,A / x,A / y / a,1,2"]),
    "rates are no units": ("|Test|A|B|\n|-|-|-|\n|x|3 MB/s|4 MB/s|\n|y|1|2|\n", ["Test,A,B / x,3 MB/s,4 MB/s / y,1,2"]),
    "a short first row of figures": ("1,2\n3,4,5\n6,7\n8,9\n", ["1,2 / 6,7 / 8,9"]),
    "a last row with gaps": (f"{CSV}x,-,-\n\n{OTHER_CSV}", [f"{ONE} / x,-,-", OTHER]),
    "a row with a remark": ("Test,A,Note\na,1,\nb,2,slow\n\nKim,Tokyo,\n", ["Test,A,Note / a,1, / b,2,slow"]),
    "a row of words under unknown names": ("Test,March\nThing,Kind\nx,1\ny,2\n", ["Thing,Kind / x,1 / y,2"]),
    "a first row that is mostly words": ("Test,A,B\nx,slow,2\ny,3,4\n", ["Test,A,B / x,slow,2 / y,3,4"]),
    "after a title that is a figure": (f"{CSV}2026\n{OTHER_CSV}", [ONE, OTHER]),
    "a corner is not lost for some rows": ("A\tMode\nx\t1\t2\ny\t3\t4\nz\t5\n", ["A,Mode / z,5"]),
    "grouped digits between tabs": ("Test\tA\nx\t1,234,567\ny\t2,345,678\nz\t3,456,789\n", [GROUPED]),
    "cut off after gaps": ("Test,A\n\na,500\n\nb,600\n\nc,7", ["Test,A / a,500 / b,600"]),
    "cut off in a row that does not fit": ("Test,A\na,1,2\nb,3,4\nc,5,6.", ["Test,A"]),
    "a table above a line that is cut off": (f"{CSV}\nIt is done.\n\nx,1,2\ny,3,4\nz,5,6.", [ONE, "x,1,2 / y,3,4"]),
    "a gap under the header": ("Test,A\n\na,5\n", ["Test,A / a,5"]),
    "bars between rows": ("Test,A\na,5\nPlain .... 47.50 |==========\nb,600\n", ["Test,A / a,5"]),
    "only a row that does not fit": ("Test,None\nb,1,2,3", ["Test,None"]),
    "cut off after a row that does not fit": ("Test,A,B\na,1,2\nb,1,2,3\nc,5,6\nd,7,8.", ["Test,A,B / a,1,2 / c,5,6"]),
    "a cell a line, under unknown names": ("Thing\nA\nB\nx\n1\n2\ny\n3\n4\n", ["Thing,A,B / x,1,2 / y,3,4"]),
    "decimal commas under short names": ("A;B\n1,5;2,5\n3,5;4,5\n5,5;6,5\n", ["A,B / 1,5,2,5 / 3,5,4,5 / 5,5,6,5"]),
    "figures under a command": ("$ run all\nx 1 2\ny 3 4\nz 5 6\n", ["x,1,2 / y,3,4 / z,5,6"]),
    "names that end in colons": ("plain: 12\nwren: 14\nkite: 15\n", ["plain:,12 / wren:,14 / kite:,15"]),
    "colons in a header of commas": ("Thing,A: cold,B\nx,1,2\n", ["Thing,A: cold,B / x,1,2"]),
    "colons in a header of tabs": ("A: cold\tB\nx\t1\t2\n", [",A: cold,B / x,1,2"]),
    "colons under a known corner": ("Test A: B:\nx 1 2\n", ["Test,A:,B: / x,1,2"]),
    "one column under a title": ("runc,overlay,3\n233\n192\n201\n", ["runc,overlay,3 / 233 / 192 / 201"]),
    "colons under known headings": ("Test Took\nx: 1\ny: 2\n", ["Test,Took / x:,1 / y:,2"]),
    "colons under several headings": ("Thing A B\nx: 1 2\ny: 3 4\n", ["Thing,A,B / x:,1,2 / y:,3,4"]),
    "one column": ("233\n192\n201\n", ["233 / 192 / 201"]),
    "one column that is cut off": ("Time\n233\n192\n2", ["Time / 233 / 192"]),
    "one row": ("89\t\t68\t=1+2\t69", ["Column 1,Column 2,Column 3,Column 4,Column 5 / 89,,68,=1+2,69"]),
    "decimal commas": ("Job;A;B\nx;1,5;2,5\ny;3,5;4,5\nz;5,5;6,5\n", ["Job,A,B / x,1,5,2,5 / y,3,5,4,5 / z,5,5,6,5"]),
}


@pytest.mark.parametrize(("text", "expected"), GRIDS.values(), ids=GRIDS)
def test_the_grids_of_a_text(text, expected):
    assert grids(text) == expected


NO_GRID = {
    "counts": "Compiled,120 files,3 warnings\nLinked,12 files,0 warnings\nPacked,3 files,1 warnings\n",
    "chatter": "INFO,main,worker,started,1\nINFO,main,worker,started,2\nINFO,main,worker,stopped,3\n",
    "spaced chatter": "took one 1\ntook two 2\ntook six 3\n",
    "one spaced row": "Apples and pears\nbuy 1 2\n",
    "few figures": "Who,What\nKim,1\nLee,2\nAnn,tea\nBob,milk\n",
    "one column": "Test,\nTime,\n,\n5,\n6,\n",
    "one ruled column": "| Size |\n|-|\n| 3 | 4 |\n",
    "one row that does not fit": "Test of things\nit took 3 and 4\n",
    "lines that are no JSON": '{bad\n{"a": 1, "b": 2}\n',
    "a chart of bars": "Plain .... 47.50 |==========\nWren ..... 51.25 |===========\nKite ..... 50.28 |===========\n",
    "spaced names without a header": "x on 1\ny off 2\nz on 3\n",
    "one row of one figure": "Thing,A\nx,1\n",
    "rows of unlike lengths": "Test A B\nx 1\ny 1 2 3 4\n",
    "a tree": "├── steps/ 1 2\n│ ├── a.md 3 4\n│ └── b.md 5 6\n",
    "a list": "- Took: long\n- Size 256 B\n- Rows 10\n",
    "words with one figure": "push the old value\nadd to it 4\nsub from it 2\n",
    "grouped digits": "All urls: 7,563,934\nGood urls: 1,649,195\nBad urls: 2,345,678\n",
    "a cell a line under one name": "Test\nx\n1\n2\ny\n3\n4\n",
    "settings": "Chosen options:\nsalt: 1\nstride: 4\nburst: 2\n",
    "one figure under a line": "Exited with status 1\n0\n",
    "settings under two words": "measuring latency\nsalt: 0\nburst: 4\n",
    "one figure": "12\n",
    "one figure with a decimal comma": "12,5\n",
    "one line of words": "a,b,c,1\n",
    "time of day": "Started: 10:30\nEnded: 11:45\n",
    "definitions": "MB/s = 1,000,000 bytes/s\nMinutes : 0 s\n",
    "numbers for labels": "1: 3 s\n",
    "a cell a line under too many names": "Menu\nHome\nThing\nA\nB\n" + BODY.replace(",", "\n"),
    "a cell a line under too few": "A\n" + BODY.replace(",", "\n"),
    "settings as JSON": '[{"name": "a", "kind": "b"}, {"name": "c", "kind": "d"}]',
    "JSON of one field": '[{"port": 80}, {"port": 81}]',
    "unlike JSON objects": '{"disk": {"size": 5, "count": 2}, "net": {"speed": 10, "ports": 4}}',
    "JSON nested too deep": '{"a":' * 9 + '[{"x": 1, "y": 2}, {"x": 3, "y": 4}]' + "}" * 9,
}


@pytest.mark.parametrize("text", NO_GRID.values(), ids=NO_GRID)
def test_other_text_has_no_grid(text):
    assert grids(text) == []
    assert not any("a bug" in problem.message for problem in read_text(text).problems)


@pytest.mark.parametrize("rows", [2500, 600])
def test_a_table_is_read_past_the_lines_that_tell_its_delimiter(rows):
    padding = "x" * (100_000 // rows - 40)
    text = HEAD + "".join(f"{padding}a,1.5,2.5\n" for _ in range(rows))
    assert len(read_text(text).grids[0].rows) == rows + 1


TIMING = "real\t0m2.000s\nuser\t0m1.000s\nsys\t0m1.000s\n"

# Each @ is a block. Its titles are joined with >.
TITLES = {
    "Trial\n=====\n\nTokyo\n-----\n\n@\nOsaka\n-----\n\n@": ["Trial>Tokyo", "Trial>Osaka"],
    "Tokyo\nOsaka\n=====\n\n@": ["Tokyo>Osaka"],
    "Trial\n=====\n\nTokyo\n-----\n\n@\nOther\n=====\n\n@": ["Trial>Tokyo", "Other"],
    "Trial\n=====\n\n  Tokyo\n=====\n\n@": ["Trial>Tokyo"],
    "Trial\n=====\n\nTokyo\nOsaka\n=====\n\n@": ["Trial>Tokyo>Osaka"],
    "```\n```text\n## Code\n```\n## Tokyo\n@": ["Tokyo"],
    "Table 1: Tokyo\n@\n■ Cold\n@": ["Table 1: Tokyo", "Cold"],
    "Tokyo\n@\nTable 2: Cold\n@\n@": ["Tokyo", "Tokyo>Table 2: Cold", "Tokyo"],
    "Tokyo\n■ Cold\n@\nFirst\n@\nSecond\n@": ["Tokyo>Cold", "Tokyo>Cold>First", "Tokyo>Cold>Second"],
    "■ Cold\n@\nOsaka\n■ Warm\n@": ["Cold", "Osaka>Warm"],
    "● Tokyo\n■ Cold\n@\nFirst\n■ Warm\n@": ["Tokyo>Cold", "Tokyo>First>Warm"],
    "| Tokyo |\n\n| Kim | Lee |\n\n@": ["Tokyo"],
    "Tokyo\nCold\n@\n■ Osaka\n@\nWarm\n@": ["Tokyo>Cold", "Tokyo>Osaka", "Tokyo>Osaka>Warm"],
    "Tokyo\n■ Cold\n■ Warm\nFirst\n@": ["Tokyo>Warm>First"],
    "Tokyo\n■ Cold\n@\nFirst\nSecond\n@": ["Tokyo>Cold", "Tokyo>Cold>First>Second"],
    "## 1. Tokyo\n@": ["Tokyo"],
    "## ***\n## Tokyo\n## ---\n@": ["Tokyo"],
    "![chart](a.png)\n<img src=a.png>\nhttps://example.org/a\n@": [""],
    "@\nTable 1: Tokyo\n\n@\nTable 2: Osaka\n": ["Table 1: Tokyo", "Table 2: Osaka"],
    "Table 1: Tokyo\n@\nTable 2: Osaka\n@": ["Table 1: Tokyo", "Table 2: Osaka"],
    "Trial\nTable 1: Tokyo\n@\n@": ["Trial>Table 1: Tokyo", "Trial"],
    "Host: lab-01\n2026\n[INFO] begun\nFigure 1 Setup\n@": [""],
    "**Host: lab-01**\n@": ["Host: lab-01"],
    "[Tokyo]\n@": ["Tokyo"],
    "-----\n@": [""],
    "Kim   Lee\n@": [""],
    "Long" * 25 + "\n@": [""],
    "Home\nBlog\nAbout\nTokyo\n@": ["Blog>About>Tokyo"],
    "■ Old\n■ Tokyo\nCold\n@\nWarm\n@\n■ Osaka\n@": ["Tokyo>Cold", "Tokyo>Warm", "Osaka"],
    "Tokyo\n■ Cold\n@\n■ Warm\n@\nOsaka\n■ Cold\n@": ["Tokyo>Cold", "Tokyo>Warm", "Osaka>Cold"],
    "Tokyo\n■ Cold\n@\nFirst\n@": ["Tokyo>Cold", "Tokyo>Cold>First"],
    "Tokyo\n@\n■ Osaka\n@": ["Tokyo", "Osaka"],
    "Then we ran it with the agent on:\n@": ["Then we ran it with the agent on"],
    "Then we ran it with the agent on, and with all of the new rules:\n@": [""],
    "```\nsetup\n# setenforce 0\n```\n@": ["setenforce 0"],
    "Tokyo\n```\nCold\n@```\n": ["Tokyo>Cold"],
    "$ ls\n# cd /srv\n@": [""],
    "これは、測定の結果です。\n@": [""],
    "We ran all of the tests on the old\nand slow\n@": [""],
    "We ran all of the tests.\nThe agent\n@": ["The agent"],
    "Tokyo\n```\nCold\n\n@```\n": ["Tokyo>Cold"],
    "@\nTable 1: Tokyo\n\n\n\n\nOsaka\n@\nTable 2: Cold\n": ["Table 1: Tokyo", "Osaka>Table 2: Cold"],
    "@\nTable 1: Tokyo\n\n\n\n\n\n\n@": ["Table 1: Tokyo", ""],
    "Copy of the tree\n@": ["Copy of the tree"],
}


@pytest.mark.parametrize("text", TITLES)
def test_the_titles_above_a_block(text):
    blocks = read_text(text.replace("@", RULED + "\n") + "\n" * 5 + f"## End\n{RULED}").blocks
    assert [">".join(each.path) for each in blocks if each.format][:-1] == TITLES[text]


@pytest.mark.parametrize(
    "between",
    [
        "Plover",
        "=== Plover ===",
        "Plover on all four cores:",
        "測定 その 二 の 結果",
        "## Plover",
        "With agent",
        "Then we ran all of it again in the morning:",
        "次に、測定しました。",
        "\nWe ran it again.",
    ],
)
@pytest.mark.parametrize("fence", ["", "```\n"])
def test_a_label_cuts_the_output_of_a_tool(between, fence):
    gap = "\n" if between == "Plover" else ""
    reading = read_text(f"Tokyo:\n{fence}{TIMING}{fence}{gap}{between}\n{fence}{TIMING}{fence}")
    assert [block.format for block in reading.blocks] == ["time", "time"]


@pytest.mark.parametrize(
    "between", ["Linking\n", "$ make\nDone:\n", "\nNotes:\n  none\n", "\n  Plover:\n", "\none two three four five\n"]
)
def test_what_a_tool_prints_cuts_nothing(between):
    reading = read_text(f"With agent:\n{TIMING}{between}{TIMING}")
    assert [len(record.tags) for record in reading.records] == [0, 0]
    assert len(reading.blocks) <= 1


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (CSV, ONE),
        (SPACED.replace("Test", "Thing"), ONE.replace("Test", "Thing")),
        ("Boot: 3 s\nCopy: 4 s\n", ",Value / Boot,3 s / Copy,4 s"),
    ],
)
@pytest.mark.parametrize("after", ["", f"\n{TIMING}", f"$ time make\n{TIMING}"])
def test_a_table_or_a_list_is_found_beside_the_output_of_a_tool(other, expected, after):
    assert grids(f"With agent:\n{TIMING}\n{other}{after}") == [expected]


def sample(name):
    return (Path(__file__).parents[1] / "samples" / name).read_text()


def test_the_last_line_of_a_tool_is_no_label():
    log = sample("iperf3-text/bidir.txt")
    reading = read_text(f"**Plover**\n{log}\n**Wren**\n{log}")
    assert [block.path for block in reading.blocks if block.format] == [("Plover",), ("Wren",)]


def test_a_table_whose_header_comes_again_is_one_table():
    header = "Thing,Plover,Kite\n"
    reading = read(Document.of("trial", f"{header}{BODY}{header}c,5,6\nd,7,9\n".encode()))
    assert [each.key for each in reading.questions] == ["baseline"]


@pytest.mark.parametrize(
    ("header", "is_header"), [("1.5 | 2.5", False), ("1.5 s | 2.5 s", False), ("9 rules | 50 rules", True)]
)
def test_the_first_row_of_a_ruled_table_may_be_figures(header, is_header):
    (grid,) = read_text(f"| x | {header} |\n|-|-|-|\n| a | 3.5 | 4.5 |\n| b | 5.5 | 6.5 |\n").grids
    assert bool(grid.recipe.header) is is_header


def test_each_paragraph_above_an_output_names_it_whole():
    reading = read_text(f"We began here.\nAll was cold.\n\n{TIMING}\nWe went on there.\nAll was cold.\n\n{TIMING}")
    assert len({record.tags["section"] for record in reading.records}) == 2


@pytest.mark.parametrize("label", ["## {}", "Agent {}:", "# systemctl start {}", "Then we ran the test with {}:"])
def test_a_heading_or_a_condition_keeps_outputs_apart(label):
    first, second = (label.format(name) for name in (("off", "on") if "Agent" in label else ("the agent", "no agent")))
    reading = read_text(f"{first}\n$ time make\n{TIMING}{second}\n{TIMING}")
    assert len({block.path for block in reading.blocks}) == 2


LOGS = [
    "ab/keepalive-1.txt",
    "wrk/fixed-rate.txt",
    "redis-benchmark/wrong-type.txt",
    "sysbench/plain-cpu-1.txt",
    "pgbench/aborted.txt",
    "vmstat/appended.txt",
    "fio-text/clones.txt",
]


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize(
    "labels", [("## Plover", "## Wren"), ("Without agent:", "With agent:"), ("**Plover**", "**Wren**")]
)
@pytest.mark.parametrize("fence", ["", "```\n"])
def test_a_log_gives_the_same_results_under_each_of_two_labels(name, labels, fence):
    def results(reading):
        return [
            (m.test, m.metric, m.value, m.load, run.incomplete) for run in reading.records for m in run.measurements
        ]

    log = sample(name)
    reading = read_text("".join(f"{label}\n\n{fence}{log}{fence}\n" for label in labels))
    assert results(reading) == results(read_text(log)) * 2
    paths = [block.path[0] for block in reading.blocks if block.is_read]
    assert list(dict.fromkeys(paths)) == [label.strip("#*: ") for label in labels]


@pytest.mark.parametrize(
    "label", ["## Wren", "# setenforce 1", "With agent", "Then we ran it with the agent on:", RULED.strip()]
)
def test_a_sure_cut_may_part_a_command_from_its_output(label):
    reading = read_text(f"## Plover\n{TIMING}$ time make\n{label}\n{TIMING}")
    assert [block.format for block in reading.blocks].count("time") == 2


@pytest.mark.parametrize("label", ["\nDone:", "\nIt is built now.", "\nNotes for all"])
def test_no_other_line_parts_a_command_from_its_output(label):
    (run,) = read_text(f"## Plover\n$ time make\n{label}\n\n{TIMING}").records
    assert run.measurements[0].test == "make"


@pytest.mark.parametrize("header", ["Test Plover", "Product,Took", "Thing None Wren"])
def test_a_corner_or_a_baseline_shows_a_table_below_an_output(header):
    delimiter = "," if "," in header else " "
    rows = "".join(delimiter.join([name, *"12"[: header.count(delimiter)]]) + "\n" for name in "ab")
    assert len(grids(f"With agent:\n{TIMING}{header}\n{rows}")) == 1


GNU_TIME = "0.12user 0.05system 0:00.18elapsed 98%CPU (0avgtext+0avgdata 1360maxresident)k\n"
PGBENCH = "pgbench (15.18)\nstarting vacuum...end.\n"
PROCESSED = "number of transactions actually processed: 50/50\n"

# Each @ is the output of a tool. The blocks that are read are given by their first and last lines.
CUTS = {
    "a label under a sure cut": ("## A\nPlover\n@", [(3, 5)]),
    "a label in code above indented lines": ("```\n@\nPlover\n  Built\n@```\n", [(2, 4), (7, 10)]),
    "a long line in code above indented lines": ("```\n@\nNotes on all of them:\n  Built\n@```\n", [(2, 10)]),
    "a header without rows at the end": ("@Test,None,Wren", [(1, 4)]),
    "a header above the tool's own lines": ("@Test of all five things.\nTest,None,Wren\n@", [(1, 8)]),
    "one word is no header": ("@Test\n1 2\n", [(1, 5)]),
    "two words are no comparison": ("@Filter none\nSize 3\nRows 4\n", [(1, 6)]),
    "a result that the tool prints among its lines": ("cc -o a b c\nLink: 3 s\n\n@", [(1, 6)]),
    "a result above other lines of the tool": ("Link: 3 s\ncc -o a b c\n\n@", [(1, 6)]),
    "a header right above a result": ("Test None Wren\n@", [(2, 4)]),
    "a label under a ruled table": ("|Test|A|\n|-|-|\nRun 1:\n$ time make\n@", [(4, 7)]),
    "a label under a condition": ("With agent:\nPlover\n@", [(3, 5)]),
    "a table of its own below": (f"@## B\n{CSV}", [(1, 3), (5, 7)]),
    "a warning for the whole text": (f"@## B\n{GNU_TIME}", [(1, 3), (5, 5)]),
    "a banner and then a result": (f"{PGBENCH}## B\n{PROCESSED}", [(1, 2), (4, 4)]),
    "a log that fails": ("fsyncs/s: 7514.80\n", [(1, 1)]),
    "a list of one result": ("@\nCopy: 4 s", [(1, 3), (5, 5)]),
    "a table that is cut off below": ("@With agent\nuser\t0m1.000s", [(1, 5)]),
}


@pytest.mark.parametrize(("text", "spans"), CUTS.values(), ids=CUTS)
def test_where_the_output_of_a_tool_is_cut(text, spans):
    text = text.replace("@", TIMING)
    reading = read_text(text)
    outline = Outline(text)
    outputs = OutputCutter(outline, reading.read_console(text)).outputs()
    taken = {line for output in outputs for line in range(output.first, output.last + 1)}
    tables = [(table.first_line, table.last_line) for table in tables_of_text(outline, taken, reading)]
    assert [*((output.first, output.last) for output in outputs), *tables] == spans


def test_logs_of_resources_are_cut_though_their_means_change():
    header = "20:38:26  CPU  %user  %nice  %system  %iowait  %steal  %idle\n"
    row = "20:38:2{}  all  {}.00  0.00  0.00  0.00  0.00  {}.00\n".format
    text = f"## A\n{header}{row(7, 10, 90)}## B\n{header}{row(8, 30, 70)}"
    assert [block.path for block in read_text(text).blocks] == [("A",), ("B",)]


def test_a_few_words_do_not_cut_off_the_end_of_a_log():
    log = sample("vmstat/appended.txt")
    header = "".join(log.splitlines(keepends=True)[:2])
    assert not read_text(f"## A\n{log}Notes:\n{header}").problems


def test_a_figure_of_a_tool_keeps_its_line_in_the_document():
    log = sample("pgbench/aborted.txt")
    lines = [[m.line for m in read_text(f"{above}{log}").records[0].measurements] for above in ("", "## A\n\n")]
    assert lines[1] == [line + 2 for line in lines[0]]


def test_a_spaced_remark_with_a_number_is_no_faulty_row():
    assert read_text(f"{SPACED}ran 3 rounds here today\nc 5 6\n").problems == []


def test_the_web_page_of_a_tool_is_left_to_its_format():
    assert read_text(sample("unixbench-html/plain-1.html")).grids == []


def test_a_table_with_an_empty_column_is_not_one_of_several():
    assert read_text("Test,None,,Wren\na,1,,2\nb,3,,4\n").grids[0].titles == ()
