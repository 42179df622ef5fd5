"""Switching off DuckDB's optimizers for the queries whose macros ask for it."""

import duckdb

OPTIMIZERS_OFF = {
    "-- joins as written": (
        "join_order",
        "build_side_probe_side",
        "compressed_materialization",
        "partial_aggregate_pushdown",
    ),
    "-- filters as written": ("filter_pushdown", "filter_pullup"),
}


class Hints:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection, self._off = connection, ""
        # A hint changes only the speed, so a name that this DuckDB lacks is passed over.
        listed = connection.execute("select name from duckdb_optimizers()").fetchall()
        self._known = {name for (name,) in listed}

    def follow(self, statement: str) -> None:
        wanted = (n for hint, names in OPTIMIZERS_OFF.items() if hint in statement for n in names)
        off = ",".join(name for name in wanted if name in self._known)
        if off != self._off:
            self._connection.execute(f"set disabled_optimizers = '{off}'")
            self._off = off
