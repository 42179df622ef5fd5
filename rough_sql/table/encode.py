"""Turning a source into a table of integer codes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from rough_sql.engine import Engine
from rough_sql.engine.spread import Spread
from rough_sql.errors import InputError
from rough_sql.io.read import Source
from rough_sql.options import DEFAULT_BINS, LoadOptions
from rough_sql.table.discretize import (
    Cuts,
    given_cuts,
    interval_labels,
    is_continuous,
    mdl_cuts,
    unsupervised_cuts,
)
from rough_sql.table.long_text import blaming, long_columns, without_long_identifiers
from rough_sql.table.model import Column, Table
from rough_sql.table.roles import Roles, assign_roles
from rough_sql.table.survey import Survey, survey
from rough_sql.table.tokens import MissingTokens
from rough_sql.table.usable import usable_attributes, usable_decision

# Up to this many spellings, a lookup in a constant list is cheaper to plan than a join.
_SHORT_DICTIONARY = 100
# A larger table is coded anew for each reading, so that it is never spilled whole.
# On a cluster the codes are files, and always stored.
_MOST_STORED_CELLS = 500_000_000
# Each round of mdl sorts its summary several times, so the summary is bounded.
_MOST_MDL_VALUES = 10_000


def encode(engine: Engine, source: Source, options: LoadOptions) -> Table:
    roles = assign_roles(source, options)
    if not source.rows:
        raise InputError(f"{source.name} has no rows.")
    long = long_columns(engine, source, roles)
    roles = without_long_identifiers(engine, source, roles, long, options)
    if not roles.candidates:
        raise InputError(
            f"{source.name} has no column left to use as an attribute. Name one in --attributes."
        )
    with blaming([column for column in long if column in roles.candidates]):
        return _encode(engine, source, roles, options)


def _encode(engine: Engine, source: Source, roles: Roles, options: LoadOptions) -> Table:
    found = survey(engine, source, roles, options)

    notices = [*source.notices, *found.token_notices]
    attributes = usable_attributes(engine, source, roles, found, notices)
    decision = usable_decision(roles, found, notices)
    given = given_cuts(attributes, roles.cuts)
    to_cut = [c for c in attributes if is_continuous(c) and c.index not in given]
    to_cut = [] if options.discretize == "none" else to_cut
    cut = {*given, *(column.index for column in to_cut)}
    uncut = [c.index for c in (*attributes, decision) if c and c.index not in cut]
    found = found.with_values_here(engine, uncut, sorted(cut))
    cuts = given | _find_cuts(engine, source, to_cut, roles, found, options)
    unseen = _unseen_values(engine, attributes, roles, found, options)
    attributes = [
        column.cut_at(cuts[column.index])
        if column.index in cuts
        else replace(column, domain_size=column.size + unseen.get(column.index, 0))
        for column in attributes
    ]

    columns = {f"c{c.index}": c for c in attributes} | ({"decision": decision} if decision else {})
    values, dictionary = _dictionary(engine, list(columns.values()), found)
    engine.drop(found.spellings.rowset)
    return Table(
        engine=engine,
        source=source,
        options=options,
        attributes=tuple(attributes),
        decision=decision,
        id=roles.id,
        empty=tuple(c for c in roles.candidates if not found.columns[c.index].size),
        tokens=found.tokens,
        coded_with_kinds=code_rows(engine, source, columns, dictionary, found.tokens),
        values=values,
        distinct_values=found.distinct_values,
        notices=tuple(notices),
        spread_values=found.spread_values,
    )


def code_rows(
    engine: Engine,
    source: Source,
    columns: Mapping[str, Column],
    dictionary: str | None,
    tokens: MissingTokens,
    *,
    is_batch: bool = False,
) -> str:
    """The source as codes, under the names that `columns` gives. Cut ones need no dictionary."""
    short: dict[int, dict[str, int]] = {}
    if dictionary:
        for index, spelling, code in engine.fetch(
            "table/short_dictionaries", dictionary=dictionary, most=_SHORT_DICTIONARY
        ):
            short.setdefault(index, {})[spelling] = code
    is_stored = source.rows * len(columns) <= _MOST_STORED_CELLS or not source.shards.is_whole
    return (partial(engine.create_each, source.shards) if is_stored else engine.view)(
        "table/coded",
        source=source.rowset,
        columns=columns,
        short=short,
        dictionary=dictionary,
        tokens=tokens,
        is_batch=is_batch,
    )


def _find_cuts(
    engine: Engine,
    source: Source,
    columns: Sequence[Column],
    roles: Roles,
    found: Survey,
    options: LoadOptions,
) -> Cuts:
    method = options.discretize or "quantile"
    if method == "mdl" and roles.decision is None:
        raise InputError("--discretize mdl cuts by the decision. Name one with --decision.")
    if not columns:
        return {}
    if method != "mdl":
        bins = options.bins or DEFAULT_BINS
        values = found.distinct_values, found.spread_values
        return unsupervised_cuts(engine, *values, columns, method, bins)

    assert roles.decision is not None
    with engine.scratch():
        _, decisions = _dictionary(engine, [found.columns[roles.decision.index]], found)
        counts = None
        for column in columns:
            pairs = engine.view(
                "table/mdl_pairs",
                source=source.rowset,
                column=column,
                decision=roles.decision,
                decisions=decisions,
                tokens=found.tokens,
            )
            with engine.scratch() as kept:
                spread = Spread(pairs).sorted_from(engine, source.shards)
                runs = spread.map(
                    engine, "table/mdl_runs", column=column, rows=source.rows, most=_MOST_MDL_VALUES
                )
                kept.append(counts := engine.append(counts, "table/mdl_counts", runs=runs))
        assert counts is not None
        return mdl_cuts(engine, counts, columns)


def _unseen_values(
    engine: Engine, attributes: Sequence[Column], roles: Roles, found: Survey, options: LoadOptions
) -> dict[int, int]:
    declared = [
        (column.index, column.kind, str(value))
        for column in attributes
        for value in roles.domains.get(column.index, ())
    ]
    if not declared:
        return {}
    domains = engine.constants(
        {"attribute": "int", "kind": "string", "spelling": "string"}, declared
    )
    unseen = engine.fetch(
        "table/unseen_values",
        domains=domains,
        distinct_values=found.distinct_values,
        ignore_case=options.ignore_case,
    )
    return dict(unseen)


def _dictionary(engine: Engine, columns: Sequence[Column], found: Survey) -> tuple[str, str]:
    """The tables that give each code's label, and each spelling's code."""
    uncut = [column for column in columns if column.cuts is None]
    intervals = [
        (column.index, code, label)
        for column in columns
        if column.cuts is not None
        for code, label in enumerate(interval_labels(column), start=1)
    ]
    values = engine.create(
        "table/values",
        distinct_values=found.distinct_values,
        uncut=[column.index for column in uncut],
        intervals=engine.constants(
            {"attribute": "int", "code": "int", "label": "string"}, intervals
        ),
    )
    dictionary = engine.create(
        "table/dictionary", readings=found.readings, values=values, columns=uncut, is_batch=False
    )
    return values, dictionary
