"""Timing the stages of a job, and showing the current one on stderr."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

from rough_sql.secrets import hidden

_QUIET_SECONDS = 0.5
"""A stage that is shorter than this is not shown."""
_SECONDS_PER_LOG_LINE = 30


def log(message: str) -> None:
    """Write a line to stderr, with the time unless it is a terminal."""
    stamp = "" if sys.stderr.isatty() else time.strftime("%Y-%m-%d %H:%M:%S ")
    with suppress(OSError):  # A full log is no reason to stop the job.
        print(f"{stamp}{hidden(message)}", file=sys.stderr, flush=True)


class Progress:
    """A terminal gets one line that changes. Anything else gets a log."""

    def __init__(self, visible: bool) -> None:
        self.seconds: dict[str, float] = {}
        self.on_piece_done: Callable[[], None] = lambda: None
        """Called after each chunk and each stage: with few tables alive, a good time to save."""
        self.share_done = 0.0
        """How much of the outermost stage is done. At 0 and at 1, no time left is shown."""
        self._visible = visible
        self._depth = 0
        self._portion = 0.0, 1.0
        self._start = self._last_advance = 0.0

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

    @contextmanager
    def portion(self, start: float, end: float) -> Iterator[None]:
        """A block that takes the work from one share to another. Shares inside it are its own."""
        outer = self._portion
        self._portion = self._of_stage(start), self._of_stage(end)
        try:
            yield
        finally:
            self._portion = outer
        self.advance(end)

    def advance(self, share_done: float) -> None:
        """Say how much of the current stage is done. Only the outermost stage's share is shown."""
        share_done = self._of_stage(share_done)
        if self._depth == 1 and share_done != self.share_done:
            self._last_advance = time.monotonic()
            # A stage that starts over has an unknown number of passes to go.
            self.share_done = share_done if share_done > self.share_done else 1.0
        self.on_piece_done()

    def _of_stage(self, share: float) -> float:
        start, end = self._portion
        return round(start + share * (end - start), 12)

    @contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        self.share_done, self._start = 0.0, time.monotonic()
        finished, at_terminal = threading.Event(), sys.stderr.isatty()
        show = self._show_line if at_terminal else self._show_log
        thread = threading.Thread(target=show, args=(name, finished), daemon=True)
        if self._visible:
            thread.start()
        try:
            yield
        finally:
            finished.set()
            if self._visible:
                thread.join()
            seconds = time.monotonic() - self._start
            self.seconds[name] = self.seconds.get(name, 0.0) + seconds
        if self._visible and seconds >= _QUIET_SECONDS and not at_terminal:
            log(f"{name}: done in {seconds:.1f} s")

    def _show_log(self, name: str, finished: threading.Event) -> None:
        while not finished.wait(_SECONDS_PER_LOG_LINE):
            log(self._status(name))

    def _show_line(self, name: str, finished: threading.Event) -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.live import Live

        # Meanwhile rich prints all else that goes to stderr above the line, and must not alter it.
        console = Console(
            file=sys.stderr, markup=False, emoji=False, highlight=False, soft_wrap=True
        )
        with Live(
            get_renderable=lambda: self._status(name),
            console=console,
            transient=True,
            redirect_stdout=False,
        ):
            finished.wait()

    def _status(self, name: str) -> str:
        elapsed, share = time.monotonic() - self._start, self.share_done
        status = f"{name}: {elapsed:.0f} s"
        if 0 < share < 1:
            left = (self._last_advance - self._start) / share - elapsed
            status += f", {share:.0%} done, about {max(left, 1):.0f} s left"
        return status
