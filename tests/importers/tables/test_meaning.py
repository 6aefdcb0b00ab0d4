"""Layouts, mappings, directions and the catalogue."""

import pytest

from importers import Document, ReadOptions, read
from importers.logs.unixbench import index_basis


def read_table(text, **options):
    return read(Document.of("in/results.csv", text.encode()), ReadOptions(**options))


def rows(reading, *fields):
    return [tuple(getattr(m, name) for name in fields) for r in reading.records for m in r.measurements]


def tags(reading):
    return [dict(record.tags) for record in reading.records]


@pytest.mark.parametrize(
    ("text", "products"),
    [
        ("項目 Normal Sophos\nExecl_Throughput 354.5 336.3\nPipe_Throughput 457.8 398.6\n", ["Normal", "Sophos"]),
        (",30kb,125kb\nESX only,641.20,287.62\nAltor,477.08,266.87\n", ["ESX only", "Altor"]),
        ("Name,Execl Throughput,Pipe Throughput\nA,1,2\nB,3,4\n", ["A", "B"]),
        ("Product,Boot (s),Copy (s)\nA,1,2\nB,3,4\n", ["A", "B"]),
        ("Product,Latency (ms),Throughput (req/s)\nA,1,2\nB,3,4\n", ["A", "B"]),
        ("Test,Time (s)\nboot,1\ncopy,2\n", [None]),
        ("Threads,Normal,Sophos\n10,1,2\n20,3,4\n", ["Normal", "Sophos"]),
    ],
)
def test_the_products_of_a_plain_table_are_found(text, products):
    reading = read_table(text, unit="s")
    assert [record.tags.get("product") for record in reading.records] == products
    assert reading.records and not reading.problems


def test_direction_is_never_guessed():
    text = "Test,Plain,Guarded\nwidget,10,20\n"
    refused = read_table(text)
    assert refused.records == [] and refused.grids
    assert "--better" in refused.problems[0].message
    assert rows(read_table(text, better="lower"), "better") == [("lower",)] * 2


def test_the_option_does_not_turn_a_mixed_table_round():
    text = "Test,Unit,Better,None\nbuild,s,,1\ncopy,MB/s,,2\nrank,,,3\nerrors,,none,4\n"
    assert rows(read_table(text, better="higher"), "better") == [("lower",), ("higher",), ("higher",), ("none",)]


def test_units_come_from_cells_names_headings_or_a_row_of_their_own():
    for text in (
        "Test,None\nbuild,90 s\n",
        "Test,None\nbuild,1:30\n",
        "Test,None\nbuild (s),90\n",
        "Test,None [s]\nbuild,90\n",
        "Test,None\n,(s)\nbuild,90\n",
        'Test,None\n"build (s, lower is better)",90\n',
    ):
        assert rows(read_table(text), "test", "value", "unit", "better") == [("build", 90, "s", "lower")], text


def test_brackets_that_hold_no_unit_stay_in_the_name():
    assert tags(read_table("Test,Sophos (tuned)\nbuild,3 s\n")) == [{"product": "Sophos (tuned)"}]


def test_catalogue_tests_are_those_of_the_log():
    reading = read_table("Test,A\nexecl_throughput,354\nPipe Throughput,457\nSystem Benchmarks Index Score,402\n")
    assert reading.records[0].tool == "UnixBench"
    assert rows(reading, "test", "metric", "role", "basis")[::2] == [
        ("Execl Throughput", "score", "test", ""),
        ("System Benchmarks Index Score", "score", "total", index_basis(["Execl Throughput", "Pipe Throughput"])),
    ]


def test_a_known_name_in_a_contrary_unit_follows_the_unit():
    reading = read_table("Test,A\nProcess Creation (ms),3\n")
    assert (reading.records[0].tool, rows(reading, "better")) == ("table", [("lower",)])


def test_a_total_row_is_not_a_test():
    assert rows(read_table("Test,A\nx,1\ny,2\nTotal,3\n", unit="s"), "role") == [("test",), ("test",), ("total",)]


def test_a_second_value_starts_another_run():
    reading = read_table("product,test,value,unit\nA,x,1,s\nA,y,2,s\nA,x,1,s\n")
    assert [len(record.measurements) for record in reading.records] == [2, 1]


def test_numbered_columns_are_repeats():
    reading = read_table("Product,Test,Run 1,Run 2,Average\nA,x,1,3,2\n", unit="s")
    assert tags(reading) == [{"product": "A", "repeat": "1"}, {"product": "A", "repeat": "2"}]
    assert "'Average'" in reading.problems[0].message


