"""PostgreSQL as a source and as an output, against a real server."""

import json
import os
import re
import shlex
import signal
import threading
from pathlib import Path
from urllib.parse import quote, urlparse

import polars as pl
import pytest
from processes import Process
from servers import PASSWORD, closed_port, relay
from stores import FLAGS, PATIENTS, QUICK, answer, parquet_answer, rows_of

import rough_sql
from rough_sql import InputError, Output

dbapi = pytest.importorskip("adbc_driver_postgresql.dbapi")
pytest.importorskip("psycopg")


@pytest.fixture
def db(postgres):
    with dbapi.connect(postgres.url, autocommit=True) as connection, connection.cursor() as cursor:
        cursor.adbc_ingest("patients", PATIENTS)
    return postgres


def fill(cli, db, table, *more, source=("--table", "patients"), out=None):
    return cli(
        "impute", db.url, *source, *QUICK, "--out", out or db.url, "--out-table", table, *more
    )


def at_port(url, port):
    return url.replace(f":{urlparse(url).port}/", f":{port}/")


@pytest.mark.smoke
def test_a_table_a_query_and_a_connection_give_their_parquet_copys_answer(db, tmp_path):
    expected = parquet_answer(PATIENTS, tmp_path)
    assert answer(db.url, table="patients") == expected
    assert answer(db.url, select="select * from patients order by patient; ") == expected
    with dbapi.connect(db.url) as connection:
        assert answer(connection, table="patients") == expected


def test_a_callers_transaction_is_seen_and_left_as_it_was(db):
    with dbapi.connect(db.url) as connection, connection.cursor() as cursor:
        cursor.execute("create table mine as select * from patients limit 7")
        assert len(rows_of(connection, table="mine")) == 7
        cursor.execute("delete from mine")
        assert cursor.execute("select current_setting('synchronize_seqscans')").fetchone() == (
            "on",
        )
    with dbapi.connect(db.url, autocommit=True) as connection:
        with pytest.raises(InputError, match="nope"):
            rows_of(connection, select="select nope from patients")
        assert len(rows_of(connection, table="patients")) == 300


def test_rows_follow_the_primary_key_and_names_need_no_quotes(postgres):
    postgres.sql(
        '''create schema "Ward"; create table "Ward"."a.b ""C""" (k int primary key, "it's" text);
        insert into "Ward"."a.b ""C""" values (2, 'b'), (3, 'c'), (1, 'a');
        create table "Twin" as select 'upper' as x; create table twin as select 'lower' as x;'''
    )
    for name in 'ward."a.b ""c"""', '"Ward"."a.b ""C"""':
        assert rows_of(postgres.url, table=name) == [(1, "a"), (2, "b"), (3, "c")]
    assert rows_of(postgres.url, table="Twin") == [("upper",)]
    assert rows_of(postgres.url, table="public.twin") == [("lower",)]
    with pytest.raises(InputError, match="could be"):
        rows_of(postgres.url, table="TWIN")
    rough_sql.impute({"a": [1]}, method="mdvt").write(Output(postgres.url, table="ward.new"))
    assert postgres.sql('table "Ward".new') == ["1"]
    postgres.sql('drop schema "Ward" cascade')


