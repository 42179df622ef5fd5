"""A column of an SPSS, Stata or SAS file: whether it holds labels, numbers or times."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rough_sql.io.read.missing import cleaned
from rough_sql.io.read.statistical.calendars import Clock
from rough_sql.io.types import DOUBLE_INTEGERS

Value = float | str
# A column with more unlabelled values than this is a measurement: it has enough to be cut.
_MOST_UNLABELLED = 20
# What surveys write for "refused" or "not asked": -1, 77, 888, 97, 9999 and so on.
_CODE = re.compile(r"-[0-9]+|7{2,}|8{2,}|9+[5-9]")
_OPEN_ENDED = re.compile(r"[0-9] *\+|[<>]|\b(or|and) (more|older|over|above|higher|less|below)\b")


class Variable:
    """`observe` sees every chunk first. Only then is the rest decided, so chunks change nothing."""

    def __init__(
        self,
        name: str,
        stored_type: str,
        labels: Mapping[Any, str],
        missing_ranges: Sequence[Mapping[str, Any]],
        clocks: Sequence[Clock],
    ) -> None:
        self.name = name
        self._is_text = stored_type == "string"
        self._fraction_type = pa.float32() if stored_type == "float" else pa.float64()
        self._clocks = () if self._is_text else clocks
        # Among numbers, a letter stands for a tagged missing value, such as Stata's .a.
        self.labels = {
            value: cleaned(label)
            for value, label in labels.items()
            if isinstance(value, str) == self._is_text
            and value not in ("", float("inf"), float("-inf"))
            and cleaned(label)
            and not any(missing["lo"] <= value <= missing["hi"] for missing in missing_ranges)
        }
        self._labelled: set[Value] = set()
        self._unlabelled: set[Value] = set()
        self._lowest, self._highest = float("inf"), float("-inf")
        self._are_whole = self._are_whole_days = True

    def observe(self, cells: Sequence[Any]) -> pa.Array:
        """Take note of a chunk's cells, and return them as stored."""
        if self._is_text:
            return pa.array([cell or None for cell in cells], pa.string())
        array = pa.array(cells, pa.float64(), from_pandas=True)
        values = pc.unique(array.drop_null())
        if len(values) == 0:
            return array
        self._lowest = min(self._lowest, pc.min(values).as_py())
        self._highest = max(self._highest, pc.max(values).as_py())
        self._are_whole &= _are_multiples(values, 1)
        if self._clocks:
            self._are_whole_days &= _are_multiples(values, self._clocks[0].units_per_day)
        if self.labels:
            distinct = set(values.to_pylist())
            self._labelled |= distinct & self.labels.keys()
            if not self._has_many_values:
                self._unlabelled |= distinct - self.labels.keys()
        return array

    def convert(self, stored: pa.Array) -> pa.Array:
        if self.holds_labels:
            encoded = stored.dictionary_encode()
            texts = [self.texts.get(v) or _spelt(v) for v in encoded.dictionary.to_pylist()]
            return pa.array(texts, pa.string()).take(encoded.indices)
        if self._is_text:
            return stored
        if self.codes:
            stored = pc.if_else(pc.is_in(stored, pa.array(self.codes, pa.float64())), None, stored)
        for clock in self._clocks:
            if clock.holds(self._lowest, self._highest, self._are_whole_days):
                return clock.convert(stored)
        # SPSS and SAS store every number as a double.
        is_integer = self._are_whole and max(-self._lowest, self._highest) <= DOUBLE_INTEGERS
        return stored.cast(pa.int64() if is_integer else self._fraction_type)

    @cached_property
    def holds_labels(self) -> bool:
        if self._is_text:
            return bool(self.labels)
        if not self.labels or self._clocks or self._has_many_values:
            return False
        # An age whose only label is 99 = "refused" is a number, however few ages there are.
        return not (self._unlabelled and all(map(self._is_code, self.labels)))

    @cached_property
    def texts(self) -> dict[Value, str]:
        """Each label. Values that would read alike get their number too, and so stay distinct."""
        uses = Counter([*self.labels.values(), *map(_spelt, self._unlabelled)])
        return {
            value: label if uses[label] == 1 else f"{label} ({_spelt(value)})"
            for value, label in self.labels.items()
        }

    @cached_property
    def codes(self) -> list[Value]:
        """The values of a measurement that mark a missing cell without being declared to."""
        return [] if self.holds_labels else sorted(filter(self._is_code, self._labelled))

    @property
    def drops_labels(self) -> bool:
        return not self.holds_labels and len(self._labelled) > len(self.codes)

    @property
    def _has_many_values(self) -> bool:
        return len(self._unlabelled) > max(_MOST_UNLABELLED, len(self.labels))

    def _is_code(self, value: Any) -> bool:
        is_end_of_scale = value < 0 and -value in self.labels
        return bool(_CODE.fullmatch(_spelt(value))) and not (
            is_end_of_scale or _OPEN_ENDED.search(self.labels[value].lower())
        )


def _are_multiples(values: pa.Array, step: int) -> bool:
    rounded_down = pc.multiply(pc.floor(pc.divide(values, step)), step)
    return bool(pc.all(pc.equal(rounded_down, values)).as_py())


def _spelt(value: Value) -> str:
    return value if isinstance(value, str) else str(value + 0.0).removesuffix(".0")
