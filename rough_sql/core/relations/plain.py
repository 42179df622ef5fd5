"""Running a relation's SQL file as it stands: in `explain`, and where there is no faster way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rough_sql.core.counts import Agreements, Counts
from rough_sql.core.join import Chunk
from rough_sql.core.profiles import Field, Profiles, by_word, places
from rough_sql.core.relations.relation import Matcher, Relation
from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE, Shards


class CrispTest:
    """Which tolerant pairs a crisp relation keeps."""

    def __init__(self, engine: Engine, relation: Relation, fields: Sequence[Field]) -> None:
        self._engine, self._relation, self._words = engine, relation, by_word(fields)
        self._places: str | None = None
        self._shared_blocks: str | None = None

    def allow_concept_values(
        self, fields: Sequence[Field], profiles: str, shards: Shards = WHOLE
    ) -> None:
        """Work out from a whole table what an attribute-concept value in these fields matches."""
        engine = self._engine
        self._places = places(engine, fields)
        given = {"profiles": profiles, "places": self._places, "words": self._words}
        own = self._relation.view(engine, "codes_by_class", **given)
        codes = engine.gather(shards, "engine/copy", rowset=own)
        self._shared_blocks = engine.store(
            self._relation.view(engine, "shared_blocks", codes=codes)
        )

    def kept(self, chunk: Chunk) -> str:
        """A view of x and y."""
        return self._engine.view(
            "core/matching/crisp",
            relation=self._relation,
            **vars(chunk),
            words=self._words,
            places=self._places,
            shared_blocks=self._shared_blocks,
        )


@dataclass(frozen=True)
class Equations:
    """Eq. 15 to 18, as views over tolerant `pairs` (x, y) and their rows' `cells`."""

    engine: Engine
    relation: Relation
    domain_sizes: Mapping[int, int]
    """By attribute."""
    frequencies: str
    agreements: Agreements

    def probabilities(self, cells: str) -> str:
        """row_id, attribute, code, probability. MDVT's, unless the relation has its own."""
        if not self.relation.data_driven:
            return self.agreements.probabilities(cells, self.frequencies)
        given = {"frequencies": self.frequencies, "agreements": self.agreements.sums(cells)}
        return self.relation.view(self.engine, "probabilities", cells=cells, **given)

    def factors(self, pairs: str, cells: str) -> str:
        """x, y, attribute, factor"""
        engine, given = self.engine, {"pairs": pairs, "cells": cells}
        if self.relation.data_driven:
            return engine.view("mdvt/eq16_factor", probabilities=self.probabilities(cells), **given)
        domains = engine.constants(
            {"attribute": "int", "domain_size": "int"}, list(self.domain_sizes.items())
        )
        return engine.view(
            "core/matching/factors", relation=self.relation, domains=domains, **given
        )

    def degrees(self, pairs: str, cells: str, factors: str) -> str:
        """x, y, log_degree"""
        agreements = None
        if self.relation.data_driven:
            agreements = self.engine.view(
                "mdvt/eq18_agreement", pairs=pairs, cells=cells, attributes=len(self.domain_sizes)
            )
        return self.engine.view("mdvt/eq17_degree", factors=factors, agreements=agreements)


class Crisp(Matcher):
    def __init__(self, relation: Relation, profiles: Profiles, counts: Counts) -> None:
        super().__init__(relation, profiles, counts)
        self._test = CrispTest(self.engine, relation, profiles.fields)
        if profiles.has_concept_values:
            self._test.allow_concept_values(
                list(profiles.incomplete), profiles.rowset, profiles.shards
            )

    def match(self, chunk: Chunk) -> str:
        return self._test.kept(chunk)


class Graded(Matcher):
    def __init__(self, relation: Relation, profiles: Profiles, counts: Counts) -> None:
        super().__init__(relation, profiles, counts)
        sizes = {column.index: column.domain_size for column in profiles.table.attributes}
        self._equations = Equations(
            self.engine, relation, sizes, counts.frequencies, counts.agreements
        )

    def match(self, chunk: Chunk) -> str:
        cells = self.engine.create(
            "core/matching/cells", profiles=chunk.profiles, fields=self.profiles.fields
        )
        factors = self._equations.factors(chunk.pairs, cells)
        degrees = self.engine.store(self._equations.degrees(chunk.pairs, cells, factors))
        self.engine.drop(cells)
        return degrees
