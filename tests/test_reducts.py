import random
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest
from oracle import RELATIONS, Oracle
from tables import as_columns, load, random_table

import rough_sql
from rough_sql import InputError
from rough_sql.core.relations import relation_named
from rough_sql.tasks.reduct import witnesses

# Kryszkiewicz, Rough set approach to incomplete information systems (1998), Table 2.
CAR_ATTRIBUTES = ["Price", "Mileage", "Size", "MaxSpeed"]
CARS = [
    ["high", "high", "full", "low"],
    ["low", "*", "full", "low"],
    ["*", "*", "compact", "high"],
    ["high", "*", "full", "high"],
    ["*", "*", "full", "high"],
    ["low", "high", "full", "*"],
]
CAR_DECISIONS = ["good", "good", "poor", "good", "excel", "good"]


def car_reducts(rows, decisions, **extra):
    columns = {name: [row[b] for row in rows] for b, name in enumerate(CAR_ATTRIBUTES)}
    table = {**columns, **extra, "d": decisions}
    return rough_sql.reduct(table, decision="d", relation="tolerance", all_reducts=True).reducts


@pytest.mark.smoke
def test_the_cars_have_one_reduct():
    assert car_reducts(CARS, CAR_DECISIONS) == [["Size", "MaxSpeed"]]


@pytest.mark.parametrize("car", range(6))
def test_each_car_has_its_published_reduct(car):
    """The car against the cars whose decisions it rules out."""
    possible = {CAR_DECISIONS[y] for y in Oracle(CARS, CAR_DECISIONS, "tolerance").classes[car]}
    sides = [None if decision in possible else "out" for decision in CAR_DECISIONS]
    sides[car] = "in"
    assert car_reducts(CARS, sides) == [["MaxSpeed" if car < 2 else "Size"]]


def test_three_attributes_keep_the_cars_classes():
    """Each pair of cars that can be told apart is set against itself alone."""
    oracle = Oracle(CARS, CAR_DECISIONS, "tolerance")
    apart = [(x, y) for x, y in combinations(range(6), 2) if y not in oracle.classes[x]]
    rows = [CARS[car] for pair in apart for car in pair]
    pair = [f"{x}{y}" for x, y in apart for _ in "xy"]
    reducts = car_reducts(rows, ["x", "y"] * len(apart), pair=pair)
    assert reducts == [["Price", "Size", "MaxSpeed", "pair"]]


class BruteForce:
    def __init__(self, rows, decisions, relation, threshold=None, epsilon=0):
        @cache
        def positive(subset):
            if not subset:
                return whole.labelled if len(set(decisions) - {None}) == 1 else set()
            cut_down = [[row[int(name[1:])] for name in subset] for row in rows]
            return Oracle(cut_down, decisions, relation, threshold).positive()

        whole = Oracle(rows, decisions, "equivalence")
        self.names = [f"a{b}" for b in whole.used]
        self.positive = lambda names: positive(frozenset(names))
        self.labelled, self.region = whole.labelled, self.positive(self.names)
        self.allowed = Fraction(str(epsilon)) * len(self.region)

    def lost(self, names):
        return len(self.region - self.positive(names))

    def needed(self, names):
        return [name for name in names if self.lost(set(names) - {name}) > self.allowed]

    def is_reduct(self, names):
        return self.lost(names) <= self.allowed and self.needed(names) == names

    def subsets(self):
        sizes = range(len(self.names) + 1)
        return [list(names) for size in sizes for names in combinations(self.names, size)]

    def is_monotone(self):
        return all(
            self.positive(set(names) - {name}) <= self.positive(names)
            for names in self.subsets()
            for name in names
        )

    def check(self, found):
        assert self.is_reduct(found.reduct)
        assert found.core == self.needed(self.names)
        assert found.lost == self.lost(found.reduct)
        assert found.quality == len(self.positive(found.reduct)) / len(self.labelled)
        assert found.full_quality == len(self.region) / len(self.labelled)
        if found.reducts is not None:
            assert found.reducts == list(filter(self.is_reduct, self.subsets()))
        if found.significance is not None:
            for shares, whole in (
                (found.significance, self.names),
                (found.significance_in_reduct, found.reduct),
            ):
                rows = max(len(self.region), 1)
                assert shares == {a: self.lost(set(whole) - {a}) / rows for a in whole}


def learnable_table(seed, attributes, kinds="?*"):
    """A table whose decision mostly follows two attributes, so that there is much to drop."""
    rng = random.Random(seed)
    rows, decisions = [], []
    for _ in range(rng.randint(8, 20)):
        values = [rng.randrange(4) for _ in range(attributes)]
        shares = [0.25 if rows and b != 1 else 0 for b in range(attributes)]
        cells = zip(values, shares, strict=True)
        rows.append([rng.choice(kinds) if rng.random() < s else f"v{v}" for v, s in cells])
        noisy = len(rows) > 1 and rng.random() < 0.15
        decisions.append(rng.choice(["p", None]) if noisy else "pq"[values[1] + values[2] > 3])
    return rows, decisions


def check(rows, decisions, relation, threshold=None, epsilon=0, concept_values=False, **wanted):
    token = "-" if concept_values else None
    with rough_sql.load(as_columns(rows, decisions), decision="d", concept_value=token) as table:
        found = rough_sql.reduct(
            table, relation=relation, threshold=threshold or "auto", epsilon=epsilon, **wanted
        )
    BruteForce(rows, decisions, relation, threshold, epsilon).check(found)
    return found


