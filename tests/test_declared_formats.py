import random
import re

import pytest
from reading import attribute, cells, codes, damaged, refusal, saved

from rough_sql import InputError, load
from rough_sql.engine import start_engine
from rough_sql.io.read.local import stage
from rough_sql.options import LoadOptions

ARFF = r"""% A comment, with an apostrophe's worth of trouble
@RELATION 'a relation'
@attribute 'my size' REAL [0, 10]
@attribute sign{'*',NA,"a, b",never} % another comment
@attribute note string
@attribute day date "yyyy-MM-dd"
@attribute class { no, yes }

@data
007, '*', 'it\'s 5%', 2024-01-02, no
?,"a, b",?,?,yes
{1 NA, 2 x, 3 ?, 4 yes}
"""
KEEL = """@relation k
@attribute name {p, q}
@attribute x real[0.0, 9.0]
@attribute class {a, b}
@attribute n integer [1,2]
@inputs x, n
@outputs class
@data
p, 1.0, a, ?
q, <null>, b, 2
"""
RSES = """TABLE "t"
ATTRIBUTES 3
 "my size" numeric 1
 colour symbolic
 class symbolic
OBJECTS 3
1.5 "dark red" a
MISSING, ?, b
% a comment
2 NULL a
"""
LERS = """! a comment
<x a a d>
[ name size colour
  class]
p 1 red yes ! another
q * ? no
r -
red yes
"""


def test_arff(tmp_path):
    table = load(saved(tmp_path, ARFF, "t.txt"))
    assert cells(table) == {
        "my size": ["007", None, "0"],
        "sign": ["*", "a, b", "NA"],
        "note": ["it's 5%", None, "x"],
        "day": ["2024-01-02", None, None],
        "class": ["no", "yes", "yes"],
    }
    assert table.decision.name == "class"
    assert [column.kind for column in table.attributes] == ["number", "text", "text", "time"]
    sign = attribute(table, "sign")
    assert (sign.size, sign.domain_size, sign.missing) == (3, 4, 0)


def test_a_nominal_column_is_never_cut_and_a_numeric_one_is_no_decision(tmp_path):
    domain = ",".join(map(str, range(30)))
    rows = "".join(f"{n},{n}\n" for n in range(30))
    content = f"@relation r\n@attribute a {{{domain}}}\n@attribute b integer\n@data\n{rows}"
    table = load(saved(tmp_path, content, "t.arff"))
    assert table.decision is None
    assert [column.size for column in table.attributes] == [30, 5]


def test_options_override_a_declared_decision(tmp_path):
    path = saved(tmp_path, ARFF, "t.arff")
    assert load(path, decision="sign").attributes[-1].name == "class"
    assert load(path, ignore="class").decision is None


def arff(folder, type, *rows):
    header = f"@relation r\n@attribute n numeric\n@attribute a {type}\n@data\n"
    return saved(folder, header + "".join(f"1,{row}\n" for row in rows), "t.arff")


@pytest.mark.parametrize(
    ("pattern", "written", "meant"),
    [
        ("yy/MM/dd", "24/02/01", "2024-02-01"),
        ("dd/MM/yy", "01/02/69", "1969-02-01"),
        ("MM/dd/yy", "1/2/1950", "1950-01-02"),
        ("yyyyMMddHHmm", "202402011730", "2024-02-01 17:30:00"),
        ("yyyy", "2024", "2024-01-01"),
        ("yyyy-DDD", "2024-060", "2024-02-29"),
        ("MMMM d, yyyy h 'o''clock' a", "May 3, 2024 12 o'clock AM", "2024-05-03 00:00:00"),
        ("EEE MMM dd HH:mm:ss zzz yyyy", "Thu Feb 01 23:00:00 PST 2024", "2024-02-02 07:00:00"),
        ("yyyy-MM-dd'T'HH:mmXXX", "2024-02-01T10:00+05:30", "2024-02-01 04:30:00"),
        ("yyyy-MM-dd kk Z", "2024-02-01 24 -0800", "2024-02-01 08:00:00"),
        ("dd.MM.yyyy HH:mm:ss.S", "01.02.2024 10:00:00.5", "2024-02-01 10:00:00.005000"),
        ("K:mm a", "0:15 pm", "12:15:00"),
    ],
)
def test_dates_are_read_as_declared(tmp_path, pattern, written, meant):
    table = load(arff(tmp_path, f'date "{pattern}"', f'"{written}"', "?"))
    assert cells(table)["a"] == [meant, None]
    assert attribute(table, "a").kind == "time"


def test_a_comment_may_follow_a_row_with_or_without_a_space(tmp_path):
    rows = ["x % it's, {a}", "x% it's", "x%note", "'x'%note", "?%note", "5%", "5% % a share"]
    table = load(arff(tmp_path, "{5%, x}%note", *rows))
    assert cells(table)["a"] == ["x", "x", "x", "x", None, "5%", "5%"]


@pytest.mark.parametrize(
    ("line", "attributes", "decision"),
    [
        ("", ["x", "n"], "class"),
        ("@inputs x, n\n", ["name", "x", "n"], "class"),
        ("@outputs class\n", ["x", "n"], None),
    ],
)
def test_keel_declares_roles(tmp_path, line, attributes, decision):
    table = load(saved(tmp_path, KEEL.replace(line, ""), "keel.dat"))
    assert [column.name for column in table.attributes] == attributes
    assert table.source.declared.decision == decision
    assert cells(table)["x"] == ["1.0", None]


