"""The manual's reference page, written from the family records: `make reference`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from conjucheck.families import FAMILIES
from conjucheck.families.record import Family

_OTHERS = ("PRML", "Murphy", "Rasmussen and Williams", "SciPy", "PyMC", "scikit-learn")


def page() -> str:
    links = ", ".join(f"[{name}](#{name})" for name in FAMILIES)
    blocks = [
        "# Family reference",
        "`make reference` writes this page from the records in `conjucheck/families/`.",
        f"Families: {links}.",
        '`conjucheck check --family NAME`, or `FAMILY = "NAME"` in the file, picks a family\'s '
        "symbols, and `conjucheck check --template NAME` prints its formulas in Python. In the "
        "tables of notation, Murphy is *Machine Learning: A Probabilistic Perspective* (2012), and "
        "Rasmussen and Williams is *Gaussian Processes for Machine Learning* (2006).",
        *(block for family in FAMILIES.values() for block in _section(family)),
    ]
    return "\n\n".join(blocks) + "\n"


def _section(family: Family) -> Iterator[str]:
    symbols = family.symbols
    yield f"## {family.name}"
    yield f"{family.title}."
    yield (
        "\n".join(["```math", r"\begin{gathered}", " \\\\\n".join(family.equations)])
        + "\n\\end{gathered}\n```"
    )
    yield _table(("Example", "Problem"), ((f"`{e.name}`", e.title) for e in family.examples))
    yield _table(
        ("Symbol", "Can be claimed", "Meaning"),
        (
            (
                f"`{name}`",
                "yes" if symbols[name].textbook else "",
                symbols[name].meaning.rstrip("."),
            )
            for name in symbols.public
        ),
    )
    if family.notation:
        rows = [(f"`{row.symbol}`", *astuple(row)[1:]) for row in family.notation]
        used = [column for column in zip(("Here", *_OTHERS), *rows, strict=True) if any(column[1:])]
        heading, *body = zip(*used, strict=True)
        yield _table(heading, body)
    slips: dict[str, list[str]] = {}
    for mistake in family.mistakes:
        slips.setdefault(f"`{mistake.quantity}`", []).append(mistake.slip)
    slips["a model"] = [fault.slip for fault in family.model_faults]
    slips["a sampler"] = [fault.slip for fault in family.sampler_faults]
    yield _table(
        ("In", "Known mistakes"),
        ((where, "; ".join(dict.fromkeys(texts))) for where, texts in slips.items() if texts),
    )


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(c.split()).replace("|", r"\|") for c in cells) + " |"

    return "\n".join([line(heading), "|---" * len(heading) + "|", *map(line, rows)])


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
