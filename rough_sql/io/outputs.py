"""Output files that appear whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rough_sql.errors import InputError, ResourceError
from rough_sql.io.drafts import Draft
from rough_sql.options import PathLike

STANDARD_INPUT = Path("-")
"""Among inputs, it stands for the file that standard input is redirected from, if any."""
TABLE_FORMATS = (
    *(".parquet", ".csv", ".csv.gz", ".tsv", ".tsv.gz", ".jsonl", ".jsonl.gz", ".ndjson", ".json"),
    *(".xlsx", ".arrow", ".feather", ".ipc"),
)


def output_format(path: PathLike) -> str:
    """The extension that decides how a result table is written."""
    for extension in TABLE_FORMATS:
        if str(path).lower().endswith(extension):
            return extension
    raise InputError(
        f"Cannot tell how to write {path}. End its name in {', '.join(TABLE_FORMATS)}."
    )


def check_targets(targets: Sequence[PathLike | None], inputs: Sequence[Path] = ()) -> None:
    """Refuse outputs that cannot be written, or would replace an input or each other."""
    seen = set()
    for target in (Path(target) for target in targets if target is not None):
        try:
            with suppress(FileNotFoundError):
                target.stat()
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}.") from error
        real = target.resolve()
        if real.exists() and any(_is_same_file(real, path) for path in inputs):
            raise InputError(f"The output {target} is also an input. Choose another name.")
        if real in seen:
            raise InputError(f"{target} is named for two outputs. Give each its own file.")
        if real.exists() and not real.is_file():
            raise InputError(f"The output {target} exists and is not a plain file. Name a file.")
        if not real.parent.is_dir():
            raise InputError(f"Cannot write {target}: the folder {target.parent} does not exist.")
        if not os.access(real.parent, os.W_OK):
            raise InputError(f"Cannot write {target}: its folder is read-only.")
        seen.add(real)


def _is_same_file(output: Path, input: Path) -> bool:
    try:
        found = os.fstat(0) if input == STANDARD_INPUT else input.stat()
        return os.path.samestat(output.stat(), found)
    except OSError:
        return False


@contextmanager
def drafted(
    targets: Sequence[PathLike | None], inputs: Sequence[Path] = (), *, streamed: bool = False
) -> Iterator[list[Path | None]]:
    """Yield a draft path for each target given. The drafts replace them if the block succeeds.

    `streamed` is as for `Draft`, and avoids a copy. Tables are always streamed.
    """
    check_targets(targets, inputs)
    drafts: list[Draft] = []
    try:
        with ExitStack() as cleanup:
            for target in (Path(target) for target in targets if target is not None):
                is_table = target.name.lower().endswith(TABLE_FORMATS)
                drafts.append(Draft(target, cleanup, is_streamed=streamed or is_table))
            paths = (draft.path for draft in drafts)
            yield [None if target is None else next(paths) for target in targets]
            for draft in drafts:
                draft.seal()
            for draft in drafts:
                draft.publish()
    except OSError as error:
        raise _unwritable(targets, error.strerror or str(error)) from error
    except ResourceError as error:
        if any(str(draft.path.parent) in str(error) for draft in drafts):
            raise _unwritable(targets, "the disk is full") from error
        raise


@contextmanager
def drafted_file(
    target: PathLike, inputs: Sequence[Path] = (), *, streamed: bool = False
) -> Iterator[Path]:
    """As `drafted`, for one file."""
    with drafted([target], inputs, streamed=streamed) as (draft,):
        assert draft
        yield draft


def _unwritable(targets: Sequence[PathLike | None], cause: str) -> ResourceError:
    names = " and ".join(str(target) for target in targets if target is not None)
    return ResourceError(f"Cannot write {names}: {cause}. Free some space, or write elsewhere.")
