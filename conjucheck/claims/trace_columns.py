"""Which variable, and which entry of it, the name of a column stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from conjucheck.errors import InputError

type Entries = list[tuple[int, tuple[str, ...]]]  # a column, and its index in the variable
type Axis = list[int] | list[str]

_BRACKETS = re.compile(r"([^\[]+?) *\[(.+)\]")  # w[0], w[1,2], w[1][2], w[slope]
_DOTS = re.compile(r"(.+?)\.(\d+(?:\.\d+)*)\.?")  # CmdStan's w.1.2, and R's w.1.2.
_UNDERSCORE = re.compile(r"(.+)_(\d+)")


def variables(names: Sequence[str]) -> dict[str, Entries]:
    found: dict[str, Entries] = defaultdict(list)
    guessed: dict[str, Entries] = defaultdict(list)
    for column, name in enumerate(names):
        if match := _BRACKETS.fullmatch(name):
            found[match[1]].append((column, tuple(re.split(r" *, *|\]\[", match[2].strip()))))
        elif match := _DOTS.fullmatch(name):
            found[match[1]].append((column, tuple(match[2].split("."))))
        elif name:
            found[name].append((column, ()))
            for stem, index in _stems(name):
                guessed[stem].append((column, index))
    # w_0 and w_1 may be two variables or one, so both readings are on offer.
    return {stem: entries for stem, entries in guessed.items() if len(entries) > 1} | found


def _stems(name: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    index: tuple[str, ...] = ()
    while match := _UNDERSCORE.fullmatch(name):
        name, index = match[1], (match[2], *index)
        yield name, index


def arrange(entries: Entries, names: Sequence[str], where: str) -> tuple[list[int], list[Axis]]:
    """A variable's columns in row-major order, and the labels along each of its axes."""
    first, rank = entries[0][0], len(entries[0][1])
    for column, index in entries:
        if len(index) != rank:
            raise InputError(
                f"{where}: the columns {names[first]!r} and {names[column]!r} cannot belong to "
                "one variable. Rename or remove one."
            )
    along = [labels([index[k] for _, index in entries]) for k in range(rank)]
    columns: dict[tuple[object, ...], int] = {}
    for place, (column, _) in enumerate(entries):
        other = columns.setdefault(tuple(axis[place] for axis in along), column)
        if other != column:
            raise InputError(
                f"{where}: the column {names[column]!r} is a duplicate "
                f"(columns {other + 1} and {column + 1})."
            )
    what = f"{where}: among the columns like {names[first]!r},"
    axes = [axis_of(each, what) for each in along]
    for key in product(*axes):
        if key not in columns:
            raise InputError(f"{what} the entry [{','.join(map(str, key))}] is missing.")
    return [columns[key] for key in product(*axes)], axes


def labels(cells: Sequence[str]) -> Axis:
    """Whole numbers if all of them are, so that 2 comes before 10."""
    whole = all(re.fullmatch(r"-?\d{1,18}", cell) for cell in cells)
    return [int(cell) for cell in cells] if whole else list(cells)


def axis_of(seen: Axis, what: str) -> Axis:
    """Numbers count from 0 or 1 without a gap. Words keep the order in which they come."""
    numbers = sorted({label for label in seen if isinstance(label, int)})
    if not numbers:
        return list(dict.fromkeys(map(str, seen)))
    for expected, number in enumerate(numbers, 0 if numbers[0] <= 0 else 1):
        if number != expected:
            raise InputError(
                f"{what} index {expected} is missing and {number} is there. "
                "Indices must count from 0 or 1 without a gap."
            )
    return numbers
