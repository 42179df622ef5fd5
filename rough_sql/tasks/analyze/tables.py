"""The tables that an analysis can give, under the user's names and values."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from rough_sql.core.concepts import Concepts
from rough_sql.core.regions import Regions
from rough_sql.core.relations import Relation
from rough_sql.io.results import ResultTable, row_columns, row_header
from rough_sql.table import Table
from rough_sql.table.typed import TypedColumn, typed_columns, typed_rows
from rough_sql.tasks.pairs import row_pairs


class AnalysisTables:
    def __init__(self, regions: Regions, concepts: Concepts) -> None:
        self.approximated, self._labels = regions, concepts.labels
        self.is_by_condition = concepts.of_rows is not None
        self.classes = regions.classes
        self.table = self.classes.profiles.table
        self._engine = self.table.engine
        self.labelled = self.table.rows - (
            self.table.decision.missing if self.table.decision else 0
        )

    @cached_property
    def concepts(self) -> ResultTable:
        view = self.approximated.concepts(self._labels)
        return ResultTable(self._engine, self._engine.store(view))

    @cached_property
    def regions(self) -> ResultTable:
        table = self.table
        if not table.source.declared.is_text:
            return self.regions_with({})
        decision = None if self.is_by_condition else table.decision
        shown = [column for column in (table.id, decision) if column]
        return replace(
            self.regions_with({}), typed=lambda: self.regions_with(typed_columns(table, shown))
        )

    @cached_property
    def _verdicts(self) -> str:
        with self._engine.progress.stage("approximating"):
            return self.approximated.verdicts(self._labels)

    def regions_with(self, typed: dict[int, TypedColumn]) -> ResultTable:
        """The regions, with the id and the decision typed if they are in `typed`."""
        table, profiles = self.table, self.classes.profiles
        # A shard's verdicts are used once, where they are made.
        stored = self._verdicts if profiles.shards.is_whole else None
        decision = typed.get(table.decision.index) if table.decision else None
        label = f"s{decision.read.index}" if decision and decision.type != "string" else "label"
        fields = list(_region_fields(self.classes.relation))

        # Without `self`, which holds the result: a cycle would keep the tables for an unknown time.
        verdicts = partial(self.approximated.verdicts, self._labels)

        def view(rows: range) -> str:
            return table.engine.view(
                "tasks/analyze/regions",
                members=profiles.members(stored or verdicts(), rows),
                columns=[label, *fields],
                source=typed_rows(table, typed) if table.id or label != "label" else None,
                id=table.id,
                rows=rows,
            )

        return self._by_row(view, row_header(table.id, ["decision", *fields]))

    @property
    def memberships(self) -> ResultTable:
        return self._by_row(partial(self.approximated.memberships, self._labels))

    def concept_rows(self, code: int, region: str) -> ResultTable:
        def view(rows: range) -> str:
            return self._engine.view(
                "mdvt/eq24_25_26_regions",
                members=self.classes.profiles.members(rows=rows),
                approximations=self.approximated.approximations,
                code=code,
                region=region,
            )

        return self._by_row(view, ["row"])

    @property
    def quality_curve(self) -> ResultTable:
        return ResultTable(self._engine, self.approximated.curve(self.labelled))

    @cached_property
    def pairs(self) -> ResultTable:
        return row_pairs(self.classes).result

    @property
    def value_frequencies(self) -> ResultTable:
        frequencies = self.classes.counts.frequencies
        view = self._named("tasks/analyze/value_frequencies", frequencies=frequencies)
        return ResultTable(self._engine, view)

    @property
    def cell_probabilities(self) -> ResultTable:
        probabilities = self.classes.counts.cell_probabilities()
        view = self._named("tasks/analyze/cell_probabilities", probabilities=probabilities)
        return ResultTable(self._engine, self.table.map_shards(lambda _: view))

    def _by_row(self, view: Callable[[range], str], names: list[str] | None = None) -> ResultTable:
        shards = self.classes.profiles.shards
        return ResultTable.in_row_order(self._engine, self.table.rows, view, names, shards=shards)

    def _named(self, template: str, **rowsets: str) -> str:
        names = self._engine.constants(
            {"attribute": "int", "name": "string"},
            [(c.index, c.name) for c in self.table.attributes],
        )
        return self._engine.view(template, names=names, values=self.table.values, **rowsets)


def empty_tables(table: Table, relation: Relation, is_by_condition: bool) -> list[ResultTable]:
    """The regions, the memberships and the curve of a table that has no rows."""
    label = "boolean" if is_by_condition else table.require_decision().type
    regions = row_columns(table.id, {"decision": label, **_region_fields(relation, f"{label}[]")})
    memberships = {"row": "bigint", "concept": label, "membership": "double"}
    memberships |= {"in_lower": "boolean", "in_upper": "boolean"}
    curve = {"threshold": "double", "log_threshold": "double", "positive": "bigint"}
    curve |= {"quality": "double", "confirmed": "bigint", "alone": "bigint"}
    return [ResultTable.empty(table.engine, columns) for columns in (regions, memberships, curve)]


def _region_fields(relation: Relation, labels: str = "string[]") -> dict[str, str]:
    """The columns after the decision, with their types. `labels` is that of a list of decisions."""
    fields = {"region": "string", "class_size": "bigint", "membership": "double"}
    fields |= {"possible_decisions": labels}
    fields |= {"conflict_row": "bigint", "conflict_degree": "double"} if relation.graded else {}
    fields |= {"lower_degree": "double"} if relation.fuzzy else {}
    return fields | {"evidence": "string"}