def test_an_unknown_text_column_keeps_rows_apart():
    reading = read_table("product,Disk type,tool,test,value,unit\nA,ssd,dd,x,1,s\nA,hdd,dd,x,2,s\n")
    assert tags(reading) == [{"product": "A", "disk type": "ssd"}, {"product": "A", "disk type": "hdd"}]
    assert reading.records[0].tool == "dd"


@pytest.mark.parametrize(
    "text",
    [
        "On access\nTest,A\nx,1\n\nOn demand\nTest,A\nx,2\n",
        "Test,A\nOn access,\nx,1\nOn demand,\nx,2\n",
        "## On access\n|Test|A|\n|-|-|\n|x|1|\n\n## On demand\n|Test|A|\n|-|-|\n|x|2|\n",
    ],
)
def test_tables_under_different_titles_are_not_repeats(text):
    assert [each["mode"] for each in tags(read_table(text, unit="s"))] == ["on-access", "on-demand"]


def test_columns_under_spanning_headings_are_not_repeats():
    reading = read_table("Test,Audit,,Block,\n,A,B,A,B\nx,1,2,3,4\n", unit="s")
    assert [each["product"] for each in tags(reading)] == ["Audit / A", "Audit / B", "Block / A", "Block / B"]


@pytest.mark.parametrize(
    "text",
    [
        "Mode,Complete requests,Failed requests,Requests per second,Transfer rate (KB/s)\non,1000,50,200,400\n",
        "Test,on\nComplete requests,1000\nFailed requests,50\nRequests per second,200\nTransfer rate (KB/s),400\n",
    ],
)
def test_an_ab_summary_implies_its_error_rate_and_response_size(text):
    reading = read_table(text, test="shop", better="lower")
    found = {m.metric: m for m in reading.records[0].measurements}
    assert reading.records[0].tool == "ab"
    assert {m.test for m in found.values()} == {"shop"}
    assert (found["error rate"].value, found["bytes per response"].value) == (5, 2048)
    assert [(m.metric, m.better) for m in found.values() if m.primary] == [("requests per second", "higher")]


def test_a_jmeter_summary_with_columns_of_the_users_own():
    reading = read_table("Mode,# Samples,Average,90% Line,Error %,Throughput\non,900,21,40,6.18%,41.7/min\n")
    assert reading.records[0].tool == "JMeter"
    assert rows(reading, "metric", "value", "unit", "better")[1:] == [
        ("mean latency", 21, "ms", "lower"),
        ("90% latency", 40, "ms", "lower"),
        ("error rate", 6.18, "%", "none"),
        ("requests per second", 41.7, "requests/min", "higher"),
    ]


EXPORT = (
    "\ufeffhardware,product,mode,tags,tool,test,metric,load,unit,better,primary,value,baseline_value,n,baseline_n,"
    "percent,low,high,verdict,findings,baseline_product,baseline_mode,baseline_tags,role\r\n"
    "VM,'=1+1,audit,a\\=b=c\\;d; policy=tuned,ab,/,rate,concurrency=10,requests/s,higher,true,1.234,200.0,1,1,0.6,,,"
    "single-run,,none,,,test\r\n"
    "VM,'=1+1,audit,a\\=b=c\\;d; policy=tuned,ab,/,errors,concurrency=10,%,none,false,5.0,0.0,1,1,,,,,,none,,,test\r\n"
    "VM,B,,,ab,/,rate,concurrency=10,requests/s,higher,true,150.0,200.0,1,1,75,,,single-run,,none,,,test\r\n"
    "PC,B,,,ab,/,rate,concurrency=10,requests/s,higher,true,90.0,,1,0,,,,,no-baseline,,,,test\r\n"
)


def test_the_export_gives_each_run_and_its_baseline_once():
    reading = read_table(EXPORT)
    assert reading.problems == []
    assert [(r.tags, [m.value for m in r.measurements]) for r in reading.records] == [
        ({"hardware": "VM", "product": "none"}, [200, 0]),
        ({"hardware": "VM", "product": "=1+1", "mode": "audit", "a=b": "c;d", "policy": "tuned"}, [1.234, 5]),
        ({"hardware": "VM", "product": "B"}, [150]),
        ({"hardware": "PC", "product": "B"}, [90]),
    ]
    assert rows(reading, "metric", "load", "primary")[:2] == [
        ("rate", (("concurrency", "10"),), True),
        ("errors", (("concurrency", "10"),), False),
    ]


