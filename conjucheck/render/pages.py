"""Templates in which whatever is filled in stays text."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from conjucheck.render import counterexamples, grids, mathml, tables, wording


def fill(package: str, template: str, /, **content: object) -> str:
    """A template of `package`, which may use those of the reports."""
    return environment(package).get_template(template).render(**content)


@cache
def environment(package: str) -> Environment:
    made = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("conjucheck.render")]),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.globals.update(
        counterexamples=counterexamples, grids=grids, mathml=mathml, tables=tables, wording=wording
    )
    return made


def _printable(value: object) -> object:
    return value if hasattr(value, "__html__") else wording.printable(str(value))
