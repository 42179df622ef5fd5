"""Cross-validating the rules on the user's own table."""

from collections import Counter
from dataclasses import replace

from rough_sql.errors import InputError
from rough_sql.settings import task
from rough_sql.table import Table
from rough_sql.tasks.evaluate.rules.result import Fold, RuleScores
from rough_sql.tasks.evaluate.rules.settings import EvaluateRulesSettings
from rough_sql.tasks.rules import check_concepts
from rough_sql.tasks.rules.mlem2.cuts import with_rule_cuts
from rough_sql.tasks.rules.mlem2.examples import Examples
from rough_sql.tasks.rules.mlem2.search import find_rules
from rough_sql.tasks.rules.mlem2.voting import Voting, by_size
from rough_sql.wording import counted


@task(EvaluateRulesSettings)
def evaluate_rules(settings: EvaluateRulesSettings) -> RuleScores:
    """Predict each row by rules from the other folds, after hiding a share of the cells."""
    table, folds, hide, seed = settings.load(), settings.folds, settings.hide, settings.seed
    check_concepts(table)
    labelled = table.rows - table.require_decision().missing
    if labelled < folds:
        raise InputError(
            f"{counted(labelled, 'row')} with a decision cannot make {folds} folds. Lower --folds."
        )
    engine, scores = table.engine, []
    with engine.progress.stage("evaluating"), engine.scratch():
        shown = table.hide(hide, seed) if hide else table
        if not shown.attributes:
            raise InputError(f"--hide {hide} hid every known cell. Lower it.")
        with_folds = engine.create(
            "tasks/evaluate/rules/folds", coded=shown.coded_with_kinds, folds=folds, seed=seed
        )
        for fold in range(folds):
            scores.append(_score(shown, with_folds, fold, settings))
            engine.progress.advance(len(scores) / folds)
    return RuleScores(tuple(scores), hide, seed, table.notices)


def _score(table: Table, with_folds: str, fold: int, settings: EvaluateRulesSettings) -> Fold:
    """The fold's decisions are taken away before any cut or rule is chosen."""
    engine = table.engine
    with engine.scratch():
        coded = engine.view(
            "tasks/evaluate/rules/training",
            with_folds=with_folds,
            fold=fold,
            attributes=table.attributes,
        )
        training = with_rule_cuts(replace(table, coded_with_kinds=coded))
        examples = Examples(training)
        rules = find_rules(examples, settings)
        held_out = engine.view(
            "tasks/evaluate/rules/held_out",
            coded=training.coded_with_kinds,
            with_folds=with_folds,
            fold=fold,
        )
        with engine.progress.stage("voting"):
            new_rows = replace(training, coded_with_kinds=held_out)
            predictions = Voting(new_rows, rules, examples.sizes).predictions()
        scores = engine.fetch(
            "tasks/evaluate/rules/scores",
            predictions=predictions,
            with_folds=with_folds,
            commonest=by_size(examples.sizes)[0],
        )
    return Fold(
        rules=len(rules),
        rows=Counter({match: rows for match, rows, _, _ in scores}),
        right=Counter({match: right for match, _, right, _ in scores}),
        commonest=sum(commonest for *_, commonest in scores),
    )
