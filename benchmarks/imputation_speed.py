#!/usr/bin/env python3
"""Time `rough-sql impute` as a whole process, from Parquet to Parquet."""

import argparse
import resource
import tempfile
from pathlib import Path

from measure import Measured, measure, rough_sql
from workloads import workload


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def show(name: str, run: Measured, cpu_before: float) -> None:
    cpu, peak = cpu_seconds() - cpu_before, run.peak_bytes / 1e9
    print(f"{name:32} {run.seconds:7.1f} s {cpu:7.1f} CPU s {peak:5.2f} GB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the tables are made and kept")
    parser.add_argument("workloads", nargs="+", help="names from workloads.py")
    parser.add_argument("--methods", default="ensemble")
    parser.add_argument("--memory-limit")
    parser.add_argument("--peers-python", help="also time miceforest; see imputation_peers.py")
    args = parser.parse_args()

    limit = ["--memory-limit", args.memory_limit] if args.memory_limit else []
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary) / "filled.parquet"
        for name in args.workloads:
            source = workload(name, args.folder)
            for method in args.methods.split(","):
                before, options = cpu_seconds(), ("--decision", "class", "--method", method)
                run = rough_sql("impute", source, *options, "--out", out, *limit)
                show(f"{name}, {method}", run, before)
            if args.peers_python:
                before, script = cpu_seconds(), Path(__file__).with_name("imputation_peers.py")
                run = measure(args.peers_python, script, "miceforest", source, out)
                show(f"{name}, miceforest", run, before)


if __name__ == "__main__":
    main()
