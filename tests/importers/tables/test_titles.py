"""What titles say of the tables below them, and which tables wait."""

import pytest

from tests.importers.summaries import summary

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "tables without tests are no rival trials": (
        "## Zip\n\n|Product|Time (s)|\n|-|-|\n|ash|10|\n|elm|12|\n\n## Boot\n\n|Product|Time (s)|\n|-|-|\n"
        "|oak|10|\n|fir|12|\n\n",
        {},
        ["ash | elm | oak | fir", "Boot [Time] 12 s lower *"],
    ),
    "trials under one title are named by their lines": (
        "## Results\n\n|Product|Zip (s)|Boot (s)|\n|-|-|-|\n|ash|1.5|2.5|\n|elm|1.7|2.7|\n\n"
        "|Product|Zip (s)|Boot (s)|\n|-|-|-|\n|oak|3.5|4.5|\n|fir|3.7|4.9|\n\n",
        {},
        [
            "ash | elm | oak | fir",
            "Zip (line 8) 3.7 s lower *",
            "Boot (line 8) 4.9 s lower *",
            "asks trial:8",
            "warns: this table has the tests of",
        ],
    ),
    "another word for the named baseline is that baseline": (
        "## A\n\n|Test|No agent|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n## B\n\n|Test|Without agent|Wren|\n"
        "|-|-|-|\n|Boot (s)|20|25|\n\n## C\n\n|Test|Wren|Kite|\n|-|-|-|\n|Copy (s)|20|25|\n\n",
        {"baselines": ("No agent",)},
        ["No agent | Wren | Kite", "Copy 25 s lower *", "warns: 'Without agent' is taken to be"],
    ),
    "two baselines side by side stay two": (
        "## A\n\n|Test|No agent|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n## B\n\n"
        "|Test|Vanilla|No agent|Wren|\n|-|-|-|-|\n|Boot (s)|19|20|25|\n\n",
        {"baselines": ("No agent",)},
        ["No agent | Wren | Vanilla", "Boot 25 s lower *"],
    ),
    "a table of means leaves the test its given name": (
        "## Runs\n\n|Product|Time (s)|\n|-|-|\n|None|10.12|\n|None|10.36|\n|Wren|12.14|\n|Wren|12.58|\n"
        "\n## Means\n\n|Product|Time (s)|\n|-|-|\n|None|10.24|\n|Wren|12.36|\n\n",
        {"test": "Zip"},
        ["None | Wren", "Zip [Time] 12.58 s lower *", "waits: it gives the means of the repeats in other tables"],
    ),
    "a table of other products' means is read": (
        "## Runs\n\n|Product|Zip (s)|\n|-|-|\n|None|10.12|\n|None|10.36|\n|Wren|12.14|\n|Wren|12.58|\n\n"
        "## Later\n\n|Product|Zip (s)|\n|-|-|\n|None|12.36|\n|Wren|10.24|\n\n",
        {},
        [
            "None table=Runs | Wren table=Runs | None table=Later | Wren table=Later",
            "Zip 10.24 s lower *",
            "warns: the same results stand under 'Runs'",
        ],
    ),
    "a vendor's title does not rename one of two products": (
        "## Sophos\n\n|Test|Without|With|Tuned|\n|-|-|-|-|\n|Zip (s)|10|12|11|\n\n## ESET\n\n"
        "|Test|Without|With|Tuned|\n|-|-|-|-|\n|Zip (s)|10|13|12|\n\n",
        {},
        [
            "Without table=Sophos | With table=Sophos | Tuned table=Sophos | Without table=ESET | "
            "With table=ESET | Tuned table=ESET",
            "Zip 12 s lower *",
            "warns: the same results stand under 'Sophos'",
        ],
    ),
    "titles name products across modes": (
        "# No agent\n\n## Results\n\n|Test|Time (s)|\n|-|-|\n|Zip|10|\n|Boot|30|\n\n# Wren\n\n"
        "## On-access\n\n|Test|Time (s)|\n|-|-|\n|Zip|12|\n|Boot|32|\n\n## On-demand\n\n|Test|Time (s)|\n"
        "|-|-|\n|Zip|11|\n|Boot|31|\n\n",
        {},
        ["No agent | mode=on-access Wren | mode=on-demand Wren", "Zip [Time] 11 s lower *", "Boot [Time] 31 s lower *"],
    ),
    "a named title is not cut in two": (
        "## Wren off\n\n|Test|Time (s)|\n|-|-|\n|Zip|10|\n|Boot|30|\n\n## Wren idle\n\n|Test|Time (s)|\n"
        "|-|-|\n|Zip|11|\n|Boot|31|\n\n## Kite off\n\n|Test|Time (s)|\n|-|-|\n|Zip|12|\n|Boot|32|\n\n"
        "## Kite idle\n\n|Test|Time (s)|\n|-|-|\n|Zip|13|\n|Boot|33|\n\n",
        {"baselines": ("Wren off",)},
        ["Wren off | Wren idle | Kite off | Kite idle", "Zip [Time] 13 s lower *", "Boot [Time] 33 s lower *"],
    ),
    "a paragraph's unit outranks the heading's": (
        "## Times in ms\n\nWe timed it all once more, and give the results in seconds.\n\n"
        "|Test|None|Wren|\n|-|-|-|\n|Zip|10|12|\n\n",
        {},
        ["None | Wren", "Zip 12 seconds lower *"],
    ),
    "corners that only state a role keep no tables apart": (
        "## Results\n\n|Test|None|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n|Benchmark|None|Wren|\n|-|-|-|\n"
        "|Zip (s)|11|13|\n\n",
        {},
        ["None | Wren", "Zip 13 s lower *"],
    ),
    "like titles over tables of one product are repeats": (
        "## Wren\n\n|Test|Time (s)|\n|-|-|\n|Zip|10|\n|Boot|30|\n\n## Wren\n\n|Test|Time (s)|\n|-|-|\n"
        "|Zip|11|\n|Boot|31|\n\n",
        {"product": "Wren"},
        ["Zip [Time] 11 s lower *", "Boot [Time] 31 s lower *"],
    ),
    "a like heading is numbered, and not the label under it": (
        "## Results\n\n**Cold**\n\n|Test|None|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n## Results\n\n**Cold**\n\n"
        "|Test|None|Wren|\n|-|-|-|\n|Zip (s)|20|25|\n\n",
        {},
        [
            "None table=Results | Wren table=Results | None table=Results (2) | Wren table=Results (2)",
            "Zip 25 s lower *",
            "warns: the same results stand under 'Results'",
        ],
    ),
    "an unsure table lends its products once it is read": (
        "## A\n\n|Test|ash|elm|\n|-|-|-|\n|Zip (s)|10|12|\n\n## B\n\n|Test|Time (s)|\n|-|-|\n|Boot|20|\n\n",
        {},
        ["ash | elm", "Zip 12 s lower *", "waits: it has none of the products of the other tables"],
    ),
    "a lone table with a colon in a heading is no sentence": (
        "Test,None,Wren:\nZip (s),10,12\n",
        {},
        ["None | Wren:", "Zip 12 s lower *"],
    ),
    "a heading with a colon between bars is no sentence": (
        "We measured it on the second day.\n\n|Test:|None|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n",
        {},
        ["None | Wren", "Zip 12 s lower *"],
    ),
    "a table cut by spaces in a write-up is read": (
        "We measured it on the second day.\n\nTest   None   Wren\nZip    10 s   12 s\nBoot   20 s   25 s\n",
        {},
        ["None | Wren", "Zip 12 s lower *", "Boot 25 s lower *"],
    ),
    "a lone table needs no sign of results": (
        "Test,Frobs\nZip,10\n",
        {},
        ["asks better:zip"],
    ),
    "titled tables that raise a question wait": (
        "## Without agent\n\n|Who|a|b|\n|-|-|-|\n|ash|1|7|\n|elm|2|8|\n\n## With agent\n\n|Who|a|b|\n"
        "|-|-|-|\n|ash|3|9|\n|elm|4|9|\n\n",
        {},
        [
            "waits: it does not look like results",
            "waits: it does not look like results",
            "refuses: nothing was read: it does not",
        ],
    ),
    "two titles make a write-up": (
        "# Trial\n\n## Parts\n\n|Item|Count|\n|-|-|\n|Disks|4|\n|Fans|2|\n\n",
        {},
        ["waits: it does not look like results", "refuses: nothing was read: it does not"],
    ),
    "resources keep their name under a title": (
        "## Read test\n\n|Product|Zip (s)|Boot (s)|CPU (%)|\n|-|-|-|-|\n|None|10|20|5|\n"
        "|Wren|12|25|9|\n\n## Write test\n\n|Product|Zip (s)|Boot (s)|CPU (%)|\n|-|-|-|-|\n"
        "|None|30|40|5|\n|Wren|36|45|9|\n\n",
        {},
        ["None | Wren", "Resources [CPU busy] 9 % none"],
    ),
    "a table under the title Runs holds runs": (
        "## Runs\n\n|Product|Time (s)|\n|-|-|\n|None|10.12|\n|None|10.36|\n|Wren|12.14|\n|Wren|12.58|\n"
        "\n## Notes\n\n|Part|Size|\n|-|-|\n|Disk|1|\n\n",
        {},
        ["None | Wren", "Runs [Time] 12.58 s lower *", "waits: it does not look like results"],
    ),
    "a title that says only Results is no part of a name": (
        "# Results\n\n## Cold\n\n|Test|None|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n# Warm\n\n"
        "|Test|None|Wren|\n|-|-|-|\n|Zip (s)|5|6|\n\n",
        {},
        [
            "None table=Cold | Wren table=Cold | None table=Warm | Wren table=Warm",
            "Zip 6 s lower *",
            "warns: the same results stand under 'Cold'",
        ],
    ),
    "an answer for a table's bare values leaves its other results open": (
        "## A\n\n|Product|Value|Zip (s)|Frobs|\n|-|-|-|-|\n|None|1.5|10|5.5|\n|Wren|2.5|12|7.5|\n\n"
        "## B\n\n|Test|None|Wren|\n|-|-|-|\n|Boot (s)|1|2|\n\n",
        {"answers": (("better:line 3", "higher"),)},
        ["None | Wren", "Boot 2 s lower *", "asks better:frobs"],
    ),
    "a table of means with counts is left out": (
        "## Runs\n\n|Product|Time (s)|\n|-|-|\n|None|10.12|\n|None|10.36|\n|Wren|12.14|\n|Wren|12.58|\n"
        "\n## Means\n\n|Product|Time (s)|Samples|\n|-|-|-|\n|None|10.24|2|\n|Wren|12.36|2|\n\n",
        {},
        ["None | Wren", "Runs [Time] 12.58 s lower *", "waits: it gives the means of the repeats in other tables"],
    ),
    "the set-up proves no decimal mark": (
        "## Set-up\n\n|Part|Size|\n|-|-|\n|Driver|1.5|\n|Memory|2.5|\n\n## Results\n\n|Test|None|Wren|\n"
        "|-|-|-|\n|Zip (s)|1,250|1,375|\n\n",
        {},
        ["asks decimal:10", "waits: it seems to describe the set-up"],
    ),
    "a paragraph names only the table that its titles do not": (
        "## A\n\n|Test|None|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n"
        "We then emptied the cache and measured it all again.\n\n|Test|None|Wren|\n|-|-|-|\n"
        "|Zip (s)|20|25|\n\n## B\n\n|Test|None|Wren|\n|-|-|-|\n|Zip (s)|30|35|\n\n",
        {},
        [
            "None table=A | Wren table=A | "
            "None table=A / We then emptied the cache and measured it all again | "
            "Wren table=A / We then emptied the cache and measured it all again | None table=B | "
            "Wren table=B",
            "Zip 35 s lower *",
            "warns: the same results stand under 'A',",
        ],
    ),
    "a title of a load leaves the test to the title above it": (
        "# Zip\n\n## 4 threads\n\n|Product|Time (s)|\n|-|-|\n|None|10|\n|Wren|12|\n\n## Notes\n\n"
        "|Part|Size|\n|-|-|\n|Disk|1|\n\n",
        {},
        ["None | Wren", "Zip [Time] threads=4 12 s lower *", "waits: it does not look like results"],
    ),
    "a list of tests needs more than a word for a time": (
        "We measured it on the second day.\n\n|Test|Value|\n|-|-|\n|Boot time|3|\n|Disks|4|\n|Fans|2|\n\n",
        {},
        ["waits: it does not look like results", "refuses: nothing was read: it does not"],
    ),
    "a given unit does not make results of the set-up": (
        "## A\n\n|Test|None|Wren|\n|-|-|-|\n|Zip (s)|10|12|\n\n## Settings\n\n|Test|None|Wren|\n|-|-|-|\n"
        "|Retries|3|5|\n\n",
        {"unit": "s"},
        ["None | Wren", "Zip 12 s lower *", "waits: it seems to describe the set-up"],
    ),
    "a lone table that spaces cut needs no headings": (
        "ash   10.5 s   11.5 s\nelm   12.5 s   13.5 s\noak   13.5 s   14.5 s\n",
        {},
        ["asks baseline"],
    ),
    "titles give no tests to tables that name no product": (
        "## Cold\n\n|Run|Time (s)|\n|-|-|\n|1|10|\n|2|11|\n\n## Warm\n\n|Run|Time (s)|\n|-|-|\n|1|5|\n|2|6|\n\n",
        {},
        [
            "product?=Cold repeat=1 table=Cold | product?=Cold repeat=2 table=Cold | "
            "product?=Warm repeat=1 table=Warm | product?=Warm repeat=2 table=Warm",
            "t [Time] 6 s lower *",
            "warns: the same results stand under 'Cold'",
        ],
    ),
    "rows without a direction take their title too": (
        "## Zip\n\n|Product|Time (s)|\n|-|-|\n|None|10|\n|Wren|12|\n\n## Idle\n\n|Product|Test|CPU (%)|\n"
        "|-|-|-|\n|None|cold|1|\n|Wren|cold|3|\n\n",
        {},
        ["None | Wren", "Zip [Time] 12 s lower *", "Idle: cold [CPU busy] 3 % none *"],
    ),
    "one time among three columns shows results": (
        "We measured it on the second day.\n\n|Test|Frobs|Knobs|Wait (s)|\n|-|-|-|-|\n|Zip|1.5|2.5|10|\n\n",
        {},
        ["Zip [Frobs] 1.5 none", "Zip [Knobs] 2.5 none", "Zip [Wait] 10 s lower *"],
    ),
    "a side that is named as the baseline stays a product": (
        "## Sophos\n\n|Test|Without|With|\n|-|-|-|\n|Boot (s)|10|12|\n\n## Wren\n\n|Test|Without|With|\n"
        "|-|-|-|\n|Boot (s)|11|15|\n\n",
        {"product": "Without"},
        [
            "Without table=Sophos | With table=Sophos | Without table=Wren | With table=Wren",
            "Boot 15 s lower *",
            "warns: the same results stand under 'Sophos'",
        ],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_a_titled_table(text, options, expected):
    assert summary(text, **options) == expected
