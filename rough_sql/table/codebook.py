"""Coding a new batch of rows exactly as an earlier table was coded."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.options import LoadOptions
from rough_sql.table.encode import code_rows
from rough_sql.table.model import Column, Table
from rough_sql.table.notation import notation_options
from rough_sql.table.roles import Roles
from rough_sql.table.survey import survey
from rough_sql.wording import counted, listed

_READING_OPTIONS = ("missing", "concept_value", "ignore_case", "decimal", "dates")


@dataclass(frozen=True)
class Codebook:
    """A table's columns and how their cells were read. It goes with that table's `values`."""

    attributes: tuple[Column, ...]
    decision: Column | None
    options: Mapping[str, Any]

    @classmethod
    def of(cls, table: Table) -> Self:
        options: dict[str, Any] = {
            k: v for k, v in table.options.given().items() if k in _READING_OPTIONS
        }
        options["missing"] = list(table.tokens.codes)
        options |= notation_options(column.notation for column in table.attributes)
        return cls(table.attributes, table.decision, options)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        options = {k: v for k, v in saved["options"].items() if k in _READING_OPTIONS}
        return cls(
            tuple(map(_column, saved["attributes"])),
            _column(saved["decision"]) if saved["decision"] else None,
            options,
        )

    def encode(self, engine: Engine, source: Source, options: LoadOptions, values: str) -> Table:
        """Code a batch, whose columns are found by name and put in the codebook's order.

        A value that is not in `values` gets its column's last code, one more than the codebook's.
        """
        if not source.rows:
            raise InputError(f"{source.name} has no rows.")
        if options.ignore_case and not self.options.get("ignore_case"):
            raise InputError("The model was fitted without --ignore-case. Fit it again with it.")
        options = LoadOptions(**{**self.options, **options.given()})
        found = [source.column(c.name, "The model's attributes") for c in self.attributes]
        ignored = source.named(options.ignore, "--ignore")
        if needed := [column.name for column in ignored if column in found]:
            raise InputError(f"--ignore names {listed(needed)}, which the model uses. Leave it in.")
        saved = {new.index: old for new, old in zip(found, self.attributes, strict=True)}
        decision = _optional_column(source, self.decision)
        if decision and self.decision:
            saved[decision.index] = self.decision
        source = _conformed(engine, source, saved, values)
        roles = Roles(
            decision=source.columns[decision.index] if decision else None,
            id=source.column(options.id, "--id") if options.id is not None else None,
            candidates=[source.columns[column.index] for column in found],
            explicit=True,
            categorical=frozenset(index for index, old in saved.items() if old.cuts is None),
            domains={},
            cuts={},
        )
        surveyed = survey(engine, source, roles, options)
        columns = {
            index: _as_saved(surveyed.columns[index], old, source) for index, old in saved.items()
        }

        positions = engine.constants(
            dict.fromkeys(("attribute", "saved", "unseen"), "int"),
            [(index, old.index, old.size + 1) for index, old in saved.items()],
        )
        uncut = [index for index, old in saved.items() if old.cuts is None]
        values = engine.create(
            "table/batch_values",
            values=values,
            distinct_values=surveyed.distinct_values,
            positions=positions,
            uncut=uncut,
        )
        unseen = [
            f"Column {source.columns[index].name!r} has {counted(count, 'value')} that the model "
            f"never saw, such as {example[:60]!r}. Such cells are kept, and predict nothing."
            for index, count, example in engine.fetch(
                "table/batch_unseen", values=values, positions=positions
            )
        ]
        dictionary = engine.create(
            "table/dictionary", readings=surveyed.readings, values=values, uncut=uncut
        )
        named = {f"c{column.index}": columns[column.index] for column in found}
        named |= {"decision": columns[decision.index]} if decision else {}
        return Table(
            engine=engine,
            source=source,
            options=options,
            attributes=tuple(columns[column.index] for column in found),
            decision=named.get("decision"),
            id=roles.id,
            empty=(),
            tokens=surveyed.tokens,
            coded_with_kinds=code_rows(engine, source, named, dictionary, surveyed.tokens),
            values=values,
            distinct_values=surveyed.distinct_values,
            notices=(*source.notices, *unseen),
        )


def _column(saved: Mapping[str, Any]) -> Column:
    # Whatever a file holds, only numbers reach the SQL.
    counts = {name: int(saved[name]) for name in ("index", "size", "missing", "domain_size")}
    cuts = None if saved["cuts"] is None else tuple(map(float, saved["cuts"]))
    return Column(**{**saved, **counts, "cuts": cuts})


def _optional_column(source: Source, column: Column | None) -> SourceColumn | None:
    try:
        return source.column(column.name, "") if column else None
    except InputError:
        return None


def _conformed(engine: Engine, source: Source, saved: Mapping[int, Column], values: str) -> Source:
    """The source, read as the saved columns were, and with types that can hold their values."""
    nested = [source.columns[index].name for index in saved if source.columns[index].is_nested]
    if nested:
        raise InputError(f"{source.name} has lists or records in {listed(nested)}. Flatten them.")
    columns = list(source.columns)
    for index, old in saved.items():
        new = columns[index]
        if new.type in ("string", old.type):
            continue
        if new.kind != old.kind or old.notation != "plain":
            columns[index] = replace(new, type="string", kind="text")
        elif engine.fetch("table/misfits", values=values, saved=old.index, column=new):
            wider = {"text": "string", "number": "double", "time": "timestamp"}[new.kind]
            columns[index] = replace(new, type=wider)
    rowset = source.rowset
    retyped = [new for new, old in zip(columns, source.columns, strict=True) if new != old]
    if retyped:
        rowset = engine.view("table/retyped", source=rowset, columns=columns, retyped=retyped)
    names = {columns[index].name: old for index, old in saved.items()}
    declared = replace(
        source.declared,
        nominal=frozenset(name for name, old in names.items() if old.kind == "text"),
        numeric=frozenset(name for name, old in names.items() if old.notation == "declared"),
        dtypes={
            name: kind
            for name, kind in source.declared.dtypes.items()
            if all(column.name != name for column in retyped)
        },
    )
    return replace(source, rowset=rowset, columns=columns, declared=declared)


def _as_saved(new: Column, old: Column, source: Source) -> Column:
    if new.size and new.kind != old.kind:
        raise InputError(
            f"Column {new.name!r} held only {old.kind}s when the model was fitted, but not in "
            f"{source.name}. Correct its other cells, or name them in --missing."
        )
    return replace(new, size=old.size + 1, domain_size=old.size + 1, cuts=old.cuts)
