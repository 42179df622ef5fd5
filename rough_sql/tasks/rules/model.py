"""Rules, and all that is needed to apply them to another table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rough_sql.io.read import Kind
from rough_sql.table.model import Column, MissingTokens

CERTAIN, POSSIBLE, APPROXIMATE = KINDS = ("certain", "possible", "approximate")
OPERATORS = ("=", "<=", ">")
MOST_CONCEPTS = 250
_VOTE_SCALE = 2**16


class Condition(NamedTuple):
    """While rules are induced, `attribute` is a column's index and `value` a code. In a model
    they are a place among its attributes, and a label, a number or a time in microseconds."""

    attribute: int
    operator: str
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
    kind: str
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
    name: str
    kind: Kind
    notation: str
    has_kinds: bool
    """Whether it had any missing cell but lost ones. If not, a new do-not-care cell is lost."""
    values: tuple[str, ...] | None
    """The labels that a text column had, if they were few."""

    def column(self, index: int, type: str = "string") -> Column:
        """As the macros that read cells expect it."""
        return Column(index, self.name, type, self.kind, 0, 0, 0, notation=self.notation)

    def word_for(self, truth: bool) -> str:
        """How it spells a value that another table may store as a boolean."""
        if self.kind == "number":
            return str(int(truth))
        words = ("true", "yes", "t", "y") if truth else ("false", "no", "f", "n")
        return next((value for value in self.values or () if value.lower() in words), words[0])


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
    decision_type: str
    concepts: tuple[Concept, ...]
    attributes: tuple[RuleColumn, ...]
    rules: tuple[Rule, ...]
    tokens: MissingTokens
    ignore_case: bool

    @property
    def sizes(self) -> Mapping[int, int]:
        return {code: concept.size for code, concept in enumerate(self.concepts, start=1)}
