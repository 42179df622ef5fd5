"""The options of `explain`."""

from typing import Annotated

from msgspec import Meta

from rough_sql.core.relations import Relation, relation_named
from rough_sql.core.threshold import Threshold, given_threshold
from rough_sql.errors import InputError, check_choice
from rough_sql.settings import A_CELL
from rough_sql.tasks.settings import Concept, TableSettings


class ExplainSettings(TableSettings):
    command = "explain"

    row: Annotated[int | None, "The row's number, from 1."] = None
    row_id: Annotated[str | None, "Or its value in the --id column.", A_CELL] = None
    relation: Annotated[str | None, "As for analyze (default mdvt)."] = None
    threshold: Annotated[float | str | None, "As for analyze (default auto)."] = None
    concept: Concept = None
    method: Annotated[
        str | None, "Whose fills to show, or none (default: ensemble, on a small table)."
    ] = None
    limit: Annotated[int, Meta(ge=0, le=100), "How many rows to set beside it."] = 4

    def check(self) -> None:
        super().check()
        if (self.row is None) == (self.row_id is None):
            raise InputError("Say which row to explain: either --row NUMBER or --row-id ID.")
        self.relation_and_threshold()
        if self.method not in (None, "none"):
            from rough_sql.tasks.impute import METHODS

            check_choice("--method", str(self.method), [*METHODS, "none"])

    def relation_and_threshold(self) -> tuple[Relation, Threshold | None]:
        """For a table. A saved analysis has its own."""
        relation = relation_named(self.relation or "mdvt")
        threshold = "auto" if self.threshold is None else self.threshold
        return relation, given_threshold(threshold, relation)
