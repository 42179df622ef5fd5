"""The options of an experiment that hides cells."""

from collections.abc import Sequence

from rough_sql.errors import InputError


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
