import bz2
import contextlib
import csv
import gzip
import io
import lzma
import random
import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT
from reading import cells, codes, damaged, noticed, refusal, saved

from rough_sql import InputError, load

CLEAN = 'name,size,class\nAnn,1.5,a\n"Lee, B",2,b\nZoë,?,a\nAnn,10,b\n'
CODES = {"name": [1, 2, 3, 1], "size": [1, 2, 0, 3], "class": [1, 2, 1, 2]}
SEMICOLONS = "name;size;class\nAnn;1,5;a\nLee, B;2;b\nZoë;?;a\nAnn;10;b\n"
SPACES = 'name size class\nAnn   1.5 a \n "Lee, B"\t2 b\nZoë ? a\nAnn 10 b\n'
FORMS = {
    "byte order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "another line end above the header": "\r" + CLEAN,
    "another line end in a title": '"Survey\nof 2024",,\r' + CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "bars": SEMICOLONS.replace(";", "|"),
    "spaces": SPACES,
    "padding": 'name , size , class\nAnn  , 1.5,a\n   "Lee, B"  ,2,  "b"\nZoë,?,a\nAnn,10,b\n',
    "blank lines": "\n\n" + CLEAN.replace("a\n", "a\n\n   \n") + "\n",
    "empty rows": CLEAN.replace("a\n", "a\n,,\n") + " , ,\n,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separator in the header": CLEAN.replace("\n", ",\n", 1),
    "trailing separators in the rows": CLEAN.replace("a\n", "a,\n").replace("b\n", "b,\n"),
    "margin column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "title": "Survey of 2024\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title of two lines": '"Survey\nof 2024",,\n' + CLEAN,
    "export details": "# Exported: 2024-01-01, 10:00\n# Source: lab\n" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_clean_table(tmp_path, form):
    assert codes(load(saved(tmp_path, FORMS[form]))) == CODES


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
@pytest.mark.smoke
def test_compressed_files(tmp_path, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert codes(load(saved(tmp_path, packed, f"t.CSV.{suffix}"))) == CODES
    assert "damaged" in refusal(saved(tmp_path, packed[:-9], f"t.csv.{suffix}"))


def test_a_wrong_gzip_checksum_is_refused(tmp_path):
    packed = gzip.compress(CLEAN.encode())
    assert "CRC" in refusal(saved(tmp_path, packed[:-8] + bytes(4) + packed[-4:], "t.csv.gz"))


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_zip_of_one_file(tmp_path):
    packed = zipped({"d/": "", "d/t.csv": CLEAN, "__MACOSX/d/._t.csv": "x", ".DS_Store": "x"})
    assert codes(load(saved(tmp_path, packed, "t.zip"))) == CODES
    assert cells(load(saved(tmp_path, zipped({"t.jsonl": '{"a": 1}'}), "t.csv.zip"))) == {"a": [1]}
    assert "damaged" in refusal(saved(tmp_path, packed[:-30], "t.zip"))
    assert "holds 'a', 'b'" in refusal(saved(tmp_path, zipped({"a": CLEAN, "b": CLEAN}), "t.zip"))
    assert "holds no file" in refusal(saved(tmp_path, zipped({}), "t.zip"))


def test_a_damaged_zip_raises_only_our_own_errors(tmp_path):
    rng, packed = random.Random(0), zipped({"t.csv": CLEAN})
    for _ in range(12):
        with contextlib.suppress(InputError):
            assert codes(load(saved(tmp_path, damaged(packed, rng), "t.zip"))) == CODES


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    table = load(saved(tmp_path, ("\ufeff" + CLEAN).encode(encoding)))
    assert cells(table)["name"] == ["Ann", "Lee, B", "Zoë", "Ann"]
    path = saved(tmp_path, '\ufeff{"a": "é"}'.encode(encoding), "t.txt")
    assert cells(load(path)) == {"a": ["é"]}


def test_another_encoding_is_asked_for_and_never_guessed(tmp_path):
    path = saved(tmp_path, CLEAN.encode("cp1252"))
    assert "--encoding" in refusal(path)
    assert cells(load(path, encoding="cp1252"))["name"][2] == "Zoë"


@pytest.mark.parametrize(
    "lines",
    [
        ["tags", "red;blue", "green", "red;green", "blue;green", "?"],
        ["name", "Ann Lee", "Bo Ray", "Cy Young"],
        ["mass", "1,5", "2,5", "3,5"],
    ],
)
def test_one_column(tmp_path, lines):
    assert cells(load(saved(tmp_path, "\n".join(lines)))) == {lines[0]: lines[1:]}


def test_what_is_left_out_is_announced(tmp_path):
    path = saved(tmp_path, "Survey,,\n" + CLEAN + ",,\n,,\n")
    table = load(path)
    assert noticed(table, "'Survey'", "--skip") and noticed(table, "2 empty rows")
    assert load(path, keep_empty_rows=True).rows == 6


def test_skip_and_delimiter_override_the_guesses(tmp_path):
    path = saved(tmp_path, 'x:y\n"unclosed\n' + SEMICOLONS.replace(";", ":"))
    assert codes(load(path, skip=2, delimiter=":")) == CODES


def test_r_row_names_and_escaped_quotes(tmp_path):
    path = saved(tmp_path, '"a" "b"\n"1" "say \\"x\\"" NA\n"2" "y" 3\n"3" "y" 4\n', "t.txt")
    assert cells(load(path)) == {
        "c1": ["1", "2", "3"],
        "a": ['say "x"', "y", "y"],
        "b": ["NA", "3", "4"],
    }


@pytest.mark.parametrize(
    "content",
    [
        '"","a","b"\n"1","x",5\n"2","y",5\n"3","y",6\n',
        '"a","b"\n"1","x",5\n"2","y",5\n"3","y",6\n',
        "a,b\n1,x,5\n2,y,5\n3,y,6\n",
        "a b\n2 x 5\n5 y 5\n9 y 6\n",
        "a\tb\nFiat 128\tx\t5\nValiant\ty\t5\nDatsun\ty\t6\n",
    ],
)
def test_row_names_are_no_attribute(tmp_path, content):
    assert codes(load(saved(tmp_path, content))) == {"a": [1, 2, 2], "b": [1, 1, 2]}


def test_a_backslash_before_a_closing_quote_is_no_escape(tmp_path):
    path = saved(tmp_path, 'a,b\n"C:\\",1\n"D:\\",2\n')
    assert cells(load(path))["a"] == ["C:\\", "D:\\"]


def test_a_file_with_no_header(tmp_path):
    path = saved(tmp_path, "x,,1\ny,,2\nx,,3\n")
    assert noticed(load(path), "--no-header")
    assert "--no-header" in refusal(path, decision="c3")
    assert "--no-header" in refusal(saved(tmp_path, "y,n,y\nn,n,y\n", "votes.data"))
    table = load(path, no_header=True)
    assert cells(table) == {"c1": ["x", "y", "x"], "c2": [None] * 3, "c3": ["1", "2", "3"]}


def test_a_sparse_first_row_is_no_title(tmp_path):
    assert load(saved(tmp_path, "x,,,\n1,2,3,4\n5,6,7,8\n"), no_header=True).rows == 3


def test_a_csv_of_two_word_names_is_one_column(tmp_path):
    path = saved(tmp_path, "home town\nNew York\nSan Juan\nNew York\n", "t.csv")
    assert [column.name for column in load(path).attributes] == ["home town"]
    assert len(load(path, delimiter="space").attributes) == 2


def test_spaces_in_every_line_do_not_make_a_delimiter(tmp_path):
    table = load(saved(tmp_path, "My report\nfull name,n\nAnn Lee,1\nBo Ray,2\n"))
    assert cells(table) == {"full name": ["Ann Lee", "Bo Ray"], "n": ["1", "2"]}
    table = load(saved(tmp_path, "x n\n1,5 1\n2,5 2\n"))
    assert cells(table) == {"x": ["1,5", "2,5"], "n": ["1", "2"]}


@pytest.mark.parametrize("late", ["  \n3,4\n", ",\n3,4, \n", "\r3,4\r\n"])
def test_a_late_irregular_line_is_read_too(tmp_path, late):
    table = load(saved(tmp_path, "a,b\n" + "1,2\n" * 3000 + late))
    assert codes(table)["a"] == [1] * 3000 + [2]


def test_late_cells_keep_their_spelling(tmp_path):
    table = load(saved(tmp_path, "a,b\n" + "1,1\n" * 40_000 + "2.5,007\n"))
    stored = cells(table)
    assert (stored["a"][-1], stored["b"][-1]) == ("2.5", "007")
    assert [column.kind for column in table.attributes] == ["number", "text"]
    assert noticed(table, "'007'")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("\ufeff\n\n", "is empty"),
        (",,\n,,\n", "is empty"),
        ("a,b\n", "no rows"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), "is compressed"),
        ("a,b,c\n1,2\n", "line 2: it has 2 cells"),
        ("a;b\nx;1;2\n", "line 2: it has 3 cells"),
        ("a,b\n1,2,5\n3,4,5\n6,7,8\n", "line 2: it has 3 cells"),
        ('a,b\n"x\ny",2\n' + "1,2\n" * 5000 + "1,2,3\n", "line 5,004: it has 3 cells"),
        ("a,b\n" + "1,2\n" * 5000 + "1", "line 5,002: it has 1 cell"),
        ('a,b\n1,2\n3,"4\n5,6\n', "line 3: a quoted cell"),
        (("a,b\n" + "1,2\n" * 5000 + "é,1\n").encode("cp1252"), "--encoding"),
        ("a,b,a\n1,2,3\n", "more than one column named 'a'"),
        ("a,b\n1," + "x" * 2_100_000 + "\n", "line 2: it is longer than the limit"),
        (",".join(f"a{i}" for i in range(5001)) + "\n", "limit is 5,000"),
        ('a,b\n1,"x\n' + "1,2\n" * 600_000, "line 2: a quoted cell"),
        ("a,b\n" + "1,2\n" * 300 + '"x"y,1\n', "line 302: a quoted cell is not closed"),
        ("name,a\0b\n1,2\n", "does not look like text"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_bad_files_are_refused_with_the_cause(tmp_path, content, words):
    assert words in refusal(saved(tmp_path, content))


def test_bad_options_and_paths(tmp_path):
    path = saved(tmp_path, CLEAN)
    assert "unknown" in refusal(path, encoding="klingon")
    assert "one character" in refusal(path, delimiter="::")
    assert "--sheet applies to xlsx" in refusal(path, sheet="x")
    assert "no file" in refusal(tmp_path / "absent.csv")
    assert "Download it first" in refusal("ftp://127.0.0.1/t.parquet")


def test_a_name_with_pattern_characters_means_that_file(tmp_path):
    saved(tmp_path, "other,file\n1,2\n", "k=v/t1.csv")
    assert codes(load(saved(tmp_path, CLEAN, "k=v/t[1].csv"))) == CODES


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SEMICOLONS.encode())))
    assert codes(load("-")) == CODES


@pytest.mark.parametrize("seed", range(12))
def test_what_was_written_is_read_directly_or_through_a_copy(tmp_path, seed):
    rng = random.Random(seed)
    pieces = ["a", "é", "1", ",", ";", '"', "\n", "\r\n", "\t", "'", "\\", "#", "%s", " x"]
    rows = [
        [str(n), *("".join(rng.choices(pieces, k=rng.randint(0, 4))) for _ in range(3))]
        for n in range(30)
    ]
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting).writerows(["nabc", *rows])
    content = text.getvalue().encode("utf-16" if seed % 2 else "utf-8")
    expected = {name: [row[i] or None for row in rows] for i, name in enumerate("nabc")}
    assert cells(load(saved(tmp_path, content))) == expected


def test_loading_a_file_imports_no_frame_library(patients):
    script = (
        "import sys, rough_sql; rough_sql.load(sys.argv[1]);"
        "print({'numpy', 'pandas', 'polars', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, patients], cwd=ROOT) == b"set()\n"
