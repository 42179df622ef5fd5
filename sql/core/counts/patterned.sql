-- Each profile's pattern in each group of attributes.
{% from 'macros/packed.sql' import pattern %}
select
{% for group, _ in groups %}
    cast({{ pattern(group) }} as int) as g{{ loop.index0 }},
{% endfor %}
    weight
from {{ profiles }} as profiles
