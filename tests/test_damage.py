"""Damaged files and impossible paths end in a result or an InputError, and never in a traceback."""

import copy
import io
import json
import os
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest

import rough_sql
from rough_sql import InputError
from rough_sql.jobs import JobSettings
from rough_sql.tasks.catalog import COMMANDS, step_class

ROOT = Path(__file__).parent.parent
SEED, EFFORT = int(os.environ.get("FUZZ_SEED", 0)), int(os.environ.get("FUZZ_EFFORT", 1))
TABLE = pl.DataFrame(
    {
        "id": [f"row {n}" for n in range(48)],
        "fever": ["high", "low", None, "高"] * 12,
        "age": [None if n % 7 == 0 else n * 1.5 + n % 2 * 100 for n in range(48)],
        "flu": ["yes", "no"] * 24,
    }
)
COLUMNS = {"decision": "flu", "id": "id"}
ODD_VALUES = [
    *(0, -1, 1, 3, 2**31, 2**63, 10**400, 0.5, 1e308, float("nan"), float("inf"), True),
    *(
        "",
        " ",
        "age",
        "auto",
        "'; --",
        "a\0b",
        "~nobody-here/a.csv",
        "n" * 300 + ".csv",
        "loop.csv",
    ),
    *([], [[]], [0], ["age", 1], {}, {"age": []}, {"age": [float("nan")]}),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.write_csv("t.csv")
    with suppress(OSError):  # Windows lets few users make links.
        Path("loop.csv").symlink_to("loop.csv")


@pytest.fixture(scope="module")
def table():
    with rough_sql.load(TABLE, **COLUMNS) as loaded:
        yield loaded


def refusals(cases, attempt):
    """The share of the cases that is refused. Any other error fails the test."""
    refused = []
    for label, case in cases:
        try:
            attempt(case)
            refused.append(False)
        except InputError:
            refused.append(True)
        except Exception as error:
            error.add_note(f"The case: {label}")
            raise
    return sum(refused) / len(refused)


def damaged(content, count):
    """Copies with one bit flipped, or cut short."""
    chance = random.Random(SEED)
    for number in range(count * EFFORT):
        place, changed = chance.randrange(len(content)), bytearray(content)
        changed[place] ^= 1 << chance.randrange(8)
        yield f"byte {place}", bytes(changed if number % 8 else content[:place])


def mutated(document, count):
    """Copies as JSON, with one part removed, or replaced by an odd value or by another part."""

    def places(node, path=()):
        keys = node if isinstance(node, dict) else range(len(node))
        for key in keys:
            yield (*path, key), node[key]
            if isinstance(node[key], dict | list):
                yield from places(node[key], (*path, key))

    chance, parts = random.Random(SEED), list(places(document))
    for _ in range(count * EFFORT):
        (*path, last), _ = chance.choice(parts)
        node = changed = copy.deepcopy(document)
        for key in path:
            node = node[key]
        value = chance.choice([*ODD_VALUES, None, "\ud800", ..., ..., chance.choice(parts)[1]])
        if value is ...:
            del node[last]
        else:
            node[last] = value
        yield f"{path} {last} = {value!r}", json.dumps(changed).encode()


def test_rule_models(table):
    def attempt(content):
        Path("m.json").write_bytes(content)
        str(rough_sql.Rules.read("m.json"))
        rough_sql.classify("m.json", table).write("out.csv")

    rough_sql.rules(table).write("m.json")
    content = Path("m.json").read_bytes()
    assert 0 < refusals([*damaged(content, 20), *mutated(json.loads(content), 60)], attempt) < 1


def test_imputer_models(table):
    def attempt(content):
        Path("m.zip").write_bytes(content)
        rough_sql.impute(table, model="m.zip").write("out.csv")

    def packed(members):
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for name, member in members.items():
                archive.writestr(name, member)
        return content.getvalue()

    content = rough_sql.fit_imputer(table).content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    cases = list(damaged(content, 40))
    for name, member in members.items():
        is_manifest = name.endswith(".json")
        changes = mutated(json.loads(member), 40) if is_manifest else damaged(member, 2)
        cases += [(f"{name}, {label}", packed(members | {name: new})) for label, new in changes]
    assert 0 < refusals(cases, attempt) < 1


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return str(value) if isinstance(value, float) else json.dumps(value)


def test_job_files():
    def attempt(content):
        Path("job.toml").write_bytes(content)
        rough_sql.run("job.toml")

    def text(job):
        return "\n".join(f"{key} = {toml(value)}" for key, value in job.items()).encode()

    chance, top = random.Random(SEED), {"source": "t.csv", **COLUMNS}
    quick = [{"command": "analyze", "relation": "tolerance"}]
    needed = {"out": "out.csv", "model": "m.json", "db": "r.duckdb", "sql": "select 1", "row": 1}
    # A huge count of these is a long job, and no fault.
    unbounded = ("repeats", "draws", "wait")
    cases = [*damaged(text({**top, "steps": quick}), 20), ("nesting", b"a = " + b"[" * 5000)]
    for _ in range(25 * EFFORT):
        value, command = chance.choice(ODD_VALUES), chance.choice(list(COMMANDS))
        own = step_class(command).own_options()
        step = {"command": command, **{key: needed[key] for key in own if key in needed}}
        for job in (
            {**top, "steps": quick, chance.choice(list(JobSettings.options())): value},
            {**top, "steps": [{**step, chance.choice(own or ["command"]): value}]},
        ):
            if not job.keys() & unbounded and not job["steps"][0].keys() & unbounded:
                cases.append((job, text(job)))
    assert 0 < refusals(cases, attempt) < 1


def test_result_databases(table):
    def attempt(content):
        Path("r.duckdb").write_bytes(content)
        with suppress(InputError):
            str(rough_sql.explain("r.duckdb", row=1))
        with suppress(InputError):
            rough_sql.query("r.duckdb", "from rows, memberships limit 9").summary()
        analysis.write(db="r.duckdb")

    analysis = rough_sql.analyze(table, relation="tolerance")
    analysis.write(db="r.duckdb")
    assert refusals(damaged(Path("r.duckdb").read_bytes(), 6), attempt) > 0


def test_damage_that_shows_only_while_writing(cli):
    TABLE.write_parquet("t.parquet", compression="zstd")
    content = bytearray(Path("t.parquet").read_bytes())
    content[content.index(b"\x28\xb5\x2f\xfd")] ^= 1  # The start of the first compressed page.
    Path("t.parquet").write_bytes(content)
    done = cli("impute", "t.parquet", "--ignore", "id", "--method", "rough", "--out", "out.csv")
    assert (done.status, Path("out.csv").exists()) == (2, False)
    assert "Cannot read t.parquet" in done.err


@pytest.mark.parametrize("name", ["t.parquet", "t.arrow", "t.xlsx", "t.csv.gz", "t.jsonl.gz"])
def test_truncated_inputs(table, name):
    rough_sql.analyze(table, relation="equivalence").write(name)
    content = Path(name).read_bytes()
    for size in (1, 12, len(content) // 2, len(content) - 5):
        Path(name).write_bytes(content[:size])
        with pytest.raises(InputError):
            rough_sql.load(name)


@pytest.mark.skipif(os.name != "posix", reason="makes a link")
@pytest.mark.parametrize("path", ["loop.csv", "loop.csv/a.csv", "t.csv/a.csv", "n" * 300 + ".csv"])
@pytest.mark.parametrize(
    "command",
    [
        "analyze {} --out t.csv --json",
        "analyze t.csv --out {}",
        "analyze t.csv --db {}",
        "analyze t.csv --work-dir {}",
        "analyze t.csv --temp-dir {}",
        "classify {} t.csv --out out.csv",
        "explain {} --row 1",
        "query {} show",
        "run {}",
    ],
)
def test_impossible_paths(cli, command, path):
    done = cli(*command.format(path).split())
    assert done.status == 2
    assert path[:20] in done.err


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
@pytest.mark.parametrize(
    ("ending", "status", "out", "err"),
    [
        ("", 0, "高", ""),
        ("--json > /dev/full", 1, "", "rough-sql: Cannot write to standard output"),
        ("--progress --min-quality 1 2> /dev/full", 3, "高", ""),
        (">&- 2>&-", 0, "", ""),
        ("| true", 141, "", ""),
    ],
)
def test_awkward_streams(ending, status, out, err):
    command = f'"$0" "$1" analyze t.csv --decision fever --attributes flu {ending}'
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command, sys.executable, ROOT / "cli.py"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert out in done.stdout and done.stderr.startswith(err)
