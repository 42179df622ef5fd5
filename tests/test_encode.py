"""The rules by which cells become codes."""

import random
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest
from reading import attribute, codes, labels, noticed, refusal

from rough_sql import load


def test_missing_cells():
    columns = {"t": ["a", None, "", " ? ", "*", "NaN", "-"], "n": [1, None, float("nan"), -999] * 2}
    columns["n"].pop()
    assert codes(load(columns), kinds=True)["t"] == [2, 0, 0, 0, -1, 0, 1]
    table = load(columns, missing=["a", "-999"], concept_value="-")
    assert codes(table, kinds=True) == {"t": [0, 0, 0, 2, 1, 3, -2], "n": [1, 0, 0, 0, 1, 0, 0]}
    assert codes(table)["t"][-1] == 0


def test_a_date_or_a_formatted_number_can_mark_missing_cells():
    columns = {
        "day": ["1900-01-01", *(f"{moment:%Y-%m-%d}" for moment in MOMENTS)],
        "n": ["-9,0", *(f"{n},25" for n in range(30))],
    }
    table = load(columns, missing=["1900-01-01", "-9,0"])
    assert [column[:2] for column in codes(table).values()] == [[0, 1], [0, 1]]


def test_na_is_missing_only_among_numbers():
    table = load({"n": ["1", "NA", "null", "#DIV/0!"], "t": ["DE", "NA"] * 2, "e": ["NA"] * 4})
    assert codes(table) == {"n": [1, 0, 0, 0], "t": [1, 2, 1, 2]}
    assert noticed(table, "'t'", "--missing t=NA") and noticed(table, "'e'", "no known value")


@pytest.mark.parametrize("type", [pa.float32(), pa.float64()])
def test_both_zeros_are_known_in_a_large_table(type):
    table = load(pa.table({"n": pa.array([-0.0, 0.0, 0.0, 1.5] * 1500, type)}))
    assert codes(table) == {"n": [1, 1, 1, 2] * 1500}
    assert labels(table, "n") == ["0.0", "1.5"]


def test_equality():
    columns = {
        "text": [" é", "e\u0301\t", "É", "z"],
        "number": ["1", "1.0", "1e0", "-0"],
        "zeros": [0.0, -0.0, 0.0, 1.0],
        "code": ["007", "7", "7.0", "7"],
        "long": [2**60, 2**60 + 1, 2**60, 1],
        "moment": ["2024-01-01T12:00+02:00", "2024-01-01 10:00:00Z", "2024-01-01", "2024-01-01"],
    }
    table = load(columns)
    assert codes(table) == {
        "text": [3, 3, 2, 1],
        "number": [2, 2, 2, 1],
        "zeros": [1, 1, 1, 2],
        "code": [1, 2, 3, 2],
        "long": [2, 3, 2, 1],
        "moment": [2, 2, 1, 1],
    }
    assert noticed(table, "'text'", "--ignore-case")
    assert codes(load(columns, ignore_case=True))["text"] == [2, 2, 2, 1]


def test_values_that_differ_only_in_spacing_get_a_notice():
    table = load({"name": ["Ann Lee", "Ann\u00a0Lee"]})
    assert codes(table) == {"name": [1, 2]} and noticed(table, "spacing", "'Ann Lee'")


def test_a_value_is_labelled_by_its_commonest_spelling():
    assert labels(load({"n": ["1", "1.0", " 1.0", "2.50"]}), "n") == ["1.0", "2.50"]


def test_identifiers_leave_from_fifty_rows():
    def columns(rows):
        return {
            "name": [f"p{n}" for n in range(rows)],
            "serial": [None, *range(101, 100 + rows)],
            "measure": [3 * n for n in range(rows)],
            "sparse": ["x", "y", *[None] * (rows - 2)],
        }

    table = load(columns(50))
    assert [column.name for column in table.attributes] == ["measure", "sparse"]
    assert noticed(table, "'serial'", "identifier")
    assert len(load(columns(49)).attributes) == 4
    assert len(load(columns(50), attributes="name,serial").attributes) == 2


def test_roles():
    columns = {"a": [1, 2], "b, c": [1, 1], "id": [1, 2], "d": ["x", None]}
    assert codes(load(columns, decision="d", id="id", ignore="b, c")) == {"a": [1, 2], "d": [1, 0]}
    assert "both" in refusal(columns, decision="d", id="d")
    assert "is the decision" in refusal(columns, decision="d", attributes="a,d")
    assert "no known value" in refusal({"a": [1], "d": ["?"]}, decision="d")
    assert "no usable attribute" in refusal({"a": ["?"], "d": [1]}, decision="d")


def test_a_domain_adds_the_values_that_never_occur():
    table = load({"n": ["1.0", "2"], "t": ["x", "y"]}, domain={"n": [1, 3, "3.0"], "t": "x,z,w"})
    assert [column.domain_size for column in table.attributes] == [3, 4]


NUMBERS = [round(n**3 * 1.25 - 2000.5, 2) for n in range(30)]
MOMENTS = [datetime(2023, 12, 1) + timedelta(hours=77 * n, minutes=n) for n in range(30)]


def grouped(number, mark, group):
    return f"{number:,}".translate({ord("."): mark, ord(","): group})


