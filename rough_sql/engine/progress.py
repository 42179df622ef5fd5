"""Timing the stages of a job, and showing the current one on stderr."""

import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from rough_sql.secrets import hidden

_QUIET_SECONDS = 0.5
"""A stage that is shorter than this is not shown."""
_LONG_SECONDS = 5.0
"""An inner stage or a query gets its own share shown once it has run this long."""
_SECONDS_PER_LOG_LINE = 30

Item = TypeVar("Item")


def log(message: str) -> None:
    """Write a line to stderr, with the time unless it is a terminal."""
    stamp = "" if sys.stderr.isatty() else time.strftime("%Y-%m-%d %H:%M:%S ")
    with suppress(OSError):  # A full log is no reason to stop the job.
        print(f"{stamp}{hidden(message)}", file=sys.stderr, flush=True)


@dataclass
class Stage:
    name: str
    passes: int = 1
    """How many times its work goes from 0 to 1."""
    start: float = field(default_factory=time.monotonic)
    portion: tuple[float, float] = (0.0, 1.0)
    _passes_done: int = 0
    _of_pass: float = 0.0
    _last_advance: float = 0.0

    @property
    def share_done(self) -> float:
        """It never falls. Above 1, the stage has made more passes than it expected."""
        return (self._passes_done + self._of_pass) / self.passes

    def of_pass(self, share_of_portion: float) -> float:
        start, end = self.portion
        return round(start + share_of_portion * (end - start), 12)

    def advance(self, share_of_portion: float) -> None:
        share = self.of_pass(share_of_portion)
        if share < self._of_pass == 1:
            self._passes_done, self._of_pass = self._passes_done + 1, 0.0
        if share > self._of_pass:
            self._of_pass, self._last_advance = share, time.monotonic()

    def estimate(self) -> str:
        """Empty if there is none. The time left is dropped once it has run out."""
        share = self.share_done
        if not 0 < share < 1:
            return ""
        left = self.start + (self._last_advance - self.start) / share - time.monotonic()
        return f"{min(share, 0.99):.0%} done" + (f", about {left:.0f} s left" if left >= 1 else "")


class Progress:
    """A terminal gets one line that changes. Anything else gets a log."""

    def __init__(self, visible: bool) -> None:
        self.visible = visible
        self.seconds: dict[str, float] = {}
        self.on_piece_done: Callable[[], None] = lambda: None
        """Called after each chunk and each stage: with few tables alive, a good time to save."""
        self.stages: list[Stage] = []
        """Those that are running, outermost first."""
        self._query: tuple[Stage, Callable[[], float]] | None = None

    @contextmanager
    def stage(self, name: str, passes: int = 1) -> Iterator[None]:
        """Time a block. An inner stage has its own share, but its time counts as the outer's."""
        stage, outer = Stage(name, passes), self.stages
        self.stages = [*outer, stage]
        try:
            with nullcontext() if outer else self._timed(stage):
                yield
        finally:
            self.stages = outer
        self.on_piece_done()

    @contextmanager
    def portion(self, start: float, end: float) -> Iterator[None]:
        """A block that takes the work from one share to another. Shares inside it are its own."""
        stage = self._innermost()
        outer = stage.portion
        stage.portion = stage.of_pass(start), stage.of_pass(end)
        try:
            yield
        finally:
            stage.portion = outer
        self.advance(end)

    def each(self, items: Collection[Item]) -> Iterator[Item]:
        """The items of a loop, each with an equal portion of the work."""
        for done, item in enumerate(items):
            with self.portion(done / len(items), (done + 1) / len(items)):
                yield item

    def advance(self, share_done: float) -> None:
        """Say how much of the current stage, or portion of it, is done."""
        self._innermost().advance(share_done)
        self.on_piece_done()

    @contextmanager
    def query(self, share_done: Callable[[], float]) -> Iterator[None]:
        """A block that runs one query. Another thread may call `share_done` meanwhile."""
        self._query = Stage("this query"), share_done
        try:
            with nullcontext() if self.stages else self._timed(Stage("querying")):
                yield
        finally:
            self._query = None

    def _innermost(self) -> Stage:
        return self.stages[-1] if self.stages else Stage("no stage")

    @contextmanager
    def _timed(self, stage: Stage) -> Iterator[None]:
        finished, at_terminal = threading.Event(), sys.stderr.isatty()
        show = self._show_line if at_terminal else self._show_log
        thread = threading.Thread(target=show, args=(stage, finished), daemon=True)
        if self.visible:
            thread.start()
        try:
            yield
        finally:
            finished.set()
            if self.visible:
                thread.join()
            seconds = time.monotonic() - stage.start
            self.seconds[stage.name] = self.seconds.get(stage.name, 0.0) + seconds
        if self.visible and seconds >= _QUIET_SECONDS and not at_terminal:
            log(f"{stage.name}: done in {seconds:.1f} s")

    def _show_log(self, stage: Stage, finished: threading.Event) -> None:
        while not finished.wait(_SECONDS_PER_LOG_LINE):
            log(self._status(stage))

    def _show_line(self, stage: Stage, finished: threading.Event) -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.live import Live

        # Meanwhile rich prints all else that goes to stderr above the line, and must not alter it.
        console = Console(
            file=sys.stderr, markup=False, emoji=False, highlight=False, soft_wrap=True
        )
        with Live(
            get_renderable=lambda: self._status(stage),
            console=console,
            transient=True,
            redirect_stdout=False,
        ):
            finished.wait()

    def _status(self, stage: Stage) -> str:
        """The outermost stage, and then the largest long piece of it that has an estimate."""
        now, pieces = time.monotonic(), self.stages[1:]
        if running := self._query:
            query, share_done = running
            query.advance(max(share_done(), query.share_done))  # It is below 0 while unknown.
            pieces.append(query)
        status = ", ".join(
            filter(None, [f"{stage.name}: {now - stage.start:.0f} s", stage.estimate()])
        )
        for piece in pieces:
            if now - piece.start >= _LONG_SECONDS and (estimate := piece.estimate()):
                return f"{status} ({piece.name}: {estimate})"
        return status
