"""Rules, and all that is needed to apply them to another table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, get_args

from rough_sql.io.read import Kind
from rough_sql.io.types import DurationUnit
from rough_sql.table.drift.baseline import Baseline
from rough_sql.table.model import Column, Notation, Table
from rough_sql.table.tokens import MissingTokens

Method = Literal["additive", "mlem2"]
RuleKind = Literal["certain", "possible", "approximate", "additive"]
KINDS: tuple[RuleKind, ...] = get_args(RuleKind)
CERTAIN, POSSIBLE, APPROXIMATE, ADDITIVE = KINDS
Operator = Literal["=", "!=", "<=", ">", "is missing", "is known"]
IS_MISSING: Operator = "is missing"
IS_KNOWN: Operator = "is known"
DecisionType = Literal[
    "string", "boolean", "tinyint", "smallint", "integer", "bigint", "float", "double",
    "utinyint", "usmallint", "uinteger", "ubigint", "date", "timestamp",
]  # fmt: skip
"""The SQL types that a prediction may have. A decision of any other type is predicted as text."""
MOST_CONCEPTS = 250
WORD_BITS = 63
"""Bits are packed in bigints, called words. The sign bit is not used."""
MATCHES = ("complete", "partial", "none")
"""How a row may match the rules."""
VOTE_SCALE, WEIGHT_SCALE = 2**16, 10_000
"""Votes and weights are whole numbers of 1 / their scale, so that their sums are exact."""


class Condition(NamedTuple):
    """A test of one cell, in one of two forms.

    In a Model, `attribute` is a position in its attributes, and `value` is a label, a number or a
    time in microseconds. On a coded table, they are a column's index and a code.
    A test of whether the cell is missing has the value 0.
    """

    attribute: int
    operator: Operator
    value: float | str = 0

    @property
    def has_value(self) -> bool:
        return self.operator not in (IS_MISSING, IS_KNOWN)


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
    weights: tuple[int, ...] = ()
    """For an additive rule: what it adds to each concept's score."""
    held_out_precision: float | None = None
    held_out_rows: int | None = None
    """The rows on which that precision was counted. None if it is an estimate."""

    @property
    def confidence(self) -> float:
        return self.support / self.matched

    @property
    def weight(self) -> float:
        """What an additive rule adds to the log odds of its concept against another, on average."""
        own, others = self.weights[self.concept - 1], len(self.weights) - 1
        return (own - (sum(self.weights) - own) / max(others, 1)) / WEIGHT_SCALE

    @property
    def vote(self) -> int:
        """The smoothed odds that the rule is right: an integer, so that sums are exact."""
        return max(1, VOTE_SCALE * (self.support + 1) // (self.matched - self.support + 1))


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
    unit: DurationUnit | None = None
    """What a column of durations counts."""

    def column(self, index: int) -> Column:
        """As a column of text cells that has no codes yet."""
        column = Column(index, self.name, "string", self.kind)
        return replace(column, has_kinds=self.has_kinds, notation=self.notation, unit=self.unit)


class Coverage(NamedTuple):
    """A concept's rows in each approximation, and those that MLEM2's rules of its kind cover."""

    lower: int
    lower_covered: int
    upper: int
    upper_covered: int


@dataclass(frozen=True)
class HeldOut:
    """How the rules did on rows that they were not fitted to."""

    rows: int
    accuracy: float
    majority_accuracy: float
    """That of always predicting the commonest decision."""
    is_cross_validated: bool
    """Whether other rules, found in the same way without those rows, stood in for these."""


@dataclass(frozen=True)
class Calibration:
    """The log odds that MLEM2's votes are right, as a sum of three terms."""

    intercept: float
    prior: float
    """Multiplies the log odds of the winning concept in the training rows."""
    margin: float
    """Multiplies ln((the winner's votes + 1) / (the other votes + 1))."""


@dataclass(frozen=True, kw_only=True)
class RuleSet:
    """Rules, and what their method needs to predict from them."""

    method: Method
    rules: tuple[Rule, ...]
    sizes: Mapping[int, int]
    """Each concept's training rows."""
    held_out: HeldOut | None = None
    prior: tuple[int, ...] = ()
    """Additive: each concept's score before any rule."""
    min_support: int = 1
    """Additive: the rows that a rule needed."""
    temperature: float = 1.0
    """Additive: divides the scores before they become probabilities. It changes no prediction."""
    coverage: Mapping[int, Coverage] = field(default_factory=dict)
    calibration: Calibration | None = None
    """MLEM2. Without it, as in format version 1, a confidence is only a score."""

    @property
    def rows(self) -> int:
        return sum(self.sizes.values())

    @property
    def by_size(self) -> list[int]:
        """The concepts in the order in which they win ties."""
        return sorted(self.sizes, key=lambda concept: (-self.sizes[concept], concept))


class Fitted(NamedTuple):
    """Rules on codes, and the table with the cuts that give it those codes."""

    table: Table
    rule_set: RuleSet


@dataclass(frozen=True, kw_only=True)
class Model(RuleSet):
    """Rules in the user's names and values."""

    decision: str
    decision_type: DecisionType
    labels: Mapping[int, str]
    """Each concept's decision."""
    attributes: tuple[RuleColumn, ...]
    tokens: MissingTokens
    ignore_case: bool
    baseline: Baseline | None = None
    """For drift. It covers every attribute of the table, whether or not a rule uses it."""
