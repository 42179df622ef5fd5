"""Classifying rows by the votes of the rules that they match, wholly or else in part."""

from collections.abc import Iterator, Mapping, Sequence

from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.table import Table
from rough_sql.tasks.rules.mlem2.matching import ConditionBits
from rough_sql.tasks.rules.model import Rule

MATCHES = ("complete", "partial", "none")
HALVINGS = {"lost": 1, "contradicted": 4}
"""How many times a vote is halved for each condition that a row does not meet."""
_RULE_SPAN = 2**22
"""Above every rule's number, so that a vote and its rule can share one integer."""
_BYTES_PER_ROW, _BYTES_PER_VOTE = 200, 50


class Voting:
    """The votes of rules on a coded table's rows. `sizes` has each concept's training rows."""

    def __init__(self, table: Table, rules: Sequence[Rule], sizes: Mapping[int, int]) -> None:
        self._engine = engine = table.engine
        bits = ConditionBits(engine, rules)
        self._words = bits.words
        self._rows = engine.store(
            bits.of_rows(table.coded_with_kinds, table.attributes, ["row_id"])
        )
        self._rules = bits.of_rules(
            vote=("bigint", [rule.vote for rule in rules]),
            confidence=("double", [rule.confidence for rule in rules]),
            length=("int", [len(rule.conditions) for rule in rules]),
        )
        total = sum(sizes.values())
        self._concepts = [(c, place, sizes[c] / total) for place, c in enumerate(by_size(sizes))]
        self._chunks = row_chunks(engine, table.rows, _BYTES_PER_ROW + _BYTES_PER_VOTE * len(sizes))

    def predictions(self) -> str:
        """A table of row_id, concept, confidence, rule and matched."""
        predictions = None
        commonest, _, commonest_share = self._concepts[0]
        concepts = self._engine.constants(
            {"concept": "int", "place": "int", "share": "double"}, self._concepts
        )
        for rows, votes in self.votes():
            predictions = self._engine.append(
                predictions,
                "tasks/rules/mlem2/predictions",
                rows=rows,
                votes=votes,
                rules=self._rules,
                concepts=concepts,
                commonest=commonest,
                commonest_share=commonest_share,
                words=self._words,
                rule_span=_RULE_SPAN,
            )
        assert predictions is not None
        return predictions

    def votes(self) -> Iterator[tuple[str, str]]:
        """For each chunk, its rows and a table of row_id, concept, votes and strongest."""
        engine = self._engine
        for done, chunk in enumerate(self._chunks, start=1):
            rows = chunk_of(engine, self._rows, chunk)
            shared = {"rules": self._rules, "words": self._words, "rule_span": _RULE_SPAN}
            votes = engine.create("tasks/rules/mlem2/complete_votes", rows=rows, **shared)
            unmatched = engine.create("tasks/rules/mlem2/unmatched", rows=rows, votes=votes)
            engine.append(
                votes, "tasks/rules/mlem2/partial_votes", rows=unmatched, **shared, **HALVINGS
            )
            yield rows, votes
            engine.drop(votes, unmatched)
            engine.progress.advance(done / len(self._chunks))


def by_size(sizes: Mapping[int, int]) -> list[int]:
    """The concepts in the order in which they win ties."""
    return sorted(sizes, key=lambda concept: (-sizes[concept], concept))
