"""The families of classes that Algorithm 1 starts from."""

from typing import TYPE_CHECKING

from rough_sql.settings import task
from rough_sql.table import LoadSettings

if TYPE_CHECKING:
    import polars as pl


@task(LoadSettings)
def families(settings: LoadSettings) -> "pl.LazyFrame":
    """Each attribute's family of classes, as attribute, class, value, row and degree.

    There is a class for each value, numbered from 1 within its attribute. A row that lacks the
    attribute is in all of them, with degree 1 / their number. A value that `domain` declares and
    no row has gets a class too, whose `value` is null.

    >>> families({"fever": ["high", "?", "low"]}).collect().select("value", "row").rows()
    [('high', 1), ('high', 2), ('low', 2), ('low', 3)]
    """
    table = settings.load()
    engine, attributes = table.engine, table.attributes
    members = engine.view(
        "tasks/impute/rough/families",
        cells=engine.view("core/cells", coded=table.coded, attributes=attributes),
        names=engine.constants(
            {"attribute": "int", "name": "string", "domain_size": "int"},
            [(column.index, column.name, column.domain_size) for column in attributes],
        ),
        largest=max(column.domain_size for column in attributes),
        values=table.values,
    )
    return engine.frame(members, ["attribute", "class", "value", "row", "degree"])
