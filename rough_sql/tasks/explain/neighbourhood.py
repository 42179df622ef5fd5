"""One row's class and degrees, from a single scan of the coded table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rough_sql.table.model import MISSING_KINDS
from rough_sql.tasks.explain.context import Context

_ROLES = ("self", "conflict", "near miss", "in class", "outside")
MOST_CANDIDATES = 10


@dataclass(frozen=True)
class Cell:
    attribute: str
    value: str | None
    """As the source spells it; None if missing."""
    missing: str | None
    """Its kind, if it is missing."""
    interval: str | None
    differs: bool
    """Whether only one of it and the explained row's cell is known."""
    factor: float | None


@dataclass(frozen=True)
class ComparedRow:
    row: int
    id: str | None
    role: str
    """self; conflict or near miss (another decision, in the class or not); in class; outside."""
    decision: str | None
    shared: int
    """The attributes on which both rows are known, and so equal."""
    agreement: float | None
    """N(x,y), under the relations that have it."""
    degree: float | None
    log_degree: float | None
    cells: list[Cell]


@dataclass(frozen=True)
class Cue:
    """Of the `rows` that share this known cell and know the missing one, `matching` have it."""

    attribute: str
    rows: int
    matching: int


@dataclass(frozen=True)
class Candidate:
    value: str
    probability: float
    frequency: float
    donors: int
    """The tolerant rows of the same decision that have this value."""
    cue: Cue | None


@dataclass(frozen=True)
class MissingCell:
    attribute: str
    values: int
    """The number of values that it may hold, of which `candidates` are the likeliest."""
    candidates: list[Candidate]


class Neighbourhood:
    """The rows that are tolerant with one row x."""

    def __init__(self, context: Context, row: int) -> None:
        self._context, self._engine, self._row = context, context.engine, row
        engine, attributes = self._engine, context.attributes
        [(*codes, self._decision)] = engine.fetch(
            "tasks/explain/codes", coded=context.coded, attributes=attributes, row=row
        )
        self._own = {a.index: code for a, code in zip(attributes, codes, strict=True) if code > 0}
        self._rows = engine.create(
            "tasks/explain/tolerant_rows", coded=context.coded, own=self._own
        )
        self._has_agreement = context.relation.name in ("dvt", "mdvt")
        self._factors = self._find_factors() if context.relation.graded else None
        self.neighbours = engine.create(
            "tasks/explain/neighbours",
            tolerant_rows=self._rows,
            in_relation=self._related(),
            decisions=context.decisions,
            row=row,
        )
        """row_id, shared, log_degree, label, in_class, role"""

    def closest(self, limit: int) -> list[ComparedRow]:
        """x itself, and up to `limit` others."""
        engine, context = self._engine, self._context
        chosen = engine.fetch(
            "tasks/explain/closest", neighbours=self.neighbours, roles=_ROLES, limit=limit
        )
        rows = [row for row, *_ in chosen]
        columns = [a.index for a in context.attributes]
        columns += [] if context.id is None else [context.id]
        spelt = {
            row: dict(zip(columns, cells, strict=True))
            for row, *cells in engine.fetch(
                "tasks/explain/spellings", source=context.source, columns=columns, rows=rows
            )
        }
        coded = {
            (row, attribute): rest
            for row, attribute, *rest in engine.fetch(
                "tasks/explain/shown_cells",
                cells=self._cells_of(rows),
                values=context.values,
                factors=self._factors,
            )
        }

        def cells(row: int) -> list[Cell]:
            found = []
            for attribute in context.attributes:
                kind, label, factor = coded[row, attribute.index]
                found.append(
                    Cell(
                        attribute.name,
                        spelt[row][attribute.index].strip() if kind > 0 else None,
                        MISSING_KINDS.get(kind),
                        label if attribute.is_cut else None,
                        (kind > 0) != (attribute.index in self._own),
                        factor,
                    )
                )
            return found

        return [
            ComparedRow(
                row,
                None if context.id is None else spelt[row][context.id],
                role,
                decision,
                shared,
                shared / len(context.attributes) if self._has_agreement else None,
                (0.0 if log is None else min(math.exp(log), 1.0)) if self._factors else None,
                log,
                cells(row),
            )
            for row, role, decision, shared, log in chosen
        ]

    def missing_cells(self) -> list[MissingCell]:
        context, own_cells = self._context, self._cells_of([self._row])
        names = {attribute.index: attribute.name for attribute in context.attributes}
        found: dict[int, MissingCell] = {}
        for index, values, *facts, cue, matching, rows in self._engine.fetch(
            "tasks/explain/candidates",
            probabilities=self._probabilities(own_cells),
            cells=self._cells(self._rows),
            own_cells=own_cells,
            decision=self._decision,
            frequencies=context.frequencies,
            cooccurrences=context.cooccurrences,
            values=context.values,
            most=MOST_CANDIDATES,
        ):
            value, probability, frequency, donors = facts
            strongest = None if cue is None else Cue(names[cue], rows, matching)
            cell = found.setdefault(index, MissingCell(names[index], values, []))
            cell.candidates.append(Candidate(value, probability, frequency, donors, strongest))
        return list(found.values())

    def _find_factors(self) -> str:
        engine = self._engine
        if self._has_agreement:
            # A row that shares no known value with x has the degree 0, whatever its factors.
            cells = engine.store(self._cells(self._rows, sharing_with=self._row))
            probabilities = self._probabilities(cells)
            return engine.create(
                "mdvt/eq16_factor", cells=cells, probabilities=probabilities, row=self._row
            )
        domains = engine.constants(
            {"attribute": "int", "domain_size": "int"},
            [(a.index, a.domain_size) for a in self._context.attributes],
        )
        return engine.create(
            "tasks/explain/valued_factors",
            cells=self._cells(self._rows),
            domains=domains,
            row=self._row,
        )

    def _related(self) -> str:
        """row_id, log_degree, related"""
        engine, context = self._engine, self._context
        if context.threshold:
            return engine.view(
                "mdvt/eq17_degree",
                factors=self._factors,
                tolerant_rows=self._rows,
                has_agreement=self._has_agreement,
                attributes=len(context.attributes),
                cut=context.threshold.cut,
            )
        return engine.view(
            "tasks/explain/characteristic" if context.relation.kinds else "tasks/explain/crisp",
            relation=context.relation.name,
            cells=self._cells(self._rows),
            all_cells=self._cells(context.coded),
            row=self._row,
        )

    def _probabilities(self, cells: str) -> str:
        """DVT's own under that relation, and otherwise MDVT's."""
        context = self._context
        is_dvt = context.relation.name == "dvt"
        return self._engine.view(
            "tasks/explain/frequency_probabilities" if is_dvt else "mdvt/eq15_probability",
            cells=cells,
            frequencies=context.frequencies,
            cooccurrences=context.cooccurrences,
        )

    def _cells_of(self, rows: Sequence[int]) -> str:
        return self._cells(
            self._engine.view("tasks/explain/some_rows", rowset=self._rows, rows=rows)
        )

    def _cells(self, coded: str, sharing_with: int | None = None) -> str:
        attributes = self._context.attributes
        return self._engine.view(
            "tasks/explain/cells",
            coded=coded,
            attributes=attributes,
            stride=attributes[-1].index + 1,
            sharing_with=sharing_with,
        )
