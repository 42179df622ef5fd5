"""What a command's function is made of: the marks on its outputs, and what it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

GATE_FAILED = 3


@dataclass(frozen=True)
class Outcome:
    """What a command has to say, to people and to programs."""

    text: str
    summary: Mapping[str, Any] | Callable[[], Mapping[str, Any]]
    """A function, where making it is work that only --json needs."""
    failed_gates: Sequence[str] = ()

    def fields(self) -> dict[str, Any]:
        return dict(self.summary() if callable(self.summary) else self.summary)


Command = Callable[..., Outcome]


class Output:
    """Marks a path parameter as an output, to be checked before any work starts."""


class TableOutput:
    """As Output, for a result table, whose extension must name a format."""


class DatabaseOutput:
    """As Output, for a result database, which must not be in use."""
