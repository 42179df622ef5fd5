"""The options of `rules`."""

from typing import Annotated, Literal

from rough_sql.errors import InputError
from rough_sql.settings import Count
from rough_sql.tasks.rules.model import Method
from rough_sql.tasks.settings import TableSettings


class InductionSettings(TableSettings):
    """Which rules to look for. `evaluate rules` takes these too."""

    method: Annotated[
        Method | None,
        "additive (default): a few weighted rules that predict. mlem2: an exact description.",
    ] = None
    kind: Annotated[
        Literal["all", "certain", "possible"] | None,
        "Which of MLEM2's rules to induce: all, certain or possible. Implies --method mlem2.",
    ] = None
    min_support: Annotated[Count, "Leave out rules that fewer rows than this support."] = 1
    max_rules: Annotated[Count | None, "The most rules to keep (default for additive: 60)."] = None

    def check(self) -> None:
        super().check()
        if self.kind and self.method == "additive":
            raise InputError("--kind chooses among MLEM2's rules. Drop it, or --method additive.")

    @property
    def chosen_method(self) -> Method:
        return self.method or ("mlem2" if self.kind else "additive")


class RulesSettings(InductionSettings):
    command = "rules"
