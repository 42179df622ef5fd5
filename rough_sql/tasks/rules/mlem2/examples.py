"""The whole table in SQL: its approximations, samples of it, and exact counts for any rules."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from rough_sql.core.classes import find_classes
from rough_sql.core.profiles import build_profiles
from rough_sql.core.regions import Approximation, Regions
from rough_sql.core.relations import relation_named
from rough_sql.table import Table
from rough_sql.table.tokens import CONCEPT_VALUE
from rough_sql.tasks.rules.mlem2.matching import ConditionBits
from rough_sql.tasks.rules.mlem2.sample import ConceptValues, Sample, concepts_meeting
from rough_sql.tasks.rules.model import (
    APPROXIMATE,
    CERTAIN,
    POSSIBLE,
    WORD_BITS,
    Coverage,
    Proposal,
    Rule,
)


class Examples:
    """A table's examples: its distinct rows that have a decision."""

    def __init__(self, table: Table) -> None:
        self.table, self._engine = table, table.engine
        self._upper_words = range(table.require_decision().size // WORD_BITS + 1)
        with self._engine.scratch() as kept:
            profiles = build_profiles(table, kinds=True)
            classes = find_classes(profiles, relation_named("characteristic"), None)
            with self._engine.progress.stage("approximating"):
                self._rowset = self._engine.create(
                    "tasks/rules/mlem2/examples",
                    approximations=Regions(classes, Approximation("concept")).approximations,
                    profiles=classes.profiles.rowset,
                    coded=table.coded_with_kinds,
                    attributes=table.attributes,
                    upper_words=self._upper_words,
                    bits=WORD_BITS,
                )
            kept.append(self._rowset)
        self.count = self._engine.count(self._rowset)
        self.sizes: dict[int, int] = dict(
            self._engine.fetch("tasks/rules/mlem2/concept_sizes", examples=self._rowset)
        )
        self.rows = sum(self.sizes.values())
        self._concept_values = self._find_concept_values()
        self._columns = [
            *("first_row", "decision", "in_lower"),
            *(f"c{column.index}" for column in table.attributes),
            *(f"upper{word}" for word in self._upper_words),
        ]

    def sample(self, rows: int, *, every_example: bool = False) -> Sample:
        """About that many rows, or all of them. An example is repeated as often as it is drawn."""
        drawn = self._array(
            "tasks/rules/mlem2/sample",
            examples=self._rowset,
            share=min(1.0, rows / self.rows),
            least=int(every_example),
        )
        return self._sample(np.repeat(drawn[:, 1:], drawn[:, 0], axis=0))

    def counted(self, proposals: Sequence[Proposal]) -> list[Rule]:
        """The rules that have any support, each with the strongest kind that is true of it."""
        proposals = list(dict.fromkeys(proposals))
        with self._matches(proposals) as matches:
            counts = self._engine.fetch("tasks/rules/mlem2/counts", matches=matches)
        return [
            Rule(
                proposals[number - 1].concept,
                proposals[number - 1].conditions,
                kind=CERTAIN if in_lower else POSSIBLE if in_upper else APPROXIMATE,
                support=support,
                matched=matched,
            )
            for number, support, matched, in_lower, in_upper in counts
        ]

    def matching(self, rules: Sequence[Rule], kinds: Sequence[str], most: int) -> list[Sample]:
        """For each rule, about `most` counter-examples to its kind, and as many others."""
        to_be_certain = ("boolean", [kind == CERTAIN for kind in kinds])
        with self._matches(rules, to_be_certain=to_be_certain) as matches:
            found = self._array(
                "tasks/rules/mlem2/matching", matches=matches, examples=self._rowset, most=most
            )
        ends = np.searchsorted(found[:, 0], range(2, len(rules) + 1))
        return [self._sample(rows) for rows in np.split(found[:, 1:], ends)]

    def uncovered(self, rules: Sequence[Rule], kinds: Sequence[str], most: int) -> Sample:
        """Some examples in the approximations of these kinds that no rule of the kind covers."""
        with self._covering(rules) as covering:
            found = self._array(
                "tasks/rules/mlem2/uncovered",
                covering=covering,
                upper_words=self._upper_words if POSSIBLE in kinds else [],
                of_lower=CERTAIN in kinds,
                most=most,
            )
        return self._sample(found[:, 1:])

    def coverage(self, rules: Sequence[Rule]) -> dict[int, Coverage]:
        concepts = self._engine.constants(
            {"concept": "int", "word": "int", "bit": "bigint"},
            [(concept, *_place(concept)) for concept in self.sizes],
        )
        with self._covering(rules) as covering:
            rows = self._engine.fetch(
                "tasks/rules/mlem2/coverage",
                covering=covering,
                concepts=concepts,
                upper_words=self._upper_words,
            )
        return {concept: Coverage(*counts) for concept, *counts in rows}

    @contextmanager
    def _covering(self, rules: Sequence[Rule]) -> Iterator[str]:
        exact = [rule for rule in rules if rule.kind != APPROXIMATE]
        is_certain = ("boolean", [rule.kind == CERTAIN for rule in exact])
        with self._matches(exact, is_certain=is_certain) as matches:
            yield self._engine.view(
                "tasks/rules/mlem2/covering",
                matches=matches,
                examples=self._rowset,
                upper_words=self._upper_words,
            )

    @contextmanager
    def _matches(
        self, rules: Sequence[Proposal | Rule], **columns: tuple[str, Sequence[Any]]
    ) -> Iterator[str]:
        bits = ConditionBits(self._engine, rules)
        places = [_place(rule.concept) for rule in rules]
        uppers = [f"upper{word}" for word in self._upper_words]
        with self._engine.scratch():
            rows = bits.of_rows(
                self._rowset,
                self.table.attributes,
                keep=["first_row", "weight", "decision", "in_lower", *uppers],
                concepts={c: concepts_meeting(self._concept_values, c) for c in bits.conditions},
            )
            yield self._engine.view(
                "tasks/rules/mlem2/matches",
                rows=rows,
                rules=bits.of_rules(
                    word=("int", [word for word, _ in places]),
                    bit=("bigint", [bit for _, bit in places]),
                    **columns,
                ),
                words=bits.words,
                upper_words=self._upper_words,
                more=list(columns),
            )

    def _find_concept_values(self) -> ConceptValues:
        found: dict[int, dict[int, list[int]]] = {}
        if CONCEPT_VALUE in self.table.tokens.codes.values():
            for column in filter(lambda column: column.has_kinds, self.table.attributes):
                rows = self._engine.fetch(
                    "tasks/rules/mlem2/concept_values", examples=self._rowset, column=column
                )
                found[column.index] = dict(rows)
        return found

    def _array(self, template: str, **parameters: Any) -> Any:
        """The rows of a template that gives one number and then a sample's columns."""
        rows = self._engine.fetch(template, columns=self._columns, **parameters)
        return np.array(rows, np.int64).reshape(len(rows), 1 + len(self._columns))

    def _sample(self, rows: Any) -> Sample:
        return Sample(self.table.attributes, self._concept_values, rows)


def _place(concept: int) -> tuple[int, int]:
    """The word and the bit that stand for a concept's upper approximation."""
    return concept // WORD_BITS, 1 << concept % WORD_BITS
