"""How each relation but MDVT picks and scores pairs among the tolerant ones."""

from collections.abc import Callable

from rough_sql.counts import Counts
from rough_sql.join import Chunk
from rough_sql.profiles import Field, Profiles
from rough_sql.table.model import CONCEPT_VALUE

Matcher = Callable[[Chunk], str]
"""From tolerant pairs to the relation's own: x, y and, if it is graded, a finite log_degree."""

DEGREES = {"x": "int", "y": "int", "log_degree": "double"}
_JOINS_PER_QUERY = 48


def by_template(template: str) -> Callable[[Profiles, Counts], Matcher]:
    """A relation that one query over `pairs` and `profiles` decides."""

    def prepare(profiles: Profiles, _: Counts) -> Matcher:
        columns = zip(profiles.fields, profiles.table.attributes, strict=True)
        domains = {field: column.domain_size for field, column in columns if column.missing}
        return lambda chunk: profiles.engine.view(
            template, **vars(chunk), words=profiles.words, domains=domains
        )

    return prepare


def tolerance(_profiles: Profiles, _counts: Counts) -> Matcher:
    return lambda chunk: chunk.pairs


def characteristic(profiles: Profiles, _: Counts) -> Matcher:
    engine, words = profiles.engine, profiles.words
    meetings = places = None
    if CONCEPT_VALUE in profiles.table.tokens.codes.values():
        places = engine.constants(
            {"attribute": "int", "word": "int", "shift": "int", "mask": "bigint"},
            [(f.attribute, f.word, f.shift, f.mask) for f in incomplete_fields(profiles)],
        )
        meetings = engine.create(
            "relations/meetings", profiles=profiles.relation, places=places, words=words
        )
    return lambda chunk: engine.view(
        "relations/characteristic", **vars(chunk), words=words, places=places, meetings=meetings
    )


def dvt(profiles: Profiles, counts: Counts) -> Matcher:
    engine, fields = profiles.engine, incomplete_fields(profiles)
    factors = engine.create("degrees/dvt_factors", frequencies=counts.frequencies)

    def score(chunk: Chunk) -> str:
        pairs = agreement(profiles, chunk)
        for start in range(0, len(fields), _JOINS_PER_QUERY):
            pairs = engine.create(
                "degrees/dvt",
                pairs=pairs,
                profiles=chunk.profiles,
                fields=fields[start : start + _JOINS_PER_QUERY],
                factors=factors,
            )
        return pairs

    return score


def agreement(profiles: Profiles, chunk: Chunk) -> str:
    return profiles.engine.view(
        "degrees/agreement", **vars(chunk), words=profiles.words, attributes=len(profiles.fields)
    )


def incomplete_fields(profiles: Profiles) -> list[Field]:
    columns = zip(profiles.fields, profiles.table.attributes, strict=True)
    return [field for field, column in columns if column.missing]
