"""Additive rules: a prior and a few weighted rules, whose sums become probabilities.

A bounded sample proposes the conditions, a larger one sets the weights, and SQL counts what each
rule claims on all the rows.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from rough_sql.engine.progress import Progress
from rough_sql.table import Table
from rough_sql.tasks.numeric import Floats, one_blas_thread
from rough_sql.tasks.rules.additive.conditions import Coded
from rough_sql.tasks.rules.additive.counting import Subsample, count_rows
from rough_sql.tasks.rules.additive.learning import (
    MOST_RULES,
    Found,
    Weighed,
    find,
    find_with,
    weigh,
    weigh_rows,
)
from rough_sql.tasks.rules.additive.sample import Sample, search_rows
from rough_sql.tasks.rules.additive.scoring import Scores
from rough_sql.tasks.rules.additive.validation import FOLDS, CrossValidation, best_temperature
from rough_sql.tasks.rules.folds import Folds, outcomes
from rough_sql.tasks.rules.model import ADDITIVE, WEIGHT_SCALE, Fitted, HeldOut, Rule, RuleSet
from rough_sql.tasks.rules.settings import InductionSettings

SMALL_TABLE = 5_000
"""Up to this many rows, none can be spared for holding out."""
_HELD_OUT_PART = 5
"""A larger table holds out one row in this many."""
_MOST_WEIGHED_ROWS, _MOST_WEIGHED_COUNTS = 100_000, 2_000_000
"""The weights are fitted in memory, on a count for each row and decision."""
_FIRST_PASS, _SECOND_PASS = 1 / 3, 2 / 3
"""The share done after each of a stage's three passes over the table, which take about as long."""


def fit(table: Table, settings: InductionSettings, assess: bool) -> Fitted:
    table, progress = with_lost_cells(table), table.engine.progress
    most = settings.max_rules or MOST_RULES
    with progress.stage("sampling"):
        is_small = count_rows(table, [()]).sum() <= min(SMALL_TABLE, search_rows(table))
        folds = None if is_small else Folds(table, _HELD_OUT_PART)
        sample = Sample(folds.training(table, 0) if folds else table)
    with one_blas_thread():
        found = find(sample.coded, sample.counts, most, progress)
        with progress.stage("weighing"):
            with progress.portion(0, _FIRST_PASS):
                training, conjunctions = sample.on_table(found.conjunctions)
            table = folds.whole(training) if folds else training
            with progress.portion(_FIRST_PASS, _SECOND_PASS):
                groups = _subsample(training).grouped(conjunctions)
            with progress.portion(_SECOND_PASS, 1):
                on_table = found._replace(conjunctions=conjunctions)
                weighed = weigh(on_table, *groups, partial(count_rows, table), settings.min_support)
        rule_set = replace(as_rule_set(weighed), min_support=settings.min_support)
        with progress.stage("validating", passes=1 if folds else FOLDS):
            if assess and folds:
                rule_set = _held_out(rule_set, weighed, folds.held_out(table, 0))
            elif assess:
                places = map(conjunctions.index, weighed.conjunctions[1:])
                kept = found._replace(conjunctions=[found.conjunctions[place] for place in places])
                rule_set = _cross_validated(rule_set, kept, sample, most, progress)
    if len(conjunctions) > most and not settings.max_rules:
        notice = f"The search stopped at {most} rules. A higher --max-rules may predict better."
        table = replace(table, notices=(*table.notices, notice))
    strongest = sorted(rule_set.rules, key=lambda rule: -surprise(rule, rule_set))
    return Fitted(table, replace(rule_set, rules=tuple(strongest)))


def with_lost_cells(table: Table) -> Table:
    """The table with one kind of missing cell, as these rules make no case of the others."""
    attributes = tuple(replace(column, has_kinds=False) for column in table.attributes)
    return replace(table, attributes=attributes, coded_with_kinds=table.coded)


def _subsample(table: Table) -> Subsample:
    by_memory = _MOST_WEIGHED_COUNTS // table.require_decision().size
    return Subsample(table, min(_MOST_WEIGHED_ROWS, by_memory))


def as_rule_set(weighed: Weighed) -> RuleSet:
    centred = weighed.weights - weighed.weights.mean(axis=0)
    prior, *weights = np.rint(centred * WEIGHT_SCALE).astype(int).T.tolist()
    sizes, *supports = weighed.support.astype(int).T.tolist()
    rules = tuple(
        Rule(decision + 1, conditions, ADDITIVE, support[decision], sum(support), tuple(own))
        for decision, conditions, support, own in zip(
            weighed.conclusions, weighed.conjunctions[1:], supports, weights, strict=True
        )
    )
    return RuleSet(
        method="additive", rules=rules, sizes=dict(enumerate(sizes, start=1)), prior=tuple(prior)
    )


def _held_out(rule_set: RuleSet, weighed: Weighed, held: Table) -> RuleSet:
    """With its figures on a large table's held-out rows, and the temperature that suits them."""
    progress = held.engine.progress
    rules = tuple(
        replace(
            rule,
            held_out_rows=sum(rows),
            held_out_precision=rows[rule.concept - 1] / sum(rows) if any(rows) else None,
        )
        for rule, rows in zip(
            rule_set.rules,
            count_rows(held, weighed.conjunctions).astype(int).T[1:].tolist(),
            strict=True,
        )
    )
    progress.advance(_FIRST_PASS)
    predicted = outcomes(held, Scores(held, rule_set).predictions(), rule_set)
    matched, counts = _subsample(held).grouped(weighed.conjunctions)
    progress.advance(_SECOND_PASS)
    figures = predicted.held_out(is_cross_validated=False)
    progress.advance(1)
    return replace(
        rule_set,
        rules=rules,
        held_out=figures,
        temperature=best_temperature(weighed.weights @ matched, counts) if rules else 1.0,
    )


def _cross_validated(
    rule_set: RuleSet, found: Found, sample: Sample, most: int, progress: Progress
) -> RuleSet:
    """The same for a small table, estimated. `found` has the rules on the sample's codes."""
    majority = max(rule_set.sizes.values()) / rule_set.rows
    if not rule_set.rules:
        return replace(rule_set, held_out=HeldOut(rule_set.rows, majority, majority, True))

    def learn(table: Coded, counts: Floats) -> Weighed:
        support = math.ceil(rule_set.min_support * counts.sum() / rule_set.rows)
        own = find_with(found.restraint, table, counts, most, progress)
        return weigh_rows(own, table, counts, support)

    validation = CrossValidation(sample.coded, sample.counts, learn)
    optimism = validation.optimism(
        sample.coded.matches(found.conjunctions), [rule.concept - 1 for rule in rule_set.rules]
    )
    return replace(
        rule_set,
        rules=tuple(
            replace(rule, held_out_precision=round(max(rule.confidence - fall, 0.0), 3))
            for rule, fall in zip(rule_set.rules, optimism.tolist(), strict=True)
        ),
        held_out=HeldOut(rule_set.rows, validation.accuracy, majority, True),
        temperature=best_temperature(validation.scores, sample.counts),
    )


def surprise(rule: Rule, rule_set: RuleSet) -> float:
    """The log likelihood ratio of the rule's rate against the table's, on the rule's rows."""
    share = rule_set.sizes[rule.concept] / rule_set.rows
    parts = (rule.support, share), (rule.matched - rule.support, 1 - share)
    return sum(rows * math.log(rows / rule.matched / expected) for rows, expected in parts if rows)
