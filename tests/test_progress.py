"""The share of a stage that is done, and how it is shown in a log and at a terminal."""

import io
import re
import sys
import time

import pytest

from rough_sql.engine.progress import Progress, log


def test_an_inner_stage_saves_work_but_leaves_the_share_alone():
    progress, shares = Progress(visible=False), []
    progress.on_piece_done = lambda: shares.append(progress.share_done)
    with progress.stage("evaluating"):
        for done in (0.5, 1.0):
            with progress.stage("pairing"):
                progress.advance(0.9)
            progress.advance(done)
    assert shares == [0, 0, 0.5, 0.5, 0.5, 1, 1]
    assert list(progress.seconds) == ["evaluating"]


def test_a_stage_that_starts_over_stops_estimating():
    progress = Progress(visible=False)
    with progress.stage("filling"):
        for done in (0.8, 0.1, 0.5):
            progress.advance(done)
        assert progress.share_done == 1
    with progress.stage("writing"):
        assert progress.share_done == 0


def shown_on(stderr, monkeypatch):
    """What a stage writes, when it runs until it has shown the time left."""
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr("rough_sql.engine.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("rough_sql.engine.progress._SECONDS_PER_LOG_LINE", 0.01)
    progress, deadline = Progress(visible=True), time.monotonic() + 20
    with progress.stage("pairing"):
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
