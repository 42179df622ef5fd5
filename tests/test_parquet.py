from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import cells, codes, parquet, refusal, saved

from rough_sql import impute, load


def test_parquet_is_read_where_it_lies(tmp_path):
    table = load(parquet(tmp_path / "k=v" / "t[1].parquet", a=[1, 2]))
    assert cells(table) == {"a": [1, 2]}
    assert not list(table.engine.folder.glob("*.parquet"))


def test_nan_is_missing_although_the_files_statistics_leave_it_out(tmp_path):
    path = parquet(tmp_path / "t.parquet", a=[float("nan"), *(n / 2 for n in range(50))])
    assert impute(path, method="mdvt").filled == 1


def test_a_folder_or_glob_is_one_table_in_natural_order(tmp_path):
    parquet(tmp_path / "part-2.parquet", a=[1, 2], b=["x", "y"])
    parquet(tmp_path / "part-10.parquet", b=["z"], a=[2.5])
    parquet(tmp_path / "_temporary" / "part-3.parquet", a=[9], b=["no"])
    saved(tmp_path, "", "_SUCCESS")
    for source in (tmp_path, tmp_path / "part-*"):
        assert cells(load(source)) == {"a": [1, 2, 2.5], "b": ["x", "y", "z"]}
    parquet(tmp_path / "part-11.parquet", a=[1])
    assert "only one has 'b'" in refusal(tmp_path)
    assert "no Parquet file" in refusal(tmp_path / "*.csv")


def test_partition_folders_are_columns(tmp_path):
    root = tmp_path / "day=1"
    for value in ("007", "a%20b", "__HIVE_DEFAULT_PARTITION__"):
        parquet(root / f"class={value}" / "0.parquet", a=[len(value)])
    assert cells(load(root)) == {"a": [3, 26, 5], "class": ["007", None, "a b"]}


def test_no_partition_is_passed_over(tmp_path):
    root = tmp_path / "t"
    parquet(root / "_day=1" / "0.parq", a=[1])
    (root / "_day=2").symlink_to(parquet(tmp_path / "archive" / "0.parquet", a=[2]).parent)
    for source in (root, root / "**" / "*"):
        assert cells(load(source)) == {"a": [1, 2], "_day": ["1", "2"]}
    odd = parquet(root / "_day=3" / "0.parquet.gzip", a=[3])
    assert f"{odd} holds Parquet" in refusal(root)
    assert cells(load(root / "*" / "*.parq*"))["a"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("target", "words"), [("day=1", "count twice"), (".", "count twice"), ("gone", "broken link")]
)
def test_a_link_that_would_repeat_or_lose_rows(tmp_path, target, words):
    parquet(tmp_path / "day=1" / "0.parquet", a=[1])
    (tmp_path / "day=2").symlink_to(target)
    assert words in refusal(tmp_path)
    assert words in refusal(tmp_path / "**" / "*")


def test_names_that_differ_in_case_may_come_in_any_order(tmp_path):
    parquet(tmp_path / "k=x" / "1.parquet", Age=[1], age=["a"], age_1=[10])
    parquet(tmp_path / "k=y" / "2.parquet", age_1=[20], age=["b"], Age=[2.5])
    parquet(tmp_path / "k=z" / "3.parquet", age_1=[30], age=["c"], Age=[3])
    assert cells(load(tmp_path)) == {
        "Age": [1, 2.5, 3],
        "age": ["a", "b", "c"],
        "age_1": [10, 20, 30],
        "k": ["x", "y", "z"],
    }


def test_unsigned_beside_signed_integers_stay_exact(tmp_path, cli):
    ids = [2**64 - 1, 2**64 - 2, -1, 2**53 + 1]
    parquet(tmp_path / "t" / "1.parquet", id=pa.array(ids[:2], pa.uint64()), a=["x", None])
    parquet(tmp_path / "t" / "2.parquet", id=ids[2:], a=["x", "x"])
    assert codes(load(tmp_path / "t"))["id"] == [4, 3, 1, 2]
    assert impute(tmp_path / "t", id="id").table.collect()["id"].to_list() == ids
    assert cli("impute", "t", "--id", "id", "--out", "o.parquet").status == 0
    assert pq.read_table(tmp_path / "o.parquet")["id"].to_pylist() == ids


@pytest.mark.parametrize(
    ("first", "second", "lost"),
    [
        ([2**53 + 1], [0.5], "9007199254740993"),
        ([2**24 + 1], pa.array([0.5], pa.float32()), "16777217"),
        ([Decimal("1.12345678901234567890")], [0.5], "1.12345678901234567890"),
        ([date(9999, 12, 31)], pa.array([1], pa.timestamp("ns")), "9999-12-31"),
        ([7], [date(2024, 1, 1)], "7"),
    ],
)
def test_files_whose_common_type_would_change_a_cell(tmp_path, first, second, lost):
    parquet(tmp_path / "1.parquet", a=first)
    parquet(tmp_path / "2.parquet", a=second)
    assert f"cannot hold '{lost}'" in refusal(tmp_path)


def test_decimals_too_long_for_the_engine(tmp_path):
    long = pa.array([Decimal(10**40), Decimal(10**40 + 1)], pa.decimal256(50, 0))
    assert codes(load(parquet(tmp_path / "t" / "1.parquet", a=long))) == {"a": [1, 2]}
    assert "over 38 digits" in refusal(tmp_path / "t")
    lists = parquet(tmp_path / "lists.parquet", a=pa.ListArray.from_arrays([0, 2], long), b=[1])
    assert "over 38 digits" in refusal(lists, ignore="a")


def test_durations_in_different_units(tmp_path):
    for unit in "s", "ms":
        parquet(tmp_path / f"{unit}.parquet", a=pa.array([1], pa.duration(unit)))
    assert "Give it one unit" in refusal(tmp_path)


def test_a_file_may_have_no_known_cell_in_a_column(tmp_path):
    parquet(tmp_path / "1.parquet", a=[None])
    parquet(tmp_path / "2.parquet", a=[date(2024, 1, 1)])
    assert cells(load(tmp_path)) == {"a": [None, date(2024, 1, 1)]}


@pytest.mark.parametrize(
    ("kind", "log"),
    [
        ("Delta", "_delta_log/0.json"),
        ("Iceberg", "metadata/00001-abc.metadata.json"),
        ("Hudi", ".hoodie/hoodie.properties"),
    ],
)
def test_a_table_with_a_log_is_refused_from_above_and_below(tmp_path, kind, log):
    table = tmp_path / "t"
    file = parquet(table / "data" / "0.parquet", a=[1])
    saved(table, "{}", log)
    unread = [table] if kind == "Hudi" else []
    for source in (tmp_path, *unread, table / "data", table / "**" / "*.parquet"):
        assert f"{kind} table, whose Parquet files include deleted" in refusal(source)
    assert load(file).rows == 1


def test_a_working_folder_named_like_a_pattern(tmp_path, monkeypatch):
    study = tmp_path / "Study [2024]"
    parquet(study / "t.parquet", a=[1])
    saved(study, '{"a": 1}', "t.jsonl")
    (study / "scripts").mkdir()
    monkeypatch.chdir(study / "scripts")
    for source in ("../t.parquet", "../t.jsonl", "..", "../*.parquet", study / "*.parquet"):
        assert cells(load(source)) == {"a": [1]}
