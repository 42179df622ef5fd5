"""analyze, pairs, query, --plan and evaluate relations, as users meet them."""

import gc
import json
import random
import subprocess
import sys
from datetime import date
from fractions import Fraction
from pathlib import Path

import duckdb
import polars as pl
import pytest
from oracle import SYMMETRIC, Oracle
from tables import as_columns, close, load, random_table

import rough_sql
from rough_sql.core.join.tiles import Join
from rough_sql.display.text import cell_text

PATIENTS = "--decision", "diagnosis", "--id", "patient"


def clustered(rows, attributes, missing, seed=0):
    rng = random.Random(seed)
    centres = [[rng.randrange(4) for _ in range(attributes)] for _ in range(6)]
    picks = [rng.randrange(6) for _ in range(rows)]

    def cell(centre, b):
        value = centre[b] if rng.random() < 0.6 else rng.randrange(4)
        return None if rng.random() < missing else f"v{value}"

    columns = {f"a{b}": [cell(centres[pick], b) for pick in picks] for b in range(attributes)}
    return pl.DataFrame({**columns, "d": [f"c{pick % 3}" for pick in picks]})


@pytest.mark.smoke
def test_the_summary_the_json_and_the_file_agree(cli, patients):
    text = cli("analyze", patients, *PATIENTS).out
    summary = cli("analyze", patients, *PATIENTS, "--json", "--out", "regions.parquet").json
    regions = pl.read_parquet("regions.parquet")
    assert regions.columns[:7] == [
        *("row", "patient", "decision", "region", "class_size", "membership", "possible_decisions")
    ]
    assert regions["row"].to_list() == list(range(1, summary["rows"] + 1))
    assert regions["patient"].to_list() == pl.read_csv(patients)["patient"].to_list()
    assert summary["quality"] == close((regions["region"] == "positive").mean())
    assert f"set by row {summary['threshold_row']}" in text
    assert f"Quality {summary['quality']:.4f}" in text
    assert all(concept["decision"] in text for concept in summary["concepts"])


def test_the_row_that_set_the_threshold():
    rows, decisions = random_table(3, rows=20, attributes=4, values=3)
    oracle = Oracle(rows, decisions)
    row = rough_sql.analyze(load(rows, decisions)).summary()["threshold_row"]
    degrees = [p for p in oracle.degrees[row - 1] if p]
    assert oracle.threshold in (max(degrees), min(degrees))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--decision", "diagnossis"], "Did you mean 'diagnosis'"),
        ([], "--decision"),
        ([*PATIENTS, "--threshold", "0"], "(0, 1]"),
        ([*PATIENTS, "--threshold", "1.5"], "(0, 1]"),
        ([*PATIENTS, "--threshold", "nan"], "(0, 1]"),
        ([*PATIENTS, "--relation", "tolerance", "--threshold", "0.5"], "no --threshold"),
        ([*PATIENTS, "--relation", "tolerance", "--curve", "c.csv"], "no threshold"),
        ([*PATIENTS, "--relation", "fuzzy"], "Choose from"),
        ([*PATIENTS, "--alpha", "2"], "--alpha"),
        ([*PATIENTS, "--concept", "agee > 3"], "agee"),
        ([*PATIENTS, "--concept", "age >"], "--concept"),
        ([*PATIENTS, "--memory-limit", "lots"], "500MB"),
        ([*PATIENTS, "--db", "no/such/folder.duckdb"], "does not exist"),
    ],
)
def test_bad_options_name_the_cause_and_write_nothing(cli, patients, arguments, cause):
    run = cli("analyze", patients, "--out", "regions.csv", *arguments)
    assert run.status == 2
    assert cause in run.err
    assert not list(Path().iterdir())


