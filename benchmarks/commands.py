"""Time every command, as a process and as a Python call, on a small and a large survey.

    python benchmarks/commands.py [--rows SMALL LARGE] [--only "NAME;NAME"] [--seed N]

The survey is unlike the other workloads: a CSV file with an id, numbers, dates, answers that
depend on earlier answers, and blocks of questions that are skipped together.
"""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from measure import rough_sql as command_line

import rough_sql

SOURCE, OPTIONS = "survey.csv", {"decision": "outcome", "id": "person"}
TABLE = f"{SOURCE} --decision outcome --id person"
ONCE = {"rates": [0.1], "repeats": 1}
JOB = f"""source = "{SOURCE}"
decision = "outcome"
id = "person"
steps = [{{command = "analyze", out = "j1.parquet"}}, {{command = "impute", out = "j2.parquet"}}]
"""
COUNT = "select region, count(*) from regions group by 1"

COMMANDS = {
    "analyze": (f"analyze {TABLE} --out a.parquet", lambda: call("analyze").write("a.parquet")),
    "analyze --db": (f"analyze {TABLE} --db r.db", lambda: call("analyze").write(db="r.db")),
    "pairs": (f"pairs {TABLE} --out p.parquet", lambda: call("pairs").write("p.parquet")),
    "impute": (f"impute {TABLE} --out f.csv", lambda: call("impute").write("f.csv")),
    "predictors": (f"predictors {TABLE}", lambda: call("predictors")),
    "check-labels": (
        f"check-labels {TABLE} --out l.parquet",
        lambda: call("check_labels").write("l.parquet"),
    ),
    "reduct": (f"reduct {TABLE}", lambda: call("reduct")),
    "rules": (f"rules {TABLE} --out m.json", lambda: call("rules").write("m.json")),
    "classify": (
        f"classify m.json {SOURCE} --out c.parquet",
        lambda: rough_sql.classify("m.json", SOURCE).write("c.parquet"),
    ),
    "explain": (f"explain {TABLE} --row 7", lambda: call("explain", row=7)),
    "explain, from --db": ("explain r.db --row 7", lambda: rough_sql.explain("r.db", row=7)),
    "report": (f"report {TABLE} --out r.html", lambda: call("report").write("r.html")),
    "query": (["query", "r.db", COUNT], lambda: rough_sql.query("r.db", COUNT)),
    "evaluate relations": (
        f"evaluate relations {TABLE} --rates 0.1 --repeats 1",
        lambda: call("evaluate_relations", **ONCE),
    ),
    "evaluate imputers": (
        f"evaluate imputers {TABLE} --rates 0.1 --repeats 1",
        lambda: call("evaluate_imputers", **ONCE),
    ),
    "evaluate rules": (f"evaluate rules {TABLE}", lambda: call("evaluate_rules")),
    "run": ("run job.toml", lambda: rough_sql.run("job.toml")),
}


def call(function: str, **keywords: object) -> object:
    return getattr(rough_sql, function)(SOURCE, **OPTIONS, **keywords)


def survey(rows: int, seed: int) -> pl.DataFrame:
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


def times(rows: int, seed: int, names: list[str]) -> list[tuple[float, float]]:
    found = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        survey(rows, seed).write_csv(SOURCE)
        Path("job.toml").write_text(JOB)
        for arguments, function in map(COMMANDS.get, names):
            words = arguments.split() if isinstance(arguments, str) else arguments
            process = command_line(*words).seconds
            start = time.perf_counter()
            function()
            found.append((process, time.perf_counter() - start))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[2_000, 200_000])
    parser.add_argument("--only", default=";".join(COMMANDS), help="commands, separated by ;")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    names = arguments.only.split(";")
    columns = [times(rows, arguments.seed, names) for rows in arguments.rows]
    print("| Command |" + "".join(f" {n:,} rows: CLI | Python |" for n in arguments.rows))
    print("| --- |" + " --: | --: |" * len(columns))
    for name, *cells in zip(names, *columns, strict=True):
        print(f"| `{name}` |" + "".join(f" {cli:.1f} | {api:.1f} |" for cli, api in cells))


if __name__ == "__main__":
    main()
