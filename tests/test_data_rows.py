"""Which rows of a text file or a sheet are data."""

import csv
import io
import zipfile

import pytest
import xlsxwriter
from reading import cells, codes, noticed, refusal, saved

from rough_sql import analyze, load

NAMES = ["site", "mass", "class"]
BODY = [["x", 1.5, "a"], ["y", 2, "b"], ["x", 4, "a"]]
CODES = {"site": [1, 2, 1], "mass": [1, 2, 3], "class": [1, 2, 1]}


@pytest.fixture(params=["csv", "xlsx"])
def grid(request, tmp_path):
    def write(*rows):
        if request.param == "csv":
            text = io.StringIO()
            csv.writer(text).writerows(rows)
            return saved(tmp_path, text.getvalue())
        return sheet(tmp_path, rows)

    return write


def sheet(folder, rows, **merged):
    with xlsxwriter.Workbook(folder / "t.xlsx") as book:
        page = book.add_worksheet()
        for cell_range, value in merged.items():
            page.merge_range(cell_range.replace("_", ":"), value)
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
    return folder / "t.xlsx"


def test_a_qualtrics_export(grid):
    path = grid(
        ["Q1", "Q2"],
        ["Do you smoke?", "How are\nyou?"],
        ['{"ImportId":"QID1"}', '{"ImportId":"QID2"}'],
        *[["yes", "ill"], ["no", "well"], [None, "well"]],
    )
    table = load(path)
    assert cells(table) == {"Q1": ["yes", "no", None], "Q2": ["ill", "well", "well"]}
    assert noticed(table, "3 rows", "--header-rows")
    assert load(path, header_rows=1).rows == 5


def test_an_orange_table_declares_its_columns(tmp_path):
    path = saved(tmp_path, "vote\tparty\nd\td\n\tclass\ny\tleft\nn\tright\n\tright\n", "t.tab")
    summary = analyze(path).summary()
    assert summary["rows"] == 3
    assert [concept["decision"] for concept in summary["concepts"]] == ["left", "right"]

    header = "class\tward\tnote\tsize\tx\nd\td\ts\tS M X\\ L\tc\nc\t\t\t\ti\n"
    rows = "".join(f"{n % 2}\t{n}\tnote\tS\t1\n" for n in range(30))
    table = load(saved(tmp_path, header + rows, "t.tab"))
    assert table.decision.name == "class"
    assert {column.name: column.size for column in table.attributes} == {"ward": 30, "size": 1}
    assert table.source.declared.domains == {"size": ["S", "M", "X L"]}


def test_letters_in_a_csv_are_no_orange_header(tmp_path):
    assert load(saved(tmp_path, "cap,stalk\nd,c\nw,c\nd,m\n")).rows == 3


@pytest.mark.parametrize("units", [[None, "kg", None], ["(text)", "[mg/m2]", "-"], ["", "-", ""]])
def test_a_row_of_units_is_refused_until_an_option_settles_it(grid, units):
    path = grid(["Survey", None, None], NAMES, units, *BODY)
    message = refusal(path)
    assert "line 3" in message and units[1] in message and "--header-rows 2" in message
    assert codes(load(path, header_rows=2)) == CODES
    assert load(path, header_rows=1).rows == 4


def test_the_refusal_counts_all_rows_of_a_header(grid):
    path = grid(NAMES, ["Where", "Mass at 20 C", "Outcome"], [None, "kg", None], *BODY)
    assert "--header-rows 3" in refusal(path)
    assert "is more than" in refusal(path, header_rows=9)
    assert "either" in refusal(path, header_rows=2, no_header=True)


@pytest.mark.parametrize("first", [["z", "NA", "c"], ["z", "<5", "c"], ["x", "lost", "a"]])
def test_an_odd_first_row_is_data(grid, first):
    assert load(grid(NAMES, first, *BODY)).rows == 4


