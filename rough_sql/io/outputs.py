"""Outputs that appear whole or not at all."""

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path

from rough_sql.engine.folders import own_folder
from rough_sql.engine.progress import Progress
from rough_sql.errors import InputError, ResourceError
from rough_sql.io.drafts import Draft, Store
from rough_sql.io.places import (
    DATABASES,
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    TABLE_FORMATS,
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
        kind = _store_kind(target)
        # A database's file may be an input, so long as the table is not.
        place = _checked_place(target, () if kind in DATABASES else inputs, kind)
        table = None
        if kind:
            with _open_store(kind, target) as store:
                table = store.check(target, inputs)
        if place in files or (table or place) in tables:
            own = "table" if table else "file"
            raise InputError(f"{_name(target)} is named for two outputs. Give each its own {own}.")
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
            raise _also_input(url)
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
        raise _also_input(target)
    if real.exists() and not real.is_file() and kind != "delta":
        raise InputError(f"The output {target} exists and is not a plain file. Name a file.")
    if not real.parent.is_dir():
        raise InputError(f"Cannot write {target}: the folder {path.parent} does not exist.")
    if not os.access(real.parent, os.W_OK):
        raise InputError(f"Cannot write {target}: its folder is read-only.")
    return real


def _also_input(target: PathLike) -> InputError:
    return InputError(f"The output {target} is also an input. Choose another name.")


def _is_same_file(output: Path, input: Path) -> bool:
    try:
        found = os.fstat(0) if input == STANDARD_INPUT else input.stat()
        return os.path.samestat(output.stat(), found)
    except OSError:
        return False


@contextmanager
def drafted(
    targets: Sequence[PathLike | None],
    inputs: Sequence[Input] = (),
    *,
    streamed: bool = False,
    progress: Progress | None = None,
) -> Iterator[list[Path | None]]:
    """Yield a draft path for each target given. The drafts replace them if the block succeeds.

    The draft of a store's table is a Parquet file. `streamed` is as for `Draft`, and avoids a
    copy. Tables are always streamed.
    """
    check_targets(targets, inputs)
    paths: list[Path] = []
    files: list[Draft] = []
    given = [target for target in targets if target is not None]
    try:
        with ExitStack() as cleanup:
            for target in given:
                name = _draft_name(target)
                if _store_kind(target) or str(target) == STANDARD_OUTPUT:
                    temp_dir = target.options.temp_dir if isinstance(target, Output) else None
                    paths.append(cleanup.enter_context(own_folder(temp_dir)) / name)
                else:
                    is_streamed = streamed or name.lower().endswith(TABLE_FORMATS)
                    files.append(Draft(Path(target), name, cleanup, is_streamed=is_streamed))
                    paths.append(files[-1].path)
            remaining = iter(paths)
            yield [None if target is None else next(remaining) for target in targets]
            is_sent = any(map(_store_kind, given))
            with progress.stage("sending") if progress and is_sent else nullcontext():
                _publish(files, list(zip(given, paths, strict=True)))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(given, error.strerror or str(error)) from error
    except ResourceError as error:
        if any(str(path.parent) in str(error) for path in paths):
            raise _unwritable(given, "the disk is full") from error
        raise


@contextmanager
def drafted_file(
    target: PathLike, inputs: Sequence[Input] = (), *, streamed: bool = False
) -> Iterator[Path]:
    """As `drafted`, for one output."""
    with drafted([target], inputs, streamed=streamed) as (draft,):
        assert draft
        yield draft


def _publish(files: list[Draft], drafts: list[tuple[PathLike, Path]]) -> None:
    """First all that may fail, and only then what makes the outputs appear."""
    for file in files:
        file.seal()
    # Tables in one database share a transaction.
    by_store = defaultdict(list)
    for target, draft in drafts:
        if kind := _store_kind(target):
            place = target if scheme(target) else Path(target).resolve()
            by_store[kind, place].append((target, draft))
    with ExitStack() as commits:
        # The last commits first. An upload does all its work then, so it is the likeliest to fail.
        for kind, place in sorted(by_store, key=lambda key: key[0] not in DATABASES):
            commits.enter_context(_committed_at_exit(kind, by_store[kind, place]))
    for file in files:
        file.publish()
    for draft in (draft for target, draft in drafts if str(target) == STANDARD_OUTPUT):
        with draft.open("rb") as content:
            shutil.copyfileobj(content, sys.stdout.buffer)
            sys.stdout.flush()


@contextmanager
def _committed_at_exit(kind: str, drafts: list[tuple[PathLike, Path]]) -> Iterator[None]:
    with _open_store(kind, drafts[0][0]) as store:
        for target, draft in drafts:
            store.write(target, draft)
        yield
        store.commit()


def _store_kind(target: PathLike) -> str | None:
    if isinstance(target, Output) and not target.is_file:
        return target.kind
    return "s3" if scheme(target) == "s3" else None


def _open_store(kind: str, target: PathLike) -> AbstractContextManager[Store]:
    """A store's module is imported only when it is needed."""
    module = import_module(f"{__package__}.write.stores.{kind}")
    opened: AbstractContextManager[Store] = module.open_store(target)
    return opened


def _draft_name(target: PathLike) -> str:
    """Its extension picks the format in which a table is written."""
    name = Path(target).name
    if not isinstance(target, Output):
        return name
    extension = f".{target.kind}" if target.is_file else ".parquet"
    return name if name.lower().endswith(extension) else f"output{extension}"


def _name(target: PathLike) -> str:
    return target.name if isinstance(target, Output) else str(target)


def _unwritable(targets: Sequence[PathLike], cause: str) -> ResourceError:
    names = " and ".join(map(_name, targets))
    return ResourceError(f"Cannot write {names}: {cause}. Free some space, or write elsewhere.")
