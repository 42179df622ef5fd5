"""Every type of Polars, pandas and Arrow goes through impute, and comes back as it went in."""

import json
import pickle
import random
import uuid
from datetime import date, time
from decimal import Context, Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
from polars.testing import assert_frame_equal
from python_calamine import CalamineWorkbook

import rough_sql
from rough_sql.sklearn import RoughImputer

ROWS = 12
NANOSECONDS = [1_700_000_000_123_456_789, 1_000_000_000_000_000_000, -86_400_000_000_001]
DAYS = [date(1850, 1, 2), date(2024, 2, 29), date(1970, 1, 1)]
TEXTS = ["007", "=1+1", 'é, "x"']
DECIMALS = [Decimal("12345678901234567890.123"), Decimal("-0.5"), Decimal(7)]

# Three values of each type. Lists and records cannot be attributes, and only pass through.
SPANS = pl.Series([1, -1500, 10**12])
BITS, UNITS = (8, 16, 32, 64, 128), ("ms", "us", "ns")
POLARS = {
    **{f"int{n}": pl.Series([-(2 ** (n - 2)), 0, 5], dtype=getattr(pl, f"Int{n}")) for n in BITS},
    **{
        f"uint{n}": pl.Series([2 ** (n - 2) + 1, 0, 5], dtype=getattr(pl, f"UInt{n}")) for n in BITS
    },
    **{
        f"float{n}": pl.Series([0.1, -2.5, np.inf]).cast(getattr(pl, f"Float{n}"))
        for n in BITS[1:4]
    },
    **{f"duration_{unit}": SPANS.cast(pl.Duration(unit)) for unit in UNITS},
    **{f"moment_{unit}": SPANS.cast(pl.Datetime(unit)) for unit in UNITS},
    **{f"zoned_{unit}": SPANS.cast(pl.Datetime(unit, "Asia/Kolkata")) for unit in UNITS},
    "decimal": pl.Series(DECIMALS, dtype=pl.Decimal(30, 3)),
    "boolean": pl.Series([True, False, True]),
    "text": pl.Series(TEXTS),
    "numerals": pl.Series(["1", "2.50", "3"]),
    "binary": pl.Series([b"\xff\x00", b"a'\\", b"b"]),
    "date": pl.Series(DAYS),
    "time": pl.Series([1, 0, 86_399_999_999_999]).cast(pl.Time),
    "categorical": pl.Series(TEXTS, dtype=pl.Categorical),
    "enum": pl.Series(["lo", "hi", "mid"], dtype=pl.Enum(["lo", "unused", "mid", "hi"])),
    "null": pl.Series([None] * 3),
    "nested_list": pl.Series([[1], [], [2, None]]).cast(pl.List(pl.Duration("ms"))),
    "nested_array": pl.Series([[1, 2], [3, 4], [5, 6]], dtype=pl.Array(pl.Int8, 2)),
    "nested_record": pl.Series([{"a": 1.5, "b": day} for day in DAYS]),
}
PANDAS = {
    **{
        name: pd.array([1, 2, 100], name)
        for name in ("Int8", "UInt16", "Int32", "Float32", "Float64")
    },
    **{
        name: pd.array([0.1, 2, -3], name)
        for name in ("float16", "float32", "float64", "double[pyarrow]")
    },
    **{
        f"text_{i}": pd.Series(TEXTS, dtype=t)
        for i, t in enumerate(["str", "string", pd.ArrowDtype(pa.string())])
    },
    **{
        f"timedelta_{u}": pd.Series([1, -5, 10**6], dtype=f"timedelta64[{u}]")
        for u in ("s", "us", "ns")
    },
    **{
        f"datetime_{u}": pd.Series([1, -5, 10**9], dtype=f"datetime64[{u}]")
        for u in ("s", "us", "ns")
    },
    "long": pd.array([2**63 - 1, 2**63 - 2, 0], "Int64"),
    "unsigned": pd.array([2**64 - 1, 2**64 - 2, 0], "UInt64"),
    "boolean": pd.array([True, False, True], "boolean"),
    "zoned": pd.to_datetime(NANOSECONDS, utc=True).tz_convert("America/New_York"),
    "category": pd.Categorical(TEXTS, ["unused", *TEXTS]),
    "ordered": pd.Categorical(["lo", "hi", "mid"], ["lo", "unused", "mid", "hi"], ordered=True),
    "period": pd.period_range("2023-11", periods=3, freq="M"),
    "interval": pd.interval_range(0.5, periods=3, freq=1.0, closed="left"),
    "dates": pd.Series(DAYS, dtype=object),
    "times": pd.Series([time(1, 2, 3, 4), time(0), time(23)], dtype=object),
    "bytes": pd.Series([b"\xff\x00", b"a", b"b"], dtype=object),
    "decimals": pd.Series(DECIMALS, dtype=object),
    "arrow_date": pd.array(DAYS, "date32[pyarrow]"),
    "arrow_duration": pd.array([1, 2, 3], "duration[ms][pyarrow]"),
    "ranks": pd.Categorical([3, 1, 2], [3, 2, 1, 0], ordered=True),
    "cut": pd.cut([1, 5, 9], [0, 2, 6, 10, 20]),
    "mixed": pd.Series([1, "two", 3.5], dtype=object),
    "complex": pd.Series([1j, 2, 3 - 1j]),
    "sparse": pd.arrays.SparseArray([1.0, 2.0, 3.0]),
}
ARROW = {
    "long_decimal": pa.array([Decimal(f"{10**40}.5"), *DECIMALS[:2]], pa.decimal256(50, 3)),
    "short_decimal": pa.array([Decimal(1), Decimal(2), Decimal("0.5")], pa.decimal32(5, 2)),
    "seconds": pa.array([1, 2, 3], pa.time32("s")),
    "date64": pa.array(DAYS, pa.date64()),
    "fixed": pa.array([b"ab", b"\xff\x00", b"cd"], pa.binary(2)),
    "uuid": pa.array([uuid.UUID(int=n).bytes for n in range(3)], pa.uuid()),
    "spans": pa.array([1, 2, 3], pa.duration("s")).dictionary_encode(),
    "nested_map": pa.array([[("a", 1)], [], [("b", 2)]], pa.map_(pa.string(), pa.int8())),
}
# Arrow has no type for these, so a file has their text, or their values as plain floats.
ONLY_IN_PANDAS = ["mixed", "complex", "sparse"]