def test_a_condition_sees_numbers_and_missing_cells(patients):
    ages = pl.read_csv(patients, null_values="?")["age"]
    analysis = rough_sql.analyze(patients, concept="age > 9.5", ignore="diagnosis")
    old = int((ages > 9.5).sum())
    sizes = [(concept["decision"], concept["size"]) for concept in analysis.summary()["concepts"]]
    assert sizes == [(True, old), (False, len(ages) - old)]


@pytest.mark.parametrize("left_out", [{"ignore": "n,a,void"}, {"attributes": "b"}, {"id": "n"}])
def test_a_condition_reads_columns_that_are_no_attributes(left_out):
    table = {"n": ["9", "?", "10"], "a": [" x", "?", "y"], "void": ["?"] * 3, "b": [1, 2, 3]}
    with rough_sql.load(table, **left_out) as loaded:
        for condition, expected in {
            "N > 9": [False, False, True],
            "a != 'x'": [False, False, True],
            "a is null and void is null": [False, True, False],
        }.items():
            regions = rough_sql.analyze(loaded, concept=condition, relation="equivalence").regions
            assert regions.collect()["decision"].to_list() == expected


def test_a_share_just_below_one_is_not_printed_as_one():
    shares = [cell_text(share) for share in (0.9999, 1.0, 1.0001)]
    assert shares == ["0.999", "1.000", "1.000"]


def test_saved_rows_of_a_text_file_hold_numbers_times_and_nulls(tmp_path):
    source, db = tmp_path / "t.csv", tmp_path / "t.duckdb"
    source.write_text(
        "id,n,x,day,long,word,d\n"
        "01,9,1.50,2024-01-31,12345678901234567891,a,y\n"
        "?,?,NA,?,?,*,?\n"
        "03,10,2,2024-02-01,12345678901234567892,b,n\n"
    )
    rough_sql.analyze(source, decision="d", id="id").write(db=db)
    rows = rough_sql.query(db, "from rows").frame.collect()
    assert rows.schema["n"] == pl.Int64
    assert rows.rows() == [
        (1, "01", 9, 1.5, date(2024, 1, 31), 12345678901234567891, "a", "y"),
        (2, None, None, None, None, None, None, None),
        (3, "03", 10, 2.0, date(2024, 2, 1), 12345678901234567892, "b", "n"),
    ]
    assert "1.50" in str(rough_sql.explain(db, row=1))


def test_a_query_may_end_in_a_comment_and_lists_only_saved_tables(cli, tmp_path):
    db = tmp_path / "t.duckdb"
    rough_sql.analyze({"a": [1, 2], "d": [1, 2]}, decision="d").write(db=db)
    shown = cli("query", db, "show tables; -- what's there", "--threads", "1").out.split()
    assert "regions" in shown
    assert "answer" not in shown
    assert shown.count("rows") == 1


def test_a_closed_table_says_so():
    with rough_sql.load({"a": [1, 2], "d": [1, 2]}, decision="d") as table:
        analysis = rough_sql.analyze(table)
    for use in (lambda: analysis.concepts, lambda: rough_sql.analyze(table)):
        with pytest.raises(rough_sql.InputError, match="table is closed"):
            use()


def test_a_decision_keeps_its_type_and_an_id_may_take_one_of_our_names():
    table = pl.DataFrame({"row": ["a", "b", "c"], "x": [1, 1, 2], "d": [10, 2, 2]})
    regions = rough_sql.analyze(table, decision="d", id="row").regions.collect()
    assert regions.select("row", "row_", "decision", "possible_decisions").rows() == [
        (1, "a", 10, [2, 10]),
        (2, "b", 2, [2, 10]),
        (3, "c", 2, [2]),
    ]


def test_a_lazy_frame_outlives_its_analysis(patients):
    regions = rough_sql.analyze(patients, decision="diagnosis").regions
    gc.collect()
    assert regions.select(pl.len()).collect().item() == 300


