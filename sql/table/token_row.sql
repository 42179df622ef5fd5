-- One row if any of some typed columns holds a token whose code is below 0, and otherwise none.
{% from 'macros/parse.sql' import magnitude, missing_magnitude %}
select 1
from {{ source }} as source
where
{% for column in columns %}
    {{ 'or' if not loop.first }} {{ missing_magnitude(column, magnitude(column), tokens) }} < 0
{% endfor %}
limit 1
