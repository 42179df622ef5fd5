"""Notices of tokens that may be wrong: given but never found, or found but not given."""

import shlex
from collections.abc import Sequence

from rough_sql.engine import Engine
from rough_sql.engine.shards import Shards
from rough_sql.io.read import Source, SourceColumn
from rough_sql.io.read.missing import USUAL_TOKENS, column_tokens, given_tokens
from rough_sql.options import LoadOptions
from rough_sql.table.model import Column
from rough_sql.table.tokens import DO_NOT_CARE, MissingTokens

# Surveys write a row of nines for "no answer".
_NINES = [10**digits - 1 for digits in range(2, 10)]
LIKELY_CODES = (-9, *_NINES, *(-code for code in _NINES))


def unmatched_notices(
    engine: Engine,
    source: Source,
    options: LoadOptions,
    readings: str,
    shards: Shards,
    measurements: Sequence[SourceColumn],
) -> list[str]:
    """One for each token of --missing that no cell has.

    `readings` is cut into `shards`, and lacks the `measurements`.
    """
    given: list[tuple[str | None, str]] = [
        (None, token) for token in given_tokens(options, labels=USUAL_TOKENS)
    ]
    given += [(name, t) for name, own in column_tokens(source, options).items() for t in own]
    # Some readers have made nulls of a token already.
    blanked = {"", *source.declared.blanked}
    given = [(name, token) for name, token in dict.fromkeys(given) if token not in blanked]
    if not given:
        return []
    missing = engine.fetch_each(shards, "table/missing_spellings", readings=readings)
    cells = [(source.columns[index].name, text, number) for index, text, number in missing]
    notices = []
    for name, token in given:
        # With a code of its own, a query can tell this token from a null.
        alone = MissingTokens({token: DO_NOT_CARE})
        is_found = any(
            name in (None, column) and (text == token or number in alone.numbers)
            for column, text, number in cells
        )
        unread = [Column(**vars(c)) for c in measurements if name in (None, c.name)]
        if not is_found and unread and alone.have_digits:
            is_found = bool(
                engine.fetch_each(
                    source.shards,
                    "table/token_row",
                    source=source.rowset,
                    columns=unread,
                    tokens=alone,
                )
            )
        if not is_found:
            where = "the columns in use" if name is None else f"column {name!r}"
            notices.append(f"--missing: the token {token!r} matches no cell in {where}.")
    return notices


def lone_code_notices(name: str, ascending: Sequence[float]) -> list[str]:
    """For a column's lowest or highest number, if it is one of LIKELY_CODES and far from the rest.

    `ascending` has those two, and between them the lowest and highest that is no such code.
    """
    lone = []
    for code, nearest, _, farthest in (ascending, ascending[::-1]):
        is_far = abs(code - nearest) > max(abs(nearest - farthest), abs(nearest))
        is_only_negative = code < 0 <= min(nearest, farthest)
        if code in LIKELY_CODES and (is_far or is_only_negative):
            lone.append(int(code))
    return [
        f"Column {name!r} has {code}, far outside its other numbers. If that marks a missing "
        f"cell, pass --missing {shlex.quote(f'{name}={code}')}."
        for code in lone
    ]
