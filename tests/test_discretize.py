import math
import random
from collections import Counter
from datetime import date, timedelta

import pytest
from reading import attribute, codes, labels, refusal

from rough_sql import load


def test_only_more_than_twenty_values_are_cut():
    columns = {"few": [*range(20), 0], "many": list(range(21))}
    assert [column.size for column in load(columns, bins=3).attributes] == [20, 3]
    assert attribute(load(columns, categorical="many"), "many").size == 21
    assert attribute(load(columns, discretize="none"), "many").size == 21


def test_quantiles_cut_a_column_of_mostly_zeros():
    assert labels(load({"a": [0] * 970 + list(range(1, 31))}), "a") == ["(-inf, 0]", "(0, inf)"]


def test_a_cut_outside_the_calendar_still_has_a_label():
    table = load({"a": [f"0000-01-{day:02}" for day in range(1, 29)]}, bins=2)
    assert labels(table, "a")[0] == "(-inf, 0001-01-01]"


def test_equal_widths_pass_over_infinities():
    numbers = [n / 100 for n in range(10, 51)] + [math.inf, -math.inf]
    table = load({"a": numbers}, discretize="width", bins=4)
    assert attribute(table, "a").cuts == (0.2, 0.3, 0.4)
    assert codes(table)["a"] == [1] * 11 + [2] * 10 + [3] * 10 + [4] * 10 + [4, 1]


def test_given_cuts_apply_to_any_column_of_numbers_or_dates():
    days = [date(2024, 1, 1) + timedelta(n) for n in range(4)]
    columns = {"n": [1, 2, None, 70], "day": days, "t": list("abab")}
    table = load(columns, cuts={"N": ["65", 1, 18], "day": ["2024-01-02"]}, discretize="none")
    assert codes(table) == {"n": [1, 2, 0, 4], "day": [1, 1, 2, 2], "t": [1, 2, 1, 2]}
    assert labels(table, "n") == ["(-inf, 1]", "(1, 18]", "(18, 65]", "(65, inf)"]
    assert "is read as text" in refusal(columns, cuts={"t": [1]})
    assert "numbers" in refusal(columns, cuts={"n": ["x"]})
    assert "dates such as" in refusal(columns, cuts={"day": ["soon"]})
    assert "--decision" in refusal(columns, discretize="mdl")
    assert "--bins" in refusal(columns, bins=1)


def entropy(rows):
    shares = [count / len(rows) for count in Counter(label for _, label in rows).values()]
    return -sum(share * math.log2(share) for share in shares)


def fayyad_irani(rows):
    """The cuts of sorted (value, class) pairs, straight from the definition."""
    n = len(rows)
    splits = [(rows[:i], rows[i:]) for i in range(1, n) if rows[i - 1][0] < rows[i][0]]
    if not splits:
        return []

    def remaining(split):
        return round(sum(len(side) * entropy(side) for side in split) / n, 9)

    left, right = min(splits, key=remaining)
    k, k_left, k_right = (len({label for _, label in side}) for side in (rows, left, right))
    delta = math.log2(3**k - 2) - (
        k * entropy(rows) - k_left * entropy(left) - k_right * entropy(right)
    )
    if entropy(rows) - remaining((left, right)) <= (math.log2(n - 1) + delta) / n:
        return []
    return [*fayyad_irani(left), (left[-1][0] + right[0][0]) / 2, *fayyad_irani(right)]


@pytest.mark.parametrize("seed", range(4))
def test_mdl_agrees_with_its_definition(seed):
    rng = random.Random(seed)
    classes = [rng.choice([None, *range(2 + seed)]) for _ in range(240)]
    columns = {
        f"noise {noise}": [
            None if rng.random() < 0.1 else round(rng.gauss(20 * (label or 0), noise))
            for label in classes
        ]
        for noise in (5, 10, 20, 40, 1000)
    }
    table = load(columns | {"class": classes}, decision="class", discretize="mdl")
    expected = [
        fayyad_irani(sorted(row for row in zip(column, classes, strict=True) if None not in row))
        for column in columns.values()
    ]
    assert [list(column.cuts) for column in table.attributes] == expected
    assert expected[0] and not expected[-1]


def test_mdl_on_very_many_values_cuts_between_runs_of_them():
    table = load(
        {"a": [n / 2 for n in range(30_000)], "class": [n > 20_000 for n in range(30_000)]},
        decision="class",
        discretize="mdl",
    )
    assert attribute(table, "a").cuts == (10_000.25,)
