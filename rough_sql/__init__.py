"""Rough sets for tables with missing values, computed exactly in SQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rough_sql.errors import InputError, ResourceError, RoughSqlError

if TYPE_CHECKING:
    from rough_sql.analysis import Analysis as Analysis
    from rough_sql.analysis import analyze as analyze
    from rough_sql.commands.jobs import JobResult as JobResult
    from rough_sql.commands.jobs import run as run
    from rough_sql.comparison import RelationScores as RelationScores
    from rough_sql.comparison import evaluate_relations as evaluate_relations
    from rough_sql.explanation import Explanation as Explanation
    from rough_sql.explanation import explain as explain
    from rough_sql.forecast import Plan as Plan
    from rough_sql.forecast import plan as plan
    from rough_sql.imputation import Imputation as Imputation
    from rough_sql.imputation import impute as impute
    from rough_sql.imputation.evaluation import ImputerScores as ImputerScores
    from rough_sql.imputation.evaluation import evaluate_imputers as evaluate_imputers
    from rough_sql.imputation.model import ImputerModel as ImputerModel
    from rough_sql.imputation.model import fit_imputer as fit_imputer
    from rough_sql.imputation.papers.families import families as families
    from rough_sql.induction.classifying import Classification as Classification
    from rough_sql.induction.classifying import classify as classify
    from rough_sql.induction.inducing import rules as rules
    from rough_sql.induction.result import Rules as Rules
    from rough_sql.induction.validation import RuleScores as RuleScores
    from rough_sql.induction.validation import evaluate_rules as evaluate_rules
    from rough_sql.pairing import Pairs as Pairs
    from rough_sql.pairing import pairs as pairs
    from rough_sql.querying import Answer as Answer
    from rough_sql.querying import query as query
    from rough_sql.reduction import Reduct as Reduct
    from rough_sql.reduction import reduct as reduct
    from rough_sql.reporting import Report as Report
    from rough_sql.reporting import report as report
    from rough_sql.table import Table as Table
    from rough_sql.table import load as load

__version__ = "0.1.0"

# Imported on first use, so that a command loads only what it runs.
_MODULES = {
    "Analysis": "analysis",
    "analyze": "analysis",
    "Plan": "forecast",
    "plan": "forecast",
    "RelationScores": "comparison",
    "evaluate_relations": "comparison",
    "Imputation": "imputation",
    "impute": "imputation",
    "families": "imputation.papers.families",
    "ImputerModel": "imputation.model",
    "fit_imputer": "imputation.model",
    "ImputerScores": "imputation.evaluation",
    "evaluate_imputers": "imputation.evaluation",
    "Pairs": "pairing",
    "pairs": "pairing",
    "Answer": "querying",
    "query": "querying",
    "Reduct": "reduction",
    "reduct": "reduction",
    "Classification": "induction.classifying",
    "classify": "induction.classifying",
    "rules": "induction.inducing",
    "Rules": "induction.result",
    "RuleScores": "induction.validation",
    "evaluate_rules": "induction.validation",
    "Explanation": "explanation",
    "explain": "explanation",
    "Report": "reporting",
    "report": "reporting",
    "JobResult": "commands.jobs",
    "run": "commands.jobs",
    "Table": "table",
    "load": "table",
}

__all__ = ["InputError", "ResourceError", "RoughSqlError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
