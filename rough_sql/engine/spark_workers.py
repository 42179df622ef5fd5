"""Checking that Spark's workers can run our tasks, and give this machine's answers."""

import importlib
import os
import platform
import sys
from pathlib import Path

from pyspark import SparkContext

from rough_sql.errors import InputError

_PACKAGES = ("rough_sql", "duckdb", "pyarrow", "numpy")


def check_workers(context: SparkContext, mounted: Path | None) -> None:
    packages, folder = _PACKAGES, mounted and str(mounted)

    # These are nested, so that Spark sends their code to a worker that lacks ours.
    def version(package: str) -> str | None:
        try:
            return str(importlib.import_module(package).__version__)
        except ImportError:
            return None

    def look(_: int) -> tuple[str, list[str | None], bool]:
        sees_folder = not folder or os.access(folder, os.W_OK)
        python = f"{sys.executable} on {platform.node()}"
        return python, list(map(version, packages)), sees_folder

    tasks = context.parallelize(range(context.defaultParallelism))
    for python, versions, sees_folder in tasks.map(look).collect():
        faults = [
            f"{package.replace('_', '-')} {version(package)} (it has {found or 'none'})"
            for package, found in zip(packages, versions, strict=True)
            if found != version(package)
        ]
        if faults:
            raise InputError(
                f"Spark's workers need this machine's packages. {python} lacks "
                f"{', '.join(faults)}. Install them on every worker, or set PYSPARK_PYTHON to a "
                "Python that has them."
            )
        if not sees_folder:
            raise InputError(
                f"{python} cannot write to {folder}. Give --shared-dir a folder that every "
                "worker has at the same path, or a URL."
            )
