"""Deciding which tokens mark missing cells: by the options, and by how the file marks its holes."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from rough_sql.engine import Engine
from rough_sql.io.read import Source, SourceColumn
from rough_sql.io.read.missing import (
    DO_NOT_CARE_TOKEN,
    NEVER_ANSWERS,
    USUAL_TOKENS,
    cleaned,
    column_tokens,
    given_tokens,
)
from rough_sql.options import LoadOptions
from rough_sql.table.spellings import CellCounts, count_cells, count_spellings
from rough_sql.table.tokens import CONCEPT_VALUE, DO_NOT_CARE, LOST, MissingTokens
from rough_sql.wording import listed

# No number, time or token is longer, and a column of long notes would be costly to count in full.
_TELLING_CHARACTERS = 64


def missing_tokens(source: Source, options: LoadOptions, *, adding: bool = False) -> MissingTokens:
    """The tokens that the options give. When `adding` to a model's, the usual ones are left out."""
    labels = set(chain.from_iterable(source.declared.domains.values()))
    tokens = ["", *given_tokens(options, USUAL_TOKENS if adding else labels)]
    codes = {token: DO_NOT_CARE if token == DO_NOT_CARE_TOKEN else LOST for token in tokens}
    given = options.concept_value
    concept_value = source.declared.concept_value if given is None else given
    if concept_value is not None:
        codes[cleaned(concept_value)] = CONCEPT_VALUE
    return MissingTokens(codes).adding(column_tokens(source, options))


def settle_among_text(
    engine: Engine,
    source: Source,
    tokens: MissingTokens,
    counts: Mapping[int, CellCounts],
    texts: Sequence[SourceColumn],
    domains: Mapping[int, Sequence[str | float]],
) -> MissingTokens:
    """Decide, for each column of text, whether a token such as NA is missing or a value."""
    numeric = counts.keys() - {column.index for column in texts}
    marks = _among_numbers(counts, numeric) if source.declared.is_delimited else set()
    if any(set(counts[column.index].not_available) - marks for column in texts):
        marks = hole_marks(engine, source, tokens, counts, numeric)

    missing, kept = {}, {}
    for column in texts:
        cells = counts[column.index]
        values = set(cells.not_available) - marks
        values |= set(map(cleaned, domains.get(column.index, ()))) & set(tokens.not_available)
        # Among country codes, NA is Namibia.
        if cells.known and cells.capital_pairs == cells.known:
            values.add("NA")
        missing[column.name] = sorted(marks - values)
        if values:
            kept[column.name] = sorted(values)
    return replace(tokens.adding(missing), kept=kept)


def hole_marks(
    engine: Engine,
    source: Source,
    tokens: MissingTokens,
    counts: Mapping[int, CellCounts],
    numeric: Collection[int],
) -> set[str]:
    """The tokens such as NA with which a text file marks its holes.

    Every column has a say, so that --ignore cannot change how another is read. `counts` has those
    that are counted already, and `numeric` those that are known to hold numbers or times.
    """
    if not source.declared.is_delimited:
        return set()
    if others := [column for column in source.columns if column.index not in counts]:
        with engine.scratch():
            spellings = count_spellings(engine, shortened(engine, source, others), others, tokens)
            more = count_cells(engine, spellings, tokens)
        numeric = {*numeric, *(i for i, c in more.items() if c.plain_kind != "text")}
        counts = {**counts, **more}
    marks = _among_numbers(counts, numeric)
    if marks or any(cells.has_common_token for cells in counts.values()):
        return marks
    return {t for cells in counts.values() for t in cells.not_available if t in NEVER_ANSWERS}


def shortened(engine: Engine, source: Source, texts: Sequence[SourceColumn]) -> Source:
    """Some columns of text, with enough of each cell to tell a number, a time or a token."""
    rowset = engine.view(
        "table/shortened", source=source.rowset, columns=texts, length=_TELLING_CHARACTERS
    )
    return replace(source, rowset=rowset)


def text_token_notices(column: SourceColumn, cells: CellCounts, tokens: MissingTokens) -> list[str]:
    """For each token such as NA that a column of text keeps as a value."""
    return [
        f"Column {column.name!r} is text, and {token!r} counts as a value in it. If it marks a "
        f"missing cell, pass --missing {shlex.quote(f'{column.name}={token}')}."
        for token in cells.not_available
        if token not in tokens.of(column).codes
    ]


def hole_mark_notices(
    texts: Sequence[SourceColumn], counts: Mapping[int, CellCounts], tokens: MissingTokens
) -> list[str]:
    """For each token such as NA that was found to be missing among text."""
    names: dict[str, list[str]] = {}
    for column in texts:
        for token in counts[column.index].not_available:
            if token in tokens.of(column).codes:
                names.setdefault(token, []).append(column.name)
    return [
        f"The file marks its holes with {token!r}, so that is missing in the text of "
        f"{listed(some, 3)} too. Where it is a value, pass --domain {shlex.quote(f'COL={token}')}."
        for token, some in names.items()
    ]


def _among_numbers(counts: Mapping[int, CellCounts], numeric: Collection[int]) -> set[str]:
    # A column of nothing but NA may stand for numbers. One of nothing but N/A may be answers.
    return {
        token
        for index in numeric
        for token in counts[index].not_available
        if counts[index].known or token in NEVER_ANSWERS
    }
