"""A real PostgreSQL server and a real S3-compatible one, on loopback, for tests and benchmarks."""

import os
import select
import shutil
import signal
import socket
import socketserver
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

PASSWORD = "hunter2-of-the-tests"


def postgres_programs():
    """The folder with initdb and psql, if there is one. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    return Path(found).resolve().parent if found else None


def can_serve_s3():
    if not shutil.which("rclone"):
        return False
    return (
        b"serve s3" in subprocess.run(["rclone", "serve", "s3", "-h"], capture_output=True).stdout
    )


@dataclass(frozen=True)
class Postgres:
    url: str

    def sql(self, statements):
        """What psql prints for them, a line to a row."""
        command = [postgres_programs() / "psql", self.url, "-qAtX", "-v", "ON_ERROR_STOP=1"]
        return subprocess.check_output(command, input=statements, text=True).splitlines()

    def types(self, table):
        return self.sql(
            "select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = "
            f"'{table}'::regclass and attnum > 0 and not attisdropped order by attnum"
        )


@contextmanager
def relay(port, most_bytes, then=lambda: None, way="up"):
    """Yields a port that leads to `port`. It cuts a connection that carries more than
    `most_bytes` up to the server or down from it, after calling `then`."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                other, carried = {server: self.request, self.request: server}, 0
                while carried <= most_bytes:
                    sender = select.select(list(other), [], [])[0][0]
                    if not (data := sender.recv(1 << 16)):
                        return
                    other[sender].sendall(data)
                    carried += len(data) * ((sender is server) == (way == "down"))
                then()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield listener.server_address[1]
        finally:
            listener.shutdown()


@contextmanager
def closed_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@contextmanager
def postgres_server(*settings):
    """Yields the URL of a new server's database. Each setting is NAME=VALUE."""
    programs, port = postgres_programs(), _free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        there = {"cwd": folder, "user": user, "stdout": subprocess.DEVNULL}
        create = "data -U tester -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        subprocess.run([programs / "initdb", *create.split()], check=True, **there)
        settings = [
            f"port={port}",
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            *settings,
        ]
        command = [programs / "postgres", "-D", "data", *(f"--{setting}" for setting in settings)]
        probe = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
        with _running(command, lambda: subprocess.call(probe) == 0, **there):
            yield f"postgresql://tester:{PASSWORD}@127.0.0.1:{port}/postgres"


@contextmanager
def s3_server(folder):
    """Serves each folder in `folder` as a bucket. Yields its URL."""
    port = _free_port()
    command = ["rclone", "serve", "s3", folder, "--addr", f"127.0.0.1:{port}", "--config", ""]
    # Tests change the folder behind its back. With a time of 0, its cache's timer takes a core.
    command += ["--auth-key", f"tester,{PASSWORD}", "--dir-cache-time", "5ms"]
    with _running(command, lambda: _is_listening(port)):
        yield f"http://127.0.0.1:{port}"


def s3_environment(port):
    return {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "tester",
        "AWS_SECRET_ACCESS_KEY": PASSWORD,
        "AWS_REGION": "us-east-1",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_REQUEST_CHECKSUM_CALCULATION": "when_required",  # rclone takes no trailers.
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


@contextmanager
def _running(command, is_ready, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as server:
        try:
            while not is_ready():
                assert server.poll() is None, f"{command[0]} did not start."
                time.sleep(0.05)
            yield
        finally:
            server.send_signal(signal.SIGQUIT)  # At once: its data is of no more use.


def _free_port():
    with closed_port() as port:
        return port


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
