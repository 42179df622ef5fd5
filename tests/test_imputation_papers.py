import random

import imputation_oracle
import pytest
from imputation_oracle import WIDTH
from oracle import known
from tables import as_columns, close, random_table

import rough_sql
from rough_sql import InputError
from rough_sql.core import related_pairs
from rough_sql.tasks.impute import mdvt
from rough_sql.tasks.impute.rough import donors

# Nelwamondo and Marwala, Rough Sets Computations to Impute Missing Data, Table 1.
TABLE_1 = """x1,x2,x3,D
1,1,0.2,B
1,2,0.3,A
0,1,0.3,B
?,?,0.3,A
0,3,0.4,A
0,2,0.2,B
1,4,?,A
"""


@pytest.fixture
def table_1(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE_1)
    return tmp_path / "table.csv"


def test_table_1(table_1):
    result = rough_sql.impute(table_1, decision="D", method="rough")
    assert result.cells.collect().rows() == [
        (4, "x1", "1", 1, True, "lower"),
        (4, "x2", "2", 1, True, "lower"),
        (7, "x3", "0.3", 2 / 3, True, "rough"),
        (7, "x3", "0.4", 1 / 3, False, "rough"),
    ]


def test_the_command_can_leave_rough_cells(cli, table_1, tmp_path):
    options = ["--method", "rough", "--leave-rough", "--weights", "uniform", "--cells", "cells.csv"]
    run = cli("impute", table_1, "--decision", "D", "--out", "out.csv", "--json", *options)
    assert (run.json["filled"], run.json["unfilled"]) == (2, 1)
    assert (tmp_path / "out.csv").read_text() == TABLE_1.replace("?,?", "1,2")
    assert (tmp_path / "cells.csv").read_text().splitlines()[-2:] == [
        "7,x3,0.3,0.5,false,rough",
        "7,x3,0.4,0.5,false,rough",
    ]


def test_the_families_of_table_1(table_1):
    members = rough_sql.families(table_1, decision="D", domain={"x2": [1, 2, 3, 4, 5]}).collect()
    classes = members.group_by("attribute", "class", "value", maintain_order=True).agg("row")
    assert classes.drop("class").rows() == [
        ("x1", "0", [3, 4, 5, 6]),
        ("x1", "1", [1, 2, 4, 7]),
        ("x2", "1", [1, 3, 4]),
        ("x2", "2", [2, 4, 6]),
        ("x2", "3", [4, 5]),
        ("x2", "4", [4, 7]),
        ("x2", None, [4]),
        ("x3", "0.2", [1, 6, 7]),
        ("x3", "0.3", [2, 3, 4, 7]),
        ("x3", "0.4", [5, 7]),
    ]
    possible = {(a, row, degree) for a, _, _, row, degree in members.rows() if degree < 1}
    assert possible == {("x1", 4, 1 / 2), ("x2", 4, 1 / 5), ("x3", 7, 1 / 3)}


def test_the_indiscernible_pairs_of_table_1(table_1):
    pairs = rough_sql.pairs(table_1, attributes="x1", relation="tolerance").frame.collect()
    expected = "12 14 17 24 27 34 35 36 45 46 47 56"
    assert [f"{x}{y}" for x, y, _ in pairs.rows()] == expected.split()


def table_for(seed, numbers=0, **shape):
    """A random table whose first columns hold numbers, to be cut into intervals."""
    rng, (rows, decisions) = random.Random(seed), random_table(seed, **shape)

    def cell(b, value):
        if not known(value):
            return None
        return int(value[1:]) * WIDTH + rng.randrange(WIDTH) if b < numbers else value

    return [[cell(b, value) for b, value in enumerate(row)] for row in rows], decisions


def check(expected, rows, decisions, rows_of=lambda frame: frame.collect().rows(), **options):
    columns = as_columns(rows, decisions)
    attributes = list(columns)[:-1]
    cuts = {
        name: [step * WIDTH - 0.5 for step in range(1, 5)]
        for name in attributes
        if isinstance(columns[name][0], int)
    }
    decision = "d" if any(decisions) else None
    result = rough_sql.impute(
        columns, decision=decision, attributes=attributes, cuts=cuts, **options
    )
    found = {}
    for row, name, value, degree, chosen, basis in rows_of(result.cells):
        found.setdefault((row - 1, int(name[1:])), {})[value] = (degree, chosen, basis)
    listed = None if options.get("audit", True) else 1
    left = "rough" if options.get("leave_rough") else None
    assert found == {
        hole: {
            str(value): (close(degree), not place and basis != left, basis)
            for place, (value, degree, basis) in enumerate(candidates[:listed])
        }
        for hole, candidates in expected.items()
    }
    filled = [list(row) for row in rows]
    for (x, b), [(value, _, basis), *_] in expected.items():
        filled[x][b] = None if basis == left else value
    assert [list(row[:-1]) for row in rows_of(result.table)] == filled


