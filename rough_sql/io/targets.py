"""Refusing, before any work, an output that cannot be written or would replace an input."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from importlib import import_module
from pathlib import Path

from rough_sql.errors import InputError
from rough_sql.io.drafts import Store
from rough_sql.io.places import (
    DATABASES,
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    Input,
    Output,
)
from rough_sql.options import PathLike
from rough_sql.urls import Url, scheme


def check_targets(targets: Sequence[PathLike | None], inputs: Sequence[Input] = ()) -> None:
    """Refuse outputs that cannot be written, or would replace an input or each other."""
    files: set[object] = set()
    tables: set[object] = set()
    for target in (target for target in targets if target is not None):
        kind = store_kind(target)
        # A database's file may be an input, so long as the table is not.
        place = _checked_place(target, () if kind in DATABASES else inputs, kind)
        table = None
        if kind:
            with open_store(kind, target) as store:
                table = store.check(target, inputs)
        if place in files or (table or place) in tables:
            own = "table" if table else "file"
            raise InputError(
                f"{target_name(target)} is named for two outputs. Give each its own {own}."
            )
        if table:
            tables |= {place, table}
        else:
            files.add(place)


def _checked_place(target: PathLike, inputs: Sequence[Input], kind: str | None) -> object:
    """The file, folder or URL, in a form that is the same under each of its names."""
    if scheme(target):
        url = Url(str(target)).rstrip("/")
        is_on_cluster = isinstance(target, Output) and target.is_on_cluster and not kind
        if (
            kind != "postgresql"
            and not is_on_cluster
            and (scheme(url) != "s3" or kind in DATABASES)
        ):
            raise InputError(f"Cannot write this output to {url}. Name a local file.")
        if any(f"{url}/".startswith(f"{read}/") for read in inputs if isinstance(read, Url)):
            raise also_input(url)
        return url
    if str(target) == STANDARD_OUTPUT:
        return STANDARD_OUTPUT
    path = Path(target)
    try:
        with suppress(FileNotFoundError):
            path.stat()
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    real = path.resolve()
    if real.exists() and any(_is_same_file(real, p) for p in inputs if isinstance(p, Path)):
        raise also_input(target)
    if real.exists() and not real.is_file() and kind != "delta":
        raise InputError(f"The output {target} exists and is not a plain file. Name a file.")
    if not real.parent.is_dir():
        raise InputError(f"Cannot write {target}: the folder {path.parent} does not exist.")
    if not os.access(real.parent, os.W_OK):
        raise InputError(f"Cannot write {target}: its folder is read-only.")
    return real


def also_input(target: PathLike) -> InputError:
    return InputError(f"The output {target} is also an input. Choose another name.")


def _is_same_file(output: Path, input: Path) -> bool:
    try:
        found = os.fstat(0) if input == STANDARD_INPUT else input.stat()
        return os.path.samestat(output.stat(), found)
    except OSError:
        return False


def store_kind(target: PathLike) -> str | None:
    if isinstance(target, Output) and not target.is_file:
        return target.kind
    return "s3" if scheme(target) == "s3" else None


def open_store(kind: str, target: PathLike) -> AbstractContextManager[Store]:
    """A store's module is imported only when it is needed."""
    module = import_module(f"{__package__}.write.stores.{kind}")
    opened: AbstractContextManager[Store] = module.open_store(target)
    return opened


def target_name(target: PathLike) -> str:
    return target.name if isinstance(target, Output) else str(target)
