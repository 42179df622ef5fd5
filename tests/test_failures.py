"""Kills, signals, locks and full disks."""

import os
import random
import re
import shutil
import signal
import sys
import threading
import time
from pathlib import Path

import duckdb
import pytest
from conftest import slow
from filelock import lock_descriptor

import rough_sql
from rough_sql.engine import Engine, journal
from rough_sql.engine.folders import own_folder
from rough_sql.io import write
from rough_sql.io.outputs import drafted

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and files")
processes = pytest.importorskip("processes")

ENDLESS = "(select count(*) from range(10000000) a, range(1000000) b where hash(a, b) = 1) > 0"


@pytest.fixture
def folders(tmp_path):
    for name in ("out", "temp"):
        (tmp_path / name).mkdir()
    return tmp_path / "out", tmp_path / "temp"


@pytest.fixture
def analyze(patients, folders):
    common = ["--decision", "diagnosis", "--temp-dir", folders[1], "--threads", 2, "--json"]
    return ["analyze", patients, *common]


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*arguments, **limits):
        started.append(processes.Process(tmp_path / "logs", *arguments, **limits))
        return started[-1]

    yield start
    for process in started:
        process.wait(0)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("kills", [8, slow(20)])
def test_a_kill_at_any_moment_leaves_whole_outputs_and_resumes(cli, analyze, folders, start, kills):
    out, temp = folders
    file, db = out / "regions.csv", out / "r.duckdb"
    job = [*analyze, "--relation", "dvt", "--chunk-size", 100, "--out", file, "--db", db]
    job += ["--work-dir", temp.parent / "work"]

    def saved():
        with duckdb.connect(db) as connection:
            assert connection.sql("from mine").fetchall() == [(7,)]
            relation = "select summary ->> 'relation' from rough_sql.run"
            return connection.sql(f"select ({relation}), * from rough_sql.regions").fetchall()

    with duckdb.connect(db) as connection:
        connection.execute("create table mine as select 7")
    cli(*analyze, "--relation", "equivalence", "--out", file, "--db", db)
    old_bytes, old = (file.read_bytes(), db.read_bytes()), saved()
    start("--version").wait()
    began = time.monotonic()
    assert start(*job).wait() == 0
    seconds, new_bytes, new = time.monotonic() - began, file.read_bytes(), saved()
    assert new != old

    moments, resumed = random.Random(0), 0
    for part in range(kills):
        file.write_bytes(old_bytes[0])
        db.write_bytes(old_bytes[1])
        start(*job).wait(seconds * (part + moments.random()) / kills)
        assert file.read_bytes() in (old_bytes[0], new_bytes)
        assert saved() in (old, new)
        resumed += cli(*job).json["run"]["reused_statements"] > 0
        assert (file.read_bytes(), saved()) == (new_bytes, new)
        assert not list(out.glob(".*/*@*")) + list(temp.glob("*/*@*"))
        assert names(temp.parent / "work") == []
    assert resumed


@pytest.fixture
def crash(monkeypatch):
    """Saves at every chance, and runs a job that is stopped when it comes to write `name`."""
    monkeypatch.setattr(journal, "LEAST_SECONDS_APART", 0)
    monkeypatch.setattr(journal, "WORK_PER_SAVE", 0)
    write_file = write.write_file

    def run(job, name):
        def stop(engine, rowsets, path, *more):
            if path.name == name:
                raise KeyboardInterrupt
            write_file(engine, rowsets, path, *more)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(write, "write_file", stop)
            rough_sql.run(job)

    return run


@pytest.fixture
def small_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("a,b,d\n1,1,x\n1,?,y\n2,1,x\n2,2,y\n?,2,y\n")
    steps = [{"command": "analyze", "relation": "tolerance", "out": "a.csv"}]
    return {"source": "t.csv", "decision": "d", "work-dir": "work", "steps": steps}


