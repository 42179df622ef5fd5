"""Stopping on Ctrl-C and SIGTERM, even in the middle of a query.

Python runs a signal's handler only when the main thread is free, which a query can put off for
hours. But Python at once writes the signal's number to its wakeup descriptor. A watcher thread
reads it from there, and interrupts the query.
"""

import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_TRIES, _SECONDS_BETWEEN_TRIES = 10, 0.05
_received: list[signal.Signals] = []


@contextmanager
def stop_on_signals() -> Iterator[list[signal.Signals]]:
    """Let SIGTERM and SIGHUP raise KeyboardInterrupt too. Yields the signals that arrive."""
    before = {
        number: signal.signal(number, _stop)
        for number in _STOP_SIGNALS
        # nohup ignores SIGHUP on purpose.
        if _in_main_thread() and signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield _received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        _received.clear()


@contextmanager
def interruptible(interrupt: Callable[[], None]) -> Iterator[None]:
    """Call `interrupt` from another thread if a signal that stops us arrives during the block."""
    if not _in_main_thread():
        yield
        return
    if _received:
        raise KeyboardInterrupt
    watcher = _watcher(os.getpid())
    if watcher.interrupt:  # An outer block is already watching.
        yield
        return
    previous_fd = signal.set_wakeup_fd(watcher.wakeup_writer.fileno())
    if previous_fd != watcher.wakeup_writer.fileno():
        watcher.previous_fd = previous_fd
    try:
        watcher.interrupt = lambda: interrupt()
        yield
    except RuntimeError as error:
        # DuckDB raises this in place of the handler's KeyboardInterrupt.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
    finally:
        watcher.interrupt = None
        signal.set_wakeup_fd(watcher.previous_fd)


class _Watcher:
    def __init__(self) -> None:
        self.interrupt: Callable[[], None] | None = None
        """A new object for each block, so that a signal never interrupts a later block."""
        self.previous_fd = -1
        """The wakeup descriptor that ours replaced, such as asyncio's. It gets each signal too."""
        self._wakeup_reader, self.wakeup_writer = socket.socketpair()
        self.wakeup_writer.setblocking(False)
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while number := self._wakeup_reader.recv(1):
            interrupt = self.interrupt
            with suppress(OSError):
                os.write(self.previous_fd, number)
            if signal.getsignal(number[0]) in (_stop, signal.default_int_handler):
                self._interrupt(interrupt)

    def _interrupt(self, interrupt: Callable[[], None] | None) -> None:
        # More than once, because a query that is only starting forgets the request.
        for _ in range(_TRIES):
            if interrupt is None or interrupt is not self.interrupt:
                return
            with suppress(Exception):  # The engine may have closed meanwhile.
                interrupt()
            time.sleep(_SECONDS_BETWEEN_TRIES)
        # KeyboardInterrupt may have been raised inside the block's `finally`, before it did this.
        if interrupt is self.interrupt:
            self.interrupt = None


@cache
def _watcher(_process: int) -> _Watcher:
    """One per process: a thread does not survive a fork."""
    return _Watcher()


def _stop(number: int, _frame: object) -> None:
    _received.append(signal.Signals(number))
    # A second signal must not interrupt the clean-up that the first one started.
    if len(_received) == 1:
        raise KeyboardInterrupt


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