@pytest.mark.parametrize("epsilon", [0, 0.25])
@pytest.mark.parametrize("relation", RELATIONS)
def test_a_reduct_is_valid_and_minimal(relation, epsilon):
    seed = RELATIONS.index(relation) + int(100 * epsilon)
    check(*learnable_table(seed, 4), relation, epsilon=epsilon, significance=not epsilon)


@pytest.mark.parametrize("relation", RELATIONS)
def test_all_reducts_are_listed(relation):
    attributes = 6 if relation_named(relation).by_attribute else 3
    check(*learnable_table(7, attributes), relation, all_reducts=True)


@pytest.mark.parametrize("seed", range(8))
def test_tables_with_duplicates_and_empty_rows(seed):
    check(*random_table(seed, attributes=3, kinds="?*"), RELATIONS[seed])


@pytest.mark.parametrize("relation", ["tolerance", "similarity", "characteristic"])
def test_the_join_finds_what_a_small_sample_misses(relation, monkeypatch):
    monkeypatch.setattr(witnesses, "_LARGEST_SAMPLE", 1)
    check(*learnable_table(3, 6), relation)


@pytest.mark.parametrize("relation", ["valued", "mdvt"])
def test_a_given_threshold_holds_for_every_subset(relation):
    found = check(*learnable_table(5, 4), relation, threshold=0.21)
    assert (found.threshold, found.is_monotone) == (0.21, relation == "valued")


def test_attribute_concept_values():
    check(*learnable_table(2, 4, "?*--"), "characteristic", concept_values=True, all_reducts=True)


@pytest.mark.parametrize("relation", ["tolerance", "limited"])
def test_attributes_in_several_words(relation, monkeypatch):
    monkeypatch.setattr(witnesses, "_FRESH_ATTEMPTS", 1)
    rng = random.Random(0)
    rows = [[rng.choice("abcde?") for _ in range(45)] for _ in range(25)]
    check(rows, [rng.choice("pq") for _ in rows], relation)


@pytest.mark.parametrize(
    ("relation", "threshold"), [*((r, None) for r in RELATIONS), ("valued", 0.21), ("dvt", 0.21)]
)
def test_just_the_relations_said_to_be_monotone_are(relation, threshold):
    tables = [random_table(seed, rows=5, attributes=3, kinds="?*-") for seed in range(150)]
    with load([["u"], ["?"]], ["p", "q"]) as table:
        said = rough_sql.reduct(table, relation=relation, threshold=threshold or "auto").is_monotone
    assert said == all(BruteForce(*table, relation, threshold).is_monotone() for table in tables)


def test_epsilon_is_an_exact_share():
    table = {"a": ["u"] * 28 + ["v"] + ["w"] * 71, "b": ["x"] * 29 + ["y"] * 71}
    table["d"] = ["p"] * 28 + ["q"] * 72
    assert rough_sql.reduct(table, decision="d", epsilon=0.29, all_reducts=True).reducts == [
        ["a"],
        ["b"],
    ]
    assert rough_sql.reduct(table, decision="d", epsilon=0.28).reduct == ["a"]


def test_no_positive_row_is_explained():
    found = rough_sql.reduct({"a": ["u", "u"], "d": ["p", "q"]}, decision="d")
    assert (found.reduct, found.core, found.quality) == ([], [], 0)
    assert "No row is positive" in str(found)


def test_zoo_has_its_33_known_reducts(shared):
    path = shared / "data" / "tables" / "zoo.csv"
    found = rough_sql.reduct(path, decision="class", all_reducts=True)
    assert len(found.reducts) == 33
    assert set(found.core) == set.intersection(*map(set, found.reducts))


def test_running_options_do_not_change_the_reduct(patients):
    options = {"decision": "diagnosis", "id": "patient", "relation": "tolerance", "epsilon": 0.3}
    plain = rough_sql.reduct(patients, **options)
    other = rough_sql.reduct(patients, threads=1, chunk_size=100, **options)
    assert plain.summary() == other.summary()


def test_analyze_confirms_the_commands_reduct(cli, patients):
    table = [patients, "--decision", "diagnosis", "--id", "patient", "--relation", "similarity"]
    found = cli("reduct", *table, "--epsilon", "0.3", "--json").json
    assert len(found["reduct"]) < len(found["attributes"])
    cut_down = cli("analyze", *table, "--attributes", ",".join(found["reduct"]), "--json").json
    assert cut_down["quality"] == found["quality"]
    text = cli("reduct", *table, "--significance", "--all").out
    assert all(part in text for part in ("Reduct (", "Core (", "significance", "All reducts"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epsilon": 1}, "--epsilon must be"),
        ({"epsilon": float("nan")}, "--epsilon must be"),
        ({"relation": "tolerance", "threshold": 0.5}, "takes no --threshold"),
        ({"decision": None}, "needs a decision"),
        ({"all_reducts": True}, "limit is 10 attributes"),
    ],
)
def test_bad_requests_are_refused(options, message):
    table = {f"a{b}": ["u", "v", "?"] for b in range(12)}
    with pytest.raises(InputError, match=message):
        rough_sql.reduct(table, **{"decision": "a0", **options})
