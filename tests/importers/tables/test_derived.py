"""Which figures were worked out from others, and which only look so."""

import pytest

from importers.guess.arithmetic import is_derived, printed
from tests.importers.summaries import summary

# By the rule: the text, the options, and the summary of the reading.
CASES = {
    "a mean with a gap sums up the others": (
        "Test,None,Wren,Kite,All\na (s),10,12,14,12\nb (s),20,26,32,26\nc (s),30,33,39,\n",
        {},
        [
            "None | Wren | Kite",
            "a 14 s lower *",
            "b 32 s lower *",
            "c 39 s lower *",
            "leaves All: it sums up other figures",
        ],
    ),
    "the baseline is not worked out from the products": (
        "Test,Wren,Kite,None\na (s),12.5,25.1,12.6\nb (s),20.3,45.9,25.6\nc (s),31.7,70.1,38.4\n",
        {},
        ["Wren | Kite | None", "a 12.6 s lower *", "b 25.6 s lower *", "c 38.4 s lower *"],
    ),
    "a difference in another unit is worked out": (
        "Test,None (s),Wren (s),Gap (ms)\na,1.250,1.375,125\nb,2.500,2.840,340\n",
        {},
        ["None | Wren", "a 1.375 s lower *", "b 2.84 s lower *", "leaves Gap (ms): it compares other figures"],
    ),
    "a difference is found after a column without a unit": (
        "Test,Blocks,None (s),Wren (s),Gap (ms)\na,7.5,1.250,1.375,125\nb,3.5,2.500,2.840,340\n",
        {},
        [
            "None | Wren",
            "a 1.375 s lower *",
            "b 2.84 s lower *",
            "leaves Blocks: it is unlike the products' figures",
            "leaves Gap (ms): it compares other figures",
        ],
    ),
    "changes with a sign are no results": (
        "Product,Zip (s),Trend\nNone,10,+0.7\nWren,12,-0.4\n",
        {},
        ["None | Wren", "Zip 12 s lower *", "leaves Trend: it compares other figures"],
    ),
    "a mean is read where the headings are said to be products": (
        "Test,Mean\nZip (s),10\n",
        {"layout": "tests"},
        ["Mean", "Zip 10 s lower *"],
    ),
    "a count beside a baseline of zero is unlike it": (
        "Test,None,Wren,Blocks\na,0 MB/s,12 MB/s,700.5\nb,20 MB/s,25 MB/s,900.5\n",
        {},
        [
            "None | Wren",
            "a 12 MB/s higher *",
            "b 25 MB/s higher *",
            "leaves Blocks: it is unlike the products' figures",
        ],
    ),
    "one figure that happens to be a ratio is a product's": (
        "Product,Zip\nNone,1.200\nWren,1.620\nKite,1.350\n",
        {"unit": "s"},
        ["None | Wren | Kite", "Zip 1.35 s lower *"],
    ),
    "a repeat that happens to be a difference is a product's": (
        "Product,Zip (s),Boot (s)\nNone,10.5,20.5\nWren,25.1,45.9\nKite,14.6,25.4\nKite,14.9,25.1\n",
        {},
        ["None | Wren | Kite", "Zip 14.9 s lower *", "Boot 25.1 s lower *"],
    ),
    "the baseline's row is not worked out from the products'": (
        "Product,Zip (s),Boot (s)\nKite,12.5,21.5\nWren,23.1,41.9\nNone,10.6,20.4\n",
        {},
        ["Kite | Wren | None", "Zip 10.6 s lower *", "Boot 20.4 s lower *"],
    ),
    "a row of differences needs no name": (
        "Product,Zip (s),Boot (s)\nNone,10.5,20.5\nWren,12.75,25.9\nGap,2.25,5.4\n",
        {},
        ["None | Wren", "Zip 12.75 s lower *", "Boot 25.9 s lower *", "warns: the row 'Gap' compares others and"],
    ),
    "a range of three decimals is no doubtful figure": (
        "Test,None,Wren\na (s),1.25,1.300-1.400\nb (s),2.5,2.75\n",
        {},
        ["None | Wren", "b 2.75 s lower *", "refuses: '1.300-1.400' under 'Wren' is a range,"],
    ),
    "a ratio that differs a little from that of the means is worked out": (
        "Test,None,Wren,Ratio\na,1.2000,1.6200,1.3540\nb,1.4000,2.4500,1.7560\n",
        {"unit": "s"},
        ["None | Wren", "a 1.62 s lower *", "b 2.45 s lower *", "leaves Ratio: it compares other figures"],
    ),
    "whole figures with decimals are exact to those": (
        "Test,None,Wren,Kite\na,10.00,25.00,16.00\nb,20.00,45.00,26.00\nc,30.00,70.00,41.00\n",
        {"unit": "s"},
        ["None | Wren | Kite", "a 16 s lower *", "b 26 s lower *", "c 41 s lower *"],
    ),
    "hundreds in another row show thousands": (
        "Test\tNone\tWren\tKite\nRead (MB/s)\t1,234\t1,180\t-\nWrite (MB/s)\t987\t950\t940\n",
        {},
        ["None | Wren | Kite", "Write 940 MB/s higher *"],
    ),
    "a mean before the numbered runs is no further run": (
        "Product,Mean time,Run 1,Run 2\nNone,10.5,10,11\nWren,12.5,12,13\n",
        {"unit": "s"},
        [
            "None repeat=1 | None repeat=2 | Wren repeat=1 | Wren repeat=2",
            "t 13 s lower *",
            "leaves Mean time: it sums up other figures",
        ],
    ),
    "a count that rises with a figure of one product is a result": (
        "Sent,Completed,Latency (ms)\n1.25,100,5.5\n3.125,250,6.5\n6.25,500,9.5\n",
        {"better": "higher", "product": "Wren"},
        ["Sent 6.25 higher *", "Completed 500 higher *", "t [Latency] 9.5 ms lower *"],
    ),
    "a quotient that is headed by two products is neither's mode": (
        "Test,None,Wren,None / Wren\nClone (s),20.0,27.0,0.74\nZip (s),64.0,112.0,0.57\nLink (s),10.0,11.0,0.91\n",
        {},
        [
            "None | Wren",
            "Clone 27 s lower *",
            "Zip 112 s lower *",
            "Link 11 s lower *",
            "leaves None / Wren: it compares other figures",
        ],
    ),
    "a ratio under each product is no test": (
        "Test,None / time,None / ratio,Wren / time,Wren / ratio\na (s),20,1.00,27,1.35\nb (s),64,1.00,112,1.75\n",
        {},
        [
            "None | Wren",
            "a [time] 27 s lower *",
            "b [time] 112 s lower *",
            "leaves None / ratio: it is unlike the products' figures",
            "leaves Wren / ratio: it compares other figures",
        ],
    ),
}


@pytest.mark.parametrize(("text", "options", "expected"), CASES.values(), ids=CASES)
def test_a_derived_figure(text, options, expected):
    assert summary(text, **options) == expected


def test_the_baselines_own_row_is_no_evidence_of_a_formula():
    base, near, far = map(printed, ("20.0", "27.0", "35.0"))
    stated = [printed(cell) for cell in ("1", "1.350", "9")]
    assert not is_derived(stated, [([base] * 3, [base, near, far])], named=True, unit="")
