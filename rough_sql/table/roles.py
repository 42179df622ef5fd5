"""Which column plays which part, according to the options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rough_sql.errors import InputError
from rough_sql.options import ColumnOptions
from rough_sql.sources import Source, SourceColumn


@dataclass(frozen=True)
class Roles:
    decision: SourceColumn | None
    id: SourceColumn | None
    candidates: Sequence[SourceColumn]
    """The attributes, before empty columns and identifiers leave them."""
    explicit: bool
    """Whether the user listed the attributes."""
    categorical: frozenset[int]
    domains: Mapping[int, Sequence[str | float]]


def assign_roles(source: Source, options: ColumnOptions) -> Roles:
    decision_name = options.get("decision", source.decision)
    decision = None if decision_name is None else source.column(decision_name, "--decision")
    id_column = source.column(options["id"], "--id") if "id" in options else None
    if decision and decision == id_column:
        raise InputError(f"{decision.name!r} cannot be both --decision and --id.")

    explicit = "attributes" in options
    chosen = source.named(options["attributes"], "--attributes") if explicit else source.columns
    if explicit and decision in chosen:
        raise InputError(f"{decision_name!r} is the decision. Take it out of --attributes.")
    left_out = {decision, *source.named(options.get("ignore", ()), "--ignore")}
    if not explicit:
        left_out.add(id_column)

    domains = {**source.declared.domains, **options.get("domain", {})}
    return Roles(
        decision=decision,
        id=id_column,
        candidates=sorted((c for c in chosen if c not in left_out), key=lambda c: c.index),
        explicit=explicit,
        categorical=frozenset(
            column.index for column in source.named(options.get("categorical", ()), "--categorical")
        ),
        domains={source.column(name, "--domain").index: values for name, values in domains.items()},
    )
