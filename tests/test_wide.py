"""Tables with more attributes than rows, whose Eq. 14 is summed over pairs of rows."""

import random

import pytest
import test_explain
from oracle import Oracle
from tables import check_analysis, check_pairs, close, collected, load, missing_cells

import rough_sql
from rough_sql.core.counts import Counts


def wide_table(seed, rows=9, attributes=14):
    """Copies of three rows with cells hidden, so that many pairs are tolerant."""
    rng = random.Random(seed)
    originals = [[f"v{rng.randrange(3)}" for _ in range(attributes)] for _ in range(3)]
    copies = [
        ["?" if rng.random() < 0.3 else value for value in rng.choice(originals)]
        for _ in range(rows - 3)
    ]
    table = [*originals[:2], *copies, copies[0]]
    return table, [rng.choice("pq") for _ in table]


@pytest.fixture(autouse=True)
def no_cooccurrences(monkeypatch):
    """A wide table has too many to count, so any job that asks for them fails here."""
    monkeypatch.delattr(Counts, "cooccurrences")


@pytest.mark.parametrize(
    ("relation", "options"),
    [("mdvt", {}), ("mdvt", {"chunk_size": 3}), ("mdvt", {"join": "bitmap"}), ("dvt", {})],
)
def test_the_analysis_is_the_oracles(relation, options):
    rows, decisions = wide_table(len(str(options)))
    oracle = Oracle(rows, decisions, relation)
    analysis = rough_sql.analyze(load(rows, decisions, **options), relation=relation)
    check_analysis(analysis, oracle)
    check_pairs(analysis.pairs, oracle)


def test_explain_does_not_fit_hundreds_of_columns_unasked():
    rows = [["u"] * 201, ["v"] * 201, ["u"] * 200 + ["?"]]
    explained = rough_sql.explain(load(rows, list("pqp")), row=3)
    assert not explained.fills and "pass --method ensemble" in explained.notices[-1]


def test_probabilities_and_explanations_fresh_and_saved(tmp_path):
    rows, decisions = wide_table(1)
    oracle, table, db = Oracle(rows, decisions), load(rows, decisions), tmp_path / "r.duckdb"
    analysis = rough_sql.analyze(table)
    analysis.write(db=db)
    expected = [
        (x + 1, f"a{b}", v, close(oracle.influence_weight(x, b, v)), close(p))
        for x, b in missing_cells(oracle)
        for v, p in oracle.probabilities(x, b).items()
    ]
    assert [tuple(line.values()) for line in collected(analysis.cell_probabilities)] == expected
    saved = rough_sql.query(db, "from cell_probabilities")
    assert saved.frame.collect().rows() == expected

    fresh = rough_sql.explain(table, row=4, limit=100, method="none")
    assert any(c.cue for cell in fresh.missing_cells for c in cell.candidates)
    test_explain.check(fresh, oracle, 3)
    test_explain.check(rough_sql.explain(db, row=5, limit=100), oracle, 4)


def test_a_very_wide_table_is_filled_from_the_nearest_columns(monkeypatch):
    monkeypatch.setattr("rough_sql.tasks.impute.ensemble.fitting._VERY_WIDE_FROM", 20)
    rng, rows = random.Random(0), range(40)
    twins = [[rng.choice("pqr") for _ in rows] for _ in range(25)]
    whole = {f"a{n:02}": twins[n // 2] for n in range(50)}
    holes = {name: [None] * 4 + whole[name][4:] for name in ("a10", "a21", "a32")}
    filled = rough_sql.impute(whole | holes).table.collect()
    assert filled.to_dict(as_series=False) == whole
