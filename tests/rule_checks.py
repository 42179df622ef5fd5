"""Checking rules and predictions by brute force, from the JSON that users get."""

import math
from collections import Counter
from fractions import Fraction

import duckdb
from oracle import DO_NOT_CARE, Oracle, known

import rough_sql


def predictions(model, source, **options):
    return (
        rough_sql.classify(model, source, **options).predictions.collect()["prediction"].to_list()
    )


def by_sql(model, frame, dialect="duckdb"):
    numbered = "(select *, row_number() over () as n from frame)"
    query = f"select {model.sql(dialect)} from {numbered} order by n"
    return [prediction for (prediction,) in duckdb.connect().execute(query).fetchall()]


def holds(condition, value):
    if condition["operator"] == "=":
        return type(condition["value"])(value) == condition["value"]
    return (float(value) <= condition["value"]) == (condition["operator"] == "<=")


class Truth:
    """A table's blocks and approximations. Its attributes are called a0, a1, ..."""

    def __init__(self, rows, decisions):
        self.oracle = oracle = Oracle(rows, decisions, "characteristic")
        self.concepts = {d: oracle.concept(d) for d in set(decisions) - {None}}
        self.lower, self.upper = {}, {}
        for decision, concept in self.concepts.items():
            self.lower[decision], self.upper[decision] = oracle.approximations(concept, "concept")

    def block(self, conditions):
        oracle, rows = self.oracle, set(self.oracle.labelled)
        for condition in conditions:
            b = oracle.used.index(int(condition["attribute"][1:]))
            rows &= set().union(
                *(oracle.block(b, v) for v in oracle.values(b) if holds(condition, v))
            )
        return rows

    def check(self, summary):
        """Every figure and every kind is true. Returns the rows covered, by kind and decision."""
        covered = {kind: {d: set() for d in self.concepts} for kind in ("certain", "possible")}
        for rule in summary["rules"]:
            decision, block = rule["decision"], self.block(rule["conditions"])
            support = len(block & self.concepts[decision])
            assert (rule["support"], rule["matched"]) == (support, len(block))
            assert rule["confidence"] == support / len(block) > 0
            assert rule["coverage"] == support / len(self.concepts[decision])
            is_certain, is_possible = block <= self.lower[decision], block <= self.upper[decision]
            kind = "certain" if is_certain else "possible" if is_possible else "approximate"
            assert rule["kind"] == kind
            if is_certain:
                assert block <= self.concepts[decision]
                covered["certain"][decision] |= block
            if is_possible:
                covered["possible"][decision] |= block
        assert summary["concepts"] == [
            {
                "decision": d,
                "size": len(self.concepts[d]),
                "lower": len(self.lower[d]),
                "lower_covered": len(covered["certain"][d]),
                "upper": len(self.upper[d]),
                "upper_covered": len(covered["possible"][d]),
            }
            for d in sorted(self.concepts)
        ]
        return covered

    def check_minimal(self, rules, goals):
        """No condition and no rule can be dropped."""
        for rule in rules:
            conditions, goal = rule["conditions"], goals[rule["decision"]]
            for dropped in conditions if len(conditions) > 1 else ():
                assert not self.block([c for c in conditions if c is not dropped]) <= goal
            others = [r for r in rules if r is not rule and r["decision"] == rule["decision"]]
            assert self.block(conditions).difference(*(self.block(r["conditions"]) for r in others))


def predict_by_votes(model, row):
    """The prediction, confidence, match and rule for a dict of cells, by their definition."""
    has_kinds = {a["name"]: a["has_kinds"] for a in model["attributes"]}

    def halvings(condition):
        cell = row[condition["attribute"]]
        if known(cell):
            return 0 if holds(condition, cell) else 4
        return int(not (cell == DO_NOT_CARE and has_kinds[condition["attribute"]]))

    complete, partial = [], []
    for rule in model["rules"]:
        costs = list(map(halvings, rule["conditions"]))
        odds = Fraction(rule["support"] + 1, rule["matched"] - rule["support"] + 1)
        vote = int(odds * 2**16) >> sum(costs)
        if vote and 0 in costs:
            (partial if any(costs) else complete).append((vote, rule))
    sizes = {concept["decision"]: concept["size"] for concept in model["concepts"]}
    votes = Counter()
    for vote, rule in complete or partial:
        votes[rule["decision"]] += vote
    winner = max(sizes, key=lambda decision: (votes[decision], sizes[decision]))
    prior = math.log((sizes[winner] + 0.5) / (sum(sizes.values()) - sizes[winner] + 0.5))
    margin = math.log((votes[winner] + 2**16) / (votes.total() - votes[winner] + 2**16))
    terms = model["calibration"]
    log_odds = terms["intercept"] + terms["prior"] * prior + terms["margin"] * margin
    confidence = 1 / (1 + math.exp(-log_odds))
    if not votes:
        return winner, confidence, "none", None
    own = [cast for cast in complete or partial if cast[1]["decision"] == winner]
    _, rule = max(own, key=lambda cast: cast[0])
    return winner, confidence, "complete" if complete else "partial", rule["rule"]


def meets(row, conditions):
    """Whether a dict of typed cells, with None for a missing one, meets additive conditions."""

    def test(condition):
        cell, value = row[condition["attribute"]], condition["value"]
        if cell is None or value is None:
            return condition["operator"] == ("is missing" if cell is None else "is known")
        outcomes = {"=": cell == value, "!=": cell != value, "<=": cell <= value, ">": cell > value}
        return outcomes[condition["operator"]]

    return all(map(test, conditions))


def predict_by_weights(model, row):
    """The prediction, confidence, match, rule and reasons of an additive model."""
    met = [rule for rule in model["rules"] if meets(row, rule["conditions"])]
    scores = {
        concept["decision"]: round(concept["prior"] + sum(rule["weights"][d] for rule in met), 4)
        for d, concept in enumerate(model["concepts"])
    }
    sizes = {concept["decision"]: concept["size"] for concept in model["concepts"]}
    winner = max(sizes, key=lambda decision: (scores[decision], sizes[decision]))
    odds = {decision: math.exp(score / model["temperature"]) for decision, score in scores.items()}
    own = sorted((rule for rule in met if rule["decision"] == winner), key=lambda r: -r["weight"])
    return (
        winner,
        odds[winner] / sum(odds.values()),
        "complete" if met else "none",
        own[0]["rule"] if own else None,
        "; ".join(rule["text"] for rule in own[:3]),
    )
