"""Time `analyze --out` on every shape of table, beside its baseline from the same run.

    python benchmarks/shapes.py [NAME ...] [--tables FOLDER] [--data FOLDER] [--seed N]

Prints a Markdown table. The answers on the largest tables are checked against a direct scan.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import polars as pl
from direct_scan import check_sample
from measure import Measured, python, rough_sql
from workloads import ALTERED, PUBLIC, workload

# The baseline, and how many times faster than it we aim to be.
TARGETS = {
    "million": ("bitsets", 10),
    "ten-million": ("bitsets", 150),
    "holes": ("plain_sql", 20),
    "half-empty": ("plain_sql", 5),
    "dense": ("plain_sql", 5),
    **dict.fromkeys(PUBLIC, ("plain_sql", 15)),
}
CHECKED = ("million", "ten-million", "half-empty", "dense", "empty-rows")
NAMES = [*TARGETS, "repeats", "wide", "small", *ALTERED, "relations", "growth"]
OTHER_RELATIONS = "dvt valued tolerance limited similarity characteristic equivalence"
GROUP_BY_ALL = """
import duckdb, sys
duckdb.sql("set enable_progress_bar = false")
groups = duckdb.sql(f"select *, count(*) from '{sys.argv[1]}' group by all")
groups.aggregate("count(*)").fetchall()
"""


class Bench:
    def __init__(self, arguments: argparse.Namespace, out: Path) -> None:
        self.arguments, self.out = arguments, out
        self.analyze, self.baselines = cache(self._analyze), cache(self._baselines)

    def path(self, name: str) -> Path:
        return workload(name, self.arguments.data, self.arguments.tables, self.arguments.seed)

    def lines(self, name: str) -> Iterator[str]:
        if name in TARGETS:
            yield self._faster(name, name, self.analyze(name), *TARGETS[name])
        if name == "million":
            regions = pl.read_parquet(self.out / "million-mdvt-1GB.parquet")
            run = self.analyze(name, memory="500MB")
            assert regions.equals(pl.read_parquet(self.out / "million-mdvt-500MB.parquet"))
            yield self._faster("million at 500MB, same rows", name, run, "bitsets", 5)
        elif name == "holes":
            run = self.analyze(name, "tolerance")
            yield self._faster("holes, tolerance", name, run, "plain_sql", 50)
        elif name == "repeats":
            grouping = python("-c", GROUP_BY_ALL, self.path(name)).seconds
            summary = self.analyze(name, out=False)
            yield _within("repeats, summary", summary, "GROUP BY ALL", grouping, 3)
            yield _line("repeats", self.analyze(name))
        elif name == "wide":
            narrow = self.analyze("not-wide").seconds
            yield _within(name, self.analyze(name), "30 attributes", narrow, 30)
        elif name == "small":
            imports = min(python("-c", "import duckdb, polars").seconds for _ in range(5))
            run = min((self._analyze(name) for _ in range(5)), key=lambda run: run.seconds)
            yield _within("small, best of 5", run, "imports", imports, 3)
        elif name in ALTERED:
            yield _within(name, self.analyze(name), "million", self.analyze("million").seconds, 3)
        elif name == "relations":
            for relation in OTHER_RELATIONS.split():
                run, mdvt = self.analyze("million", relation), self.analyze("million").seconds
                yield _within(f"million, {relation}", run, "mdvt", mdvt, 1)
        elif name == "growth":
            yield from (_line(size, self.analyze(size)) for size in ("growth-1e5", "growth-1e6"))

    def _analyze(
        self, name: str, relation: str = "mdvt", memory: str = "1GB", out: bool = True
    ) -> Measured:
        regions = self.out / f"{name}-{relation}-{memory}.parquet"
        options = ["--decision", "class", "--relation", relation, "--memory-limit", memory]
        options += ["--out", regions] if out else []
        is_checked = name in CHECKED and (relation, memory) == ("mdvt", "1GB")
        run = rough_sql("analyze", self.path(name), *options, *(["--json"] if is_checked else []))
        if is_checked:
            rows = check_sample(self.path(name), regions, json.loads(run.stdout)["log_threshold"])
            print(f"{name}: {rows} rows agree with a direct scan", file=sys.stderr)
        return run

    def _baselines(self, name: str) -> dict[str, float]:
        return json.loads(python(Path(__file__).with_name("baselines.py"), self.path(name)).stdout)

    def _faster(self, label: str, name: str, run: Measured, baseline: str, aim: int) -> str:
        seconds = self.baselines(name)[baseline]
        ratio = seconds / run.seconds
        verdict = f"{ratio:.1f}x faster | {aim}x{'' if ratio >= aim else ', missed'}"
        return _line(label, run, f"{baseline} {seconds:,.0f} | {verdict}")


def _within(label: str, run: Measured, baseline: str, seconds: float, aim: int) -> str:
    ratio = run.seconds / seconds
    verdict = f"{ratio:.2f}x as long | {aim}x{'' if ratio <= aim else ', missed'}"
    return _line(label, run, f"{baseline} {seconds:.3g} | {verdict}")


def _line(label: str, run: Measured, comparison: str = " | | ") -> str:
    sizes = f"{run.peak_bytes / 1e6:,.0f} | {run.spill_bytes / 1e6:,.0f}"
    return f"| {label} | {run.seconds:.3g} | {comparison} | {sizes} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    parser.add_argument("--tables", type=Path, help="a folder with the public tables, as .csv.gz")
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir()) / "rough-data")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no workload is called {', '.join(unknown)}")

    print("| Workload | Seconds | Baseline (s) | Ratio | Target | Peak MB | Spill MB |")
    print("| --- | --: | --- | --- | --- | --: | --: |")
    with tempfile.TemporaryDirectory() as out:
        bench = Bench(arguments, Path(out))
        for name in arguments.names or NAMES:
            if name in PUBLIC and not arguments.tables:
                print(f"{name} is left out: pass --tables", file=sys.stderr)
                continue
            for line in bench.lines(name):
                print(line, flush=True)


if __name__ == "__main__":
    main()
