"""Cross-validating the rules on the user's own table."""

from collections import Counter
from dataclasses import replace
from typing import Unpack

from rough_sql.engine import refuse_spark
from rough_sql.errors import InputError
from rough_sql.io.read import SourceLike
from rough_sql.options import LoadOptions
from rough_sql.table import Table, load
from rough_sql.tasks.evaluate.rules.result import Fold, RuleScores
from rough_sql.tasks.rules import check_concepts
from rough_sql.tasks.rules.examples import Examples
from rough_sql.tasks.rules.scales import with_rule_cuts
from rough_sql.tasks.rules.search import Request, find_rules
from rough_sql.tasks.rules.voting import Voting, by_size
from rough_sql.wording import counted

MOST_FOLDS = 100


def evaluate_rules(
    source: SourceLike | Table,
    *,
    folds: int = 5,
    hide: float = 0.0,
    seed: int = 0,
    kind: str = "all",
    min_support: int = 1,
    max_rules: int | None = None,
    **options: Unpack[LoadOptions],
) -> RuleScores:
    """Predict each row by rules from the other folds, after hiding a share of the cells."""
    request = Request(kind, min_support, max_rules)
    if not isinstance(folds, int) or not 2 <= folds <= MOST_FOLDS:
        raise InputError(f"--folds must be from 2 to {MOST_FOLDS}, not {folds!r}.")
    if not 0 <= hide < 1:
        raise InputError(f"--hide must be a share from 0 to below 1, such as 0.1, not {hide}.")
    refuse_spark("evaluate rules", source, options)
    table = load(source, **options)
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
            scores.append(_score(shown, with_folds, fold, request))
            engine.progress.advance(len(scores) / folds)
    return RuleScores(tuple(scores), hide, seed, table.notices)


def _score(table: Table, with_folds: str, fold: int, request: Request) -> Fold:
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
        rules = find_rules(examples, request)
        held_out = engine.view(
            "tasks/evaluate/rules/held_out",
            coded=training.coded_with_kinds,
            with_folds=with_folds,
            fold=fold,
        )
        cells = engine.view(
            "tasks/rules/coded_cells", coded=held_out, attributes=training.attributes, new=True
        )
        with engine.progress.stage("voting"):
            predictions = Voting(engine, cells, table.rows, rules, examples.sizes).predictions()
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
