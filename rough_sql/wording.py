"""Numbers, sizes and lists as people write and read them."""

import json
import math
import re
from collections.abc import Sequence
from decimal import Decimal

from rough_sql.errors import InputError

_UNITS = "KMGTP"


def parse_size(option: str, text: str, least: int = 0) -> int:
    """Bytes in a size such as 500MB or 1.5 GiB."""
    match = re.fullmatch(rf"(\d+(?:\.\d+)?) *([{_UNITS}])(I?)B?", str(text).strip().upper())
    if not match:
        raise InputError(f"{option} must be a size such as 500MB or 4GB, not {text!r}.")
    base = 1024 if match[3] else 1000
    count = int(float(match[1]) * base ** (_UNITS.index(match[2]) + 1))
    if count < least:
        raise InputError(f"{option} must be at least {size(least)}, not {text}.")
    return count


def size(count: float) -> str:
    for power, unit in enumerate(_UNITS, start=1):
        if count < 999.5 * 1000**power:
            return f"{count / 1000**power:.3g} {unit}B"
    return f"{count:.2g} bytes"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def part_of(count: int, total: int, noun: str) -> str:
    """Some of a known number of things.

    >>> part_of(1, 7, "row"), part_of(1, 1, "row"), part_of(0, 1, "row")
    ('1 of the 7 rows', 'the only row', 'no row')
    """
    if total == 1:
        return f"the only {noun}" if count else f"no {noun}"
    return f"{count:,} of the {counted(total, noun)}"


def degree(value: float, log: float | None, digits: int) -> str:
    """On a wide table a degree is too small for a float, and only its logarithm holds it."""
    return f"{value if value > 1e-300 or log is None else Decimal(log).exp():.{digits}g}"


def percent(share: float) -> str:
    """A share as a percentage, which is never rounded to 0% or to 100%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")


def listed(names: Sequence[object], most: int = 8) -> str:
    """The first few names, quoted."""
    return first_of([repr(name) for name in names[:most]], len(names))


def first_of(items: Sequence[object], total: int) -> str:
    """The first items of a longer list.

    >>> first_of([1, 2], 5)
    '1, 2 and 3 more'
    """
    shown = ", ".join(map(str, items))
    return f"{shown} and {total - len(items):,} more" if total > len(items) else shown


def json_text(value: object, *, indent: int | None = None, ensure_ascii: bool = True) -> str:
    """What JSON lacks becomes text: NaN, Infinity, and any value or key of another type."""
    return json.dumps(_for_json(value), default=str, indent=indent, ensure_ascii=ensure_ascii)


def _for_json(value: object) -> object:
    if isinstance(value, dict):
        keys = (key if isinstance(key, str | int | float | None) else str(key) for key in value)
        return dict(zip(keys, map(_for_json, value.values()), strict=True))
    if isinstance(value, list | tuple):
        return list(map(_for_json, value))
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value