@pytest.mark.parametrize("change", ["cell", "option", "step", "version", "damage", "chunks"])
def test_other_work_is_never_reused(small_job, crash, monkeypatch, change):
    crash(small_job, "a.csv")
    if change == "cell":
        stat = Path("t.csv").stat()
        Path("t.csv").write_text(Path("t.csv").read_text().replace("1,?,y", "1,?,x"))
        os.utime("t.csv", ns=(stat.st_atime_ns, stat.st_mtime_ns))
    elif change == "option":
        small_job["missing"] = "2"
    elif change == "step":
        small_job["steps"][0]["relation"] = "limited"
    elif change == "version":
        monkeypatch.setattr("rough_sql.table.provenance.__version__", "99")
    elif change == "damage":
        next(Path("work").glob("*/*.duckdb")).write_text("half a file")
    else:
        small_job["chunk-size"] = 2
    assert rough_sql.run(small_job).record["reused_statements"] == 0
    resumed = Path("a.csv").read_text()
    rough_sql.run(small_job, work_dir=None)
    assert resumed == Path("a.csv").read_text()


def test_a_job_resumes_past_its_finished_steps(small_job, crash, capsys):
    def tables_computed():
        """Since the last call, among the statements that were shown."""
        return len(re.findall(r"^create table \w+ as$", capsys.readouterr().err, re.MULTILINE))

    rough_sql.load("t.csv", decision="d", show_sql=True)
    for_loading = tables_computed()
    small_job["steps"].append({"command": "pairs", "out": "p.csv"})
    whole = rough_sql.run(small_job, show_sql=True)
    assert tables_computed() > for_loading > 0
    expected = [Path(name).read_text() for name in ("a.csv", "p.csv")]
    crash(small_job, "p.csv")
    Path("a.csv").unlink()
    resumed = rough_sql.run(small_job, show_sql=True)
    assert tables_computed() == for_loading
    assert resumed.steps == whole.steps
    assert [Path(name).read_text() for name in ("a.csv", "p.csv")] == expected


def test_a_job_resumes_past_the_ensemble(small_job, crash, capsys):
    def finds_profiles():
        rough_sql.run(small_job, show_sql=True)
        return bool(re.search(r"^create table profiles_\d+ as$", capsys.readouterr().err, re.M))

    small_job["steps"] = [{"command": name, "out": f"{name}.csv"} for name in ("impute", "pairs")]
    assert finds_profiles()
    expected = [Path(name).read_text() for name in ("impute.csv", "pairs.csv")]
    crash(small_job, "pairs.csv")
    assert not finds_profiles()
    assert [Path(name).read_text() for name in ("impute.csv", "pairs.csv")] == expected


@pytest.mark.smoke
def test_jobs_share_a_work_dir(small_job, crash, monkeypatch):
    other = {**small_job, "steps": [{"command": "analyze", "out": "b.csv"}]}
    crash(small_job, "a.csv")
    concatenated, inner = Engine.concatenated, []

    def meanwhile(*arguments):
        monkeypatch.setattr(Engine, "concatenated", concatenated)
        inner.extend(rough_sql.run(job) for job in (other, small_job))
        return concatenated(*arguments)

    monkeypatch.setattr(Engine, "concatenated", meanwhile)
    outer = rough_sql.run(small_job)
    assert [run.record["reused_statements"] > 0 for run in (outer, *inner)] == [True, False, False]
    assert outer.steps == inner[1].steps
    assert names(Path("work")) == []


def test_a_job_clears_the_work_of_its_twin_that_died_meanwhile(small_job, crash, monkeypatch):
    crash(small_job, "a.csv")
    [lock] = Path("work").glob("*/lock")
    write_file = write.write_file
    with lock.open("rb") as twin:
        lock_descriptor(twin.fileno())
        monkeypatch.setattr(write, "write_file", lambda *given: (twin.close(), write_file(*given)))
        assert rough_sql.run(small_job).record["reused_statements"] == 0
    assert names(Path("work")) == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_a_long_query_and_cleans_up(analyze, folders, start, number):
    process = start(*analyze, "--concept", ENDLESS, "--show-sql", "--out", folders[0] / "a.csv")
    processes.wait_until(lambda: ENDLESS in process.err)
    time.sleep(0.3)
    process.send(number)
    assert process.wait(10) == 128 + number
    assert process.json["error"] == f"Stopped by {number.name}."
    assert "Traceback" not in process.err
    assert names(folders[0]) == names(folders[1]) == []


