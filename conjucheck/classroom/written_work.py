"""The answers in a student's note."""

from collections.abc import Iterator
from dataclasses import replace

from conjucheck import proofreading, verdict
from conjucheck.claims.symbols import Prior
from conjucheck.classroom import syllabus
from conjucheck.classroom.scheme import Scheme
from conjucheck.classroom.work import Answer, remark
from conjucheck.notes import documents, findings, scope
from conjucheck.notes.scope import World


def answers(path: str, scheme: Scheme) -> Iterator[Answer]:
    family, request = scheme.family, scheme.reading
    if family.name not in scope.FAMILIES_READ:
        yield remark(f"Not marked: notes are not read for {family.name}.", "skipped", file=path)
        return
    # Left to its own priors, a note may go on to a special case without being called wrong.
    declared = None if scheme.prior == Prior() else scheme.prior
    spans = documents.read(path, request.macros)
    reading, keys = proofreading.read(path, spans, replace(request, prior=None), declared)
    found: list[Answer] = []
    skipped = []
    for ruling in (ruling for each in reading.rulings for ruling in each):
        finding = findings.finding(ruling, path, keys)
        if "--" in (finding.hint or ""):  # the options are not the student's to give
            finding = replace(finding, hint=None)
        uses: tuple[str, ...] = ()
        if ruling.status == "right" and ruling.scope and ruling.right:
            attempt = ruling.attempts[0]
            as_read = ruling.scope.having({k: (sense,) for k, sense in attempt.reading.items()})
            uses = tuple(as_read.symbols(ruling.right))
            if easier := _easier(finding.quantity, attempt.world, scheme):
                finding = replace(finding, verdict="skipped", message=easier, hint=None)
        if ruling.status == "passed over":
            skipped.append(str(finding.line))
            continue
        # The finding on S_N^-1 = ... is named for S_N; the sheet may ask for each.
        own = findings.quantity_of(ruling.attempts[0]) if ruling.attempts else None
        if own in scheme.required and own == syllabus.inverse(finding.quantity):
            finding = replace(finding, quantity=own)
        found.append(Answer(finding, uses))
    yield from found
    answered = {each.finding.quantity for each in found}
    for each in found:
        # On paper, a formula for a matrix is one for its inverse too.
        if (other := syllabus.inverse(each.finding.quantity)) in set(scheme.required) - answered:
            yield Answer(replace(each.finding, quantity=other), each.uses)
    if skipped and set(scheme.required) - {*answered, *map(syllabus.inverse, answered)}:
        lines = verdict.listed(skipped)
        yield remark(f"Not read as answers: the formulas on lines {lines}.", "skipped", file=path)


def _easier(quantity: str, world: World, scheme: Scheme) -> str | None:
    """Why a line that is right in `world` does not answer the question that was set."""
    symbols, asked = scheme.family.symbols, scheme.prior
    if quantity not in symbols.quantities:
        return None
    if world.family != scheme.family.name:
        return f"It is right for {world.family}, and the work is {scheme.family.name}."
    needs = syllabus.beneath(symbols, [quantity])
    if (world.prior.zero_mean > asked.zero_mean and "m_0" in needs) or (
        world.prior.isotropic > asked.isotropic and "S_0" in needs
    ):
        return f"It is right only under the prior {world.prior}, and the prior is {asked}."
    fixed = [f"{n} = {x:g}" for n, x in world.fixed if ("S_0" if n == "alpha" else n) in needs]
    return f"It is right only for {' and '.join(fixed)}." if fixed else None
