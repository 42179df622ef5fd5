"""The default imputer: weighted chains of granules.

A granule is the set of rows that agree on some features. A chain is a list of features, and each
of its links adds one, which splits the granules of the link before it, its parent.

For a missing cell, score(v) = w0 ln p(v) + Σ over links of w · ln(p_link(v) / p_parent(v)), where
p_link is the smoothed share of v among the rows that agree with this one on the link's features.
The degrees are the softmax of the scores. Links and weights are chosen on a sample; the shares
are counted over the whole table.
"""

from dataclasses import replace

from rough_sql.table import Table
from rough_sql.tasks.impute.ensemble.filling import fill
from rough_sql.tasks.impute.ensemble.fitting import fit, sliced
from rough_sql.tasks.impute.method import FillSettings


def ensemble_candidates(table: Table, settings: FillSettings) -> str:
    incomplete = [column for column in table.attributes if column.missing]
    table = sliced(table if settings.use_decision else replace(table, decision=None))
    return fill(table, fit(table, incomplete, settings.seed), settings.audit)
