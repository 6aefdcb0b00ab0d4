"""Whole documents: what names a condition, what is a repeat, and what is left unread."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from importers import Document, ReadOptions, read


def read_text(text, options=None, **more):
    return read(Document.of("trial.md", text.encode()), options or ReadOptions(**more))


def timing(seconds):
    return f"$ time make\nreal\t0m{seconds}.000s\nuser\t0m1.000s\nsys\t0m1.000s\n"


def table(plain, guarded):
    return f"| Test | None | Kestrel |\n|---|---|---|\n| Unpack (s) | {plain} | {guarded} |\n"


def first_values(reading):
    return [(dict(record.tags), record.measurements[0].value) for record in reading.records]


@pytest.mark.parametrize(
    ("off", "on", "names"),
    [
        ("Without agent:", "With agent:", ("Without agent", "With agent")),
        ("## No agent", "## Kestrel", ("No agent", "Kestrel")),
        ("=== baseline ===", "=== Kestrel ===", ("baseline", "Kestrel")),
        ("**Defender off**", "**Defender on**", ("Defender off", "Defender on")),
        ("■エージェントなし", "■エージェントあり", ("エージェントなし", "エージェントあり")),
        ("1. 백신 미설치", "2. 백신 설치 후", ("백신 미설치", "백신 설치 후")),
    ],
)
def test_a_label_names_the_product_of_the_output_below(off, on, names):
    reading = read_text(f"{off}\n\n{timing(20)}\n{timing(21)}\n{on}\n\n{timing(30)}")
    assert first_values(reading) == [
        ({"product": name}, v) for name, v in zip(names[:1] * 2 + names[1:], (20, 21, 30), strict=True)
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Kestrel:", "Plover:"),
        ("# setenforce 0", "# setenforce 1"),
        ("We began on the machine as it was delivered.", "Then we loaded the rules and tried it once more."),
        ("まず、そのまま測定しました。", "次に、ルールを追加しました。"),
    ],
)
def test_outputs_that_anything_sets_apart_are_not_repeats(first, second):
    reading = read_text(f"{first}\n\n{timing(20)}\n{second}\n\n{timing(30)}")
    assert len({record.tags["section"] for record in reading.records}) == 2


@pytest.mark.parametrize("label", ["Run {}:", "=== {} ===", "{}回目", "Mon Mar 2 10:0{}:00 UTC 2026", ""])
def test_outputs_that_are_only_numbered_or_dated_are_repeats(label):
    reading = read_text("".join(f"{label.format(number)}\n{timing(20 + number)}\n" for number in (1, 2, 3)))
    assert [set(record.tags) - {"repeat"} for record in reading.records] == [set()] * 3


@pytest.mark.parametrize(
    "titles",
    [
        ("# On access", "## 1 copy", "## 2 copies", "# On demand"),
        ("1. On-access scanning", "1.1 copies: 1", "1.2 copies: 2", "2. On-demand scanning"),
        ("オンアクセススキャン", "1コピー", "2コピー", "オンデマンドスキャン"),
        ("온액세스 검사", "1 카피", "2 카피", "온디맨드 검사"),
    ],
)
def test_headings_name_the_mode_and_the_load(titles):
    access, one, two, demand = titles
    rows = "Test None Kestrel\nUnpack {0}0.5 {0}1.5\nCompile 7.5 8.5\n".format
    parts = [access, one, rows(1), two, rows(2), demand, one, rows(3), two, rows(4)]
    reading = read_text("\n".join(parts), unit="s")
    found = {m.value: (r.tags["mode"], m.load) for r in reading.records for m in r.measurements if m.value > 10}
    assert [found[value] for value in (11.5, 21.5, 31.5, 41.5)] == [
        (mode, (("copies", copies),)) for mode in ("on-access", "on-demand") for copies in "12"
    ]


def test_tables_that_name_no_test_are_named_by_their_headings():
    rows = "| Setup | Time (s) |\n|---|---|\n| None | 10.5 |\n| Kestrel | 12.5 |\n"
    reading = read_text(f"# Trial\n## Build\n### Results\n{rows}\n## Backup\n### Results\n{rows}")
    assert [m.test for m in reading.records[0].measurements] == ["Build", "Backup"]


@pytest.mark.parametrize(
    "caption", ["Time to finish, in ms", "単位：ms", "단위: ms", "## Results (ms)", "All times are in ms."]
)
def test_a_caption_gives_the_unit(caption):
    reading = read_text(f"{caption}\n\nTest\tNone\tKestrel\nOpen\t33\t55\n")
    assert [(m.unit, m.better) for r in reading.records for m in r.measurements] == [("ms", "lower")] * 2


def test_a_captions_unit_does_not_turn_a_throughput_round():
    reading = read_text("Results (ms)\n\nTest,None,Kestrel\nOpen,33,55\nThroughput,900,700\n")
    assert [(m.unit, m.better) for m in reading.records[0].measurements] == [("ms", "lower"), ("", "higher")]


WRITE_UP = (
    "# Trial\n\n## Environment\n\n| Part | Size |\n|---|---|\n| Memory | 16 GB |\n| Disk | 500 GB |\n\n"
    f"## Results\n\n{table(40, 64)}\nSo the agent costs us 60 % of the time.\n\n```\n{timing(33)}```\n"
)


def test_every_block_with_figures_is_read_or_says_why_not():
    assert [(b.first_line, b.path[-1], b.format, b.unread) for b in read_text(WRITE_UP).blocks] == [
        (5, "Environment", "table", "it seems to describe the set-up"),
        (12, "Results", "table", ""),
        (16, "Results", "", "figures in sentences are not read"),
        (19, "Results", "time", ""),
    ]


def test_a_block_can_be_left_out_or_included():
    set_up, results, _, output = read_text(WRITE_UP).blocks
    assert [r.tool for r in read_text(WRITE_UP, ReadOptions().with_block(results, included=False)).records] == ["time"]
    assert len(read_text(WRITE_UP, ReadOptions().with_block(output, included=False)).records) == 2
    assert read_text(WRITE_UP, ReadOptions().with_block(set_up, included=True)).questions[0].key == "baseline:5"


ROWS = [
    ["Threads", "Mode", "Time (s)"],
    ["1", "off", "2.5"],
    ["1", "on", "3.5"],
    ["2", "off", "4.5"],
    ["2", "on", "6.5"],
]


@pytest.mark.parametrize(
    "text",
    [
        "".join("\n".join(row) + "\n" for row in ROWS),
        "".join("|\n" + "\n|\n".join(row) + "\n|\n" for row in ROWS),
        "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in ROWS) + "</table>",
        "# Trial\n\n<table>\n" + "".join("<tr><td>" + "<td>".join(row) + "\n" for row in ROWS) + "</table>\n",
    ],
)
def test_a_table_copied_from_a_page_keeps_its_rows(text):
    reading = read_text(text)
    assert [(r.tags["mode"], [m.value for m in r.measurements]) for r in reading.records] == [
        ("off", [2.5, 4.5]),
        ("on", [3.5, 6.5]),
    ]


def test_a_table_of_one_cell_a_line_that_lacks_a_cell_is_not_shifted():
    reading = read_text("Test\nNone\nKestrel\nOpen (s)\n1.5\n2.5\nSave (s)\n3.5\nCopy (s)\n5.5\n6.5\n")
    assert reading.records == []


def test_spanning_cells_of_a_page_name_product_and_metric():
    reading = read_text(
        "<table><tr><th rowspan=2>Test<th colspan=2>None<th colspan=2>Kestrel<tr><th>Time (s)<th>Memory (MB)"
        "<th>Time (s)<th>Memory (MB)<tr><td>Build<td>10.5<td>300<td>12.5<td>420</table>"
    )
    assert [(r.tags["product"], [(m.value, m.better) for m in r.measurements]) for r in reading.records] == [
        ("None", [(10.5, "lower"), (300, "none")]),
        ("Kestrel", [(12.5, "lower"), (420, "none")]),
    ]


def test_a_page_whose_cells_span_too_much_is_refused():
    reading = read_text("<table>" + "<tr><td colspan=999 rowspan=999>1" * 999 + "</table>")
    assert "up to 500,000 cells" in reading.problems[0].message


def test_labelled_lines_are_tests_unless_a_baseline_is_among_them():
    tests = read_text("Unpack: 14.0 s\nTimeout: 60 s\nCopy: 320 MB/s\n")
    assert [(m.test, m.better) for m in tests.records[0].measurements] == [("Unpack", "lower"), ("Copy", "higher")]
    assert [block.first_line for block in tests.blocks if block.unread] == [2]
    products = read_text("- Without agent: 14.0 s\n- **Kestrel**: 17.5 s\n")
    assert first_values(products) == [({"product": "Without agent"}, 14), ({"product": "Kestrel"}, 17.5)]


PIECES = st.sampled_from(
    [
        *("# A", "## 2 copies", "Kestrel:", "Without agent:", "```", "|", "|---|---|", "1.5", "Run 1", "表1 結果", ""),
        *(
            "It took a while to do.",
            "a: 3 s",
            "x,1,2",
            "x 1 2",
            "Test\tNone",
            "<table><tr><td>1",
            "</table>",
            '"',
            "===",
        ),
        *(timing(5), table(1, 2), "| n | mean | sd |\n|-|-|-|\n| 3 | 0 s | 1 |", "| None | 0 | 0 |"),
    ]
)


@settings(max_examples=150)
@given(st.lists(PIECES, max_size=14))
def test_any_document_gives_blocks_within_its_text_and_no_bug(pieces):
    reading = read_text("\n".join(pieces) + "\n")
    assert reading.records or reading.problems
    assert not [problem for problem in reading.problems if "a bug" in problem.message]
    lines = reading.shown_text.count("\n") + 1
    assert all(1 <= block.first_line <= block.last_line <= lines for block in reading.blocks)


def test_reports_of_jmeter_under_different_labels_are_not_repeats():
    header = "Label,# Samples,Average,Median,90% Line,95% Line,99% Line,Min,Max,Error %,Throughput,Received KB/sec\n"
    row = "home,100,{},10,20,25,30,1,40,0.00%,50.5,12.5\n".format
    reading = read_text(f"Without agent\n{header}{row(12)}\nWith agent\n{header}{row(19)}")
    assert [(r.tool, r.tags["product"], r.measurements[1].value) for r in reading.records] == [
        ("JMeter", "Without agent", 12),
        ("JMeter", "With agent", 19),
    ]


def test_bare_figures_that_nothing_reads_are_listed():
    reading = read_text(f"{table(1, 2)}\n## Raw\n\n```\nluajit\n891\n905\n894\n```\n")
    assert [(block.first_line, block.is_read) for block in reading.blocks] == [(1, True), (8, False)]


def test_tables_brought_in_by_the_same_words_are_not_repeats():
    reading = read_text(f"The result is as below.\n{table(1, 2)}\nThe result is as below.\n{table(3, 4)}")
    assert len({record.tags["table"] for record in reading.records}) == 2


@pytest.mark.parametrize(
    "lines",
    [
        "Plain .... 47.50 |==========\nKestrel .. 51.25 |===========\nPlover ... 50.28 |===========",
        "1. Timeouts: 30% → 25% (as before)\n2. Refusals: 20% → 10% (see below)\n3. Others: 10% → 5% (rare enough)",
        "- Rows: 10,000 or 100,000\n- Tags: 3,5,8\n- Loops: 1,000,000",
        "2,082,958,624 task-clock\n7,910,463,871 cycles\n1,914,734,216 branches",
    ],
)
def test_charts_lists_and_counters_are_not_offered_as_tables(lines):
    reading = read_text(f"## Results\n\n{table(1, 2)}\n## More\n\n{lines}\n")
    assert (len(reading.records), reading.questions, reading.problems) == (2, [], [])


def test_the_products_of_an_earlier_table_are_known_under_any_heading():
    first = "| Test | Plover | Kestrel |\n|-|-|-|\n| Unpack (s) | 1 | 2 |\n"
    second = "| Test | Build | Time (s) |\n|-|-|-|\n| Copy | Plover | 3 |\n| Copy | Kestrel | 4 |\n"
    reading = read_text(f"## One\n\n{first}\n## Two\n\n{second}")
    assert {record.tags.get("product") for record in reading.records} == {"Plover", "Kestrel"}


def test_timings_after_different_set_up_commands_are_not_repeats():
    set_up = "podman run -d --name one builder --runtime"
    reading = read_text("".join(f"```\n{set_up} {name}\n{timing(9)}```\n\n" for name in ("wren", "plain")))
    assert [record.tags["section"] for record in reading.records] == ["wren", "plain"]


def test_a_table_that_restates_another_as_shares_is_no_result():
    rows = "Test,None,Wren\ninsert,{}\nlookup,{}\n\n".format
    reading = read_text(rows("8000,6000", "20000,11000") + rows("100%,75%", "100%,55%"), better="higher")
    assert [block.unread for block in reading.blocks] == ["", "it is worked out from the table in line 1"]


def test_a_list_of_rivals_is_read_whatever_follows_its_figures():
    reading = read_text("It got slow in the jail.\n\nNative start: 0.9 s\nJail: 1.5 s !\nJail and network: 3.6 s :(\n")
    assert [value for _, value in first_values(reading)] == [0.9, 1.5, 3.6]


def test_a_table_of_no_product_waits_beside_one_that_compares_them():
    reading = read_text(f"## Results\n\n{table(1, 2)}\n## Elsewhere\n\n| Test | Time (s) |\n|-|-|\n| Other | 5 |\n")
    assert [block.unread for block in reading.blocks] == ["", "it has none of the products of the other tables"]


def test_a_table_that_borrows_hyperfines_heading_is_a_table():
    reading = read_text(
        "| Runtime | Time (mean ± σ) |\n|-|-|\n| wren | 11.5 ms ± 1.6 ms |\n| plain | 9.5 ms ± 1 ms |\n"
    )
    assert first_values(reading) == [({"product": "wren"}, 11.5), ({"product": "plain"}, 9.5)]
    assert reading.records[0].measurements[0].better == "lower"


def test_long_titles_that_begin_alike_stay_apart():
    reading = read_text("".join(f"## {'A long title ' * 6}{end}\n{table(1, 2)}\n" for end in ("ash", "elm")))
    assert len({record.tags["table"] for record in reading.records}) == 2


def test_what_a_timed_program_prints_labels_nothing():
    chatter = "\nChild 1, starting up\nChild 1 (first), fork gave 6\nChild 1 (first) now exiting\n"
    text = ""
    for title, printed, seconds in (("Start", "", 1), ("Fork", chatter, 4)):
        text += f"**{title}**\n\n"
        for label, option, more in (("Without agent", "", 0), ("With Wren", "--wren ", 1)):
            times = f"real\t0m{seconds + more}.000s\nuser\t0m0.100s\nsys\t0m0.100s"
            text += f"_{label}_\n\n```sh\ntime box {option}-it {title}\n{printed}\n{times}\n```\n\n"
    runs = read(Document.of("trial.md", text.encode())).records
    assert [(run.tags["product"], run.tags["section"], run.measurements[0].value) for run in runs] == [
        ("Without agent", "Start", 1),
        ("With Wren", "Start", 2),
        ("Without agent", "Fork", 4),
        ("With Wren", "Fork", 5),
    ]
