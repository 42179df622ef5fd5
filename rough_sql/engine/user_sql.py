"""A user's own SELECT, made fit to stand inside one of our statements."""

import duckdb

# DuckDB parses a PIVOT as several statements, since it must first look up the columns.
_QUERIES = ([duckdb.StatementType.SELECT], [duckdb.StatementType.MULTI])


def as_rowset(sql: str) -> str | None:
    """The query as a subquery, or None if it is not one query. Bad syntax raises DuckDB's error."""
    text = sql.encode()  # The tokens' places count bytes.
    if [statement.type for statement in duckdb.extract_statements(sql)] not in _QUERIES:
        return None
    starts = [start for start, kind in duckdb.tokenize(sql) if kind != duckdb.token_type.comment]
    end = next((start for start in starts if text[start : start + 1] == b";"), None)
    rowset = f"(\n{text[:end].decode()}\n)"
    try:
        # This refuses a statement that only holds a PIVOT, such as CREATE TABLE ... AS PIVOT.
        duckdb.extract_statements(f"from {rowset}")
    except duckdb.ParserException:
        return None
    return rowset
