"""The options of an experiment that hides cells."""

from collections.abc import Collection, Sequence

from rough_sql.errors import InputError, check_choice


def checked_names(
    option: str, given: str | Sequence[str] | None, choices: Collection[str]
) -> list[str]:
    """What to score, from a list or from text such as a,b. By default, all the choices."""
    names = given.split(",") if isinstance(given, str) else list(given or choices)
    for name in names:
        check_choice(option, name, choices)
    return names


def checked_rates(rates: str | Sequence[float], repeats: int) -> list[float]:
    """The distinct shares of cells to hide, from a list or from text such as 0.1,0.3."""
    try:
        shares = [float(rate) for rate in (rates.split(",") if isinstance(rates, str) else rates)]
    except ValueError:
        raise InputError(f"--rates must be numbers such as 0.1,0.3, not {rates!r}.") from None
    if not shares or not all(0 < rate < 1 for rate in shares):
        raise InputError(f"--rates must be above 0 and below 1, not {shares}.")
    if repeats < 1:
        raise InputError(f"--repeats must be 1 or more, not {repeats}.")
    return list(dict.fromkeys(shares))
