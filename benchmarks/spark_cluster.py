#!/usr/bin/env python3
"""Run jobs on a standalone Spark cluster of two workers on 127.0.0.1, and on DuckDB.

Each job gets a new cluster. `killed` is `analyze` with one worker and its executor killed during
the pair join. Exits with 1 if the two engines' rows differ. Needs Linux, pyspark and Java.
"""

import argparse
import ctypes
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import polars as pl
import pyspark
from measure import ROOT
from polars.testing import assert_frame_equal
from workloads import workload

JOBS = {"analyze": "analyze", "killed": "analyze", "pairs": "pairs", "impute": "impute"}
HOST = "127.0.0.1"
SPARK_CLASS = Path(pyspark.__file__).parent / "bin" / "spark-class"
PR_SET_CHILD_SUBREAPER = 36
SECONDS_INTO_JOIN = 5


@contextmanager
def daemon(role: str, arguments: list[str], log: Path, ready: str) -> Iterator[int]:
    """A master or a worker, in a process group of its own. Yields the group's id."""
    command = [SPARK_CLASS, f"org.apache.spark.deploy.{role.lower()}.{role}", "--host", HOST]
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--webui-port", "0", *arguments],
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 180
        while ready not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"The {role} did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield process.pid
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def cluster(folder: Path) -> Iterator[tuple[str, list[int]]]:
    """The master's URL, and the workers' process groups."""
    (folder / "events").mkdir()
    (folder / "spark-defaults.conf").write_text(
        "spark.master.rest.enabled false\n"
        "spark.eventLog.enabled true\n"
        f"spark.eventLog.dir {(folder / 'events').as_uri()}\n"
        "spark.eventLog.compress false\n"
        "spark.eventLog.rolling.enabled false\n"
    )
    os.environ.update(SPARK_CONF_DIR=str(folder), SPARK_LOCAL_IP=HOST, SPARK_LOCAL_DIRS=str(folder))
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    url = f"spark://{HOST}:{port}"
    with ExitStack() as running:
        running.enter_context(
            daemon("Master", ["--port", str(port)], folder / "master.log", "ALIVE")
        )
        workers = [
            running.enter_context(
                daemon(
                    "Worker",
                    ["--cores", "1", "--memory", "3g", "--work-dir", str(folder / name), url],
                    folder / f"{name}.log",
                    "Successfully registered",
                )
            )
            for name in ("worker-1", "worker-2")
        ]
        yield url, workers


def run(arguments: list[object], victim: int | None = None) -> float:
    """Run rough-sql, and return its seconds. `victim` is killed once the pair join has begun."""
    start = time.perf_counter()
    command = [sys.executable, ROOT / "cli.py", *map(str, arguments), "--progress"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        for line in process.stderr:
            sys.stderr.buffer.write(line)
            sys.stderr.flush()
            if victim and b"counting: done" in line:
                time.sleep(SECONDS_INTO_JOIN)
                os.killpg(victim, signal.SIGKILL)
                victim = None
    if process.returncode:
        raise SystemExit(f"Failed: rough-sql {' '.join(map(str, arguments))}")
    return time.perf_counter() - start


def cpu_seconds() -> float:
    """Of all the processes that have run so far. Waits for the JVMs that outlived their parents."""
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def totals(log: Path) -> Counter[str]:
    """What Spark's event log says of a job."""
    found: Counter[str] = Counter()
    with log.open() as lines:
        for event in map(json.loads, lines):
            kind = event["Event"].rpartition("SparkListener")[2]
            found[kind] += 1
            if kind == "TaskEnd" and event["Task End Reason"]["Reason"] != "Success":
                found["failed"] += 1
            elif kind == "TaskEnd":
                metrics = event["Task Metrics"]
                found["shuffled"] += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
                found["stored"] += metrics["Output Metrics"]["Bytes Written"]
                found["nanoseconds"] += metrics["Executor CPU Time"]
    return found


def compare(job: str, table: Path, folder: Path, logs: Path | None) -> None:
    outputs = {engine: folder / f"{engine}.parquet" for engine in ("duckdb", "spark")}
    command: list[object] = [JOBS[job], table, "--decision", "class", "--temp-dir", folder]
    before = cpu_seconds()
    duckdb_seconds = run([*command, "--out", outputs["duckdb"]])
    between = cpu_seconds()
    with cluster(folder) as (url, workers):
        command += ["--engine", "spark", "--master", url, "--memory-limit", "3GB"]
        seconds = run(
            [*command, "--out", outputs["spark"]], workers[0] if job == "killed" else None
        )
    after = cpu_seconds()

    (log,) = (folder / "events").glob("app-*")
    spark = totals(log)
    if logs:
        (logs / f"{job}.jsonl").write_bytes(log.read_bytes())
    expected, found = map(pl.read_parquet, outputs.values())
    assert_frame_equal(found, expected, rel_tol=1e-12, abs_tol=0)
    if job == "killed" and not spark["ExecutorRemoved"]:
        raise SystemExit("The job ended before a worker was lost. Use a larger table.")
    print(
        f"{job}: the same {len(found):,} rows\n"
        f"  DuckDB {duckdb_seconds:.1f} s, {between - before:.1f} CPU s\n"
        f"  Spark  {seconds:.1f} s, {after - between:.1f} CPU s with the cluster's start, "
        f"{spark['nanoseconds'] / 1e9:.1f} of them in tasks\n"
        f"    {spark['shuffled'] / 1e6:.0f} MB shuffled, {spark['stored'] / 1e6:.0f} MB stored, "
        f"{spark['ExecutorRemoved']} executors lost, {spark['failed']} tasks failed",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the table is kept, or is to be made")
    parser.add_argument("--workload", default="million")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--logs", type=Path, help="a folder to keep Spark's event logs in")
    options = parser.parse_args()
    table = workload(options.workload, options.folder)
    # Orphaned JVMs then become our children, and their CPU time counts.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for job in options.jobs:
        with tempfile.TemporaryDirectory() as folder:
            compare(job, table, Path(folder), options.logs)


if __name__ == "__main__":
    main()
