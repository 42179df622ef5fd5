import json
import random
from datetime import date, datetime

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter
from reading import attribute, cells, codes, damaged, labels, noticed, parquet, refusal, saved

from rough_sql import InputError, load
from rough_sql.io.places import TABLE_FORMATS
from rough_sql.io.write import write_table

NAMES = ["Age", "age", "row", "c0", "s0", "rowid", "row_id", "file_row_number", "file_index"]
NAMES += ["select", 'say "it\'s", /~*', "^.*$", "价格"]
AWKWARD = {name: [i, i + 1, i] for i, name in enumerate(NAMES)}


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.fixture(scope="module")
def awkward():
    with load(AWKWARD) as table:
        yield table, f"(select * exclude (row_id) from {table.source.rowset})"


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        pl.LazyFrame,
        pd.DataFrame,
        pa.table,
        lambda columns: pa.table(columns).to_reader(max_chunksize=1),
    ],
)
@pytest.mark.smoke
def test_frames_keep_any_name(make):
    assert cells(load(make(AWKWARD))) == AWKWARD


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_any_name_survives_writing_and_reading(tmp_path, awkward, extension):
    table, rows = awkward
    write_table(table.engine, [rows, rows], tmp_path / f"t{extension}", NAMES)
    read = cells(load(tmp_path / f"t{extension}"))
    assert list(read) == NAMES
    assert [list(map(int, column)) for column in read.values()] == [v * 2 for v in AWKWARD.values()]


def test_a_result_frame_keeps_any_name(awkward):
    table, rows = awkward
    assert table.engine.frame(rows, NAMES).collect().to_dict(as_series=False) == AWKWARD


@pytest.mark.parametrize("extension", [".parquet", ".arrow", ".xlsx"])
def test_a_damaged_binary_file_raises_only_our_own_errors(tmp_path, awkward, extension):
    table, rows = awkward
    path, rng, refused = tmp_path / f"t{extension}", random.Random(0), 0
    write_table(table.engine, [rows], path)
    content = path.read_bytes()
    for _ in range(8):
        try:
            load(saved(tmp_path, damaged(content, rng), path.name)).close()
        except InputError:
            refused += 1
    assert refused


def test_options_find_names_in_any_case_if_that_is_unambiguous():
    assert load(AWKWARD, decision="age", id=" SELECT").decision.index == 1
    assert "could be 'Age', 'age'" in refusal(AWKWARD, decision="AGE")
    assert "Did you mean 'select'?" in refusal(AWKWARD, ignore="selcet")


def test_a_duckdb_relation_keeps_names_and_long_integers():
    relation = duckdb.connect().sql("select 1 as Age, 2 as age, 12345678901234567890123::hugeint h")
    assert cells(load(relation)) == {"Age": [1], "age": [2], "h": [12345678901234567890123]}


def test_a_databases_intervals_and_long_integers_stay_exact(tmp_path):
    with duckdb.connect(tmp_path / "t.duckdb") as db:
        long = 2**127 - 1
        db.execute(f"create table t as select -interval 1 microsecond as a, {long}::hugeint as b")
    assert cells(load(tmp_path / "t.duckdb")) == {"a": ["-00:00:00.000001"], "b": [str(long)]}


def test_a_duckdb_relation_may_hold_intervals():
    assert cells(load(duckdb.connect().sql("select interval 1 day as a"))) == {"a": ["1 day"]}


@pytest.mark.smoke
def test_pandas_columns_of_every_sort():
    frame = pd.DataFrame(
        {
            "mixed": [1, "?", 2.5, None],
            "nullable": pd.array([1, None, 3, 1], dtype="Int64"),
            "bands": pd.cut([1, 2, 9, float("nan")], [0, 5, 10]),
            "month": pd.period_range("2024-01", periods=4, freq="M"),
            "when": pd.to_datetime(["2024-01-02", None, "2024-01-01", "2024-01-02"], utc=True),
            "wait": pd.to_timedelta([1, 1, None, 2], unit="h"),
            "flag": [True, False, None, True],
            7: [None] * 4,
        }
    )
    assert codes(load(frame)) == {
        "mixed": [1, 0, 2, 0],
        "nullable": [1, 0, 2, 1],
        "bands": [1, 1, 2, 0],
        "month": [1, 2, 3, 4],
        "when": [2, 0, 1, 2],
        "wait": [1, 1, 0, 2],
        "flag": [2, 1, 0, 2],
    }


def test_categories_are_never_cut():
    numbers = list(range(30))
    for frame in (
        pd.DataFrame({"a": pd.Categorical(numbers)}),
        pl.DataFrame({"a": map(str, numbers)}, schema={"a": pl.Categorical}),
    ):
        assert attribute(load(frame), "a").size == 30


def test_objects_that_are_not_tables():
    assert "Cannot read a list" in refusal([1, 2])
    assert "Cannot read" in refusal({"a": 1})
    assert "no columns" in refusal(pl.DataFrame())
    assert "no rows" in refusal(pl.DataFrame(schema={"a": pl.Int8}))
    assert "more than one column" in refusal(pd.DataFrame([[1, 2]], columns=["a", "a"]))
    assert "Cannot read" in refusal(pl.LazyFrame({"a": ["x"]}).select(pl.col("a").cast(int)))
    assert "--no-header applies" in refusal({"a": [1]}, no_header=True)


