"""Explanations against the oracle, from a table and from a saved analysis."""

import random
from math import prod

import duckdb
import numpy as np
import pytest
from oracle import GRADED, RELATIONS, Oracle, known
from tables import close, collected, load, random_table

import rough_sql
from rough_sql import InputError

PATIENTS = ("--decision", "diagnosis", "--id", "patient")


def check(explained, oracle, x):
    assert explained.summary()["threshold"] == (oracle.threshold and close(oracle.threshold))
    members = oracle.classes[x]
    assert [line["row"] - 1 for line in collected(explained.members)] == sorted(members)
    decision = oracle.decisions[x]
    rivals = {y for y in members if decision and oracle.decisions[y] not in (None, decision)}
    region = "unlabelled" if decision is None else "boundary" if rivals else "positive"
    assert (explained.region, explained.conflicts) == (region, len(rivals))
    assert {y.row - 1 for y in explained.compared if y.role == "conflict"} == rivals
    for other in explained.compared:
        y = other.row - 1
        pairs = list(zip(oracle.rows[x], oracle.rows[y], strict=True))
        assert [c.value for c in other.cells] == [v if known(v) else None for _, v in pairs]
        assert [c.differs for c in other.cells] == [known(u) != known(v) for u, v in pairs]
        if oracle.relation in GRADED:
            factors = [cell.factor for cell in other.cells]
            assert factors == [close(oracle.factor(x, y, b)) for b in oracle.attributes]
            assert other.degree == close(oracle.degrees[x][y])
            assert other.degree == close(prod(factors) * (other.agreement or 1))

    holes = [b for b in oracle.attributes if not known(oracle.rows[x][b])]
    for b, cell in zip(holes, explained.missing_cells, strict=True):
        expected = {value: close(p) for value, p in oracle.probabilities(x, b).items()}
        assert {c.value: c.probability for c in cell.candidates} == expected
        for candidate in cell.candidates:
            holders = [y for y in oracle.universe if oracle.rows[y][b] == candidate.value]
            alike = [y for y in holders if decision in (None, oracle.decisions[y])]
            assert candidate.donors == sum(oracle.tolerant(x, y) for y in alike)
            if cue := candidate.cue:
                a = oracle.used.index(int(cue.attribute[1:]))
                cued = [r[b] for r in oracle.rows if r[a] == oracle.rows[x][a] and known(r[b])]
                assert (cue.rows, cue.matching) == (len(cued), cued.count(candidate.value))


@pytest.mark.parametrize("relation", RELATIONS)
def test_every_relation_matches_the_oracle(relation):
    for seed in (1, 2, 3) if relation == "characteristic" else (RELATIONS.index(relation),):
        rows, decisions = random_table(seed, rows=18, attributes=3, values=3, kinds="?*-")
        oracle, table = Oracle(rows, decisions, relation), load(rows, decisions)
        for x in random.Random(seed).sample(oracle.universe, 4):
            explained = rough_sql.explain(
                table, row=x + 1, relation=relation, limit=100, method="none"
            )
            check(explained, oracle, x)


@pytest.mark.parametrize("seed", range(6))
def test_the_threshold_found_without_a_pass_is_exact(seed, monkeypatch):
    monkeypatch.setattr("rough_sql.core.threshold_search._FIRST_BATCHES", {"first": 1, "second": 1})
    rows, decisions = random_table(seed, rows=24, attributes=4, values=2)
    relation = GRADED[seed % 3]
    table = load(rows, decisions)
    explained = rough_sql.explain(table, row=1, relation=relation, limit=100, method="none")
    check(explained, Oracle(rows, decisions, relation), 0)


@pytest.mark.parametrize("relation", ["mdvt", "valued", "characteristic"])
def test_a_saved_analysis_explains_every_row(tmp_path, relation, monkeypatch):
    rows, decisions = random_table(5, rows=10, attributes=3, values=2, kinds="?*-")
    rows[-1] = ["?"] * 3
    rough_sql.analyze(load(rows, decisions), relation=relation).write(db=tmp_path / "r.duckdb")
    monkeypatch.delattr("rough_sql.tasks.explain.build_profiles")
    oracle = Oracle(rows, decisions, relation)
    for x in oracle.universe:
        check(rough_sql.explain(tmp_path / "r.duckdb", row=x + 1, limit=100), oracle, x)


