"""How a text file delimits and quotes its cells, and its rows rewritten as plain CSV."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rough_sql.errors import InputError
from rough_sql.io.read.file import File, excerpt, take_head
from rough_sql.io.read.staging import MAX_ROW_BYTES
from rough_sql.wording import size

# In order of preference. A comma comes late because it is also a decimal mark.
_DELIMITERS = "\t;,|"
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTED = "\ud800"
"""Stands for a quoted cell. It is half of a character, so no text has it."""


class Dialect(NamedTuple):
    delimiter: str
    """A space stands for any run of spaces and tabs."""
    escapes: bool
    """Whether a backslash escapes a quote, as R's write.table has it."""
    is_plain: bool
    """Whether DuckDB would read the file's first lines as they are meant."""


class RawRow(NamedTuple):
    line: int
    cells: list[str]
    """As written, with a placeholder for each quoted one."""
    quoted: Sequence[str]

    def text(self, dialect: Dialect, width: int) -> str:
        """A line of plain CSV, padded or cut to a number of cells."""
        text = dialect.delimiter.join(self.cells[:width] + [""] * (width - len(self.cells)))
        if self.quoted:
            text = text.replace("%", "%%").replace(_QUOTED, '"%s"') % tuple(self.quoted)
        return text + "\n"


def find_dialect(file: File) -> Dialect:
    opening = "".join(take_head(islice(file.lines(), file.options.skip, None), len))
    announced = re.match(r'"?sep=([^"\r\n])"?[\r\n]', opening)
    given = file.options.delimiter
    delimiter = (announced and announced[1]) if given is None else given
    if delimiter is not None:
        delimiter = _DELIMITER_NAMES.get(delimiter, delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n\0':
            raise InputError(f"--delimiter must be one character, tab or space, not {given!r}.")

    def masked(escapes: bool) -> str:
        """The opening with each well-quoted cell as one character, and any stray quote kept."""
        pattern = _quoted_cell(delimiter or _DELIMITERS + " ", escapes)
        return pattern.sub(lambda cell: _QUOTED if cell[2] else '"', opening)

    escapes = '\\"' in opening and masked(True).count('"') < masked(False).count('"')
    delimiter = delimiter or _likeliest_delimiter(masked(escapes), not file.options.no_header)
    if given is None and delimiter == " " and ".csv" in file.name.lower() and _is_names(opening):
        delimiter = ","
    # DuckDB would keep the quotes of a cell that is padded with a tab, or with two spaces.
    padding = "  +" if delimiter == "\t" else "  +|[ \t]*\t *"
    is_padded = re.search(rf'(?m)(^|{re.escape(delimiter)})({padding})"', opening)
    # It takes the first line end for the file's, even one in a cell, and loses rows at any other.
    first_end = _LINE_END.findall(opening)[:1]
    is_mixed = len({*first_end, *_LINE_END.findall(masked(escapes))}) > 1
    return Dialect(delimiter, escapes, not (escapes or is_padded or is_mixed or delimiter == " "))


def read_rows(file: File, dialect: Dialect) -> Iterator[RawRow]:
    """Each row, without its line end and the padding around its quotes."""
    is_spaced = dialect.delimiter == " "
    pattern = _quoted_cell(" \t" if is_spaced else dialect.delimiter, dialect.escapes)
    held, start = "", 0
    for line, text in islice(enumerate(file.lines(), start=1), file.options.skip, None):
        start = start if held else line
        quoted = []
        if held or '"' in text:
            # A line that goes on with a quoted cell is judged as if the cell began there.
            pieces = pattern.split('"' + text if held else text)
            if pieces[-2:] == [None, ""] and len(held) < MAX_ROW_BYTES:
                held += text
                continue
            if held:
                text, held = held + text, ""
                pieces = pattern.split(text)
            if None in pieces:
                raise _unclosed(file, start, text)
            # An empty cell needs no quotes, unless only they show that it is there.
            quoted = [cell for cell in pieces[1::3] if cell or is_spaced]
            pieces[1::3] = [_QUOTED if cell or is_spaced else "" for cell in pieces[1::3]]
            del pieces[2::3]
            text = "".join(pieces)
            if dialect.escapes:
                quoted = [re.sub(r'\\(["\\])', _unescaped, cell) for cell in quoted]
        if is_spaced:
            text = re.sub("[ \t]{2,}|\t", " ", text.strip())
        yield RawRow(start, text.rstrip("\r\n").split(dialect.delimiter), quoted)
    if held:
        raise _unclosed(file, start, held)


def _quoted_cell(delimiters: str, escapes: bool) -> re.Pattern[str]:
    """Matches a cell's content, and its closing quote if the cell ends there."""
    # Any character that cannot stand beside a cell.
    inner = rf"[^{re.escape(delimiters)}\r\n]"
    blanks = "".join(blank for blank in " \t" if blank not in delimiters)
    padding = f"[{blanks}]*+" if blanks else ""
    content = r'(?:[^"\\]++|\\[\s\S]|"")*+' if escapes else '(?:[^"]++|"")*+'
    return re.compile(f'(?<!{inner}){padding}"({content})(?:("){padding}(?!{inner}))?')


def _unescaped(escape: re.Match[str]) -> str:
    return escape[1].replace('"', '""')


def _unclosed(file: File, line: int, text: str) -> InputError:
    return file.fault(
        line,
        f"a quoted cell is not closed where it ends, or is over {size(MAX_ROW_BYTES)}: "
        f'{excerpt(text)}. Write a quote inside one as "".',
    )


def _likeliest_delimiter(opening: str, has_header: bool) -> str:
    """The one that splits the most lines into equally many cells."""
    lines = [line for line in _LINE_END.split(opening) if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines or [""]
    has_decimal_commas = not re.search(r"(?<![0-9]),|,(?![0-9])", "\n".join(lines))
    has_decimal_commas &= has_header and "," not in lines[0]
    shares = {
        delimiter: _even_share([line.count(delimiter) for line in lines])
        for delimiter in _DELIMITERS.replace(",", "" if has_decimal_commas else ",")
    }
    best = max(shares, key=shares.__getitem__)
    # Titles and names have spaces in them, which may well split a file evenly by chance.
    if " " in lines[0].strip() and (shares[best] < 0.5 or best == "\t"):
        spaced = _even_share([len(line.split()) - 1 for line in lines])
        if spaced >= 0.5 and spaced > shares[best]:
            return " "
    # A single column needs a delimiter that does not split it.
    return best if shares[best] or has_decimal_commas else ","


def _is_names(opening: str) -> bool:
    """Whether each line is up to three plain words, as in a list of people or places."""
    return all(re.fullmatch(r'[^\d\s"]*( [^\d\s"]+){0,2}', line) for line in opening.splitlines())


def _even_share(counts: Sequence[int]) -> float:
    """The share of lines with the usual number of delimiters, or 0 if they look like one column."""
    share = max(Counter(filter(None, counts)).values(), default=0) / len(counts)
    # A table has lines with no delimiter above and below it, but hardly any inside it.
    inside = "".join("x" if count else " " for count in counts).strip()
    is_table = share >= (0.9 if " " in inside else 0.5)
    # A ragged file keeps the delimiter of its header, so that the message names the right row.
    return share if is_table or counts[0] else 0.0
