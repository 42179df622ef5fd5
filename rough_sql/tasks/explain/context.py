"""What an explanation reads, whether from a loaded table or from a saved analysis."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from rough_sql.core.concepts import Concepts
from rough_sql.core.counts import Agreements, Counts, saved_agreements
from rough_sql.core.relations import Relation, relation_named
from rough_sql.core.threshold import Threshold
from rough_sql.engine import Engine
from rough_sql.errors import InputError, cause
from rough_sql.io.database import SCHEMA, open_database
from rough_sql.io.names import positional
from rough_sql.options import RunOptions
from rough_sql.table import Table


@dataclass(frozen=True)
class ShownAttribute:
    index: int
    name: str
    domain_size: int
    is_cut: bool


@dataclass(frozen=True)
class Context:
    engine: Engine
    name: str
    rows: int
    attributes: Sequence[ShownAttribute]
    id: int | None
    """The id column's index."""
    decision: str
    """What to call the decision."""
    relation: Relation
    threshold: Threshold | None
    source: str
    coded: str
    """With the kinds of missing cell."""
    values: str
    decisions: str
    """row_id, label"""
    frequencies: str
    agreements: Agreements
    regions: str | None = None
    """The saved regions, where `approximation` may make them differ from what a class says."""
    approximation: str | None = None
    notices: Sequence[str] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    """The options that a saved analysis used."""

    @property
    def probabilities_from(self) -> str:
        """The relation whose probabilities are shown for a missing cell."""
        return self.relation.name.upper() if self.relation.data_driven else "MDVT"


def table_context(
    table: Table,
    concepts: Concepts,
    counts: Counts,
    relation: Relation,
    threshold: Threshold | None,
) -> Context:
    engine = table.engine
    decided = concepts.of_rows or table.coded
    with engine.progress.stage("counting"):
        frequencies, agreements = counts.frequencies, counts.agreements
    return Context(
        engine,
        table.source.name,
        table.rows,
        [
            ShownAttribute(c.index, c.name, c.domain_size, c.cuts is not None)
            for c in table.attributes
        ],
        table.id.index if table.id else None,
        "concept" if concepts.of_rows else table.require_decision().name,
        relation,
        threshold,
        table.source.rowset,
        table.coded_with_kinds,
        table.values,
        engine.view("tasks/explain/decisions", rows=decided, labels=concepts.labels),
        frequencies,
        agreements,
        notices=table.notices,
    )


@contextmanager
def saved_context(db: Path, options: RunOptions) -> Iterator[Context | None]:
    """None if the database holds no analysis."""
    with open_database(db, options) as (engine, version):
        if version is None:
            yield None
            return
        saved = f"results.{SCHEMA}"
        try:
            [(id_index, decision, loaded_with, text)] = engine.execute(
                f"select id_index, decision, options, summary from {saved}.run"
            )
            summary = json.loads(text)
            attributes = engine.execute(
                f"select attribute, name, domain_size from {saved}.attributes order by attribute"
            )
            width = len(engine.types(f"{saved}.rows")) - 1
            relation, log = relation_named(summary["relation"]), summary["log_threshold"]
            method = f"{summary['approximation']} approximations, alpha {summary['alpha']:.4g}"
            is_plain = summary["approximation"] == "singleton" and summary["alpha"] == 1
            source = engine.view(
                "tasks/explain/saved_source",
                rows=f"{saved}.rows",
                cells=positional(width),
                spellings=f"{saved}.coded_spellings",
                spelt=engine.types(f"{saved}.coded_spellings"),
            )
            shown = [
                ShownAttribute(i, name, n, name in summary["cuts"]) for i, name, n in attributes
            ]
            yield Context(
                engine,
                db.name,
                summary["rows"],
                shown,
                id_index,
                decision or "concept",
                relation,
                Threshold(log, summary["threshold"]) if relation.graded else None,
                source,
                f"{saved}.coded_rows",
                f"{saved}.coded_values",
                engine.view("tasks/explain/saved_decisions", regions=f"{saved}.regions", row=None),
                f"{saved}.coded_frequencies",
                saved_agreements(engine, saved, summary["rows"], shown),
                None if is_plain else f"{saved}.regions",
                None if is_plain else method,
                summary["notices"],
                {
                    **json.loads(loaded_with),
                    "relation": relation.name,
                    "threshold": "auto" if summary["threshold_row"] else summary["threshold"],
                    "method": "none",
                },
            )
        except engine.query_errors as error:
            raise InputError(
                f"The analysis in {db} has been changed or is incomplete: "
                f"{cause(error)} Save it again with analyze --db."
            ) from error
