-- Eq. 19 for pairs of profiles: those that reach the threshold, if there is one. A profile's pair
-- with itself stands for two copies of a row, so it must reach the threshold like any other.
select x, y, {{ 'log_degree' if cut is not none else 'cast(0 as double) as log_degree' }}
from {{ pairs }} as pairs
{{ 'where log_degree >= ' ~ cut | literal if cut is not none }}
