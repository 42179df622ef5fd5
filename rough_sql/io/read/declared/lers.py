"""The tables of LERS: < a a x d >, then [ names ], then values that ignore line breaks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read.declared.attributes import Attribute, stage_declared, with_roles
from rough_sql.io.read.file import File, Record, excerpt
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_width
from rough_sql.wording import counted

Words = Iterator[tuple[int, str]]


def stage_file(engine: Engine, file: File) -> Staged:
    words = (
        (line, word)
        for line, text in enumerate(file.lines(), start=1)
        for word in text.partition("!")[0].split()
    )
    roles = list("".join(_bracketed(file, words, "<", ">")).lower())
    names = _bracketed(file, words, "[", "]")
    if len(roles) != len(names) or not re.fullmatch("[adx]+", "".join(roles)):
        raise InputError(
            f"{file.name} must have one of a, d and x between < and > for each of its "
            f"{counted(len(names), 'name')}, not {excerpt(' '.join(roles))}."
        )
    attributes = [Attribute(name) for name in names]
    staged = stage_declared(engine, file, attributes, _rows(file, words, len(names)))

    marked = {mark: [n for n, r in zip(names, roles, strict=True) if r == mark] for mark in "ad"}
    staged = replace(staged, declared=Declarations(concept_value="-"))
    return with_roles(staged, inputs=marked["a"], outputs=marked["d"])


def _bracketed(file: File, words: Words, opening: str, closing: str) -> list[str]:
    inside: list[str] = []
    for line, word in words:
        if not inside and not word.startswith(opening):
            raise file.fault(line, f"expected {opening}, not {excerpt(word)}.")
        inside.append(word)
        check_width(file.name, len(inside) - 2)
        if word.endswith(closing):
            return " ".join(inside)[1:-1].split()
    raise InputError(f"{file.name} ends before {closing}, so it is not a whole LERS table.")


def _rows(file: File, words: Words, width: int) -> Iterator[Record]:
    cells: list[str] = []
    line = first_split = 0
    for word_line, word in words:
        if cells and word_line != line:
            first_split = first_split or line
        line = word_line
        cells.append("" if word == "?" else word)
        if len(cells) == width:
            yield Record(line, cells)
            cells = []
    if cells:
        raise file.fault(
            first_split or line,
            f"the values from here on do not make rows of {width}: {len(cells)} left over.",
        )
