"""Running a command as a whole process, for its time, peak memory and spill."""

import contextlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    spill_bytes: int
    stdout: str


def measure(*command: object, watch: Path | None = None) -> Measured:
    """Run a command. `watch` is its temporary folder, whose largest size counts as the spill."""
    finished, spill = threading.Event(), [0]

    def poll() -> None:
        cost = 0.0  # Counting many files must not take a core from the command.
        while watch and not finished.wait(0.25 + 20 * cost):
            start = time.perf_counter()
            with contextlib.suppress(OSError):  # A file may go while it is being counted.
                files = [path for path in watch.rglob("*") if path.is_file()]
                spill.append(sum(path.stat().st_size for path in files))
            cost = time.perf_counter() - start

    threading.Thread(target=poll, daemon=True).start()
    environment = {**os.environ, "TMPDIR": str(watch)} if watch else None
    # A child's peak memory starts at its parent's, so a small process starts the command.
    launch = [sys.executable, __file__, *map(str, command)]
    done = subprocess.run(launch, stdout=subprocess.PIPE, text=True, env=environment)
    finished.set()
    if done.returncode:
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    seconds, cpu, peak, stdout = json.loads(done.stdout)
    return Measured(seconds, cpu, peak, max(spill), stdout)


def rough_sql(*arguments: object) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        return measure(sys.executable, ROOT / "cli.py", *arguments, watch=Path(folder))


def python(*arguments: object) -> Measured:
    return measure(sys.executable, *arguments)


if __name__ == "__main__":
    start = time.perf_counter()
    printed = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=True).stdout
    elapsed, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([elapsed, usage.ru_utime + usage.ru_stime, peak_bytes, printed]))
