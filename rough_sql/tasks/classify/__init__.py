"""Applying a rule set to new rows."""

from dataclasses import replace

from rough_sql.engine import Engine
from rough_sql.engine.chunks import chunk_of
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn, reading_errors
from rough_sql.io.read.source import Declarations
from rough_sql.io.results import ResultTable, row_header
from rough_sql.options import LoadOptions
from rough_sql.settings import task
from rough_sql.table import Table, opened
from rough_sql.table.drift.comparison import measure_drift
from rough_sql.table.tokens import MissingTokens
from rough_sql.table.typed import typed_columns, typed_rows
from rough_sql.tasks.classify.result import Classification
from rough_sql.tasks.classify.settings import ClassifySettings
from rough_sql.tasks.rules.coding import CodedModel
from rough_sql.tasks.rules.methods import scoring
from rough_sql.tasks.rules.model import MATCHES
from rough_sql.tasks.rules.result import Rules
from rough_sql.tasks.rules.text import rule_text
from rough_sql.tasks.settings import DriftSettings

_FIELDS = ("prediction", "confidence", "match", "rule", "reason")
_NO_REASON = "no rule points to it, but the other decisions score lower"


@task(ClassifySettings)
def classify(settings: ClassifySettings) -> Classification:
    """Predict each row's decision. `model` is what `rules` returned, or the JSON that it wrote.

    The table needs the columns that the rules use, by name, and may have any others.
    The result's `drift` says how far it has moved from the table that the rules were fitted to.
    """
    model, source, options = settings.model, settings.source, settings.part(LoadOptions)
    rules = model if isinstance(model, Rules) else Rules.read(model)
    if isinstance(source, Table):
        options = replace(source.options, **options.given())
        return _predict(rules, source.engine.branch(), source.source, options, settings)
    with opened(source, options) as (engine, read):
        return _predict(rules, engine, read, options, settings)


def _predict(
    rules: Rules, engine: Engine, source: Source, options: LoadOptions, settings: DriftSettings
) -> Classification:
    model, coded = rules.model, CodedModel(rules.model)
    with engine.scratch() as kept:
        with engine.progress.stage("encoding"), reading_errors(source.name):
            batch = coded.encode(engine, source, options)
            drift = (
                measure_drift(batch, coded.codebook, model.baseline, settings.drift_ignore)
                if settings.measure_drift
                else None
            )
        with engine.progress.stage("predicting"):
            rule_set = coded.rule_set(batch.attributes)
            predictions = engine.store(
                batch.map_shards(lambda rows: scoring(rows, rule_set).predictions())
            )
        kept.append(predictions)
    id = batch.id
    labels = list(model.labels.items())
    reasons = [(n, rule_text(model, rule)) for n, rule in enumerate(model.rules, start=1)]
    try:
        named = engine.create(
            "tasks/classify/typed_labels",
            labels=engine.constants({"concept": "int", "label": "string"}, labels),
            type=model.decision_type,
        )
    except engine.query_errors as error:
        raise InputError(
            f"The model is damaged: its decisions are not all of type {model.decision_type}."
        ) from error
    texts = engine.store(engine.constants({"rule": "int", "reason": "string"}, reasons))

    names = row_header(id, _FIELDS)

    def output(input_rows: str, concepts: str) -> ResultTable:
        def view(rows: range) -> str:
            return engine.view(
                "tasks/classify/output",
                predictions=chunk_of(engine, predictions, rows),
                source=chunk_of(engine, input_rows, rows),
                labels=concepts,
                reasons=texts,
                no_reason=_NO_REASON if model.method == "additive" else None,
                id=id,
            )

        return ResultTable.in_row_order(engine, source.rows, view, names, shards=source.shards)

    result = output(source.rowset, named)
    if source.declared.is_text:
        # The batch's codes are gone by the time that a file is written.
        uncoded = replace(batch, attributes=(), decision=None)
        result = replace(
            result,
            typed=lambda: output(
                typed_rows(uncoded, typed_columns(uncoded, [id] if id else [])),
                _typed_labels(uncoded, labels) if model.decision_type == "string" else named,
            ),
        )
    counts = {label: dict.fromkeys(MATCHES, 0) for _, label in labels}
    for concept, match, rows in engine.fetch_each(
        source.shards, "tasks/classify/prediction_counts", predictions=predictions
    ):
        counts[model.labels[concept]][match] += rows
    inputs = [*rules.inputs, *source.paths]
    return Classification(source.rows, list(batch.notices), drift, counts, result, inputs)


def _typed_labels(batch: Table, labels: list[tuple[int, str]]) -> str:
    """The concepts' labels, typed as a column of the batch would be if it held them."""
    rowset = batch.engine.constants({"row_id": "bigint", "s0": "string"}, labels)
    column = SourceColumn(0, "prediction", "string", "text")
    source = Source("the model", rowset, len(labels), [column], declared=Declarations(is_text=True))
    options = replace(batch.options, ignore=())
    table = replace(batch, source=source, options=options, tokens=MissingTokens({}), id=None)
    typed = typed_rows(table, typed_columns(table, [column]))
    return batch.engine.view("tasks/classify/as_labels", rows=typed)
