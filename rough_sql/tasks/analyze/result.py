"""What `analyze` returns."""

from typing import TYPE_CHECKING, Any

from rough_sql.core.evidence import Evidence
from rough_sql.display import Block, Displayed
from rough_sql.errors import InputError
from rough_sql.io.places import Output
from rough_sql.io.targets import check_targets
from rough_sql.io.write import drafted_tables
from rough_sql.options import PathLike
from rough_sql.table.discretize import cut_labels
from rough_sql.tasks.analyze.saving import save_analysis
from rough_sql.tasks.analyze.tables import AnalysisTables
from rough_sql.tasks.analyze.text import analysis_blocks
from rough_sql.wording import listed

if TYPE_CHECKING:
    import polars as pl


class Analysis(Displayed):
    """Tables that can be large are lazy frames: filter them, or sink them to a file."""

    def __init__(
        self, tables: AnalysisTables, evidence: Evidence, concepts: list[dict[str, Any]]
    ) -> None:
        self.tables, self._table, self._concepts = tables, tables.table, concepts
        threshold = tables.classes.threshold
        self.threshold: float | None = threshold.value if threshold else None
        self.evidence = evidence
        self.quality, self.chance_quality = evidence.quality, evidence.chance_quality
        """The share of the labelled rows that is positive, and its mean over shuffled decisions."""
        self.confirmed, self.alone = evidence.confirmed, evidence.alone
        """The positive rows that have a look-alike with a decision, and those that have none."""

    @property
    def concepts(self) -> "pl.DataFrame":
        """decision, size, lower, upper, boundary, negative, accuracy"""
        frame = self.tables.concepts.frame()
        import polars as pl

        # Spark's DataFrame is left as it is.
        return frame.collect() if isinstance(frame, pl.LazyFrame) else frame

    @property
    def regions(self) -> "pl.LazyFrame":
        """The verdict on each row, in input order."""
        return self.tables.regions.frame()

    @property
    def memberships(self) -> "pl.LazyFrame":
        """row, concept, membership, in_lower, in_upper. An absent pair has 0 and false."""
        return self.tables.memberships.frame()

    @property
    def quality_curve(self) -> "pl.LazyFrame":
        """threshold, log_threshold, positive, quality, confirmed, alone: at every threshold."""
        return self.tables.quality_curve.frame()

    @property
    def pairs(self) -> "pl.LazyFrame":
        """x, y, degree"""
        return self.tables.pairs.frame()

    @property
    def value_frequencies(self) -> "pl.LazyFrame":
        """attribute, value, rows, frequency"""
        return self.tables.value_frequencies.frame()

    @property
    def cell_probabilities(self) -> "pl.LazyFrame":
        """row, attribute, value, influence_weight, probability: for each missing cell."""
        return self.tables.cell_probabilities.frame()

    def lower(self, concept: object) -> "pl.LazyFrame":
        """The rows that certainly belong to a concept: its positive region."""
        return self._rows(concept, "lower")

    def upper(self, concept: object) -> "pl.LazyFrame":
        """The rows that may belong to a concept."""
        return self._rows(concept, "upper")

    def boundary(self, concept: object) -> "pl.LazyFrame":
        return self._rows(concept, "boundary")

    def negative(self, concept: object) -> "pl.LazyFrame":
        """The labelled rows that certainly do not belong to a concept."""
        return self._rows(concept, "negative")

    def summary(self) -> dict[str, Any]:
        table, regions = self._table, self.tables.approximated
        return {
            **regions.classes.summary(),
            "missing_cells": sum(column.missing for column in table.attributes),
            "cuts": {c.name: cut_labels(c) for c in table.attributes if c.cuts is not None},
            "approximation": regions.approximation.kind,
            "alpha": float(regions.approximation.alpha),
            **self.evidence.summary(),
            "positive": regions.positive,
            "boundary": self.tables.labelled - regions.positive,
            "unlabelled": table.rows - self.tables.labelled,
            "concepts": [dict(concept) for concept in self._concepts],
            "notices": list(table.notices),
        }

    def write(
        self,
        out: PathLike | None = None,
        *,
        memberships: PathLike | None = None,
        curve: PathLike | None = None,
        db: PathLike | None = None,
        db_pairs: bool = False,
    ) -> None:
        """Write the regions and other tables to files, or all of them to a DuckDB database."""
        files = {"regions": out, "memberships": memberships, "quality_curve": curve}
        targets = [path and Output.of(path) for path in files.values()]
        check_targets([*targets, db], self._table.source.paths)
        with drafted_tables(self._table.engine, targets, self._table.source.paths) as drafts:
            for name, draft in zip(files, drafts, strict=True):
                if draft:
                    getattr(self.tables, name).write(draft)
            if db:
                save_analysis(db, self.tables, self.summary(), with_pairs=db_pairs)

    def blocks(self) -> list[Block]:
        return analysis_blocks(
            self._table.source.name, self.summary(), self.tables.classes.threshold, self.evidence
        )

    def _rows(self, concept: object, region: str) -> "pl.LazyFrame":
        labels = [known["decision"] for known in self._concepts]
        for code, label in enumerate(labels, start=1):
            if label == concept or str(label) == str(concept):
                return self.tables.concept_rows(code, region).frame()
        raise InputError(f"There is no concept {concept!r}. There are {listed(labels)}.")
