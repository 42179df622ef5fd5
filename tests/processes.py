"""Running the command line in a process that can be killed, without paying for its imports."""

import json
import multiprocessing
import os
import resource
import signal
import sys
import time
from pathlib import Path

from rough_sql.commands import app
from rough_sql.engine import journal

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["rough_sql.jobs", "rough_sql.tasks.analyze", "pytest"])


class Process:
    def __init__(self, logs, *arguments, largest_file=None):
        self._logs = Path(logs)
        self._logs.mkdir(exist_ok=True)
        self._process = _CONTEXT.Process(
            target=_main, args=(self._logs, list(map(str, arguments)), largest_file), daemon=True
        )
        self._process.start()

    def send(self, number):
        if self._process.is_alive():
            os.kill(self._process.pid, number)

    def wait(self, seconds=60):
        """The exit status, or None if it had to be killed."""
        self._process.join(seconds)
        status = self._process.exitcode
        self._process.kill()
        self._process.join()
        return status

    @property
    def json(self):
        return json.loads((self._logs / "out").read_text())

    @property
    def err(self):
        path = self._logs / "err"
        return path.read_text() if path.exists() else ""


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def _main(logs, arguments, largest_file):
    journal.LEAST_SECONDS_APART, journal.WORK_PER_SAVE = 0, 1
    # It is ignored if the tests were started in the background of a script.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    with (logs / "out").open("w") as sys.stdout, (logs / "err").open("w", 1) as sys.stderr:
        app(arguments)
