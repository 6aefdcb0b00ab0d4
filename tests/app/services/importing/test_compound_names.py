"""Names that say several things are read by their shape, in folders and in files alike."""

from dataclasses import replace
from pathlib import Path

import pytest

from app.services.importing.drafts import ImportDraft
from app.services.importing.plans import ImportOptions, plan_import, store
from domain.study import Study
from importers import Document

LOG = "This is ApacheBench, Version 2.3 \nDocument Path: /{page}\nRequests per second: {figure}.25 [#/sec] (mean)\n"
NO_TEST = "Run,Time (s)\n1,{figure}.5\n"


def draft_of(paths, baseline="", text=LOG, study=None):
    """`paths` have "|" between them. After a "?" comes the page that a log states."""
    parts = [each.partition("?") for each in paths.split("|")]
    documents = [
        Document.of(f"in/{path}.txt", text.format(figure=100 + n, page=page or "a").encode())
        for n, (path, _, page) in enumerate(parts)
    ]
    draft = ImportDraft.of(study or Study(), documents, paths=[Path("in")])
    return replace(draft, options=ImportOptions({"product": baseline}, baseline=True)) if baseline else draft


def conditions(draft):
    """For each run its product, then its other tags and its load, however they are spelled."""
    found = []
    for run in draft.plan()[0].runs:
        others = [value for key, value in sorted(run.tags.items()) if key not in ("product", "repeat", "date")]
        loads = [value for _, value in run.record.measurements[0].load]
        found.append(":".join([run.tags.get("product", ""), *others, *loads]).casefold().replace("-", " "))
    return "|".join(found)


def names_of_tests(draft):
    return "|".join(run.named_record.measurements[0].test for run in draft.plan()[0].runs)


def warnings(draft):
    return " ".join(each.message for each in draft.plan()[0].problems)


@pytest.mark.parametrize("ending", ["", "/out"], ids=["files", "folders"])
@pytest.mark.parametrize(
    ("names", "baseline", "wanted"),
    [
        # What all share
        ("fioLogs_host|fioLogs_qemu_none|fioLogs_qemu_all", "host", "host|qemu none|qemu all"),
        ("fioLogs_host|fioLogs_wren|fioLogs_kite", "", "host|wren|kite"),
        ("my-db-stock-heavy|my-db-ebpf-active-heavy", "stock", "stock|ebpf active"),
        (
            "cni-3.16.hwe|cni-3.16-wg.hwe|cni-3.16.ga|cni-3.16-wg.ga",
            "cni-3.16",
            "cni 3.16:hwe|cni 3.16 wg:hwe|cni 3.16:ga|cni 3.16 wg:ga",
        ),
        # Loads
        ("runc(50)|runc(70)|runsc(50)|runsc(70)|runsc(90)", "", "runc:50|runc:70|runsc:50|runsc:70|runsc:90"),
        ("none_1|none_2|none_4|wren_1|wren_2|wren_4", "", "none:1|none:2|none:4|wren:1|wren:2|wren:4"),
        ("none_threads_1|none_threads_2|wren_threads_1", "", "none:1|none:2|wren:1"),
        ("none_iter_32|none_iter_64|wren_iter_32", "", "none:32|none:64|wren:32"),
        ("none_1000|wren_5000", "none", "none:1000|wren:5000"),
        ("none_2026-03-01_1000|none_2026-03-01_2000|wren_2026-03-02_1000", "", "none:1000|none:2000|wren:1000"),
        ("gold-100|gold-300|wren-300-rps", "gold", "gold:100|gold:300|wren rps:300"),
        # Repeats and noise
        ("none_1|none_2|none_3|none_5|wren_1", "", "none|none|none|none|wren"),
        ("none1|none2|wren1|wren2|NOD32", "", "none|none|wren|wren|nod32"),
        ("gold_ISQOJ3ed|gold_id1vo4SW|wren_qklGYX9W", "", "gold|gold|wren"),
        ("gold_4417|gold_9823|wren_1276", "", "gold|gold|wren"),
        ("none_1767225601|none_1767229907|wren_1767225601", "", "none|none|wren"),
        ("none_0b7e6a52-9c1d-4f3e-8a55-0d2f6c7b1e90|wren", "", "none|wren"),
        # Numbers that are no repeats
        ("none_1|none_2|Vendor 1|Vendor 2", "", "none|none|vendor 1|vendor 2"),
        ("none_1|none_2|wren-7|wren-8", "none", "none:1|none:2|wren:7|wren:8"),
        ("none_node_1|none_node_2|wren_node_1", "", "none:node 1|none:node 2|wren:node 1"),
        ("gold_2019|gold_2022|wren_2019", "gold", "gold:2019|gold:2022|wren:2019"),
        ("none_win10x64|none_win11x64", "", "none:win10x64|none:win11x64"),
        ("chain_0|chain_1|chain_2", "chain 0", "chain 0|chain 1|chain 2"),
        # A second axis
        (
            "zip_gold|big-zip_gold|zip_wren-pro|big-zip_wren-pro",
            "gold",
            "gold:zip|gold:big zip|wren pro:zip|wren pro:big zip",
        ),
        ("gold_aa|gold_bb|wren_aa|wren_cc", "gold", "gold:aa|gold:bb|wren:aa|wren:cc"),
        ("none_A|none_B|wren_A|wren_B", "", "none:a|none:b|wren:a|wren:b"),
        ("aa_gold?1|bb_gold?2|aa_wren?1|bb_wren?2", "", "gold|gold|wren|wren"),
        ("aa_no_kite_x|aa_wren_x|bb_no_kite_x|bb_wren_x", "", "no kite:aa|wren:aa|no kite:bb|wren:bb"),
    ],
)
def test_the_parts_of_names(names, baseline, wanted, ending):
    paths = "|".join(name.replace("?", f"{ending}?") if "?" in name else name + ending for name in names.split("|"))
    draft = draft_of(paths, baseline)
    # The second preview reads files with what the first took from their names.
    assert [conditions(draft) for _ in range(2)] == [wanted] * 2