def test_text_that_goes_with_the_test_does_not_tear_runs_apart():
    reading = read_table("Test,Area,None,EDR\nbuild,CPU,1,2\ncopy,Disk,3,4\n", unit="s")
    assert tags(reading) == [{"product": "None"}, {"product": "EDR"}]
    assert "'Area'" in reading.problems[0].message


def test_names_that_look_alike_are_one():
    reading = read_table(
        "product,test,value\nEDR one,a,1\nＥＤＲ\u00a0one\0,b,2\n\x1b[32mEDR one\x1b[0m,c,3\n", unit="s"
    )
    assert tags(reading) == [{"product": "EDR one"}]


def test_the_unit_column_belongs_to_the_value():
    reading = read_table("product,test,value,unit,n,memory (MB),Memory (MB/s)\nA,copy,80,s,5,300,9\n")
    assert rows(reading, "metric", "unit", "better", "primary") == [
        ("value", "s", "lower", True),
        ("n", "", "none", False),
        ("memory used", "MB", "none", False),
        ("Memory", "MB/s", "higher", False),
    ]


def test_a_column_of_percentages_is_no_product():
    reading = read_table("Test,None,AV,AV,AV vs None\nbuild (s),10,1分2秒,620%,6.2\n")
    assert (tags(reading), rows(reading, "value")) == ([{"product": "None"}, {"product": "AV"}], [(10,), (62,)])


@pytest.mark.parametrize(
    "header",
    [
        "Test,Read,,Write,\n,Defender off,Real-time scan,Defender off,Real-time scan\nx,1,2,3,4\n",
        "Test,Defender off,,Real-time scan,\n,Read,Write,Read,Write\nx,1,3,2,4\n",
    ],
)
def test_the_baseline_shows_which_row_of_a_header_holds_the_products(header):
    reading = read_table(header, unit="s")
    assert tags(reading) == [{"product": "Defender off"}, {"product": "Real-time scan"}]
    assert rows(reading, "test", "value") == [("x Read", 1), ("x Write", 3), ("x Read", 2), ("x Write", 4)]


@pytest.mark.parametrize(("names", "tag"), [("Run 1,Run 2", "repeat"), ("Laptop,Server", "hardware")])
def test_the_other_row_of_a_header_may_hold_a_tag(names, tag):
    reading = read_table(f"Test,None,,EDR,\n,{names},{names}\nx,1,2,3,4\n", unit="s")
    assert [(each["product"], tag in each) for each in tags(reading)] == [("None", True)] * 2 + [("EDR", True)] * 2


@pytest.mark.parametrize(
    ("columns", "counted"),
    [
        ("Build time (s),Boot time (s),Copy (MB/s)", ["Build time", "Boot time", "Copy"]),
        ("ビルド時間 (秒),起動時間 (秒),コピー速度 (MB/s)", ["ビルド時間", "起動時間", "コピー速度"]),
        ("Read (MB/s),Read latency (ms),Write (MB/s)", ["Read", "Write"]),
        ("Mean response time (ms),p99 latency (ms),Throughput (req/s)", ["results"]),
    ],
)
def test_each_benchmark_among_the_columns_counts(columns, counted):
    reading = read_table(f"Product,{columns}\nNone,11,23,37\nEDR,17,29,31\n")
    assert [m.test for m in reading.records[0].measurements if m.primary] == counted


@pytest.mark.parametrize("heading", ["Environment", "Machine", "Instance type", "測定環境", "장비"])
def test_a_column_of_machines_is_the_hardware(heading):
    across = read_table(f"{heading},Test,None,EDR\nsmall,x,1,2\nlarge,x,3,4\n", unit="s")
    down = read_table(f"{heading},Product,Time\nsmall,None,1\nsmall,EDR,2\nlarge,None,3\nlarge,EDR,4\n", unit="s")
    for reading in (across, down):
        assert [(each["hardware"], each["product"]) for each in tags(reading)] == [
            (machine, product) for machine in ("small", "large") for product in ("None", "EDR")
        ]


def test_an_environment_that_names_a_baseline_is_the_product():
    reading = read_table("Environment,Time (s)\nNo AV,1\nDefender,2\n")
    assert tags(reading) == [{"product": "No AV"}, {"product": "Defender"}]


@pytest.mark.parametrize("name", ["TPS", "Max TPS", "Orders per second", "総合スコア", "초당 처리 건수", "Throughput"])
def test_a_rate_or_a_score_is_better_higher(name):
    assert rows(read_table(f"Test,None,EDR\n{name},90,70\n"), "better") == [("higher",)] * 2


