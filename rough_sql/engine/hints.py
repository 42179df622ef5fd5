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
# Looking for repeated expressions takes time that grows with the square of a statement's length.
# Only a table with hundreds of columns gives a statement of this many characters.
_VERY_LONG, _OFF_IF_VERY_LONG = 300_000, "common_subexpressions"


class Hints:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection, self._off = connection, ""
        # A hint changes only the speed, so a name that this DuckDB lacks is passed over.
        listed = connection.execute("select name from duckdb_optimizers()").fetchall()
        self._known = {name for (name,) in listed}

    def follow(self, statement: str) -> None:
        wanted = [n for hint, names in OPTIMIZERS_OFF.items() if hint in statement for n in names]
        wanted += [_OFF_IF_VERY_LONG] if len(statement) > _VERY_LONG else []
        off = ",".join(name for name in wanted if name in self._known)
        if off != self._off:
            self._connection.execute(f"set disabled_optimizers = '{off}'")
            self._off = off