def test_the_command_by_number_by_id_and_from_a_database(cli, patients):
    cli("analyze", patients, *PATIENTS, "--db", "r.duckdb")
    [verdict] = cli("query", "r.duckdb", "from regions where row = 171", "--json").json["rows"]
    fresh = cli("explain", patients, *PATIENTS, "--row", 171, "--json").json
    saved = cli("explain", "r.duckdb", *PATIENTS, "--row-id", "P171", "--json").json
    for field in ("region", "class_size", "membership"):
        assert fresh[field] == saved[field] == pytest.approx(verdict[field])
    assert saved["compared"][0]["row"] == fresh["compared"][0]["row"] == verdict["conflict_row"]

    filled = rough_sql.impute(patients, decision="diagnosis", id="patient").table.collect()
    assert fresh["fills"]
    for fill in fresh["fills"]:
        assert fill["value"] == str(filled[fill["attribute"]][170])
    text = cli("explain", "r.duckdb", "--row", 171).out
    assert text.startswith("Row 171 (P171) is in the boundary")
    assert f"= {verdict['conflict_degree']:.3g}" in text

    for options, message in [
        (["--row", 301], "300 rows"),
        (["--row-id", "P0'"], "No row has"),
        ([], "either --row"),
        (["--row", 1, "--relation", "dvt"], "saved analysis"),
    ]:
        refused = cli("explain", "r.duckdb", *options)
        assert refused.status == 2
        assert message in refused.err
    with duckdb.connect("r.duckdb") as connection:
        connection.execute("drop table rough_sql.coded_rows")
    assert "Save it again" in cli("explain", "r.duckdb", "--row", 1).err


def test_a_saved_concept_and_alpha_keep_their_regions(tmp_path):
    table = {"a": [1, 1, 1, 2], "n": [5, 6, 0, 0]}
    analysis = rough_sql.analyze(table, attributes="a", concept="n > 1", alpha=0.6)
    analysis.write(db=tmp_path / "r.duckdb")
    explained = rough_sql.explain(tmp_path / "r.duckdb", row=1)
    assert (explained.region, explained.conflicts) == ("positive", 1)
    assert "alpha 0.6" in str(explained)
    assert rough_sql.explain(table, attributes="a", concept="n > 1", row=1).region == "boundary"


def test_a_database_without_results_is_read_as_a_table(tmp_path):
    with duckdb.connect(tmp_path / "own.duckdb") as connection:
        connection.execute("create table t as from (values (7, 1, 'x'), (7, 1, 'y')) t(k, a, d)")
    options = {"decision": "d", "id": "k"}
    assert rough_sql.explain(tmp_path / "own.duckdb", row=2, **options).conflicts == 1
    with pytest.raises(InputError, match="Several rows"):
        rough_sql.explain(tmp_path / "own.duckdb", row_id=7, **options)


def test_threads_never_change_a_bit_of_a_degree():
    draws = np.random.default_rng(0)
    cells = np.where(draws.random((6, 40_000)) < 0.3, np.nan, draws.integers(0, 5, (6, 40_000)))
    cells[:, 0] = [1, *[np.nan] * 5]
    table = {f"a{i}": column for i, column in enumerate(cells)} | {"d": np.arange(40_000) % 2}
    one, four = (
        rough_sql.explain(
            table, decision="d", row=1, threshold=1e-9, method="none", threads=threads
        ).members.collect()
        for threads in (1, 4)
    )
    assert len(one) > 5000
    assert one.equals(four)


def test_explaining_many_rows_does_not_fill_the_engine(patients):
    table = rough_sql.load(patients, decision="diagnosis")
    before = table.engine.count("duckdb_tables()")
    explained = rough_sql.explain(table, row=1, method="mdvt")
    assert table.engine.count("duckdb_tables()") == before + 1
    assert explained.members.collect().height == explained.class_size


def test_an_id_may_be_a_url_with_a_token():
    pages = [f"https://example.org/page?token={letter}" for letter in "abc"]
    cells = {"page": pages, "size": ["s", "s", "l"], "d": ["yes", "no", "no"]}
    explained = rough_sql.explain(cells, decision="d", id="page", row_id=pages[1])
    assert explained.summary()["row"] == 2
