"""Scoring the imputers on cells that are hidden from them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.settings import task
from rough_sql.table import Column, Table
from rough_sql.tasks.evaluate.imputers.result import ColumnScore, ImputerScores, Score
from rough_sql.tasks.evaluate.imputers.settings import EvaluateImputersSettings
from rough_sql.tasks.impute import METHODS
from rough_sql.tasks.impute.method import CANDIDATE_COLUMNS, DEGREE_UNITS, SECOND, FillSettings

BASELINE = "most-frequent"
_BYTES_PER_CELL = 100


class _Tally(NamedTuple):
    """A row of tasks/evaluate/imputers/tallies.sql."""

    attribute: int
    tenth: int
    cells: int
    correct: int
    degrees: int
    measured: int
    distance: float


@task(EvaluateImputersSettings)
def evaluate_imputers(settings: EvaluateImputersSettings) -> ImputerScores:
    """Hide each share in `rates` of the known cells, and score every method on the same holes."""
    names, shares = settings.names(), settings.shares()
    table, repeats, seed = settings.load(), settings.repeats, settings.seed
    scores, progress = [], table.engine.progress
    with progress.stage("evaluating"):
        for rate in progress.each(shares):
            tallies: dict[str, list[_Tally]] = {name: [] for name in (BASELINE, *names)}
            for repeat in progress.each(range(repeats)):
                filling = FillSettings(
                    seed=seed + repeat, use_decision=settings.use_decision, audit=False
                )
                for name, found in _trial(table, list(tallies), rate, filling):
                    tallies[name] += found
            scores += [_score(table, name, rate, found) for name, found in tallies.items()]
    notices = list(table.notices)
    if table.decision and {"rough", "ensemble"} <= {*names} and not settings.use_decision:
        notices.append(
            f"rough predicts from {table.decision.name!r}, and the ensemble does not. "
            "To compare them on equal terms, pass --use-decision."
        )
    return ImputerScores(table.rows, repeats, seed, scores, notices)


def _trial(
    table: Table, methods: Sequence[str], rate: float, filling: FillSettings
) -> Iterator[tuple[str, list[_Tally]]]:
    engine = table.engine
    with engine.scratch():
        hidden = table.hide(rate, filling.seed)
        truth = engine.empty(
            {"row_id": "bigint", "attribute": "int", "code": "int", "number": "double"}
        )
        for rows in row_chunks(engine, table.rows, len(table.attributes) * _BYTES_PER_CELL):
            engine.append(
                truth,
                "tasks/evaluate/imputers/hidden_cells",
                coded=chunk_of(engine, table.coded, rows),
                hidden=chunk_of(engine, hidden.coded_with_kinds, rows),
                source=chunk_of(engine, table.source.rowset, rows),
                attributes=table.attributes,
            )
        for name in methods:
            with engine.progress.stage(name), engine.scratch():
                if name == BASELINE or not hidden.attributes:
                    candidates = _most_frequent(hidden, truth)
                else:
                    every = [column.index for column in hidden.attributes]
                    (candidates,) = METHODS[name](hidden, every, filling).candidates
                tallies = engine.fetch(
                    "tasks/evaluate/imputers/tallies", truth=truth, candidates=candidates
                )
            yield name, [_Tally(*row) for row in tallies]


def _most_frequent(table: Table, truth: str) -> str:
    if not table.attributes:
        return table.engine.empty(CANDIDATE_COLUMNS)
    return table.engine.create(
        "tasks/evaluate/imputers/most_frequent",
        coded=table.coded,
        distinct_values=table.distinct_values,
        truth=truth,
        attributes=table.attributes,
    )


def _score(table: Table, method: str, rate: float, tallies: Sequence[_Tally]) -> Score:
    cells = sum(tally.cells for tally in tallies)
    gaps = [0] * 10
    for tally in tallies:
        gaps[tally.tenth] += int(tally.degrees) - tally.correct * DEGREE_UNITS
    return Score(
        method,
        rate,
        hidden=cells,
        accuracy=_share(sum(tally.correct for tally in tallies), cells),
        calibration_error=_share(sum(map(abs, gaps)) / DEGREE_UNITS, cells),
        columns=[
            _column_score(column, [tally for tally in tallies if tally.attribute == column.index])
            for column in table.attributes
        ],
    )


def _column_score(column: Column, tallies: Sequence[_Tally]) -> ColumnScore:
    cells = sum(tally.cells for tally in tallies)
    distance = sum(tally.distance for tally in tallies) / (SECOND if column.kind == "time" else 1)
    error = _share(distance, sum(tally.measured for tally in tallies))
    return ColumnScore(
        column.name,
        hidden=cells,
        accuracy=_share(sum(tally.correct for tally in tallies), cells),
        # The last digits of a parallel sum vary from run to run.
        mean_error=None if error is None else float(f"{error:.6g}"),
    )


def _share(part: float, whole: int) -> float | None:
    return part / whole if whole else None
