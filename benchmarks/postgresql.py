"""Taking a table from PostgreSQL through `impute` and back, beside psql's own copy out and in.

python benchmarks/postgresql.py ten-million
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from adbc_driver_postgresql import dbapi
from measure import ROOT, rough_sql
from workloads import workload

sys.path.append(str(ROOT / "tests"))
from servers import Postgres, postgres_server


def seconds(server: Postgres, statement: str) -> float:
    server.sql("checkpoint")  # So that none pays for the writes of the one before.
    start = time.perf_counter()
    server.sql(statement)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", nargs="?", default="million")
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir()) / "rough-data")
    arguments = parser.parse_args()
    file = pq.ParquetFile(workload(arguments.workload, arguments.data))
    with postgres_server() as url, tempfile.TemporaryDirectory() as folder:
        server = Postgres(url)
        with dbapi.connect(url, autocommit=True) as connection, connection.cursor() as cursor:
            cursor.adbc_ingest(
                "given", pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches())
            )
        server.sql("vacuum freeze given; create table copied (like given); checkpoint")
        run = rough_sql(
            *("impute", url, "--table", "given", "--decision", "class"),
            *("--out", url, "--out-table", "filled", "--memory-limit", "1GB", "--json"),
        )
        assert server.sql("select count(*) from filled") == [str(file.metadata.num_rows)]
        # psql writes the same rows as we do: the filled ones.
        server.sql(f"\\copy filled to '{folder}/filled'\ndrop table filled")
        copy_out = seconds(server, f"\\copy given to '{folder}/given'")
        copy_in = seconds(server, f"\\copy copied from '{folder}/filled'")
    stages = json.loads(run.stdout)["run"]["stage_seconds"]
    reading, writing, sending = (stages[name] for name in ("reading", "writing", "sending"))
    psql = copy_out + copy_in
    print(f"impute: {run.seconds:.1f} s, with a peak of {run.peak_bytes / 1e6:,.0f} MB")
    print(f"psql: out {copy_out:.2f} s, in {copy_in:.2f} s")
    print(f"reading {reading:.2f} s, sending {sending:.2f} s: {(reading + sending) / psql:.2f}x")
    print(
        f"with putting the fills into the rows, {writing:.2f} s: "
        f"{(reading + writing + sending) / psql:.2f}x"
    )


if __name__ == "__main__":
    main()
