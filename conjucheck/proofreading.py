"""The report on a note's formulas."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from conjucheck import verdict
from conjucheck.claims.symbols import Prior, prior_in_force
from conjucheck.errors import InputError
from conjucheck.notes import findings, judging, notation, statements
from conjucheck.notes.documents import Span
from conjucheck.report import Report
from conjucheck.results import Finding

MOST_STATEMENTS = 5_000


@dataclass(frozen=True)
class Request:
    notation: str | None
    symbols: tuple[str, ...]
    macros: tuple[str, ...]
    prior: str | None
    seed: int

    def words(self) -> list[str]:
        """The options of a command that reads a note in the same way."""
        options = [("notation", self.notation), ("prior", self.prior), ("seed", self.seed)]
        options += [("symbol", each) for each in self.symbols]
        options += [("macros", each) for each in self.macros]
        return [word for key, value in options if value for word in (f"--{key}", str(value))]


def read(
    path: str, spans: Sequence[Span], request: Request, declared: Prior | None = None
) -> tuple[judging.Reading, list[str]]:
    """The rulings on a note, and its letters from the most used down."""
    chains = statements.read(spans)
    if len(chains) > MOST_STATEMENTS:
        raise InputError(f"{path} has {len(chains):,} formulas; the limit is {MOST_STATEMENTS:,}.")
    uses = Counter(statements.keys_of(chains))
    keys = [key for key, _ in uses.most_common()]
    reading = judging.judge(
        chains,
        chosen=request.notation,
        pinned=notation.overrides(request.symbols),
        declared=prior_in_force(request.prior, keys) if request.prior else declared,
        seed=request.seed,
    )
    return reading, keys


def report(path: str, spans: Sequence[Span], request: Request, source: Sequence[str]) -> Report:
    """`source` holds the words that name the note on a command line."""
    reading, keys = read(path, spans, request)
    replay = shlex.join(["conjucheck", "check", *source, *request.words()])
    found = [findings.finding(ruling, path, keys) for each in reading.rulings for ruling in each]
    found = [
        replace(f, counterexample=replace(f.counterexample, replay=replay))
        if f.counterexample
        else f
        for f in found
    ]
    skipped = sum(finding.verdict == "skipped" for finding in found)
    how = "as asked" if request.notation else "as its letters suggest"
    sentences = [
        f"Read in the notation of {reading.notation.title}, {how}.",
        *reading.remarks,
        f"Formulas checked: {len(found) - skipped}. Skipped: {skipped}.",
    ]
    if skipped == len(found):
        found.append(nothing_checked(path))
    return Report.of(
        found,
        title=path,
        description=" ".join(sentences),
        seed=request.seed,
        settings={"notation": reading.notation.name},
        versions=verdict.versions(),
    )


def nothing_checked(path: str) -> Finding:
    return Finding(
        quantity="note",
        verdict="inconclusive",
        route="formula",
        message="No formula in it could be checked.",
        hint="--verbose gives the reason for each; --symbol says what a letter means.",
        file=path,
    )


def unless_empty(note: Report) -> Report:
    """A note in which nothing was checked still does not agree, but holds no other file open."""
    empty = nothing_checked(note.title)
    kept = (replace(f, verdict="skipped") if f == empty else f for f in note.findings)
    return replace(note, findings=tuple(kept))
