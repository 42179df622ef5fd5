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
def test_it_predicts_what_classify_does_from_any_kind_of_input(patients):
    frame = pl.read_csv(patients, null_values="?").drop("patient")
    train, new = frame[:200], frame[200:].drop("diagnosis")
    found = rough_sql.rules(train, decision="diagnosis")
    expected = rough_sql.classify(found, new).predictions.collect()["prediction"].to_list()
    for convert in (pl.DataFrame, pl.DataFrame.to_pandas, pl.DataFrame.to_numpy):
        fitted = RoughRuleClassifier().fit(convert(train.drop("diagnosis")), train["diagnosis"])
        assert list(fitted.predict(convert(new))) == expected


def test_classes_and_rules_keep_their_labels():
    X = pd.DataFrame({"y": [1, 2, 3, np.nan]}, index=[9, 7, 5, 3])
    fitted = RoughRuleClassifier(categorical=[0]).fit(X, ["?", "007", "?", "?"])
    assert list(fitted.predict(X)) == ["?", "007", "?", "?"]
    assert "if y = 2 then y_ = 007" in fitted.rules_.frame["text"]
    assert fitted.predict_proba(X)[3] == pytest.approx([0.25, 0.75])
