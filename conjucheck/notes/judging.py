"""Find the reading of a note under which most of it is right, and rule on it under that one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from conjucheck.claims.symbols import Prior
from conjucheck.notes import notation, printing
from conjucheck.notes.gathering import gather
from conjucheck.notes.notation import Letters, Notation
from conjucheck.notes.premises import Premises
from conjucheck.notes.reading import Reader
from conjucheck.notes.rulings import Ruling
from conjucheck.notes.scope import SYSTEM, Scope
from conjucheck.notes.statements import Statement, keys_of

_MOST_TRIES = 24  # other readings of single letters, and of pairs


@dataclass(frozen=True)
class Reading:
    notation: Notation
    premises: Premises
    choices: dict[str, int]  # letters that are not read in their first way
    rulings: list[list[Ruling]]  # by statement

    def having(self, status: str) -> set[tuple[int, int]]:
        return {
            (place, index)
            for place, rulings in enumerate(self.rulings)
            for index, ruling in enumerate(rulings)
            if ruling.status == status
        }

    @property
    def remarks(self) -> Iterator[str]:
        for key, choice in self.choices.items():
            letter = key.removeprefix(SYSTEM)
            readings = (self.premises.letters if key == letter else self.premises.system)[letter]
            yield (
                f"{printing.letter(letter)} is read as {readings[choice][0]}, not "
                f"{readings[0][0]}: only that fits the note's formulas."
            )


def judge(
    statements: Sequence[Statement],
    *,
    chosen: str | None,
    pinned: Letters,
    declared: Prior | None,
    seed: int,
) -> Reading:
    keys = set(keys_of(statements))
    blank = Scope({})

    def read(style: Notation, found: Premises, choices: dict[str, int]) -> Reading:
        default = declared or Prior(zero_mean=style.zero_mean)
        reader = Reader(found, choices, blank, default, declared is not None, seed)
        return Reading(style, found, choices, reader.read(statements))

    def best_under(style: Notation) -> Reading:
        found = gather(statements, style.letters, pinned, blank)
        reading = read(style, found, {})
        tried: set[tuple[tuple[str, int], ...]] = set()
        while len(tried) < _MOST_TRIES:
            changes = next((c for c in _doubts(reading) if c not in tried), None)
            if changes is None:
                break
            tried.add(changes)
            other = read(style, found, reading.choices | dict(changes))
            if other.having("right") > reading.having("right"):
                reading = other
        return reading

    best = None
    capitals = _capital_weights(statements, keys)
    signs = keys | {key.partition("_")[0] for key in keys if " " in key}
    styles = [notation.named(chosen, capitals)] if chosen else notation.likely(signs, capitals)
    if not chosen and _weights_are_beta(statements):
        styles = [notation.named("wikipedia", capitals)]
    for style in styles:
        reading = best_under(style)
        if best is None or _better(reading, best):
            best = reading
        if not (best.having("wrong") or best.having("open")) and best.having("right"):
            break
    assert best is not None
    return best


def _capital_weights(statements: Sequence[Statement], keys: set[str]) -> tuple[str, ...]:
    """W is the weights, unless it stands in the middle of a product as in X^T W X."""
    products = (n for each in statements for s in each for n in s.node.walk() if n.op == "multiply")
    inner = {factor.key for node in products for factor in node.args[1:-1]}
    return tuple(c for c in notation.tables()["common"]["capitals"] if c in keys - inner)


def _weights_are_beta(statements: Sequence[Statement]) -> bool:
    """Nobody writes X beta for the design times the noise precision."""
    nodes = (node for each in statements for side in each for node in side.node.walk())
    return any(n.op == "multiply" and [a.key for a in n.args] == ["X", "beta"] for n in nodes)


def _better(new: Reading, old: Reading) -> bool:
    """A notation that merely knows fewer of the letters must not win by having less to fault."""
    (right, faults), (right_before, faults_before) = (
        (len(each.having("right")), len(each.having("wrong") | each.having("open")))
        for each in (new, old)
    )
    if not (right_before or faults_before):
        return bool(right or faults)
    judged = {place for place, _ in new.having("right") | new.having("wrong")}
    dropped = {place for place, _ in old.having("wrong")} - judged
    return right > right_before and faults < faults_before and not dropped


def _doubts(reading: Reading) -> Iterator[tuple[tuple[str, int], ...]]:
    """Other readings of the letters in the formulas that fail."""
    for place, index in sorted(reading.having("wrong")):
        ruling = reading.rulings[place][index]
        attempt = ruling.attempts[0]
        system = attempt.world.family == SYSTEM
        letters = reading.premises.system if system else reading.premises.letters
        options = [
            (SYSTEM * system + key, choice)
            for key in attempt.reading
            for choice in range(1, len(letters.get(key, ())))
        ]
        yield from ((option,) for option in options)
        yield from (pair for pair in combinations(options, 2) if pair[0][0] != pair[1][0])
