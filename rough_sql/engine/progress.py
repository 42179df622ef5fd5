"""Timing the stages of a job, and showing the current one on stderr."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.5


class Progress:
    def __init__(self, visible: bool) -> None:
        self.seconds: dict[str, float] = {}
        self._visible = visible
        self._stage: str | None = None
        self._share_done = 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time a block. A stage inside another counts as part of the outer one."""
        if self._stage is not None:
            yield
            return
        self._stage, self._share_done = name, 0.0
        start, finished = time.monotonic(), threading.Event()
        ticker = threading.Thread(target=self._tick, args=(start, finished), daemon=True)
        if self._visible:
            ticker.start()
        try:
            yield
        finally:
            finished.set()
            if self._visible:
                ticker.join()
            self._stage = None
            self.seconds[name] = self.seconds.get(name, 0.0) + time.monotonic() - start

    def advance(self, share_done: float) -> None:
        self._share_done = share_done

    def _tick(self, start: float, finished: threading.Event) -> None:
        share, expected_end = 0.0, 0.0
        while not finished.wait(_QUIET_SECONDS):
            elapsed = time.monotonic() - start
            if self._share_done != share:
                share = self._share_done
                expected_end = elapsed / share if share else 0.0
            line = f"{self._stage}: {elapsed:.0f} s"
            if share:
                line += f", {share:.0%} done, about {max(expected_end - elapsed, 1):.0f} s left"
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
        if time.monotonic() - start >= _QUIET_SECONDS:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
