"""What the formats that declare their columns share: ARFF, RSES and LERS."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.io.read.date_pattern import DatePattern
from rough_sql.io.read.file import File, excerpt
from rough_sql.io.read.grid import Record
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names, save_records
from rough_sql.wording import counted

_QUOTED_OR_MARK = r"""\s*+(?:'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|([,{}])|%.*|"""
_WORD = re.compile(_QUOTED_OR_MARK + r"""([^\s,{}'"][^\s,{}]*+)|(\S))""")
# ARFF's comments need no space before them. A % that ends a value, as in {5%, 10%}, starts none.
ARFF_WORD = re.compile(
    _QUOTED_OR_MARK + r"""([^\s,{}'"](?:[^\s,{}%]|%(?=\s*+(?:[,}%]|$)))*+)|(\S))"""
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMBER = re.compile(r"[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|(?i:inf(inity)?|nan))")


class Quoted(str):
    """A word that stood in quotes, and so is never punctuation or a keyword."""


@dataclass(frozen=True)
class Attribute:
    name: str
    is_numeric: bool = False
    is_nominal: bool = False
    domain: Sequence[str] | None = None
    dates: DatePattern | None = None


def worded_lines(file: File, word: re.Pattern[str] = _WORD) -> Iterator[Record]:
    """Each line that is not blank or a % comment, as words, commas and braces."""
    for line, text in enumerate(file.lines(), start=1):
        words: list[str] = []
        for found in word.finditer(text.rstrip()):
            if found.lastindex == 5:
                raise file.fault(line, f"a quote is not closed: {excerpt(text)}.")
            if found.lastindex in (1, 2):
                quoted = found[found.lastindex]
                words.append(
                    Quoted(re.sub(r"\\(.)", _unescape, quoted) if "\\" in quoted else quoted)
                )
            elif found.lastindex:
                words.append(found[found.lastindex])
        if words:
            yield Record(line, words)


def is_mark(word: str, mark: str) -> bool:
    return word == mark and not isinstance(word, Quoted)


def values_of(words: Sequence[str]) -> list[str]:
    """The values in a list, whether commas or spaces part them."""
    values: list[str] = []
    is_due = True
    for word in words:
        if not is_mark(word, ","):
            values.append(word)
        elif is_due:
            values.append("")
        is_due = is_mark(word, ",")
    return values


def stage_declared(
    engine: DuckDBEngine, file: File, attributes: Sequence[Attribute], rows: Iterable[Record]
) -> Staged:
    """Stage rows that must fit their declarations. A last column of labels is the decision."""
    names = [attribute.name for attribute in attributes]
    check_names(file.name, names)
    declared = Declarations(
        decision=names[-1] if attributes[-1].is_nominal else None,
        domains={a.name: a.domain for a in attributes if a.domain is not None},
        nominal=frozenset(a.name for a in attributes if a.is_nominal),
        numeric=frozenset(a.name for a in attributes if a.is_numeric),
        blanked=frozenset({"?"}),
    )
    parquet = save_records(engine, _checked(file, attributes, rows), len(names))
    return Staged([parquet], dict(enumerate(names)), declared)


def with_roles(staged: Staged, inputs: Sequence[str], outputs: Sequence[str]) -> Staged:
    """A lone output is the decision. Any other column but the inputs is left out."""
    declared = replace(
        staged.declared,
        decision=outputs[0] if len(outputs) == 1 else None,
        ignored=frozenset(staged.columns.values()) - frozenset(inputs),
    )
    return replace(staged, declared=declared)


def _checked(
    file: File, attributes: Sequence[Attribute], rows: Iterable[Record]
) -> Iterator[list[str]]:
    domains = [None if a.domain is None else {"", *a.domain} for a in attributes]
    dated = [(position, a.dates) for position, a in enumerate(attributes) if a.dates]
    for line, cells in rows:
        if len(cells) != len(attributes):
            raise file.fault(
                line,
                f"it has {counted(len(cells), 'value')}, not {len(attributes)}. "
                "Put a value that has spaces or commas in quotes.",
            )
        for attribute, domain, cell in zip(attributes, domains, cells, strict=True):
            if domain is not None and cell not in domain:
                raise file.fault(
                    line,
                    f"{excerpt(cell)} is not among the values declared for {attribute.name!r}.",
                )
            if attribute.is_numeric and cell not in ("", "*") and not _NUMBER.fullmatch(cell):
                raise file.fault(
                    line, f"{attribute.name!r} is declared numeric, but holds {excerpt(cell)}."
                )
        for position, pattern in dated:
            cells[position] = _iso(file, line, pattern, cells[position])
        yield cells


def _iso(file: File, line: int, dates: DatePattern, cell: str) -> str:
    try:
        return cell if cell in ("", "*") else dates.iso(cell)
    except ValueError as error:
        problem = f"{excerpt(cell)} is not a date in the declared pattern {dates.pattern!r}."
        raise file.fault(line, problem) from error


def _unescape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[1], found[1])
