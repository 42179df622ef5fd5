"""MLEM2: rules that describe a table exactly, and the calibration of their votes."""

import math
from dataclasses import replace

import numpy as np

from rough_sql.table import Table
from rough_sql.tasks.rules.additive.weights import Fit
from rough_sql.tasks.rules.folds import Folds, Outcomes, outcomes
from rough_sql.tasks.rules.mlem2.cuts import with_rule_cuts
from rough_sql.tasks.rules.mlem2.examples import Examples
from rough_sql.tasks.rules.mlem2.search import find_rules
from rough_sql.tasks.rules.mlem2.voting import Voting
from rough_sql.tasks.rules.model import Calibration, Fitted, RuleSet
from rough_sql.tasks.rules.settings import InductionSettings

_FOLDS = 3
_ENOUGH_ROWS = 500
"""Once this many rows have been held out, the other folds are not needed."""


def fit(table: Table, settings: InductionSettings, assess: bool) -> Fitted:
    table = with_rule_cuts(table)
    examples = Examples(table)
    rule_set = _induced(examples, settings)
    if assess:
        with table.engine.progress.stage("counting"):
            rule_set = replace(rule_set, coverage=examples.coverage(rule_set.rules))
        with table.engine.progress.stage("validating"):
            rule_set = _calibrated(rule_set, table, settings)
    return Fitted(table, rule_set)


def _induced(examples: Examples, settings: InductionSettings) -> RuleSet:
    rules = tuple(find_rules(examples, settings))
    return RuleSet(method="mlem2", rules=rules, sizes=examples.sizes)


def _calibrated(rule_set: RuleSet, table: Table, settings: InductionSettings) -> RuleSet:
    """Induce rules again without a fold, and learn from that fold how often their votes hold."""
    if len(rule_set.sizes) < 2:
        return rule_set
    engine, count = table.engine, min(_FOLDS, rule_set.rows)
    folds, total, lines = Folds(table, count), Outcomes(), []
    needed = min(math.ceil(_ENOUGH_ROWS * count / rule_set.rows), count)
    for fold in range(count):
        with engine.progress.stage(f"fold {fold + 1}"), engine.scratch():
            rules = _induced(Examples(folds.training(table, fold)), settings)
            held = folds.held_out(table, fold)
            predictions = Voting(held, rules).predictions()
            total += outcomes(held, predictions, rules)
            lines += engine.fetch(
                "tasks/rules/mlem2/margins", predictions=predictions, coded=held.coded_with_kinds
            )
        engine.progress.advance(min((fold + 1) / needed, 1))
        if total.rows.total() >= _ENOUGH_ROWS:
            break
    prior, margin, wrong, right = np.array(lines, float).T
    terms, counts = np.array([np.ones_like(prior), prior, margin]), np.array([wrong, right])
    # One more right row and one more wrong one keep a few lucky rows from giving certainty.
    counts += counts.sum(axis=0) / counts.sum()
    weights = Fit(terms, counts, ridge=1).improve().weights[1]
    calibration = Calibration(*weights.round(4).tolist())
    held_out = total.held_out(is_cross_validated=True)
    return replace(rule_set, held_out=held_out, calibration=calibration)