@pytest.mark.parametrize(
    ("paths", "wanted"),
    [
        ("none/zip|none/sort|wren/zip|wren/sort", "none:zip|none:sort|wren:zip|wren:sort"),
        ("none/zip?1|none/sort?2|wren/zip?1|wren/sort?2", "none|none|wren|wren"),
        ("none/zip|none/sort|wren/wr_zip|wren/wr_sort", "none:zip|none:sort|wren:zip|wren:sort"),
        ("none/log-a|none/log-b|wren/log-a", "none|none|wren"),
        ("none/monday|none/tuesday|wren/friday", "none|none|wren"),
        ("none/10_run1/a|none/50_run1/a|wren/10_run1/a", "none:10|none:50|wren:10"),
        ("none/10_20260301/a|none/50_20260301/a|wren/10_20260302/a", "none:10|none:50|wren:10"),
        ("none/417/a|none/982/a|wren/127/a", "none|none|wren"),
        ("none/x9Qk2LpA/a|none/b7TTz0qM/a|wren/Rr4mW1cE/a", "none|none|wren"),
        ("10/none/200/a|50/none/300/a|10/wren/200/a", "none:10 200|none:50 300|wren:10 200"),
        ("day1/none_100|day1/wren_100|day2/none_200|day2/wren_200", "none:100|wren:100|none:200|wren:200"),
    ],
)
def test_names_at_several_levels(paths, wanted):
    assert conditions(draft_of(paths)) == wanted


@pytest.mark.parametrize(
    ("paths", "wanted"),
    [
        ("none/zip_1|none/zip_2|wren/wren_zip_1", "Zip|Zip|Zip"),
        ("none/run1|none/run2|wren/run1", "Test|Test|Test"),
        ("none/zip|wren/sort", "zip|sort"),
        ("none/copy_1GB|none/copy_9GB|wren/copy_1GB", "copy_1GB|copy_9GB|copy_1GB"),
        ("boot_none_4417|boot_wren_9823", "Boot|Boot"),
    ],
)
def test_a_table_without_a_test_is_called_after_what_its_name_says_of_the_work(paths, wanted):
    assert names_of_tests(draft_of(paths, text=NO_TEST)) == wanted


def test_a_later_delivery_of_one_product_meets_the_first(workspace):
    store(workspace, draft_of("fioLogs_none/zip|fioLogs_none/sort|fioLogs_wren/zip|fioLogs_wren/sort").plan()[0])
    later = draft_of("fioLogs_wren_1/zip|fioLogs_wren_2/sort", text=f"{LOG}\n", study=workspace.study())
    assert (conditions(later), warnings(later)) == ("wren:zip|wren:sort", "")


def test_the_other_half_of_the_names_can_be_picked_as_the_baseline():
    draft = draft_of("aa_gold|aa_wren|bb_gold|bb_wren")
    assert (("product", "Gold"),) in draft.plan()[1].baseline_choices
    picked = replace(draft, baseline=(("product", "Gold"),))
    assert (conditions(picked), picked.plan()[0].baseline) == ("gold:aa|wren:aa|gold:bb|wren:bb", picked.baseline)


