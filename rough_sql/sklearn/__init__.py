"""Estimators for scikit-learn. They need the `sklearn` extra."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ModuleNotFoundError(
        "The estimators need the sklearn extra. Install it: pip install scikit-learn",
        name="sklearn",
    )

from rough_sql.sklearn.classifier import RoughRuleClassifier
from rough_sql.sklearn.imputer import RoughImputer
from rough_sql.sklearn.selector import RoughPredictorSelector, RoughReductSelector

__all__ = ["RoughImputer", "RoughPredictorSelector", "RoughReductSelector", "RoughRuleClassifier"]
