"""Outputs that appear whole or not at all."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from rough_sql.engine.folders import own_folder
from rough_sql.engine.progress import Progress
from rough_sql.errors import ResourceError
from rough_sql.io.drafts import Draft
from rough_sql.io.places import (
    DATABASES,
    STANDARD_OUTPUT,
    TABLE_FORMATS,
    Input,
    Output,
)
from rough_sql.io.targets import check_targets, open_store, store_kind, target_name
from rough_sql.options import PathLike
from rough_sql.urls import scheme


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
                if store_kind(target) or str(target) == STANDARD_OUTPUT:
                    temp_dir = target.options.temp_dir if isinstance(target, Output) else None
                    paths.append(cleanup.enter_context(own_folder(temp_dir)) / name)
                else:
                    is_streamed = streamed or name.lower().endswith(TABLE_FORMATS)
                    files.append(Draft(Path(target), name, cleanup, is_streamed=is_streamed))
                    paths.append(files[-1].path)
            remaining = iter(paths)
            yield [None if target is None else next(remaining) for target in targets]
            is_sent = any(map(store_kind, given))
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
        if kind := store_kind(target):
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
    with open_store(kind, drafts[0][0]) as store:
        for target, draft in drafts:
            store.write(target, draft)
        yield
        store.commit()


def _draft_name(target: PathLike) -> str:
    """Its extension picks the format in which a table is written."""
    name = Path(target).name
    if not isinstance(target, Output):
        return name
    extension = f".{target.kind}" if target.is_file else ".parquet"
    return name if name.lower().endswith(extension) else f"output{extension}"


def _unwritable(targets: Sequence[PathLike], cause: str) -> ResourceError:
    names = " and ".join(map(target_name, targets))
    return ResourceError(f"Cannot write {names}: {cause}. Free some space, or write elsewhere.")
