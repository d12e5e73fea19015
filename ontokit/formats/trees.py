"""Hierarchies that are shown by layout: level columns, paths, depths, indentation and outline numbers.

There are two mechanisms. A row that lists its ancestors is walked down from the root (`_along_paths`). A row
that has a depth stands under the last shallower row (`_by_depth`). Both only set `Entry.above`. A layout that
is inferred from the cells needs evidence from most rows, and is announced.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from ontokit.formats.entries import IRI, Entry
from ontokit.formats.references import is_class
from ontokit.formats.text_files import trimmed
from ontokit.progress import say

_ARROWS = (" > ", " >> ", " -> ", " → ", " » ", " › ", "::")
_SLASHES = (">", "/", "\\", "|", ":", ".")  # these stand in many names too
# What is drawn before a name in an outline: the lines of a tree, or bullets.
_DRAWING = re.compile(r"(?:[\s│|]*[├└`|+][─-]+\s*|[-*+#•◦▪–]+\s+|-+(?=[^\W\d]))?")
_COUNTER = re.compile(r"(?:\d+|[A-Za-z]|[IVX]+|[ivx]+)[.)]\s+(?=\S)")
_NUMBERED = re.compile(r"(\d+(?:\.\d+)*)[.)]?\s+(?:- )?(.+)")
_KEEP = "; to keep the names as they are, give them as JSON"


def arranged(entries: list[Entry]) -> list[Entry]:
    """The entries of one sheet or list, as a tree if they are laid out as one.

    An entry's field "indent" is the space before its name, and "levels" has its cells of the level columns.
    """
    if not entries or not all(is_class(entry.fields) or "levels" in entry.fields for entry in entries):
        return entries
    if "levels" in entries[0].fields:
        return list(_along_paths(_level_paths(entries)))
    if any(entry.fields.get("parent") or entry.fields.get("parent id") for entry in entries):
        return _with_paths_as_parents(entries)
    if "path" in entries[0].fields:
        return _with_path_column(entries)
    names = [str(entry.fields["name"]) for entry in entries]
    has_ids = any(entry.fields.get("id") for entry in entries)
    if not has_ids and all(found := [_NUMBERED.fullmatch(name) for name in names]):
        numbers = [match[1] for match in found if match]
        if _are_outline_numbers(numbers) or _separator([match[2] for match in found if match], _ARROWS):
            for entry, match in zip(entries, filter(None, found), strict=True):
                entry.fields["id"], entry.fields["name"] = match.groups()
            return arranged(entries)
    if _are_outline_numbers([str(entry.fields.get("id") or "").rstrip(".") for entry in entries]):
        _announce(entries, "its outline numbers")
        for entry in entries:
            entry.fields["id"] = entry.fields["id"].rstrip(".")
            entry.fields["parent id"] = entry.fields["id"].rpartition(".")[0]
    elif "depth" in entries[0].fields:
        _with_depth_column(entries)
    elif separator := _separator(names, _ARROWS + _SLASHES):
        _announce(entries, f"the {separator.strip()!r} in its names{_KEEP}")
        return list(
            _along_paths((e, _steps(name, separator)) for e, name in zip(entries, names, strict=True))
        )
    else:
        _with_indentation(entries, names)
        _point_out_paths(entries, names)
    return entries


def _point_out_paths(entries: list[Entry], names: list[str]) -> None:
    """Names such as tool/saw and tool/drill may be paths, but so may mg/kg and mg/L."""
    for separator in _SLASHES[:4]:
        starts = [name.partition(separator)[0] for name in names if separator in name]
        if 2 * len(starts) > len(names) and 2 * len(set(starts)) <= len(starts) and not IRI.match(names[0]):
            remedy = "if they are paths, give them as a table with the header 'path'"
            say(f"{entries[0].place.path}: the names with {separator!r} are read whole; {remedy}")


def _announce(entries: list[Entry], evidence: str) -> None:
    say(f"{entries[0].place.path}: read as a hierarchy, by {evidence}")


def _along_paths(rows: Iterable[tuple[Entry, list[str]]]) -> Iterator[Entry]:
    """Each entry under the last name of its path, after an entry for each ancestor that had none yet."""
    known: dict[tuple[Entry | None, str], Entry] = {}
    for entry, path in rows:
        above = None
        # Some tables fill a short path up with its last name.
        *ancestors, entry.fields["name"] = [name for name, _ in groupby(filter(None, path))] or [""]
        for name in map(str, ancestors):
            if (above, name) not in known:
                yield known.setdefault((above, name), Entry(entry.place, {"name": name}, True, above))
            above = known[above, name]
        entry.in_tree, entry.above = True, above
        known.setdefault((above, entry.fields["name"]), entry)
        yield entry


def _level_paths(entries: list[Entry]) -> Iterator[tuple[Entry, list[str]]]:
    """Blank cells at the start of a row stand for those above, as in a staircase."""
    last: list[str] = []
    tops = [entry.fields["levels"][0] for entry in entries]
    is_filled_in = any(top and top == following for top, following in pairwise(tops))
    for entry in entries:
        cells, name = entry.fields["levels"], entry.fields.get("name") or ""
        first = next((number for number, cell in enumerate(cells) if cell), None)
        if first is None:  # a name beside no level: under the heading above, or else still to be placed
            cells = last if entry.fields.get("is name last") and not is_filled_in else []
        elif first and not any(last[first - 1 : first]):
            problem = f"has {cells[first]!r} at level {first + 1}, but nothing at level {first} above it"
            raise entry.place.error(problem, "Fill in its parent, or move it one column to the left.")
        else:
            cells = last = last[:first] + cells[first:]
        yield entry, [*cells, name]


def _steps(path: str, separator: str) -> list[str]:
    return [step for step in map(trimmed, path.split(separator)) if step]


def _separator(cells: Sequence[str], separators: Iterable[str]) -> str | None:
    """What parts the steps, if most cells are paths. "age > 65" and "km/h" are not."""
    for separator in separators:
        paths = [tuple(_steps(cell, separator)) for cell in cells if separator in cell]
        paths = [path for path in paths if len(path) > 1 and not path[-1][0].isdigit()]
        if 2 * len(paths) < len(cells) or not paths or any(map(IRI.fullmatch, cells)):
            continue
        listed = {tuple(_steps(cell, separator)) for cell in cells}
        if separator in _ARROWS:
            is_tree = len({path[0] for path in listed}) < len(listed) or any(len(path) > 2 for path in paths)
        else:
            is_tree = any(len(path) > 2 for path in paths) and all(path[:-1] in listed for path in paths)
        if is_tree:
            return separator
    return None


def path_separator(cells: Iterable[str]) -> str:
    """Of a column that is headed as one of paths."""
    text = "\n".join(cells)
    return next((separator for separator in _ARROWS + _SLASHES if separator in text), _ARROWS[0])


def _with_path_column(entries: list[Entry]) -> list[Entry]:
    """A path ends in the row's name, in its parent's, or in its id."""
    cells = [str(entry.fields.get("path") or "") for entry in entries]
    separator = path_separator(cells)
    rows = [(entry, _steps(cell, separator)) for entry, cell in zip(entries, cells, strict=True)]
    if all(path[-1:] == [str(entry.fields.get("id"))] for entry, path in rows):
        for entry, path in rows:
            entry.fields["parent id"] = path[-2:-1]
        return entries
    return list(_along_paths((entry, [*path, entry.fields["name"]]) for entry, path in rows))


def _with_paths_as_parents(entries: list[Entry]) -> list[Entry]:
    parents = [entry.fields.get("parent") or [] for entry in entries]
    cells = [str(cell) for found in parents if isinstance(found, list) for cell in found]
    separator = next((arrow for arrow in _ARROWS if any(arrow in cell for cell in cells)), None)
    if separator is None or any(not isinstance(found, list) or len(found) > 1 for found in parents):
        return entries
    names = {entry.fields["name"] for entry in entries}
    paths = [cell for cell in cells if separator in cell]
    if not names.isdisjoint(paths) or any(
        _steps(cell, separator)[-1][0].isdigit() for cell in paths if _steps(cell, separator)
    ):
        return entries
    _announce(entries, f"the {separator.strip()!r} in its parents")
    steps = [_steps("".join(entry.fields.pop("parent") or ()), separator) for entry in entries]
    return list(_along_paths((e, [*path, e.fields["name"]]) for e, path in zip(entries, steps, strict=True)))


def _are_outline_numbers(ids: list[str]) -> bool:
    """Such as 1, 1.1 and 1.2: most have a dot, and what stands before the last dot is another row's."""
    known = set(ids)
    above = [given.rpartition(".")[0] for given in ids if "." in given]
    return all(ids) and 4 * len(above) >= len(ids) and known.issuperset(above)


