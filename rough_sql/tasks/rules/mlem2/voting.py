"""Classifying rows by the votes of the rules that they match, wholly or else in part."""

import math

from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.table import Table
from rough_sql.tasks.rules.mlem2.matching import ConditionBits
from rough_sql.tasks.rules.model import VOTE_SCALE, RuleSet

HALVINGS = {"lost": 1, "contradicted": 4}
"""How many times a vote is halved for each condition that a row does not meet."""
_RULE_SPAN = 2**22
"""Above every rule's number, so that a vote and its rule can share one integer."""
_BYTES_PER_ROW, _BYTES_PER_VOTE = 200, 50


class Voting:
    """The votes of MLEM2's rules on a coded table's rows. It is a `methods.Scoring`."""

    def __init__(self, table: Table, rule_set: RuleSet) -> None:
        engine, rules, sizes = table.engine, rule_set.rules, rule_set.sizes
        self._engine, self._rule_set = engine, rule_set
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
        self._shares = {concept: size / rule_set.rows for concept, size in sizes.items()}
        self._chunks = row_chunks(
            engine, table.row_ids, _BYTES_PER_ROW + _BYTES_PER_VOTE * len(sizes)
        )

    def predictions(self) -> str:
        """With two more columns, `prior` and `margin`: the terms of a Calibration."""
        engine, by_size, predictions = self._engine, self._rule_set.by_size, None
        concepts = engine.constants(
            {"concept": "int", "place": "int", "share": "double", "prior": "double"},
            [(c, place, self._shares[c], self._log_odds(c)) for place, c in enumerate(by_size)],
        )
        shared = {"rules": self._rules, "words": self._words, "rule_span": _RULE_SPAN}
        for done, chunk in enumerate(self._chunks, start=1):
            rows = chunk_of(engine, self._rows, chunk)
            votes = engine.create("tasks/rules/mlem2/complete_votes", rows=rows, **shared)
            unmatched = engine.create("tasks/rules/mlem2/unmatched", rows=rows, votes=votes)
            engine.append(
                votes, "tasks/rules/mlem2/partial_votes", rows=unmatched, **shared, **HALVINGS
            )
            predictions = engine.append(
                predictions,
                "tasks/rules/mlem2/predictions",
                rows=rows,
                votes=votes,
                concepts=concepts,
                commonest=by_size[0],
                calibration=self._rule_set.calibration,
                vote_scale=VOTE_SCALE,
                **shared,
            )
            engine.drop(votes, unmatched)
            engine.progress.advance(done / len(self._chunks))
        assert predictions is not None
        return predictions

    def probabilities(self) -> str:
        return self._engine.view(
            "tasks/rules/mlem2/probabilities", predictions=self.predictions(), shares=self._shares
        )

    def _log_odds(self, concept: int) -> float:
        """Half a row on each side keeps them finite."""
        size = self._rule_set.sizes[concept]
        return math.log((size + 0.5) / (self._rule_set.rows - size + 0.5))
