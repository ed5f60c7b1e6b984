"""The answers in a student's Python file. This runs the file."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from conjucheck.checks import formulas as route
from conjucheck.claims import python_file
from conjucheck.claims.user_code import UserCodeError
from conjucheck.classroom import numeric_work
from conjucheck.classroom.scheme import Scheme
from conjucheck.classroom.work import Answer, answer, remark
from conjucheck.errors import InputError

_BLANKS = {"pass", "...", "return", "return None", "return ..."}
_MOST_ERRORS = 5
_OURS = {"analytic", "conjucheck"}


def answers(path: str, scheme: Scheme) -> Iterator[Answer]:
    tree = python_file.parse(path)
    with python_file.beside(path):
        errors: list[UserCodeError] = []
        namespace = python_file.load(path, errors)
        for error in errors[:_MOST_ERRORS]:
            yield remark(f"This line stops with {error}", file=path, line=error.place.line)
        yield from _declarations(path, tree, namespace, scheme)
        yield from _formulas(path, tree, namespace, scheme)
        yield from numeric_work.answers(path, tree, namespace, scheme.sheet)


def _declarations(
    path: str, tree: ast.Module, namespace: Mapping[str, Any], scheme: Scheme
) -> Iterator[Answer]:
    if namespace.get("FAMILY", scheme.family.name) != scheme.family.name:
        yield remark(f"FAMILY is ignored: the work is {scheme.family.name}.", "skipped", file=path)
    if "PRIOR" in namespace and "m_0" in scheme.family.symbols:
        yield remark(f"PRIOR is ignored: the prior is {scheme.prior}.", "skipped", file=path)
    if scheme.keyed and namespace.get("SHEET", scheme.sheet.code) != scheme.sheet.code:
        yield remark(f"It answers another sheet than {scheme.sheet.code}, the key's.", file=path)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [getattr(node, "module", None) or alias.name for alias in node.names]
            for name in _OURS & {module.partition(".")[0] for module in modules}:
                message = f"It imports {name}, which holds the answers. Read it before you mark it."
                yield remark(message, file=path, line=node.lineno)


def _formulas(
    path: str, tree: ast.Module, namespace: Mapping[str, Any], scheme: Scheme
) -> Iterator[Answer]:
    symbols, formulas = scheme.family.symbols, []
    last = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    for name in symbols.quantities:
        if name not in namespace or (name in last and _is_blank(last[name])):
            continue
        # One by one, so that an unknown argument costs its own formula and no other.
        try:
            formulas += python_file.formulas(path, {name: namespace[name]}, symbols)
        except InputError as error:
            yield answer(name, "inconclusive", str(error), file=path)
    prior = scheme.prior
    for formula in list(formulas):
        if "alpha" in formula.uses and not prior.isotropic:
            formulas.remove(formula)
            message = f"It takes alpha, which the prior {prior} does not have."
            yield answer(formula.quantity, "inconclusive", message, **vars(formula.place))
    setting = route.Setting(scheme.family, prior, True, scheme.reading.seed)
    for formula, finding in zip(formulas, route.judge(formulas, setting), strict=True):
        yield Answer(finding, formula.uses)
    for each in python_file.unchecked(tree, namespace, symbols):
        if each.suspect:
            message = f"{each.name}: {each.reason}"
            yield remark(message, "skipped", file=path, line=each.line)


def _is_blank(function: ast.FunctionDef) -> bool:
    body = map(ast.unparse, function.body[ast.get_docstring(function) is not None :])
    return all(line in _BLANKS or line.startswith("raise NotImplementedError") for line in body)
