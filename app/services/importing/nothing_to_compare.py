"""Warns of an import that leaves a product, or all of them, without a comparison."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from app.services.importing.plans import ImportPlan, PlannedRun
from domain.importing.folders import Folder
from domain.study import HARDWARE, PRODUCT, Study, Where, naming
from domain.study.catalogue import name_key
from domain.study.records import Measurement, Problem
from domain.text import wording

_NAME_ANOTHER = "choose it in the preview, or give its name with --baseline --product"


def missing_baseline(rule: Where, runs: Sequence[PlannedRun]) -> Iterator[Problem]:
    """The warning that no run is of the baseline that the user named."""
    if not runs:
        return
    products = _quoted(run.tags[PRODUCT] for run in runs if PRODUCT in run.tags)
    found = f"is not among {products}: {_NAME_ANOTHER}" if products else "names no product: say where with --pattern"
    yield Problem(
        runs[0].source, f"nothing can be compared: the baseline {naming.rule_name(rule)!r} {found}", warning=True
    )


def pooled_as_baseline(plan: ImportPlan, tree: Mapping[str, Folder]) -> Iterator[Problem]:
    """The warning that all runs were given the baseline's name, though their paths would tell products apart."""
    products = {folder.value for folder in tree.values() if folder.role == PRODUCT and not folder.is_left_out}
    if len(products) > 1 and len({run.tags.get(PRODUCT) for run in plan.runs}) == 1:
        said = f"every run is taken as {naming.rule_name(plan.baseline)!r}, so nothing can be compared"
        yield Problem(
            plan.runs[0].source, f"{said}: if it is one of {_quoted(products)}, {_NAME_ANOTHER}", warning=True
        )


def lacking_baselines(plan: ImportPlan, study: Study) -> Iterator[Problem]:
    """The warning for the products that share no hardware, test and load with any run of the baseline."""
    rules = [{key: name_key(value) for key, value in rule} for rule in (plan.baseline, *study.baseline_rules) if rule]
    baseline = []
    products = defaultdict(list)
    for run in plan.runs if rules else ():
        if any(all(name_key(run.tags.get(key, "")) == value for key, value in rule.items()) for rule in rules):
            baseline.append(run)
        elif run.record.measurements:
            products[run.tags.get(PRODUCT, "")].append(run)
    if not products or any(problem.kind == "nothing compares" for problem in plan.problems):
        return
    stored = [run for rule in (plan.baseline, *study.baseline_rules) if rule for run in study.select(rule)]
    if not (baseline or stored):
        return
    offered = {each for run in stored for each in _measured(run.tags, run.measurements, {})}
    given = {**study.engagement.test_names, **plan.test_names}
    offered.update(each for run in baseline for each in _planned(run, given))
    lone = [name for name, own in products.items() if all(offered.isdisjoint(_planned(run, given)) for run in own)]
    if lone:
        said = f"{_quoted(name or 'the runs without a product' for name in lone)} cannot be compared"
        remedy = "correct the tags in the preview, or give --hardware, --test or --pattern"
        reason = "the baseline has none of the same tests on the same hardware and at the same load"
        yield Problem(products[lone[0]][0].source, f"{said}, since {reason}: {remedy}", warning=True)


def _planned(run: PlannedRun, test_names: Mapping[str, str]) -> set[Hashable]:
    if not run.test_names:
        run.take_test_names(test_names)
    return _measured(run.tags, run.record.measurements, run.test_names)


def _measured(tags: Mapping[str, str], own: Iterable[Measurement], test_names: Mapping[str, str]) -> set[Hashable]:
    hardware = name_key(tags.get(HARDWARE, ""))
    return {(hardware, name_key(test_names.get(each.test, each.test)), each.load) for each in own}


def _quoted(names: Iterable[str]) -> str:
    return wording.listing(map(repr, sorted(set(names))), 6)
