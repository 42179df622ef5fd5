"""Job files, the JSON document and the run's record."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import polars as pl
import pytest

import rough_sql
from rough_sql import InputError, table
from rough_sql.tasks import analyze as analysis

HEAD = 'source = "patients.csv"\ndecision = "diagnosis"\n'
ANALYZE = '[[steps]]\ncommand = "analyze"\n'
FLU = {"fever": ["high", "high", "low"], "flu": ["yes", "no", "no"]}


@pytest.fixture
def job(tmp_path, patients):
    """Writes a job file beside its table, away from the current folder."""
    folder = tmp_path / "nightly"
    folder.mkdir()
    shutil.copy(patients, folder)

    def write(text):
        (folder / "job.toml").write_text(text)
        return folder / "job.toml"

    return write


@pytest.mark.smoke
def test_steps_share_one_load_and_equal_the_commands(cli, job, patients, monkeypatch):
    file = job(
        HEAD + 'ignore = ["travel"]\nmemory_limit = "1GB"\ncuts = { age = [18, 65] }\n'
        f'{ANALYZE}out = "regions.csv"\nthreshold = 0.3\ndb = "r.duckdb"\ndb-pairs = true\n'
        '[[steps]]\ncommand = "pairs"\nrelation = "limited"\nout = "pairs.csv"\n'
        '[[steps]]\ncommand = "query"\ndb = "r.duckdb"\nsql = "select count(*) n from regions"\n'
    )
    loads, opened = [], table.opened
    monkeypatch.setattr(table, "opened", lambda *a: loads.append(a) or opened(*a))
    done = cli("run", file, "--json")
    assert (done.status, len(loads)) == (0, 1)
    assert "step 2 (pairs): done" in done.err
    assert done.json["steps"][2]["rows"] == [{"n": 300}]

    shared = [patients, "--decision", "diagnosis", "--ignore", "travel", "--cuts", "age=18,65"]
    alone = cli("analyze", *shared, "--threshold", 0.3, "--out", "regions.csv", "--json")
    assert done.json["steps"][0]["concepts"] == alone.json["concepts"]
    assert (file.parent / "regions.csv").read_text() == Path("regions.csv").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{HEAD}memory-limt = "1GB"\n{ANALYZE}', "Did you mean 'memory-limit'"),
        (f"{HEAD}{ANALYZE}{ANALYZE}min-qualty = 1", "step 2 (analyze): there is no key"),
        (f'{HEAD}{ANALYZE}{ANALYZE}relation = "mvdt"', "step 2 (analyze): --relation cannot"),
        (f'{HEAD}[[steps]]\ncommand = "explain"\nrow = 1\nrelation = "x"', "--relation cannot"),
        (f"{HEAD}{ANALYZE}min-quality = 7", "--min-quality"),
        (f"{HEAD}threads = 1.5\n{ANALYZE}", "--threads"),
        (f"{HEAD}id = true\n{ANALYZE}", "--id must be text, not True"),
        (f"{HEAD}cuts = {{ age = 3 }}\n{ANALYZE}", "a list for each column"),
        (f"{HEAD}{ANALYZE}min-quality = 1\nmin_quality = 0", "twice"),
        (f"{HEAD}{ANALYZE}bins = 3", "Move it above"),
        (f'{HEAD}relation = "dvt"\n{ANALYZE}', "options go in its"),
        (f'{HEAD}[[steps]]\ncommand = "analyse"', "no command 'analyse'"),
        (f'{HEAD}[[steps]]\ncommand = "run"', "no command 'run'"),
        (f'{HEAD}[[steps]]\ncommand = "report"', "'out' is needed"),
        (f'{HEAD}[[step]]\ncommand = "analyze"', "Did you mean 'steps'"),
        (HEAD, "at least one [[steps]]"),
        (ANALYZE, "needs one table"),
        ("source = ", "not TOML"),
        (f'{HEAD}{ANALYZE}out = "a.csv"\n{ANALYZE}out = "a.csv"', "two outputs"),
        (f'{HEAD}{ANALYZE}out = "patients.csv"', "also an input"),
        (f'{HEAD}{ANALYZE}db = "job.toml"', "also an input"),
        (f'{HEAD}{ANALYZE}out = "a.docx"', "Cannot tell how to write"),
    ],
)
def test_a_bad_job_is_refused_before_the_table_is_read(cli, job, monkeypatch, text, message):
    monkeypatch.setattr(table, "opened", lambda *_: pytest.fail("the table was read"))
    done = cli("run", job(text), "--json")
    assert (done.status, done.json["exit_status"]) == (2, 2)
    assert message in done.json["error"]


def test_a_step_may_read_an_earlier_steps_model(cli, job):
    file = job(
        f'{HEAD}[[steps]]\ncommand = "rules"\nout = "model.json"\n'
        '[[steps]]\ncommand = "classify"\nmodel = "model.json"\nout = "guesses.csv"\n'
        '[[steps]]\ncommand = "evaluate rules"\nfolds = 2\n'
    )
    assert cli("run", file, "--json").json["steps"][2]["folds"] == 2
    assert pl.read_csv(file.parent / "guesses.csv").height == 300


def test_a_failed_gate_lets_every_step_write(cli, job):
    file = job(f'{HEAD}{ANALYZE}min-quality = 1\nout = "a.csv"\n{ANALYZE}out = "b.csv"')
    done = cli("run", file, "--json")
    assert (done.status, done.json["exit_status"]) == (3, 3)
    assert done.json["failed_gates"][0].startswith("step 1 (analyze): The quality")
    assert pl.read_csv(file.parent / "b.csv").height == 300


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_a_job_may_come_through_a_pipe(cli, patients):
    read, write = os.pipe()
    with os.fdopen(read), os.fdopen(write, "w") as pipe:
        pipe.write('decision = "diagnosis"\nsteps = [{command = "analyze"}]')
        pipe.close()
        done = cli("run", f"/dev/fd/{read}", "--source", patients)
    assert done.status == 0, done.err


def test_python_takes_a_dict_and_a_frame():
    settings = {"source": pl.DataFrame(FLU), "steps": [{"command": "analyze", "min_quality": 0.9}]}
    result = rough_sql.run(settings, decision="flu")
    assert (result.steps[0]["quality"], result.exit_status) == (1 / 3, 3)
    other = rough_sql.run(settings, decision="flu", source=pl.DataFrame(FLU).reverse())
    assert result.record["fingerprint"] != other.record["fingerprint"]
    with pytest.raises(InputError, match="no key 'decison'"):
        rough_sql.run(settings, decison="flu")


def test_a_run_is_recorded_in_the_json_and_the_database(cli, patients):
    done = cli("analyze", patients, "--decision", "diagnosis", "--db", "r.duckdb", "--json")
    record = done.json["run"]
    assert record["fingerprint"] == f"sha256:{hashlib.sha256(patients.read_bytes()).hexdigest()}"
    assert record["options"] == {"decision": "diagnosis"}
    assert record["steps"][0]["relation"] == "mdvt"
    assert record["versions"]["rough-sql"] == cli("--version").out.split()[1]
    assert record["stage_seconds"]["pairing"] > 0
    [saved] = cli("query", "r.duckdb", "from run", "--json").json["rows"]
    assert saved["fingerprint"] == record["fingerprint"]
    assert json.loads(saved["versions"]) == record["versions"]
    assert json.loads(saved["stage_seconds"])["pairing"] == record["stage_seconds"]["pairing"]

    odd = cli("query", "r.duckdb", "select 'nan'::double as x", "--json")
    assert json.loads(odd.out, parse_constant=pytest.fail)["rows"] == [{"x": "NaN"}]


@pytest.mark.parametrize(
    "arguments",
    ["analyze", "analyze t.csv --nope", "analyse t.csv", "analyze t.csv --bins x", "", "evaluate"],
)
@pytest.mark.smoke
def test_a_usage_error_is_one_json_document(cli, arguments):
    done = cli(*arguments.split(), "--json")
    assert (done.status, done.json["exit_status"]) == (2, 2)
    assert done.json["error"]


def test_a_bug_is_one_json_document(patients, monkeypatch):
    from typer.testing import CliRunner

    from rough_sql.commands import app

    monkeypatch.setattr(analysis.analyze, "run", lambda _: 1 / 0)
    done = CliRunner().invoke(app, ["analyze", str(patients), "--json"])
    assert isinstance(done.exception, ZeroDivisionError)
    assert json.loads(done.stdout)["exit_status"] == done.exit_code == 1
