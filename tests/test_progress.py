"""The share of a stage that is done, and how it is shown in a log and at a terminal."""

import io
import random
import re
import sys
import threading
import time

import pytest
from tables import as_columns

import rough_sql
from rough_sql.engine.progress import Progress, Stage, log


def test_an_inner_stage_saves_work_but_leaves_the_share_alone():
    progress, shares = Progress(visible=False), []
    with progress.stage("evaluating"):
        [outer] = progress.stages
        progress.on_piece_done = lambda: shares.append(outer.share_done)
        for _ in progress.each("ab"):
            with progress.stage("pairing"):
                progress.advance(0.9)
    assert shares == [0, 0, 0.5, 0.5, 0.5, 1, 1]
    assert list(progress.seconds) == ["evaluating"]


def test_a_share_never_falls_and_a_pass_too_many_ends_the_estimate():
    stage, shown = Stage("filling", passes=2), []
    for done in (0.8, 0.1, 1, 0.5, 1, 0.5):
        stage.advance(done)
        shown.append(stage.estimate()[:3])
    assert shown == ["40%", "40%", "50%", "75%", "", ""]


def survey(rows=120):
    rng = random.Random(0)
    cells = [[rng.randrange(4) for _ in range(4)] for _ in range(rows)]
    shown = [[None if rng.random() < 0.1 else cell for cell in row] for row in cells]
    return as_columns(shown, [row[0] > 1 for row in cells])


ONE_RATE, SHARDS = {"rates": [0.2], "repeats": 2}, {"chunk_size": 15}
LONG_STAGES = [
    ("analyze", SHARDS, ["pairing", "tallying", "approximating"]),
    ("analyze", {**SHARDS, "approximation": "subset"}, ["approximating"]),
    ("impute", {}, ["fitting", "filling"]),
    ("impute", {"draws": 2}, ["drawing"]),
    ("reduct", {"significance": True}, ["adding", "pruning", "finding the core", "measuring"]),
    ("rules", {}, ["shuffling", "searching", "weighing", "validating"]),
    ("rules", {"method": "mlem2"}, ["growing", "validating"]),
    ("predictors", {}, ["shuffling", "searching"]),
    ("evaluate_rules", {"folds": 2}, ["evaluating"]),
    ("evaluate_relations", {**ONE_RATE, "relations": ["tolerance"]}, ["evaluating"]),
    ("evaluate_imputers", {**ONE_RATE, "methods": ["mdvt"]}, ["evaluating"]),
]


@pytest.mark.parametrize(("function", "options", "names"), LONG_STAGES)
def test_a_long_stage_rises_to_one(monkeypatch, function, options, names):
    stages, advance = {}, Progress.advance

    def recorded(progress, share):
        advance(progress, share)
        for stage in progress.stages[:1]:
            stages.setdefault((stage.name, stage.start), []).append(stage.share_done)

    monkeypatch.setattr(Progress, "advance", recorded)
    getattr(rough_sql, function)(survey(), decision="d", **options)
    for name in names:
        runs = [shares for (own, _), shares in stages.items() if own.startswith(name)]
        assert runs, name
        assert all(shares == sorted(shares) and shares[-1] == 1 for shares in runs), name


def test_a_long_query_shows_its_own_share_even_outside_a_stage(monkeypatch):
    class Log(io.StringIO):
        def write(self, text):
            if re.search(r"querying: \d+ s \(this query: \d+% done", text):
                shown.set()
            return super().write(text)

    shown = threading.Event()
    monkeypatch.setattr(sys, "stderr", Log())
    monkeypatch.setattr("rough_sql.engine.progress._LONG_SECONDS", 0)
    monkeypatch.setattr("rough_sql.engine.progress._SECONDS_PER_LOG_LINE", 0.01)
    with rough_sql.load(survey(), progress=True, threads=1) as table:
        engine, deadline = table.engine, time.monotonic() + 20
        engine.execute("create table numbers as from range(2_000_000)")
        while not shown.is_set() and time.monotonic() < deadline:
            engine.execute("select max(md5(range::text)) from numbers")
    assert shown.is_set()


def shown_on(stderr, monkeypatch):
    """What a stage writes, when it runs until it has shown the time left."""
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr("rough_sql.engine.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("rough_sql.engine.progress._SECONDS_PER_LOG_LINE", 0.01)
    progress, deadline = Progress(visible=True), time.monotonic() + 20
    with progress.stage("pairing"):
        progress.stages[0].start -= 60
        progress.advance(0.25)
        while "left" not in stderr.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        log("[red]x :smile:")
    assert sys.stderr is stderr
    return stderr.getvalue()


def test_a_log_gets_plain_lines_with_the_time(monkeypatch):
    shown = shown_on(io.StringIO(), monkeypatch)
    assert re.fullmatch(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d [ -~]+\n)+", shown)
    assert re.search(r"pairing: \d+ s, 25% done, about \d+ s left\n", shown)
    assert "pairing: done in" in shown


@pytest.mark.smoke
def test_a_terminal_gets_one_line_that_is_erased(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    shown, erase_line = shown_on(Terminal(), monkeypatch), "\x1b[2K"
    assert re.search(r"pairing: \d+ s, 25% done, about \d+ s left", shown)
    assert f"{erase_line}[red]x :smile:\n" in shown
    assert shown.endswith(erase_line)
