import json
import sqlite3
from datetime import date
from functools import cache

import duckdb
import polars as pl
import pytest
from conftest import ROOT
from oracle import known
from rule_checks import by_sql, predict_by_votes, predictions
from tables import as_columns, load, random_table

import rough_sql
from rough_sql.engine import chunks

PATIENTS = ROOT / "examples" / "patients.csv"


@cache
def fitted(method):
    return rough_sql.rules(PATIENTS, decision="diagnosis", id="patient", method=method)


@pytest.fixture(scope="module", params=["additive", "mlem2"])
def model(request):
    return fitted(request.param)


@pytest.fixture(scope="module")
def expected(model):
    return rough_sql.classify(model, PATIENTS).predictions.collect()


@pytest.mark.parametrize("seed", range(4))
def test_classify_and_the_sql_follow_the_definition_of_votes(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "_MOST_BYTES", 0)
    monkeypatch.setattr(chunks, "_FEWEST_ROWS", 25)

    def table(seed, rows, values, kinds):
        cells, decisions = random_table(seed, rows, 5, values, kinds)
        return [[row[0][1:] if known(row[0]) else row[0], *row[1:]] for row in cells], decisions

    found = rough_sql.rules(
        load(*table(seed, 30, 3, "?*-" if seed else "?")), kind="all", max_rules=12
    )
    found.write(tmp_path / "model.json")
    new = pl.DataFrame(as_columns(*table(seed + 100, 40, 4, "???*-"))).drop("d")
    saved = json.loads((tmp_path / "model.json").read_text())
    lines = rough_sql.classify(tmp_path / "model.json", new).predictions.collect()
    assert list(lines["row"]) == list(range(1, 41))
    for line, row in zip(lines.to_dicts(), new.to_dicts(), strict=True):
        got = line["prediction"], line["confidence"], line["match"], line["rule"]
        assert got == pytest.approx(predict_by_votes(saved, row))
    assert by_sql(found, new) == list(lines["prediction"])


def test_the_sql_works_however_the_table_was_loaded(model, expected):
    for options in ("all_varchar = true", "nullstr = '?'"):
        frame = duckdb.sql(f"from read_csv('{PATIENTS}', {options})").pl()
        assert by_sql(model, frame) == list(expected["prediction"])


def test_standard_sql_runs_on_sqlite(model, expected):
    frame = pl.read_csv(PATIENTS, null_values="?")
    database = sqlite3.connect(":memory:")
    database.execute(f"create table patients({', '.join(frame.columns)})")
    database.executemany(
        f"insert into patients values ({','.join('?' * frame.width)})", frame.rows()
    )
    found = database.execute(f"select {model.sql('standard')} from patients order by rowid")
    assert [prediction for (prediction,) in found] == list(expected["prediction"])


def test_columns_are_found_by_name_whatever_their_order_and_type(model, expected):
    frame = pl.read_csv(PATIENTS, null_values="?").drop("diagnosis")
    frame = frame.with_columns(pl.col("cough") == "yes", extra=1)[:, ::-1]
    assert rough_sql.classify(model, frame).predictions.collect().equals(expected)


def test_decimal_commas_in_the_new_rows(model, expected, tmp_path):
    (tmp_path / "new.csv").write_text(PATIENTS.read_text().replace(",", ";").replace(".", ","))
    assert predictions(model, tmp_path / "new.csv") == list(expected["prediction"])


def test_unseen_unreadable_and_wholly_missing_cells():
    model = fitted("mlem2")
    new = {a.name: ["?", "?"] for a in model.model.attributes}
    new |= {"temperature": ["?", "hot"], "cough": ["?", "a bit"], "nausea": ["?", "yes"]}
    result = rough_sql.classify(model, new)
    empty, odd = result.predictions.collect().to_dicts()
    assert (empty["prediction"], empty["match"], empty["rule"]) == ("stomach bug", "none", None)
    assert empty["confidence"] < odd["confidence"]
    assert (odd["match"], "nausea = yes" in odd["reason"]) == ("partial", True)
    assert ["'hot'" in result.notices[0], "'a bit'" in result.notices[1]] == [True, True]


def test_an_empty_batch_gives_an_empty_result(model, expected):
    empty = pl.read_csv(PATIENTS, infer_schema=False).clear()
    assert rough_sql.classify(model, empty).predictions.collect().equals(expected.clear())


