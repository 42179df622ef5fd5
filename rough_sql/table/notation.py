"""Reading the numbers and times that are not spelt plainly: 1.234,5 or 31/01/2024.

A notation must read every known cell of its column. Where two do and they disagree, an option
or the table's other columns decide; failing those, the user is asked.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, get_args

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read import Kind, Source
from rough_sql.options import DateOrder, DecimalMark, LoadOptions
from rough_sql.table.model import CONTINUOUS_ABOVE, Notation
from rough_sql.table.spellings import Spellings

DECIMAL_MARKS = get_args(DecimalMark)
DATE_ORDERS = get_args(DateOrder)
KINDS: dict[str, Kind] = {
    "declared": "number",
    **dict.fromkeys(DECIMAL_MARKS, "number"),
    **dict.fromkeys((*DATE_ORDERS, "clock"), "time"),
}
"""What each notation but `plain` reads. sql/macros/notations.sql defines them."""


class Fit(NamedTuple):
    """How many of a column's distinct cells each notation reads."""

    attribute: int
    spellings: int
    point: int
    comma: int
    day_first: int
    month_first: int
    clock: int
    has_several_units: bool
    """Whether its cells carry different signs, such as $ and %."""
    two_ways: str | None
    """A cell on which two notations disagree."""
    unread: str | None
    """A cell that no notation reads."""
    unplain: str | None
    """A cell that is not spelt plainly."""

    def readers(self, notations: Sequence[Notation]) -> list[Notation]:
        if self.has_several_units:
            return []
        return [n for n in notations if getattr(self, n.replace("-", "_")) == self.spellings]


def notation_options(notations: Iterable[str]) -> dict[str, Any]:
    """The options `decimal` and `dates` that pick these notations, where a batch fits several."""
    return {
        "decimal" if notation in DECIMAL_MARKS else "dates": notation
        for notation in notations
        if notation in (*DECIMAL_MARKS, *DATE_ORDERS)
    }


def find_fits(
    engine: Engine, spellings: Spellings, columns: Sequence[int], has_dates: bool
) -> list[Fit]:
    with engine.scratch():
        pieces = engine.gather(
            spellings.shards,
            "table/notation_fits",
            spellings=spellings.rowset,
            attributes=columns,
            notations=KINDS if has_dates else DECIMAL_MARKS,
        )
        return [Fit(*row) for row in engine.fetch("table/merged_fits", fits=pieces)]


def choose_notations(
    source: Source, fits: Sequence[Fit], uncut: Collection[int], options: LoadOptions
) -> tuple[dict[int, Notation], dict[int, str]]:
    """The notation of each column that has one, and notices where others' settled it."""
    chosen: dict[int, Notation] = {fit.attribute: "clock" for fit in fits if fit.readers(["clock"])}
    notices = {}
    for option, rivals, given in (
        ("--decimal", DECIMAL_MARKS, options.decimal),
        ("--dates", DATE_ORDERS, options.dates),
    ):
        readable = [(fit, readers) for fit in fits if (readers := fit.readers(rivals))]
        shown = {readers[0] for _, readers in readable if len(readers) == 1}
        usual = given or (shown.pop() if len(shown) == 1 else None)
        for fit, readers in readable:
            name = source.columns[fit.attribute].name
            is_ambiguous = len(readers) > 1 and fit.two_ways is not None
            is_plain = fit.unplain is None
            if is_plain and not (is_ambiguous and usual == "comma"):
                continue
            if not is_ambiguous:
                chosen[fit.attribute] = readers[0]
            elif usual:
                chosen[fit.attribute] = usual
                if not given:
                    notices[fit.attribute] = (
                        f"Column {name!r} has cells such as {fit.two_ways!r}, which are read with "
                        f"{option} {usual} like the table's other columns."
                    )
            elif fit.spellings > CONTINUOUS_ABOVE and fit.attribute not in uncut:
                raise InputError(
                    f"Column {name!r} has cells such as {fit.two_ways!r} that can be read in two "
                    f"ways. Pass {option} {rivals[0]} or {option} {rivals[1]}, or name the column "
                    "in --categorical to read it as text."
                )
    return chosen, notices


def given_notation_options(options: LoadOptions) -> dict[str, Any]:
    return {name: value for name, value in options.given().items() if name in ("decimal", "dates")}
