"""One row's class and degrees, by the plain forms of the paper's equations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rough_sql.core.join import Chunk
from rough_sql.core.profiles import by_word, lay_out
from rough_sql.core.relations.plain import CrispTest, Equations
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
    """A known cell of x that points to a value for a missing one.

    Of the `rows` that share the known cell and know the other attribute, `matching` have the value.
    """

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
        self._equations = Equations(
            engine,
            context.relation,
            {a.index: a.domain_size for a in attributes},
            context.frequencies,
            context.agreements,
        )
        self._factors: str | None = None
        degrees = None
        if context.threshold:
            self._factors, degrees = self._factors_and_degrees()
            relation = engine.view(
                "mdvt/eq19_relation", degrees=degrees, cut=context.threshold.cut, rows=self._rows
            )
        else:
            relation = self._crisp_pairs()
        self.neighbours = engine.create(
            "tasks/explain/neighbours",
            tolerant_rows=self._rows,
            members=engine.store(engine.view("mdvt/eq21_class", relation=relation, row=row)),
            degrees=degrees,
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
                shared / len(context.attributes) if context.relation.data_driven else None,
                (0.0 if log is None else min(math.exp(log), 1.0)) if self._factors else None,
                log,
                cells(row),
            )
            for row, role, decision, shared, log in chosen
        ]

    def missing_cells(self) -> list[MissingCell]:
        # Stored, since the query reads them many times, and a wide table's are slow to plan.
        context, own_cells = self._context, self._engine.store(self._cells_of([self._row]))
        names = {attribute.index: attribute.name for attribute in context.attributes}
        found: dict[int, MissingCell] = {}
        for index, values, *facts, cue, matching, rows in self._engine.fetch(
            "tasks/explain/candidates",
            probabilities=self._equations.probabilities(own_cells),
            cells=self._cells(self._rows),
            own_cells=own_cells,
            decision=self._decision,
            frequencies=context.frequencies,
            cooccurrences=context.agreements.cooccurrences(own_cells),
            values=context.values,
            most=MOST_CANDIDATES,
        ):
            value, probability, frequency, donors = facts
            strongest = None if cue is None else Cue(names[cue], rows, matching)
            cell = found.setdefault(index, MissingCell(names[index], values, []))
            cell.candidates.append(Candidate(value, probability, frequency, donors, strongest))
        return list(found.values())

    def _factors_and_degrees(self) -> tuple[str, str]:
        """Tables of x's factors and degrees with the tolerant rows."""
        engine, rows = self._engine, self._rows
        if self._context.relation.data_driven:
            # A row that shares no known value with x has the degree 0, whatever its factors.
            rows = engine.view("tasks/explain/sharing", tolerant_rows=rows, row=self._row)
        pairs, cells = self._pairs(rows), engine.store(self._cells(rows))
        factors = engine.store(self._equations.factors(pairs, cells))
        return factors, engine.store(self._equations.degrees(pairs, cells, factors))

    def _crisp_pairs(self) -> str:
        """A view of x's pairs, by the same test that an analysis gives its profiles."""
        engine, context = self._engine, self._context
        fields = lay_out(self._equations.domain_sizes)

        def as_profiles(coded: str) -> str:
            words = by_word(fields)
            packed_rows = engine.view(
                "core/profiles/packed_rows", coded=coded, words=words, kinds=True, labels=None
            )
            return engine.view("tasks/explain/as_profiles", packed_rows=packed_rows, words=words)

        test = CrispTest(engine, context.relation, fields)
        if context.relation.kinds:
            test.allow_concept_values(fields, as_profiles(context.coded))
        return test.kept(Chunk(self._pairs(self._rows), engine.store(as_profiles(self._rows))))

    def _pairs(self, rows: str) -> str:
        return self._engine.view("tasks/explain/pairs", row=self._row, rows=rows)

    def _cells_of(self, rows: Sequence[int]) -> str:
        return self._cells(
            self._engine.view("tasks/explain/some_rows", rowset=self._rows, rows=rows)
        )

    def _cells(self, coded: str) -> str:
        return self._engine.view("core/cells", coded=coded, attributes=self._context.attributes)
