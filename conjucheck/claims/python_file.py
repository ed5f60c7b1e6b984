"""Run a user's Python file, and find the formulas in it."""

import __future__

import ast
import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from conjucheck.claims.formula import Formula
from conjucheck.claims.symbols import Function, Symbols, Values
from conjucheck.claims.user_code import Place, UserCodeError, place_of
from conjucheck.errors import InputError, nearest, unknown

MOST_BYTES = 5_000_000
_VERB = re.compile(r"^(compute|calculate|calc|get|update|my)_")
_MODULE = "conjucheck_user_file"  # not __main__, so that a script's own demo does not run


@contextmanager
def beside(path: str | PathLike[str]) -> Iterator[None]:
    """Let a file import its neighbours, as a script can, and leave no bytecode among them."""
    folder, quiet = str(Path(path).resolve().parent), sys.dont_write_bytecode
    before = set(sys.modules)
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = quiet
        sys.path.remove(folder)
        # An edited neighbour, or another folder's of the same name, must be read afresh.
        for name in set(sys.modules) - before:
            if str(Path(getattr(sys.modules[name], "__file__", None) or "").parent) == folder:
                del sys.modules[name]


def parse(path: str | PathLike[str]) -> ast.Module:
    try:
        if (size := Path(path).stat().st_size) > MOST_BYTES:
            raise InputError(f"{path} has {size:,} bytes; the limit is {MOST_BYTES:,}.")
        return ast.parse(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno or 1}: not valid Python: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise InputError(f"{path} is nested too deeply for Python to read.") from None


def load(path: str | PathLike[str], errors: list[UserCodeError] | None = None) -> dict[str, Any]:
    """The file's globals, once it has run as the user's own code.

    With `errors`, a statement that fails is added to them, and the rest still run.
    """
    tree = parse(path)
    module = ModuleType(_MODULE)
    module.__file__ = str(path)
    with beside(path):
        sys.modules[_MODULE] = module  # dataclasses look their module up
        try:
            for body in [tree.body] if errors is None else ([each] for each in tree.body):
                try:
                    flags = 0 if errors is None else __future__.annotations.compiler_flag
                    exec(compile(ast.Module(body, []), str(path), "exec", flags), vars(module))
                except (Exception, SystemExit) as error:
                    failure = UserCodeError(Path(path).name, error, Place(str(path)))
                    if errors is None:
                        raise failure from error
                    errors.append(failure)
        finally:
            sys.modules.pop(_MODULE, None)
    return vars(module)


def definitions(tree: ast.Module) -> dict[str, list[int]]:
    """The lines at which each top-level name is given a value."""
    lines: dict[str, list[int]] = {}
    for node in tree.body:
        names = [node.name] if isinstance(node, ast.FunctionDef) else []
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = [target.id for target in targets if isinstance(target, ast.Name)]
        for name in names:
            lines.setdefault(name, []).append(node.lineno)
    return lines


@dataclass(frozen=True)
class Unchecked:
    """A definition that is no claim, and that its author may have meant as one."""

    name: str
    line: int
    reason: str
    suspect: bool  # likely enough that the file cannot be said to agree


def formulas(path: str, namespace: Mapping[str, Any], symbols: Symbols) -> list[Formula]:
    found = [
        _formula(name, namespace[name], symbols, path)
        for name in symbols.quantities
        if callable(namespace.get(name))
    ]
    return sorted(found, key=lambda formula: formula.place.line or 0)


def _formula(quantity: str, function: Function, symbols: Symbols, path: str) -> Formula:
    place = place_of(function)
    place = place if place.file else Place(path)
    by_position: list[str] = []
    by_name: list[str] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.name in symbols.public:
            only = parameter.kind is parameter.POSITIONAL_ONLY
            (by_position if only else by_name).append(parameter.name)
        elif parameter.default is parameter.empty:
            error = unknown("argument", parameter.name, symbols.public, _aliases(symbols))
            raise InputError(f"{place.file}:{place.line}: in {quantity}: {error}")

    def evaluate(values: Values, columns: bool) -> Any:
        def fresh(name: str) -> Any:
            value = values.true(name)
            if not isinstance(value, np.ndarray):
                return value
            return value[:, None].copy() if columns and value.ndim == 1 else value.copy()

        positional, named = map(fresh, by_position), {name: fresh(name) for name in by_name}
        try:
            return function(*positional, **named)
        except (Exception, SystemExit) as error:
            raise UserCodeError(quantity, error, place) from error

    return Formula(quantity, (*by_position, *by_name), evaluate, place)


def _aliases(symbols: Symbols) -> dict[str, str]:
    return {alias: name for name, symbol in symbols.items() for alias in symbol.aliases}


def unchecked(tree: ast.Module, namespace: Mapping[str, Any], symbols: Symbols) -> list[Unchecked]:
    """Near misses of a quantity's name, and functions that nothing calls."""
    used = {
        node.id
        for statement in tree.body
        if not isinstance(statement, ast.If | ast.Expr)  # a demo that calls it makes it no helper
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    aliases = {a: name for a, name in _aliases(symbols).items() if name in symbols.quantities}
    found = []
    for name, lines in definitions(tree).items():
        value = namespace.get(name)
        if name in symbols.quantities:
            if len(lines) > 1 or not callable(value):
                why = f"It is defined again at line {lines[-1]}." if len(lines) > 1 else ""
                found.append(Unchecked(name, lines[0], why or "It is not a function.", bool(why)))
        elif inspect.isfunction(value) and not name.startswith("_") and name not in symbols:
            guess = nearest(_VERB.sub("", name), symbols.quantities, cutoff=0.8, aliases=aliases)
            if guess:
                reason = f"No quantity has this name. Did you mean {guess!r}?"
                claimed = callable(namespace.get(guess))
                found.append(Unchecked(name, lines[0], reason, not (claimed and name in used)))
            elif name not in used:
                found.append(Unchecked(name, lines[0], "No quantity has this name.", False))
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        found += [
            Unchecked(method.name, method.lineno, "It is a method; call it from a function.", True)
            for method in owner.body
            if isinstance(method, ast.FunctionDef)
            and method.name in symbols.quantities
            and not callable(namespace.get(method.name))
        ]
    return found
