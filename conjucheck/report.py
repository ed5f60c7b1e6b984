"""The outcome of a run, with the means to print, save and load it."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, NoReturn, Self

from conjucheck import verdict
from conjucheck.render import files, json, terminal
from conjucheck.results import Finding, Resolution, Result


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Result):
    """A verdict, the findings behind it and what is needed to repeat the run."""

    @classmethod
    def of(
        cls, findings: Sequence[Finding], *, resolution: Resolution | None = None, **fields: Any
    ) -> Self:
        """The report whose verdict, summary and blame follow from `findings`."""
        resolution = resolution or Resolution()
        return cls(
            verdict=verdict.overall(findings),
            summary=verdict.summary(findings, resolution),
            blame=verdict.blame(findings),
            findings=tuple(findings),
            resolution=resolution,
            **fields,
        )

    def to_json(self) -> str:
        """Strict JSON: a number that is not finite becomes `null`."""
        return json.render(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report, whole or not at all, in the format that the extension names."""
        files.save(self, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a report that was saved as JSON."""
        return json.load(path, cls)

    def __str__(self) -> str:
        return terminal.render(self)

    def _repr_html_(self) -> str:
        """For notebooks."""
        from conjucheck.render import html  # loads matplotlib

        return html.framed(self)

    def __repr__(self) -> str:
        return f"<Report {self.title!r}: {self.verdict}, findings: {len(self.findings)}>"

    def __bool__(self) -> NoReturn:
        # Otherwise `assert compare(...)` would pass whatever the verdict.
        raise TypeError('A Report is neither true nor false. Test `report.verdict == "agrees"`.')
