"""Several reports as one."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from conjucheck.report import Report
from conjucheck.results import Resolution, Result


def merged(reports: Sequence[Report], *, title: str | None = None) -> Report:
    """The verdict is the worst of theirs, and the resolution the coarsest."""
    if len(reports) == 1:
        return reports[0]
    findings = tuple(finding for report in reports for finding in report.findings)
    parts = [asdict(report.resolution) for report in reports]
    resolution = Resolution(
        **{key: max(filter(None, (part[key] for part in parts)), default=None) for key in parts[0]}
    )
    sampled = [report.chains for report in reports if report.chains]
    return Report.of(
        findings,
        title=title or reports[0].title,
        seed=reports[0].seed,
        description=" ".join(dict.fromkeys(report.description for report in reports)).strip(),
        equations=tuple(dict.fromkeys(line for report in reports for line in report.equations)),
        listing=tuple(line for report in reports for line in report.listing),
        resolution=resolution,
        chains=min(sampled, key=lambda chains: chains.ess or 0, default=None),
        tables=tuple(table for report in reports for table in report.tables),
        plots=tuple(plot for report in reports for plot in report.plots),
        settings={key: value for report in reports for key, value in report.settings.items()},
        versions={key: value for report in reports for key, value in report.versions.items()},
    )


def in_parts(reports: Sequence[Report], *, title: str) -> Report:
    """The same, with each report kept as a part that has its own verdict, chains and figures."""
    whole = merged(
        [replace(r, findings=tuple(replace(f, part=r.title) for f in r.findings)) for r in reports]
    )
    parts = tuple(
        Result(**vars(replace(r, findings=(), settings={}, versions={}))) for r in reports
    )
    return replace(
        whole,
        title=title,
        description="",
        equations=(),
        listing=(),
        chains=None,
        plots=(),
        tables=(),
        parts=parts,
    )
