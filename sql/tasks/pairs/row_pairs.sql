-- The related pairs of profiles as pairs of rows.
{% from 'macros/packed.sql' import with_profiles %}
select x.row_id as x, y.row_id as y, least(exp(log_degree), 1) as degree
from {{ with_profiles(pairs, members) }}
where x.row_id {{ '<' if symmetric else '!=' }} y.row_id
order by x.row_id, y.row_id
