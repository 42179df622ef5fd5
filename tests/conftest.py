import json
import os
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest
import servers
from typer.testing import CliRunner

from rough_sql.commands import app

ROOT = Path(__file__).parent.parent


def slow(case):
    """One case of a parametrized test, which runs only with `-m slow`."""
    return pytest.param(case, marks=pytest.mark.slow)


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


@pytest.fixture(scope="session")
def postgres_server():
    if not servers.postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with servers.postgres_server("fsync=off") as url:
        yield servers.Postgres(url)


@pytest.fixture
def postgres(postgres_server):
    """The server, with nothing in its schema `public`."""
    postgres_server.sql("drop schema public cascade; create schema public")
    return postgres_server


@pytest.fixture(scope="session", autouse=True)
def no_real_s3():
    """Whatever a test does, an AWS client finds only dummy keys and a closed port."""
    with servers.closed_port() as port, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in servers.s3_environment(port).items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    if not servers.can_serve_s3():
        pytest.skip("rclone 1.65 or later is not installed")
    folder = tmp_path_factory.mktemp("s3")
    with servers.s3_server(folder) as url:
        yield folder, url


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """A new bucket, as the folder that holds its objects."""
    folder, url = s3_server
    monkeypatch.setenv("AWS_ENDPOINT_URL", url)
    bucket = folder / uuid.uuid4().hex
    bucket.mkdir()
    return bucket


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
