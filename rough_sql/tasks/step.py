"""A step: a task with its outputs and gates, as a command or a job file runs it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Annotated, Any, ClassVar

from rough_sql.display import Block, Displayed
from rough_sql.io.outputs import output_format
from rough_sql.options import LoadOptions, PathLike
from rough_sql.settings import Settings
from rough_sql.table import SourceSettings, Table

GATE_FAILED = 3
"""The exit status."""


class Writes(Enum):
    """Marks a path as an output, to be checked before any work starts. Other paths are inputs."""

    FILE = auto()
    TABLE = auto()
    DATABASE = auto()
    RULE_MODEL = auto()
    IMPUTER_MODEL = auto()


@dataclass(frozen=True)
class Outcome:
    result: Displayed
    failed_gates: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Message(Displayed):
    """A result that is only what it shows, and needs no engine."""

    shown: list[Block]
    fields: Mapping[str, Any]

    def blocks(self) -> list[Block]:
        return self.shown

    def summary(self) -> Mapping[str, Any]:
        return self.fields


class Step(Settings, ABC):
    command: ClassVar[str]
    reads: ClassVar[Writes | None] = None
    """The kind of another step's output that it can take as an input."""

    @abstractmethod
    def run(self) -> Outcome: ...

    def check(self) -> None:
        super().check()
        for path in self.outputs(Writes.TABLE):
            output_format(path)

    @property
    def needs_table(self) -> bool:
        """Whether it takes the job's loaded table. With a saved model, it reads the source."""
        return False

    @classmethod
    def own_options(cls) -> list[str]:
        """The names that go in a job's step, and not at its top."""
        return [name for name, option in cls.options().items() if option.help]

    def inputs(self) -> list[Path]:
        """The files that it reads besides the source, such as a model."""
        return [path for path, marks in self._paths() if not marks & set(Writes)]

    def outputs(self, *kinds: Writes) -> list[Path]:
        return [path for path, marks in self._paths() if marks & set(kinds or Writes)]

    def _paths(self) -> list[tuple[Path, set[object]]]:
        options = (self.options()[name] for name in self.own_options())
        return [
            (Path(value), set(option.marks))
            for option in options
            if Path in option.types and isinstance(value := getattr(self, option.name), PathLike)
        ]


class WorkDir(Settings):
    title = "Running"

    work_dir: Annotated[
        PathLike | None, "Save finished chunks here, and resume from them after a kill."
    ] = None


class SourceStep(Step, SourceSettings, WorkDir):
    """A step that reads the job's source."""

    @property
    def needs_table(self) -> bool:
        return True

    @property
    def needs_rows(self) -> bool:
        """Whether it has no answer for a loaded table that has no rows."""
        return self.needs_table

    def write_empty(self, table: Table) -> None:
        """For such a table, in a job: write each of its table outputs with only a header."""

    @classmethod
    def own_options(cls) -> list[str]:
        shared = {"source", *WorkDir.options(), *LoadOptions.options()}
        return [name for name in super().own_options() if name not in shared]


def exceeds(count: int, total: int, limit: float | None) -> bool:
    """For a gate whose limit is a count or, below 1, a share of the total."""
    return limit is not None and (count if limit >= 1 else count / max(total, 1)) > limit
