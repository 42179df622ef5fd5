-- For each group of columns, the number of rows that lack them all.
select
{% for group in groups %}
    count(*) filter (where c{{ group | map(attribute='index') | join(' = 0 and c') }} = 0){{ ',' if not loop.last }}
{% endfor %}
from {{ coded }} as coded
