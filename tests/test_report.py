"""The report's findings, its page in a real browser, and results in a notebook."""

import html
import json
import math
import random
import re
import shutil
import subprocess
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest
from oracle import Oracle, known
from tables import close, load, random_table

import rough_sql
from rough_sql.display import Displayed

SCRIPT, FORMULA = "<script>alert(1)</script>", r"$\frac{1} & $5"
AWKWARD = {
    SCRIPT: ["<b>", "<b>", "?", "x", "x", "y"],
    FORMULA: ["1", "1", "1", "?", "2", "2"],
    "体温" * 40: ["a" * 500, "a" * 500, "?", "b", "b", "c"],
    "W" * 60: ["?", "w", "w", "w", "v", "v"],
    "</svg>\x07": [FORMULA, SCRIPT, SCRIPT, "{{ 1 }}", '"><img src=x>', FORMULA],
}
DECISION = list(AWKWARD)[-1]

# Loads a page in frames of two widths, and measures what a reader would see.
PROBE = """<!doctype html><meta charset="utf-8">%s<script>
onload = () => document.body.replaceChildren(JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
    const box = element => element.getBoundingClientRect();
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    const labels = [...page.querySelectorAll("svg text")];
    const sticksOut = label => box(label).left < box(label.ownerSVGElement).left - 2
      || box(label).right > box(label.ownerSVGElement).right + 2;
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      charts: [...page.querySelectorAll("svg")].map(chart => box(chart).width),
      smallest: Math.min(...labels.map(label => box(label).height)),
      clashes: labels.filter(a => sticksOut(a) || labels.some(b => a != b && meet(box(a), box(b))))
        .map(label => label.textContent),
      labels: labels.map(label => label.textContent),
      foreign: page.querySelectorAll("script, img, link, b").length,
    };
  })));
</script>"""


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = Counter(), ""
        self.feed(markup)

    def handle_starttag(self, tag, _attributes):
        self.tags[tag] += 1

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def awkward():
    return rough_sql.load(AWKWARD, decision=DECISION)


@pytest.fixture(scope="module")
def awkward_report(awkward):
    return rough_sql.report(awkward, threshold=0.01)


def entropy(labels):
    return sum(n * math.log(len(labels) / n) for n in Counter(labels).values())


@pytest.mark.parametrize("relation", ["mdvt", "similarity", "equivalence"])
def test_the_findings_match_the_oracle(relation):
    rows, decisions = random_table(4, rows=30, attributes=4, values=2)
    oracle = Oracle(rows, decisions, relation)
    report = rough_sql.report(load(rows, decisions), relation=relation, reduct=False)
    assert report.analysis.alone == len(oracle.alone())
    for b in oracle.attributes:
        pairs = [(rows[x][b], decisions[x]) for x in oracle.labelled if known(rows[x][b])]
        gain = sum(map(entropy, zip(*pairs, strict=True))) - entropy(pairs)
        share = gain / entropy([decisions[x] for x in oracle.labelled])
        assert report.information[f"a{b}"] == pytest.approx(share, abs=1e-8)
    assert report.conflicts
    for own, rival in report.conflicts:
        assert rival.row - 1 in oracle.classes[own.row - 1]
        assert decisions[rival.row - 1] not in (None, decisions[own.row - 1])
    if relation == "mdvt":
        strongest = max(filter(None, map(oracle.strongest_conflict, oracle.universe)))
        assert report.conflicts[0][1].degree == close(strongest[0])
        for log, quality, alone in report.curve[::4]:
            there = Oracle(rows, decisions, threshold=math.exp(log))
            assert quality == close(len(there.positive()) / len(oracle.labelled))
            assert alone == close(len(there.alone()) / len(oracle.labelled))


@pytest.mark.smoke
def test_the_command_writes_a_page_that_stands_alone(cli, patients):
    options = [patients, "--decision", "diagnosis", "--id", "patient", "--no-reduct"]
    summary = cli("report", *options, "--out", "r.html", "--json").json
    markup = Path("r.html").read_text(encoding="utf-8")
    page = Page(markup)
    assert page.tags["svg"] == 4
    assert summary["verdict"] in " ".join(page.text.split())
    assert f"confirm {summary['confirmed']} and contradict {summary['boundary']}" in page.text
    assert summary["labels"]["doubts"][0]["id"] in page.text
    assert summary["rules"][0]["text"] in page.text
    assert not re.search(r'(src|href)="[^#]|url\([^#]|@import', markup)
    assert cli("report", *options, "--out", "r.pdf").status == 2


