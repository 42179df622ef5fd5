"""Writing result tables."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from rough_sql.engine import Engine, wants_spark
from rough_sql.io.outputs import drafted
from rough_sql.io.places import Input, Output
from rough_sql.io.targets import check_targets
from rough_sql.io.write.formats import write_file
from rough_sql.options import PathLike

if TYPE_CHECKING:
    from rough_sql.io.types.table import InputTypes


class _ClusterDraft(Protocol):
    @property
    def name(self) -> str: ...

    def write(self, rowsets: Sequence[str], names: Sequence[str] | None) -> None: ...


TableDraft = Path | _ClusterDraft
"""The extension of its name is its format."""


@contextmanager
def drafted_tables(
    engine: Engine, places: Sequence[PathLike | None], inputs: Sequence[Input]
) -> Iterator[list[TableDraft | None]]:
    """As `drafted`, for result tables. These may stay in a cluster's storage."""
    targets = [Output.of(place) if place else None for place in places]
    with ExitStack() as drafts:
        remote: dict[Output | None, TableDraft] = {}
        for target in (target for target in targets if target and target.is_on_cluster):
            target.check_cluster(wants_spark(engine.options, None))
            check_targets(targets, inputs)
            from rough_sql.io.write.spark import cluster_draft

            remote[target] = drafts.enter_context(cluster_draft(engine, target, inputs))
        others = [None if target in remote else target for target in targets]
        paths = drafts.enter_context(drafted(others, inputs, progress=engine.progress))
        yield [remote.get(target, path) for target, path in zip(targets, paths, strict=True)]


def write_table(
    engine: Engine,
    rowsets: Sequence[str],
    path: TableDraft,
    names: Sequence[str] | None = None,
    types: "InputTypes | None" = None,
) -> None:
    """Write rowsets one after another, in the format that the extension names.

    `names` replaces the columns' names, by position. Users' names go here and not in the SQL,
    which cannot tell `Age` from `age`. `types` are those that the columns had in the input.
    """
    if not isinstance(path, Path):
        path.write(rowsets, names)
        return
    with engine.concatenated(rowsets) as rowset:
        write_file(engine, rowset, path, names, types)
