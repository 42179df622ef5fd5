"""Estimators for scikit-learn. They need the `sklearn` extra."""

from rough_sql.sklearn.classifier import RoughRuleClassifier
from rough_sql.sklearn.imputer import RoughImputer
from rough_sql.sklearn.selector import RoughPredictorSelector, RoughReductSelector

__all__ = ["RoughImputer", "RoughPredictorSelector", "RoughReductSelector", "RoughRuleClassifier"]