def test_equivalence_takes_no_pairs_and_queries_are_shown(cli, patients):
    shown = {
        relation: cli("analyze", patients, *PATIENTS, "--relation", relation, "--show-sql").err
        for relation in ("equivalence", "tolerance")
    }
    assert "create table scan" in shown["tolerance"]
    assert "create table scan" not in shown["equivalence"]


@pytest.mark.smoke
def test_the_database_serves_any_client(cli, patients):
    run = cli("analyze", patients, *PATIENTS, "--db", "r.duckdb", "--db-pairs", "--json")
    analysis = rough_sql.analyze(patients, decision="diagnosis", id="patient")
    with duckdb.connect("r.duckdb", read_only=True) as client:
        for name in (
            *("regions", "concepts", "memberships", "pairs", "quality_curve"),
            *("value_frequencies", "cell_probabilities"),
        ):
            expected = getattr(analysis, name).lazy().collect()
            assert client.sql(f"from rough_sql.{name}").pl().equals(expected), name
        [(version, options)] = client.sql(
            "select format_version, options from rough_sql.run"
        ).fetchall()
        assert (version, json.loads(options)["decision"]) == (1, "diagnosis")
    join = "select count(*) as n from rows join regions using (row) where region = 'positive';"
    assert cli("query", "r.duckdb", join, "--json").json["rows"] == [{"n": run.json["positive"]}]


@pytest.mark.parametrize(
    "sql", ["drop table regions", "select nothing from regions", "select 1; select 2"]
)
def test_query_refuses_all_but_one_valid_select(cli, patients, sql):
    cli("analyze", patients, *PATIENTS, "--relation", "equivalence", "--db", "r.duckdb")
    assert cli("query", "r.duckdb", sql).status == 2
    assert rough_sql.query("r.duckdb", "from regions").count == 300


def test_a_newer_database_is_refused(cli, patients):
    cli("analyze", patients, *PATIENTS, "--relation", "equivalence", "--db", "r.duckdb")
    with duckdb.connect("r.duckdb") as client:
        client.execute("update rough_sql.run set format_version = 99")
    assert "Upgrade rough-sql" in cli("query", "r.duckdb", "from regions").err


def test_strategy_chunks_threads_and_memory_never_change_a_bit(tmp_path):
    table = clustered(6000, 12, 0.25)
    table = pl.concat(
        [
            table,
            table.head(500),
            table.head(3).with_columns(pl.lit(None).alias(f"a{b}") for b in range(11)),
        ],
        how="vertical_relaxed",
    )
    settings = [
        {},
        {"join": "scan", "threads": 1},
        {"join": "bitmap", "chunk_size": 1500, "threads": 3},
        {"memory_limit": "64MB", "threads": 1},
    ]
    written = []
    for options in settings:
        analysis = rough_sql.analyze(table, decision="d", **options)
        written.append((analysis.summary(), analysis.regions.collect().rows()))
    assert all(other == written[0] for other in written[1:])


def test_only_the_profiles_that_reach_a_block_are_joined(monkeypatch):
    table = clustered(6000, 14, 0.1)
    expected = rough_sql.pairs(table, relation="tolerance", join="scan").frame.collect()
    monkeypatch.setattr("rough_sql.core.join.bitmap._ROWS_TO_SHARE", 10)
    options = {"join": "bitmap", "memory_limit": "1GB", "chunk_size": 1000}
    assert rough_sql.pairs(table, relation="tolerance", **options).frame.collect().equals(expected)


def test_results_are_written_in_parts_in_input_order(monkeypatch, tmp_path):
    rows, decisions = random_table(1, rows=24)
    analysis = rough_sql.analyze(load(rows, decisions))
    whole = analysis.regions.collect(), analysis.memberships.collect()
    table = load(rows, decisions, memory_limit="100MB")
    monkeypatch.setattr("rough_sql.io.results._BYTES_PER_SORTED_ROW", 20_000_000)
    rough_sql.analyze(table).write(tmp_path / "r.parquet", memberships=tmp_path / "m.parquet")
    assert pl.read_parquet(tmp_path / "r.parquet").equals(whole[0])
    assert pl.read_parquet(tmp_path / "m.parquet").equals(whole[1])


