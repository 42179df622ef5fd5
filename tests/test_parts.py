"""The join in parts and the tables in shards: neither may change an answer."""

import itertools
import random
from fractions import Fraction

import pytest
from oracle import RELATIONS, Oracle
from tables import as_columns, check_analysis, check_pairs, load, random_table

import rough_sql
from rough_sql.core import classes, related_pairs
from rough_sql.core.join import cut_into_parts, parts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.relations import mdvt
from rough_sql.core.threshold import Threshold
from rough_sql.engine import Engine
from rough_sql.errors import ResourceError


def awkward_table(seed, rows=40, missing=0.15, dominant=0.0, kinds="?"):
    """With repeats far apart, empty rows, and one value in a `dominant` share of the cells."""
    rng = random.Random(seed)

    def cell():
        if rng.random() < missing:
            return rng.choice(kinds)
        return "v0" if rng.random() < dominant else f"v{rng.randrange(3)}"

    table = [[cell() for _ in range(5)] for _ in range(rows - 8)]
    table += [["?"] * 5] * 2 + [list(rng.choice(table)) for _ in range(6)]
    rng.shuffle(table)
    return table, [rng.choice(["p", "p", "q", "r", None]) for _ in table]


def part_count(table):
    with table.engine.scratch():
        return cut_into_parts(build_profiles(table, sharded=True)).shards.count


SHAPES = [{}, {"dominant": 0.8}, {"missing": 0.6}]