CELLS = {
    "smallint": ("-3", "7"),
    "real": ("0.1", "1e30"),
    "double precision": ("0.30000000000000004", "-Infinity"),
    "numeric(8,2)": ("1.50", "-20"),
    "numeric": ("0.12345678901234567890123", "12.00000000000000000000000"),
    "numeric(60,0)": ("1" * 60, "2"),
    "uuid": ("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "00000000-0000-0000-0000-000000000001"),
    "json": ('{"b": 1,  "a": 2}', "[]"),
    "jsonb": ('{"a": [1, null]}', "2"),
    "mood": ("sad", "ok"),
    "score": ("1", "5"),
    "integer[]": ("{{1,2},{3,NULL}}", "{}"),
    "text[]": ('{"a,b",c}', "{NULL}"),
    "date": ("0044-03-15 BC", "infinity"),
    "timestamp(3)": ("2024-02-29 01:02:03.456", "-infinity"),
    "timestamptz": ("2024-06-01 12:00:00.000001+05:30", "1890-01-01 00:00+00"),
    "time": ("24:00", "01:02:03.5"),
    "timetz": ("01:02+03", "00:00+00"),
    "interval": ("1 mon -2 days 00:00:00.000001", "3 years"),
    "char(3)": ("a", "abc"),
    "varchar(4)": ("é\t\\", "007"),
    "text": ('(a, "b")\r\n\\"\\\\.', "\ufeffNULL"),
    "bytea": ("\\x00ff", "\\x61"),
    "boolean": ("true", "false"),
    "inet": ("10.0.0.1", "::1/64"),
    "bit(3)": ("101", "000"),
}


def test_types_and_cells_come_back_as_they_were(cli, postgres, monkeypatch):
    monkeypatch.setenv("PGTZ", "Europe/Amsterdam")
    monkeypatch.setenv("PGDATESTYLE", "SQL, DMY")
    columns = ", ".join(f'"C{n}" {type}' for n, type in enumerate(CELLS))
    rows = [", ".join(f"'{pair[n % 2]}'" for pair in CELLS.values()) for n in range(6)]
    holes = ", ".join(["null"] * len(CELLS))
    postgres.sql(
        f"""create type mood as enum ('sad', 'ok'); create domain score as int check (value > 0);
        create table t (k serial primary key, kind text, {columns});
        insert into t values {", ".join(f"(default, '{n % 2}x', {r})" for n, r in enumerate(rows))},
            (default, '0x', {holes})"""
    )
    done = cli(
        "impute", postgres.url, "--table", "t", "--id", "k", "--method", "rough",
        "--out", postgres.url, "--out-table", "filled",
    )  # fmt: skip
    assert done.status == 0, done.err
    assert postgres.types("filled") == postgres.types("t")
    given, filled = (postgres.sql(f"select to_json(x) from {t} as x") for t in ("t", "filled"))
    assert filled == [*given[:6], given[0].replace('"k":1', '"k":7')]


def test_empty_text_nulls_and_long_rows_are_read_exactly(postgres):
    select = (
        "values ('', null::int, 'NaN'::real), (null, null, null), (repeat('\n', 3000000), 0, 1)"
    )
    first, *others = rows_of(postgres.url, select=select)
    assert str(first) == "('', None, nan)"
    assert others == [(None, None, None), ("\n" * 3_000_000, 0, 1.0)]


def test_a_files_types_get_their_counterparts(postgres):
    frame = pl.select(
        tags=["a,b", None], sizes=pl.lit([1], pl.List(pl.Int16)), record=pl.struct(x=1),
        big=pl.lit(2**64 - 1, pl.UInt64), day=pl.date(2024, 2, 29), took=pl.duration(seconds=90),
    )  # fmt: skip
    filled = rough_sql.impute(frame, attributes="day", method="mdvt")
    filled.write(Output(postgres.url, table="t"))
    assert postgres.types("t") == [
        *("tags|text[]", "sizes|smallint[]", "record|jsonb", "big|numeric(20,0)", "day|date"),
        "took|text",
    ]
    assert postgres.sql("table t") == [
        '{"a,b",NULL}|{1}|{"x": 1}|18446744073709551615|2024-02-29|PT90S'
    ]


def test_awkward_text_and_lists_are_written_exactly(postgres):
    texts = ["", None, "\\.", "a\n\\.\nb", '"\r,\\N', "NULL", "{é}"]
    lists = [[], None, *([text, None] for text in texts[:5])]
    frame = pl.DataFrame({"n": range(7), "text": texts, "list": lists})
    rough_sql.impute(frame, attributes="n", method="mdvt").write(Output(postgres.url, table="t"))
    written = [json.loads(line) for line in postgres.sql("select to_json(t) from t")]
    assert written == frame.to_dicts()


def test_a_nightly_replace_keeps_grants_indexes_and_views(cli, db):
    assert fill(cli, db, "Filled", "--cells", db.url).status == 0
    assert int(*db.sql('select count(*) from "Filled_cells"')) > 0
    db.sql(
        """grant select on "Filled" to public; create unique index on "Filled" (patient);
        create view ages as select age from "Filled"; delete from patients where age > 50"""
    )
    assert fill(cli, db, "filled", "--indicators").status == 0
    assert db.sql("select count(age) from ages") == db.sql("select count(*) from patients")
    assert db.types('"Filled"')[-1].endswith("_missing|boolean")
    assert db.sql("""select has_table_privilege('public', '"Filled"', 'select')""") == ["t"]
    assert db.sql("select count(*) from pg_indexes where tablename = 'Filled'") == ["1"]


def test_outputs_in_one_database_share_a_transaction(cli, db):
    db.sql("create table filled_cells (other int)")
    failed = fill(cli, db, "filled", "--cells", db.url, "--if-exists", "append")
    assert failed.status == 2 and "lacks 'row'" in failed.err
    assert db.sql("select to_regclass('filled')") == [""]


def test_appending_goes_by_name_and_never_rounds_or_cuts(postgres):
    postgres.sql("create table t (note varchar(3), at date default '2024-01-01', n bigint)")
    target = Output(postgres.url, table="t", if_exists="append")

    def append(n, note):
        rough_sql.impute({"n": [n], "note": [note]}, method="mdvt").write(target)

    append(1, "a")
    append(2e12, "b")
    for n, note, problem in (2.5, "c", '"2.5"'), (3, "long", "too long.* column 'note'"):
        with pytest.raises(InputError, match=problem):
            append(n, note)
    assert postgres.sql("table t") == ["a|2024-01-01|1", "b|2024-01-01|2000000000000"]


def test_the_source_is_never_written(cli, db):
    db.sql(
        """create view inner_view as table patients; create view outer_view as table inner_view;
        create function hidden() returns setof patients language plpgsql
            as 'begin return query table patients; end';
        create table whole (like patients) partition by list (diagnosis);
        create table part partition of whole default; insert into whole table patients"""
    )
    other_spelling = db.url.replace("postgresql://", "postgres://") + "?application_name=x"
    for source, table in [
        (("--table", "patients"), "PUBLIC.Patients"),
        (("--table", "outer_view"), "patients"),
        (("--select", "select * from hidden()"), "patients"),
        (("--table", "whole"), "part"),
        (("--table", "part"), "whole"),
    ]:
        failed = fill(cli, db, table, "--if-exists", "replace", source=source, out=other_spelling)
        assert failed.status == 2 and "The source reads" in failed.err
    wiping = "with gone as (delete from patients returning *) select * from gone"
    assert cli("analyze", db.url, "--select", wiping, *FLAGS).status == 2
    assert db.sql("select count(*), count(age) < 300 from patients") == ["300|t"]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--table nope", "no table 'nope', only 'patients'"),
        ("--select selec", "syntax error"),
        ("--select=select(1/(3-n))from(values(1),(3))t(n)", "division by zero"),
        ("--sheet 1", "--sheet applies to"),
        ("--out {url}", "Name the table to write with --out-table"),
        ("--out {url} --out-table nope.t", "lacks the schema 'nope'"),
        ("--out {url} --out-table " + "x" * 64, "63 bytes"),
        ("--db {url}", "Name a local file"),
    ],
)
def test_mistakes_exit_with_2(cli, db, arguments, problem):
    failed = cli("analyze", db.url, *FLAGS, *arguments.format(url=db.url).split())
    assert failed.status == 2 and problem in failed.err
    assert PASSWORD not in failed.err


