"""Compared rows and missing cells, in words and small tables."""

from collections.abc import Sequence

from rough_sql.display import Block, Entry, Grid, Heading, Note
from rough_sql.tasks.explain.context import Context
from rough_sql.tasks.explain.fills import Fill
from rough_sql.tasks.explain.neighbourhood import Candidate, Cell, ComparedRow, MissingCell
from rough_sql.wording import counted, degree, percent

_MOST_ATTRIBUTES, _MOST_RUNNERS_UP = 40, 3
_SIGNS = {"lost": "?", "do-not-care": "*", "attribute-concept": "-"}
_BASES = {
    "lower": "the donors that have all of this row's known values agree on it",
    "upper": "the donors that are tolerant with this row agree on it",
    "rough": "its donors do not settle it, and this is the commonest candidate",
    "model": "it is the best estimate by a test on held-out cells",
}


def missing_cell_blocks(
    context: Context, own: ComparedRow, cells: Sequence[MissingCell], fills: Sequence[Fill]
) -> list[Block]:
    """For each of a row's missing cells, the values that it may hold and what `impute` fills in."""
    blocks: list[Block] = []
    for cell in cells:
        blocks += [Heading(f"Missing: {cell.attribute}"), _candidates(cell, own)]
        blocks += [_fill(fill) for fill in fills if fill.attribute == cell.attribute]
    note = Note(
        f"Probabilities are {context.probabilities_from}'s. "
        "Donors are the rows that agree with this one wherever both are known, "
        "and share its decision."
    )
    return [*blocks, note] if blocks else []


def name_of(row: ComparedRow) -> str:
    return f"Row {row.row}" + ("" if row.id is None else f" ({row.id})")


def degree_of(row: ComparedRow) -> str:
    return degree(row.degree or 0, row.log_degree, digits=3)


def side_by_side(
    context: Context, rows: Sequence[ComparedRow], most: int = _MOST_ATTRIBUTES
) -> Grid:
    """A table with a column for each row, and a line for each attribute."""
    own, *others = rows
    lines = list(zip(*(row.cells for row in rows), strict=True))
    # Of more than `most` attributes, keep those with a missing cell, then those that differ.
    by_interest = sorted(range(len(lines)), key=lambda place: _plainness(lines[place]))
    body: list[list[object]] = [
        [cells[0].attribute, _entry(cells[0]), *(_entry(c, is_other=True) for c in cells[1:])]
        for cells in (lines[place] for place in sorted(by_interest[:most]))
    ]
    footer: list[list[object]] = [
        [
            context.decision,
            *(
                Entry(row.decision or "(none)", is_marked=row.role in ("conflict", "near miss"))
                for row in rows
            ),
        ]
    ]
    if others and own.agreement is not None:
        footer.append(["agreement", "", *(f"×{row.shared}/{len(lines)}" for row in others)])
    if others and own.degree is not None:
        footer.append(["degree", "", *(f"= {degree_of(row)}" for row in others)])
    header = ["", Entry(name_of(own)), *(Entry(name_of(row), row.role) for row in others)]
    return Grid(header, body, footer, left_out=len(lines) - len(body), is_list=False)


def legend(context: Context, *, has_roles: bool) -> str:
    sentences = ["A marked cell differs from the one in the first column; ? is missing."]
    if context.relation.graded:
        sentences.append(
            "Each × is a factor of the degree: for a missing cell, the chance that the two match."
        )
    if has_roles:
        sentences.append("A near miss would conflict, but it is outside the class.")
    return " ".join(sentences)


def _plainness(cells: Sequence[Cell]) -> tuple[bool, bool]:
    """Whether the cells are all known, and whether they are all equal."""
    return not any(cell.missing for cell in cells), len({cell.value for cell in cells}) == 1


def _entry(cell: Cell, *, is_other: bool = False) -> Entry:
    text = _SIGNS[cell.missing] if cell.missing else str(cell.value)
    is_uncertain = cell.missing or cell.differs
    notes = [f"in {cell.interval}"] if cell.interval and (is_uncertain or not is_other) else []
    if is_other and is_uncertain and cell.factor is not None:
        notes.append(f"×{cell.factor:.3g}")
    return Entry(text, " ".join(notes), cell.differs)


def _candidates(cell: MissingCell, own: ComparedRow) -> Grid:
    known = {c.attribute: f"in {c.interval}" if c.interval else f"= {c.value}" for c in own.cells}

    def cue(candidate: Candidate) -> str:
        if not (found := candidate.cue):
            return ""
        share = percent(found.matching / found.rows)
        rows = counted(found.rows, "row")
        return f"{share} of {rows} with {found.attribute} {known[found.attribute]}"

    return Grid(
        ["value", "probability", "donors", "whole column", "strongest cue"],
        [[c.value, c.probability, c.donors, percent(c.frequency), cue(c)] for c in cell.candidates],
        left_out=cell.values - len(cell.candidates),
    )


def _fill(fill: Fill) -> str:
    if fill.value is None:
        return f"impute ({fill.method}) leaves it missing."
    runners_up = list(fill.others.items())[:_MOST_RUNNERS_UP]
    others = ", ".join(f"{value} ({degree:.3g})" for value, degree in runners_up)
    return (
        f"impute ({fill.method}) fills it with {fill.value}, degree {fill.degree:.3g}: "
        f"{_BASES[fill.basis]}." + (f" Runners-up: {others}." if others else "")
    )
