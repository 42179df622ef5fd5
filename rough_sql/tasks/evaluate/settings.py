"""The options of an experiment that hides cells."""

from collections.abc import Collection, Sequence
from typing import Annotated

from rough_sql.errors import InputError, check_choice
from rough_sql.options import Names
from rough_sql.settings import Count
from rough_sql.tasks.settings import TableSettings

Rates = Annotated[str | Sequence[float | str], "The shares of known cells to hide (a,b)."]
Repeats = Annotated[Count, "Masks per rate."]


class HidingSettings(TableSettings):
    rates: Rates = "0.1,0.3"
    repeats: Repeats = 3
    seed: Annotated[int, "Seeds the masks."] = 0

    def check(self) -> None:
        super().check()
        self.shares()

    def shares(self) -> list[float]:
        """The distinct rates."""
        try:
            shares = [float(rate) for rate in _items(self.rates)]
        except ValueError:
            shares = []
        if not shares or not all(0 < share < 1 for share in shares):
            raise InputError(
                f"--rates must be numbers above 0 and below 1, such as 0.1,0.3, not {self.rates!r}."
            )
        return list(dict.fromkeys(shares))


def chosen_names(option: str, given: Names | None, choices: Collection[str]) -> list[str]:
    """What to score. By default, all the choices."""
    names = _items(given or list(choices))
    for name in names:
        check_choice(option, name, choices)
    return names


def _items(given: str | Sequence[object]) -> list[str]:
    return (given if isinstance(given, str) else ",".join(map(str, given))).split(",")
