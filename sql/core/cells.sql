-- A coded table in long form: one row per cell. A missing cell has the code 0, and `kind`, which
-- is the code as stored, says what kind of missing cell it is.
{% from 'macros/cells.sql' import unpivot %}
{% set codes = {} %}
{% for column in attributes %}{% set _ = codes.update({column.index: 'c%d' % column.index}) %}{% endfor %}
select row_id, decision, attribute, cells.code as kind, greatest(cells.code, 0) as code
from {{ unpivot(coded, ['row_id', 'decision'], codes) }} as cells
