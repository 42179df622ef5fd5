"""How each relation but MDVT picks and scores pairs among the tolerant ones."""

from typing import Any

from rough_sql.core.counts import Counts
from rough_sql.core.join import PAIRS, Chunk, Join
from rough_sql.table.model import CONCEPT_VALUE

DEGREES = {**PAIRS, "log_degree": "double"}


class Matcher:
    """From tolerant pairs to a relation's own. As it stands, the tolerance relation."""

    def __init__(self, join: Join, counts: Counts) -> None:
        self.profiles, self.engine = join.profiles, join.profiles.engine
        self.incomplete = self.profiles.incomplete
        self.parameters: dict[str, Any] = {
            "words": self.profiles.words,
            "incomplete": self.incomplete,
        }

    def match(self, chunk: Chunk) -> str:
        """x, y and, if the relation is graded, log_degree. Pairs of degree 0 are left out."""
        return chunk.pairs

    def selves(self) -> str:
        """As `match`, for each profile paired with itself."""
        return self.with_themselves(self.profiles.rowset).pairs

    def with_themselves(self, profiles: str) -> Chunk:
        return Chunk(self.engine.view("core/join/selves", profiles=profiles), profiles)

    def agreement(self, pairs: str | None, profiles: str) -> str:
        """The degrees before any factor. With no pairs, those of the profiles with themselves."""
        given = {"pairs": pairs, "profiles": profiles, "attributes": len(self.profiles.fields)}
        return self.engine.create("mdvt/fast/agreement", **given, **self.parameters)


class ByTemplate(Matcher):
    """A relation that one query over `pairs` and `profiles` decides."""

    template: str

    def match(self, chunk: Chunk) -> str:
        return self.engine.view(self.template, **vars(chunk), **self.parameters)


class Limited(ByTemplate):
    template = "core/relations/limited"


class Similarity(ByTemplate):
    template = "core/relations/similarity"


class Characteristic(ByTemplate):
    template = "core/relations/characteristic"

    def __init__(self, join: Join, counts: Counts) -> None:
        super().__init__(join, counts)
        self.parameters["meetings"] = None
        if CONCEPT_VALUE in self.profiles.table.tokens.codes.values():
            self.parameters["places"] = self.profiles.places()
            self.parameters["meetings"] = self.engine.create(
                "core/relations/meetings", profiles=self.profiles.rowset, **self.parameters
            )


class Valued(ByTemplate):
    template = "core/relations/valued"

    def selves(self) -> str:
        return self.engine.store(self.match(self.with_themselves(self.profiles.rowset)))


class Dvt(Matcher):
    def __init__(self, join: Join, counts: Counts) -> None:
        super().__init__(join, counts)
        self._factors = self.engine.create(
            "mdvt/fast/dvt/factors_by_code", frequencies=counts.frequencies
        )

    def match(self, chunk: Chunk) -> str:
        pairs, fields = self.agreement(chunk.pairs, chunk.profiles), list(self.incomplete)
        for start in range(0, len(fields), self.engine.joins_per_query):
            self.engine.replace(
                pairs,
                "mdvt/fast/dvt/factors",
                pairs=pairs,
                profiles=chunk.profiles,
                fields=fields[start : start + self.engine.joins_per_query],
                factors=self._factors,
            )
        return pairs

    def selves(self) -> str:
        return self.match(self.with_themselves(self.profiles.rowset))
