"""The options of `analyze`."""

from fractions import Fraction
from typing import Annotated

from rough_sql.core.regions import Approximation
from rough_sql.tasks.settings import Concept, RelationSettings


class AnalyzeSettings(RelationSettings):
    command = "analyze"

    approximation: Annotated[str, "singleton, subset or concept."] = "singleton"
    alpha: Annotated[
        float | str | Fraction | None,
        "Least membership for the lower approximation, such as 0.9 or 2/3.",
    ] = None
    concept: Concept = None
    with_pairs: bool = False
    """Whether the pairs will be wanted. If they cannot fit on disk, nothing is run."""

    def check(self) -> None:
        super().check()
        Approximation.parse(self.approximation, self.alpha)
