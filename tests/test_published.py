"""Published worked examples, and check values on public tables."""

from fractions import Fraction as F

import pytest
from tables import close, collected

import rough_sql


def table(header, rows, **options):
    """Rows are separated by commas; the decision is the column d."""
    names = header.split()
    columns = dict(zip(names, zip(*map(str.split, rows.split(",")), strict=True), strict=True))
    columns = {name: list(cells) for name, cells in columns.items()}
    return rough_sql.load(
        columns, decision="d" if "d" in names else None, concept_value="-", **options
    )


def sets(text):
    return [set(map(int, part.split())) for part in text.split("|")]


def rows_of(frame):
    return set(frame.collect()["row"])


def classes(loaded, relation):
    members = [{x} for x in range(1, loaded.rows + 1)]
    for pair in collected(rough_sql.pairs(loaded, relation=relation).frame):
        members[pair["x"] - 1].add(pair["y"])
        if relation not in ("similarity", "characteristic"):
            members[pair["y"] - 1].add(pair["x"])
    return members


def test_mdvt_example_2():
    loaded = table(
        "a1 a2 a3 a4 d", "1 1 1 1 p, 1 1 1 1 p, 2 2 2 2 p, 2 2 2 2 p, 1 1 1 * p, 2 2 2 * p"
    )
    assert rough_sql.analyze(loaded).cell_probabilities.collect().rows() == [
        (row, "a4", value, close(p), close(p))
        for row, value, p in [(5, "1", 0.8), (5, "2", 0.2), (6, "1", 0.2), (6, "2", 0.8)]
    ]


@pytest.mark.parametrize(
    ("attributes", "degree"),
    [("a1,a2,a3", F(24, 39)), ("a2,a3,a4", F(100, 363)), ("a1,a2,a3,a4", F(98, 225))],
)
def test_mdvt_example_3(attributes, degree):
    loaded = table("a1 a2 a3 a4", "1 1 * 1, 1 1 1 *, 1 1 1 1, 2 2 2 2", attributes=attributes)
    first = collected(rough_sql.pairs(loaded, threshold=0.01).frame)[0]
    assert first == {"x": 1, "y": 2, "degree": close(degree)}


# Grzymala-Busse's flu table, with each mix of missing values in the cells that vary.
FLU = (
    "high {} no yes, very_high yes yes yes, {} no no no, high yes yes yes, high {} yes no,"
    "normal yes no no, normal no yes no, {} yes {} yes"
)
TRIP = (
    "low low medium yes, ? low * yes, * medium medium yes, low ? high maybe,"
    "medium - medium maybe, * high low no, - high * no, medium high high no"
)
TRIP_PROBABILISTIC = (
    "low low * yes, ? low low yes, low low ? yes, high high high yes, low * low no,"
    "high high * no, high ? high no, high high high no"
)
# Kryszkiewicz (1998), Table 2.
CARS = (
    "high high full low good, low * full low good, * * compact high poor, high * full high good,"
    "* * full high excel, low high full * good"
)
# Stefanowski and Tsoukiàs (1999); Wang (2002) uses it too.
STEFANOWSKI = (
    "3 2 1 0 Phi, 2 3 2 0 Phi, 2 3 2 0 Psi, * 2 * 1 Phi, * 2 * 1 Psi, 2 3 2 1 Psi, 3 * * 3 Phi,"
    "* 0 0 * Psi, 3 2 1 3 Psi, 1 * * * Phi, * 2 * * Psi, 3 2 1 * Phi"
)

