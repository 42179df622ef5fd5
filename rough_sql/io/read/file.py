"""One input file, and its lines of text."""

import codecs
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from rough_sql.errors import InputError
from rough_sql.io.read.staging import MAX_ROW_BYTES
from rough_sql.options import BatchOptions
from rough_sql.wording import size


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
        given = self.options.encoding or "utf-8"
        try:
            "".encode(given)
        except (LookupError, ValueError) as error:
            raise InputError(
                f"--encoding {given!r} is unknown. Try utf-8, cp1252, utf-16 or shift_jis."
            ) from error
        name = codecs.lookup(given).name
        return "utf-8-sig" if name == "utf-8" else name

    @property
    def is_utf8(self) -> bool:
        return self.encoding == "utf-8-sig"

    def lines(self) -> Generator[str]:
        """Each line, with its own ending."""
        try:
            with self.path.open(encoding=self.encoding, newline="") as text:
                for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_BYTES), ""), 1):
                    if len(line) == MAX_ROW_BYTES:
                        raise self.fault(
                            number, f"it is longer than the limit of {size(MAX_ROW_BYTES)}."
                        )
                    yield line
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not {self.options.encoding or 'UTF-8'} text. Name its "
                "encoding with --encoding, such as cp1252 (Excel's CSV) or utf-16 (Excel's "
                "Unicode text)."
            ) from error

    def fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line:,}: {problem}")


def excerpt(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")
