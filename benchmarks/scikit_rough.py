#!/usr/bin/env python3
"""Time rough-sql against scikit-rough on a complete table, each as a whole process.

Both read a Parquet file whose decision is `class`. One job finds each concept's approximations
under the equivalence relation, and the other finds one reduct. Exits with 1 if the answers differ.
The peer's environment needs scikit-rough, scikit-learn==1.6.1 and polars. Polars turns the text
into codes for it, so that reading costs it as little as possible.
"""

import argparse
import json
import sys
from typing import Any

from measure import ROOT, measure

CLI = ROOT / "cli.py"
JOBS = ("analyze", "reduct")


def peer(job: str, path: str, attributes: list[str]) -> dict[str, Any]:
    """A job in scikit-rough, reported under the names that rough-sql's --json uses."""
    import numpy as np
    import polars as pl
    from skrough.dataprep import prepare_factorized_array, prepare_factorized_vector
    from skrough.rough import get_approximations, get_gamma_value

    frame = pl.read_parquet(path, columns=[*attributes, "class"] if attributes else None)
    codes = frame.select(pl.all().cast(pl.String).cast(pl.Categorical).to_physical())
    decisions = codes.drop_in_place("class").to_numpy()
    if job == "reduct":
        from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
        from skrough.disorder_measures import gini_impurity

        [found] = get_approx_reduct_greedy_heuristic(codes.to_numpy(), decisions, gini_impurity, 0)
        return {"reduct": [codes.columns[place] for place in sorted(found.attrs)]}
    x, x_counts = prepare_factorized_array(codes.to_numpy())
    y, y_count = prepare_factorized_vector(decisions)
    everything = list(range(codes.width))
    if job == "quality":
        return {"quality": get_gamma_value(x, x_counts, y, y_count, everything)}
    concepts = []
    for code in range(y_count):
        rows = np.flatnonzero(y == code)
        lower, upper = get_approximations(x, x_counts, rows, everything)
        decision = str(frame["class"][int(rows[0])])
        concepts.append({"decision": decision, "lower": len(lower), "upper": len(upper)})
    return {"concepts": concepts}


def timed(command: list[object], repeats: int) -> tuple[float, float, Any]:
    """The wall and CPU seconds of the fastest run, and the JSON that it printed."""
    run = min((measure(*command) for _ in range(repeats)), key=lambda run: run.seconds)
    return run.seconds, run.cpu_seconds, json.loads(run.stdout)


def sizes(answer: dict[str, Any]) -> dict[str, tuple[int, int]]:
    return {str(c["decision"]): (c["lower"], c["upper"]) for c in answer["concepts"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--as-peer", nargs="+", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.as_peer:
        print(json.dumps(peer(args.as_peer[0], args.table, args.as_peer[1:])))
        return 0

    as_peer = [args.peer_python, __file__, args.table, "--as-peer"]
    options = ["--decision", "class", "--relation", "equivalence", "--json"]
    all_agree = True
    for job in JOBS:
        wall, cpu, ours = timed([sys.executable, CLI, job, args.table, *options], args.repeats)
        peer_wall, peer_cpu, theirs = timed([*as_peer, job], args.repeats)
        if job == "analyze":
            agrees, note = sizes(ours) == sizes(theirs), "the approximations' sizes are equal"
        else:
            checked = timed([*as_peer, "quality", *ours["reduct"]], 1)[2]
            agrees = checked["quality"] == ours["full_quality"]
            note = (
                f"{len(ours['reduct'])} attributes against {len(theirs['reduct'])}; "
                "scikit-rough finds that ours keep the quality"
            )
        print(
            f"{job}: rough-sql {wall:.2f} s ({cpu:.2f} CPU), scikit-rough {peer_wall:.2f} s "
            f"({peer_cpu:.2f} CPU): {peer_wall / wall:.1f}x ({peer_cpu / cpu:.1f}x); "
            f"{note}: {agrees}"
        )
        all_agree &= agrees
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