def test_the_page_stays_small():
    rng = random.Random(0)
    table = {f"a{b}": [rng.choice("xxxxxxy?") for _ in range(400)] * 2 for b in range(60)}
    table["d"] = [f"k{rng.randrange(200)}" for _ in range(800)]
    report = rough_sql.report(table, decision="d", relation="limited")
    assert report.reduct is None
    assert len(report.html) < 100_000


def test_a_table_with_nothing_to_report():
    report = rough_sql.report({"a": [1, 2], "d": ["x", "x"]}, decision="d")
    assert "nothing to predict" in report.html
    assert "No cell is missing" in report.html


def test_a_decision_with_too_many_values_still_gets_a_page():
    report = rough_sql.report({"a": [1, 2] * 150, "d": [f"k{n}" for n in range(300)]}, decision="d")
    assert "too many values" in report.html
    assert report.summary()["predictors"] is None


def test_top_rules_and_shared_holes_are_counted_on_the_table():
    rng = random.Random(0)
    skipped = [rng.random() < 0.3 for _ in range(200)]
    table = {name: [None if skip else rng.choice("xy") for skip in skipped] for name in "ab"}
    table["c"] = [rng.choice(["x", "y", None]) for _ in skipped]
    table["d"] = ["yes" if c == "x" else "no" for c in table["c"]]
    report = rough_sql.report(table, decision="d", reduct=False)
    assert [(g.columns, g.rows) for g in report.missing_together] == [(["a", "b"], sum(skipped))]
    rows = table["c"].count("x")
    assert report.forecast.rules[0] == ("if c = x then d = yes", rows, 1, rows / 200)


def test_users_text_stays_text(awkward_report):
    page = Page(awkward_report.html)
    assert not {"script", "img", "b"} & page.tags.keys()
    assert SCRIPT in page.text
    assert FORMULA in page.text


def test_the_page_in_a_browser_at_desktop_and_phone_widths(awkward_report, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("no chromium")
    frame = f'<iframe height="600" srcdoc="{html.escape(awkward_report.html)}" width='
    probe = tmp_path / "probe.html"
    probe.write_text(PROBE % f'{frame}"1280"></iframe>{frame}"375"></iframe>', encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += ["--hide-scrollbars", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    done = subprocess.run([browser, *flags, probe.as_uri()], capture_output=True, timeout=120)
    desktop, phone = json.loads(Page(done.stdout.decode()).text)
    for seen in (desktop, phone):
        assert (seen["overflow"], seen["foreign"], seen["clashes"]) == (0, 0, [])
        assert len(seen["charts"]) == awkward_report.html.count("<svg") >= 3
        assert min(seen["charts"]) > 280
        assert seen["smallest"] >= 12
        assert {SCRIPT, FORMULA} <= set(seen["labels"])


def test_results_display_in_a_notebook(awkward, awkward_report, tmp_path):
    analysis, rules = awkward_report.analysis, rough_sql.rules(awkward, method="mlem2")
    analysis.write(db=tmp_path / "r.duckdb")
    for result in [
        awkward,
        analysis,
        awkward_report.reduct,
        rules,
        rough_sql.classify(rules, awkward),
        rough_sql.impute(awkward),
        rough_sql.explain(awkward, row=1, method="none"),
        rough_sql.query(tmp_path / "r.duckdb", "from rows"),
        rough_sql.run({"source": awkward, "steps": [{"command": "analyze"}]}),
    ]:
        page = Page(result._repr_html_())
        assert page.tags["table"]
        assert not {"script", "img", "b"} & page.tags.keys()
        assert SCRIPT in page.text
        assert repr(result) == str(result)
    pairs = rough_sql.pairs(awkward)
    assert str(pairs).splitlines()[0] in Page(pairs._repr_html_()).text
    framed = awkward_report._repr_html_()
    assert Page(framed).tags == {"iframe": 1}
    assert awkward_report.html in html.unescape(framed)


def test_every_public_result_has_a_display():
    exported = [getattr(rough_sql, name) for name in rough_sql.__all__]
    results = [kind for kind in exported if isinstance(kind, type) and hasattr(kind, "summary")]
    assert len(results) > 8
    assert [kind for kind in results if not issubclass(kind, Displayed)] == []
    assert [kind for kind in results if kind.__repr__ is not Displayed.__repr__] == []
    assert [kind for kind in results if kind.__str__ is not Displayed.__str__] == []
