"""One input file, and its lines of text."""

import codecs
import json
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from rough_sql.errors import InputError
from rough_sql.io.read.staging import MAX_ROW_BYTES
from rough_sql.options import BatchOptions
from rough_sql.wording import size

_HEAD_ROWS, _LEAST_HEAD_ROWS, _HEAD_CHARACTERS = 200, 5, 200_000

T = TypeVar("T")


class Record(NamedTuple):
    line: int
    """Where it starts, from 1."""
    cells: list[str]


@dataclass(frozen=True)
class File:
    name: str
    """What messages call it."""
    path: Path
    """Where its bytes are, once any pipe is drained and any compression is undone."""
    options: BatchOptions
    folder: Path | None = None
    """Where the named file lies, with any files that belong to it."""

    @property
    def encoding(self) -> str:
        """The one that was named, or that a byte order mark names, or else UTF-8."""
        with self.path.open("rb") as content:
            given = self.options.encoding or json.detect_encoding(content.read(4))
        try:
            "".encode(given)
        except (LookupError, ValueError) as error:
            raise InputError(
                f"--encoding {given!r} is unknown. Try utf-8, cp1252, utf-16 or shift_jis."
            ) from error
        return codecs.lookup(given).name.removesuffix("-sig")

    @property
    def is_utf8(self) -> bool:
        return self.encoding == "utf-8"

    def lines(self) -> Generator[str]:
        """Each line, with its own ending."""
        try:
            with self.path.open(encoding=self.encoding, newline="") as text:
                for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_BYTES), ""), 1):
                    if len(line) == MAX_ROW_BYTES:
                        raise self.fault(
                            number, f"it is longer than the limit of {size(MAX_ROW_BYTES)}."
                        )
                    yield line if number > 1 else line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not {self.encoding.upper()} text. Name its "
                "encoding with --encoding, such as cp1252 (Excel's CSV) or shift_jis."
            ) from error

    def fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line:,}: {problem}")


def take_head(rows: Iterable[T], length: Callable[[T], int]) -> list[T]:
    """Enough rows to show a file's layout, and fewer if they are long."""
    head, characters = [], 0
    for row in islice(rows, _HEAD_ROWS):
        head.append(row)
        characters += length(row)
        if characters > _HEAD_CHARACTERS and len(head) >= _LEAST_HEAD_ROWS:
            break
    return head


def excerpt(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")
