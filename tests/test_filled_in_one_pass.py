"""A table of several chunks is written by looking its fills up, with the same result as a join."""

import random
from datetime import date, timedelta

import polars as pl
import pytest

import rough_sql
from rough_sql.tasks.impute import filled, lookup

ROWS = 350


@pytest.fixture
def in_chunks(monkeypatch):
    """Calling it makes every later table take chunks of 100 rows. It returns the lookups made."""

    def start():
        made, write_blocks = [], lookup._write_blocks
        monkeypatch.setattr(filled, "_BYTES_PER_CELL", 10**9)
        monkeypatch.setattr(filled, "_BYTES_PER_FILL", 10**12)
        monkeypatch.setattr(lookup, "_BLOCK_ROWS", 32)
        monkeypatch.setattr(lookup, "_write_blocks", lambda *a: made.append(1) or write_blocks(*a))
        return made

    return start


def holey_frame():
    """Rows 101 to 200 have no hole. The columns 0 and 63 share a bit, and both have holes."""
    rng = random.Random(0)

    def column(value):
        return [None if rng.random() < 0.2 and x // 100 != 1 else value() for x in range(ROWS)]

    return pl.DataFrame(
        {
            "colour": column(lambda: rng.choice(["red", "grün", "a,b"])),
            **{f"same{n}": ["x"] * ROWS for n in range(62)},
            "size": column(lambda: rng.randrange(4)),
            "price": column(lambda: round(rng.uniform(1, 9), 2)),
            "day": column(lambda: date(2020, 1, 1) + timedelta(rng.randrange(5))),
        }
    )


@pytest.mark.smoke
@pytest.mark.parametrize(
    ("source", "out", "options"),
    [
        ("in.parquet", "out.parquet", {"method": "mdvt"}),
        ("in.parquet", "out.arrow", {"method": "mdvt", "min_confidence": 0.4}),
        ("in.csv", "out.parquet", {"method": "mdvt", "fill": "size,price"}),
        ("in.csv", "out.csv", {"draws": 2, "attributes": "colour,size"}),
    ],
)
def test_the_file_is_the_same(tmp_path, in_chunks, source, out, options):
    frame, source, out = holey_frame(), tmp_path / source, tmp_path / out
    frame.write_csv(source, null_value="?") if source.suffix == ".csv" else frame.write_parquet(
        source
    )
    read = {".csv": pl.read_csv, ".parquet": pl.read_parquet, ".arrow": pl.read_ipc}[out.suffix]
    result = rough_sql.impute(source, **{"attributes": "colour,size,price,day", **options})
    assert result.filled > 10
    result.write(out)
    joined = read(out.read_bytes())

    lookups = in_chunks()
    result.write(out)
    assert len(lookups) == options.get("draws", 1)
    assert read(out).schema == joined.schema and read(out).equals(joined)


def test_ctrl_c_inside_the_lookup_stays_ctrl_c(tmp_path, in_chunks, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    in_chunks()
    result = rough_sql.impute(holey_frame().select("colour", "size"), method="mdvt")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lookup, "bisect", interrupted)
        result.write(tmp_path / "out.csv")
    assert not list(tmp_path.iterdir())
    result.write(tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv").null_count().row(0) == (0, 0)
