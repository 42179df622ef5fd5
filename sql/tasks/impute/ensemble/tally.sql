-- The most frequent combinations of some columns' codes, with the number of rows that have each.
{% set names = 'v' ~ columns | join(', v') %}
select {{ names }}, count(*) as weight
from {{ codes }} as codes
group by {{ names }}
order by weight desc, {{ names }}
limit {{ most }}
