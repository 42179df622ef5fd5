"""What `rules` returns."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rough_sql.display import Block, Displayed, Notices, as_text
from rough_sql.io.outputs import drafted
from rough_sql.io.places import Input, path_or_url
from rough_sql.options import PathLike
from rough_sql.tasks.rules import storage
from rough_sql.tasks.rules.export import sql_expression
from rough_sql.tasks.rules.model import Model
from rough_sql.tasks.rules.text import model_blocks

if TYPE_CHECKING:
    import polars as pl


class Rules(Displayed):
    """A rule set. It holds no rows and no engine, so it can be kept, pickled or saved."""

    def __init__(
        self, model: Model, notices: Sequence[str] = (), inputs: Sequence[Input] = ()
    ) -> None:
        self.model, self.notices, self.inputs = model, notices, inputs

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Load the JSON model that `write` saved."""
        place = path_or_url(path)
        return cls(storage.read_model(place), inputs=[place])

    def __len__(self) -> int:
        return len(self.model.rules)

    @property
    def frame(self) -> "pl.DataFrame":
        """A line for each rule, with the fields of `summary` but for its conditions and weights."""
        import polars as pl

        schema = {"rule": int, "kind": str, "decision": str, "support": int, "matched": int}
        schema |= {"confidence": float, "coverage": float, "text": str, "base_rate": float}
        schema |= {"held_out_precision": float, "held_out_rows": int, "weight": float}
        rows = [[rule[name] for name in schema] for rule in storage.described_rules(self.model)]
        return pl.DataFrame(rows, schema, orient="row")

    def sql(self, dialect: str = "duckdb") -> str:
        """An expression over a table's columns whose value is the prediction."""
        return sql_expression(self.model, dialect)

    def summary(self) -> dict[str, Any]:
        held_out = self.model.held_out
        return {
            "rows": self.model.rows,
            "method": self.model.method,
            "decision": self.model.decision,
            "accuracy": held_out and held_out.accuracy,
            "majority_accuracy": held_out and held_out.majority_accuracy,
            "held_out_rows": held_out and held_out.rows,
            "is_cross_validated": held_out and held_out.is_cross_validated,
            "attributes": [attribute.name for attribute in self.model.attributes],
            "concepts": storage.described_concepts(self.model),
            "rules": storage.described_rules(self.model),
            "notices": list(self.notices),
        }

    def write(
        self,
        out: PathLike | None = None,
        *,
        text: PathLike | None = None,
        sql: PathLike | None = None,
        sql_dialect: str = "duckdb",
    ) -> None:
        """Write the model, the text and the SQL. `out` is JSON, unless it ends in .txt or .sql."""
        extensions = (Path(out).suffix.lower() if out else "", ".txt", ".sql")
        with drafted([out, text, sql], self.inputs) as drafts:
            for extension, draft in zip(extensions, drafts, strict=True):
                if draft:
                    draft.write_bytes(self._content(extension, sql_dialect).encode())

    def blocks(self) -> list[Block]:
        return [*model_blocks(self.model), Notices(self.notices)]

    def _content(self, extension: str, sql_dialect: str) -> str:
        if extension == ".txt":
            return as_text(model_blocks(self.model, every_rule=True)) + "\n"
        return self.sql(sql_dialect) + "\n" if extension == ".sql" else storage.to_json(self.model)
