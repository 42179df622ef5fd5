-- One row per tolerant y: whether it is in R(x), under a relation that has no degrees.
{% set tests = {
    'equivalence': 'bool_and(y.code = x.code)',
    'tolerance': 'true',
    'limited': 'bool_or(x.code > 0 and y.code > 0) or bool_and(x.code = 0 and y.code = 0)',
    'similarity': 'bool_and(x.code = 0 or y.code > 0)',
} %}
select y.row_id, cast(null as double) as log_degree, {{ tests[relation] }} as related
from {{ cells }} as y
inner join {{ cells }} as x on x.attribute = y.attribute
where x.row_id = {{ row }}
group by y.row_id
