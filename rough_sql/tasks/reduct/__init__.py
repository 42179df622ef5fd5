"""Reducts: the attributes that are enough to keep the positive region."""

from fractions import Fraction

from rough_sql.core.profiles import build_profiles
from rough_sql.settings import task
from rough_sql.tasks.reduct.compute import compute_reduct
from rough_sql.tasks.reduct.positive import PositiveRegion
from rough_sql.tasks.reduct.result import Reduct
from rough_sql.tasks.reduct.search import Search
from rough_sql.tasks.reduct.settings import ReductSettings

__all__ = ["Reduct", "reduct"]


@task(ReductSettings)
def reduct(settings: ReductSettings) -> Reduct:
    """Find attributes that keep every positive row positive, none of which can be dropped.

    With `epsilon`, that share of the positive rows may be lost. An automatic threshold is worked
    out anew for each subset, as `analyze` would for the table cut down to it.

    >>> table = {"fever": [1, 1, 0], "cough": [1, 0, 0], "flu": ["yes", "yes", "no"]}
    >>> reduct(table, decision="flu").reduct
    ['fever']
    """
    # A fraction, so that 0.29 of 100 rows is 29 and not 28.
    share = Fraction(str(settings.epsilon))
    relation, threshold = settings.relation_and_threshold()
    table = settings.load()
    table.require_decision()
    with table.engine.scratch():
        profiles = build_profiles(table, kinds=relation.kinds)
        if settings.all_reducts:
            from rough_sql.tasks.reduct import lattice

            lattice.check_size(profiles, relation, is_exact=not share)
        search = Search(PositiveRegion(profiles, relation, threshold), share)
        every = lattice.all_reducts(search) if settings.all_reducts else None
        return compute_reduct(search, float(share), every, significance=settings.significance)
