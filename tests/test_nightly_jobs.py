"""A job's variables and secrets, steps that read earlier tables, and empty batches."""

import re
import shutil
import traceback
from pathlib import Path

import duckdb
import polars as pl
import pytest

import rough_sql
from rough_sql import InputError, table
from rough_sql.jobs.variables import Variables
from rough_sql.secrets import hidden, keeping_secret
from rough_sql.tasks import analyze as analysis

HEAD = 'source = "patients.csv"\ndecision = "diagnosis"\nid = "patient"\n'
SECRET = "s3cr'et\\/@-and-a-long-tail"


def step(command, **keys):
    lines = "".join(f'{key} = "{value}"\n' for key, value in keys.items())
    return f'[[steps]]\ncommand = "{command}"\n{lines}'


@pytest.fixture
def run(cli, patients):
    shutil.copy(patients, ".")

    def run(text, *arguments):
        Path("job.toml").write_text(text)
        return cli("run", "job.toml", *arguments)

    return run


def test_set_comes_before_the_environment(run, monkeypatch):
    monkeypatch.setenv("day", "sunday")
    monkeypatch.setenv("cores", "1")
    text = HEAD + 'threads = "${cores}"\n' + step("analyze", out="$-${day}-$${day}.csv")
    done = run(text, "--set", "day=a=b", "--json")
    assert done.json["run"]["options"]["threads"] == 1
    assert pl.read_csv("$-a=b-${day}.csv").height == 300


def test_a_value_stays_text(run):
    value = '${other}"\n[[steps]]\n\\1'
    done = run(HEAD + 'missing = ["${x}"]\n' + step("analyze"), "--set", f"x={value}", "--json")
    assert (len(done.json["steps"]), done.json["run"]["options"]["missing"]) == (1, [value])


def test_a_frames_cells_are_not_variables():
    source = {"a": ["${x}", "${y}"], "d": ["p", "q"]}
    job = {"source": source, "decision": "${d}", "steps": [{"command": "analyze"}]}
    assert rough_sql.run(job, set={"d": "d"}).steps[0]["quality"] == 1


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (step("analyze") + step("pairs", out="${no_a}${no_b}"), "set for 'no_a', 'no_b'"),
        (step("analyze", out="${day:-1}.csv"), "not followed by a name"),
        (step("impute", source="a.csv", out="a.csv"), "also an input"),
        (step("analyze", source="a.csv") + step("impute", out="a.csv"), "also an input"),
        (step("analyze", source="a.csv", threads=1), "Move it above"),
    ],
)
def test_a_bad_job_is_refused_before_any_step(run, monkeypatch, steps, message):
    Path("a.csv").write_text("a\n1\n")
    monkeypatch.setattr(table, "opened", lambda *_: pytest.fail("a table was read"))
    done = run(HEAD + steps)
    assert (done.status, message in done.err) == (2, True)


def test_a_urls_password_is_escaped_and_starred_only_there():
    variables = Variables({"pw": "a@b/c", "url": "postgresql://me:d%40e@host/db", "PWD": "/srv"})
    keys = {"source": "postgresql://me:${pw}@host/db", "out": "${url}", "model": "${PWD}/m.zip"}
    filled = variables.filled(keys)
    assert filled["source"].full == "postgresql://me:a%40b%2Fc@host/db"
    assert filled["source"] == filled["out"] == "postgresql://me:***@host/db"
    assert not variables.secrets
    variables.filled({"select": "select * from dblink('${url}', 'table t')"})
    assert variables.secrets == {"d@e", "d%40e"}


def test_a_secret_that_is_cut_short_is_hidden():
    with keeping_secret([SECRET]):
        assert hidden(f"near {SECRET[:15]}...") == "near ***..."
    assert hidden(SECRET) == SECRET


def test_a_secret_reaches_no_record_log_or_result(run, cli, monkeypatch):
    monkeypatch.setenv("API_TOKEN", SECRET)
    text = HEAD + 'show-sql = true\nmissing = ["?", "${API_TOKEN}"]\n'
    text += step("analyze", db="r.duckdb")
    runs = [run(text), run(text, "--json"), cli("query", "r.duckdb", "from run", "--json")]
    runs += [
        run(HEAD + step("analyze", concept="${API_TOKEN}"), "--json"),
        run("", "--set", SECRET),
    ]
    assert [done.status for done in runs] == [0, 0, 0, 2, 2]
    assert runs[1].json["run"]["options"]["missing"] == ["?", "***"]
    assert [re.findall(".{0,40}s3cr.{0,20}", done.out + done.err) for done in runs] == [[]] * 5


def test_a_bugs_traceback_has_no_secret(patients, monkeypatch):
    monkeypatch.setattr(analysis, "find_classes", lambda *_, **__: {}[SECRET])
    job = {"source": patients, "missing": "${pw}", "steps": [{"command": "analyze"}]}
    with pytest.raises(rough_sql.RoughSqlError, match="KeyError") as raised:
        rough_sql.run(job, set={"pw": SECRET}, decision="diagnosis")
    assert "s3cr" not in "".join(traceback.format_exception(raised.value))