@pytest.mark.parametrize("name", ["Impact score", "Page faults per second"])
def test_a_rate_or_a_score_of_something_unwanted_is_asked_about(name):
    assert read_table(f"Test,None,EDR\n{name},90,70\n").questions


def test_a_column_that_is_left_out_has_its_reason():
    reading = read_table("Test,None,EDR,Target,Change,Area\nx,1 s,2 s,3 s,+100%,CPU\ny,2 s,3 s,4 s,+50%,Disk\n")
    assert reading.problems[0].message == (
        "columns left out: 'Target' (a target, not a result), 'Change' (it compares other figures),"
        " 'Area' (it describes the test); to read one, give it a role, as in --column Area=tag"
    )


def test_a_range_is_refused_as_one():
    reading = read_table("Test,None,EDR\nx,4 s,5.5-9 s\ny,2 s,<3 s\n")
    assert tags(reading) == [{"product": "None"}]
    assert ["is a range, not one figure" in problem.message for problem in reading.problems] == [True, True]


@pytest.mark.parametrize(("cell", "value"), [("1.2万", 12_000), ("3만 req/s", 30_000), ("1,200万件", 12_000_000)])
def test_figures_in_myriads(cell, value):
    assert rows(read_table(f"Test\tNone\nx\t{cell}\n", better="higher"), "value") == [(value,)]


def test_percentiles_are_metrics_of_one_test_and_the_median_counts():
    reading = read_table("Percentile,None,EDR\nP10,1,2\nP50 (median),3,4\nP99,7,9\n", unit="ms")
    assert [m.value for m in reading.records[0].measurements if m.primary] == [3]


@pytest.mark.parametrize(("metric", "name"), [("Error rate", "error rate"), ("CPU", "CPU busy")])
def test_brackets_may_name_the_sides_of_one_metric(metric, name):
    reading = read_table(f"Load,{metric} (no WAF),{metric} (with WAF)\n100 req/s,1%,2%\n200 req/s,3%,5%\n")
    assert tags(reading) == [{"product": "no WAF"}, {"product": "with WAF"}]
    assert rows(reading, "load", "metric", "value")[-1] == ((("load", "200 req/s"),), name, 5)


def test_a_signed_figure_is_a_change_and_no_result():
    reading = read_table("Test,None,EDR\nx,10 ms,12 ms\ny,-,+3 ms\n")
    assert rows(reading, "value") == [(10,), (12,)]
    assert "is a change" in reading.problems[0].message


def test_whole_numbers_that_name_the_rows_keep_them_apart():
    reading = read_table("POOL_WORKERS,Time (ms)\n1,208\n2,132\n4,90\n", layout="records")
    assert rows(reading, "load") == [((("pool workers", count),),) for count in "124"]


def test_a_products_times_are_no_ratio_of_the_others():
    reading = read_table("Test,None,A,B\nx,20 s,31 s,55 s\ny,40 s,58 s,45 s\nz,50 s,88 s,76 s\n")
    assert [each["product"] for each in tags(reading)] == ["None", "A", "B"]


def test_the_mark_of_a_note_is_no_part_of_a_name():
    assert tags(read_table("Test,None [1],EDR※2\nx,1 s,2 s\n")) == [{"product": "None"}, {"product": "EDR"}]


@pytest.mark.parametrize(("first", "second"), [("mean", "median"), ("cold", "warm")])
def test_names_that_differ_only_in_brackets_are_no_repeats(first, second):
    reading = read_table(f"Metric,None\nTime ({first}),4 ms\nTime ({second}),3 ms\n")
    assert [len(record.measurements) for record in reading.records] == [2]


@pytest.mark.parametrize("heading", ["Product", "構成"])
def test_products_in_the_rows_are_not_looked_for_in_a_header_of_two_rows(heading):
    reading = read_table(f"{heading},Scan,,Boot,\n,MB/s,IOPS,MB/s,IOPS\nNone,50,91,43,77\nEDR,41,72,29,51\n")
    assert tags(reading) == [{"product": "None"}, {"product": "EDR"}]
    assert [(m.test, m.value, m.unit) for m in reading.records[1].measurements if m.primary] == [
        ("Scan", 41, "MB/s"),
        ("Boot", 29, "MB/s"),
    ]


@pytest.mark.parametrize("modes", [("On access", "On demand"), ("Off", "On")])
def test_products_stand_over_their_modes(modes):
    reading = read_table(f"Test,Sophos,,Trend,\n,{','.join(modes * 2)}\nx,1,2,3,4\n", unit="s")
    assert tags(reading) == [{"product": product, "mode": mode} for product in ("Sophos", "Trend") for mode in modes]