def test_numbers_in_every_notation_are_cut_alike():
    spellings = {
        "plain": str,
        "comma": lambda n: grouped(n, ",", ""),
        "thousands": lambda n: grouped(n, ".", ","),
        "points": lambda n: grouped(n, ",", "."),
        "spaces": lambda n: grouped(n, ",", "\u00a0") + " €",
        "exponent": lambda n: f"{n:.9E}".replace(".", ","),
        "minus": lambda n: f"{n}%".replace("-", "−"),
        "brackets": lambda n: f"${n:,}" if n > 0 else f"(${-n:,})",
        "trailing": lambda n: f"{n}" if n > 0 else f"{-n}-",
        "decimal": lambda n: Decimal(str(n)),
    }
    columns = {name: [*map(spell, NUMBERS), None] for name, spell in spellings.items()}
    columns["float32"] = pa.array([*NUMBERS, None], pa.float32())
    table = load(columns)
    assert {column.cuts for column in table.attributes} == {tuple(NUMBERS[5:-1:6])}
    assert {tuple(c) for c in codes(table).values()} == {(*(n // 6 + 1 for n in range(30)), 0)}


@pytest.mark.parametrize(
    ("moments", "formats"),
    [
        (MOMENTS, ["%Y-%m-%dT%H:%M", "%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M %p", "%Y-%m-%d %I:%M%p"]),
        (
            [moment.date() for moment in MOMENTS],
            ["%d.%m.%Y", "%d.%m.%y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%m-%d-%Y"],
        ),
        ([time(n % 24, n) for n in range(30)], ["%H:%M", "%I:%M:%S %p"]),
    ],
)
def test_times_in_every_notation_are_cut_alike(moments, formats):
    columns = {"typed": moments} | {f: [m.strftime(f) for m in moments] for f in formats}
    table = load(columns)
    assert len({column.cuts for column in table.attributes}) == 1
    assert len({tuple(column) for column in codes(table).values()}) == 1
    assert labels(table, "typed")[0] == f"(-inf, {sorted(moments)[5]}]"


def test_typed_times_with_a_zone_or_nanoseconds():
    zoned = [moment.replace(tzinfo=UTC) for moment in MOMENTS]
    table = load({"zoned": zoned, "ns": pa.array(MOMENTS, pa.timestamp("ns")), "plain": MOMENTS})
    assert len({column.cuts for column in table.attributes}) == 1


def test_an_ambiguous_date_is_never_guessed():
    days = [date(2024, month, day) for month in range(1, 6) for day in range(1, 7)]
    columns = {"day": [f"{day:%d/%m/%Y}" for day in days]}
    assert "--dates day-first" in refusal(columns)
    assert labels(load(columns, dates="day-first"), "day")[0] == "(-inf, 2024-01-06]"
    assert labels(load(columns, dates="month-first"), "day")[0] == "(-inf, 2024-02-01]"
    assert attribute(load(columns, categorical="day"), "day").size == 30
    table = load(columns | {"other": ["31/01/2024"] * 30})
    assert labels(table, "day")[0] == "(-inf, 2024-01-06]" and noticed(table, "--dates day-first")


def test_an_ambiguous_number_is_never_guessed():
    commas = {"n": [f"{n},500" for n in range(1, 31)]}
    assert "--decimal comma" in refusal(commas)
    assert attribute(load(commas, decimal="comma"), "n").cuts[0] == 6.5
    assert attribute(load(commas, decimal="point"), "n").cuts[0] == 6500
    points = {"n": [f"{n}.500" for n in range(1, 31)]}
    assert attribute(load(points), "n").cuts[0] == 6.5
    table = load(points | {"other": ["0,25"] * 30})
    assert attribute(table, "n").cuts[0] == 6500 and noticed(table, "--decimal comma")


@pytest.mark.parametrize("stray", ["about 12", "12 kg", "１２", "2024-02-30"])
def test_a_stray_cell_among_numbers_is_named(stray):
    assert noticed(load({"n": [*map(str, NUMBERS), stray]}), "'n'", repr(stray))


def test_two_currencies_are_not_one_scale():
    assert attribute(load({"price": ["$5", "€5"]}), "price").size == 2


def test_every_plan_gives_the_same_codes(monkeypatch):
    rng = random.Random(1)
    columns = {
        "text": [rng.choice(["a", " a", "b", "?", "*", None]) for _ in range(200)],
        "number": [rng.choice([None, 1.0, 2.5, float("nan")]) for _ in range(200)],
        "measure": [rng.choice([None, -9.0, *[rng.random()] * 8]) for _ in range(200)],
        "moment": [MOMENTS[0] + timedelta(rng.random()) for _ in range(200)],
        "cut": [rng.choice(["NA", "*", "-9.0", str(rng.random())]) for _ in range(200)],
    }
    expected = codes(load(columns, missing=["*", "?", "-9"]), kinds=True)
    assert [code < 1 for code in expected["cut"]] == [c[0] in "N*-" for c in columns["cut"]]
    encode, survey = (sys.modules[f"rough_sql.table.{name}"] for name in ("encode", "survey"))
    monkeypatch.setattr("rough_sql.table.spellings._SMALL_ROWS", 0)
    monkeypatch.setattr(survey, "_LARGE_ROWS", 0)
    monkeypatch.setattr(survey, "_PROBED_ROWS", 100)
    monkeypatch.setattr(encode, "_SHORT_DICTIONARY", 0)
    monkeypatch.setattr(encode, "_MOST_STORED_CELLS", 0)
    assert codes(load(columns, missing=["*", "?", "-9"]), kinds=True) == expected


def test_numbered_labels_are_not_taken_for_dates():
    assert load({"town": [f"town {n % 30}" for n in range(60)]}).notices == ()
