import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import rough_sql
from rough_sql.sklearn import RoughRuleClassifier


@parametrize_with_checks([RoughRuleClassifier()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.smoke
@pytest.mark.parametrize("method", ["additive", "mlem2"])
def test_it_predicts_what_classify_does_from_any_kind_of_input(patients, method):
    frame = pl.read_csv(patients, null_values="?").drop("patient")
    # Names break ties, so these are the names that an array's columns get.
    frame.columns = [*(f"x{place}" for place in range(frame.width - 1)), "diagnosis"]
    train, new = frame[:200], frame[200:].drop("diagnosis")
    found = rough_sql.rules(train, decision="diagnosis", method=method)
    expected = rough_sql.classify(found, new).predictions.collect()
    for convert in (pl.DataFrame, pl.DataFrame.to_pandas, pl.DataFrame.to_numpy):
        fitted = RoughRuleClassifier(method=method).fit(
            convert(train.drop("diagnosis")), train["diagnosis"]
        )
        assert list(fitted.predict(convert(new))) == list(expected["prediction"])
    probabilities = fitted.predict_proba(convert(new))
    winners = np.searchsorted(fitted.classes_, expected["prediction"])
    assert probabilities[range(len(new)), winners] == pytest.approx(list(expected["confidence"]))
    assert probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("method", ["additive", "mlem2"])
def test_zeros_and_ones_stand_for_the_booleans_that_it_was_fitted_on(method):
    X = np.array([[True], [False]] * 15)
    fitted = RoughRuleClassifier(method=method).fit(X, ["p", "q"] * 15)
    assert list(fitted.predict(X[:2].astype(int))) == ["p", "q"]
    assert (fitted.predict_proba(X.astype(float)) == fitted.predict_proba(X)).all()


def test_classes_and_rules_keep_their_labels():
    X = pd.DataFrame({"y": [1, 2, 3, np.nan]}, index=[9, 7, 5, 3])
    fitted = RoughRuleClassifier(kind="all", categorical=[0]).fit(X, ["?", "007", "?", "?"])
    assert list(fitted.predict(X)) == ["?", "007", "?", "?"]
    assert "if y = 2 then y_ = 007" in fitted.rules_.frame["text"]


def test_with_no_rule_the_probabilities_are_the_classes_shares():
    fitted = RoughRuleClassifier().fit([[1], [2], [3], [np.nan]], list("qpqq"))
    assert fitted.predict_proba([[2]])[0] == pytest.approx([0.25, 0.75], abs=0.005)


def test_a_missing_label_is_refused():
    with pytest.raises(ValueError, match="y has missing labels"):
        RoughRuleClassifier().fit([[1], [2], [3]], pl.Series(["a", None, "b"]))