def test_an_unreachable_server_exits_with_1_and_a_wrong_password_with_2(cli, db, patients):
    with closed_port() as port:
        for url, status in (at_port(db.url, port), 1), (db.url.replace(PASSWORD, "x"), 2):
            assert cli("analyze", url, *FLAGS).status == status
            assert (
                cli("analyze", patients, *FLAGS, "--out", url, "--out-table", "t").status == status
            )


def test_credentials_come_from_the_environment(db, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert len(rows_of(db.url.replace(f":{PASSWORD}", ""))) == 300


def test_a_password_is_never_shown_or_kept(cli, db):
    password, user = "zq1@zq2/zq3%zq4 zq5#zq6&zq7?", "ann"
    db.sql(
        f"""create user {user} password '{password}';
        grant usage, create on schema public to {user}; grant select on patients to {user}"""
    )
    server, shown = db.url.rpartition("@")[2], ""
    for n, url in enumerate([
        f"postgresql://{user}:{password}@{server}",
        f"postgresql://{server}?password={password}&user={user}",
        f"postgresql://{user}:{quote(password, safe='')}@{server}",
    ]):  # fmt: skip
        source = (url, "--table", "patients", *FLAGS, "--json", "--progress", "--show-sql")
        table = ("--out", url, "--out-table", "t")
        runs = [
            (0, "analyze", *source, *table, "--db", f"{n}.duckdb", "--work-dir", "work"),
            (2, "analyze", *source, url),
            (2, "analyze", *source, "--threads", url),
            (2, "analyze", url.replace("127.0.0.1", "[::1"), "--json", *FLAGS),
            (2, "rules", *source, "--out", url),
        ]
        if n == 0:
            runs += [
                (0, "impute", *source, *table, "--save-model", "model"),
                (0, "impute", *source, *table, "--model", "model"),
                (0, "report", *source, "--out", "report.html"),
            ]
        for status, *arguments in runs:
            run = cli(*arguments)
            assert run.status == status, run.err
            shown += run.out + run.err
    kept = b"".join(file.read_bytes() for file in Path().rglob("*") if file.is_file())
    assert "***" in shown
    assert not re.search(rb"zq\d(%|@|/| |#|&|\?)", shown.encode() + kept)


@pytest.fixture
def long_source(db):
    """The arguments that read about 2 MB, and fill nothing. The table `filled` has 300 rows."""
    db.sql(
        """create table long as select n % 2 as a, md5(n::text) as b from generate_series(1, 5e4) n;
        create table filled as select * from long limit 300"""
    )
    return "--table", "long", "--attributes", "a", "--method", "mdvt"


def test_a_cut_while_reading_is_an_error(cli, db, long_source):
    with relay(urlparse(db.url).port, 500_000, way="down") as port:
        failed = cli("impute", at_port(db.url, port), *long_source, "--out", "out.csv")
    assert failed.status == 1 and not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("stop", "status"), [(None, 1), (signal.SIGKILL, -9), (signal.SIGTERM, 143)]
)
def test_a_cut_or_a_kill_in_mid_write_leaves_the_old_table(db, long_source, tmp_path, stop, status):
    before, is_halfway, may_cut = db.sql("table filled"), threading.Event(), threading.Event()
    with relay(urlparse(db.url).port, 500_000, lambda: (is_halfway.set(), may_cut.wait())) as port:
        out = ("--out", at_port(db.url, port), "--out-table", "filled", "--if-exists", "replace")
        process = Process(tmp_path / "logs", "impute", db.url, *long_source, *out)
        assert is_halfway.wait(60), process.err
        if stop:
            process.send(stop)
        may_cut.set()
        assert process.wait() == status, process.err
    assert db.sql("table filled") == before