def test_a_product_that_mostly_failed_keeps_its_one_result():
    reading = read_table("Test,None,EDR\nx,1 s,unsupported\ny,2 s,unsupported\nz,3 s,5 s\n")
    assert rows(reading, "test", "value")[-1] == ("z", 5)


def test_a_baseline_in_percent_is_no_comparison():
    reading = read_table("Test,Before,After\nCPU use,12%,19%\nBoot,-,3 s\n")
    assert tags(reading) == [{"product": "Before"}, {"product": "After"}]


def test_products_are_known_though_their_first_figures_are_of_different_rows():
    reading = read_table("Metric,Before,After\nHeap,-,20 MB\nWait time,300 ms,27 ms\n")
    assert {each["product"] for each in tags(reading)} == {"Before", "After"}


def test_a_comparison_with_the_baseline_is_not_the_baseline():
    reading = read_table("Set-up,Mean time (us),vs baseline\nBaseline,5.2,-\nProbe,7.8,1.5x\n")
    assert tags(reading) == [{"product": "Baseline"}, {"product": "Probe"}]


@pytest.mark.parametrize(
    ("heading", "good", "bad", "kind"),
    [("exit_code", "0", "2", "failed"), ("How", "ok", "timed out", "timeout"), ("success", "true", "false", "failed")],
)
def test_a_row_whose_status_is_a_failure_gives_no_figure(heading, good, bad, kind):
    reading = read_table(f"product,test,time_s,{heading}\nnone,a,10,{good}\nedr,a,0.2,{bad}\n")
    assert tags(reading) == [{"product": "none"}, {"product": "edr"}]
    assert rows(reading, "metric", "role") == [("time", "test"), (kind, "failure")]


def test_a_remark_stays_with_its_row_and_parts_no_repeats():
    reading = read_table("Product,Boot (s),Comments\nNone,10,\nEDR,12,Mail hung\nEDR,13,\n")
    assert tags(reading) == [{"product": "None"}, {"product": "EDR"}, {"product": "EDR"}]
    assert [(each.text, each.line) for each in reading.remarks] == [("Mail hung", 3)]


@pytest.mark.parametrize(
    "days",
    [("2026-04-03T08:00:11Z", "2026-04-04 09:10"), ("03/04/2026", "04/04/2026"), ("2026年4月3日", "2026年4月4日")],
)
def test_a_column_of_dates_gives_the_day(days):
    reading = read_table("When,Product,Boot (s)\n{},None,10\n{},EDR,12\n".format(*days))
    assert [each["date"] for each in tags(reading)] == ["2026-04-03", "2026-04-04"]


@pytest.mark.parametrize("names", ["Clean (s),Incremental (s)", "Full build (s),No-op build (s)"])
def test_an_everyday_word_does_not_make_products_of_tests(names):
    reading = read_table(f"Name,{names}\nWren,100,2\nPlover,120,2.5\n")
    assert not reading.records and reading.questions[0].choices[0].answer == "Wren"


def test_a_product_is_not_dropped_for_its_name_and_its_slowness():
    reading = read_table("Test,None,Deep Impact,Wren,Wren overhead\na (s),10,45,12,3\nb (s),20,95,25,1\n")
    assert [each["product"] for each in tags(reading)] == ["None", "Deep Impact", "Wren"]


@pytest.mark.parametrize("names", ["CPU (s),Memory (s),Disk (s)", "CPU test (s),Memory test (s),Disk test (s)"])
def test_a_timed_test_of_the_cpu_is_no_resource_use(names):
    reading = read_table(f"Product,{names}\nNone,10,5,15.5\nEDR,12,7,19.1\n")
    assert rows(reading, "better", "primary") == [("lower", True)] * 6


def test_a_harnesss_file_under_a_given_product_has_tests_and_no_products():
    text = "job,host_tool,stamp,cmd,wall_ms,cpu_ms\n" + "".join(
        f"{job},wren,2026-04-03T08:0{n}:00Z,run {job},{100 + n},{50 + n}\n" for n, job in enumerate(("ash", "elm"))
    )
    reading = read_table(text.replace("job,", "scenario_id,"), product="Wren")
    assert tags(reading) == [{"date": "2026-04-03"}]
    assert [(m.test, m.value) for m in reading.records[0].measurements if m.primary] == [("ash", 100), ("elm", 101)]
