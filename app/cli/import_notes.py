"""What an import says beside its runs: what it proposed, left unread, asked and refused."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from app.cli.output import say

if TYPE_CHECKING:
    from app.services.importing.plans import ImportPlan
    from domain.importing.preview import Preview
    from domain.study.records import Problem
    from importers import Reading

# Of each kind of note.
_MOST_LINES = 30
_MOST_REMARKS = 10
_ALL_OF_THEM = "“overhead read --json” lists each."


def say_proposals(preview: "Preview") -> None:
    from domain.study import naming
    from domain.text import wording

    levels = defaultdict(list)
    for folder in preview.folders:
        for role, value in {folder.role: folder.value, **folder.also}.items():
            levels[role].append(value)
    for role, values in levels.items():
        if role:
            say(f"Folders taken as {role}: {wording.listing(values, 10)}")
    for proposal in preview.proposals:
        say(f"{'Done' if proposal.accepted else 'Not done'}: {proposal.text}.")
    if named := [f"{name} ({logged.title})" for logged, name in preview.test_names.items() if name]:
        say(f"Tests named: {wording.listing(named, 10)}")
    if left_out := [folder.name for folder in preview.folders if folder.is_left_out]:
        say(f"Folders left out: {wording.listing(left_out, 10)}")
    if preview.baseline:
        say(f"Baseline: {naming.rule_name(preview.baseline)}")
    if repeated := [run.key[0] for run in preview.runs if run.repeated and not run.included]:
        say(f"Already imported, so nothing was added: {wording.listing(repeated, 10)}")


def say_like_files(plan: "ImportPlan") -> None:
    """Without --as-proposed, files that only their names tell apart are pooled."""
    from app.services.importing.like_files import LikeFiles
    from domain.importing.suggestions import Suggestion
    from domain.study import PRODUCT
    from domain.text import wording

    unnamed = {name: Suggestion(tags, ()) for name, tags in plan.file_tags.items() if PRODUCT not in tags}
    tags = LikeFiles(
        {each.document.name: each for each in plan.readings if each.document.name in unnamed}, unnamed
    ).tags()
    if products := wording.listing((own[PRODUCT] for own in tags.values() if PRODUCT in own), 6):
        say(f"Warning: the files are taken as repeats. If {products} are products, give --as-proposed or --pattern.")


def say_how_to_mark_a_baseline(products: Sequence[str]) -> None:
    from domain.text import wording

    if len(products) > 1:
        names = wording.listing(products, 6)
        say(f"No baseline is marked among {names}. Mark one with: overhead tag --where product=NAME --baseline")
    elif not products:
        say("Nothing can be compared yet, since no run names its product. Give --product, --pattern or --as-proposed.")


def say_remarks(readings: Iterable["Reading"]) -> None:
    remarks = [(reading.document.name, remark) for reading in readings for remark in reading.remarks]
    for name, remark in remarks[:_MOST_REMARKS]:
        say(f"Remark: {name}{f', line {remark.line}' if remark.line else ''}: {remark.text[:200]}")
    if len(remarks) > _MOST_REMARKS:
        say(f"There are {len(remarks):,} remarks in all. {_ALL_OF_THEM}")


def say_unread_blocks(readings: Iterable["Reading"]) -> None:
    left = [(reading, block) for reading in readings for block in reading.blocks if not block.is_read]
    # Those that an option would read come first.
    for reading, block in sorted(left, key=lambda each: not each[1].switchable)[:_MOST_LINES]:
        lines = f"line {block.first_line}"
        if block.last_line > block.first_line:
            lines = f"lines {block.first_line}-{block.last_line}"
        heading = f" ({block.path[-1]})" if block.path else ""
        by_choice = block.first_line in reading.options.left_out
        remedy = f"; --include-block {block.first_line} reads it" if block.switchable and not by_choice else ""
        say(f"Left: {reading.document.name}, {lines}{heading}: {block.unread}{remedy}")
    if len(left) > _MOST_LINES:
        say(f"{len(left):,} blocks were left in all. {_ALL_OF_THEM}")


def say_questions(readings: Iterable["Reading"]) -> None:
    """But for those that a refusal has just as well spelled out."""
    waiting = {
        question.key: (reading.document.name, question)
        for reading in readings
        for question in reading.questions
        if not question.answer and not any(f"{question.key}=" in problem.message for problem in reading.problems)
    }
    for name, question in list(waiting.values())[:_MOST_LINES]:
        options = " or ".join(f"--answer {shlex.quote(f'{question.key}={each.answer}')}" for each in question.choices)
        say(f"Question: {name}, line {question.line}: {question.text} Give {options}.")
    if len(waiting) > _MOST_LINES:
        say(f"{len(waiting):,} questions are open in all. {_ALL_OF_THEM}")


def say_problems(problems: Sequence["Problem"]) -> None:
    from domain.importing.problem_groups import group_problems

    groups = group_problems(problems)
    largest = sorted(groups, key=lambda group: -len(group.problems))[: _MOST_LINES // 4]
    told = [group for place, group in enumerate(groups) if place < _MOST_LINES or group in largest]
    for group in told:
        others = f" (and likewise {group.others})" if group.others else ""
        say(f"{'Warning' if group.first.warning else 'Refused'}: {group.first}{others}")
    if len(told) < len(problems):
        say(f"There are {len(problems):,} problems in all. {_ALL_OF_THEM}")


def unread_fields(readings: Iterable["Reading"]) -> Iterator[dict[str, Any]]:
    for reading in readings:
        for block in (block for block in reading.blocks if not block.is_read):
            yield {
                "source": reading.document.name,
                "first_line": block.first_line,
                "last_line": block.last_line,
                "path": block.path,
                "reason": block.unread,
                "can_include": block.switchable,
            }


def remark_fields(readings: Iterable["Reading"]) -> Iterator[dict[str, Any]]:
    for reading in readings:
        for remark in reading.remarks:
            yield {"source": reading.document.name, "line": remark.line, "text": remark.text}


def question_fields(readings: Iterable["Reading"]) -> Iterator[dict[str, Any]]:
    for reading in readings:
        for question in reading.questions:
            yield {
                "source": reading.document.name,
                "line": question.line,
                "key": question.key,
                "text": question.text,
                "choices": [choice.answer for choice in question.choices],
                "answer": question.answer or None,
            }