def test_the_named_baseline_is_found_in_files_under_a_folder_that_sounds_like_one():
    assert (
        conditions(draft_of("none/gold|none/wren|all/gold|all/wren", "gold")) == "gold:none|wren:none|gold:all|wren:all"
    )


def test_a_baseline_that_is_not_found_is_not_replaced():
    draft = replace(draft_of("none/a|wren/a"), baseline=(("product", "gold"),))
    assert draft.plan()[0].baseline == ()
    assert "the baseline 'gold' is not among 'none' and 'wren'" in warnings(draft)


def test_the_picked_baseline_follows_a_rename():
    draft = replace(draft_of("none/a|gold/a"), baseline=(("product", "gold"),)).with_name("product", "gold", "Image")
    assert draft.plan()[0].baseline == (("product", "Image"),)


def test_the_named_baseline_is_not_merged_into_a_product():
    assert conditions(draft_of("gold/a?1|gold agent/a?2", "gold")) == "gold|gold agent"


def test_a_mistyped_baseline_is_told_of():
    assert "if it is one of 'gold' and 'wren'" in warnings(draft_of("gold/a|wren/a", "glod"))


def test_a_product_that_meets_no_baseline_is_told_of():
    assert warnings(draft_of("none/a?1|wren/a?1|kite/a?2")).startswith("'kite' cannot be compared")


@pytest.mark.parametrize(("stem", "baseline"), [("Without Wren", ""), ("Gold", "Gold")])
def test_numbered_copies_of_the_baseline_are_its_repeats(stem, baseline):
    table = f"Product,Boot (s)\n{stem} 1,4.1\n{stem} 2,4.3\nWren 0.8,5.1\nWren light,5.9\n"
    draft = draft_of("times", baseline, table)
    assert [run.tags["product"] for run in draft.plan()[0].runs] == [stem, stem, "Wren 0.8", "Wren light"]
    assert (draft.plan()[0].baseline, warnings(draft)) == ((("product", stem),), "")


def test_products_that_ran_side_by_side_are_not_offered_a_merge():
    assert list(draft_of("runsc/a|runsc-kvm/a").plan()[1].proposals) == []


def test_a_process_number_that_comes_twice_is_no_load():
    numbers = [4417 + 131 * n for n in range(20)]
    paths = [*(f"none_{number}" for number in numbers[:11]), *(f"wren_{number}" for number in numbers[10:])]
    assert set(conditions(draft_of("|".join(paths))).split("|")) == {"none", "wren"}


def test_the_named_baseline_is_one_of_the_products_that_a_log_suggests():
    bars = "".join(f"    {name} ..... 4{n}.50 |=====\n" for n, name in enumerate(["Gold 1", "Wren", "Gold 2"]))
    draft = draft_of("pts", "Gold", f"    SQLite 3.30.1\n    Seconds < Lower Is Better\n{bars}")
    for plan in (draft.plan()[0], plan_import(draft.documents, draft.options)):
        assert sorted(run.tags["product"] for run in plan.runs) == ["Gold", "Gold", "Wren"]


