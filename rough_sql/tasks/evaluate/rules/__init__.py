"""Cross-validating the rules on the user's own table."""

from rough_sql.errors import InputError
from rough_sql.settings import task
from rough_sql.table import Table
from rough_sql.tasks.evaluate.rules.result import Fold, RuleScores
from rough_sql.tasks.evaluate.rules.settings import EvaluateRulesSettings
from rough_sql.tasks.rules.folds import Folds, outcomes
from rough_sql.tasks.rules.methods import fit, rule_table, scoring
from rough_sql.wording import counted


@task(EvaluateRulesSettings)
def evaluate_rules(settings: EvaluateRulesSettings) -> RuleScores:
    """Predict each row by rules from the other folds, after hiding a share of the cells."""
    table = rule_table(settings.load())
    folds, hide, seed = settings.folds, settings.hide, settings.seed
    labelled = table.rows - table.require_decision().missing
    if labelled < folds:
        raise InputError(
            f"{counted(labelled, 'row')} with a decision cannot make {folds} folds. Lower --folds."
        )
    engine = table.engine
    with engine.progress.stage("evaluating"), engine.scratch():
        shown = table.hide(hide, seed) if hide else table
        if not shown.attributes:
            raise InputError(f"--hide {hide} hid every known cell. Lower it.")
        dealt = Folds(shown, folds, seed)
        scores = [_score(shown, dealt, f, settings) for f in engine.progress.each(range(folds))]
    return RuleScores(settings.chosen_method, tuple(scores), hide, seed, table.notices)


def _score(table: Table, folds: Folds, fold: int, settings: EvaluateRulesSettings) -> Fold:
    """The fold's decisions are taken away before any cut or rule is chosen."""
    with table.engine.scratch():
        training, rule_set = fit(folds.training(table, fold), settings, assess=False)
        held = folds.held_out(training, fold)
        with table.engine.progress.stage("predicting"):
            predictions = scoring(held, rule_set).predictions()
            return Fold(len(rule_set.rules), outcomes(held, predictions, rule_set))
