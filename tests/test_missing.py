"""Which cells are missing, in a table and in a batch for a saved model."""

import json

import duckdb
import polars as pl
import pytest
from reading import codes, noticed, refusal, saved

import rough_sql
from rough_sql import load

FROM_R = '"smoker","age","class"\n"yes",40,"a"\nNA,NA,"a"\n"no",50,"b"\n"no",40,NA\n'
WITH_CODES = "age,children,class\n99,2,a\n41,99,b\n-99,1,a\n35,0,b\n"


def holes(table):
    """The row numbers of each column's missing cells."""
    rows = {name: [n for n, c in enumerate(cs, 1) if not c] for name, cs in codes(table).items()}
    return {name: some for name, some in rows.items() if some}


def test_a_file_from_r(cli, tmp_path):
    path = saved(tmp_path, FROM_R)
    table = load(path, decision="class")
    assert holes(table) == {"smoker": [2], "age": [2], "class": [4]}
    assert noticed(table, "'NA'", "'smoker'", "--domain")
    assert rough_sql.analyze(table).regions.collect()["region"][3] == "unlabelled"
    options = "--decision", "class", "--max-unfilled", "0", "--out", "filled.csv"
    assert cli("impute", "t.csv", *options).status == 0
    assert pl.read_csv("filled.csv")["smoker"][1] in ("yes", "no")


@pytest.mark.parametrize("token", ["NA", "NULL", "\\N", "<null>", ".", "N/A"])
def test_a_token_among_text_follows_the_file(tmp_path, token):
    def read(number, other, **options):
        return load(saved(tmp_path, f"t,n,u\nx,1,p\n{token},{number},{other}\n"), **options)

    assert holes(read(token, "?")) == {"t": [2], "n": [2], "u": [2]}
    assert holes(read(token, "?", attributes="t")) == {"t": [2]}
    assert holes(read(2, "q")) == ({} if token in (".", "N/A") else {"t": [2]})
    for table in (read(2, "?"), read("", "q", attributes="t"), read("#NUM!", "q")):
        assert "t" not in holes(table) and noticed(table, "'t'", repr(token), "as a value")
    assert holes(read(token, "q", domain={"t": [token]})) == {"n": [2]}
    assert holes(load({"t": ["x", token], "n": ["1", token]})) == {"n": [2]}


def test_namibia_is_a_country(tmp_path):
    table = load(saved(tmp_path, "country,t,n\nDE,x,1\nNA,NA,NA\n"))
    assert holes(table) == {"t": [2], "n": [2]} and noticed(table, "'country'", "as a value")


def test_a_token_for_one_column(tmp_path):
    path = saved(tmp_path, WITH_CODES + "?,3,a\n")
    for missing in (["children=99", "AGE=-99.0"], {"children": 99, "age": [-99]}):
        table = load(path, missing=missing)
        assert holes(table) == {"age": [3, 5], "children": [2]}
        assert not noticed(table, "matches no cell")
    assert holes(load(path, missing=["b", "age=?"])) == {"age": [5], "class": [2, 4]}
    assert "Did you mean 'children'" in refusal(path, missing="childern=99")
    signs = {"a=b": ["x", "c=d", "<="]}
    assert holes(load(signs, missing=["a=b=c=d", "<="])) == {"a=b": [2, 3]}


