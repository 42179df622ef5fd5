-- Each row's decision as text, and its region, in a saved analysis.
select "row" as row_id, cast(decision as string) as label, region
from {{ regions }} as regions
{% if row %}
where "row" = {{ row }}
{% endif %}
