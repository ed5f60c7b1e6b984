"""The tables of letters, and which of them a note seems to follow."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from conjucheck.errors import InputError, unknown
from conjucheck.families import FAMILIES
from conjucheck.notes import meanings, parser, tokens
from conjucheck.notes.tree import Unreadable

# A letter's readings. One holds throughout a note; any of its meanings may serve in a formula.
type Readings = tuple[tuple[str, ...], ...]
type Letters = Mapping[str, Readings]

_OTHER_NAMES = {"prml": "bishop", "gpml": "rasmussen", "rw": "rasmussen", "ng": "cs229"}


@dataclass(frozen=True)
class Notation:
    name: str
    title: str
    signs: frozenset[str]  # letters that speak for it
    letters: Letters
    zero_mean: bool  # whether its prior has mean zero without saying so


@cache
def tables() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("notations.toml").read_text(encoding="utf-8"))


def letters_of(table: Mapping[str, str | list[str]], weights: Iterable[str] = ("w",)) -> Letters:
    return {
        key.strip().replace("{w}", letter): tuple(
            tuple(reading.split(" | "))
            for reading in ([value] if isinstance(value, str) else value)
        )
        for letter in weights
        for keys, value in table.items()
        for key in keys.split(",")
    }


@cache
def notations(capitals: tuple[str, ...] = ()) -> dict[str, Notation]:
    common = tables()["common"]
    found = {}
    for name, table in tables()["notations"].items():
        weights = [*common["weights"], *table.get("weights", ()), *capitals]
        letters = {
            **letters_of(common["letters"], weights),
            **letters_of(table["letters"], weights),
        }
        signs = frozenset(table["signs"])
        found[name] = Notation(name, table["title"], signs, letters, table.get("zero_mean", False))
    return found


@cache
def usual() -> Letters:
    return letters_of(tables()["usual"])


def named(name: str, capitals: tuple[str, ...] = ()) -> Notation:
    word = "".join(filter(str.isalnum, name.lower()))
    word = next((n for n in notations() if word.startswith(n)), _OTHER_NAMES.get(word, word))
    if word not in notations():
        raise unknown("notation", name, notations())
    return notations(capitals)[word]


def likely(keys: Collection[str], capitals: tuple[str, ...]) -> list[Notation]:
    """The notations that a note with these letters may follow, the likeliest first."""
    scores = {name: len(each.signs.intersection(keys)) for name, each in notations().items()}
    best = max(scores.values())
    ranked = sorted(scores, key=lambda name: -scores[name])
    return [notations(capitals)[name] for name in ranked if 3 * scores[name] >= best]


def overrides(symbols: Iterable[str]) -> Letters:
    """From entries such as "V=S_N" or r"\\sigma^2=1/beta"."""
    known = {name for family in FAMILIES.values() for name in family.symbols.public}
    known |= set(meanings.EXTRAS)
    letters = {}
    for entry in symbols:
        letter, _, meaning = (part.strip() for part in entry.partition("="))
        try:
            node = parser.parse(tokens.read(letter, 1))
        except Unreadable:
            node = None
        root = node is not None and node.op == "power" and node.args[1].text == "2"
        node = node.args[0] if node and root else node
        if node is None or node.op != "name" or not meanings.factors(meaning):
            raise InputError(
                "symbol must be a letter and its meaning, as in 'V=S_N' or '\\sigma^2=1/beta'; "
                f"got {entry!r}."
            )
        for name in meanings.symbols_in(meaning) - known:
            raise unknown("symbol", name, FAMILIES["regression"].symbols.public)
        halved = "*".join(f"{name}^{power / 2}" for name, power, _ in meanings.factors(meaning))
        letters[node.key] = ((halved if root else meaning,),)
    return letters
