"""Values that a double cannot tell apart stay distinct."""

import random
from decimal import Decimal

import pyarrow as pa
import pytest
from reading import codes

import rough_sql
from rough_sql import load

NOON = 1_704_110_400 * 10**9
NEIGHBOURS = {
    "integers": [2**53, 2**53 + 1],
    "negative text": [str(-(2**64)), str(-(2**64) - 1)],
    "grouped": ["9,007,199,254,740,992", "9,007,199,254,740,993"],
    "large fractions": ["9007199254740993.25", "9007199254740993.3"],
    "decimals": [Decimal("0.10000000000000000001"), Decimal("0.10000000000000000002")],
    "decimal text": ["0.1", "0.10000000000000000001"],
    "decimal commas": ["0,10000000000000000001", "0,10000000000000000002"],
    "tiny": ["0", "1e-400"],
    "huge": ["1e400", "1e401"],
    "times": pa.array([NOON, NOON + 1], pa.timestamp("ns")),
    "zoned times": pa.array([NOON, NOON + 1], pa.timestamp("ns", "Europe/Paris")),
    "times of day": pa.array([1, 2], pa.time64("ns")),
    "time text": ["2024-01-01T12:00:00Z", "2024-01-01T13:00:00.000000001+01:00"],
    "far times": ["9000-01-01 12:00:00.000001", "9000-01-01 12:00:00.000002"],
    "written times": ["31/01/2024 12:00:00.000000001", "31/01/2024 12:00:00.000000002"],
}


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_neighbours_are_two_values(name):
    cells = pa.array(NEIGHBOURS[name]).take([0, 1, 0])
    table = load({"x": cells, "y": cells}, decision="y")
    for first, second, third in codes(table).values():
        assert first == third != second


def test_numbers_are_equal_when_their_decimals_are():
    rng = random.Random(0)
    numbers = [
        Decimal(sign * (10**digits + last)).scaleb(shift)
        for sign in (1, -1)
        for digits in (14, 15, 16, 22)
        for last in (0, 1, 10)
        for shift in (-20, 0, 3)
    ]
    cells = [format(n, rng.choice(["f", "e", "+.30f", ".30E"])) for n in numbers * 3]
    (coded,) = codes(load({"x": cells}, discretize="none")).values()
    assert len(set(zip(coded, numbers * 3, strict=True))) == len(set(coded)) == len(set(numbers))


def test_a_time_is_one_value_however_it_is_spelt():
    cells = ["2024-01-01 12:00:00.5", "2024-01-01T13:00:00.500000000+01:00"]
    assert codes(load({"x": cells})) == {"x": [1, 1]}


@pytest.mark.parametrize("name", ["decimals", "time text", "times"])
def test_a_saved_imputer_tells_them_apart(name):
    cells = pa.array(NEIGHBOURS[name])
    imputer = rough_sql.fit_imputer({"x": cells.take([0, 1] * 20), "y": ["p", "q"] * 20})
    batch = {"x": cells.take([0, 1, None]), "y": [None, None, "q"]}
    filled = rough_sql.impute(batch, model=imputer).table.collect()
    assert filled["y"].to_list() == ["p", "q", "q"]
    assert filled["x"].to_arrow()[2] == filled["x"].to_arrow()[1] != filled["x"].to_arrow()[0]


def test_a_domain_counts_a_neighbour_as_unseen():
    table = load({"x": [2**53, 1]}, domain={"x": [str(2**53), str(2**53 + 1)]})
    assert table.attributes[0].domain_size == 3
