"""Rules, and all that is needed to apply them to another table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from rough_sql.io.read import Kind
from rough_sql.table.model import Column, Notation
from rough_sql.table.tokens import MissingTokens

RuleKind = Literal["certain", "possible", "approximate"]
KINDS: tuple[RuleKind, ...] = get_args(RuleKind)
CERTAIN, POSSIBLE, APPROXIMATE = KINDS
Operator = Literal["=", "<=", ">"]
DecisionType = Literal[
    "string", "boolean", "tinyint", "smallint", "integer", "bigint", "float", "double",
    "utinyint", "usmallint", "uinteger", "ubigint", "date", "timestamp",
]  # fmt: skip
"""The SQL types that a prediction may have. A decision of any other type is predicted as text."""
MOST_CONCEPTS = 250
_VOTE_SCALE = 2**16
"""A vote counts in units of 1 / _VOTE_SCALE."""


class Condition(NamedTuple):
    """A test of one cell, in one of two forms.

    In a Model, `attribute` is a position in its attributes, and `value` is a label, a number or a
    time in microseconds. On a coded table, they are a column's index and a code.
    """

    attribute: int
    operator: Operator
    value: float | str


class Proposal(NamedTuple):
    """A rule before it is counted. Concepts are numbered from 1."""

    concept: int
    conditions: tuple[Condition, ...]

    @classmethod
    def of(cls, concept: int, conditions: Iterable[Condition]) -> "Proposal":
        """With only the tightest bounds, in one order, so that equal rules compare equal."""
        tightest: dict[tuple[int, str], Condition] = {}
        for condition in sorted(conditions):
            if condition.operator == ">" or condition[:2] not in tightest:
                tightest[condition[:2]] = condition
        return cls(concept, tuple(tightest.values()))


@dataclass(frozen=True)
class Rule:
    concept: int
    conditions: tuple[Condition, ...]
    kind: RuleKind
    support: int
    """The matching rows that have the rule's decision."""
    matched: int
    """All the matching rows that have a decision."""

    @property
    def confidence(self) -> float:
        return self.support / self.matched

    @property
    def vote(self) -> int:
        """The smoothed odds that the rule is right: an integer, so that sums are exact."""
        return max(1, _VOTE_SCALE * (self.support + 1) // (self.matched - self.support + 1))


@dataclass(frozen=True)
class RuleColumn:
    """What a model keeps of a column that its rules use."""

    name: str
    kind: Kind
    notation: Notation
    has_kinds: bool
    """Whether it had do-not-care or attribute-concept cells. If not, a new one counts as lost."""
    values: tuple[str, ...] | None
    """The labels that a text column had, if they were few."""

    def column(self, index: int) -> Column:
        """As a column of text cells that has no codes yet."""
        return Column(
            index, self.name, "string", self.kind, has_kinds=self.has_kinds, notation=self.notation
        )


@dataclass(frozen=True)
class Concept:
    """Rows of the training table: in each approximation, and covered by the rules of its kind."""

    label: str
    size: int
    lower: int
    lower_covered: int
    upper: int
    upper_covered: int


@dataclass(frozen=True)
class Model:
    decision: str
    decision_type: DecisionType
    concepts: tuple[Concept, ...]
    attributes: tuple[RuleColumn, ...]
    rules: tuple[Rule, ...]
    tokens: MissingTokens
    ignore_case: bool

    @property
    def sizes(self) -> Mapping[int, int]:
        return {code: concept.size for code, concept in enumerate(self.concepts, start=1)}
