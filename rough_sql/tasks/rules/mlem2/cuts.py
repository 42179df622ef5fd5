"""The cuts from which MLEM2 builds intervals on numeric and time columns."""

from collections.abc import Sequence
from contextlib import suppress
from sys import float_info

from rough_sql.errors import InputError
from rough_sql.options import MAX_BINS
from rough_sql.table import Column, Table
from rough_sql.table.discretize import Cuts, cut_between, mdl_cuts
from rough_sql.table.recut import recut
from rough_sql.tasks.rules.scales import cut_by_mdl, open_columns, sampled_numbers, scales

# MLEM2's work for one rule grows with rows times cuts, so larger tables get fewer cuts.
_ROWS_TIMES_CUTS, _FEWEST_CUTS = 2_000_000, 32


def with_rule_cuts(table: Table) -> Table:
    """The table with `cuts` on every ordered column: the user's, or else MLEM2's midpoints."""
    columns = open_columns(table)
    cuts = _choose_cuts(table, columns) if columns else {}
    # A single interval says nothing.
    attributes = [c for c in table.attributes if cuts.get(c.index, c.cuts) != ()]
    if not attributes:
        raise InputError(
            "No attribute is left to make rules from, as each is a single interval. "
            "Check --discretize and --cuts, or name columns of labels in --categorical."
        )
    return recut(table.with_attributes(attributes), cuts)


def _choose_cuts(table: Table, columns: Sequence[Column]) -> Cuts:
    engine, method = table.engine, table.options.discretize
    by_index = {column.index: column for column in columns}
    most = MAX_BINS if method == "none" else _ROWS_TIMES_CUTS // (table.rows * len(columns))
    most = min(max(most, _FEWEST_CUTS), MAX_BINS)
    sizes = {index: scale.size for index, scale in scales(table).items()}
    by_mdl_alone = cut_by_mdl(table, columns)
    spread = [column for column in columns if column not in by_mdl_alone]
    crowded = [column for column in spread if sizes[column.index] > most]
    cuts: dict[int, set[float]] = {index: set() for index in by_index}
    with engine.scratch():
        sources = {table.distinct_values: [c for c in spread if c not in crowded]}
        if supervised := [*by_mdl_alone, *crowded]:
            counts = sampled_numbers(table, supervised)
            sources[counts] = crowded
            # Evenly spread cuts could miss the points at which the decision changes, so MDL's are
            # added. If it finds too many, that is an error only where the user asked for it.
            with suppress(*([] if by_mdl_alone else [InputError])):
                cuts |= {i: set(at) for i, at in mdl_cuts(engine, counts, supervised).items()}
        for numbers, chosen in sources.items():
            indexes = [column.index for column in chosen]
            for index, below, above in engine.fetch(
                "tasks/rules/mlem2/gaps", numbers=numbers, attributes=indexes, most=most
            ):
                cuts[index].add(cut_between(by_index[index], below, above))
    return {i: tuple(sorted(max(c, -float_info.max) for c in at)) for i, at in cuts.items()}
