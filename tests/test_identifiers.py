"""Columns that name rows leave the attributes, and codes are labels."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reading import attribute, noticed, saved

import rough_sql
from rough_sql import load

FRAME = pd.DataFrame({"colour": ["red", "red", "blue", "blue"], "class": ["a", "b", "a", "b"]})
LEVELS = [["x", "x", "y", "y"], [1, 2, 1, 2]]


def names(table):
    return [column.name for column in table.attributes]


@pytest.mark.parametrize(
    "text",
    [
        ",colour,class\n0,red,a\n1,red,b\n2,blue,a\n3,blue,b\n",
        '"","colour","class"\n"Fiat","red","a"\n"Audi","red","b"\n',
        ",,colour,class\nx,1,red,a\nx,2,red,b\ny,1,blue,a\ny,2,blue,b\n",
        ",Unnamed: 0.1,Unnamed: 0,colour,class\n0,3,7,red,a\n1,5,9,red,b\n",
        "colour,Unnamed: 0,class\nred,4,a\nred,9,b\nred,4,a\n",
        "...1,colour,class\n4,red,a\n9,red,b\n",
    ],
)
def test_row_names_in_a_text_file_are_no_attribute(tmp_path, text):
    table = load(saved(tmp_path, text), decision="class")
    assert names(table) == ["colour"] and noticed(table, "left out", "--attributes")
    assert rough_sql.analyze(table).quality == 0


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([3, 8, 9, 20]),
        pd.Index([0.5, 0.5, 2.5, 7.0], name="when"),
        pd.MultiIndex.from_arrays(LEVELS, names=["site", None]),
        pd.interval_range(0, 4),
    ],
)
@pytest.mark.smoke
def test_a_saved_pandas_index_is_no_attribute(tmp_path, index):
    frame = FRAME.set_index(index)
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_feather(tmp_path / "t.feather")
    for source in (tmp_path / "t.parquet", tmp_path / "t.feather", pa.Table.from_pandas(frame)):
        table = load(source, decision="class")
        assert names(table) == ["colour"] and noticed(table, "pandas' saved index")


def test_an_index_can_be_asked_for_and_is_written_back(tmp_path):
    path = tmp_path / "t.parquet"
    FRAME.set_index(pd.Index([3, 8, 9, 20])).to_parquet(path)
    assert names(load(pl.read_parquet(path), decision="class")) == ["colour"]
    assert names(load(path, attributes="__index_level_0__")) == ["__index_level_0__"]
    assert not load(path, id="__index_level_0__").notices
    assert rough_sql.impute(path).table.collect().equals(pl.read_parquet(path))


def test_other_unnamed_columns_are_attributes(tmp_path):
    assert names(load(saved(tmp_path, ",a,b\nx,1,2\nx,2,2\n"))) == ["c1", "a", "b"]
    assert names(load(saved(tmp_path, "a,,b\n1,x,2\n1,y,2\n"))) == ["a", "c2", "b"]
    assert names(load(saved(tmp_path, "1,x\n2,y\n"), no_header=True)) == ["c1", "c2"]


def test_a_name_marks_an_identifier_by_its_last_word():
    marked = ["id", "visit_ID", "visitId", "visitID", "Visit Nbr", "visit.key", "DBKey"]
    others = ["valid", "monkey", "VALID", "id_age", "visit_code"]
    columns = {name: [7 * (n // 4) for n in range(50)] for name in marked + others}
    assert names(load(columns)) == others
    assert len(names(load({name: cells[:49] for name, cells in columns.items()}))) == len(columns)
    assert names(load({"ward_id": [n // 5 for n in range(50)]})) == ["ward_id"]


def test_a_code_is_never_cut_or_compared(monkeypatch):
    monkeypatch.setattr("rough_sql.table.survey._LARGE_ROWS", 0)
    monkeypatch.setattr("rough_sql.table.survey._PROBED_ROWS", 30)
    cells = [n % 30 for n in range(150)]
    columns = {"zip": cells, "wardId": list(map(float, cells)), "dose": cells}
    columns |= {"tax_code": [n / 4 for n in cells], "y": [n < 15 for n in cells]}
    table = load(columns, decision="y")
    assert [(c.is_ordered, c.size) for c in table.attributes] == [(False, 30)] * 2 + [(True, 5)] * 2
    assert noticed(table, "'zip'", "--cuts")
    assert attribute(load(columns, cuts={"zip": [14]}), "zip").is_ordered
    rules = rough_sql.rules(columns, decision="y", attributes="zip").summary()["rules"]
    assert not {c["operator"] for rule in rules for c in rule["conditions"]} & {"<=", ">"}
