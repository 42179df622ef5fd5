"""Scoring every row's label, and deciding which are doubtful."""

from dataclasses import replace

import numpy as np

from rough_sql.core.concepts import find_concepts
from rough_sql.engine.chunks import chunk_of
from rough_sql.io.results import ResultTable, row_header
from rough_sql.table import Table
from rough_sql.table.typed import TypedColumn, typed_columns, typed_rows
from rough_sql.tasks.check_labels.evidence import worst_doubts
from rough_sql.tasks.check_labels.result import LabelCheck
from rough_sql.tasks.predictors.committee import Committee
from rough_sql.tasks.predictors.result import WEAK_BELOW
from rough_sql.tasks.rules.additive.scoring import Scores

_DOUBT_RATIO = 5
"""A doubtful label is this many times less probable than is usual for rows that have it."""
_DECIMALS = 9
"""As checked.sql rounds to, so that a verdict is the same on every machine."""


def output_fields(table: Table) -> dict[str, str]:
    """The columns after the row and the id, with their types."""
    label = table.require_decision().type
    return {"decision": label, "suggested": label, "probability": "double", "doubtful": "boolean"}


def judge_labels(table: Table, committee: Committee, limit: int) -> LabelCheck:
    engine, sample = table.engine, committee.sample
    probabilities = committee.probabilities(committee.scores / committee.temperature)
    own = probabilities * sample.counts
    usual = own.sum(axis=1) / sample.counts.sum(axis=1)
    # Where the rules barely know a decision's rows, a low probability is no sign of an error.
    is_judged = usual - committee.shares > WEAK_BELOW * (1 - committee.shares)
    is_judged &= bool(committee.members)
    with engine.progress.stage("predicting"):
        if not committee.members:
            unsampled = engine.view(
                "tasks/check_labels/guesses", coded=table.coded, shares=committee.shares.tolist()
            )
        elif len(sample.row_ids) < committee.sizes.sum():
            unsampled = Scores(*committee.pooled).probabilities()
        else:
            unsampled = None
        checked = engine.create(
            "tasks/check_labels/checked",
            coded=table.coded,
            sampled={
                "row_id": sample.row_ids.tolist(),
                "own": own.sum(axis=0).round(_DECIMALS).tolist(),
                "likeliest": (probabilities.argmax(axis=0) + 1).tolist(),
                "highest": probabilities.max(axis=0).round(_DECIMALS).tolist(),
            },
            unsampled=unsampled,
            doubtful_below=np.where(is_judged, usual / _DOUBT_RATIO, 0).round(_DECIMALS).tolist(),
        )
    labels = find_concepts(table).labels
    concepts = engine.fetch(
        "tasks/check_labels/concepts", checked=checked, values=table.values, decision=table.decision
    )
    output = _output(table, checked, labels, {})
    if table.source.declared.is_text:
        shown = [column for column in (table.id, table.decision) if column]
        output = replace(
            output, typed=lambda: _output(table, checked, labels, typed_columns(table, shown))
        )
    doubtful = sum(count for _, count in concepts)
    return LabelCheck(
        table=table,
        rows=int(committee.sizes.sum()),
        has_pattern=bool(committee.members),
        unjudged=[
            label for (label, _), judged in zip(concepts, is_judged, strict=True) if not judged
        ],
        doubtful=doubtful,
        doubts=worst_doubts(committee, checked, limit) if doubtful else [],
        _output=output,
    )


def _output(table: Table, checked: str, labels: str, typed: dict[int, TypedColumn]) -> ResultTable:
    """With the id and the decision typed, if they are in `typed`."""
    engine, source, decision = table.engine, typed_rows(table, typed), table.require_decision()
    if decision.index in typed and typed[decision.index].type != "string":
        labels = engine.create(
            "tasks/check_labels/typed_labels", checked=checked, source=source, decision=decision
        )

    def view(rows: range) -> str:
        return engine.view(
            "tasks/check_labels/output",
            checked=chunk_of(engine, checked, rows),
            source=chunk_of(engine, source, rows),
            labels=labels,
            id=table.id,
        )

    names = row_header(table.id, list(output_fields(table)))
    return ResultTable.in_row_order(engine, table.rows, view, names)
