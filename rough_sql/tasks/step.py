"""A step: a task with its outputs and gates, as a command or a job file runs it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Annotated, Any, ClassVar

from rough_sql.display import Block, Displayed
from rough_sql.engine import wants_spark
from rough_sql.errors import InputError
from rough_sql.io.places import DATABASES, STANDARD_OUTPUT, IfExists, Input, Output, kind_of
from rough_sql.options import LoadOptions, PathLike, ResourceOptions, RunOptions
from rough_sql.settings import Settings
from rough_sql.table import SourceSettings, Table
from rough_sql.urls import Url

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
    inputs: Sequence[Input] = ()
    """What a step read for itself, which the job's later steps may not write either."""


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

    @property
    def needs_table(self) -> bool:
        """Whether it takes the job's loaded table. With a saved model, it reads the source."""
        return False

    @property
    def writes_to_stdout(self) -> bool:
        return STANDARD_OUTPUT in map(str, self.outputs())

    @classmethod
    def own_options(cls) -> list[str]:
        """The names that go in a job's step, and not at its top."""
        return [name for name, option in cls.options().items() if option.help]

    def inputs(self) -> list[Path | Url]:
        """The files that it reads besides the source, such as a model."""
        return [path for path, marks in self._paths() if not marks & set(Writes)]

    def outputs(self, *kinds: Writes) -> list[PathLike]:
        return [path for path, marks in self._paths() if marks & set(kinds or Writes)]

    def _paths(self) -> list[tuple[Path | Url, set[object]]]:
        options = (self.options()[name] for name in self.own_options())
        return [
            (value if isinstance(value, Url) else Path(value), set(option.marks))
            for option in options
            if Path in option.types and isinstance(value := getattr(self, option.name), PathLike)
        ]


class TableOutputs(Settings):
    """For a step that writes tables. It makes each of their paths an `Output`."""

    title = "Writing"

    out_table: Annotated[
        str | None, "The table to write in a database. --cells gets NAME_cells, and so on."
    ] = None
    if_exists: Annotated[
        IfExists | None,
        "For a database's or a Delta table: replace or append (default: replace only our own).",
    ] = None
    out_format: Annotated[
        str | None, "The format of --out, such as jsonl or delta (default: by its extension)."
    ] = None

    def check(self) -> None:
        super().check()
        outputs = [
            self._make_output(name)
            for name, option in self.options().items()
            if Writes.TABLE in option.marks and getattr(self, name) is not None
        ]
        if self.out_table and not any(output.table for output in outputs):
            raise InputError("--out-table applies to an output that is a database, and none is.")
        if self.if_exists and not any(output.if_exists for output in outputs):
            raise InputError("--if-exists applies to a database or a Delta table. Leave it out.")

    def _make_output(self, name: str) -> Output:
        place = getattr(self, name)
        format, table = (self.out_format, self.out_table) if name == "out" else (None, None)
        if name != "out" and self.out_table:
            table = re.sub('("?)$', rf"_{name}\1", self.out_table, count=1)
        kind = kind_of(place, format)
        output = Output(
            place,
            table=table if kind in DATABASES else None,
            if_exists=self.if_exists if kind in (*DATABASES, "delta") else None,
            format=format,
            options=self.part(ResourceOptions),
        )
        output.check_cluster(isinstance(self, RunOptions) and wants_spark(self, None))
        object.__setattr__(self, name, output)
        return output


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
