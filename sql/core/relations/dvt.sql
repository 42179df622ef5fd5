{# Wang's data-driven valued tolerance. #}

{% macro probabilities(cells, frequencies, agreements) %}
-- A missing cell holds each value as often as the known cells do.
select row_id, cells.attribute, f.code, frequency as probability
from {{ cells }} as cells
inner join {{ frequencies }} as f on f.attribute = cells.attribute
where cells.code = 0
{% endmacro %}
