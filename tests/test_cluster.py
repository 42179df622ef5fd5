"""Work that is pickled and run by other engines gives the same answers, and stays with them.

The cluster here has no Java, so these tests can be many. test_spark.py tries a real one.
"""

import math
import random
import sys
from dataclasses import replace
from datetime import date, timedelta
from fractions import Fraction
from functools import partial

import cloudpickle
import polars as pl
import pyarrow.parquet as pq
import pytest
from conftest import slow
from oracle import RELATIONS, Oracle
from polars.testing import assert_frame_equal
from tables import as_columns, check_analysis, check_pairs, load
from test_parts import SHAPES, awkward_table

import rough_sql
from rough_sql.engine import start_engine
from rough_sql.engine.driver import Driver


class Cluster(Driver):
    """Its driver may read a sharded table only as a finished result."""

    pickler = cloudpickle.Pickler

    def __init__(self, options):
        super().__init__(options)
        self.files, self.results, self.jobs, self.gathered = self.folder, set(), [], []

    def frame(self, rowset, names=None):
        with self.concatenated([rowset]):
            return super().frame(rowset, names)

    def concatenated(self, rowsets):
        self.results.update(self._stored[r].job for r in rowsets if r in self._stored)
        return super().concatenated(rowsets)

    def _resources(self):
        return 2, self.memory

    def _run(self, job):
        self.jobs.append(job.shards)
        return {n: job.run(n, self.files, None) for n in reversed(range(job.shards.count))}

    def _download(self, stored):
        assert stored.shards.is_whole or stored.job in self.results
        self.gathered += [stored.rows] if stored.shards.is_whole else []


@pytest.fixture(autouse=True)
def clusters(monkeypatch):
    """A job with `chunk_size` runs on a cluster, in shards of four times as many rows."""
    started = []

    def start(options, source):
        if not options.chunk_size:
            return start_engine(options, source)
        started.append(Cluster(replace(options, threads=1)))
        return started[-1]

    monkeypatch.setattr("rough_sql.table.start_engine", start)
    yield started
    assert all(cluster.jobs for cluster in started)


def measured_table(rows=120, seed=0):
    """With numbers, dates, ties, a rare column, a formula, and columns that go missing together."""
    rng = random.Random(seed)

    def row(n):
        size, extra = round(rng.gauss(50, 10), 2), rng.randrange(30)
        kind = "uvw"[(size > 45) + (size > 55)] if rng.random() < 0.9 else "u"
        cells = {"size": size, "extra": extra, "total": round(size + extra, 2), "kind": kind}
        cells["day"] = date(2024, 1, 1) + timedelta(rng.randrange(300))
        cells = {name: None if rng.random() < 0.12 else cell for name, cell in cells.items()}
        follows = {"p": rng.choice("ab"), "q": rng.choice("ab")} if n % 7 else {}
        return {"name": f"r{n}", **cells, "p": None, "q": None, **follows, "d": "yn"[size > 52]}

    table = [row(n) for n in range(rows - 10)]
    return pl.DataFrame(table + [{**twin, "name": f"{twin['name']}b"} for twin in table[:10]])


@pytest.fixture
def probing(monkeypatch):
    """As for a large table: values stay on the workers, and the ensemble takes a sample."""
    monkeypatch.setattr("rough_sql.table.survey._LARGE_ROWS", 0)
    monkeypatch.setattr("rough_sql.table.spellings._MOST_GATHERED", 0)
    monkeypatch.setattr("rough_sql.table.survey._PROBED_ROWS", 40)
    monkeypatch.setattr("rough_sql.tasks.impute.ensemble.sampling.SAMPLE_CELLS", 1)
    monkeypatch.setattr("rough_sql.tasks.impute.ensemble.sampling._FEWEST_ROWS", 70)
    monkeypatch.setattr("rough_sql.tasks.impute.ensemble.sampling._SCARCE_ROWS", 51)


def assert_same(run, *frames, chunk_size=11):
    """`run` takes the options of the engine, and gives a result."""
    found, expected = run(chunk_size=chunk_size), run()
    assert found.summary() == expected.summary()
    for name in frames:
        assert_frame_equal(getattr(found, name), getattr(expected, name), check_exact=True)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "relation"), list(enumerate(RELATIONS)))
