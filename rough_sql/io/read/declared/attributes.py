"""Declared columns, and staging the rows that must fit them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rough_sql.engine import Engine
from rough_sql.io.read.declared.date_pattern import DatePattern
from rough_sql.io.read.file import File, Record, excerpt
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names, save_records
from rough_sql.wording import counted

_NUMBER = re.compile(r"[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|(?i:inf(inity)?|nan))")


@dataclass(frozen=True)
class Attribute:
    name: str
    is_numeric: bool = False
    is_nominal: bool = False
    domain: Sequence[str] | None = None
    dates: DatePattern | None = None


def stage_declared(
    engine: Engine, file: File, attributes: Sequence[Attribute], rows: Iterable[Record]
) -> Staged:
    """Stage rows that must fit their declarations. A last column of labels is the decision."""
    names = [attribute.name for attribute in attributes]
    check_names(file.name, names)
    declared = Declarations(
        decision=names[-1] if attributes[-1].is_nominal else None,
        domains={a.name: a.domain for a in attributes if a.domain is not None},
        nominal=frozenset(a.name for a in attributes if a.is_nominal),
        numeric=frozenset(a.name for a in attributes if a.is_numeric),
        blanked=frozenset({"?"}),
    )
    parquet = save_records(engine, _checked(file, attributes, rows), len(names))
    return Staged([parquet], dict(enumerate(names)), declared)


def with_roles(staged: Staged, inputs: Sequence[str], outputs: Sequence[str]) -> Staged:
    """A lone output is the decision. Any other column but the inputs is left out."""
    declared = replace(
        staged.declared,
        decision=outputs[0] if len(outputs) == 1 else None,
        ignored=frozenset(staged.columns.values()) - frozenset(inputs),
    )
    return replace(staged, declared=declared)


def _checked(
    file: File, attributes: Sequence[Attribute], rows: Iterable[Record]
) -> Iterator[list[str]]:
    domains = [None if a.domain is None else {"", *a.domain} for a in attributes]
    dated = [(position, a.dates) for position, a in enumerate(attributes) if a.dates]
    for line, cells in rows:
        if len(cells) != len(attributes):
            raise file.fault(
                line,
                f"it has {counted(len(cells), 'value')}, not {len(attributes)}. "
                "Put a value that has spaces or commas in quotes.",
            )
        for attribute, domain, cell in zip(attributes, domains, cells, strict=True):
            if domain is not None and cell not in domain:
                raise file.fault(
                    line,
                    f"{excerpt(cell)} is not among the values declared for {attribute.name!r}.",
                )
            if attribute.is_numeric and cell not in ("", "*") and not _NUMBER.fullmatch(cell):
                raise file.fault(
                    line, f"{attribute.name!r} is declared numeric, but holds {excerpt(cell)}."
                )
        for position, pattern in dated:
            cells[position] = _iso(file, line, pattern, cells[position])
        yield cells


def _iso(file: File, line: int, dates: DatePattern, cell: str) -> str:
    try:
        return cell if cell in ("", "*") else dates.iso(cell)
    except ValueError as error:
        problem = f"{excerpt(cell)} is not a date in the declared pattern {dates.pattern!r}."
        raise file.fault(line, problem) from error
