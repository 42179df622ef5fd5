"""The steps in which a codebook codes a batch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.options import LoadOptions
from rough_sql.table.encode import code_rows
from rough_sql.table.kinds import find_readings
from rough_sql.table.missing import hole_marks
from rough_sql.table.model import Column, Notation
from rough_sql.table.roles import Roles
from rough_sql.table.spellings import count_cells, count_spellings, read_spellings
from rough_sql.table.tokens import ByColumn, MissingTokens
from rough_sql.wording import counted

_TRUE_WORDS, _FALSE_WORDS = ("true", "yes", "t", "y", "1"), ("false", "no", "f", "n", "0")
_MOST_STRAY_CELLS = 2


class LabelStyle(NamedTuple):
    """How a saved column spells what a batch may store as booleans or numbers."""

    true_label: str
    false_label: str
    is_boolean: bool = False
    """Whether its only labels are true and false, for which 1, 0 and any case may stand."""
    has_point_zero: bool = False
    """Whether it spells whole numbers as 1.0."""

    @classmethod
    def of(cls, labels: Sequence[str]) -> Self:
        def label_for(words: Sequence[str]) -> str:
            found = (label for word in words for label in labels if label.lower() == word)
            return next(found, words[0])

        return cls(
            label_for(_TRUE_WORDS),
            label_for(_FALSE_WORDS),
            is_boolean=sorted(map(str.lower, labels)) in (["false", "true"], ["false"], ["true"]),
            has_point_zero=not any(label.isdigit() for label in labels)
            and any(label.endswith(".0") for label in labels),
        )


AS_NUMBERS = LabelStyle(true_label="1", false_label="0")


class Coded(NamedTuple):
    rowset: str
    columns: dict[str, Column]
    """By their names in the rowset."""
    unseen: dict[int, int]
    """The number of unseen cells in each column."""

    def mostly_unseen(self, rows: int) -> list[int]:
        """The columns in which most known cells are unseen, and too many to be strays."""
        return [
            column.index
            for column in self.columns.values()
            if self.unseen[column.index] > max(_MOST_STRAY_CELLS, (rows - column.missing) / 2)
        ]


@dataclass(frozen=True)
class Batch:
    """New rows, beside the columns that a model saved. An index is always the batch's."""

    engine: Engine
    source: Source
    saved: Mapping[SourceColumn, Column]
    saved_decision: Column | None
    styles: Mapping[int, LabelStyle]
    tokens: MissingTokens
    ignore_case: bool
    is_exact: bool
    saved_values: str

    def code(self, notations: Mapping[int, Notation] | None = None) -> Coded:
        """Read each column as it was saved, or else in the notation given for it."""
        columns = {
            "decision" if old is self.saved_decision else f"c{new.index}": as_read(
                new, old, (notations or {}).get(new.index, old.notation)
            )
            for new, old in self.saved.items()
        }
        source = self._as_text(list(columns.values()))
        uncut = [column for column in columns.values() if column.cuts is None]

        # A shard has a dictionary of its own, since the unseen values may be as many as the rows.
        def coded(own: Source) -> str:
            dictionary = self._dictionary(own, uncut) if uncut else None
            return code_rows(self.engine, own, columns, dictionary, self.tokens, is_batch=True)

        shards, one = source.shards, replace(source, shards=WHOLE)
        if shards.is_whole:
            rowset = coded(source)
        else:
            [rowset] = self.engine.map(shards, lambda _: [coded(one)], [shards])
        if not columns:
            return Coded(rowset, {}, {})
        counts = self.engine.fetch_sums(
            source.shards, "table/batch_counts", coded=rowset, columns=columns
        )
        missing, unseen = dict(zip(columns, counts[::2], strict=True)), counts[1::2]
        return Coded(
            rowset,
            {name: replace(column, missing=missing[name]) for name, column in columns.items()},
            {column.index: n for column, n in zip(columns.values(), unseen, strict=True)},
        )

    def other_notations(self, coded: Coded, hints: Mapping[str, Any]) -> dict[int, Notation]:
        """The columns whose numbers or times are not spelt as the saved ones were."""
        spelt = {
            n: old for n, old in self.saved.items() if n.type == "string" and old.kind != "text"
        }
        is_doubtful = hints or any(coded.unseen[column.index] for column in spelt)
        if not (is_doubtful and spelt and self.source.rows):
            return {}
        engine, source, columns = self.engine, self.source, list(spelt)
        with engine.scratch():
            spellings = count_spellings(engine, source, columns, self.tokens)
            counts = count_cells(engine, spellings, self.tokens)
            found, _ = find_readings(
                engine, source, Roles(columns), spellings, counts, LoadOptions(**hints)
            )
        return {
            new.index: found[new.index].notation
            for new, old in spelt.items()
            if found[new.index].kind == old.kind and found[new.index].notation != old.notation
        }

    def other_tokens(self, coded: Coded, kept: ByColumn) -> dict[str, list[str]]:
        """For the columns of text, the tokens such as NA with which this batch marks its holes.

        A token that a saved column `kept` as a value stays one.
        """
        texts = {new: old for new, old in self.saved.items() if old.kind == "text"}
        if not any(coded.unseen[column.index] for column in texts):
            return {}
        numeric = [column.index for column in self.saved if column not in texts]
        marks = hole_marks(self.engine, self.source, self.tokens, {}, numeric)
        own = {new.name: marks - {*kept.get(old.name, ())} for new, old in texts.items()}
        return {name: sorted(tokens) for name, tokens in own.items() if tokens}

    def spelt_values(self, coded: Coded) -> str:
        """The saved values, with true and false spelt as the batch's types need them."""
        truths = {}
        for column in coded.columns.values():
            stored = self.source.columns[column.index]
            is_ones_and_zeros = stored.kind == "number" and column.missing < self.source.rows
            if stored.type.lower() == "boolean":
                truths[column.index] = ("true", "false")
            elif is_ones_and_zeros and self.styles[column.index].is_boolean:
                truths[column.index] = ("1", "0")
        return self._values(truths)

    def check_readable(self, coded: Coded, notations: Mapping[int, Notation]) -> None:
        """Refuse a batch in which an attribute's numbers or times mostly cannot be read."""
        unseen = coded.mostly_unseen(self.source.rows)
        # With a single interval, only the cells that cannot be read are unseen.
        doubtful = {
            new: old.cut_at(())
            for new, old in self.saved.items()
            if new.index in unseen and old.kind != "text" and old is not self.saved_decision
        }
        if not doubtful:
            return
        with self.engine.scratch():
            read = replace(self, saved=doubtful).code(notations)
            problems = self._described(read, read.mostly_unseen(self.source.rows))
        if problems:
            raise InputError(
                f"{' '.join(problems)} Spell them as in the table that the model was fitted to. "
                "If they mark missing cells, pass --missing COL=TOKEN."
            )

    def notices(self, coded: Coded, indexes: Collection[int]) -> list[str]:
        """One for each of these columns that has unseen cells."""
        return [
            f"{cells} They match no value of the model."
            for cells in self._described(coded, indexes)
        ]

    def _described(self, coded: Coded, indexes: Collection[int]) -> list[str]:
        columns = {
            name: column
            for name, column in coded.columns.items()
            if coded.unseen[column.index] and column.index in indexes
        }
        if not columns:
            return []
        given = {"coded": coded.rowset, "source": self.source.rowset, "columns": columns}
        found = self.engine.fetch_each(self.source.shards, "table/batch_examples", **given)
        examples = [min(e for e in some if e is not None) for some in zip(*found, strict=True)]
        return [
            f"Column {column.name!r} has {counted(coded.unseen[column.index], 'cell')}, such as "
            f"{example[:60]!r}, "
            + (
                "with a value that the model never saw."
                if column.cuts is None
                else f"that cannot be read as a {column.kind}."
            )
            for column, example in zip(columns.values(), examples, strict=True)
        ]

    def _as_text(self, columns: Sequence[Column]) -> Source:
        """The source, with text in the saved style wherever `columns` expect text."""
        stored = self.source.columns
        styles = {
            c.index: self.styles[c.index]
            for c in columns
            if c.type != stored[c.index].type or self.styles[c.index].is_boolean
        }
        if not styles:
            return self.source
        rowset = self.engine.view(
            "table/batch_text", source=self.source.rowset, columns=columns, styles=styles
        )
        as_text = [
            replace(c, type="string", kind="text") if c.index in styles else c for c in stored
        ]
        return replace(self.source, rowset=rowset, columns=as_text)

    def _dictionary(self, source: Source, columns: Sequence[Column]) -> str:
        stored = [source.columns[column.index] for column in columns]
        spellings = count_spellings(self.engine, source, stored, self.tokens)
        readings = read_spellings(
            self.engine, spellings, columns, self.tokens, self.ignore_case, is_exact=self.is_exact
        )
        dictionary = self.engine.create(
            "table/dictionary",
            readings=readings,
            values=self._values({}),
            columns=columns,
            is_batch=True,
        )
        self.engine.drop(spellings.rowset)
        return dictionary

    def _values(self, truths: Mapping[int, tuple[str, str]]) -> str:
        texts = ("true_label", "false_label", "true_text", "false_text")
        positions = self.engine.constants(
            {"attribute": "int", "saved": "int"} | dict.fromkeys(texts, "string"),
            [
                (
                    new.index,
                    old.index,
                    *self.styles[new.index][:2],
                    *truths.get(new.index, (None, None)),
                )
                for new, old in self.saved.items()
            ],
        )
        return self.engine.view("table/batch_values", values=self.saved_values, positions=positions)


def as_read(new: SourceColumn, old: Column, notation: Notation) -> Column:
    """A column that is stored as the saved kind of number or time is read so; any other as text."""
    is_typed = new.kind == old.kind != "text"
    return replace(
        old,
        index=new.index,
        name=new.name,
        type=new.type if is_typed else "string",
        notation="plain" if is_typed else notation,
        size=old.size + 1,
        domain_size=old.size + 1,
    )