def test_every_relation(seed, relation):
    rows, decisions = awkward_table(seed, rows=24, kinds="??*-", **SHAPES[seed % 3])
    kind, alpha = ["singleton", "subset", "concept"][seed // 3], [1, Fraction(2, 3)][seed % 2]
    oracle, table = Oracle(rows, decisions, relation), load(rows, decisions, chunk_size=4)
    analysis = rough_sql.analyze(table, relation=relation, approximation=kind, alpha=float(alpha))
    check_analysis(analysis, oracle, kind, alpha)
    check_pairs(analysis.pairs, oracle)


def test_every_result_of_an_analysis(probing, tmp_path):
    def analysis(**engine):
        concept = "size > 50 and d = 'n'"
        found = rough_sql.analyze(measured_table(), id="name", concept=concept, **engine)
        found.write(db=tmp_path / f"{len(engine)}.duckdb", db_pairs=True)
        return found

    frames = "regions", "memberships", "quality_curve", "cell_probabilities", "value_frequencies"
    assert_same(analysis, *frames, "pairs", "concepts")
    for table in "rows", "regions", "pairs":
        saved = (rough_sql.query(tmp_path / f"{n}.duckdb", f"from {table}").frame for n in (0, 1))
        assert_frame_equal(*saved)


def test_the_threshold_is_searched_for_on_the_workers(monkeypatch):
    monkeypatch.setattr("rough_sql.core.related_pairs._MOST_STORED_PAIRS", -1000)
    monkeypatch.setattr("rough_sql.core.threshold._ALL_SELVES_UP_TO", 0)
    rows, decisions = awkward_table(22, rows=24)
    check_analysis(rough_sql.analyze(load(rows, decisions, chunk_size=4)), Oracle(rows, decisions))


@pytest.mark.parametrize("method", ["quantile", slow("width"), slow("mdl")])
def test_measurements_are_cut_alike(probing, monkeypatch, method):
    monkeypatch.setattr(sys.modules["rough_sql.table.encode"], "_MOST_MDL_VALUES", 50)
    table = measured_table().with_columns(
        zeros=pl.when(pl.int_range(120) < 30).then(pl.int_range(120) / 7).otherwise(0),
        large=pl.int_range(120) * 100 + 2**60,
        far=pl.when(pl.int_range(120) == 90).then(math.inf).otherwise(pl.int_range(120) * 0.5),
        number=pl.int_range(120),
    )
    options = {"decision": "d", "discretize": method, "missing": "size=-9"}
    found, expected = (rough_sql.load(table, **options, chunk_size=n) for n in (6, None))
    assert found.attributes == expected.attributes
    assert found.notices == expected.notices
    on_driver = {
        index for index, *_ in found.engine.fetch("engine/copy", rowset=found.distinct_values)
    }
    assert not on_driver & {table.columns.index(name) for name in ("size", "day", "large", "far")}


def test_the_workers_read_their_own_row_groups_of_a_file(tmp_path):
    path = tmp_path / "it's [1].parquet"
    measured_table().write_parquet(path, row_group_size=25, compression="uncompressed")

    def analysis(**engine):
        return rough_sql.analyze(path, decision="d", id="name", relation="tolerance", **engine)

    assert_same(analysis, "regions")
    with rough_sql.load(path, chunk_size=11) as table:
        [copy] = table.engine.files.glob("*source*.parquet")
        assert copy.read_bytes() == path.read_bytes()


def test_damage_that_a_worker_meets_is_blamed_on_the_file(tmp_path):
    path = tmp_path / "t.parquet"
    pl.select(n=pl.int_range(9_000) % 7).write_parquet(path, row_group_size=3_000)
    start = pq.read_metadata(path).row_group(2).column(0).data_page_offset
    content = path.read_bytes()
    path.write_bytes(content[:start] + b"\xff" * 20 + content[start + 20 :])
    with pytest.raises(rough_sql.InputError, match=r"Cannot read .*t\.parquet.*damaged"):
        rough_sql.load(path, chunk_size=750)


def test_both_zeros_are_one_value_of_a_measurement(probing):
    table = {"n": [n - 19.5 for n in range(40)] + [-0.0] * 32 + [0.0] * 48, "d": [0, 1] * 60}
    found, expected = (rough_sql.load(table, decision="d", chunk_size=n) for n in (6, None))
    assert found.attributes == expected.attributes
    zero = found.engine.constants({"attribute": "int", "number": "double"}, [(0, 0.0)])
    for one in found, expected:
        assert one.engine.fetch("engine/copy", rowset=one.values_among(zero)) == [(0, 0, "0.0")]


def test_text_is_read_and_typed_alike(probing, monkeypatch, tmp_path):
    monkeypatch.setattr("rough_sql.table.long_text._PROBED_ROWS", 10)
    lines = (
        f'{3 * n},{"note " * 30}{n},{"NA" if n % 3 else "x"},"{n},5",{n / 4 if n > 50 else n},'
        f"{'NA' if n == 59 else 'y'},{n % 2}\n"
        for n in range(60)
    )
    (tmp_path / "t.csv").write_text(",note,text,comma,late,other,n\n" + "".join(lines))

    def filled(**engine):
        return rough_sql.impute(tmp_path / "t.csv", ignore="late,other", method="mdvt", **engine)

    assert_same(filled, "table", chunk_size=6)


def test_the_spellings_of_a_value_meet_on_the_workers(probing):
    table = {
        "name": [f"Ann {n}" for n in range(58)] + ["ann 3", "Ann7"],
        "price": [f"${n % 25}.5{'0' * (n % 4)}" for n in range(60)],
        "mixed": [f"{'$£'[n == 31]}{n % 30}" for n in range(60)],
        "dose": ["1", "1.0", "1.0", " 2", "2e0", "NA", "-", "3", "3.0", "03"] * 6,
    }
    found, expected = (rough_sql.load(table, missing="-,x", chunk_size=n) for n in (4, None))
    assert found.attributes == expected.attributes
    assert found.notices == expected.notices
    assert all(text in str(found.notices) for text in ("identifier", "in case", "in spacing"))
    price = found.engine.constants({"attribute": "int", "number": "double"}, [(1, 3.5)])
    for rowset in lambda t: t.values, lambda t: t.values_among(price):
        rows = [sorted(t.engine.fetch("engine/copy", rowset=rowset(t))) for t in (found, expected)]
        assert rows[0] == rows[1] != []


@pytest.mark.parametrize(
    "options",
    [
        {"where": "kind = 'u'", "indicators": True},
        {"draws": 2},
        slow({"method": "mdvt", "use_decision": True}),
        slow({"method": "rough", "bins": 2}),
    ],
)
def test_every_imputer(probing, options):
    def filled(**engine):
        return rough_sql.impute(measured_table(), decision="d", id="name", **options, **engine)

    assert_same(filled, "table", *([] if "draws" in options else ["cells"]), chunk_size=16)


@pytest.mark.slow
def test_the_rough_method_counts_the_numbers_of_twins_in_different_shards():
    rows, decisions = awkward_table(23, rows=20, missing=0.3)
    columns = as_columns(rows * 2, decisions * 2)
    columns["n"] = [None if x % 4 == 0 else x * 7 % 31 + 0.5 for x in range(40)]

    def filled(**engine):
        return rough_sql.impute(columns, decision="d", method="rough", bins=2, **engine)

    assert_same(filled, "cells", chunk_size=9)


def test_a_column_of_many_values_is_tallied_in_full(probing):
    zips = pl.int_range(600) % 150
    table = pl.select(
        zip=pl.format("z{}", zips),
        city=pl.when(pl.int_range(600) % 7 > 0).then(pl.format("c{}", zips % 5)),
    )
    assert_same(lambda **engine: rough_sql.impute(table, **engine), "table", chunk_size=80)


def odd_batch():
    changed = {"kind": pl.col("kind").replace("w", "new"), "extra": pl.col("extra").cast(str)}
    return measured_table(seed=1).with_columns(**changed)


@pytest.mark.slow
def test_a_saved_imputer(probing):
    table = measured_table().drop("name")
    model, expected = (rough_sql.fit_imputer(table, chunk_size=n) for n in (16, None))
    assert model.content == expected.content
    assert_same(lambda **engine: rough_sql.impute(odd_batch(), model=model, **engine), "table")


@pytest.mark.parametrize("method", ["additive", "mlem2"])
def test_classify(method):
    model = rough_sql.rules(measured_table(), decision="d", id="name", method=method)

    def predicted(**engine):
        return rough_sql.classify(model, odd_batch(), id="name", **engine)

    assert_same(predicted, "predictions")


@pytest.fixture
def small_samples(monkeypatch):
    """What is bounded then reaches its bound in a small table."""
    monkeypatch.setattr("rough_sql.core.profiles._SAMPLE_FOR_COUNT", 50)
    monkeypatch.setattr("rough_sql.core.join.splits._SAMPLE_PER_PART", 50)
    monkeypatch.setattr("rough_sql.engine.spread._SAMPLED_PER_SHARD", 10)
    monkeypatch.setattr(sys.modules["rough_sql.table.encode"], "_MOST_MDL_VALUES", 20)
    monkeypatch.setattr("rough_sql.tasks.impute.together._SAMPLE_CELLS", 100)
    monkeypatch.setattr("rough_sql.tasks.impute.together._FEWEST_SAMPLED", 50)


@pytest.mark.parametrize("task", ["analyze", slow("impute")])
def test_neither_the_jobs_nor_what_is_gathered_grows_with_the_rows(
    probing, small_samples, clusters, task
):
    for rows in 5_000, 20_000:
        cells = {f"a{n}": (pl.int_range(rows).hash(n) % 9).cast(str) for n in range(6)}
        table = pl.select(**cells, size=pl.int_range(rows).hash() % 10**6 / 7)
        table = table.with_columns(pl.col("a1").replace("0", None))
        result = getattr(rough_sql, task)(table, decision="a0", chunk_size=rows // 8)
        (result.regions if task == "analyze" else result.table).collect()
    few, many = clusters
    assert len(many.jobs) == len(few.jobs)
    assert sum(many.gathered) < 1.25 * sum(few.gathered)


def varied_table(rows):
    """Each of its columns but the decision has about as many values as rows."""
    n = pl.int_range(rows)
    size = n.hash() % 10**6 / 8
    return pl.select(
        name=pl.format("r{}", n),
        order_id=n // 2,
        size=pl.when(n % 5 > 0).then(size),
        price=pl.when(n % 7 > 0).then(pl.format("{},5", n.hash(1) % 10**5)),
        day=(date(2000, 1, 1) + pl.duration(days=n.hash(2) % 10**5)).cast(str),
        d=size > 60_000,
    )


def filled_by_formula(table, **engine):
    table = table.select("size", "order_id", twice=pl.int_range(pl.len()).hash() % 10**6 / 4)
    filled = rough_sql.impute(table, **engine)
    assert "Computed by a formula" in str(filled.notices)
    filled.table.collect()


def curve_of_many_degrees(table, **engine):
    n = pl.int_range(len(table))
    cells = {f"a{k}": pl.when(n.hash(k) % 4 > 0).then(n.hash(9 + k) % 9) for k in range(5)}
    curve = rough_sql.analyze(table.select("d", **cells), decision="d", **engine).quality_curve
    assert len(curve.collect()) > len(table) / 2


def classified_with_new_values(table, **engine):
    model = rough_sql.rules({"name": ["a", "b"] * 5, "d": [True, False] * 5}, decision="d")
    rough_sql.classify(model, table, **engine).predictions.collect()


@pytest.mark.parametrize(
    "run",
    [
        partial(rough_sql.load, decision="d"),
        slow(partial(rough_sql.load, decision="d", discretize="mdl")),
        partial(rough_sql.impute, decision="d", method="mdvt", bins=2),
        slow(
            partial(rough_sql.impute, decision="d", method="rough", attributes="size,day", bins=2)
        ),
        slow(filled_by_formula),
        slow(curve_of_many_degrees),
        classified_with_new_values,
    ],
    ids=["text", "mdl", "mdvt", "rough", "formula", "curve", "batch"],
)
def test_distinct_values_stay_on_the_workers(probing, small_samples, clusters, run):
    for rows in 500, 2_000:
        run(varied_table(rows), chunk_size=rows // 8)
    few, many = (sum(cluster.gathered) for cluster in clusters)
    # A line for every tenth of the added rows would be too many.
    assert many - few < 150


@pytest.mark.parametrize("concept", ["no_such_column > 1", "size = max(size) over ()"])
def test_a_workers_error_reaches_the_user(concept):
    with pytest.raises(rough_sql.InputError, match="--concept must be a SQL condition"):
        rough_sql.analyze(measured_table(), concept=concept, chunk_size=11)
