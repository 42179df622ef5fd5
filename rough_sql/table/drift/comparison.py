"""Comparing a batch with a model's baseline."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from rough_sql.errors import InputError
from rough_sql.options import Names
from rough_sql.table.batch import as_read
from rough_sql.table.codebook import Codebook
from rough_sql.table.discretize import cut_labels
from rough_sql.table.drift.baseline import (
    FIRST_KNOWN,
    MISSING,
    RARE_GROUPS,
    UNSEEN,
    Baseline,
    ColumnBaseline,
)
from rough_sql.table.drift.counting import Counts, count_bins
from rough_sql.table.drift.distance import movement
from rough_sql.table.drift.result import ColumnDrift, Drift, Shares
from rough_sql.table.model import Column, Table
from rough_sql.table.tokens import MissingTokens

_REPORTED_ERRORS = 3
"""Unasked, a column is reported only for what has moved beyond this many standard errors."""
_ALWAYS_REPORTED, _NEVER_REPORTED = 0.05, 0.01
"""Shares of a column's cells."""
_LONGEST_LABEL = 60
_FARTHEST_TIME = 1e18
"""In microseconds. It is past any date that can be shown."""

Labels = Mapping[tuple[str, int], str]
"""By a column's name in the baseline, and a code."""


def measure_drift(
    batch: Table, codebook: Codebook, baseline: Baseline | None, ignore: Names
) -> Drift:
    """For a batch that `codebook` has coded."""
    if baseline is None:
        return Drift(batch.rows, fitted_rows=None)
    ignored = {column.index for column in batch.source.named(ignore, "--drift-ignore")}
    found = _find_columns(batch, codebook, baseline)
    columns = {column: saved for column, saved in found.items() if column.index not in ignored}
    uncoded = {new: old for new, old in columns.items() if new not in batch.attributes}
    own = {new.name: _own_tokens(codebook.tokens, old) for new, old in uncoded.items()}
    with batch.engine.progress.stage("comparing"):
        counts = count_bins(replace(batch, tokens=batch.tokens.adding(own)), columns)
        drift = compare(baseline, batch.rows, counts, _label_texts(batch, columns))
    present = {saved.name for saved in found.values()}
    return replace(drift, absent=[c.name for c in baseline.columns if c.name not in present])


def compare(baseline: Baseline, rows: int, counts: Counts, labels: Labels) -> Drift:
    """From a batch's counts alone, however they were gathered."""
    columns = [c for c in baseline.columns if c.name in counts and rows]
    drifts = [_column_drift(saved, counts[saved.name], labels) for saved in columns]
    return Drift(rows, baseline.rows, sorted(drifts, key=lambda column: -column.drift))


def _find_columns(
    batch: Table, codebook: Codebook, baseline: Baseline
) -> dict[Column, ColumnBaseline]:
    """How to read each column that the batch has. Those that no rule uses are not coded."""
    coded = {old.name: new for old, new in zip(codebook.attributes, batch.attributes, strict=True)}
    found = {coded[saved.name]: saved for saved in baseline.columns if saved.name in coded}
    taken = {column.index for column in batch.attributes}
    for saved in baseline.columns:
        if saved.name not in coded and saved.common is None:
            with suppress(InputError):
                stored = batch.source.column(saved.name, "")
                if stored.index not in taken:
                    old = Column(0, saved.name, "string", saved.kind)
                    found[as_read(stored, old, saved.notation)] = saved
                    taken.add(stored.index)
    return found


def _own_tokens(tokens: MissingTokens, saved: ColumnBaseline) -> list[str]:
    """For a column that is not coded. NA and the like are holes, unless they were values in it."""
    marks = {*tokens.not_available} - {*(tokens.kept or {}).get(saved.name, ())}
    return [*tokens.by_column.get(saved.name, ()), *(marks if saved.kind == "text" else ())]


def _label_texts(batch: Table, columns: Mapping[Column, ColumnBaseline]) -> Labels:
    names = {column.index: saved.name for column, saved in columns.items()}
    wanted = [(c.index, code) for c, saved in columns.items() for code in saved.common or ()]
    found = batch.engine.fetch(
        "table/wanted_labels",
        values=batch.values,
        wanted=batch.engine.constants({"attribute": "int", "code": "int"}, wanted),
    )
    return {(names[index], code): label for index, code, label, _ in found}


def _column_drift(saved: ColumnBaseline, counts: Sequence[int], labels: Labels) -> ColumnDrift:
    def shares(*bins: int) -> Shares:
        return Shares(*(sum(c[bin] for bin in bins) / sum(c) for c in (saved.counts, counts)))

    names, moved = _bin_names(saved, labels), movement(saved, counts, errors=1)
    return ColumnDrift(
        saved.name,
        drift=moved.drift,
        distance=moved.distance,
        has_moved=movement(saved, counts, _REPORTED_ERRORS).drift > _least_reported(saved),
        compared="numbers" if saved.bounds else "holes" if saved.common is None else "labels",
        missing=shares(MISSING),
        unseen=shares(UNSEEN),
        out_of_range=shares(FIRST_KNOWN, -1) if saved.bounds else None,
        shares={
            name: shares(bin) for bin, name in enumerate(names) if saved.counts[bin] or counts[bin]
        },
        changes=[names[bin] for bin in moved.bins],
    )


def _least_reported(saved: ColumnBaseline) -> float:
    """In a column of mostly zeros or holes, half of the other cells are enough."""
    others = 1 - max(saved.counts) / sum(saved.counts)
    return min(_ALWAYS_REPORTED, max(others / 2, _NEVER_REPORTED))


def _bin_names(saved: ColumnBaseline, labels: Labels) -> list[str]:
    """Each ends the sentence "Some of its cells are ..."."""
    if saved.common is not None:
        groups = [f"rarer values of group {number + 1}" for number in range(RARE_GROUPS)]
        common = [repr(labels.get((saved.name, code), "")) for code in saved.common]
        # A label that is cut short gets its code, so that two long ones stay apart.
        common = [
            label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL]}... (value {code})"
            for code, label in zip(saved.common, common, strict=True)
        ]
        return ["missing", "values that the model never saw", *groups, *common]
    unreadable = f"not readable as a {saved.kind}"
    if not saved.bounds:
        return ["missing", unreadable, "known"]
    bounds = saved.bounds
    if saved.kind == "time":
        bounds = tuple(max(-_FARTHEST_TIME, min(bound, _FARTHEST_TIME)) for bound in bounds)
    ends = cut_labels(Column(0, "", "", saved.kind, cuts=bounds, notation=saved.notation))
    under, over = ("before", "after") if saved.kind == "time" else ("below", "above")
    first = f"from {ends[0]} to {ends[1]}" if ends[0] != ends[1] else ends[0]
    return [
        "missing",
        unreadable,
        f"{under} the fitted range of {ends[0]} to {ends[-1]}",
        first,
        *(f"{over} {low} and up to {high}" for low, high in pairwise(ends[1:])),
        f"{over} the fitted range of {ends[0]} to {ends[-1]}",
    ]
