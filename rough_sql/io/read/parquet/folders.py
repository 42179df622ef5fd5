"""Finding the Parquet files that a folder or a glob means."""

import glob
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from rough_sql.engine.files import open_input
from rough_sql.errors import InputError

PARQUET_EXTENSIONS = (".parquet", ".pq", ".parq")
# Tables whose log says which files and rows are current, and a pattern that finds that log.
LOGS = {"delta": "_delta_log", "iceberg": "metadata/*.metadata.json*", "hudi": ".hoodie"}
_Folder = TypeVar("_Folder")


def parquet_files(source: str | Path, path: Path) -> tuple[Path, list[Path]]:
    """The folder that the files lie under, and the files in natural order."""
    is_folder = bool(source) and path.is_dir()
    if is_folder:
        root, found = path, list(_walk(path, {}))
    elif re.search(r"[*?[]", str(path)):
        # The part that exists is no pattern, even if it is named `Study [2024]`.
        root = next(parent for parent in path.parents if parent.is_dir())
        found = list(_matches(root, path.relative_to(root)))
    else:
        raise InputError(f"There is no file {str(source)!r}.")

    files = sorted(filter(_is_parquet, found), key=natural_order)
    folders = {root, *(file.parent for file in files)}
    above = {parent for folder in folders for parent in (folder / "_").resolve().parents}
    check_no_log(sorted(above), lambda folder, pattern: any(folder.glob(pattern)))
    if not files:
        raise InputError(
            f"There is no Parquet file at {source}. "
            + ("Files of other formats are read one at a time." if found else "Check the path.")
        )
    for file in files:
        # It may be part of the table (part.parquet.gzip), or a copy of a part (part.parquet.bak).
        if is_folder and file.suffix.lower() not in ("", *PARQUET_EXTENSIONS):
            raise InputError(
                f"{file} holds Parquet, but is not named .parquet. "
                f"Name a glob of the files to read, such as '{root / '**' / '*.parquet*'}'."
            )
    return root, files


def check_no_log(folders: Iterable[_Folder], holds: Callable[[_Folder, str], bool]) -> None:
    """Refuse a table that keeps a log. `holds` says whether a pattern matches in a folder."""
    for folder in folders:
        for kind, pattern in LOGS.items():
            if holds(folder, pattern):
                name = "an Iceberg" if kind == "iceberg" else f"a {kind.title()}"
                export = "Export its current rows to a Parquet file outside that folder."
                whole = "Name that folder itself, as a path or an s3:// URL."
                raise InputError(
                    f"{folder} is {name} table, whose Parquet files include deleted and replaced "
                    f"rows. {export if kind == 'hudi' else whole}"
                )


def natural_order(path: Path | str) -> tuple[list[str | int], str]:
    """Puts part-2 before part-10."""
    pieces = re.split(r"([0-9]+)", str(path))
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], str(path)


def _walk(folder: Path, visited: dict[Path, Path]) -> Iterator[Path]:
    """Unlike rglob, this follows links, and fails on a folder that it may not list."""
    _visit(folder, visited)
    for entry in sorted(folder.iterdir()):
        if not is_hidden(entry.name):
            yield from _walk(entry, visited) if entry.is_dir() else [entry]


def _matches(root: Path, pattern: Path) -> Iterator[Path]:
    visited: dict[Path, Path] = {}
    for match in glob.iglob(str(pattern), root_dir=root, recursive=True):  # noqa: PTH207
        file = root / match
        if not file.is_dir() and not any(map(is_hidden, Path(match).parts)):
            _visit(file.parent, visited)
            yield file


def _visit(folder: Path, visited: dict[Path, Path]) -> None:
    first = visited.setdefault(folder.resolve(), folder)
    if first != folder:
        raise InputError(
            f"{first} and {folder} are one folder, whose rows would count twice. "
            "Remove the link, or name a glob that leaves it out."
        )


def is_hidden(name: str) -> bool:
    """Writers keep their notes under names such as _SUCCESS and .crc, but _day=1 is a partition."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def _is_parquet(path: Path) -> bool:
    if not path.exists():
        raise InputError(f"{path} is a broken link, so rows may be absent. Mend it or remove it.")
    if not path.is_file():
        return False
    if path.suffix.lower() in PARQUET_EXTENSIONS:
        return True
    with open_input(path) as file:
        return file.read(4) == b"PAR1"
