-- The pairs that reach the threshold.
select x, y, {{ 'log_degree' if cut is not none else 'cast(0 as double) as log_degree' }}
from {{ pairs }} as pairs
{{ 'where log_degree >= ' ~ cut | literal if cut is not none }}
