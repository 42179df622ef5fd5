"""Faster ways to some relations' pairs than plain.py. MDVT's is in mdvt.py."""

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk
from rough_sql.core.profiles import Profiles
from rough_sql.core.relations.relation import Matcher, Relation


class Tolerance(Matcher):
    """The join finds just these pairs, so there is nothing left to test."""

    def match(self, chunk: Chunk) -> str:
        return chunk.pairs


class Valued(Matcher):
    def match(self, chunk: Chunk) -> str:
        return self.relation.view(
            self.engine, "fast_degrees", **vars(chunk), incomplete=self.profiles.incomplete
        )


class DataDriven(Matcher):
    """A degree starts as the agreement of Eq. 18, and the factors are then multiplied in."""

    def agreement(self, pairs: str | None, profiles: str) -> Chunk:
        """The degrees before any factor. With no pairs, those of the profiles with themselves."""
        degrees = self.engine.create(
            "mdvt/fast/agreement",
            pairs=pairs,
            profiles=profiles,
            attributes=len(self.profiles.fields),
            words=self.profiles.words,
        )
        return Chunk(degrees, profiles)


class Dvt(DataDriven):
    def __init__(self, relation: Relation, profiles: Profiles, counts: Counts) -> None:
        super().__init__(relation, profiles, counts)
        self._factors = self.engine.create(
            "mdvt/fast/dvt/factors_by_code", frequencies=counts.frequencies
        )

    def match(self, chunk: Chunk) -> str:
        return self._score(self.agreement(chunk.pairs, chunk.profiles), selves=False)

    def selves(self, profiles: str) -> str:
        return self._score(self.agreement(None, profiles), selves=True)

    def _score(self, chunk: Chunk, *, selves: bool) -> str:
        fields, step = list(self.profiles.incomplete), self.engine.joins_per_query
        for start in range(0, len(fields), step):
            self.engine.replace(
                chunk.pairs,
                "mdvt/fast/dvt/factors",
                **vars(chunk),
                fields=fields[start : start + step],
                factors=self._factors,
                selves=selves,
            )
        return chunk.pairs