@pytest.mark.parametrize(("seed", "relation"), list(enumerate(RELATIONS)))
def test_several_parts_give_the_oracles_answer(seed, relation):
    rows, decisions = awkward_table(seed, kinds="??*-", **SHAPES[seed % 3])
    kind, alpha = ["singleton", "subset", "concept"][seed // 3], [1, Fraction(2, 3)][seed % 2]
    table = load(rows, decisions, chunk_size=5)
    assert part_count(table) > 1
    oracle = Oracle(rows, decisions, relation)
    analysis = rough_sql.analyze(table, relation=relation, approximation=kind, alpha=float(alpha))
    check_analysis(analysis, oracle, kind, alpha)
    check_pairs(analysis.pairs, oracle)


def everything(rows, decisions, **options):
    with load(rows, decisions, **options) as table:
        analysis = rough_sql.analyze(table)
        frames = analysis.regions, analysis.pairs, analysis.quality_curve, analysis.boundary("p")
        return analysis.summary(), [frame.collect().rows() for frame in frames]


@pytest.mark.parametrize("shape", SHAPES)
def test_parts_their_size_and_their_order_change_no_bit(monkeypatch, shape):
    monkeypatch.setattr(mdvt, "NARROW_UP_TO", 2 if shape else 128)
    rows, decisions = awkward_table(20, rows=48, **shape)
    expected = everything(rows, decisions)
    assert everything(rows, decisions, chunk_size=7, join="bitmap") == expected

    split = parts.split_by_values

    def reversed_parts(*arguments):
        tree = split(*arguments)
        tree.leaves.reverse()
        return tree

    monkeypatch.setattr(parts, "split_by_values", reversed_parts)
    assert everything(rows, decisions, chunk_size=9) == expected


def test_shards_may_share_files(monkeypatch):
    rows, decisions = awkward_table(27)
    expected = everything(rows, decisions)
    monkeypatch.setattr("rough_sql.engine.shard_files._BUNDLED_FROM", 2)
    assert everything(rows, decisions, chunk_size=6) == expected


def test_few_profiles_with_many_pairs_are_split_too(monkeypatch):
    monkeypatch.setattr(parts, "_MOST_PAIRS", 200)
    rows, decisions = awkward_table(21, missing=0.5)
    table = load(rows, decisions)
    assert part_count(table) > 2
    analysis, oracle = rough_sql.analyze(table), Oracle(rows, decisions)
    check_analysis(analysis, oracle)
    check_pairs(analysis.pairs, oracle)


def test_many_rows_with_few_profiles_need_no_parts():
    rows, decisions = random_table(3, rows=6, attributes=3, values=2)
    rows, decisions = rows * 7, decisions * 7
    table = load(rows, decisions, chunk_size=6)
    assert table.engine.row_shards(table.rows).count == 2
    assert build_profiles(table, sharded=True).shards.is_whole
    check_analysis(rough_sql.analyze(table), Oracle(rows, decisions))


@pytest.mark.parametrize("guess_is_wrong", [False, True])
def test_the_threshold_is_searched_for_across_shards(monkeypatch, guess_is_wrong):
    monkeypatch.setattr(related_pairs, "_MOST_STORED_PAIRS", -1000)
    monkeypatch.setattr("rough_sql.core.threshold_search._GUESS_SHARE", 100)
    rows, decisions = awkward_table(22)
    expected = rough_sql.analyze(load(rows, decisions)).threshold
    table = load(rows, decisions, chunk_size=6)
    assert rough_sql.explain(table, row=1, method="none").summary()["threshold"] == expected
    if guess_is_wrong:
        monkeypatch.setattr(classes, "likely_threshold", lambda _: Threshold(-0.01, 0.99))
    check_analysis(rough_sql.analyze(table), Oracle(rows, decisions))


@pytest.mark.parametrize("seed", range(12))
def test_bounding_a_rows_degree_with_itself_keeps_the_threshold(monkeypatch, seed):
    rows, decisions = awkward_table(seed, **SHAPES[seed % 3]) if seed % 2 else random_table(seed)
    table = load(rows, decisions)
    expected = rough_sql.analyze(table).summary()
    monkeypatch.setattr("rough_sql.core.threshold._ALL_SELVES_UP_TO", 0)
    monkeypatch.setattr("rough_sql.core.threshold._FIRST_SELVES", 1)
    assert rough_sql.analyze(table).summary() == expected


@pytest.mark.parametrize("chunk_size", [None, 4])
def test_a_complete_tables_counts_outlive_its_threshold(monkeypatch, chunk_size):
    monkeypatch.setattr("rough_sql.core.threshold._ALL_SELVES_UP_TO", 0)
    table = {"a": list("uvwxy" * 6), "b": list("pqrstu" * 5), "d": list("yn" * 15)}
    analysis = rough_sql.analyze(table, decision="d", chunk_size=chunk_size)
    assert analysis.value_frequencies.collect()["rows"].to_list() == [6] * 5 + [5] * 6


@pytest.mark.parametrize("seed", range(6))
def test_no_missing_cell_agrees_with_itself_less_than_its_floor(seed):
    rows, decisions = awkward_table(30 + seed, **SHAPES[seed % 3])
    oracle = Oracle(rows, decisions)
    analysis = rough_sql.analyze(load(rows, decisions))
    floors = analysis.tables.classes.related_pairs.matcher.self_floors()
    for (field, floor), x in itertools.product(floors.items(), oracle.universe):
        if rows[x][field.attribute] == "?":
            chance = sum(p * p for p in oracle.probabilities(x, field.attribute).values())
            assert 0.2 < 2.718281828459045**floor <= chance


def test_the_rough_method_fills_the_same_in_parts(monkeypatch):
    rows, decisions = awkward_table(23, missing=0.3)
    columns = as_columns(rows, decisions)
    columns["n"] = [None if x % 4 == 0 else x * 7 % 31 + 0.5 for x in range(len(rows))]

    def filled(**options):
        return rough_sql.impute(columns, decision="d", method="rough", bins=2, **options).table

    expected = filled().collect()
    monkeypatch.setattr("rough_sql.tasks.impute.rough.donors._TESTS_PER_PAIR", 0)
    assert filled(chunk_size=6).collect().equals(expected)


def test_the_report_shows_twins_once():
    rows, decisions = awkward_table(24, rows=20)
    rows, decisions = rows * 2, decisions * 2
    whole, sharded = (
        rough_sql.report(load(rows, decisions, **options)).html
        for options in ({}, {"chunk_size": 6})
    )
    assert whole == sharded


def test_a_work_dir_resumes_by_part(monkeypatch, tmp_path):
    rows, decisions = awkward_table(25, rows=50)
    columns = as_columns(rows, [decision or "p" for decision in decisions])
    lines = [",".join(columns), *(",".join(row) for row in zip(*columns.values(), strict=True))]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    monkeypatch.chdir(tmp_path)
    job = {"source": "t.csv", "decision": "d", "chunk-size": 5, "work-dir": "work"}
    job["steps"] = [{"command": "analyze", "out": "a.csv"}]
    opened, open_part = [], parts.SeveralParts.open

    def noting(self):
        if len(opened) == stop_at:
            raise KeyboardInterrupt
        opened.append(self)
        return open_part(self)

    monkeypatch.setattr(parts.SeveralParts, "open", noting)
    stop_at = None
    rough_sql.run(job)
    count, expected = len(opened), (tmp_path / "a.csv").read_text()
    assert count > 3

    opened, stop_at = [], 3
    with pytest.raises(KeyboardInterrupt):
        rough_sql.run(job)
    opened, stop_at = [], None
    rough_sql.run(job)
    assert len(opened) == count - 3
    assert (tmp_path / "a.csv").read_text() == expected
    assert not list((tmp_path / "work").iterdir())


def test_shards_count_as_spill_and_go_with_their_task():
    rows, decisions = awkward_table(26)
    with pytest.raises(ResourceError, match="--max-spill"):
        rough_sql.analyze(load(rows, decisions, chunk_size=4, max_spill="5KB"))
    table = load(rows, decisions, chunk_size=4)
    rough_sql.analyze(table)
    assert isinstance(table.engine.branch(), Engine)
    assert not list(table.engine.folder.glob("*-shards/**/*.parquet"))


def test_a_part_may_get_no_profiles():
    """Blocks are dealt by a hash, which leaves one of this table's empty."""
    rows, decisions = awkward_table(2, rows=12, missing=0.5)
    check_analysis(rough_sql.analyze(load(rows, decisions, chunk_size=1)), Oracle(rows, decisions))
