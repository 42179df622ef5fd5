"""Reading new rows as a model's training table was read."""

from dataclasses import dataclass, replace

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.options import LoadOptions
from rough_sql.table import Column
from rough_sql.table.model import MissingTokens
from rough_sql.table.notation import notation_options
from rough_sql.table.roles import Roles
from rough_sql.table.survey import missing_tokens, survey, tokens_from
from rough_sql.tasks.rules.model import Model, RuleColumn
from rough_sql.wording import counted


@dataclass(frozen=True)
class Batch:
    cells: str
    """row_id, and x{place} and k{place} for each of the model's attributes."""
    notices: list[str]


def read_batch(engine: Engine, source: Source, model: Model, options: LoadOptions) -> Batch:
    tokens = model.tokens
    if options.missing is not None:
        tokens = tokens_from({**missing_tokens(source, options).codes, **tokens.codes})
    stored = [source.column(a.name, "The rules need it") for a in model.attributes]
    notations = _notations(engine, source, model, stored, tokens, options)
    readings = [
        (attribute, _column(attribute, place, column, notations), f"s{column.index}")
        for place, (attribute, column) in enumerate(zip(model.attributes, stored, strict=True))
    ]
    cells = engine.view("tasks/rules/cells", source=source.rowset, readings=readings, tokens=tokens)
    notices = list(source.notices)
    if model.attributes:
        (found,) = engine.fetch("tasks/classify/strangers", cells=cells, model=model)
        for attribute, count, example in zip(
            model.attributes, found[::2], found[1::2], strict=True
        ):
            if count:
                notices.append(_about_strangers(attribute, count, example))
    return Batch(cells, notices)


def _notations(
    engine: Engine,
    source: Source,
    model: Model,
    stored: list[SourceColumn],
    tokens: MissingTokens,
    options: LoadOptions,
) -> dict[int, str]:
    """How the batch spells numbers and times. Where it could be either way, as the model did."""
    spelt = {
        column: attribute
        for attribute, column in zip(model.attributes, stored, strict=True)
        if attribute.kind != "text" and column.type == "string"
    }
    if not spelt or not source.rows:
        return {}
    usual = notation_options(attribute.notation for attribute in spelt.values())
    roles = Roles(None, None, list(spelt), True, frozenset(), {}, {})
    settings = replace(LoadOptions(**usual | options.given()), missing=list(tokens.codes))
    with engine.scratch():
        found = survey(engine, source, roles, settings).columns
    return {
        column.index: found[column.index].notation
        for column, attribute in spelt.items()
        if found[column.index].kind == attribute.kind
    }


def _column(
    attribute: RuleColumn, place: int, stored: SourceColumn, notations: dict[int, str]
) -> Column:
    """A column that is stored as what the model expects is read so, and any other as text."""
    if stored.is_nested and attribute.kind != "text":
        raise InputError(
            f"The rules need a {attribute.kind} in {stored.name!r}, not {stored.type}."
        )
    if attribute.kind == stored.kind != "text":
        return replace(attribute.column(place, stored.type), notation="plain")
    return replace(
        attribute.column(place), notation=notations.get(stored.index, attribute.notation)
    )


def _about_strangers(attribute: RuleColumn, count: int, example: str) -> str:
    cells = f"Column {attribute.name!r} has {counted(count, 'cell')}, such as {example[:60]!r},"
    if attribute.kind == "text":
        return f"{cells} with a value that the rules never saw. It meets no condition."
    return f"{cells} that cannot be read as a {attribute.kind}. Each counts as missing."
