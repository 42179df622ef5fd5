"""The manual's examples run, and it covers every command and public name."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import rough_sql
from rough_sql.commands.building import build_command
from rough_sql.tasks.catalog import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def commands():
    for name in (*COMMANDS, "run"):
        yield name, build_command(name, COMMANDS.get(name, name))


def run_shell(cli, block):
    """Each line's rough-sql command. CI runs the README's lines whole, with their installs."""
    for line in block.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        start = next((i for i, word in enumerate(words) if word.endswith("rough-sql")), None)
        if start is None:
            assert not words or "pip" in line, f"Not run by any test: {line}"
            continue
        feeder, is_piped, _ = line.partition("| rough-sql")
        piped = subprocess.check_output(feeder, shell=True) if is_piped else None
        run = cli(*words[start + 1 :], input=piped)
        assert run.status == 0, f"{line}\n{run.err}"
        yield run.out


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.spark] * (page.name == "spark.md"))
        for page in PAGES
    ],
)
def test_examples_run(cli, page):
    """A block marked `output` is what the command before it printed."""
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", "examples")
    names, printed = {}, ""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    for language, block in blocks:
        if language == "sh":
            printed = "".join(run_shell(cli, block))
        elif language == "python":
            exec(block, names)
        elif language == "output":
            assert block.strip() in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=list(dict(commands())))
def test_every_command_and_option_is_documented(name, command):
    assert f"rough-sql {name} " in MANUAL
    assert [option.name for option in command.params if not option.help] == []
    flags = [option.opts[0] for option in command.params if option.opts[0].startswith("--")]
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", MANUAL)] == []


def test_every_public_name_is_documented():
    api = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in rough_sql.__all__ if not re.search(rf"`{name}\b", api)] == []
    assert all(getattr(rough_sql, name) for name in rough_sql.__all__)
