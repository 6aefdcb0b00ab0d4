"""An import that the user is still editing in the preview."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from app.services.editing.spelling import tag_key, tidy
from app.services.importing import like_files, previews
from app.services.importing.guesses import explained_tree, guessed_file_tags, holds_results, is_left_out, rerun_folder
from app.services.importing.like_files import LikeFiles
from app.services.importing.named_baseline import chosen_baseline, names_in_paths, other_sides, sets_apart
from app.services.importing.notes import refusals_among
from app.services.importing.nothing_to_compare import lacking_baselines, missing_baseline, pooled_as_baseline
from app.services.importing.offers import leave_out_summaries, name_tests, supersede, warm_ups_among
from app.services.importing.plans import (
    ImportOptions,
    ImportPlan,
    PlannedRun,
    answered_baseline,
    plan_readings,
    read_options_for,
    stated_baseline,
)
from app.services.importing.readers import read_all
from app.services.importing.recipes import choices_in, remembered_options
from app.services.importing.same_execution import could_coincide
from domain.importing.blocks import Block
from domain.importing.folders import LOAD, TEST, Folder, folder_of
from domain.importing.preview import Preview, RunKey
from domain.importing.proposal import Arrival, Proposal, Retag
from domain.importing.proposals import accepted_retags, settle_names
from domain.importing.readable_names import LoggedTest
from domain.importing.suggestions import (
    Suggestion,
    baseline_choices,
    is_baseline,
    load_of,
    proposed_baseline,
    suggest_from_names,
)
from domain.progress import Progress, silently
from domain.study import HARDWARE, MODE, PRODUCT, Study, Where, naming
from domain.study.check import SIDE
from domain.study.recipe import TableRecipe
from domain.study.records import Load, Problem, make_load
from domain.text import wording
from importers import Document, Reading, ReadOptions


@dataclass(frozen=True)
class ImportDraft:
    """Immutable, so that one can be planned in the background while the user makes the next, or goes back to it."""

    study: Study
    documents: Sequence[Document]
    problems: Sequence[Problem]
    # What the user dropped or named. The folders above these tell nothing.
    paths: Sequence[Path]
    # For every file. A pattern takes the place of what the folders tell.
    options: ImportOptions
    # By file name, the read options that the user has set.
    choices: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # By `Folder.key`, or by `Folder.place` for one that is left out.
    roles: Mapping[str, str] = field(default_factory=dict)
    # By `Proposal.key`.
    accepted: Mapping[tuple[str, ...], bool] = field(default_factory=dict)
    # In the order in which the user made them.
    renames: tuple[Retag, ...] = ()
    # What the user has typed in place of the offered names. An empty one keeps the log's.
    test_names: Mapping[LoggedTest, str] = field(default_factory=dict)
    tags: Mapping[RunKey, Mapping[str, str]] = field(default_factory=dict)
    included: Mapping[RunKey, bool] = field(default_factory=dict)
    # How many runs a file had when the user tagged or ticked them. An answer may add runs, which shifts the others.
    run_counts: Mapping[str, int] = field(default_factory=dict)
    # None takes whatever looks like an unprotected system.
    baseline: Where | None = None
    # Shared by a draft's successors, so that a file is read again only when its options change.
    _readings: dict[str, Reading] = field(default_factory=dict)

    @classmethod
    def of(
        cls, study: Study, documents: Sequence[Document], problems: Sequence[Problem] = (), paths: Sequence[Path] = ()
    ) -> "ImportDraft":
        return cls(study, documents, problems, paths, ImportOptions(read=remembered_options(study)))

    def with_documents(
        self, documents: Sequence[Document], problems: Sequence[Problem], paths: Sequence[Path]
    ) -> "ImportDraft":
        """Adds a further drop or paste. What is here already is passed over, and the user's choices stay."""
        known = {document.name: document for document in self.documents}
        for document in documents:
            names = (document.name if number == 1 else f"{document.name} ({number})" for number in count(1))
            name = next(each for each in names if known.get(each, document).sha256 == document.sha256)
            known.setdefault(name, replace(document, name=name))
        return replace(
            self,
            documents=list(known.values()),
            problems=[*self.problems, *(each for each in problems if each not in self.problems)],
            paths=[*self.paths, *paths],
            _readings=dict(self._readings),
        )

    def with_pattern(self, pattern: str) -> "ImportDraft":
        return replace(self, options=replace(self.options, pattern=pattern))

    def with_roles(self, roles: Mapping[str, str]) -> "ImportDraft":
        return replace(self, roles={**self.roles, **roles})

    def with_proposal(self, proposal: Proposal, accepted: bool) -> "ImportDraft":
        return replace(self, accepted={**self.accepted, proposal.key: accepted})

    def with_name(self, tag: str, old: str, new: str) -> "ImportDraft":
        """The draft with a tag's value renamed. Renaming one onto another merges them."""
        return replace(self, renames=(*self.renames, Retag({tag: old}, {tag: tidy(new) or old})))

    def with_test_name(self, logged: LoggedTest, name: str) -> "ImportDraft":
        return replace(self, test_names={**self.test_names, logged: tidy(name)})

    def with_tags(self, keys: Sequence[RunKey], tags: Mapping[str, str]) -> "ImportDraft":
        draft = self._about_to_edit(keys)
        changes = {tag_key(key): tidy(value) for key, value in tags.items()}
        return replace(draft, tags={**draft.tags, **{key: {**draft.tags.get(key, {}), **changes} for key in keys}})

    def with_included(self, keys: Sequence[RunKey], included: bool) -> "ImportDraft":
        draft = self._about_to_edit(keys)
        return replace(draft, included={**draft.included, **dict.fromkeys(keys, included)})

    def _about_to_edit(self, keys: Sequence[RunKey]) -> "ImportDraft":
        counts = {name: len(self._readings[name].records) for name, _ in keys if name in self._readings}
        return replace(self._without_shifted_edits(), run_counts={**self.run_counts, **counts})

    def _without_shifted_edits(self) -> "ImportDraft":
        counts = self.run_counts.items()
        return self._without_edits({name for name, runs in counts if len(self._readings[name].records) != runs})

    def _without_edits(self, names: Collection[str]) -> "ImportDraft":
        """Drops these files' tags and ticks. They now have other runs, to which the old ones' must not pass."""
        tags = {key: each for key, each in self.tags.items() if key[0] not in names}
        return replace(self, tags=tags, included={key: on for key, on in self.included.items() if key[0] not in names})

    def with_choices(self, names: Iterable[str], choices: Mapping[str, Any]) -> "ImportDraft":
        changed = {name: {**self.choices.get(name, {}), **choices} for name in names}
        draft = replace(self, choices={**self.choices, **changed})
        return draft._without_edits(changed) if choices.keys() & {"included", "left_out"} else draft

    def with_block(self, name: str, block: Block, included: bool) -> "ImportDraft":
        options = self._chosen(name, self.options.read).with_block(block, included=included)
        return self.with_choices([name], {"included": options.included, "left_out": options.left_out})

    def with_answer(self, names: Iterable[str], key: str, answer: str) -> "ImportDraft":
        answers = {name: self._chosen(name, self.options.read).with_answer(key, answer).answers for name in names}
        changed = {name: {**self.choices.get(name, {}), "answers": own} for name, own in answers.items()}
        return replace(self, choices={**self.choices, **changed})

    def with_recipe(self, recipe: TableRecipe, baseline: str = "") -> "ImportDraft":
        """The draft with this recipe for every table with its headings.

        `baseline` is a name that the user pointed at.
        """
        given = self.options.read.recipe
        like = {name for name, each in self._readings.items() if any(g.recipe.key == recipe.key for g in each.grids)}
        tables = (replace(recipe, title=""), *(each for each in given.tables if each.key != recipe.key))
        draft = self._with_read_options(recipe=replace(given, tables=tables))._without_edits(like)
        if not baseline:
            return draft
        draft = draft._with_read_options(baselines=(baseline, *self.options.read.baselines))
        return replace(draft, baseline=((PRODUCT, baseline),))

    def with_title_role(self, level: str, role: str) -> "ImportDraft":
        """The draft with this role for the titles of one level. An empty role leaves them to the guess."""
        given = self.options.read.recipe
        roles = dict(given.headings) | {level: role}
        return self._with_read_options(recipe=replace(given, headings=tuple(pair for pair in roles.items() if pair[1])))

    def _with_read_options(self, **changes: Any) -> "ImportDraft":
        return replace(self, options=replace(self.options, read=replace(self.options.read, **changes)))

    def plan(self, progress: Progress = silently) -> tuple[ImportPlan, Preview]:
        names = [document.name for document in self.documents]
        if self.options.baseline and (draft := self._with_baseline_among_others(names)):
            return draft.plan(progress)
        products = [*self.study.values(PRODUCT), *self.options.read.baselines]
        known = (products, self.study.values(MODE), self.study.values(HARDWARE))
        suggestions = dict(zip(names, suggest_from_names(names, *known), strict=True))
        # Only the folders that hold results have a meaning, and that may in turn name a file's test or load.
        if len(self._readings) < len(set(names)):
            self._read(suggestions, {}, progress)
        useful = [name for name, reading in self._readings.items() if holds_results(reading)]
        warm_ups, about_warm_ups = warm_ups_among(useful, self.accepted)
        tree, suggestions, from_names = self._explain(suggestions, warm_ups)
        from_folders = {path: folder.tags() for path, folder in tree.items()}
        readings = self._read(suggestions, from_folders, progress)
        plan = plan_readings(readings, self.options, self.problems)
        found = plan.runs
        for run in filter(_takes_guesses, found):
            _add_guesses(run, from_folders.get(folder_of(run.source), {}), suggestions[run.source])
        repeated = self._already_imported(found)
        edited = self._without_shifted_edits()
        wanted = {run for run in found if not (run.source in warm_ups or is_left_out(tree, run.source))} - repeated
        plan.runs = [run for run in found if edited.included.get(run.key, run in wanted)]
        proposals = edited._settle_tags(found, plan.runs, tree)
        proposals += leave_out_summaries(plan, self.accepted, edited.included)
        retags = [*accepted_retags(proposals), *self.renames]
        self._settle_files(plan, tree, suggestions, retags)
        test_names = name_tests(plan, list(filter(_takes_guesses, plan.runs)), self.study, self.test_names)
        if all(PRODUCT in edited.tags.get(run.key, {}) for run in plan.runs):
            # What the user has typed leaves the files' names nothing to say.
            from_names = []
        proposals[:0] = [*about_warm_ups, *from_names, *supersede(plan, tree, self.study, self.accepted)]
        choices = self._settle_baseline(plan, readings, retags)
        picked = dict(self.baseline or ()).get(PRODUCT, "")
        if picked and not plan.baseline and picked not in self.options.read.baselines and sets_apart(picked, names):
            return self._with_read_options(baselines=(picked, *self.options.read.baselines)).plan(progress)
        if not (self.study.baseline_rules or self.options.baseline or proposed_baseline(choices, ())):
            choices += other_sides(tree.values(), suggestions)
        if self.options.baseline:
            plan.problems += pooled_as_baseline(plan, tree)
        plan.recipes = choices_in(plan.readings)
        plan.folder_roles = _roles_in(tree) | dict(self.roles)
        included = set(plan.runs)
        return plan, Preview(
            runs=[previews.of_run(run, included=run in included, repeated=run in repeated) for run in found],
            files=previews.of_files(plan.readings, self.choices),
            problems=plan.problems,
            baseline=plan.baseline,
            baseline_choices=choices,
            standing_baseline=wording.listing(map(naming.rule_name, self.study.baseline_rules), 2),
            folders=previews.of_folders(tree, plan.runs, retags),
            proposals=proposals,
            documents=previews.of_documents(readings, found),
            questions=previews.of_questions(plan.readings),
            test_names=test_names,
            remarks=[remark.text for reading in plan.readings for remark in reading.remarks],
            refusals=plan.refusals,
            title_roles=self.options.read.recipe.headings,
        )

    def _with_baseline_among_others(self, names: Collection[str]) -> "ImportDraft | None":
        """The draft in which the baseline's product or mode names only some of the runs. None if neither does."""
        given = {tag: self.options.tags[tag] for tag in (PRODUCT, MODE) if tag in self.options.tags}
        apart = {tag: name for tag, name in given.items() if sets_apart(name, names)}
        if not apart:
            return None
        tags = {tag: name for tag, name in self.options.tags.items() if tag not in apart}
        draft = replace(self, options=replace(self.options, tags=tags, baseline=False), baseline=tuple(apart.items()))
        if PRODUCT not in apart:
            return replace(draft, baseline=tuple(given.items()))
        return draft._with_read_options(baselines=(apart[PRODUCT], *self.options.read.baselines))

    def _explain(
        self, suggestions: dict[str, Suggestion], left_out: Collection[str]
    ) -> tuple[dict[str, Folder], dict[str, Suggestion], list[Proposal]]:
        """The folders with their roles, the suggestions with what like files' names add, and the proposal to add it."""
        if self.options.pattern:
            return {}, suggestions, []
        readings = {name: reading for name, reading in self._readings.items() if name not in left_out}
        baselines = names_in_paths(self.options.read.baselines, readings)
        explain = partial(
            explained_tree,
            readings,
            self.problems,
            dropped=self.paths,
            study=self.study,
            chosen=self.roles,
            baselines=baselines,
        )
        tree = explain(suggestions)
        accepted = self.accepted.get(like_files.PROPOSAL_KEY, True)
        loads = {value.casefold() for run in self.study.runs for each in run.measurements[:1] for _, value in each.load}
        files = LikeFiles(readings, suggestions, {}, baselines, self.study.values(PRODUCT), loads)
        # Unless a folder is the baseline, the files may be, and then their folders are no products.
        if (
            accepted
            and len(tree) > 1
            and not any(is_baseline(each.value, baselines) for each in tree.values() if each.role)
        ):
            tags = replace(files, given={path: {"folder": path} for path in tree}).tags()
            tree = explain(like_files.with_tags(suggestions, tags)) if tags else tree
        folders = {folder_of(name) for name in readings}
        given = {path: {**(tree[path].tags() if path in tree else {}), **self.options.tags} for path in folders}
        tags = replace(files, given=given).tags()
        proposals = [like_files.proposal_for(tags.values(), accepted=accepted)] if tags else []
        return tree, like_files.with_tags(suggestions, tags if accepted else {}), proposals

    def _settle_baseline(self, plan: ImportPlan, readings: Sequence[Reading], retags: Sequence[Retag]) -> list[Where]:
        """Sets the plan's baseline, and returns the rules that the user may choose among."""
        choices = baseline_choices(run.tags for run in plan.runs)
        stated = plan.baseline if self.options.baseline else stated_baseline(plan.runs) or answered_baseline(readings)
        if stated:
            choices = list(dict.fromkeys([*choices, stated]))
        if self.baseline is not None:
            plan.baseline = chosen_baseline(self.baseline, choices, retags)
        elif stated or self.study.baseline_rules:
            plan.baseline = stated
        else:
            plan.baseline = proposed_baseline(choices, (run.tags for run in plan.runs))
        if self.baseline and not plan.baseline:
            plan.problems += missing_baseline(self.baseline, plan.runs)
        else:
            plan.problems += lacking_baselines(plan, self.study)
        return choices

    def _chosen(self, name: str, options: ReadOptions) -> ReadOptions:
        return replace(options, **self.choices[name]) if name in self.choices else options

    def _read(
        self, suggestions: Mapping[str, Suggestion], from_folders: Mapping[str, Mapping[str, str]], progress: Progress
    ) -> list[Reading]:
        given = self.options.read
        kinds = Counter(each.grids[0].recipe.key for each in self._readings.values() if each.grids)
        wanted = []
        # Files whose paths say the same share one object, which is then made and compared quickly.
        shared: dict[tuple[Load, str, str], ReadOptions] = {}
        for document in self.documents:
            named = from_folders.get(folder_of(document.name), {})
            in_name = suggestions[document.name]
            in_path = load_of(f"{named.get(LOAD, '')}, {in_name.tags.get(LOAD, '')}")
            load = make_load(dict([*in_path, *in_name.load, *given.load]))
            # A file's own name tells its product only beside files of the same kind.
            grids = self._readings[document.name].grids if document.name in self._readings else []
            suggested = in_name.tags if grids and kinds[grids[0].recipe.key] > 1 else {}
            product = named.get(PRODUCT) or suggested.get(PRODUCT, "")
            test = given.test or named.get(TEST) or in_name.tags.get(TEST, "")
            if (load, test, product) not in shared or self.options.pattern:
                base = replace(given, load=load, test=test, product=product)
                shared[load, test, product] = read_options_for(document, replace(self.options, read=base))
            options = self._chosen(document.name, shared[load, test, product])
            if document.name not in self._readings or _differ(self._readings[document.name], options):
                wanted.append((document, options))
        for reading in read_all(wanted, progress):
            self._readings[reading.document.name] = reading
        return [self._readings[document.name] for document in self.documents]

    def _already_imported(self, runs: Iterable[PlannedRun]) -> set[PlannedRun]:
        present = defaultdict(set)
        for source in (source for run in self.study.runs for source in run.sources):
            present[source.sha256].add(source.name)
        return {
            run
            for run in runs
            if (names := present.get((reading := run.execution.readings[0]).document.sha256))
            and (run.source in names or not could_coincide(reading))
        }

    def _settle_tags(
        self, found: Sequence[PlannedRun], included: Sequence[PlannedRun], tree: Mapping[str, Folder]
    ) -> list[Proposal]:
        """Merges and renames, and over those whatever the user has typed for single runs."""
        delivery = next((folder.value for folder in tree.values() if folder.is_trunk), "")
        arrivals = [
            Arrival(
                run.record.tool,
                {each.test for each in run.record.measurements},
                dict(run.tags),
                is_rerun=bool(rerun_folder(tree, run.source)),
            )
            for run in included
            if _takes_guesses(run)
        ]
        proposals = settle_names(arrivals, self.study, self.accepted, delivery, self.options.read.baselines)
        retags = [*accepted_retags(proposals), *self.renames]
        for run in found:
            tags = _retagged(run.tags.items(), retags) | dict(self.tags.get(run.key, {}))
            run.given |= {key: value for key, value in tags.items() if value != run.tags.get(key)}
            run.tags = {key: value for key, value in tags.items() if value}
        return proposals

    def _settle_files(
        self, plan: ImportPlan, tree: Mapping[str, Folder], named: Mapping[str, Suggestion], retags: Sequence[Retag]
    ) -> None:
        """Drops what the folders that are left out hold beside runs, and tags the refusals as the runs were tagged."""
        plan.readings = [each for each in plan.readings if not is_left_out(tree, each.document.name)]
        plan.problems = [each for each in plan.problems if not is_left_out(tree, each.source)]
        guessed = guessed_file_tags(plan.file_tags, self._readings, tree, named)
        given = {name: guessed[name] | dict(tags) for name, tags in plan.file_tags.items()}
        refusals = refusals_among(plan.problems, plan.readings, given)
        plan.refusals = [replace(each, tags=tuple(_retagged(each.tags, retags).items())) for each in refusals]
        plan.file_tags = {name: _retagged(tags.items(), retags) for name, tags in given.items()}


