"""Timing the stages of a job, and showing the current one on stderr."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

_QUIET_SECONDS = 0.5
_SECONDS_PER_LOG_LINE = 30
_CLEAR_LINE = "\r\x1b[K"


def log(message: str) -> None:
    start = _CLEAR_LINE if sys.stderr.isatty() else time.strftime("%Y-%m-%d %H:%M:%S ")
    print(f"{start}{message}", file=sys.stderr, flush=True)


class Progress:
    """A terminal gets one line that changes. Anything else gets a log."""

    def __init__(self, visible: bool) -> None:
        self.seconds: dict[str, float] = {}
        self.on_piece_done: Callable[[], None] = lambda: None
        """Called after each chunk and each stage, when few tables are alive."""
        self.share_done = 0.0
        """Of the outermost stage. It gives the time left only while it is between 0 and 1."""
        self._visible = visible
        self._depth = 0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time a block. A stage inside another counts as part of the outer one."""
        self._depth += 1
        try:
            with self._timed(name) if self._depth == 1 else nullcontext():
                yield
        finally:
            self._depth -= 1
        self.on_piece_done()

    def advance(self, share_done: float) -> None:
        """Say how far the current stage is. An inner one cannot tell how far the outer one is."""
        if self._depth == 1:
            # A stage that starts over has an unknown number of passes to go.
            self.share_done = share_done if share_done >= self.share_done else 1.0
        self.on_piece_done()

    @contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        self.share_done = 0.0
        start, finished = time.monotonic(), threading.Event()
        ticker = threading.Thread(target=self._tick, args=(name, start, finished), daemon=True)
        if self._visible:
            ticker.start()
        try:
            yield
        finally:
            finished.set()
            if self._visible:
                ticker.join()
            seconds = time.monotonic() - start
            self.seconds[name] = self.seconds.get(name, 0.0) + seconds
        if self._visible and seconds >= _QUIET_SECONDS and not sys.stderr.isatty():
            log(f"{name}: done in {seconds:.1f} s")

    def _tick(self, name: str, start: float, finished: threading.Event) -> None:
        share, expected_end, at_terminal = 0.0, 0.0, sys.stderr.isatty()
        next_log = _SECONDS_PER_LOG_LINE
        while not finished.wait(_QUIET_SECONDS):
            elapsed = time.monotonic() - start
            if self.share_done != share:
                share = self.share_done
                expected_end = elapsed / share if share else 0.0
            line = f"{name}: {elapsed:.0f} s"
            if 0 < share < 1:
                line += f", {share:.0%} done, about {max(expected_end - elapsed, 1):.0f} s left"
            if at_terminal:
                print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
            elif elapsed >= next_log:
                log(line)
                next_log += _SECONDS_PER_LOG_LINE
        if at_terminal and time.monotonic() - start >= _QUIET_SECONDS:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
