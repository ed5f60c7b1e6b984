"""The lessons' texts, and what a built lesson holds."""

from dataclasses import dataclass, field
from pathlib import Path

from conjucheck.report import Report

TEXTS = Path(__file__).with_name("texts")


@dataclass(frozen=True)
class Lesson:
    number: int
    name: str
    title: str
    blurb: str
    body: str = ""  # Markdown; the page of families has none

    @property
    def stem(self) -> str:
        return f"{self.number:02}-{self.name}"

    @property
    def page(self) -> str:
        return f"{self.stem}.html"


@dataclass
class Built:
    html: str = ""
    # By path within the course's folder.
    reports: dict[str, Report] = field(default_factory=dict)
    figures: dict[str, str] = field(default_factory=dict)


def _read(path: Path) -> Lesson:
    number, name = path.stem.split("-", 1)
    title, blurb, body = path.read_text(encoding="utf-8").split("\n\n", 2)
    return Lesson(int(number), name, title.removeprefix("# "), blurb, body)


_WRITTEN = [_read(path) for path in sorted(TEXTS.glob("*.md"))]
FAMILIES = Lesson(
    len(_WRITTEN) + 1,
    "families",
    "A field guide to the families",
    "Every conjugate pair in the library: its formulas, an example, and the usual slips.",
)
LESSONS = {lesson.name: lesson for lesson in (*_WRITTEN, FAMILIES)}
