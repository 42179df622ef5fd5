#!/usr/bin/env python3
"""Score `impute` beside its peers on hidden cells of public tables, with no decision."""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from imputation_peers import PEERS, peer_fill
from imputation_tables import MASKS, MOST_ROWS, TABLES, hide, read, score
from measure import ROOT
from public_tables import calibration_error

sys.path.insert(0, str(ROOT))
import rough_sql

SEEDS = {"mixed": 3, "numeric": 1}
"""One mask moves a small table's accuracy by points."""


def ensemble(truth: pd.DataFrame, holes: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The filled table; and for its hidden categories, the degrees and whether they were right."""
    names, categories = list(holes), list(holes.select_dtypes(exclude=float))
    given = {"attributes": names, "fill": names, "categorical": categories}
    result = rough_sql.impute(holes, audit=False, **given)
    filled, cells = result.to_pandas(), result.cells.collect().to_pandas()
    at = cells["row"] - 1, holes.columns.get_indexer(cells["attribute"])
    is_scored = cells["attribute"].isin(categories) & truth.notna().to_numpy()[at]
    right = (filled == truth).to_numpy()[at]
    return filled, np.array([cells["degree"], right], dtype=float)[:, is_scored]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tables/ and arff/")
    parser.add_argument("cache", type=Path, help="where the peers' fills are kept")
    parser.add_argument("group", choices=["development", "unseen", "fresh"])
    parser.add_argument("--tables", nargs="+", help="only these")
    parser.add_argument("--rows", type=int, default=MOST_ROWS, help="the most from one table")
    parser.add_argument("--seeds", type=int, default=SEEDS["mixed"], help="for a mixed table")
    args = parser.parse_args()

    cache = args.cache if args.rows == MOST_ROWS else args.cache / str(args.rows)
    cache.mkdir(parents=True, exist_ok=True)
    lines, degrees = [], {}
    for kind, seeds in (SEEDS | {"mixed": args.seeds}).items():
        for name in TABLES.get((args.group, kind), "").split():
            if args.tables and name not in args.tables:
                continue
            truth = read(args.data, name, kind, args.rows)
            for mask, seed in ((mask, seed) for mask in MASKS for seed in range(seeds)):
                holes, case = hide(truth, name, mask, seed), f"{name}-{mask}{seed or ''}"
                fills = {peer: peer_fill(peer, holes, cache, case) for peer in PEERS}
                fills["ensemble"], own = ensemble(truth, holes)
                degrees.setdefault(name, []).append(own)
                where = {"kind": kind, "table": name, "mask": mask}
                lines += [where | {"by": by} | score(truth, holes, f) for by, f in fills.items()]

    scores = pd.DataFrame(lines)
    measures = [measure for measure in ("accuracy", "squared", "absolute") if measure in scores]
    for measure in measures:
        print(measure, scores.pivot_table(measure, ["kind", "table"], "by").round(3), sep="\n")
    for groups in ["kind", "mask"], ["kind"]:
        print(scores.pivot_table(measures, groups, "by").round(3).to_string())
    by_table = {name: np.hstack(parts) for name, parts in degrees.items() if parts[0].size}
    if by_table:
        errors = {name: round(float(calibration_error(*own)), 3) for name, own in by_table.items()}
        pooled = calibration_error(*np.hstack(list(by_table.values())))
        print(f"calibration error: {pooled:.4f} over all cells")
        print(f"{np.mean(list(errors.values())):.4f} by table: {errors}")


if __name__ == "__main__":
    main()
