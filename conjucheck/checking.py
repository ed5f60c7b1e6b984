"""`check`: judge the formulas, or the model and its claims, in users' files."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Unpack

from conjucheck import derivations, proofreading, verdict
from conjucheck.case import ROLES, Case
from conjucheck.claims import python_file
from conjucheck.claims.user_code import UserCodeError
from conjucheck.derivations import Request
from conjucheck.errors import InputError
from conjucheck.merging import merged
from conjucheck.notes import documents, scope
from conjucheck.report import Report
from conjucheck.results import Finding
from conjucheck.settings import Options, Settings, checked_evidence

_BESIDE = "Formulas are not judged beside a model: move it to a file of its own."


def check(
    *paths: str | PathLike[str],
    family: str | None = None,
    prior: str | None = None,
    only: Collection[str] = (),
    mcmc: bool = False,
    latex: str | None = None,
    notation: str | None = None,
    symbols: Mapping[str, str] | Collection[str] = (),
    macros: Collection[str | PathLike[str]] | str | PathLike[str] = (),
    skip_empty: bool = False,
    draws: Any = None,
    **options: Unpack[Options],
) -> Report:
    """Judge notes in LaTeX, and Python files. A Python file runs as your own code.

    A Python file defines either formulas, as functions named for their quantities, or `model` with
    `posterior`, `marginals`, `conditionals` or `predictive`, as for `compare`.

    Args:
        paths: The files. They share one false-alarm budget.
        family: Whose symbols the formulas use. Default: the file's `FAMILY`, or "regression".
        prior: "general", "zero-mean", "isotropic" or "zero-mean-isotropic". Default: the file's
            `PRIOR`, or what its arguments imply.
        only: Judge these quantities alone.
        mcmc: Also test the formulas' values against PyMC's draws.
        latex: One formula, or a few, to judge as a note.
        notation: "bishop", "murphy", "rasmussen", "wikipedia" or "cs229". Default: detected.
        symbols: What a note's letters mean, as {"V": "S_N"} or ["V=S_N"].
        macros: Files that define a note's macros.
        skip_empty: Pass over a note in which nothing can be checked, and do not hold it open.
        draws: A finished trace for a file's claims, in place of sampling its model.
        options: As for `compare`.
    """
    if not paths and latex is None:
        raise InputError("Give at least one file to check, or a formula with --latex.")
    settings = Settings.of(finished=draws is not None, **options)
    if settings.save_trace and (len(paths) != 1 or Path(paths[0]).suffix.lower() != ".py"):
        raise InputError("save_trace keeps the draws of one Python file's model.")
    share = replace(settings, false_alarm=settings.false_alarm / max(len(paths), 1))
    request = Request(family, prior, several(only), mcmc, share)
    reading = reading_of(notation, symbols, macros, prior, settings.seed)
    if all(Path(path).suffix.lower() != ".py" for path in several(paths)):
        if not paths and (mcmc or only or draws is not None):
            raise InputError("--mcmc, --only and --trace are for Python files, not for --latex.")
        if family not in (None, *scope.FAMILIES_READ):
            raise InputError(
                f"Notes are read for {', '.join(scope.FAMILIES_READ)}; got {family!r}."
            )
    reports = []
    if latex is not None:
        spans = documents.of_latex(latex, reading.macros)
        reports.append(proofreading.report("--latex", spans, reading, ["--latex", latex]))
    for path in several(paths):
        if Path(path).is_dir():
            raise InputError(
                f"{path} is a folder. Give it alone to `conjucheck check`, or to "
                "`conjucheck.mark`, to mark the submissions in it."
            )
        if Path(path).suffix.lower() not in documents.SUFFIXES:
            reports.append(_file(path, request, draws))
        elif mcmc or only or draws is not None:
            raise InputError(f"--mcmc, --only and --trace are for Python files; {path} is a note.")
        else:
            note = proofreading.report(path, documents.read(path, reading.macros), reading, [path])
            reports.append(proofreading.unless_empty(note) if skip_empty else note)
    report = merged(reports, title=f"{len(reports)} files")
    if "false_alarm" not in report.settings:
        return report
    return replace(report, settings=report.settings | {"false_alarm": settings.false_alarm})


def reading_of(
    notation: str | None, symbols: Any, macros: Any, prior: str | None, seed: int
) -> proofreading.Request:
    """How to read a note, from the keywords of `check`."""
    if isinstance(symbols, Mapping):
        symbols = [f"{letter}={meaning}" for letter, meaning in symbols.items()]
    return proofreading.Request(notation, several(symbols), several(macros), prior, seed)


def several(given: Any) -> tuple[str, ...]:
    """One name or path, or a collection of them."""
    return tuple(
        str(fspath(each)) for each in ([given] if isinstance(given, str | PathLike) else given)
    )


def _file(path: str, request: Request, draws: Any) -> Report:
    if Path(path).suffix.lower() != ".py":
        raise InputError(
            f"Cannot check {path}: expected .py, or a note in {', '.join(documents.SUFFIXES)}."
        )
    tree = python_file.parse(path)
    # The file's functions may import their neighbours when they are called.
    with python_file.beside(path):
        try:
            namespace = python_file.load(path)
        except UserCodeError as error:
            return _crashed(error, path, request.settings.seed)
        claims: dict[str, Any] = {
            role: namespace[role] for role in ROLES if isinstance(namespace.get(role), Mapping)
        }
        if claims and (draws is not None or "model" in namespace):
            if request.only:
                raise InputError(f"--only picks among formulas, and {path} claims a posterior.")
            report = _model(path, tree, namespace, claims, request.settings, draws)
            return _with_untested(report, path, _idle_formulas(tree, namespace, request), _BESIDE)
        if request.settings.save_trace:
            raise InputError(f"{path} defines no `model` and claim, so it has no draws to keep.")
        if draws is not None:
            raise InputError(f"{path} defines no `posterior` (a dict) for the trace to test.")
        report = _formulas(path, tree, namespace, request)
        return _with_untested(report, path, list(claims), "It needs a `model`, or --trace.")


def _idle_formulas(tree: ast.Module, namespace: Mapping[str, Any], request: Request) -> list[str]:
    """Functions named for quantities, on which no claim rests."""
    family = replace(request, family=request.family or namespace.get("FAMILY")).record
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    own = (node.name for node in tree.body if isinstance(node, ast.FunctionDef))
    return [name for name in own if name in family.symbols.quantities and name not in used]


def _with_untested(report: Report, path: str, names: Collection[str], reason: str) -> Report:
    """A file does not agree while it holds a claim that was not tested."""
    findings = tuple(
        Finding(
            quantity=name,
            verdict="inconclusive",
            route="formula",
            message=f"{name} is not checked. {reason}",
            file=path,
        )
        for name in names
    )
    return (
        merged([report, replace(report, findings=findings, plots=(), listing=())])
        if names
        else report
    )


def _crashed(error: UserCodeError, path: str, seed: int) -> Report:
    finding = Finding(
        quantity=error.name,
        verdict="inconclusive",
        route="formula",
        message=f"The file stops with {error}",
        file=path,
        line=error.place.line,
    )
    return Report.of([finding], title=path, seed=seed, versions=verdict.versions())


def _model(
    path: str,
    tree: ast.Module,
    namespace: Mapping[str, Any],
    claims: Mapping[str, Any],
    settings: Settings,
    draws: Any,
) -> Report:
    from conjucheck.judge import judge

    _refuse_misnamed(path, namespace, claims)
    case = Case(
        title=path,
        model=namespace.get("model"),
        log_evidence=checked_evidence(namespace.get("log_evidence")),
        **claims,
    )
    try:
        report = judge(case, settings, draws)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    defined = python_file.definitions(tree)
    lines = {name: defined[role][-1] for role in claims if role in defined for name in claims[role]}
    findings = [
        f if f.file or f.variable not in lines else replace(f, file=path, line=lines[f.variable])
        for f in report.findings
    ]
    return replace(report, findings=tuple(findings))


def _refuse_misnamed(path: str, namespace: Mapping[str, Any], claims: Mapping[str, Any]) -> None:
    """Claims under `marginal` or `Posterior` would go untested, and the file would agree."""
    for name, value in namespace.items():
        for role in ROLES:
            if name == role and role not in claims and not _is_claimed(value, claims):
                raise InputError(f"{path}: `{role}` must be a dict from names to distributions.")
            alike = name.lower().removesuffix("s") == role.removesuffix("s")
            if alike and role not in claims and isinstance(value, Mapping):
                raise InputError(
                    f"{path}: the dict `{name}` is not tested. Name it `{role}`, or start its name "
                    "with an underscore."
                )


def _is_claimed(value: Any, claims: Mapping[str, Any]) -> bool:
    """Whether a variable that is named for a role is only a step towards some claim."""
    distribution = (
        hasattr(value, "logpdf") or hasattr(value, "logpmf") or hasattr(value, "to_scipy")
    )
    return not distribution or any(value is c for each in claims.values() for c in each.values())


def _formulas(
    path: str, tree: ast.Module, namespace: Mapping[str, Any], request: Request
) -> Report:
    request = replace(
        request,
        family=request.family or namespace.get("FAMILY"),
        prior=request.prior or namespace.get("PRIOR"),
    )
    symbols = request.record.symbols
    formulas = python_file.formulas(path, namespace, symbols)
    unchecked = python_file.unchecked(tree, namespace, symbols)
    if not formulas:
        pointers = "".join(
            f"\n{path}:{each.line}: {each.name}: {each.reason}" for each in unchecked
        )
        raise InputError(
            f"{path} has nothing to check. Define functions named for quantities "
            f"({', '.join(symbols.quantities)}), or a PyMC `model` and a dict `posterior`. "
            f"`conjucheck check --template derivation` prints a starter.{pointers}"
        )
    notes = [
        Finding(
            quantity=each.name,
            verdict="inconclusive" if each.suspect else "skipped",
            route="formula",
            message=f"{each.name} is not checked. {each.reason}",
            file=path,
            line=each.line,
        )
        for each in unchecked
    ]
    return derivations.report(path, formulas, notes, request)
