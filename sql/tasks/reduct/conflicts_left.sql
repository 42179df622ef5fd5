-- The conflicts that a larger subset, whose bits are in `masks`, still fails to tell apart.
select x, y
from {{ conflicts }} as conflicts
where {% for mask in masks %}{{ ' and ' if not loop.first }}(d{{ loop.index0 }} & {{ mask }}) = 0{% endfor %}