@pytest.mark.parametrize("is_large", [False, True])
def test_tokens_in_cut_columns(monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr("rough_sql.table.survey._LARGE_ROWS", 0)
        monkeypatch.setattr("rough_sql.table.survey._PROBED_ROWS", 30)
    numbers = list(range(30))
    columns = {"a": numbers, "b": numbers, "c": [f"{n},0" for n in numbers], "d": ["x"] * 30}
    table = load(columns, missing=["a=7", "c=8", "b=77", "29", "-1"])
    assert holes(table) == {"a": [8, 30], "b": [30], "c": [9, 30]}
    assert [n.split("'")[1] for n in table.notices if "matches no cell" in n] == ["-1", "77"]


def test_a_lone_code_gets_a_notice(tmp_path):
    advice = [notice.split()[-1] for notice in load(saved(tmp_path, WITH_CODES)).notices]
    assert advice == ["age=-99.", "children=99."]
    assert noticed(load({"age": [*range(18, 91), 999]}), "age=999")
    assert not load({"age": [18, 70, 99], "frost": [-99, -60, 20], "flag": [0, 0, 99]}).notices


def fitted(tmp_path, rows, **options):
    """Rules and an imputer, read back from their files, for a table of `rows` many times over."""
    path = saved(tmp_path, "x,n,y\n" + rows * 20, "fitted.csv")
    rough_sql.rules(path, decision="y", **options).write(tmp_path / "rules.json")
    rough_sql.fit_imputer(path, **options).write(tmp_path / "imputer.zip")
    return rough_sql.Rules.read(tmp_path / "rules.json"), tmp_path / "imputer.zip"


@pytest.mark.parametrize(
    ("rows", "options", "batch", "is_missing"),
    [
        ("a,1,p\nb,2,q\nNA,NA,q\n", {}, "NA,?,p", True),
        ("a,1,p\nb,.,q\nb,1,q\n", {}, ".,?,p", True),
        ("a,1,p\nb,?,q\nNA,2,q\n", {}, "NA,NA,p", False),
        ("a,1,p\nb,?,q\n", {}, "NA,1,p", True),
        ("a,1,p\nb,?,q\n", {}, "NA,NA,", True),
        ("a,1,p\nb,?,q\n", {}, "N/A,1,p", False),
        ("DE,1,p\nFR,NA,q\n", {}, "NA,NA,p", False),
        ("1,99,p\n2,1,q\n99,2,q\n", {"missing": "x=99"}, "99,99,p", True),
        ("1,99,p\n2,1,q\n99,2,q\n", {"missing": "n=99"}, "99,99,p", False),
    ],
)
def test_a_batch_is_read_as_the_fitted_table_was(tmp_path, rows, options, batch, is_missing):
    rules, imputer = fitted(tmp_path, rows, **options)
    path = saved(tmp_path, f"X,n,y\n{batch}\n")
    assert rough_sql.impute(path, model=imputer).columns[0].filled == is_missing
    if is_missing:
        as_null = rough_sql.classify(rules, {"x": [None], "n": [batch.split(",")[1]]})
        result = rough_sql.classify(rules, path)
        assert (
            result.predictions.collect().equals(as_null.predictions.collect())
            and not result.notices
        )


@pytest.mark.parametrize(("low", "high", "token"), [("a", "b", "none"), (1, 2, -9)])
def test_the_sql_export_knows_a_columns_tokens(tmp_path, low, high, token):
    rows = f"{low},1,p\n{high},1,q\n{high},1,q\n{token},1,q\n"
    rules, _ = fitted(tmp_path, rows, missing=f"x={token}")
    batch = pl.DataFrame({"x": [low, token, None], "n": 1})
    exported = [row[0] for row in duckdb.sql(f"select {rules.sql()} from batch").fetchall()]
    predicted = rough_sql.classify(rules, batch).predictions.collect()["prediction"].to_list()
    assert exported == predicted == ["p", "q", "q"]


def test_a_version_1_model_reads_no_new_tokens(tmp_path):
    fitted(tmp_path, "a,1,p\nb,1,q\n")
    model = json.loads((tmp_path / "rules.json").read_text())
    del model["column_tokens"]
    saved(tmp_path, json.dumps(model | {"format_version": 1}), "old.json")
    (notice,) = rough_sql.classify(tmp_path / "old.json", saved(tmp_path, "x,n\nNA,NA\n")).notices
    assert "'NA'" in notice and "never saw" in notice
