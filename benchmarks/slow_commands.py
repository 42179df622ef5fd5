"""Time the commands whose cost could outgrow their tables, each beside its baseline.

    python benchmarks/slow_commands.py [NAME ...] [--diabetes FILE] [--data FOLDER] [--seed N]

Prints a Markdown table. Every run has --memory-limit 1GB.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import suite
from measure import ROOT, Measured, python, rough_sql
from workloads import workload

MEMORY = "1GB"
# Each prints the seconds for each output. Filling comes first, and is not timed.
TIMED = """
import sys, time
root, source, memory, *outputs = sys.argv[1:]
{setup}
for out in outputs:
    start = time.perf_counter()
    {write}
    print(time.perf_counter() - start)
"""
WRITE_FILLED = TIMED.format(
    setup="sys.path.insert(0, root); import rough_sql\n"
    "filled = rough_sql.impute(source, decision='class', method='mdvt', memory_limit=memory)",
    write="filled.write(out)",
)
PLAIN_COPY = TIMED.format(
    setup="import duckdb\n"
    "duckdb.sql(f\"set enable_progress_bar = false; set memory_limit = '{memory}'\")",
    write="duckdb.sql(f\"copy (from '{source}') to '{out}'\")",
)


class Bench:
    def __init__(self, arguments: argparse.Namespace, out: Path) -> None:
        self.arguments, self.out = arguments, out

    def reduct(self) -> Iterator[str]:
        tables = {"20,000 by 30": self._path("not-wide"), "2,000 by 30": self._path("small-30")}
        cases = [(label, path, "class") for label, path in tables.items()]
        if self.arguments.diabetes:
            cases.append(("diabetes-130", self.arguments.diabetes, "readmitted"))
        else:
            print("diabetes-130 is left out: pass --diabetes", file=sys.stderr)
        for label, path, decision in cases:
            whole = _run("analyze", path, decision=decision)
            found = _run("reduct", path, "--json", decision=decision)
            summary = json.loads(found.stdout)
            kept = ["--attributes", ",".join(summary["reduct"]), "--json"]
            cut_down = json.loads(_run("analyze", path, *kept, decision=decision).stdout)
            assert cut_down["quality"] == summary["quality"] >= summary["full_quality"]
            yield _line(f"`reduct`, {label}", found.seconds, "`analyze`", whole.seconds, 15)

    def columns(self) -> Iterator[str]:
        narrow, wide = (_run("analyze", self._path(f"{n}-columns")).seconds for n in (100, 1000))
        yield _line("`analyze`, 50 rows by 1,000 columns", wide, "100 columns", narrow, 10)
        for kind in ("columns", "numeric"):
            seconds = _run("analyze", self._path(f"4999-{kind}")).seconds
            yield f"| `analyze`, 50 rows by 4,999 {kind} | {seconds:.3g} | | | it runs |"

    def zips(self) -> Iterator[str]:
        options = ["--method", "mdvt", "--out", self.out / "zips.parquet"]
        few, many = (_run("impute", self._path(f"zips-{n}"), *options) for n in (20_000, 200_000))
        label = "`impute --method mdvt`, 200,000 rows with three zip codes"
        yield _line(label, many.seconds, "20,000 rows", few.seconds, 12)

    def writing(self) -> Iterator[str]:
        yield from self._written("ten-million", self._path("ten-million"))

    def text(self) -> Iterator[str]:
        source = self.out / "million.csv"
        python("-c", PLAIN_COPY, ROOT, self._path("million"), MEMORY, source)
        yield from self._written("million as CSV", source)

    def _written(self, label: str, source: Path) -> Iterator[str]:
        outputs = [self.out / "filled.parquet", self.out / "filled.csv"]
        seconds = []
        for script in (WRITE_FILLED, PLAIN_COPY):
            printed = python("-c", script, ROOT, source, MEMORY, *outputs).stdout
            seconds.append(map(float, printed.split()))
            for path in outputs:
                path.unlink()
        for path, ours, plain in zip(outputs, *seconds, strict=True):
            yield _line(
                f"Writing {label}, filled, to {path.suffix}", ours, "DuckDB's copy", plain, 1.5
            )

    def _path(self, name: str) -> Path:
        return workload(name, self.arguments.data, seed=self.arguments.seed)


NAMES = ["reduct", "columns", "zips", "writing", "text"]


def _run(command: str, path: Path, *options: object, decision: str = "class") -> Measured:
    return rough_sql(command, path, "--decision", decision, "--memory-limit", MEMORY, *options)


def _line(label: str, seconds: float, baseline: str, against: float, aim: float) -> str:
    return f"| {label} | {seconds:.3g} | {suite.within(seconds, baseline, against, aim)} |"


def main() -> None:
    arguments = suite.arguments(__doc__, NAMES)
    print("| Work | Seconds | Baseline (s) | Ratio | Target |")
    print("| --- | --: | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as out:
        bench = Bench(arguments, Path(out))
        for name in arguments.names or NAMES:
            for line in getattr(bench, name)():
                print(line, flush=True)


if __name__ == "__main__":
    main()