def picks(seed, names):
    """For each column, which of its three values each row has. Some rows have None."""
    rng = random.Random(seed)
    return {name: rng.sample([0, 1, 2, None] * (ROWS // 4), ROWS) for name in names}


def polars_frame(seed):
    return pl.DataFrame({n: POLARS[n].gather(rows) for n, rows in picks(seed, POLARS).items()})


def pandas_frame(seed):
    frame = pd.DataFrame(
        {
            name: pd.Series(PANDAS[name]).reindex(rows).reset_index(drop=True)
            for name, rows in picks(seed, PANDAS).items()
        }
    )
    return frame.set_axis(pd.Index(list("abcdefghijkk"), name="key"))


def imputed(source, names):
    nested = [name for name in names if name.startswith("nested")]
    return rough_sql.impute(source, ignore=nested, method="mdvt")


def assert_filled(name, before, after):
    """Both are lists with None for a hole. Known cells stay, and a fill is one of them."""
    known = [cell for cell in before if cell is not None]
    passes_through = name.startswith("nested") or not known
    for old, new in zip(before, after, strict=True):
        assert new == old if old is not None or passes_through else new in known, name


def assert_tables_match(before, after):
    assert after.column_names == before.column_names
    for name in before.column_names:
        assert after[name].type == before[name].type, name
        old, new = before[name].combine_chunks(), after[name].combine_chunks()
        if pa.types.is_dictionary(old.type) and old.type.ordered:
            assert new.dictionary == old.dictionary, name
        assert_filled(name, scalars(old), scalars(new))


def scalars(array):
    array = array.dictionary.take(array.indices) if pa.types.is_dictionary(array.type) else array
    return [cell if cell.is_valid else None for cell in getattr(array, "storage", array)]


def assert_pandas_match(before, after):
    pd.testing.assert_series_equal(after.dtypes, before.dtypes)
    pd.testing.assert_index_equal(after.index, before.index)
    for name in before:
        cells = ([None if pd.isna(c) else c for c in frame[name]] for frame in (before, after))
        assert_filled(name, *cells)
        if hasattr(before[name], "cat"):
            pd.testing.assert_index_equal(after[name].cat.categories, before[name].cat.categories)


@pytest.mark.parametrize(("seed", "source"), [(0, "frame"), (1, "parquet"), (2, "narrow parquet")])
def test_polars_types(seed, source, tmp_path):
    frame = given = polars_frame(seed)
    if source != "frame":
        frame = frame.drop("int128", "uint128") if source == "narrow parquet" else frame
        frame.write_parquet(given := tmp_path / "in.parquet")
    result = imputed(given, frame.columns)
    filled = result.table.collect()
    assert filled.schema == frame.schema
    for name in frame.columns:
        assert_filled(name, *(f[name].to_physical().to_list() for f in (frame, filled)))

    # Neither format has integers of 128 bits.
    expected = filled.cast({pl.Int128: pl.Decimal(38, 0), pl.UInt128: pl.Decimal(38, 0)})
    for name, read in (("out.parquet", pl.read_parquet), ("out.arrow", pl.read_ipc)):
        result.write(tmp_path / name)
        assert_frame_equal(read(tmp_path / name), expected, check_exact=True)


def test_pandas_types(tmp_path):
    frame = pandas_frame(3)
    before = frame.copy()
    result = imputed(frame, frame)
    assert_pandas_match(frame, result.to_pandas())
    pd.testing.assert_frame_equal(frame, before)

    table = result.table.collect()
    assert table.schema["ordered"] == pl.Enum(["lo", "unused", "mid", "hi"])
    assert table.schema["zoned"] == pl.Datetime("ns", "America/New_York")
    assert table.schema["timedelta_ns"] == pl.Duration("ns")
    assert table["period"].equals(pl.from_pandas(result.to_pandas()["period"]), check_dtypes=True)

    # A file is as good as pandas' own would be. It cannot have intervals as categories.
    kept = frame.drop(columns=[*ONLY_IN_PANDAS, "cut"]).reset_index(drop=True)
    result.write(tmp_path / "out.arrow")
    written = pa.feather.read_table(tmp_path / "out.arrow")
    assert_tables_match(pa.Table.from_pandas(kept), written.select(list(kept)))
    result.write(tmp_path / "out.parquet")
    for cut in (written.to_pandas()["cut"], pd.read_parquet(tmp_path / "out.parquet")["cut"]):
        assert cut.tolist() == result.to_pandas()["cut"].tolist()
    kept.drop(columns="ranks").to_parquet(tmp_path / "own.parquet")
    own = pd.read_parquet(tmp_path / "own.parquet")
    assert_pandas_match(own, pd.read_parquet(tmp_path / "out.parquet", columns=list(own)))


@pytest.mark.parametrize("format", ["parquet", "feather"])
def test_a_file_from_pandas_keeps_its_index_and_types(format, tmp_path):
    frame = pandas_frame(4).drop(columns=[*ONLY_IN_PANDAS, "cut"])
    given, out = tmp_path / f"in.{format}", tmp_path / f"out.{format}"
    getattr(frame, f"to_{format}")(given)
    read = pq.read_table if format == "parquet" else pa.feather.read_table
    result = imputed(given, frame)
    result.write(out)
    assert_tables_match(read(given), read(out))
    assert read(out).schema.pandas_metadata == read(given).schema.pandas_metadata
    assert result.to_pandas().index.equals(frame.index)


def test_arrow_types(tmp_path):
    table = pa.table({name: ARROW[name].take(rows) for name, rows in picks(5, ARROW).items()})
    result = imputed(table.to_reader(max_chunksize=5), ARROW)
    result.write(tmp_path / "out.arrow")
    assert_tables_match(table, pa.feather.read_table(tmp_path / "out.arrow"))
    assert result.table.collect().height == ROWS
    pq.write_table(table, tmp_path / "in.parquet")
    imputed(tmp_path / "in.parquet", ARROW).write(tmp_path / "out.parquet")
    assert_tables_match(*(pq.read_table(tmp_path / f"{n}.parquet") for n in ("in", "out")))


def test_plain_types_keep_pandas_notes(tmp_path):
    frame = pd.DataFrame({"n": pd.array([1, None, 1], "Int8"), "t": ["é'", "é'", None]}, [7, 8, 10])
    frame.to_parquet(tmp_path / "in.parquet")
    rough_sql.impute(tmp_path / "in.parquet").write(tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), frame.ffill())


def test_files_with_unlike_types_give_their_common_type(tmp_path):
    pd.DataFrame({"n": pd.array([1, None], "Int8")}).to_parquet(tmp_path / "1.parquet")
    pd.DataFrame({"n": [2.5, 2.5]}).to_parquet(tmp_path / "2.parquet")
    assert rough_sql.impute(tmp_path).to_pandas()["n"].tolist() == [1, 2.5, 2.5, 2.5]


def parsed(cell, dtype):
    """A cell of a workbook or of JSON, as Polars' physical value in a column of that type."""
    if dtype == pl.Duration:
        nanoseconds = int(Decimal(cell.replace("PT", "").removesuffix("S")) * 10**9)
        return nanoseconds // {"ms": 10**6, "us": 10**3, "ns": 1}[dtype.time_unit]
    if dtype == pl.Datetime:
        return int(np.datetime64(str(cell).removesuffix("+00"), dtype.time_unit).astype(int))
    if dtype == pl.Time:
        return pd.Timedelta(cell).value
    if dtype == pl.Date:
        return int(np.datetime64(str(cell)).astype(int))
    if dtype == pl.Binary:
        return duckdb.execute("select ?::varchar::blob", [cell]).fetchall()[0][0]
    if dtype.is_float():
        return pl.Series([float(cell)], dtype=dtype).item()
    if dtype.is_numeric():
        return int(Decimal(str(cell)).scaleb(getattr(dtype, "scale", 0), Context(prec=50)))
    return cell


def test_a_workbook_and_json_hold_every_value_if_not_every_type(tmp_path):
    frame = polars_frame(6).select(pl.exclude("^nested.*$", "null"))
    result = imputed(frame, frame.columns)
    filled = result.table.collect().cast({"categorical": pl.String, "enum": pl.String})
    result.write(tmp_path / "out.xlsx")
    result.write(tmp_path / "out.json")
    _, *sheet = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    records = json.loads((tmp_path / "out.json").read_text(), parse_float=Decimal)
    for rows in (sheet, [record.values() for record in records]):
        for column, cells in zip(filled, zip(*rows, strict=True), strict=True):
            found = [parsed(cell, column.dtype) for cell in cells]
            assert found == column.to_physical().to_list(), column.name


@pytest.fixture(scope="module")
def fitted():
    frame = pandas_frame(7)
    return frame, pickle.loads(pickle.dumps(RoughImputer().fit(frame)))


def test_the_estimator_gives_back_every_pandas_type(fitted):
    frame, imputer = fitted
    assert_pandas_match(frame, imputer.transform(frame))


@pytest.mark.parametrize("nothing", [None, np.nan])
def test_a_row_with_no_known_cell_gets_the_fitted_types(fitted, nothing):
    frame, imputer = fitted
    row = imputer.transform(pd.DataFrame(dict.fromkeys(frame, nothing), index=["new"]))
    for name in frame:
        if nothing is None or row[name].dtype != float:
            assert row[name].dtype == frame[name].dtype, name
            assert row.loc["new", name] in frame[name].dropna().tolist(), name
        else:
            assert pd.api.types.is_numeric_dtype(frame[name]) or name in ("decimals", "mixed"), name


def test_a_polars_row_gets_the_fitted_types():
    frame = polars_frame(8).select(pl.exclude("^nested.*$", "null"))
    row = RoughImputer().fit(frame).transform(pl.DataFrame(dict.fromkeys(frame.columns, None)))
    assert row.schema == frame.schema
    assert all(row[name].is_in(frame[name].implode()).all() for name in frame.columns)


def test_a_fill_is_one_of_the_categories_even_if_they_are_padded():
    result = rough_sql.impute(pd.DataFrame({"a": pd.Categorical([" x", None], ordered=True)}))
    assert result.to_pandas()["a"].tolist() == [" x", " x"]
    assert result.table.collect()["a"].equals(
        pl.Series([" x", " x"], dtype=pl.Enum([" x"])), check_dtypes=True
    )


def test_durations_in_seconds_which_polars_lacks():
    waits = pa.table({"wait": pa.array([5, 5, None], pa.duration("s")), "y": [1, 1, 1]})
    assert rough_sql.impute(waits).table.collect()["wait"].dt.total_seconds().to_list() == [5] * 3


def test_durations_match_in_any_unit():
    frame = pd.DataFrame({"wait": pd.to_timedelta([1, 9] * 20, "s"), "mood": ["ok", "sad"] * 20})
    batch = frame[:4].astype({"wait": "timedelta64[ms]"})
    holes = batch.mask(np.array([[0, 1], [0, 1], [1, 0], [1, 0]], bool))
    pd.testing.assert_frame_equal(RoughImputer().fit(frame).transform(holes), batch)


def test_a_saved_model_gives_its_types_to_an_untyped_column_and_its_values_to_an_enum():
    whole = {"ill": [True] * 3, "day": DAYS[:1] * 3, "size": ["big"] * 3}
    batch = pl.DataFrame(dict.fromkeys(whole, None)).cast({"size": pl.Enum(["small"])})
    filled = rough_sql.impute(batch, model=rough_sql.fit_imputer(whole)).table.collect()
    assert filled.rows() == [(True, DAYS[0], "big")]
    assert filled.schema["size"] == pl.Enum(["small", "big"])


def test_a_database_gets_only_types_that_duckdb_1_0_has(tmp_path):
    times = pl.Series([0, 1000]).cast(pl.Time)
    moments = pl.Series([0, 1000]).cast(pl.Datetime("ns", "Asia/Kolkata"))
    frame = pl.DataFrame({"d": times, "moment": moments, "exact": POLARS["time"][:2]})
    frame = frame.with_columns(nested=pl.concat_list(pl.struct("d")))
    db = tmp_path / "r.duckdb"
    rough_sql.analyze(frame, decision="d", ignore="nested").write(db=db)
    with duckdb.connect(db, read_only=True) as saved:
        rows = saved.sql("from rough_sql.rows")
        assert list(map(str, rows.types[1:])) == [
            "TIME",
            "TIMESTAMP WITH TIME ZONE",
            "VARCHAR",
            "STRUCT(d TIME)[]",
        ]
        assert rows["exact"].fetchall() == [("00:00:00.000000001",), ("00:00:00",)]
        assert not saved.sql(
            "from duckdb_columns() where data_type like '%\\_NS%' escape '\\'"
        ).fetchall()
