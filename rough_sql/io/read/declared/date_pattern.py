"""Dates in a pattern of Java's SimpleDateFormat, which is how ARFF declares them.

strptime cannot stand in: it lacks several fields, and reads `.5` as 500 ms where Java reads 5.
"""

import re
from datetime import datetime, timedelta

_PIECE = re.compile(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.", re.DOTALL)
_NUMBER_FIELDS, _DAY_FIELDS = "yYMLdDuHkKhmsS", "yYMLdD"
_ZONE = r"(?:GMT|UTC)?[+-][0-9]{1,2}(?::?[0-9]{2})?|[A-Z]+"
_WORD_FIELDS = {"a": "[AP]M", "E": "[A-Z]+", "G": "AD", "z": _ZONE, "Z": _ZONE, "X": _ZONE}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONE_HOURS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
# Two-digit years run from 1969 to 2068, as in every other file.
_FIRST_YEAR = 1969


class DatePattern:
    """Turns dates into ISO 8601, in UTC. Each method raises ValueError for what it cannot read.

    >>> DatePattern("yy/MM/dd h a").iso("24/01/31 5 PM")
    '2024-01-31 17:00:00'
    """

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        pieces = list(_PIECE.finditer(pattern))
        letters = [piece[2] for piece in pieces]
        self._fields = [letter for letter in letters if letter]
        if not self._fields or len(set(self._fields)) < len(self._fields):
            raise ValueError("it must have fields such as yyyy, MM and dd, each once")
        expressions = map(_expression, pieces, [*letters[1:], None])
        self._expression = re.compile("".join(expressions), re.IGNORECASE)

    def iso(self, text: str) -> str:
        found = self._expression.fullmatch(text.strip())
        if not found:
            raise ValueError(text)
        fields = dict(zip(self._fields, found.groups(), strict=True))
        try:
            moment = _day(fields) + _time_of_day(fields) - _offset(fields)
        except (OverflowError, KeyError) as error:
            raise ValueError(text) from error
        if not fields.keys() & set(_DAY_FIELDS):
            return moment.time().isoformat()
        has_time = fields.keys() & set("HkKhmsSzZX")
        return moment.isoformat(" ") if has_time else str(moment.date())


def _expression(piece: re.Match[str], next_letter: str | None) -> str:
    quoted, letter, width = piece[1], piece[2], len(piece[0])
    if not letter:
        return re.escape(piece[0] if quoted is None else quoted.replace("''", "'") or "'")
    if letter in "ML" and width > 2:
        return "([A-Z]{3,9})"
    if letter in _WORD_FIELDS:
        return f"({_WORD_FIELDS[letter]})"
    if letter not in _NUMBER_FIELDS:
        raise ValueError(f"its field {piece[0]!r} is not supported")
    # As in Java, a field's width counts only where the next one follows with no separator.
    is_abutting = next_letter is not None and next_letter in _NUMBER_FIELDS
    return f"([0-9]{{{width}}})" if is_abutting else "([0-9]{1,9})"


def _day(fields: dict[str, str]) -> datetime:
    digits = fields.get("y") or fields.get("Y") or "1970"
    year = _FIRST_YEAR + (int(digits) - _FIRST_YEAR) % 100 if len(digits) <= 2 else int(digits)
    if "D" in fields:
        day = datetime(year, 1, 1) + timedelta(int(fields["D"]) - 1)
        if day.year != year:
            raise ValueError(fields["D"])
        return day
    month = fields.get("M") or fields.get("L") or "1"
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
    return datetime(year, number, int(fields.get("d", 1)))


def _time_of_day(fields: dict[str, str]) -> timedelta:
    def number(letter: str, most: int) -> int:
        value = int(fields.get(letter, 0))
        if value > most:
            raise ValueError(fields[letter])
        return value

    if "H" in fields or "k" in fields:
        hours = number("H", 23) or number("k", 24) % 24
    else:
        is_afternoon = fields.get("a", "").upper() == "PM"
        hours = (number("K", 11) or number("h", 12) % 12) + 12 * is_afternoon
    # Java would carry SSSSSS over into the seconds. Whoever writes it means a decimal fraction.
    digits = fields.get("S", "0")
    seconds = number("s", 59) + int(digits) / 10 ** max(3, len(digits))
    return timedelta(hours=hours, minutes=number("m", 59), seconds=seconds)


def _offset(fields: dict[str, str]) -> timedelta:
    zone = fields.get("z") or fields.get("Z") or fields.get("X") or "UTC"
    if found := re.search(r"([+-])([0-9]{1,2}?):?([0-9]{2})?$", zone):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return -offset if found[1] == "-" else offset
    return timedelta(hours=_ZONE_HOURS[zone.upper()])
