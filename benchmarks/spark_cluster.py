#!/usr/bin/env python3
"""Measure Spark against DuckDB, on standalone clusters of one-core workers on 127.0.0.1.

  cpu      analyze on --large: CPU seconds, and the same rows
  killed   the same, with one worker and its executor killed during the join
  pairs    pairs on --medium
  impute   impute on --medium
  scaling  analyze on --large with one worker, and with two
  jobs     Spark's jobs on --medium and on --large
  skew     each stage's largest task over its median, on --medium and with one dominant value
  local    small and --medium on local[2], against an empty Spark job

Each run gets a new cluster, whose start counts as CPU but not as seconds. A run that several
figures need is made once. Exits with 1 if two engines' rows differ. Needs Linux, pyspark and Java.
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
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import median

import polars as pl
import pyspark
from measure import ROOT
from polars.testing import assert_frame_equal
from workloads import workload

FIGURES = ("cpu", "killed", "pairs", "impute", "scaling", "jobs", "skew", "local")
HOST = "127.0.0.1"
SPARK_CLASS = Path(pyspark.__file__).parent / "bin" / "spark-class"
PR_SET_CHILD_SUBREAPER = 36
SECONDS_INTO_JOIN = 5
SECONDS_PER_LOOK = 0.5
LEAST_STAGE_SHARE = 0.05
"""Of all tasks' time. The tasks of a shorter stage differ mostly in what they had to import."""
EMPTY_JOB = """
from pyspark.sql import SparkSession
settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
SparkSession.builder.master("local[2]").config(map=settings).getOrCreate().range(1).count()
"""


