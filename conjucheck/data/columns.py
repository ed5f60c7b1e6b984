"""What a column's cells mean: numbers, labels or missing values."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conjucheck import text_layout
from conjucheck.arrays import Array, Mask
from conjucheck.errors import InputError
from conjucheck.text_layout import MISSING

MOST_LEVELS = 10_000

# Among labels these may mean something: "None" is a dose, "Na" an element, "-" a sign.
_MISSING_NUMBER = (
    *(text.lower() for text in MISSING),
    *("none", "missing", "n.a.", "-nan", ".", "..", "-", "--", "–", "—"),
)
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# Meant as numbers, so that a column of them is refused and not taken for labels.
_DRESSED = (
    r"(?i)^[-+(]?\p{Sc}?\s?[-+]?([.,]?\p{Nd}[\p{Nd}.,'’\p{Zs}]*([de][-+]?\d+)?|inf|infinity|∞)"
    r"\p{Zs}?[%\p{Sc}]?[-)]?$"
)
_DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|(-?\d+ days?,? )?\d\d?:\d\d"
    r"|\d\d?[- ]\pL{3,9}[- ]\d{2,4}|\pL{3,9} \d\d?, \d{4})([ T:].*)?$"
)
_FLAGS = {"false": 0.0, "true": 1.0}
_LABELS_SHARE = 0.8  # of the filled cells must be text, for a column to be one of labels

type Kind = Literal["numbers", "labels", "flags"]


class Column:
    """Surveys a column batch by batch, settles its kind, and then converts the batches."""

    def __init__(
        self, name: str, kind: Kind | None, decimal: str | None, place: Callable[[int], str]
    ) -> None:
        self.name, self.kind, self._decimal, self._place = name, kind, decimal, place
        self.filled = 0
        self.doubted = False  # whether a cell was called missing that may be a label
        self._texts = self._dates = 0
        self._stray: tuple[int, str] | None = None
        self._levels: set[str] = set()
        self._order: list[str] = []

    def survey(self, cells: Any, index: NDArray[np.int64]) -> Mask:
        """Takes note of a batch, and says which of its cells are missing."""
        if pa.types.is_dictionary(cells.type):
            self.kind = self.kind or "labels"
        if pa.types.is_nested(cells.type):
            raise InputError(f"Column {self.name!r} holds {cells.type}, not one value to a row.")
        if self.kind == "labels":
            missing = _mask(pc.is_in(_labels(cells), pa.array(MISSING)))
        else:
            missing = self._survey_numbers(cells, index)
        self.filled += int(missing.size - missing.sum())
        return missing

    def keep(self, cells: Any, kept: Mask) -> None:
        """Takes note of the labels in the rows that are used."""
        if self.kind != "labels" and _is_numeric(cells):
            return
        if len(self._levels) <= MOST_LEVELS:
            distinct = pc.unique(_labels(pc.unique(cells.filter(kept))))
            self._levels.update(distinct[: MOST_LEVELS + 1].to_pylist())
        if len(self._levels) > MOST_LEVELS and (self.kind or self._likely()) == "labels":
            self._refuse_dates()
            raise InputError(
                f"Column {self.name!r} has more than {MOST_LEVELS:,} different labels, the limit "
                "for a column of categories. Leave it out."
            )

    def settle(self, order: Any) -> None:
        """After the last batch. `order` is the source's own order of levels, if it has one."""
        if self.kind != "labels":
            self._refuse_dates()
            flags = {level.lower() for level in self._levels} <= _FLAGS.keys()
            flags &= self._texts == self.filled > 0
            self.kind = "flags" if flags else self.kind or self._likely()
        if self.kind == "numbers" and self._stray:
            line, cell = self._stray
            infinite = np.isinf(text_layout.number(cell, self._decimal) or 0)
            cause = f"{cell!r:.60} is not a finite number." if infinite else text_layout.fault(cell)
            raise InputError(f"{self._place(line)}, column {self.name!r}: {cause}")
        self._order = sorted(self._levels)
        if order is not None:
            own = dict.fromkeys(_labels(order).to_pylist())
            self._order = [level for level in own if level in self._levels]
        elif self.kind == "labels" and all(map(text_layout.is_number, self._order)):
            self._order.sort(key=lambda level: text_layout.number(level.replace(",", ".")) or 0)

    def values(self, cells: Any) -> Any:
        """As float64 or a Categorical, with NaN where a cell is missing."""
        if self.kind == "numbers":
            return self._numbers(cells)[0]
        codes = pc.index_in(_labels(cells), pa.array(self._order, pa.string())).fill_null(-1)
        if self.kind == "labels":
            return pd.Categorical.from_codes(codes.to_numpy(), self._order)
        return np.array([*(_FLAGS[level.lower()] for level in self._order), np.nan])[codes]

    def _likely(self) -> Kind:
        return "labels" if self._texts > _LABELS_SHARE * self.filled else "numbers"

    def _refuse_dates(self) -> None:
        if self._stray and 2 * self._dates > self.filled:
            raise InputError(
                f"{self._place(self._stray[0])}, column {self.name!r}: {self._stray[1]!r:.60} is "
                "a date or a time. Turn the column into a number, such as days since the start, "
                "or ask for it as categories."
            )

    def _survey_numbers(self, cells: Any, index: NDArray[np.int64]) -> Mask:
        values, text = self._numbers(cells)
        missing: Mask = np.isnan(values)
        stray = np.isinf(values)
        if text is not None:
            unread = np.flatnonzero(missing)
            odd = text.take(unread).dictionary_encode()
            words, codes = odd.dictionary, odd.indices.to_numpy()
            absent = _mask(pc.is_in(pc.utf8_lower(words), pa.array(_MISSING_NUMBER)))
            self.doubted |= bool((absent & ~_mask(pc.is_in(words, pa.array(MISSING)))).any())
            dressed, dates = (_mask(pc.match_substring_regex(words, p)) for p in (_DRESSED, _DATE))
            self._texts += int((~absent & ~dressed)[codes].sum())
            self._dates += int(dates[codes].sum())
            missing[unread], stray[unread] = absent[codes], ~absent[codes]
        if self._stray is None and stray.any():
            row = int(stray.argmax())
            self._stray = int(index[row]), _text(cells[row : row + 1])[0].as_py()
        return missing

    def _numbers(self, cells: Any) -> tuple[Array, Any]:
        """NaN where there is no number, and the cells' text if there may be such a cell."""
        if _is_numeric(cells):
            return _floats(cells), None
        text = plain = _text(cells)
        decimal = self._decimal
        if decimal is None and pc.any(pc.match_substring(text, ",")).as_py():
            decimal = text_layout.decimal_mark(text.to_pylist())
        if decimal == ",":  # a point is then no part of a number
            plain = pc.replace_substring(pc.replace_substring(text, ".", "_"), ",", ".")
        try:
            _floats(plain[:100])  # a cast that fails is slow
            return _floats(plain), text
        except pa.ArrowInvalid:
            plain = pc.replace_substring(plain, "−", "-")
            return _floats(pc.if_else(pc.match_substring_regex(plain, _NUMBER), plain, None)), text


def _is_numeric(cells: Any) -> bool:
    return bool(pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type))


def _floats(cells: Any) -> Array:
    values: Array = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return values


def _mask(flags: Any) -> Mask:
    mask: Mask = flags.to_numpy(zero_copy_only=False)
    return mask


def _text(cells: Any) -> Any:
    if pa.types.is_dictionary(cells.type):
        return _text(cells.dictionary).take(cells.indices).fill_null("")
    if pa.types.is_duration(cells.type):  # Arrow would print a count of unknown units
        cells = pa.array([None if v is None else str(v) for v in cells.to_pylist()])
    return pc.utf8_trim_whitespace(cells.cast(pa.string())).fill_null("")


def _labels(cells: Any) -> Any:
    """4.0 and 4 are one label: pandas writes whole numbers so in a column with gaps."""
    coded = _text(cells).dictionary_encode()
    whole = pc.replace_substring_regex(coded.dictionary, r"^(-?\d+)[.,]0{1,2}$", r"\1")
    return whole.take(coded.indices)
