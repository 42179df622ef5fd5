"""Reducts: the attributes that are enough to keep the positive region."""

from fractions import Fraction
from typing import Unpack

from rough_sql.core.profiles import build_profiles
from rough_sql.core.relations import relation_named
from rough_sql.core.threshold import given_threshold
from rough_sql.engine import refuse_spark
from rough_sql.errors import InputError
from rough_sql.io.read import SourceLike
from rough_sql.options import LoadOptions
from rough_sql.table import Table, load
from rough_sql.tasks.reduct.compute import compute_reduct
from rough_sql.tasks.reduct.positive import PositiveRegion
from rough_sql.tasks.reduct.result import Reduct
from rough_sql.tasks.reduct.search import Search

__all__ = ["Reduct", "reduct"]


def reduct(
    source: SourceLike | Table,
    *,
    relation: str = "mdvt",
    threshold: float | str = "auto",
    epsilon: float = 0.0,
    significance: bool = False,
    all_reducts: bool = False,
    **options: Unpack[LoadOptions],
) -> Reduct:
    """Find attributes that keep every positive row positive, none of which can be dropped.

    With `epsilon`, that share of the positive rows may be lost. An automatic threshold is worked
    out anew for each subset, as `analyze` would for the table cut down to it.

    >>> table = {"fever": [1, 1, 0], "cough": [1, 0, 0], "flu": ["yes", "yes", "no"]}
    >>> reduct(table, decision="flu").reduct
    ['fever']
    """
    chosen = relation_named(relation)
    given = given_threshold(threshold, chosen)
    share = _share(epsilon)
    refuse_spark("reduct", source, options)
    table = load(source, **options)
    table.require_decision()
    with table.engine.progress.stage("reducing"), table.engine.scratch():
        profiles = build_profiles(table, kinds=chosen.kinds)
        if all_reducts:
            from rough_sql.tasks.reduct import lattice

            lattice.check_size(profiles, chosen, is_exact=not share)
        search = Search(PositiveRegion(profiles, chosen, given), share)
        every = lattice.all_reducts(search) if all_reducts else None
        return compute_reduct(search, float(share), every, significance=significance)


def _share(epsilon: float) -> Fraction:
    try:
        # A fraction, so that 0.29 of 100 rows is 29 and not 28.
        share = Fraction(str(epsilon))
    except (ValueError, ZeroDivisionError):
        share = Fraction(1)
    if not 0 <= share < 1:
        raise InputError(f"--epsilon must be a share in [0, 1), such as 0.05, not {epsilon}.")
    return share
