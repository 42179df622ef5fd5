"""The rough method: Nelwamondo and Marwala's Algorithm 1.

Identical rows stay identical through all rounds, so the rounds work on profiles.
"""

from collections.abc import Collection, Iterator
from functools import partial

from rough_sql.core.join import Chunk
from rough_sql.table import Table
from rough_sql.tasks.impute.method import CANDIDATE_COLUMNS, Fills, FillSettings
from rough_sql.tasks.impute.pools import cells_of, column_batches, medians, observed, pools, stored
from rough_sql.tasks.impute.rough.donors import Donors
from rough_sql.tasks.impute.rough.votes import Votes

_CELL = {"attribute": "int", "code": "int", "number": "double", "weight": "bigint"}
_VOTED = dict.fromkeys(("profile", "attribute", "code"), "int")
_VOTES = dict.fromkeys(("upper_rows", "lower_rows"), "bigint")
_FILLS = {
    "profile": "int",
    "decision": "int",
    **_CELL,
    "degree": "double",
    "is_best": "boolean",
    "basis": "string",
    "round": "int",
}


def rough_fills(table: Table, wanted: Collection[int], settings: FillSettings) -> Fills:
    """The rounds fill every column, since one's fills may settle another's."""
    engine = table.engine
    if not any(column.missing for column in table.attributes if column.index in wanted):
        return Fills([engine.empty(CANDIDATE_COLUMNS)])
    with engine.scratch() as candidates:
        rounds = _Rounds(stored(table))
        with engine.progress.stage("filling"):
            while rounds.fill("lower") or rounds.fill("upper"):
                pass
            candidates.append(rounds.conclude(settings))
    return Fills(candidates)


class _Rounds:
    def __init__(self, table: Table) -> None:
        engine = self._engine = table.engine
        self._table, self._donors = table, Donors(table)
        self._profiles = self._donors.profiles
        self._incomplete = [column for column in table.attributes if column.missing]
        self._cut = [column for column in self._incomplete if column.cuts is not None]
        # A lower round counts the donors that have all a row's known values; an upper, all donors.
        self._votes = {basis: Votes(engine, table.shards, basis) for basis in ("lower", "upper")}
        self._fills, self._round = engine.empty(_FILLS), 0
        with engine.progress.stage("pairing"):
            self._members = table.map_shards(self._member_rows)
            self._numbers = table.map_shards(self._collect_numbers) if self._cut else None
            self._vote(self._donors.everywhere(self._votes_of, "profile", [self._fills]))

    def fill(self, basis: str) -> bool:
        """One round: fill the cells whose donors are unanimous. Returns whether there were any."""
        engine, donors = self._engine, self._donors
        with engine.progress.stage(f"round {self._round + 1}"), engine.scratch():
            cells = self._votes[basis].unanimous(self._round)
            if not engine.count(cells):
                return False
            self._settle(cells)
            self._vote(donors.touching(cells, self._votes_of, "profile", [self._fills]))
        return True

    def conclude(self, settings: FillSettings) -> str:
        """The candidates: the fills, and the possible values of the cells that stay rough."""
        engine, table = self._engine, self._table
        known = engine.empty({"owner": "int", **_CELL})
        batches = column_batches(table, self._incomplete)
        for columns in batches:
            engine.append(known, "engine/copy", rowset=pools(table, columns, self._fills))
        ranking = {
            "pools": known,
            "uniform": settings.weights == "uniform",
            "audit": settings.audit,
        }
        postponed = engine.view("tasks/impute/rough/postponed", votes=self._votes["upper"].rowset)
        self._settle(
            engine.create_each(
                table.shards,
                "tasks/impute/rough/ranked",
                offered=postponed,
                owner="profile",
                **ranking,
            )
        )

        ranked = engine.create("tasks/impute/rough/ranked", offered=known, owner="owner", **ranking)
        return table.map_shards(partial(self._candidates, ranked, settings.leave_rough))

    def _candidates(self, ranked_pools: str, leave_rough: bool, table: Table) -> str:
        engine, candidates = self._engine, self._engine.empty(CANDIDATE_COLUMNS)
        served = engine.create(
            "tasks/impute/rough/from_donors",
            members=self._members,
            cells=self._fills,
            leave_rough=leave_rough,
        )
        engine.append(candidates, "engine/copy", rowset=served)
        for columns in column_batches(table, self._incomplete):
            engine.append(
                candidates,
                "tasks/impute/rough/from_pools",
                cells=cells_of(table, columns),
                pools=ranked_pools,
                served=served,
                attributes=[column.index for column in columns],
                leave_rough=leave_rough,
            )
        return candidates

    def _votes_of(self, chunks: Iterator[Chunk], fills: str) -> str:
        """The votes that the last round added or withdrew; before any, all of them."""
        engine, offers, rounds = self._engine, self._donors.offers, self._round
        votes, merged_size = engine.empty({**_VOTED, **_VOTES}), 0
        for chunk in chunks:
            # Merging now and then keeps the table's size in step with the cells, not the pairs.
            if engine.count(votes) > 2 * merged_size + self._profiles.count:
                engine.replace(votes, "engine/summed", rowset=votes, key=_VOTED, sums=_VOTES)
                merged_size = engine.count(votes)
            withdrawn = offers(chunk, fills, rounds - 1) if rounds else None
            given = {"offers": offers(chunk, fills, rounds), "withdrawn": withdrawn}
            engine.append(votes, "tasks/impute/rough/votes", **given)
        return votes

    def _vote(self, votes: str) -> None:
        for counted in self._votes.values():
            counted.add(votes, self._round)
        self._engine.drop(votes)

    def _settle(self, cells: str) -> None:
        """Record a round's cells, with their donors' median where the column is discretised."""
        found = self._medians(cells)
        self._round += 1
        self._engine.append_each(
            self._table.shards,
            self._fills,
            "tasks/impute/rough/settled",
            cells=cells,
            profiles=self._profiles.rowset,
            medians=found,
            round=self._round,
        )

    def _medians(self, cells: str) -> str | None:
        engine, donors = self._engine, self._donors
        cut = [column.index for column in self._cut]
        cells = engine.view("table/of_attributes", rowset=cells, attributes=cut)
        if not (cut and engine.count_each(self._table.shards, cells)):
            return None

        def numbers_of(chunks: Iterator[Chunk], cells: str, fills: str, observed: str) -> str:
            found = engine.empty({"owner": "int", **_CELL})
            for chunk in chunks:
                offers = donors.offers(chunk, fills, self._round)
                given = {"offers": offers, "cells": cells, "numbers": observed, "fills": fills}
                engine.append(found, "tasks/impute/rough/donor_numbers", **given)
            return found

        assert self._numbers
        numbers = donors.touching(cells, numbers_of, "owner", [cells, self._fills], [self._numbers])
        return medians(engine, numbers)

    def _collect_numbers(self, table: Table) -> str:
        numbers = None
        for columns in column_batches(table, self._cut):
            numbers = self._engine.append(
                numbers,
                "tasks/impute/rough/numbers",
                observed=observed(table, columns),
                members=self._members,
            )
        assert numbers
        return numbers

    def _member_rows(self, table: Table) -> str:
        members = self._profiles.members(rows=table.shard_rows)
        return self._engine.create("engine/columns", rowset=members, columns=["row_id", "profile"])
