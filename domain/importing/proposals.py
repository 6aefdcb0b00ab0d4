"""What the preview proposes about the tags of an import, in the order in which each step builds on the last."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from domain.importing import names
from domain.importing.earlier_names import renamed_folders
from domain.importing.folders import POLICY, VERSION
from domain.importing.hardware import suggest_hardware
from domain.importing.merges import MOST_NAMES, baseline_copies, lone_modes, merges, new_values, spellings
from domain.importing.proposal import Arrival, Proposal, Retag
from domain.importing.vocabulary import trimmed, words
from domain.study import HARDWARE, MAIN_TAGS, MODE, PRODUCT, Study
from domain.text import wording


def settle_names(
    runs: Sequence[Arrival],
    study: Study,
    answers: Mapping[tuple[str, ...], bool],
    delivery: str,
    baselines: Sequence[str],
) -> list[Proposal]:
    """Applies the proposals that stand accepted, and returns all. `delivery` is the name of the zip or folder."""
    steps: list[Callable[[], Iterator[Proposal]]] = [
        lambda: _renames(runs, study),
        lambda: baseline_copies(runs, study, baselines),
        lambda: spellings(runs, study),
        lambda: _settings(runs, study),
        lambda: merges(PRODUCT, runs, study, baselines),
        lambda: merges(MODE, runs, study),
        lambda: lone_modes(runs),
        lambda: merges(HARDWARE, runs, study),
        lambda: _unnamed_products(runs, study),
        lambda: _gaps(runs, study),
        lambda: _second_rounds(runs, study, delivery),
    ]
    proposals = []
    for step in steps:
        offered = [proposal.answered(answers) for proposal in step()]
        for retag in accepted_retags(offered):
            for run in runs:
                retag.apply(run.tags)
        proposals += offered
    return proposals


def accepted_retags(proposals: Sequence[Proposal]) -> list[Retag]:
    return [retag for proposal in proposals if proposal.accepted for retag in proposal.retags]


def _renames(runs: Sequence[Arrival], study: Study) -> Iterator[Proposal]:
    """Without it, the update from a machine that the user has renamed would meet no baseline."""
    for tag, renamed in renamed_folders(study).items():
        earlier = {names.spelling_key(folder): value for folder, value in renamed.items()}
        for name in new_values(tag, runs, study):
            if value := earlier.get(names.spelling_key(name)):
                reason = "So was the folder of that name in an earlier import."
                retag = Retag({tag: name}, {tag: value})
                yield Proposal(("renamed", tag, name), f"Take “{name}” to be “{value}”", reason, True, (retag,))


def _settings(runs: Sequence[Arrival], study: Study) -> Iterator[Proposal]:
    """Proposes that a name such as “Kestrel tuned” is Kestrel with other settings, if there is another Kestrel."""
    known = [product for product in study.values(PRODUCT) if not names.names_baseline(product)]
    new = [product for product in new_values(PRODUCT, runs, study) if not names.names_baseline(product)]
    stems = {name: _without_settings(name) for name in new}
    brands = Counter(names.spelling_key(names.brand_of(stem)) for stem in stems.values())
    for name, stem in stems.items():
        owners = [each for each in known if names.without_phrase(name, names.brand_of(each) or each) is not None]
        if len(owners) == 1:
            product = owners[0]
            rest = names.without_phrase(name, product) or names.without_phrase(name, names.brand_of(product)) or ""
            settings = names.brand_of(rest).strip("()[] ")
        elif stem and stem != name and brands[names.spelling_key(names.brand_of(stem))] > 1:
            product = stem
            settings = (names.without_phrase(name, stem) or "").strip("()[] ")
        else:
            continue
        if settings:
            yield _as_variant(name, product, settings)


def _as_variant(name: str, product: str, settings: str) -> Proposal:
    """The proposal to take `name` as `product` in another version, or with other settings."""
    beside_version, version = names.without_version(settings)
    if version and not beside_version:
        text = f"Take “{name}” as version {version} of {product}"
        reason = "The Change view then compares it with the earlier runs."
        retag = Retag({PRODUCT: name, VERSION: ""}, {PRODUCT: product, VERSION: version})
        return Proposal(("version", name), text, reason, True, (retag,))
    text = f"Take “{name}” as {product} with the settings “{settings}”"
    reason = "The Change view then compares it with the product's other settings."
    retag = Retag({PRODUCT: name, POLICY: ""}, {PRODUCT: product, POLICY: settings})
    return Proposal(("settings", name), text, reason, True, (retag,))


def _without_settings(name: str) -> str:
    found = words("tuned").found_in(name)
    if not found:
        return name
    before, _, after = name.partition(found[0])
    before = re.sub(r"(?i)\b(?:no|with|without|vendor|after|before)\W*$", "", before)
    return trimmed(before.rstrip("([（ ")) or trimmed(after)


def _unnamed_products(runs: Sequence[Arrival], study: Study) -> Iterator[Proposal]:
    """A vendor who sends tuned settings sees no need to say whose they are."""
    if not any(POLICY in run.tags and PRODUCT not in run.tags for run in runs):
        return
    measured = (run.tags for run in study.runs if run.id not in study.baseline_ids)
    products = study.ordered(PRODUCT, (tags[PRODUCT] for tags in measured if PRODUCT in tags))[:MOST_NAMES]
    for product in products:
        text = f"Take the runs that name no product to be {product}"
        retag = Retag({PRODUCT: ""}, {PRODUCT: product})
        yield Proposal(("gap", PRODUCT, product), text, "", len(products) == 1, (retag,))


def _gaps(runs: Sequence[Arrival], study: Study) -> Iterator[Proposal]:
    """A later delivery often leaves out what has not changed, and would then meet no baseline and no earlier run."""
    machines = {run.tags.get(HARDWARE) for run in study.runs}
    if len(machines) == 1 and (machine := machines.pop()) and any(HARDWARE not in run.tags for run in runs):
        text = f"Take the runs that name no hardware to be on “{machine}”"
        reason = "All the earlier runs are, and only runs on one hardware are compared."
        yield Proposal(("gap", HARDWARE), text, reason, True, (Retag({HARDWARE: ""}, {HARDWARE: machine}),))
    by_cpu = defaultdict(set)
    for earlier in study.runs:
        by_cpu[suggest_hardware(earlier.environment)].add(earlier.tags.get(HARDWARE))
    for cpu in new_values(HARDWARE, runs, study):
        if len(by_cpu[cpu]) == 1 and (machine := by_cpu[cpu].pop()):
            text = f"Take “{cpu}” to be “{machine}”"
            reason = "The earlier logs from there state the same processor."
            yield Proposal(("gap", HARDWARE, cpu), text, reason, True, (Retag({HARDWARE: cpu}, {HARDWARE: machine}),))
    for product in dict.fromkeys(run.tags[PRODUCT] for run in runs if PRODUCT in run.tags and MODE not in run.tags):
        modes = {run.tags.get(MODE) for run in study.select(((PRODUCT, product),))}
        if len(modes) == 1 and (mode := modes.pop()):
            text = f"Take {product} to be in the mode “{mode}”"
            retag = Retag({PRODUCT: product, MODE: ""}, {MODE: mode})
            yield Proposal(("gap", MODE, product), text, "All its earlier runs are.", True, (retag,))


def _second_rounds(runs: Sequence[Arrival], study: Study, delivery: str) -> Iterator[Proposal]:
    def situation(tool: str, tags: Mapping[str, str]) -> tuple[str, ...]:
        return (tool, *(tags.get(tag, "").casefold() for tag in (*MAIN_TAGS, POLICY, VERSION)))

    earlier = {situation(run.tool, run.tags) for run in study.runs if run.id not in study.baseline_ids}
    again = Counter(
        run.tags[PRODUCT]
        for run in runs
        if PRODUCT in run.tags and POLICY not in run.tags and situation(run.tool, run.tags) in earlier
        if not run.is_rerun
    )
    settings = delivery or "second round"
    for product, count in again.most_common(MOST_NAMES):
        text = f"Keep {product} apart from its earlier runs, as the settings “{settings}”"
        reason = f"Tick this if it was changed. Otherwise {wording.count(count, 'run')} will count as more repeats."
        retag = Retag({PRODUCT: product, POLICY: ""}, {POLICY: settings})
        yield Proposal(("apart", product), text, reason, False, (retag,))