def _roles_in(tree: Mapping[str, Folder]) -> dict[str, str]:
    """The role of each folder that has one and is imported, by `Folder.key`."""
    return {folder.key: folder.role for folder in tree.values() if folder.role and not folder.is_left_out}


def load_choice(text: str) -> Mapping[str, Any]:
    return {"load": make_load(wording.parse_pairs(text))}


def _retagged(tags: Iterable[tuple[str, str]], retags: Sequence[Retag]) -> dict[str, str]:
    changed = dict(tags)
    for retag in retags:
        retag.apply(changed)
    return changed


def _takes_guesses(run: PlannedRun) -> bool:
    """The logs of a check state their whole condition."""
    return SIDE not in run.record.environment


def _add_guesses(run: PlannedRun, from_folders: Mapping[str, str], suggestion: Suggestion) -> None:
    """What the file or an option states wins over its folders, and those over what its content and name suggest."""
    guessed = {key: value for key, value in suggestion.tags.items() if key not in (*run.tags, TEST, LOAD)}
    guessed |= {key: value for key, value in from_folders.items() if key not in (TEST, LOAD)}
    run.tags |= {key: value for key, value in guessed.items() if key not in (*run.given, *run.record.tags)}
    run.given = guessed | run.given


def _differ(reading: Reading, options: ReadOptions) -> bool:
    """True if these options would read the file otherwise. A recipe matters only to a file that has tables."""
    return reading.options != options if reading.grids else reading.options.for_logs != options.for_logs
