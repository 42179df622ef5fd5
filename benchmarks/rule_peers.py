"""The peers of `rules`. JRip and J48 need Debian's `weka` and a JDK."""

import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

MAX_BOOSTING_LABELS = 255
"""scikit-learn refuses a column with more, so the rarest become missing."""
_SOURCE = Path(__file__).with_name("WekaPeers.java")
_WEKA = ["java", "-XX:+UseSerialGC", "-cp", "/usr/share/java/weka.jar", str(_SOURCE)]
_JRIP = "weka.classifiers.rules.JRip"
_START_SECONDS = 10
"""Allowed for Java to start and read its files."""


@dataclass(frozen=True)
class Outcome:
    probabilities: np.ndarray
    conditions: int = 0


Peer = Callable[[pd.DataFrame, np.ndarray, np.ndarray], Outcome]
"""Takes the attributes, the decisions and which rows are held out, and predicts those rows."""


def commonest(table: pd.DataFrame, decisions: np.ndarray, held: np.ndarray) -> Outcome:
    counts = np.bincount(decisions[~held], minlength=decisions.max() + 1)
    return Outcome(np.tile(counts / counts.sum(), (held.sum(), 1)))


def boosting(table: pd.DataFrame, decisions: np.ndarray, held: np.ndarray) -> Outcome:
    table = table.loc[:, table[~held].notna().any()].copy()
    for name in table.select_dtypes("category"):
        rare = table[name][~held].value_counts().index[MAX_BOOSTING_LABELS:]
        table[name] = table[name].cat.remove_categories(list(rare))
    model = HistGradientBoostingClassifier(random_state=0).fit(table[~held], decisions[~held])
    probabilities = np.zeros((held.sum(), decisions.max() + 1))
    probabilities[:, model.classes_] = model.predict_proba(table[held])
    return Outcome(probabilities)


def _write_arff(table: pd.DataFrame, path: Path) -> None:
    """Write numbers for names and labels, so that nothing needs quoting."""
    header, columns = ["@relation table"], {}
    for number, (_, column) in enumerate(table.items()):
        kind = "numeric"
        if column.dtype == "category":
            kind = "{" + ",".join(map(str, range(len(column.cat.categories)))) + "}"
            column = column.cat.codes.astype("Int64").mask(column.isna())
        header.append(f"@attribute a{number} {kind}")
        columns[number] = column
    body = pd.DataFrame(columns).to_csv(header=False, index=False, na_rep="?")
    path.write_text("\n".join([*header, "@data", body]))


def _rule_conditions(model: str) -> int:
    return len(re.findall(r"\(a\d+ [<>]?= ", model))


def _tree_conditions(model: str) -> int:
    """The conditions of the tree read as one rule per leaf, less the leaves that no row reaches."""
    leaves = [line for line in model.splitlines() if re.match(r"[| ]*a\d+ .*: ", line)]
    return sum(leaf.count("|") + 1 for leaf in leaves if not leaf.endswith("(0.0)"))


@contextmanager
def weka() -> Iterator[dict[str, Peer]]:
    """JRip and J48 with their default settings, served by one JVM."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(_WEKA, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as java,
    ):

        def run(
            classifier: str,
            count: Callable[[str], int],
            table: pd.DataFrame,
            decisions: np.ndarray,
            held: np.ndarray,
        ) -> Outcome:
            assert java.stdin and java.stdout
            train, test = Path(folder, "train.arff"), Path(folder, "test.arff")
            labelled = table.assign(_decision=pd.Categorical(decisions))
            _write_arff(labelled[~held], train)
            _write_arff(labelled[held], test)
            print(classifier, train, test, sep="\t", file=java.stdin, flush=True)
            next(java.stdout)
            predictions = np.array(next(java.stdout).split(), int)
            model = "".join(iter(java.stdout.__next__, "END\n"))
            return Outcome(np.eye(decisions.max() + 1)[predictions], count(model))

        yield {
            "jrip": partial(run, _JRIP, _rule_conditions),
            "j48": partial(run, "weka.classifiers.trees.J48", _tree_conditions),
        }


def jrip_seconds(table: pd.DataFrame, limit: float) -> float | None:
    """JRip's time to fit a table whose last column is the decision. None if over the limit."""
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train.arff"), Path(folder, "test.arff")
        _write_arff(table, train)
        _write_arff(table[:1], test)
        try:
            printed = subprocess.check_output(
                _WEKA,
                input=f"{_JRIP}\t{train}\t{test}\n",
                text=True,
                timeout=limit + _START_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return None
    return float(printed.split()[0])
