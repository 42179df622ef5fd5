"""Delta and Iceberg tables, on this machine and on a real S3-compatible server."""

import json
import os
import random
import shutil
import struct
import zlib
from pathlib import Path
from urllib.parse import urlparse

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from servers import closed_port, relay
from stores import FLAGS, PATIENTS, QUICK, answer, parquet_answer, rows_of

import rough_sql
from rough_sql import InputError, ResourceError

deltalake = pytest.importorskip("deltalake")

NOT_FLU = PATIENTS.filter(pc.field("diagnosis") != "flu")
THIRDS = [PATIENTS.slice(start, 100) for start in (0, 100, 200)]


@pytest.mark.smoke
def test_delta_leaves_out_deleted_rows(tmp_path):
    path = tmp_path / "t"
    for rows in THIRDS:
        deltalake.write_deltalake(path, rows, mode="append")
    deltalake.DeltaTable(path).delete(f"patient = '{PATIENTS['patient'][-1]}'")
    assert answer(path) == parquet_answer(PATIENTS.slice(0, 299), tmp_path)
    assert answer(path, snapshot=1) == parquet_answer(PATIENTS.slice(0, 200), tmp_path)
    with pytest.raises(InputError, match="version"):
        answer(path, snapshot=9)


def test_delta_gives_partition_columns_their_place_and_type(tmp_path):
    rows = pa.table({"day": [2, 1], "where": ["a b/c", None], "x": ["u", "v"]})
    deltalake.write_deltalake(tmp_path / "t", rows, partition_by=["day", "where"])
    assert sorted(rows_of(tmp_path / "t")) == [(1, None, "v"), (2, "a b/c", "u")]


