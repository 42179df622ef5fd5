"""Inputs are never overwritten, unlocked, or mixed up with a file that took their place."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest

import rough_sql
from rough_sql import InputError
from rough_sql.engine import Engine

ROOT = Path(__file__).parent.parent
OLD = pl.DataFrame({"id": [1, 2, 3, 4], "a": ["p", "p", "q", None], "d": ["x", "x", "y", "y"]})
NEW = OLD.reverse()
COLUMNS = {"decision": "d", "id": "id"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX locks or groups")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    OLD.write_parquet("t.parquet", compression="uncompressed")
    NEW.write_parquet("new.parquet", compression="uncompressed")
    OLD.write_csv("t.csv")


def move_over():
    Path("new.parquet").replace("t.parquet")


def rewrite():
    """In place, and with the old time of modification."""
    old = Path("t.parquet").stat()
    shutil.copyfile("new.parquet", "t.parquet")
    os.utime("t.parquet", ns=(old.st_atime_ns, old.st_mtime_ns))


@pytest.mark.parametrize("change", [move_over, rewrite])
@pytest.mark.smoke
def test_a_result_is_never_made_of_two_files(change):
    with rough_sql.load("t.parquet", **COLUMNS) as table:
        analysis, filled = rough_sql.analyze(table), rough_sql.impute(table, method="rough")
        frames = [analysis.regions, filled.table, filled.table.filter(id=1, d="none")]
        concepts = analysis.concepts
        assert [frame.select(pl.len()).collect().item() for frame in frames] == [4, 4, 0]
        assert analysis.regions.select("id").filter(pl.col("id") > 2).head(1).collect().item() == 3
        change()
        for frame in frames:
            for engine in ("in-memory", "streaming"):
                with pytest.raises(InputError, match="was changed"):
                    frame.collect(engine=engine)
        for result in (analysis, filled):
            with pytest.raises(InputError, match="was changed"):
                result.write("out.csv")
        assert not Path("out.csv").exists()
        assert analysis.concepts.equals(concepts)


@pytest.mark.parametrize("source", ["t.parquet", "t*.parquet"])
@pytest.mark.parametrize("moment", ["parquet_file_metadata", "create table", "copy ("])
def test_a_swap_in_mid_run_is_an_error(cli, monkeypatch, source, moment):
    show = Engine._show

    def swapping(engine, statement):
        if moment in statement and Path("new.parquet").exists():
            move_over()
        show(engine, statement)

    monkeypatch.setattr(Engine, "_show", swapping)
    done = cli("analyze", source, "--decision", "d", "--id", "id", "--out", "out.csv")
    assert (done.status, Path("out.csv").exists()) == (2, False)
    assert "was changed" in done.err


def test_a_copied_source_outlives_its_file_and_is_not_recorded_as_another():
    analysis = rough_sql.analyze("t.csv", **COLUMNS)
    NEW.write_csv("t.csv")
    analysis.write(db="r.duckdb")
    assert analysis.regions.collect()["decision"].to_list() == OLD["d"].to_list()
    [run] = rough_sql.query("r.duckdb", "from run").summary()["rows"]
    assert run["fingerprint"].startswith("rows:")


def test_standard_input_is_an_input():
    before = Path("t.csv").read_bytes()
    command = [sys.executable, ROOT / "cli.py", "analyze", "-", "--decision", "d", "--out", "t.csv"]
    with Path("t.csv").open() as redirected:
        done = subprocess.run(command, stdin=redirected, capture_output=True, text=True)
    assert (done.returncode, Path("t.csv").read_bytes()) == (2, before)
    assert "also an input" in done.stderr


@pytest.mark.parametrize("file", ["t.csv", "t.parquet"])
def test_the_file_behind_a_view_is_an_input(cli, file):
    with duckdb.connect("s.duckdb") as connection:
        connection.execute(f"create view v as from '{file}'")
    before = Path(file).read_bytes()
    for command in (
        ["analyze", "s.duckdb", "--decision", "d"],
        ["impute", "s.duckdb", "--select", "select a, d from v"],
        ["query", "s.duckdb", "from v"],
    ):
        done = cli(*command, "--out", file)
        assert (done.status, Path(file).read_bytes()) == (2, before)
        assert "also an input" in done.err


def test_an_input_is_known_from_another_folder(monkeypatch):
    analysis = rough_sql.analyze("t.csv", **COLUMNS)
    Path("below").mkdir()
    monkeypatch.chdir("below")
    with pytest.raises(InputError, match="also an input"):
        analysis.write("../t.csv")


@pytest.mark.parametrize("fit", [rough_sql.fit_imputer, rough_sql.rules])
def test_a_model_is_not_written_over_its_table(fit):
    with pytest.raises(InputError, match="also an input"):
        fit("t.csv", **COLUMNS).write("t.csv")


CLASSIFY = {"command": "classify", "model": "m.json", "out": "c.csv"}
RULES = {"command": "rules", "out": "m.json"}


@pytest.mark.parametrize(
    "steps",
    [
        [{"command": "analyze", "out": "m.json"}, CLASSIFY],
        [{"command": "rules", "text": "m.json"}, CLASSIFY],
        [{"command": "impute", "out": "f.csv", "save-model": "m.json"}, CLASSIFY],
        [RULES, {"command": "impute", "out": "f.csv", "model": "m.json"}],
        [RULES, {"command": "query", "db": "m.json", "sql": "select 1"}],
        [CLASSIFY, RULES],
    ],
)
def test_no_step_overwrites_another_steps_input(steps):
    Path("m.json").write_text("a model")
    with pytest.raises(InputError, match=r"m\.json is also an input"):
        rough_sql.run({"source": "t.csv", "steps": steps}, **COLUMNS)
    assert Path("m.json").read_text() == "a model"


def test_a_job_that_makes_its_own_inputs_runs_again():
    steps = [
        RULES,
        CLASSIFY,
        {"command": "impute", "out": "f.csv", "save-model": "m.zip"},
        {"command": "impute", "out": "g.csv", "model": "m.zip"},
        {"command": "analyze", "db": "r.duckdb"},
        {"command": "query", "db": "r.duckdb", "sql": "from regions"},
    ]
    Path("m.json").write_text("last night's")
    Path("m.zip").write_text("last night's")
    Path("r.duckdb").touch()
    assert rough_sql.run({"source": "t.csv", "steps": steps}, **COLUMNS).steps[-1]["count"] == 4


def is_locked(path):
    """As another process sees it."""
    probe = f"import fcntl; fcntl.lockf(open({path!r}, 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    done = subprocess.run([sys.executable, "-S", "-c", probe], capture_output=True, text=True)
    return "BlockingIOError" in done.stderr


@posix_only
@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.smoke
def test_the_callers_lock_on_a_database_holds(cli, read_only):
    rough_sql.analyze("t.csv", **COLUMNS).write(db="r.duckdb")
    digest = f"sha256:{hashlib.sha256(Path('r.duckdb').read_bytes()).hexdigest()}"
    reading = [
        ["analyze", "r.duckdb", "--table", "rough_sql.rows", "--decision", "d"],
        ["explain", "r.duckdb", "--row", 1],
        ["query", "r.duckdb", "select 1"],
    ]
    refused = [
        ["analyze", "t.csv", "--decision", "d", "--db", "r.duckdb"],
        ["classify", "r.duckdb", "t.csv", "--out", "c.csv"],
        ["run", "r.duckdb"],
    ]
    with duckdb.connect("r.duckdb", read_only=read_only):
        for command in reading + refused:
            done = cli(*command, "--json")
            assert is_locked("r.duckdb"), command
            assert (done.status == 0) == (read_only and command in reading), done.err
            assert done.json.get("run", {"fingerprint": digest})["fingerprint"] == digest
    assert not is_locked("r.duckdb")


@posix_only
@pytest.mark.parametrize("is_allowed", [True, False])
def test_a_replaced_output_keeps_its_group(monkeypatch, is_allowed):
    out = Path("out.csv")
    out.touch()
    groups = {*os.getgroups(), *([54321] if os.geteuid() == 0 else [])} - {out.stat().st_gid}
    if not groups:
        pytest.skip("this user has one group")
    os.chown(out, -1, group := max(groups))
    out.chmod(0o640)

    def refuse(*_):
        raise PermissionError

    if not is_allowed:
        monkeypatch.setattr(os, "chown", refuse)
    rough_sql.analyze("t.csv", **COLUMNS).write(out)
    assert (out.stat().st_gid == group) == is_allowed
    assert out.stat().st_mode & 0o777 == (0o640 if is_allowed else 0o600)
