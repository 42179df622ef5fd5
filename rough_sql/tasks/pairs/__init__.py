"""A relation as a table of pairs of rows."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from rough_sql.core.classes import Classes, find_classes
from rough_sql.core.profiles import build_profiles
from rough_sql.core.relations import relation_named
from rough_sql.core.relations.matching import DEGREES
from rough_sql.core.threshold import given_threshold
from rough_sql.display import Displayed
from rough_sql.io.outputs import PathLike
from rough_sql.io.read import SourceLike
from rough_sql.io.results import ResultTable
from rough_sql.options import LoadOptions
from rough_sql.table import Table, load
from rough_sql.tasks.plan import check_room, check_room_ahead
from rough_sql.wording import counted, with_notices

if TYPE_CHECKING:
    import polars as pl


def pairs(
    source: SourceLike | Table,
    *,
    relation: str = "mdvt",
    threshold: float | str = "auto",
    **options: Unpack[LoadOptions],
) -> "Pairs":
    """Find the related pairs of rows, with their degrees."""
    chosen = relation_named(relation)
    given = given_threshold(threshold, chosen)
    table = load(source, **options)
    profiles = build_profiles(table, kinds=chosen.kinds)
    classes = find_classes(profiles, chosen, given, before_join=check_room_ahead)
    return Pairs(classes, _count(classes))


def _count(classes: Classes) -> int:
    table = classes.profiles.table
    [(ordered,)] = table.engine.fetch(
        "tasks/pairs/pair_count", tally=classes.tally, granules=classes.granules, rows=table.rows
    )
    return int(ordered) // (2 if classes.relation.symmetric else 1)


class Pairs(Displayed):
    """The pairs of different rows (x, y) with y in R(x); only x < y if R is symmetric."""

    def __init__(self, classes: Classes, count: int) -> None:
        self._classes = classes
        self._table = classes.profiles.table
        self.count = count

    @property
    def frame(self) -> "pl.LazyFrame":
        """x, y, degree, in order. A relation that has no degrees gives 1."""
        return self.result.frame()

    def write(self, out: PathLike) -> None:
        self.result.publish(out, self._table.source.paths)

    def summary(self) -> dict[str, Any]:
        return {
            **self._classes.summary(),
            "pairs": self.count,
            "notices": list(self._table.notices),
        }

    def __str__(self) -> str:
        threshold = self._classes.threshold
        cut = f" at threshold {threshold}" if threshold else ""
        line = f"{counted(self.count, 'related pair')} under {self._classes.relation.name}{cut}."
        return with_notices([line], self._table.notices)

    @cached_property
    def result(self) -> ResultTable:
        engine, classes = self._table.engine, self._classes
        check_room(engine, self.count)
        with engine.progress.stage("pairing"):
            related = engine.empty({**DEGREES, "x": "bigint", "y": "bigint"})
            for chunk in classes.related():
                engine.append(related, "engine/copy", rowset=chunk.pairs)
        view = engine.view(
            "tasks/pairs/row_pairs",
            pairs=related,
            members=classes.profiles.members(),
            symmetric=classes.relation.symmetric,
        )
        return ResultTable(engine, view)