@pytest.mark.parametrize(
    ("cell", "missing"),
    [("Unknown", None), ("-", None), ("-Inf", None), ("nd", "mass=nd"), ("nd", {"mass": "nd"})],
)
def test_a_first_row_may_have_a_word_for_a_hole(grid, cell, missing):
    assert load(grid(NAMES, ["z", cell, "c"], *BODY), missing=missing).rows == 4


def test_a_few_rows_of_text_are_data(grid):
    assert load(grid(["a", "b"], ["x", "y"], ["z", "w"])).rows == 2


def test_a_hole_below_does_not_make_units_data(grid):
    assert "--header-rows 2" in refusal(grid(NAMES, ["-", "kg", None], *BODY, ["-", 1, "b"]))


@pytest.mark.parametrize("hole", [None, "n/a"])
def test_a_row_of_true_totals_is_left_out(grid, hole):
    path = grid(NAMES, *BODY, [None] * 3, ["Total", 7.5, hole], [None] * 3)
    table = load(path)
    assert codes(table) == CODES and noticed(table, "'Total'", "--footer-rows 0")
    assert load(path, footer_rows=0).rows == 4


@pytest.mark.parametrize(
    "last",
    [
        ["Total", 8, None],
        ["Mean", 2.5, None],
        [None, 7.5, None],
        ["Source: our lab", None, None],
        ["Total", 7.5, "both"],
        [None, 7.5, "all"],
    ],
)
def test_a_doubtful_last_row_is_refused_until_an_option_settles_it(grid, last):
    path = grid(NAMES, *BODY, last)
    assert "--footer-rows" in refusal(path) and str(last[0] or last[1]) in refusal(path)
    assert codes(load(path, footer_rows=1)) == CODES
    assert load(path, footer_rows=0).rows == 4


@pytest.mark.parametrize(
    "rows",
    [
        [["Total", 3, "a"]],
        [["total", 0, "a"], ["total", 7.5, None]],
        [[None, 3, None]],
        [[None, 3, "ALL"]],
    ],
)
def test_an_odd_last_row_is_data(grid, rows):
    assert load(grid(NAMES, *BODY, *rows)).rows == 3 + len(rows)


def test_a_footer_need_not_fit_the_table(grid):
    path = grid(NAMES, *BODY, [], ["Total", 7.5], [], ["Made\ntoday"], [])
    assert codes(load(path, footer_rows=2)) == CODES


@pytest.mark.smoke
def test_a_merged_cell_has_its_value_in_all_of_its_cells(tmp_path):
    rows = [[], [None, "region", "a", "b"], [None, None, 1, 2], [None, None, 3, 4], []]
    rows += [[None, "South", 6, None]]
    path = sheet(tmp_path, rows, B1_D1="Title", B3_B5="North", C5_D5=5)
    assert cells(load(path)) == {
        "region": ["North", "North", "North", "South"],
        "a": [1, 3, 5, 6],
        "b": [2, 4, 5, None],
    }


@pytest.mark.smoke
def test_cells_that_are_merged_to_widen_a_column_make_one_column(tmp_path):
    path = sheet(tmp_path, [[None, None, "b"], [None, None, 1]], A1_B1="a", A2_B2="x")
    assert cells(load(path)) == {"a": ["x"], "b": [1]}


@pytest.mark.smoke
def test_merged_cells_of_an_opendocument_sheet(tmp_path):
    def cell(text, more=""):
        kind = 'office:value-type="string"'
        return f"<table:table-cell {kind} {more}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("a") + cell("b") + cell("region"),
        cell("x", 'table:number-columns-repeated="2"')
        + cell("North", 'table:number-rows-spanned="2"'),
        cell("y") + cell("z") + "<table:covered-table-cell/>",
    ]
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">{body}</table:table>'
            "</office:document-content>",
        )
    assert cells(load(tmp_path / "t.ods"))["region"] == ["North", "North"]
