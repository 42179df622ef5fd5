import json
import zipfile
from datetime import date, datetime
from decimal import Decimal

import duckdb
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import rough_sql
from rough_sql import InputError
from rough_sql.engine import start_engine
from rough_sql.engine.templates import literal
from rough_sql.io.write import write_table
from rough_sql.options import LoadOptions

TEXTS = ["=1+1", "+1", "-1", "@x", "{=A1}", "007", "mailto:x", "<r><t>x</t></r>", "a\x01_x0041_"]


@pytest.fixture(scope="module")
def engine():
    return start_engine(LoadOptions())


def sheet(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)


def test_text_in_a_workbook_stays_text(engine, tmp_path):
    rows = f"(select unnest([{', '.join(map(literal, TEXTS))}]))"
    write_table(engine, [rows], tmp_path / "t.xlsx", ["=name"])
    assert sheet(tmp_path / "t.xlsx").to_python() == [[text] for text in ["=name", *TEXTS]]
    with zipfile.ZipFile(tmp_path / "t.xlsx") as workbook:
        assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")


@pytest.mark.smoke
def test_a_workbook_keeps_types_where_it_can_hold_the_value(engine, tmp_path):
    expected = {
        "1": 1,
        "0.1::float": 0.1,
        "0.1::double + 0.2": 0.1 + 0.2,
        "1.25": Decimal("1.25"),
        "true": True,
        "date '2024-01-02'": date(2024, 1, 2),
        "timestamptz '2024-01-02 12:00:00+02'": datetime(2024, 1, 2, 10),
        "null::int": "",
        "1234567890123456789": "1234567890123456789",
        "'inf'::double": "inf",
        "date '1850-01-02'": "1850-01-02",
        "date 'infinity'": "infinity",
        "date '0044-03-15 (BC)'": "0044-03-15 (BC)",
        "[1, 2]": "[1, 2]",
    }
    write_table(engine, [f"(select {', '.join(expected)})"], tmp_path / "t.xlsx")
    assert sheet(tmp_path / "t.xlsx").to_python()[1] == list(expected.values())


def test_what_a_sheet_cannot_hold_is_refused(engine, tmp_path):
    with pytest.raises(InputError, match="1,048,576 rows"):
        write_table(engine, ["range(1048576)"], tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="32,768 characters"):
        write_table(engine, ["(select repeat('x', 32768))"], tmp_path / "t.xlsx")


def test_csv_keeps_the_spelling_of_every_cell(engine, tmp_path):
    write_table(engine, ["(select '=1+1' as a, '-5' as b, '007' as c)"], tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "a,b,c\n=1+1,-5,007\n"


@pytest.mark.parametrize("rows", [0, 3])
def test_json_is_one_document(engine, tmp_path, rows):
    write_table(engine, [f"range({rows})"], tmp_path / "t.json", ["n"])
    assert json.loads((tmp_path / "t.json").read_text()) == [{"n": n} for n in range(rows)]


def test_an_unknown_extension_or_a_repeated_name_is_refused(engine, tmp_path):
    with pytest.raises(InputError, match=r"\.parquet, \.csv"):
        write_table(engine, ["range(1)"], tmp_path / "t.doc")
    with pytest.raises(InputError, match="two columns named 'row'"):
        write_table(engine, ["(select 1, 2)"], tmp_path / "t.csv", ["row", "row"])


def test_the_work_folders_name_never_reaches_a_result(tmp_path):
    folder = tmp_path / "run=[7]"
    folder.mkdir()
    table = rough_sql.load({"a": [1, 2], "d": ["x", "y"]}, decision="d", temp_dir=folder)
    write_table(table.engine, ["range(1)", "range(1, 2)"], tmp_path / "parts.csv")
    assert (tmp_path / "parts.csv").read_text() == "range\n0\n1\n"
    rough_sql.analyze(table).write(db=tmp_path / "r.duckdb")
    saved = rough_sql.query(tmp_path / "r.duckdb", "from rows").frame.collect()
    assert saved.columns == ["row", "a", "d"]


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
def test_json_has_no_bare_nan_or_infinity(engine, tmp_path, name):
    text = 'a "NaN", -Infinity\\'
    cells = f"'nan'::double, ['-inf'::float, -1], {{'NaN': 'inf'::double}}, {literal(text)}"
    write_table(engine, [f"(select {cells})"], tmp_path / name, list("abcd"))
    record = json.loads((tmp_path / name).read_text().strip("[]\n"), parse_constant=pytest.fail)
    assert record == {"a": None, "b": ["-Infinity", -1], "c": {"NaN": "Infinity"}, "d": text}


def test_large_sums_are_exact(tmp_path):
    rough_sql.analyze({"a": [2**62 + 1] * 4, "d": [1] * 4}, decision="d").write(
        db=tmp_path / "r.db"
    )
    total = 2**64 + 4
    sql = (
        f"select sum(a) a, [sum(a)] b, {2**127 - 1} c, sum(a)::bignum d, interval 1 day e from rows"
    )
    answer = rough_sql.query(tmp_path / "r.db", sql)
    expected = [(total, [total], str(2**127 - 1), str(total), "1 day")]
    assert answer.frame.collect().rows() == expected
    for name, read in (("t.parquet", pl.read_parquet), ("t.arrow", pl.read_ipc)):
        answer.write(tmp_path / name)
        assert read(tmp_path / name).rows() == expected
    answer.write(tmp_path / "t.json")
    assert [tuple(r.values()) for r in json.loads((tmp_path / "t.json").read_text())] == expected
    answer.write(tmp_path / "t.xlsx")
    assert sheet(tmp_path / "t.xlsx").to_python()[1][0] == str(total)


def test_a_databases_record_of_the_run_is_valid_json(tmp_path):
    table = {"x": [1, 2], "y": ["p", "q"]}
    rough_sql.analyze(table, decision="y", wait=float("inf")).write(db=tmp_path / "r.duckdb")
    with duckdb.connect(tmp_path / "r.duckdb") as db:
        [(options,)] = db.sql("select options from rough_sql.run").fetchall()
    assert json.loads(options)["wait"] == "Infinity"