@pytest.mark.parametrize("seed", range(12))
def test_rough_agrees_with_brute_force(seed):
    rows, decisions = table_for(seed, numbers=seed % 3, rows=25, attributes=2 + seed % 5)
    decisions = decisions if seed % 6 else [None] * len(rows)
    uniform = seed % 4 == 1
    check(
        imputation_oracle.rough(rows, decisions, uniform),
        rows,
        decisions,
        method="rough",
        weights="uniform" if uniform else "probabilistic",
        leave_rough=seed % 4 == 2,
        audit=seed % 4 != 3,
    )


@pytest.mark.parametrize("seed", range(10))
def test_mdvt_agrees_with_brute_force(seed):
    rows, decisions = table_for(seed, numbers=seed % 3)
    expected = imputation_oracle.mdvt(rows, decisions, use_decision := seed % 2 == 1)
    check(expected, rows, decisions, method="mdvt", audit=seed < 5, use_decision=use_decision)


@pytest.mark.parametrize("seed", range(3))
def test_mdvt_finds_the_best_of_many_values_a_tier_at_a_time(seed, monkeypatch):
    """The values are about as frequent as each other, so ties and late winners are common."""
    monkeypatch.setattr(mdvt, "_FIRST_TIER", 1)
    rng = random.Random(seed)
    rows = [
        [None if rng.random() < 0.2 else f"v{rng.randrange(size)}" for size in (12, 9, 3)]
        for _ in range(60)
    ]
    rows, decisions = [["v0"] * 3, *rows, [None] * 3], ["p"] * 62
    check(imputation_oracle.mdvt(rows, decisions), rows, decisions, method="mdvt", audit=False)


@pytest.mark.parametrize(("method", "audit"), [("rough", True), ("mdvt", True), ("mdvt", False)])
def test_a_wide_table_of_words_and_numbers(method, audit):
    rows, decisions = table_for(3, numbers=4, rows=7, attributes=9, values=3)
    expected = getattr(imputation_oracle, method)(rows, decisions)
    assert len(expected) > 5
    check(expected, rows, decisions, method=method, audit=audit)


@pytest.mark.parametrize("method", ["rough", "mdvt"])
def test_attributes_in_several_words(method):
    rng = random.Random(1)
    kinds = [[f"v{rng.randrange(9)}" for _ in range(24)] for _ in range(9)]
    rows = kinds + [[None if rng.random() < 0.1 else v for v in kind] for kind in kinds]
    decisions = ["p"] * len(rows)
    check(getattr(imputation_oracle, method)(rows, decisions), rows, decisions, method=method)


@pytest.mark.parametrize("tests_per_pair", [0, 1000])
def test_pairs_too_many_to_store_give_the_same_fills(tests_per_pair, monkeypatch):
    """Each round joins again, or tests its changed rows, in batches, against all."""
    monkeypatch.setattr(related_pairs, "_MOST_STORED_PAIRS", 0)
    monkeypatch.setattr(donors, "_TESTS_PER_PAIR", tests_per_pair)
    monkeypatch.setattr(donors, "_BYTES_PER_PAIR", 200_000)
    rows, decisions = table_for(5, numbers=1, rows=40, attributes=5, values=3)
    expected = imputation_oracle.rough(rows, decisions)
    assert {candidates[0][2] for candidates in expected.values()} == {"lower", "upper", "rough"}
    options = {"memory_limit": "50MB", "chunk_size": 16, "threads": 1}
    check(expected, rows, decisions, method="rough", **options)


@pytest.mark.parametrize("method", ["rough", "mdvt"])
def test_a_complete_table_comes_back_as_it_is(method):
    table = {"a": ["u", "v"], "b": ["u", "u"]}
    assert rough_sql.impute(table, method=method).table.collect().to_dict(as_series=False) == table


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"leave_rough": True}, "need --method rough"),
        ({"method": "mdvt", "weights": "uniform"}, "need --method rough"),
        ({"method": "rough", "weights": "equal"}, "--weights cannot be"),
    ],
)
def test_rough_options_are_checked(options, message):
    with pytest.raises(InputError, match=message):
        rough_sql.impute({"a": ["u", None]}, **options)
