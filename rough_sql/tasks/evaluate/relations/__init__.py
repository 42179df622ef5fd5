"""The MDVT paper's experiment: how well each relation recovers the classes from fewer cells."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean, stdev

from rough_sql.core.classes import Classes, classes_on, find_classes
from rough_sql.core.counts import Counts
from rough_sql.core.join import cut_into_parts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.relations import RELATIONS
from rough_sql.errors import InputError
from rough_sql.settings import task
from rough_sql.table import Table
from rough_sql.tasks.evaluate.relations.result import RelationScore, RelationScores
from rough_sql.tasks.evaluate.relations.settings import EvaluateRelationsSettings

__all__ = ["RelationScores", "evaluate_relations"]


@task(EvaluateRelationsSettings)
def evaluate_relations(settings: EvaluateRelationsSettings) -> RelationScores:
    """Hide cells, and score each relation by Eq. 27: the mean of |E(x) ∩ R(x)| / |E(x) ∪ R(x)|.

    E(x) is x's equivalence class before hiding. The identity relation is always scored too,
    because it is perfect on a table with no repeated rows.
    """
    names, shares = settings.names(), settings.shares()
    table, repeats, seed = settings.load(), settings.repeats, settings.seed
    engine = table.engine

    found: dict[tuple[float, str], list[float]] = {key: [] for key in product(shares, names)}
    trials = list(product(shares, range(repeats)))
    with engine.progress.stage("evaluating"), engine.scratch():
        truth = engine.create(
            "tasks/evaluate/relations/equivalence_classes",
            coded=table.coded,
            attributes=table.attributes,
        )
        [(identity,)] = engine.fetch("mdvt/eq27_accuracy", labels=truth, tally=None)
        for rate, repeat in engine.progress.each(trials):
            with engine.scratch():
                for classes in _classes(table.hide(rate, seed + repeat), truth, names):
                    [(accuracy,)] = engine.fetch(
                        "mdvt/eq27_accuracy",
                        labels=truth,
                        tally=classes.tally,
                        class_ids=classes.class_ids,
                    )
                    found[rate, classes.relation.name].append(accuracy)

    found |= {(rate, "identity"): [identity] * repeats for rate in shares}
    scores = [
        RelationScore(name, rate, fmean(runs), stdev(runs) if repeats > 1 else 0.0)
        for (rate, name), runs in sorted(found.items(), key=lambda item: shares.index(item[0][0]))
    ]
    notices = list(table.notices)
    if any(column.missing for column in table.attributes):
        notices.append(
            "The experiment is defined for a complete table. Cells that were already missing "
            "count as a value in the classes to recover."
        )
    return RelationScores(table.source.name, table.rows, repeats, seed, scores, notices)


def _classes(hidden: Table, truth: str, names: Sequence[str]) -> Iterator[Classes]:
    if not hidden.attributes:
        raise InputError("Every cell was hidden. Use a lower --rates, or a larger table.")
    parts = cut_into_parts(build_profiles(hidden, labels=truth))
    counts = Counts(parts.profiles)
    for relation in hidden.engine.progress.each([RELATIONS[n] for n in dict.fromkeys(names)]):
        if relation.needs_pairs:
            yield classes_on(parts, counts, relation, None, own_only=True)
        else:
            yield find_classes(parts.profiles, relation, None)
