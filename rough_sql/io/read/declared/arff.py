"""Weka's ARFF, dense and sparse, and KEEL's dialect of it."""

from collections.abc import Iterator, Sequence

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read.declared.attributes import Attribute, stage_declared, with_roles
from rough_sql.io.read.declared.date_pattern import DatePattern
from rough_sql.io.read.declared.words import ARFF_WORD, is_mark, values_of, worded_lines
from rough_sql.io.read.file import File, Record, excerpt
from rough_sql.io.read.staging import Staged, check_width

_ROLES = {"@inputs": "inputs", "@input": "inputs", "@outputs": "outputs", "@output": "outputs"}


def stage_file(engine: Engine, file: File) -> Staged:
    lines = worded_lines(file, ARFF_WORD)
    attributes: list[Attribute] = []
    roles: dict[str, list[str]] = {}
    for line, (keyword, *words) in lines:
        if keyword.lower() == "@data" and not words:
            staged = stage_declared(engine, file, attributes, _rows(file, attributes, lines))
            return _with_keel_roles(staged, roles) if roles else staged
        if keyword.lower() == "@attribute":
            attributes.append(_attribute(file, line, words))
            check_width(file.name, len(attributes))
        elif keyword.lower() in _ROLES:
            names = list(map(str, values_of(words)))
            if unknown := set(names) - {attribute.name for attribute in attributes}:
                raise file.fault(line, f"no @attribute above is named {excerpt(min(unknown))}.")
            roles.setdefault(_ROLES[keyword.lower()], []).extend(names)
        elif keyword.lower() != "@relation":
            raise file.fault(
                line, f"expected @attribute, or @data alone on its line, not {excerpt(keyword)}."
            )
    raise InputError(f"{file.name} has no @data line, so it is not a whole ARFF file.")


def _with_keel_roles(staged: Staged, roles: dict[str, list[str]]) -> Staged:
    """If only the inputs or only the outputs are listed, the other columns have the other role."""
    rest = [name for name in staged.columns.values() if not any(name in r for r in roles.values())]
    return with_roles(staged, roles.get("inputs", rest), roles.get("outputs", rest))


def _attribute(file: File, line: int, words: Sequence[str]) -> Attribute:
    if len(words) < 2:
        raise file.fault(line, "@attribute needs a name and a type.")
    name, type = str(words[0]), words[1].lower()
    if is_mark(words[1], "{") and is_mark(words[-1], "}"):
        labels = [str(label) for label in values_of(words[2:-1]) if _cell(label)]
        return Attribute(name, is_nominal=True, domain=labels)
    # Some writers put a range after the type, with or without a space.
    if type.partition("[")[0] in ("numeric", "real", "integer"):
        return Attribute(name, is_numeric=True)
    if type == "date" and len(words) > 2:
        pattern = " ".join(words[2:])
        try:
            return Attribute(name, dates=DatePattern(pattern))
        except ValueError as error:
            advice = f"Correct it, or declare {name!r} a string."
            problem = f"cannot use the date pattern {excerpt(pattern)}: {error}. {advice}"
            raise file.fault(line, problem) from error
    if type in ("string", "date"):
        return Attribute(name)
    if type == "relational":
        raise file.fault(line, f"{name!r} is nested (relational). Flatten it first.")
    raise file.fault(
        line, f"the type of {name!r} must be numeric, string, date or {{a, b}} on one line."
    )


def _rows(file: File, attributes: Sequence[Attribute], lines: Iterator[Record]) -> Iterator[Record]:
    # A cell that a sparse row leaves out is 0, or the first label; it is not missing.
    omitted = [a.domain[0] if a.domain else "0" if a.is_numeric else "" for a in attributes]
    positions = {str(position): position for position in range(len(attributes))}
    for line, words in lines:
        if len(words) > 3 and is_mark(words[-3], "{") and is_mark(words[-1], "}"):
            raise file.fault(line, "the row has a weight, and every row counts once. Remove it.")
        if not is_mark(words[0], "{"):
            yield Record(line, list(map(_cell, values_of(words))))
            continue
        entries = values_of(words[1:-1])
        indexes, values = entries[::2], entries[1::2]
        is_sound = len(set(indexes) & positions.keys()) == len(indexes) == len(values)
        if not (is_sound and is_mark(words[-1], "}")):
            raise file.fault(
                line,
                "a sparse row must be {index value, ...}, "
                f"with different indexes from 0 to {len(attributes) - 1}.",
            )
        cells = omitted.copy()
        for index, value in zip(indexes, values, strict=True):
            cells[positions[index]] = _cell(value)
        yield Record(line, cells)


def _cell(word: str) -> str:
    return "" if is_mark(word, "?") or is_mark(word, "<null>") else word