# Rows, relation, classes, and "lower | upper" by (approximation, concept).
EXAMPLES = {
    "flu do not care": (
        FLU.format(*"*****"),
        "characteristic",
        "1 3 8 | 2 8 | 1 3 | 4 5 8 | 4 5 8 | 6 8 | 7 | 1 2 4 5 6 8",
        {},
    ),
    "flu lost": (
        FLU.format(*"?????"),
        "characteristic",
        "1 | 2 | 3 | 4 | 4 5 | 6 | 7 | 2 4 6 8",
        {
            ("singleton", "yes"): "1 2 4 | 1 2 4 5 8",
            ("singleton", "no"): "3 6 7 | 3 5 6 7 8",
            ("subset", "yes"): "1 2 4 | 1 2 4 5 6 8",
            ("subset", "no"): "3 6 7 | 2 3 4 5 6 7 8",
            ("concept", "yes"): "1 2 4 | 1 2 4 6 8",
            ("concept", "no"): "3 6 7 | 3 4 5 6 7",
        },
    ),
    "flu mixed": (
        FLU.format(*"???**"),
        "characteristic",
        "1 8 | 2 8 | 3 | 4 8 | 4 5 8 | 6 8 | 7 | 2 4 6 8",
        {
            ("singleton", "yes"): "1 2 4 | 1 2 4 5 6 8",
            ("singleton", "no"): "3 7 | 3 5 6 7 8",
            ("subset", "yes"): "1 2 4 8 | 1 2 4 5 6 8",
            ("subset", "no"): "3 7 | 2 3 4 5 6 7 8",
            ("concept", "yes"): "1 2 4 8 | 1 2 4 6 8",
            ("concept", "no"): "3 7 | 3 4 5 6 7 8",
        },
    ),
    "flu three kinds": (
        FLU.format(*"-??-*"),
        "characteristic",
        "1 8 | 2 8 | 3 | 4 8 | 4 5 8 | 6 | 7 | 1 2 4 8",
        {
            ("singleton", "yes"): "1 2 4 8 | 1 2 4 5 8",
            ("singleton", "no"): "3 6 7 | 3 5 6 7",
            ("subset", "yes"): "1 2 4 8 | 1 2 4 5 8",
            ("subset", "no"): "3 6 7 | 3 4 5 6 7 8",
            ("concept", "yes"): "1 2 4 8 | 1 2 4 8",
            ("concept", "no"): "3 6 7 | 3 4 5 6 7 8",
        },
    ),
    "trip three kinds": (
        TRIP,
        "characteristic",
        "1 | 1 2 | 3 | 4 | 3 5 7 | 6 7 | 6 7 8 | 7 8",
        {
            ("singleton", "yes"): "1 2 3 | 1 2 3 5",
            ("subset", "yes"): "1 2 3 | 1 2 3 5 7",
            ("concept", "yes"): "1 2 3 | 1 2 3",
        },
    ),
    "trip probabilistic": (
        TRIP_PROBABILISTIC,
        "characteristic",
        "1 3 5 | 1 2 5 | 1 3 5 | 4 6 8 | 1 5 | 4 6 8 | 4 6 7 8 | 4 6 8",
        {},
    ),
    "kryszkiewicz cars": (
        CARS,
        "tolerance",
        "1 | 2 6 | 3 | 4 5 | 4 5 6 | 2 5 6",
        {
            ("singleton", "good"): "1 2 | 1 2 4 5 6",
            ("singleton", "poor"): "3 | 3",
            ("singleton", "excel"): " | 4 5 6",
        },
    ),
    "stefanowski tolerance": (
        STEFANOWSKI,
        "tolerance",
        "1 11 12 | 2 3 | 2 3 | 4 5 10 11 12 | 4 5 10 11 12 | 6 | 7 8 9 11 12 |"
        " 7 8 10 | 7 9 11 12 | 4 5 8 10 11 | 1 4 5 7 9 10 11 12 | 1 4 5 7 9 11 12",
        {
            ("singleton", "Phi"): " | 1 2 3 4 5 7 8 9 10 11 12",
            ("singleton", "Psi"): "6 | 1 2 3 4 5 6 7 8 9 10 11 12",
        },
    ),
    "stefanowski similarity": (
        STEFANOWSKI,
        "similarity",
        "1 | 2 3 | 2 3 | 4 5 | 4 5 | 6 | 7 9 | 8 | 9 | 10 | 1 4 5 9 11 12 | 1 9 12",
        {
            ("singleton", "Phi"): "1 10 | 1 2 3 4 5 7 10 11 12",
            ("singleton", "Psi"): "6 8 9 | 2 3 4 5 6 7 8 9 11 12",
        },
    ),
    "wang limited tolerance": (
        STEFANOWSKI,
        "limited",
        "1 11 12 | 2 3 | 2 3 | 4 5 11 12 | 4 5 11 12 | 6 | 7 9 12 | 8 |"
        " 7 9 11 12 | 10 | 1 4 5 9 11 12 | 1 4 5 7 9 11 12",
        {
            ("singleton", "Phi"): "10 | 1 2 3 4 5 7 9 10 11 12",
            ("singleton", "Psi"): "6 8 | 1 2 3 4 5 6 7 8 9 11 12",
        },
    ),
}


