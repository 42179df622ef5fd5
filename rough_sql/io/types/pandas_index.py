"""The index that pandas saves beside a frame's columns, in Parquet and Arrow."""

import json

METADATA_KEY = b"pandas"


def index_columns(metadata: bytes | None) -> frozenset[str]:
    """The columns that hold the index, from what pandas wrote under METADATA_KEY."""
    try:
        levels = json.loads(metadata or b"")["index_columns"]
        # A plain range of row numbers is described by a record, and has no column.
        return frozenset(level for level in levels if isinstance(level, str))
    except (ValueError, KeyError, TypeError):
        return frozenset()
