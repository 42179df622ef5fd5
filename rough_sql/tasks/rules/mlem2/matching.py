"""Matching rules against rows in SQL: each distinct condition is one bit on both sides."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rough_sql.engine import Engine
from rough_sql.table import Column
from rough_sql.tasks.rules.model import WORD_BITS, Condition, Proposal, Rule


class ConditionBits:
    def __init__(self, engine: Engine, rules: Sequence[Proposal | Rule]) -> None:
        self._engine, self._rules = engine, rules
        self.conditions = sorted({condition for rule in rules for condition in rule.conditions})
        self.words = range(max(1, -(-len(self.conditions) // WORD_BITS)))

    def of_rows(
        self,
        coded: str,
        attributes: Sequence[Column],
        keep: Sequence[str],
        *,
        concepts: Mapping[Condition, Sequence[int]] | None = None,
    ) -> str:
        """A view of the `keep` columns with the words met0, ... and lost0, ....

        `concepts` has the decisions under which an attribute-concept value meets a condition.
        """
        return self._engine.view(
            "tasks/rules/mlem2/condition_bits",
            coded=coded,
            columns={column.index: column for column in attributes},
            keep=keep,
            words=[self.conditions[w * WORD_BITS : (w + 1) * WORD_BITS] for w in self.words],
            concepts=concepts or {},
        )

    def of_rules(self, **columns: tuple[str, Sequence[Any]]) -> str:
        """A table of rule (from 1), concept, and its conditions' bits in the words needs0, ....

        Each keyword adds a column, given as its SQL type and a value for each rule.
        """
        places = {condition: place for place, condition in enumerate(self.conditions)}
        types = {"rule": "int", "concept": "int"} | {f"needs{w}": "bigint" for w in self.words}
        rows = [
            (
                number,
                rule.concept,
                *as_words((places[c] for c in rule.conditions), len(self.words)),
                *(values[number - 1] for _, values in columns.values()),
            )
            for number, rule in enumerate(self._rules, start=1)
        ]
        types |= {name: type for name, (type, _) in columns.items()}
        return self._engine.store(self._engine.constants(types, rows))


def as_words(bits: Iterable[int], count: int) -> list[int]:
    words = [0] * count
    for bit in bits:
        words[bit // WORD_BITS] |= 1 << bit % WORD_BITS
    return words
