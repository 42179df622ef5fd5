import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import slow
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from rough_sql.sklearn import RoughPredictorSelector, RoughReductSelector

COLUMNS = {
    "noise": ["u", "u", "v", "v", None, "u"],
    "fever": ["high", "low", "high", "low", "low", "high"],
    "empty": [None] * 6,
}
FLU = ["yes", "no", "yes", "no", "no", "yes"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("selector", [slow(RoughPredictorSelector), RoughReductSelector])
def test_estimator_checks(selector):
    results = check_estimator(selector())
    assert sum(result["status"] == "passed" for result in results) > 35


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.smoke
def test_a_frame_with_text_and_holes_comes_back_as_one(frame):
    selector = RoughReductSelector(relation="tolerance")
    assert selector.fit_transform(frame(COLUMNS), FLU).equals(frame({"fever": COLUMNS["fever"]}))
    assert list(selector.get_feature_names_out()) == selector.reduct_ == selector.core_ == ["fever"]
    assert selector.quality_ == 1


@pytest.mark.parametrize("selector", [RoughPredictorSelector, RoughReductSelector])
def test_in_a_pipeline(selector):
    X = np.random.default_rng(0).integers(0, 2, (80, 5)).astype(float)
    y = X[:, 1] != X[:, 3]
    X[::7, 0] = np.nan
    pipeline = make_pipeline(selector(), DecisionTreeClassifier()).fit(X, y)
    assert list(pipeline[0].get_support(indices=True)) == [1, 3]
    assert pipeline.score(X, y) == 1
