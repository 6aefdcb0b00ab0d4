"""What the name of a product, a mode or a folder says."""

from itertools import pairwise

import pytest

from domain.importing import names


@pytest.mark.parametrize(
    "name", ["Win11 baseline", "without Kestrel", "Kestrelなし", "no agent only", "Kestrel without agent"]
)
def test_a_baselines_name(name):
    assert names.names_baseline(name)


@pytest.mark.parametrize(
    "name",
    [
        "no exclusions",
        "without scanning",
        "baseline scan",
        "Sophos baseline",
        "no more than two",
        "なし Kestrel",
        "Kestrel large file なし",
        "--",
    ],
)
def test_a_name_that_only_looks_like_a_baselines(name):
    assert not names.names_baseline(name)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("without the Kestrel agent", True), ("No", False), ("Time until the screen turns off", False), ("()", False)],
)
def test_the_side_that_others_are_set_against(name, expected):
    assert names.could_be_baseline(name) is expected


@pytest.mark.parametrize(
    ("name", "bare"),
    [
        ("with Kestrel", "Kestrel"),
        ("Kestrel - Copy", "Kestrel"),
        ("agent-off", "off"),
        ("agent Kestrel", "agent Kestrel"),
        ("Kestrel on", "Kestrel on"),
        ("Kestrel+", "Kestrel+"),
        ("no agent installed", "no agent installed"),
        ("with exclusions", "with exclusions"),
        ("with agent", "with agent"),
    ],
)
def test_the_bare_name(name, bare):
    assert names.undecorated(name) == bare


@pytest.mark.parametrize(
    ("name", "parts"),
    [("Kestrel 7.21", ("Kestrel", "7.21")), ("Kestrel_v7", ("Kestrel", "7")), ("Vendor 2", ("Vendor 2", ""))],
)
def test_the_version_in_a_name(name, parts):
    assert names.without_version(name) == parts


def test_the_more_careful_spelling_ranks_higher():
    spellings = ["ospreyedr", "ospreyEDR", "OspreyEDR", "Osprey EDR"]
    assert all(worse < better for worse, better in pairwise(map(names.care_in_spelling, spellings)))
    assert names.care_in_spelling("OSPREY EDR") == names.care_in_spelling("osprey edr")
    assert names.care_in_spelling("osprey edr") == names.care_in_spelling("ospreyedr")


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("realtime", "scans_on_access"),
        ("On-access scan", "scans_on_access"),
        ("full scan", "scans_on_demand"),
        ("Kestrel realtime", ""),
        ("scan", ""),
    ],
)
def test_the_family_of_a_mode(name, family):
    assert names.mode_family(name) == family
