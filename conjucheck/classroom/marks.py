"""The marks of a class: a report with a part for each submission."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice
from os import PathLike
from pathlib import Path

from conjucheck import verdict
from conjucheck.classroom import ledger, pages
from conjucheck.classroom.scheme import Scheme
from conjucheck.classroom.work import answer
from conjucheck.merging import in_parts
from conjucheck.render import csv, files, grids, wording
from conjucheck.report import Report
from conjucheck.results import Finding, Table

_LEADING = {"submission": "", "verdict": "", "score": "d", "out of": "d"}
_UNSETTLED = ("inconclusive", "skipped")
_LONGEST_NAME = 200  # bytes, of a feedback page


@dataclass(frozen=True, kw_only=True, repr=False)
class Marks(Report):
    """Its tables have a row for each submission: in brief, and with a column for each question."""

    @property
    def rows(self) -> list[dict[str, object]]:
        return [dict(zip(self.tables[1].columns, row, strict=True)) for row in self.tables[1].rows]

    def save(self, path: str | PathLike[str]) -> None:
        """As .csv: the table of marks, and beside it a folder of feedback. Else as any report."""
        if (folder := ledger.feedback_folder(path)) is None:
            return Report.save(self, path)
        check_destination(path)
        feedback = {
            _page_name(part.title): pages.feedback(
                part, {q: row[q] for q in self.settings["required"]}
            )
            for part, row in zip(wording.parts(self), self.rows, strict=True)
        }
        table = csv.table([self.tables[1].columns, *self.tables[1].rows])
        ledger.write(Path(path).expanduser(), folder, table, feedback)

    def __str__(self) -> str:
        asked, table = self.settings["required"], grids.lines(self.tables[0])
        right = ", ".join(f"{q} ({sum(row[q] == 1 for row in self.rows)})" for q in asked)
        closing = [f"How many are right: {right}.", f"{self.verdict.upper()}  {self.summary}"]
        return wording.printable("\n".join([self.description, "", *table, "", *closing]))


def check_destination(path: str | PathLike[str]) -> None:
    files.check_destination(path)
    if folder := ledger.feedback_folder(path):
        files.check_destination(folder / "page.html")
        ledger.require_unedited(Path(path).expanduser(), folder)


def _page_name(name: str) -> str:
    """With the submission's own extension, so that a.py and a.md each keep their page."""
    if len(name.encode()) > _LONGEST_NAME:
        name = f"{name[:40]}-{sha256(name.encode()).hexdigest()[:8]}"
    return f"{name}.html"


def marks(title: str, found: Mapping[str, Sequence[Finding]], scheme: Scheme) -> Marks:
    """From each submission's findings."""
    asked = [question.label for question in scheme.sheet.questions]
    parts, rows = [], []
    for name, findings in found.items():
        outcomes = {q: verdict.overall([f for f in findings if f.quantity == q]) for q in asked}
        answered = {f.quantity for f in findings if f.verdict != "skipped"}
        missing = [label for label in asked if label not in answered]
        # A line that is right, but not what was asked, is the reason why there is no answer.
        reasons = {f.quantity: f for f in findings if f.quantity in missing}
        complete = [f for f in findings if reasons.get(f.quantity) is not f] + [
            replace(reasons[label], verdict="inconclusive")
            if label in reasons
            else answer(label, "inconclusive", "No answer was found.").finding
            for label in missing
        ]
        cells = [
            None if label in missing and label not in reasons else int(outcomes[label] == "agrees")
            for label in asked
        ]
        score = sum(filter(None, cells))
        part = Report.of(
            complete, title=name, description=scheme.description, seed=scheme.reading.seed
        )
        parts.append(replace(part, summary=f"{score} of {wording.counted(len(asked), 'mark')}."))
        remarks = _remarks(name, findings, dict(zip(asked, cells, strict=True)))
        rows.append((name, part.verdict, score, len(asked), *cells, remarks))
    table = Table(
        title="Marks by question",
        columns=_LEADING | dict.fromkeys(asked, "d") | {"remarks": ""},
        rows=tuple(rows),
    )
    brief = Table(
        title="Marks",
        columns={"submission": "", "verdict": "", "score": "s", "remarks": ""},
        rows=tuple(
            (" ".join(str(name).split()), said, f"{score}/{most}", " ".join(str(remarks).split()))
            for name, said, score, most, *_, remarks in rows
        ),
    )
    counts = Counter(part.verdict for part in parts)
    mean = sum(int(str(row[2])) for row in rows) / len(rows)
    summary = (
        f"{wording.counted(len(rows), 'submission')}. Agrees: {counts['agrees']}. "
        f"Disagrees: {counts['disagrees']}. Inconclusive: {counts['inconclusive']}. "
        f"Mean score: {mean:.1f} of {len(asked)}."
    )
    whole = replace(
        in_parts(parts, title=title),
        summary=summary,
        description=scheme.description,
        blame=None,
        tables=(brief, table),
        settings={"family": scheme.family.name, "required": asked},
        versions=verdict.versions(),
    )
    return Marks(**vars(whole))


def _remarks(name: str, findings: Sequence[Finding], cells: dict[str, int | None]) -> str:
    """What a teacher should know of a row, in a line."""
    others = [f for f in findings if f.quantity not in cells]
    sentences = [
        f"{_place(f, name)}{f.message.rstrip('.')}." for f in others if f.verdict != "disagrees"
    ]
    # Such as a prior that the whole class took to be another.
    unsettled = (f for f in findings if cells.get(f.quantity) == 0 and f.verdict in _UNSETTLED)
    sentences += [f"{f.quantity}: {f.message}" for f in islice(unsettled, 1)]
    lists = {
        "No mark": [label for label, cell in cells.items() if cell == 0],
        "Also wrong": [f.quantity for f in others if f.verdict == "disagrees"],
        "No answer": [label for label, cell in cells.items() if cell is None],
    }
    if len(lists["No answer"]) == len(cells):
        del lists["No answer"]
        sentences = sentences or ["No answer was found."]
    sentences += [f"{what}: {verdict.listed(names, 4)}." for what, names in lists.items() if names]
    return " ".join(sentences)


def _place(finding: Finding, submission: str) -> str:
    place = wording.location(replace(finding, file=None) if finding.file == submission else finding)
    return f"{place}: " if place else ""
