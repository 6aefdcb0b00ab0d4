"""The lists of like records in JSON or JSON Lines, as tables. Records inside a record share its other fields."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from statistics import mode
from typing import Any

import orjson

from importers.blocks.converted import Converted, check_size
from importers.blocks.splitting import one_line
from importers.reading import Reading
from importers.tables.cells import Exact, count_figures
from importers.tables.grid import SourceRow, SourceTable

MOST_LEVELS = 8
# A longer list of numbers is a series or a histogram, and not repeats.
_MOST_REPEATS = 30

FlatRecord = dict[str, str]
Keys = tuple[str, ...]


def is_json(text: str) -> bool:
    return text[:200].lstrip("\ufeff \t\r\n[").startswith("{")


def as_tables(text: str, reading: Reading) -> Converted | None:
    """None for a text that is not JSON, or that holds no list of records with figures."""
    by_path = defaultdict(list)
    cells = 0
    for path, record in _records(_parsed(text, reading) if is_json(text) else [], (), {}, is_root=True):
        by_path[path].append(record)
        check_size(cells := cells + len(record))
    return tables_of(by_path)


def lone_record(text: str) -> list[FlatRecord]:
    """The record of a JSON text that is one object."""
    with suppress(orjson.JSONDecodeError):
        if isinstance(value := orjson.loads(text.lstrip("\ufeff")), dict):
            return [dict(_fields(value, "", MOST_LEVELS))]
    return []


def tables_of(by_path: Mapping[Keys, Sequence[FlatRecord]]) -> Converted | None:
    """A table for each list of records that has figures, under its path as a heading."""
    lines: list[str] = []
    tables = []
    for path, records in by_path.items():
        headings = tuple(dict.fromkeys(name for record in records for name in record))
        check_size(len(headings) * len(records))
        if len(headings) > 1 and any(count_figures(record.values()) for record in records):
            lines += [f"# {' / '.join(path) or 'Records'}", "\t".join(headings)]
            numbered = enumerate(records, len(lines) + 1)
            rows = [SourceRow(line, tuple(record.get(name, "") for name in headings)) for line, record in numbered]
            tables.append(SourceTable(len(lines), headings, "", rows))
            lines += [*("\t".join(row.cells) for row in rows), ""]
    titles = {table.line - 1 for table in tables}
    outline = "\n".join(line if number in titles else "" for number, line in enumerate(lines, 1))
    return Converted(outline, tables, "\n".join(lines)) if tables else None


def _parsed(text: str, reading: Reading) -> Any:
    text = text.lstrip("\ufeff")
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    records: list[Any] = []
    broken: list[int] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records += [orjson.loads(line)] if line.strip() else []
        except orjson.JSONDecodeError:
            if not records:
                return []
            broken.append(number)
    if broken:
        more = f" ({len(broken):,} such lines)" if broken[1:] else ""
        reading.refuse(f"line {broken[0]} is not JSON, and is left out{more}")
    return records


def _members(value: Any, *, is_root: bool = False) -> list[tuple[str, dict[str, Any]]]:
    """The records of a list, or the like records of an object with their keys.

    At the root, a third of the members may be others that have no field in common with them, such as "meta".
    """
    if not isinstance(value, dict):
        return [("", each) for each in value if isinstance(each, dict)]
    groups = {key: each if isinstance(each, list) else [each] for key, each in value.items() if not _is_text(each)}
    members = [(key, each) for key, own in groups.items() for each in own]
    if len(dict(members)) < 2 or not all(isinstance(each, dict) for _, each in members):
        return []
    usual = mode(frozenset(each) for _, each in members)
    like = [(key, each) for key, each in members if not is_root or usual & each.keys()]
    are_like = all(each.keys() == usual for _, each in like)
    return like if are_like and 3 * len(dict(like)) >= 2 * len(groups) else []


def _is_text(value: object) -> bool:
    """True for a text such as a unit or a host's name, which holds for all the records beside it."""
    return isinstance(value, str) and not count_figures([value])


def _records(value: Any, path: Keys, shared: FlatRecord, *, is_root: bool = False) -> Iterator[tuple[Keys, FlatRecord]]:
    """The innermost records, each with the keys that lead to its list."""
    level = sum(name.startswith("key") for name in shared)
    if len(path) + level > MOST_LEVELS:
        return
    members = _members(value, is_root=is_root)
    if isinstance(value, dict):
        shared = {one_line(key): one_line(each) for key, each in value.items() if _is_text(each)} | shared
    for key, member in members:
        names = shared | ({f"key {level + 1}" if level else "key": one_line(key)} if key else {})
        own = dict(_fields(member, "", MOST_LEVELS))
        # The figures of an outer record are its own. Whole numbers may be a load, though.
        outer = names | {name: cell for name, cell in own.items() if not isinstance(cell, Exact) or cell.isdigit()}
        yield from list(_records(member, path, outer)) or [(path, names | own)]
    if isinstance(value, dict):
        taken = dict(members)
        for key, each in value.items():
            if key not in taken and isinstance(each, dict | list):
                yield from _records(each, (*path, one_line(key)), shared)


def _fields(record: dict[str, Any], prefix: str, levels: int) -> Iterator[tuple[str, str]]:
    if _members(record):
        return
    for key, value in record.items():
        name = one_line(f"{prefix} {key}")
        if isinstance(value, dict):
            yield from _fields(value, name, levels - 1) if levels else ()
        elif not isinstance(value, list):
            yield name, _cell(value)
        elif len(value) <= _MOST_REPEATS and all(type(each) in (int, float) for each in value):
            yield from ((f"run {number}: {name}", _cell(each)) for number, each in enumerate(value, 1))


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return Exact(repr(value))
    return "" if value is None else one_line(str(value))
