"""What the tests of databases, lakes and S3 share."""

from contextlib import closing
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq

import rough_sql
from rough_sql.options import LoadOptions
from rough_sql.table import opened

PATIENTS = pyarrow.csv.read_csv(
    Path(__file__).parent.parent / "examples" / "patients.csv",
    convert_options=pyarrow.csv.ConvertOptions(null_values=["?", ""], strings_can_be_null=True),
)
ROLES = {"decision": "diagnosis", "id": "patient"}
FLAGS = ("--decision", "diagnosis", "--id", "patient")
QUICK = (*FLAGS, "--method", "mdvt")


def answer(source, **options):
    with rough_sql.load(source, **ROLES, **options) as table:
        analysis = rough_sql.analyze(table)
        return analysis.summary(), analysis.regions.collect().rows()


def parquet_answer(rows, folder):
    pq.write_table(rows, folder / "copy.parquet")
    return answer(folder / "copy.parquet")


def rows_of(source, **options):
    """A source's rows, as rough-sql reads them."""
    with opened(source, LoadOptions(**options)) as (engine, read), closing(engine):
        return [row[1:] for row in engine.execute(f"from {read.rowset} order by 1")]
