"""SPSS, Stata and SAS files, and the formats that are only named."""

import gzip
import pickle
import random
import sys
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path

import pandas as pd
import polars as pl
import pyreadstat
import pytest
from reading import attribute, cells, damaged, noticed, refusal, saved

from rough_sql import InputError, load
from rough_sql.io.read.statistical import files

# Written by ReadStat. SEXF is 1 = male, 2 = female; $ARM is P = placebo, D = drug.
CATALOG = Path(__file__).parent / "fixtures" / "formats.sas7bcat.gz"
WRITERS = {
    ".sav": pyreadstat.write_sav,
    ".zsav": lambda *given, **options: pyreadstat.write_sav(*given, compress=True, **options),
    ".por": pyreadstat.write_por,
    ".dta": pyreadstat.write_dta,
    ".sas7bdat": pyreadstat.write_sas7bdat,
    ".xpt": pyreadstat.write_xport,
}
PLAIN = {
    "COUNT": [1, None, 3, 4],
    "SIZE": [1, 2, None, 0.1],
    "NOTE": ["a", None, "b c", "007"],
    "DAY": [date(2024, 1, 31), date(1959, 12, 31), None, date(2024, 2, 1)],
    "SEEN": [None, datetime(2024, 1, 31, 12, 30, 1, 500_000), *[datetime(1950, 1, 1, 1)] * 2],
    "ALARM": [time(6, 30), None, time(0), time(23, 59, 59)],
}
AGES = [*range(18, 48)]


def written(path, columns, **options):
    WRITERS[path.suffix](pl.DataFrame(columns, strict=False), path, **options)
    return path


def labelled(folder, values, labels, **options):
    path = folder / "t.sav"
    return load(written(path, {"a": values}, variable_value_labels={"a": labels}, **options))


@pytest.mark.parametrize("extension", WRITERS)
def test_each_format_by_name_by_content_and_in_chunks(tmp_path, monkeypatch, extension):
    path = written(tmp_path / f"t{extension}", PLAIN)
    table = load(path)
    assert cells(table) == PLAIN
    assert [column.type for column in table.source.columns[:2]] == ["BIGINT", "DOUBLE"]
    monkeypatch.setattr(files, "_BYTES_PER_CELL", 2**60)
    assert cells(load(saved(tmp_path, gzip.compress(path.read_bytes()), "t.csv.gz"))) == PLAIN


@pytest.mark.smoke
def test_spss_labels_and_missing_values(tmp_path):
    path = written(
        tmp_path / "t.sav",
        {"vote": [1, 2, 9, 3], "pay": [10.5, -2, -9, 999], "sex": ["M", "F", "X", "Ü"]},
        variable_value_labels={
            "vote": {1: "sí", 2: "NA", 4: "blank", 9: "refused"},
            "pay": {999: "refused"},
            "sex": {"M": "male", "F": "female", "X": "refused"},
        },
        missing_ranges={"vote": [9], "pay": [{"lo": -9, "hi": -1}, 999], "sex": ["X"]},
    )
    table = load(path)
    assert cells(table) == {
        "vote": ["sí", "NA", None, "3"],
        "pay": [10.5, None, None, None],
        "sex": ["male", "female", None, "Ü"],
    }
    vote = attribute(table, "vote")
    assert (vote.size, vote.domain_size, vote.missing) == (3, 4, 1)


def test_stata_labels_tags_and_formats(tmp_path):
    columns = {"vote": [1, "a", 2], "pay": [1.5, "z", 2.5], "day": [0, 23_406, None]}
    pyreadstat.write_dta(
        pd.DataFrame(columns),
        tmp_path / "t.dta",
        variable_value_labels={"vote": {1: "yes", 2: "no", "a": "refused"}},
        missing_user_values={"vote": ["a"], "pay": ["z"]},
        variable_format={"day": "%tdnn/dd/CCYY"},
    )
    table = load(tmp_path / "t.dta")
    assert cells(table) == {
        "vote": ["yes", None, "no"],
        "pay": [1.5, None, 2.5],
        "day": [date(1960, 1, 1), date(2024, 1, 31), None],
    }
    assert attribute(table, "vote").domain_size == 2


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_files_from_pandas(tmp_path, version):
    columns = {"kind": ["é", None, "b"], "size": [0.1, None, 2], "day": [datetime(2024, 1, 31)] * 3}
    frame = pd.DataFrame(columns).astype({"kind": "category", "size": "float32"})
    frame.to_stata(tmp_path / "t", version=version, write_index=False)
    table = load(tmp_path / "t")
    assert cells(table) == columns | {"size": pytest.approx(columns["size"])}
    assert table.source.columns[1].type == "FLOAT"


@pytest.mark.parametrize("catalog", ["t.sas7bcat", "FORMATS.SAS7BCAT"])
def test_sas_labels_come_from_the_catalog_beside_it(tmp_path, catalog):
    pyreadstat.write_sas7bdat(
        pd.DataFrame({"sex": [1, "A", 2], "arm": ["P", "D", ""]}),
        tmp_path / "t.sas7bdat",
        variable_format={"sex": "SEXF8.", "arm": "$ARM."},
        missing_user_values={"sex": ["A"]},
    )
    assert cells(load(tmp_path / "t.sas7bdat")) == {"sex": [1, None, 2], "arm": ["P", "D", None]}
    saved(tmp_path, gzip.decompress(CATALOG.read_bytes()), catalog)
    table = load(tmp_path / "t.sas7bdat")
    assert cells(table) == {"sex": ["male", None, "female"], "arm": ["placebo", "drug", None]}
    assert "Name the .sas7bdat file" in refusal(tmp_path / catalog)


