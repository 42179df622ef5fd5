"""Seeded random tables, and checking an analysis against the oracle."""

import random

import pytest
from oracle import GRADED, SYMMETRIC, Oracle, known

import rough_sql


def random_table(seed, rows=None, attributes=None, values=None, kinds="?"):
    """Rows and decisions, with duplicates, wholly missing rows and missing decisions."""
    rng = random.Random(seed)
    sizes = [values or rng.randint(1, 4) for _ in range(attributes or rng.randint(1, 5))]
    missing = rng.choice([0.1, 0.3, 0.5])
    table = [["v0"] * len(sizes)]
    for _ in range((rows or rng.randint(2, 24)) - 1):
        chance = rng.random()
        if chance < 0.2:
            table.append(list(rng.choice(table)))
        else:
            hidden = 1 if chance > 0.94 else missing
            table.append(
                [
                    rng.choice(kinds) if rng.random() < hidden else f"v{rng.randrange(n)}"
                    for n in sizes
                ]
            )
    decisions = ["p", *(None if rng.random() < 0.1 else rng.choice("pqr") for _ in table[1:])]
    return table, decisions


def as_columns(rows, decisions):
    columns = {f"a{b}": [row[b] for row in rows] for b in range(len(rows[0]))}
    return {**columns, "d": list(decisions)}


def load(rows, decisions, **options):
    columns = as_columns(rows, decisions)
    return rough_sql.load(
        columns, decision="d", attributes=list(columns)[:-1], concept_value="-", **options
    )


def collected(frame):
    """A result's rows as dicts."""
    return frame.collect().to_dicts()


def close(fraction):
    return pytest.approx(float(fraction), rel=1e-9, abs=0)


def check_analysis(analysis, oracle: Oracle, kind="singleton", alpha=1, collected=collected):
    """Every figure that an analysis reports is the oracle's."""
    assert analysis.threshold == (oracle.threshold and close(oracle.threshold))
    positive = oracle.positive(kind, alpha)
    assert analysis.quality == close(len(positive) / len(oracle.labelled))
    alone = oracle.alone()
    assert (analysis.alone, analysis.confirmed) == (len(alone), len(positive - alone))
    has_chance = (kind, alpha) == ("singleton", 1)
    assert analysis.chance_quality == (close(oracle.chance_quality()) if has_chance else None)

    regions = collected(analysis.regions)
    assert [line["row"] for line in regions] == [x + 1 for x in oracle.universe]
    for x, line in enumerate(regions):
        decision = oracle.decisions[x]
        region = "unlabelled" if decision is None else "positive" if x in positive else "boundary"
        assert (line["decision"], line["region"]) == (decision, region)
        evidence = "alone" if x in alone else "confirmed" if x in positive else "conflict"
        assert line["evidence"] == (decision and evidence)
        assert line["class_size"] == len(oracle.classes[x])
        possible = {oracle.decisions[y] for y in oracle.classes[x]} - {None}
        assert line["possible_decisions"] == sorted(possible)
        own = decision and close(oracle.membership(x, oracle.concept(decision)))
        assert line["membership"] == own
        if oracle.relation in GRADED:
            conflict = oracle.strongest_conflict(x)
            expected = (close(conflict[0]), conflict[1] + 1) if conflict else (None, None)
            assert (line["conflict_degree"], line["conflict_row"]) == expected

    memberships = {(m["row"] - 1, m["concept"]): m for m in collected(analysis.memberships)}
    concepts = analysis.summary()["concepts"]
    assert [c["decision"] for c in concepts] == sorted(set(oracle.decisions) - {None})
    for counts in concepts:
        concept = oracle.concept(counts["decision"])
        lower, upper = oracle.approximations(concept, kind, alpha)
        sizes = len(concept), len(lower), len(upper), len(oracle.labelled - upper)
        assert (counts["size"], counts["lower"], counts["upper"], counts["negative"]) == sizes
        for x in oracle.universe:
            line = memberships.get((x, counts["decision"]), {})
            assert line.get("membership", 0) == close(oracle.membership(x, concept))
            assert (line.get("in_lower", False), line.get("in_upper", False)) == (
                x in lower,
                x in upper,
            )
            if line and oracle.relation == "valued":
                degrees = [float(degree) for degree in oracle.fuzzy_degrees(x, concept)]
                assert [line["lower_degree"], line["upper_degree"]] == pytest.approx(
                    degrees, abs=1e-11
                )


def check_pairs(frame, oracle: Oracle, collected=collected):
    expected = [
        {"x": x + 1, "y": y + 1, "degree": close(oracle.degrees[x][y] if oracle.threshold else 1)}
        for x in oracle.universe
        for y in sorted(oracle.classes[x])
        if (x < y if oracle.relation in SYMMETRIC else x != y)
    ]
    assert collected(frame) == expected


def missing_cells(oracle):
    return [
        (x, b) for x in oracle.universe for b in oracle.attributes if not known(oracle.rows[x][b])
    ]
