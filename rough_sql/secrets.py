"""Keeping the secrets that a job is given out of all that it says and records."""

import copy
import re
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from rough_sql.display import Block, Entry
from rough_sql.errors import RoughSqlError

_PIECE = 12
"""A message may cut a long secret short, so any this many of its characters in a row are hidden."""
_pieces: ContextVar[frozenset[str]] = ContextVar("pieces", default=frozenset())


@contextmanager
def keeping_secret(secrets: Collection[str]) -> Iterator[None]:
    """Within the block, `hidden` knows these secrets. No error takes one out of it."""
    # As they are, and as Python and SQL quote them.
    spellings = {form for s in secrets if s for form in (s, repr(s)[1:-1], s.replace("'", "''"))}
    pieces = (s[i : i + _PIECE] for s in spellings for i in range(max(len(s) - _PIECE, 0) + 1))
    before = _pieces.set(frozenset(pieces))
    try:
        yield
    except Exception as error:
        told = "".join(traceback.format_exception(error))
        if hidden(told) == told:
            raise
        if isinstance(error, RoughSqlError):
            raise type(error)(hidden(str(error))) from None
        raise RoughSqlError(hidden(told)) from None
    finally:
        _pieces.reset(before)


def hidden(value: Any) -> Any:
    """A text, a summary or blocks, with *** in place of each secret."""
    if not _pieces.get():
        return value
    if isinstance(value, str | Path):
        return _starred(str(value))
    if isinstance(value, Mapping):
        return {key: hidden(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(hidden, value))
    if isinstance(value, Block | Entry):
        value = copy.copy(value)
        vars(value).update(hidden(vars(value)))
    return value


def _starred(text: str) -> str:
    # Pieces overlap, so all are found before any is replaced.
    characters = list(text)
    for piece in _pieces.get():
        for found in re.finditer(re.escape(piece), text):
            characters[found.start() : found.end()] = "\0" * len(piece)
    return re.sub("\0+", "***", "".join(characters))
