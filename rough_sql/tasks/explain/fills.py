"""What `impute` puts in one row's missing cells."""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from rough_sql.table import Table
from rough_sql.tasks.explain.neighbourhood import MOST_CANDIDATES

MOST_CELLS_UNASKED, MOST_ATTRIBUTES_UNASKED = 1_000_000, 200
"""Finding fills imputes the whole table, so for a larger table the user must name a --method."""


@dataclass(frozen=True)
class Fill:
    attribute: str
    method: str
    value: str | None
    """None if the cell stays missing."""
    degree: float | None
    basis: str
    others: dict[str, float]
    """The degrees of the best values that were not chosen."""


def find_fills(table: Table, row: int, method: str) -> list[Fill]:
    from rough_sql.tasks.impute import impute

    audit = impute(table, method=method).cells.filter(row=row).collect().to_dicts()
    fills = []
    for attribute, group in groupby(audit, key=itemgetter("attribute")):
        lines = list(group)
        chosen = next((line for line in lines if line["chosen"]), {})
        others = [(line["value"], line["degree"]) for line in lines if not line["chosen"]]
        fills.append(
            Fill(
                attribute,
                method,
                chosen.get("value"),
                chosen.get("degree"),
                lines[0]["basis"],
                dict(others[:MOST_CANDIDATES]),
            )
        )
    return fills