def test_a_job_fills_and_then_analyses(run, cli, monkeypatch):
    pl.read_csv("patients.csv").write_csv("patients.csv", separator=";")
    text = HEAD + 'delimiter = ";"\n' + step("impute", method="mdvt", out="filled.parquet")
    text += step("analyze", source="filled.parquet", ignore="age", out="regions.csv")
    text += step("pairs", source="filled.parquet", ignore="age", out="pairs.csv")
    loads, opened = [], table.opened
    monkeypatch.setattr(table, "opened", lambda *a: loads.append(a) or opened(*a))
    done = run(text, "--json", "--work-dir", "work")
    assert (done.status, len(loads)) == (0, 2)
    assert [read["source"] for read in done.json["run"]["later_sources"]] == ["filled.parquet"]
    options = ["--decision", "diagnosis", "--id", "patient", "--ignore", "age"]
    cli("analyze", "filled.parquet", *options, "--out", "alone.csv")
    assert Path("regions.csv").read_text() == Path("alone.csv").read_text()


def test_an_empty_batch_gives_the_columns_of_a_full_one(run):
    full = pl.read_csv("patients.csv", null_values="?").head(60)
    full = full.with_columns(diagnosis=(pl.col("diagnosis") == "flu").cast(pl.Int16))
    names = ["filled", "cells", "regions", "memberships", "curve", "pairs", "labels"]
    out = {name: f"${{night}}-{name}.parquet" for name in names}
    text = HEAD.replace("patients.csv", "${night}.parquet")
    text += step("impute", method="mdvt", out=out["filled"], cells=out["cells"])
    text += step("pairs", out=out["pairs"]) + step("check-labels", out=out["labels"])
    text += step("analyze", source=out["filled"], out=out["regions"], db="r.duckdb")
    text += step("analyze", memberships=out["memberships"], curve=out["curve"])
    text += step("query", db="r.duckdb", sql="select count(*) from regions")
    for night, rows in ("full", full), ("empty", full.clear()):
        rows.write_parquet(f"{night}.parquet")
        done = run(text, "--set", f"night={night}", "--json")
        assert done.status == 0, done.err
    assert [one.get("skipped") for one in done.json["steps"]] == [None, *[True] * 5]
    for name in names:
        expected = pl.read_parquet(f"full-{name}.parquet").clear()
        assert pl.read_parquet(f"empty-{name}.parquet").schema == expected.schema, name
        assert pl.read_parquet(f"empty-{name}.parquet").is_empty()


@pytest.mark.parametrize("format", ["csv", "tsv.gz", "parquet", "arrow", "xlsx", "arff", "duckdb"])
def test_the_commands_take_an_empty_batch_in_any_format(cli, format):
    fitted = pl.DataFrame({"x": range(30), "y": ["a", "b"] * 15, "d": ["p", "q"] * 15})
    rough_sql.rules(fitted, decision="d").write("rules.json")
    rough_sql.fit_imputer(fitted, decision="d").write("imputer.zip")
    Path("first.csv").write_text("x,y\n")
    batch = f"batch.{format}"
    if format == "arff":
        Path(batch).write_text("@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n")
    elif format == "duckdb":
        duckdb.connect(batch).execute("create table t (x int, y text)").close()
    else:
        assert cli("impute", "first.csv", "--out", batch).status == 0
    for command, header in [
        (["impute", batch, "--fill", "x"], "x,y"),
        (["impute", batch, "--draws", 2], "x,y,draw"),
        (["impute", batch, "--model", "imputer.zip"], "x,y"),
        (["classify", "rules.json", batch], "row,prediction,confidence,match,rule,reason"),
    ]:
        done = cli(*command, "--out", "out.csv")
        assert (done.status, done.err) == (0, "")
        assert Path("out.csv").read_text() == f"{header}\n"


@pytest.mark.parametrize(
    "fit", [{"command": "rules"}, {"command": "impute", "save-model": "m.zip"}]
)
def test_no_model_is_fitted_to_an_empty_batch(cli, fit):
    source = pl.DataFrame(schema={"a": pl.Int8, "d": pl.Int8})
    with pytest.raises(InputError, match="has no rows"):
        rough_sql.run({"source": source, "decision": "d", "steps": [fit | {"out": "out.json"}]})


@pytest.mark.parametrize("db", ["shop.sqlite", "shop.duckdb"])
def test_a_step_reads_an_earlier_steps_table_in_a_database(run, cli, db):
    text = HEAD.replace("patients.csv", "${night}.csv")
    text += step("impute", method="mdvt", out=db, out_table="filled")
    text += step("analyze", source=db, table="filled", out=db, out_table="regions")
    pl.read_csv("patients.csv").clear().write_csv("empty.csv")
    for night, rows in ("patients", 300), ("empty", 0):
        done = run(text, "--set", f"night={night}", "--json")
        assert (done.status, done.json["steps"][1]["rows"]) == (0, rows), done.err
        cli("impute", db, "--table", "regions", "--attributes", "region", "--out", "copy.csv")
        copy = pl.read_csv("copy.csv")
        assert (copy.height, copy.columns[:4]) == (rows, ["row", "patient", "decision", "region"])
