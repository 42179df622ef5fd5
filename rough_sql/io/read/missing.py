"""The tokens that mark a missing cell, and what --missing says about them."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from rough_sql.io.read.source import Source
from rough_sql.options import BatchOptions

DO_NOT_CARE_TOKEN = "*"
USUAL_TOKENS = ("?", DO_NOT_CARE_TOKEN, "NaN")
NEVER_ANSWERS = ("NA", "<NA>", "NULL", "null", "<null>", "\\N", "nan", "#N/A")
"""What programs write for a hole, and people do not give as an answer."""
NOT_AVAILABLE = (
    *NEVER_ANSWERS,
    *(".", "N/A", "n/a", "NaN", "NaT"),
    *("#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"),
)
"""Missing among numbers or times. Among text, table/missing.py decides."""
# What people write. These are missing only if --missing says so.
_WORDS_FOR_HOLES = ("-", "--", "none", "unknown", "missing", "refused")


def given_tokens(options: BatchOptions, labels: Collection[str] = ()) -> list[str]:
    """Those of --missing for every column, or else the usual ones that are not `labels`."""
    given = options.missing
    entries = [] if given is None or isinstance(given, Mapping) else _listed(given)
    everywhere = [cleaned(entry) for entry in entries if not _names_a_column(entry)]
    # An empty list asks for no tokens at all.
    if everywhere or (given is not None and not isinstance(given, Mapping) and not entries):
        return everywhere
    return [token for token in USUAL_TOKENS if token not in labels]


def possible_holes(options: BatchOptions) -> set[str]:
    """In lower case, all that may stand for a missing cell in one column or another."""
    given = options.missing or ()
    if isinstance(given, Mapping):
        own = [token for tokens in given.values() for token in _listed(tokens)]
    else:
        own = [entry.rpartition("=")[2] for entry in _listed(given)]
    tokens = ("", *given_tokens(options), *own, *NOT_AVAILABLE, *_WORDS_FOR_HOLES)
    return {cleaned(token).lower() for token in tokens}


def column_tokens(source: Source, options: BatchOptions) -> dict[str, list[str]]:
    """Those of --missing COLUMN=TOKEN, by the column's exact name."""
    if isinstance(options.missing, Mapping):
        pairs = [(name, t) for name, tokens in options.missing.items() for t in _listed(tokens)]
    else:
        entries = _listed(options.missing or ())
        pairs = [_split(source, entry) for entry in entries if _names_a_column(entry)]
    found: dict[str, list[str]] = {}
    for name, token in pairs:
        found.setdefault(source.column(name, "--missing").name, []).append(cleaned(token))
    return found


def cleaned(token: object) -> str:
    return unicodedata.normalize("NFC", str(token).strip())


def _listed(given: str | float | Sequence[str | float]) -> list[str]:
    return [str(given)] if isinstance(given, str | float | int) else list(map(str, given))


def _names_a_column(entry: str) -> bool:
    """A token of bare signs, such as <=, does not."""
    return "=" in entry[1:] and bool(re.search(r"\w", entry))


def _split(source: Source, entry: str) -> tuple[str, str]:
    """A column's name may hold = too."""
    names = [column.name for column in source.columns if entry.startswith(f"{column.name}=")]
    name = max(names, key=len, default=entry.partition("=")[0])
    return name, entry[len(name) + 1 :]
