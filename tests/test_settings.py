"""Python, the commands and job files check their options through the same classes."""

import inspect
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rough_sql
from rough_sql import InputError
from rough_sql.tasks.catalog import COMMANDS, step_class


@pytest.mark.parametrize(
    ("command", "name", "value", "message"),
    [
        ("analyze", "bins", 1, "--bins must be a whole number from 2 to 1000"),
        ("analyze", "threads", 1.5, "--threads must be a whole number, 1 or more"),
        ("analyze", "join", "hash", "--join cannot be 'hash'. Choose from: auto, scan, bitmap"),
        ("analyze", "cuts", "age", "--cuts must look like COLUMN=a,b,c"),
        ("reduct", "epsilon", 1, "--epsilon must be a number from 0 to below 1"),
        ("reduct", "epsilon", float("nan"), "--epsilon must be a number from 0 to below 1"),
        ("reduct", "relation", "mvdt", "--relation cannot be 'mvdt'"),
        ("reduct", "engine", "spark", "impute, classify, and not reduct"),
    ],
)
@pytest.mark.smoke
def test_a_bad_value_gets_one_message_everywhere(cli, command, name, value, message):
    with pytest.raises(InputError, match=message):
        getattr(rough_sql, command)("absent.csv", **{name: value})
    run = cli(command, "absent.csv", f"--{name}", value)
    assert (run.status, message in run.err) == (2, True)
    job = {"source": "absent.csv", "steps": [{"command": command}]}
    is_own = name in step_class(command).own_options()
    (job["steps"][0] if is_own else job)[name] = value
    with pytest.raises(InputError, match=message):
        rough_sql.run(job)


def test_numpy_and_pandas_values_serve_as_plain_ones(patients):
    plain = {
        "missing": {"age": 40},
        "bins": 3,
        "ignore": ["travel", "patient"],
        "ignore_case": True,
        "threshold": 0.25,
    }
    foreign = {
        "missing": {"age": np.int64(40)},
        "bins": np.int64(3),
        "ignore": pd.Index(["travel", "patient"]),
        "ignore_case": np.True_,
        "threshold": np.float32(0.25),
    }
    one, other = (rough_sql.analyze(patients, decision="diagnosis", **o) for o in (plain, foreign))
    assert one.summary() == other.summary()
    fills = [rough_sql.impute(patients, seed=seed).summary() for seed in (1, np.int64(1))]
    assert fills[0] == fills[1]


def test_a_misspelt_keyword_gets_a_hint(patients):
    with pytest.raises(InputError, match=r"no option 'decison'\. Did you mean 'decision'"):
        rough_sql.analyze(patients, decison="diagnosis")


def test_a_function_shows_its_keywords_and_can_go_to_another_process():
    parameters = inspect.signature(rough_sql.classify).parameters
    assert list(parameters)[:2] == ["model", "source"]
    assert parameters["memory_limit"].default is None
    assert pickle.loads(pickle.dumps(rough_sql.analyze)) is rough_sql.analyze


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_is_named_as_its_package(cli, command):
    assert step_class(command).command == command
    assert COMMANDS[command][:30] in cli(*command.split(), "--help").out


def test_a_tasks_sql_folder_is_named_as_its_package():
    root = Path(__file__).parent.parent
    folders = {path.name for path in (root / "sql" / "tasks").iterdir()}
    assert {"analyze", "impute"} < folders < {p.name for p in (root / "rough_sql/tasks").iterdir()}


def test_only_the_commands_that_run_on_spark_offer_it(cli, patients):
    for flag in "--engine", "--master", "--shared-dir":
        assert flag in cli("analyze", "--help").out
        assert flag not in cli("reduct", "--help").out
    assert cli("reduct", patients, "--decision", "diagnosis", "--engine", "duckdb").status == 0
