"""Fitting once and applying later: saved models and the scikit-learn transformer."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import check_estimator

import rough_sql
from rough_sql.sklearn import RoughImputer

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1" / "imputer.zip"
TRAINING = {
    "kind": ["1", "2", "other"] * 20,
    "colour": ["red", "green", "blue"] * 20,
    "size": [1.0, 2.5, 4.0] * 20,
}


@pytest.fixture(scope="module")
def model():
    return rough_sql.fit_imputer(TRAINING, missing="-")


def filled(batch, model):
    return rough_sql.impute(batch, model=model).table.collect().to_dict(as_series=False)


def test_a_saved_model_fills_its_own_table_as_a_fresh_fit_does(cli, patients):
    fitting = ("impute", patients, "--decision", "diagnosis", "--id", "patient", "--bins", 4)
    cli(*fitting, "--out", "fresh.csv", "--cells", "fresh-cells.csv")
    cli(*fitting, "--out", "first.csv", "--save-model", "m.zip")
    cli("impute", patients, "--model", "m.zip", "--out", "later.csv", "--cells", "later-cells.csv")
    text = {path.stem: path.read_text() for path in Path().glob("*.csv")}
    assert text["fresh"] == text["first"] == text["later"]
    assert text["fresh-cells"] == text["later-cells"]


def test_a_batch_in_another_order_with_new_values(model):
    batch = {
        "extra": [None, "e", "f"],
        "size": ["-", "7", "2.50"],
        "colour": ["blue", "-", "pink"],
        "kind": ["new", "1", "-"],
    }
    result = rough_sql.impute(batch, model=model)
    assert result.table.collect().to_dict(as_series=False) == {
        "extra": [None, "e", "f"],
        "size": ["4.0", "7", "2.50"],
        "colour": ["blue", "red", "pink"],
        "kind": ["new", "1", "2"],
    }
    assert sum("never saw" in notice for notice in result.notices) == 3


def test_a_batch_type_is_widened_only_if_it_cannot_hold_the_values(model):
    batch = pl.DataFrame({"kind": [2, 1], "colour": [float("nan")] * 2, "size": [None, 1]})
    assert filled(batch, model) == {
        "kind": ["2", "1"],
        "colour": ["green", "red"],
        "size": [2.5, 1.0],
    }
    single = pl.DataFrame({"kind": ["2"], "colour": ["green"], "size": [None]})
    single = single.cast({"size": pl.Float32})
    assert rough_sql.impute(single, model=model).table.collect_schema() == single.schema


def test_a_batch_without_an_attribute_is_refused(model):
    with pytest.raises(rough_sql.InputError, match="no column 'colour'"):
        filled({"kind": ["1"], "size": [1.0]}, model)


@pytest.mark.parametrize("option", [{"ignore": "size"}, {"bins": 3}, {"method": "mdvt"}])
def test_options_that_a_model_cannot_follow_are_refused(model, option):
    with pytest.raises(rough_sql.InputError, match="model"):
        rough_sql.impute(TRAINING, model=model, **option)


def test_newer_and_damaged_models_are_refused(model, tmp_path):
    path = tmp_path / "model.zip"
    model.write(path)
    assert rough_sql.ImputerModel.read(path).attributes == list(TRAINING)
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("manifest.json"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", json.dumps({**manifest, "format_version": 99}))
    with pytest.raises(rough_sql.InputError, match="format version 99"):
        filled(TRAINING, path)
    path.write_bytes(model.content[:-40])
    with pytest.raises(rough_sql.InputError, match="damaged"):
        filled(TRAINING, path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"index": 0', '"index": "0; drop table t"'),
        ('"cuts": null', '"cuts": ["1) or (1"]'),
        ('"notation": "plain"', '"notation": "roman"'),
        ('"size": 3', '"size": 4'),
        ('"name": "kind"', '"name": "zone"'),
        ('"column": 2', '"column": 9'),
        ('"shift": 0', '"shift": -1'),
    ],
)
def test_every_part_of_the_manifest_is_checked(model, old, new):
    content, has_plans = io.BytesIO(), old.startswith(('"column"', '"shift"'))
    saved = VERSION_1 if has_plans else io.BytesIO(model.content)
    with zipfile.ZipFile(saved) as good, zipfile.ZipFile(content, "w") as bad:
        for name in good.namelist():
            part = good.read(name)
            bad.writestr(name, part.decode().replace(old, new) if name == "manifest.json" else part)
    with pytest.raises(rough_sql.InputError, match="is damaged: "):
        rough_sql.ImputerModel(content.getvalue())


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_estimator_checks():
    results = check_estimator(RoughImputer())
    assert sum(result["status"] == "passed" for result in results) > 35


@pytest.mark.smoke
def test_the_transformer_keeps_a_frames_types():
    whole = pd.DataFrame(TRAINING, index=range(160, 100, -1)).assign(
        grade=pd.Categorical([3, 1, 2] * 20, categories=[3, 2, 1], ordered=True),
        count=pd.array([5, 6, 7] * 20, dtype="Int16"),
        mixed=[1, "two", 3.5] * 20,
    )
    whole = whole.astype({"colour": "category", "size": "float32"})
    holes = whole.mask(np.eye(*whole.shape, dtype=bool))
    before = holes.copy()
    imputer = pickle.loads(pickle.dumps(RoughImputer().fit(holes, y=object())))
    pd.testing.assert_frame_equal(imputer.transform(holes), whole)
    pd.testing.assert_frame_equal(holes, before)


def test_the_transformer_takes_polars_frames_and_arrays():
    whole = pl.DataFrame(TRAINING).cast({"colour": pl.Categorical})
    holes = whole.with_columns(pl.when(pl.int_range(60) != 4).then(pl.col("colour")))
    result = RoughImputer().fit_transform(holes)
    assert result.equals(whole)
    assert result.schema == whole.schema
    imputer = RoughImputer().fit(whole.to_numpy())
    assert imputer.transform([[np.nan, "blue", None]]).tolist() == [["other", "blue", 4.0]]


def frames(patients):
    plain = pd.read_csv(patients, na_values="?").drop(columns=["patient"])
    typed = plain.assign(travel=plain["travel"] == "yes", fives=plain["age"] // 20)
    typed = typed.astype({"age": "Int16", "temperature": "float32", "cough": "category"})
    numbers = plain[["age", "temperature"]].assign(fives=typed["fives"])
    as_read = pl.read_csv(patients, null_values="?").drop("patient")
    return {"pandas": plain, "typed": typed, "polars": as_read, "array": numbers.to_numpy()}


@pytest.mark.parametrize("kind", ["pandas", "typed", "polars", "array"])
def test_a_few_rows_are_filled_without_an_engine_and_as_with_one(patients, monkeypatch, kind):
    X = frames(patients)[kind]
    imputer = RoughImputer(min_confidence=0.25).fit(X)
    whole = imputer.transform(X)
    monkeypatch.setattr("rough_sql.table.start_engine", None)
    for rows in slice(0, 100), *(slice(row, row + 1) for row in range(100, 115)):
        found = imputer.transform(X[rows])
        if kind == "array":
            np.testing.assert_array_equal(found, whole[rows], strict=True)
        elif kind == "polars":
            assert found.schema == whole.schema and found.equals(whole[rows])
        else:
            pd.testing.assert_frame_equal(found, whole[rows], check_exact=True)


@pytest.mark.parametrize("colour", ["green", " green ", "-", np.nan])
@pytest.mark.parametrize("size", [4, "2.50", None, np.nan])
def test_any_single_row_is_filled_as_the_engine_would(transformer, monkeypatch, colour, size):
    row = pd.DataFrame([{"kind": None, "colour": colour, "size": size}])
    found = transformer.transform(row)
    monkeypatch.setattr("rough_sql.sklearn.few_rows.MOST_ROWS", 0)
    pd.testing.assert_frame_equal(found, transformer.transform(row))


@pytest.fixture(scope="module")
def transformer():
    return RoughImputer(missing=["-"]).fit(pd.DataFrame(TRAINING))
