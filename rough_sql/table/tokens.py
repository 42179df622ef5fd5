"""The tokens that mark a table's missing cells, and the form in which a model saves them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from msgspec import Struct

from rough_sql.io.read import SourceColumn
from rough_sql.io.read.missing import NOT_AVAILABLE

LOST, DO_NOT_CARE, CONCEPT_VALUE = 0, -1, -2
_VALUES_IN_VERSION_1 = (".", "\\N", "<null>")

ByColumn = Mapping[str, Sequence[str]]
"""Some tokens for each column, by its name."""


class SavedTokens(Struct, frozen=True):
    """What a model of format version 2 records, beside the tokens for every column."""

    missing: ByColumn
    kept: ByColumn


@dataclass(frozen=True)
class MissingTokens:
    codes: Mapping[str, int]
    """The tokens for every column, each with its kind of missing cell."""
    by_column: ByColumn = field(default_factory=dict)
    """Further tokens for a lost cell: the user's, and those such as NA in columns of text."""
    kept: ByColumn | None = field(default_factory=dict)
    """The tokens such as NA that are values in a column. A version 1 model did not record them."""
    not_available: Sequence[str] = NOT_AVAILABLE
    """The tokens that are missing in any column of numbers or times."""

    @classmethod
    def restored(cls, codes: Mapping[str, int], saved: SavedTokens | None) -> Self:
        if saved is not None:
            return cls(codes, saved.missing, saved.kept)
        not_available = [token for token in NOT_AVAILABLE if token not in _VALUES_IN_VERSION_1]
        return cls(codes, kept=None, not_available=not_available)

    def saved(self) -> SavedTokens | None:
        return None if self.kept is None else SavedTokens(self.by_column, self.kept)

    def of(self, column: SourceColumn) -> Self:
        """With all that apply to one column in `codes`."""
        own = dict.fromkeys(self.by_column.get(column.name, ()), LOST)
        return replace(self, codes={**own, **self.codes}, by_column={}) if own else self

    def adding(self, more: ByColumn) -> Self:
        by_column = dict(self.by_column)
        for name, tokens in more.items():
            if tokens:
                by_column[name] = sorted({*by_column.get(name, ()), *tokens})
        return replace(self, by_column=by_column)

    def groups(self, columns: Iterable[SourceColumn]) -> list[tuple["MissingTokens", list[int]]]:
        """Each set of tokens in `by_column`, with the indexes of the columns that have it."""
        indexes: dict[tuple[str, ...], list[int]] = {}
        for column in columns:
            if own := self.by_column.get(column.name):
                indexes.setdefault(tuple(own), []).append(column.index)
        return [(MissingTokens(dict.fromkeys(own, LOST)), some) for own, some in indexes.items()]

    @cached_property
    def numbers(self) -> dict[float, int]:
        """The kinds of the tokens that are numbers, which match by value: -999 is -999.0."""
        numbers = {}
        for token, code in self.codes.items():
            with suppress(ValueError):
                numbers[float(token)] = code
        return {number: code for number, code in numbers.items() if not math.isnan(number)}

    @property
    def have_digits(self) -> bool:
        """Whether a token might also read as a number or a date, as 1900-01-01 does."""
        return any(character.isdigit() for token in self.codes for character in token)
