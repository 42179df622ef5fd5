"""The two ways to learn rules and to predict from them, behind one interface."""

from typing import Protocol

from rough_sql.errors import InputError
from rough_sql.table import Table
from rough_sql.tasks.rules import additive, mlem2
from rough_sql.tasks.rules.additive.scoring import Scores
from rough_sql.tasks.rules.mlem2.voting import Voting
from rough_sql.tasks.rules.model import MOST_CONCEPTS, Fitted, RuleSet
from rough_sql.tasks.rules.scales import with_exact_values
from rough_sql.tasks.rules.settings import InductionSettings


class Scoring(Protocol):
    """A rule set, applied to the rows of a coded table. Each method gives a rowset."""

    def predictions(self) -> str:
        """row_id, concept, confidence, matched, and the reasons: rule, rule_2 and rule_3."""

    def probabilities(self) -> str:
        """row_id, and p1, p2, ... for the concepts."""


def rule_table(table: Table) -> Table:
    """A loaded table, checked and made ready for either method."""
    decision = table.require_decision()
    if decision.size > MOST_CONCEPTS:
        raise InputError(
            f"The decision {decision.name!r} has {decision.size:,} values, and rules take at most "
            f"{MOST_CONCEPTS}. Group its values, or check --decision."
        )
    return with_exact_values(table)


def fit(table: Table, settings: InductionSettings, *, assess: bool) -> Fitted:
    """`assess` adds held-out figures and calibrates confidences. It changes no prediction."""
    method = {"additive": additive.fit, "mlem2": mlem2.fit}[settings.chosen_method]
    return method(table, settings, assess)


def scoring(table: Table, rule_set: RuleSet) -> Scoring:
    return Scores(table, rule_set) if rule_set.method == "additive" else Voting(table, rule_set)