def test_delta_applies_deletion_vectors(tmp_path):
    path, pyroaring = tmp_path / "t", pytest.importorskip("pyroaring")
    deltalake.write_deltalake(path, PATIENTS, configuration={"delta.enableDeletionVectors": "true"})
    # This commit is as Spark would write it. delta-rs only rewrites data files.
    flu = [n for n, cell in enumerate(PATIENTS["diagnosis"].to_pylist()) if cell == "flu"]
    bitmap = struct.pack("<iqi", 1681511377, 1, 0) + pyroaring.BitMap(flu).serialize()
    checked = struct.pack(">bi", 1, len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
    (path / "vector.bin").write_bytes(checked)
    vector = {"storageType": "p", "pathOrInlineDv": (path / "vector.bin").as_uri(), "offset": 1}
    vector |= {"sizeInBytes": len(bitmap), "cardinality": len(flu)}
    first = map(json.loads, (path / "_delta_log" / f"{0:020}.json").read_text().splitlines())
    [file] = [action["add"] for action in first if "add" in action]
    remove = {"path": file["path"], "dataChange": True}
    actions = [{"remove": remove}, {"add": file | {"deletionVector": vector}}]
    (path / "_delta_log" / f"{1:020}.json").write_text("\n".join(map(json.dumps, actions)))
    assert answer(path) == parquet_answer(NOT_FLU, tmp_path)


def test_delta_gets_the_nearest_types(cli):
    query = (
        "select 255::utinyint u, time '01:02' t, timestamp '2024-01-01' s, 1.5 d, [1::ubigint] l, "
        "timestamp_ns '2024-01-01 00:00:00.000000001' n"
    )
    duckdb.connect("empty.duckdb").close()
    assert cli("query", "empty.duckdb", query, "--out", "t.delta").status == 0
    [row] = pa.table(deltalake.DeltaTable("t.delta").scan()).to_pylist()
    assert list(map(str, row.values())) == [
        *("255", "01:02:00", "2024-01-01 00:00:00", "1.5", "[Decimal('1')]"),
        "2024-01-01 00:00:00.000000001",
    ]


@pytest.fixture
def catalog(tmp_path):
    with pytest.importorskip("pyiceberg.catalog.sql").SqlCatalog(
        "lake", uri=f"sqlite:///{tmp_path}/catalog.db", warehouse=str(tmp_path)
    ) as lake:
        lake.create_namespace("ward")
        yield lake


def add_delete_file(table, deletes, content):
    """Commit a delete file as Spark or Flink would. PyIceberg only rewrites data files."""
    from pyiceberg import manifest
    from pyiceberg.typedef import Record

    path = f"{table.location()}/data/deletes-{content}.parquet"
    pq.write_table(deletes, path)
    file = manifest.DataFile.from_args(
        content=manifest.DataFileContent[content],
        file_path=path,
        file_format=manifest.FileFormat.PARQUET,
        partition=Record(),
        record_count=len(deletes),
        file_size_in_bytes=Path(path).stat().st_size,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            manifest.ManifestWriterV2, "content", lambda _: manifest.ManifestContent.DELETES
        )
        with table.transaction() as changes, changes.update_snapshot().fast_append() as snapshot:
            snapshot.append_data_file(file)


@pytest.mark.smoke
def test_iceberg_leaves_out_deleted_rows(catalog, tmp_path, monkeypatch):
    table = catalog.create_table("ward.patients", PATIENTS.schema)
    for rows in THIRDS:
        table.append(rows)
    before = table.current_snapshot().snapshot_id
    deleted = [
        {"file_path": task.file.file_path, "pos": position}
        for task in table.scan().plan_files()
        for position, cell in enumerate(pq.read_table(task.file.file_path)["diagnosis"])
        if cell.as_py() == "flu"
    ]
    add_delete_file(table, pa.Table.from_pylist(deleted), "POSITION_DELETES")
    expected = parquet_answer(NOT_FLU, tmp_path)
    assert answer(table.location()) == answer(table.metadata_location) == expected
    assert answer(table.location(), snapshot=before) == parquet_answer(PATIENTS, tmp_path)
    monkeypatch.setattr("pyiceberg.catalog.load_catalog", lambda name, **_: {"lake": catalog}[name])
    assert answer("iceberg://lake", table="ward.patients") == expected
    with pytest.raises(InputError, match="nope"):
        answer("iceberg://lake", table="ward.nope")

    add_delete_file(table, pa.table({"diagnosis": ["cold"]}), "EQUALITY_DELETES")
    with pytest.raises(InputError, match="equality deletes"):
        answer(table.location())
    shutil.copy(table.metadata_location, table.metadata_location.replace(".meta", "-rival.meta"))
    with pytest.raises(InputError, match="Only its catalog knows"):
        answer(table.location())


@pytest.mark.smoke
def test_s3_files_folders_and_globs_give_the_local_answer(bucket, patients, tmp_path):
    url, expected = f"s3://{bucket.name}", parquet_answer(PATIENTS, tmp_path)
    shutil.copy(patients, bucket / "the patients.csv")
    assert answer(f"{url}/the patients.csv") == answer(patients)
    (bucket / "parts" / "more").mkdir(parents=True)
    for number, rows in zip((1, 2, 10), THIRDS, strict=True):
        pq.write_table(rows, bucket / "parts" / "more" / f"part-{number}.parquet")
    (bucket / "parts" / "_SUCCESS").touch()
    assert answer(f"{url}/parts/") == answer(f"{url}/parts/**/part-*.parquet") == expected
    assert len(rows_of(f"{url}/parts/*/part-?.parquet")) == 200


def test_lakes_on_s3(cli, bucket, catalog, patients, tmp_path):
    url = f"s3://{bucket.name}"
    for place in f"{url}/filled", tmp_path / "filled":
        for more in ("--out-format", "delta"), ("--out-format", "delta", "--if-exists", "append"):
            done = cli("impute", patients, *QUICK, "--out", place, *more)
            assert done.status == 0, done.err
    assert rows_of(f"{url}/filled") == rows_of(tmp_path / "filled")
    assert "is a Delta table" in cli("analyze", f"{url}/filled/*.parquet").err
    again = ("--out", f"{url}/filled/", "--out-format", "delta")
    assert "also an input" in cli("analyze", f"{url}/filled", *FLAGS, *again).err

    catalog.properties |= {"s3.endpoint": os.environ["AWS_ENDPOINT_URL"], "s3.region": "us-east-1"}
    table = catalog.create_table("ward.patients", PATIENTS.schema, f"{url}/patients")
    table.append(PATIENTS)
    table.delete("diagnosis = 'flu'")
    assert answer(f"{url}/patients") == parquet_answer(NOT_FLU, tmp_path)


def test_s3_outputs_are_the_local_ones(cli, bucket, patients):
    url = f"s3://{bucket.name}"
    for place in url, ".":
        outputs = ("--out", f"{place}/a.csv.gz", "--cells", f"{place}/b.parquet")
        assert cli("impute", patients, *QUICK, *outputs).status == 0
    for name in "a.csv.gz", "b.parquet":
        assert rows_of(bucket / name) == rows_of(name)
    failed = cli("impute", f"{url}/a.csv.gz", *QUICK, "--out", f"{url}/a.csv.gz")
    assert failed.status == 2 and "also an input" in failed.err


@pytest.mark.parametrize("fit", [("rules", "--out"), ("impute", "--out=a.csv", "--save-model")])
def test_a_model_is_kept_on_s3(cli, bucket, patients, fit):
    model = f"s3://{bucket.name}/model"
    use = ("classify", model, patients)
    if fit[0] == "impute":
        use = ("impute", patients, "--model", model)
    assert "There is no file at" in cli(*use, "--out", "out.csv").err
    assert cli(fit[0], patients, *FLAGS, *fit[1:], model).status == 0
    assert cli(*use, "--out", "out.csv").status == 0
    assert "also an input" in cli(*use, "--out", model, "--out-format", "csv").err


def test_s3_errors(cli, bucket, patients, monkeypatch):
    url = f"s3://{bucket.name}/t.csv"
    shutil.copy(patients, bucket / "t.csv")

    def statuses(url):
        runs = cli("analyze", url, *FLAGS), cli("analyze", patients, *FLAGS, "--out", url)
        assert not any("hidden" in run.err for run in runs)
        return [run.status for run in runs]

    assert cli("analyze", f"{url}.gz").status == 2
    assert statuses("s3://no-such-bucket/t.csv") == [2, 2]
    assert statuses(url.replace("//", "//tester:hidden/too@")) == [2, 2]
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hidden")
    assert statuses(url) == [2, 2]
    with closed_port() as port:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
        assert statuses(url) == [1, 1]


def test_a_cut_in_mid_upload_leaves_the_old_object(bucket, monkeypatch):
    (bucket / "t.csv").write_text("old")
    # Over 10 MB, so that it has one large part, which is cut, and a small one, which arrives.
    notes = [random.Random(n).randbytes(500).hex() for n in range(11_000)]
    filled = rough_sql.impute({"a": [1] * len(notes), "b": notes}, attributes="a", method="mdvt")
    with relay(urlparse(os.environ["AWS_ENDPOINT_URL"]).port, 3_000_000) as port:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
        with pytest.raises(ResourceError):
            filled.write(f"s3://{bucket.name}/t.csv")
    assert (bucket / "t.csv").read_text() == "old"
