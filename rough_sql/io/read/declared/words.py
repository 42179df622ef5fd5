"""The lines of ARFF and RSES as words, which may stand in quotes."""

import re
from collections.abc import Iterator, Sequence

from rough_sql.io.read.file import File, Record, excerpt

_QUOTED_OR_MARK = r"""\s*+(?:(?P<quoted>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|([,{}])|%.*|"""
_WORD = re.compile(_QUOTED_OR_MARK + r"""([^\s,{}'"][^\s,{}]*+)|(?P<unclosed>\S))""")
# ARFF's comments need no space before them. A % that ends a value, as in {5%, 10%}, starts none.
ARFF_WORD = re.compile(
    _QUOTED_OR_MARK + r"""([^\s,{}'"](?:[^\s,{}%]|%(?=\s*+(?:[,}%]|$)))*+)|(?P<unclosed>\S))"""
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Quoted(str):
    """A word that stood in quotes, and so is never punctuation or a keyword."""


def worded_lines(file: File, word: re.Pattern[str] = _WORD) -> Iterator[Record]:
    """Each line that is not blank or a % comment, as words, commas and braces."""
    for line, text in enumerate(file.lines(), start=1):
        words: list[str] = []
        for found in word.finditer(text.rstrip()):
            if found.lastgroup == "unclosed":
                raise file.fault(line, f"a quote is not closed: {excerpt(text)}.")
            if found.lastgroup == "quoted":
                quoted = found["quoted"][1:-1]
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


def _unescape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[1], found[1])
