"""Blocks as text and as a notebook's HTML."""

import subprocess
import sys

import pytest

from rough_sql.display import Entry, Grid, Group, Lines, Notices, as_text
from rough_sql.display.html import as_html


@pytest.mark.smoke
def test_text_goes_left_and_numbers_right_with_wide_characters_lined_up():
    grid = Grid(
        ["name", "rows", ""], [["体温", 1200, "a"], ["e\u0301", None, ""]], [["all", 0.5, "b"]]
    )
    assert as_text([grid]).splitlines() == [
        "name   rows",
        "体温  1,200  a",
        "e\u0301",
        "all   0.500  b",
    ]


@pytest.mark.parametrize(
    "text", ["[bold]x[/bold]", "[/]", ":smile:", "a\\[b]", "  x", "y " * 300 + "z"]
)
def test_users_text_is_neither_read_nor_cut_at_any_terminal(text, monkeypatch):
    for name, value in {"COLUMNS": "5", "LINES": "1", "FORCE_COLOR": "1", "TERM": "dumb"}.items():
        monkeypatch.setenv(name, value)
    assert as_text([Grid([text, "n"], [[text, 1]])]) == f"{text}  n\n{text}  1"


def test_no_control_character_is_printed():
    text = "a\x1b\n\t\u2028b"
    grid = Grid([text], [[text], [Entry(text, text)]])
    shown = as_text([Group(text, [text, Lines(text), Notices([text]), grid])])
    assert shown.count("a    b") == 8
    assert shown.replace("\n", "").isprintable()


def test_rows_that_are_left_out_are_counted():
    grid = Grid(["n"], [[n] for n in range(30)], left_out=5, hint="--out writes them all.")
    assert (
        as_text([grid.shortened(2), Notices([])])
        == "n\n0\n1\n... and 33 more; --out writes them all."
    )
    assert "and 15 more" in as_html([Group("step", [grid])])


def test_a_table_with_no_rows_shows_its_header():
    assert as_text([Grid(["a", "b"], [])]) == "a  b"


@pytest.mark.parametrize(("flags", "is_loaded"), [([], True), (["--json"], False)])
def test_rich_is_loaded_only_to_draw(patients, flags, is_loaded):
    command = [sys.executable, "-X", "importtime", patients.parent.parent / "cli.py", "analyze"]
    done = subprocess.run(
        [*command, patients, "--decision", "diagnosis", *flags], capture_output=True, check=True
    )
    assert (b" rich\n" in done.stderr) == is_loaded
