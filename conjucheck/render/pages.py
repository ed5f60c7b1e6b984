"""Templates in which whatever is filled in stays text."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from conjucheck.render import counterexamples, grids, mathml, tables, wording


def fill(package: str, template: str, /, **content: object) -> str:
    """A template of `package`, which may use those of the reports."""
    return _environment(package).get_template(template).render(**content)


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("conjucheck.render")]),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        counterexamples=counterexamples, grids=grids, mathml=mathml, tables=tables, wording=wording
    )
    return environment


def _printable(value: object) -> object:
    return value if hasattr(value, "__html__") else wording.printable(str(value))
