"""The tokens that mark a missing cell."""

import unicodedata
from collections.abc import Collection

from rough_sql.options import BatchOptions

DO_NOT_CARE_TOKEN = "*"
NOT_AVAILABLE = (
    *("NA", "N/A", "n/a", "<NA>", "null", "NULL", "nan", "NaN", "NaT"),
    *("#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"),
)
"""Missing among numbers or times; a value among text."""


def given_tokens(options: BatchOptions, labels: Collection[str] = ()) -> list[str]:
    """Those of --missing, or else the usual ones that the file does not declare as `labels`."""
    usual = [token for token in ("?", DO_NOT_CARE_TOKEN, "NaN") if token not in labels]
    given = usual if options.missing is None else options.missing
    return list(map(cleaned, [given] if isinstance(given, str) else given))


def cleaned(token: object) -> str:
    return unicodedata.normalize("NFC", str(token).strip())
