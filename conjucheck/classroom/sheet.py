"""An exercise sheet as plain data, which is also what its key stores."""

from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Literal

import msgspec

from conjucheck import families
from conjucheck.arrays import Array
from conjucheck.claims.symbols import Undefined, Values
from conjucheck.classroom import by_hand
from conjucheck.errors import InputError
from conjucheck.families.record import Family

KEY = Path("key", "key.json")

type Kind = Literal["derive", "compute", "slip"]


@dataclass(frozen=True)
class Question:
    number: int
    kind: Kind
    quantity: str  # of a slip: the first line that is wrong
    inputs: dict[str, Any] | None = None
    attempt: dict[str, Any] | None = None  # the lines of a worked answer with a slip in it
    slip: str | None = None

    @property
    def label(self) -> str:
        """Its column in the marks."""
        labels = {"compute": f"compute {self.quantity}", "slip": f"slip {self.number}"}
        return labels.get(self.kind, self.quantity)

    @property
    def variable(self) -> str:
        """Where the student's file holds the answer."""
        return self.quantity if self.kind == "derive" else f"answer_{self.number}"

    @property
    def lines(self) -> dict[str, str]:
        """The letter of each line of the attempt."""
        return dict(zip(self.attempt or (), ascii_lowercase, strict=False))


@dataclass(frozen=True)
class Sheet:
    family: str
    seed: int
    questions: tuple[Question, ...]

    @property
    def record(self) -> Family:
        return families.family(self.family)

    @property
    def code(self) -> str:
        """Tells sheets apart. The seed would too, but whoever has it can write the key."""
        return sha256(msgspec.json.encode(replace(self, seed=0))).hexdigest()[:6]

    def part(self, kind: Kind) -> list[Question]:
        return [question for question in self.questions if question.kind == kind]

    def values(self, question: Question) -> Values:
        return by_hand.values_of(self.record, question.inputs or {})

    def answer(self, question: Question) -> Array:
        values = self.values(question)
        if (right := by_hand.worked(values.true, question.quantity)) is None:
            raise Undefined(question.quantity)
        return right

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"


def load(key: Path) -> Sheet:
    """From key.json, its folder, or the folder of the exercises."""
    file = next((f for f in (key / KEY, key / KEY.name) if f.is_file()), key)
    try:
        sheet = msgspec.json.decode(file.read_bytes(), type=Sheet)
        for question in sheet.questions:
            if question.quantity not in sheet.record.symbols.quantities:
                raise Undefined(question.quantity)
            if question.kind == "slip" and question.quantity not in question.lines:
                raise Undefined(question.quantity)
            if question.kind != "derive":
                sheet.answer(question)
    except (OSError, ValueError, TypeError, AttributeError, Undefined, msgspec.DecodeError):
        sheet = None
    if not (sheet and sheet.questions):
        raise InputError(
            f"{key} is not the key of a sheet, or it is damaged. Give the folder that "
            f"`conjucheck learn --exercises` wrote, or its {KEY.as_posix()}."
        )
    return sheet
