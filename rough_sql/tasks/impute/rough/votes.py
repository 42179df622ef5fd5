"""The donors' votes in one kind of round, kept up to date by adding their changes."""

from rough_sql.engine import Engine
from rough_sql.engine.shards import Shards

_COLUMNS = {**dict.fromkeys(("profile", "attribute", "code", "round"), "int"), "weight": "bigint"}


class Votes:
    def __init__(self, engine: Engine, shards: Shards, basis: str) -> None:
        self._engine, self._shards, self._basis = engine, shards, basis
        self.rowset = engine.empty(_COLUMNS)
        """Summed by profile, attribute and code, `weight` is the rows that offer the value."""
        self._unread_from = self._merged_size = 0

    def add(self, votes: str, rounds: int) -> None:
        engine = self._engine
        engine.append_each(
            self._shards,
            self.rowset,
            "tasks/impute/rough/changes",
            votes=votes,
            basis=self._basis,
            round=rounds,
        )
        # Merging now and then keeps the table's size in step with the cells, not the pairs.
        if engine.count(self.rowset) > 2 * self._merged_size:
            engine.replace_each(
                self._shards,
                self.rowset,
                "tasks/impute/rough/merged",
                votes=self.rowset,
                since=self._unread_from,
            )
            self._merged_size = engine.count(self.rowset)

    def unanimous(self, rounds: int) -> str:
        """A table of the cells that can be filled after so many rounds."""
        since, self._unread_from = self._unread_from, rounds + 1
        return self._engine.create_each(
            self._shards,
            "tasks/impute/rough/unanimous",
            votes=self.rowset,
            basis=self._basis,
            since=since,
        )