def example(rows, **options):
    attributes = len(rows.split(",")[0].split()) - 1
    return table(" ".join([*"abce"[:attributes], "d"]), rows, **options)


@pytest.mark.parametrize("name", EXAMPLES)
def test_classes_and_approximations(name):
    rows, relation, expected_classes, approximations = EXAMPLES[name]
    loaded = example(rows)
    assert classes(loaded, relation) == sets(expected_classes)
    for (kind, concept), expected in approximations.items():
        analysis = rough_sql.analyze(loaded, relation=relation, approximation=kind)
        lower, upper = sets(expected)
        assert rows_of(analysis.lower(concept)) == lower
        assert rows_of(analysis.upper(concept)) == upper
        assert rows_of(analysis.boundary(concept)) == upper - lower
        assert rows_of(analysis.negative(concept)) == set(range(1, loaded.rows + 1)) - upper


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("singleton", "1 2 3 4 5 6 7 8 | 1 2 3 4 5 6 8 | 1 2 3 5 | 1 2 3 |"),
        ("subset", "1 2 3 4 5 6 7 8 | 1 2 3 4 5 6 8 | 1 2 3 5 | 1 2 3 5 |"),
        ("concept", "1 2 3 4 5 6 8 | 1 2 3 4 5 6 8 | 1 2 3 5 | 1 2 3 5 |"),
    ],
)
def test_probabilistic_approximations(kind, expected):
    loaded = example(TRIP_PROBABILISTIC)
    analyses = (
        rough_sql.analyze(loaded, relation="characteristic", approximation=kind, alpha=alpha)
        for alpha in ("1/4", "1/3", "1/2", "2/3", "1")
    )
    assert [rows_of(analysis.lower("yes")) for analysis in analyses] == sets(expected)


def test_generalised_decision():
    regions = rough_sql.analyze(example(CARS), relation="tolerance").regions.collect()
    expected = [["good"], ["good"], ["poor"], *[["excel", "good"]] * 3]
    assert regions["possible_decisions"].to_list() == expected


def test_tolerance_on_one_attribute():
    """Nelwamondo and Marwala's IND(x1)."""
    loaded = table("x1", "1, 1, 0, ?, 0, 0, 1")
    expected = "1 2 4 7 | 1 2 4 7 | 3 4 5 6 | 1 2 3 4 5 6 7 | 3 4 5 6 | 3 4 5 6 | 1 2 4 7"
    assert classes(loaded, "tolerance") == sets(expected)


