"""Column names in a formula. Each gets an alias, so that no name is ever read as code."""

import re
import unicodedata
from collections.abc import Sequence

from formulaic.transforms import TRANSFORMS

from conjucheck.errors import InputError, unknown

_LETTER = r"[\w\u00a1-\U0010ffff]"  # \w alone lacks the combining marks of many scripts
_ALIAS = re.compile(r"\b_column(\d+)_\b")
_OPERATOR = re.compile(r"[-+*/:^~()]")
_QUOTED = r"""`(?P<ticked>[^`]*)`|\bQ\(\s*(?P<mark>['"])(?P<called>.*?)(?P=mark)\s*\)"""
_STRING = r"""'[^']*'|"[^"]*\""""


class Aliases:
    """The aliases of a table's columns."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.of = {name: f"_column{i}_" for i, name in enumerate(columns)}
        self.names = list(columns)
        # An accent may be one character or two, and a keyboard need not type the file's kind.
        self._spellings = {
            unicodedata.normalize(form, name): name for name in columns for form in ("NFC", "NFD")
        } | {name: name for name in columns}

    def hide(self, formula: str) -> str:
        """The formula with an alias in place of each column that it names, quoted or bare."""
        # A name with no letter, such as 0 or 2020, would be mistaken for a number.
        bare = [s for s in self._spellings if s in formula and re.search(r"[^\W\d]", s)]
        names = "|".join(map(re.escape, sorted(bare, key=len, reverse=True))) or "(?!)"
        alone = rf"(?<!{_LETTER})(?<!\.)(?P<bare>{names})(?!{_LETTER})"
        return re.sub(f"{_QUOTED}|{alone}|{_STRING}", self._replacement, formula)

    def show(self, text: str) -> str:
        """`text` with the names back in place of their aliases."""

        def name(match: re.Match[str]) -> str:
            index = int(match[1])
            return self.names[index] if index < len(self.names) else match[0]

        return _ALIAS.sub(name, text)

    def stranger(self, hidden: str) -> InputError | None:
        """The error for the first phrase of a formula that looks like a name, and is none."""
        for piece in map(str.strip, _OPERATOR.split(hidden)):
            words = re.fullmatch(rf"(?!\d)(?:{_LETTER}|[ .])+", piece)
            if words and piece != "." and _ALIAS.sub("", piece).strip() and not _is_known(piece):
                return unknown("column", self.show(piece), self.names)
        return None

    def _replacement(self, match: re.Match[str]) -> str:
        name = match["bare"]
        if name is None:
            name = match["called"] if match["ticked"] is None else match["ticked"]
            if name is None:
                return match[0]
            if name not in self._spellings:
                raise unknown("column", name, self.names)
        elif name.isidentifier():
            after = match.string[match.end() :]
            if re.match(r"\s*(\(|=(?!=))", after) or (after[:1] == "." and name in TRANSFORMS):
                return name  # a function, a keyword argument or a module
        elif self._reads_as_formula(name):
            raise InputError(
                f"{name} in the formula is both a column and an expression in other columns. "
                f"Write `{name}` for the column, or put backticks round each of the others."
            )
        return self.of[self._spellings[name]]

    def _reads_as_formula(self, name: str) -> bool:
        parts = [part for part in map(str.strip, _OPERATOR.split(name)) if part]
        return (
            bool(_OPERATOR.search(name))
            and not re.search(r"\s\(", name)  # as in "mass (kg)"
            and any(part in self._spellings for part in parts)
            and all(part in self._spellings or part.isdigit() or _is_known(part) for part in parts)
        )


def _is_known(function: str) -> bool:
    return function.partition(".")[0] in TRANSFORMS
