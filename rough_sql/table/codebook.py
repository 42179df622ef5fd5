"""What a saved model keeps of its table, so that a new batch of rows gets the same codes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.options import LoadOptions
from rough_sql.table.batch import AS_NUMBERS, Batch, LabelStyle
from rough_sql.table.durations import in_saved_units
from rough_sql.table.missing import missing_tokens
from rough_sql.table.model import Column, Table
from rough_sql.table.notation import given_notation_options
from rough_sql.table.overlong import without_overlong
from rough_sql.table.tokens import MissingTokens
from rough_sql.wording import listed

FEW_LABELS = 200
"""A column's labels are held in Python only if it has no more than this."""


@dataclass(frozen=True)
class Codebook:
    """A table's columns, and how their cells were read."""

    attributes: tuple[Column, ...]
    decision: Column | None
    tokens: MissingTokens
    ignore_case: bool
    notations: Mapping[str, Any]
    """The options `decimal` and `dates`, where the table settled them."""
    partly_listed: frozenset[int] = frozenset()
    """The columns of which the model keeps only some labels, so that it cannot tell a new one."""
    is_exact: bool = True
    """False for an imputer of format version 1, whose values lack digits beyond a double's."""

    def encode(self, engine: Engine, source: Source, options: LoadOptions, values: str) -> Table:
        """Code a batch, whose columns are found by name and put in the codebook's order.

        `values` lists the saved values, as `Table.values` does. Each column gets one more code
        than it had, for its unseen cells: new values, and text among numbers or times.
        """
        id = None if options.id is None else source.column(options.id, "--id")
        saved = self._find_columns(source)
        source = in_saved_units(engine, source, saved)
        tokens = self._tokens_for(source, saved, options)
        labels = self._labels(engine, values)
        styles = {new.index: self.style(old, labels[old.index]) for new, old in saved.items()}
        texts = [new for new, old in saved.items() if new.type == "string" and old.kind == "text"]
        batch = Batch(
            engine,
            without_overlong(engine, source, texts, values, tokens),
            saved,
            self.decision,
            styles,
            tokens,
            self.ignore_case,
            self.is_exact,
            values,
        )

        coded = batch.code()
        # Finding tokens and notations takes several queries, so it is done only where in doubt.
        if tokens.kept is not None and (marks := batch.other_tokens(coded, tokens.kept)):
            batch = replace(batch, tokens=tokens.adding(marks))
            coded = batch.code()
        hints = {**self.notations, **given_notation_options(options)}
        if notations := batch.other_notations(coded, hints):
            coded = batch.code(notations)
        batch.check_readable(coded, notations)
        known = [new.index for new, old in saved.items() if old.index not in self.partly_listed]
        values = batch.spelt_values(coded)
        return Table(
            engine=engine,
            source=source,
            options=options,
            attributes=tuple(c for name, c in coded.columns.items() if name != "decision"),
            decision=coded.columns.get("decision"),
            id=id,
            empty=(),
            tokens=batch.tokens,
            coded_with_kinds=coded.rowset,
            values=values,
            distinct_values=values,
            notices=(*source.notices, *batch.notices(coded, known)),
        )

    def style(self, column: Column, labels: Sequence[str]) -> LabelStyle:
        if column.kind != "text":
            return AS_NUMBERS
        return LabelStyle.of(labels if self._has_few_labels(column) else ())

    def _tokens_for(
        self, source: Source, saved: Mapping[SourceColumn, Column], options: LoadOptions
    ) -> MissingTokens:
        """The saved tokens under the batch's column names, and those that the options add."""
        added = missing_tokens(source, options, adding=True)
        own = {new.name: self.tokens.by_column.get(old.name, ()) for new, old in saved.items()}
        codes = {**added.codes, **self.tokens.codes}
        return replace(self.tokens, codes=codes, by_column=added.by_column).adding(own)

    def _has_few_labels(self, column: Column) -> bool:
        is_listed = column.kind == "text" and column.index not in self.partly_listed
        return is_listed and column.size <= FEW_LABELS

    def _labels(self, engine: Engine, values: str) -> dict[int, list[str]]:
        columns = [column for column in (*self.attributes, self.decision) if column]
        labels: dict[int, list[str]] = {column.index: [] for column in columns}
        if few := [column.index for column in columns if self._has_few_labels(column)]:
            for index, label in engine.fetch("table/labels", values=values, attributes=few):
                labels[index].append(label)
        return labels

    def _find_columns(self, source: Source) -> dict[SourceColumn, Column]:
        """The batch's column for each saved one. Only the decision may be absent."""
        saved: dict[SourceColumn, Column] = {}
        for old in self.attributes:
            new = source.column(old.name, "The model needs it")
            if saved.setdefault(new, old) is not old:
                raise InputError(
                    f"The model needs both {saved[new].name!r} and {old.name!r}, "
                    f"but {source.name} has only {new.name!r}."
                )
        if self.decision:
            with suppress(InputError):
                saved.setdefault(source.column(self.decision.name, ""), self.decision)
        if nested := [column.name for column in saved if column.is_nested]:
            raise InputError(
                f"{source.name} has lists or records in {listed(nested)}. Flatten them."
            )
        return saved