@pytest.fixture
def ctrl_c():
    """A shell starts a script's background commands with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_table_still_works_after_ctrl_c(patients, ctrl_c):
    table = rough_sql.load(patients, decision="diagnosis", threads=2)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        rough_sql.analyze(table, concept=ENDLESS)
    time.sleep(0.6)
    assert rough_sql.analyze(table, relation="tolerance").summary()["rows"] == 300


def test_a_locked_database_is_noticed_first_or_waited_for(cli, analyze, folders, start):
    db = folders[0] / "r.duckdb"
    with duckdb.connect(db):
        refused = start(*analyze, "--db", db, "--concept", ENDLESS)
        assert refused.wait(10) == 1
        assert "--wait" in refused.json["error"]
        assert "locked" in cli("query", db, "select 1", "--wait", 0.1).err
        source = cli("analyze", db, "--table", "t", "--wait", 0.1)
        assert source.status == 1 and "raise --wait" in source.err
        patient = start(*analyze, "--db", db, "--wait", 60)
        processes.wait_until(lambda: "Waiting" in patient.err)
    assert patient.wait() == 0
    assert rough_sql.query(db, "from regions").count == 300


@pytest.mark.parametrize(
    ("option", "name", "largest"),
    [("--out", "a.jsonl", 30_000), ("--db", "r.duckdb", 100_000), ("--out", "a.arrow", 1000)],
)
def test_a_full_disk_leaves_nothing(analyze, folders, start, option, name, largest):
    process = start(*analyze, option, folders[0] / name, largest_file=largest)
    assert process.wait() == 1
    assert "Free some space" in process.json["error"]
    assert names(folders[0]) == names(folders[1]) == []


def test_the_spill_cap_is_a_clear_error(cli, analyze, folders):
    greedy = "(select max(n) from (select row_number() over (order by hash(range)) n, * from range(20000000))) > 0"  # noqa: E501
    done = cli(*analyze, "--concept", greedy, "--memory-limit", "64MB", "--max-spill", "1MB")
    assert done.status == 1
    assert "--max-spill" in done.json["error"]
    assert names(folders[1]) == []


@pytest.mark.smoke
def test_only_abandoned_folders_are_cleared(tmp_path):
    (tmp_path / "rough-sql-notes").mkdir()
    with own_folder(tmp_path) as running:
        shutil.copytree(running, tmp_path / "rough-sql-killed")
        (tmp_path / "rough-sql-killed" / "spill").mkdir()
        with own_folder(tmp_path) as second:
            assert names(tmp_path) == sorted([running.name, second.name, "rough-sql-notes"])


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_drafts_replace_their_targets_only_on_success(tmp_path, monkeypatch, has_nameless_files):
    if not has_nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE")
    table, page = tmp_path / "a.csv", tmp_path / "b.html"
    table.write_text("old")
    table.chmod(0o640)
    with pytest.raises(ZeroDivisionError), drafted([table, page]) as drafts:
        drafts[0].write_text("half")
        assert (names(tmp_path) == ["a.csv"]) == has_nameless_files
        drafts[1].write_text(str(1 / 0))
    assert (names(tmp_path), table.read_text()) == (["a.csv"], "old")

    with drafted([table, None, page]) as drafts:
        drafts[0].write_text("new")
        drafts[2].write_text("page")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.csv": "new",
        "b.html": "page",
    }
    assert table.stat().st_mode & 0o777 == 0o640
