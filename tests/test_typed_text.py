"""A typed output of a text input has numbers as numbers, and holes as nulls."""

import csv
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import rough_sql

# Two spellings, and what they become.
COLUMNS = {
    "whole": ([" 1", "-20"], [1, -20]),
    "halves": (["1.0", "2.50"], [1.0, 2.5]),
    "doubles": (["0.30000000000000004", "1.000000000000000056e-01"], [0.1 + 0.2, 0.1]),
    "endless": (["inf", "1"], [float("inf"), 1.0]),
    "long": (["9007199254740993", "9007199254740992"], [2**53 + 1, 2**53]),
    "longer": (["1" * 30, "2"], [Decimal("1" * 30), Decimal(2)]),
    "precise": (
        ["0.1", "0.10000000000000000001"],
        [Decimal("0.1"), Decimal("0.10000000000000000001")],
    ),
    "longest": (["1" * 40, "2"], ["1" * 40, "2"]),
    "huge": (["1e999", "2"], ["1e999", "2"]),
    "codes": (["007", "12"], ["007", "12"]),
    "words": (["a b", "Z"], ["a b", "Z"]),
    "commas": (["1.234,5", "0,25"], [1234.5, 0.25]),
    "days": (["31/01/2024", "01/02/2024"], [date(2024, 1, 31), date(2024, 2, 1)]),
    "moments": (
        ["2024-01-02 03:04:05.5", "2024-01-02"],
        [datetime(2024, 1, 2, 3, 4, 5, 500_000), datetime(2024, 1, 2)],
    ),
    "zoned": (
        ["2024-01-02T03:00+02:00", "2024-01-02T03:00Z"],
        [datetime(2024, 1, 2, hour, tzinfo=UTC) for hour in (1, 3)],
    ),
    "nanoseconds": (["2024-01-02 03:04:05.000000001", "2024-01-02"],) * 2,
}
SPELT = [[*spellings, "?", "NA"] for spellings, _ in COLUMNS.values()]


def write(path, columns):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [columns, *zip(*columns.values(), strict=True)]
        )
    return path


@pytest.fixture
def text(tmp_path):
    return write(tmp_path / "t.csv", dict(zip(COLUMNS, SPELT, strict=True)) | {"x": "aabb"})


def assert_typed(frame, holes=(None, None)):
    for name, (_, values) in COLUMNS.items():
        cells = frame[name].to_list()
        assert [(cell, type(cell)) for cell in cells[:2]] == [(v, type(v)) for v in values], name
        assert all(cell in (holes or values) for cell in cells[2:]), name


def test_filled_cells_are_typed_and_csv_keeps_its_spelling(text, tmp_path):
    result = rough_sql.impute(text, method="mdvt")
    assert_typed(result.table.collect(), holes=())
    result.write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().split("\n")[:3] == text.read_text().split("\n")[:3]


@pytest.mark.parametrize(
    "options",
    [{"min_confidence": 1.0}, {"ignore": list(COLUMNS)[2:], "id": "whole", "decision": "halves"}],
)
def test_cells_that_stay_missing_are_null_in_any_column(text, tmp_path, options):
    result = rough_sql.impute(text, method="mdvt", **options)
    for name, read in (("out.parquet", pl.read_parquet), ("out.arrow", pl.read_ipc)):
        result.write(tmp_path / name)
        assert_typed(read(tmp_path / name))
    result.write(tmp_path / "out.json")
    records = json.loads((tmp_path / "out.json").read_text())
    assert [r["long"] for r in records] == [2**53 + 1, 2**53, None, None]
    result.write(tmp_path / "out.xlsx")
    sheet = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in sheet[:3]] == ["whole", 1, -20]
    assert result.to_pandas()["long"].dropna().tolist() == [2**53 + 1, 2**53]


@pytest.mark.parametrize("ignore", [[], list(COLUMNS)[2:]])
def test_a_database_has_every_column_typed(text, tmp_path, ignore):
    db = tmp_path / "r.duckdb"
    rough_sql.analyze(text, decision="x", id="halves", ignore=ignore).write(db=db)
    assert_typed(rough_sql.query(db, "from rows").frame.collect())
    assert rough_sql.explain(db, row_id="2.50").summary()["row"] == 2


def test_a_late_cell_decides_the_type_of_an_ignored_column(tmp_path):
    numbers = list(map(str, range(2_500)))
    columns = {"a": [*numbers, "NA"], "code": [*numbers, "007"], "half": [*numbers, "0.5"]}
    path = write(tmp_path / "t.csv", columns | {"note": ["x"] * 2_500 + ["NA"], "x": "x" * 2_501})
    filled = rough_sql.impute(path, attributes="x").table.collect()
    assert filled.row(-1) == (None, "007", 0.5, None, "x")
    assert filled.dtypes[:3] == [pl.Int64, pl.String, pl.Float64]


def test_a_code_for_holes_does_not_erase_an_id(tmp_path):
    path = write(tmp_path / "t.csv", {"key": [98, 99], "other": [98, 99], "x": [1, 99]})
    result = rough_sql.impute(path, id="key", ignore="other", missing="99")
    assert result.table.collect().rows() == [(98, 98, 1), (99, None, 1)]


def test_a_batchs_types_hold_the_models_values_and_its_own_cells(tmp_path):
    model = rough_sql.fit_imputer(write(tmp_path / "t.csv", {"a": ["2,5"] * 3, "b": [1] * 3}))
    batch = write(tmp_path / "batch.csv", {"a": ["3", "?"], "b": ["tiny", "?"]})
    assert rough_sql.impute(batch, model=model).table.collect().rows() == [
        (3.0, "tiny"),
        (2.5, "1"),
    ]


def test_regions_and_predictions_have_a_typed_id_and_decision(cli):
    write("t.csv", {"key": [" 7", "?", "9"], "x": "abc", "d": ["1.50", "2", "2"]})
    cli("rules", "t.csv", "--decision", "d", "--id", "key", "--method", "mlem2", "--out", "m.json")
    for command in (
        ("analyze", "t.csv", "--decision", "d"),
        ("classify", "m.json", "t.csv"),
    ):
        for out in ("out.parquet", "out.csv"):
            assert cli(*command, "--id", "key", "--out", out).status == 0
        assert pl.read_parquet("out.parquet")[:, 1:3].rows() == [(7, 1.5), (None, 2), (9, 2)]
        assert Path("out.csv").read_text().split("\n")[1].startswith("1, 7,1.50,")