def test_nested_columns_are_refused_unless_ignored(tmp_path):
    columns = {"a": [1, 2], "tags": [[1], []], "point": [{"x": 1, "a": [2]}] * 2, "z": [1, 1]}
    lines = "\n".join(map(json.dumps, pa.table(columns).to_pylist()))
    for source in (parquet(tmp_path / "t.parquet", **columns), saved(tmp_path, lines, "t.jsonl")):
        assert "'tags', 'point'" in refusal(source)
        assert codes(load(source, ignore="tags,point")) == {"a": [1, 2], "z": [1, 1]}


def test_json_lines_are_typed_by_every_record(tmp_path):
    lines = '{"n": 1, "t": "2024-01-01", "m": 1}\n' * 30_000
    lines += '\n{"m": "007", "n": 2.5, "late": true, "id": 123456789012345678901234}\n'
    stored = cells(load(saved(tmp_path, "\ufeff" + lines, "t.jsonl")))
    assert {name: column[-2:] for name, column in stored.items()} == {
        "n": [1, 2.5],
        "t": ["2024-01-01", None],
        "m": ["1", "007"],
        "late": [None, True],
        "id": [None, "123456789012345678901234"],
    }


@pytest.mark.parametrize(
    ("line", "words"),
    [("[1]", "record 2: it is not an object"), ('{"a":1,"a":2}', "twice"), ('{"a":', "record 2")],
)
def test_bad_json_lines(tmp_path, line, words):
    assert words in refusal(saved(tmp_path, f'{{"a": 1}}\n{line}\n{{"a": 2}}\n', "t.jsonl"))


@pytest.mark.smoke
@pytest.mark.parametrize("text", ['{"a": 1}\n\n{"a": }\n{"a": 3}', '[{"a": 1}, {"a": }, {"a": 3}]'])
def test_malformed_json_is_found_by_its_record(tmp_path, text):
    assert "t.json, record 2: it is not valid JSON" in refusal(saved(tmp_path, text, "t.json"))


@pytest.mark.smoke
def test_an_arrow_stream_is_known_by_its_content(tmp_path):
    with pa.ipc.new_stream(tmp_path / "t", pa.table(AWKWARD).schema) as stream:
        stream.write_table(pa.table(AWKWARD))
    assert cells(load(tmp_path / "t")) == AWKWARD


@pytest.mark.smoke
def test_workbooks(tmp_path):
    rows = [
        [],
        [None, "Survey"],
        [None, "n", "x", "code", "day", "flag", 2024],
        [None, 1, 1e-12, "007", date(2024, 1, 2), True, 1],
        [],
        [None, 2, 0.1, 7, datetime(2024, 1, 3, 12), False, "?"],
    ]
    path = workbook(
        tmp_path / "t.xlsx",
        Blank=[],
        Notes=[["Read me"], ["Made today"]],
        Data=rows,
        More=[["a"], [5]],
    )
    table = load(path)
    assert cells(table) == {
        "n": [1, 2],
        "x": [1e-12, 0.1],
        "code": ["007", "7"],
        "day": [datetime(2024, 1, 2), datetime(2024, 1, 3, 12)],
        "flag": [True, False],
        "2024": [1, None],
    }
    assert noticed(table, "'Data'", "--sheet") and noticed(table, "line 3", "'Survey'")
    assert cells(load(path, sheet="more")) == cells(load(path, sheet="4")) == {"a": [5]}
    assert "only 'Blank', 'Notes', 'Data'" in refusal(path, sheet="x")
    assert "is empty" in refusal(path, sheet="Blank")
    assert "as a workbook" in refusal(saved(tmp_path, "a,b\n1,2\n", "text.xlsx"))


def test_a_database_is_only_read(tmp_path):
    path = tmp_path / "it's.duckdb"
    with duckdb.connect(path) as database:
        database.execute("create table t as from (values (1, 'x'), (2, 'y')) t(a, b)")
    assert labels(load(path), "b") == ["x", "y"]
    with duckdb.connect(path) as database:
        database.execute("create schema s; create view s.v as select a + 1 as a from main.t")
    before = path.read_bytes()
    assert cells(load(path, table="S.v")) == {"a": [2, 3]}
    query = "select a as Age, b as age from t order by a desc; -- newest first"
    assert cells(load(path, select=query)) == {"Age": [2, 1], "age": ["y", "x"]}
    assert "--table" in refusal(path)
    assert "only 't', 's.v'" in refusal(path, table="u")
    assert "one SELECT" in refusal(path, select="select 1; drop table t")
    assert "nope" in refusal(path, select="select nope from t")
    assert "not a DuckDB database" in refusal(saved(tmp_path, "a,b\n1,2\n", "t.db"))
    assert path.read_bytes() == before


@pytest.mark.parametrize("source", ["~no-such-user/table.csv", {"a": [2**70]}])
def test_an_unknown_home_and_a_huge_integer_are_input_errors(source):
    with pytest.raises(InputError, match=r"There is no file|Cannot read the table"):
        load(source)