@pytest.mark.parametrize("method", ["additive", "mlem2"])
def test_names_and_values_stay_text(tmp_path, method):
    values = ["it's", "*/ --", 'x"; drop table t', "{{ 1 }}\\"]
    frame = pl.DataFrame({'a "b" */': values, "s0": [1, 1, 2, 2], "row": values[::-1]})
    rough_sql.rules(pl.concat([frame] * 10), decision="row", method=method).write(
        tmp_path / "model.json"
    )
    found = rough_sql.Rules.read(tmp_path / "model.json")
    assert predictions(found, frame, id="row") == values[::-1]
    assert by_sql(found, frame) == by_sql(found, frame, "standard") == values[::-1]


def test_dates_case_tokens_and_the_decisions_type():
    days = [date(2024, 1, day) for day in (1, 2, 20, 21, 20)]
    frame = pl.DataFrame({"day": days, "s": ["a", "a", "a", "A", "b"], "d": [1, 1, 2, 2, 3]})
    found = rough_sql.rules(frame, decision="d", ignore_case=True, missing="none", method="mlem2")
    assert "if day <= 2024-01-11 then d = 1" in found.frame["text"]
    new = pl.DataFrame({"day": ["2023-05-05", "2024-01-15", "none"], "s": ["none", "A", " B "]})
    assert predictions(found, new) == by_sql(found, new) == [1, 2, 3]


def test_a_model_without_rules_predicts_the_commonest_decision():
    frame = pl.DataFrame({"a": list("xxx"), "d": list("pqq")})
    found = rough_sql.rules(frame, decision="d", kind="certain")
    assert (len(found), predictions(found, frame), by_sql(found, frame)) == (0, *[list("qqq")] * 2)


def test_the_command(cli, model, expected, tmp_path):
    model.write("model.json")
    run = cli(
        "classify", "model.json", PATIENTS, "--out", "out.parquet", "--id", "patient", "--json"
    )
    written = pl.read_parquet("out.parquet")
    assert written.drop("patient").equals(expected)
    assert written["patient"].equals(pl.read_csv(PATIENTS, infer_schema=False)["patient"])
    assert run.json["predictions"] == dict(written["prediction"].value_counts().rows())

    before = (tmp_path / "model.json").read_text()
    assert cli("classify", "model.json", PATIENTS, "--out", "model.json").status == 2
    assert (tmp_path / "model.json").read_text() == before
    (tmp_path / "narrow.csv").write_text("age,cough,headache,nausea,travel\n30,yes,no,no,no\n")
    run = cli("classify", "model.json", "narrow.csv", "--out", "out.csv")
    assert (run.status, "no column 'temperature'" in run.err) == (2, True)
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 2', '"format_version": 3', "Upgrade rough-sql"),
        ('"rules": [', '"rules": ', "is not a rule model"),
        ('"rules"', '"laws"', "damaged: Object missing required field `rules`"),
        ('"operator": "<="', '"operator": "<= 1 or 1 ="', "damaged"),
        ('"decision_type": "string"', '"decision_type": "text)"', "damaged"),
        ('"value": 37.', '"value": "1 or 1", "was": 37.', "damaged"),
        ('"value": 37.', '"value": NaN, "was": 37.', "damaged"),
        ('"value": "no"', '"value": 0', "damaged"),
        ('"value": "no"', '"value": null', "has no value"),
        ('"weights": [', '"weights": [1,', "a weight for each concept"),
        ('"weights": [', '"weights": [NaN], "was": [', "damaged"),
        ('"prior"', '"was"', "a weight for each concept"),
        ('"temperature": 0', '"temperature": -0', "damaged"),
        ('"method": "additive"', '"method": "mlem2"', "lacks its approximations"),
        ('"kind": "additive"', '"kind": "certain"', "has no certain rules"),
        ('"attribute": "cough"', '"attribute": "sneeze"', "'sneeze' is not among its attributes"),
        ('"decision_type": "string"', '"decision_type": "date"', "damaged"),
    ],
)
def test_a_bad_model_is_refused(cli, tmp_path, old, new, message):
    fitted("additive").write(path := tmp_path / "model.json")
    path.write_text(path.read_text().replace(old, new))
    run = cli("classify", path, PATIENTS, "--out", "out.csv")
    assert (run.status, message in run.err) == (2, True)
