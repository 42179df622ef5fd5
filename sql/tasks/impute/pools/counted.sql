-- How often each value of some columns is known in each decision class.
select decision, attribute, code, number, cast(sum(weight) as bigint) as weight
from {{ observed }} as observed
group by decision, attribute, code, number
{% if fills %}

union all

select decision, attribute, code, number, cast(sum(weight) as bigint)
from {{ fills }} as fills
where attribute in ({{ attributes | join(', ') }})
group by decision, attribute, code, number
{% endif %}
