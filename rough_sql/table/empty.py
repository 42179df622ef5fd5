"""A source that has columns but no rows, as a quiet night's batch may."""

from dataclasses import replace

from rough_sql.engine import Engine
from rough_sql.io.read import Source
from rough_sql.options import LoadOptions
from rough_sql.table.codebook import Codebook
from rough_sql.table.encode import encode
from rough_sql.table.model import Column, Table
from rough_sql.table.roles import assign_roles
from rough_sql.table.tokens import MissingTokens

_VALUES = {"attribute": "int", "code": "int", "label": "string", "number": "double"}


def encode_even_if_empty(engine: Engine, source: Source, options: LoadOptions) -> Table:
    """With no rows, no column has a known value, so the table has no attributes."""
    if source.rows:
        return encode(engine, source, options)
    roles = assign_roles(source, options)
    codebook = Codebook((), None, MissingTokens({}), ignore_case=False, notations={})
    table = codebook.encode(engine, source, options, engine.empty(_VALUES | {"word": "string"}))
    decision = Column(**vars(roles.decision)) if roles.decision else None
    return replace(table, decision=decision, empty=tuple(roles.candidates))
