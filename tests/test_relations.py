"""A relation is one entry and one SQL file, and each tuned form agrees with the plain one."""

from dataclasses import replace
from fractions import Fraction
from math import prod
from pathlib import Path

import oracle
import pytest
import tables
import test_explain
import test_reducts
from oracle import Oracle, known
from tables import check_analysis, check_pairs, close, collected, load, random_table

import rough_sql
from rough_sql.core.relations import RELATIONS, Relation, mdvt
from rough_sql.engine import templates

# One for each of the four ways in docs/architecture.md. Their files are in fixtures/sql/.
TOYS = [
    Relation("alike"),
    Relation("within", symmetric=False, by_attribute=True),
    Relation("halved", graded=True, monotone=True),
    Relation("squared", graded=True, data_driven=True),
]


class ToyOracle(Oracle):
    def related(self, x, y):
        pairs = list(zip(self.rows[x], self.rows[y], strict=True))
        if self.relation == "alike":
            return self.tolerant(x, y) and sum(known(u) != known(v) for u, v in pairs) <= 1
        if self.relation == "within":
            return all(u == v for u, v in pairs if known(v))
        return super().related(x, y)

    def factor(self, x, y, b):
        missing = 2 - known(self.rows[x][b]) - known(self.rows[y][b])
        if self.relation == "halved" and missing:
            return Fraction(1, 2 if missing == 1 else len(self.values(b)))
        return super().factor(x, y, b)

    def degree(self, x, y):
        if self.relation == "halved":
            return prod(self.factor(x, y, b) for b in self.attributes)
        return super().degree(x, y)

    def probabilities(self, x, b):
        if self.relation != "squared":
            return super().probabilities(x, b)
        squares = {v: self.frequency(b, v) ** 2 for v in self.values(b)}
        return {v: square / sum(squares.values()) for v, square in squares.items()}


@pytest.fixture(params=TOYS, ids=lambda toy: toy.name)
def toy(request, monkeypatch):
    """Adds a relation to the product, as an entry and a file, and teaches it to the checks."""
    relation = request.param
    monkeypatch.setitem(RELATIONS, relation.name, relation)
    loader = templates._environment().loader
    folder = Path(__file__).parent / "fixtures" / "sql"
    monkeypatch.setattr(loader, "searchpath", [*loader.searchpath, str(folder)])

    for module in (oracle, tables, test_explain) if relation.graded else ():
        monkeypatch.setattr(module, "GRADED", [relation.name])
    monkeypatch.setattr(tables, "SYMMETRIC", [relation.name] if relation.symmetric else [])
    monkeypatch.setattr(test_reducts, "Oracle", ToyOracle)
    return relation.name


def test_a_new_relation_is_analyzed_paired_explained_and_reported(toy, tmp_path):
    rows, decisions = random_table(4, rows=18, attributes=3, values=2)
    expected, table = ToyOracle(rows, decisions, toy), load(rows, decisions)
    # On this table, no built-in crisp relation could pass for the toy.
    assert all(expected.classes != Oracle(rows, decisions, r).classes for r in oracle.RELATIONS[:4])

    analysis = rough_sql.analyze(table, relation=toy)
    check_analysis(analysis, expected)
    check_pairs(rough_sql.pairs(table, relation=toy).frame, expected)
    assert rough_sql.plan(table, relation=toy).seconds > 0

    analysis.write(db=tmp_path / "r.duckdb")
    for x in range(0, len(rows), 6):
        fresh = rough_sql.explain(table, row=x + 1, relation=toy, limit=100, method="none")
        test_explain.check(fresh, expected, x)
        saved = rough_sql.explain(tmp_path / "r.duckdb", row=x + 2, limit=100)
        test_explain.check(saved, expected, x + 1)

    report = rough_sql.report(table, relation=toy, reduct=False)
    assert report.conflicts
    for own, rival in report.conflicts:
        assert rival.row - 1 in expected.classes[own.row - 1]
        assert decisions[rival.row - 1] not in (None, decisions[own.row - 1])
    assert toy in report.html


def test_a_new_relation_has_reducts(toy):
    rows, decisions = test_reducts.learnable_table(2, attributes=4, kinds="?")
    found = rough_sql.reduct(load(rows, decisions), relation=toy, all_reducts=True)
    assert 0 < len(found.reduct) < 4
    test_reducts.BruteForce(rows, decisions, toy).check(found)


@pytest.mark.parametrize(
    ("name", "tuning"),
    [
        *((name, {}) for name, relation in RELATIONS.items() if relation.fast_matcher),
        pytest.param("mdvt", {"NARROW_UP_TO": 2}, id="mdvt-broad"),
        pytest.param("mdvt", {"_MOST_LOOKUPS": 2, "_BATCH_ATTRIBUTES": 4}, id="mdvt-wide"),
    ],
)
def test_the_tuned_forms_give_the_plain_degrees(monkeypatch, name, tuning):
    for constant, value in tuning.items():
        monkeypatch.setattr(mdvt, constant, value)
    table = load(*random_table(5, rows=120, attributes=9, values=3))
    tuned = rough_sql.analyze(table, relation=name)
    monkeypatch.setitem(RELATIONS, name, replace(RELATIONS[name], fast_matcher=None))
    plain = rough_sql.analyze(table, relation=name)

    expected = [{**pair, "degree": close(pair["degree"])} for pair in collected(plain.pairs)]
    assert len(expected) > 50
    assert collected(tuned.pairs) == expected
    assert tuned.threshold == (plain.threshold and close(plain.threshold))


def test_the_imputer_has_the_plain_probabilities():
    table = load(*random_table(5, rows=40, attributes=9, values=3))

    def by_cell(frame, column):
        return {(c["row"], c["attribute"], c["value"]): c[column] for c in collected(frame)}

    plain = by_cell(rough_sql.analyze(table).cell_probabilities, "probability")
    assert len(plain) > 50
    assert by_cell(rough_sql.impute(table, method="mdvt").cells, "degree") == plain
