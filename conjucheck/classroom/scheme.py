"""What a submission must hold, and the terms on which it is judged. The teacher alone sets them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conjucheck import families, proofreading, verdict
from conjucheck.claims.symbols import Prior, prior_in_force
from conjucheck.classroom import sheet, syllabus
from conjucheck.classroom.sheet import Question, Sheet
from conjucheck.errors import InputError, unknown
from conjucheck.families.record import Family


@dataclass(frozen=True)
class Scheme:
    sheet: Sheet
    keyed: bool  # whether the students had this sheet, or its questions only list what is required
    alone: bool  # whether formulas that were not asked for are left unjudged
    reading: proofreading.Request

    @property
    def family(self) -> Family:
        return self.sheet.record

    @property
    def prior(self) -> Prior:
        # A student who leaves m_0 out must not thereby make it zero.
        return prior_in_force(self.reading.prior, ["m_0"])

    @property
    def required(self) -> list[str]:
        return [question.quantity for question in self.sheet.part("derive")]

    @property
    def description(self) -> str:
        asked = verdict.listed(self.required, most=30)
        asked = f"sheet {self.sheet.code}" if self.keyed else asked
        prior = f" The prior is {self.prior}." if "m_0" in self.family.symbols else ""
        return f"{self.family.title}. Required: {asked}.{prior}"


def scheme(
    key: Path | None, family: str | None, only: Sequence[str], reading: proofreading.Request
) -> Scheme:
    prior_in_force(reading.prior, ())
    if key is not None:
        if family or only or reading.prior:
            raise InputError("A key sets the family, the prior and the questions: give it alone.")
        return Scheme(sheet.load(key), True, False, reading)
    record = families.family(family or families.DEFAULT_FAMILY)
    for name in only:
        if name not in record.symbols.quantities:
            raise unknown("quantity", name, record.symbols.quantities)
    names = dict.fromkeys(only) or [n for n in syllabus.posterior(record) if "_inv" not in n]
    questions = tuple(Question(number, "derive", name) for number, name in enumerate(names, 1))
    return Scheme(Sheet(record.name, 0, questions), False, bool(only), reading)
