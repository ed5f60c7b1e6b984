"""The page of families, written from their records."""

from itertools import count

from conjucheck.comparing import compare_example
from conjucheck.families import FAMILIES
from conjucheck.lessons import pages
from conjucheck.lessons.lesson import Built, Lesson


def run(lesson: Lesson, seed: int) -> Built:
    built, serials, checks = Built(), count(1), []
    for family in FAMILIES.values():
        # Sampling would compile a model for every family.
        report = compare_example(family.examples[0].name, exact_only=True, seed=seed)
        checks.append((family, pages.check(report, built, lesson.stem, family.name, serials)))
    built.html = pages.part("families", checks)
    return built
