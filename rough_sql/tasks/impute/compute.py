"""Counting the cells that a method's candidates fill."""

from dataclasses import replace

from rough_sql.tasks.impute.filled import FilledTable
from rough_sql.tasks.impute.method import DEGREE_UNITS, Fills
from rough_sql.tasks.impute.result import ColumnFill, Imputation
from rough_sql.tasks.impute.selection import MOST_MISSING_PERCENT, Selection
from rough_sql.tasks.impute.settings import ImputeSettings
from rough_sql.tasks.impute.together import missing_together
from rough_sql.wording import counted, listed

_WHY_SKIPPED = {
    "free text": "free text, where a fill would be another row's words",
    "mostly missing": f"over {MOST_MISSING_PERCENT}% missing, where the few known may mislead",
}


def compute_imputation(selection: Selection, fills: Fills, settings: ImputeSettings) -> Imputation:
    table, least = selection.table, settings.min_confidence
    engine, candidates = table.engine, selection.of(fills.candidates)
    each = [selection.of([stored]) for stored in fills.candidates]
    # Every draw fills the same cells.
    pieces = engine.gather(table.shards, "tasks/impute/tally", candidates=each[0], least=least)
    tally = engine.fetch(
        "engine/summed", rowset=pieces, key=["attribute"], sums=["filled", "degrees"]
    )
    filled = {index: (count, int(units) / DEGREE_UNITS / count) for index, count, units in tally}
    missing = {column.index: column.missing for column in table.attributes}
    missing |= {column.index: table.rows for column in table.empty}
    asked, columns = selection.asked_holes(), []
    for index, holes in sorted(missing.items()):
        count, mean_degree = filled.get(index, (0, None))
        columns.append(
            ColumnFill(
                table.source.columns[index].name,
                missing=holes,
                filled=count,
                unfilled=holes - count,
                excluded=holes - asked.get(index, 0),
                mean_degree=None if settings.draws else mean_degree,
                held_out=fills.held_out.get(index),
                skipped=selection.skipped.get(index) if holes else None,
            )
        )

    def spelt_numbers(candidates: str) -> str:
        shards, decimals = table.shards, fills.decimals
        with engine.scratch() as kept:
            used = engine.create_each(shards, "tasks/impute/used_numbers", candidates=candidates)
            first_labels = decimals and table.from_values("table/first_labels", attributes=decimals)
            kept.append(
                engine.create_each(
                    shards,
                    "tasks/impute/numbers",
                    first_labels=first_labels,
                    used=used,
                    known=table.values_among(used, shards),
                    decimals=decimals,
                    notations={column.index: column.notation for column in table.attributes},
                )
            )
        return kept[0]

    # A saved model flags every column, so that each batch's output has the same ones.
    is_batch = settings.model is not None
    flagged = [c for c in table.attributes if c.missing or is_batch] + list(table.empty)
    flagged = sorted((c for c in flagged if c.index in asked), key=lambda c: c.index)
    output = FilledTable(
        table,
        candidates,
        spelt_numbers(candidates),
        least,
        sorted(filled),
        is_batch,
        complete={i for i, holes in missing.items() if filled.get(i, (0,))[0] == holes},
        flagged=flagged if settings.indicators else (),
        draws=each if settings.draws else (),
    )
    notices = [*table.notices, *_notices(selection, fills, settings, columns)]
    together, audited = missing_together(table, selection.rows), fills.audited

    def audit() -> FilledTable:
        if not audited:
            return output
        every = selection.of(audited().candidates)
        return replace(output, candidates=every, numbers=spelt_numbers(every))

    return Imputation(settings.method, least, columns, together, notices, output, audit)


def _notices(
    selection: Selection, fills: Fills, settings: ImputeSettings, columns: list[ColumnFill]
) -> list[str]:
    table, notices = selection.table, []
    for reason, why in _WHY_SKIPPED.items():
        if names := [column.name for column in columns if column.skipped == reason]:
            notices.append(
                f"Left unfilled as {why}: {listed(names)}. To fill one, name it in --fill."
            )
    if names := [table.source.columns[index].name for index in sorted(fills.formulas)]:
        notices.append(
            f"Computed by a formula where the other cells allow, so a fill may be a number that "
            f"was never observed: {listed(names)}."
        )
    if not (decision := table.decision):
        return notices
    if settings.method == "rough":
        notices.append(
            f"The rough method takes donors from a row's own {decision.name!r}, so the fills "
            "give it away. A model of it will score too well on this table: for that, use the "
            "ensemble, or name the column in --ignore."
        )
    if settings.model is not None and not settings.use_decision:
        notices.append(
            f"The saved model predicts from {decision.name!r}, so the fills give it away. "
            "To score a model of it, fit the imputer again without --use-decision."
        )
    if settings.draws:
        notices.append(
            f"The draws predict from {decision.name!r}, as valid inference needs. "
            "Do not use them to score a model of it."
        )
    if decision.missing:
        notices.append(
            f"The decision {decision.name!r} is never filled, and has "
            f"{counted(decision.missing, 'missing cell')}. To fill it, drop --decision."
        )
    return notices