def test_valued_tolerance_with_declared_domains():
    loaded = example(STEFANOWSKI, domain={name: [0, 1, 2, 3] for name in "abce"})
    analysis = rough_sql.analyze(loaded, relation="valued", threshold=1e-6)
    one_in = {
        1: {11: 64, 12: 4},
        2: {3: 1},
        4: {5: 256, 10: 1024, 11: 1024, 12: 64},
        5: {10: 1024, 11: 1024, 12: 64},
        7: {8: 256, 9: 16, 11: 1024, 12: 64},
        8: {10: 1024},
        9: {11: 64, 12: 4},
        10: {11: 4096},
        11: {12: 256},
    }
    assert analysis.pairs.collect().rows() == [
        (x, y, close(1 / n)) for x, line in one_in.items() for y, n in line.items()
    ]
    first = analysis.memberships.filter(row=1).select("concept", "lower_degree", "upper_degree")
    rounded = [(c, round(lower, 2), round(upper, 2)) for c, lower, upper in first.collect().rows()]
    assert rounded == [("Phi", 0.98, 1), ("Psi", 0, 0.02)]


# By table and relation: the threshold, the positive rows and the sum of class sizes.
CHECK_VALUES = {
    "house-votes-84": {
        "mdvt": (9.503936076e-05, 428, 3379),
        "dvt": (1.569597044e-05, 406, 3433),
        "tolerance": (None, 142, 5067),
        "limited": (None, 356, 4155),
        "similarity": (None, 430, 2573),
    },
    "soybean-large": {
        "mdvt": (4.702456213e-06, 681, 841),
        "dvt": (6.319650949e-09, 681, 841),
        "tolerance": (None, 600, 1093),
        "limited": (None, 600, 1093),
        "similarity": (None, 677, 849),
    },
    "breast-cancer-wisconsin": {
        "mdvt": (0.6826208274, 699, 3925),
        "dvt": (0.3478943531, 699, 3925),
        "tolerance": (None, 699, 3935),
        "limited": (None, 699, 3935),
        "similarity": (None, 699, 3866),
    },
}


@pytest.mark.parametrize("name", CHECK_VALUES)
def test_check_values(shared, name):
    loaded = rough_sql.load(shared / "data" / "tables" / f"{name}.csv", decision="class")
    for relation, (threshold, positive, class_sizes) in CHECK_VALUES[name].items():
        analysis = rough_sql.analyze(loaded, relation=relation)
        assert analysis.threshold == (threshold and close(threshold))
        assert analysis.summary()["positive"] == positive
        assert analysis.regions.collect()["class_size"].sum() == class_sizes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "repeats", "expected"),
    [
        ("zoo", 6, (0.39, 0.39, 0.52, 0.56, 0.58)),
        ("monks-1", 2, (0.03, 0.04, 0.04, 0.05, 1)),
        ("spect", 6, (0.47, 0.47, 0.68, 0.77, 0.82)),
        ("hayes-roth", 6, (0.14, 0.17, 0.29, 0.34, 0.52)),
        ("tic-tac-toe", 3, (0.06, 0.06, 0.10, 0.15, 1)),
        ("kr-vs-kp", 4, (0.08, 0.08, 0.27, 0.52, 1)),
    ],
)
def test_accuracy_with_three_cells_in_ten_hidden(shared, name, repeats, expected):
    """Within the noise of a few masks."""
    result = rough_sql.evaluate_relations(
        shared / "data" / "tables" / f"{name}.csv",
        decision="class",
        relations="tolerance,limited,dvt,mdvt",
        rates=[0.3],
        repeats=repeats,
    )
    assert [score.mean for score in result.scores] == pytest.approx(expected, abs=0.06)


@pytest.mark.slow
def test_every_public_table_runs(shared):
    paths = sorted((shared / "data" / "tables").iterdir())
    assert paths
    for path in paths:
        with rough_sql.load(path, decision="class") as loaded:
            summary = rough_sql.analyze(loaded).summary()
        assert sum(concept["size"] for concept in summary["concepts"]) == summary["rows"]
        assert sum(concept["lower"] for concept in summary["concepts"]) == summary["positive"]
        if path.name.startswith(("adult", "census")):
            assert "age" in summary["cuts"]
            assert 0.5 < summary["quality"] < 0.99
