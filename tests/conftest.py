import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rough_sql.commands import app

ROOT = Path(__file__).parent.parent


@pytest.fixture
def shared():
    """The folder of public tables beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("no ../shared folder")
    return folder


@pytest.fixture
def patients():
    return ROOT / "examples" / "patients.csv"


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run the command line in this process, inside an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
        return Run(result.exit_code, result.stdout, result.stderr)

    return run
