"""How SPSS, Stata and SAS keep times: as numbers, which a column's display format gives meaning."""

import re
from dataclasses import dataclass
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

_DAY = 86_400
_UNIX_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Clock:
    """Numbers that count from the midnight that starts `origin`."""

    origin: date
    units_per_day: int
    type: pa.DataType

    def holds(self, lowest: float, highest: float, are_whole_days: bool) -> bool:
        first, last = lowest / self.units_per_day, highest / self.units_per_day
        if pa.types.is_time(self.type):
            return first >= 0 and last < 1
        is_exact = are_whole_days or not pa.types.is_date(self.type)
        earliest, latest = (date.min - self.origin).days, (date.max - self.origin).days
        return is_exact and earliest <= first and last < latest + 1

    def convert(self, numbers: pa.Array) -> pa.Array:
        is_time_of_day = pa.types.is_time(self.type)
        shift = 0 if is_time_of_day else (self.origin - _UNIX_EPOCH).days * self.units_per_day
        # Whole units and the rest apart, since a double cannot count microseconds for centuries.
        whole, microseconds = pc.floor(numbers), _DAY * 10**6 // self.units_per_day
        rest = pc.round(pc.multiply(pc.subtract(numbers, whole), microseconds)).cast(pa.int64())
        total = pc.add(pc.multiply(pc.add(whole.cast(pa.int64()), shift), microseconds), rest)
        return total.cast(self.type if is_time_of_day else pa.timestamp("us")).cast(self.type)


@dataclass(frozen=True)
class Calendar:
    origin: date
    date_units_per_day: int
    time_units_per_day: int
    date_formats: str
    moment_formats: str
    time_of_day_formats: str

    def clocks(self, format: str) -> list[Clock]:
        """The ways to read a column with this format, best first. Most formats have none."""
        choices = (
            (self.date_formats, self.date_units_per_day, pa.date32()),
            (self.date_formats, self.date_units_per_day, pa.timestamp("us")),
            (self.time_of_day_formats, self.time_units_per_day, pa.time64("us")),
            (self.moment_formats, self.time_units_per_day, pa.timestamp("us")),
        )
        return [
            Clock(self.origin, units_per_day, type)
            for formats, units_per_day, type in choices
            if re.fullmatch(formats, format_name(format), re.IGNORECASE)
        ]


def format_name(format: str) -> str:
    """Without the width and the decimals that follow it, as in DATETIME20.3."""
    return format.rstrip("0123456789.").upper()


SPSS = Calendar(
    origin=date(1582, 10, 14),
    date_units_per_day=_DAY,
    time_units_per_day=_DAY,
    date_formats="[AEJS]?DATE|QYR|MOYR|WKYR",
    moment_formats="DATETIME|YMDHMS",
    time_of_day_formats="TIME",
)
STATA = Calendar(
    origin=date(1960, 1, 1),
    date_units_per_day=1,
    time_units_per_day=_DAY * 1000,
    date_formats="%-?t?d.*",
    moment_formats="%-?tc.*",
    time_of_day_formats="%-?tch.*",
)
SAS = Calendar(
    origin=date(1960, 1, 1),
    date_units_per_day=1,
    time_units_per_day=_DAY,
    date_formats=(
        "(NL)?DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|MONYY|YYMON|JULIAN"
        "|(WEEK|WORD)DAT[EX]|(E|B|IS)8601DA|EURDFD[DE]"
    ),
    moment_formats="DATETIME|DATEAMPM|MDYAMPM|DTDATE|NLDATM|(E|B|IS)8601D[NTZ]",
    time_of_day_formats="TIME(AMPM)?|HHMM|TOD|(E|B|IS)8601TM",
)
