"""Rough sets for tables with missing values, computed exactly in SQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rough_sql.errors import InputError, ResourceError, RoughSqlError

if TYPE_CHECKING:
    from rough_sql.io.places import Output as Output
    from rough_sql.jobs import JobResult as JobResult
    from rough_sql.jobs import run as run
    from rough_sql.table import Table as Table
    from rough_sql.table import load as load
    from rough_sql.tasks.analyze import Analysis as Analysis
    from rough_sql.tasks.analyze import analyze as analyze
    from rough_sql.tasks.check_labels import LabelCheck as LabelCheck
    from rough_sql.tasks.check_labels import check_labels as check_labels
    from rough_sql.tasks.classify import classify as classify
    from rough_sql.tasks.classify.result import Classification as Classification
    from rough_sql.tasks.evaluate.imputers import evaluate_imputers as evaluate_imputers
    from rough_sql.tasks.evaluate.imputers.result import ImputerScores as ImputerScores
    from rough_sql.tasks.evaluate.relations import RelationScores as RelationScores
    from rough_sql.tasks.evaluate.relations import evaluate_relations as evaluate_relations
    from rough_sql.tasks.evaluate.rules import evaluate_rules as evaluate_rules
    from rough_sql.tasks.evaluate.rules.result import RuleScores as RuleScores
    from rough_sql.tasks.explain import Explanation as Explanation
    from rough_sql.tasks.explain import explain as explain
    from rough_sql.tasks.impute import Imputation as Imputation
    from rough_sql.tasks.impute import impute as impute
    from rough_sql.tasks.impute.model import ImputerModel as ImputerModel
    from rough_sql.tasks.impute.model import fit_imputer as fit_imputer
    from rough_sql.tasks.impute.rough.families import families as families
    from rough_sql.tasks.pairs import pairs as pairs
    from rough_sql.tasks.pairs.result import Pairs as Pairs
    from rough_sql.tasks.plan import plan as plan
    from rough_sql.tasks.plan.result import Plan as Plan
    from rough_sql.tasks.predictors import Predictors as Predictors
    from rough_sql.tasks.predictors import predictors as predictors
    from rough_sql.tasks.query import query as query
    from rough_sql.tasks.query.result import Answer as Answer
    from rough_sql.tasks.reduct import Reduct as Reduct
    from rough_sql.tasks.reduct import reduct as reduct
    from rough_sql.tasks.report import Report as Report
    from rough_sql.tasks.report import report as report
    from rough_sql.tasks.rules import rules as rules
    from rough_sql.tasks.rules.result import Rules as Rules

__version__ = "0.2.0"

# Imported on first use, so that a command loads only what it runs.
_MODULES = {
    "Analysis": "tasks.analyze",
    "analyze": "tasks.analyze",
    "Plan": "tasks.plan.result",
    "plan": "tasks.plan",
    "RelationScores": "tasks.evaluate.relations",
    "evaluate_relations": "tasks.evaluate.relations",
    "Imputation": "tasks.impute",
    "impute": "tasks.impute",
    "families": "tasks.impute.rough.families",
    "ImputerModel": "tasks.impute.model",
    "fit_imputer": "tasks.impute.model",
    "ImputerScores": "tasks.evaluate.imputers.result",
    "evaluate_imputers": "tasks.evaluate.imputers",
    "Pairs": "tasks.pairs.result",
    "pairs": "tasks.pairs",
    "Answer": "tasks.query.result",
    "query": "tasks.query",
    "Predictors": "tasks.predictors",
    "predictors": "tasks.predictors",
    "LabelCheck": "tasks.check_labels",
    "check_labels": "tasks.check_labels",
    "Reduct": "tasks.reduct",
    "reduct": "tasks.reduct",
    "Classification": "tasks.classify.result",
    "classify": "tasks.classify",
    "rules": "tasks.rules",
    "Rules": "tasks.rules.result",
    "RuleScores": "tasks.evaluate.rules.result",
    "evaluate_rules": "tasks.evaluate.rules",
    "Explanation": "tasks.explain",
    "explain": "tasks.explain",
    "Report": "tasks.report",
    "report": "tasks.report",
    "JobResult": "jobs",
    "run": "jobs",
    "Table": "table",
    "load": "table",
    "Output": "io.places",
}

__all__ = ["InputError", "ResourceError", "RoughSqlError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
