"""The options of `query`."""

from dataclasses import field
from typing import Annotated

from rough_sql.options import PathLike, ResourceOptions


class QuerySettings(ResourceOptions):
    db: Annotated[PathLike, "A database from analyze --db."] = field(kw_only=False)
    sql: Annotated[str, "One SELECT statement."] = field(kw_only=False)
