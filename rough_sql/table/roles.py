"""Which column plays which part, according to the options and to what the format declares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.options import LoadOptions, ValuesByColumn, by_column
from rough_sql.table.identifiers import is_saved_index
from rough_sql.wording import listed


@dataclass(frozen=True)
class Roles:
    candidates: Sequence[SourceColumn]
    """The attributes, before empty columns and identifiers leave them."""
    decision: SourceColumn | None = None
    id: SourceColumn | None = None
    explicit: bool = False
    """Whether the user listed the attributes."""
    saved_index: Sequence[SourceColumn] = ()
    """The columns that are no candidates because they hold a pandas frame's index."""
    long_identifiers: Sequence[SourceColumn] = ()
    """Those that are none because their cells are long, and known to be all distinct."""
    categorical: frozenset[int] = frozenset()
    domains: Mapping[int, Sequence[str | float]] = field(default_factory=dict)
    cuts: Mapping[int, Sequence[str | float]] = field(default_factory=dict)


def assign_roles(source: Source, options: LoadOptions) -> Roles:
    declared = source.declared
    id_column = source.column(options.id, "--id") if options.id is not None else None
    explicit = options.attributes is not None
    listed_attributes = source.named(options.attributes or (), "--attributes")
    ignored = source.named(options.ignore, "--ignore")

    decision_name = declared.decision if options.decision is None else options.decision
    decision = None if decision_name is None else source.column(decision_name, "--decision")
    if options.decision is None and decision in (id_column, *listed_attributes, *ignored):
        decision = None
    if decision and decision == id_column:
        raise InputError(f"{decision.name!r} cannot be both --decision and --id.")
    if decision in listed_attributes:
        raise InputError(f"{decision_name!r} is the decision. Take it out of --attributes.")

    by_default = (c for c in source.columns if c != id_column and c.name not in declared.ignored)
    left_out = {decision, *ignored}
    candidates = [c for c in (listed_attributes if explicit else by_default) if c not in left_out]
    cuts = _by_index(source, options.cuts, "--cuts")
    defaults = [] if explicit else [c for c in candidates if c.index not in cuts]
    saved_index = [column for column in defaults if is_saved_index(source, column)]
    candidates = [column for column in candidates if column not in saved_index]
    nested = [column.name for column in (*candidates, decision) if column and column.is_nested]
    if nested:
        raise InputError(
            f"{source.name} has lists or records in {listed(nested)}. "
            "Flatten such columns, or leave them out with --ignore."
        )

    categorical = source.named(options.categorical, "--categorical")
    for column in (source.columns[index] for index in cuts):
        if column == decision:
            raise InputError("--cuts does not cut the decision. Pass --concept to study a range.")
        if column in categorical:
            raise InputError(f"{column.name!r} cannot be in both --cuts and --categorical.")
    nominal = [column for column in source.columns if column.name in declared.nominal]
    return Roles(
        decision=decision,
        id=id_column,
        candidates=sorted(candidates, key=lambda column: column.index),
        explicit=explicit,
        saved_index=saved_index,
        categorical=frozenset(column.index for column in (*categorical, *nominal)),
        domains={c.index: declared.domains[c.name] for c in nominal if c.name in declared.domains}
        | _by_index(source, options.domain, "--domain"),
        cuts=cuts,
    )


def _by_index(
    source: Source, given: ValuesByColumn, option: str
) -> dict[int, Sequence[str | float]]:
    return {
        source.column(name, option).index: values
        for name, values in by_column(option, given).items()
    }
