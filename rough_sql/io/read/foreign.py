"""Formats that we know but do not read, so that a message can name them and the way out."""

import re
from pathlib import PurePath
from typing import NamedTuple

from rough_sql.errors import InputError


class _Foreign(NamedTuple):
    name: str
    extensions: str
    opening: bytes | None
    advice: str


_EXPORT = "Export the table to CSV or Parquet"
_FROM_PYTHON = f"{_EXPORT}, or pass it from Python: "
_FORMATS = (
    _Foreign(
        "R data",
        ".rds .rda .rdata .fst .qs",
        rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]",
        "In R, load it and save the table with write.csv or arrow::write_parquet.",
    ),
    _Foreign(
        "a MATLAB file",
        ".mat",
        rb"MATLAB \d\.\d MAT-file",
        "In MATLAB, save the table with writetable or parquetwrite.",
    ),
    _Foreign("HDF5", ".h5 .hdf5 .hdf", rb"\x89HDF\r\n", f"{_FROM_PYTHON}pandas.read_hdf(path)."),
    _Foreign("ORC", ".orc", rb"ORC[\x00-\x08]", f"{_FROM_PYTHON}pyarrow.orc.read_table(path)."),
    _Foreign("Avro", ".avro", rb"Obj\x01", f"{_FROM_PYTHON}polars.read_avro(path)."),
    _Foreign(
        "a Python pickle",
        ".pkl .pickle .joblib",
        rb"\x80[\x02-\x05]",
        "Opening one can run any code. If you trust it, pass pandas.read_pickle(path) from Python.",
    ),
    _Foreign("a NumPy array", ".npy .npz", rb"\x93NUMPY", f"{_EXPORT}."),
    _Foreign("NetCDF", ".nc", rb"CDF[\x01\x02\x05]", f"{_EXPORT}."),
    _Foreign("an Access database", ".mdb .accdb", rb"\0\x01\0\0Standard (Jet|ACE)", f"{_EXPORT}."),
    _Foreign("a dBASE table", ".dbf", None, f"{_EXPORT}."),
    _Foreign("a JMP or Minitab file", ".jmp .mtw .mpj .mpx .mwx", None, f"{_EXPORT}."),
    _Foreign("a Numbers spreadsheet", ".numbers", None, "Export it to Excel or CSV."),
    _Foreign(
        "a SAS catalog",
        ".sas7bcat",
        rb"\0{12}\xc2\xea\x81\x63",
        "It holds only labels. Name the .sas7bdat file beside it.",
    ),
    _Foreign(
        "a SAS CPORT file",
        ".cpt .stc",
        rb"\*\*COMPRESSED\*\*",
        "In SAS, restore it with PROC CIMPORT, and name the .sas7bdat file.",
    ),
    _Foreign(
        "an encrypted SPSS file",
        "",
        rb"(?s:.{8})ENCRYPTEDSAV",
        "In SPSS, save it without a password.",
    ),
    _Foreign("a PDF document", ".pdf", rb"%PDF-\d", "Copy its table into a CSV file."),
    _Foreign("a document", ".doc .docx .odt .pptx", None, "Copy its table into a CSV file."),
    _Foreign(
        "an image", "", rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a", "Copy its table into a CSV file."
    ),
)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08]")


def refuse_foreign(name: str, head: bytes) -> None:
    """Refuse a file whose first bytes, or else whose name, belong to one of these formats."""
    # A text file may have any name, such as distances.mat.
    extension = PurePath(name.lower()).suffix if _CONTROL_BYTE.search(head) else None
    by_content = (known for known in _FORMATS if known.opening and re.match(known.opening, head))
    by_name = (known for known in _FORMATS if extension in known.extensions.split())
    if found := next(by_content, None) or next(by_name, None):
        raise InputError(f"{name} is {found.name}, which rough-sql does not read. {found.advice}")
