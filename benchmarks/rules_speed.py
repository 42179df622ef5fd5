"""Time `rules` beside `analyze` and JRip, and `evaluate rules` beside MLEM2's, as whole processes.

    python benchmarks/rules_speed.py FOLDER

FOLDER keeps the generated tables. JRip is stopped at 30 times our time.
"""

import argparse
import tempfile
from pathlib import Path

import measure
import pandas as pd
from commands import survey
from rule_peers import jrip_seconds
from workloads import workload

JRIP_ROWS, JRIP_LIMIT = 100_000, 30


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