def test_a_plan_is_near_the_truth_and_writes_nothing(cli):
    clustered(30_000, 10, 0.2).write_parquet("t.parquet")
    options = "t.parquet", "--decision", "d", "--relation", "tolerance", "--json"
    plan = cli("pairs", *options, "--plan", "--out", "p.parquet").json
    assert not Path("p.parquet").exists()
    count = rough_sql.pairs("t.parquet", decision="d", relation="tolerance").count
    assert plan["row_pairs"] == pytest.approx(count, rel=0.2)
    assert plan["seconds"] > 0


@pytest.mark.parametrize("relation", ["tolerance", "mdvt"])
def test_pairs_that_cannot_fit_are_refused_before_the_join(cli, monkeypatch, relation):
    monkeypatch.setattr(Join, "chunks", lambda _: pytest.fail("The join ran."))
    clustered(20_000, 4, 0.2).write_parquet("t.parquet")
    limits = "--max-spill", "1MB", "--memory-limit", "100MB"
    run = cli("pairs", "t.parquet", "--relation", relation, *limits, "--out", "p.csv")
    assert run.status == 2
    assert "Raise --threshold" in run.err
    assert not Path("p.csv").exists()


def test_relation_accuracy_is_equation_27():
    rng = random.Random(0)
    rows = [[f"v{rng.randrange(2)}" for _ in range(4)] for _ in range(20)]
    table = rough_sql.load(as_columns(rows, "p" * 20), decision="d")
    result = rough_sql.evaluate_relations(table, rates=[0.3], repeats=1, seed=5)

    coded = table.engine.frame(table.hide(0.3, 5).coded).sort("row_id").collect()
    hidden = [[code or "?" for code in row[1:-1]] for row in coded.rows()]
    before = Oracle(rows, "p" * 20, "equivalence").classes
    after = {name: Oracle(hidden, "p" * 20, name).classes for name in SYMMETRIC}
    after["identity"] = [{x} for x in range(20)]
    assert {score.relation: score.mean for score in result.scores} == {
        name: close(
            sum(Fraction(len(e & r), len(e | r)) for e, r in zip(before, found, strict=True)) / 20
        )
        for name, found in after.items()
    }


def test_hidden_cells_are_independent():
    table = rough_sql.load({name: ["a"] * 20_000 for name in "abc"})
    masks = [
        table.engine.frame(table.hide(0.3, seed).coded).sort("row_id").collect()[name] == 0
        for seed in (0, 1)
        for name in ("c0", "c1", "c2")
    ]
    masks.append(masks[0].shift(1, fill_value=False))
    for place, mask in enumerate(masks):
        assert mask.mean() == pytest.approx(0.3, abs=0.015)
        assert all(
            (mask & other).mean() == pytest.approx(0.09, abs=0.01) for other in masks[:place]
        )


@pytest.mark.smoke
def test_evaluate_relations_prints_and_plots(cli, patients):
    options = "--relations", "tolerance", "--rates", "0.2,0.4", "--repeats", "2"
    run = cli("evaluate", "relations", patients, *PATIENTS, *options, "--plot", "p.svg")
    assert "40% hidden" in run.out and "identity" in run.out
    assert Path("p.svg").read_text().count("<svg") == 1
    assert cli("evaluate", "relations", patients, "--relations", "similarity").status == 2


def test_analyze_loads_no_heavy_library(patients):
    code = (
        "import sys; from rough_sql.commands import app\n"
        f"app(['analyze', {str(patients)!r}, '--decision', 'diagnosis'], standalone_mode=False)\n"
        "assert not {'polars', 'pyarrow', 'numpy', 'matplotlib'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=patients.parents[1], capture_output=True
    )
    assert done.returncode == 0, done.stderr
