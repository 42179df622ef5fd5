"""Time `analyze --out` on every shape of table, beside its baseline from the same run.

    python benchmarks/shapes.py [NAME ...] [--tables FOLDER] [--diabetes FILE] [--seed N]

Prints a Markdown table. The answers on the largest tables are checked against a direct scan.
hundred-million runs only if it is named.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl
import suite
from direct_scan import check_sample
from measure import Measured, python, rough_sql
from workloads import ALTERED, PUBLIC, workload

# The baseline, and how many times faster than it we aim to be.
TARGETS = {
    "million": ("bitsets", 12),
    "ten-million": ("bitsets", 150),
    "holes": ("plain_sql", 20),
    "half-empty": ("plain_sql", 8),
    "dense": ("plain_sql", 5),
    **dict.fromkeys(PUBLIC, ("plain_sql", 15)),
}
CHECKED = ("million", "ten-million", "hundred-million", "half-empty", "dense", "empty-rows")
NAMES = [
    *TARGETS,
    "repeats",
    "wide",
    "small",
    *ALTERED,
    "relations",
    "growth",
    "few-columns",
    "diabetes",
]
OTHER_RELATIONS = "dvt valued tolerance limited similarity characteristic equivalence"
GROUP_BY_ALL = """
import duckdb, sys
duckdb.sql("set enable_progress_bar = false")
groups = duckdb.sql(f"select *, count(*) from '{sys.argv[1]}' group by all")
groups.aggregate("count(*)").fetchall()
"""


@dataclass(frozen=True)
class Run(Measured):
    planned: float | None
    """The seconds that --plan expected."""


class Bench:
    def __init__(self, arguments: argparse.Namespace, out: Path) -> None:
        self.arguments, self.out = arguments, out
        self.analyze, self.baselines = cache(self._analyze), cache(self._baselines)

    def path(self, name: str) -> Path:
        if name == "diabetes":
            return self.arguments.diabetes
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
            run = self._best_of(5, name)
            yield _within("small, best of 5", run, "imports", imports, 3)
        elif name in ALTERED:
            yield _within(name, self.analyze(name), "million", self.analyze("million").seconds, 3)
        elif name == "relations":
            for relation in OTHER_RELATIONS.split():
                run, mdvt = self.analyze("million", relation), self.analyze("million").seconds
                yield _within(f"million, {relation}", run, "mdvt", mdvt, 1)
        elif name == "growth":
            yield from (_line(size, self.analyze(size)) for size in ("growth-1e5", "growth-1e6"))
            yield self._growth("ten-million", "growth-1e6", 12)
        elif name == "hundred-million":
            yield self._growth(name, "ten-million", 14)
        elif name == "few-columns":
            yield _line(name, self.analyze(name))
        elif name == "diabetes":
            crisp, run = (self._best_of(5, name, relation) for relation in ("tolerance", "mdvt"))
            yield _within("diabetes-130, best of 5", run, "tolerance", crisp.seconds, 1.5)

    def _growth(self, name: str, smaller: str, aim: int) -> str:
        return _within(name, self.analyze(name), smaller, self.analyze(smaller).seconds, aim)

    def _best_of(self, runs: int, name: str, relation: str = "mdvt") -> Run:
        return min((self._analyze(name, relation) for _ in range(runs)), key=lambda r: r.seconds)

    def _analyze(
        self, name: str, relation: str = "mdvt", memory: str = "1GB", out: bool = True
    ) -> Run:
        regions = self.out / f"{name}-{relation}-{memory}.parquet"
        decision = "readmitted" if name == "diabetes" else "class"
        options = ["--decision", decision, "--relation", relation, "--memory-limit", memory]
        options += ["--out", regions] if out else []
        is_checked = name in CHECKED and (relation, memory) == ("mdvt", "1GB")
        run = rough_sql("analyze", self.path(name), *options, *(["--json"] if is_checked else []))
        if is_checked:
            rows = check_sample(self.path(name), regions, json.loads(run.stdout)["log_threshold"])
            print(f"{name}: {rows} rows agree with a direct scan", file=sys.stderr)
        planned = None
        if out:
            plan = rough_sql("analyze", self.path(name), *options, "--plan", "--json")
            planned = json.loads(plan.stdout)["seconds"]
        return Run(**vars(run), planned=planned)

    def _baselines(self, name: str) -> dict[str, float]:
        return json.loads(python(Path(__file__).with_name("baselines.py"), self.path(name)).stdout)

    def _faster(self, label: str, name: str, run: Run, baseline: str, aim: int) -> str:
        seconds = self.baselines(name)[baseline]
        ratio = seconds / run.seconds
        verdict = f"{ratio:.1f}x faster | {aim}x{'' if ratio >= aim else ', missed'}"
        return _line(label, run, f"{baseline} {seconds:,.0f} | {verdict}")


def _within(label: str, run: Run, baseline: str, seconds: float, aim: float) -> str:
    return _line(label, run, suite.within(run.seconds, baseline, seconds, aim))


def _line(label: str, run: Run, comparison: str = " | | ") -> str:
    sizes = f"{run.peak_bytes / 1e6:,.0f} | {run.spill_bytes / 1e6:,.0f}"
    return f"| {label} | {run.seconds:.3g} | {comparison} | {sizes} | {run.planned or ''} |"


def main() -> None:
    arguments = suite.arguments(__doc__, [*NAMES, "hundred-million"])
    print("| Workload | Seconds | Baseline (s) | Ratio | Target | Peak MB | Spill MB | --plan |")
    print("| --- | --: | --- | --- | --- | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as out:
        bench = Bench(arguments, Path(out))
        for name in arguments.names or NAMES:
            needed = "tables" if name in PUBLIC else "diabetes" if name == "diabetes" else None
            if needed and not getattr(arguments, needed):
                print(f"{name} is left out: pass --{needed}", file=sys.stderr)
                continue
            for line in bench.lines(name):
                print(line, flush=True)


if __name__ == "__main__":
    main()
