"""Time `rules` beside `analyze` and JRip, and `evaluate rules` beside MLEM2's, as whole processes.

    python benchmarks/rules_speed.py FOLDER

FOLDER keeps the generated tables. JRip is stopped at 30 times our time.
"""

import argparse
import tempfile
from pathlib import Path

import measure
import numpy as np
import pandas as pd
import polars as pl
from rule_peers import jrip_seconds
from workloads import workload

JRIP_ROWS, JRIP_LIMIT = 100_000, 30


def survey(rows: int, seed: int) -> pl.DataFrame:
    """An id, numbers, dates, answers that follow from earlier ones, and blocks that are skipped."""
    rng = np.random.default_rng(seed)
    answers = [rng.integers(0, 6, rows)]
    for size in rng.choice([2, 3, 5, 7, 12], 17):
        one, other = (answers[place] for place in rng.integers(0, len(answers), 2))
        follows = rng.integers(0, size, (12, 12))[one, other]
        answers.append(np.where(rng.random(rows) < 0.6, follows, rng.integers(0, size, rows)))
    age = (18 + 9 * answers[0] + rng.integers(0, 20, rows)).astype(int)
    columns = {
        "age": pl.Series(age),
        "income": pl.Series(np.round(rng.lognormal(9 + age / 60, 0.5), 2)),
        "visited": pl.Series(np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)),
        "town": pl.format("town {}", pl.Series(rng.zipf(1.5, rows) % 80)),
        **{f"q{n}": pl.format("answer {}", pl.Series(a)) for n, a in enumerate(answers, start=1)},
    }
    skipped = rng.random((len(columns) // 4 + 1, rows)) < 0.04
    score = (age > 50) + answers[3] % 2 + (answers[9] == 0) + (rng.random(rows) < 0.05)
    return pl.select(
        pl.format("P{}", pl.int_range(rows)).alias("person"),
        *(
            pl.when(pl.Series(~skipped[place // 4] & (rng.random(rows) > 0.04))).then(c).alias(name)
            for place, (name, c) in enumerate(columns.items())
        ),
        pl.format("grade {}", pl.Series(score)).alias("outcome"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    million = workload("million", parser.parse_args().folder)
    print("| Table | Command | Seconds | Peak MB | Ratio |\n| --- | --- | --: | --: | --: |")

    def timed(table: str, command: str, *arguments: object, against: float = 0) -> float:
        run = measure.rough_sql(*command.split(), *arguments, "--memory-limit", "1GB")
        ratio = f"{run.seconds / against:.2f}" if against else ""
        figures = f"{run.seconds:.1f} | {run.peak_bytes / 1e6:.0f} | {ratio}"
        print(f"| {table} | `{command}` | {figures} |", flush=True)
        return run.seconds

    with tempfile.TemporaryDirectory() as folder:
        model, out, part, small = (
            Path(folder, name) for name in ("m.json", "out.parquet", "part.parquet", "survey.csv")
        )
        analyze = timed("million", "analyze", million, "--decision", "class")
        timed("million", "rules", million, "--decision", "class", "--out", model, against=analyze)
        timed("million", "classify", model, million, "--out", out, against=analyze)

        survey(2_000, seed=0).write_csv(small)
        options = small, "--decision", "outcome", "--id", "person"
        mlem2 = timed("survey of 2,000", "evaluate rules --method mlem2", *options)
        timed("survey of 2,000", "evaluate rules", *options, against=mlem2)

        rows, name = pd.read_parquet(million)[:JRIP_ROWS], f"{JRIP_ROWS:,} of million"
        rows.to_parquet(part, index=False)
        ours = timed(name, "rules", part, "--decision", "class")
        jrip = jrip_seconds(rows.astype("category"), JRIP_LIMIT * ours)
        bound, seconds = ("", jrip) if jrip else ("over ", JRIP_LIMIT * ours)
        print(
            f"| {name} | JRip's fit alone | {bound}{seconds:.0f} | | {bound}{seconds / ours:.0f} |"
        )


if __name__ == "__main__":
    main()