def test_a_labelled_column_is_never_cut(tmp_path):
    table = labelled(tmp_path, [*AGES, 500], {n: str(n * 2) for n in AGES})
    assert attribute(table, "a").size == 31


def test_values_that_would_read_alike_stay_distinct(tmp_path):
    table = labelled(tmp_path, [1, 2, 3, 4, 5], {1: "other", 2: "other ", 3: "4", 5: " "})
    assert cells(table)["a"] == ["other (1)", "other (2)", "4 (3)", "4", "5"]


@pytest.mark.parametrize("ages", [AGES, AGES[:2]])
def test_an_undeclared_code_among_measurements_is_missing(tmp_path, ages):
    table = labelled(tmp_path, [*ages, 99, -1], {99: "refused", -1: "not asked"})
    assert cells(table)["a"] == [*ages, None, None]
    assert noticed(table, "a = 99 ('refused')", "count as missing")


@pytest.mark.parametrize(
    "labels", [{0: "newborn", 89: "old"}, {99: "99 or older"}, {-50: "cold", 50: "warm"}]
)
def test_the_labelled_ends_of_a_measurement_are_numbers(tmp_path, labels):
    table = labelled(tmp_path, [*AGES, *labels], labels)
    assert cells(table)["a"] == [*AGES, *labels]
    assert attribute(table, "a").size == 5
    assert noticed(table, "'a' have no label")


def test_a_time_that_its_type_cannot_hold_is_not_wrapped(tmp_path):
    columns = {"worked": [3_600, 90_000], "day": [0, 0.5], "end": [0, 99_999_999]}
    formats = {"worked": "TIME8.", "day": "DATE9.", "end": "YYMMDD10."}
    assert cells(load(written(tmp_path / "t.xpt", columns, variable_format=formats))) == {
        **columns,
        "day": [datetime(1960, 1, 1), datetime(1960, 1, 1, 12)],
    }


def test_a_file_that_names_no_encoding(tmp_path):
    path = written(tmp_path / "t.xpt", {"a": ["caf#", "tea"]})
    path.write_bytes(path.read_bytes().replace(b"caf#", b"caf\xe9"))
    assert "--encoding" in refusal(path)
    assert cells(load(path, encoding="latin-1")) == {"a": ["café", "tea"]}


def test_labels_go_through_the_commands(tmp_path, cli):
    declared = {
        "variable_value_labels": {"sex": {1: "male", 2: "female"}, "vote": {1: "yes", 2: "no"}},
        "missing_ranges": {"sex": [9]},
    }
    votes = {"sex": [1, 2] * 5 + [9], "vote": [1, 2] * 5 + [2]}
    table = written(tmp_path / "t.sav", votes, **declared), "--decision", "vote"
    batch = written(tmp_path / "new.sav", {"sex": [2, 1], "vote": [None, 1]}, **declared)
    assert cli("impute", *table, "--out", "filled.csv").status == 0
    assert (tmp_path / "filled.csv").read_text().splitlines()[-1] == "female,no"
    assert cli("rules", *table, "--out", "model.json").status == 0
    assert cli("classify", "model.json", batch, "--out", "o.csv").status == 0
    assert pl.read_csv(tmp_path / "o.csv")["prediction"].to_list() == ["no", "yes"]


@pytest.mark.parametrize("extension", WRITERS)
def test_damaged_files_raise_only_our_own_errors(tmp_path, extension):
    path, rng = written(tmp_path / f"t{extension}", PLAIN), random.Random(0)
    content = path.read_bytes()
    assert path.name in refusal(saved(tmp_path, content[:-130], path.name))
    for _ in range(4):
        with suppress(InputError):
            load(saved(tmp_path, damaged(content, rng), path.name)).close()


def test_without_the_extra(tmp_path, monkeypatch):
    path = written(tmp_path / "t.dta", PLAIN)
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "is a Stata file" in refusal(path) and "pip install pyreadstat" in refusal(path)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.rds", gzip.compress(b"X\n\0\0\0\3", mtime=0), "is R data"),
        ("t.txt", b"RDX3\nX\n", "is R data"),
        ("t", b"\x89HDF\r\n\x1a\n", "is HDF5"),
        ("t.orc", b"ORC\x11\0\0", "is ORC"),
        ("t.bin", b"Obj\x01\x04", "is Avro"),
        ("t.dat", pickle.dumps([1]), "is a Python pickle"),
        ("t.csv", b"%PDF-1.7\n\xe2", "is a PDF"),
        ("t.docx", b"PK\x03\x04", "is a document"),
    ],
    ids=lambda value: repr(value[:8]),
)
def test_a_format_that_is_not_read_is_named(tmp_path, name, content, words):
    assert words in refusal(saved(tmp_path, content, name))


def test_text_may_have_any_name(tmp_path):
    assert cells(load(saved(tmp_path, "ORC,b\n1,2\n", "t.mat"))) == {"ORC": ["1"], "b": ["2"]}
    assert "--format csv" in refusal(saved(tmp_path, "a,b\n1,2\n", "t.dta"))
