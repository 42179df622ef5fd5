-- A few rows' cells as the source has them.
select row_id{% for index in columns %}, cast(s{{ index }} as string){% endfor %}

from {{ source }} as source
where row_id in ({{ rows | join(', ') }})
