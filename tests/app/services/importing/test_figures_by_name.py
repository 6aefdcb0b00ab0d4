"""From the names of timed logs to the percent that a client reads."""

from pathlib import Path

import pytest

from app.services.importing.drafts import ImportDraft
from app.services.importing.plans import ImportOptions, store
from domain.compare import compare
from domain.study import Study
from importers import Document


def draft_of(seconds, **baseline):
    """`seconds` has the time of each log, by its path."""
    documents = [
        Document.of(f"in/{path}.txt", f"real {own}.00\nuser {n}.50\nsys 0.10\n".encode())
        for n, (path, own) in enumerate(seconds.items())
    ]
    return ImportDraft(Study(), documents, (), [Path("in")], ImportOptions(baseline, baseline=bool(baseline)))


def figures(workspace, draft):
    """The product, test, load, percent and number of runs of each result."""
    store(workspace, draft.plan()[0])
    return sorted(
        (
            row.condition.product,
            row.pool.measurement.test,
            *(value for _, value in row.pool.measurement.load),
            row.percent and round(row.percent),
            row.pool.n,
        )
        for row in compare(workspace.study()).rows
        if row.primary
    )


OWN_OFF = {("Heron", "off"): 100, ("Heron", "on"): 125, ("Plover", "off"): 200, ("Plover", "on"): 400}


@pytest.mark.parametrize("given", [{}, {"mode": "off"}])
@pytest.mark.parametrize("layout", ["{}/{}/{}", "{}_{}_{}", "{}_{}/{}", "{1}/{0}/{2}", "{}/{}_{}"])
def test_each_product_is_set_against_its_own_off_runs(workspace, layout, given):
    draft = draft_of({layout.format(*side, n): own for side, own in OWN_OFF.items() for n in (1, 2)}, **given)
    _, preview = draft.plan()
    assert dict(preview.baseline) in ({"mode": "off"}, {"mode": "Off"})
    assert preview.baseline in preview.baseline_choices
    assert figures(workspace, draft) == [("Heron", "Timed command", 80, 2), ("Plover", "Timed command", 50, 2)]


def test_products_may_have_their_own_words_for_off(workspace):
    draft = draft_of({"Heron/off/1": 100, "Heron/on/1": 125, "Plover/disabled/1": 200, "Plover/on/1": 400})
    assert figures(workspace, draft) == [("Heron", "Timed command", 80, 1), ("Plover", "Timed command", 50, 1)]


def test_another_products_off_runs_do_not_stand_in(workspace):
    seconds = {f"{name}/{mode}/{job}": own for (name, mode), own in OWN_OFF.items() for job in ("build", "unzip")}
    del seconds["Plover/off/unzip"]
    found = figures(workspace, draft_of(seconds))
    assert found[1:] == [("Heron", "Unzip", 80, 1), ("Plover", "Build", 50, 1), ("Plover", "Unzip", None, 1)]


def trial(*layouts):
    """Logs of "none", and of a Heron that keeps 80 % of its speed."""
    return {layout.format(name): own for name, own in (("none", 100), ("Heron", 125)) for layout in layouts}


@pytest.mark.parametrize("warm_up", ["{}/build_warmup", "{}/warm-up/build_1", "warmup/{}/build_1", "{}/BuildWarmUp"])
def test_warm_ups_are_left_out_and_told_of(workspace, warm_up):
    draft = draft_of(trial("{}/build_1", "{}/build_2") | dict.fromkeys(trial(warm_up), 300), product="none")
    (proposal,) = draft.plan()[1].proposals
    assert proposal.text.startswith("Leave out 2 warm-up files: ")
    assert len(draft.with_proposal(proposal, False).plan()[0].runs) == 6
    assert figures(workspace, draft) == [("Heron", "Build", 80, 2)]


@pytest.mark.parametrize("layouts", [("{}/warmup_1", "{}/warmup_2"), ("{}/warmup/1", "{}/no-warmup/1")])
def test_a_warm_up_that_is_the_test_or_a_setting_stays(layouts):
    assert len(draft_of(trial(*layouts)).plan()[0].runs) == 4


@pytest.mark.parametrize("ending", ["", "/out"], ids=["files", "folders"])
def test_a_round_time_of_day_is_no_load(workspace, ending):
    stamps = {"none_20260312-{}0000": 100, "Heron_20260312-{}0100": 125}
    draft = draft_of({name.format(hour) + ending: own for name, own in stamps.items() for hour in (11, 12)})
    assert figures(workspace, draft) == [("Heron", "Timed command", 80, 2)]


def test_round_numbers_after_a_date_are_still_loads(workspace):
    draft = draft_of(trial("{}_20260312_100000", "{}_20260312_200000"))
    assert [row[2:] for row in figures(workspace, draft)] == [("100000", 80, 1), ("200000", 80, 1)]


@pytest.mark.parametrize(
    ("layouts", "wanted"),
    [
        ("{}_build_r1|{}_build_r2", [("Build", 80, 2)]),
        ("{}/build-j1|{}/build-j2", [("Build", "1", 80, 1), ("Build", "2", 80, 1)]),
        ("{}/build-j1.1|{}/build-j1.2|{}/build-j4.1|{}/build-j4.2", [("Build", "1", 80, 2), ("Build", "4", 80, 2)]),
        ("{}/Build_a|{}/Build_b|{}/Build_c", [("Build", 80, 3)]),
        ("{}/Copy_c|{}/Copy_d", [("Copy c", 80, 1), ("Copy d", 80, 1)]),
        ("{}|{} (2)|{} - Copy", [("Timed command", 80, 3)]),
        ("{} - Build|{} - Copy", [("Build", 80, 1), ("Copy", 80, 1)]),
        ("Build box/{}/1|laptop/{}/1", [("Timed command", 80, 1)] * 2),
        (
            "agent={}/size=4k/seed=367/t|agent={}/size=4k/seed=458/t|agent={}/size=1G/seed=99/t",
            [("Timed command", "1G", 80, 1), ("Timed command", "4k", 80, 2)],
        ),
    ],
)
def test_repeats_are_pooled_and_tests_and_loads_kept_apart(workspace, layouts, wanted):
    draft = draft_of(trial(*layouts.split("|")), product="none")
    assert figures(workspace, draft) == [("Heron", *row) for row in wanted]


def test_capitals_alone_may_part_the_words(workspace):
    sides = {"NoAgent": 100, "Heron": 125}.items()
    seconds = {f"{pc}{name}Run{n}": own for pc in ("Laptop", "Server") for name, own in sides for n in (1, 2)}
    assert figures(workspace, draft_of(seconds, product="NoAgent")) == [("Heron", "Timed command", 80, 2)] * 2


def test_a_product_with_a_version_names_no_test(workspace):
    sides = {"clean": 100, "heron-7.1": 200, "heron-7.2": 125}.items()
    draft = draft_of({f"{name}_try{n}": own for name, own in sides for n in (1, 2)}, product="clean")
    assert figures(workspace, draft) == [("heron-7.1", "Timed command", 50, 2), ("heron-7.2", "Timed command", 80, 2)]