@pytest.mark.parametrize(
    ("paths", "baseline", "wanted"),
    [
        ("none|wren_1|wren_2", "", "none|wren|wren"),
        ("none_first|none_second|wren_first", "", "none|none|wren"),
        ("host1|host2|wren1", "host", "host|host|wren"),
        (
            "aa_no_av_x|aa_wren_x|bb_no_av_x|bb_wren_x|cc_no_av_x|cc_wren_x|spare",
            "",
            "no av:aa|wren:aa|no av:bb|wren:bb|no av:cc|wren:cc|spare",
        ),
        ("qemu_none|qemu_all|clh_none|clh_all|spare", "", "qemu none|qemu all|clh none|clh all|spare"),
        ("gold_zip|gold_zip_big|wren_zip|wren_zip_big", "gold", "gold:zip|gold:zip big|wren:zip|wren:zip big"),
        (
            "gold_50_aa|gold_70_aa|gold_50_bb|wren_50_aa|wren_70_aa|wren_50_bb",
            "",
            "gold:aa:50|gold:aa:70|gold:bb:50|wren:aa:50|wren:aa:70|wren:bb:50",
        ),
        ("laptop_wren|laptop_kite|server_wren|server_kite", "", "wren:laptop|kite:laptop|wren:server|kite:server"),
        ("gold_1|gold_2|gold_1000|gold_2000", "", "gold 1|gold 2|gold 1000|gold 2000"),
        ("Acme baseline/a|Acme tuned/a", "", "acme baseline|acme tuned"),
        ("none_on-access/a|wren_on-access/a", "", "none:on access|wren:on access"),
        (
            "aws/none_vm1/a|aws/none_vm2/a|aws/wren_vm1/a|gcp/none_vm1/a",
            "",
            "none:aws vm1|none:aws vm2|wren:aws vm1|none:gcp vm1",
        ),
        (
            "wren_tuned_1/a|wren_tuned_2/a|kite_tuned_1/a|kite_tuned_2/a",
            "",
            "wren tuned|wren tuned|kite tuned|kite tuned",
        ),
        ("gold_50|gold_70|wren_50|wren-pro_x_90", "gold", "gold:50|gold:70|wren:50|wren pro x:90"),
        ("gold_a1b_5|gold_a1b_9|wren_cd_7", "gold", "gold:5|gold:9|wren cd:7"),
        ("gold_aa|gold_big_aa|wren_aa|wren_big_aa", "gold", "gold:aa|gold:big aa|wren:aa|wren:big aa"),
        ("gold_x|wren|kite", "gold", "gold|wren|kite"),
        ("aa_xx|aa_yy|bb_zz|bb_ww|cc_xx", "", "aa xx|aa yy|bb zz|bb ww|cc xx"),
        ("none/workload-a|none/workload-b|wren/workload-a", "", "none:a|none:b|wren:a"),
        ("none_c10|wren_c10", "", "none:10|wren:10"),
        ("gold_1000|wren_1000", "gold", "gold|wren"),
        ("gold_1|gold_2|wren_7|wren_8", "gold", "gold:1|gold:2|wren:7|wren:8"),
        ("gold_311|gold_312|wren_407", "gold", "gold|gold|wren"),
        ("gold_3|wren_7", "gold", "gold|wren"),
        ("none/11|none/12|wren/17", "", "none|none|wren"),
        ("gold_4096|gold_8192|wren_16384", "gold", "gold:4096|gold:8192|wren:16384"),
        ("gold_100000000|gold_268435456|wren_100000000", "gold", "gold:100000000|gold:268435456|wren:100000000"),
        ("x9Qk2LpA|b7TTz0qM", "x9Qk2LpA", "x9qk2lpa|b7ttz0qm"),
        ("no_product_1|no_product_2|wren_1", "", "no product|no product|wren"),
        ("none_vm1|none_vm2|wren_vm1", "", "none:vm1|none:vm2|wren:vm1"),
        ("web-1/a|web-2/a|db-1/a|db-2/a", "", ":web 1|:web 2|:db 1|:db 2"),
        ("Wren 1/a|Wren 2/a|Kite 1/a|Kite 2/a", "", "wren 1|wren 2|kite 1|kite 2"),
        ("none_big_server/a|wren_big_server/a", "", "none:big server|wren:big server"),
        ("none/100/a|wren/200/a", "", "none:100|wren:200"),
        ("100/a|200/a", "", "100|200"),
        ("0/a|1/a|2/a", "0", "0|1|2"),
        ("build|copy", "", "|"),
        ("acme-light/a|acme-heavy/a", "", "acme light|acme heavy"),
        ("cni-3.16-a/x|cni-3.16-b/x|none/x", "", "cni 3.16 a|cni 3.16 b|none"),
        (
            "tokyo/aa/gold|tokyo/aa/wren|osaka/aa/gold|osaka/aa/wren",
            "gold",
            "gold:tokyo:aa|wren:tokyo:aa|gold:osaka:aa|wren:osaka:aa",
        ),
    ],
)
def test_names_that_could_be_read_in_two_ways(paths, baseline, wanted):
    assert conditions(draft_of(paths, baseline)) == wanted


@pytest.mark.parametrize("change", ["7.21", "new_engine"])
def test_what_a_later_deliverys_names_share_may_be_what_changed(workspace, change):
    store(workspace, draft_of("none/a|wren/a").plan()[0])
    later = draft_of(f"wren_{change}_1/a|wren_{change}_2/a", text=f"{LOG}\n", study=workspace.study())
    assert all(run.tags != {"product": "wren"} for run in later.plan()[0].runs)


def test_products_are_spelled_in_the_style_of_the_named_baseline():
    assert [run.tags["product"] for run in draft_of("runc|runsc-kvm", "runc").plan()[0].runs] == ["runc", "runsc-kvm"]


@pytest.mark.parametrize(("rests", "tag"), [(("audit", "block"), "mode"), (("aa", "bb"), "hardware")])
@pytest.mark.parametrize("ending", ["", "/out"])
def test_the_role_of_a_second_axis(rests, tag, ending):
    draft = draft_of("|".join(f"{product}_{rest}{ending}" for product in ("gold", "wren") for rest in rests), "gold")
    assert {run.tags[tag].casefold() for run in draft.plan()[0].runs} == set(rests)