def _with_depth_column(entries: list[Entry]) -> None:
    remedy = "Put each row below its parent, or add a column 'parent'; if it is no depth, rename the column."
    for entry in entries:
        if not str(entry.fields.get("depth")).isdecimal():
            raise entry.place.error("has no number as its level", remedy)
    depths = [int(entry.fields["depth"]) for entry in entries]
    for entry, (before, depth) in zip(entries[1:], pairwise(depths), strict=True):
        if depth > before + 1:
            raise entry.place.error(f"is at level {depth}, directly after a row at level {before}", remedy)
    counts = Counter(depths)
    if depths == sorted(depths) and any(counts[depth - 1] > 1 and counts[depth] > 1 for depth in counts):
        raise entries[0].place.error(
            "starts rows that are sorted by level, which hides their parents", remedy
        )
    _announce(entries, "its column of levels and the order of its rows")
    _by_depth(entries, depths)


def _with_indentation(entries: list[Entry], names: list[str]) -> None:
    drawn = [len(_DRAWING.match(name)[0]) for name in names]  # type: ignore[index]
    if len(names) < 2 or 2 * sum(map(bool, drawn)) < len(names):
        drawn = [0] * len(names)  # a few names that start with a dash
    depths = [entry.fields.get("indent", 0) + width for entry, width in zip(entries, drawn, strict=True)]
    top = min(depths)
    if max(depths) == top:
        return
    indented = [entry for entry, depth in zip(entries, depths, strict=True) if depth > top]
    if depths[0] > top or 5 * len(indented) < len(entries) or max(depths) < top + 2:
        say(f"{indented[0].place}: the indentation is too slight or irregular for an outline, and is ignored")
        return
    counters = [_COUNTER.match(name) for name in names]
    # Those of a numbered list, unlike the initial in "E. coli", open every line and start at the beginning.
    if all(counters) and re.match("[1AaIi][.)]", names[0]):
        drawn = [counter.end() for counter in filter(None, counters)]
    for entry, name, width in zip(entries, names, drawn, strict=True):
        entry.fields["name"] = name[width:]
    _announce(entries, "its indentation")
    _by_depth(entries, depths)


def _by_depth(entries: list[Entry], depths: list[int]) -> None:
    ancestors: list[tuple[int, Entry]] = []
    for entry, depth in zip(entries, depths, strict=True):
        left = depth
        while ancestors and ancestors[-1][0] >= depth:
            left = ancestors.pop()[0]
        if left != depth:
            raise entry.place.error("lines up with no row above it", "Indent it like its siblings.")
        entry.in_tree, entry.above = True, ancestors[-1][1] if ancestors else None
        ancestors.append((depth, entry))
