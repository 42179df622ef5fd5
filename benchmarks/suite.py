"""What the benchmarks that print a table of ratios share."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path


def arguments(description: str, names: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}")
    parser.add_argument("--tables", type=Path, help="a folder with the public tables, as .csv.gz")
    parser.add_argument("--diabetes", type=Path, help="UCI's Diabetes 130-US Hospitals, as CSV")
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir()) / "rough-data")
    parser.add_argument("--seed", type=int, default=0)
    parsed = parser.parse_args()
    if unknown := set(parsed.names) - set(names):
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    return parsed


def within(seconds: float, baseline: str, against: float, aim: float) -> str:
    """The cells for a baseline, the ratio to it, and the most that the ratio should be."""
    ratio = seconds / against
    verdict = f"{aim}x{'' if ratio <= aim else ', missed'}"
    return f"{baseline} {against:.3g} | {ratio:.2f}x as long | {verdict}"