def test_rses(tmp_path):
    table = load(saved(tmp_path, RSES, "t.tab"))
    assert codes(table) == {"my size": [1, 0, 2], "colour": [1, 0, 0], "class": [1, 2, 1]}
    assert table.decision.name == "class"
    assert cells(load(saved(tmp_path, "a\tb\n1\t2\n", "plain.tab"))) == {"a": ["1"], "b": ["2"]}


def test_lers_has_three_kinds_of_missing_value(tmp_path):
    table = load(saved(tmp_path, LERS.replace("\n", "\r"), "t.d"))
    assert codes(table, kinds=True) == {
        "size": [1, -1, -2],
        "colour": [1, 0, 1],
        "class": [2, 1, 2],
    }
    assert table.decision.name == "class"


@pytest.mark.parametrize(
    ("content", "old", "new", "words"),
    [
        (ARFF, "007", "seven", "line 10: 'my size' is declared numeric"),
        (ARFF, "?,yes", "?,maybe", "line 11: 'maybe' is not among"),
        (ARFF, "?,yes", "yes", "line 11: it has 4 values"),
        (ARFF, "?,yes", "?,yes,{2}", "weight"),
        (ARFF, "4 yes", "5 yes", "line 12: a sparse row"),
        (ARFF, "note string", "note relational", "nested"),
        (ARFF, "5%'", "5%", "line 10: a quote"),
        (ARFF, "2024-01-02", "2024-02-30", "line 10: '2024-02-30' is not a date in the declared"),
        (ARFF, "MM-dd", "ww", "line 6: cannot use the date pattern 'yyyy-ww'"),
        (KEEL, "x, n", "x, m", "line 6: no @attribute above is named 'm'"),
        (RSES, "OBJECTS 3", "OBJECTS 4", "declares 4 objects, but has 3"),
        (LERS, "* ?", "*", "line 6"),
        (LERS, "<x a", "<x", "for each of its 4 names"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_file_that_breaks_its_declarations(tmp_path, content, old, new, words):
    assert words in refusal(saved(tmp_path, content.replace(old, new), "t.txt"))


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("csv", 'Title,,\na,b,c\n1,"x, ""y""",3\n,,\n4, "z" ,6,\n'),
        ("csv", '"a" "b"\n"1" "x\\"" 2\n"2" y 3\n'),
        ("jsonl", '{"a": 1, "b": "x"}\n{"a": 2.5, "c": null}\n'),
    ],
    ids=lambda value: repr(value[:8]),
)
def test_damaged_input_raises_only_our_own_errors(tmp_path, format, content):
    engine, rng, outcomes = start_engine(LoadOptions()), random.Random(0), set()
    for _ in range(120):
        try:
            stage(
                engine, saved(tmp_path, damaged(content.encode(), rng)), LoadOptions(format=format)
            )
            outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def garbled(content, rng):
    """Words swapped for others. More of these get past the parser than damaged bytes would."""
    words = re.split(r"(\s+|,)", content)
    odd = ["", "?", "*", "-", "''", "0", "-1e999", "nan", "٣", "\0", "9" * 5000, "<null>", "date"]
    for _ in range(rng.randint(1, 2)):
        words[rng.randrange(len(words))] = rng.choice(rng.choice([words, odd]))
    return "".join(words)


@pytest.mark.parametrize(
    ("format", "content"),
    [("arff", ARFF), ("arff", KEEL), ("rses", RSES), ("lers", LERS)],
    ids=["arff", "keel", "rses", "lers"],
)
def test_fuzzing_ends_in_a_table_or_an_input_error(tmp_path, format, content):
    rng, outcomes = random.Random(0), set()
    for _ in range(15):
        for changed in damaged(content.encode(), rng), garbled(content, rng):
            try:
                load(saved(tmp_path, changed), format=format).close()
                outcomes.add("read")
            except InputError:
                outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("name", "rows", "columns", "missing", "decision"),
    [
        ("uci-house-votes-84.data", 435, 17, 392, None),
        ("uci-zoo.data", 101, 18, 0, None),
        ("uci-horse-colic.data", 300, 28, 1605, None),
        ("arff-vote.arff", 435, 17, 392, "Class"),
        ("arff-soybean.arff", 683, 36, 2337, "class"),
        ("arff-sparse-corel5k-test.arff", 500, 873, 0, "hawaii"),
        ("rses-house-votes-84.tab", 435, 17, 392, "class"),
        ("rses-irys.tab", 150, 3, 0, None),
        ("lers-echo-35-s.txt", 74, 8, 182, "Alive"),
        ("lers-iris-35-h.txt", 150, 5, 210, "class"),
        ("lers-m-global.txt", 33, 9, 0, "NH850-300"),
        ("semicolon-student-mat.csv", 395, 33, 0, None),
        ("excel-zoo.xlsx", 101, 18, 0, None),
    ],
)
def test_published_files(shared, name, rows, columns, missing, decision):
    table = load(shared / "data" / "as-saved" / name, no_header=name.endswith(".data"))
    assert (table.rows, len(table.source.columns)) == (rows, columns)
    assert sum(column.missing for column in table.attributes) == missing
    assert table.source.declared.decision == decision


def test_one_table_gives_one_result_from_four_formats(shared, cli, tmp_path):
    results = set()
    for path, *options in (
        ("tables/house-votes-84.csv", "--decision", "class"),
        ("as-saved/uci-house-votes-84.data", "--no-header", "--decision", "c1"),
        ("as-saved/arff-vote.arff",),
        ("as-saved/rses-house-votes-84.tab",),
    ):
        summary = cli("analyze", shared / "data" / path, *options, "--json", "--out", "o.csv").json
        assert summary["threshold"] == pytest.approx(9.503936076e-05)
        results.add((tmp_path / "o.csv").read_text())
    assert len(results) == 1