def test_a_jobs_variable_is_a_password_as_it_stands(cli, db):
    password, server = "zq1%40@zq2/ zq3?a=b", db.url.rpartition("@")[2]
    db.sql(f"create user bob superuser password '{password}'")
    Path("job.toml").write_text(
        f'source = "postgresql://bob:${{x}}@{server}"\ntable = "patients"\nshow-sql = true\n'
        'decision = "diagnosis"\n[[steps]]\ncommand = "analyze"\n'
    )
    for given, status in (password, 0), (f"{password}!", 2):
        done = cli("run", "job.toml", "--set", f"x={given}", "--json")
        assert (done.status, "zq" in done.out + done.err) == (status, False)


def test_the_nightly_page(cli, db, monkeypatch):
    root = Path(__file__).parent.parent
    page = (root / "docs" / "nightly-postgresql.md").read_text()
    job = (root / "examples" / "postgresql.toml").read_text()
    assert job in page
    Path("postgresql.toml").write_text(job)
    monkeypatch.setenv("CLINIC_URL", db.url)
    fit, nightly = (
        shlex.split(os.path.expandvars(line))
        for line in re.findall(r"^\$ rough-sql (.*)", page.replace("\\\n", ""), re.M)
    )
    db.sql(
        """create table visits as
        select *, date '2025-02-27' + ntile(3) over (order by patient) as day from patients;
        alter table visits alter cough type varchar(3)"""
    )
    for command in fit, nightly:
        done = cli(*command)
        assert done.status == 0, done.err
        db.sql("create or replace view coughs as select cough from visits_filled")
    assert db.types("visits_filled") == [type.replace("(3)", "") for type in db.types("visits")]
    assert db.sql("select count(age) from visits_filled join regions using (patient)") == ["100"]
    db.sql("update visits set temperature = temperature * 60")
    drifted = cli(*nightly)
    assert drifted.status == 3 and "'temperature'" in drifted.err
    db.sql("delete from visits")
    assert cli(*nightly).status == 0
    assert db.sql("table visits_filled; table regions") == []