@dataclass
class Run:
    seconds: float
    cpu: float
    out: Path | None = None
    jobs: int = 0
    executors_lost: int = 0
    stages: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    """The seconds of each stage's tasks."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu:.1f} CPU s"

    def read_events(self, log: Path) -> None:
        with log.open() as lines:
            for event in map(json.loads, lines):
                kind = event["Event"].rpartition("SparkListener")[2]
                self.jobs += kind == "JobStart"
                self.executors_lost += kind == "ExecutorRemoved"
                if kind == "TaskEnd" and event["Task End Reason"]["Reason"] == "Success":
                    seconds = event["Task Metrics"]["Executor Run Time"] / 1000
                    self.stages[event["Stage ID"]].append(seconds)

    @property
    def task_seconds(self) -> float:
        return sum(map(sum, self.stages.values()))

    @property
    def skew(self) -> float:
        least = LEAST_STAGE_SHARE * self.task_seconds
        return max(max(s) / median(s) for s in self.stages.values() if sum(s) >= least)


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
def cluster(folder: Path, size: int) -> Iterator[tuple[str, list[int]]]:
    """The master's URL, and the workers' process groups."""
    (folder / "events").mkdir()
    (folder / "spark-defaults.conf").write_text(
        "spark.master.rest.enabled false\n"
        "spark.eventLog.enabled true\n"
        f"spark.eventLog.dir {(folder / 'events').as_uri()}\n"
        "spark.eventLog.compress false\n"
        "spark.eventLog.rolling.enabled false\n"
    )
    os.environ.update(SPARK_CONF_DIR=str(folder), SPARK_LOCAL_DIRS=str(folder))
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
            for name in (f"worker-{number}" for number in range(size))
        ]
        try:
            yield url, workers
        finally:
            del os.environ["SPARK_CONF_DIR"], os.environ["SPARK_LOCAL_DIRS"]


def timed(command: list[object], victim: int | None = None) -> float:
    """Run Python, and return its seconds. `victim` is killed once the pair join has begun."""
    start, arguments = time.perf_counter(), [sys.executable, *map(str, command)]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        for line in process.stderr:
            sys.stderr.buffer.write(line)
            sys.stderr.flush()
            if victim and b"counting: done" in line:
                time.sleep(SECONDS_INTO_JOIN)
                os.killpg(victim, signal.SIGKILL)
                victim = None
    if process.returncode:
        raise SystemExit(f"Failed: {' '.join(arguments)}")
    return time.perf_counter() - start


class CpuClock:
    """Counts all the processes that this one has started, and theirs.

    Nothing waits for pyspark's Python workers, so the system forgets their time when they end.
    They are watched instead.
    """

    def __init__(self) -> None:
        # Orphaned JVMs then become our children, and their time counts.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self._workers: dict[int, float] = {}
        self._waited_for: set[int] = set()
        threading.Thread(target=self._watch, daemon=True).start()

    def seconds(self) -> float:
        """Waits for the processes that outlived their parents."""
        with suppress(ChildProcessError):
            while True:
                self._waited_for.add(os.wait()[0])
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        workers = [own for pid, own in self._workers.copy().items() if pid not in self._waited_for]
        return usage.ru_utime + usage.ru_stime + sum(workers)

    def _watch(self) -> None:
        while True:
            time.sleep(SECONDS_PER_LOOK)
            stats = {}
            for file in Path("/proc").glob("[0-9]*/stat"):
                with suppress(OSError):
                    stats[int(file.parent.name)] = file.read_text().rpartition(")")[2].split()
            family = [os.getpid()]
            for parent in family:
                for pid in (pid for pid, stat in stats.items() if int(stat[1]) == parent):
                    family.append(pid)
                    ignored_signals = int(stats[parent][30])
                    if ignored_signals >> (signal.SIGCHLD - 1) & 1:
                        ticks = int(stats[pid][11]) + int(stats[pid][12])
                        self._workers[pid] = ticks / os.sysconf("SC_CLK_TCK")


class Figures:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self._tables, self._scratch = options.folder, scratch
        self._large, self._medium = options.large, options.medium
        self._run, self._clock = cache(self._measure), CpuClock()

    def cpu(self) -> None:
        self._compare("analyze", self._large, "cluster")

    def killed(self) -> None:
        if not self._compare("analyze", self._large, "killed").executors_lost:
            raise SystemExit("The job ended before a worker was lost. Use a larger table.")

    def pairs(self) -> None:
        self._compare("pairs", self._medium, "cluster")

    def impute(self) -> None:
        self._compare("impute", self._medium, "cluster")

    def scaling(self) -> None:
        one, two = (self._run("analyze", self._large, on) for on in ("one worker", "cluster"))
        print(f"{self._large}: one worker {one}; two {two}: {one.seconds / two.seconds:.2f}x")

    def jobs(self) -> None:
        for table in self._medium, self._large:
            print(f"{table}: {self._run('analyze', table, 'cluster').jobs} Spark jobs")

    def skew(self) -> None:
        for table in self._medium, "dominant":
            skew = self._compare("analyze", table, "cluster").skew
            print(f"  the largest task of a stage is up to {skew:.2f}x its median")

    def local(self) -> None:
        empty = timed(["-c", EMPTY_JOB])
        small = self._compare("analyze", "small", "local[2]").seconds
        print(f"  {small / empty:.2f}x an empty Spark job, which takes {empty:.1f} s")
        beyond = self._compare("analyze", self._medium, "local[2]").seconds - empty
        ratio = beyond / self._run("analyze", self._medium, "duckdb").seconds
        print(f"  beyond that start, {ratio:.2f}x DuckDB's time")

    def _compare(self, command: str, table: str, on: str) -> Run:
        expected, found = (self._run(command, table, place) for place in ("duckdb", on))
        rows = pl.read_parquet(found.out)
        assert_frame_equal(rows, pl.read_parquet(expected.out), check_exact=True)
        print(
            f"{command} {table}, {on}: the same {len(rows):,} rows\n  DuckDB {expected}\n"
            f"  Spark  {found}: {found.cpu / expected.cpu:.2f}x the CPU"
            + (f"; {found.task_seconds:.1f} s in tasks" if found.stages else "")
        )
        return found

    def _measure(self, command: str, table: str, on: str) -> Run:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        out, source = folder / "out.parquet", workload(table, self._tables)
        arguments = [ROOT / "cli.py", command, source, "--decision", "class", "--progress"]
        arguments += ["--temp-dir", folder, "--out", out]
        before = self._clock.seconds()
        if on in ("duckdb", "local[2]"):
            seconds = timed(arguments + ["--engine", "spark", "--master", on] * (on != "duckdb"))
            return Run(seconds, self._clock.seconds() - before, out)
        with cluster(folder, 1 if on == "one worker" else 2) as (url, workers):
            arguments += ["--engine", "spark", "--master", url]
            seconds = timed(arguments, workers[0] if on == "killed" else None)
        run = Run(seconds, self._clock.seconds() - before, out)
        run.read_events(*(folder / "events").glob("app-*"))
        return run


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="where the tables are kept, or are to be made")
    parser.add_argument("--figures", nargs="+", choices=FIGURES, default=FIGURES)
    parser.add_argument("--large", default="ten-million")
    parser.add_argument("--medium", default="million")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ["SPARK_LOCAL_IP"] = HOST
    with tempfile.TemporaryDirectory() as scratch:
        figures = Figures(options, Path(scratch))
        for name in options.figures:
            getattr(figures, name)()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
